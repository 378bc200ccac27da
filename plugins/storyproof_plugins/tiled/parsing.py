"""Parses a Tiled file of either format into fields."""

import json

from storyproof.base.json_text import decode_text, describe_json
from storyproof.formats import FileError, Source, parse_json
from storyproof_plugins.tiled.fields import FieldGroup
from storyproof_plugins.tiled.tmx import read_xml

MOST_BYTES = 64_000_000


def parse(source: Source) -> FieldGroup:
    """Parses a map, a tileset or a template. The content decides between XML and JSON, not the name."""
    if len(source.data) > MOST_BYTES:
        raise FileError(f"{source.name} is past the limit of {MOST_BYTES // 10**6} MB for a Tiled file.")
    if source.data[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        return FieldGroup(read_xml(source), source.name)
    try:
        # `json` is several times faster on a layer's numbers, but `parse_json` gives better errors.
        raw = json.loads(decode_text(source.data, source.name))
    except (ValueError, RecursionError):
        raw = parse_json(source.data, source.name)
    if not isinstance(raw, dict):
        raise FileError(f"{source.name}: this is not a Tiled file; it holds {describe_json(raw)}.")
    return FieldGroup(raw, source.name)
