"""A tester's hand on a game: starting in a later week, and setting values."""

from storyproof.base.errors import ContentError
from storyproof.base.wording import did_you_mean, nearest, quoted
from storyproof.expressions.value_types import ValueType
from storyproof.kinds.simulation.ledger import Ledger
from storyproof.kinds.simulation.plan import planner_for
from storyproof.kinds.simulation.rulebook import Rulebook
from storyproof.kinds.simulation.state import SimulationState
from storyproof.kinds.simulation.vocabulary import DIALECT
from storyproof.model.records import Scalar

# These follow from other values.
_DERIVED = ("week", "worth", "wage", "employed", "courses", "shifts")


def first_state(book: Rulebook, seed: int, week: str | None) -> SimulationState:
    values, last = {field: reading.initial for field, reading in book.fields.items()}, book.settings.weeks
    if week is not None:
        if not (week.isascii() and week.isdigit() and len(week) < 6 and 1 <= int(week) <= last):
            raise ContentError(f"A game can start at a week from 1 to {last:,}, not at {quoted(week)}.")
        values["week"] = int(week)
    return SimulationState(seed, values, book.settings.job or "", book.settings.home)


def settable(book: Rulebook) -> dict[str, str]:
    """The field of each name that can be set, besides `job` and `home`. Names are as in conditions."""
    fields = (reading for reading in book.readings if reading not in _DERIVED)
    return {DIALECT.spell(field): field for field in fields if not field.startswith(("job.", "home."))}


def with_value(book: Rulebook, state: SimulationState, name: str, value: Scalar) -> SimulationState:
    """What no longer fits is dropped from the plan."""
    ledger = Ledger(book, state)
    if name in ("job", "home"):
        allowed = ValueType("enum", [*book.jobs, ""] if name == "job" else book.homes)
        if not allowed.accepts(value):
            raise ContentError(allowed.refusal(name, value))
        (ledger.take_job if name == "job" else ledger.move)(str(value))
    else:
        _set(ledger, name, value)
    changed = ledger.state()._replace(report=state.report)
    return changed._replace(plan=planner_for(book, changed).plan)


def _set(ledger: Ledger, name: str, value: Scalar) -> None:
    book, values, names = ledger.book, ledger.values, settable(ledger.book)
    if name not in names:
        hint = did_you_mean(nearest(name, [*names, "job", "home"]))
        raise ContentError(f"There is no value called {quoted(name)} that can be set.{hint}")
    field = names[name]
    initial, low, high, table, key, _ = book.readings[field]
    allowed = ValueType("bool" if type(initial) is bool else "int")
    if isinstance(value, str) or not allowed.accepts(value):
        raise ContentError(allowed.refusal(name, value))
    if not low <= value <= high:
        raise ContentError(f"{quoted(name)} goes from {low:,} to {high:,}, not {value:,}.")
    values[field] = value
    if table == "courses":
        lessons = book.courses[key].record.lessons
        if type(value) is bool:
            values[f"lessons.{key}"] = lessons * value
        count_courses(book, values)


def count_courses(book: Rulebook, values: dict[str, int]) -> None:
    for key, course in book.courses.items():
        values[f"course.{key}"] = values[f"lessons.{key}"] >= course.record.lessons
    values["courses"] = sum(values[f"course.{key}"] for key in book.courses)
