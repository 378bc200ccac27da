"""Every text of a story in the order of reading, with just enough of its logic to follow it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, assert_never

from storyproof.base.wording import counted, humanized
from storyproof.expressions.conditions import Condition
from storyproof.expressions.printing import print_condition
from storyproof.formats import FileError, Story
from storyproof.kinds.story.kind import StoryKind
from storyproof.kinds.story.lines import reading_order
from storyproof.kinds.story.places import character_name
from storyproof.kinds.story.schema import (
    NODES,
    STORY,
    VARIABLES,
    AutoNode,
    Case,
    Choice,
    EndingNode,
    Node,
    Otherwise,
    Transition,
    Way,
    ways,
)
from storyproof.kinds.story.syntax import DIALECT, print_effects
from storyproof.model.content import STRINGS
from storyproof.model.envelope import campaign_title
from storyproof.text.words import word_count
from storyproof.validation.campaign_json import read_campaign

_OUTCOMES = {"win": "The end: a win.", "loss": "The end: a loss."}


class ScriptLine(NamedTuple):
    style: Literal["title", "heading", "prose", "choice", "logic"]
    text: str


def script_lines(story: Story) -> list[ScriptLine]:
    if story.campaign["campaign"]["kindId"] != StoryKind.id:
        raise FileError("Only a story has a script. Export a pack's lines to proofread another kind of game.")
    return [line for line in _Script(story).lines() if line.text.strip()]


class _Script:
    def __init__(self, story: Story) -> None:
        self._content = read_campaign(story.campaign, "The story")
        self._strings = self._content[STRINGS]
        notes = (story.editor or {}).get("nodes", {})
        self._headings = {
            key: f"{number}. {notes.get(key, {}).get('title') or humanized(key)}"
            for number, key in enumerate(reading_order(self._content), 1)
        }

    def lines(self) -> Iterator[ScriptLine]:
        content, strings = self._content, self._strings
        words = sum(map(word_count, strings.values()))
        yield ScriptLine("title", campaign_title(content))
        yield ScriptLine("logic", f"{counted(len(self._headings), 'scene')}, {counted(words, 'word')}")
        yield ScriptLine("prose", strings[content.one(STORY).description_key])
        for key, heading in self._headings.items():
            yield ScriptLine("heading", heading)
            yield from self._scene(content[NODES][key])
        yield ScriptLine("heading", "Achievements" if content.one(STORY).achievements else "")
        for achievement in content.one(STORY).achievements:
            yield ScriptLine(
                "prose", f"{strings[achievement.name_key]}: {strings[achievement.description_key]}"
            )
        labelled = [variable for _, variable in sorted(content[VARIABLES].items()) if variable.label_key]
        yield ScriptLine("heading", "Stats" if labelled else "")
        for variable in labelled:
            values = ", ".join(strings[key] for key in (variable.value_keys or {}).values())
            yield ScriptLine("prose", strings[variable.label_key or ""] + (values and f": {values}"))

    def _scene(self, node: Node) -> Iterator[ScriptLine]:
        yield ScriptLine("logic", f"On entering: {print_effects(node.on_enter)}" if node.on_enter else "")
        yield ScriptLine("prose", self._strings[node.text_key])
        for passage in node.passages or ():
            speaker = f"{character_name(self._content, passage.speaker)}: " if passage.speaker else ""
            yield ScriptLine("prose", speaker + self._strings[passage.text_key])
            yield ScriptLine("logic", _clause("Only if", passage.when))
        for way in ways(node):
            if isinstance(way, Choice):
                yield ScriptLine("choice", self._strings[way.label_key])
            parts = (
                *_gates(way, node),
                print_effects(way.effects or ()),
                f"Go to {self._headings[way.goto]}",
            )
            yield ScriptLine("logic", " · ".join(filter(None, parts)))
            if isinstance(way, Choice) and way.requirement_fail_key:
                yield ScriptLine("choice", f"While locked: {self._strings[way.requirement_fail_key]}")
        if isinstance(node, EndingNode):
            yield ScriptLine("logic", _OUTCOMES.get(node.outcome or "", "The end."))


def _gates(way: Way, node: Node) -> tuple[str, ...]:
    match way:
        case Choice():
            marks = ("Only once" * bool(way.once), "Last resort" * bool(way.fallback))
            return _clause("Shown if", way.show_when), _clause("Needs", way.requirements), *marks
        case Transition():
            return (f"{way.weight} in {sum(getattr(way, 'weight', 0) for way in ways(node))}",)
        case Case():
            return (_clause("If", way.when),)
        case Otherwise():
            return ("Otherwise",)
        case AutoNode():
            return ()
        case _:
            assert_never(way)


def _clause(lead_in: str, condition: Condition | None) -> str:
    return f"{lead_in} {print_condition(condition, DIALECT)}" if condition else ""
