"""The program that a story compiles to. The engine, the prover, the debugger and the web page all read it.

A `path` is the map back to the records: it says where in its node that part was written.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple, assert_never

from storyproof.base.limits import MAX_INT
from storyproof.expressions.tree import TRUE, Expr, Ref
from storyproof.expressions.value_types import ValueType
from storyproof.model.records import Path, Scalar

# This many moves in a row with no choice are one too many.
SETTLE_GUARD = 64

# The scopes of a story's references. A temporary lasts only to the end of its list of ops.
VARIABLE, VISITED, ACHIEVED, TAKEN, TEMPORARY = "var", "visited", "achieved", "taken", "temporary"
TURN, ENDING = Ref("turn"), Ref("ending")
COUNTERS = (VISITED, TURN.scope)


class Set(NamedTuple):
    ref: Ref
    value: Expr


class Add(NamedTuple):
    ref: Ref
    amount: int


class Count(NamedTuple):
    """Adds 1 to a counter: the turn, or the visits to a node."""

    ref: Ref


# A list of ops runs in order. Only then is each variable that it changed clamped to its range.
Op = Set | Add | Count


class Say(NamedTuple):
    """A line, which is shown if its test holds once its block has been entered."""

    text_key: str
    speaker: str | None = None
    test: Expr = TRUE
    path: Path = ()


class Link(NamedTuple):
    """A way from one block to another."""

    target: str
    ops: tuple[Op, ...]
    path: Path = ()


class Gate(NamedTuple):
    """What must hold for a choice. Failing its requirements locks a choice, and failing another hides it."""

    role: Literal["show_when", "requirements", "once", "fallback"]
    test: Expr


class ChoicePoint(NamedTuple):
    id: str
    label_key: str
    gates: tuple[Gate, ...] = ()
    # The text that says why it is locked.
    reason_key: str | None = None


class Choose(NamedTuple):
    """The player picks one of the choices, and the game follows the link of the same index."""

    links: tuple[Link, ...]
    choices: tuple[ChoicePoint, ...]


class Branch(NamedTuple):
    """Follows the first link whose test holds. The last link has no test, so with none it is a jump."""

    links: tuple[Link, ...]
    tests: tuple[Expr, ...] = ()


class Random(NamedTuple):
    links: tuple[Link, ...]
    weights: tuple[int, ...]


class End(NamedTuple):
    ending: str
    outcome: Literal["win", "loss", "neutral"]
    links: tuple[Link, ...] = ()


Exit = Choose | Branch | Random | End


class Block(NamedTuple):
    # What entering it changes.
    ops: tuple[Op, ...]
    lines: tuple[Say, ...]
    exit: Exit
    # Where its ops were written.
    path: Path = ()

    @property
    def is_stop(self) -> bool:
        """Whether a step ends here, and does not pass through."""
        return isinstance(self.exit, Choose | End)


class Declaration(NamedTuple):
    """A variable. The type of its initial value is its own."""

    initial: Scalar
    values: tuple[str, ...] = ()
    low: int | None = None
    high: int | None = None
    # None for a variable that players do not see.
    label_key: str | None = None
    value_keys: Mapping[str, str] = {}

    @property
    def value_type(self) -> ValueType:
        if isinstance(self.initial, str):
            return ValueType("enum", self.values)
        return ValueType("bool" if isinstance(self.initial, bool) else "int")

    @property
    def bounds(self) -> tuple[int, int]:
        return -MAX_INT if self.low is None else self.low, MAX_INT if self.high is None else self.high

    def clamped(self, value: Scalar) -> Scalar:
        if type(value) is not int:
            return value
        low, high = self.bounds
        return low if value < low else high if value > high else value


class AchievementRule(NamedTuple):
    """After each action, the rules are tried in order, and one whose test holds is earned for good."""

    id: str
    test: Expr
    name_key: str = ""
    description_key: str = ""


class Program(NamedTuple):
    start: str
    # By the id of the node that each was compiled from.
    blocks: Mapping[str, Block]
    variables: Mapping[str, Declaration]
    achievements: tuple[AchievementRule, ...] = ()
    # The key of each speaker's name.
    speakers: Mapping[str, str] = {}


def tests_in(block: Block) -> list[Expr]:
    tests = [line.test for line in block.lines if line.test is not TRUE]
    match exit := block.exit:
        case Choose():
            return tests + [gate.test for choice in exit.choices for gate in choice.gates]
        case Branch():
            return [*tests, *exit.tests]
        case Random() | End():
            return tests
        case _:
            assert_never(exit)


def op_lists(block: Block) -> list[tuple[Path, tuple[Op, ...]]]:
    """Each list of ops that it has, after the place where it was written."""
    return [(block.path, block.ops), *((link.path, link.ops) for link in block.exit.links)]
