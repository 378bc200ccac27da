"""A project's packs are tables of its content, so that one history and one validator cover them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from storyproof.model.content import STRINGS, Content, Place, Table
from storyproof.model.records import Many, Record

State = Literal["draft", "translated", "reviewed"]
STATES: tuple[State, ...] = ("draft", "translated", "reviewed")


class Dependency(Record):
    id: str
    # It needs this version, or a later one with the same first number.
    version: str | None = None


class Term(Record):
    source: str
    # Any of the parts between semicolons will do, and a part may be only a word's stem.
    target: str
    note: str | None = None


class Pack(Record):
    name: str
    version: str
    locale: str
    credit: str | None = None
    # A reskin says other things, so its lines are not held to the source's punctuation and emphasis.
    is_reskin: bool | None = None
    depends_on: Many[Dependency] | None = None
    glossary: Many[Term] | None = None
    # Pieces of text that only its own lines, and those of packs built on it, can print by name.
    phrases: dict[str, str] | None = None


class Entry(NamedTuple):
    text: str
    # What the line said when this was made from it.
    source: str
    state: State = "translated"
    note: str = ""
    # The codes of the checks that do not apply to it.
    dismissed: tuple[str, ...] = ()
    # By a model, and not yet edited or approved by a person.
    drafted: bool = False


@dataclass(frozen=True)
class Removed:
    """Stands in a pack for a record that it takes out of the game."""


PACKS = Table[Pack]("packs")
# Why each file that is not in `PACKS` could not be read.
UNREADABLE_PACKS = Table[str]("packs/unreadable")
_PREFIX = "packs:"
_WAS = ":was"
_HISTORY = "packs/history:"


def entries_of(pack_id: str) -> Table[Entry]:
    return Table(f"{_PREFIX}{pack_id}")


def history_of(pack_id: str) -> Table[str]:
    """By line, the translations that files have brought or may still hold. `stamps.py` reads them."""
    return Table(f"{_HISTORY}{pack_id}")


def is_history_table(name: str) -> bool:
    return name.startswith(_HISTORY)


def records_of(pack_id: str, group: str) -> Table[Record | Removed]:
    return Table(f"{_PREFIX}{pack_id}:{group}")


def originals_of(pack_id: str, group: str) -> Table[Record | Removed]:
    """Holds the campaign's records as they were when the pack replaced them."""
    return Table(f"{_PREFIX}{pack_id}:{group}{_WAS}")


def tables_with_keys_of(content: Content, group: str) -> list[str]:
    """The campaign's table, and those in which packs file records under its keys."""
    return [
        group,
        *(table(pack_id, group).name for pack_id in content[PACKS] for table in (records_of, originals_of)),
    ]


def is_pack_table(name: str) -> bool:
    return name.startswith(PACKS.name)


def pack_at(place: Place) -> str | None:
    """The pack whose file holds a place."""
    if place.table.startswith((_PREFIX, _HISTORY)):
        return place.table.split(":")[1]
    return place.key if is_pack_table(place.table) else None


def record_groups(content: Content, pack_id: str) -> list[str]:
    prefix = records_of(pack_id, "").name
    return sorted(
        name[len(prefix) :]
        for name, table in content.tables.items()
        if name.startswith(prefix) and table and not name.endswith(_WAS)
    )


def without_packs(content: Content) -> Content:
    return Content({name: table for name, table in content.tables.items() if not is_pack_table(name)})


def pack_records(content: Content) -> Iterator[tuple[Place, Record]]:
    for pack_id in content[PACKS]:
        for table in (
            of(pack_id, group)
            for group in record_groups(content, pack_id)
            for of in (records_of, originals_of)
        ):
            yield from (
                (table.place(key), record)
                for key, record in content[table].items()
                if isinstance(record, Record)
            )


class TakenKeys:
    """A new text must not take the key of a deleted one, whose translations are kept."""

    def __init__(self, content: Content) -> None:
        self._tables = [content[STRINGS], *(content[entries_of(pack_id)] for pack_id in content[PACKS])]

    def __contains__(self, key: object) -> bool:
        return any(key in table for table in self._tables)
