"""Tier 2 for an adventure: what the player needs and can never get. Each cause is told once."""

from collections.abc import Collection, Iterator

from storyproof.core.conditions import AllOf, AnyOf, Comparison, Condition, Not, compare
from storyproof.core.content import Content, Place
from storyproof.core.findings import Finding, warning
from storyproof.core.records import walk
from storyproof.core.uses import entries
from storyproof.core.wording import listed, quoted
from storyproof.kinds.world.adventure.schema import (
    QUESTS,
    TOPICS,
    Door,
    Effects,
    Entry,
    Quest,
    Stage,
    Topic,
    Use,
)
from storyproof.kinds.world.checks.attainable import Attainable
from storyproof.kinds.world.ground import Ground
from storyproof.kinds.world.naming import describe_place, name_of
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, ZONES, Objective

_ASKING = {
    **dict.fromkeys((Door, Entry, Topic, Use), "when"),
    Stage: "done_when",
    Quest: "starts_when",
    Objective: "condition",
}
# Each is tried by playing on as if it were open.
_MOST_LOCKS = 30


def lock_findings(content: Content, ground: Ground) -> Iterator[Finding]:
    """The content must pass Tier 1."""
    missing = _missing_items(content)
    for key, places in sorted(missing.items()):
        users = listed(dict.fromkeys(describe_place(content, each) for each in places), "and", most=3)
        message = f"It is needed by {users}, but it is placed nowhere, and nobody carries or gives it."
        yield warning("item_nowhere", BLUEPRINTS.place(key), message)
    found = Attainable(content, ground).supposing(f"has.{key}" for key in missing)
    tried = set[Place]()
    while len(tried) < _MOST_LOCKS and (
        place := next((each for each in _locks(found) if each not in tried), None)
    ):
        tried.add(place)
        is_door = place.table == PLACEMENTS.name
        beyond = found.supposing(doors=[place.key] * is_door, zones=[place.key] * (not is_door))
        if (beyond.may_open if is_door else beyond.may_enter)(place.key):
            yield warning("key_behind_door", place, _locked_in(found, beyond, place))
            found = beyond
    yield from _rest(found)


def _wanted_items(
    condition: Condition | None, there: Collection[str] = (), wanted: bool = True
) -> Iterator[str]:
    """Those that it asks the player to have, and that are not `there`. None if there is another way."""
    match condition:
        case AllOf(all=parts) | AnyOf(any=parts):
            ways = [list(_wanted_items(each, there, wanted)) for each in parts]
            if isinstance(condition, AllOf) == wanted or all(ways):
                yield from (key for each in ways for key in each)
        case Not(not_=inner):
            yield from _wanted_items(inner, there, not wanted)
        case Comparison() if (split := condition.field.partition("."))[0] in ("has", "wears"):
            if compare(0 if split[0] == "has" else False, condition.operator, condition.value) != wanted:
                yield from {split[2]} - set(there)


def _missing_items(content: Content) -> dict[str, list[Place]]:
    """Those that nothing brings into the world, each with the records that need it."""
    needed: dict[str, list[Place]] = {}
    there = {each.blueprint for each in content[PLACEMENTS].values()}
    parts = [(entry, part) for entry, record in entries(content) for _, part in walk(record)]
    there |= {
        key
        for _, part in parts
        if isinstance(part, Effects)
        for key in (*(part.gives or ()), *(part.summons or ()))
    }
    actors = [content[BLUEPRINTS][key].actor for key in there]
    there |= {key for actor in actors if actor for key in actor.carries or ()}
    for entry, part in parts:
        if type(part) in _ASKING and (entry.table != BLUEPRINTS.name or entry.key in there):
            key = [part.key] if isinstance(part, Door) and part.key else []
            for item in {*key, *_wanted_items(getattr(part, _ASKING[type(part)]), there)} - there:
                needed.setdefault(item, []).append(entry)
    return needed


def _locks(found: Attainable) -> Iterator[Place]:
    """The doors and zones that the player can come up to, and not pass."""
    yield from (PLACEMENTS.place(key) for key in sorted(found.shut) if found.can_get_at(key))
    beside = {found.ground.zones[each] for each in set(found.zone_at[found.near].tolist())}
    yield from map(ZONES.place, sorted(found.barred & beside))


def _locked_in(before: Attainable, beyond: Attainable, place: Place) -> str:
    content = before.content
    lock = (
        before.placed[place.key].door if place.table == PLACEMENTS.name else content[ZONES][place.key].entry
    )
    assert lock
    keys = {*_wanted_items(lock.when), *([lock.key] if isinstance(lock, Door) and lock.key else [])}
    lacking = sorted(key for key in keys if f"has.{key}" in beyond.facts - before.facts)
    what = listed((quoted(name_of(content, BLUEPRINTS.name, key)) for key in lacking), "and")
    if isinstance(lock, Door):
        return f"It needs {what or 'something'}, which can only be had by going through it."
    return f"Coming in needs {what or 'something'}, which can only be had by coming in."


def _rest(found: Attainable) -> Iterator[Finding]:
    content, ground = found.content, found.ground
    painted = {ground.zones[each] for each in set(found.zone_at.tolist()) - {0}}
    cut_off = {key for key in painted if f"visited.{key}" not in found.facts}
    # A zone of water or wall is there to be looked at.
    cut_off &= {ground.zones[each] for each in set(ground.zone[ground.cost > 0].tolist())}
    for key in sorted(cut_off):
        yield warning("unreachable_zone", ZONES.place(key), "The player can never get into it.")
    speakers = {each.speaker for each in content[TOPICS].values()}
    for key, blueprint in found.placed.items():
        placed = content[PLACEMENTS][key]
        matters = blueprint.item or blueprint.use or placed.blueprint in speakers
        if (
            matters
            and ground.zones[ground.zone[placed.y, placed.x]] not in cut_off
            and not found.can_get_at(key)
        ):
            yield warning("out_of_reach", PLACEMENTS.place(key), "The player can never get to it.")
    for key, topic in content[TOPICS].items():
        if topic.speaker is None:
            yield warning("out_of_reach", TOPICS.place(key, "speaker"), "There is nobody to say it to.")
    for key, stage in sorted(found.stages.items()):
        if not stage:
            yield warning("quest_blocked", QUESTS.place(key, "starts_when"), "It can never start.")
        elif f"completed.{key}" not in found.facts:
            place = QUESTS.place(key, "stages", stage - 1, "done_when")
            yield warning("quest_blocked", place, f"Stage {stage} can never be done.")
