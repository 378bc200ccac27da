"""A kind's texts as a translator needs them."""

from dataclasses import dataclass
from typing import NamedTuple

from storyproof.model.content import Place
from storyproof.model.records import Scalar


class SourceLine(NamedTuple):
    key: str
    # Where its key first stands. None for a text that no record uses.
    place: Place | None = None
    has_placeholders: bool = False


@dataclass(frozen=True)
class LineContext:
    scene: str
    role: str
    speaker: str | None = None
    leads_here: tuple[str, ...] = ()

    def __str__(self) -> str:
        speaker = [f"Said by {self.speaker}"] if self.speaker else []
        return "\n".join(
            [f"{self.scene}: {self.role}", *speaker, *(f"Comes after {each}" for each in self.leads_here)]
        )


@dataclass(frozen=True)
class Printable:
    """A variable that a text may print, or choose its words by."""

    initial: Scalar
    # Empty for a number. Else each value as a selector spells it, with the key of its label if it has one.
    values: dict[str, str | None]
    low: int | None = None
    high: int | None = None
    label_key: str = ""
