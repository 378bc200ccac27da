"""Typed expressions: what a condition means, apart from how a file or a writer spells it."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple, assert_never, get_args

from storyproof.model.records import Many, Scalar

Operator = Literal[
    "equals",
    "not_equals",
    "less_than",
    "less_or_equal",
    "greater_than",
    "greater_or_equal",
    "in",
    "not_in",
    "contains",
    "has_tag",
    "has_flag",
]
# `distance` is the size of the difference, and `matches` is equality of texts whatever their case.
Arithmetic = Literal[
    "add", "subtract", "multiply", "divide", "remainder", "min", "max", "distance", "matches"
]
# None means absent.
Operand = Scalar | Many[Scalar] | None


class Ref(NamedTuple):
    """A value in a game's state, such as the variable `coins` or the count of turns."""

    scope: str
    name: str = ""
    # Which part of the named thing, such as one choice of a node or one member of a set.
    part: str = ""

    @classmethod
    def of(cls, field: str) -> "Ref":
        """From the form that a file has: `var.coins` or `turn`."""
        scope, _, name = field.partition(".")
        return cls(scope, name)

    @property
    def field(self) -> str:
        return f"{self.scope}.{self.name}" if self.name else self.scope


class Constant(NamedTuple):
    value: Operand


class Binary(NamedTuple):
    operator: Operator | Arithmetic
    left: "Expr"
    right: "Expr"


class Negation(NamedTuple):
    inner: "Expr"


class Chain(NamedTuple):
    """Whether all of its parts hold, or else whether any does."""

    is_all: bool
    parts: tuple["Expr", ...]


Expr = Constant | Ref | Binary | Negation | Chain
TRUE = Constant(True)
_TESTS = frozenset((*get_args(Operator), "matches"))


def walk_expr(expr: Expr) -> Iterator[Expr]:
    """The expression and all that is inside it, from left to right."""
    stack = [expr]
    while stack:
        yield (part := stack.pop())
        if isinstance(part, Binary):
            stack += part.right, part.left
        elif isinstance(part, Ref | Constant):
            continue
        elif isinstance(part, Negation):
            stack.append(part.inner)
        elif isinstance(part, Chain):
            stack += reversed(part.parts)
        else:
            assert_never(part)


def refs_in(expr: Expr) -> list[Ref]:
    return list(dict.fromkeys(part for part in walk_expr(expr) if isinstance(part, Ref)))


def compared_with(expr: Binary) -> tuple[Ref, Operand] | None:
    """Its two sides, if it compares a reference with a constant, as most conditions do."""
    if isinstance(expr.left, Ref) and isinstance(expr.right, Constant) and expr.operator in _TESTS:
        return expr.left, expr.right.value
    return None


def substituted(expr: Expr, values: Mapping[Ref, Expr]) -> Expr:
    match expr:
        case Constant():
            return expr
        case Ref():
            return values.get(expr, expr)
        case Binary():
            return Binary(expr.operator, substituted(expr.left, values), substituted(expr.right, values))
        case Negation():
            return Negation(substituted(expr.inner, values))
        case Chain():
            return Chain(expr.is_all, tuple(substituted(part, values) for part in expr.parts))
        case _:
            assert_never(expr)
