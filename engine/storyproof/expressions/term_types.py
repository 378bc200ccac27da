"""The type of a term, and what is wrong with one whose parts do not fit together."""

from collections.abc import Callable
from typing import Protocol, assert_never

from storyproof.base.limits import INT_LIMIT_TEXT, MAX_DICE, MAX_EXPRESSION_SIZE, MAX_INT, MAX_SIDES
from storyproof.base.rng import DRAW_LIMIT
from storyproof.base.wording import quoted
from storyproof.expressions.compiling import compile_term
from storyproof.expressions.conditions import (
    AllOf,
    AnyOf,
    Comparison,
    Count,
    Exists,
    Not,
    Operation,
    Read,
    Relation,
    Roll,
    Term,
    Value,
    is_dice,
)
from storyproof.expressions.dialect import Dialect
from storyproof.expressions.evaluation import ORDERINGS, evaluate
from storyproof.expressions.printing import print_condition
from storyproof.expressions.tokens import SIGNS
from storyproof.expressions.value_types import Problem, ValueType
from storyproof.model.records import Path, Scalar

NUMBER, TRUTH = ValueType("int"), ValueType("bool")
_CODE = "invalid_condition"
# The fewest and the most values that each operation takes.
_ARITIES = {"-": (1, None), "abs": (1, 1), "count": (1, 1), "random": (2, 2)}


class Words(Protocol):
    """What one campaign's conditions may ask about."""

    dialect: Dialect

    def fields(self) -> list[str]: ...

    def type_of(self, field: str) -> ValueType | None: ...

    def comparison_problem(self, comparison: Comparison) -> Problem | None: ...

    def dice_refusal(self, path: Path) -> str | None:
        """Why the condition or term at this path of a record may not roll dice, if it may not."""

    def can_change(self, field: str) -> bool:
        """Whether a typed effect may change it."""


def type_of_term(term: Term, words: Words) -> ValueType | None:
    """None if it cannot be told, because of a problem that is reported elsewhere."""
    if term.is_damaged:
        return None
    match term:
        case Value():
            return _type_of_value(term.value)
        case Read():
            return words.type_of(term.field)
        case Operation() | Roll():
            return NUMBER
        case Comparison() | AllOf() | AnyOf() | Not() | Exists() | Count() | Relation():
            return TRUTH
        case _:
            assert_never(term)


def _type_of_value(value: Scalar | tuple[Scalar, ...]) -> ValueType:
    if isinstance(value, tuple):
        return ValueType("set", tuple(map(str, value)))
    return (
        ValueType("enum", (value,))
        if isinstance(value, str)
        else TRUTH
        if isinstance(value, bool)
        else NUMBER
    )


def mismatch(term: Term, wanted: ValueType, words: Words) -> str | None:
    """Why the term cannot stand where a value of that type is wanted."""
    found = type_of_term(term, words)
    if found is None or (wanted.accepts(term.value) if isinstance(term, Value) else _fits(found, wanted)):
        return None
    text = quoted(print_condition(term, words.dialect).strip('"'))
    return f"{text} is not {wanted}." if isinstance(term, Value) else f"{text} is {found}, not {wanted}."


def _fits(found: ValueType, wanted: ValueType) -> bool:
    return found.name == wanted.name and set(found.values) <= set(wanted.values)


def term_problem(term: Term, words: Words) -> Problem | None:
    """What is wrong with this record itself. Each record inside it is to be asked in turn."""
    match term:
        case Comparison():
            return words.comparison_problem(term)
        case Read():
            return (
                None
                if words.type_of(term.field)
                else words.comparison_problem(words.dialect.alone(term.field))
            )
        case Relation():
            return _relation_problem(term, words)
        case Operation():
            return _operation_problem(term, words)
        case Roll():
            fits = (
                0 < term.dice <= MAX_DICE
                and 1 < term.sides <= MAX_SIDES
                and term.sides**term.dice <= DRAW_LIMIT
            )
            message = (
                f"A roll has 1 to {MAX_DICE} dice of 2 to {MAX_SIDES:,} sides, "
                f"which may fall in at most {DRAW_LIMIT:,} ways."
            )
            return None if fits else Problem(_CODE, "dice", message)
        case Value() | AllOf() | AnyOf() | Not() | Exists() | Count():
            return None
        case _:
            assert_never(term)


def constant_value(term: Term, named: Callable[[str], int | None]) -> int | None:
    """The number that the term always comes to, if there is one. `named` gives that of a field."""
    if isinstance(term, Value) and not term.is_damaged:
        return term.value if type(term.value) is int else None
    if isinstance(term, Read):
        return named(term.field)
    if not isinstance(term, Operation) or term.op == "count" or is_dice(term) or _arity_problem(term):
        return None
    numbers = [number for arg in term.args if (number := constant_value(arg, named)) is not None]
    if not len(numbers) == len(term.args) <= MAX_EXPRESSION_SIZE:
        return None
    folded = compile_term(Operation(op=term.op, args=tuple(Value(value=number) for number in numbers)))
    return int(evaluate(folded, lambda _: 0))


def _relation_problem(relation: Relation, words: Words) -> Problem | None:
    left, right = type_of_term(relation.left, words), type_of_term(relation.right, words)
    operator, sign = relation.operator, quoted(SIGNS[relation.operator])
    if left is None or right is None:
        return None
    if operator in ORDERINGS:
        sides = (("left", relation.left), ("right", relation.right))
        wrong = ((side, why) for side, term in sides if (why := mismatch(term, NUMBER, words)))
        return next((Problem(_CODE, side, f"{sign} compares numbers. {why}") for side, why in wrong), None)
    if (
        operator in ("in", "not_in")
        and isinstance(relation.right, Value)
        and isinstance(relation.right.value, tuple)
    ):
        fits = left.name not in ("set", "text") and all(map(left.accepts, relation.right.value))
        return None if fits else Problem(_CODE, "right", f"Each item of this list must be {left}.")
    if operator in ("in", "not_in"):
        if right.name != "set" or not isinstance(relation.right, Read):
            return Problem(_CODE, "right", f"{sign} needs a set, or a list such as [1, 2].")
        fits = left.name == "enum" and not set(left.values).isdisjoint(right.values)
        return None if fits else Problem(_CODE, "left", f"This is {left}, so it is never in {right}.")
    if operator not in ("equals", "not_equals"):
        return Problem(_CODE, "operator", f"{sign} needs a variable on its left and a value on its right.")
    if {left.name, right.name} & {"set", "text"}:
        message = "Text can be compared only with a fixed value, and a set only with “in” or count()."
        return Problem(_CODE, "operator", message)
    if left.name != right.name or (left.name == "enum" and set(left.values).isdisjoint(right.values)):
        return Problem(
            _CODE, "operator", f"One side is {left} and the other is {right}, so they are never equal."
        )
    return None


def _arity_problem(operation: Operation) -> Problem | None:
    op, args = operation.op, operation.args
    fewest, most = _ARITIES.get(op, (2, None))
    if not fewest <= len(args) <= (most or len(args)):
        count = {1: "one value", 2: "two values"}[fewest] + ("" if most else " or more")
        return Problem(_CODE, "op", f"{quoted(op)} takes {count}.")
    return None


def _operation_problem(operation: Operation, words: Words) -> Problem | None:
    op, args = operation.op, operation.args
    if problem := _arity_problem(operation):
        return problem
    if op == "count":
        found = type_of_term(args[0], words)
        is_set = found is None or (found.name == "set" and isinstance(args[0], Read))
        return None if is_set else Problem(_CODE, "args", f"“count” needs a set, and this is {found}.")
    why = next(filter(None, (mismatch(arg, NUMBER, words) for arg in args)), None)
    if why:
        return Problem(_CODE, "args", f"{quoted(op)} works on numbers. {why}")
    is_readable = all(type_of_term(arg, words) for arg in args)
    return _bounds_problem(operation, words) if op == "random" and is_readable else None


def _bounds_problem(draw: Operation, words: Words) -> Problem | None:
    def named(field: str) -> int | None:
        return found.constant if (found := words.type_of(field)) else None

    low, high = (constant_value(arg, named) for arg in draw.args)
    if low is None or high is None:
        message = (
            "“random” needs fixed numbers. For a range that moves, add to it, as in luck + random(1, 6)."
        )
    elif max(abs(low), abs(high)) > MAX_INT:
        message = f"A number of this “random” is past {INT_LIMIT_TEXT}."
    elif low > high:
        message = f"“random” takes the lower number first, as in random({high}, {low})."
    elif high - low >= MAX_SIDES:
        message = f"“random” picks among at most {MAX_SIDES:,} numbers, not {high - low + 1:,}."
    else:
        return None
    return Problem(_CODE, "args", message)
