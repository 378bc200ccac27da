"""A file's `content` as a simulation's tables, and back."""

from functools import partial
from typing import Any

from storyproof.base.errors import FileError
from storyproof.base.json_text import json_object, pairs_of, split_repeats, with_members
from storyproof.expressions.conditions import refuse_deep_conditions
from storyproof.kinds.simulation.schema import MOST_RECORDS, SETTINGS, TABLES, Settings
from storyproof.model.content import Content
from storyproof.model.record_json import read_record, write_record
from storyproof.model.table_json import Tables, object_member, read_table, write_table


def read_simulation(raw: Any, where: str) -> Tables:
    members, repeats = split_repeats(raw)
    if twice := next((name for name, _ in repeats if name in TABLES), None):
        raise FileError(f"{where}{twice} is written twice; keep one.")
    settings = read_record(
        (Settings,), json_object([pair for pair in pairs_of(raw) if pair[0] not in TABLES])
    )
    tables: Tables = {SETTINGS.name: {"": settings}}
    for name, table in TABLES.items():
        entries = {} if members.get(name) is None else object_member(members, name, where)
        if (count := len(split_repeats(entries)[0])) > MOST_RECORDS:
            raise FileError(f"{where}{name} has {count:,} entries, past the limit of {MOST_RECORDS:,}.")
        read_table(tables, table.table, entries, partial(read_record, (table.record,)))
        for key, record in tables[name].items():
            refuse_deep_conditions(record, f"{where}{name}.{key}")
    return tables


def write_simulation(content: Content) -> Any:
    filled = {name: write_table(content, table.table, write_record) for name, table in TABLES.items()}
    return with_members(write_record(content.one(SETTINGS)), filled)
