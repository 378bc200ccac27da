"""Tier 2 for the map: what cannot be walked to. Zones are taken as open, but their tags count."""

from collections.abc import Iterator

import numpy as np

from storyproof.base.wording import quoted
from storyproof.kinds.world.ground import Ground
from storyproof.kinds.world.modules.zones import is_unwelcome
from storyproof.kinds.world.paths import FAR, Ints
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, WORLD, ZONES
from storyproof.kinds.world.survey import Survey
from storyproof.model.content import Content
from storyproof.model.findings import Finding, note, warning


def reach_findings(content: Content, ground: Ground) -> Iterator[Finding]:
    survey = Survey(content, ground)
    tiles = np.bincount(ground.zone.ravel(), minlength=len(ground.zones))
    for number in (tiles[1:] == 0).nonzero()[0]:
        yield note(
            "empty_zone", ZONES.place(ground.zones[number + 1]), "It is not painted anywhere on the map."
        )
    if not survey.spawns:
        if "guests" in content.one(WORLD).modules:
            yield warning(
                "no_way_in", WORLD.place(), "No guest will come: the map has no spawn that lets any in."
            )
        return
    anyone = survey.distances_from(survey.spawns) < FAR
    reached = np.bincount(ground.zone[anyone], minlength=len(ground.zones))
    for number in ((tiles > 0) & (reached == 0))[1:].nonzero()[0]:
        yield warning(
            "unreachable_zone", ZONES.place(ground.zones[number + 1]), "Nobody can walk to it from a spawn."
        )
    guests = np.zeros_like(anyone)
    yield from _spawn_findings(content, survey, guests)
    for key, blueprint in survey.blueprints.items():
        if (blueprint.building or blueprint.exit) and not survey.touches(key, guests):
            why = (
                "every way is through a zone that keeps them out"
                if survey.touches(key, anyone)
                else "no way leads there"
            )
            if blueprint.building:
                yield warning(
                    "unreachable_entrance",
                    PLACEMENTS.place(key),
                    f"No guest can walk to its entrance: {why}.",
                )
            else:
                yield warning(
                    "unreachable_exit", PLACEMENTS.place(key), f"No guest can walk to this exit: {why}."
                )


def _spawn_findings(content: Content, survey: Survey, reached: Ints) -> Iterator[Finding]:
    """Marks where guests can walk."""
    zones = (
        [content[ZONES][key] for key in survey.ground.zones[1:]]
        if "zones" in content.one(WORLD).modules
        else []
    )
    exits = [key for key, blueprint in survey.blueprints.items() if blueprint.exit]
    known: dict[tuple[int, ...], list[Ints]] = {}
    for key in survey.spawns:
        spawn, trapped = survey.blueprints[key].spawn, []
        for name in sorted((spawn and spawn.guests) or {}):
            guest = content[BLUEPRINTS].get(name)
            barred = tuple(
                number for number, zone in enumerate(zones, 1) if guest and is_unwelcome(zone, guest)
            )
            regions = known.setdefault(barred, [])
            if (region := next((region for region in regions if survey.touches(key, region)), None)) is None:
                regions.append(region := survey.distances_from([key], barred) < FAR)
                reached |= region
            trapped += [] if any(survey.touches(cell, region) for cell in exits) else [name]
        if trapped:
            who = quoted(name_of(content, BLUEPRINTS.name, trapped[0]))
            why = "cannot walk to any exit" if exits else "cannot leave: the map has no exit"
            yield warning("no_way_out", PLACEMENTS.place(key), f"{who}, arriving here, {why}.")
