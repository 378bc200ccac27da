"""What the studio remembers from one run to the next."""

from pathlib import Path

import platformdirs
from PySide6.QtCore import QByteArray, QSettings

from storyproof.drafting.providers import PRESETS, AddressError, Provider
from storyproof.project.versions import data_folder
from storyproof_studio.widgets.theme import TEXT_SIZES, THEMES

_FORMAT = 1
_MOST_RECENT = 8


class Settings:
    def __init__(self, file: Path | None = None) -> None:
        data = file.with_name("studio-data") if file else data_folder()
        self.recovery_folder = data / "recovery"
        self.versions_folder = data / "versions"
        self.locks_folder = data / "open"
        file = file or platformdirs.user_config_path("storyproof", appauthor=False) / "studio.ini"
        self._store = QSettings(str(file), QSettings.Format.IniFormat)

    def _set(self, key: str, value: object) -> None:
        self._store.setValue("formatVersion", _FORMAT)
        self._store.setValue(key, value)
        self._store.sync()

    @property
    def theme(self) -> str:
        name = self._store.value("theme")
        return str(name) if name in THEMES else "system"

    @theme.setter
    def theme(self, name: str) -> None:
        self._set("theme", name)

    @property
    def provider(self) -> Provider | None:
        """The model that drafts. Its key is never kept here."""
        stored = self._store.value("provider")
        if not isinstance(stored, list) or len(stored) != 3:
            return None
        address, model, preset = map(str, stored)
        try:
            return Provider(address, model, preset if preset in PRESETS else "other")
        except AddressError:
            return None

    @provider.setter
    def provider(self, provider: Provider | None) -> None:
        self._set("provider", [provider.base_url, provider.model, provider.preset] if provider else "")

    @property
    def checks_spelling(self) -> bool:
        return str(self._store.value("spelling")).lower() != "false"

    @checks_spelling.setter
    def checks_spelling(self, is_on: bool) -> None:
        self._set("spelling", is_on)

    @property
    def snaps(self) -> bool:
        return str(self._store.value("snapping")).lower() == "true"

    @snaps.setter
    def snaps(self, is_on: bool) -> None:
        self._set("snapping", is_on)

    @property
    def writes_script(self) -> bool:
        """Whether a node is written as a script, and not in forms."""
        return str(self._store.value("script")).lower() != "false"

    @writes_script.setter
    def writes_script(self, is_on: bool) -> None:
        self._set("script", is_on)

    @property
    def text_size(self) -> int:
        """The text size of the focus mode, in percent."""
        stored = str(self._store.value("textSize"))
        return int(stored) if stored in map(str, TEXT_SIZES) else 100

    @text_size.setter
    def text_size(self, percent: int) -> None:
        self._set("textSize", percent)

    @property
    def panel_height(self) -> int:
        """The height of the lower panels when they were last open, or 0."""
        stored = str(self._store.value("panelHeight"))
        return int(stored) if stored.isdecimal() and len(stored) < 6 else 0

    @panel_height.setter
    def panel_height(self, pixels: int) -> None:
        if pixels != self.panel_height:
            self._set("panelHeight", pixels)

    def blob(self, key: str) -> QByteArray:
        value = self._store.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    def set_blob(self, key: str, value: QByteArray) -> None:
        self._set(key, value)

    @property
    def recent(self) -> list[tuple[Path, str]]:
        """Each project's path and title, the latest first."""
        stored = self._store.value("recent")
        words = [str(entry) for entry in stored] if isinstance(stored, list) else []
        return [(Path(path), title) for path, title in zip(words[::2], words[1::2], strict=False)]

    def remember(self, path: Path, title: str) -> None:
        path = path.resolve()
        recent = [(path, title), *(entry for entry in self.recent if entry[0] != path)]
        self._set("recent", [str(part) for entry in recent[:_MOST_RECENT] for part in entry])

    @property
    def projects_folder(self) -> Path:
        """Where a project was last kept."""
        folders = (*(path.parent for path, _ in self.recent), platformdirs.user_documents_path())
        return next((folder for folder in folders if folder.is_dir()), Path.home())
