"""Writing the blocks of one node, one after another."""

from collections.abc import Callable, Sequence

from storyproof.expressions.compiling import compile_term
from storyproof.expressions.conditions import Condition
from storyproof.expressions.tree import TRUE, Chain, Constant, Expr, Negation, Ref
from storyproof.kinds.story.compiler.effects import effect_ops
from storyproof.kinds.story.compiler.scope import Draw, StoryScope
from storyproof.kinds.story.schema import ChoiceBase, Effect
from storyproof.model.records import Path
from storyproof.narrative.program import (
    INSIDE,
    TAKEN,
    TURN,
    Block,
    Branch,
    ChoicePoint,
    Count,
    Exit,
    Gate,
    Invocation,
    Link,
    Op,
    Random,
    Say,
    Set,
)

NEXT_TURN = (Count(TURN),)


class BlockWriter:
    """One block is open at a time. It takes ops, lines and commands, and is closed with its exit."""

    def __init__(self, node_id: str, scope: StoryScope) -> None:
        self.node_id, self.scope = node_id, scope
        self.blocks: dict[str, Block] = {}
        self._count = 0
        self._later: list[Callable[[], None]] = []
        self.open(node_id, ("on_enter",))

    def named(self, label: str) -> str:
        """The key of a block that a save can name."""
        return f"{self.node_id}{INSIDE}{label}"

    def fresh(self) -> str:
        self._count += 1
        return self.named(f"{INSIDE}{self._count}")

    def open(self, key: str, path: Path = (), recap: tuple[Say, ...] = ()) -> None:
        self._key, self._path, self._recap = key, path, recap
        self.ops: list[Op] = []
        self.lines: list[Say] = []
        self.commands: list[Invocation] = []

    def close(self, exit: Exit) -> None:
        if self.commands:
            self.lines.append(Say(None, commands=tuple(self.commands), path=self.commands[0].path))
        self.blocks[self._key] = Block(tuple(self.ops), tuple(self.lines), exit, self._recap, self._path)

    def jump(self, target: str, ops: tuple[Op, ...] = (), path: Path = ()) -> None:
        self.close(Branch((Link(target, ops, path),)))

    def go_on(self, ops: tuple[Op, ...] = (), path: Path = ()) -> None:
        """Runs the ops after all that is written so far."""
        self.jump(key := self.fresh(), ops, path)
        self.open(key)

    def recap(self) -> tuple[Say, ...]:
        """The open block's lines, without what a host game should hear of only once."""
        return tuple(line._replace(tags=(), commands=()) for line in self.lines if line.text_key is not None)

    def roll(self, draws: Sequence[Draw], path: Path) -> None:
        for ref, low, weights in draws:
            key = self.fresh()
            links = (Link(key, (Set(ref, Constant(low + face)),), path) for face in range(len(weights)))
            self.close(Random(tuple(links), weights))
            self.open(key)

    def effects(self, effects: tuple[Effect, ...] | None, path: Path) -> tuple[Op, ...]:
        """Makes the rolls that the effects need, and gives their ops."""
        ops = effect_ops(effects, self.scope)
        self.roll(self.scope.take_draws(), path)
        return ops

    def link(self, target: str, effects: tuple[Effect, ...] | None, more: tuple[Op, ...], path: Path) -> Link:
        """If the effects need dice, it leads through blocks that roll them."""
        ops = effect_ops(effects, self.scope) + more
        if not effects or not (draws := self.scope.take_draws()):
            return Link(target, ops, path)

        def write() -> None:
            self.roll(draws, path)
            self.jump(target, ops, path)

        return Link(self.later(write), (), path)

    def later(self, write: Callable[[], None], path: Path = ()) -> str:
        """Gives the key of a block that `write` will fill and close, once no other is open."""
        key = self.fresh()
        self._later += [lambda: self.open(key, path), write]
        return key

    def finish(self) -> dict[str, Block]:
        for write in self._later:
            write()
        self._later = []
        return self.blocks

    def branch(self, arms: Sequence[tuple[Condition, Link]], otherwise: Link) -> None:
        """The dice of a condition are rolled only if the conditions before it have failed."""
        tests: list[Expr] = []
        links: list[Link] = []
        for condition, link in arms:
            test = compile_term(condition, self.scope)
            if draws := self.scope.take_draws():
                if tests:
                    self.close(Branch((*links, Link(key := self.fresh())), tuple(tests)))
                    self.open(key)
                    tests, links = [], []
                self.roll(draws, link.path)
            tests.append(test)
            links.append(link)
        self.close(Branch((*links, otherwise), tuple(tests)))

    def choice_points(self, choices: Sequence[tuple[str, ChoiceBase]]) -> tuple[ChoicePoint, ...]:
        """Each choice comes after the id of the node where it was written."""
        points = [self._point(owner, choice) for owner, choice in choices]
        if fallbacks := {index for index, (_, choice) in enumerate(choices) if choice.fallback}:
            others = [point for index, point in enumerate(points) if index not in fallbacks]
            last_resort = Gate("fallback", Negation(any_open(others)))
            for index in fallbacks:
                points[index] = points[index]._replace(gates=(*points[index].gates, last_resort))
        return tuple(points)

    def _point(self, owner: str, choice: ChoiceBase) -> ChoicePoint:
        gates: tuple[Gate, ...] = ()
        if choice.show_when is not None:
            gates += (Gate("show_when", compile_term(choice.show_when, self.scope)),)
        if choice.requirements is not None:
            gates += (Gate("requirements", compile_term(choice.requirements, self.scope)),)
        if choice.once:
            gates += (Gate("once", Negation(Ref(TAKEN, owner, choice.id))),)
        name = choice.id if owner == self.node_id else f"{owner}/{choice.id}"
        return ChoicePoint(name, choice.label_key, gates, choice.requirement_fail_key)


def any_open(points: Sequence[ChoicePoint]) -> Expr:
    return Chain(False, tuple(Chain(True, tuple(gate.test for gate in point.gates)) for point in points))


def choice_ops(owner: str, choice: ChoiceBase) -> tuple[Op, ...]:
    """What taking a choice does, besides its effects."""
    return (*NEXT_TURN, Set(Ref(TAKEN, owner, choice.id), TRUE)) if choice.once else NEXT_TURN
