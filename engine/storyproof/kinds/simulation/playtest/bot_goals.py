"""What a bot knows of a game: what each condition is after, and what would bring that about."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from storyproof.expressions.bounds import Bounds, bounds_of
from storyproof.expressions.compiling import compile_term
from storyproof.expressions.conditions import AllOf, AnyOf, Comparison, Condition, Not, Relation, fields_in
from storyproof.expressions.tree import Binary
from storyproof.kinds.simulation.rulebook import (
    CompiledEffects,
    CompiledRecord,
    Rulebook,
    Test,
    as_test,
    condition_of,
)
from storyproof.kinds.simulation.schema import Job
from storyproof.kinds.simulation.state import Values

# Which way a comparison wants its field, and how far past its number.
_WAYS = {"greater_or_equal": (1, 0), "greater_than": (1, 1), "less_or_equal": (-1, 0), "less_than": (-1, 1)}
_DRIFTING = ("needs", "attributes", "people")
_DEEPEST = 6


class FieldGoal(NamedTuple):
    field: str
    # 1 for at least the target, and -1 for at most.
    way: int
    target: int
    # For a field in a sum or set against another: the test that meets the goal short of its target.
    enough: Test | None = None

    def is_met(self, values: Values) -> bool:
        return (values[self.field] - self.target) * self.way >= 0 or bool(self.enough and self.enough(values))


class Means(NamedTuple):
    """Something that moves a field. An event has no verb: it can only be invited."""

    verb: str
    ready: CompiledRecord[Any]
    gain: int
    needs: tuple[FieldGoal, ...]


def weekly_pay(job: Job) -> int:
    return job.wage * job.max_shifts


class BotKnowledge:
    """Worked out once for a campaign. It takes in hidden values too, as a player who knows the game would."""

    def __init__(self, book: Rulebook) -> None:
        self.book = book
        self.jobs = sorted(book.jobs.values(), key=lambda job: -weekly_pay(job.record))
        wages = sorted(job.record.wage // job.record.hours for job in self.jobs)
        # What an hour is worth, for weighing time against money.
        self.hourly = max(wages[len(wages) // 2] if wages else book.settings.money // 20, 1)
        self.goals = [aim for record in book.goals.values() for aim in self.aims(record.record.condition)]
        self.cautions = [
            aim for record in book.failures.values() for aim in self.aims(record.record.condition, False, 15)
        ]
        self.means: defaultdict[tuple[str, int], list[Means]] = defaultdict(list)
        for verb, ready, gains in self._gains():
            needs = tuple(self.aims(condition_of(ready.record), margin=0))
            if place := book.places.get(getattr(ready.record, "place", None) or ""):
                needs += tuple(self.aims(place.record.open_when, margin=0))
            for field, gain in gains:
                self.means[field, 1 if gain > 0 else -1].append(Means(verb, ready, abs(gain), needs))
        for mean in self.means.values():
            mean.sort(key=self._dearness)

    def aims(self, condition: Condition | None, be: bool = True, margin: int = 6) -> Iterator[FieldGoal]:
        """`margin` is how far past its target a value that drifts is kept."""
        match condition:
            case Not(not_=inner):
                yield from self.aims(inner, not be, margin)
            case AllOf(all=parts) | AnyOf(any=parts):
                # Of the ways to meet it, the first will do. Of the ways to avoid it, each is tried.
                for part in parts[:1] if be and isinstance(condition, AnyOf) else parts:
                    yield from self.aims(part, be, margin)
            case Comparison(field=field, operator=operator, value=int(value)):
                reading = self.book.readings[field]
                way, past = _WAYS.get(operator) or (1 if value > reading.low else -1, 0)
                if be == (operator == "not_equals"):
                    way, past = -way, 1 - past
                past += margin * (type(value) is int and reading.table in _DRIFTING)
                yield FieldGoal(field, way, min(max(value + way * past, reading.low), reading.high))
            case Relation(operator=operator) if operator in _WAYS:
                yield from self._relation_aims(condition, be, margin)

    def _relation_aims(self, relation: Relation, be: bool, margin: int) -> Iterator[FieldGoal]:
        """Each field is pushed the way that helps, until the relation comes out as wanted."""
        gap = Binary("subtract", compile_term(relation.left), compile_term(relation.right))
        gap_way, readings = _WAYS[relation.operator][0] * (1 if be else -1), self.book.readings

        def bounds(pinned: str, value: int, field: str) -> Bounds:
            return (value, value) if field == pinned else (readings[field].low, readings[field].high)

        for field in fields_in(relation):
            reading = readings[field]
            at_low, at_high = (
                sum(bounds_of(gap, partial(bounds, field, end))) for end in (reading.low, reading.high)
            )
            if at_low != at_high:
                way = gap_way if at_high > at_low else -gap_way
                wages = [job.record.wage for job in self.jobs if field == "wage"]
                slip = way * margin * (reading.table in _DRIFTING)
                enough = partial(_survives, as_test(relation), be, field, slip)
                yield FieldGoal(
                    field, way, max(wages, default=reading.high) if way > 0 else reading.low, enough
                )

    def _gains(self) -> Iterator[tuple[str, CompiledRecord[Any], list[tuple[str, int]]]]:
        book = self.book

        def of(doing: CompiledEffects) -> list[tuple[str, int]]:
            gifts = [(f"{name}.{key}", 1) for name, key in (("job", doing.job), ("home", doing.home)) if key]
            return [*(shift for shift in doing.shifts if shift[1]), *gifts]

        for key, activity in book.activities.items():
            yield "do", activity, [*of(activity.doing), (f"done.{key}", 1)]
        for key, course in book.courses.items():
            own = [(f"course.{key}", 1), (f"lessons.{key}", 1), ("courses", 1)]
            yield "study", course, [*of(course.doing), *of(book.rewards[key]), *own]
        for key, item in book.items.items():
            yield "buy", item, [*of(item.doing), (f"item.{key}", 1)]
        yield from (("move", home, [(f"home.{key}", 1)]) for key, home in book.homes.items())
        yield from (("apply", job, [(f"job.{key}", 1)]) for key, job in book.jobs.items())
        for key, event in book.events.items():
            doings = (event.doing, *(answer.doing for answer in book.answers[key].values()))
            yield "", event, [*(effect for doing in doings for effect in of(doing)), (f"seen.{key}", 1)]

    def _dearness(self, means: Means) -> tuple[bool, float]:
        record = means.ready.record
        price = getattr(record, "price", 0) or getattr(record, "fee", 0)
        return not means.verb, (getattr(record, "hours", 0) + price / self.hourly + 0.5) / means.gain

    def steps(self, aims: list[FieldGoal], values: Values) -> tuple[list[tuple[str, str]], dict[str, int]]:
        """What to do about the aims, back through requirements; and which way each field is wanted."""
        steps: list[tuple[str, str]] = []
        wanted: dict[str, int] = {}

        def pursue(aim: FieldGoal, depth: int) -> None:
            if aim.field in wanted or depth > _DEEPEST or aim.is_met(values):
                return
            wanted[aim.field] = aim.way
            if aim.field == "wage":
                for job in [record for record in self.jobs if record.record.wage >= aim.target][-1:]:
                    pursue(FieldGoal(f"job.{job.id}", 1, 1), depth + 1)
            left = [
                means for means in self.means.get((aim.field, aim.way), ()) if not _is_spent(means, values)
            ]
            able = [means for means in left if means.verb and means.ready.test(values)]
            for means in able[:2] or left[:1]:
                steps.append((means.verb, means.ready.id))
                for need in means.needs:
                    pursue(need, depth + 1)
                if means.verb == "apply" and means.ready.record.vacancy < 25:
                    for job in self.jobs:
                        if job.record.promotion and job.record.promotion.job == means.ready.id:
                            pursue(FieldGoal(f"job.{job.id}", 1, 1), depth + 1)

        for aim in aims:
            pursue(aim, 0)
        return list(dict.fromkeys(steps)), wanted


def _survives(test: Test, be: bool, field: str, slip: int, values: Values) -> bool:
    """Whether the test would come out as `be`, even if the field slipped back."""
    return test({**values, field: values[field] - slip} if slip else values) == be


def _is_spent(means: Means, values: Values) -> bool:
    prefix = {"study": "course", "buy": "item"}.get(means.verb)
    return bool(prefix and values[f"{prefix}.{means.ready.id}"])
