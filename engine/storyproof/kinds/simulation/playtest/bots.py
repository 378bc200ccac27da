"""Players of several styles. They know the content's numbers, and none of its ids."""

from collections.abc import Iterator

from storyproof.base.rng import stream
from storyproof.kinds.simulation.events import answer_refusal
from storyproof.kinds.simulation.plan import BANK_VERBS, VERB_TABLES, Planner
from storyproof.kinds.simulation.playtest.bot_goals import BotKnowledge, FieldGoal
from storyproof.kinds.simulation.playtest.careful_bot import CarefulWeek
from storyproof.kinds.simulation.rulebook import CompiledRecord
from storyproof.kinds.simulation.schema import Answer
from storyproof.kinds.simulation.state import SimulationState

STYLES = {
    "random": "Random",
    "greedy": "Greedy for money",
    "studious": "Studious",
    "goal_seeking": "Goal-seeking",
}
_RANDOM_TRIES = 12
_RICHES = ("money", "savings", "worth")


class Bot:
    def __init__(self, lore: BotKnowledge, style: str, seed: str) -> None:
        self._lore, self._book, self._style = lore, lore.book, style
        self._chance = stream(seed, "bot")
        self._wanted: dict[str, int] = {}
        self._options = [
            (verb, key)
            for verb, table in VERB_TABLES.items()
            for key in (getattr(self._book, table) if table else [""])
        ]

    def plan(self, state: SimulationState) -> Planner:
        planner = Planner(self._book, state)
        if self._style == "random":
            self._at_random(planner)
        else:
            steps, self._wanted = self._lore.steps(list(self._aims(state)), state.values)
            CarefulWeek(self._lore, planner, self._style, self._wanted).plan(steps)
        return planner

    def _at_random(self, planner: Planner) -> None:
        below = self._chance.below
        for _ in range(below(planner.terms("work", "").most + 3)):
            planner.add("work")
        for _ in range(_RANDOM_TRIES):
            verb, key = self._options[below(len(self._options))]
            sum_ = 1 + below(min(10 * self._lore.hourly, 10**9)) if verb in BANK_VERBS else 1
            if verb != "quit" or not below(5):
                planner.add(verb, key, sum_)

    def _aims(self, state: SimulationState) -> Iterator[FieldGoal]:
        lore, is_seeking = self._lore, self._style == "goal_seeking"
        yield from lore.cautions if self._style != "greedy" else ()
        if self._style == "studious":
            left = [key for key in self._book.courses if not state.values[f"course.{key}"]]
            yield from (FieldGoal(f"course.{key}", 1, 1) for key in left)
        elif is_seeking:
            yield from lore.goals
            wants_riches = any(aim.field in _RICHES and not aim.is_met(state.values) for aim in lore.goals)
            # A better job must have time to pay for what it takes to get.
            if wants_riches and lore.jobs and 3 * state.week < 2 * self._book.settings.weeks:
                yield FieldGoal("wage", 1, lore.jobs[0].record.wage)

    def answer(self, state: SimulationState) -> CompiledRecord[Answer]:
        answers = self._book.answers[state.events[0]].values()
        able = [record for record in answers if not answer_refusal(record, state.values)]
        if self._style == "random" or (self._style != "goal_seeking" and not self._chance.below(4)):
            return able[self._chance.below(len(able))]
        return max(able, key=lambda record: self._merit(record, state))

    def _merit(self, answer: CompiledRecord[Answer], state: SimulationState) -> float:
        """The merit is measured in hours."""
        doing, hourly, fields = answer.doing, self._lore.hourly, self._book.fields
        merit = (doing.money - (answer.record.price or 0)) / hourly
        if doing.job is not None:
            pays = [self._book.jobs[key].record.wage if key else 0 for key in (doing.job, state.job)]
            merit += 20 * (pays[0] - pays[1]) / hourly
        for field, amount in doing.shifts:
            if field == "debt":
                merit -= amount / hourly
            elif self._style != "greedy":
                is_good = fields[field].table in ("needs", "people") and not fields[field].is_hidden
                worth = self._wanted.get(field, 0) * 0.6 + is_good * 0.2
                merit += 100 * amount * worth / max(fields[field].high - fields[field].low, 1)
        return merit
