"""How one step of a story resolves."""

from collections.abc import Mapping

from storyproof.base.limits import MAX_INT
from storyproof.base.rng import Dice
from storyproof.expressions.conditions import holds
from storyproof.kinds.story.schema import (
    Assign,
    BranchNode,
    ChoiceNode,
    Effect,
    EndingNode,
    Node,
    RandomNode,
    Variable,
    ways,
)
from storyproof.kinds.story.state import Move, StoryState
from storyproof.model.records import Scalar

# This many pass-through moves in a row are one too many.
SETTLE_GUARD = 64


def bounds(variable: Variable) -> tuple[int, int]:
    return (
        -MAX_INT if variable.min is None else variable.min,
        MAX_INT if variable.max is None else variable.max,
    )


class Turn:
    """Builds the state that follows one step, on a copy of the state before it."""

    def __init__(
        self, nodes: Mapping[str, Node], variables: Mapping[str, Variable], before: StoryState
    ) -> None:
        self._nodes = nodes
        self._variables = variables
        self.state = before.copy()
        # The condition fields that may have changed.
        self.changed = ["turn", "ending"]

    def move(self, index: int) -> None:
        state = self.state
        way = ways(self._nodes[state.node])[index]
        state.moves += (Move(state.copy(), index),)
        if way.effects:
            self._apply(way.effects)
        state.turn += 1
        self.enter(way.goto)

    def enter(self, node_id: str) -> None:
        state = self.state
        state.node = node_id
        state.visited = state.visited.insert(node_id, state.visited.get(node_id, 0) + 1)
        self.changed.append(f"visited.{node_id}")
        if effects := self._nodes[node_id].on_enter:
            self._apply(effects)

    def settle(self, dice: Dice) -> bool:
        """Moves on until the player has a say or the story ends. False if the guard trips first."""
        for _ in range(SETTLE_GUARD):
            node = self._nodes[self.state.node]
            if type(node) is ChoiceNode:
                return True
            if type(node) is EndingNode:
                self.state.ending = node.ending_id
                return True
            self.move(self._way_through(node, dice))
        return False

    def _way_through(self, node: Node, dice: Dice) -> int:
        if isinstance(node, RandomNode):
            return dice.pick([transition.weight for transition in node.transitions])
        if isinstance(node, BranchNode):
            matches = (index for index, case in enumerate(node.cases) if holds(case.when, self.state))
            return next(matches, len(node.cases))
        return 0

    def _apply(self, effects: tuple[Effect, ...]) -> None:
        state = self.state
        touched: dict[str, Scalar] = {}
        for effect in effects:
            if isinstance(effect, Assign):
                touched[effect.var] = effect.value
            else:
                touched[effect.var] = (
                    int(touched.get(effect.var, state.variables[effect.var])) + effect.amount
                )
        for name, value in touched.items():
            if type(value) is int:
                low, high = bounds(self._variables[name])
                value = min(max(value, low), high)
            state.variables = state.variables.insert(name, value)
            self.changed.append(f"var.{name}")
