"""Conditions and effects as SugarCube's code, and the variables that stand in for what the engine counts."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, assert_never

from storyproof.base.identifiers import key_part
from storyproof.base.limits import MAX_INT
from storyproof.expressions.conditions import AllOf, AnyOf, Comparison, Condition, Count, Exists, Not
from storyproof.formats import FileError
from storyproof.kinds.story.schema import Adjust, Assign, Effect, Variable
from storyproof_plugins.twine.names import Names

_SIGNS = {"equals": "is", "not_equals": "isnot", "less_than": "lt", "less_or_equal": "lte"}
_SIGNS |= {"greater_than": "gt", "greater_or_equal": "gte"}


def literal(value: Any) -> str:
    """SugarCube looks for its own marks before JavaScript reads a text, so they are spelled as codes."""
    if not isinstance(value, str):
        return json.dumps(value)
    return re.sub(
        r"[<>\[\]\u2028\u2029]",
        lambda match: f"\\u{ord(match[0]):04x}",
        json.dumps(value, ensure_ascii=False),
    )


def joined(word: str, tests: list[str]) -> str:
    neutral = "true" if word == "and" else "false"
    tests = [test for test in tests if test != neutral] or [neutral]
    return tests[0] if len(tests) == 1 else f" {word} ".join(map(grouped, tests))


def grouped(test: str) -> str:
    return f"({test})" if re.search(r" (?:and|or) ", test) else test


def opposite(test: str) -> str:
    return {"true": "false", "false": "true"}.get(test) or (f"not ({test})" if " " in test else f"not {test}")


class Code:
    def __init__(self, variables: Mapping[str, Variable]) -> None:
        self._variables, self._names = variables, Names("args")
        self.names: dict[str, str] = {}
        # What each starts as.
        self.starting: dict[str, Any] = {}
        for name, variable in variables.items():
            self.declare(f"var.{name}", name, variable.initial)

    def declare(self, field: str, wanted: str, starting: Any) -> str:
        if field not in self.names:
            plain = wanted if re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", wanted) else key_part(wanted)
            self.names[field] = f"${self._names.new(plain)}"
            self.starting[self.names[field]] = starting
        return self.names[field]

    def field(self, field: str) -> str:
        kind = field.partition(".")[0]
        return self.declare(field, field.replace(".", "_"), {"achieved": False, "ending": ""}.get(kind, 0))

    def test(self, condition: Condition | None) -> str:
        match condition:
            case None:
                return "true"
            case Comparison():
                return self._comparison(condition)
            case Not():
                return opposite(self.test(condition.not_))
            case AllOf():
                return joined("and", [self.test(part) for part in condition.all])
            case AnyOf():
                return joined("or", [self.test(part) for part in condition.any])
            case Exists() | Count():
                raise FileError("A condition on a collection cannot be exported to Twine.")
            case _:
                assert_never(condition)

    def _comparison(self, condition: Comparison) -> str:
        name, operator, value = self.field(condition.field), condition.operator, condition.value
        if operator in ("in", "not_in"):
            among = f"[{', '.join(map(literal, value if isinstance(value, tuple) else ()))}].includes({name})"
            return among if operator == "in" else f"not {among}"
        if operator == "contains":
            return f"{name}.includes({literal(value)})"
        if value is None and condition.field != "ending":
            return "false" if operator == "equals" else "true"
        if isinstance(value, bool):
            return name if value == (operator == "equals") else f"not {name}"
        return f"{name} {_SIGNS[operator]} {literal('' if value is None else value)}"

    def effects(self, effects: Iterable[Effect] | None) -> str:
        """A list is clamped once, so each variable's changes are added up first."""
        changes: dict[str, tuple[Any, int]] = {}
        for effect in effects or ():
            match effect:
                case Assign():
                    changes[effect.var] = effect.value, 0
                case Adjust():
                    base, amount = changes.get(effect.var, (None, 0))
                    changes[effect.var] = base, amount + effect.amount
                case _:
                    assert_never(effect)
        return "".join(self._change(name, *change) for name, change in changes.items())

    def _change(self, variable: str, base: Any, amount: int) -> str:
        name = self.names[f"var.{variable}"]
        low, high = self._variables[variable].min, self._variables[variable].max
        if type(base) is int:
            base = min(
                max(base + amount, -MAX_INT if low is None else low), MAX_INT if high is None else high
            )
        if base is not None:
            return f"<<set {name} to {literal(base)}>>"
        total = f"{name} {'-' if amount < 0 else '+'} {abs(amount)}"
        if low is not None and high is not None:
            total = f"Math.clamp({total}, {low}, {high})"
        elif low is not None or high is not None:
            total = f"Math.max({total}, {low})" if high is None else f"Math.min({total}, {high})"
        return f"<<set {name} to {total}>>" if amount else ""


def chain(arms: list[tuple[str, str]], gap: str = "") -> str:
    """`if`, `elseif` and `else`, of (test, markup)."""
    if arms[0][0] == "true":
        return arms[0][1]
    pieces = []
    for at, (test, markup) in enumerate(arms):
        head = "else" if test == "true" and at == len(arms) - 1 else f"{'elseif' if at else 'if'} {test}"
        pieces.append(f"<<{head}>>{markup}")
    return gap.join([*pieces, "<</if>>"])
