"""Tier 2 for an adventure: the items, people and doors that it counts on and never brings into the world."""

from collections.abc import Collection, Iterator

from storyproof.base.wording import listed
from storyproof.expressions.bounds import ANY_NUMBER, Bounds, can_be
from storyproof.expressions.conditions import AllOf, AnyOf, Comparison, Condition, Not, Relation, fields_in
from storyproof.kinds.world.adventure.schema import (
    GOAL_FIELDS,
    Ability,
    Door,
    Effects,
    Entry,
    Goal,
    Quest,
    Stage,
    Topic,
    Use,
)
from storyproof.kinds.world.places import describe_place
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, WORLD, Achievement, Objective
from storyproof.kinds.world.vocabulary import holds_at_nothing
from storyproof.model.content import Content, Place
from storyproof.model.findings import Finding, warning
from storyproof.model.records import Record, walk
from storyproof.model.text_keys import entries

# The field that holds each record's condition.
_ASKING = {
    **dict.fromkeys((Ability, Door, Entry, Topic, Use), "when"),
    **dict.fromkeys((Achievement, Objective), "condition"),
    Stage: "done_when",
    Quest: "starts_when",
}
# These readings stay 0 or false for a blueprint that is nowhere.
_OF_THINGS = ("has", "wears", "met", "defeated", "alerted", "sees", "used", "opened")


def wanted_things(
    condition: Condition | None, there: Collection[str] = (), wanted: bool = True
) -> Iterator[str]:
    """The blueprints that the condition needs and that are not `there`. None if there is another way."""
    match condition:
        case AllOf(all=parts) | AnyOf(any=parts):
            ways = [list(wanted_things(part, there, wanted)) for part in parts]
            if isinstance(condition, AllOf) == wanted or all(ways):
                yield from (key for way in ways for key in way)
        case Not(not_=inner):
            yield from wanted_things(inner, there, not wanted)
        case Comparison():
            key = condition.ref.name
            if _is_of_thing(condition.field) and key not in there and holds_at_nothing(condition) != wanted:
                yield key
        case Relation():
            things = {field: field.partition(".")[2] for field in fields_in(condition) if _is_of_thing(field)}

            def bounds(field: str) -> Bounds:
                return (0, ANY_NUMBER[1] * (things[field] in there)) if field in things else ANY_NUMBER

            if not can_be(condition, wanted, bounds):
                yield from (key for key in things.values() if key not in there)


def _is_of_thing(field: str) -> bool:
    return field.partition(".")[0] in _OF_THINGS


def unplaced_things(content: Content) -> dict[str, list[Place]]:
    """The blueprints that nothing brings into the world, each with the records that need it."""
    parts = [(entry, part) for entry, record in entries(content) for _, part in walk(record)]
    there = {placed.blueprint for placed in content[PLACEMENTS].values()} | _arriving(content)
    for _, part in parts:
        if isinstance(part, Effects):
            there.update(part.gives or (), part.summons or ())
    actors = [content[BLUEPRINTS][key].actor for key in there]
    there |= {key for actor in actors if actor for key in actor.carries or ()}
    needed: dict[str, list[Place]] = {}
    for entry, part in parts:
        if entry.table != BLUEPRINTS.name or entry.key in there:
            for key in set(_needs(part, there)) - there:
                needed.setdefault(key, []).append(entry)
    return needed


def _arriving(content: Content) -> set[str]:
    """The guests, staff and buildings that a park's rules may add during play."""
    modules = content.one(WORLD).modules
    return {
        key
        for key, blueprint in content[BLUEPRINTS].items()
        if (blueprint.guest and "guests" in modules)
        or (blueprint.staff and "staff" in modules)
        or (blueprint.building and blueprint.building.cost is not None and "buildings" in modules)
    }


def _needs(part: Record, there: Collection[str]) -> Iterator[str]:
    if type(part) in _ASKING:
        yield from wanted_things(getattr(part, _ASKING[type(part)]), there)
    match part:
        case Door(key=str(key)) | Topic(speaker=str(key)):
            yield key
        case Goal(thing=str(key)) if GOAL_FIELDS.get(part.wants) == "thing":
            yield key
        case Effects():
            yield from part.opens or ()


def unplaced_finding(content: Content, key: str, needed_by: list[Place]) -> Finding:
    blueprint, place = content[BLUEPRINTS][key], BLUEPRINTS.place(key)
    users = listed(dict.fromkeys(describe_place(content, user) for user in needed_by), "and", most=3)
    if blueprint.item:
        message = f"It is needed by {users}, but it is placed nowhere, and nobody carries or gives it."
        return warning("item_nowhere", place, message)
    summoned = ", and nothing summons it" if blueprint.actor else ""
    return warning("not_placed", place, f"It is needed by {users}, but it is on no tile{summoned}.")
