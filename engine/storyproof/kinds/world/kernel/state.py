"""All that a world is at one tick. Integers only, and never changed once it is made."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from storyproof.kinds.world.paths import Ints

# Stats are fixed point: this much is one point. A rate for an hour then divides evenly into minutes.
POINT = 600
LOG_LENGTH = 200
_SLOT_BITS = 16
# The values of the column "life". The dying are cleared away at the end of the tick.
ALIVE, DYING = 1, 2


class Pending(NamedTuple):
    """An action that is declared at a later tick."""

    due: int
    verb: str
    subject: int


class Notice(NamedTuple):
    """An event that is worth telling: the code of its message, and the record or the number it is about."""

    tick: int
    code: str
    table: str = ""
    key: str = ""
    # For a message with several placeholders: the name of each, with a table and an id, or "" and a number.
    details: tuple[tuple[str, str, str], ...] = ()


class Outcome(NamedTuple):
    result: Literal["win", "loss"]
    id: str


class Event(NamedTuple):
    """One thing that happened to each of the entities in `who`, or to the world."""

    kind: str
    who: Ints
    args: Mapping[str, Any]


@dataclass(frozen=True, eq=False, slots=True)
class WorldState:
    tick: int
    seed: int
    # A column of the entities under a plain name. Anything else as OWNER:NAME, where the owner is "zones",
    # "globals" or a module.
    arrays: Mapping[str, Ints] = field(repr=False)
    pending: tuple[Pending, ...] = ()
    log: tuple[Notice, ...] = ()
    outcome: Outcome | None = None
    hash: str = ""
    # The rest is no part of the state. Each array's own hash, so that only those that change are read again:
    digests: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    # What happened in the last tick; and the start of the hash of each tick of the last action.
    events: tuple[Event, ...] = field(default=(), repr=False)
    trail: str = field(default="", repr=False)

    @property
    def status(self) -> str:
        return {"win": "won", "loss": "lost"}[self.outcome.result] if self.outcome else "active"


def digest_of(array: Ints) -> bytes:
    portable = array if np.little_endian else array.byteswap()
    return hashlib.sha256(portable.data).digest()[:16]


def hash_of(
    tick: int, seed: int, digests: Mapping[str, bytes], pending: tuple[Pending, ...], outcome: Outcome | None
) -> str:
    head = repr((tick, seed, [tuple(each) for each in pending], outcome and tuple(outcome))).encode()
    return hashlib.sha256(head + b"".join(digests.values())).hexdigest()


def handles(arrays: Mapping[str, Ints], slots: Any) -> Any:
    """A slot is used again once its entity is gone, but with the next generation."""
    return arrays["generation"][slots].astype(np.int64) << _SLOT_BITS | slots


def slot_of(arrays: Mapping[str, Ints], handle: int) -> int | None:
    """None for a stale handle."""
    slot = handle & (1 << _SLOT_BITS) - 1
    is_live = slot < len(arrays["life"]) and arrays["life"][slot] == ALIVE
    return slot if is_live and int(arrays["generation"][slot]) == handle >> _SLOT_BITS else None
