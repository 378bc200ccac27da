"""Where a player stands in a story."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rpds import HashTrieMap, HashTrieSet

from storyproof.expressions.tree import Ref
from storyproof.narrative.program import (
    ACHIEVED,
    INSIDE,
    PICKED,
    ROLLED,
    SEEN,
    TAKEN,
    TURN,
    VARIABLE,
    VISITED,
    Exit,
    Link,
    Random,
    node_of,
)


class Move(NamedTuple):
    """One link that was followed: the state just before it, and its index among those of the exit.

    The exit is as it was at that moment: a pool has the weights that took part, and a return its real link.
    """

    before: "StoryState"
    exit: Exit
    way: int

    @property
    def link(self) -> Link:
        return self.exit.links[self.way]

    @property
    def is_roll(self) -> bool:
        return isinstance(self.exit, Random) and self.way < len(self.exit.weights)


class Frame(NamedTuple):
    """A call that has not returned: the node that was called, and the block to go back to."""

    callee: str
    resume: str


# In a snapshot's calls, the label of a node's first block. The empty label is that of its own way out.
FIRST_BLOCK = f"{INSIDE}0"
_NOTHING: "HashTrieMap[Any, Any]" = HashTrieMap()


@dataclass(slots=True)
class StoryState:
    """Changed only by the turn that is making it. Its collections are persistent, so a copy is cheap."""

    block: str
    variables: "HashTrieMap[str, Any]"
    turn: int = 0
    visited: "HashTrieMap[str, int]" = field(default_factory=HashTrieMap)
    # Each achievement's place in the order of unlocking.
    unlocked: "HashTrieMap[str, int]" = field(default_factory=HashTrieMap)
    # The (node, choice) of each `once` choice that has been taken.
    spent: "HashTrieSet[tuple[str, str]]" = field(default_factory=HashTrieSet)
    ending: str | None = None
    # The outermost call first.
    calls: tuple[Frame, ...] = ()
    # How often each line of a step has been shown, and each pool's last pick.
    memory: "HashTrieMap[Ref, int]" = _NOTHING
    # What the dice have just shown. No later step reads it.
    rolls: "HashTrieMap[Ref, int]" = field(default=_NOTHING, compare=False, repr=False)
    # The moves of the last step.
    moves: tuple[Move, ...] = field(default=(), compare=False, repr=False)
    # If the last step only set a variable: the moves of the step before it, whose scene is still showing.
    earlier_moves: tuple[Move, ...] = field(default=(), compare=False, repr=False)
    # Whether a migration went on from the middle of this block.
    is_resumed: bool = field(default=False, compare=False, repr=False)
    # The references that some achievement has not been checked against yet. None means all of them.
    unchecked: tuple[Ref, ...] | None = field(default=None, compare=False, repr=False)

    def copy(self) -> "StoryState":
        """Without `moves`, which would chain each state to all before it."""
        return StoryState(
            self.block,
            self.variables,
            self.turn,
            self.visited,
            self.unlocked,
            self.spent,
            self.ending,
            self.calls,
            self.memory,
            self.rolls,
        )

    @property
    def node(self) -> str:
        return self.block.partition(INSIDE)[0]

    def read(self, ref: Ref) -> Any:
        scope, name, part = ref
        if scope == VARIABLE:
            return part in self.variables[name] if part else self.variables[name]
        if scope == VISITED:
            return self.visited.get(name, 0)
        if scope == ACHIEVED:
            return name in self.unlocked
        if scope == TAKEN:
            return (name, part) in self.spent
        if scope in (SEEN, PICKED):
            return self.memory.get(ref, 0)
        if scope == ROLLED:
            return self.rolls.get(ref, 0)
        return self.turn if scope == TURN.scope else self.ending

    def count(self, counter: Ref) -> None:
        if counter.scope == VISITED:
            self.visited = self.visited.insert(counter.name, self.visited.get(counter.name, 0) + 1)
        elif counter.scope == SEEN:
            self.memory = self.memory.insert(counter, self.memory.get(counter, 0) + 1)
        else:
            self.turn += 1

    def write(self, ref: Ref, value: Any) -> None:
        """A set is written whole. A temporary is not kept."""
        scope, name, part = ref
        if scope == VARIABLE:
            self.variables = self.variables.insert(name, value)
        elif scope == ROLLED:
            self.rolls = self.rolls.insert(ref, value)
        elif scope == PICKED:
            self.memory = self.memory.insert(ref, value)
        elif scope == TAKEN:
            self.spent = self.spent.insert((name, part)) if value else self.spent.discard((name, part))

    @property
    def achievements(self) -> list[str]:
        return sorted(self.unlocked, key=self.unlocked.__getitem__)

    def snapshot(self) -> dict[str, Any]:
        state: dict[str, Any] = {
            "currentNodeId": self.node,
            "variables": {
                name: list(value) if type(value) is tuple else value
                for name, value in sorted(self.variables.items())
            },
            "turn": self.turn,
            "visitedCounts": dict(sorted(self.visited.items())),
            "unlockedAchievements": self.achievements,
        }
        if self.ending is not None:
            state["endingId"] = self.ending
        if self.spent:
            state["takenChoices"] = sorted(map(list, self.spent))
        if step := self.block.partition(INSIDE)[2]:
            state["step"] = step
        if self.calls:
            state["calls"] = [[callee, node_of(resume), _label(resume)] for callee, resume in self.calls]
        if self.memory:
            state["memory"] = sorted([*ref, value] for ref, value in self.memory.items())
        return state


def _label(key: str) -> str:
    return key.partition(INSIDE)[2] if INSIDE in key else FIRST_BLOCK
