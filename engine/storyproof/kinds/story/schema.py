"""The records of a story, and the tables that hold them."""

from typing import Annotated, Any, Literal, assert_never, final

from pydantic import Field

from storyproof.expressions.conditions import Condition
from storyproof.expressions.value_types import TypeName, ValueType
from storyproof.model.content import Table
from storyproof.model.field_metadata import About
from storyproof.model.records import Many, Path, Record, Scalar, record_classes

Outcome = Literal["win", "loss", "neutral"]
# Renames, uses, copying and the checks find every reference to another record through these annotations.
NodeId = Annotated[str, About("Node", refers=("nodes",))]
ChangedVariable = Annotated[str, About("Variable", refers=("variables",), writes=True)]


class Variable(Record):
    type: TypeName
    initial: Scalar
    values: Many[str] | None = None
    min: int | None = None
    max: int | None = None
    visible: bool | None = None
    label_key: str | None = None
    value_keys: dict[str, str] | None = None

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


Effect = Annotated[Assign | Adjust, Field(union_mode="left_to_right")]
EFFECT_CLASSES = frozenset(record_classes(Effect))


class Choice(Record):
    id: str
    label_key: str
    show_when: Condition | None = None
    requirements: Condition | None = None
    requirement_fail_key: str | None = None
    once: bool | None = None
    fallback: bool | None = None
    effects: Many[Effect] | None = None
    goto: NodeId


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
    speaker: Annotated[str | None, About("Speaker", refers=("cast",))] = None


class NodeBase(Record):
    id: str
    kind: str
    text_key: str
    passages: Many[Passage] | None = None
    on_enter: Many[Effect] | None = None


@final
class ChoiceNode(NodeBase):
    kind: Literal["choice"]
    choices: Many[Choice]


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


Node = ChoiceNode | AutoNode | RandomNode | BranchNode | EndingNode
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


class Story(Record):
    """`variables`, `cast` and `nodes` are empty here: they live in tables of their own."""

    description_key: str
    start_node_id: NodeId
    variables: dict[str, Any]
    cast: dict[str, Any] | None = None
    nodes: dict[str, Any]
    achievements: Many[Achievement]


STORY = Table[Story]("story")
NODES = Table[Node]("nodes")
VARIABLES = Table[Variable]("variables")
CAST = Table[Character]("cast")
# Achievements are a list in the story, but packs and references treat them as a table of this name.
ACHIEVEMENTS = "achievements"
# The scopes under which a condition names the records of each table, as in `var.coins`.
SCOPES = {VARIABLES.name: ("var",), NODES.name: ("visited",), ACHIEVEMENTS: ("achieved",), CAST.name: ()}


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
    if type(node) is EndingNode:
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
        case AutoNode() | EndingNode():
            return ()
        case _:
            assert_never(node)
