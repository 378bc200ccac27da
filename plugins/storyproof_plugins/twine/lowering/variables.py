"""Infers each variable's type, and the values that it can have, from all that is assigned to it."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from storyproof.expressions.tokens import is_plain_word
from storyproof.expressions.value_types import TypeName
from storyproof.text.names import word_slug
from storyproof_plugins.twine.expressions import (
    FALSE,
    NOTHING,
    TESTS,
    TRUE,
    Expr,
    Lit,
    Op,
    Var,
    folded,
    is_op,
    parts,
    printed,
)
from storyproof_plugins.twine.lowering.memory import Pages, sets_in, used_in
from storyproof_plugins.twine.names import Names

MOST_VALUES = 256
_ROUNDS = 8
_BLANKS: dict[TypeName, Lit] = {"bool": FALSE, "int": Lit(0), "enum": Lit("")}
Bounds = tuple[int | None, int | None]


@dataclass
class Variable:
    name: str
    type: TypeName
    initial: Lit
    # None for a number that is counted up or down, and so may be anything.
    values: list[Lit] | None
    bounds: Bounds = (None, None)
    # It has one if players see it.
    label: str | None = None
    # If not, it is declared only when a node uses it.
    is_the_authors: bool = False
    value_labels: dict[str, str] | None = None

    @property
    def field(self) -> str:
        return f"var.{self.name}"

    def stored(self, value: Lit) -> Any:
        if self.type == "enum":
            return printed(value.value)
        return bool(value.value) if self.type == "bool" else value.value or 0


def unclamped(value: Expr) -> tuple[Expr, Bounds]:
    limits: dict[str, int] = {}
    while isinstance(value, Op) and value.name in {"min", "max"} - limits.keys() and len(value.args) == 2:
        inner, limit = sorted(value.args, key=lambda value: isinstance(value, Lit))
        if not isinstance(limit, Lit) or type(limit.value) is not int:
            break
        limits[value.name], value = limit.value, inner
    return value, (limits.get("max"), limits.get("min"))


class Variables:
    def __init__(self, pages: Pages, starting: dict[str, Lit]) -> None:
        self._names = Names("turn", "ending", "visited", "achieved", "var")
        self._helpers: dict[str, Variable] = {}
        self._assigned: defaultdict[str, list[Expr]] = defaultdict(list)
        self._compared: defaultdict[str, list[Lit]] = defaultdict(list)
        self._counters: set[str] = set()
        for name, value in [
            *starting.items(),
            *((assignment.name, assignment.value) for assignment in sets_in(pages)),
        ]:
            self._assigned[name].append(value)
            if _counts(name, value):
                self._counters.add(name)
        self.assigned = set(self._assigned)
        read: dict[str, None] = {}
        for part in (part for body in pages.values() for part in used_in(body)):
            match part:
                case Var(name):
                    read[name] = None
                case Op(_, (Var(name), Lit() as value) | (Lit() as value, Var(name))) if part.name in TESTS:
                    self._compared[name] += [value] if part.name != "contains" else []
        self._values: dict[str, dict[Lit, None]] = {name: {} for name in self._assigned}
        self._starting = starting
        self._spread_values()
        self._owners = {
            name.rsplit(".", cut)[0] for name in self._assigned for cut in range(1, name.count(".") + 1)
        }
        declared = ((name, self._declared(name)) for name in {**self._values, **read})
        self._known = {name: variable for name, variable in declared if variable}

    def get(self, name: str) -> Variable | None:
        """None if it holds something that a story's variable cannot."""
        return self._known.get(name)

    def all(self) -> list[Variable]:
        return [*self._known.values(), *self._helpers.values()]

    def helper(self, name: str, most: int | None = None) -> Variable:
        """A variable that the import needs for itself: a flag, or a count up to `most`."""
        if name not in self._helpers:
            flag = Variable(self._names.new(name), "bool", FALSE, [FALSE, TRUE])
            self._helpers[name] = (
                flag if most is None else Variable(flag.name, "int", Lit(0), None, (0, most))
            )
        return self._helpers[name]

    def _spread_values(self) -> None:
        """From one variable to another. A value that needs more rounds is found missing, and reported."""
        for _ in range(_ROUNDS):
            before = sum(map(len, self._values.values()))
            for name, values in self._assigned.items():
                for value in (value for value in dict.fromkeys(values) if not _counts(name, value)):
                    if isinstance(value, Lit) or len(self._values[name]) < MOST_VALUES:
                        found = (lit for lit in self._possible(value) if lit.kind in (bool, int, str))
                        self._values[name] |= dict.fromkeys(found)
            if before == sum(map(len, self._values.values())):
                return

    def _possible(self, value: Expr) -> list[Lit]:
        match value:
            case Lit():
                return [value]
            case Var(name) if name not in self._counters:
                values = list(self._values.get(name, ()))
                return values if name in self._starting or not values else [*values, _BLANKS[_type(values)]]
            case Op("?" | "default", (*_, then, otherwise)):
                return [*self._possible(then), *self._possible(otherwise)]
            case Op("and" | "or", args):
                # JavaScript gives one of the operands, and not true or false.
                return [lit for part in args for lit in self._possible(part)]
            case Op(name) if name in TESTS:
                return [FALSE, TRUE]
            case Op(name, (_, *_) as args):
                options = [self._possible(expr) for expr in args]
                every = product(*options) if prod(map(len, options)) <= MOST_VALUES else ()
                return [lit for lit in (folded(Op(name, given)) for given in every) if isinstance(lit, Lit)]
        return []

    def _declared(self, name: str) -> Variable | None:
        values, counts = list(self._values.get(name, ())), name in self._counters
        if any(is_op(expr, "and", "or") for expr in self._assigned.get(name, ())) and not values:
            values = [FALSE]
        if not values and not counts:
            is_part = "." in name or name in self._owners or name.endswith(" is set")
            if is_part or any(expr != NOTHING for expr in self._assigned.get(name, ())):
                return None
        kind = _type(values or ([Lit(0)] if counts else self._compared[name]))
        initial = self._starting.get(name, _BLANKS[kind])
        values = [initial, *values, *([FALSE, TRUE] if kind == "bool" else [])]
        values += [_BLANKS[kind]] if NOTHING in self._assigned.get(name, ()) else []
        values += [lit for lit in self._compared[name] if kind == "enum" and lit.kind is str]
        plain = name.lstrip("_").replace(".", "_")
        variable = Variable(
            self._names.new(plain if is_plain_word(plain) else word_slug(plain, "variable")),
            kind,
            initial,
            list(dict.fromkeys(values)),
            is_the_authors=name in self._assigned and name[0] != "_" and " " not in name,
        )
        if counts and kind == "int":
            self._make_counter(variable, name)
        return variable

    def _make_counter(self, variable: Variable, name: str) -> None:
        """A number that is always clamped alike has those limits for its own."""
        clamps = {unclamped(expr)[1] for expr in self._assigned[name] if _counts(name, expr)}
        low, high = clamps.pop() if len(clamps) == 1 else (None, None)
        numbers = [variable.stored(lit) for lit in variable.values or ()]
        variable.values = None
        if (low is None or low <= min(numbers)) and (high is None or high >= max(numbers)):
            variable.bounds = low, high
            if low is not None and high is not None and high - low < MOST_VALUES:
                variable.values = [Lit(number) for number in range(low, high + 1)]


def _counts(name: str, value: Expr) -> bool:
    """Whether it makes the variable's new value by sums on its old one."""
    sums = (expr for expr in parts(value) if is_op(expr, "+", "-", "*", "/", "%"))
    if any(is_op(expr, "list", "dataset") for expr in parts(value)):
        return False
    return not is_op(value, *TESTS) and any(Var(name) in parts(amount) for amount in sums)


def _type(values: list[Lit]) -> TypeName:
    kinds = {lit.kind for lit in values} - {float, type(None)}
    if kinds <= {bool} or (kinds == {bool, int} and all(lit.value in (0, 1) for lit in values)):
        return "bool"
    return "int" if kinds == {int} else "enum"
