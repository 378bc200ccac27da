"""Python's garbage collector, for work that makes millions of objects and almost no cycles."""

import contextlib
import gc
from collections.abc import Iterator

# A list, because any thread may append to one and pop from it.
_pauses: list[None] = []


@contextlib.contextmanager
def paused_collector() -> Iterator[None]:
    """Pauses garbage collection, which would double or triple the time of bulk work."""
    was_on = gc.isenabled()
    gc.disable()
    _pauses.append(None)
    try:
        yield
    finally:
        _pauses.pop()
        if was_on:
            gc.enable()


def is_collector_paused() -> bool:
    """For a program that runs the collector itself."""
    return bool(_pauses)
