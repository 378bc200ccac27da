"""Requirements that nothing can meet. It errs one way only: what it reports can never happen.

Each value has a span, at first only what it starts as. Whatever could happen within the spans widens them
to the limit, in each direction that it pushes, until nothing more can happen.
"""

from collections.abc import Iterator
from typing import Any

from storyproof.base.wording import quoted
from storyproof.expressions.bounds import can_be
from storyproof.expressions.conditions import AllOf, AnyOf, Comparison, Condition, Not, Relation
from storyproof.expressions.evaluation import compare
from storyproof.expressions.printing import print_condition
from storyproof.kinds.simulation.rulebook import CompiledEffects, Rulebook, condition_of
from storyproof.kinds.simulation.schema import MOST_HOURS, TABLES
from storyproof.kinds.simulation.state import EXTRA_HOURS
from storyproof.kinds.simulation.vocabulary import DIALECT
from storyproof.model.content import Content, Place
from storyproof.model.findings import Finding, warning
from storyproof.model.text_keys import entries

_FREE = ("week", "money", "savings", "arrears", "worth", "weeks_in_job", "weeks_behind", "shifts")
_CONDITION_FIELDS = ("requires", "when", "condition", "open_when")
# The field that having a record raises.
_RAISES = {"jobs": "job", "homes": "home", "items": "item", "activities": "done", "events": "seen"}
_Literal = tuple[Comparison, bool]


def reach_findings(content: Content) -> Iterator[Finding]:
    reach = Reach(Rulebook(content))
    for place, record in entries(content):
        if (hours := reach.hours_for(record)) > reach.most_hours:
            message = f"It takes {hours} hours, counting any journey, and a week has {reach.most_hours}."
            yield warning("never_fits", place.at("hours"), message)
    for place, record in reach.waiting.items():
        condition = condition_of(record)
        if place.path and place.entry in reach.waiting:
            continue
        if condition and not reach.can(condition):
            field = next(name for name in _CONDITION_FIELDS if hasattr(record, name))
            culprit = quoted(print_condition(reach.culprit(condition), DIALECT), 90)
            yield warning("requirement_unmeetable", place.at(field), f"Nothing can bring about {culprit}.")
        elif (why := _UNOFFERED.get(place.table)) and not reach.is_offered(place, record):
            yield warning("never_offered", place, why)


_UNOFFERED = {
    "events": "It never happens by itself, and nothing that can happen leads to it.",
    "jobs": "It is never advertised, and nothing that can happen leads to it.",
    "items": "It is not for sale, and nothing that can happen gives it.",
}


class Reach:
    def __init__(self, book: Rulebook) -> None:
        self._book, settings = book, book.settings
        self._spans = {
            field: (int(reading.initial), int(reading.initial)) for field, reading in book.fields.items()
        }
        # The records and answers that are not yet known to be possible.
        self.waiting: dict[Place, Any] = {
            Place(table, key): record
            for table in TABLES
            if table not in ("needs", "attributes", "flags", "people")
            for key, record in book.content.tables.get(table, {}).items()
        }
        for key, event in book.events.items():
            answers = enumerate(event.record.answers or ())
            self.waiting |= {Place("events", key, ("answers", index)): answer for index, answer in answers}
        self._led_to: set[Place] = set()
        for field in _FREE:
            self._push(field, 1, -1)
        self._push("debt", -1, settings.credit, settings.debt)
        for doing in (book.drift, *(need.doing for need in book.needs.values())):
            self._apply(doing)
        self._given = [Place("homes", settings.home), Place("jobs", settings.job or "")]
        self._given += [Place("items", key) for key in settings.belongings or ()]
        for doing in (need.doing for need in book.needs.values()):
            self._given += _gifts(doing)
        while found := [
            *self._given,
            *(at for at, waiting in self.waiting.items() if self._is_open(at, waiting)),
        ]:
            self._given = []
            for place in found:
                if record := self.waiting.pop(place, None):
                    self._have(place, record)

    @property
    def most_hours(self) -> int:
        return MOST_HOURS if self._spans[EXTRA_HOURS][1] > 0 else self._book.settings.hours

    def hours_for(self, record: Any) -> int:
        if not hasattr(record, "requires"):
            return 0
        place = self._book.places.get(getattr(record, "place", None) or "")
        return int(getattr(record, "hours", 0)) + (place.record.hours if place else 0)

    def is_offered(self, place: Place, record: Any) -> bool:
        if place.path:
            return place.entry not in self.waiting
        if place.table == "events":
            chance = record.trigger == "by_chance" and self._book.settings.event_chance > 0
            return chance or record.trigger == "always" or place in self._led_to
        if place.table == "jobs":
            return record.vacancy > 0 or place in self._led_to
        return place.table != "items" or record.price is not None

    def _is_open(self, place: Place, record: Any) -> bool:
        is_shut = (
            place.table != "jobs" and Place("places", getattr(record, "place", "") or "") in self.waiting
        )
        # A job can be got, and lost, without ever working a shift.
        fits = place.table == "jobs" or self.hours_for(record) <= self.most_hours
        return fits and not is_shut and self.is_offered(place, record) and self.can(condition_of(record))

    def _have(self, place: Place, record: Any) -> None:
        table, key = place.table, place.key
        for effects in (getattr(record, name, None) for name in ("effects", "reward")):
            if effects:
                self._apply(doing := CompiledEffects.of(effects))
                self._given += _gifts(doing)
        if follow_up := getattr(record, "follow_up", None):
            self._led_to.add(Place("events", follow_up))
        if table in _RAISES:
            self._push(f"{_RAISES[table]}.{key}", 1, -1)
        if table == "jobs":
            self._push("employed", 1, -1)
            self._spans["wage"] = 0, max(self._spans["wage"][1], record.wage)
            self._led_to |= {Place(table, record.promotion.job)} if record.promotion else set()
        elif table == "homes" and record.evicts_to:
            self._given.append(Place(table, record.evicts_to))
        elif table == "courses":
            self._push(f"course.{key}", 1)
            self._push(f"lessons.{key}", 1)
            self._spans["courses"] = 0, self._spans["courses"][1] + 1

    def _apply(self, doing: CompiledEffects) -> None:
        for field, amount in doing.shifts:
            self._push(field, amount)

    def _push(self, field: str, *amounts: int) -> None:
        (low, high), reading = self._spans[field], self._book.fields[field]
        self._spans[field] = (
            reading.low if min(amounts) < 0 else low,
            reading.high if max(amounts) > 0 else high,
        )

    def can(self, condition: Condition | None, be: bool = True) -> bool:
        """Whether the condition could come out as `be`."""
        if condition is None:
            return be
        literals: dict[str, list[_Literal]] = {}
        for part, wanted in _conjuncts(condition, be):
            if isinstance(part, Comparison):
                literals.setdefault(part.field, []).append((part, wanted))
            elif isinstance(part, Relation):
                if not can_be(part, wanted, self._spans.__getitem__):
                    return False
            elif not any(self.can(condition, wanted) for condition in _parts(part)):
                return False
        return all(self._has_value(field, literal) for field, literal in literals.items())

    def _has_value(self, field: str, literals: list[_Literal]) -> bool:
        """If any value suits them all, one at or beside a number that they name does."""
        (low, high), cast = self._spans[field], type(self._book.fields[field].initial)
        named = (
            number
            for comparison, _ in literals
            for number in (comparison.value if isinstance(comparison.value, tuple) else (comparison.value,))
            if isinstance(number, int)
        )
        tries = {low, high, *(number + step for number in named for step in (-1, 0, 1))}
        return any(
            all(
                compare(cast(value), comparison.operator, comparison.value) == wanted
                for comparison, wanted in literals
            )
            for value in tries
            if low <= value <= high
        )

    def culprit(self, condition: Condition) -> Condition:
        parts = condition.all if isinstance(condition, AllOf) else ()
        return next((self.culprit(part) for part in parts if not self.can(part)), condition)


def _gifts(doing: CompiledEffects) -> list[Place]:
    items = (field[5:] for field, amount in doing.shifts if field.startswith("item.") and amount > 0)
    return [
        Place("jobs", doing.job or ""),
        Place("homes", doing.home or ""),
        *(Place("items", key) for key in items),
    ]


def _parts(condition: Condition) -> tuple[Condition, ...]:
    return condition.all if isinstance(condition, AllOf) else getattr(condition, "any", ())


def _conjuncts(condition: Condition, be: bool) -> Iterator[tuple[Condition, bool]]:
    """The parts that must each come out one way, for the whole to come out as `be`."""
    if isinstance(condition, Not):
        yield from _conjuncts(condition.not_, not be)
    elif isinstance(condition, AllOf if be else AnyOf):
        for part in _parts(condition):
            yield from _conjuncts(part, be)
    else:
        yield condition, be
