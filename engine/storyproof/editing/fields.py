"""Edits that suit any field of any record."""

from typing import Any

from storyproof.base.json_text import json_object, pairs_of
from storyproof.editing.texts import drop_unused_texts
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.record_json import read_record, write_record
from storyproof.model.records import Record, json_name, replaced_at, value_at
from storyproof.model.text_keys import text_keys


def set_field(content: Content, place: Place, value: Any) -> Patch:
    work = WorkingCopy(content)
    work.set(place, value)
    return work.patch()


def value_as_written(content: Content, place: Place) -> Any:
    """What the file has at the place, even where that could not be read."""
    field = _field_of(content, place)
    for flaw in getattr(content.at(field.parent), "flaws", ()):
        if flaw.kind == "mistyped" and flaw.name == json_name(str(field.path[-1])):
            return value_at(flaw.value, place.path[len(field.path) :])
    return content.at(place)


def set_number(content: Content, place: Place, value: int | str | None) -> Patch:
    """Text that is no number is kept as a flaw of its record, just as reading the file would keep it."""
    field = _field_of(content, place)
    record, name = content.at(field.parent), str(field.path[-1])
    written = value_as_written(content, field)
    if not isinstance(record, Record) or not (isinstance(value, str) or record.lacks(name)):
        return set_field(content, place, value)
    new = replaced_at(written if isinstance(written, dict) else None, place.path[len(field.path) :], value)
    # Setting the field clears what was wrong with it, so that the record is written as a group of fields.
    pairs = pairs_of(write_record(record.edited(**{name: getattr(record, name)})))
    others = [pair for pair in pairs if pair[0] != json_name(name)]
    raw = json_object(others if new is None else [*others, (json_name(name), new)])
    return set_field(content, field.parent, read_record((type(record),), raw))


def _field_of(content: Content, place: Place) -> Place:
    """The place itself, or that of the mapping in which it is a key."""
    return place if isinstance(content.at(place.parent), Record) or len(place.path) < 2 else place.parent


def append(work: WorkingCopy, place: Place, item: Record) -> None:
    work.set(place, (*(work.at(place) or ()), item))


def remove(content: Content, place: Place) -> Patch:
    """Removes a record, with the texts that only it used."""
    work = WorkingCopy(content)
    removed = content.at(place)
    work.set(place, None)
    if place.path[-2:-1] == ("passages",) and not work.at(place.parent):
        work.set(place.parent, None)
    if isinstance(removed, Record):
        drop_unused_texts(work, (key for _, key in text_keys(removed)))
    return work.patch()


def shift(content: Content, place: Place, by: int) -> Patch:
    """Moves an item of a list up or down."""
    items, index = list(content.at(place.parent)), int(place.path[-1])
    items.insert(min(max(index + by, 0), len(items) - 1), items.pop(index))
    return set_field(content, place.parent, tuple(items))
