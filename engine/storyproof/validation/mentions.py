"""A quick test of whether a record might use a name, for checks and edits that must skip most records."""

from collections.abc import Collection, Iterable, Set

from storyproof.expressions.conditions import FIELD_READERS
from storyproof.model.field_metadata import FieldFinder, referring_fields
from storyproof.model.records import Record

_NAMING_FIELDS = FieldFinder(lambda cls: ("field",) if cls in FIELD_READERS else referring_fields(cls), True)


def spellings(keys: Iterable[str], scopes: Collection[str]) -> set[str]:
    """Gives the keys as fields and conditions write them, for `mentions`."""
    return {prefix + key for key in keys for prefix in ("", *(f"{scope}." for scope in scopes))}


def mentions(record: Record, names: Set[str]) -> bool:
    """Quickly rules out a record that cannot use the names. It does not tell one table from another."""
    return not names.isdisjoint(_NAMING_FIELDS.values(record))
