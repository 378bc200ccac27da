"""The least and the most that an expression of numbers and truths can be, given those of what it reads.

The bounds may be wider than the truth, and are never narrower. False is 0 and true is 1.
"""

from collections.abc import Callable
from typing import assert_never

from storyproof.expressions.compiling import compile_term
from storyproof.expressions.conditions import Condition
from storyproof.expressions.evaluation import ORDERINGS, combine
from storyproof.expressions.tree import Binary, Chain, Constant, Expr, Negation, Ref

Bounds = tuple[int, int]
# For a reading of which nothing is known. No state holds a number past these.
ANY_NUMBER: Bounds = (-(2**63), 2**63)
_ANY_TRUTH: Bounds = (0, 1)


def can_be(condition: Condition, wanted: bool, bounds_of_field: Callable[[str], Bounds]) -> bool:
    """False only if the condition cannot come out as `wanted`. It must pass Tier 1."""
    low, high = bounds_of(compile_term(condition), bounds_of_field)
    return high > 0 if wanted else low < 1


def bounds_of(expr: Expr, bounds_of_field: Callable[[str], Bounds]) -> Bounds:
    match expr:
        case Constant():
            return (int(expr.value), int(expr.value)) if isinstance(expr.value, int) else ANY_NUMBER
        case Ref():
            return bounds_of_field(expr.field)
        case Negation():
            low, high = bounds_of(expr.inner, bounds_of_field)
            return int(high < 1), int(low < 1)
        case Chain():
            parts = [bounds_of(part, bounds_of_field) for part in expr.parts]
            join = all if expr.is_all else any
            return int(join(low > 0 for low, _ in parts)), int(join(high > 0 for _, high in parts))
        case Binary(operator="in" | "not_in", right=Constant(value=tuple(items))):
            low, high = bounds_of(expr.left, bounds_of_field)
            is_met = any(isinstance(item, int) and low <= item <= high for item in items)
            if is_met and low < high:
                return _ANY_TRUTH
            return (1, 1) if is_met == (expr.operator == "in") else (0, 0)
        case Binary():
            return _combined(
                expr, bounds_of(expr.left, bounds_of_field), bounds_of(expr.right, bounds_of_field)
            )
        case _:
            assert_never(expr)


def _combined(expr: Binary, left: Bounds, right: Bounds) -> Bounds:
    operator = expr.operator
    corners = [int(combine(expr, one, other)) for one in left for other in right]
    is_known, overlaps = (
        left[0] == left[1] and right[0] == right[1],
        left[0] <= right[1] and right[0] <= left[1],
    )
    if is_known or operator in ORDERINGS or operator in ("add", "subtract", "multiply", "min", "max"):
        return min(corners), max(corners)
    if operator in ("equals", "not_equals"):
        return _ANY_TRUTH if overlaps else (corners[0], corners[0])
    if operator == "distance":
        return 0 if overlaps else min(corners), max(corners)
    if operator == "divide":
        # The quotient is largest where the divisor is nearest to 0, and is 0 for a division by zero.
        divisors = [divisor for divisor in (-1, 0, 1) if right[0] <= divisor <= right[1]]
        corners += [combine(expr, one, divisor) for one in left for divisor in divisors]
        return min(corners), max(corners)
    if operator == "remainder":
        most = max(abs(right[0]), abs(right[1]), 1) - 1
        return max(min(left[0], 0), -most), min(max(left[1], 0), most)
    return _ANY_TRUTH
