"""What a player who plays at random could do next."""

from functools import cached_property

from storyproof.expressions.tree import Binary, Constant, Expr, Ref, refs_in, walk_expr
from storyproof.narrative.interpreter import answer_for, open_choices
from storyproof.narrative.program import Input, Program, Set, op_lists, tests_in
from storyproof.narrative.state import StoryState
from storyproof.runtime.kind import Action

# Every number is tried where a question allows no more than this many.
_FEW_NUMBERS = 100
_ANY_TEXT = "Alex"


class PlayerActions:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._answers: dict[Ref, list[int | str]] = {}

    def at(self, state: StoryState) -> list[Action]:
        """The open choices, or some answers to the question."""
        exit = self._program.blocks[state.block].exit
        if not isinstance(exit, Input):
            return [Action(choice) for choice in open_choices(self._program, state)]
        if exit.ref not in self._answers:
            self._answers[exit.ref] = self._answers_for(exit.ref)
        return [Action(exit.id, {"answer": answer}) for answer in self._answers[exit.ref]]

    def are_all(self, state: StoryState) -> bool:
        """Whether `at` gives an action for each thing that could happen."""
        exit = self._program.blocks[state.block].exit
        if not isinstance(exit, Input):
            return True
        variable = self._program.variables[exit.ref.name]
        return isinstance(variable.initial, str) or variable.bounds[1] - variable.bounds[0] < _FEW_NUMBERS

    def _answers_for(self, ref: Ref) -> list[int | str]:
        """Those that the story tests for, such as a password, and some that it does not."""
        variable = self._program.variables[ref.name]
        low, high = variable.bounds
        if isinstance(variable.initial, str):
            # A text may be copied into another variable before it is tested.
            parts = (part for test in self._tests for part in walk_expr(test) if isinstance(part, Binary))
            texts = [text for part in parts if part.operator == "matches" for text in _constants(part)]
            other = _ANY_TEXT
            while other.lower() in (str(text).lower() for text in texts):
                other += "a"
            answers = [*texts, other]
        elif high - low < _FEW_NUMBERS:
            answers = list(range(low, high + 1))
        else:
            tested = (value for test in self._tests if ref in refs_in(test) for value in _constants(test))
            numbers = [*(value for value in tested if type(value) is int), variable.clamped(0)]
            answers = [variable.low, variable.high, *(number + by for number in numbers for by in (-1, 0, 1))]
        usable = (answer_for(variable, answer) for answer in answers)
        return list(dict.fromkeys(answer for answer in usable if answer is not None))

    @cached_property
    def _tests(self) -> list[Expr]:
        program = self._program
        ops = (op for block in program.blocks.values() for _, ops in op_lists(block) for op in ops)
        return [
            *(test for block in program.blocks.values() for test in tests_in(block)),
            *(op.value for op in ops if isinstance(op, Set)),
            *(rule.test for rule in program.achievements),
        ]


def _constants(expr: Expr) -> list[object]:
    values = (part.value for part in walk_expr(expr) if isinstance(part, Constant))
    return [item for value in values for item in (value if isinstance(value, tuple) else (value,))]
