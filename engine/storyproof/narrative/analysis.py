"""What a program reads and changes, found without playing it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import assert_never

from storyproof.expressions.compiling import ZERO, binary
from storyproof.expressions.tree import (
    Binary,
    Chain,
    Constant,
    Expr,
    Negation,
    Ref,
    compared_with,
    refs_in,
    substituted,
    walk_expr,
)
from storyproof.narrative.program import (
    COUNTERS,
    TEMPORARY,
    VARIABLE,
    Add,
    Block,
    Count,
    Op,
    Program,
    Set,
    op_lists,
    tests_in,
)

Net = Set | Add
DIVISIONS = ("divide", "remainder")


def net_ops(ops: tuple[Op, ...], program: Program) -> list[Net]:
    """What a list comes to: one op for each thing that it changes, all reading the state before the list."""
    if len(ops) == 2 and type(ops[0]) is Add and type(ops[1]) is Count and ops[0].amount:
        # Most choices with an effect have just this: one number changes, and a turn passes.
        return [ops[0], Add(ops[1].ref, 1)]
    nets: dict[Ref, Net] = {}
    for op in ops:
        before = nets.get(op.ref)
        match op:
            case Set():
                values = {ref: _value_of(net) for ref, net in nets.items()}
                nets[op.ref] = Set(op.ref, substituted(op.value, values))
            case Add() if isinstance(before, Set):
                nets[op.ref] = Set(op.ref, _plus(before.value, op.amount))
            case Add():
                nets[op.ref] = Add(op.ref, op.amount + (before.amount if isinstance(before, Add) else 0))
            case Count():
                nets[op.ref] = Add(op.ref, 1 + (before.amount if isinstance(before, Add) else 0))
            case _:
                assert_never(op)
    kept = (op for op in nets.values() if op.ref.scope != TEMPORARY and (isinstance(op, Set) or op.amount))
    return [_clamped(op, program) for op in kept]


def only_counts(ops: tuple[Op, ...]) -> bool:
    """True of most lists, which need no further look."""
    return len(ops) == 1 and isinstance(ops[0], Count)


def _value_of(op: Net) -> Expr:
    return op.value if isinstance(op, Set) else _plus(op.ref, op.amount)


def _plus(expr: Expr, amount: int) -> Expr:
    if isinstance(expr, Constant) and isinstance(expr.value, int):
        return Constant(expr.value + amount)
    return Binary("add", expr, Constant(amount))


def _clamped(op: Net, program: Program) -> Net:
    value = op.value.value if isinstance(op, Set) and isinstance(op.value, Constant) else None
    if type(value) is int and op.ref.scope == VARIABLE:
        return Set(op.ref, Constant(program.variables[op.ref.name].clamped(value)))
    return op


@dataclass
class Usage:
    # What is read, in the order met, each with the constants that it is compared with.
    reads: dict[Ref, set[int | str]] = field(default_factory=dict)
    # The constants that stand in a sum or a relation with each reference.
    operands: dict[Ref, set[int | str]] = field(default_factory=dict)
    # The net ops of each list, but for those of the counters.
    changes: list[Net] = field(default_factory=list)
    # The tests that do more than compare one reference with a constant.
    relations: list[Binary] = field(default_factory=list)
    # For each such test, and each assignment of more than a constant, all that takes part in it.
    groups: list[list[Ref]] = field(default_factory=list)

    @property
    def computed(self) -> set[Ref]:
        return {ref for group in self.groups for ref in group}

    @classmethod
    def of_all(cls, parts: Iterable["Usage"]) -> "Usage":
        whole = cls()
        for part in parts:
            for ref, constants in part.reads.items():
                whole.reads.setdefault(ref, set()).update(constants)
            for ref, constants in part.operands.items():
                whole.operands.setdefault(ref, set()).update(constants)
            whole.changes += part.changes
            whole.relations += part.relations
            whole.groups += part.groups
        return whole

    def add_test(self, test: Expr) -> None:
        match test:
            case Constant():
                pass
            case Ref():
                self.reads.setdefault(test, set())
            case Binary() if plain := compared_with(test):
                values = plain[1] if isinstance(plain[1], tuple) else (plain[1],)
                self.reads.setdefault(plain[0], set()).update(_constants(values))
            case Binary() if not refs_in(test):
                pass
            case Binary():
                self.relations.append(test)
                self.add_computed(test)
            case Negation():
                self.add_test(test.inner)
            case Chain():
                for part in test.parts:
                    self.add_test(part)
            case _:
                assert_never(test)

    def add_computed(self, expr: Expr, *targets: Ref) -> None:
        values = (part.value for part in walk_expr(expr) if isinstance(part, Constant))
        constants = _constants(
            item for value in values for item in (value if isinstance(value, tuple) else (value,))
        )
        for ref in (refs := refs_in(expr)):
            self.reads.setdefault(ref, set())
            self.operands.setdefault(ref, set()).update(constants)
        self.groups.append([*refs, *targets])

    def add_ops(self, ops: tuple[Op, ...], program: Program) -> None:
        for op in () if not ops or only_counts(ops) else net_ops(ops, program):
            if op.ref.scope not in COUNTERS:
                self.changes.append(op)
                if isinstance(op, Set) and not isinstance(op.value, Constant):
                    self.add_computed(op.value, op.ref)


def _constants(values: Iterable[object]) -> set[int | str]:
    return {value for value in values if isinstance(value, int | str) and not isinstance(value, bool)}


def usage_of_tests(tests: Iterable[Expr]) -> Usage:
    usage = Usage()
    for test in tests:
        usage.add_test(test)
    return usage


def usage_of_block(block: Block, program: Program) -> Usage:
    usage = usage_of_tests(tests_in(block))
    for _, ops in op_lists(block):
        usage.add_ops(ops, program)
    return usage


def division_faults(expr: Expr, *given: Expr) -> Iterator[Expr]:
    """For each division that is worked out when `given` holds, the test for when it is by zero."""
    match expr:
        case Constant() | Ref():
            pass
        case Negation():
            yield from division_faults(expr.inner, *given)
        case Binary():
            yield from division_faults(expr.left, *given)
            yield from division_faults(expr.right, *given)
            if expr.operator in DIVISIONS and (is_zero := binary("equals", expr.right, ZERO)) != Constant(
                False
            ):
                yield Chain(True, (*given, is_zero))
        case Chain():
            for index, part in enumerate(expr.parts):
                # A part is worked out only if those before it have left the answer open.
                before = Chain(expr.is_all, expr.parts[:index])
                yield from division_faults(part, *given, before if expr.is_all else Negation(before))
        case _:
            assert_never(expr)


def op_division_faults(ops: tuple[Op, ...], *given: Expr) -> Iterator[Expr]:
    """As tests of the state before the ops."""
    values: dict[Ref, Expr] = {}
    for op in ops:
        if isinstance(op, Set):
            yield from (
                Chain(True, (*given, substituted(fault, values))) for fault in division_faults(op.value)
            )
            values[op.ref] = substituted(op.value, values)
        elif isinstance(op, Add):
            values[op.ref] = _plus(values.get(op.ref, op.ref), op.amount)
