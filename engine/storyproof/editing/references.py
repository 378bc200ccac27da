"""Finds and renames the uses of a record, in every kind.

A record is used in three ways. A field names it, and says so with `About(refers=...)`. A condition asks about
it under a scope, as in `var.coins`; each kind says which scopes go with which table. A text prints it.
"""

from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Set
from typing import Literal, NamedTuple

from storyproof.expressions.conditions import FIELD_READERS
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.field_metadata import references, with_references_renamed
from storyproof.model.patch import WorkingCopy
from storyproof.model.records import Record, rewrite, walk
from storyproof.model.text_keys import TEXT_FIELDS, is_game_table
from storyproof.packs.edits import rewrite_entries
from storyproof.packs.schema import pack_records, tables_with_keys_of
from storyproof.text.placeholders import template
from storyproof.validation.mentions import mentions, spellings

Change = Callable[[Record], Record]


class Use(NamedTuple):
    verb: Literal["Changes", "Prints", "Reads"]
    place: Place


def records_mentioning(content: Content, names: Set[str]) -> Iterator[tuple[Place, Record]]:
    """Gives those of the campaign's `entries` that `mentions` does not rule out."""
    for table, records in sorted(content.tables.items()):
        if is_game_table(table) and isinstance(next(iter(records.values()), None), Record):
            yield from (
                (Place(table, key), record) for key, record in records.items() if mentions(record, names)
            )


def referenced_keys(record: Record, table: str, scopes: Collection[str]) -> Iterator[str]:
    """Gives the keys of a table that the record's fields and conditions name."""
    for _, part in walk(record):
        if isinstance(part, FIELD_READERS) and part.ref.scope in scopes:
            yield part.ref.name
        yield from (key for _, key, about in references(part) if table in about.refers)


def texts_printing(content: Content, name: str) -> set[str]:
    """Gives the keys of the texts that have a placeholder of that name."""
    return {
        key
        for key, text in content[STRINGS].items()
        if name in text
        and "{" in text
        and any(placeholder.name == name for placeholder in template(text).placeholders)
    }


def find_uses(
    records: Iterable[tuple[Place, Record]],
    target: Place,
    scopes: Collection[str],
    texts: Collection[str] = (),
) -> Iterator[Use]:
    """Gives each field or comparison that names the target, and each field that shows one of `texts`."""
    fields = {f"{scope}.{target.key}" for scope in scopes}
    for entry, record in records:
        for path, part in walk(record):
            if isinstance(part, FIELD_READERS) and part.field in fields:
                yield Use("Reads", entry.at(*path))
            for inner, key, about in references(part):
                if key == target.key and target.table in about.refers:
                    yield Use("Changes" if about.writes else "Reads", entry.at(*path, *inner))
        for path, key in TEXT_FIELDS.located(record) if texts else ():
            if key in texts:
                yield Use("Prints", entry.at(*path))


def renaming(table: str, new_keys: Mapping[str, str], scopes: Collection[str]) -> Change:
    """Gives a change for `rewrite` that points references at the new keys."""
    fields = {f"{scope}.{old}": f"{scope}.{new}" for old, new in new_keys.items() for scope in scopes}

    def change(record: Record) -> Record:
        if isinstance(record, FIELD_READERS) and record.field in fields:
            return record.edited(field=fields[record.field])
        return with_references_renamed(record, table, new_keys)

    return change


def rewrite_records(work: WorkingCopy, names: Set[str], change: Change) -> None:
    """Changes the records of the campaign and its packs. Those that cannot use the names may be skipped."""
    for entry, record in [*records_mentioning(work, names), *pack_records(work)]:
        if (changed := rewrite(record, change)) is not record:
            work.set(entry, changed)


def rewrite_texts(
    work: WorkingCopy, change: Callable[[str], str], keys: Container[str] | None = None
) -> None:
    """Changes the texts that have placeholders, with their translations. `keys` limits it to some texts."""
    templates = (
        (key, text) for key, text in work[STRINGS].items() if "{" in text and (keys is None or key in keys)
    )
    work.put_all(STRINGS, {key: new for key, text in templates if (new := change(text)) != text})
    rewrite_entries(work, change, keys)


def move_record(work: WorkingCopy, place: Place, new: str, scopes: Collection[str]) -> None:
    """Gives a record a new key in the campaign and its packs. Fields and conditions that name it follow."""
    rewrite_records(work, spellings([place.key], scopes), renaming(place.table, {place.key: new}, scopes))
    move_entry(work, place, new)


def move_entry(work: WorkingCopy, place: Place, new: str) -> None:
    """Files an entry under a new key in the campaign and its packs. A record's own `id` follows."""
    for table in tables_with_keys_of(work, place.table):
        if (value := work.at(Place(table, place.key))) is not None:
            work.set(Place(table, place.key), None)
            work.set(Place(table, new), value.edited(id=new) if hasattr(value, "id") else value)
