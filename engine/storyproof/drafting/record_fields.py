"""A field of a record that a model is asked for."""

from collections.abc import Callable
from typing import Any, NamedTuple

from storyproof.model.content import Content
from storyproof.model.field_metadata import About
from storyproof.model.records import Path


class Notation(NamedTuple):
    """How a person reads and types a number, where that is not how a model gives it."""

    spell: Callable[[Content, int], str]
    read: Callable[[Content, str], Any]


class Leaf(NamedTuple):
    path: Path
    about: About
    shape: Any
    is_optional: bool
    notation: Notation | None = None

    @property
    def name(self) -> str:
        steps = (str(step + 1) if isinstance(step, int) else step for step in self.path)
        return "_".join(steps).removesuffix("_key")

    @property
    def is_text(self) -> bool:
        return str(self.path[-1]).endswith("_key")

    @property
    def title(self) -> str:
        numbers = [f" (answer {step + 1})" for step in self.path if isinstance(step, int)]
        return self.about.title + "".join(numbers) + " (on finishing)" * (self.path[0] == "reward")
