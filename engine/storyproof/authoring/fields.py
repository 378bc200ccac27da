"""Edits that suit any field of any record."""

from typing import Any

from storyproof.authoring.patch import Patch, WorkingCopy
from storyproof.authoring.texts import drop_unused_texts
from storyproof.core.content import Content, Place
from storyproof.core.records import Record
from storyproof.core.uses import text_keys


def set_field(content: Content, place: Place, value: Any) -> Patch:
    work = WorkingCopy(content)
    work.set(place, value)
    return work.patch()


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
