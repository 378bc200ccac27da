"""The names that a story's conditions and effects may use, and what is wrong with one that does not fit."""

from dataclasses import replace
from functools import cached_property

from storyproof.base.wording import did_you_mean, nearest, quoted
from storyproof.expressions.conditions import Comparison
from storyproof.expressions.tokens import is_plain_word
from storyproof.expressions.value_types import Problem, ValueType, comparison_problem
from storyproof.kinds.story.schema import NODES, STORY, VARIABLES, Adjust, Effect, EndingNode
from storyproof.kinds.story.syntax import DIALECT
from storyproof.model.content import Content
from storyproof.model.findings import Fix, use_near
from storyproof.model.records import Scalar

_NUMBER = ValueType("int")
_TRUTH = ValueType("bool")


class Vocabulary:
    dialect = DIALECT

    def __init__(self, content: Content) -> None:
        self.variables = content[VARIABLES]
        self.nodes = content[NODES]
        self.achievements = {achievement.id for achievement in content.one(STORY).achievements}

    @cached_property
    def endings(self) -> set[str]:
        return {node.ending_id for node in self.nodes.values() if type(node) is EndingNode}

    def fields(self) -> list[str]:
        return [
            *(f"var.{name}" for name in sorted(self.variables)),
            *("turn", "ending"),
            *(f"achieved.{name}" for name in sorted(self.achievements)),
            *(f"visited.{name}" for name in sorted(self.nodes)),
        ]

    def type_of(self, field: str) -> ValueType | None:
        prefix, dot, name = field.partition(".")
        if prefix == "var" and dot and name in self.variables:
            return self.variables[name].value_type
        if field == "turn" or (prefix == "visited" and name in self.nodes):
            return _NUMBER
        if prefix == "achieved" and name in self.achievements:
            return _TRUTH
        return ValueType("enum", self.endings) if field == "ending" else None

    def comparison_problem(self, comparison: Comparison) -> Problem | None:
        field = comparison.field
        value_type = self.type_of(field)
        if value_type is None:
            return self._unknown_field(comparison)
        if field.startswith("var.") and self.variables[field[4:]].flaws:
            return None
        problem = comparison_problem(comparison, DIALECT.spell(field), value_type)
        if problem and problem.value is not None and field.startswith("var."):
            return replace(problem, fixes=(self.value_adder(field[4:], problem.value), *problem.fixes))
        return problem

    def effect_problem(self, effect: Effect) -> Problem | None:
        variable = self.variables.get(effect.var)
        if variable is None:
            return self.undeclared(effect.var, "var")
        value_type = variable.value_type
        if variable.flaws:
            return None
        if isinstance(effect, Adjust):
            message = (
                f"{quoted(effect.var)} is {value_type}, so it cannot be added to or taken from. Use “=”."
            )
            return None if variable.type == "int" else Problem("invalid_consequence_value", "op", message)
        if value_type.accepts(effect.value):
            return None
        fixes = self.value_adder(effect.var, effect.value), use_near(value_type.near(effect.value))
        return Problem(
            "invalid_consequence_value", "value", value_type.refusal(effect.var, effect.value), fixes
        )

    def value_adder(self, name: str, value: Scalar) -> Fix | None:
        if self.variables[name].type != "enum" or not isinstance(value, str):
            return None
        return Fix(f"Add {quoted(value)} to its values", "add_value", (name, value))

    def undeclared(self, name: str, field: str, prefix: str = "") -> Problem:
        near = nearest(name, self.variables)
        declare = Fix(f"Declare {quoted(name)}", "declare_variable", name) if is_plain_word(name) else None
        message = f"There is no variable called {quoted(name)}.{did_you_mean(near)}"
        return Problem("undeclared_variable", field, message, (declare, use_near(near, f"{prefix}{near}")))

    def _unknown_field(self, comparison: Comparison) -> Problem:
        field = comparison.field
        prefix, dot, name = field.partition(".")
        if prefix == "var" and dot:
            return self.undeclared(name, "field", "var.")
        if prefix in ("visited", "achieved") and dot:
            noun, known = (
                ("node", self.nodes.keys()) if prefix == "visited" else ("achievement", self.achievements)
            )
            near = nearest(name, known)
            message = f"There is no {noun} called {quoted(name)}.{did_you_mean(near)}"
            return Problem("dangling_reference", "field", message, (use_near(near, f"{prefix}.{near}"),))
        stems = ("var", "visited", "achieved")
        guesses = [f"{stem}.{name or field}" for stem in stems]
        near = nearest(field, ["turn", "ending", *filter(self.type_of, guesses)])
        near = near or next(filter(self.type_of, guesses), None)
        message = (
            f"A condition cannot ask about {quoted(field)}, only about a variable, turn, ending, "
            f"visited.NODE or achieved.ACHIEVEMENT.{did_you_mean(near)}"
        )
        return Problem("unknown_condition_field", "field", message, (use_near(near),))
