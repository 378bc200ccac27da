"""From the terms that a file holds to typed expressions."""

from collections.abc import Callable
from functools import reduce
from typing import Any, assert_never

from storyproof.base.identity_cache import cached_by_identity
from storyproof.expressions.conditions import (
    AllOf,
    AnyOf,
    Comparison,
    Condition,
    Count,
    Exists,
    Not,
    Operation,
    Read,
    Relation,
    Roll,
    Term,
    Value,
)
from storyproof.expressions.evaluation import ORDERINGS, evaluate
from storyproof.expressions.tree import (
    TRUE,
    Arithmetic,
    Binary,
    Chain,
    Constant,
    Expr,
    Negation,
    Operator,
    Ref,
)
from storyproof.expressions.value_types import ValueType

ZERO = Constant(0)
_OPERATORS: dict[str, Arithmetic] = {
    "+": "add",
    "-": "subtract",
    "*": "multiply",
    "/": "divide",
    "%": "remainder",
    "min": "min",
    "max": "max",
}
_MIRRORED: dict[str, Operator] = {
    "equals": "equals",
    "not_equals": "not_equals",
    "less_than": "greater_than",
    "less_or_equal": "greater_or_equal",
    "greater_than": "less_than",
    "greater_or_equal": "less_or_equal",
}


class Scope:
    """What a kind's names stand for. In this one, each stands for itself, and there are no dice."""

    def read(self, ref: Ref) -> Expr:
        return ref

    def type_of(self, ref: Ref) -> ValueType | None:
        """It is needed only for sets and texts."""
        return None

    def draw(self, low: int, weights: tuple[int, ...]) -> Expr:
        """A number by chance. The weights are those of `low`, `low + 1` and so on."""
        raise ValueError("Tier 1 refuses dice here")


PLAIN = Scope()


def compile_term(term: Term | None, scope: Scope = PLAIN) -> Expr:
    """The term must pass Tier 1. Where there is no condition, nothing stands in the way."""
    if term is None:
        return TRUE
    match term:
        case Comparison():
            return _comparison(term, scope)
        case AllOf():
            return Chain(True, tuple([compile_term(part, scope) for part in term.all]))
        case AnyOf():
            return Chain(False, tuple([compile_term(part, scope) for part in term.any]))
        case Not():
            return Negation(compile_term(term.not_, scope))
        case Relation():
            return _relation(term, scope)
        case Value():
            return Constant(term.value)
        case Read():
            return scope.read(term.ref)
        case Operation():
            return _operation(term, scope)
        case Roll():
            return scope.draw(term.dice, dice_weights(term.dice, term.sides))
        case Exists() | Count():
            raise ValueError("No kind has collections, so Tier 1 refuses a condition that asks about one")
        case _:
            assert_never(term)


_compiled: Callable[[Condition], Expr] = cached_by_identity(compile_term)


def holds(condition: Condition, read: Callable[[Ref], Any]) -> bool:
    """For a kind whose names all stand for themselves."""
    return bool(evaluate(_compiled(condition), read))


def dice_weights(dice: int, sides: int) -> tuple[int, ...]:
    """In how many ways the dice can give each sum, from the lowest."""
    weights = [1]
    for _ in range(dice):
        weights = [
            sum(weights[max(total - sides + 1, 0) : total + 1]) for total in range(len(weights) + sides - 1)
        ]
    return tuple(weights)


def binary(operator: Operator | Arithmetic, left: Expr, right: Expr) -> Expr:
    """The simplest expression for it. The prover is fastest where a reference meets a constant."""
    expr = Binary(operator, left, right)
    if isinstance(left, Constant) and isinstance(right, Constant):
        # A division by zero is kept, for Tier 3 to find.
        is_fault = operator in ("divide", "remainder") and right == ZERO
        return expr if is_fault else Constant(evaluate(expr, lambda _: None))
    if isinstance(left, Constant) and operator in _MIRRORED:
        return binary(_MIRRORED[operator], right, left)
    if isinstance(left, Binary) and left.operator in ("add", "subtract") and operator in _MIRRORED:
        offset, limit = left.right, right
        if isinstance(offset, Constant) and isinstance(limit, Constant) and type(limit.value) is int:
            return binary(
                operator, left.left, binary("subtract" if left.operator == "add" else "add", limit, offset)
            )
    return expr


def members_of(ref: Ref, scope: Scope) -> dict[str, Ref]:
    """A set is one truth for each of its members."""
    value_type = scope.type_of(ref)
    return {member: ref._replace(part=member) for member in value_type.values} if value_type else {}


def _comparison(comparison: Comparison, scope: Scope) -> Expr:
    ref, operator, value = Ref.of(comparison.field), comparison.operator, comparison.value
    value_type = scope.type_of(ref)
    if value_type and value_type.name == "set":
        return ref._replace(part=str(value))
    if value_type and value_type.name == "text":
        options = value if isinstance(value, tuple) else (value,)
        matches = Chain(
            False, tuple(Binary("matches", scope.read(ref), Constant(option)) for option in options)
        )
        return Negation(matches) if operator in ("not_equals", "not_in") else matches
    subject = scope.read(ref)
    return (
        Binary(operator, ref, Constant(value))
        if subject is ref
        else _compared(operator, subject, Constant(value))
    )


def _compared(operator: Operator, left: Expr, right: Expr) -> Expr:
    if operator not in ORDERINGS and isinstance(right, Constant) and isinstance(right.value, bool):
        return left if right.value == (operator == "equals") else Negation(left)
    return binary(operator, left, right)


def _relation(relation: Relation, scope: Scope) -> Expr:
    left = compile_term(relation.left, scope)
    if relation.operator not in ("in", "not_in") or not isinstance(relation.right, Read):
        return _compared(relation.operator, left, compile_term(relation.right, scope))
    members = members_of(relation.right.ref, scope).items()
    found = Chain(
        False, tuple(Chain(True, (binary("equals", left, Constant(name)), held)) for name, held in members)
    )
    return found if relation.operator == "in" else Negation(found)


def _operation(operation: Operation, scope: Scope) -> Expr:
    if operation.op == "count":
        (subject,) = operation.args
        assert isinstance(subject, Read)
        return _sum(list(members_of(subject.ref, scope).values()))
    args = [compile_term(arg, scope) for arg in operation.args]
    if operation.op == "abs":
        return binary("distance", args[0], ZERO)
    if operation.op == "random":
        low, high = (int(evaluate(arg, lambda _: 0)) for arg in args)
        return scope.draw(low, (1,) * (high - low + 1))
    if operation.op == "-" and len(args) == 1:
        return binary("subtract", ZERO, args[0])
    operator = _OPERATORS[operation.op]
    return reduce(lambda left, right: binary(operator, left, right), args)


def _sum(truths: list[Ref]) -> Expr:
    """How many are true. It is split in halves, so that a large set does not nest deeply."""
    if len(truths) < 2:
        return Binary("add", ZERO, truths[0]) if truths else ZERO
    return Binary("add", _sum(truths[: len(truths) // 2]), _sum(truths[len(truths) // 2 :]))
