"""A campaign as keyed tables of frozen values. The order of a table never means anything."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Generic

from storyproof.model.records import Flaw, Path, T, value_at

_EMPTY: Mapping[str, Any] = MappingProxyType({})


@dataclass(frozen=True)
class Place:
    """One entry of a table, or something inside it."""

    table: str
    key: str = ""
    path: Path = ()

    def at(self, *path: str | int) -> "Place":
        return Place(self.table, self.key, (*self.path, *path))

    @property
    def parent(self) -> "Place":
        return Place(self.table, self.key, self.path[:-1])

    @property
    def entry(self) -> "Place":
        return Place(self.table, self.key)

    def contains(self, other: "Place") -> bool:
        return (self.table, self.key, self.path) == (other.table, other.key, other.path[: len(self.path)])


@dataclass(frozen=True)
class Table(Generic[T]):
    """A table's name, with the type of its values. A table of one record keeps it under the empty key."""

    name: str

    def place(self, key: str = "", *path: str | int) -> Place:
        return Place(self.name, key, path)


class Content:
    """Never changed once made, so it can be handed to any thread. It may be broken and still be saved."""

    def __init__(self, tables: Mapping[str, Mapping[str, Any]]) -> None:
        self.tables = dict(tables)

    def __getitem__(self, table: Table[T]) -> Mapping[str, T]:
        return self.tables.get(table.name, _EMPTY)

    def one(self, table: Table[T]) -> T:
        return self[table][""]

    def at(self, place: Place) -> Any:
        return value_at(self.tables.get(place.table, _EMPTY).get(place.key), place.path)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Content) and all(
            self.tables.get(name, {}) == other.tables.get(name, {}) for name in {*self.tables, *other.tables}
        )


@dataclass(frozen=True)
class Stray:
    """An entry that its table had no room for: a repeated key, or a string that is not text."""

    table: str
    flaw: Flaw


STRINGS = Table[str]("strings")
STRAYS = Table[Stray]("strays")
