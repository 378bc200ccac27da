"""A tester's run through a story: a timeline that can be gone back along, and that outlives edits."""

from dataclasses import dataclass, replace
from typing import Self

from storyproof.base.errors import StoryproofError
from storyproof.kinds.story.schema import NODES, RandomNode
from storyproof.model.content import Content
from storyproof.model.envelope import RESKINS
from storyproof.model.records import Scalar
from storyproof.play.replay import LoadedDice
from storyproof.runtime.game import START_STREAM, GameState, advance_with, start_with, with_value
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import HandEdit, Playthrough
from storyproof.validation.validator import campaign_from_checked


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
    # None for the story's own start.
    start_node: str | None = None
    start_rolls: tuple[int, ...] = ()
    # Those that an edit has blocked stay, in case it is undone.
    events: tuple[Event, ...] = ()
    # The start, then the state after each event that could happen.
    states: tuple[GameState, ...] = ()
    # Why the next one could not.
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
        return self.start_node is not None or any(isinstance(each, SetByHand) for each in self.past)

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

    def rolled(self, content: Content, number: int, outcome: int) -> "Run":
        """With one of the last step's random nodes forced to go another way."""
        rolls = (*(way for _, way in self.rolls_at(content, self.position)[:number]), outcome)
        last = self.past[-1] if self.position else None
        if not isinstance(last, Chose):
            return replace(self, start_rolls=rolls, events=(), cursor=None).replayed_on(content)
        return self.go_to(self.position - 1).then(replace(last, rolls=rolls))

    def rolls_at(self, content: Content, position: int) -> list[tuple[str, int]]:
        """Each random node that a step went through, with the outcome that it took."""
        moves = self.states[position].inner.moves
        return [
            (move.before.node, move.way)
            for move in moves
            if isinstance(content[NODES][move.before.node], RandomNode)
        ]

    def ways_taken(self) -> list[tuple[str, int]]:
        return [
            (move.before.node, move.way)
            for state in self.states[: self.position + 1]
            for move in state.inner.moves
        ]

    def renamed(self, old: str, new: str) -> "Run":
        events = tuple(
            replace(each, node=new) if isinstance(each, Chose) and each.node == old else each
            for each in self.events
        )
        return replace(self, start_node=new if self.start_node == old else self.start_node, events=events)

    def with_variable_renamed(self, old: str, new: str) -> "Run":
        events = (
            replace(each, name=new) if isinstance(each, SetByHand) and each.name == old else each
            for each in self.events
        )
        return replace(self, events=tuple(events))

    def replayed_on(self, content: Content) -> "Run":
        """The same events on content that passes Tier 1, as far as they can still happen."""
        start_node = self.start_node if self.start_node in content[NODES] else None
        campaign, rolls = campaign_from_checked(content), self.start_rolls
        try:
            states = [start_with(campaign, self.seed, LoadedDice(self.seed, START_STREAM, rolls), start_node)]
        except StoryproofError:
            if not rolls:
                raise
            return replace(self, start_rolls=()).replayed_on(content)
        for event in self.events:
            if isinstance(after := state_after(states[-1], event), str):
                return replace(self, states=tuple(states), blocked=after)
            states.append(after)
        return replace(self, states=tuple(states), blocked=None)

    def as_playthrough(self, content: Content) -> Playthrough:
        """As far as the tester has come. If any roll was forced, all are listed."""
        actions: list[Action] = []
        edits = []
        for event in self.past:
            if isinstance(event, Chose):
                actions.append(Action(event.action))
            else:
                edits.append(HandEdit(len(actions), event.name, event.value))
        is_forced = self.start_rolls or any(isinstance(each, Chose) and each.rolls for each in self.past)
        rolls = (
            (way for position in range(self.position + 1) for _, way in self.rolls_at(content, position))
            if is_forced
            else ()
        )
        start_at = self.start_node if self.start_node in content[NODES] else None
        return Playthrough(
            self.seed, tuple(actions), tuple(rolls), None, start_at, tuple(edits), tuple(content[RESKINS])
        )


def run_of(content: Content, playthrough: Playthrough) -> Run:
    """It stops at the first action that is refused. Raises `StoryproofError` if it cannot even start."""
    seed, rolls = playthrough.seed, playthrough.rolls
    dice = LoadedDice(seed, START_STREAM, rolls)
    state = start_with(campaign_from_checked(content), seed, dice, playthrough.start_at)
    run, rolls = Run(seed, playthrough.start_at, rolls[: dice.used]), rolls[dice.used :]
    events: list[Event] = []
    for count in range(len(playthrough.actions) + 1):
        events += [SetByHand(each.name, each.value) for each in playthrough.edits if each.after == count]
        events += [Chose(action.id) for action in playthrough.actions[count : count + 1]]
    states = [state]
    for index, event in enumerate(events):
        if isinstance(event, Chose):
            event = Chose(event.action, state.inner.node, rolls)
        if isinstance(after := state_after(state, event), str):
            return replace(run, events=tuple(events), states=tuple(states), blocked=after)
        if isinstance(event, Chose):
            used = sum(isinstance(content[NODES][move.before.node], RandomNode) for move in after.inner.moves)
            events[index], rolls = replace(event, rolls=rolls[:used]), rolls[used:]
        states.append(state := after)
    return replace(run, events=tuple(events), states=tuple(states))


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
