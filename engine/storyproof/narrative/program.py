"""The program that a story compiles to. The engine, the prover, the debugger and the web page all read it.

A `path` is the map back to the records: it says where in its node that part was written.
"""

from collections.abc import Collection, Mapping
from typing import Any, Literal, NamedTuple, assert_never

from storyproof.base.limits import MAX_INT
from storyproof.expressions.tree import TRUE, Expr, Ref
from storyproof.expressions.value_types import Held, ValueType
from storyproof.model.records import Path

# For a story that names none: this many moves in a row with no choice are one too many.
SETTLE_GUARD = 64

# The scopes of a story's references. A temporary lasts only to the end of its list of ops.
VARIABLE, VISITED, ACHIEVED, TAKEN, TEMPORARY = "var", "visited", "achieved", "taken", "temporary"
# How often a line has been shown, a pool's last pick, and what a die has just shown.
SEEN, PICKED, ROLLED = "seen", "picked", "rolled"
TURN, ENDING = Ref("turn"), Ref("ending")
COUNTERS = (VISITED, SEEN, TURN.scope)
# A block's key is its node's id, and for any but the node's first, this and a label. No id has a line break.
INSIDE = "\n"


class Set(NamedTuple):
    ref: Ref
    value: Expr


class Add(NamedTuple):
    ref: Ref
    amount: int


class Count(NamedTuple):
    """Adds 1 to a counter: the turn, the visits to a node, or the showings of a line."""

    ref: Ref


# A list of ops runs in order. Only then is each variable that it changed clamped to its range.
Op = Set | Add | Count


class Invocation(NamedTuple):
    name: str
    args: tuple[Expr, ...] = ()
    path: Path = ()


class Say(NamedTuple):
    """A line, which is shown if its test holds once its block has been entered."""

    # None for a line that only carries commands.
    text_key: str | None
    speaker: str | None = None
    test: Expr = TRUE
    # What its variations count. None stands for the visits to its node.
    counter: Ref | None = None
    tags: tuple[str, ...] = ()
    commands: tuple[Invocation, ...] = ()
    runs_on: bool = False
    path: Path = ()


class Link(NamedTuple):
    """A way from one block to another."""

    target: str
    ops: tuple[Op, ...] = ()
    path: Path = ()

    @property
    def enters_node(self) -> bool:
        """Only such links count toward the settle guard."""
        return INSIDE not in self.target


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
    # What the variations of its labels count. None stands for the visits to its node.
    counter: Ref | None = None


class Branch(NamedTuple):
    """Follows the first link whose test holds. The last link has no test, so with none it is a jump."""

    links: tuple[Link, ...]
    tests: tuple[Expr, ...] = ()


class Random(NamedTuple):
    """With tests, only links whose test holds take part, and one more link is for when none does."""

    links: tuple[Link, ...]
    weights: tuple[int, ...]
    tests: tuple[Expr, ...] = ()


class Input(NamedTuple):
    """The player types a value for the variable, and the game follows the one link."""

    links: tuple[Link, ...]
    id: str
    ref: Ref
    prompt_key: str


class Call(NamedTuple):
    """Follows the one link, and a return then comes back to the block `resume`.

    If the target is already being called, the frames above its own are dropped, and no new one is added.
    """

    links: tuple[Link, ...]
    resume: str


class Return(NamedTuple):
    """Goes back to the latest call. The one link is for when there is none."""

    links: tuple[Link, ...]


class End(NamedTuple):
    ending: str
    outcome: Literal["win", "loss", "neutral"]
    links: tuple[Link, ...] = ()


Exit = Choose | Input | Branch | Random | Call | Return | End


class Block(NamedTuple):
    # What entering it changes.
    ops: tuple[Op, ...]
    lines: tuple[Say, ...]
    exit: Exit
    # The lines just before it. They stand in for the scene in a state that has lost its last step.
    recap: tuple[Say, ...] = ()
    # Where its ops were written, or the step that it starts.
    path: Path = ()

    @property
    def is_stop(self) -> bool:
        """Whether a step ends here, and does not pass through."""
        return isinstance(self.exit, Choose | Input | End)


class Declaration(NamedTuple):
    """A variable. The type of its initial value is its own, and a string with no `values` is text."""

    initial: Held
    values: tuple[str, ...] = ()
    low: int | None = None
    high: int | None = None
    # None for a variable that players do not see.
    label_key: str | None = None
    value_keys: Mapping[str, str] = {}
    is_set_by_game: bool = False
    # With this it is a named value, and no part of a state.
    formula: Expr | None = None

    @property
    def value_type(self) -> ValueType:
        if isinstance(self.initial, str):
            return ValueType("enum" if self.values else "text", self.values)
        if isinstance(self.initial, tuple):
            return ValueType("set", self.values)
        return ValueType("bool" if isinstance(self.initial, bool) else "int")

    @property
    def bounds(self) -> tuple[int, int]:
        return -MAX_INT if self.low is None else self.low, MAX_INT if self.high is None else self.high

    def clamped(self, value: Any) -> Any:
        """The nearest value that it can hold. A set's members are put in the order of their declaration."""
        if type(value) is not int:
            return (
                tuple(member for member in self.values if member in value) if type(value) is tuple else value
            )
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
    blocks: Mapping[str, Block]
    variables: Mapping[str, Declaration]
    achievements: tuple[AchievementRule, ...] = ()
    # The key of each speaker's name.
    speakers: Mapping[str, str] = {}
    # The key of each phrase's text.
    phrases: Mapping[str, str] = {}
    # The conditions of conditional words, by how a text spells them.
    text_tests: Mapping[str, Expr] = {}
    # The nodes at which the host game may start a conversation.
    entries: Collection[str] = ()
    settle_guard: int = SETTLE_GUARD

    @property
    def stored(self) -> dict[str, Declaration]:
        """The variables that a state holds."""
        return {name: variable for name, variable in self.variables.items() if variable.formula is None}


def node_of(key: str) -> str:
    """The id of the node that a block belongs to."""
    return key.partition(INSIDE)[0]


def tests_in(block: Block) -> list[Expr]:
    tests = [line.test for line in block.lines if line.test is not TRUE]
    match exit := block.exit:
        case Choose():
            return tests + [gate.test for choice in exit.choices for gate in choice.gates]
        case Branch() | Random():
            return [*tests, *exit.tests]
        case Input() | Call() | Return() | End():
            return tests
        case _:
            assert_never(exit)


def op_lists(block: Block) -> list[tuple[Path, tuple[Op, ...]]]:
    """Each list of ops that it has, after the place where it was written."""
    return [(block.path, block.ops), *((link.path, link.ops) for link in block.exit.links)]
