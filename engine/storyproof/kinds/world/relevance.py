"""Which of the schema's fields and tables are of use under a world's modules. Forms leave the others out."""

from collections.abc import Collection

from storyproof.kinds.world.adventure.schema import GOAL_FIELDS, Actor, Effects, Goal, Item
from storyproof.kinds.world.farming.schema import Crop, Vehicle
from storyproof.kinds.world.modules import MODULES
from storyproof.kinds.world.parts import can_have
from storyproof.kinds.world.schema import Blueprint, Objective, Status, Terrain, World, Zone
from storyproof.model.records import Record

# Beside what each module says that it reads.
_TABLES = {"needs": "guests"}
_FIELDS: dict[type[Record], dict[str, str]] = {
    Blueprint: {"phrase_key": "adventure", "tags": "zones", **dict.fromkeys(("exit", "spawn"), "guests")},
    Zone: {
        **dict.fromkeys(("phrase_key", "description_key", "entry"), "adventure"),
        **dict.fromkeys(("capacity", "only_tags", "refused_tags", "open_when", "effects"), "zones"),
        "field": "fields",
    },
    Status: dict.fromkeys(("each_minute", "modifiers", "stuns"), "adventure"),
    Terrain: {"see_through": "adventure", "soil": "fields"},
    Objective: {"reward": "economy"},
    World: {name: name for name in ("day", "economy", "guests", "adventure", "combat", "weather")},
    Crop: dict.fromkeys(("seed", "price"), "economy"),
    Vehicle: {"fuel": "economy"},
    Actor: {"faction": "factions", "abilities": "abilities"},
    Item: {"grants": "abilities"},
    Effects: {"damage": "combat", "teaches": "abilities", "standing": "factions"},
}


def _reader(name: str) -> str | None:
    return next((module.name for module in MODULES.values() if name in module.reads), None)


def is_table_of_use(table: str, modules: Collection[str]) -> bool:
    return (_TABLES.get(table) or _reader(table)) in (None, *modules)


def is_field_of_use(record: Record, field: str, modules: Collection[str]) -> bool:
    if isinstance(record, Goal) and field in GOAL_FIELDS.values():
        return GOAL_FIELDS.get(record.wants) == field
    if isinstance(record, Blueprint) and not can_have(record, field):
        return False
    return is_field_read(type(record), field, modules)


def is_field_read(cls: type[Record], field: str, modules: Collection[str]) -> bool:
    """Whether any of these modules reads the field."""
    return (_FIELDS.get(cls, {}).get(field) or (_reader(field) if cls is Blueprint else None)) in (
        None,
        *modules,
    )
