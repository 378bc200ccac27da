"""What a kind gives to the replaying of playtests. A kind implements this in its `playtest/replays.py`."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol, cast

from storyproof.base.errors import StoryproofError
from storyproof.model.content import Content, Place
from storyproof.registry import load_part
from storyproof.runtime.game import Campaign, GameState, Step
from storyproof.runtime.playthrough import Playthrough


class StepDifference(NamedTuple):
    # The first tick that differs, in a kind that has ticks.
    tick: int | None
    words: str


class Replays(Protocol):
    def prepare(self, campaign: Campaign, playthrough: Playthrough) -> Campaign:
        """The campaign as a tester plays it. Raises `StoryproofError` for a playthrough of another kind."""
        if playthrough.script:
            raise StoryproofError("A script is for a world, and this is none.")
        return campaign

    def last_steps(self, state: GameState, playthrough: Playthrough, pulse: Callable[[], None]) -> list[Step]:
        """The steps that follow the playthrough's actions, such as that of a script."""
        return []

    def step_difference(
        self, content: Content, number: int, wanted: Any, found: dict[str, Any]
    ) -> StepDifference | None:
        """How a position differs from the one in the playtest's file, which may hold anything."""

    def coverage_totals(self, content: Content) -> tuple[int, int]:
        """How many nodes and choices there are to cover."""
        return 0, 0

    def coverage(self, content: Content, steps: Sequence[Step]) -> tuple[Iterable[str], Iterable[Place]]:
        """The nodes that these steps entered, and where the choices that they took were written."""
        return (), ()


def replays_of(kind_id: str) -> Replays:
    return cast(Replays, load_part(kind_id, "playtest.replays"))


def at_step(number: int, words: str | None) -> StepDifference | None:
    return StepDifference(None, f"{f'Step {number}' if number else 'The start'}: {words}") if words else None
