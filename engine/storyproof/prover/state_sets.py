"""Sets of states as binary decision diagrams, and what a move does to one."""

from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import Any, TypeVar

from oxidd.bcdd import BCDDFunction, BCDDManager
from oxidd.util import BooleanOperator

from storyproof.expressions.tree import Expr, Ref
from storyproof.prover.computed import MOST_CASES, Cases, Compute, TooWide, cases_of
from storyproof.prover.intervals import Between, ends
from storyproof.prover.logic import Formula, Junction, Latch
from storyproof.prover.model import Edge, Point, SlotOp
from storyproof.prover.slots import Layout, Put, Shift, Slot, State

Set = BCDDFunction
T = TypeVar("T")
# Some states, and the slots that an op takes from those to any of a range of codes.
_Loose = tuple[Set, tuple[tuple[Slot, Between], ...]]

# With its tables, about 600 MB when full. Memory is taken only as it is used.
MOST_NODES = 20_000_000
_AND, _IMPLIES = BooleanOperator.AND, BooleanOperator.IMP
_LARGE_SET = 20_000
_MOST_COPIES = 200_000


class Space:
    """A `mask` is a slice: slots outside it are not followed, and every test of one is taken to pass."""

    def __init__(self, layout: Layout, cache_bits: int) -> None:
        self.layout, self.cache_bits = layout, cache_bits
        self.manager = BCDDManager(MOST_NODES, 1 << cache_bits, 1)
        self.manager.add_vars(layout.bits)
        self.all, self.none = self.manager.true(), self.manager.false()
        self._known: dict[tuple[Any, ...], Any] = {}
        self._copies: dict[Set, list[Any]] = {}

    def _once(self, key: tuple[Any, ...], make: Callable[[], T]) -> T:
        if key not in self._known:
            self._known[key] = make()
        return self._known[key]  # type: ignore[no-any-return]

    def contains(self, states: Set, state: State) -> bool:
        """Walks a copy of the diagram in lists, made as it goes: a call into the library costs far more."""
        if len(self._copies) > _MOST_COPIES:
            self._copies.clear()
        node = self._copies.get(states) or self._copy(states)
        while node[0]:
            side = 2 if state & node[0] else 3
            if node[side] is None:
                child = node[1].cofactor_true() if side == 2 else node[1].cofactor_false()
                node[side] = self._copies.get(child) or self._copy(child)
            node = node[side]
        return node[1]  # type: ignore[no-any-return]

    def _copy(self, states: Set) -> list[Any]:
        """[the bit that it tests, the set, where the bit is on, where it is off], or [0, the answer]."""
        level = states.node_var()
        self._copies[states] = node = (
            [0, states == self.all]
            if level is None
            else [1 << self.layout.bits - 1 - level, states, None, None]
        )
        return node

    def support(self, states: Set) -> int:
        """A mask that covers every slot the set depends on."""
        if states.node_count() > _LARGE_SET:
            return self.layout.everything
        bits, seen, todo = 0, {states}, [states]
        while todo:
            if (level := (node := todo.pop()).node_var()) is not None:
                bits |= 1 << self.layout.bits - 1 - level
                todo += (children := set(node.cofactors() or ()) - seen)
                seen |= children
        return sum(slot.mask for slot in self.layout.within(bits))

    def where(self, expr: Formula, mask: int = -1) -> Set:
        if isinstance(expr, bool):
            return self.all if expr else self.none
        if isinstance(expr, Junction):
            found = self.all if expr.is_all else self.none
            for part in reversed(expr.parts):
                found = found & self.where(part, mask) if expr.is_all else found | self.where(part, mask)
            return found
        found = self.none if expr.slot.mask & mask else self.all
        for low, high in expr.ranges if expr.slot.mask & mask else ():
            found |= self.codes(expr.slot, low, high)
        return found

    def guard(self, edge: Edge, mask: int) -> Set:
        key = "guard", edge.guard, edge.guard_mask & mask
        return (
            self._known[key] if key in self._known else self._once(key, lambda: self.where(edge.guard, mask))
        )

    def codes(self, slot: Slot, low: int, high: int) -> Set:
        return self._once(
            ("codes", slot, low, high), lambda: self._at_least(slot, low) & ~self._at_least(slot, high + 1)
        )

    def before(self, states: Set, edge: Edge, target: Point, mask: int, surely: bool = False) -> Set:
        """The states from which the edge may lead into the set, or with `surely`, must."""
        if (edge.ops_mask | target.ops_mask) & mask and states != self.all:
            for op in reversed(edge.ops + target.ops):
                if op.mask & mask:
                    states = self._undo(states, op, mask, surely)
        return states & self.guard(edge, mask) if edge.guard_mask & mask or edge.guard is False else states

    def after(self, states: Set, edge: Edge, target: Point, mask: int) -> Set:
        """Every state that the edge may lead to."""
        states &= self.guard(edge, mask)
        for op in edge.ops + target.ops:
            if op.mask & mask:
                states = self._do(states, op, mask)
        return states

    def only(self, state: State, mask: int) -> Set:
        found = self.all
        for slot in reversed(self.layout.within(mask)):
            found &= self.codes(slot, slot.code(state), slot.code(state))
        return found

    def _levels(self, slot: Slot) -> range:
        """From its lowest bit to its highest."""
        last = self.layout.bits - 1 - slot.shift
        return range(last, last - slot.width, -1)

    def _cube(self, slot: Slot) -> Set:
        ones = (1 << slot.width) - 1
        return self.codes(slot, ones, ones)

    def _at_least(self, slot: Slot, code: int) -> Set:
        if not 0 < code < 1 << slot.width:
            return self.all if code <= 0 else self.none
        found = self.all
        for place, level in enumerate(self._levels(slot)):
            found = self.manager.var(level) & found if code >> place & 1 else self.manager.var(level) | found
        return found

    def _for_some(self, states: Set, slot: Slot, low: int, high: int) -> Set:
        return states.apply_exists(_AND, self.codes(slot, low, high), self._cube(slot))

    def _adder(self, slot: Slot, by: int, saturates: bool) -> Any:
        top, carry, pairs = slot.domain.top, self.none, []
        over = self._at_least(slot, top - by + 1) if saturates and by > 0 else self.none
        under = ~self._at_least(slot, -by) if saturates else self.none
        for place, level in enumerate(self._levels(slot)):
            bit = self.manager.var(level)
            total, carry = (~(bit ^ carry), bit | carry) if by >> place & 1 else (bit ^ carry, bit & carry)
            pairs.append((level, (total | over if top >> place & 1 else total & ~over) & ~under))
        return BCDDFunction.make_substitution(pairs)

    def _return(self, op: Shift) -> tuple[int, int, int] | None:
        """Where an addition leads back from a cut end: that end's code, and the range it may land in."""
        domain = op.slot.domain
        by, top = op.amount // domain.step, domain.top
        if domain.is_fuzzy and by < 0 and domain.cut_above:
            return top, max(top + by, 0), top
        return (0, 0, min(by, top)) if domain.is_fuzzy and by > 0 and domain.cut_below else None

    def _undo(self, states: Set, op: SlotOp, mask: int, surely: bool) -> Set:
        if isinstance(op, Compute):
            return self._undo_compute(states, op, mask, surely)
        slot = op.slot
        if isinstance(op, Put):
            code = slot.domain.code(op.value)
            return self._for_some(states, slot, code, code)
        if isinstance(op, Latch):
            latched = self._for_some(states, slot, 1, 1)
            return (
                states
                if latched == states
                else self._once(("when", op), lambda: self.where(op.when)).ite(latched, states)
            )
        by = op.amount // slot.domain.step
        moved = states.substitute(
            self._once(("undo", slot, by), lambda: self._adder(slot, by, saturates=True))
        )
        if (back := self._return(op)) is None:
            return moved
        end, low, high = back
        landed = (
            self.codes(slot, low, high).apply_forall(_IMPLIES, states, self._cube(slot))
            if surely
            else self._for_some(states, slot, low, high)
        )
        return self.codes(slot, end, end).ite(landed, moved)

    def _do(self, states: Set, op: SlotOp, mask: int) -> Set:
        if isinstance(op, Compute):
            return self._do_compute(states, op, mask)
        slot, top = op.slot, op.slot.domain.top
        if isinstance(op, Put):
            code = slot.domain.code(op.value)
            return states.exists(self._cube(slot)) & self.codes(slot, code, code)
        if isinstance(op, Latch):
            when = self._once(("when", op), lambda: self.where(op.when))
            return states & ~when | states.apply_exists(_AND, when, self._cube(slot)) & self._cube(slot)
        by = op.amount // slot.domain.step
        moved = states.substitute(
            self._once(("do", slot, by), lambda: self._adder(slot, -by, saturates=False))
        )
        moved &= self.codes(slot, max(by, 0), min(top + by, top))
        end, low, high = (top, top - by, top) if by > 0 else (0, 0, -by)
        moved |= self._for_some(states, slot, low, high) & self.codes(slot, end, end)
        if back := self._return(op):
            moved |= self._for_some(states, slot, back[0], back[0]) & self.codes(slot, *back[1:])
        return moved

    def cases(self, expr: Expr) -> Cases:
        """For each value of the expression, the states in which it has that value."""
        return self._once(("cases", expr), lambda: cases_of(expr, self._cases, self.all))

    def _cases(self, ref: Ref) -> Cases:
        slot = self.layout.slots[ref]
        if slot.domain.top > MOST_CASES:
            raise TooWide([ref])
        return {
            slot.domain.meaning(code): self.codes(slot, code, code) for code in range(slot.domain.top + 1)
        }

    def _results(self, slot: Slot, expr: Expr) -> Cases:
        """For each code that assigning the expression can give the slot, the states in which it does."""

        def make() -> Cases:
            results = Cases()
            for value, states in self.cases(expr).items():
                code = slot.domain.code_for(value)
                results[code] = results.get(code, self.none) | states
            return results

        return self._once(("results", slot, expr), make)

    def _undo_compute(self, states: Set, op: Compute, mask: int, surely: bool) -> Set:
        """Where only a range is known for a slot's value, it may come to anything in that range."""
        assignments = tuple((slot, expr) for slot, expr in op.assignments if slot.mask & mask)
        if len(assignments) == 1 and (slot := assignments[0][0]).domain.top == 1:
            return self._undo_flag(states, slot, assignments[0][1], surely)
        substitution, loose = self._once(("compute", assignments), lambda: self._inverse(assignments))
        before = states.substitute(substitution)
        for where, ranges in loose:
            landed = ~states if surely else states
            for slot, codes in ranges:
                landed = self._for_some(landed, slot, codes.low, codes.high)
            before = where.ite((~landed if surely else landed).substitute(substitution), before)
        return before

    def _undo_flag(self, states: Set, slot: Slot, expr: Expr, surely: bool) -> Set:
        """Flags are at the bottom of a diagram, where a substitution costs many times more than this."""
        results = self._results(slot, expr)
        on, off = self._for_some(states, slot, 1, 1), self._for_some(states, slot, 0, 0)
        known = results.get(1, self.none).ite(on, off)
        return results.get(Between(0, 1), self.none).ite(on & off if surely else on | off, known)

    def _inverse(self, assignments: tuple[tuple[Slot, Expr], ...]) -> tuple[Any, list[_Loose]]:
        """The substitution that undoes the assignments, and the parts in which some have only a range."""
        bits, parts = [], list[_Loose]([(self.all, ())])
        for slot, expr in assignments:
            results = self._results(slot, expr)
            exact = {code: where for code, where in results.items() if not isinstance(code, Between)}
            for place, level in enumerate(self._levels(slot)):
                ones = (where for code, where in exact.items() if code >> place & 1)
                bits.append((level, reduce(or_, ones, self.none)))
            loose: list[_Loose] = [
                (where, ((slot, codes),)) for codes, where in results.items() if isinstance(codes, Between)
            ]
            loose.append((~reduce(or_, (where for where, _ in loose), self.none), ()))
            parts = [
                (both, (*ranges, *more))
                for part, ranges in parts
                for where, more in loose
                if (both := part & where) != self.none
            ]
        return BCDDFunction.make_substitution(bits), [(part, ranges) for part, ranges in parts if ranges]

    def _do_compute(self, states: Set, op: Compute, mask: int) -> Set:
        # Each part is some of the states, and the codes that the slots come to from those.
        parts, cube = [(states, self.all)], self.all
        for slot, expr in op.assignments:
            if slot.mask & mask:
                cube &= self._cube(slot)
                parts = [
                    (some, codes & self.codes(slot, *ends(code)))
                    for part, codes in parts
                    for code, where in self._results(slot, expr).items()
                    if (some := part & where) != self.none
                ]
        return reduce(or_, (part.exists(cube) & codes for part, codes in parts), self.none)
