"""From a story's records to its program. This is the one place that says what each kind of node does."""

from collections.abc import Iterator, Mapping
from typing import assert_never

from storyproof.base.identity_cache import cached_by_identity
from storyproof.expressions.conditions import compile_condition
from storyproof.expressions.tree import TRUE, Chain, Constant, Negation, Ref
from storyproof.kinds.story.schema import (
    CAST,
    NODES,
    STORY,
    VARIABLES,
    Achievement,
    Adjust,
    Assign,
    AutoNode,
    BranchNode,
    Choice,
    ChoiceNode,
    Effect,
    EndingNode,
    Node,
    RandomNode,
    Variable,
    Way,
)
from storyproof.model.content import Content
from storyproof.model.records import Path
from storyproof.narrative.program import (
    TAKEN,
    TURN,
    VARIABLE,
    VISITED,
    AchievementRule,
    Add,
    Block,
    Branch,
    ChoicePoint,
    Choose,
    Count,
    Declaration,
    End,
    Exit,
    Gate,
    Link,
    Op,
    Program,
    Random,
    Say,
    Set,
)

_NEXT_TURN = (Count(TURN),)


def compile_story(content: Content) -> Program:
    """The content must pass Tier 1. A node is compiled when first needed, and again only if it is edited."""
    story = content.one(STORY)
    return Program(
        story.start_node_id,
        _Blocks(content[NODES]),
        {name: declaration(variable) for name, variable in content[VARIABLES].items()},
        tuple(map(_achievement, story.achievements)),
        {name: character.name_key for name, character in content[CAST].items()},
    )


class _Blocks(Mapping[str, Block]):
    def __init__(self, nodes: Mapping[str, Node]) -> None:
        self._nodes = nodes

    def __getitem__(self, key: str) -> Block:
        return _block(self._nodes[key])

    def __contains__(self, key: object) -> bool:
        return key in self._nodes

    def __iter__(self) -> Iterator[str]:
        return iter(self._nodes)

    def __len__(self) -> int:
        return len(self._nodes)


@cached_by_identity
def declaration(variable: Variable) -> Declaration:
    label_key = variable.label_key if variable.visible else None
    return Declaration(
        variable.initial,
        variable.values or (),
        variable.min,
        variable.max,
        label_key,
        variable.value_keys or {},
    )


@cached_by_identity
def _achievement(record: Achievement) -> AchievementRule:
    return AchievementRule(
        record.id, compile_condition(record.condition), record.name_key, record.description_key
    )


@cached_by_identity
def _block(node: Node) -> Block:
    lines = [Say(node.text_key)]
    for index, passage in enumerate(node.passages or ()):
        lines.append(
            Say(passage.text_key, passage.speaker, compile_condition(passage.when), ("passages", index))
        )
    ops = (Count(Ref(VISITED, node.id)), *_ops(node.on_enter))
    return Block(ops, tuple(lines), _exit(node), ("on_enter",))


def _exit(node: Node) -> Exit:
    match node:
        case ChoiceNode():
            return _choose(node)
        case AutoNode():
            return Branch((_link(node, ()),))
        case RandomNode():
            links = [_link(way, ("transitions", index)) for index, way in enumerate(node.transitions)]
            return Random(tuple(links), tuple([way.weight for way in node.transitions]))
        case BranchNode():
            links = [_link(case, ("cases", index)) for index, case in enumerate(node.cases)]
            tests = tuple([compile_condition(case.when) for case in node.cases])
            return Branch((*links, _link(node.otherwise, ("otherwise",))), tests)
        case EndingNode():
            return End(node.ending_id, node.outcome or "neutral")
        case _:
            assert_never(node)


def _choose(node: ChoiceNode) -> Choose:
    links, points = [], []
    for index, choice in enumerate(node.choices):
        link, gates = _link(choice, ("choices", index)), _written_gates(choice)
        if choice.once:
            taken = Ref(TAKEN, node.id, choice.id)
            link, gates = (
                link._replace(ops=(*link.ops, Set(taken, TRUE))),
                (*gates, Gate("once", Negation(taken))),
            )
        links.append(link)
        points.append(ChoicePoint(choice.id, choice.label_key, gates, choice.requirement_fail_key))
    if fallbacks := {index for index, choice in enumerate(node.choices) if choice.fallback}:
        others = (point for index, point in enumerate(points) if index not in fallbacks)
        any_open = Chain(
            False, tuple(Chain(True, tuple(gate.test for gate in other.gates)) for other in others)
        )
        for index in fallbacks:
            points[index] = points[index]._replace(
                gates=(*points[index].gates, Gate("fallback", Negation(any_open)))
            )
    return Choose(tuple(links), tuple(points))


def _written_gates(choice: Choice) -> tuple[Gate, ...]:
    gates: tuple[Gate, ...] = ()
    if choice.show_when is not None:
        gates += (Gate("show_when", compile_condition(choice.show_when)),)
    if choice.requirements is not None:
        gates += (Gate("requirements", compile_condition(choice.requirements)),)
    return gates


def _link(way: Way, path: Path) -> Link:
    return Link(way.goto, _ops(way.effects) + _NEXT_TURN, path)


def _ops(effects: tuple[Effect, ...] | None) -> tuple[Op, ...]:
    return tuple([op for effect in effects for op in _effect_ops(effect)]) if effects else ()


def _effect_ops(effect: Effect) -> tuple[Op, ...]:
    variable = Ref(VARIABLE, effect.var)
    match effect:
        case Assign():
            return (Set(variable, Constant(effect.value)),)
        case Adjust():
            return (Add(variable, effect.amount),)
        case _:
            assert_never(effect)
