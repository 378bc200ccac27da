"""A campaign's conditions, kept as simple as they can be while they are combined."""

from dataclasses import dataclass, replace
from typing import Any

_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_OPERATORS = {"==": "equals", "!=": "not_equals", "<": "less_than", "<=": "less_or_equal"}
_OPERATORS |= {">": "greater_than", ">=": "greater_or_equal"}


@dataclass(frozen=True)
class Among:
    field: str
    values: frozenset[Any]
    every: tuple[Any, ...]


@dataclass(frozen=True)
class Compare:
    field: str
    sign: str
    number: int


@dataclass(frozen=True)
class Group:
    needs_all: bool
    parts: tuple["Condition", ...]


Condition = Among | Compare | Group
ALWAYS, NEVER = Group(True, ()), Group(False, ())


def is_true(field: str) -> Condition:
    return Among(field, frozenset([True]), (False, True))


def negated(condition: Condition) -> Condition:
    match condition:
        case Among():
            return replace(condition, values=frozenset(condition.every) - condition.values)
        case Compare():
            return replace(condition, sign=_OPPOSITES[condition.sign])
    return Group(not condition.needs_all, tuple(map(negated, condition.parts)))


def all_of(*conditions: Condition) -> Condition:
    kept: dict[Any, Condition] = {}
    for condition in conditions:
        for part in condition.parts if isinstance(condition, Group) and condition.needs_all else [condition]:
            if isinstance(part, Among) and isinstance(known := kept.get(part.field), Among):
                part = replace(part, values=part.values & known.values)
            if part == NEVER or (isinstance(part, Among) and not part.values):
                return NEVER
            if not isinstance(part, Among) or len(part.values) < len(part.every):
                kept[part.field if isinstance(part, Among) else part] = part
    parts = dict.fromkeys(kept.values())
    for opposite in map(negated, parts):
        needed = opposite.parts if isinstance(opposite, Group) and opposite.needs_all else [opposite]
        if all(condition in parts for condition in needed):
            return NEVER
    # A number that is known to equal something needs no other test.
    fixed = {
        compare.field: compare.number
        for compare in parts
        if isinstance(compare, Compare) and compare.sign == "=="
    }
    needless = [
        compare
        for compare in parts
        if isinstance(compare, Compare) and compare.sign == "!=" and compare.field in fixed
    ]
    left = tuple(part for part in parts if part not in needless)
    return left[0] if len(left) == 1 else Group(True, left)


def any_of(*conditions: Condition) -> Condition:
    return negated(all_of(*map(negated, conditions)))


def fields_of(condition: Condition) -> set[str]:
    if isinstance(condition, Group):
        return {field for part in condition.parts for field in fields_of(part)}
    return {condition.field}


def depth(condition: Condition) -> int:
    return 1 + max(map(depth, condition.parts), default=0) if isinstance(condition, Group) else 1


def condition_json(condition: Condition) -> dict[str, Any]:
    if isinstance(condition, Group):
        return {"all" if condition.needs_all else "any": list(map(condition_json, condition.parts))}
    if isinstance(condition, Compare):
        return {"field": condition.field, "operator": _OPERATORS[condition.sign], "value": condition.number}
    inside = [part for part in condition.every if part in condition.values]
    outside = [part for part in condition.every if part not in condition.values]
    values, operators = (
        (inside, ("equals", "in")) if len(inside) <= len(outside) else (outside, ("not_equals", "not_in"))
    )
    is_one = len(values) == 1
    return {
        "field": condition.field,
        "operator": operators[not is_one],
        "value": values[0] if is_one else values,
    }
