"""A tester's run through a game: a timeline to step back along, which is replayed after each edit."""

from dataclasses import dataclass, replace
from typing import Self

from storyproof.base.errors import StoryproofError
from storyproof.model.content import Content
from storyproof.model.records import Scalar
from storyproof.play.replay import LoadedDice
from storyproof.runtime.game import GameState, advance_with, with_value
from storyproof.runtime.playthrough import Playthrough


@dataclass(frozen=True)
class Chose:
    action: str
    # Where it was chosen, if that is known. The same id at another node is another choice.
    node: str | None = None
    # The outcomes that its first random nodes are forced to.
    rolls: tuple[int, ...] = ()


@dataclass(frozen=True)
class SetByHand:
    name: str
    value: Scalar


Event = Chose | SetByHand


@dataclass(frozen=True)
class Run:
    seed: str
    # Where it starts, in the kind's own terms. None for the game's own start.
    start_node: str | None = None
    start_rolls: tuple[int, ...] = ()
    # Events that an edit has blocked are kept, in case the edit is undone.
    events: tuple[Event, ...] = ()
    # The start, then the state after each event that could happen.
    states: tuple[GameState, ...] = ()
    # Why the next event could not happen.
    blocked: str | None = None
    # How many events the tester has gone back to. None follows the newest.
    cursor: int | None = None

    @property
    def position(self) -> int:
        last = len(self.states) - 1
        return last if self.cursor is None else min(self.cursor, last)

    @property
    def state(self) -> GameState:
        return self.states[self.position]

    @property
    def past(self) -> tuple[Event, ...]:
        return self.events[: self.position]

    @property
    def is_hand_set(self) -> bool:
        return self.start_node is not None or any(isinstance(event, SetByHand) for event in self.past)

    def go_to(self, position: int) -> Self:
        return replace(self, cursor=None if position >= len(self.events) else max(position, 0))

    def take(self, action: str) -> Self:
        """The choice that was made here before goes on along the timeline. Another starts a branch."""
        ahead = self.events[self.position] if self.position < len(self.states) - 1 else None
        if isinstance(ahead, Chose) and ahead.action == action:
            return self.go_to(self.position + 1)
        return self.then(Chose(action, getattr(self.state.inner, "node", None)))

    def then(self, event: Event) -> Self:
        after, states = state_after(self.state, event), self.states[: self.position + 1]
        run = replace(self, events=(*self.past, event), cursor=None)
        if isinstance(after, str):
            return replace(run, states=states, blocked=after)
        return replace(run, states=(*states, after), blocked=None)

    def ways_taken(self) -> list[tuple[str, int]]:
        return [
            (move.before.node, move.way)
            for state in self.states[: self.position + 1]
            for move in state.inner.moves
        ]

    def renamed(self, old: str, new: str) -> "Run":
        events = tuple(
            replace(event, node=new) if isinstance(event, Chose) and event.node == old else event
            for event in self.events
        )
        return replace(self, start_node=new if self.start_node == old else self.start_node, events=events)

    def with_variable_renamed(self, old: str, new: str) -> "Run":
        events = (
            replace(event, name=new) if isinstance(event, SetByHand) and event.name == old else event
            for event in self.events
        )
        return replace(self, events=tuple(events))

    def replayed_on(self, content: Content) -> Self:
        """The same events on content that passes Tier 1, as far as they can still happen."""
        raise NotImplementedError

    def as_playthrough(self, content: Content) -> Playthrough:
        """The playthrough ends at the tester's current position."""
        raise NotImplementedError


def state_after(state: GameState, event: Event) -> GameState | str:
    """The next state, or why there is none."""
    try:
        if isinstance(event, SetByHand):
            return with_value(state, event.name, event.value)
        if event.node is not None and event.node != state.inner.node:
            return "The story now goes another way."
        step = advance_with(state, event.action, LoadedDice(state.seed, state.next_stream, event.rolls))
    except StoryproofError as error:
        return str(error)
    return step.rejection.message if step.rejection else step.state
