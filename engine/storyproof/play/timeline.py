"""A tester's run through a game: a timeline to step back along, which is replayed after each edit."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from storyproof.base.errors import StoryproofError
from storyproof.expressions.value_types import Held
from storyproof.model.content import Content
from storyproof.play.replay import LoadedDice
from storyproof.runtime.game import GameState, advance_with, with_value
from storyproof.runtime.kind import HOST_ENTER, Action
from storyproof.runtime.playthrough import Playthrough


@dataclass(frozen=True)
class Chose:
    action: str
    # Where it was chosen, if that is known. The same id at another node is another choice.
    node: str | None = None
    # The outcomes that its first rolls are forced to.
    rolls: tuple[int, ...] = ()
    # A typed answer, or what the host game does.
    params: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def at(cls, state: GameState, action: Action) -> "Chose":
        """The host game may act anywhere, so its actions are tied to no node."""
        node = None if action.is_hosts else getattr(state.inner, "node", None)
        return cls(action.id, node, (), action.params)

    @property
    def as_action(self) -> Action:
        return Action(self.action, self.params)

    def with_node_renamed(self, old: str, new: str) -> "Chose":
        if self.action == HOST_ENTER and self.params.get("node") == old:
            return replace(self, params={"node": new})
        # The id of a shared choice starts with that of the node where it was written.
        action = new + self.action.removeprefix(old) if self.action.startswith(f"{old}/") else self.action
        return replace(self, action=action, node=new if self.node == old else self.node)


@dataclass(frozen=True)
class SetByHand:
    name: str
    value: Held


Event = Chose | SetByHand


def variable_set_by(event: Event) -> str | None:
    """The variable, if all that the event does is to set one, by hand or as the host game."""
    if isinstance(event, SetByHand):
        return event.name
    return str(event.params.get("name")) if event.as_action.is_host_set else None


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

    def take(self, action: str | Action) -> Self:
        """The choice that was made here before goes on along the timeline. Another starts a branch."""
        action = Action(action) if isinstance(action, str) else action
        ahead = self.events[self.position] if self.position < len(self.states) - 1 else None
        if isinstance(ahead, Chose) and ahead.as_action == action:
            return self.go_to(self.position + 1)
        return self.then(Chose.at(self.state, action))

    def then(self, event: Event) -> Self:
        after, states = state_after(self.state, event), self.states[: self.position + 1]
        run = replace(self, events=(*self.past, event), cursor=None)
        if isinstance(after, str):
            return replace(run, states=states, blocked=after)
        return replace(run, states=(*states, after), blocked=None)

    def renamed(self, old: str, new: str) -> "Run":
        events = tuple(
            event.with_node_renamed(old, new) if isinstance(event, Chose) else event for event in self.events
        )
        return replace(self, start_node=new if self.start_node == old else self.start_node, events=events)

    def with_variable_renamed(self, old: str, new: str) -> "Run":
        def follow(event: Event) -> Event:
            if variable_set_by(event) != old:
                return event
            if isinstance(event, SetByHand):
                return replace(event, name=new)
            return replace(event, params={**event.params, "name": new})

        return replace(self, events=tuple(map(follow, self.events)))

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
        step = advance_with(state, event.as_action, LoadedDice(state.seed, state.next_stream, event.rolls))
    except StoryproofError as error:
        return str(error)
    return step.rejection.message if step.rejection else step.state
