"""The records of a story, and the tables that hold them."""

from typing import Annotated, Any, Literal

from pydantic import Field

from storyproof.expressions.conditions import Condition
from storyproof.expressions.value_types import TypeName, ValueType
from storyproof.model.content import Table
from storyproof.model.records import Many, Path, Record, Scalar

Outcome = Literal["win", "loss", "neutral"]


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
    var: str
    value: Scalar


class Adjust(Record):
    op: Literal["increment", "decrement"]
    var: str
    by: int

    @property
    def amount(self) -> int:
        return self.by if self.op == "increment" else -self.by


Effect = Annotated[Assign | Adjust, Field(union_mode="left_to_right")]


class Choice(Record):
    id: str
    label_key: str
    show_when: Condition | None = None
    requirements: Condition | None = None
    requirement_fail_key: str | None = None
    once: bool | None = None
    fallback: bool | None = None
    effects: Many[Effect] | None = None
    goto: str


class Transition(Record):
    weight: int
    effects: Many[Effect] | None = None
    goto: str


class Case(Record):
    when: Condition
    effects: Many[Effect] | None = None
    goto: str


class Otherwise(Record):
    effects: Many[Effect] | None = None
    goto: str


class Passage(Record):
    text_key: str
    when: Condition | None = None
    speaker: str | None = None


class NodeBase(Record):
    id: str
    kind: str
    text_key: str
    passages: Many[Passage] | None = None
    on_enter: Many[Effect] | None = None


class ChoiceNode(NodeBase):
    kind: Literal["choice"]
    choices: Many[Choice]


class AutoNode(NodeBase):
    kind: Literal["auto"]
    effects: Many[Effect] | None = None
    goto: str


class RandomNode(NodeBase):
    kind: Literal["random"]
    transitions: Many[Transition]


class BranchNode(NodeBase):
    kind: Literal["branch"]
    cases: Many[Case]
    otherwise: Otherwise


class EndingNode(NodeBase):
    kind: Literal["ending"]
    ending_id: str
    outcome: Outcome | None = None


Node = ChoiceNode | AutoNode | RandomNode | BranchNode | EndingNode
PassThrough = AutoNode | RandomNode | BranchNode
# A way out of a node. An auto node is its own.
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
    start_node_id: str
    variables: dict[str, Any]
    cast: dict[str, Any] | None = None
    nodes: dict[str, Any]
    achievements: Many[Achievement]


STORY = Table[Story]("story")
NODES = Table[Node]("nodes")
VARIABLES = Table[Variable]("variables")
CAST = Table[Character]("cast")


def ways(node: Node) -> tuple[Way, ...]:
    # `isinstance` and `match` are slow on records.
    if type(node) is ChoiceNode:
        return node.choices
    if type(node) is AutoNode:
        return (node,)
    if type(node) is RandomNode:
        return node.transitions
    return (*node.cases, node.otherwise) if type(node) is BranchNode else ()


def way_path(node: Node, index: int) -> Path:
    """Where the way of that index in `ways` stands in its node."""
    match node:
        case ChoiceNode():
            return ("choices", index)
        case RandomNode():
            return ("transitions", index)
        case BranchNode():
            return ("cases", index) if index < len(node.cases) else ("otherwise",)
    return ()
