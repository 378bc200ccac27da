"""Conditions over slots, with every `not` pushed into the ranges of codes."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, assert_never

from storyproof.expressions.evaluation import ORDERINGS, combine, evaluate
from storyproof.expressions.tree import (
    Binary,
    Chain,
    Constant,
    Expr,
    Negation,
    Operand,
    Ref,
    compared_with,
    refs_in,
)
from storyproof.narrative.program import ENDING
from storyproof.prover.slots import Change, Layout, Slot, State

Ranges = tuple[tuple[int, int], ...]
Test = Callable[[State], bool]

RELATION = "relation"
_MOST_REMEMBERED = 20_000


class Within(NamedTuple):
    slot: Slot
    ranges: Ranges


class Junction(NamedTuple):
    is_all: bool
    parts: "tuple[Formula, ...]"


Formula = bool | Within | Junction


class Latch(NamedTuple):
    """Sets a flag for good once a condition holds."""

    slot: Slot
    when: Formula

    @property
    def mask(self) -> int:
        return self.slot.mask

    def change(self) -> Change:
        bit, test = self.slot.mask, tester(self.when)
        return lambda state: state | bit if not state & bit and test(state) else state


def latching(latches: tuple[Latch, ...]) -> Change:
    """All of them as one change. They run at every stop, so it remembers its answers."""
    changes, known, mask = [latch.change() for latch in latches], dict[int, int](), 0
    for latch in latches:
        mask |= latch.slot.mask | mask_of(latch.when)

    def change(state: State) -> State:
        if (after := known.get(before := state & mask)) is None:
            if len(known) > _MOST_REMEMBERED:
                known.clear()
            after = before
            for other in changes:
                after = other(after)
            known[before] = after
        return state | after

    return change


def within(slot: Slot, ranges: Iterable[tuple[int, int]]) -> Formula:
    merged: list[tuple[int, int]] = []
    for low, high in sorted((max(low, 0), min(high, slot.domain.top)) for low, high in ranges):
        if low > high:
            continue
        if merged and low <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(high, merged[-1][1])
        else:
            merged.append((low, high))
    return True if merged == [(0, slot.domain.top)] else Within(slot, tuple(merged)) if merged else False


def is_set(slot: Slot) -> Formula:
    return within(slot, [(1, 1)])


def junction(is_all: bool, parts: Iterable[Formula]) -> Formula:
    kept: list[Formula] = []
    for part in parts:
        if isinstance(part, bool):
            if part != is_all:
                return part
        else:
            kept += part.parts if isinstance(part, Junction) and part.is_all == is_all else (part,)
    return is_all if not kept else kept[0] if len(kept) == 1 else Junction(is_all, tuple(kept))


def every(*parts: Formula) -> Formula:
    return junction(True, parts)


def negated(expr: Formula) -> Formula:
    if isinstance(expr, bool):
        return not expr
    if isinstance(expr, Junction):
        return Junction(not expr.is_all, tuple(map(negated, expr.parts)))
    edges = [-1, *(edge for span in expr.ranges for edge in span), expr.slot.domain.top + 1]
    return within(expr.slot, ((low + 1, high - 1) for low, high in zip(edges[::2], edges[1::2], strict=True)))


def mask_of(expr: Formula) -> int:
    if isinstance(expr, Junction):
        mask = 0
        for part in expr.parts:
            mask |= mask_of(part)
        return mask
    return 0 if isinstance(expr, bool) else expr.slot.mask


def conjuncts(expr: Formula) -> tuple[Formula, ...]:
    return expr.parts if isinstance(expr, Junction) and expr.is_all else (expr,)


def tester(expr: Formula) -> Test:
    if isinstance(expr, bool):
        return lambda _: expr
    if isinstance(expr, Within):
        mask, spans = (
            expr.slot.mask,
            [(low << expr.slot.shift, high << expr.slot.shift) for low, high in expr.ranges],
        )
        if len(spans) > 1:
            return lambda state: any(low <= state & mask <= high for low, high in spans)
        low, high = spans[0]
        return lambda state: low <= state & mask <= high
    tests, is_all = [tester(part) for part in expr.parts], expr.is_all

    def test(state: State) -> bool:
        for part in tests:
            if part(state) != is_all:
                return not is_all
        return is_all

    return test


def relation_flag(relation: Binary) -> Ref:
    """The flag that holds the answer to a test which is more than a comparison with a constant."""
    return Ref(RELATION, repr(relation))


def encoded(test: Expr, layout: Layout, ending: str | None = None) -> Formula:
    """`ending` is the one value that is the same for every state at a node."""
    match test:
        case Constant():
            return bool(test.value)
        case Binary() if plain := compared_with(test):
            ref, value = plain
            return (
                bool(combine(test, ending, value))
                if ref == ENDING
                else _comparison(layout.slots[ref], test, value)
            )
        case Binary() if not refs_in(test):
            return bool(evaluate(test, lambda _: None))
        case Binary():
            return is_set(layout.slots[relation_flag(test)])
        case Ref():
            return is_set(layout.slots[test])
        case Negation():
            return negated(encoded(test.inner, layout, ending))
        case Chain():
            return junction(test.is_all, (encoded(part, layout, ending) for part in test.parts))
        case _:
            assert_never(test)


def _comparison(slot: Slot, test: Binary, value: Operand) -> Formula:
    domain, operator = slot.domain, test.operator
    if domain.names:
        return within(
            slot, ((code, code) for code, name in enumerate(domain.names) if combine(test, name, value))
        )
    if operator in ORDERINGS:
        assert type(value) is int
        last_below = (value - (operator in ("less_than", "greater_or_equal")) - domain.base) // domain.step
        return within(
            slot, [(0, last_below) if operator.startswith("less") else (last_below + 1, domain.top)]
        )
    items = value if isinstance(value, tuple) else (value,)
    offsets = [item - domain.base for item in items if type(item) is int]
    equal = within(slot, ((offset // domain.step,) * 2 for offset in offsets if offset % domain.step == 0))
    return equal if operator in ("equals", "in") else negated(equal)
