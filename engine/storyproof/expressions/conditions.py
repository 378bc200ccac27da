"""Conditions as a file holds them, and the expressions that they stand for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any, assert_never

from pydantic import Field

from storyproof.base.errors import FileError
from storyproof.base.identity_cache import cached_by_identity
from storyproof.base.limits import DEPTH_LIMIT_TEXT, MAX_DEPTH
from storyproof.expressions.evaluation import evaluate
from storyproof.expressions.tree import TRUE, Binary, Chain, Constant, Expr, Negation, Operand, Operator, Ref
from storyproof.model.records import Many, Record, walk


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


def compile_condition(condition: Condition | None) -> Expr:
    """The condition must pass Tier 1. Where there is none, nothing stands in the way."""
    if condition is None:
        return TRUE
    # `isinstance` is slow on records, so the commonest case does without it.
    if type(condition) is Comparison:
        return Binary(condition.operator, Ref.of(condition.field), Constant(condition.value))
    match condition:
        case AllOf():
            return Chain(True, tuple(map(compile_condition, condition.all)))
        case AnyOf():
            return Chain(False, tuple(map(compile_condition, condition.any)))
        case Not():
            return Negation(compile_condition(condition.not_))
        case Comparison() | Exists() | Count():
            raise ValueError("No kind has collections, so Tier 1 refuses a condition that asks about one")
        case _:
            assert_never(condition)


_compiled = cached_by_identity(compile_condition)


def holds(condition: Condition, read: Callable[[Ref], Any]) -> bool:
    return bool(evaluate(_compiled(condition), read))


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
