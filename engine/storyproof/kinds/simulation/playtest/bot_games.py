"""Whole games by bots, and what is counted of them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from storyproof.base.rng import Dice
from storyproof.kinds.simulation.actions import ADD, ANSWER, END_WEEK, Move
from storyproof.kinds.simulation.events import answer_refusal, give_answer
from storyproof.kinds.simulation.overrides import first_state
from storyproof.kinds.simulation.plan import Planner
from storyproof.kinds.simulation.playtest.bot_goals import BotKnowledge
from storyproof.kinds.simulation.playtest.bots import Bot
from storyproof.kinds.simulation.rulebook import Rulebook
from storyproof.kinds.simulation.state import LedgerEntry, SimulationState
from storyproof.kinds.simulation.week import end_week
from storyproof.model.content import Content, Place
from storyproof.model.envelope import RESKINS
from storyproof.runtime.game import START_STREAM
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import Playthrough

# A record that a game had in it: its table, its key, and the id of one of its answers or nothing.
Sighting = tuple[str, str, str]


@dataclass
class Tally:
    """Of one style's games. All of it adds up, so it cannot matter how the games were shared out."""

    runs: int = 0
    endings: Counter[str] = field(default_factory=Counter)
    # By week: the games that were won in it, those that lived it, and each field's sum at its end.
    wins: Counter[int] = field(default_factory=Counter)
    lived: Counter[int] = field(default_factory=Counter)
    sums: Counter[tuple[str, int]] = field(default_factory=Counter)
    # In how many games.
    goals_met: Counter[str] = field(default_factory=Counter)
    seen: Counter[Sighting] = field(default_factory=Counter)
    # For each ending, the number of the first game that came to it.
    firsts: dict[str, int] = field(default_factory=dict)

    @property
    def win_rate(self) -> float:
        return self.wins.total() / max(self.runs, 1)

    def take(self, other: "Tally") -> None:
        self.runs += other.runs
        for name in ("endings", "wins", "lived", "sums", "goals_met", "seen"):
            getattr(self, name).update(getattr(other, name))
        for ending, number in other.firsts.items():
            self.firsts[ending] = min(number, self.firsts.get(ending, number))

    def means(self, name: str) -> list[float]:
        """For each week from the first, among the games that lasted so long."""
        return [self.sums[name, week] / self.lived[week] for week in sorted(self.lived)]

    def shares(self, counts: Counter[int], weeks: int, so_far: bool = False) -> list[float]:
        totals = [counts[week] for week in range(1, weeks + 1)]
        return [
            (sum(totals[: at + 1]) if so_far else total) / max(self.runs, 1)
            for at, total in enumerate(totals)
        ]


def charted_fields(book: Rulebook) -> list[str]:
    return ["money", "worth", *(f"var.{key}" for key in book.needs)]


def game_seed(seed: str, number: int) -> str:
    return f"{seed}-{number}"


class BotTable:
    """One campaign, which must pass Tier 1, for bots to play."""

    def __init__(self, content: Content) -> None:
        self.book = Rulebook(content)
        self._lore, self._charted = BotKnowledge(self.book), charted_fields(self.book)

    def weeks(self, style: str, seed: str) -> Iterator[SimulationState]:
        """The state after each week. The plan and the answers are in its `last_plan` and its report."""
        book, bot = self.book, Bot(self._lore, style, seed)
        state = self._first_state(seed)
        while not state.outcome:
            state = end_week(bot.plan(state))
            while state.events:
                state = give_answer(book, state, bot.answer(state))
            yield state

    def _first_state(self, seed: str) -> SimulationState:
        return first_state(self.book, Dice(seed, START_STREAM).seed_of_its_own(), None)

    def is_won_idle(self, seed: str) -> bool:
        """Whether a player wins who plans nothing, and gives each event its first answer that is open."""
        book, state = self.book, self._first_state(seed)
        while not state.outcome:
            state = end_week(Planner(book, state))
            while state.events:
                answers = book.answers[state.events[0]].values()
                first = next(answer for answer in answers if not answer_refusal(answer, state.values))
                state = give_answer(book, state, first)
        return state.outcome.is_won

    def playthrough(self, style: str, seed: str) -> Playthrough:
        """The same game, as actions that anyone could take."""
        moves: list[Move] = []
        for state in self.weeks(style, seed):
            moves += [*(Move(ADD, entry) for entry in state.last_plan), Move(END_WEEK)]
            moves += [
                Move(ANSWER, LedgerEntry("", cause.answer)) for cause, _ in state.report if cause.answer
            ]
        actions = tuple(Action(move.id) for move in moves)
        return Playthrough(seed, actions, packs=tuple(self.book.content[RESKINS]))

    def tally(self, style: str, seed: str, numbers: Iterable[int]) -> Tally:
        tally = Tally()
        for number in numbers:
            self._count(tally, number, self.weeks(style, game_seed(seed, number)))
        return tally

    def _count(self, tally: Tally, number: int, weeks: Iterator[SimulationState]) -> None:
        book, causes, met, held = self.book, set(), set[str](), set[Sighting]()
        for week, state in enumerate(weeks, 1):
            values = state.values
            tally.lived[week] += 1
            for name in self._charted:
                tally.sums[name, week] += values[name]
            causes.update([line.cause for line in state.report])
            held.update((("jobs", state.job, ""), ("homes", state.home, "")))
            held.update([("items", key, "") for key in book.items if values[f"item.{key}"]])
            met.update([key for key, goal in book.goals.items() if key not in met and goal.test(values)])
        assert state.outcome
        held |= {(cause.table, cause.key, cause.answer) for cause in causes}
        held.add(("failures", state.outcome.failure, ""))
        tally.runs += 1
        tally.endings[state.outcome.id] += 1
        tally.firsts.setdefault(state.outcome.id, number)
        tally.wins[week] += state.outcome.is_won
        tally.goals_met.update(met)
        tally.seen.update(held)


_SIGHTED = (
    "jobs",
    "courses",
    "homes",
    "items",
    "activities",
    "events",
    "remarks",
    "failures",
    "achievements",
)


def sightable(content: Content) -> Iterator[tuple[Sighting, Place]]:
    for table in _SIGHTED:
        for key, record in sorted(content.tables.get(table, {}).items()):
            yield (table, key, ""), Place(table, key)
            for index, answer in enumerate(getattr(record, "answers", None) or ()):
                yield (table, key, answer.id), Place(table, key, ("answers", index))
