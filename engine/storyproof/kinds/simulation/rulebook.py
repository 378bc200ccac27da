"""A simulation's records, made ready to be played quickly: conditions as functions, effects as lists."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import eq, itemgetter, ne
from typing import Any, Generic, assert_never

from storyproof.base.identity_cache import cached_by_identity
from storyproof.expressions.compiling import compile_term
from storyproof.expressions.conditions import Condition
from storyproof.expressions.evaluation import ORDERINGS, combine
from storyproof.expressions.tree import Binary, Chain, Constant, Expr, Negation, Ref
from storyproof.kinds.simulation import schema
from storyproof.kinds.simulation.chance import stream_of
from storyproof.kinds.simulation.schema import SIDES, Answer, Effects
from storyproof.kinds.simulation.state import EXTRA_HOURS, STRIKES, Values, rest_field
from storyproof.kinds.simulation.vocabulary import Reading, readings
from storyproof.model.content import Content, Table
from storyproof.model.records import R

Test = Callable[[Values], bool]
_COMPARERS: dict[str, Callable[[Any, Any], bool]] = {**ORDERINGS, "equals": eq, "not_equals": ne}


def as_test(condition: Condition | None) -> Test:
    return (lambda _: True) if condition is None else _compiled(condition)


@cached_by_identity
def _compiled(condition: Condition) -> Test:
    return _as_function(compile_term(condition))


def _as_function(expr: Expr) -> Callable[[Values], Any]:
    """Bots ask millions of times, and nested functions answer faster than `evaluate` walks a tree."""
    match expr:
        case Constant(value=value):
            return lambda _: value
        case Ref():
            return itemgetter(expr.field)
        case Binary(left=Ref(field=field), right=Constant(value=int(wanted))) if expr.operator in _COMPARERS:
            comparer = _COMPARERS[expr.operator]
            return lambda values: comparer(values[field], wanted)
        case Binary():
            left, right = _as_function(expr.left), _as_function(expr.right)
            calculate = _COMPARERS.get(expr.operator) or partial(combine, expr)
            return lambda values: calculate(left(values), right(values))
        case Chain():
            tests, decisive = [_as_function(part) for part in expr.parts], not expr.is_all

            def chain(values: Values) -> bool:
                for test in tests:
                    if test(values) == decisive:
                        return decisive
                return not decisive

            return chain
        case Negation():
            opposite = _as_function(expr.inner)
            return lambda values: not opposite(values)
        case _:
            assert_never(expr)


def shifts_of(effects: Effects | None) -> Iterator[tuple[str, int]]:
    """Each field that the effects add to, money apart. A flag or an item is moved by its whole range."""
    if effects is None:
        return
    yield from ((f"var.{key}", amount) for key, amount in (effects.stats or {}).items())
    for side in SIDES:
        yield from ((f"{side}.{key}", amount) for key, amount in (getattr(effects, side) or {}).items())
    yield from ((f"var.{key}", -1) for key in effects.clear_flags or ())
    yield from ((f"var.{key}", 1) for key in effects.set_flags or ())
    yield from ((f"item.{key}", -100) for key in effects.lose_items or ())
    yield from ((f"item.{key}", 100) for key in effects.gain_items or ())
    yield from ((field, by) for field, by in (("debt", effects.debt), (EXTRA_HOURS, effects.hours)) if by)


@dataclass(frozen=True, slots=True)
class CompiledEffects:
    """One record's effects."""

    shifts: tuple[tuple[str, int], ...]
    money: int
    # Empty to lose the job, and None to keep it.
    job: str | None
    home: str | None

    @staticmethod
    def of(effects: Effects | None) -> "CompiledEffects":
        some = effects or Effects()
        return CompiledEffects(
            tuple(shifts_of(some)), some.money or 0, some.job or ("" if some.lose_job else None), some.home
        )


@dataclass(frozen=True, slots=True)
class CompiledRecord(Generic[R]):
    id: str
    record: R
    # Whichever condition it has.
    test: Test
    doing: CompiledEffects
    # Its own stream of chance, and the value that holds its cooldown.
    source: int
    rest: str


def condition_of(record: Any) -> Condition | None:
    found: Iterator[Condition | None] = (
        getattr(record, name, None) for name in ("requires", "when", "condition", "open_when")
    )
    return next(filter(None, found), None)


def lasting_name(record: Any) -> str:
    """The key of its first text. It orders records and names their streams, since a rename leaves it be."""
    return str(getattr(record, "name_key", None) or getattr(record, "text_key", ""))


def _ready(table: str, key: str, record: R) -> CompiledRecord[R]:
    doing = CompiledEffects.of(getattr(record, "effects", None) or getattr(record, "when_low", None))
    source = stream_of(table, lasting_name(record))
    return CompiledRecord(key, record, as_test(condition_of(record)), doing, source, rest_field(table, key))


class Rulebook:
    def __init__(self, content: Content) -> None:
        def ready(table: Table[R]) -> dict[str, CompiledRecord[R]]:
            ordered = sorted(content[table].items(), key=lambda pair: (lasting_name(pair[1]), pair[0]))
            return {key: _ready(table.name, key, record) for key, record in ordered}

        self.content, self.settings = content, content.one(schema.SETTINGS)
        self.needs, self.attributes = ready(schema.NEEDS), ready(schema.ATTRIBUTES)
        self.places, self.jobs = ready(schema.PLACES), ready(schema.JOBS)
        self.courses, self.homes = ready(schema.COURSES), ready(schema.HOMES)
        self.items, self.activities = ready(schema.ITEMS), ready(schema.ACTIVITIES)
        self.people, self.flags = ready(schema.PEOPLE), ready(schema.FLAGS)
        self.events, self.remarks = ready(schema.EVENTS), ready(schema.REMARKS)
        self.goals, self.failures = ready(schema.GOALS), ready(schema.FAILURES)
        self.achievements = ready(schema.ACHIEVEMENTS)
        self.rewards = {key: CompiledEffects.of(course.record.reward) for key, course in self.courses.items()}
        self.answers: dict[str, dict[str, CompiledRecord[Answer]]] = {
            key: {answer.id: _ready("answers", answer.id, answer) for answer in event.record.answers or ()}
            for key, event in self.events.items()
        }
        self.readings = readings(content)
        resting: list[CompiledRecord[Any]] = [
            *self.activities.values(),
            *self.events.values(),
            *self.remarks.values(),
        ]
        # Every value of a state.
        self.fields = self.readings | {
            STRIKES: Reading(0, 0, schema.MOST_WEEKS + 1, is_hidden=True),
            EXTRA_HOURS: Reading(0, -schema.MOST_HOURS, schema.MOST_HOURS),
            **{
                compiled_record.rest: Reading(0, 0, 2 * schema.MOST_WEEKS, is_hidden=True)
                for compiled_record in resting
            },
        }
        self.drift = CompiledEffects(tuple(drift for drift in self._drifts() if drift[1]), 0, None, None)

    def _drifts(self) -> Iterator[tuple[str, int]]:
        yield from ((f"var.{key}", record.record.drift) for key, record in self.needs.items())
        yield from ((f"var.{key}", record.record.drift) for key, record in self.attributes.items())
        for key, person in self.people.items():
            yield f"affinity.{key}", person.record.affinity_drift
            yield f"resentment.{key}", person.record.resentment_drift
