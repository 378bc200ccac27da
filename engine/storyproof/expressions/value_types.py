"""The types of values, and whether a comparison suits one."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from storyproof.base.wording import did_you_mean, listed, nearest, quoted
from storyproof.expressions.conditions import Comparison
from storyproof.expressions.evaluation import ORDERINGS
from storyproof.expressions.tokens import SIGNS, spell_value
from storyproof.model.findings import Fix, use_near
from storyproof.model.records import Scalar

TypeName = Literal["bool", "int", "enum", "set", "text"]
# What a variable can hold. A set holds its members in the order of their declaration.
Held = Scalar | tuple[str, ...]


@dataclass(frozen=True)
class Problem:
    """What is wrong with one comparison, effect or placeholder. `field` is the field of its record."""

    code: str
    field: str
    message: str
    fixes: tuple[Fix | None, ...] = ()
    # The value that its type does not have, if that is what is wrong.
    value: Scalar | None = None


@dataclass(frozen=True)
class ValueType:
    name: TypeName
    values: Collection[str] = ()
    # The number, if it is a named value that is always the same.
    constant: int | None = None

    def __str__(self) -> str:
        if self.name == "enum":
            return f"one of {listed(map(spell_value, sorted(self.values)))}" if self.values else "never set"
        if self.name == "set":
            return (
                f"a set of {listed(map(spell_value, sorted(self.values)), 'and')}" if self.values else "a set"
            )
        return {"bool": "true or false", "int": "a whole number", "text": "text"}[self.name]

    def accepts(self, value: object) -> bool:
        if self.name == "enum":
            return isinstance(value, str) and value in self.values
        if self.name == "set":
            return isinstance(value, tuple) and all(member in self.values for member in value)
        return type(value) is {"bool": bool, "int": int, "text": str}[self.name]

    def near(self, value: object) -> str | None:
        return nearest(value, self.values) if isinstance(value, str) else None

    def refusal(self, subject: str, value: Scalar | tuple[Scalar, ...]) -> str:
        hint = did_you_mean(self.near(value))
        return f"{quoted(subject)} is {self}, so it cannot be {spell_value(value)}.{hint}"


def member_problem(code: str, subject: str, value_type: ValueType, member: Scalar) -> Problem | None:
    if member in value_type.values:
        return None
    near = value_type.near(member)
    message = f"The set {quoted(subject)} has no member {spell_value(member)}.{did_you_mean(near)}"
    return Problem(code, "value", message, (use_near(near),), member)


def comparison_problem(comparison: Comparison, subject: str, value_type: ValueType) -> Problem | None:
    operator, value = comparison.operator, comparison.value
    sign = quoted(SIGNS[operator])

    def problem(field: str, message: str) -> Problem:
        return Problem("invalid_condition", field, message)

    if value_type.name == "set":
        if operator != "has_flag" or not isinstance(value, str):
            return problem("operator", f"{quoted(subject)} is a set. Ask with “in”, or use count({subject}).")
        return member_problem("invalid_condition", subject, value_type, value)
    if value_type.name == "text" and value is None:
        return problem("value", f"{sign} needs a piece of text.")
    if operator == "has_flag":
        return problem("operator", f"{quoted(subject)} is {value_type}, so nothing can be in it.")
    needs = "int" if operator in ORDERINGS else "enum" if operator == "contains" else value_type.name
    if needs != value_type.name or operator in ("has_tag", "has_flag"):
        return problem("operator", f"{quoted(subject)} is {value_type}, so {sign} cannot be used on it.")
    if operator in ("in", "not_in"):
        if not isinstance(value, tuple):
            return problem("value", f"{sign} needs a list, such as [1, 2] or [calm, wary].")
    elif isinstance(value, tuple):
        return problem("value", f"{sign} needs one value. For a list, use “in”.")
    elif operator == "contains":
        return None if isinstance(value, str) else problem("value", f"{sign} needs a piece of text.")
    elif value is None:
        return problem("value", f"{sign} needs a number to compare with.") if operator in ORDERINGS else None
    if value is True and value_type.name == "int":
        return problem(
            "value", f"{quoted(subject)} is a number, so compare it with one, as in {subject} > 0."
        )
    for item in value if isinstance(value, tuple) else (value,):
        if not value_type.accepts(item):
            near = value_type.near(item)
            mended = (
                tuple(near if other == item else other for other in value)
                if isinstance(value, tuple)
                else near
            )
            message = value_type.refusal(subject, item)
            return Problem("invalid_condition", "value", message, (use_near(near, mended),), item)
    return None
