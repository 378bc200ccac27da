"""Whether a world's records make sense together."""

from collections.abc import Iterator

from storyproof.base.wording import did_you_mean, listed, nearest, quoted
from storyproof.kinds.world.modules import MODULES
from storyproof.kinds.world.parts import clashing_parts
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.schema import (
    BLUEPRINTS,
    MOST_SITES,
    MOST_TAGS,
    MOST_ZONES,
    NEEDS,
    PLACEMENTS,
    STATS,
    TERRAINS,
    WORLD,
    ZONES,
    Blueprint,
)
from storyproof.model.content import Content, Place
from storyproof.model.findings import Finding, Fix, error, use_near, warning

MOST_OBJECTS = 5000
MOST_SORTS = 1000


def sense_findings(content: Content) -> Iterator[Finding]:
    yield from _module_findings(content)
    yield from _limit_findings(content)
    for key, blueprint in content[BLUEPRINTS].items():
        yield from _blueprint_findings(blueprint, BLUEPRINTS.place(key))
    for key, stat in content[STATS].items():
        if key in content[NEEDS]:
            yield error(
                "duplicate_id", STATS.place(key), f"A need has the same id, {quoted(key)}, and is a stat too."
            )
        if not stat.min <= stat.initial <= stat.max:
            message = f"It starts at {stat.initial}, which is not between {stat.min} and {stat.max}."
            yield error("out_of_range", STATS.place(key, "initial"), message)
    yield from _tag_findings(content)
    yield from _need_findings(content)


def _module_findings(content: Content) -> Iterator[Finding]:
    world = content.one(WORLD)
    for index, name in enumerate(world.modules):
        place = WORLD.place("", "modules", index)
        if (module := MODULES.get(name)) is None:
            near = nearest(name, MODULES)
            hint = did_you_mean(near) or f" There is {listed(MODULES, most=20)}."
            message = f"There is no module called {quoted(name)}.{hint}"
            yield error("dangling_reference", place, message, use_near(near), Fix("Remove it", "set"))
            continue
        lacking = [
            f"the rules {quoted(MODULES[needed].title)}"
            for needed in module.needs
            if needed not in world.modules
        ]
        lacking += ["their settings"] if module.settings and getattr(world, module.settings) is None else []
        if lacking:
            message = f"The rules {quoted(module.title)} need {listed(lacking, 'and')}."
            yield error("module_missing", place, message, Fix("Add what they need", "use_module", name))
    for name, module in MODULES.items():
        places = [
            Place(table, key) for table in module.reads for key in sorted(content.tables.get(table, {}))
        ]
        places += [
            BLUEPRINTS.place(key, part)
            for key, blueprint in sorted(content[BLUEPRINTS].items())
            for part in module.reads
            if getattr(blueprint, part, None)
        ]
        if places and name not in world.modules:
            message = f"This does nothing while the rules {quoted(module.title)} are not in use."
            yield warning("module_unused", places[0], message, Fix("Use those rules", "use_module", name))


def _limit_findings(content: Content) -> Iterator[Finding]:
    blueprints = content[BLUEPRINTS]
    placed = (blueprints.get(placement.blueprint) for placement in content[PLACEMENTS].values())
    counts = {
        "zones": (len(content[ZONES]), MOST_ZONES),
        "different tags": (
            len({tag for blueprint in blueprints.values() for tag in blueprint.tags or ()}),
            MOST_TAGS,
        ),
        "buildings and exits": (
            sum(bool(blueprint and (blueprint.building or blueprint.exit)) for blueprint in placed),
            MOST_SITES,
        ),
        "blueprints": (len(blueprints), MOST_SORTS),
        "terrains": (len(content[TERRAINS]), MOST_SORTS),
        "objects": (len(content[PLACEMENTS]), MOST_OBJECTS),
    }
    for noun, (count, most) in counts.items():
        if count > most:
            yield error(
                "out_of_range", WORLD.place(), f"There are {count:,} {noun}, past the limit of {most:,}."
            )


def _blueprint_findings(blueprint: Blueprint, place: Place) -> Iterator[Finding]:
    for part, who in clashing_parts(blueprint).items():
        message = f"{who} cannot have the part {quoted(part)} too."
        yield error("invalid_blueprint", place.at(part), message, Fix("Remove that part", "set"))
    footprint = blueprint.footprint
    if footprint and not footprint.entrances and (blueprint.building or blueprint.spawn or blueprint.exit):
        yield error(
            "invalid_blueprint", place.at("footprint", "entrances"), "Nobody can get in: it has no entrance."
        )
    for index, entrance in enumerate(footprint.entrances if footprint else ()):
        assert footprint
        if (
            entrance.offset
            >= (length := footprint.width if entrance.side in ("north", "south") else footprint.height)
            > 0
        ):
            message = (
                f"The {entrance.side} side is {length} long, so an entrance is at most {length - 1} along it."
            )
            yield error(
                "out_of_range",
                place.at("footprint", "entrances", index, "offset"),
                message,
                Fix(f"Use {length - 1}", "set", length - 1),
            )


def _tag_findings(content: Content) -> Iterator[Finding]:
    tags = {tag for blueprint in content[BLUEPRINTS].values() for tag in blueprint.tags or ()}
    for key, zone in content[ZONES].items():
        for field in ("only_tags", "refused_tags"):
            for index, tag in enumerate(getattr(zone, field) or ()):
                if tag not in tags:
                    message = (
                        f"No blueprint has the tag {quoted(tag)}.{did_you_mean(near := nearest(tag, tags))}"
                    )
                    yield warning(
                        "unknown_tag",
                        ZONES.place(key, field, index),
                        message,
                        use_near(near),
                        Fix("Remove it", "set"),
                    )


def _need_findings(content: Content) -> Iterator[Finding]:
    blueprints, placed = (
        content[BLUEPRINTS],
        {placement.blueprint for placement in content[PLACEMENTS].values()},
    )
    served = {
        need
        for key, blueprint in blueprints.items()
        if blueprint.building and (key in placed or blueprint.building.cost is not None)
        for need, amount in (blueprint.building.satisfies or {}).items()
        if amount > 0
    }
    for need in sorted(content[NEEDS].keys() - served):
        feeling = [
            key
            for key, blueprint in sorted(blueprints.items())
            if blueprint.guest and (blueprint.guest.needs or {}).get(need)
        ]
        eased = any((zone.effects or {}).get(need, 0) < 0 for zone in content[ZONES].values())
        if feeling and not eased:
            who = listed((quoted(name_of(content, BLUEPRINTS.name, key)) for key in feeling), "and", most=3)
            message = f"It rises in {who}, and nothing that stands on the map or can be built meets it."
            yield warning("need_unserved", NEEDS.place(need), message)
