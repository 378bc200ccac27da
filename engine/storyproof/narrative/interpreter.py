"""How one step of a story resolves. `interpreter.js` does the same for the web page."""

from typing import Any, Literal, assert_never

from storyproof.base.rng import Dice
from storyproof.expressions.evaluation import evaluate
from storyproof.expressions.tree import Ref
from storyproof.narrative.program import (
    ENDING,
    SETTLE_GUARD,
    VARIABLE,
    Add,
    Branch,
    ChoicePoint,
    Choose,
    Count,
    End,
    Exit,
    Op,
    Program,
    Random,
    Set,
)
from storyproof.narrative.state import Move, StoryState

Availability = Literal["open", "locked", "hidden"]


def availability(choice: ChoicePoint, state: StoryState) -> Availability:
    found: Availability = "open"
    for role, test in choice.gates:
        if not evaluate(test, state.read):
            if role != "requirements":
                return "hidden"
            found = "locked"
    return found


def choices_at(program: Program, state: StoryState) -> tuple[ChoicePoint, ...]:
    """The hidden ones too."""
    exit = program.blocks[state.node].exit
    return exit.choices if isinstance(exit, Choose) else ()


def open_choices(program: Program, state: StoryState) -> list[str]:
    return [choice.id for choice in choices_at(program, state) if availability(choice, state) == "open"]


class Turn:
    """Builds the state that follows one step, on a copy of the state before it."""

    def __init__(self, program: Program, before: StoryState) -> None:
        self._program = program
        self.state = before.copy()
        # The references that may have changed.
        self.changed = [ENDING]

    def enter(self, key: str) -> Exit:
        self.state.node, block = key, self._program.blocks[key]
        self._run(block.ops)
        return block.exit

    def follow(self, exit: Exit, way: int) -> Exit:
        """Gives the exit of the block that the link leads to."""
        self.state.moves += (Move(self.state.copy(), exit, way),)
        link = exit.links[way]
        self._run(link.ops)
        return self.enter(link.target)

    def settle(self, exit: Exit, dice: Dice) -> bool:
        """Moves on until the player has a say or the story ends. False if the settle guard trips first."""
        for _ in range(SETTLE_GUARD):
            if isinstance(exit, Choose):
                return True
            if isinstance(exit, Branch):
                passed = (way for way, test in enumerate(exit.tests) if evaluate(test, self.state.read))
                exit = self.follow(exit, next(passed, len(exit.tests)))
            elif isinstance(exit, Random):
                exit = self.follow(exit, dice.pick(exit.weights))
            elif isinstance(exit, End):
                self.state.ending = exit.ending
                return True
            else:
                assert_never(exit)
        return False

    def _run(self, ops: tuple[Op, ...]) -> None:
        state = self.state
        unclamped: dict[Ref, Any] = {}
        for op in ops:
            if isinstance(op, Count):
                state.count(op.ref)
                self.changed.append(op.ref)
            elif isinstance(op, Add):
                before: Any = unclamped[op.ref] if op.ref in unclamped else state.read(op.ref)
                unclamped[op.ref] = before + op.amount
            elif isinstance(op, Set):
                unclamped[op.ref] = evaluate(op.value, lambda ref: unclamped.get(ref, state.read(ref)))
            else:
                assert_never(op)
        for ref, value in unclamped.items():
            self.changed.append(ref)
            state.write(
                ref, self._program.variables[ref.name].clamped(value) if ref.scope == VARIABLE else value
            )
