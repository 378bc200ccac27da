"""A recorded game: a seed and actions, and perhaps what should come of them."""

import re
from dataclasses import dataclass
from typing import Any

from storyproof.core.errors import FileError
from storyproof.core.jsontext import decode_text, describe_json, parse_json_text
from storyproof.core.kind import Action
from storyproof.core.wording import did_you_mean, nearest

_FIELDS = ("seed", "actions", "rolls", "expect")
_EXPECTED = ("start", "steps", "status", "text", "state")


@dataclass(frozen=True)
class Playthrough:
    seed: str
    actions: tuple[Action, ...]
    # The way that each random pick is made to go, in order. The seed decides once they run out.
    rolls: tuple[int, ...] = ()
    expect: dict[str, Any] | None = None


def read_playthroughs(data: bytes, source: str) -> list[tuple[str, Playthrough]]:
    """A file holds one, a list of them, or one a line. Each comes with where it stands."""
    text = decode_text(data, source)
    lines = [(number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()]
    if len(lines) > 1 and re.fullmatch(r"\s*\{.*\}\s*", lines[0][1]):
        found = [
            (f"{source}, line {number}", parse_json_text(line, source, number)) for number, line in lines
        ]
    elif isinstance(whole := parse_json_text(text, source), list):
        found = [(f"{source}, playthrough {number}", raw) for number, raw in enumerate(whole, 1)]
    else:
        found = [(source, whole)]
    if not found:
        raise FileError(f"{source}: there is no playthrough in the list.")
    return [(where, read_playthrough(raw, where)) for where, raw in found]


def read_playthrough(raw: Any, where: str) -> Playthrough:
    def refuse(field: str, wanted: str) -> FileError:
        found = f"not {describe_json(raw[field])}" if field in raw else "and is missing"
        return FileError(f"{where}: the field {field} should be {wanted}, {found}.")

    if not isinstance(raw, dict):
        raise FileError(
            f"{where}: a playthrough is a group of fields, each named once, with seed and actions."
        )
    for name in raw.keys() - set(_FIELDS):
        if near := nearest(name, _FIELDS):
            raise FileError(f"{where}: a playthrough has no field “{name}”.{did_you_mean(near)}")
    seed, actions, rolls, expect = map(raw.get, _FIELDS)
    if type(seed) not in (str, int):
        raise refuse("seed", "text")
    if not isinstance(actions, list):
        raise refuse("actions", "a list")
    if rolls is not None and not (
        isinstance(rolls, list) and all(type(each) is int and each >= 0 for each in rolls)
    ):
        raise refuse("rolls", "a list of whole numbers from 0 up")
    if expect is not None and not isinstance(expect, dict):
        raise refuse("expect", "a group of fields, each named once")
    for name in sorted((expect or {}).keys() - set(_EXPECTED)):
        raise FileError(f"{where}: expect has no field “{name}”.{did_you_mean(nearest(name, _EXPECTED))}")
    steps = tuple(
        _read_action(action, f"{where}: action {number}") for number, action in enumerate(actions, 1)
    )
    return Playthrough(str(seed), steps, tuple(rolls or ()), expect)


def _read_action(raw: Any, where: str) -> Action:
    if isinstance(raw, str):
        return Action(raw)
    if isinstance(raw, dict) and isinstance(raw.get("id"), str) and isinstance(raw.get("params", {}), dict):
        return Action(raw["id"], raw.get("params", {}))
    raise FileError(f"{where} should be a choice's id, not {describe_json(raw)}.")
