"""A campaign's records without its words, for telling whether a save was made under the same rules."""

from functools import cache
from typing import Any

from storyproof.model.content import STRAYS, STRINGS, Content
from storyproof.model.envelope import ENVELOPE, RESKINS, STRING_LOCALES
from storyproof.model.records import Record, fields_of, same
from storyproof.model.text_keys import is_game_table
from storyproof.runtime.playthrough import PLAYTESTS

_NO_RULES = {table.name for table in (STRINGS, STRAYS, ENVELOPE, RESKINS, STRING_LOCALES, PLAYTESTS)}


def mechanics_of(content: Content) -> dict[str, Any]:
    """As JSON. Defaults and empty tables are left out, so that fields added later change nothing."""
    return {
        name: _plain(dict(table))
        for name, table in content.tables.items()
        if table and is_game_table(name) and name not in _NO_RULES
    }


@cache
def _defaults(cls: type[Record]) -> list[tuple[str, str, Any]]:
    return [(name, alias, cls.model_fields[name].default) for name, alias in fields_of(cls).items()]


def _plain(value: Any) -> Any:
    if type(value) is str or type(value) is int:
        return value
    if isinstance(value, Record):
        given = value.__dict__
        return {
            alias: _plain(given[name])
            for name, alias, default in _defaults(type(value))
            if given[name] is not None and not same(given[name], default)
        }
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value
