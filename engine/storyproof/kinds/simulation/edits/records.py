"""Adding, renaming and deleting a simulation's records, and finding where one is used."""

from typing import Any

from storyproof.base.errors import EditError
from storyproof.base.identifiers import unique
from storyproof.editing.fields import append
from storyproof.editing.migrations import note_renames
from storyproof.editing.record_operations import RecordOperations
from storyproof.editing.references import find_uses, move_record, rewrite_texts, texts_printing
from storyproof.editing.texts import add_text, drop_unused_texts, with_own_texts
from storyproof.expressions.conditions import AnyOf
from storyproof.kinds.simulation.checks.consistency import RESERVED
from storyproof.kinds.simulation.checks.placeholders import is_prose
from storyproof.kinds.simulation.edits.playtests import follow_in_playtests
from storyproof.kinds.simulation.places import name_of
from storyproof.kinds.simulation.schema import (
    ACHIEVEMENTS,
    EVENTS,
    HOMES,
    NOUNS,
    SETTINGS,
    TABLES,
    VARIABLE_TABLES,
    Answer,
)
from storyproof.kinds.simulation.vocabulary import PREFIXES, fields_about, saved_names
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.text_keys import entries, text_keys
from storyproof.packs.schema import pack_records, tables_with_keys_of
from storyproof.text.names import word_slug
from storyproof.text.placeholders import rename_placeholder


def free_id(content: Content, table: str, name: str) -> str:
    """Gives an id that neither the campaign nor any pack uses."""
    groups = VARIABLE_TABLES if table in VARIABLE_TABLES else (table,)
    tables = (table for group in groups for table in tables_with_keys_of(content, group))
    taken = {key for table in tables for key in content.tables.get(table, {})}
    return unique(word_slug(name, NOUNS[table]), {*taken, *RESERVED.get(table, ())})


def add_record(content: Content, table: str, name: str = "", **fields: Any) -> Patch:
    work, noun, cls = WorkingCopy(content), NOUNS[table], TABLES[table].record
    key = free_id(content, table, name := name or f"New {noun}")
    for role in ("name", "text"):
        if f"{role}_key" in cls.model_fields:
            fields[f"{role}_key"] = add_text(work, noun, key, role, name)
            name = ""
    if "condition" in cls.model_fields:
        fields.setdefault("condition", AnyOf(any=()))
    work.set(Place(table, key), cls(**fields))
    return work.patch()


def add_answer(content: Content, event: str, label: str = "", **fields: Any) -> Patch:
    work, taken = WorkingCopy(content), {answer.id for answer in content[EVENTS][event].answers or ()}
    key = unique(word_slug(label, "answer"), taken)
    label_key = add_text(work, "event", event, f"{key}_label", label or "New answer")
    append(work, EVENTS.place(event, "answers"), Answer(id=key, label_key=label_key, **fields))
    return work.patch()


def duplicate_record(content: Content, place: Place) -> Patch:
    work = WorkingCopy(content)
    key = free_id(content, place.table, place.key)
    copy = with_own_texts(work, content.at(place), NOUNS[place.table], key)
    work.put(TABLES[place.table].table, key, copy)
    return work.patch()


def rename_record(content: Content, place: Place, name: str) -> Patch:
    """Gives it an id made from the name, and follows that into every use. No game goes differently."""
    table, old = place.table, place.key
    if word_slug(name, NOUNS[table]) == old:
        return Patch()
    work, new = WorkingCopy(content), free_id(content, table, name)
    fields = dict(zip(fields_about(table, old), fields_about(table, new), strict=True))
    move_record(work, place, new, _scopes(table))
    if table in VARIABLE_TABLES and old not in RESERVED[table]:
        texts = (*entries(content), *pack_records(content))
        keys = {key for at, record in texts for path, key in text_keys(record) if is_prose(at.at(*path))}
        rewrite_texts(work, lambda text: rename_placeholder(text, old, new), keys)
    follow_in_playtests(work, place, new, fields)
    if table == ACHIEVEMENTS.name:
        note_renames(work, "achievement", {old: new})
    elif names := dict(zip(saved_names(table, old), saved_names(table, new), strict=True)):
        note_renames(work, "variable", names)
    return work.patch()


def uses_of(content: Content, place: Place, in_packs: bool = False) -> list[Place]:
    """Each field that names the record: a reference, a comparison, or a text that prints it."""
    replacements = (record for record in pack_records(content) if not record[0].table.endswith(":was"))
    texts = texts_printing(content, place.key) if place.table in VARIABLE_TABLES else ()
    uses = find_uses(replacements if in_packs else entries(content), place, _scopes(place.table), texts)
    return [use.place for use in uses if use.verb != "Prints" or is_prose(use.place)]


def _scopes(table: str) -> list[str]:
    return [prefix for prefix, tables in PREFIXES.items() if table in tables]


def users_of(content: Content, place: Place) -> list[Place]:
    """The records that name this one."""
    return list(dict.fromkeys(other.entry for other in uses_of(content, place)))


def delete_record(content: Content, place: Place) -> Patch:
    """Its uses stay, as errors that offer to remove them."""
    if place == HOMES.place(content.one(SETTINGS).home) and len(content[HOMES]) == 1:
        raise EditError("A game needs a home to start in. Add another first.")
    work = WorkingCopy(content)
    work.set(place, None)
    drop_unused_texts(work, [key for _, key in text_keys(content.at(place))])
    return work.patch()


PART = RecordOperations(
    TABLES, name_of, free_id, add_record, duplicate_record, rename_record, delete_record, users_of
)
