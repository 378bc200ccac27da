"""Stateless random numbers: a draw depends only on the seed, the tick, its purpose and a key."""

import zlib
from functools import cache
from typing import Any

import numpy as np

from storyproof.base.rng import splitmix64
from storyproof.kinds.world.paths import Ints

_GOLDEN, _FIRST, _SECOND = map(np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))
_HALF = np.uint64(32)


@cache
def _salt(purpose: str) -> int:
    return zlib.crc32(purpose.encode()) << 32


def draw(seed: int, tick: int, purpose: str, key: int, bound: int) -> int:
    return splitmix64(splitmix64(seed ^ _salt(purpose) ^ tick) + key) * bound >> 64


def draws(seed: int, tick: int, purpose: str, keys: Ints, bound: Any) -> Ints:
    """Draws a number from 0 to `bound` - 1 for each key. `bound` must be below 2^31."""
    mixed = keys.astype(np.uint64)
    mixed *= _GOLDEN
    mixed += np.uint64(splitmix64(seed ^ _salt(purpose) ^ tick))
    for factor in (_FIRST, _SECOND):
        mixed ^= mixed >> _HALF
        mixed *= factor
    mixed >>= _HALF
    drawn: Ints = mixed.view(np.int64) * bound >> 32
    return drawn
