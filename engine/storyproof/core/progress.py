"""How long work tells of itself, and is stopped."""

from collections.abc import Callable

# Called with what is being done and the share done, from 0 to 1. It may raise to cancel the work.
Progress = Callable[[str, float], None]


def silently(_doing: str, _share: float) -> None:
    """The `Progress` of work that nobody watches."""
