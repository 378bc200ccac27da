"""A kind's texts as a translator needs them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from storyproof.model.content import Place
from storyproof.model.findings import Finding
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
            [f"{self.scene}: {self.role}", *speaker, *(f"Comes after {lead}" for lead in self.leads_here)]
        )


@dataclass(frozen=True)
class Printable:
    """A variable that a text may print, or choose its words by."""

    # A set's is its members.
    initial: Scalar | tuple[str, ...]
    # Each value as a selector spells it, with the key of its label if it has one. A number has none.
    values: dict[str, str | None]
    low: int | None = None
    high: int | None = None
    label_key: str = ""
    # A plural or a select can choose by it, which none can by a text or a set.
    has_forms: bool = True


class Texts(Protocol):
    """One version of a campaign's records, as translating needs them."""

    # Whether its texts may have variations and conditional words.
    has_alternatives: bool = False
    printable: Mapping[str, Printable]

    @property
    def variables(self) -> Mapping[str, Printable]:
        """All that a text may choose its words by, hidden ones too."""
        return self.printable

    @property
    def phrases(self) -> Mapping[str, str]:
        """The key of each phrase's text."""
        return {}

    def lines(self) -> Iterable[SourceLine]:
        """Each use of a text, in the order that a player might meet them."""

    def scene(self, place: Place) -> str: ...

    def context(self, place: Place, strings: Mapping[str, str]) -> LineContext: ...

    def leads_to(self, place: Place, strings: Mapping[str, str]) -> tuple[str, ...]: ...

    def errors(self, text: str, place: Place) -> Iterable[Finding]:
        """Why this text could not be played as a translation of the line at that place."""
