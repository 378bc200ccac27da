"""The quick reference."""

from collections.abc import Mapping
from importlib.metadata import version

from PySide6.QtWidgets import QGridLayout, QTabWidget, QWidget

from storyproof_studio.kind_protocol import HelpPage
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, column, heading, label, named
from storyproof_studio.widgets.dialogs import Dialog

CANVAS_KEYS = (
    ("Wheel", "Zoom"),
    ("Right or middle drag, Space + drag", "Move the view"),
)
STRING_TABLE_KEYS = (
    ("Ctrl+Enter  Alt+Up  Alt+Down", "Save and go on; the line before, the line after"),
    ("Ctrl+P  Ctrl+J  Alt+1", "Insert a placeholder; plural forms; take a suggestion"),
    ("F4  Ctrl+G", "A stale line is still correct; show it in the game"),
)


def _page(sections: HelpPage) -> QWidget:
    grid = QGridLayout()
    grid.setHorizontalSpacing(theme.WIDE)
    grid.setVerticalSpacing(theme.GAP)
    for title, lines in sections.items():
        words = heading(title)
        words.setContentsMargins(0, theme.GAP, 0, 0)
        grid.addWidget(words, grid.rowCount(), 0)
        for example, meaning in lines:
            grid.addWidget(label(example, font=theme.code_font(), wrap=False), number := grid.rowCount(), 0)
            grid.addWidget(label(meaning, "muted", wrap=False), number, 1)
    return boxed(column(grid, STRETCH))


def show_help(parent: QWidget, pages: Mapping[str, HelpPage]) -> None:
    if len(pages) == 1:
        body = _page(*pages.values())
    else:
        body = tabs = named(QTabWidget(), "Topics")
        for title, page in pages.items():
            tabs.addTab(_page(page), title)
    about = label(
        f"Storyproof {version('storyproof')}, under the MIT licence. It uses Qt, under the LGPL.", "muted"
    )
    dialog = Dialog(parent, "Quick reference", body, about, answers=("Close",))
    body.setFocus()
    dialog.ask()
