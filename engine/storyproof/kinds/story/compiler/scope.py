"""What a story's names stand for while one of its parts is compiled."""

from collections.abc import Mapping
from typing import NamedTuple

from storyproof.base.identity_cache import cached_by_identity
from storyproof.expressions.compiling import Scope, compile_term
from storyproof.expressions.conditions import Term
from storyproof.expressions.parsing import parse_condition
from storyproof.expressions.tree import Expr, Ref
from storyproof.expressions.value_types import ValueType
from storyproof.kinds.story.schema import NODES, VARIABLES, Choice, ChoiceNode, Variable
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Content
from storyproof.narrative.program import ROLLED, VARIABLE


class Mechanics(NamedTuple):
    """All of a variable that compiled code can depend on."""

    value_type: ValueType
    low: int | None
    high: int | None
    formula: Term | None


class Draw(NamedTuple):
    """A roll that must be made before an expression is worked out."""

    ref: Ref
    low: int
    weights: tuple[int, ...]


@cached_by_identity
def _mechanics(variable: Variable) -> Mechanics:
    return Mechanics(variable.value_type, variable.min, variable.max, variable.formula)


class StoryScope(Scope):
    """It notes what it was asked, so that what was compiled can be kept until one of the answers changes."""

    def __init__(self, content: Content) -> None:
        self._content, self._variables = content, content[VARIABLES]
        self._formulas: dict[str, Expr] = {}
        self._draws: list[Draw] = []
        self.variables_used: dict[str, Mechanics] = {}
        self.choices_used: dict[str, tuple[Choice, ...]] = {}

    def variable(self, name: str) -> Mechanics:
        found = self.variables_used[name] = _mechanics(self._variables[name])
        return found

    def choices_of(self, node_id: str) -> tuple[Choice, ...]:
        node = self._content[NODES].get(node_id)
        found = self.choices_used[node_id] = node.choices if isinstance(node, ChoiceNode) else ()
        return found

    def still_gives(
        self, variables: Mapping[str, Mechanics], choices: Mapping[str, tuple[Choice, ...]]
    ) -> bool:
        for name, mechanics in variables.items():
            if name not in self._variables or _mechanics(self._variables[name]) != mechanics:
                return False
        return not choices or all(self.choices_of(node_id) is known for node_id, known in choices.items())

    def read(self, ref: Ref) -> Expr:
        if ref.scope != VARIABLE or (formula := self.variable(ref.name).formula) is None:
            return ref
        if ref.name not in self._formulas:
            self._formulas[ref.name] = compile_term(formula, self)
        return self._formulas[ref.name]

    def type_of(self, ref: Ref) -> ValueType | None:
        return (
            self.variable(ref.name).value_type
            if ref.scope == VARIABLE and ref.name in self._variables
            else None
        )

    def draw(self, low: int, weights: tuple[int, ...]) -> Expr:
        ref = Ref(ROLLED, f"{low} to {low + len(weights) - 1}", str(len(self._draws)))
        self._draws.append(Draw(ref, low, weights))
        return ref

    def take_draws(self) -> list[Draw]:
        """The rolls that what has been compiled since the last call needs."""
        draws, self._draws = self._draws, []
        return draws

    def typed_test(self, text: str) -> Expr:
        """For a condition inside a text. It must pass Tier 1."""
        return compile_term(parse_condition(text, Vocabulary(self._content).dialect)[0], self)
