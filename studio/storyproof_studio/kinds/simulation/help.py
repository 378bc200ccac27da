"""A simulation's quick reference."""

from storyproof_studio.kind_protocol import HelpPage
from storyproof_studio.shell.help import STRING_TABLE_KEYS

_PAGE: HelpPage = {
    "In a table": (
        ("Type, Enter or double-click", "Change a figure in place; a heading sorts"),
        ("12.50  $1,200  -5", "Sums of money, with or without the sign"),
    ),
    "In a condition or a text": (
        ("energy < 20 and not course.books", "Compare with == != < <= > >=; join with and, or, not"),
        ("money + savings >= 2 * debt", "Work with + - * / %, min, max and abs"),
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
    "In the string table": STRING_TABLE_KEYS,
}
HELP_PAGES = {"": _PAGE}
