"""Tier 2 for an adventure: what the player needs and can never get. Each cause is told once."""

from collections.abc import Iterator

from storyproof.base.wording import listed, quoted
from storyproof.kinds.world.adventure.schema import QUESTS, TOPICS, Door, Topic
from storyproof.kinds.world.checks.attainable import Attainable
from storyproof.kinds.world.checks.unplaced import unplaced_finding, unplaced_things, wanted_things
from storyproof.kinds.world.ground import Ground
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, WORLD, ZONES
from storyproof.model.content import Content, Place
from storyproof.model.findings import Finding, warning

# Each is tried by playing on as if it were open.
_MOST_LOCKS = 30


def lock_findings(content: Content, ground: Ground) -> Iterator[Finding]:
    """The content must pass Tier 1."""
    missing = unplaced_things(content)
    findings = [unplaced_finding(content, key, places) for key, places in sorted(missing.items())]
    found = Attainable(content, ground).supposing(_fact_of_having(content, key) for key in missing)
    tried = set[Place]()
    while len(tried) < _MOST_LOCKS and (
        place := next((lock for lock in _locks(found) if lock not in tried), None)
    ):
        tried.add(place)
        is_door = place.table == PLACEMENTS.name
        beyond = found.supposing(doors=[place.key] * is_door, zones=[place.key] * (not is_door))
        if (beyond.may_open if is_door else beyond.may_enter)(place.key):
            findings.append(warning("key_behind_door", place, _locked_in(found, beyond, place)))
            found = beyond
    # Any other finding here may be the reason why a topic is never offered.
    yield from [*findings, *_rest(found)] or _topic_findings(found)


def _fact_of_having(content: Content, key: str) -> str:
    blueprint = content[BLUEPRINTS][key]
    return f"{'has' if blueprint.item else 'opened' if blueprint.door else 'met'}.{key}"


def _locks(found: Attainable) -> Iterator[Place]:
    """The doors and zones that the player can come up to, and not pass."""
    yield from (PLACEMENTS.place(key) for key in sorted(found.shut) if found.can_get_at(key))
    beside = {found.ground.zones[zone] for zone in set(found.zone_at[found.near].tolist())}
    yield from map(ZONES.place, sorted(found.barred & beside))


def _locked_in(before: Attainable, beyond: Attainable, place: Place) -> str:
    content = before.content
    lock = (
        before.placed[place.key].door if place.table == PLACEMENTS.name else content[ZONES][place.key].entry
    )
    assert lock
    keys = {*wanted_things(lock.when), *([lock.key] if isinstance(lock, Door) and lock.key else [])}
    lacking = sorted(key for key in keys if f"has.{key}" in beyond.facts - before.facts)
    what = listed((quoted(name_of(content, BLUEPRINTS.name, key)) for key in lacking), "and")
    if isinstance(lock, Door):
        return f"It needs {what or 'something'}, which can only be had by going through it."
    return f"Coming in needs {what or 'something'}, which can only be had by coming in."


def _rest(found: Attainable) -> Iterator[Finding]:
    content, ground = found.content, found.ground
    painted = {ground.zones[zone] for zone in set(found.zone_at.tolist()) - {0}}
    cut_off = {key for key in painted if f"visited.{key}" not in found.facts}
    # A zone of water or wall is there to be looked at.
    cut_off &= {ground.zones[zone] for zone in set(ground.zone[ground.cost > 0].tolist())}
    for key in sorted(cut_off):
        yield warning("unreachable_zone", ZONES.place(key), "The player can never get into it.")
    speakers = {topic.speaker for topic in content[TOPICS].values()}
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


def _topic_findings(found: Attainable) -> Iterator[Finding]:
    for key, topic in sorted(found.content[TOPICS].items()):
        if why := _why_never_offered(found, topic):
            field, reason = why
            yield warning("topic_never_offered", TOPICS.place(key, field), f"It is never offered: {reason}.")


def _why_never_offered(found: Attainable, topic: Topic) -> tuple[str, str] | None:
    """The field to blame, and the reason."""
    assert topic.speaker
    content = found.content
    speaker, name = content[BLUEPRINTS][topic.speaker], name_of(content, BLUEPRINTS.name, topic.speaker)
    if speaker.actor and speaker.actor.player:
        return "speaker", f"{quoted(name)} is the player"
    if speaker.mind and speaker.mind.hostile and "minds" in content.one(WORLD).modules:
        return "speaker", f"{quoted(name)} attacks the player on sight, and foes do not talk"
    if f"met.{topic.speaker}" not in found.facts:
        is_placed = speaker in found.placed.values()
        where = "is out of the player's reach" if is_placed else "is on no tile, and is never summoned"
        return "speaker", f"{quoted(name)} {where}"
    return None if found.may(topic.when) else ("when", "nothing that the player can do makes this hold")
