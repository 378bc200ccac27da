"""Typed expressions: what a condition means, apart from how a file or a writer spells it."""

from typing import NamedTuple


class Ref(NamedTuple):
    """A value in a game's state, such as the variable `coins` or the count of turns."""

    scope: str
    name: str = ""
    # Which part of the named thing, such as one choice of a node.
    part: str = ""

    @classmethod
    def of(cls, field: str) -> "Ref":
        """From the form that a file has: `var.coins` or `turn`."""
        scope, _, name = field.partition(".")
        return cls(scope, name)

    @property
    def field(self) -> str:
        return f"{self.scope}.{self.name}" if self.name else self.scope
