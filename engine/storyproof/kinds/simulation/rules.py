"""A simulation, ready to play."""

from typing import Any

from storyproof.base.errors import ContentError
from storyproof.base.rng import Dice
from storyproof.expressions.value_types import Held
from storyproof.kinds.simulation import overrides
from storyproof.kinds.simulation.actions import ADD, ANSWER, CLEAR, END_WEEK, REPEAT, Move, read_action
from storyproof.kinds.simulation.events import answer_refusal, give_answer
from storyproof.kinds.simulation.migration import migrated
from storyproof.kinds.simulation.plan import BANK_VERBS, Planner, in_order, planner_for
from storyproof.kinds.simulation.reports import ReportWriter
from storyproof.kinds.simulation.rulebook import Rulebook
from storyproof.kinds.simulation.snapshots import load_state, save_state
from storyproof.kinds.simulation.state import LedgerEntry, SimulationState
from storyproof.kinds.simulation.view import Viewer, repeated_plan
from storyproof.kinds.simulation.vocabulary import ACCOUNTS
from storyproof.kinds.simulation.week import end_week
from storyproof.model.content import Content
from storyproof.model.envelope import Migration
from storyproof.runtime.action_forms import Form, Option, Param
from storyproof.runtime.kind import Action
from storyproof.runtime.rejections import Rejection, rejection
from storyproof.runtime.view import View


class SimulationRules:
    """Its chance goes by the week, so changing one's mind about a plan changes nothing else."""

    counts_actions = False

    def __init__(self, content: Content) -> None:
        self.book = Rulebook(content)
        self.teller = ReportWriter(self.book)

    def start(self, dice: Dice, at: str | None = None) -> SimulationState:
        """`at` is the number of a week."""
        return overrides.first_state(self.book, dice.seed_of_its_own(), at)

    def with_value(self, state: SimulationState, name: str, value: Held) -> SimulationState:
        if isinstance(value, tuple):
            raise ContentError("No value of a simulation is a list.")
        return overrides.with_value(self.book, state, name, value)

    def advance(self, state: SimulationState, action: Action, dice: Dice) -> SimulationState | Rejection:
        move = read_action(action)
        after = move if isinstance(move, str) else self._after(state, move)
        return rejection(after) if isinstance(after, str) else after

    def _after(self, state: SimulationState, move: Move) -> SimulationState | str:
        if move.name == ANSWER:
            if not state.events:
                return "nothing_to_answer"
            if (answer := self.book.answers[state.events[0]].get(move.entry.id)) is None:
                return "invalid_params"
            return answer_refusal(answer, state.values) or give_answer(self.book, state, answer)
        if state.events:
            return "answer_first"
        if move.name == END_WEEK:
            return end_week(planner_for(self.book, state))
        plan = self._replanned(state, move)
        return plan if isinstance(plan, str) else state._replace(plan=plan, told=len(state.report))

    def _replanned(self, state: SimulationState, move: Move) -> tuple[LedgerEntry, ...] | str:
        if move.name == CLEAR:
            return ()
        if move.name == REPEAT:
            return repeated_plan(self.book, state) or "not_possible"
        if move.name == ADD:
            planner = planner_for(self.book, state)
            return planner.add(*move.entry) or tuple(in_order(planner.plan))
        counts, (verb, key, count) = {entry[:2]: entry.count for entry in state.plan}, move.entry
        if counts.get((verb, key), 0) < max(count, 1):
            return "not_planned"
        counts[verb, key] -= count or counts[verb, key]
        plan = tuple(LedgerEntry(*what, left) for what, left in counts.items() if left)
        # The rest may have been paid for by a loan that is now taken out.
        return Planner(self.book, state).add_all(plan) or plan

    def has_ended(self, state: SimulationState) -> bool:
        return state.outcome is not None

    def viewer(self, state: SimulationState) -> Viewer:
        """The parts of the view, for a client that lays them out itself."""
        return Viewer(self.book, self.teller, state)

    def view(self, state: SimulationState, seed: str) -> View:
        return self.viewer(state).view()

    def forms(self, state: SimulationState) -> tuple[Form, ...]:
        """The view offers only a few sums at the bank, and this any other."""
        planner = planner_for(self.book, state)
        verbs = [] if state.events else [verb for verb in BANK_VERBS if not planner.refusal(verb)]
        options = tuple(Option(verb, self.teller.say(verb, amount="…")) for verb in verbs)
        return (Form(ADD, (Param("what", options=options), Param("count", "in cents"))),) if options else ()

    def snapshot(self, state: SimulationState) -> dict[str, Any]:
        return save_state(state)

    def restore(self, snapshot: Any) -> SimulationState:
        return load_state(self.book, snapshot)

    def migrate(self, snapshot: Any, migration: Migration, dice: Dice) -> SimulationState:
        return migrated(self.book, snapshot, migration.variable_map or {}, migration.achievement_map or {})

    def summary(self, state: SimulationState) -> dict[str, Any]:
        return {
            "outcome": state.outcome and state.outcome.id,
            "job": state.job,
            "home": state.home,
            "achievements": list(state.achievements),
            "variables": {
                field: state.values[field]
                for field in self.book.readings
                if not field.startswith(("job.", "home."))
            },
        }

    def position(self, state: SimulationState) -> dict[str, Any]:
        """A step that only changes the plan records little, which keeps a year's playtest small."""
        if state.plan:
            return {"week": state.week}
        accounts = {name: state.values[name] for name in ACCOUNTS if state.values[name] or name == "money"}
        return {"week": state.week, **accounts, **({"event": state.events[0]} if state.events else {})}
