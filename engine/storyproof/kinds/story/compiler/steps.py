"""The steps of a scene as blocks."""

from functools import partial
from typing import assert_never

from storyproof.expressions.compiling import compile_term
from storyproof.expressions.tree import TRUE, Binary, Chain, Constant, Expr, Negation, Ref
from storyproof.kinds.story.compiler.blocks import NEXT_TURN, BlockWriter, any_open, choice_ops
from storyproof.kinds.story.schema import (
    AskStep,
    CallStep,
    ChoicesStep,
    CommandStep,
    EffectsStep,
    GoStep,
    IfStep,
    LineStep,
    PoolStep,
    ReturnStep,
    Step,
)
from storyproof.model.records import Path
from storyproof.narrative.program import (
    PICKED,
    SEEN,
    TAKEN,
    VARIABLE,
    Branch,
    Call,
    Choose,
    Count,
    Input,
    Invocation,
    Link,
    Op,
    Random,
    Return,
    Say,
    Set,
)


def write_steps(writer: BlockWriter, steps: tuple[Step, ...] | None, path: Path) -> None:
    """Leaves open the block that follows them."""
    for index, step in enumerate(steps or ()):
        _write_step(writer, step, (*path, index))


def write_return(writer: BlockWriter, path: Path) -> None:
    """With no call to go back to, the player is left with no choice."""
    stranded = writer.later(lambda: writer.close(Choose((), ())), path)
    writer.close(Return((Link(stranded, (), path),)))


def _write_step(writer: BlockWriter, step: Step, path: Path) -> None:
    match step:
        case LineStep():
            _write_line(writer, step, path)
        case EffectsStep():
            writer.go_on(writer.effects(step.effects, path), path)
        case CommandStep():
            args = tuple(compile_term(arg, writer.scope) for arg in step.args or ())
            writer.commands.append(Invocation(step.command, args, path))
        case IfStep():
            _write_if(writer, step, path)
        case ChoicesStep():
            _write_choices(writer, step, path)
        case PoolStep():
            _write_pool(writer, step, path)
        case AskStep():
            recap, after = writer.recap(), writer.fresh()
            writer.jump(writer.named(step.id))
            writer.open(writer.named(step.id), path, recap)
            writer.ops.append(Count(Ref(SEEN, step.text_key)))
            writer.close(
                Input((Link(after, NEXT_TURN, path),), step.id, Ref(VARIABLE, step.var), step.text_key)
            )
            writer.open(after)
        case CallStep():
            writer.close(
                Call((Link(step.goto, writer.effects(step.effects, path), path),), writer.named(step.id))
            )
            writer.open(writer.named(step.id), path)
        case GoStep():
            writer.jump(step.goto, NEXT_TURN, path)
            writer.open(writer.fresh(), path)
        case ReturnStep():
            write_return(writer, path)
            writer.open(writer.fresh(), path)
        case _:
            assert_never(step)


def _write_line(writer: BlockWriter, line: LineStep, path: Path) -> None:
    after = None
    if line.when is not None:
        shown, after = writer.fresh(), writer.fresh()
        writer.branch([(line.when, Link(shown, (), path))], Link(after))
        writer.open(shown, path)
    counter = Ref(SEEN, line.text_key)
    if Count(counter) in writer.ops:
        writer.go_on()
    tags = tuple(use.spelled for use in line.tags or ())
    commands, writer.commands = tuple(writer.commands), []
    writer.ops.append(Count(counter))
    writer.lines.append(
        Say(line.text_key, line.speaker, TRUE, counter, tags, commands, bool(line.runs_on), path)
    )
    if after:
        writer.jump(after)
        writer.open(after)


def _write_arm(writer: BlockWriter, steps: tuple[Step, ...] | None, path: Path, after: str) -> None:
    write_steps(writer, steps, path)
    writer.jump(after)


def _arm(writer: BlockWriter, steps: tuple[Step, ...] | None, path: Path, after: str) -> str:
    """The key of the block that starts these steps, which end by going on at `after`."""
    return writer.later(partial(_write_arm, writer, steps, path, after), path)


def _otherwise(writer: BlockWriter, step: IfStep | PoolStep, path: Path, after: str) -> Link:
    path = (*path, "otherwise")
    return Link(_arm(writer, step.otherwise, path, after), (), path) if step.otherwise else Link(after)


def _write_if(writer: BlockWriter, step: IfStep, path: Path) -> None:
    after, arms = writer.fresh(), []
    for index, arm in enumerate(step.arms):
        place = (*path, "arms", index)
        arms.append((arm.when, Link(_arm(writer, arm.steps, (*place, "steps"), after), (), place)))
    writer.branch(arms, _otherwise(writer, step, path, after))
    writer.open(after)


def _write_choices(writer: BlockWriter, step: ChoicesStep, path: Path) -> None:
    owner, recap, stop = writer.node_id, writer.recap(), writer.named(step.id)
    points = writer.choice_points([(owner, choice) for choice in step.choices])
    start, after, links = writer.fresh(), writer.fresh(), []
    for index, choice in enumerate(step.choices):
        place = (*path, "choices", index)
        target = _arm(writer, choice.steps, (*place, "steps"), start if choice.stay else after)
        links.append(writer.link(target, choice.effects, choice_ops(owner, choice), place))
    writer.jump(start)
    writer.open(start, path)
    if any(not point.gates for point in points):
        writer.jump(stop)
    else:
        writer.close(Branch((Link(stop), Link(after)), (any_open(points),)))
    writer.open(stop, path, recap)
    counter = Ref(SEEN, step.choices[0].label_key) if step.choices else None
    writer.ops += [Count(counter)] if counter else []
    writer.close(Choose(tuple(links), points, counter))
    writer.open(after)


def _write_pool(writer: BlockWriter, pool: PoolStep, path: Path) -> None:
    after, last = writer.fresh(), Ref(PICKED, writer.node_id, pool.id)
    tests: list[Expr] = []
    links: list[Link] = []
    for index, entry in enumerate(pool.entries):
        place, taken = (*path, "entries", index), Ref(TAKEN, writer.node_id, entry.id)
        ops: list[Op] = [Set(taken, TRUE)] if entry.once else []
        ops += [Set(last, Constant(index + 1))] if pool.no_repeat else []
        test = compile_term(entry.when, writer.scope)
        tests.append(Chain(True, (test, Negation(taken))) if entry.once else test)
        links.append(Link(_arm(writer, entry.steps, (*place, "steps"), after), tuple(ops), place))

    def pick(among: dict[int, Expr]) -> None:
        weights, nothing = tuple(pool.entries[index].weight or 1 for index in among), writer.fresh()
        writer.close(
            Random((*(links[index] for index in among), Link(nothing)), weights, tuple(among.values()))
        )
        writer.open(nothing)

    def unless_last(index: int) -> Expr:
        is_new = Binary("not_equals", last, Constant(index + 1))
        return Chain(True, (tests[index], is_new)) if pool.no_repeat else tests[index]

    for priority in sorted({entry.priority or 0 for entry in pool.entries}, reverse=True):
        level = (index for index, entry in enumerate(pool.entries) if (entry.priority or 0) == priority)
        pick({index: unless_last(index) for index in level})
    if pool.no_repeat and tests:
        pick(dict(enumerate(tests)))
    writer.close(Branch((_otherwise(writer, pool, path, after),)))
    writer.open(after)
