"""A recorded game: a seed and actions, and perhaps what should come of them."""

import re
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from storyproof.base.errors import FileError
from storyproof.base.json_text import decode_text, describe_json, parse_json_text
from storyproof.base.wording import did_you_mean, nearest
from storyproof.expressions.value_types import Held
from storyproof.model.content import Table
from storyproof.model.record_json import write_record
from storyproof.model.records import Scalar
from storyproof.runtime.kind import Action
from storyproof.runtime.tester_script import Script, read_script

PLAYTHROUGH_FORMAT = 1
# How much of each tick's hash a world's playthrough keeps.
TRAIL_DIGITS = 6
_FIELDS = ("seed", "actions", "rolls", "expect", "startAt", "edits", "packs", "formatVersion", "script")
# The code of the rejection that stands for a script's failure.
SCRIPT_FAILED = "script_failed"
_EXPECTED = ("start", "steps", "status", "text", "state")


class HandEdit(NamedTuple):
    """A tester set a variable by hand, after so many actions."""

    after: int
    name: str
    value: Held


@dataclass(frozen=True)
class Playthrough:
    seed: str
    actions: tuple[Action, ...]
    # The way that each random pick is made to go, in order. The seed decides once they run out.
    rolls: tuple[int, ...] = ()
    expect: dict[str, Any] | None = None
    # With either of these, the game is one that no player may be able to have.
    start_at: str | None = None
    edits: tuple[HandEdit, ...] = ()
    # Those that replace records, and so make another game.
    packs: tuple[str, ...] = ()
    # Written as one of a covering set, which the next such set may replace.
    is_generated: bool = False
    # For a world. It is run after the actions, and counts as one more.
    script: Script | None = None

    def edited(self, **changes: Any) -> "Playthrough":
        """The copy has no expected outcome, since the edit may change it."""
        return replace(self, **changes, expect=None)

    @property
    def is_hand_set(self) -> bool:
        return self.start_at is not None or bool(self.edits)


@dataclass(frozen=True)
class Playtest:
    """One file of a project's playtests."""

    playthroughs: tuple[Playthrough, ...]
    # Why the file could not be read, if it could not.
    problem: str | None = None

    def edited(self, **changes: Any) -> "Playtest":
        return replace(self, **changes)


# By file name.
PLAYTESTS = Table[Playtest]("playtests")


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
    seed, actions, rolls, expect, start_at, edits, packs, version, script = map(raw.get, _FIELDS)
    actions = [] if actions is None and script is not None else actions
    # Before the version, since a campaign given by mistake has a formatVersion of its own.
    if type(seed) not in (str, int):
        raise refuse("seed", "text")
    if version not in (None, PLAYTHROUGH_FORMAT):
        raise FileError(f"{where}: formatVersion is {describe_json(version)}, and this Storyproof reads 1.")
    if start_at is not None and not isinstance(start_at, str):
        raise refuse("startAt", "a node's id")
    if edits is not None and not isinstance(edits, list):
        raise refuse("edits", "a list")
    if packs is not None and not (isinstance(packs, list) and all(isinstance(pack, str) for pack in packs)):
        raise refuse("packs", "a list of packs' ids")
    if not isinstance(actions, list):
        raise refuse("actions", "a list")
    if rolls is not None and not (
        isinstance(rolls, list) and all(type(roll) is int and roll >= 0 for roll in rolls)
    ):
        raise refuse("rolls", "a list of whole numbers from 0 up")
    if expect is not None and not isinstance(expect, dict):
        raise refuse("expect", "a group of fields, each named once")
    for name in sorted((expect or {}).keys() - set(_EXPECTED)):
        raise FileError(f"{where}: expect has no field “{name}”.{did_you_mean(nearest(name, _EXPECTED))}")
    steps = tuple(
        _read_action(action, f"{where}: action {number}") for number, action in enumerate(actions, 1)
    )
    by_hand = tuple(_read_edit(edit, f"{where}: edit {number}") for number, edit in enumerate(edits or (), 1))
    return Playthrough(
        str(seed),
        steps,
        tuple(rolls or ()),
        expect,
        start_at,
        by_hand,
        tuple(packs or ()),
        raw.get("generated") is True,
        None if script is None else read_script(script, where),
    )


def _read_action(raw: Any, where: str) -> Action:
    if isinstance(raw, str):
        return Action(raw)
    if isinstance(raw, dict) and isinstance(raw.get("id"), str) and isinstance(raw.get("params", {}), dict):
        return Action(raw["id"], raw.get("params", {}))
    raise FileError(f"{where} should be a choice's id, not {describe_json(raw)}.")


def playthrough_json(playthrough: Playthrough) -> dict[str, Any]:
    actions = [
        {"id": action.id, "params": action.params} if action.params else action.id
        for action in playthrough.actions
    ]
    edits = [
        {"after": after, "var": name, "value": list(value) if isinstance(value, tuple) else value}
        for after, name, value in playthrough.edits
    ]
    optional = {
        "rolls": list(playthrough.rolls),
        "startAt": playthrough.start_at,
        "edits": edits,
        "packs": list(playthrough.packs),
        "generated": playthrough.is_generated,
        "script": playthrough.script and write_record(playthrough.script),
        "expect": playthrough.expect,
    }
    return {
        "seed": playthrough.seed,
        **({"actions": actions} if actions or not playthrough.script else {}),
    } | {key: value for key, value in optional.items() if value}


def _read_edit(raw: Any, where: str) -> HandEdit:
    if isinstance(raw, dict) and raw.keys() == {"after", "var", "value"}:
        value = raw["value"]
        is_set = isinstance(value, list) and all(isinstance(member, str) for member in value)
        edit = HandEdit(raw["after"], raw["var"], tuple(value) if is_set else value)
        if type(edit.after) is int and type(edit.name) is str and (is_set or isinstance(value, Scalar)):
            return edit
    raise FileError(f"{where} should have a whole number “after”, a name “var” and a “value”.")
