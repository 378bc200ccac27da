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
    "Anywhere": (
        ("Ctrl+Shift+P  Ctrl+P", "Any command, by its name; any node, by its name"),
        ("Alt+Left  Alt+Right  F11", "Back; forward; the prose alone"),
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
_WORLD_SECTIONS = {
    "On the map": (
        *_SECTIONS["On the canvas"][:2],
        ("S  I", "Select and move; take up what is under the pointer"),
        ("B  L  Q  F  E", "Brush, line, rectangle, fill, eraser"),
        ("[  ]  H", "A smaller or larger brush; hollow rectangles"),
        ("O  R", "Place objects; turn one"),
        ("Arrows, Ctrl+X, C, V, Delete", "Move, cut, copy, paste or delete what is selected"),
        ("Escape", "Give up the stroke, the tool or the selection"),
        ("Z  W  D", "Which zone leads to which; where one can walk; how far"),
        ("G  Ctrl+9", "The grid; the whole map"),
    ),
    "While it runs": (
        ("F5  F8  Shift+F5", "Run or pause; step one tick; stop"),
        ("Click", "Watch a person or a building, or build what is in hand"),
    ),
    "In the string table": _SECTIONS["In the string table"],
}


def show_help(parent: QWidget, is_world: bool = False) -> None:
    grid = QGridLayout()
    grid.setHorizontalSpacing(theme.WIDE)
    for title, lines in (_WORLD_SECTIONS if is_world else _SECTIONS).items():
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
