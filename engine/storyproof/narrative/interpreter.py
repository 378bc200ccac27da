"""How one step of a story resolves. `interpreter.js` does the same for the web page."""

import re
from typing import Any, Literal, assert_never

from storyproof.base.limits import MAX_ANSWER_LENGTH, MAX_CALL_DEPTH
from storyproof.base.rng import Dice
from storyproof.expressions.evaluation import evaluate
from storyproof.expressions.tree import Ref
from storyproof.narrative.program import (
    ENDING,
    VARIABLE,
    Add,
    Branch,
    Call,
    ChoicePoint,
    Choose,
    Count,
    Declaration,
    End,
    Exit,
    Input,
    Link,
    Op,
    Program,
    Random,
    Return,
    Set,
)
from storyproof.narrative.state import Frame, Move, StoryState

_TEXT_ANSWER = re.compile(rf"[^\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]{{1,{MAX_ANSWER_LENGTH}}}")
_NUMBER_ANSWER = re.compile("[-+]?[0-9]{1,16}")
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
    exit = program.blocks[state.block].exit
    return exit.choices if isinstance(exit, Choose) else ()


def open_choices(program: Program, state: StoryState) -> list[str]:
    return [choice.id for choice in choices_at(program, state) if availability(choice, state) == "open"]


def weights_now(exit: Random, state: StoryState) -> tuple[int, ...]:
    """A link whose test fails weighs nothing."""
    pairs = zip(exit.weights, exit.tests, strict=False)
    return tuple(weight * bool(evaluate(test, state.read)) for weight, test in pairs) or exit.weights


def answer_for(variable: Declaration, typed: object) -> int | str | None:
    """The value that a typed answer gives the variable, or None if it cannot be used."""
    typed = typed.strip(" ") if isinstance(typed, str) else typed
    if isinstance(variable.initial, str):
        return typed if isinstance(typed, str) and _TEXT_ANSWER.fullmatch(typed) else None
    number = int(typed) if isinstance(typed, str) and _NUMBER_ANSWER.fullmatch(typed) else typed
    return number if type(number) is int and variable.clamped(number) == number else None


class Turn:
    """Builds the state that follows one step, on a copy of the state before it."""

    def __init__(self, program: Program, before: StoryState) -> None:
        self._program = program
        self.state = before.copy()
        self._moves: list[Move] = []
        # The references that may have changed.
        self.changed = [ENDING]

    def enter(self, key: str) -> Exit:
        self.state.block, block = key, self._program.blocks[key]
        self.run(block.ops)
        return block.exit

    def follow(self, exit: Exit, way: int) -> Exit:
        """Gives the exit of the block that the link leads to."""
        self._moves.append(Move(self.state.copy(), exit, way))
        link = exit.links[way]
        self.run(link.ops)
        return self.enter(link.target)

    def settle(self, exit: Exit, dice: Dice) -> bool:
        """Moves on until the player has a say or the story ends. False if the settle guard trips first."""
        state, room = self.state, self._program.settle_guard
        while not isinstance(exit, Choose | Input | End):
            calls, way = state.calls, 0
            if isinstance(exit, Branch):
                passed = (way for way, test in enumerate(exit.tests) if evaluate(test, state.read))
                way = next(passed, len(exit.tests))
            elif isinstance(exit, Random):
                exit = exit._replace(weights=weights_now(exit, state)) if exit.tests else exit
                way = dice.pick(exit.weights) if any(exit.weights) else len(exit.weights)
            elif isinstance(exit, Call):
                calls = pushed(calls, Frame(exit.links[0].target, exit.resume))
            elif isinstance(exit, Return):
                exit, calls = Return((Link(calls[-1].resume),)) if calls else exit, calls[:-1]
            else:
                assert_never(exit)
            room -= exit.links[way].enters_node
            if not room or len(calls) > MAX_CALL_DEPTH:
                return False
            exit, state.calls = self.follow(exit, way), calls
        state.ending = exit.ending if isinstance(exit, End) else None
        state.moves = tuple(self._moves)
        return True

    def run(self, ops: tuple[Op, ...]) -> None:
        state = self.state
        unclamped: dict[Ref, Any] = {}
        for op in ops:
            if isinstance(op, Count):
                state.count(op.ref)
                self.changed.append(op.ref)
            elif isinstance(op, Add):
                before = unclamped[op.ref] if op.ref in unclamped else state.read(op.ref)
                unclamped[op.ref] = before + op.amount
            elif isinstance(op, Set):
                unclamped[op.ref] = evaluate(op.value, lambda ref: unclamped.get(ref, state.read(ref)))
            else:
                assert_never(op)
        for ref, value in unclamped.items():
            self.changed.append(ref)
            if ref.scope != VARIABLE:
                state.write(ref, value)
                continue
            if ref.part:
                others = [member for member in state.variables[ref.name] if member != ref.part]
                value = (*others, ref.part) if value else tuple(others)
            state.write(ref, self._program.variables[ref.name].clamped(value))


def pushed(calls: tuple[Frame, ...], frame: Frame) -> tuple[Frame, ...]:
    depth = next((depth for depth, other in enumerate(calls) if other.callee == frame.callee), None)
    return (*calls, frame) if depth is None else calls[: depth + 1]
