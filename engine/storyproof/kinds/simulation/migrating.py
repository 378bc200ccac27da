"""The nearest state to one that was saved under other records of the campaign."""

from collections.abc import Mapping
from typing import Any

from storyproof.core.errors import ContentError
from storyproof.kinds.simulation.book import Book
from storyproof.kinds.simulation.planning import planner_for
from storyproof.kinds.simulation.saving import derived, is_entry, is_line, load_state, read_state, save_state
from storyproof.kinds.simulation.state import Cause, Line, SimulationState


def migrated(
    book: Book, snapshot: Any, variables: Mapping[str, str], achievements: Mapping[str, str]
) -> SimulationState:
    """A new value starts as it would in a new game, and one that is gone is forgotten."""
    old = read_state(snapshot)
    if old.home not in book.homes or (old.job and old.job not in book.jobs):
        raise ContentError("The player's job or home is no longer in the game.")
    if old.events and not book.answers.get(old.events[0]):
        raise ContentError("The event that was waiting for an answer no longer asks for one.")
    if old.values.get("week", 0) > book.settings.weeks:
        raise ContentError("The game is now over before the week that was saved.")
    renamed = {f"var.{was}": f"var.{now}" for was, now in variables.items()}
    saved = {renamed.get(field, field): value for field, value in old.values.items()}
    values = {field: each.initial for field, each in book.fields.items()}
    for field, each in book.fields.items():
        if type(value := saved.get(field)) is type(each.initial) and value is not None:
            values[field] = value if type(value) is bool else min(max(value, each.low), each.high)
    for key, course in book.courses.items():
        if values[f"course.{key}"]:
            values[f"lessons.{key}"] = course.record.lessons
    report = [each for each in old.report[: -1 if old.events else None] if is_line(book, each)]
    earned = dict.fromkeys(achievements.get(key, key) for key in old.achievements)
    state = old._replace(
        values=derived(book, old._replace(values=values)),
        plan=tuple(each for each in old.plan if is_entry(book, each)),
        last_plan=tuple(each for each in old.last_plan if is_entry(book, each)),
        report=(*report, *(Line(Cause("happened", "events", key), {}) for key in old.events[:1])),
        told=len(report),
        events=tuple(key for key in old.events if key in book.events),
        follow_ups=tuple(each for each in old.follow_ups if each[1] in book.events),
        achievements=tuple(key for key in earned if key in book.achievements),
    )
    return load_state(book, save_state(state._replace(plan=planner_for(book, state).plan)))
