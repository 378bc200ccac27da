"""Making a pack, and changing its settings."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QFormLayout, QLineEdit, QWidget

from storyproof.base.errors import StoryproofError
from storyproof.base.identifiers import kebab
from storyproof.base.wording import quoted
from storyproof.model.content import Content
from storyproof.model.patch import Patch
from storyproof.packs import edits
from storyproof.packs.schema import PACKS, Dependency, Pack
from storyproof.text.languages import language_name, locales_by_name, standard_code
from storyproof_studio.document.document import Document
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import caption, column, label, named
from storyproof_studio.widgets.dialogs import Dialog

_RESKIN = "A reskin: another voice or setting, not a translation"
_DELETE = "Delete the pack"


def _ticked(words: str, is_ticked: bool) -> QCheckBox:
    box = QCheckBox(caption(words))
    box.setChecked(is_ticked)
    return box


class _Form(QFormLayout):
    def __init__(self, content: Content, pack_id: str | None) -> None:
        super().__init__()
        self._content, self._locales = content, locales_by_name()
        self._pack = pack = content[PACKS].get(pack_id or "")
        self.language = named(QComboBox(editable=True), "Language")
        self.language.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.language.addItems(list(self._locales))
        self.language.setEditText(
            next(
                (name for name, code in self._locales.items() if pack and code == pack.locale),
                pack.locale if pack else "",
            )
        )
        if (completer := self.language.completer()) and (box := self.language.lineEdit()):
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchStartsWith)
            box.setPlaceholderText("A name, or a code such as pt-BR")
        self.name = named(QLineEdit(pack.name if pack else ""), "Name")
        self.version = named(QLineEdit(pack.version if pack else "1.0.0"), "Version")
        self.credit = named(QLineEdit((pack and pack.credit) or "", placeholderText="Who made it"), "Credit")
        self.is_reskin = _ticked(_RESKIN, bool(pack and pack.is_reskin))
        self._needs = {dependency.id: dependency for dependency in (pack and pack.depends_on) or ()}
        others = [
            other for other in dict.fromkeys([*self._needs, *sorted(content[PACKS])]) if other != pack_id
        ]
        self.bases = {other: _ticked(self._base_title(other), other in self._needs) for other in others}
        self.language.editTextChanged.connect(lambda: None if pack else self._suggest_base())
        self.verdict = label(role="error")
        self.setVerticalSpacing(theme.GAP)
        rows = {"Language": self.language, "Name": self.name, "Version": self.version, "Credit": self.credit}
        for words, field in rows.items():
            self.addRow(label(words, "muted", wrap=False), field)
        self.addRow("", self.is_reskin)
        if others:
            self.addRow(
                label("Builds on", "muted", wrap=False), column(*self.bases.values(), spacing=theme.TIGHT)
            )
        self.addRow(self.verdict)

    def _base_title(self, pack_id: str) -> str:
        base = self._content[PACKS].get(pack_id)
        return f"\u200e{base.name}\u200e {base.version}" if base else f"{pack_id} (missing)"

    def _suggest_base(self) -> None:
        """A new pack for a region builds on the one for its language."""
        typed = self.language.currentText().strip()
        locale = standard_code(self._locales.get(typed, typed)) or ""
        for pack_id, box in self.bases.items():
            base = self._content[PACKS][pack_id]
            box.setChecked(locale.startswith(f"{base.locale}-") and not base.is_reskin)

    def on_change(self, heard: Callable[[], None]) -> None:
        signals = [self.language.editTextChanged, self.name.textChanged, self.version.textChanged]
        for signal in (*signals, *(box.toggled for box in self.bases.values())):
            signal.connect(lambda _: heard())

    def pack(self) -> Pack:
        """It builds on the others as they are now, which is what ends a clash of versions."""
        typed = self.language.currentText().strip()
        codes = {name.casefold(): code for name, code in self._locales.items()}
        locale = codes.get(typed.casefold(), typed)
        usual = language_name(locale, locale) if standard_code(locale) else ""
        self.name.setPlaceholderText(usual[:1].upper() + usual[1:])
        packs = self._content[PACKS]
        needs = tuple(
            Dependency(id=pack_id, version=packs[pack_id].version)
            if pack_id in packs
            else self._needs[pack_id]
            for pack_id, box in self.bases.items()
            if box.isChecked()
        )
        return Pack(
            name=self.name.text().strip() or self.name.placeholderText(),
            version=self.version.text().strip(),
            locale=edits.known_locale(locale),
            credit=self.credit.text().strip() or None,
            is_reskin=self.is_reskin.isChecked() or None,
            depends_on=needs or None,
            glossary=self._pack.glossary if self._pack else None,
        )


def _ask(
    parent: QWidget, title: str, form: _Form, answers: tuple[str, ...], make: Callable[[], Patch]
) -> str | None:
    dialog = Dialog(parent, title, form, answers=answers)

    def judge() -> None:
        try:
            make()
            objection = ""
        except StoryproofError as error:
            objection = str(error)
        form.verdict.setText(objection if form.language.currentText() else "")
        dialog.buttons[answers[-1]].setEnabled(not objection)

    form.on_change(judge)
    judge()
    form.language.setFocus()
    return dialog.ask()


def new_pack(parent: QWidget, document: Document) -> bool:
    content, form = document.content, _Form(document.content, None)

    def make() -> Patch:
        pack = form.pack()
        wanted = kebab(pack.name)[:40] if pack.is_reskin and pack.name.isascii() else pack.locale.lower()
        return edits.put_pack(content, edits.free_pack_id(content, wanted), pack)

    if (
        is_made := _ask(parent, "A new culture pack", form, ("Cancel", "Make the pack"), make)
        == "Make the pack"
    ):
        document.apply("New pack", make())
    return is_made


def pack_settings(parent: QWidget, document: Document, pack_id: str) -> None:
    content, form = document.content, _Form(document.content, pack_id)

    def make() -> Patch:
        return edits.put_pack(content, pack_id, form.pack())

    name = quoted(content[PACKS][pack_id].name)
    answer = _ask(parent, f"The pack {name}", form, (_DELETE, "Cancel", "OK"), make)
    if answer == "OK":
        document.apply("Pack settings", make())
    elif answer == _DELETE and document.edit("Delete the pack", edits.delete_pack, pack_id):
        document.notified.emit(f"Deleted {name}. Undo brings it back.")
