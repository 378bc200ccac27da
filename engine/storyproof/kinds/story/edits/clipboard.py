"""Writes nodes, with the records and texts that they need, as JSON for the clipboard, and reads them back."""

from collections.abc import Collection
from typing import Any

from storyproof.base.errors import EditError, FileError
from storyproof.base.json_text import describe_json, dump_json, parse_json_text
from storyproof.base.limits import DEPTH_LIMIT_TEXT, MAX_FILE_BYTES
from storyproof.base.wording import quoted
from storyproof.editing.references import referenced_keys
from storyproof.expressions.conditions import Comparison, Value, refuse_deep_conditions
from storyproof.kinds.story.edits.positions import corner_of
from storyproof.kinds.story.edits.text_conditions import conditions_in
from storyproof.kinds.story.schema import (
    NODES,
    OPTIONAL_TABLES,
    PHRASES,
    SCOPES,
    STORY,
    VARIABLES,
    Assign,
    Node,
    Variable,
)
from storyproof.kinds.story.vocabulary import Vocabulary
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
from storyproof.model.envelope import ENVELOPE
from storyproof.model.record_json import read_record, write_record
from storyproof.model.records import Flaw, Record, record_classes, walk
from storyproof.model.text_keys import text_keys
from storyproof.text.placeholders import ALTERNATIVES, escape_alternatives, template
from storyproof.validation.language_format import uses_language

# A clip has the newer version only if it uses the story language, so that older releases can paste the rest.
PLAIN_CLIP_FORMAT, CLIP_FORMAT = 1, 2
_MARK = "storyproofNodes"
_NO_NODES = "The clipboard holds no nodes. Copy some in a story first."
_RECORDS: dict[str, tuple[type[Record], ...]] = {
    NODES.name: record_classes(Node),
    POSITIONS.name: (Position,),
    NOTES.name: (NodeNote,),
    CHAPTERS.name: (Chapter,),
    VARIABLES.name: (Variable,),
    **{table.name: (record,) for table, record in OPTIONAL_TABLES.items()},
    LINE_NOTES.name: (LineNote,),
}
_DECLARATIONS = {table.name: table for table in (VARIABLES, *OPTIONAL_TABLES)}


def write_clip(content: Content, node_ids: Collection[str]) -> str:
    def some(table: Table[Any], keys: Collection[Any]) -> dict[str, Any]:
        return {key: content[table][key] for key in sorted(content[table].keys() & keys)}

    nodes = some(NODES, node_ids)
    names, keys = _needs(content, list(nodes.values()))
    tables = {
        NODES.name: nodes,
        POSITIONS.name: {key: corner_of(content, key) for key in nodes},
        NOTES.name: some(NOTES, node_ids),
        CHAPTERS.name: some(CHAPTERS, {chapter_of(content, key) for key in nodes}),
        **{name: some(table, names[name]) for name, table in _DECLARATIONS.items()},
        LINE_NOTES.name: some(LINE_NOTES, keys),
    }
    written = {
        name: {key: write_record(record) for key, record in table.items()} for name, table in tables.items()
    }
    strings = some(STRINGS, keys)
    version = _version(content, {**tables, STRINGS.name: strings})
    return dump_json({_MARK: version, **written, STRINGS.name: strings}).decode()


def _needs(content: Content, records: list[Record]) -> tuple[dict[str, set[str]], set[str]]:
    """Gives the declarations, by table, and the texts that the records need, and that those need in turn."""
    names, keys = {name: set[str]() for name in _DECLARATIONS}, set[str]()
    dialect = Vocabulary(content).dialect
    for record in records:
        own = {key for _, key in text_keys(record)} - keys
        keys |= own
        texts = [text for key in own if "{" in (text := content[STRINGS].get(key, ""))]
        printed = {placeholder.name for text in texts for placeholder in template(text).placeholders}
        records += [condition for text in texts for condition in conditions_in(text, dialect)]
        for name, table in _DECLARATIONS.items():
            named = {*referenced_keys(record, name, SCOPES[name])} if content[table] else set()
            named |= printed if table in (VARIABLES, PHRASES) else set()
            records += [content[table][key] for key in named - names[name] if key in content[table]]
            names[name] |= named
    return names, keys


def _version(content: Content, tables: dict[str, dict[str, Any]]) -> int:
    story = content.one(STORY).edited(
        achievements=(), settle_guard=None, phrases=None, tags=None, commands=None
    )
    alone = Content({**tables, STORY.name: {"": story}, ENVELOPE.name: content[ENVELOPE]})
    is_new = any(map(ALTERNATIVES.search, alone[STRINGS].values())) or uses_language(alone)
    has_comments = any(note.comments for note in alone[LINE_NOTES].values())
    return CLIP_FORMAT if is_new or has_comments else PLAIN_CLIP_FORMAT


def is_clip(text: str) -> bool:
    """Whether the text is meant as copied nodes, though it may be damaged."""
    return _MARK in text[:200]


def read_clip(text: str) -> Content:
    """Raises `EditError` for anything but whole, well-formed nodes."""
    if not is_clip(text):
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
    if raw[_MARK] not in (PLAIN_CLIP_FORMAT, CLIP_FORMAT):
        found = describe_json(raw[_MARK])
        raise EditError(
            f"The clipboard's nodes are of version {found}, and this Storyproof reads up to {CLIP_FORMAT}."
        )
    tables = {name: raw.get(name, {}) for name in (*_RECORDS, STRINGS.name)}
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise EditError(f"The clipboard: {name} should be a group of entries, each named once.")
        tables[name] = {key: _entry(name, key, value) for key, value in table.items()}
    if raw[_MARK] == PLAIN_CLIP_FORMAT:
        strings = tables[STRINGS.name]
        keys = {key for node in tables[NODES.name].values() for _, key in text_keys(node)}
        strings |= {key: escape_alternatives(strings[key]) for key in keys & strings.keys()}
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
    harmless = ("null", "unknown") if table == NODES.name or table in _DECLARATIONS else ("null",)
    parts = (
        part for _, part in walk(record) if not (part.raw_text and type(part) in (Comparison, Assign, Value))
    )
    flaws = (flaw for part in parts for flaw in part.flaws if not _is_typed_number(table, flaw))
    for flaw in (flaw for flaw in flaws if flaw.kind not in harmless):
        raise EditError(f"{where} is damaged: {quoted(flaw.name) if flaw.name else 'it'} is {flaw.kind}.")
    refuse_deep_conditions(record, where)
    return record
