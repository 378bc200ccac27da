"""What a kind of game gives the core. A kind is engine code; a campaign is data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from storyproof.core.content import Content
from storyproof.core.findings import Finding
from storyproof.core.progress import Progress
from storyproof.core.reasons import Rejection
from storyproof.core.records import Scalar
from storyproof.core.rng import Dice
from storyproof.core.tablejson import Tables
from storyproof.core.view import View

S = TypeVar("S")


@dataclass(frozen=True)
class Action:
    id: str
    params: Mapping[str, Any] = field(default_factory=dict)


class Rules(Protocol[S]):
    """One campaign, ready to play. Every method is pure, and a state is never changed in place."""

    def start(self, dice: Dice, at: str | None = None) -> S | Rejection:
        """Only a tester's tools say where. A place that does not exist raises `ContentError`."""

    def with_value(self, state: S, name: str, value: Scalar) -> S:
        """For a tester's tools. A value that does not fit raises `ContentError`."""

    def advance(self, state: S, action: Action, dice: Dice) -> S | Rejection: ...

    def has_ended(self, state: S) -> bool: ...

    def view(self, state: S) -> View: ...

    def snapshot(self, state: S) -> dict[str, Any]:
        """The whole state as JSON."""

    def position(self, state: S) -> dict[str, Any]:
        """What a replay records after each step, as JSON."""


class Kind(Protocol):
    id: str

    def read(self, raw: Any, where: str, progress: Progress) -> Tables:
        """The tables of a file's `content`. Raises `FileError`, starting with `where`, only if it must."""

    def write(self, content: Content) -> Any: ...

    def fits_base_format(self, content: Content) -> bool:
        """Whether other players of format version 2 would play it the same."""

    def check(self, content: Content, tier: int) -> list[Finding]: ...

    def rules(self, content: Content) -> Rules[Any]:
        """Only for content with no Tier 1 errors."""
