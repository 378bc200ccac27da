"""What the parts of a story are called, for people and for scripts."""

from dataclasses import replace

from storyproof.base.wording import humanized, quoted
from storyproof.kinds.story.schema import CAST, NODES, STORY, VARIABLES, Achievement, Choice
from storyproof.model.content import STRAYS, STRINGS, Content, Place
from storyproof.model.editor_state import node_title
from storyproof.model.findings import Finding
from storyproof.model.json_path import json_path
from storyproof.text.emphasis import without_emphasis
from storyproof.text.placeholders import sketch

_NUMBERED = {"choices": "choice", "transitions": "outcome", "cases": "case", "passages": "passage"}
_NAMED = {"otherwise": "otherwise", "on_enter": "on entering"}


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
        return " › ".join(filter(None, (node_title(content, place.key), _describe_part(content, place))))
    if place.table == VARIABLES.name:
        return f"Variable {place.key}"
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


def _choice_at(content: Content, place: Place) -> Choice | None:
    found = content.at(Place(place.table, place.key, place.path[:2]))
    return found if isinstance(found, Choice) else None


def _describe_part(content: Content, place: Place) -> str:
    choice = _choice_at(content, place)
    if choice and (label := text_preview(content, choice.label_key)):
        return quoted(label, 50)
    match place.path:
        case (str(field), int(index), *_) if field in _NUMBERED:
            return f"{_NUMBERED[field]} {index + 1}"
        case (str(field), *_):
            return _NAMED.get(field, "")
    return ""
