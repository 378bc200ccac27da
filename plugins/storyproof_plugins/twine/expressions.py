"""The expression tree that every story format shares, and its constant folding."""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from storyproof.base.limits import MAX_INT
from storyproof.text.placeholders import plain_value

Value = bool | int | float | str | None


@dataclass(frozen=True)
class Lit:
    value: Value
    # The type is compared too, because in Python True equals 1.
    kind: type = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if isinstance(self.value, float) and self.value.is_integer():
            object.__setattr__(self, "value", int(self.value))
        object.__setattr__(self, "kind", type(self.value))


@dataclass(frozen=True)
class Var:
    """A temporary variable's name starts with `_`, and a property follows its owner's name and a dot."""

    name: str


@dataclass(frozen=True)
class Visits:
    passage: str


@dataclass(frozen=True)
class Op:
    name: str
    args: tuple["Expr", ...] = ()


Expr = Lit | Var | Visits | Op

TRUE, FALSE, NOTHING = Lit(True), Lit(False), Lit(None)
UNKNOWN, HERE, PREVIOUS, TURNS = Op("unknown"), Op("here"), Op("previous"), Op("turns")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
TESTS = (*COMPARISONS, "not", "and", "or", "contains", "defined")
RANDOM = ("pick", "range")


def op(name: str, *args: Expr) -> Op:
    if name in ("and", "or"):
        args = tuple(part for expr in args for part in (expr.args if is_op(expr, name) else [expr]))  # type: ignore[union-attr]
    return Op(name, args)


def is_op(expr: Expr, *names: str) -> bool:
    return isinstance(expr, Op) and expr.name in names


def parts(expr: Expr) -> Iterator[Expr]:
    waiting = [expr]
    while waiting:
        yield (part := waiting.pop())
        if isinstance(part, Op):
            waiting.extend(reversed(part.args))


def rewritten(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """Applies a change to each subexpression, innermost first."""
    if isinstance(expr, Op) and expr.args:
        expr = Op(expr.name, tuple(rewritten(arg, change) for arg in expr.args))
    return change(expr)


def given(expr: Expr, part: Expr, value: Expr) -> Expr:
    return rewritten(expr, lambda expr: value if expr == part else _folded(expr))


def folded(expr: Expr) -> Expr:
    return rewritten(expr, _folded)


def printed(value: Value) -> str:
    return "" if value is None else str(value) if isinstance(value, float) else plain_value(value)


def _equal(left: Value, right: Value) -> bool:
    """Compares loosely, because an unset variable is stored as false, 0 or an empty string."""
    if isinstance(left, str) != isinstance(right, str):
        return not (left or right) or (
            printed(left) == printed(right) and bool not in (type(left), type(right))
        )
    return left == right or not (left or right)


def _add(left: Any, right: Any) -> Any:
    return printed(left) + printed(right) if isinstance(left, str) or isinstance(right, str) else left + right


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "==": _equal,
    "!=": lambda left, right: not _equal(left, right),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "not": operator.not_,
    "and": lambda *values: all(values),
    "or": lambda *values: any(values),
    "contains": operator.contains,
    "+": _add,
    "-": operator.sub,
    "*": lambda left, right: (left + 0) * (right + 0),
    "/": operator.truediv,
    "%": math.fmod,
    "min": min,
    "max": max,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda value: math.floor(value + 0.5),
    "text": printed,
    "upper": str.upper,
    "lower": str.lower,
    "upperfirst": lambda text: text[:1].upper() + text[1:],
}
_LONGEST_TEXT = 100_000


def _folded(expr: Expr) -> Expr:
    if not isinstance(expr, Op) or not expr.args:
        return expr
    first = expr.args[0]
    if expr.name == "?" and isinstance(first, Lit):
        return expr.args[1 if first.value else 2]
    if expr.name == "visits" and isinstance(first, Lit):
        return Visits(printed(first.value))
    if expr.name == "contains" and isinstance(first, Op) and first.name == "list":
        return _folded(op("or", FALSE, *(_folded(op("==", expr.args[1], arg)) for arg in first.args)))
    values = [lit.value for lit in expr.args if isinstance(lit, Lit)]
    if expr.name not in _FUNCTIONS or len(values) < len(expr.args):
        return expr
    try:
        value = _FUNCTIONS[expr.name](*values)
    except (TypeError, ValueError, ArithmeticError):
        return FALSE if expr.name in COMPARISONS else UNKNOWN
    fits = len(value) <= _LONGEST_TEXT if isinstance(value, str) else abs(value) <= MAX_INT
    return Lit(value) if fits else UNKNOWN
