"""A world's quick reference."""

from storyproof_studio.kind_protocol import HelpPage
from storyproof_studio.shell.help import CANVAS_KEYS, STRING_TABLE_KEYS

_PAGE: HelpPage = {
    "On the map": (
        *CANVAS_KEYS,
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
        ("Arrows  F6", "In an adventure: take a step; play from the tile under the pointer"),
    ),
    "In a condition": (
        ("sales >= 2 * max(guests, 10)", "Compare, join with and, or, not, and work with + - * / %"),
    ),
    "In the string table": STRING_TABLE_KEYS,
}
HELP_PAGES = {"": _PAGE}
