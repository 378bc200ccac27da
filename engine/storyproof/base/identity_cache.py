"""Remembering what was derived from a frozen value, for as long as that value lives."""

import weakref
from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


def cached_by_identity(derive: Callable[[K], V]) -> Callable[[K], V]:
    """Comparing or hashing a record costs more than deriving from it. The result must not refer to it."""
    known: dict[int, tuple[object, V]] = {}

    def cached(source: K) -> V:
        if (found := known.get(key := id(source))) is None:
            found = known[key] = weakref.ref(source, lambda _: known.pop(key, None)), derive(source)
        return found[1]

    return cached
