"""What a schema says of its fields. The checks, the renames and the forms are all made from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from storyproof.model.content import Content, Table
from storyproof.model.records import Path, Record, fields_of


@dataclass(frozen=True)
class About:
    """In a list, `refers` is about each item. In a mapping it is about the keys, and the range the values."""

    title: str
    tip: str = ""
    low: int | None = None
    high: int | None = None
    unit: str = ""
    # The tables whose keys it may name.
    refers: tuple[str, ...] = ()
    # A record that it names must have this field set.
    having: str = ""
    # "sparse" is a record that shows only the fields that are set, and "cards" a list of large records.
    sort: Literal["", "color", "icon", "prose", "hidden", "sparse", "cards"] = ""


@dataclass(frozen=True)
class Catalogued:
    """One of a kind's tables of records."""

    table: Table[Any]
    record: type[Record]
    noun: str
    title: str
    # What one is for, in a sentence.
    purpose: str


@cache
def abouts(cls: type[Record]) -> dict[str, About]:
    found = ((name, each) for name in fields_of(cls) for each in cls.model_fields[name].metadata)
    return {name: each for name, each in found if isinstance(each, About)}


def references(record: Record) -> Iterator[tuple[Path, str, About]]:
    """Each name in the record's own fields that stands for another record."""
    for field, about in abouts(type(record)).items():
        value = record.__dict__[field]
        if about.refers and value is not None and not record.lacks(field):
            if isinstance(value, str):
                yield (field,), value, about
            else:
                yield from (
                    ((field, name if isinstance(value, dict) else index), name, about)
                    for index, name in enumerate(value)
                )


def with_reference_renamed(record: Record, table: str, old: str, new: str) -> Record:
    changes: dict[str, Any] = {}
    for (field, *_), name, about in references(record):
        if name == old and table in about.refers:
            value = record.__dict__[str(field)]
            if isinstance(value, dict):
                changes[str(field)] = {new if key == old else key: each for key, each in value.items()}
            else:
                changes[str(field)] = (
                    new if isinstance(value, str) else tuple(new if each == old else each for each in value)
                )
    return record.edited(**changes) if changes else record


def referents(content: Content, about: About) -> dict[str, Any]:
    """The records that a field may name."""
    records = (each for table in about.refers for each in sorted(content.tables.get(table, {}).items()))
    return {key: each for key, each in records if not about.having or getattr(each, about.having) is not None}


def shape_of_field(cls: type[Record], name: str) -> Any:
    """Its type, less `| None` and its notes. Of a condition, that is `Comparison`."""
    shape: Any = cls.model_fields[name].annotation
    while get_origin(shape) in (Annotated, Union, UnionType):
        shape = next(each for each in get_args(shape) if each is not NoneType)
    return shape
