"""A week's plan: what may go into it, and what it will cost. Every cost comes from the content."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from storyproof.kinds.simulation.chance import draw
from storyproof.kinds.simulation.rulebook import CompiledRecord, Rulebook
from storyproof.kinds.simulation.schema import MOST_HOURS
from storyproof.kinds.simulation.state import EXTRA_HOURS, LedgerEntry, SimulationState
from storyproof.kinds.simulation.vocabulary import RICHEST

# In the order that a week does them, each with the table of what it is done to.
VERB_TABLES = {
    "withdraw": "",
    "borrow": "",
    "repay": "",
    "save": "",
    "buy": "items",
    "repair": "items",
    "move": "homes",
    "work": "",
    "study": "courses",
    "do": "activities",
    "quit": "",
    "apply": "jobs",
}
# Their counts are cents.
BANK_VERBS = ("withdraw", "borrow", "repay", "save")
_ORDER = {verb: index for index, verb in enumerate(VERB_TABLES)}
# A plan holds one move, and one change of job.
_ONE_OF = {"move": "move", "apply": "job", "quit": "job"}


class Terms(NamedTuple):
    """The terms of doing something once in the current week."""

    hours: int = 0
    price: int = 0
    place: str | None = None
    most: int = 1
    refusal: str | None = None


class Preview(NamedTuple):
    hours: int
    free_hours: int
    # Prices, fees and fares. What goes to or comes from the bank is not among them.
    cost: int
    # In hand once the plan is paid for.
    money_left: int
    wages: int
    rent: int
    # In hand after wages, rent, arrears and sure effects, but no event. Below 0, it is arrears.
    outlook: int
    # How many more shifts the job expects.
    shifts_short: int


def is_advertised(book: Rulebook, state: SimulationState, job: str) -> bool:
    ready = book.jobs[job]
    return draw(state.seed, ready.source, state.week, 100) < ready.record.vacancy


def in_order(plan: Iterable[LedgerEntry]) -> list[LedgerEntry]:
    return sorted(plan, key=lambda entry: _ORDER[entry.verb])


class Planner:
    """A plan being made for a state's week, starting empty. It never holds more than can be done."""

    def __init__(self, book: Rulebook, state: SimulationState) -> None:
        self.book, self.state, self._values = book, state, state.values
        self.free_hours = min(max(book.settings.hours + state.values[EXTRA_HOURS], 0), MOST_HOURS)
        self.hours_left, self.money_left = self.free_hours, state.values["money"]
        self.counts: dict[tuple[str, str], int] = {}
        self.places: list[str] = []
        job = book.jobs.get(state.job)
        # The fare to it comes out of the wages, so that having no money never keeps a player from work.
        self.workplace = (job and job.record.place) or ""
        self._taken: set[str] = set()
        self._terms: dict[tuple[str, str], Terms] = {}

    @property
    def plan(self) -> tuple[LedgerEntry, ...]:
        return tuple(LedgerEntry(verb, key, count) for (verb, key), count in self.counts.items())

    def add_all(self, plan: Iterable[LedgerEntry]) -> str | None:
        """Adds what it can, and gives the first refusal. Money from the bank is counted first."""
        refusals = [self.add(*entry) for entry in in_order(plan)]
        return next(filter(None, refusals), None)

    def add(self, verb: str, key: str = "", count: int = 1) -> str | None:
        """Gives the code of the refusal, if it cannot be added."""
        if refusal := self.refusal(verb, key, count):
            return refusal
        hours, price = self.cost(verb, key, count)
        self.hours_left -= hours
        self.money_left -= price
        self.counts[verb, key] = self.counts.get((verb, key), 0) + count
        if (place := self.terms(verb, key).place) and place not in self.places:
            self.places.append(place)
        if verb in _ONE_OF:
            self._taken.add(_ONE_OF[verb])
        return None

    def refusal(self, verb: str, key: str = "", count: int = 1) -> str | None:
        terms = self.terms(verb, key)
        if terms.refusal:
            return terms.refusal
        if self.counts.get((verb, key), 0) + count > terms.most or _ONE_OF.get(verb) in self._taken:
            return "not_possible" if verb in BANK_VERBS else "too_many"
        hours, price = self.cost(verb, key, count)
        return "no_time" if hours > self.hours_left else "cannot_afford" if price > self.money_left else None

    def cost(self, verb: str, key: str = "", count: int = 1) -> tuple[int, int]:
        """The hours and the cents that it would add, with the journey if the plan does not yet go there."""
        hours, price, place, _, _ = self.terms(verb, key)
        if place and place not in self.places:
            journey = self.book.places[place].record
            return hours * count + journey.hours, price * count + journey.fare * (place != self.workplace)
        return hours * count, price * count

    def preview(self) -> Preview:
        job, shifts = self.book.jobs.get(self.state.job), self.counts.get(("work", ""), 0)
        home = next((key for verb, key in self.counts if verb == "move"), self.state.home)
        wages, rent = shifts * job.record.wage if job else 0, self.book.homes[home].record.rent
        banked = sum(self.terms(verb, "").price * self.counts.get((verb, ""), 0) for verb in BANK_VERBS)
        commute = self.book.places[self.workplace].record.fare if self.workplace in self.places else 0
        return Preview(
            self.free_hours - self.hours_left,
            self.free_hours,
            self._values["money"] - self.money_left - banked + commute,
            self.money_left,
            wages,
            rent,
            self.money_left + wages - commute - rent - self._values["arrears"] + self._side_money(home),
            max(job.record.min_shifts - shifts, 0) if job and "job" not in self._taken else 0,
        )

    def _side_money(self, home: str) -> int:
        """From the effects of what is planned, lived in and owned: tips, say, or running costs."""
        book, cents = self.book, self.book.homes[home].doing.money
        for (verb, key), count in self.counts.items():
            if verb in ("work", "study", "do", "buy") and (ready := self.subject(verb, key)):
                cents += ready.doing.money * count
        return cents + sum(
            item.doing.money for key, item in book.items.items() if self._values[f"item.{key}"]
        )

    def subject(self, verb: str, key: str) -> CompiledRecord[Any] | None:
        """The record that an entry is about."""
        if verb in ("work", "quit"):
            return self.book.jobs.get(self.state.job)
        return getattr(self.book, VERB_TABLES[verb]).get(key) if VERB_TABLES[verb] else None

    def terms(self, verb: str, key: str) -> Terms:
        if (terms := self._terms.get((verb, key))) is None:
            terms = self._terms[verb, key] = self._find_terms(verb, key)
        return terms

    def _find_terms(self, verb: str, key: str) -> Terms:
        values = self._values
        if verb in BANK_VERBS:
            most = {
                "withdraw": values["savings"],
                "borrow": self.book.settings.credit - values["debt"],
                "repay": values["debt"],
                "save": RICHEST - values["savings"],
            }[verb]
            return Terms(price=-1 if verb in ("withdraw", "borrow") else 1, most=most)
        if (ready := self.subject(verb, key)) is None:
            return Terms(refusal="invalid_params" if VERB_TABLES[verb] else "no_job")
        record = ready.record
        if verb in ("work", "quit"):
            return Terms(record.hours, 0, record.place, record.max_shifts) if verb == "work" else Terms()
        terms = self._own_terms(verb, key, ready)
        if terms.refusal:
            return terms
        if terms.place and not self.book.places[terms.place].test(values):
            return terms._replace(refusal="place_closed")
        return (
            terms if verb == "repair" or ready.test(values) else terms._replace(refusal="requirement_unmet")
        )

    def _own_terms(self, verb: str, key: str, ready: CompiledRecord[Any]) -> Terms:
        values, record, state = self._values, ready.record, self.state
        if verb == "do":
            refusal = "too_soon" if values["week"] <= values[ready.rest] else None
            return Terms(record.hours, self._local(record.price, record), record.place, record.most, refusal)
        if verb == "study":
            left = record.lessons - values[f"lessons.{key}"]
            refusal = None if left > 0 else "not_possible"
            return Terms(record.hours, record.fee, record.place, min(record.most, left), refusal)
        if verb == "move":
            return Terms(record.hours, record.price, refusal="not_possible" if key == state.home else None)
        if verb == "apply":
            refusal = None if is_advertised(self.book, state, key) else "no_vacancy"
            return Terms(
                self.book.settings.interview, refusal="not_possible" if key == state.job else refusal
            )
        price, left = record.price if verb == "buy" else record.repair, values[f"item.{key}"]
        if price is None or not (left == 0 if verb == "buy" else 0 < left < 100):
            return Terms(refusal="not_possible")
        return Terms(record.hours, self._local(price, record), record.place)

    def _local(self, price: int, record: Any) -> int:
        """Adjusts the price for the record's place and the current week."""
        if not (price and record.place):
            return price
        place = self.book.places[record.place]
        swing = place.record.swing
        change = draw(self.state.seed, place.source, self.state.week, 2 * swing + 1) - swing if swing else 0
        return (price * place.record.prices * (100 + change) + 5000) // 10_000


def planner_for(book: Rulebook, state: SimulationState) -> Planner:
    """Gives a planner that starts with the state's own plan."""
    planner = Planner(book, state)
    planner.add_all(state.plan)
    return planner
