"""Reads the JSON value of a campaign file into content, and writes it back."""

from typing import Any

from storyproof.base.errors import FileError
from storyproof.base.identifiers import kebab
from storyproof.base.json_text import (
    describe_json,
    is_object,
    json_object,
    pairs_of,
    split_repeats,
    with_members,
)
from storyproof.base.limits import DEPTH_LIMIT_TEXT
from storyproof.base.progress import Progress, silently
from storyproof.base.wording import did_you_mean, listed, nearest
from storyproof.model.content import STRINGS, Content
from storyproof.model.envelope import ENVELOPE, Envelope
from storyproof.model.record_json import read_record, write_record
from storyproof.model.table_json import object_member, read_table, write_table
from storyproof.registry import KINDS, kind_by_id, kind_of
from storyproof.text.placeholders import escape_alternatives, unescape_alternatives
from storyproof.validation.base_format import fits_base_format
from storyproof.validation.language_format import changed_templates, uses_language

BASE_FORMAT = 2
EXTENDED_FORMAT = "storyproof/1"
# For a campaign that uses steps, arithmetic or any other part of the story language.
LANGUAGE_FORMAT = "storyproof/2"
_READABLE = (1, BASE_FORMAT, EXTENDED_FORMAT, LANGUAGE_FORMAT)


def read_campaign(raw: Any, source: str, progress: Progress = silently) -> Content:
    """Raises `FileError` only if the file lacks the outline of a campaign. Other faults become findings."""
    if not is_object(raw):
        raise FileError(f"{source}: this is not a campaign; it holds {describe_json(raw)}.")
    if (version := _format_version(split_repeats(raw)[0], source)) == 1:
        raw = _upgrade_version_1(raw)
    top, where = split_repeats(raw)[0], f"{source}: the field "
    header = object_member(top, "campaign", where)
    object_member(top, "catalog", where)
    strings = object_member(top, "strings", where)
    members = split_repeats(header)[0]
    kind_id = members.get("kindId")
    if not isinstance(kind_id, str) or kind_id not in KINDS:
        found = "is missing" if kind_id is None else f"is {describe_json(kind_id)}"
        hint = did_you_mean(nearest(kind_id, KINDS)) if isinstance(kind_id, str) else ""
        raise FileError(f"{where}campaign.kindId {found}, and this Storyproof opens {listed(KINDS)}.{hint}")
    inner = object_member(members, "content", f"{where}campaign.")
    try:
        tables = kind_by_id(kind_id).read(inner, f"{where}campaign.content.", progress)
    except RecursionError:
        raise FileError(f"{source}: a condition or a step nests far past {DEPTH_LIMIT_TEXT}.") from None
    read_table(tables, STRINGS, strings, lambda text: text if isinstance(text, str) else None)
    emptied = with_members(raw, {"campaign": with_members(header, {"content": {}}), "strings": {}})
    # The version is worked out again on writing, so the content always holds the same one.
    tables[ENVELOPE.name] = {
        "": read_record((Envelope,), with_members(emptied, {"formatVersion": BASE_FORMAT}))
    }
    if version != LANGUAGE_FORMAT:
        tables[STRINGS.name] |= changed_templates(Content(tables), escape_alternatives)
    return Content(tables)


def write_campaign(content: Content) -> Any:
    raw = write_record(content.one(ENVELOPE))
    header = split_repeats(raw)[0]["campaign"]
    version, texts = format_version_of(content), content
    if version != LANGUAGE_FORMAT and (plain := changed_templates(content, unescape_alternatives)):
        texts = Content({**content.tables, STRINGS.name: {**content[STRINGS], **plain}})
    return with_members(
        raw,
        {
            "formatVersion": version,
            "campaign": with_members(header, {"content": kind_of(content).write(content)}),
            "strings": write_table(texts, STRINGS, str),
        },
    )


def format_version_of(content: Content) -> int | str:
    """The oldest version that can hold the campaign."""
    if uses_language(content):
        return LANGUAGE_FORMAT
    return BASE_FORMAT if fits_base_format(content) else EXTENDED_FORMAT


def _format_version(top: dict[str, Any], source: str) -> Any:
    if "formatVersion" not in top:
        near = nearest("formatVersion", top)
        hint = f" Is “{near}” a misspelling of it?" if near else ""
        raise FileError(f"{source}: this is not a campaign; the field formatVersion is missing.{hint}")
    version = top["formatVersion"]
    if type(version) in (int, str) and version in _READABLE:
        return version
    is_newer = version > BASE_FORMAT if type(version) is int else str(version).startswith("storyproof/")
    cause = (
        "is newer than this Storyproof; update Storyproof to open it"
        if is_newer
        else "is not a known version"
    )
    known = listed(map(describe_json, _READABLE), "and")
    raise FileError(f"{source}: formatVersion {describe_json(version)} {cause} (it reads {known}).")


def _upgrade_version_1(raw: Any) -> Any:
    """Version 1 kept `migration` beside `campaign`."""
    header: Any = split_repeats(raw)[0].get("campaign")
    if not is_object(header):
        return raw
    moved = [pair for pair in pairs_of(raw) if pair[0] == "migration"]
    rest = json_object([pair for pair in pairs_of(raw) if pair[0] != "migration"])
    return with_members(rest, {"campaign": json_object([*pairs_of(header), *moved])})


def starter_envelope(
    title: str, kind_id: str, content: dict[str, Any], strings: dict[str, str]
) -> dict[str, Any]:
    header = {"id": kebab(title), "kindId": kind_id, "version": "1.0.0", "titleKey": "campaign.title"}
    return {
        "formatVersion": BASE_FORMAT,
        "catalog": {
            "title": title,
            "description": "",
            "duration": "",
            "contentNotice": "",
            "featured": False,
        },
        "campaign": header | {"content": content},
        "strings": {"campaign.title": title, "campaign.description": "", **strings},
    }
