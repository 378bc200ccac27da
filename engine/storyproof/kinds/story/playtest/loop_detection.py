"""Noticing that a game can only go round and round, so that playing on would show nothing new."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property

from storyproof.base.rng import Dice
from storyproof.expressions.conditions import Comparison
from storyproof.kinds.story.gates import is_enabled, shown_choices
from storyproof.kinds.story.schema import NODES, STORY, Assign, ChoiceNode, ways
from storyproof.kinds.story.state import StoryState
from storyproof.model.content import Content
from storyproof.model.records import walk
from storyproof.runtime.game import GameState, Step, advance_with

_MOST_STEPS = 2000
# Searches in vain may take one step for every so many that are played.
_PLAYED_FOR_A_STEP = 20


def open_choices(content: Content, game: GameState) -> list[str]:
    state = game.inner
    return [
        choice.id for choice in shown_choices(content[NODES][state.node], state) if is_enabled(choice, state)
    ]


class LoopDetector:
    def __init__(self, content: Content) -> None:
        self._content = content
        # For each state that has been searched from: the nodes of its rut, or None if it is not in one.
        self._known: dict[Hashable, frozenset[str] | None] = {}
        # For each state that a search came to in a rut: all the nodes that it can lead to, and perhaps more.
        self._within: dict[Hashable, frozenset[str]] = {}
        self._searched = 0

    def node_of(self, game: GameState, played: int) -> str | None:
        """A node of its rut, if it has been all round one. `played` counts the steps of all games."""
        key, nodes = self._key(game.inner), self._content[NODES]

        def is_all_seen(rut: frozenset[str] | None) -> bool:
            return rut is not None and all(each in game.inner.visited for each in rut)

        rut = self._within.get(key)
        if not is_all_seen(rut):
            if key not in self._known and self._searched <= _MOST_STEPS + played // _PLAYED_FOR_A_STEP:
                self._known[key] = self._search(game)
            rut = self._known.get(key)
        if rut and is_all_seen(rut):
            return min(each for each in rut if isinstance(nodes[each], ChoiceNode))
        return None

    def _search(self, start: GameState) -> frozenset[str] | None:
        """None if the game can still end, get stuck or earn something, or if there is too much to try."""
        seen, todo, nodes = {self._key(start.inner)}, [start], {start.inner.node}
        limit = self._searched + _MOST_STEPS
        for game in todo:
            choices = open_choices(self._content, game)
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
        rut = frozenset(nodes)
        self._within |= dict.fromkeys(seen, rut)
        return rut

    def _key(self, state: StoryState) -> Hashable:
        values = (
            state.read(field) if cap is None else min(int(state.read(field) or 0), cap)
            for field, cap in self._caps.items()
        )
        return state.node, frozenset(state.spent), frozenset(state.unlocked), *values

    @cached_property
    def _caps(self) -> dict[str, int | None]:
        """The fields that conditions read. A number that never falls is all one from its cap up."""
        nodes = self._content[NODES].values()
        falling = {
            f"var.{effect.var}"
            for node in nodes
            for effects in (node.on_enter, *(way.effects for way in ways(node)))
            for effect in effects or ()
            if not isinstance(effect, Assign) and effect.amount < 0
        }
        numbers: dict[str, list[int]] = {}
        for record in (*nodes, *self._content.one(STORY).achievements):
            for _, part in walk(record):
                if isinstance(part, Comparison):
                    values = part.value if isinstance(part.value, tuple) else (part.value,)
                    numbers.setdefault(part.field, []).extend(each for each in values if type(each) is int)
        return {
            field: max(found) + 1 if found and field not in falling else None
            for field, found in numbers.items()
        }


class _Scripted(Dice):
    """Past the end of its script it takes first outcomes, and notes the scripts that take the others."""

    def __init__(self, script: tuple[int, ...]) -> None:
        self._script, self._used = script, 0
        self.others: list[tuple[int, ...]] = []

    def pick(self, weights: Sequence[int]) -> int:
        if self._used == len(self._script):
            self.others += [(*self._script, way) for way in range(1, len(weights))]
            self._script += (0,)
        self._used += 1
        return self._script[self._used - 1]


def _every_outcome(game: GameState, choice: str) -> Iterator[Step]:
    scripts: list[tuple[int, ...]] = [()]
    while scripts:
        dice = _Scripted(scripts.pop())
        yield advance_with(game, choice, dice)
        scripts += dice.others
