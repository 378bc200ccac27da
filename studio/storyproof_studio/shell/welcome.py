"""The page that shows while no project is open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from storyproof.kinds.world.kind import WorldKind
from storyproof.project.samples import list_samples
from storyproof_studio.shell.settings import Settings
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

_WIDTH = 640


class Welcome(QWidget):
    new_wanted = Signal()
    new_world_wanted = Signal()
    open_wanted = Signal()
    sample_wanted = Signal(object)
    project_wanted = Signal(object)

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._recent = column(spacing=theme.TIGHT + 2)
        samples = [
            _tile(
                "map-outline" if each.kind == WorldKind.id else "book-open-page-variant-outline",
                each.title,
                each.description,
                partial(self.sample_wanted.emit, each),
            )
            for each in sorted(list_samples(), key=lambda each: each.kind)
        ]
        name = label("Storyproof", font=theme.prose_font(3), wrap=False)
        start = row(
            button("New story", self.new_wanted.emit, "plus", primary=True),
            button("New world", self.new_world_wanted.emit, "map-plus"),
            button("Open…", self.open_wanted.emit, "folder-open-outline"),
            label("or drop a project on this window", "muted", wrap=False),
            STRETCH,
        )
        page = boxed(
            column(
                column(
                    name,
                    label(
                        "Write a story or paint a world, see its problems as you go, and play it.",
                        "muted",
                        theme.ui_font(1.15),
                    ),
                    spacing=0,
                ),
                start,
                column(heading("Try a sample"), *samples),
                column(heading("Recent"), self._recent),
                spacing=theme.WIDE + theme.GAP,
            )
        )
        page.setFixedWidth(_WIDTH)
        centred = column(STRETCH, row(STRETCH, page, STRETCH), STRETCH, STRETCH, margin=theme.WIDE)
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
        return self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideMiddle, _WIDTH - 100)


def _tile(icon_name: str, title: str, detail: str, clicked: Callable[[], object]) -> Tile:
    words = column(label(title, font=theme.ui_font(1.05, bold=True)), label(detail, "muted"), spacing=0)
    return Tile(
        title, row(glyph(icon_name, theme.ACCENT, 24), words, margin=theme.PAD, spacing=theme.PAD), clicked
    )
