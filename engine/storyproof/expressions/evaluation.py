"""The value of an expression."""

import operator
from collections.abc import Callable
from typing import Any, assert_never, get_args

from storyproof.expressions.tree import (
    Arithmetic,
    Binary,
    Chain,
    Constant,
    Expr,
    Negation,
    Operand,
    Operator,
    Ref,
)
from storyproof.model.records import same

ORDERINGS: dict[str, Callable[[int, int], bool]] = {
    "less_than": operator.lt,
    "less_or_equal": operator.le,
    "greater_than": operator.gt,
    "greater_or_equal": operator.ge,
}


def _divide(left: int, right: int) -> int:
    """It truncates toward zero, and gives 0 for a division by zero."""
    return right and abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def _is_in(actual: Any, wanted: Any) -> bool:
    return isinstance(wanted, tuple) and any(same(actual, item) for item in wanted)


def _operation(name: Operator | Arithmetic) -> Callable[[Any, Any], Any]:
    match name:
        case "equals":
            return same
        case "not_equals":
            return lambda left, right: not same(left, right)
        case "less_than" | "less_or_equal" | "greater_than" | "greater_or_equal":
            holds = ORDERINGS[name]
            return lambda left, right: type(left) is int and type(right) is int and holds(left, right)
        case "in":
            return _is_in
        case "not_in":
            return lambda left, right: not _is_in(left, right)
        case "contains":
            return lambda left, right: isinstance(left, str) and isinstance(right, str) and right in left
        case "has_tag" | "has_flag":
            return lambda left, right: isinstance(left, tuple | frozenset) and right in left
        case "matches":
            return lambda left, right: left.lower() == right.lower()
        case "add" | "subtract" | "multiply":
            return {"add": operator.add, "subtract": operator.sub, "multiply": operator.mul}[name]
        case "divide":
            return _divide
        case "remainder":
            return lambda left, right: right and left - right * _divide(left, right)
        case "min" | "max":
            return min if name == "min" else max
        case "distance":
            return lambda left, right: abs(left - right)
        case _:
            assert_never(name)


OPERATIONS = {name: _operation(name) for name in (*get_args(Operator), *get_args(Arithmetic))}


def evaluate(expr: Expr, read: Callable[[Ref], Any]) -> Any:
    # This runs at every step of a game, and `isinstance` is faster than `match`.
    if isinstance(expr, Binary):
        name, left, right = expr
        return OPERATIONS[name](
            read(left) if type(left) is Ref else evaluate(left, read),
            right.value if type(right) is Constant else evaluate(right, read),
        )
    if isinstance(expr, Constant):
        return expr.value
    if isinstance(expr, Ref):
        return read(expr)
    if isinstance(expr, Negation):
        return not evaluate(expr.inner, read)
    if isinstance(expr, Chain):
        for part in expr.parts:
            if evaluate(part, read) != expr.is_all:
                return not expr.is_all
        return expr.is_all
    assert_never(expr)


def combine(expr: Binary, left: Any, right: Any) -> Any:
    """Its value, given those of its two sides."""
    return OPERATIONS[expr.operator](left, right)


def compare(actual: Any, operator: Operator, wanted: Operand) -> bool:
    holds: bool = OPERATIONS[operator](actual, wanted)
    return holds
