"""Parses a whole story in its story format, and finds the role of each passage."""

import re
from dataclasses import dataclass, field
from typing import Literal

from storyproof.base.progress import Progress, telling
from storyproof_plugins.twine.parsing.chapbook import Chapbook
from storyproof_plugins.twine.parsing.harlowe import Harlowe
from storyproof_plugins.twine.parsing.harlowe_code import macro_name
from storyproof_plugins.twine.parsing.harlowe_macros import STYLE
from storyproof_plugins.twine.parsing.scanner import MOST_NESTING, Context, Scanner, TooDeep
from storyproof_plugins.twine.parsing.snowman import Snowman
from storyproof_plugins.twine.parsing.sugarcube import SugarCube
from storyproof_plugins.twine.statements import Body, Snippet, Unconverted
from storyproof_plugins.twine.story_file import Passage

Role = Literal["scene", "startup", "header", "footer", "sidebar", "widgets"]
PARSERS: dict[str, type[Scanner]] = {
    "Harlowe": Harlowe,
    "SugarCube": SugarCube,
    "Chapbook": Chapbook,
    "Snowman": Snowman,
}
_SIGNS = {
    "Harlowe": r"\((?:set|if|else|link[\w-]*|go-?to|display|print|either|put|unless|text-\w+):",
    "SugarCube": r"<<(?:/?[a-z]\w*|[=-])(?:\s.{0,200}?)?>>|\]\[\$",
    "Chapbook": r"(?m)^--$|^\[(?:if |else|cont|align )|\{(?:embed|link to|back link|reveal link)",
    "Snowman": r"<%",
}
_SIDEBAR = (
    "Author",
    "Banner",
    "Caption",
    "DisplayTitle",
    "Interface",
    "Menu",
    "Settings",
    "Share",
    "Subtitle",
)
_SUGARCUBE_NAMES: dict[str, Role] = {f"Story{passage_name}": "sidebar" for passage_name in _SIDEBAR}
_SUGARCUBE_NAMES |= {"StoryInit": "startup", "PassageReady": "header", "PassageHeader": "header"}
_SUGARCUBE_NAMES |= {"PassageFooter": "footer", "PassageDone": "footer"}
SPECIAL_NAMES = (*_SUGARCUBE_NAMES, "StoryTitle", "StoryData")
SPECIAL_TAGS = ("script", "stylesheet", "widget", "init", "Twine.private", "")
_TAGS: dict[str, dict[str, Role]] = {
    "Harlowe": {"startup": "startup", "header": "header", "footer": "footer"},
    "SugarCube": {"init": "startup", "widget": "widgets"},
    "Snowman": {"header": "header", "footer": "footer"},
}


@dataclass
class Parsed:
    story_format: str
    passages: dict[str, Passage]
    bodies: dict[str, Body] = field(default_factory=dict)
    widgets: dict[str, Body] = field(default_factory=dict)
    snippets_of: dict[str, list[Snippet]] = field(default_factory=dict)
    unclosed: set[str] = field(default_factory=set)

    @property
    def snippets(self) -> list[Snippet]:
        return [snippet for snippets in self.snippets_of.values() for snippet in snippets]

    def role(self, name: str) -> Role:
        tags = _TAGS.get(self.story_format, {})
        named = _SUGARCUBE_NAMES.get(name) if self.story_format == "SugarCube" else None
        return named or next((tags[tag] for tag in self.passages[name].tags if tag in tags), "scene")

    def playing(self, role: Role) -> list[str]:
        """Returns the passages that have this role, in the order that Twine runs them."""
        late = ("StoryInit", "PassageHeader", "PassageDone")
        return sorted(
            (passage for passage in self.passages if self.role(passage) == role),
            key=lambda passage_name: (passage_name in late, passage_name),
        )


def known_format(name: str) -> str | None:
    return next((parser for parser in PARSERS if name.strip().lower().startswith(parser.lower())), None)


def guessed_format(passages: dict[str, Passage]) -> str:
    text = "\n".join(passage.text for passage in passages.values())
    counts = {name: len(re.findall(signs, text)) for name, signs in _SIGNS.items()}
    counts["SugarCube"] += len(passages.keys() & _SUGARCUBE_NAMES.keys())
    return max(counts, key=lambda name: counts[name])


def parse_story(passages: dict[str, Passage], story_format: str, progress: Progress) -> Parsed:
    parsed, text = Parsed(story_format, passages), "\n".join(passage.text for passage in passages.values())
    widgets = set(re.findall(r"""<<widget\s+["']?([\w-]+)""", text))
    held = re.findall(r"\$(\w+)\s+to\s+(\([\w-]+:)", text)
    styles = {name for name, macro in held if STYLE.fullmatch(macro_name(macro))}
    for name, passage in telling(passages.items(), progress, "Reading the passages", 0, 0.25):
        context = Context(passages, widgets, styles, name, widgets=parsed.widgets)
        scanner = PARSERS[story_format](passage.text, context)
        scanner.joins_lines = story_format == "SugarCube" and "nobr" in passage.tags
        try:
            parsed.bodies[name] = scanner.parse()
        except TooDeep:
            context.snippets.clear()
            reason = f"It nests past the limit of {MOST_NESTING} levels"
            parsed.bodies[name] = [Unconverted(context.snippet(passage.text), reason)]
        parsed.snippets_of[name] = context.snippets
        parsed.unclosed |= {name} if context.is_unclosed else set()
    return parsed
