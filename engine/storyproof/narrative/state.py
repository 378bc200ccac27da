"""Where a player stands in a story."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rpds import HashTrieMap, HashTrieSet

from storyproof.expressions.tree import Ref
from storyproof.model.records import Scalar
from storyproof.narrative.program import ACHIEVED, TAKEN, TURN, VARIABLE, VISITED, Exit, Link, Random


class Move(NamedTuple):
    """One link that was followed: the state just before it, and its index among those of the exit."""

    before: "StoryState"
    exit: Exit
    way: int

    @property
    def link(self) -> Link:
        return self.exit.links[self.way]

    @property
    def is_roll(self) -> bool:
        return isinstance(self.exit, Random)


@dataclass(slots=True)
class StoryState:
    """Changed only by the turn that is making it. Its collections are persistent, so a copy is cheap."""

    node: str
    variables: "HashTrieMap[str, Scalar]"
    turn: int = 0
    visited: "HashTrieMap[str, int]" = field(default_factory=HashTrieMap)
    # Each achievement's place in the order of unlocking.
    unlocked: "HashTrieMap[str, int]" = field(default_factory=HashTrieMap)
    # The (node, choice) of each `once` choice that has been taken.
    spent: "HashTrieSet[tuple[str, str]]" = field(default_factory=HashTrieSet)
    ending: str | None = None
    # The moves of the last step.
    moves: tuple[Move, ...] = field(default=(), compare=False, repr=False)
    # The references that some achievement has not been checked against yet. None means all of them.
    unchecked: tuple[Ref, ...] | None = field(default=None, compare=False, repr=False)

    def copy(self) -> "StoryState":
        """Without `moves`, which would chain each state to all before it."""
        return StoryState(
            self.node, self.variables, self.turn, self.visited, self.unlocked, self.spent, self.ending
        )

    def read(self, ref: Ref) -> Scalar | None:
        scope, name, part = ref
        if scope == VARIABLE:
            return self.variables[name]
        if scope == VISITED:
            return self.visited.get(name, 0)
        if scope == ACHIEVED:
            return name in self.unlocked
        if scope == TAKEN:
            return (name, part) in self.spent
        return self.turn if scope == TURN.scope else self.ending

    def count(self, counter: Ref) -> None:
        if counter.scope == VISITED:
            self.visited = self.visited.insert(counter.name, self.visited.get(counter.name, 0) + 1)
        else:
            self.turn += 1

    def write(self, ref: Ref, value: Any) -> None:
        """A temporary is not kept."""
        scope, name, part = ref
        if scope == VARIABLE:
            self.variables = self.variables.insert(name, value)
        elif scope == TAKEN:
            self.spent = self.spent.insert((name, part)) if value else self.spent.discard((name, part))

    @property
    def achievements(self) -> list[str]:
        return sorted(self.unlocked, key=self.unlocked.__getitem__)

    def snapshot(self) -> dict[str, Any]:
        state: dict[str, Any] = {
            "currentNodeId": self.node,
            "variables": dict(sorted(self.variables.items())),
            "turn": self.turn,
            "visitedCounts": dict(sorted(self.visited.items())),
            "unlockedAchievements": self.achievements,
        }
        if self.ending is not None:
            state["endingId"] = self.ending
        if self.spent:
            state["takenChoices"] = sorted(map(list, self.spent))
        return state
