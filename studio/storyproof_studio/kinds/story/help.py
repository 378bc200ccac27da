"""A story's quick reference."""

from storyproof_studio.shell.help import CANVAS_KEYS, STRING_TABLE_KEYS

_SECTIONS = {
    "On the canvas": (
        *CANVAS_KEYS,
        ("Double-click", "Add a node, or write the one clicked"),
        ("Drag from a dot", "Link to a card, or to a new node on empty space"),
        ("Click a link's label", "Go to the other end of a far or backward link"),
        ("Arrows, Enter", "Go from card to card, and write one"),
    ),
    "From scene to scene": (
        ("Ctrl+Enter", "The next scene that has no text"),
        ("Ctrl+R  Ctrl+Shift+R  Ctrl+Shift+F", "The last choice's Needs; Show if; Effects"),
        ("Ctrl+E", "Make it an ending; again for a win, or a loss"),
        ("Ctrl+.  Ctrl+4", "Fix the problem here; go to the problems"),
        ("Escape", "From a field to the text, and on to the graph"),
    ),
    "In a script": (
        ("Okoro: Sit down.", "A line with a speaker. A new name joins the cast"),
        ("-> Open the door => Cellar", "A choice. Without => it has lines under it"),
        ("@if lamp   ~ coins += 1   // Why?", "An if; effects; a comment. Type @ for the rest"),
        ("== Cellar", "A new node"),
        ("Enter  Shift+Enter", "The next line, or out of an indent; a line break"),
        ("Tab  Shift+Tab", "Take a suggestion, or indent; outdent"),
        ("Alt+Enter  Alt+Left", "Go to where the line leads; come back"),
        ("Ctrl+;  Ctrl+/  F6", "Fold; add a comment; play from the cursor"),
        ("F3  Ctrl+5", "The node's script or its details; the whole script"),
    ),
    "Among a scene's steps": (
        ("Ctrl+K  Ctrl+M", "Add a step after this one; this step's menu"),
        ("Enter  Shift+Enter  Backspace", "The next line; a line break; remove an empty line"),
        ("Okoro: ", "At the start of a line, picks its speaker from the cast"),
        ("Alt+Shift+arrows", "Move the step up, down, in or out"),
        ("Ctrl+Shift+A", "Insert a variation or conditional words"),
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
        ("{coins}  {title}", "Prints a variable that can be printed, or a phrase"),
        ("{coins, plural, one {# coin} other {# coins}}", "Words that follow a number"),
        ("{mood, select, calm {Hm.} other {Oh!}}", "Words that follow a value"),
        ("{if key in bag: unlocked|locked}", "Words that follow a condition"),
        ("{order: first|second|ever after}", "Other words each time, staying on the last"),
        ("{cycle: a|b}  {once: a|b}  {shuffle: a|b}", "Round and round; then nothing; shuffled"),
    ),
    "In a condition": (
        ("coins >= 3 and not lamp", "Compare with == != < <= > >=; join with and, or, not"),
        ("logic + 2 >= max(nerve, 5)", "Work with + - * / %, min, max and abs"),
        ("logic + 2d6 >= 9  random(1, 6)", "Dice, in a branch or an effect"),
        ("mood in [calm, wary]", "One of several values"),
        ("key in bag  count(bag) > 2", "What a set holds"),
        ('password == "swordfish"', "What the player typed, whatever its case"),
        ("visited.cellar  turn > 10  achieved.hero", "What the player has done so far"),
    ),
    "In an effect": (
        ("coins -= price * 2, lamp = true", "Change with = += -= *= /="),
        ("trust -= 20%  trust += 20% fair", "A share of itself; of the way to its limit"),
        ("bag += key, bag -= rope, bag = []", "Add to a set, take from it, or empty it"),
        ("Tab, Ctrl+Space", "Take a suggestion, or ask for some"),
    ),
    "In the string table": STRING_TABLE_KEYS,
}
# One page of all the sections would not fit a small screen.
_PAGES = {
    "&Writing": ("From scene to scene", "Anywhere"),
    "S&cript": ("In a script",),
    "&Steps": ("Among a scene's steps",),
    "&Texts and translating": ("In a text", "In the string table"),
    "&Organising": ("On the canvas", "Chapters and layout"),
    "&Logic": ("In a condition", "In an effect"),
}
HELP_PAGES = {tab: {title: _SECTIONS[title] for title in titles} for tab, titles in _PAGES.items()}
