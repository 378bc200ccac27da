"""A change to content, as a value."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from storyproof.base.errors import EditError
from storyproof.model.content import Content, Place, Table
from storyproof.model.records import T, replaced_at, same


class EntryChange(NamedTuple):
    """None stands for no entry: before one is added, or after it is removed."""

    table: str
    key: str
    before: Any
    after: Any


def replaced_entries(old: Content, new: Content) -> Iterator[EntryChange]:
    """Those that are not the same object in both, though they may be equal."""
    for table in sorted({*old.tables, *new.tables}):
        before, after = old.tables.get(table, {}), new.tables.get(table, {})
        if before is not after:
            yield from (EntryChange(table, key, before[key], None) for key in before.keys() - after.keys())
            for key, value in after.items():
                if before.get(key) is not value:
                    yield EntryChange(table, key, before.get(key), value)


@dataclass(frozen=True)
class Patch:
    entries: tuple[EntryChange, ...] = ()

    @staticmethod
    def of(entries: Iterable[EntryChange]) -> "Patch":
        return Patch(tuple(entry for entry in entries if not same(entry.before, entry.after)))

    @staticmethod
    def between(old: Content, new: Content) -> "Patch":
        return Patch.of(replaced_entries(old, new))

    def __bool__(self) -> bool:
        return bool(self.entries)

    def apply(self, content: Content) -> Content:
        """A patch that was made from other content is refused, and none of it is applied."""
        work = WorkingCopy(content)
        for table, key, before, after in self.entries:
            if not same(work.at(Place(table, key)), before):
                raise EditError(f"“{key or table}” has changed since this edit was made.")
            work.set(Place(table, key), after)
        return Content(work.tables)

    def inverse(self) -> "Patch":
        return Patch(
            tuple(EntryChange(table, key, after, before) for table, key, before, after in self.entries)
        )

    def then(self, later: "Patch") -> "Patch":
        merged = {entry[:2]: entry for entry in self.entries}
        for entry in later.entries:
            earlier = merged.get(entry[:2])
            merged[entry[:2]] = entry._replace(before=earlier.before) if earlier else entry
        return Patch.of(merged.values())

    def within(self, table: Table[Any]) -> list[EntryChange]:
        return [entry for entry in self.entries if entry.table == table.name]

    def touches_only(self, tables: Iterable[str]) -> bool:
        return {entry.table for entry in self.entries} <= set(tables)


class WorkingCopy(Content):
    """Content that one edit is changing. It copies a table when first writing to it, and gives the patch."""

    def __init__(self, content: Content) -> None:
        super().__init__(content.tables)
        self._own: dict[str, dict[str, Any]] = {}
        self._before: dict[tuple[str, str], Any] = {}

    def set(self, place: Place, value: Any) -> None:
        """None removes what is at the place."""
        if place.table not in self._own:
            self.tables[place.table] = self._own[place.table] = dict(self.tables.get(place.table, {}))
        table = self._own[place.table]
        current = table.get(place.key)
        if place.path and current is None:
            raise EditError(f"“{place.key}” is no longer there.")
        self._before.setdefault((place.table, place.key), current)
        if (new := replaced_at(current, place.path, value)) is None:
            table.pop(place.key, None)
        else:
            table[place.key] = new

    def put(self, table: Table[T], key: str, value: T | None) -> None:
        self.set(table.place(key), value)

    def put_all(self, table: Table[T], values: Mapping[str, T]) -> None:
        for key, value in values.items():
            self.put(table, key, value)

    def apply(self, patch: Patch) -> None:
        for entry in patch.entries:
            self.set(Place(entry.table, entry.key), entry.after)

    def patch(self) -> Patch:
        return Patch.of(
            EntryChange(table, key, before, self._own[table].get(key))
            for (table, key), before in self._before.items()
        )
