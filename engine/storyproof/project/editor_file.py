"""`editor.json`: card positions, chapters, notes and a map's art."""

from typing import Any

from storyproof.base.errors import FileError
from storyproof.base.json_text import describe_json
from storyproof.model.art import ART
from storyproof.model.content import Content
from storyproof.model.editor_state import (
    CHAPTERS,
    LINE_NOTES,
    NOTES,
    OWN_WORDS,
    POSITIONS,
    RELEASE,
    VOICE,
    Chapter,
    LineNote,
    NodeNote,
    Position,
    Release,
    position,
)
from storyproof.model.record_json import read_record, write_record
from storyproof.model.records import Record, walk
from storyproof.model.table_json import Tables, write_table
from storyproof.project.art_file import read_art, write_art

# Version 2 adds `intended` to a node and `comments` to a line. A file with neither is written as 1.
EDITOR_FORMATS = (1, 2)
_VERSION = "formatVersion"
_NOTES = "nodes"
_POSITIONS = "positions"
_CHAPTERS = "chapters"
_LINES = "lines"
_VOICE = "voice"
_WORDS = "words"
_RELEASE = "release"
_ART = "art"


def read_editor_state(raw: Any, source: str) -> Tables:
    if not isinstance(raw, dict):
        raise FileError(f"{source}: it should hold a group of fields, each named once.")
    if raw.get(_VERSION) not in EDITOR_FORMATS:
        found = describe_json(raw.get(_VERSION))
        raise FileError(f"{source}: {_VERSION} is {found}, and this Storyproof reads 1 and 2.")
    if unknown := sorted(
        raw.keys() - {_VERSION, _NOTES, _POSITIONS, _CHAPTERS, _LINES, _VOICE, _WORDS, _RELEASE, _ART}
    ):
        raise FileError(f"{source}: there is no field called “{unknown[0]}”.")
    if not isinstance(voice := raw.get(_VOICE) or "", str):
        raise FileError(f"{source}: the field {_VOICE} should be text.")
    words = raw.get(_WORDS) or []
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise FileError(f"{source}: the field {_WORDS} should be a list of texts.")
    release = {"": raw[_RELEASE]} if raw.get(_RELEASE) else {}
    corners = _read_entries(raw, _POSITIONS, Position, source)
    return {
        POSITIONS.name: {key: position(corner.x, corner.y) for key, corner in corners.items()},
        NOTES.name: _read_entries(raw, _NOTES, NodeNote, source),
        CHAPTERS.name: _read_entries(raw, _CHAPTERS, Chapter, source),
        LINE_NOTES.name: _read_entries(raw, _LINES, LineNote, source),
        VOICE.name: {"": voice} if voice else {},
        OWN_WORDS.name: dict.fromkeys((word.casefold() for word in words), True),
        RELEASE.name: _read_entries({_RELEASE: release}, _RELEASE, Release, source),
        **read_art(raw.get(_ART), f"{source}: the field {_ART}"),
    }


def _read_entries(raw: dict[str, Any], name: str, cls: type[Record], source: str) -> dict[str, Any]:
    entries = raw.get(name, {})
    if not isinstance(entries, dict):
        raise FileError(f"{source}: the field {name} should be a group of entries, each named once.")
    records = {key: read_record((cls,), value) for key, value in entries.items()}
    for key, record in records.items():
        parts = (part for _, part in walk(record)) if cls is LineNote else (record,)
        if flaw := next((flaw for part in parts for flaw in part.flaws if flaw.kind != "null"), None):
            field = ".".join(filter(None, (name, key, flaw.name)))
            raise FileError(f"{source}: the field {field} is {flaw.kind}.")
    return records


def write_editor_state(content: Content) -> dict[str, Any]:
    is_marked = any(note.intended for note in content[NOTES].values())
    return {
        _VERSION: 2 if is_marked or any(note.comments for note in content[LINE_NOTES].values()) else 1,
        **({_CHAPTERS: write_table(content, CHAPTERS, write_record)} if content[CHAPTERS] else {}),
        _NOTES: write_table(content, NOTES, write_record),
        _POSITIONS: write_table(content, POSITIONS, write_record),
        **({_LINES: write_table(content, LINE_NOTES, write_record)} if content[LINE_NOTES] else {}),
        **({_VOICE: content.one(VOICE)} if content[VOICE] else {}),
        **({_WORDS: sorted(content[OWN_WORDS])} if content[OWN_WORDS] else {}),
        **({_RELEASE: write_record(content.one(RELEASE))} if content[RELEASE] else {}),
        **({_ART: write_art(content)} if content[ART] else {}),
    }
