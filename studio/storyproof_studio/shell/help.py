"""The one page that a new writer needs."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version

from PySide6.QtWidgets import QGridLayout, QTabWidget, QWidget

from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, column, heading, label, named
from storyproof_studio.widgets.dialogs import Dialog

_SECTIONS = {
    "On the canvas": (
        ("Wheel", "Zoom"),
        ("Right or middle drag, Space + drag", "Move the view"),
        ("Double-click", "Add a node, or write the one clicked"),
        ("Drag from a dot", "Link to a card, or to a new node on empty space"),
        ("Arrows, Enter", "Go from card to card, and write one"),
    ),
    "From scene to scene": (
        ("Ctrl+Enter", "The next scene that has no text"),
        ("Ctrl+R  Ctrl+Shift+R  Ctrl+Shift+F", "The last choice's Needs; Show if; Effects"),
        ("Ctrl+E", "Make it an ending; again for a win, or a loss"),
        ("Ctrl+.  Ctrl+4", "Fix the problem here; go to the problems"),
        ("Escape", "From a field to the text, and on to the graph"),
    ),
    "Chapters and layout": (
        ("Ctrl+Shift+G  Ctrl+Shift+M  Ctrl+[", "Make a chapter; move to one; fold it"),
        ("Ctrl+L  Ctrl+Shift+L", "Arrange everything; the selection"),
        ("Ctrl+Shift+I  Ctrl+Shift+B", "Insert a node after this; split at the cursor"),
        ("Ctrl+C  Ctrl+X  Ctrl+V  Ctrl+D", "Copy, cut, paste and duplicate nodes"),
        ("Ctrl+Shift+T", "Focus on what leads to a node and follows it"),
    ),
    "Anywhere": (
        ("Ctrl+Shift+P  Ctrl+P", "Any command, by its name; any node, by its name"),
        ("Alt+Left  Alt+Right  F11", "Back; forward; the prose alone"),
        ("Ctrl+F  Ctrl+H", "Find in the outline; find and replace"),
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
        ("Arrows  F6", "In an adventure: take a step; play from the tile under the pointer"),
    ),
    "In the string table": _SECTIONS["In the string table"],
}
_SIMULATION_SECTIONS = {
    "In a table": (
        ("Type, Enter or double-click", "Change a figure in place; a heading sorts"),
        ("12.50  $1,200  -5", "Sums of money, with or without the sign"),
    ),
    "In a condition or a text": (
        ("energy < 20 and not course.books", "Compare with == != < <= > >=; join with and, or, not"),
        ("worth >= 120000", "Here alone, money is in cents"),
        ("job.cook  trust.dev  seen.flood", "Ctrl+Space lists all that it can ask about"),
        ("{week}  {money}  {energy}", "A text prints a number that players can see"),
    ),
    "While playing": (
        ("F5  F6  F12", "Play; start from any week; set values by hand"),
        ("+  -  *", "Plan one more; one fewer; as many as fit"),
        ("Ctrl+R  Ctrl+Enter  1 to 9", "Plan as last week; end the week; answer"),
        ("F7  F8, with Shift", "Step back; forward; by a whole week"),
    ),
    "Anywhere": (("F9  Ctrl+4  Ctrl+Shift+P", "Run the bots; the problems; any command, by its name"),),
    "In the string table": _SECTIONS["In the string table"],
}
# All at once they would not fit a small screen.
_PAGES = {
    "&Writing": ("In a text", "From scene to scene", "Anywhere"),
    "&Organising": ("On the canvas", "Chapters and layout"),
    "&Logic and translating": ("In a condition or an effect", "In the string table"),
}


def _page(sections: Mapping[str, Sequence[tuple[str, str]]]) -> QWidget:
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


def show_help(parent: QWidget, kind: str) -> None:
    if kind != "story":
        body = _page(_WORLD_SECTIONS if kind == "world" else _SIMULATION_SECTIONS)
    else:
        body = tabs = named(QTabWidget(), "Topics")
        for name, titles in _PAGES.items():
            tabs.addTab(_page({title: _SECTIONS[title] for title in titles}), name)
    about = label(
        f"Storyproof {version('storyproof')}, under the MIT licence. It uses Qt, under the LGPL.", "muted"
    )
    dialog = Dialog(parent, "Quick reference", body, about, answers=("Close",))
    body.setFocus()
    dialog.ask()
