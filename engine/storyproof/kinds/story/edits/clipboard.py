"""Writes nodes, with the records and texts that they need, as JSON for the clipboard, and reads them back."""

from collections.abc import Collection
from typing import Any

from storyproof.base.errors import EditError, FileError
from storyproof.base.json_text import describe_json, dump_json, parse_json_text
from storyproof.base.limits import DEPTH_LIMIT_TEXT, MAX_FILE_BYTES
from storyproof.base.wording import quoted
from storyproof.editing.references import referenced_keys
from storyproof.expressions.conditions import Comparison, refuse_deep_conditions
from storyproof.kinds.story.edits.positions import corner_of
from storyproof.kinds.story.schema import (
    CAST,
    NODES,
    SCOPES,
    VARIABLES,
    Assign,
    Character,
    Node,
    Variable,
)
from storyproof.model.content import STRINGS, Content, Table
from storyproof.model.editor_state import (
    CHAPTERS,
    LINE_NOTES,
    NOTES,
    POSITIONS,
    Chapter,
    LineNote,
    NodeNote,
    Position,
    chapter_of,
)
from storyproof.model.record_json import read_record, write_record
from storyproof.model.records import Flaw, Record, record_classes, walk
from storyproof.model.text_keys import text_keys
from storyproof.text.placeholders import template

CLIP_FORMAT = 1
_MARK = "storyproofNodes"
_NO_NODES = "The clipboard holds no nodes. Copy some in a story first."
_RECORDS: dict[str, tuple[type[Record], ...]] = {
    NODES.name: record_classes(Node),
    POSITIONS.name: (Position,),
    NOTES.name: (NodeNote,),
    CHAPTERS.name: (Chapter,),
    VARIABLES.name: (Variable,),
    CAST.name: (Character,),
    LINE_NOTES.name: (LineNote,),
}


def write_clip(content: Content, node_ids: Collection[str]) -> str:
    def some(table: Table[Any], keys: Collection[Any]) -> dict[str, Any]:
        return {key: content[table][key] for key in sorted(content[table].keys() & keys)}

    def named(table: Table[Any]) -> set[str]:
        return {
            key for node in nodes.values() for key in referenced_keys(node, table.name, SCOPES[table.name])
        }

    nodes = some(NODES, node_ids)
    cast = some(CAST, named(CAST))
    keys = {key for record in (*nodes.values(), *cast.values()) for _, key in text_keys(record)}
    templates = (template(text) for text in some(STRINGS, keys).values() if "{" in text)
    printed = {placeholder.name for parsed in templates for placeholder in parsed.placeholders}
    variables = some(VARIABLES, named(VARIABLES) | printed)
    keys |= {key for record in variables.values() for _, key in text_keys(record)}
    tables = {
        NODES.name: nodes,
        POSITIONS.name: {key: corner_of(content, key) for key in nodes},
        NOTES.name: some(NOTES, node_ids),
        CHAPTERS.name: some(CHAPTERS, {chapter_of(content, key) for key in nodes}),
        VARIABLES.name: variables,
        CAST.name: cast,
        LINE_NOTES.name: some(LINE_NOTES, keys),
    }
    written = {
        name: {key: write_record(record) for key, record in table.items()} for name, table in tables.items()
    }
    return dump_json({_MARK: CLIP_FORMAT, **written, STRINGS.name: some(STRINGS, keys)}).decode()


def read_clip(text: str) -> Content:
    """Raises `EditError` for anything but whole, well-formed nodes."""
    if _MARK not in text[:200]:
        raise EditError(_NO_NODES)
    if len(text) > MAX_FILE_BYTES:
        raise EditError("The clipboard holds more than a story can.")
    try:
        return _read(parse_json_text(text, "The clipboard"))
    except FileError as error:
        raise EditError(str(error)) from None
    except RecursionError:
        raise EditError(f"The clipboard: a condition nests far past {DEPTH_LIMIT_TEXT}.") from None


def _read(raw: Any) -> Content:
    if not isinstance(raw, dict) or _MARK not in raw or not raw.get(NODES.name):
        raise EditError(_NO_NODES)
    if raw[_MARK] != CLIP_FORMAT:
        found = describe_json(raw[_MARK])
        raise EditError(
            f"The clipboard's nodes are of version {found}, and this Storyproof reads {CLIP_FORMAT}."
        )
    tables = {name: raw.get(name, {}) for name in (*_RECORDS, STRINGS.name)}
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise EditError(f"The clipboard: {name} should be a group of entries, each named once.")
        tables[name] = {key: _entry(name, key, value) for key, value in table.items()}
    return Content(tables)


def _is_typed_number(table: str, flaw: Flaw) -> bool:
    """Whether the flaw is text typed into a number field. Refusing it would lose a node that was cut."""
    is_text = flaw.kind == "mistyped" and isinstance(flaw.value, str)
    return is_text and flaw.expected == "a whole number" and table in (NODES.name, VARIABLES.name)


def _entry(table: str, key: str, raw: Any) -> Any:
    where = f"The clipboard: {quoted(key)} in {table}"
    if table == STRINGS.name:
        if not isinstance(raw, str):
            raise EditError(f"{where} should be text.")
        return raw
    record = read_record(_RECORDS[table], raw)
    # A campaign keeps fields that it does not know, but editor.json would not open with one.
    harmless = ("null", "unknown") if table in (NODES.name, VARIABLES.name, CAST.name) else ("null",)
    parts = (part for _, part in walk(record) if not (part.raw_text and type(part) in (Comparison, Assign)))
    flaws = (flaw for part in parts for flaw in part.flaws if not _is_typed_number(table, flaw))
    for flaw in (flaw for flaw in flaws if flaw.kind not in harmless):
        raise EditError(f"{where} is damaged: {quoted(flaw.name) if flaw.name else 'it'} is {flaw.kind}.")
    refuse_deep_conditions(record, where)
    return record
