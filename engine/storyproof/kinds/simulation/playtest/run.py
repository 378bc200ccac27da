"""A tester's run through a simulation, on the same timeline as a story's."""

from dataclasses import dataclass, replace

from storyproof.base.rng import Dice
from storyproof.kinds.simulation.actions import read_action
from storyproof.kinds.simulation.edits.playtests import renamed
from storyproof.kinds.simulation.schema import SETTINGS
from storyproof.kinds.simulation.state import SimulationState
from storyproof.kinds.simulation.vocabulary import fields_about
from storyproof.model.content import Content, Place
from storyproof.model.envelope import RESKINS
from storyproof.play.timeline import Chose, Event, Run, SetByHand, state_after
from storyproof.runtime.game import START_STREAM, start_with
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import HandEdit, Playthrough
from storyproof.validation.validator import campaign_from_checked


@dataclass(frozen=True)
class WeeksRun(Run):
    """Its `start_node` is a week's number. `WeeksRun(seed).replayed_on(content)` starts one."""

    def replayed_on(self, content: Content) -> "WeeksRun":
        week, last = self.start_node, content.one(SETTINGS).weeks
        if week and week.isascii() and week.isdigit() and len(week) < 6:
            week = str(min(int(week), last))
        states = [start_with(campaign_from_checked(content), self.seed, Dice(self.seed, START_STREAM), week)]
        blocked = None
        for event in self.events:
            if isinstance(after := state_after(states[-1], event), str):
                blocked = after
                break
            states.append(after)
        return replace(self, start_node=week, states=tuple(states), blocked=blocked)

    def as_playthrough(self, content: Content) -> Playthrough:
        actions, edits = list[Action](), list[HandEdit]()
        for event in self.past:
            if isinstance(event, SetByHand):
                edits.append(HandEdit(len(actions), event.name, event.value))
            else:
                actions.append(Action(event.action))
        packs = tuple(content[RESKINS])
        return Playthrough(
            self.seed, tuple(actions), start_at=self.start_node, edits=tuple(edits), packs=packs
        )

    @property
    def hand_set_start(self) -> int:
        """The position after what was set by hand before anything was played."""
        events = self.events[: len(self.states) - 1]
        return next((at for at, event in enumerate(events) if isinstance(event, Chose)), len(events))

    def with_record_renamed(self, place: Place, new: str) -> "WeeksRun":
        fields = dict(zip(fields_about(place.table, place.key), fields_about(place.table, new), strict=True))
        whole = replace(self, states=self.states[:1] * (len(self.events) + 1), cursor=None)
        return replace(self, events=_events(renamed(whole.as_playthrough(Content({})), place, new, fields)))

    def week_starts(self) -> list[tuple[int, SimulationState]]:
        """Up to where the tester stands: each week's first position and state, and the game's last."""
        firsts: dict[tuple[int, bool], tuple[int, SimulationState]] = {}
        for position, state in enumerate(self.states[: self.position + 1]):
            firsts.setdefault((state.inner.week, state.ended), (position, state.inner))
        return list(firsts.values())


def _events(playthrough: Playthrough) -> tuple[Event, ...]:
    events: list[Event] = []
    for count, action in enumerate((*playthrough.actions, None)):
        events += [SetByHand(edit.name, edit.value) for edit in playthrough.edits if edit.after == count]
        if action:
            move = read_action(action)
            events.append(Chose(action.id if isinstance(move, str) else move.id))
    return tuple(events)


def weeks_run_of(content: Content, playthrough: Playthrough) -> WeeksRun:
    """It stops at the first action that is refused. Raises `StoryproofError` if it cannot even start."""
    return WeeksRun(playthrough.seed, playthrough.start_at, events=_events(playthrough)).replayed_on(content)
