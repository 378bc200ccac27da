"""What a schema says of its fields. Checks, renames, lists of uses and forms are all derived from it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from storyproof.model.content import Content, Table
from storyproof.model.records import Path, Record, fields_of, record_classes


@dataclass(frozen=True)
class About:
    """Describes one field of a record.

    In a list, `refers` applies to each item. In a mapping it applies to the keys, and the range to values.
    """

    title: str
    tip: str = ""
    low: int | None = None
    high: int | None = None
    unit: str = ""
    # The tables whose keys the field may name.
    refers: tuple[str, ...] = ()
    # The record that is named must have this field set.
    having: str = ""
    # Whether play changes the record that is named, instead of only reading it.
    writes: bool = False
    # The field beside this one that names the variable whose value this one holds.
    value_of: str = ""
    # "sparse" is a record that shows only the fields that are set, and "cards" a list of large records.
    sort: Literal["", "color", "icon", "prose", "hidden", "sparse", "cards"] = ""


@dataclass(frozen=True)
class TableInfo:
    """One of a kind's tables of records."""

    table: Table[Any]
    record: type[Record]
    noun: str
    title: str
    # A sentence that says what the records are for.
    purpose: str


@cache
def described_fields(cls: type[Record]) -> dict[str, About]:
    found = ((name, mark) for name in fields_of(cls) for mark in cls.model_fields[name].metadata)
    return {name: about for name, about in found if isinstance(about, About)}


@cache
def referring_fields(cls: type[Record]) -> dict[str, About]:
    return {name: about for name, about in described_fields(cls).items() if about.refers}


def references(record: Record) -> list[tuple[Path, str, About]]:
    """Lists each key of another record that the record's own fields hold."""
    found: list[tuple[Path, str, About]] = []
    values = record.__dict__
    for field, about in referring_fields(type(record)).items():
        if type(value := values[field]) is str and not values["flaws"]:
            found.append(((field,), value, about))
        elif value is not None:
            found += [((field, *steps), key, about) for steps, key in _items(record, field, takes_keys=True)]
    return found


def _items(record: Record, field: str, takes_keys: bool) -> list[tuple[Path, Any]]:
    """Lists what a field holds, with the path of each item. A stand-in for a lost value is left out."""
    value = record.__dict__[field]
    if record.lacks(field):
        return []
    if type(value) is dict:
        return [((key,), key if takes_keys else item) for key, item in value.items()]
    return [((index,), item) for index, item in enumerate(value)] if type(value) is tuple else [((), value)]


def with_references_renamed(record: Record, table: str, new_keys: Mapping[str, str]) -> Record:
    changes: dict[str, Any] = {}
    for path, key, about in references(record):
        if key in new_keys and table in about.refers:
            value = record.__dict__[field := str(path[0])]
            if isinstance(value, str):
                changes[field] = new_keys[key]
            elif isinstance(value, dict):
                changes[field] = {new_keys.get(old, old): item for old, item in value.items()}
            else:
                changes[field] = tuple(new_keys.get(old, old) for old in value)
    return record.edited(**changes) if changes else record


def values_for(record: Record, variable: str) -> dict[str, Any]:
    """Gives the record's own fields that hold a value for the variable."""
    values = record.__dict__
    return {
        field: values[field]
        for field, about in described_fields(type(record)).items()
        if about.value_of and values[about.value_of] == variable
    }


def referents(content: Content, about: About) -> dict[str, Any]:
    """Gives the records that a field may name."""
    records = (entry for table in about.refers for entry in sorted(content.tables.get(table, {}).items()))
    return {
        key: record
        for key, record in records
        if not about.having or getattr(record, about.having) is not None
    }


def shape_of_field(cls: type[Record], name: str) -> Any:
    """Gives a field's type without `| None` and its metadata. For a condition, that is `Comparison`."""
    shape: Any = cls.model_fields[name].annotation
    while get_origin(shape) in (Annotated, Union, UnionType):
        shape = next(arg for arg in get_args(shape) if arg is not NoneType)
    return shape


class FieldFinder:
    """Collects what chosen fields hold, from a record and the records nested in it at any depth.

    It is several times faster than `walk`, which matters when an edit looks at every node of a long story.
    It works out once for each class which fields to read, and enters only those that can lead to more.
    """

    def __init__(self, chosen: Callable[[type[Record]], Iterable[str]], takes_keys: bool = False) -> None:
        """`chosen` names a class's fields. A list gives its items, and a mapping its values or its keys."""
        self._chosen, self._takes_keys = chosen, takes_keys
        self._plans: dict[type[Record], tuple[list[str], list[str]]] = {}

    def values(self, record: Record) -> list[Any]:
        found: list[Any] = []
        self._collect((record,), found)
        return found

    def _collect(self, records: tuple[Record, ...], found: list[Any]) -> None:
        for record in records:
            own, nested = self._plans.get(type(record)) or self._plan(type(record))
            fields = record.__dict__
            for name in own:
                if type(value := fields[name]) is str and not fields["flaws"]:
                    found.append(value)
                elif value is not None:
                    found += [item for _, item in _items(record, name, self._takes_keys)]
            for name in nested:
                if value := fields[name]:
                    self._collect(value if type(value) is tuple else (value,), found)

    def located(self, record: Record) -> list[tuple[Path, Any]]:
        """Gives the same values, each with its path."""
        found: list[tuple[Path, Any]] = []
        self._locate(record, (), found)
        return found

    def _locate(self, record: Record, path: Path, found: list[tuple[Path, Any]]) -> None:
        own, nested = self._plans.get(type(record)) or self._plan(type(record))
        fields = record.__dict__
        for name in own:
            if type(value := fields[name]) is str and not fields["flaws"]:
                found.append(((*path, name), value))
            elif value is not None:
                found += [
                    ((*path, name, *steps), item) for steps, item in _items(record, name, self._takes_keys)
                ]
        for name in nested:
            if type(value := fields[name]) is tuple:
                for index, part in enumerate(value):
                    self._locate(part, (*path, name, index), found)
            elif value is not None:
                self._locate(value, (*path, name), found)

    def _plan(self, cls: type[Record]) -> tuple[list[str], list[str]]:
        own = list(self._chosen(cls))
        others = (name for name in fields_of(cls) if name not in own)
        nested = [name for name in others if any(map(self._chosen, _classes_within(cls, name)))]
        self._plans[cls] = own, nested
        return own, nested


def _classes_within(cls: type[Record], field: str) -> Iterator[type[Record]]:
    """Gives the classes that a field can hold, at any depth. It is lazy, as building a class is slow."""
    found = list(record_classes(cls.model_fields[field].annotation))
    for inner in found:
        yield inner
        for name in fields_of(inner):
            found += {*record_classes(inner.model_fields[name].annotation)}.difference(found)
