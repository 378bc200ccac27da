"""The page that shows while no project is open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from storyproof.project.samples import list_samples
from storyproof_studio.files.settings import Settings
from storyproof_studio.kind_registry import starters
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    STRETCH,
    Tile,
    boxed,
    button,
    clear,
    column,
    glyph,
    heading,
    label,
    row,
    scrolling,
)

_WIDTH = 1040


class Welcome(QWidget):
    # The `Starter` of a kind.
    new_wanted = Signal(object)
    open_wanted = Signal()
    sample_wanted = Signal(object)
    project_wanted = Signal(object)

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._recent = column(spacing=theme.TIGHT + 2)
        by_kind = starters()
        kinds, samples = row(), QGridLayout()
        samples.setSpacing(theme.GAP)
        for at, starter in enumerate(by_kind.values()):
            start = button(
                f"New {starter.noun}", partial(self.new_wanted.emit, starter), starter.icon, primary=True
            )
            kinds.addLayout(column(start, label(starter.purpose, "muted"), spacing=theme.TIGHT), 1)
            samples.setColumnStretch(at, 1)
        for at, sample in enumerate(
            sorted(list_samples(), key=lambda sample: list(by_kind).index(sample.kind))
        ):
            choose = partial(self.sample_wanted.emit, sample)
            tile = _tile(by_kind[sample.kind].sample_icon, sample.title, sample.description, choose)
            samples.addWidget(tile, *divmod(at, len(by_kind)))
        name = label("Storyproof", font=theme.prose_font(3), wrap=False)
        purpose = label("Make a game, see its problems as you go, and play it.", "muted", theme.ui_font(1.15))
        opening = row(
            heading("Recent"),
            STRETCH,
            label("Drop a project on this window, or", "muted", wrap=False),
            button("Open…", self.open_wanted.emit, "folder-open-outline"),
        )
        page = boxed(
            column(
                column(name, purpose, spacing=0),
                kinds,
                column(heading("Try a sample"), samples),
                column(opening, self._recent),
                spacing=theme.WIDE,
            )
        )
        page.setMaximumWidth(_WIDTH)
        across = row(STRETCH, page, STRETCH)
        across.setStretchFactor(page, 1000)
        centred = column(STRETCH, across, STRETCH, STRETCH, margin=theme.WIDE)
        self.setLayout(column(scrolling(boxed(centred))))

    def showEvent(self, event: QShowEvent) -> None:
        clear(self._recent)
        recent = [(path, title) for path, title in self._settings.recent if path.exists()]
        for path, title in recent:
            self._recent.addWidget(
                _tile("folder-outline", title, self._short(path), partial(self.project_wanted.emit, path))
            )
        if not recent:
            self._recent.addWidget(label("The projects that you open or save will be listed here.", "muted"))

    def _short(self, path: Path) -> str:
        words = f"~/{path.relative_to(Path.home())}" if path.is_relative_to(Path.home()) else str(path)
        return self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideMiddle, _WIDTH * 2 // 3)


def _tile(icon_name: str, title: str, detail: str, clicked: Callable[[], object]) -> Tile:
    words = column(
        label(title, font=theme.ui_font(1.05, bold=True)), label(detail, "muted"), STRETCH, spacing=0
    )
    return Tile(
        title, row(glyph(icon_name, theme.ACCENT, 24), words, margin=theme.PAD, spacing=theme.PAD), clicked
    )
