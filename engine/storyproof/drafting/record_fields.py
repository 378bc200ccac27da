"""The fields of a record that a model is asked for, as one flat list."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from storyproof.expressions.conditions import Comparison
from storyproof.kinds.simulation import schema as simulation
from storyproof.model.field_metadata import About, described_fields, shape_of_field
from storyproof.model.records import Path, Record, record_classes

# A new record's effects are these alone, which keeps the schema within a small model's reach.
_USUAL_EFFECTS = ("money", "stats", "affinity", "trust", "respect", "resentment")
_NEW_ANSWERS = 2


class Leaf(NamedTuple):
    path: Path
    about: About
    shape: Any
    is_optional: bool

    @property
    def name(self) -> str:
        steps = (str(step + 1) if isinstance(step, int) else step for step in self.path)
        return "_".join(steps).removesuffix("_key")

    @property
    def is_text(self) -> bool:
        return str(self.path[-1]).endswith("_key")

    @property
    def is_money(self) -> bool:
        """A model gives it in cents, and a person reads and types it as money."""
        return self.about.unit == simulation.CENTS

    @property
    def title(self) -> str:
        numbers = [f" (answer {step + 1})" for step in self.path if isinstance(step, int)]
        return self.about.title + "".join(numbers) + " (on finishing)" * (self.path[0] == "reward")


def leaves_of(cls: type[Record], parts: tuple[str, ...], old: Any, path: Path = ()) -> Iterator[Leaf]:
    for name, about in described_fields(cls).items():
        shape, was = shape_of_field(cls, name), getattr(old, name, None)
        if record_classes(shape) == (simulation.Answer,):
            answers = [None] * _NEW_ANSWERS if was is None else was
            for index, each in enumerate(answers) if name in parts else ():
                yield from leaves_of(simulation.Answer, ("effects",), each, (*path, name, index))
        elif shape is not Comparison and isinstance(shape, type) and issubclass(shape, Record):
            yield from leaves_of(shape, (), was, (*path, name)) if name in parts else ()
        elif _is_asked(cls, name, parts, was):
            yield Leaf((*path, name), about, shape, cls.model_fields[name].default is None)


def _is_asked(cls: type[Record], name: str, parts: tuple[str, ...], was: Any) -> bool:
    if cls is simulation.Effects:
        return name in _USUAL_EFFECTS or was is not None
    if name.startswith("follow_up") or (cls, name) == (simulation.Answer, "requires"):
        return was is not None
    return name not in ("exit", "id") and (name not in ("stats", "resources") or "guest" in parts)
