"""One node as blocks. A node with no steps, dice or calls is a single block."""

from functools import partial
from typing import assert_never

from storyproof.expressions.compiling import compile_term
from storyproof.expressions.tree import Ref
from storyproof.kinds.story.compiler.blocks import NEXT_TURN, BlockWriter, choice_ops
from storyproof.kinds.story.compiler.effects import effect_ops
from storyproof.kinds.story.compiler.scope import StoryScope
from storyproof.kinds.story.compiler.steps import write_return, write_steps
from storyproof.kinds.story.schema import (
    AutoNode,
    BranchNode,
    Choice,
    ChoiceNode,
    Compute,
    EndingNode,
    Node,
    RandomNode,
    ReturnNode,
    Way,
)
from storyproof.model.records import Path
from storyproof.narrative.program import VISITED, Block, Branch, Call, Choose, Count, End, Link, Random, Say

# A choice, after the id of the node where it was written and its path from the node that offers it.
_Offered = tuple[str, Path, Choice]


def compile_node(node: Node, scope: StoryScope) -> dict[str, Block]:
    writer = BlockWriter(node.id, scope)
    writer.ops.append(Count(Ref(VISITED, node.id)))
    if node.on_enter and any(type(effect) is Compute for effect in node.on_enter):
        writer.go_on(writer.effects(node.on_enter, ("on_enter",)), ("on_enter",))
    else:
        writer.ops += effect_ops(node.on_enter, scope)
    writer.lines.append(Say(node.text_key))
    for index, passage in enumerate(node.passages or ()):
        test = compile_term(passage.when, scope)
        writer.lines.append(Say(passage.text_key, passage.speaker, test, path=("passages", index)))
    offered = _offered(node, scope) if type(node) is ChoiceNode else []
    if node.steps or writer.blocks or any(choice.call for _, _, choice in offered):
        write_steps(writer, node.steps, ("steps",))
        recap = writer.recap()
        writer.jump(writer.named(""))
        writer.open(writer.named(""), (), recap)
    _write_exit(writer, node, offered)
    return writer.finish()


def _offered(node: ChoiceNode, scope: StoryScope) -> list[_Offered]:
    offered: list[_Offered] = [
        (node.id, ("choices", index), choice) for index, choice in enumerate(node.choices)
    ]
    for number, owner in enumerate(node.offers or ()):
        shared = enumerate(scope.choices_of(owner))
        offered += [(owner, ("offers", number, "choices", index), choice) for index, choice in shared]
    return offered


def _write_exit(writer: BlockWriter, node: Node, offered: list[_Offered]) -> None:
    def link(way: Way, *path: str | int) -> Link:
        return writer.link(way.goto, way.effects, NEXT_TURN, path)

    match node:
        case ChoiceNode():
            links = tuple([_choice_link(writer, *choice) for choice in offered])
            writer.close(
                Choose(links, writer.choice_points([(owner, choice) for owner, _, choice in offered]))
            )
        case AutoNode():
            writer.close(Branch((link(node),)))
        case RandomNode():
            links = tuple([link(way, "transitions", index) for index, way in enumerate(node.transitions)])
            writer.close(Random(links, tuple([way.weight for way in node.transitions])))
        case BranchNode():
            arms = [(case.when, link(case, "cases", index)) for index, case in enumerate(node.cases)]
            writer.branch(arms, link(node.otherwise, "otherwise"))
        case EndingNode():
            writer.close(End(node.ending_id, node.outcome or "neutral"))
        case ReturnNode():
            write_return(writer, ())
        case _:
            assert_never(node)


def _choice_link(writer: BlockWriter, owner: str, path: Path, choice: Choice) -> Link:
    target = choice.goto
    if choice.call:
        target = writer.later(partial(writer.close, Call((Link(choice.goto, (), path),), writer.named(""))))
    return writer.link(target, choice.effects, choice_ops(owner, choice), path)
