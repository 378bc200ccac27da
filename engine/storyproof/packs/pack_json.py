"""A pack file's JSON value as tables, and back."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from storyproof.base.errors import FileError
from storyproof.base.json_text import RepeatedKeys, describe_json, split_repeats
from storyproof.base.wording import did_you_mean, listed, nearest, quoted
from storyproof.model.content import STRINGS, Content, Table
from storyproof.model.record_json import read_record, write_record
from storyproof.model.records import Record, fields_of, json_name, walk
from storyproof.model.table_json import Tables
from storyproof.packs.engine_lines import catalog_lines
from storyproof.packs.schema import (
    PACKS,
    STATES,
    Entry,
    Pack,
    Removed,
    entries_of,
    history_of,
    originals_of,
    record_groups,
    records_of,
)
from storyproof.packs.stamps import HISTORY
from storyproof.packs.versions import VERSIONS, WITH_LANGUAGE, OlderTexts, oldest_version
from storyproof.registry import kind_of
from storyproof.text.languages import standard_code

VERSION = re.compile(r"[0-9]{1,9}(\.[0-9]{1,9}){0,2}")
_OWN_FIELDS = ("formatVersion", "id", "strings", "records", "originals", "history")
_USUAL_ENTRY = {"text", "source", "state"}


def read_pack(raw: Any, pack_id: str, content: Content, source: str) -> Tables:
    """Raises `FileError` for anything that would not be written back. Records keep their flaws."""
    top = _group(raw, f"{source}: the file")
    where = f"{source}: the field "
    if (version := top.get("formatVersion")) not in VERSIONS or type(version) is not int:
        found = "is missing" if version is None else f"is {describe_json(version)}"
        raise FileError(
            f"{where}formatVersion {found}, and this Storyproof reads packs of version 1, 2 or 3."
        )
    if top.get("id") != pack_id:
        found = describe_json(top.get("id"))
        raise FileError(f"{where}id should be {quoted(pack_id)}, as the file is named, not {found}.")
    header = _header({name: value for name, value in top.items() if name not in _OWN_FIELDS}, where)
    sources = {**kind_of(content).messages, **catalog_lines(content), **content[STRINGS]}
    older = OlderTexts(content) if version < WITH_LANGUAGE else None
    entries = {
        key: _entry(_upgraded(value, key, older) if older else value, key, sources, where)
        for key, value in _group(top.get("strings") or {}, f"{where}strings").items()
    }
    tables: Tables = {PACKS.name: {pack_id: header}, entries_of(pack_id).name: entries}
    if history := _group(top.get("history") or {}, f"{where}history"):
        for key, value in history.items():
            if not (isinstance(value, str) and HISTORY.fullmatch(value)):
                raise FileError(f"{where}history.{key} is not as an import wrote it; take it out.")
        tables[history_of(pack_id).name] = history
    classes = kind_of(content).replaceable
    for field, table_of in (("records", records_of), ("originals", originals_of)):
        for group, records in _group(top.get(field) or {}, f"{where}{field}").items():
            if group not in classes:
                raise FileError(
                    f"{where}{field} has {quoted(group)}, and a pack can replace {listed(classes)}."
                )
            try:
                tables[table_of(pack_id, group).name] = {
                    key: Removed() if value is None else read_record(classes[group], value)
                    for key, value in _group(records, f"{where}{field}.{group}").items()
                }
            except RecursionError:
                raise FileError(f"{where}{field}.{group} nests far too deep.") from None
    return tables


def _group(raw: Any, where: str) -> dict[str, Any]:
    if isinstance(raw, RepeatedKeys):
        raise FileError(f"{where} has {quoted(split_repeats(raw)[1][0][0])} twice; keep one.")
    if not isinstance(raw, dict):
        raise FileError(f"{where} should be a group of fields, not {describe_json(raw)}.")
    return raw


def _header(raw: dict[str, Any], where: str) -> Pack:
    header = read_record((Pack,), raw)
    for path, record in walk(header):
        for flaw in sorted(record.flaws, key=lambda flaw: flaw.kind != "unknown"):
            field = ".".join(json_name(str(step)) for step in path) + "." * bool(path) + flaw.name
            if flaw.kind == "unknown":
                hint = did_you_mean(nearest(flaw.name, [*fields_of(type(record)).values(), *_OWN_FIELDS]))
                raise FileError(f"{where}{field} is not one that a pack has.{hint}")
            if flaw.kind in ("missing", "repeated"):
                raise FileError(f"{where}{field} is {flaw.kind}.")
            if flaw.kind != "null":
                raise FileError(f"{where}{field} should be {flaw.expected}, not {describe_json(flaw.value)}.")
    if standard_code(header.locale) is None:
        raise FileError(f"{where}locale is {quoted(header.locale)}, which is no known language.")
    for version in (header.version, *(dependency.version for dependency in header.depends_on or ())):
        if version is not None and not VERSION.fullmatch(version):
            raise FileError(f"{where}version should be like 1.0.0, not {quoted(version)}.")
    return header


def _upgraded(raw: Any, key: str, older: OlderTexts) -> Any:
    if isinstance(raw, str):
        return older.read(key, raw)
    for name in ("text", "source") if type(raw) is dict else ():
        if type(text := raw.get(name)) is str and "{" in text:
            raw = raw | {name: older.read(key, text)}
    return raw


def _entry(raw: Any, key: str, sources: Mapping[str, str], where: str) -> Entry:
    if type(raw) is dict and raw.keys() == _USUAL_ENTRY:
        text, source, state = raw["text"], raw["source"], raw["state"]
        if type(text) is str and type(source) is str and state in STATES:
            return Entry(text, source, state)
    where = f"{where}strings.{key}"
    # One that was written by hand is taken to be made from what the line says now.
    fields = {
        "source": sources.get(key, ""),
        "state": "translated",
        "note": "",
        "dismissed": [],
    }
    given = {"text": raw} if isinstance(raw, str) else _group(raw, where)
    fields |= {name: value for name, value in given.items() if value is not None}
    for name in sorted(fields.keys() - set(Entry._fields)):
        raise FileError(f"{where} has no field {quoted(name)}.{did_you_mean(nearest(name, Entry._fields))}")
    for name in ("text", "source", "note"):
        if not isinstance(fields.get(name), str):
            raise FileError(f"{where}.{name} should be text, not {describe_json(fields.get(name))}.")
    if fields["state"] not in STATES:
        raise FileError(f"{where}.state should be {listed(STATES)}, not {describe_json(fields['state'])}.")
    if not isinstance(fields.get("drafted", False), bool):
        raise FileError(f"{where}.drafted should be true or false, not {describe_json(fields['drafted'])}.")
    codes = fields.pop("dismissed")
    if not isinstance(codes, list) or not all(isinstance(code, str) for code in codes):
        raise FileError(f"{where}.dismissed should be a list of the codes of checks.")
    return Entry(**fields, dismissed=tuple(codes))  # type: ignore[arg-type]


def write_pack(content: Content, pack_id: str) -> dict[str, Any]:
    records, originals = records_json(content, pack_id), records_json(content, pack_id, originals_of)
    history = dict(sorted(content[history_of(pack_id)].items()))
    version, entries = oldest_version(content, pack_id)
    return {
        "formatVersion": version,
        "id": pack_id,
        **write_record(content[PACKS][pack_id]),
        **({"records": records} if records else {}),
        **({"originals": originals} if originals else {}),
        "strings": {key: _entry_json(entry) for key, entry in sorted(entries.items())},
        **({"history": history} if history else {}),
    }


def records_json(
    content: Content, pack_id: str, table_of: Callable[[str, str], Table[Any]] = records_of
) -> dict[str, Any]:
    return {
        group: {
            key: write_record(record) if isinstance(record, Record) else None
            for key, record in sorted(content[table_of(pack_id, group)].items())
        }
        for group in record_groups(content, pack_id)
        if content[table_of(pack_id, group)]
    }


def _entry_json(entry: Entry) -> dict[str, Any]:
    return {
        name: value for name, value in zip(Entry._fields, entry, strict=True) if value or name in _USUAL_ENTRY
    }
