"""The nearest state to one that was saved under other records of the campaign."""

from collections.abc import Mapping
from typing import Any

from storyproof.base.errors import ContentError
from storyproof.kinds.simulation.plan import VERB_TABLES, planner_for
from storyproof.kinds.simulation.rulebook import Rulebook
from storyproof.kinds.simulation.snapshots import (
    derived,
    is_entry,
    is_line,
    load_state,
    read_state,
    save_state,
)
from storyproof.kinds.simulation.state import Cause, LedgerEntry, ReportLine, SimulationState, rest_field
from storyproof.kinds.simulation.vocabulary import PREFIXES, fields_about


def migrated(
    book: Rulebook, snapshot: Any, variables: Mapping[str, str], achievements: Mapping[str, str]
) -> SimulationState:
    """A new value starts as it would in a new game, and one that is gone is forgotten."""
    old = _renamed(read_state(snapshot), variables)
    if old.home not in book.homes or (old.job and old.job not in book.jobs):
        raise ContentError("The player's job or home is no longer in the game.")
    if old.events and not book.answers.get(old.events[0]):
        raise ContentError("The event that was waiting for an answer no longer asks for one.")
    if old.values.get("week", 0) > book.settings.weeks:
        raise ContentError("The game is now over before the week that was saved.")
    values = {field: reading.initial for field, reading in book.fields.items()}
    for field, reading in book.fields.items():
        if type(value := old.values.get(field)) is type(reading.initial) and value is not None:
            values[field] = value if type(value) is bool else min(max(value, reading.low), reading.high)
    for key, course in book.courses.items():
        if values[f"course.{key}"]:
            values[f"lessons.{key}"] = course.record.lessons
    report = [line for line in old.report[: -1 if old.events else None] if is_line(book, line)]
    earned = dict.fromkeys(achievements.get(key, key) for key in old.achievements)
    state = old._replace(
        values=derived(book, old._replace(values=values)),
        plan=tuple(entry for entry in old.plan if is_entry(book, entry)),
        last_plan=tuple(entry for entry in old.last_plan if is_entry(book, entry)),
        report=(*report, *(ReportLine(Cause("happened", "events", key), {}) for key in old.events[:1])),
        told=len(report),
        events=tuple(key for key in old.events if key in book.events),
        follow_ups=tuple(follow_up for follow_up in old.follow_ups if follow_up[1] in book.events),
        achievements=tuple(key for key in earned if key in book.achievements),
    )
    return load_state(book, save_state(state._replace(plan=planner_for(book, state).plan)))


def _renamed(state: SimulationState, variables: Mapping[str, str]) -> SimulationState:
    """Any one field of a record, as a condition spells it, renames the record."""
    ids: dict[tuple[str, str], str] = {}
    fields: dict[str, str] = {}
    for was, now in variables.items():
        prefix, _, old = was.rpartition(".")
        new = now.rpartition(".")[2]
        for table in PREFIXES.get(prefix or "var", ()):
            ids[table, old] = new
            fields.update(zip(fields_about(table, old), fields_about(table, new), strict=True))
            fields[rest_field(table, old)] = rest_field(table, new)

    def key(table: str, old: str) -> str:
        return ids.get((table, old), old)

    def plan(entries: tuple[LedgerEntry, ...]) -> tuple[LedgerEntry, ...]:
        return tuple(entry._replace(id=key(VERB_TABLES.get(entry.verb, ""), entry.id)) for entry in entries)

    # A renamed value outranks one that was saved under its new name.
    values = {field: value for field, value in state.values.items() if field not in fields}
    return state._replace(
        values=values | {new: state.values[old] for old, new in fields.items() if old in state.values},
        job=key("jobs", state.job),
        home=key("homes", state.home),
        plan=plan(state.plan),
        last_plan=plan(state.last_plan),
        events=tuple(key("events", event) for event in state.events),
        follow_ups=tuple((week, key("events", follow_up)) for week, follow_up in state.follow_ups),
    )
