"""A state as JSON, and back. What comes back is checked against the campaign."""

from typing import Any

from pydantic import TypeAdapter, ValidationError

from storyproof.base.canonical_json import canonical_json
from storyproof.base.errors import ContentError
from storyproof.base.wording import quoted
from storyproof.kinds.simulation.ledger import worth_of
from storyproof.kinds.simulation.messages import REASONS
from storyproof.kinds.simulation.overrides import count_courses
from storyproof.kinds.simulation.plan import VERB_TABLES, Planner
from storyproof.kinds.simulation.rulebook import Rulebook
from storyproof.kinds.simulation.schema import TABLES
from storyproof.kinds.simulation.state import Cause, LedgerEntry, Outcome, ReportLine, SimulationState

_PLAN = list[tuple[str, str, int]]
_SHAPES: dict[str, Any] = {
    "seed": str,
    "values": dict[str, bool | int],
    "job": str,
    "home": str,
    "plan": _PLAN,
    "lastPlan": _PLAN,
    "report": list[tuple[tuple[str, str, str, int, str], list[tuple[str, int]]]],
    "told": int,
    "events": list[str],
    "followUps": list[tuple[int, str]],
    "achievements": list[str],
    "outcome": tuple[bool, str] | None,
}
# The table of the record whose own text a reason brings with it.
_WITH_TEXT = {"happened": "events", "answered": "events", "remarked": "remarks", "ran_low": "needs"}


def save_state(state: SimulationState) -> dict[str, Any]:
    return {
        # As text, since JSON's numbers cannot hold it.
        "seed": f"{state.seed:016x}",
        "values": dict(state.values),
        "job": state.job,
        "home": state.home,
        "plan": [list(entry) for entry in state.plan],
        "lastPlan": [list(entry) for entry in state.last_plan],
        "report": [
            [list(cause), [list(change) for change in changes.items()]] for cause, changes in state.report
        ],
        "told": state.told,
        "events": list(state.events),
        "followUps": [list(follow_up) for follow_up in state.follow_ups],
        "achievements": list(state.achievements),
        "outcome": state.outcome and list(state.outcome),
    }


def load_state(book: Rulebook, raw: Any) -> SimulationState:
    """Raises `ContentError` for what is no state of this campaign."""
    state = read_state(raw)
    _require(state.values.keys() == book.fields.keys(), "values")
    for field, value in state.values.items():
        reading = book.fields[field]
        _require(type(value) is type(reading.initial) and reading.low <= value <= reading.high, "values")
    _require(not state.job or state.job in book.jobs, "job")
    _require(state.home in book.homes, "home")
    for field, value in derived(book, state).items():
        _require(state.values[field] == value, "values")
    for key in (*state.events, *(key for _, key in state.follow_ups)):
        _require(key in book.events, "events")
    for key in state.achievements:
        _require(key in book.achievements, "achievements")
    if state.outcome and state.outcome.failure:
        _require(state.outcome.failure in book.failures and not state.outcome.is_won, "outcome")
    _require(all(is_entry(book, entry) for entry in (*state.plan, *state.last_plan)), "plan")
    _require(not Planner(book, state).add_all(state.plan), "plan")
    _require(all(is_line(book, line) for line in state.report), "report")
    _require(0 <= state.told <= len(state.report), "told")
    if state.events:
        waiting = [line.cause for line in state.report[-1:]] == [Cause("happened", "events", state.events[0])]
        _require(waiting and bool(book.answers[state.events[0]]), "events")
    return state


def derived(book: Rulebook, state: SimulationState) -> dict[str, int]:
    """The state's values, with those that follow from the rest worked out again."""
    values, job = dict(state.values), book.jobs.get(state.job)
    values.update({f"job.{key}": key == state.job for key in book.jobs})
    values.update({f"home.{key}": key == state.home for key in book.homes})
    values.update(worth=worth_of(values), employed=job is not None, wage=job.record.wage if job else 0)
    count_courses(book, values)
    return values


def is_entry(book: Rulebook, entry: LedgerEntry) -> bool:
    if (table := VERB_TABLES.get(entry.verb)) is None:
        return False
    most = 1000 if table or entry.verb == "work" else book.fields["money"].high
    return 0 < entry.count <= most and (
        entry.id in book.content.tables.get(table, {}) if table else not entry.id
    )


def is_line(book: Rulebook, line: ReportLine) -> bool:
    reason, table, key, _, answer = line.cause
    return (
        reason in REASONS
        and table == _WITH_TEXT.get(reason, table)
        and (key in book.content.tables.get(table, {}) if table in TABLES else not table)
        and (not answer or (table == "events" and answer in book.answers[key]))
        and all(field in book.fields and not book.fields[field].is_hidden for field in line.changes)
    )


def _require(is_so: bool, what: str) -> None:
    if not is_so:
        raise ContentError(f"The saved game's {quoted(what)} does not fit this campaign.")


def read_state(raw: Any) -> SimulationState:
    _require(isinstance(raw, dict), "state")
    parts = {}
    for name, shape in _SHAPES.items():
        try:
            parts[name] = TypeAdapter(shape).validate_json(canonical_json(raw[name]), strict=True)
        except (ValidationError, KeyError, TypeError, ValueError):
            _require(False, name)
    _require(len(parts["seed"]) == 16 and set(parts["seed"]) <= set("0123456789abcdef"), "seed")
    return SimulationState(
        int(parts["seed"], 16),
        parts["values"],
        parts["job"],
        parts["home"],
        tuple(map(LedgerEntry._make, parts["plan"])),
        tuple(map(LedgerEntry._make, parts["lastPlan"])),
        tuple(ReportLine(Cause(*cause), dict(changes)) for cause, changes in parts["report"]),
        parts["told"],
        tuple(parts["events"]),
        tuple(parts["followUps"]),
        tuple(parts["achievements"]),
        parts["outcome"] and Outcome(*parts["outcome"]),
    )
