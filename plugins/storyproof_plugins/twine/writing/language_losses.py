"""The parts of the story language that a Twee file does not get, each with its place."""

from collections.abc import Iterator, Mapping
from typing import Any

from storyproof.expressions.conditions import is_dice
from storyproof.formats import Loss
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.schema import (
    COMMANDS,
    NODES,
    PHRASES,
    STORY,
    TAGS,
    VARIABLES,
    AskStep,
    CallStep,
    Choice,
    ChoiceNode,
    ChoicesStep,
    CommandStep,
    Compute,
    GoStep,
    LineStep,
    NodeBase,
    PoolStep,
    ReturnNode,
    ReturnStep,
    Variable,
)
from storyproof.model.content import STRINGS, Content, Place, Table
from storyproof.model.records import Path, Record, walk
from storyproof.model.text_keys import own_text_keys
from storyproof.text.placeholders import template

# All that is inside one of these is lost with it.
_LOST_STEPS: dict[type[Record], str] = {
    ChoicesStep: "These choices are left out, with all their steps.",
    PoolStep: "This pool is left out, with all its entries.",
    CallStep: "This call is left out.",
    GoStep: "This jump is left out, so the passage goes on past it.",
    ReturnStep: "This return is left out, so the passage goes on past it.",
    AskStep: "This question is left out, so its variable keeps its value.",
    CommandStep: "This command is left out.",
}
_DECLARATIONS: tuple[tuple[Table[Any], str], ...] = (
    (PHRASES, "Its text is written out wherever it is used."),
    (TAGS, "Tags of lines are left out."),
    (COMMANDS, "Commands are left out."),
)


def language_losses(content: Content, passage_names: Mapping[str, str]) -> list[Loss]:
    def where(place: Place) -> str:
        described = describe_place(content, place)
        if place.table != NODES.name:
            return described
        return " › ".join([passage_names[place.key], *described.split(" › ")[1:]])

    places = [
        *(NODES.place(key) for key in passage_names),
        *(STORY.place("", "achievements", index) for index in range(len(content.one(STORY).achievements))),
        *(PHRASES.place(name) for name in sorted(content[PHRASES])),
    ]
    found = [loss for place in places for loss in _losses_in(content, place)]
    for name, variable in sorted(content[VARIABLES].items()):
        found += [(VARIABLES.place(name), message) for message in _variable_losses(variable)]
    found += [
        (table.place(name), message) for table, message in _DECLARATIONS for name in sorted(content[table])
    ]
    return list(dict.fromkeys(Loss(where(place), message) for place, message in found))


def _losses_in(content: Content, place: Place) -> Iterator[tuple[Place, str]]:
    lost: list[Path] = []
    for path, record in walk(content.at(place), place.path):
        if any(path[: len(step)] == step for step in lost):
            continue
        if type(record) in _LOST_STEPS:
            lost.append(path)
            yield Place(place.table, place.key, path), _LOST_STEPS[type(record)]
        else:
            yield from (
                (Place(place.table, place.key, path), message) for message in _own_losses(content, record)
            )


def _own_losses(content: Content, record: Record) -> Iterator[str]:
    texts = (content[STRINGS][key] for _, key in own_text_keys(record))
    if any(found.style != "if" for text in texts if "{" in text for found in template(text).alternatives):
        yield "A variation always shows its first option."
    if is_dice(record):
        yield "The odds are kept, but Twine rolls its own dice."
    elif type(record) is Compute and content[VARIABLES][record.var].type == "set":
        yield f"The change to the set “{record.var}” is left out."
    elif type(record) is LineStep:
        yield from ["Its tags are left out."] * bool(record.tags)
        yield from ["It is a paragraph of its own, and does not run on."] * bool(record.runs_on)
    elif type(record) is Choice and record.call:
        yield "It leads to its node, and the story does not come back."
    elif type(record) is ReturnNode:
        yield "The return is left out, so this passage leads nowhere."
    elif type(record) is ChoiceNode and record.offers:
        yield "The choices that it shares with other nodes are left out."
    if isinstance(record, NodeBase):
        yield from ["It is no longer marked as an entry for the host game."] * bool(record.entry)
        yield from ["Its parameters are ordinary variables."] * bool(record.parameters)


def _variable_losses(variable: Variable) -> Iterator[str]:
    if variable.formula:
        yield "Its formula is written out wherever it is used."
    if variable.set_by_game:
        yield "It is no longer marked as set by the host game."
    if variable.type == "set":
        yield "The set keeps the members that it starts with. They are printed by name, between commas."
