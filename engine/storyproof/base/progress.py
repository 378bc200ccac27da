"""How long work tells of itself, and is stopped."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

T = TypeVar("T")
# Called with what is being done and the share done, from 0 to 1. It may raise to cancel the work.
Progress = Callable[[str, float], None]


def silently(_doing: str, _share: float) -> None:
    """The `Progress` of work that nobody watches."""


def within(progress: Progress, start: float, end: float) -> Progress:
    """For a part of some work, which counts its own share from 0 to 1."""
    return lambda doing, share: progress(doing, start + (end - start) * share)


def telling(items: Collection[T], progress: Progress, doing: str, start: float, end: float) -> Iterator[T]:
    """The items, as the part of some work that lies between two shares of it."""
    for done, item in enumerate(items):
        progress(doing, start + (end - start) * done / len(items))
        yield item
