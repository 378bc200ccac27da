"""Conditions and other terms, as a file holds them."""

from __future__ import annotations

from typing import Annotated, Literal, assert_never

from pydantic import Field

from storyproof.base.errors import FileError
from storyproof.base.limits import DEPTH_LIMIT_TEXT, MAX_DEPTH
from storyproof.expressions.tree import Operand, Operator, Ref
from storyproof.model.records import Many, Record, Scalar, record_classes, walk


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


class Relation(Record):
    """A comparison that is more than one of a field with a constant, such as `logic + 2 >= nerve`."""

    left: Term
    operator: Operator
    right: Term


Condition = Annotated[
    Comparison | AllOf | AnyOf | Not | Exists | Count | Relation, Field(union_mode="left_to_right")
]


class Value(Record):
    keeps_typing = True

    value: Scalar | Many[Scalar]


class Read(Record):
    field: str

    @property
    def ref(self) -> Ref:
        return Ref.of(self.field)


class Operation(Record):
    op: Literal["+", "-", "*", "/", "%", "min", "max", "abs", "count", "random"]
    args: Many[Term]


class Roll(Record):
    """The sum of several dice, as in `2d6`."""

    dice: int
    sides: int


# Anything that has a value. A condition's value is true or false.
Term = Annotated[
    Value | Read | Operation | Roll | Comparison | AllOf | AnyOf | Not | Exists | Count | Relation,
    Field(union_mode="left_to_right"),
]
TERM_CLASSES = frozenset(record_classes(Term))
# The records that name something by a field, such as `var.coins`.
FIELD_READERS = (Comparison, Read)


def parts_of(term: Term) -> tuple[Term, ...]:
    match term:
        case AllOf(all=parts) | AnyOf(any=parts) | Operation(args=parts):
            return parts
        case Not(not_=inner) | Exists(exists=Query(where=inner)) | Count(count=Query(where=inner)):
            return (inner,)
        case Relation():
            return term.left, term.right
        case Comparison() | Value() | Read() | Roll():
            return ()
        case _:
            assert_never(term)


def depth(term: Term) -> int:
    return 1 + max(map(depth, parts_of(term)), default=0)


def fields_in(term: Term) -> list[str]:
    """The fields that it reads, each once, from left to right."""
    return list(dict.fromkeys(part.field for _, part in walk(term) if isinstance(part, FIELD_READERS)))


def is_dice(record: Record) -> bool:
    return type(record) is Roll or (type(record) is Operation and record.op == "random")


def refuse_deep_conditions(record: Record, where: str) -> None:
    for _, part in walk(record):
        if isinstance(part, _NESTING) and depth(part) > MAX_DEPTH:
            raise FileError(f"{where} has a condition that nests past {DEPTH_LIMIT_TEXT}.")


_NESTING = (AllOf, AnyOf, Not, Exists, Count, Relation, Operation)
