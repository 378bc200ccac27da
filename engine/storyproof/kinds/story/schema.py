"""The records of a story, and the tables that hold them."""

from typing import Annotated, Any, Literal, assert_never, final

from pydantic import Field

from storyproof.expressions.conditions import Condition, Term
from storyproof.expressions.value_types import TypeName, ValueType
from storyproof.model.content import Table
from storyproof.model.field_metadata import About
from storyproof.model.records import Many, Path, Record, Scalar, record_classes, walk

Outcome = Literal["win", "loss", "neutral"]
# Renames, uses, copying and the checks find every reference to another record through these annotations.
NodeId = Annotated[str, About("Node", refers=("nodes",))]
ChangedVariable = Annotated[str, About("Variable", refers=("variables",), writes=True)]
Speaker = Annotated[str | None, About("Speaker", refers=("cast",))]


class Variable(Record):
    type: TypeName
    # A set starts with a list of its members.
    initial: Scalar | Many[str]
    # The values of an enum, or the members of a set.
    values: Many[str] | None = None
    min: int | None = None
    max: int | None = None
    # It is listed in the stats, and texts may print it.
    visible: bool | None = None
    label_key: str | None = None
    value_keys: dict[str, str] | None = None
    # Texts and commands may print it, though it is not listed.
    printable: bool | None = None
    # The host game may give it any value of its type, at any time.
    set_by_game: bool | None = None
    # This makes it a named value, which is worked out whenever it is read. Its `initial` is then not used.
    formula: Term | None = None

    @property
    def value_type(self) -> ValueType:
        return ValueType(self.type, self.values or ())


class Assign(Record):
    op: Literal["set"]
    var: ChangedVariable
    value: Annotated[Scalar, About("Value", value_of="var")]


class Adjust(Record):
    op: Literal["increment", "decrement"]
    var: ChangedVariable
    by: Annotated[int, About("By", value_of="var")]

    @property
    def amount(self) -> int:
        return self.by if self.op == "increment" else -self.by


class Compute(Record):
    """Any other change: arithmetic, a percentage, or a change to a set."""

    op: Literal["compute"]
    var: ChangedVariable
    sign: Literal["=", "+=", "-=", "*=", "/="]
    term: Term
    # The term is a percentage: of the variable's value, or if "fair", of the way to its limit.
    percent: Literal["plain", "fair"] | None = None


Effect = Annotated[Assign | Adjust | Compute, Field(union_mode="left_to_right")]
EFFECT_CLASSES = frozenset(record_classes(Effect))


class ChoiceBase(Record):
    id: str
    label_key: str
    show_when: Condition | None = None
    requirements: Condition | None = None
    requirement_fail_key: str | None = None
    once: bool | None = None
    fallback: bool | None = None
    effects: Many[Effect] | None = None


class Choice(ChoiceBase):
    goto: NodeId
    # It calls its target, so that a return comes back to these choices.
    call: bool | None = None


class Transition(Record):
    weight: int
    effects: Many[Effect] | None = None
    goto: NodeId


class Case(Record):
    when: Condition
    effects: Many[Effect] | None = None
    goto: NodeId


class Otherwise(Record):
    effects: Many[Effect] | None = None
    goto: NodeId


class Passage(Record):
    text_key: str
    when: Condition | None = None
    speaker: Speaker = None


class TagUse(Record):
    tag: Annotated[str, About("Tag", refers=("tags",))]
    value: str | None = None

    @property
    def spelled(self) -> str:
        """As in `music:organ`."""
        return self.tag if self.value is None else f"{self.tag}:{self.value}"


@final
class LineStep(Record):
    """Its text's key is its id."""

    kind: Literal["line"]
    text_key: str
    speaker: Speaker = None
    when: Condition | None = None
    tags: Many[TagUse] | None = None
    # It goes on in the paragraph of the line before.
    runs_on: bool | None = None


@final
class EffectsStep(Record):
    kind: Literal["effects"]
    effects: Many[Effect]


class Arm(Record):
    when: Condition
    steps: "Many[Step]"


@final
class IfStep(Record):
    kind: Literal["if"]
    arms: Many[Arm]
    otherwise: "Many[Step] | None" = None


class InnerChoice(ChoiceBase):
    steps: "Many[Step] | None" = None
    # After its steps, the player comes back to these choices.
    stay: bool | None = None


@final
class ChoicesStep(Record):
    """The branches rejoin after it. If no choice can be taken, it is passed over."""

    kind: Literal["choices"]
    id: str
    choices: Many[InnerChoice]


@final
class CallStep(Record):
    kind: Literal["call"]
    id: str
    goto: NodeId
    # The arguments: they set the parameters of the node that is called.
    effects: Many[Effect] | None = None


@final
class GoStep(Record):
    kind: Literal["go"]
    goto: NodeId


@final
class ReturnStep(Record):
    kind: Literal["return"]


@final
class AskStep(Record):
    """The player types a text or a number."""

    kind: Literal["ask"]
    id: str
    text_key: str
    var: ChangedVariable


@final
class CommandStep(Record):
    kind: Literal["command"]
    command: Annotated[str, About("Command", refers=("commands",))]
    args: Many[Term] | None = None


class PoolEntry(Record):
    id: str
    when: Condition | None = None
    # Only those of the highest priority that can be picked take part. It is 0 unless it is given.
    priority: int | None = None
    # It is 1 unless it is given.
    weight: int | None = None
    once: bool | None = None
    steps: "Many[Step]"


@final
class PoolStep(Record):
    """Picks one entry by chance. A bark is an entry with a line, and a storylet is one with a call."""

    kind: Literal["pool"]
    id: str
    entries: Many[PoolEntry]
    # The last pick is not picked again, unless nothing else can be.
    no_repeat: bool | None = None
    # For when no entry can be picked.
    otherwise: "Many[Step] | None" = None


Step = Annotated[
    LineStep
    | EffectsStep
    | IfStep
    | ChoicesStep
    | CallStep
    | GoStep
    | ReturnStep
    | AskStep
    | CommandStep
    | PoolStep,
    Field(discriminator="kind"),
]


class NodeBase(Record):
    id: str
    kind: str
    text_key: str
    passages: Many[Passage] | None = None
    on_enter: Many[Effect] | None = None
    # They come after its text and its passages, and before its own way out.
    steps: Many[Step] | None = None
    # The variables that each call of it must set.
    parameters: Annotated[Many[str] | None, About("Parameters", refers=("variables",))] = None
    # The host game may start a conversation here.
    entry: bool | None = None


@final
class ChoiceNode(NodeBase):
    kind: Literal["choice"]
    choices: Many[Choice]
    # It offers the own choices of these nodes after its own.
    offers: Annotated[Many[str] | None, About("Also offers", refers=("nodes",))] = None


@final
class AutoNode(NodeBase):
    kind: Literal["auto"]
    effects: Many[Effect] | None = None
    goto: NodeId


@final
class RandomNode(NodeBase):
    kind: Literal["random"]
    transitions: Many[Transition]


@final
class BranchNode(NodeBase):
    kind: Literal["branch"]
    cases: Many[Case]
    otherwise: Otherwise


@final
class EndingNode(NodeBase):
    kind: Literal["ending"]
    ending_id: str
    outcome: Outcome | None = None


@final
class ReturnNode(NodeBase):
    """It goes back to where it was called from."""

    kind: Literal["return"]


Node = ChoiceNode | AutoNode | RandomNode | BranchNode | EndingNode | ReturnNode
PassThrough = AutoNode | RandomNode | BranchNode
# A way out of a node. An auto node has only one, so it holds the link itself.
Way = Choice | Transition | Case | Otherwise | AutoNode


class Achievement(Record):
    id: str
    name_key: str
    description_key: str
    condition: Condition
    hidden: bool


class Character(Record):
    name_key: str


class Phrase(Record):
    """A piece of text that any other can print, as in `{they}`."""

    text_key: str


class Tag(Record):
    # The values that it may have, as in `#music:organ`. Without them, it takes none.
    values: Many[str] | None = None


class Parameter(Record):
    name: str
    type: Literal["int", "bool", "text"]


class CommandType(Record):
    parameters: Many[Parameter] | None = None


class Story(Record):
    """Its groups are empty here: they live in tables of their own."""

    description_key: str
    start_node_id: NodeId
    variables: dict[str, Any]
    cast: dict[str, Any] | None = None
    nodes: dict[str, Any]
    achievements: Many[Achievement]
    phrases: dict[str, Any] | None = None
    tags: dict[str, Any] | None = None
    commands: dict[str, Any] | None = None
    # This many moves in a row with no choice are one too many. It is 64 unless it is given.
    settle_guard: int | None = None


STORY = Table[Story]("story")
NODES = Table[Node]("nodes")
VARIABLES = Table[Variable]("variables")
CAST = Table[Character]("cast")
PHRASES = Table[Phrase]("phrases")
TAGS = Table[Tag]("tags")
COMMANDS = Table[CommandType]("commands")
# The tables that a file may leave out.
OPTIONAL_TABLES: dict[Table[Any], type[Record]] = {
    CAST: Character,
    PHRASES: Phrase,
    TAGS: Tag,
    COMMANDS: CommandType,
}
# What new and imported stories name as their settle guard, and the most that a story may name.
NEW_SETTLE_GUARD, MAX_SETTLE_GUARD = 500, 4096
# Achievements are a list in the story, but packs and references treat them as a table of this name.
ACHIEVEMENTS = "achievements"
# The scopes under which a condition names the records of each table, as in `var.coins`.
SCOPES = {
    VARIABLES.name: ("var",),
    NODES.name: ("visited",),
    ACHIEVEMENTS: ("achieved",),
    **{table.name: () for table in OPTIONAL_TABLES},
}


def ways(node: Node) -> tuple[Way, ...]:
    # `isinstance` and `match` are slow on records.
    if type(node) is ChoiceNode:
        return node.choices
    if type(node) is AutoNode:
        return (node,)
    if type(node) is RandomNode:
        return node.transitions
    if type(node) is BranchNode:
        return (*node.cases, node.otherwise)
    if type(node) is EndingNode or type(node) is ReturnNode:
        return ()
    assert_never(node)


def way_path(node: Node, index: int) -> Path:
    """Gives the path from the node to `ways(node)[index]`."""
    match node:
        case ChoiceNode():
            return ("choices", index)
        case RandomNode():
            return ("transitions", index)
        case BranchNode():
            return ("cases", index) if index < len(node.cases) else ("otherwise",)
        case AutoNode() | EndingNode() | ReturnNode():
            return ()
        case _:
            assert_never(node)


def step_links(node: Node) -> list[tuple[Path, CallStep | GoStep]]:
    """The calls and jumps among its steps, at any depth. `ways` has only the node's own ways out."""
    found = (walk(step, ("steps", index)) for index, step in enumerate(node.steps or ()))
    return [
        (path, part)
        for parts in found
        for path, part in parts
        if type(part) is CallStep or type(part) is GoStep
    ]
