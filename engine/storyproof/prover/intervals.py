"""Arithmetic on numbers that are known only to lie in a range, as those beyond a window are."""

from dataclasses import dataclass
from typing import Any

from storyproof.expressions.evaluation import combine
from storyproof.expressions.tree import Binary


@dataclass(frozen=True, slots=True)
class Between:
    """Some value from `low` to `high`, which differ."""

    low: int
    high: int


EITHER = Between(False, True)


def between(low: Any, high: Any) -> Any:
    return low if low == high else Between(low, high)


def ends(value: Any) -> tuple[Any, Any]:
    return (value.low, value.high) if type(value) is Between else (value, value)


def combined(expr: Binary, left: Any, right: Any) -> Any:
    """As `combine`. Where a side is a `Between`, the answer covers whatever its values can give."""
    if type(left) is not Between and type(right) is not Between:
        return combine(expr, left, right)
    (low, high), (least, most) = ends(left), ends(right)
    match expr.operator:
        case "add" | "subtract" | "multiply" | "min" | "max":
            return _by_corners(expr, left, right)
        case "less_than" | "less_or_equal" | "greater_than" | "greater_or_equal":
            return _by_corners(expr, left, right)
        case "divide" if least > 0 or most < 0:
            return _by_corners(expr, left, right)
        case "divide":
            return between(-(size := max(-low, high)), size)
        case "remainder":
            size = max(-least, most, 1) - 1
            return between(max(min(low, 0), -size), min(max(high, 0), size))
        case "distance":
            return between(max(low - most, least - high, 0), max(high - least, most - low))
        case "equals" | "not_equals" if isinstance(low, int) and isinstance(least, int):
            return EITHER if low <= most and least <= high else expr.operator == "not_equals"
        case "in" | "not_in" if isinstance(right, tuple):
            is_near = any(isinstance(item, int) and low <= item <= high for item in right)
            return EITHER if is_near else expr.operator == "not_in"
        case _:
            return EITHER


def negation(value: Any) -> Any:
    return value if type(value) is Between else not value


def joined(is_all: bool, left: Any, right: Any) -> Any:
    join = all if is_all else any
    return between(*map(join, zip(ends(left), ends(right), strict=True)))


def _by_corners(expr: Binary, left: Any, right: Any) -> Any:
    """For an operator that moves one way only as either side grows."""
    corners = [combine(expr, one, other) for one in ends(left) for other in ends(right)]
    return between(min(corners), max(corners))
