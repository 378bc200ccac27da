"""The one page that a new writer needs."""

from importlib.metadata import version

from PySide6.QtWidgets import QGridLayout, QWidget

from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import heading, label
from storyproof_studio.widgets.dialogs import Dialog

_SECTIONS = {
    "On the canvas": (
        ("Wheel", "Zoom"),
        ("Right or middle drag, Space + drag", "Move the view"),
        ("Double-click", "Add a node, or write the one clicked"),
        ("Drag from a dot", "Link to a card, or to a new node on empty space"),
        ("Arrows, Enter", "Go from card to card, and write one"),
    ),
    "On a world's map": (
        ("S  B  L  Q  F  E  I  O", "Select, brush, line, rectangle, fill, eraser, picker, objects"),
        ("[  ]  H  R  G", "Brush size; hollow rectangles; turn an object; grid"),
        ("Z  W  D", "Which zone leads to which; where one can walk; how far"),
        ("Arrows, Escape", "Move what is selected; give up a stroke"),
    ),
    "In a text": (
        ("[[Open the door->cellar]]", "Adds a choice, and the node if it is new"),
        ("*italic*  **bold**", "Emphasis"),
        ("{coins}", "Prints a variable that players can see"),
        ("{coins, plural, one {# coin} other {# coins}}", "Words that follow a number"),
        ("{mood, select, calm {Hm.} other {Oh!}}", "Words that follow a value"),
    ),
    "In a condition or an effect": (
        ("coins >= 3 and not lamp", "Compare with == != < <= > >=; join with and, or, not"),
        ("mood in [calm, wary]", "One of several values"),
        ("visited.cellar  turn > 10  achieved.hero", "What the player has done so far"),
        ("coins -= 3, lamp = true, mood = wary", "Effects"),
        ("Tab, Ctrl+Space", "Take a suggestion, or ask for some"),
    ),
    "In the string table": (
        ("Ctrl+Enter  Alt+Up  Alt+Down", "Save and go on; the line before, the line after"),
        ("Ctrl+P  Ctrl+J  Alt+1", "Insert a placeholder; plural forms; take a suggestion"),
        ("F4  Ctrl+G", "A stale line is still correct; show it in the game"),
    ),
}


def show_help(parent: QWidget) -> None:
    grid = QGridLayout()
    grid.setHorizontalSpacing(theme.WIDE)
    for title, lines in _SECTIONS.items():
        words = heading(title)
        words.setContentsMargins(0, theme.GAP, 0, 0)
        grid.addWidget(words, grid.rowCount(), 0)
        for example, meaning in lines:
            grid.addWidget(label(example, font=theme.code_font(), wrap=False), number := grid.rowCount(), 0)
            grid.addWidget(label(meaning, "muted", wrap=False), number, 1)
    about = label(
        f"Storyproof {version('storyproof')}, under the MIT licence. It uses Qt, under the LGPL.", "muted"
    )
    Dialog(parent, "Quick reference", grid, about, answers=("Close",)).ask()
