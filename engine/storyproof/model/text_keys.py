"""Where a campaign's records are, and which texts they use."""

from collections.abc import Iterator
from functools import cache

from storyproof.model.content import Content, Place
from storyproof.model.editor_state import EDITOR_TABLES
from storyproof.model.field_metadata import FieldFinder
from storyproof.model.records import Path, Record, fields_of, walk


def is_game_table(name: str) -> bool:
    """Whether the table holds the game itself, and not the editor's state or a pack."""
    return name not in EDITOR_TABLES and not name.startswith("packs")


def entries(content: Content) -> Iterator[tuple[Place, Record]]:
    for name, table in sorted(content.tables.items()):
        if is_game_table(name) and isinstance(next(iter(table.values()), None), Record):
            for key, record in table.items():
                yield Place(name, key), record


@cache
def _key_fields(cls: type[Record]) -> tuple[str, ...]:
    return tuple(name for name in fields_of(cls) if name.endswith(("_key", "_keys")))


TEXT_FIELDS = FieldFinder(_key_fields)


def own_text_keys(record: Record) -> Iterator[tuple[Path, str]]:
    for name in _key_fields(type(record)):
        key = record.__dict__[name]
        if type(key) is dict:
            yield from (((name, value), text_key) for value, text_key in key.items())
        elif key is not None and not record.lacks(name):
            yield (name,), key


def text_keys(record: Record) -> Iterator[tuple[Path, str]]:
    """Each string key in the record, or in any record inside it, and where it stands."""
    for path, part in walk(record):
        for inner, key in own_text_keys(part):
            yield (*path, *inner), key
