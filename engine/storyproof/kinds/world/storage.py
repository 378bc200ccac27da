"""A file's `content` as a world's tables, and back."""

from functools import partial
from typing import Any

from storyproof.base.errors import FileError
from storyproof.base.json_text import describe_json, json_object, pairs_of, split_repeats, with_members
from storyproof.base.limits import LONGEST_SIDE
from storyproof.expressions.conditions import refuse_deep_conditions
from storyproof.kinds.world.adventure.schema import ADVENTURE_TABLES
from storyproof.kinds.world.farming.schema import FARMING_TABLES
from storyproof.kinds.world.schema import TABLES, TERRAIN_ROWS, WORLD, ZONE_ROWS, World
from storyproof.model.content import Content
from storyproof.model.record_json import read_record, write_record
from storyproof.model.table_json import Tables, object_member, read_table, write_table

_MAP = "map"
_ONLY_IF_FILLED = {info.table.name for info in (*ADVENTURE_TABLES, *FARMING_TABLES)}
_LAYERS = {"terrain": TERRAIN_ROWS, "zones": ZONE_ROWS}


def read_world(raw: Any, where: str) -> Tables:
    members, repeats = split_repeats(raw)
    for name, _ in repeats:
        if name == _MAP or name in TABLES:
            raise FileError(f"{where}{name} is written twice; keep one.")
    tables: Tables = {}
    for name, table in TABLES.items():
        entries = {} if members.get(name) is None else object_member(members, name, where)
        read_table(tables, table.table, entries, partial(read_record, (table.record,)))
    world = read_record(
        (World,), json_object([pair for pair in pairs_of(raw) if pair[0] not in (_MAP, *TABLES)])
    )
    if max(world.width, world.height) > LONGEST_SIDE:
        size = f"{world.width:,} × {world.height:,}"
        raise FileError(f"{where}width and height are {size}, past the limit of {LONGEST_SIDE} tiles a side.")
    tables[WORLD.name] = {"": world}
    for name in (WORLD.name, *TABLES):
        for key, record in tables[name].items():
            refuse_deep_conditions(record, f"{where}{name}.{key}")
    return tables | _read_map(object_member(members, _MAP, where), f"{where}{_MAP}")


def _read_map(raw: Any, where: str) -> Tables:
    if not isinstance(raw, dict) or raw.keys() - _LAYERS.keys():
        raise FileError(f"{where} should have the fields terrain and zones, once each, and no other.")
    tables: Tables = {}
    for name, table in _LAYERS.items():
        rows = [] if raw.get(name) is None else raw[name]
        if not isinstance(rows, list) or len(rows) > LONGEST_SIDE:
            raise FileError(f"{where}.{name} should be a list of at most {LONGEST_SIDE} rows.")
        for number, row in enumerate(rows):
            if not isinstance(row, str):
                raise FileError(
                    f'{where}.{name}[{number}] should be text like "sand*4 sea*2", not {describe_json(row)}.'
                )
        tables[table.name] = {str(number): row for number, row in enumerate(rows)}
    return tables


def write_world(content: Content) -> Any:
    layers = {
        name: [content[table][key] for key in sorted(content[table], key=int)]
        for name, table in _LAYERS.items()
    }
    filled = {name: write_table(content, info.table, write_record) for name, info in TABLES.items()}
    filled = {name: table for name, table in filled.items() if table or name not in _ONLY_IF_FILLED}
    return with_members(write_record(content.one(WORLD)), {**filled, _MAP: layers})
