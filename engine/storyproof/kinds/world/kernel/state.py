"""The state of a world at one tick. It is immutable and holds no floating-point numbers."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from storyproof.kinds.world.paths import Ints

# Stats are fixed-point numbers with this many units to a point, so hourly rates divide evenly into minutes.
POINT = 600
LOG_LENGTH = 200
_SLOT_BITS = 16
# The values of the column "life". A dying entity's slot is cleared at the end of the tick.
ALIVE, DYING = 1, 2


class Pending(NamedTuple):
    """An act that is scheduled for a later tick."""

    due: int
    verb: str
    subject: int


class Notice(NamedTuple):
    """An entry in the log: a message's code, and the record or number that the message is about."""

    tick: int
    code: str
    table: str = ""
    key: str = ""
    # Each placeholder of the message, as (name, table, id) for a record or (name, "", number).
    details: tuple[tuple[str, str, str], ...] = ()


class Outcome(NamedTuple):
    result: Literal["win", "loss"]
    id: str


class Event(NamedTuple):
    """Something that happened to each of the entities in `who`, or to the world if `who` is empty."""

    kind: str
    who: Ints
    args: Mapping[str, Any]


@dataclass(frozen=True, eq=False, slots=True)
class WorldState:
    tick: int
    seed: int
    # A plain name is a column, with one item for each entity slot. Other arrays are named OWNER:NAME, where
    # the owner is "zones", "globals" or a module.
    arrays: Mapping[str, Ints] = field(repr=False)
    pending: tuple[Pending, ...] = ()
    log: tuple[Notice, ...] = ()
    outcome: Outcome | None = None
    hash: str = ""
    # The remaining fields are not saved or hashed. `digests` caches each array's hash.
    digests: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    # `events` are those of the last tick. `trail` joins the hash prefixes of the last action's ticks.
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
    head = repr((tick, seed, [tuple(other) for other in pending], outcome and tuple(outcome))).encode()
    return hashlib.sha256(head + b"".join(digests.values())).hexdigest()


def handles(arrays: Mapping[str, Ints], slots: Any) -> Any:
    """A handle joins a slot with its generation, so it goes stale when the slot is reused."""
    return arrays["generation"][slots].astype(np.int64) << _SLOT_BITS | slots


def slot_of(arrays: Mapping[str, Ints], handle: int) -> int | None:
    """Returns None for a stale handle."""
    slot = handle & (1 << _SLOT_BITS) - 1
    is_live = slot < len(arrays["life"]) and arrays["life"][slot] == ALIVE
    return slot if is_live and int(arrays["generation"][slot]) == handle >> _SLOT_BITS else None
