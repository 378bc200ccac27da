"""Adding, renaming and deleting a world's records, and choosing its modules."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from storyproof.base.errors import EditError
from storyproof.base.identifiers import unique
from storyproof.base.wording import listed, quoted
from storyproof.editing.record_operations import RecordOperations
from storyproof.editing.references import find_uses, move_record, renaming
from storyproof.editing.texts import add_text, drop_unused_texts, with_own_texts
from storyproof.expressions.conditions import AnyOf
from storyproof.kinds.world.adventure.schema import Actor, AdventureRules, CombatRules
from storyproof.kinds.world.farming.schema import CROPS, Climate
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.schema import (
    BLUEPRINTS,
    NEEDS,
    PLACEMENTS,
    RESOURCES,
    STATS,
    TABLES,
    TERRAIN_ROWS,
    TERRAINS,
    WORLD,
    ZONE_ROWS,
    ZONES,
    Day,
    Economy,
    GuestRules,
)
from storyproof.model.art import ART, FIGURES
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import Record, rewrite
from storyproof.model.text_keys import entries, text_keys
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import PLAYTESTS
from storyproof.text.names import word_slug

_ROWS = {TERRAINS.name: TERRAIN_ROWS, ZONES.name: ZONE_ROWS}
# The table whose ids each of an action's params holds.
_PARAMS = {
    **dict.fromkeys(("blueprint", "thing"), "blueprints"),
    "zone": "zones",
    "entity": "placements",
    "topic": "topics",
    "ability": "abilities",
    "crop": "crops",
}
_PART_ICONS = {
    "actor": "account",
    "item": "bag-personal",
    "door": "door",
    "guest": "walk",
    "staff": "broom",
    "spawn": "gate",
    "vehicle": "tractor",
}
_COLORS = ("#3f5bd0", "#d9534f", "#1a9c6b", "#b05fd6", "#e08a1e", "#12a0b0", "#d6539a", "#7a8a1e")


def free_id(content: Content, table: str, name: str) -> str:
    # A need is a stat too.
    tables = (STATS.name, NEEDS.name) if table in (STATS.name, NEEDS.name) else (table,)
    return unique(
        word_slug(name, TABLES[table].noun),
        {key for table in tables for key in content.tables.get(table, {})},
    )


def _create(work: WorkingCopy, table: str, name: str, **fields: Any) -> str:
    cls, key = TABLES[table].record, free_id(work, table, name)
    if "color" in cls.model_fields and table not in (TERRAINS.name, CROPS.name):
        fields.setdefault("color", _COLORS[len(work.tables.get(table, {})) % len(_COLORS)])
    if "condition" in cls.model_fields:
        fields.setdefault("condition", AnyOf(any=()))
    work.set(Place(table, key), cls(name_key=add_text(work, TABLES[table].noun, key, "name", name), **fields))  # type: ignore[call-arg]
    return key


def add_part(content: Content, place: Place, part: Record) -> Patch:
    """A blueprint that still has the first icon gets one that suits its new part."""
    work, icon = WorkingCopy(content), _PART_ICONS.get(str(place.path[0]))
    work.set(place, part)
    blueprint = content[BLUEPRINTS][place.key] if place.table == BLUEPRINTS.name else None
    if icon and blueprint and blueprint.icon == type(blueprint).model_fields["icon"].default:
        work.set(BLUEPRINTS.place(place.key, "icon"), icon)
    return work.patch()


def add_record(content: Content, table: str, name: str = "", **fields: Any) -> Patch:
    work = WorkingCopy(content)
    _create(work, table, name or f"New {TABLES[table].noun}", **fields)
    return work.patch()


def added_key(patch: Patch, table: str) -> str:
    return next(entry.key for entry in patch.entries if entry.table == table and entry.before is None)


def duplicate_record(content: Content, place: Place) -> Patch:
    work, key = WorkingCopy(content), free_id(content, place.table, place.key)
    work.set(Place(place.table, key), with_own_texts(work, content.at(place), TABLES[place.table].noun, key))
    if place.table == PLACEMENTS.name:
        work.put(FIGURES, key, content[FIGURES].get(place.key))
    return work.patch()


def rename_record(content: Content, place: Place, name: str) -> Patch:
    """Gives it an id made from the name, and follows that into every use."""
    table, old = place.table, place.key
    if (wanted := word_slug(name, TABLES[table].noun)) == old:
        return Patch()
    work, new = WorkingCopy(content), free_id(content, table, wanted)
    move_record(work, place, new, _readings_of(table))
    if table == PLACEMENTS.name:
        work.put(FIGURES, new, content[FIGURES].get(old))
        work.put(FIGURES, old, None)
    _rewrite_rows(work, table, old, new)
    follow_in_playtests(work, table, old, new)
    return work.patch()


def follow_in_playtests(work: WorkingCopy, table: str, old: str, new: str) -> None:
    from storyproof.kinds.world.modules import SHORTHANDS

    def followed(param: str, value: Any) -> Any:
        return new if value == old and _PARAMS.get(param) == table else value

    def follow(action: Action) -> Action:
        name, *words = action.id.split(":")
        params = SHORTHANDS.get(name, ())
        words[: len(params)] = map(followed, params, words)
        return Action(
            ":".join((name, *words)), {key: followed(key, param) for key, param in action.params.items()}
        )

    change = renaming(table, {old: new}, _readings_of(table))
    for file, playtest in list(work[PLAYTESTS].items()):
        runs = (
            replace(
                playthrough,
                actions=tuple(map(follow, playthrough.actions)),
                start_at=followed("zone", playthrough.start_at),
                script=playthrough.script and rewrite(playthrough.script, change),
            )
            for playthrough in playtest.playthroughs
        )
        work.put(PLAYTESTS, file, replace(playtest, playthroughs=tuple(runs)))


def _readings_of(table: str) -> list[str]:
    from storyproof.kinds.world.vocabulary import READINGS

    return [field for field, reading in READINGS.items() if reading.table == table]


def _rewrite_rows(work: WorkingCopy, table: str, old: str, new: str) -> None:
    if rows := _ROWS.get(table):
        word = re.compile(rf"(?<!\S){re.escape(old)}(?=[\s*]|$)")
        work.put_all(
            rows, {key: word.sub(lambda _: new, row) for key, row in work[rows].items() if old in row}
        )


def users_of(content: Content, place: Place) -> list[Place]:
    """The records that name this one."""
    uses = find_uses(entries(content), place, _readings_of(place.table))
    return list(dict.fromkeys(use.place.entry for use in uses))


def delete_record(content: Content, place: Place) -> Patch:
    """A zone is wiped off the map, and a blueprint's objects go with it. Other uses stay, as errors."""
    work = WorkingCopy(content)
    work.set(place, None)
    _rewrite_rows(work, place.table, place.key, ".")
    for key, placed in content[PLACEMENTS].items() if place.table == BLUEPRINTS.name else ():
        if placed.blueprint == place.key:
            work.put(PLACEMENTS, key, None)
    for key in content[FIGURES].keys() - work[PLACEMENTS].keys():
        work.put(FIGURES, key, None)
    if place.table == TERRAINS.name and content[ART]:
        _wipe_art_of(work, content, place.key)
    drop_unused_texts(work, (key for _, key in text_keys(content.at(place))))
    return work.patch()


def _wipe_art_of(work: WorkingCopy, content: Content, terrain: str) -> None:
    from storyproof.kinds.world.edits.art import wipe_art
    from storyproof.kinds.world.ground import Ground

    ground = Ground(content)
    wipe_art(work, ground.terrain == ground.terrains.index(terrain))


def use_module(content: Content, name: str, is_used: bool) -> Patch:
    """Brings in the modules and the settings that it needs."""
    from storyproof.kinds.world.modules import MODULES

    work, world = WorkingCopy(content), content.one(WORLD)
    if not is_used:
        if above := [
            quoted(module.title)
            for module in MODULES.values()
            if name in module.needs and module.name in world.modules
        ]:
            raise EditError(f"These rules are needed by {listed(above, 'and')}.")
        work.set(WORLD.place("", "modules"), tuple(module for module in world.modules if module != name))
        return work.patch()
    wanted = [name]
    for key in wanted:
        wanted += MODULES[key].needs
    work.set(WORLD.place("", "modules"), tuple(dict.fromkeys((*world.modules, *wanted))))
    settings: dict[str, Callable[[], Record]] = {
        "day": Day,
        "economy": lambda: Economy(
            currency=min(work[RESOURCES], default="") or _create(work, RESOURCES.name, "Money")
        ),
        "adventure": AdventureRules,
        "weather": Climate,
        "combat": lambda: _combat(work),
        "guests": lambda: GuestRules(mood=min(work[STATS], default="") or _create(work, STATS.name, "Mood")),
    }
    for field, make in settings.items():
        if field in wanted and getattr(world, field) is None:
            work.set(WORLD.place("", field), make())
    if "adventure" in wanted:
        _provide_player(work)
    return work.patch()


def _combat(work: WorkingCopy) -> CombatRules:
    starts = {"health": 20, "attack": 3, "defence": 0}
    stats = {
        key: key if key in work[STATS] else _create(work, STATS.name, key.capitalize(), initial=initial)
        for key, initial in starts.items()
    }
    rules = work.one(WORLD).adventure or AdventureRules()
    work.set(WORLD.place("", "adventure"), rules.edited(shown=rules.shown or (stats["health"],)))
    return CombatRules(health=stats["health"], attack=stats["attack"], defence=stats["defence"])


def _provide_player(work: WorkingCopy) -> None:
    from storyproof.kinds.world.edits.adventure import place_near_middle

    players = [
        key
        for key, blueprint in sorted(work[BLUEPRINTS].items())
        if blueprint.actor and blueprint.actor.player
    ]
    if not any(placement.blueprint in players for placement in work[PLACEMENTS].values()):
        players = players or [
            _create(work, BLUEPRINTS.name, "Player", icon="account", actor=Actor(player=True))
        ]
        place_near_middle(work, players[0])


PART = RecordOperations(
    TABLES, name_of, free_id, add_record, duplicate_record, rename_record, delete_record, users_of
)
