"""Noticing that a game is in a closed loop, so that playing on would show nothing new."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from storyproof.base.rng import Dice
from storyproof.expressions.tree import Ref
from storyproof.kinds.story.playtest.player_actions import PlayerActions
from storyproof.narrative.analysis import Usage, usage_of_block, usage_of_tests
from storyproof.narrative.program import ACHIEVED, ROLLED, TAKEN, Add, Program
from storyproof.narrative.state import StoryState
from storyproof.runtime.game import GameState, Step, advance_with
from storyproof.runtime.kind import Action

_MOST_STEPS = 2000
# Searches that find no loop may take one step for every so many that are played.
_PLAYED_FOR_A_STEP = 20


class _Loop(NamedTuple):
    nodes: frozenset[str]
    # One of them at which the player has a say.
    stop: str


class LoopDetector:
    def __init__(self, program: Program, actions: PlayerActions) -> None:
        self._program, self._actions = program, actions
        # For each state that has been searched from: the nodes of its loop, or None if it is not in one.
        self._known: dict[Hashable, _Loop | None] = {}
        # For each state that a search met in a loop: all the nodes that it can lead to, and perhaps more.
        self._within: dict[Hashable, _Loop] = {}
        self._searched = 0

    def node_of(self, game: GameState, played: int) -> str | None:
        """A node of the game's loop, if it has been all round one. `played` counts the steps of all games."""
        key = self._key(game.inner)

        def is_all_seen(loop: _Loop | None) -> bool:
            return loop is not None and all(node in game.inner.visited for node in loop.nodes)

        loop = self._within.get(key)
        if not is_all_seen(loop):
            if key not in self._known and self._searched <= _MOST_STEPS + played // _PLAYED_FOR_A_STEP:
                self._known[key] = self._search(game)
            loop = self._known.get(key)
        return loop.stop if loop and is_all_seen(loop) else None

    def _search(self, start: GameState) -> _Loop | None:
        """None if the game can still end, get stuck or earn something, or if there is too much to try."""
        seen, todo, nodes = {self._key(start.inner)}, [start], {start.inner.node}
        limit = self._searched + _MOST_STEPS
        for game in todo:
            choices = self._actions.at(game.inner) if self._actions.are_all(game.inner) else []
            if not choices or len(game.inner.unlocked) > len(start.inner.unlocked):
                return None
            for step in (step for choice in choices for step in _every_outcome(game, choice)):
                self._searched += 1
                if self._searched > limit:
                    return None
                if step.rejection:
                    continue
                state = step.state.inner
                nodes.update(move.before.node for move in state.moves)
                nodes.add(state.node)
                if (key := self._key(state)) not in seen:
                    seen.add(key)
                    todo.append(step.state)
        loop = _Loop(frozenset(nodes), min(game.inner.node for game in todo))
        self._within |= dict.fromkeys(seen, loop)
        return loop

    def _key(self, state: StoryState) -> Hashable:
        values = (
            state.read(ref) if cap is None else min(int(state.read(ref) or 0), cap)
            for ref, cap in self._caps.items()
        )
        return state.block, state.calls, frozenset(state.spent), frozenset(state.unlocked), *values

    @cached_property
    def _caps(self) -> dict[Ref, int | None]:
        """What the story reads. A counter that only rises is capped, because higher values behave alike."""
        usage = Usage.of_all(
            [
                *(usage_of_block(block, self._program) for block in self._program.blocks.values()),
                usage_of_tests(rule.test for rule in self._program.achievements),
            ]
        )
        falling = {op.ref for op in usage.changes if isinstance(op, Add) and op.amount < 0}
        uncapped = falling | usage.computed
        return {
            ref: max(map(int, constants)) + 1
            if constants and ref not in uncapped and all(type(value) is int for value in constants)
            else None
            for ref, constants in usage.reads.items()
            if ref.scope not in (TAKEN, ACHIEVED, ROLLED)
        }


class _Scripted(Dice):
    """Past the end of its script it takes first outcomes, and notes the scripts that take the others."""

    def __init__(self, script: tuple[int, ...]) -> None:
        super().__init__("", "")
        self._script, self._used = script, 0
        self.others: list[tuple[int, ...]] = []

    def pick(self, weights: Sequence[int]) -> int:
        if self._used == len(self._script):
            first, *others = (way for way, weight in enumerate(weights) if weight)
            self.others += [(*self._script, way) for way in others]
            self._script += (first,)
        self._used += 1
        return self._script[self._used - 1]


def _every_outcome(game: GameState, choice: Action) -> Iterator[Step]:
    scripts: list[tuple[int, ...]] = [()]
    while scripts:
        dice = _Scripted(scripts.pop())
        yield advance_with(game, choice, dice)
        scripts += dice.others
