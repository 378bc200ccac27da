"""Assignments of more than a constant, on one packed state and on sets of states."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any, NamedTuple, assert_never

from oxidd.bcdd import BCDDFunction

from storyproof.expressions.evaluation import evaluate
from storyproof.expressions.tree import Binary, Chain, Constant, Expr, Negation, Ref, refs_in
from storyproof.prover.intervals import combined, joined, negation
from storyproof.prover.slots import Change, Layout, Slot, State

# For each value that an expression can have, the states in which it has it. If it reads a number beyond its
# window, the value may be a `Between`.
Cases = dict[Any, BCDDFunction]


MOST_CASES = 100_000
_MOST_PAIRS = 1_000_000


class TooWide(Exception):
    """An expression has too many cases to work out. The argument is what it reads."""


class Compute(NamedTuple):
    """Gives each slot the value of an expression. All of them read the state before."""

    assignments: tuple[tuple[Slot, Expr], ...]
    layout: Layout

    @property
    def mask(self) -> int:
        return sum(slot.mask for slot, _ in self.assignments)

    def operands(self, expr: Expr) -> int:
        return sum(self.layout.slots[ref].mask for ref in refs_in(expr))

    def change(self) -> Change:
        slots, keep = self.layout.slots, ~sum(slot.all_bits for slot, _ in self.assignments)

        def compute(state: State) -> State:
            def read(ref: Ref) -> Any:
                return slots[ref].domain.scalar(slots[ref].value(state))

            values = (
                slot.bits_for(slot.domain.number(evaluate(expr, read))) for slot, expr in self.assignments
            )
            return state & keep | sum(values)

        return compute


def cases_of(expr: Expr, of_ref: Callable[[Ref], Cases], everything: BCDDFunction) -> Cases:
    """It uses the interpreter's own operators, value by value, so the two cannot disagree."""

    def paired(left: Cases, right: Cases, apply: Callable[[Any, Any], Any]) -> Cases:
        if len(left) * len(right) > _MOST_PAIRS:
            raise TooWide(refs_in(expr))
        found: Cases = {}
        for one, these in left.items():
            for other, those in right.items():
                if (both := these & those).satisfiable():
                    value = apply(one, other)
                    found[value] = found[value] | both if value in found else both
        return found

    def of(part: Expr) -> Cases:
        match part:
            case Constant():
                return {part.value: everything}
            case Ref():
                return of_ref(part)
            case Binary():
                return paired(of(part.left), of(part.right), partial(combined, part))
            case Negation():
                return paired(of(part.inner), {None: everything}, lambda inner, _: negation(inner))
            case Chain():
                join = partial(joined, part.is_all)
                start = {part.is_all: everything}
                return reduce(lambda so_far, more: paired(so_far, of(more), join), part.parts, start)
            case _:
                assert_never(part)

    return of(expr)
