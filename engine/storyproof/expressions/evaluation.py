"""The value of an expression."""

import operator
from collections.abc import Callable
from typing import Any, assert_never, cast

from storyproof.expressions.tree import Binary, Chain, Constant, Expr, Negation, Operand, Operator, Ref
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


_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": _divide,
    "remainder": lambda left, right: right and left - right * _divide(left, right),
    "min": min,
    "max": max,
    "distance": lambda left, right: abs(left - right),
    "matches": lambda left, right: left.lower() == right.lower(),
}


def evaluate(expr: Expr, read: Callable[[Ref], Any]) -> Any:
    # This runs at every step of a game, and `isinstance` is faster than `match`.
    if isinstance(expr, Binary):
        return combine(expr, evaluate(expr.left, read), evaluate(expr.right, read))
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
    calculate = _ARITHMETIC.get(expr.operator)
    return calculate(left, right) if calculate else compare(left, cast(Operator, expr.operator), right)


def compare(actual: Any, operator: Operator, wanted: Operand) -> bool:
    match operator:
        case "equals":
            return same(actual, wanted)
        case "less_than" | "less_or_equal" | "greater_than" | "greater_or_equal":
            return type(actual) is int and type(wanted) is int and ORDERINGS[operator](actual, wanted)
        case "not_equals":
            return not same(actual, wanted)
        case "in" | "not_in":
            found = isinstance(wanted, tuple) and any(same(actual, item) for item in wanted)
            return found == (operator == "in")
        case "contains":
            return isinstance(actual, str) and isinstance(wanted, str) and wanted in actual
        case "has_tag" | "has_flag":
            return isinstance(actual, tuple | frozenset) and wanted in actual
        case _:
            assert_never(operator)
