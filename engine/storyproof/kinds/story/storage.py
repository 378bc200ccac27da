"""Reads a file's `content` into a story's tables, and writes it back."""

from functools import partial
from typing import Any

from storyproof.base.errors import FileError
from storyproof.base.json_text import is_object, split_repeats, with_members
from storyproof.base.limits import MAX_NODES
from storyproof.base.progress import Progress
from storyproof.expressions.conditions import Comparison, refuse_deep_conditions
from storyproof.kinds.story.schema import (
    NODES,
    OPTIONAL_TABLES,
    STORY,
    VARIABLES,
    Node,
    Story,
    Variable,
)
from storyproof.model.content import Content
from storyproof.model.field_metadata import FieldFinder
from storyproof.model.record_json import read_record, write_record
from storyproof.model.records import fields_of, record_classes
from storyproof.model.table_json import Tables, object_member, read_table, write_table

_NODE_CLASSES = record_classes(Node)
_CONDITIONS = FieldFinder(
    lambda cls: [
        name for name in fields_of(cls) if Comparison in record_classes(cls.model_fields[name].annotation)
    ]
)


def read_story(raw: Any, where: str, progress: Progress) -> Tables:
    members, _ = split_repeats(raw)
    nodes = object_member(members, "nodes", where)
    count = len(split_repeats(nodes)[0])
    if count > MAX_NODES:
        raise FileError(f"{where}nodes has {count:,} nodes, past the limit of {MAX_NODES:,}.")
    done = 0

    def read_counted(value: Any) -> Any:
        nonlocal done
        if done % 256 == 0:
            progress("Reading nodes", done / count)
        done += 1
        return read_node(value)

    tables: Tables = {}
    emptied: dict[str, Any] = {"nodes": {}, "variables": {}}
    variables = object_member(members, "variables", where)
    read_table(tables, VARIABLES, variables, lambda value: read_record((Variable,), value))
    for table, cls in OPTIONAL_TABLES.items():
        if is_object(members.get(table.name)):
            read_table(tables, table, members[table.name], partial(read_record, (cls,)))
            emptied[table.name] = {}
    read_table(tables, NODES, nodes, read_counted)
    story = read_record((Story,), with_members(raw, emptied))
    tables[STORY.name] = {"": story}
    for node_id, node in tables[NODES.name].items():
        for condition in _CONDITIONS.values(node):
            if type(condition) is not Comparison:
                refuse_deep_conditions(condition, f"{where}nodes.{node_id}")
    for name, variable in tables[VARIABLES.name].items():
        refuse_deep_conditions(variable, f"{where}variables.{name}")
    for index, achievement in enumerate(story.achievements):
        refuse_deep_conditions(achievement, f"{where}achievements[{index}]")
    return tables


def read_node(raw: Any) -> Any:
    return read_record(_NODE_CLASSES, raw)


def write_story(content: Content) -> Any:
    story = content.one(STORY)
    filled = {
        "variables": write_table(content, VARIABLES, write_record),
        "nodes": write_table(content, NODES, write_record),
    }
    for table in OPTIONAL_TABLES:
        if content[table] or getattr(story, table.name) is not None:
            filled[table.name] = write_table(content, table, write_record)
            # A group that is new takes its usual place, so that the next save does not move it.
            story = story.edited(**{table.name: {}})
    return with_members(write_record(story), filled)
