"""Finding and renaming the uses of a record, in any kind whose schema says what its fields refer to."""

from collections.abc import Callable, Container, Iterator, Mapping

from storyproof.expressions.conditions import Comparison
from storyproof.model.content import Place
from storyproof.model.field_metadata import references, with_reference_renamed
from storyproof.model.patch import WorkingCopy
from storyproof.model.records import Path, Record, rewrite, walk
from storyproof.model.text_keys import entries
from storyproof.packs.schema import pack_records, tables_with_keys_of


def uses_in(record: Record, place: Place, fields: Container[str]) -> Iterator[Path]:
    """Where the record names the one at `place`. `fields` are those by which conditions ask about it."""
    for path, part in walk(record):
        if isinstance(part, Comparison) and part.field in fields:
            yield path
        for inner, name, about in references(part):
            if name == place.key and place.table in about.refers:
                yield (*path, *inner)


def renaming(place: Place, new: str, fields: Mapping[str, str]) -> Callable[[Record], Record]:
    def change(record: Record) -> Record:
        if isinstance(record, Comparison) and record.field in fields:
            return record.edited(field=fields[record.field])
        return with_reference_renamed(record, place.table, place.key, new)

    return change


def move_record(work: WorkingCopy, place: Place, new: str, fields: Mapping[str, str]) -> None:
    """To a new id, in the campaign and its packs. `fields` gives each condition field's new name."""
    table, old, change = place.table, place.key, renaming(place, new, fields)
    for where, record in [*entries(work), *pack_records(work)]:
        if (changed := rewrite(record, change)) is not record:
            work.set(where, changed)
    for each in tables_with_keys_of(work, table):
        if (value := work.at(Place(each, old))) is not None:
            work.set(Place(each, old), None)
            work.set(Place(each, new), value)
