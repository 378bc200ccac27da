"""Conditions and effects as SugarCube's code, and the variables that stand in for what the engine counts."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any, assert_never

from storyproof.base.identifiers import key_part
from storyproof.base.limits import MAX_INT
from storyproof.expressions.conditions import (
    AllOf,
    AnyOf,
    Comparison,
    Condition,
    Count,
    Exists,
    Not,
    Operation,
    Read,
    Relation,
    Roll,
    Term,
    Value,
)
from storyproof.expressions.tree import Ref
from storyproof.formats import FileError
from storyproof.kinds.story.schema import Adjust, Assign, Compute, Effect, Variable
from storyproof_plugins.twine.names import Names

_SIGNS = {"equals": "is", "not_equals": "isnot", "less_than": "lt", "less_or_equal": "lte"}
_SIGNS |= {"greater_than": "gt", "greater_or_equal": "gte"}


def literal(value: Any) -> str:
    """SugarCube looks for its own marks before JavaScript reads a text, so they are spelled as codes."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(literal, value))}]"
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
            if not variable.formula:
                self.declare(f"var.{name}", name, variable.initial)

    def declare(self, field: str, wanted: str, starting: Any) -> str:
        if field not in self.names:
            plain = wanted if re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", wanted) else key_part(wanted)
            self.names[field] = f"${self._names.new(plain)}"
            self.starting[self.names[field]] = starting
        return self.names[field]

    def field(self, field: str) -> str:
        """A named value is written out wherever it is read."""
        if (variable := self._variable(field)) and variable.formula:
            return self.term(variable.formula)
        kind = field.partition(".")[0]
        return self.declare(field, field.replace(".", "_"), {"achieved": False, "ending": ""}.get(kind, 0))

    def _variable(self, field: str) -> Variable | None:
        ref = Ref.of(field)
        return self._variables.get(ref.name) if ref.scope == "var" else None

    def term(self, term: Term) -> str:
        """It can stand beside any operator."""
        match term:
            case Value():
                return (
                    f"({term.value})" if type(term.value) is int and term.value < 0 else literal(term.value)
                )
            case Read():
                return self.field(term.field)
            case Roll():
                return f"({' + '.join([f'random(1, {term.sides})'] * term.dice)})"
            case Operation():
                return _operation(term.op, [self.term(arg) for arg in term.args])
            case _:
                return f"({self.test(term)})"

    def test(self, condition: Condition | None) -> str:
        match condition:
            case None:
                return "true"
            case Comparison():
                return self._comparison(condition)
            case Relation():
                return self._relation(condition)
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
        if (variable := self._variable(condition.field)) and variable.type == "text":
            name = f"{name}.toLowerCase()"
            value = (
                tuple(str(item).lower() for item in value) if isinstance(value, tuple) else str(value).lower()
            )
        if operator in ("in", "not_in"):
            among = f"{literal(value if isinstance(value, tuple) else ())}.includes({name})"
            return among if operator == "in" else f"not {among}"
        if operator in ("contains", "has_flag"):
            return f"{name}.includes({literal(value)})"
        if value is None and condition.field != "ending":
            return "false" if operator == "equals" else "true"
        if isinstance(value, bool):
            return name if value == (operator == "equals") else f"not {name}"
        return f"{name} {_SIGNS[operator]} {literal('' if value is None else value)}"

    def _relation(self, relation: Relation) -> str:
        left, right = self.term(relation.left), self.term(relation.right)
        if relation.operator in ("in", "not_in"):
            return f"{'not ' * (relation.operator == 'not_in')}{right}.includes({left})"
        return f"{left} {_SIGNS[relation.operator]} {right}"

    def effects(self, effects: Iterable[Effect] | None) -> str:
        """A list is clamped once, so each variable's changes are added up first."""
        effects = list(effects or ())
        changes: dict[str, tuple[Any, int]] = {}
        for effect in effects:
            match effect:
                case Assign():
                    changes[effect.var] = effect.value, 0
                case Adjust():
                    base, amount = changes.get(effect.var, (None, 0))
                    changes[effect.var] = base, amount + effect.amount
                case Compute():
                    return self._in_order(effects)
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
        total = self._clamped(variable, f"{name} {'-' if amount < 0 else '+'} {abs(amount)}")
        return f"<<set {name} to {total}>>" if amount else ""

    def _clamped(self, variable: str, value: str) -> str:
        low, high = self._variables[variable].min, self._variables[variable].max
        if low is None:
            return value if high is None else f"Math.min({value}, {high})"
        return f"Math.max({value}, {low})" if high is None else f"Math.clamp({value}, {low}, {high})"

    def _in_order(self, effects: list[Effect]) -> str:
        """Each effect may read what the ones before it set. A change to a set is left out, as a loss."""
        kept = [effect for effect in effects if self._variables[effect.var].type != "set"]
        names = {effect.var: self.names[f"var.{effect.var}"] for effect in kept}
        values = [(names[effect.var], self._new_value(names[effect.var], effect)) for effect in kept]
        values += [(name, self._clamped(variable, name)) for variable, name in names.items()]
        return "".join(f"<<set {name} to {value}>>" for name, value in values if value != name)

    def _new_value(self, name: str, effect: Effect) -> str:
        if isinstance(effect, Assign):
            return literal(effect.value)
        if isinstance(effect, Adjust):
            return f"{name} {'-' if effect.amount < 0 else '+'} {abs(effect.amount)}"
        amount, variable = self.term(effect.term), self._variables[effect.var]
        if effect.percent:
            limit = variable.max if effect.sign == "+=" else variable.min
            whole = f"Math.abs({name} - ({limit}))" if effect.percent == "fair" else f"Math.abs({name})"
            amount = _operation("/", [f"{whole} * {amount}", "100"])
        return amount if effect.sign == "=" else _operation(effect.sign[0], [name, amount])


def _operation(op: str, args: list[str]) -> str:
    """As in the engine, a division truncates, and gives 0 by zero."""
    if op in ("min", "max", "abs", "random"):
        return f"{'' if op == 'random' else 'Math.'}{op}({', '.join(args)})"
    if op == "count":
        return f"{args[0]}.length"
    if op == "/":
        return reduce(lambda left, right: f"Math.trunc({left} / {_divisor(right)})", args)
    if op == "%":
        return reduce(lambda left, right: f"({left} % {right} or 0)", args)
    return f"(-{args[0]})" if len(args) == 1 and op == "-" else f"({f' {op} '.join(args)})"


def _divisor(code: str) -> str:
    return code if code.isdigit() and int(code) else f"({code} or Infinity)"


def chain(arms: list[tuple[str, str]], gap: str = "") -> str:
    """`if`, `elseif` and `else`, of (test, markup)."""
    if arms[0][0] == "true":
        return arms[0][1]
    pieces = []
    for at, (test, markup) in enumerate(arms):
        head = "else" if test == "true" and at == len(arms) - 1 else f"{'elseif' if at else 'if'} {test}"
        pieces.append(f"<<{head}>>{markup}")
    return gap.join([*pieces, "<</if>>"])
