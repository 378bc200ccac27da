"""Tier 1 for an adventure: its player, and whether its records go together."""

from collections.abc import Iterator

from storyproof.kinds.world.adventure.lines import KEYS, line_findings
from storyproof.kinds.world.adventure.schema import (
    DELAYS,
    GOAL_FIELDS,
    MOST_ACTORS,
    MOST_DELAYS,
    MOST_THINGS,
    Effects,
)
from storyproof.kinds.world.places import describe_place
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, STATS, WORLD, Blueprint
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.findings import Finding, Fix, error, warning
from storyproof.model.records import walk
from storyproof.model.text_keys import entries


def adventure_findings(content: Content) -> Iterator[Finding]:
    for key, blueprint in content[BLUEPRINTS].items():
        yield from _blueprint_findings(content, blueprint, BLUEPRINTS.place(key))
    for key in KEYS & content[STRINGS].keys():
        yield from line_findings(content[STRINGS][key], STRINGS.place(key))
    if "adventure" in (modules := content.one(WORLD).modules):
        yield from _placed_findings(content)
        yield from _health_findings(content) if "combat" in modules else _damage_findings(content)


def _blueprint_findings(content: Content, blueprint: Blueprint, place: Place) -> Iterator[Finding]:
    remove = Fix("Remove that part", "set")
    if blueprint.mind and not blueprint.actor:
        yield error("invalid_blueprint", place.at("mind"), "Only an actor can have a mind.", remove)
    for index, goal in enumerate((blueprint.mind and blueprint.mind.goals) or ()):
        spot, field = place.at("mind", "goals", index), GOAL_FIELDS.get(goal.wants)
        thing = content[BLUEPRINTS].get(goal.thing or "")
        if field and getattr(goal, field) is None:
            yield error(
                "invalid_blueprint", spot.at(field), f"Pick the {field} for the goal to {goal.wants}."
            )
        elif thing and not {"fetch": thing.item, "hunt": thing.actor}.get(goal.wants, True):
            message = "Only an item can be fetched, and only an actor hunted."
            yield error("invalid_blueprint", spot.at("thing"), message)


def _placed_findings(content: Content) -> Iterator[Finding]:
    placed = {
        key: content[BLUEPRINTS].get(placement.blueprint)
        for key, placement in sorted(content[PLACEMENTS].items())
    }
    actors = {key: blueprint.actor for key, blueprint in placed.items() if blueprint and blueprint.actor}
    players = [PLACEMENTS.place(key) for key, actor in actors.items() if actor.player]
    if not players:
        message = "There is no player on the map. Place an actor that has “This is the player” ticked."
        yield error("no_player", WORLD.place(), message, Fix("Place a player", "use_module", "adventure"))
    for place in players[1:]:
        message = f"There can be only one player, and {describe_place(content, players[0])} is one too."
        yield error("no_player", place, message, Fix("Remove it", "set"))
    carried = sum(count for actor in actors.values() for count in (actor.carries or {}).values())
    counts = {
        "actors": (len(actors), MOST_ACTORS),
        "objects and carried items": (len(placed) + carried, MOST_THINGS),
        "delayed effects": (len(content[DELAYS]), MOST_DELAYS),
    }
    for noun, (count, most) in counts.items():
        if count > most:
            yield error(
                "out_of_range", WORLD.place(), f"There are {count:,} {noun}, past the limit of {most:,}."
            )


def _health_findings(content: Content) -> Iterator[Finding]:
    combat = content.one(WORLD).combat
    if not combat or not (health := content[STATS].get(combat.health)):
        return
    if health.min > 0:
        message = "This is health, so it must be able to go down to 0."
        yield error("out_of_range", STATS.place(combat.health, "min"), message, Fix("Use 0", "set", 0))
    for key, blueprint in content[BLUEPRINTS].items():
        if (
            blueprint.actor
            and min((blueprint.stats or {}).get(combat.health, health.initial), health.max) <= 0
        ):
            yield error("out_of_range", BLUEPRINTS.place(key, "stats"), "It would start with no health.")


def _damage_findings(content: Content) -> Iterator[Finding]:
    for entry, record in entries(content):
        for path, part in walk(record):
            if isinstance(part, Effects) and part.damage:
                message = "This does nothing while the rules “Combat” are not in use."
                fix = Fix("Use those rules", "use_module", "combat")
                yield warning("module_unused", entry.at(*path, "damage"), message, fix)
                return
