"""Saves a world's state as JSON, and loads it."""

import base64
from typing import Any

import numpy as np

from storyproof.base.errors import ContentError
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import Notice, Outcome, Pending, WorldState, digest_of, hash_of
from storyproof.kinds.world.kernel.tick import empty_arrays

STATE_FORMAT = 1
_FOREIGN = "This state was saved from another world, or another version of it."


def save_state(state: WorldState) -> dict[str, Any]:
    return {
        "formatVersion": STATE_FORMAT,
        "tick": state.tick,
        "seed": f"{state.seed:016x}",
        "hash": state.hash,
        "outcome": state.outcome and list(state.outcome),
        "pending": list(map(list, state.pending)),
        "log": [[*notice[:4], *map(list, notice.details)] for notice in state.log],
        "arrays": {
            name: base64.b64encode(array.astype(array.dtype.newbyteorder("<")).tobytes()).decode()
            for name, array in state.arrays.items()
        },
    }


def load_state(plan: Plan, saved: Any) -> WorldState:
    try:
        blank = empty_arrays(plan)
        if saved["formatVersion"] != STATE_FORMAT or saved["arrays"].keys() != blank.keys():
            raise ContentError(_FOREIGN)
        arrays = {
            name: np.frombuffer(base64.b64decode(saved["arrays"][name]), array.dtype.newbyteorder("<"))
            for name, array in blank.items()
        }
        digests = {name: digest_of(array) for name, array in arrays.items()}
        tick, seed, outcome = (
            saved["tick"],
            int(saved["seed"], 16),
            saved["outcome"] and Outcome(*saved["outcome"]),
        )
        pending = tuple(map(Pending._make, saved["pending"]))
        log = tuple(Notice._make((*entry[:4], tuple(map(tuple, entry[4:])))) for entry in saved["log"])
        if hash_of(tick, seed, digests, pending, outcome) == saved["hash"]:
            if any(len(arrays[name]) != len(blank[name]) for name in blank.keys() - plan.columns.keys()):
                raise ContentError(_FOREIGN)
            return WorldState(tick, seed, arrays, pending, log, outcome, saved["hash"], digests)
    except (KeyError, TypeError, ValueError, AttributeError):
        pass
    raise ContentError("This saved state is damaged.")
