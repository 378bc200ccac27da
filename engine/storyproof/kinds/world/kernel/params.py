"""Reads and validates the params of a player's action."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.state import slot_of
from storyproof.kinds.world.paths import Ints


class Refused(Exception):
    """The arguments are the reason's code and, optionally, the key of the writer's own text for it."""


class Params:
    def __init__(self, now: Now, given: Mapping[str, Any]) -> None:
        self._now, self._given = now, given

    def has(self, name: str) -> bool:
        return name in self._given

    def number(self, name: str, low: int, high: int, usual: int | None = None) -> int:
        value = self._given.get(name, usual)
        if type(value) is not int or not low <= value <= high:
            raise Refused("invalid_params")
        return value

    def word(self, name: str) -> str:
        if not isinstance(value := self._given.get(name), str):
            raise Refused("invalid_params")
        return value

    def record(self, name: str, table: str) -> int:
        """Reads a record's id, and returns that record's number."""
        value = self._given.get(name)
        if not isinstance(value, str) or value not in self._now.plan.content.tables.get(table, {}):
            raise Refused("invalid_params")
        return self._now.plan.numbers[table][value]

    def entity(self, allowed: Ints) -> Ints:
        """Reads a handle or a placement's id, and returns the slot. `allowed` is a mask of blueprints."""
        value = self._given.get("entity")
        # Placements are the first entities, in the order of their ids, so the number is the handle.
        handle = (
            self.record("entity", "placements") if isinstance(value, str) else self.number("entity", 0, 2**53)
        )
        if (slot := slot_of(self._now.arrays, handle)) is None:
            raise Refused("stale_entity")
        if not allowed[self._now["blueprint"][slot]]:
            raise Refused("not_allowed")
        return np.array([slot])
