"""Expressions as conditions and effects. These know only constants, so the rest is split into cases."""

import math
from collections.abc import Callable

from storyproof.base.limits import MAX_INT
from storyproof_plugins.twine.expressions import (
    COMPARISONS,
    FALSE,
    TESTS,
    TRUE,
    Expr,
    Lit,
    Op,
    Var,
    Visits,
    given,
    is_op,
    op,
    parts,
)
from storyproof_plugins.twine.lowering.conditions import (
    ALWAYS,
    NEVER,
    Among,
    Compare,
    Condition,
    all_of,
    any_of,
    depth,
    negated,
)
from storyproof_plugins.twine.lowering.steps import Effect, Steps, fork
from storyproof_plugins.twine.lowering.variables import Variable, Variables, unclamped

_MOST_CASES = 2000
_MOST_DEPTH = 12
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_WORKABLE = (*TESTS, "?", "+", "-", "*", "/", "%", "min", "max", "abs", "floor", "ceil", "round", "visits")
_WORKABLE += ("text", "upper", "lower", "upperfirst", "list")  # type: ignore[assignment]
_KINDS = "Only true or false, whole numbers and fixed texts are converted"

# How many of each variable, and a number.
Sum = tuple[dict[Expr, int], float]


class Unconvertible(Exception):
    pass


class Logic:
    def __init__(self, variables: Variables, visits_field: Callable[[str], str | None]) -> None:
        self._variables, self._visits_field = variables, visits_field
        self._room = 0

    def variable(self, name: str) -> Variable:
        if (variable := self._variables.get(name)) is None:
            raise Unconvertible(f"The variable “{name}” holds something that is not converted")
        return variable

    def _begin(self, expr: Expr) -> Expr:
        self._room = _MOST_CASES
        for part in list(parts(expr)):
            if isinstance(part, Op) and part.name not in _WORKABLE:
                raise Unconvertible("Lists, tables and most functions are not converted")
            if isinstance(part, Visits) and self._visits_field(part.passage) is None:
                expr = given(expr, part, Lit(0))
            elif isinstance(part, Var):
                self.variable(part.name)
        return expr

    def condition(self, expr: Expr) -> Condition:
        if depth(condition := self._test(self._begin(expr))) > _MOST_DEPTH:
            raise Unconvertible("This condition nests too deeply")
        return condition

    def constants(self, expr: Expr) -> list[tuple[Condition, Lit]]:
        cases = self._cases(self._begin(expr), lambda expr: isinstance(expr, Lit))
        return [(condition, value) for condition, value in cases if isinstance(value, Lit)]

    def assignment(self, name: str, value: Expr) -> Steps:
        variable, own = self._variables.get(name), Var(name)
        if variable is None:
            raise Unconvertible(_KINDS)
        if is_op(value, "default"):
            return []
        if is_op(value, "and", "or") and variable.type != "bool":
            raise Unconvertible("“and” and “or” are converted only between values that are true or false")
        inner, (low, high) = unclamped(value)
        if inner != value and own in parts(inner) and variable.type == "int":
            limits = [] if (low, high) == variable.bounds else [("<", low), (">", high)]
            arms: list[tuple[Condition, Steps]] = [
                (Compare(variable.field, sign, at), [Effect(variable, at)])
                for sign, at in limits
                if at is not None
            ]
            return [*self.assignment(name, inner), *fork(arms)]

        def is_effect(expr: Expr) -> bool:
            total = self._sum(expr)
            return isinstance(expr, Lit) or expr == own or (total is not None and total[0] == {own: 1})

        cases = self._cases(self._begin(value), is_effect)
        return chosen([(condition, self._effect(variable, own, expr)) for condition, expr in cases])

    def _effect(self, variable: Variable, own: Var, value: Expr) -> Steps:
        if isinstance(value, Lit):
            stored, (low, high) = variable.stored(value), variable.bounds
            if variable.type == "int" and type(stored) is int and variable.bounds != (None, None):
                return [
                    Effect(
                        variable,
                        min(max(stored, -MAX_INT if low is None else low), MAX_INT if high is None else high),
                    )
                ]
            if variable.values is None and type(stored) is int:
                return [Effect(variable, stored)]
            if value.kind is float or stored not in map(variable.stored, variable.values or ()):
                raise Unconvertible(_KINDS)
            return [Effect(variable, stored)]
        amount = total[1] if (total := self._sum(value)) else 0
        if amount != int(amount) or abs(amount) > MAX_INT:
            raise Unconvertible(_KINDS)
        return [Effect(variable, int(amount), adds=True)] if amount else []

    def _cases(self, expr: Expr, is_done: Callable[[Expr], bool]) -> list[tuple[Condition, Expr]]:
        if is_done(expr):
            return [(ALWAYS, expr)]
        if is_op(expr, *TESTS):
            return [(test := self._test(expr), TRUE), (negated(test), FALSE)]
        grouped: dict[Expr, list[Condition]] = {}
        for outer, simpler in self._split(expr):
            for inner, value in self._cases(simpler, is_done):
                grouped.setdefault(value, []).append(all_of(outer, inner))
        return [(any_of(*conditions), value) for value, conditions in grouped.items()]

    def _split(self, expr: Expr) -> list[tuple[Condition, Expr]]:
        """On its first `?`, or else on each value of a variable that has few."""
        if choice := next((part for part in parts(expr) if isinstance(part, Op) and part.name == "?"), None):
            test = self._test(choice.args[0])
            cases = [
                (test, given(expr, choice, choice.args[1])),
                (negated(test), given(expr, choice, choice.args[2])),
            ]
        else:
            named = [(self.variable(var.name), var) for var in parts(expr) if isinstance(var, Var)]
            if not (finite := [variable for variable in named if variable[0].values]):
                raise Unconvertible(
                    "A number that is counted can only be compared with, or changed by, a fixed one"
                    if named
                    else _KINDS
                )
            variable, own = min(finite, key=lambda entry: len(entry[0].values or ()))
            stored = tuple(dict.fromkeys(map(variable.stored, variable.values or ())))
            cases = [
                (
                    all_of(Among(variable.field, frozenset([variable.stored(value)]), stored)),
                    given(expr, own, value),
                )
                for value in variable.values or ()
            ]
        self._room -= len(cases)
        if self._room < 0:
            raise Unconvertible("This has too many cases")
        return cases

    def _test(self, expr: Expr) -> Condition:
        match expr:
            case Lit(value):
                return ALWAYS if value else NEVER
            case Op("not", (inner,)):
                return negated(self._test(inner))
            case Op("and" | "or", args):
                return (all_of if expr.name == "and" else any_of)(*map(self._test, args))
        is_comparison = isinstance(expr, Op) and expr.name in COMPARISONS
        sign, difference = (
            (expr.name, op("-", *expr.args)) if isinstance(expr, Op) and is_comparison else ("!=", expr)
        )
        if (total := self._sum(difference)) and len(total[0]) == 1:
            return self._comparison(sign, total)
        grouped: dict[Condition, list[Condition]] = {}
        for outer, simpler in self._split(expr):
            grouped.setdefault(self._test(simpler), []).append(outer)
        return any_of(*(all_of(any_of(*outers), inner) for inner, outers in grouped.items()))

    def _comparison(self, sign: str, total: Sum) -> Condition:
        ((subject, times),) = total[0].items()
        field = self.variable(subject.name).field if isinstance(subject, Var) else None
        field = self._visits_field(subject.passage) if isinstance(subject, Visits) else field
        bound, sign = -total[1] / times, _MIRRORED.get(sign, sign) if times < 0 else sign
        if bound != int(bound) and sign in ("==", "!="):
            return ALWAYS if sign == "!=" else NEVER
        whole = math.ceil(bound) if sign in ("<", ">=") else math.floor(bound)
        return Compare(str(field), sign, min(max(whole, -MAX_INT), MAX_INT))

    def _sum(self, expr: Expr) -> Sum | None:
        match expr:
            case Lit(int(number) | float(number)):
                return {}, number
            case Visits():
                return {expr: 1}, 0
            case Var(name) if self.variable(name).type == "int":
                return {expr: 1}, 0
            case Op("+" | "-", (left, right)) if (first := self._sum(left)) and (second := self._sum(right)):
                sign = 1 if expr.name == "+" else -1
                counts = {
                    possible: first[0].get(possible, 0) + sign * second[0].get(possible, 0)
                    for possible in first[0] | second[0]
                }
                return {value: count for value, count in counts.items() if count}, first[1] + sign * second[1]
        return None


def chosen(cases: list[tuple[Condition, Steps]]) -> Steps:
    """Of cases that leave nothing out."""
    cases = [case for case in cases if case[0] != NEVER] or cases
    return fork([*cases[:-1], (ALWAYS, cases[-1][1])])
