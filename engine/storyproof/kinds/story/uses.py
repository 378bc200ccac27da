"""Where a story's records are, and which texts they use."""

from collections.abc import Iterator
from functools import cache

from storyproof.core.content import Content, Place
from storyproof.core.envelope import ENVELOPE
from storyproof.core.records import Path, Record, fields_of, walk
from storyproof.kinds.story.schema import CAST, NODES, STORY, VARIABLES, Variable

RECORD_TABLES = (ENVELOPE.name, STORY.name, VARIABLES.name, CAST.name, NODES.name)


def entries(content: Content) -> Iterator[tuple[Place, Record]]:
    for table in RECORD_TABLES:
        for key, record in content.tables.get(table, {}).items():
            yield Place(table, key), record


@cache
def _key_fields(cls: type[Record]) -> tuple[str, ...]:
    return tuple(name for name in fields_of(cls) if name.endswith("_key"))


def own_text_keys(record: Record) -> Iterator[tuple[Path, str]]:
    for name in _key_fields(type(record)):
        key = record.__dict__[name]
        if key is not None and not record.lacks(name):
            yield (name,), key
    if type(record) is Variable and record.value_keys:
        for value, key in record.value_keys.items():
            yield ("value_keys", value), key


def text_keys(record: Record) -> Iterator[tuple[Path, str]]:
    """Each string key in the record, or in any record inside it, and where it stands."""
    for path, part in walk(record):
        for inner, key in own_text_keys(part):
            yield (*path, *inner), key
