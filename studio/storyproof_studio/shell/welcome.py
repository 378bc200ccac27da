"""The page that shows while no project is open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from storyproof.kinds.simulation.kind import SimulationKind
from storyproof.kinds.story.kind import StoryKind
from storyproof.kinds.world.kind import WorldKind
from storyproof.project.samples import list_samples
from storyproof_studio.files.settings import Settings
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


class _Look(NamedTuple):
    start: str
    start_icon: str
    purpose: str
    # Of its samples.
    icon: str


_KINDS = {
    StoryKind.id: _Look(
        "New story", "plus", "Scenes and choices, written on a graph.", "book-open-page-variant-outline"
    ),
    WorldKind.id: _Look("New world", "map-plus", "A place painted on a map, and run.", "map-outline"),
    SimulationKind.id: _Look(
        "New simulation", "calendar-plus", "A life, planned a week at a time.", "calendar-week"
    ),
}


class Welcome(QWidget):
    new_wanted = Signal()
    new_world_wanted = Signal()
    new_simulation_wanted = Signal()
    open_wanted = Signal()
    sample_wanted = Signal(object)
    project_wanted = Signal(object)

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._recent = column(spacing=theme.TIGHT + 2)
        wanted = self.new_wanted, self.new_world_wanted, self.new_simulation_wanted
        kinds, samples = row(), QGridLayout()
        samples.setSpacing(theme.GAP)
        for at, (look, signal) in enumerate(zip(_KINDS.values(), wanted, strict=True)):
            start = button(look.start, signal.emit, look.start_icon, primary=True)
            kinds.addLayout(column(start, label(look.purpose, "muted"), spacing=theme.TIGHT), 1)
            samples.setColumnStretch(at, 1)
        for at, each in enumerate(sorted(list_samples(), key=lambda each: list(_KINDS).index(each.kind))):
            tile = _tile(
                _KINDS[each.kind].icon, each.title, each.description, partial(self.sample_wanted.emit, each)
            )
            samples.addWidget(tile, *divmod(at, len(_KINDS)))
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
