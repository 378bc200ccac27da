"""What the parts of a story are called, for people and for scripts."""

from dataclasses import replace

from storyproof.base.wording import humanized, quoted
from storyproof.expressions.printing import print_condition
from storyproof.kinds.story.schema import (
    CAST,
    COMMANDS,
    NODES,
    PHRASES,
    STORY,
    TAGS,
    VARIABLES,
    Achievement,
    Arm,
    ChoiceBase,
)
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import STRAYS, STRINGS, Content, Place
from storyproof.model.editor_state import node_title
from storyproof.model.findings import Finding
from storyproof.model.json_path import json_path
from storyproof.model.records import value_at
from storyproof.text.emphasis import without_emphasis
from storyproof.text.placeholders import sketch

_NUMBERED = {
    "choices": "choice",
    "transitions": "outcome",
    "cases": "case",
    "passages": "passage",
    "arms": "condition",
    "entries": "entry",
}
_NAMED = {"otherwise": "otherwise", "on_enter": "on entering", "offers": "shared choices"}
_STEP_NOUNS = {
    "line": "line",
    "effects": "effects",
    "if": "if step",
    "choices": "choices",
    "call": "call",
    "go": "jump",
    "return": "return",
    "ask": "question",
    "command": "command",
    "pool": "pool",
}
_GROUPS = ("if step ", "choices ")
_TITLES = {VARIABLES.name: "Variable", PHRASES.name: "Phrase", TAGS.name: "Tag", COMMANDS.name: "Command"}
_MOST_PARTS = 4


def located(content: Content, finding: Finding) -> Finding:
    """Fills in where the finding is, in words and as a JSON path."""
    place = finding.place
    if place.table == STRAYS.name:
        stray = content[STRAYS][place.key]
        place = Place(stray.table, stray.flaw.name)
    choice = _choice_at(content, place)
    return replace(
        finding,
        where=describe_place(content, place),
        node=place.key if place.table == NODES.name else None,
        choice=choice.id if choice else None,
        field=json_path(content, place, {STORY.name: "campaign.content"}),
    )


def describe_place(content: Content, place: Place) -> str:
    if place.table == NODES.name:
        return " › ".join(filter(None, (node_title(content, place.key), *_describe_parts(content, place))))
    if place.table == VARIABLES.name and content.at(place.entry.at("formula")) is not None:
        return f"Named value {place.key}"
    if place.table in _TITLES:
        return f"{_TITLES[place.table]} {place.key}"
    if place.table == CAST.name:
        return f"Character {character_name(content, place.key)}"
    if place.table == STRINGS.name:
        return "Texts"
    achievement = content.at(STORY.place("", *place.path[:2])) if place.table == STORY.name else None
    if isinstance(achievement, Achievement):
        return f"Achievement {quoted(achievement_name(content, achievement))}"
    return "Campaign details"


def text_preview(content: Content, text_key: str) -> str:
    """Gives the start of a text as one plain line."""
    return " ".join(without_emphasis(sketch(content[STRINGS].get(text_key, "")[:600])).split())[:240]


def character_name(content: Content, character_id: str) -> str:
    character = content[CAST].get(character_id)
    return (character and content[STRINGS].get(character.name_key)) or humanized(character_id)


def achievement_name(content: Content, achievement: Achievement) -> str:
    return content[STRINGS].get(achievement.name_key) or humanized(achievement.id)


def _choice_at(content: Content, place: Place) -> ChoiceBase | None:
    """Gives the innermost choice that holds the place."""
    value, choice = content.at(Place(place.table, place.key)), None
    for step in place.path:
        if isinstance(value := value_at(value, (step,)), ChoiceBase):
            choice = value
    return choice


def _describe_parts(content: Content, place: Place) -> list[str]:
    parts, path = [], place.path
    for depth, field in enumerate(path):
        if field in _NAMED:
            parts.append(_NAMED[str(field)])
        if (field in _NUMBERED or field in ("steps", "otherwise")) and depth + 1 < len(path):
            parts.append(_describe_item(content, Place(place.table, place.key, path[: depth + 2])))
    parts = list(filter(None, parts))
    # A group of choices or an "if" is named only when the place is in none of its branches.
    named = [part for part in parts[:-1] if not part.startswith(_GROUPS)] + parts[-1:]
    return named if len(named) <= _MOST_PARTS else [named[0], "…", *named[2 - _MOST_PARTS :]]


def _describe_item(content: Content, place: Place) -> str:
    field, index = place.path[-2:]
    if not isinstance(index, int):
        return ""
    record = content.at(place)
    if isinstance(record, ChoiceBase) and (label := text_preview(content, record.label_key)):
        return quoted(label, 50)
    if isinstance(record, Arm) and not record.lacks("when"):
        return f"if {quoted(print_condition(record.when, Vocabulary(content).dialect), 40)}"
    if field in _NUMBERED:
        return f"{_NUMBERED[str(field)]} {index + 1}"
    if record is None:
        return ""
    # Steps are counted among those of their own kind, as a writer counts lines.
    number = sum(step.kind == record.kind for step in content.at(place.parent)[: index + 1])
    return f"{_STEP_NOUNS[record.kind]} {number}"
