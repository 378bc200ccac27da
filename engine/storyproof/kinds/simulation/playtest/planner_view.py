"""A game as a tester's planner lays it out: each thing once, with what it does and how much is planned."""

from functools import cached_property
from typing import NamedTuple

from storyproof.kinds.simulation.actions import ADD, REMOVE, Move
from storyproof.kinds.simulation.overrides import settable
from storyproof.kinds.simulation.plan import BANK_VERBS, planner_for
from storyproof.kinds.simulation.rules import SimulationRules
from storyproof.kinds.simulation.state import Cause, ReportLine, SimulationState, Values
from storyproof.kinds.simulation.view import Option, repeated_plan
from storyproof.kinds.simulation.week import until_events
from storyproof.model.records import Scalar
from storyproof.runtime.game import GameState

# What the report never says, and so has no words for.
_LABELS = {"resentment": "Resentment ({})", "done": "Times done: {}", "seen": "Times seen: {}"}
_HOW_OFTEN = dict.fromkeys(("buy", "repair", "move"), " a week") | {"apply": " a shift"}


class OfferedOption(NamedTuple):
    option: Option
    # What a player could see it do.
    effects: str
    planned: int
    # How many more would fit.
    room: int

    def adding(self, count: int = 1) -> str:
        entry = self.option.entry
        return Move(ADD, entry._replace(count=entry.count * count)).id

    @property
    def removing(self) -> str:
        return Move(REMOVE, self.option.entry).id


class Settable(NamedTuple):
    # As a playtest's edits have it.
    name: str
    field: str
    table: str
    label: str
    value: Scalar
    is_hidden: bool


class PlannerView:
    def __init__(self, game: GameState) -> None:
        rules = game.campaign.rules
        assert isinstance(rules, SimulationRules)
        self.state: SimulationState = game.inner
        self.book, self.teller, self.viewer = rules.book, rules.teller, rules.viewer(self.state)
        self._planner = planner_for(self.book, self.state)

    @property
    def can_repeat(self) -> bool:
        return not self.state.plan and bool(repeated_plan(self.book, self.state))

    @cached_property
    def foreseen(self) -> Values:
        """As the plan would leave them, before any event. Hidden values are among them."""
        return (
            self.state.values
            if self.state.events or self.state.outcome
            else until_events(self._planner).values
        )

    def running_low(self) -> list[str]:
        """The names of the needs that the plan would leave low."""
        return [
            self.teller.name("needs", key)
            for key, need in self.book.needs.items()
            if self.foreseen[f"var.{key}"] < need.record.low
        ]

    def offers(self) -> list[OfferedOption]:
        options = self.viewer.options()
        return [
            self._offered(option)
            for option in options
            if option.entry.verb in BANK_VERBS or option.entry.count == 1
        ]

    def _offered(self, option: Option) -> OfferedOption:
        planner, (verb, key, _) = self._planner, option.entry
        if (subject := planner.subject(verb, key)) is None:
            return OfferedOption(option, "", 0, int(not option.reason))
        doing, room = subject.doing, 0
        changes = {"money": doing.money} | {
            field: by for field, by in doing.shifts if not self.book.fields[field].is_hidden
        }
        told = self.teller.told(
            ReportLine(Cause("drift"), {} if verb == "quit" else changes), self.state.values
        )
        while not planner.refusal(verb, key, room + 1):
            room += 1
        parts = [", ".join(told.changes) + _HOW_OFTEN.get(verb, "")] * bool(told.changes)
        if verb == "study":
            taken = self.state.values[f"lessons.{key}"]
            parts.insert(0, f"Lesson {taken + 1} of {self.book.courses[key].record.lessons}")
        return OfferedOption(option, ": ".join(parts), planner.counts.get((verb, key), 0), room)

    def plan(self) -> list[tuple[str, str]]:
        """Each line's words, and the action that takes it out."""
        return [
            (self.viewer.title(entry), Move(REMOVE, entry._replace(count=0)).id) for entry in self.state.plan
        ]

    def ending(self) -> tuple[str, str]:
        """The title and the writer's text of a game that is over."""
        teller, settings, outcome = self.teller, self.book.settings, self.state.outcome
        assert outcome
        if outcome.failure:
            key = self.book.failures[outcome.failure].record.description_key
            return teller.name("failures", outcome.failure), teller.prose(key, self.state.values)
        key = settings.won_key if outcome.is_won else settings.out_of_time_key
        return teller.say(outcome.id), teller.prose(key, self.state.values)

    def settables(self) -> list[Settable]:
        """This includes hidden values, so it must never be shown to a player."""
        found = []
        for name, field in settable(self.book).items():
            reading, prefix = self.book.fields[field], field.partition(".")[0]
            label = (
                _LABELS[prefix].format(self.teller.name(reading.table, reading.key))
                if prefix in _LABELS
                else self.teller.label(field)
            )
            value = type(reading.initial)(self.state.values[field])
            found.append(Settable(name, field, reading.table, label, value, reading.is_hidden))
        return found
