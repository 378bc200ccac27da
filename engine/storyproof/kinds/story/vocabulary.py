"""The names that a story's conditions and effects may use, and what is wrong with one that does not fit."""

from dataclasses import replace
from functools import cached_property
from typing import assert_never

from storyproof.base.wording import did_you_mean, nearest, quoted
from storyproof.expressions.conditions import Comparison, Count, Exists, Read, Term, Value
from storyproof.expressions.extents import Definitions
from storyproof.expressions.term_types import mismatch, term_problem, type_of_term
from storyproof.expressions.tokens import is_plain_word
from storyproof.expressions.tree import Ref
from storyproof.expressions.value_types import Problem, ValueType, comparison_problem, member_problem
from storyproof.kinds.story.definitions import Formulas, phrase_definitions
from storyproof.kinds.story.schema import (
    NODES,
    PHRASES,
    STORY,
    VARIABLES,
    Adjust,
    Assign,
    Compute,
    Effect,
    EndingNode,
    Variable,
)
from storyproof.kinds.story.syntax import DIALECT
from storyproof.model.content import Content
from storyproof.model.field_metadata import references
from storyproof.model.findings import Fix, use_near
from storyproof.model.records import Path, Scalar

_NUMBER = ValueType("int")
_TRUTH = ValueType("bool")
_EFFECT_CODE = "invalid_consequence_value"


def printing_fixes(name: str) -> tuple[Fix, Fix]:
    """The lighter fix comes first: it does not list the variable in the stats."""
    return (
        Fix(f"Let texts print {quoted(name)}", "make_printable", name),
        Fix(f"Let players see {quoted(name)} in the stats", "show_variable", name),
    )


class Vocabulary:
    def __init__(self, content: Content) -> None:
        self._content = content
        self.variables = content[VARIABLES]
        self.nodes = content[NODES]
        self.phrases = content[PHRASES]
        self.dialect = replace(DIALECT, type_of=self.type_of)
        self.achievements = {earned.id for story in content[STORY].values() for earned in story.achievements}

    @cached_property
    def endings(self) -> set[str]:
        return {node.ending_id for node in self.nodes.values() if type(node) is EndingNode}

    @cached_property
    def _damaged(self) -> set[str]:
        return {name for name, variable in self.variables.items() if variable.is_damaged}

    @cached_property
    def formulas(self) -> Formulas:
        return Formulas(self.variables)

    @cached_property
    def phrase_definitions(self) -> Definitions:
        return phrase_definitions(self._content)

    @cached_property
    def printed_names(self) -> set[str]:
        """The names that a placeholder may have."""
        return {*self.variables, *self.phrases}

    def sound_variable(self, name: str) -> Variable | None:
        """None if it is not declared, or if its declaration is damaged. Each has an error of its own."""
        return None if name in self._damaged else self.variables.get(name)

    def is_printable(self, name: str) -> bool:
        return bool(self.variables[name].visible or self.variables[name].printable)

    def fields(self) -> list[str]:
        return [
            *(f"var.{name}" for name in sorted(self.variables)),
            *("turn", "ending"),
            *(f"achieved.{name}" for name in sorted(self.achievements)),
            *(f"visited.{name}" for name in sorted(self.nodes)),
        ]

    def type_of(self, field: str) -> ValueType | None:
        ref = Ref.of(field)
        if ref.scope == "var" and field != ref.scope and ref.name in self.variables:
            variable = self.variables[ref.name]
            if variable.formula and variable.type == "int":
                return ValueType("int", constant=self.formulas.constants.get(field))
            return variable.value_type
        if field == "turn" or (ref.scope == "visited" and ref.name in self.nodes):
            return _NUMBER
        if ref.scope == "achieved" and ref.name in self.achievements:
            return _TRUTH
        return ValueType("enum", self.endings) if field == "ending" else None

    def term_problem(self, term: Term) -> Problem | None:
        if isinstance(term, Exists | Count):
            return Problem("invalid_condition", "", "A story has no collections to search or count.")
        return term_problem(term, self)

    def mismatch(self, term: Term, wanted: ValueType) -> str | None:
        """Why the term cannot be stored or passed on as a value of that type."""
        if isinstance(term, Read) and term.field == "ending":
            return "“ending” has no value until the game ends, so it can only be compared."
        return mismatch(term, wanted, self)

    def comparison_problem(self, comparison: Comparison) -> Problem | None:
        value_type = self.type_of(comparison.field)
        if value_type is None:
            return self._unknown_field(comparison)
        ref = comparison.ref
        if ref.scope == "var" and ref.name in self._damaged:
            return None
        problem = comparison_problem(comparison, DIALECT.spell(comparison.field), value_type)
        if problem and problem.value is not None and ref.scope == "var":
            return replace(problem, fixes=(self.value_adder(ref.name, problem.value), *problem.fixes))
        return problem

    def dice_refusal(self, path: Path) -> str | None:
        # The lists hold a branch node's cases, the arms of an if, and lines among steps.
        if path[-1:] == ("when",) and path[-3:-2] in (("cases",), ("arms",), ("steps",), ("otherwise",)):
            return None
        return "Dice cannot be rolled here, only in an effect or a branch. Roll into a variable first."

    def can_change(self, field: str) -> bool:
        ref = Ref.of(field)
        return ref.scope == "var" and ref.name in self.variables and not self.variables[ref.name].formula

    def effect_problem(self, effect: Effect) -> Problem | None:
        for path, name, about in references(effect):
            if VARIABLES.name in about.refers and name not in self.variables:
                return self.undeclared(name, str(path[0]))
        return self.type_problem(effect)

    def type_problem(self, effect: Effect) -> Problem | None:
        """Checks an effect whose variables are all declared."""
        # A damaged declaration has its own error, and its type cannot be trusted.
        if self._damaged and any(name in self._damaged for _, name, _ in references(effect)):
            return None
        if self.variables[effect.var].formula:
            message = f"{quoted(effect.var)} is a named value, which is worked out and cannot be changed."
            return Problem(_EFFECT_CODE, "var", message)
        match effect:
            case Compute():
                return self._compute_problem(effect)
            case Adjust(var=name):
                if self.variables[name].type == "int":
                    return None
                value_type = self.variables[name].value_type
                message = f"{quoted(name)} is {value_type}, so it cannot be added to or taken from. Use “=”."
                return Problem(_EFFECT_CODE, "op", message)
            case Assign(var=name, value=value):
                value_type = self.variables[name].value_type
                if value_type.accepts(value):
                    return None
                fixes = self.value_adder(name, value), use_near(value_type.near(value))
                return Problem(_EFFECT_CODE, "value", value_type.refusal(name, value), fixes)
            case _:
                assert_never(effect)

    def _compute_problem(self, effect: Compute) -> Problem | None:
        variable, name, sign, term = self.variables[effect.var], effect.var, effect.sign, effect.term
        wanted = variable.value_type
        if effect.percent and (variable.type != "int" or sign not in ("+=", "-=")):
            return Problem(_EFFECT_CODE, "sign", "A percentage is added to a number or taken from it.")
        if effect.percent == "fair" and (variable.max if sign == "+=" else variable.min) is None:
            limit = "highest" if sign == "+=" else "lowest"
            message = f"A fair step goes part of the way to a limit, and {quoted(name)} has no {limit} value."
            return Problem(_EFFECT_CODE, "term", message)
        if term.is_damaged:
            return None
        if variable.type == "set" and sign in ("+=", "-="):
            if isinstance(term, Value) and isinstance(term.value, str):
                if (problem := member_problem(_EFFECT_CODE, name, wanted, term.value)) is None:
                    return None
                use = use_near(near, Value(value=near)) if (near := wanted.near(term.value)) else None
                return replace(problem, field="term", fixes=(self.value_adder(name, term.value), use))
            found = type_of_term(term, self)
            wanted = ValueType("enum", wanted.values) if found and found.name != "set" else wanted
        elif sign != "=" and variable.type != "int":
            return Problem(
                _EFFECT_CODE, "sign", f"{quoted(name)} is {wanted}, so {quoted(sign)} cannot be used on it."
            )
        why = self.mismatch(term, wanted)
        return Problem(_EFFECT_CODE, "term", f"This does not fit {quoted(name)}. {why}") if why else None

    def value_adder(self, name: str, value: Scalar) -> Fix | None:
        if self.variables[name].type not in ("enum", "set") or not isinstance(value, str):
            return None
        return Fix(f"Add {quoted(value)} to its values", "add_value", (name, value))

    def undeclared(self, name: str, field: str, prefix: str = "") -> Problem:
        near = nearest(name, self.variables)
        declare = Fix(f"Declare {quoted(name)}", "declare_variable", name) if is_plain_word(name) else None
        message = f"There is no variable called {quoted(name)}.{did_you_mean(near)}"
        return Problem("undeclared_variable", field, message, (declare, use_near(near, f"{prefix}{near}")))

    def _unknown_field(self, comparison: Comparison) -> Problem:
        field, scope, name = comparison.field, comparison.ref.scope, comparison.ref.name
        if scope == "var" and field != scope:
            return self.undeclared(name, "field", "var.")
        if scope in ("visited", "achieved") and field != scope:
            noun, known = (
                ("node", self.nodes.keys()) if scope == "visited" else ("achievement", self.achievements)
            )
            near = nearest(name, known)
            message = f"There is no {noun} called {quoted(name)}.{did_you_mean(near)}"
            return Problem("dangling_reference", "field", message, (use_near(near, f"{scope}.{near}"),))
        stems = ("var", "visited", "achieved")
        guesses = [f"{stem}.{name or field}" for stem in stems]
        near = nearest(field, ["turn", "ending", *filter(self.type_of, guesses)])
        near = near or next(filter(self.type_of, guesses), None)
        message = (
            f"A condition cannot ask about {quoted(field)}, only about a variable, turn, ending, "
            f"visited.NODE or achieved.ACHIEVEMENT.{did_you_mean(near)}"
        )
        return Problem("unknown_condition_field", "field", message, (use_near(near),))
