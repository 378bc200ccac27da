"""Seeded chance: PCG32, with an independent stream for each name."""

import struct
from collections.abc import Sequence

DRAW_LIMIT = 2**32
_MASK_32 = DRAW_LIMIT - 1
_MASK_64 = 2**64 - 1


class Pcg32:
    """PCG XSH-RR 64/32, seeded as the reference implementation is."""

    def __init__(self, state: int, sequence: int) -> None:
        self._increment = (sequence << 1 | 1) & _MASK_64
        self._state = (self._increment + state) & _MASK_64
        self.next()

    def next(self) -> int:
        old = self._state
        self._state = (old * 6364136223846793005 + self._increment) & _MASK_64
        shifted = ((old >> 18 ^ old) >> 27) & _MASK_32
        rotation = old >> 59
        return (shifted >> rotation | shifted << (-rotation & 31)) & _MASK_32

    def below(self, bound: int) -> int:
        """An unbiased draw from 0 to `bound` - 1."""
        if not 0 < bound <= DRAW_LIMIT:
            raise ValueError(f"cannot draw below {bound}")
        biased = DRAW_LIMIT % bound
        while (output := self.next()) < biased:
            pass
        return output % bound


def stream(seed: str, name: str) -> Pcg32:
    digest = 0xCBF29CE484222325
    for (unit,) in struct.iter_unpack("<H", f"{seed}::{name}".encode("utf-16-le", "surrogatepass")):
        digest = ((digest ^ unit) * 0x100000001B3) & _MASK_64
    state = splitmix64(digest)
    return Pcg32(state, splitmix64(state))


def splitmix64(value: int) -> int:
    value = (value + 0x9E3779B97F4A7C15) & _MASK_64
    value = ((value ^ value >> 30) * 0xBF58476D1CE4E5B9) & _MASK_64
    value = ((value ^ value >> 27) * 0x94D049BB133111EB) & _MASK_64
    return value ^ value >> 31


class Dice:
    """The chance that one step of a game may use. Most steps use none, so it is seeded on demand."""

    def __init__(self, seed: str, name: str) -> None:
        self.seed = seed
        self._name = name
        self._generator: Pcg32 | None = None

    def seed_of_its_own(self) -> int:
        """Gives a seed for a game that keeps its own random generator in its state."""
        generator = stream(self.seed, self._name)
        return generator.next() << 32 | generator.next()

    def pick(self, weights: Sequence[int]) -> int:
        """The index of one of the weights."""
        self._generator = self._generator or stream(self.seed, self._name)
        draw = self._generator.below(sum(weights))
        index = 0
        while draw >= weights[index]:
            draw -= weights[index]
            index += 1
        return index
