"""Where a player stands in a story."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rpds import HashTrieMap, HashTrieSet

from storyproof.expressions.conditions import Scope
from storyproof.model.records import Scalar


class Move(NamedTuple):
    """One way out that was taken: the state just before it, and its index among the node's ways."""

    before: "StoryState"
    way: int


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
    # The fields that some achievement has not been checked against yet. None means all of them.
    unchecked: tuple[str, ...] | None = field(default=None, compare=False, repr=False)

    def copy(self) -> "StoryState":
        """Without `moves`, which would chain each state to all before it."""
        return StoryState(
            self.node, self.variables, self.turn, self.visited, self.unlocked, self.spent, self.ending
        )

    def read(self, field: str) -> Scalar | None:
        prefix, _, name = field.partition(".")
        if prefix == "var":
            return self.variables[name]
        if prefix == "visited":
            return self.visited.get(name, 0)
        if prefix == "achieved":
            return name in self.unlocked
        return self.turn if field == "turn" else self.ending

    def members(self, collection: str) -> Iterable[Scope]:
        return ()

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
