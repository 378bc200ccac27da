"""The condition tree, and what it means."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import Annotated, Any, Literal, Protocol

from pydantic import Field

from storyproof.base.errors import FileError
from storyproof.base.limits import DEPTH_LIMIT_TEXT, MAX_DEPTH
from storyproof.expressions.tree import Ref
from storyproof.model.records import Many, Record, Scalar, same, walk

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
# None means absent.
Operand = Scalar | Many[Scalar] | None

ORDERINGS: dict[str, Callable[[int, int], bool]] = {
    "less_than": operator.lt,
    "less_or_equal": operator.le,
    "greater_than": operator.gt,
    "greater_or_equal": operator.ge,
}


class Comparison(Record):
    keeps_typing = True

    field: str
    operator: Operator
    value: Operand = None

    @property
    def ref(self) -> Ref:
        return Ref.of(self.field)


class AllOf(Record):
    all: Many[Condition]


class AnyOf(Record):
    any: Many[Condition]


class Not(Record):
    not_: Condition


class Query(Record):
    collection: str
    where: Condition


class Exists(Record):
    exists: Query


class Count(Record):
    count: Query
    operator: Operator
    value: Operand = None


Condition = Annotated[Comparison | AllOf | AnyOf | Not | Exists | Count, Field(union_mode="left_to_right")]


class Scope(Protocol):
    """What a condition is asked about."""

    def read(self, field: str) -> Any:
        """A scalar, a collection of tags or flags, or None for absent."""

    def members(self, collection: str) -> Iterable[Scope]: ...


def holds(condition: Condition, scope: Scope) -> bool:
    if type(condition) is Comparison:
        return compare(scope.read(condition.field), condition.operator, condition.value)
    match condition:
        case AllOf():
            return all(holds(part, scope) for part in condition.all)
        case AnyOf():
            return any(holds(part, scope) for part in condition.any)
        case Not():
            return not holds(condition.not_, scope)
        case Exists(exists=query):
            return any(holds(query.where, member) for member in scope.members(query.collection))
        case Count(count=query):
            count = sum(holds(query.where, member) for member in scope.members(query.collection))
            return compare(count, condition.operator, condition.value)
    raise TypeError(condition)


def compare(actual: Any, operator: Operator, wanted: Operand) -> bool:
    if operator in ORDERINGS:
        return type(actual) is int and type(wanted) is int and ORDERINGS[operator](actual, wanted)
    if operator in ("equals", "not_equals"):
        return same(actual, wanted) == (operator == "equals")
    if operator in ("in", "not_in"):
        found = isinstance(wanted, tuple) and any(same(actual, item) for item in wanted)
        return found == (operator == "in")
    if operator == "contains":
        return isinstance(actual, str) and isinstance(wanted, str) and wanted in actual
    return isinstance(actual, tuple | frozenset) and wanted in actual


def depth(condition: Condition) -> int:
    match condition:
        case AllOf(all=parts) | AnyOf(any=parts):
            return 1 + max(map(depth, parts), default=0)
        case Not(not_=inner) | Exists(exists=Query(where=inner)) | Count(count=Query(where=inner)):
            return 1 + depth(inner)
    return 1


def refuse_deep_conditions(record: Record, where: str) -> None:
    for _, part in walk(record):
        if type(part) in (AllOf, AnyOf, Not, Exists, Count) and depth(part) > MAX_DEPTH:  # type: ignore[arg-type]
            raise FileError(f"{where} has a condition that nests past {DEPTH_LIMIT_TEXT}.")
