"""A tester's run through a story, in which any roll can be forced to go a certain way."""

from dataclasses import replace
from typing import Self

from storyproof.base.errors import StoryproofError
from storyproof.kinds.story.edits.card_rows import rows_taken
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Content
from storyproof.model.envelope import RESKINS
from storyproof.narrative.state import Move
from storyproof.play.replay import LoadedDice
from storyproof.play.timeline import Chose, Event, Run, SetByHand, state_after
from storyproof.runtime.game import START_STREAM, start_with
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import HandEdit, Playthrough
from storyproof.validation.validator import campaign_from_checked


class StoryRun(Run):
    def replayed_on(self, content: Content) -> Self:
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
        """If any roll was forced, all are listed."""
        actions: list[Action] = []
        edits = []
        for event in self.past:
            if isinstance(event, Chose):
                actions.append(event.as_action)
            else:
                edits.append(HandEdit(len(actions), event.name, event.value))
        is_forced = self.start_rolls or any(isinstance(event, Chose) and event.rolls for event in self.past)
        rolls = (
            (roll.way for position in range(self.position + 1) for roll in rolls_at(self, position))
            if is_forced
            else ()
        )
        start_at = self.start_node if self.start_node in content[NODES] else None
        return Playthrough(
            self.seed, tuple(actions), tuple(rolls), None, start_at, tuple(edits), tuple(content[RESKINS])
        )


def rolled(run: Run, content: Content, number: int, outcome: int) -> Run:
    """The run with one of its last step's rolls forced to go another way."""
    rolls = (*(roll.way for roll in rolls_at(run, run.position)[:number]), outcome)
    last = run.past[-1] if run.position else None
    if not isinstance(last, Chose):
        return replace(run, start_rolls=rolls, events=(), cursor=None).replayed_on(content)
    return run.go_to(run.position - 1).then(replace(last, rolls=rolls))


def rolls_at(run: Run, position: int) -> list[Move]:
    """The moves of a step that chance decided."""
    return [move for move in run.states[position].inner.moves if move.is_roll]


def ways_taken(content: Content, run: Run) -> list[tuple[str, int]]:
    """Gives the node and the card's row of each link that the run has followed."""
    moves = (move for state in run.states[: run.position + 1] for move in state.inner.moves)
    return list(rows_taken(content, moves))


def run_of(content: Content, playthrough: Playthrough) -> StoryRun:
    """It stops at the first action that is refused. Raises `StoryproofError` if it cannot even start."""
    seed, rolls = playthrough.seed, playthrough.rolls
    dice = LoadedDice(seed, START_STREAM, rolls)
    state = start_with(campaign_from_checked(content), seed, dice, playthrough.start_at)
    run, rolls = StoryRun(seed, playthrough.start_at, rolls[: dice.used]), rolls[dice.used :]
    events: list[Event] = []
    for count in range(len(playthrough.actions) + 1):
        events += [SetByHand(edit.name, edit.value) for edit in playthrough.edits if edit.after == count]
        events += [
            Chose(action.id, params=action.params) for action in playthrough.actions[count : count + 1]
        ]
    states = [state]
    for index, event in enumerate(events):
        if isinstance(event, Chose):
            event = replace(Chose.at(state, event.as_action), rolls=rolls)
        if isinstance(after := state_after(state, event), str):
            return replace(run, events=tuple(events), states=tuple(states), blocked=after)
        if isinstance(event, Chose):
            used = sum(move.is_roll for move in after.inner.moves)
            events[index], rolls = replace(event, rolls=rolls[:used]), rolls[used:]
        states.append(state := after)
    return replace(run, events=tuple(events), states=tuple(states))
