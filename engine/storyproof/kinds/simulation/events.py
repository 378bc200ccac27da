"""The end of a week: its events, which may wait for an answer, and then the verdict."""

from collections.abc import Sequence
from typing import TypeVar

from storyproof.kinds.simulation.chance import draw, stream_of
from storyproof.kinds.simulation.ledger import Ledger
from storyproof.kinds.simulation.rulebook import CompiledRecord, Rulebook
from storyproof.kinds.simulation.schema import Answer, Event, Remark
from storyproof.kinds.simulation.state import Outcome, SimulationState, Values

_WHETHER, _WHICH, _NARRATOR = map(stream_of, ("whether an event", "which event", "narrator"))
_Weighted = TypeVar("_Weighted", Event, Remark)


def _pick(
    week: Ledger, source: int, among: list[CompiledRecord[_Weighted]]
) -> list[CompiledRecord[_Weighted]]:
    """Picks one by weight, if there are any."""
    left = draw(week.before.seed, source, week.values["week"], sum(event.record.weight for event in among))
    for event in among:
        if (left := left - event.record.weight) < 0:
            return [event]
    return []


def _can_happen(event: CompiledRecord[Event], values: Values) -> bool:
    return event.test(values) and not (event.record.once and values[f"seen.{event.id}"])


def due_events(week: Ledger) -> list[str]:
    """Follow-ups, then those that always happen, then at most one by chance."""
    values, events = week.current(), week.book.events
    now = values["week"]
    due = [key for when, key in week.follow_ups if when <= now and _can_happen(events[key], values)]
    week.follow_ups = [follow_up for follow_up in week.follow_ups if follow_up[0] > now]
    is_eventful = draw(week.before.seed, _WHETHER, now, 100) < week.book.settings.event_chance
    triggers = ("always", "by_chance") if is_eventful else ("always",)
    able = [
        record
        for record in events.values()
        if record.record.trigger in triggers and now > values[record.rest] and _can_happen(record, values)
    ]
    due += [record.id for record in able if record.record.trigger == "always"]
    due += [
        record.id
        for record in _pick(
            week, _WHICH, [compiled_record for compiled_record in able if compiled_record.id not in due]
        )
    ]
    return list(dict.fromkeys(due))


def go_on(week: Ledger, events: Sequence[str]) -> SimulationState:
    """Goes on until an event needs an answer, or the week is over."""
    for index, key in enumerate(events):
        event = week.book.events[key]
        # An earlier event of this week may have taken away its grounds.
        if not _can_happen(event, week.current()):
            continue
        week.tell("happened", "events", key)
        week.values[f"seen.{key}"] += 1
        week.values[event.rest] = week.values["week"] + event.record.cooldown
        week.apply(event.doing)
        _schedule(week, event.record)
        if event.record.answers:
            return week.state()._replace(events=tuple(events[index:]))
    return _close(week)


def _schedule(week: Ledger, cause: Event | Answer) -> None:
    if cause.follow_up:
        week.follow_ups.append((week.values["week"] + (cause.follow_up_weeks or 1), cause.follow_up))


def answer_refusal(answer: CompiledRecord[Answer], values: Values) -> str | None:
    if not answer.test(values):
        return "requirement_unmet"
    return "cannot_afford" if (answer.record.price or 0) > values["money"] else None


def give_answer(book: Rulebook, state: SimulationState, answer: CompiledRecord[Answer]) -> SimulationState:
    week = Ledger(book, state._replace(told=len(state.report)), state.report)
    week.tell("answered", "events", state.events[0], answer=answer.id)
    week.pay(answer.record.price or 0)
    week.apply(answer.doing)
    _schedule(week, answer.record)
    return go_on(week, state.events[1:])


def _close(week: Ledger) -> SimulationState:
    book, values, had = week.book, week.current(), week.before.achievements
    earned = [key for key, record in book.achievements.items() if key not in had and record.test(values)]
    for key in earned:
        week.tell("unlocked", "achievements", key)
    if (outcome := _outcome(book, values)) is None:
        now = values["week"]
        apt = [
            record for record in book.remarks.values() if now > values[record.rest] and record.test(values)
        ]
        for remark in _pick(week, _NARRATOR, apt):
            week.tell("remarked", "remarks", remark.id)
            week.values[remark.rest] = now + remark.record.cooldown
        week.values["week"] += 1
    return week.state()._replace(events=(), achievements=(*had, *earned), outcome=outcome)


def _outcome(book: Rulebook, values: Values) -> Outcome | None:
    for key, failure in book.failures.items():
        if failure.test(values):
            return Outcome(False, key)
    is_last = values["week"] >= book.settings.weeks
    # With no goals, lasting to the end is the win.
    may_win = is_last or (book.settings.wins_early and book.goals)
    if may_win and all(goal.test(values) for goal in book.goals.values()):
        return Outcome(True)
    return Outcome(False) if is_last else None
