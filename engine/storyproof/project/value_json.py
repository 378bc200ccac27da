"""Any value of any table as JSON, and exactly back, flaws and all. Only content's own classes are made."""

import base64
from dataclasses import fields, is_dataclass
from typing import Any

from storyproof.base.json_text import RepeatedKeys
from storyproof.model.content import Stray
from storyproof.model.records import Flaw, Record
from storyproof.packs.schema import Entry, Removed
from storyproof.registry import KINDS, kind_by_id
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import HandEdit, Playtest, Playthrough

_TAG = "$"
_OTHERS = (Entry, Removed, Stray, RepeatedKeys, Action, HandEdit, Playtest, Playthrough, Flaw)
_classes: dict[str, type] = {}


def write_value(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, bytes):
        return {_TAG: "bytes", "base64": base64.b64encode(value).decode()}
    if type(value) is tuple:
        return [write_value(item) for item in value]
    if isinstance(value, list):
        return {_TAG: "list", "items": [write_value(item) for item in value]}
    if isinstance(value, dict):
        return {_TAG: "dict", "items": {key: write_value(item) for key, item in value.items()}}
    if isinstance(value, Record):
        given = value.model_fields_set if value.flaws else value.model_fields_set - {"flaws"}
        members = {name: item for name, item in value.__dict__.items() if name in given}
    elif is_dataclass(value):
        members = {field.name: getattr(value, field.name) for field in fields(value)}
    else:
        members = vars(value) if isinstance(value, RepeatedKeys) else value._asdict()
    return {_TAG: _name(type(value)), **{name: write_value(item) for name, item in members.items()}}


def read_value(raw: Any) -> Any:
    """Raises `ValueError`, `TypeError` or `KeyError` for what `write_value` did not make."""
    if isinstance(raw, list):
        return tuple(read_value(item) for item in raw)
    if not isinstance(raw, dict):
        return raw
    if raw[_TAG] == "bytes":
        return base64.b64decode(raw["base64"])
    if raw[_TAG] == "list":
        return [read_value(item) for item in raw["items"]]
    if raw[_TAG] == "dict":
        return {key: read_value(item) for key, item in dict(raw["items"]).items()}
    if raw[_TAG] not in _classes:
        # A kind's record classes exist only once the kind is imported.
        for kind_id in KINDS:
            kind_by_id(kind_id)
        _classes.update({_name(cls): cls for cls in (*_OTHERS, *_descendants(Record))})
    return _classes[raw[_TAG]](**{name: read_value(item) for name, item in raw.items() if name != _TAG})


def _name(cls: type) -> str:
    """Two kinds may each have a class of the same name."""
    _, _, inside = cls.__module__.partition("storyproof.kinds.")
    return f"{inside.split('.')[0]}.{cls.__name__}" if inside else cls.__name__


def _descendants(cls: type[Record]) -> list[type]:
    return [subclass for child in cls.__subclasses__() for subclass in (child, *_descendants(child))]
