"""Conditions over slots, with every `not` pushed into the ranges of codes."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from storyproof.expressions.conditions import ORDERINGS, AllOf, AnyOf, Comparison, Condition, Not, compare
from storyproof.model.records import Scalar
from storyproof.prover.slots import Change, Layout, Slot, State

Ranges = tuple[tuple[int, int], ...]
Test = Callable[[State], bool]

_MOST_REMEMBERED = 20_000


class Within(NamedTuple):
    slot: Slot
    ranges: Ranges


class Chain(NamedTuple):
    is_all: bool
    parts: "tuple[Expr, ...]"


Expr = bool | Within | Chain


class Latch(NamedTuple):
    """Sets a flag for good once a condition holds."""

    slot: Slot
    when: Expr

    def change(self) -> Change:
        bit, test = self.slot.mask, tester(self.when)
        return lambda state: state | bit if not state & bit and test(state) else state


def latching(latches: tuple[Latch, ...]) -> Change:
    """All of them as one change. They run at every stop, so it remembers its answers."""
    changes, known, mask = [each.change() for each in latches], dict[int, int](), 0
    for each in latches:
        mask |= each.slot.mask | mask_of(each.when)

    def change(state: State) -> State:
        if (after := known.get(before := state & mask)) is None:
            if len(known) > _MOST_REMEMBERED:
                known.clear()
            after = before
            for each in changes:
                after = each(after)
            known[before] = after
        return state | after

    return change


def within(slot: Slot, ranges: Iterable[tuple[int, int]]) -> Expr:
    merged: list[tuple[int, int]] = []
    for low, high in sorted((max(low, 0), min(high, slot.domain.top)) for low, high in ranges):
        if low > high:
            continue
        if merged and low <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(high, merged[-1][1])
        else:
            merged.append((low, high))
    return True if merged == [(0, slot.domain.top)] else Within(slot, tuple(merged)) if merged else False


def is_set(slot: Slot) -> Expr:
    return within(slot, [(1, 1)])


def chain(is_all: bool, parts: Iterable[Expr]) -> Expr:
    kept: list[Expr] = []
    for part in parts:
        if isinstance(part, bool):
            if part != is_all:
                return part
        else:
            kept += part.parts if isinstance(part, Chain) and part.is_all == is_all else (part,)
    return is_all if not kept else kept[0] if len(kept) == 1 else Chain(is_all, tuple(kept))


def every(*parts: Expr) -> Expr:
    return chain(True, parts)


def negated(expr: Expr) -> Expr:
    if isinstance(expr, bool):
        return not expr
    if isinstance(expr, Chain):
        return Chain(not expr.is_all, tuple(map(negated, expr.parts)))
    edges = [-1, *(edge for span in expr.ranges for edge in span), expr.slot.domain.top + 1]
    return within(expr.slot, ((low + 1, high - 1) for low, high in zip(edges[::2], edges[1::2], strict=True)))


def mask_of(expr: Expr) -> int:
    if isinstance(expr, Chain):
        mask = 0
        for part in expr.parts:
            mask |= mask_of(part)
        return mask
    return 0 if isinstance(expr, bool) else expr.slot.mask


def conjuncts(expr: Expr) -> tuple[Expr, ...]:
    return expr.parts if isinstance(expr, Chain) and expr.is_all else (expr,)


def tester(expr: Expr) -> Test:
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


class Lowerer:
    def __init__(self, layout: Layout, names: dict[str, tuple[Scalar, ...]]) -> None:
        """`names` has the values, in the order of their codes, of each field that is no number."""
        self.slots = layout.slots
        self.names = names

    def __call__(self, condition: Condition | None, ending: str | None = None) -> Expr:
        """`ending` is the one field that is the same for every state at a node."""
        if condition is None:
            return True
        if isinstance(condition, Comparison):
            if condition.field == "ending":
                return compare(ending, condition.operator, condition.value)
            return self._comparison(condition, self.slots[condition.field])
        if isinstance(condition, Not):
            return negated(self(condition.not_, ending))
        assert isinstance(condition, AllOf | AnyOf)
        parts = condition.all if isinstance(condition, AllOf) else condition.any
        return chain(isinstance(condition, AllOf), (self(part, ending) for part in parts))

    def _comparison(self, comparison: Comparison, slot: Slot) -> Expr:
        operator, value, domain = comparison.operator, comparison.value, slot.domain
        if names := self.names.get(slot.field):
            return within(
                slot, ((code, code) for code, name in enumerate(names) if compare(name, operator, value))
            )
        if operator in ORDERINGS:
            assert type(value) is int
            last_below = (
                value - (operator in ("less_than", "greater_or_equal")) - domain.base
            ) // domain.step
            return within(
                slot, [(0, last_below) if operator.startswith("less") else (last_below + 1, domain.top)]
            )
        offsets = [
            each - domain.base
            for each in (value if isinstance(value, tuple) else (value,))
            if type(each) is int
        ]
        equal = within(slot, ((each // domain.step,) * 2 for each in offsets if each % domain.step == 0))
        return equal if operator in ("equals", "in") else negated(equal)
