"""The call stacks that a game may have at each block, going by the links alone."""

from collections import defaultdict
from collections.abc import Mapping

from storyproof.base.limits import MAX_CALL_DEPTH
from storyproof.narrative.interpreter import pushed
from storyproof.narrative.program import Block, Call, Return
from storyproof.narrative.state import Frame

Stack = tuple[Frame, ...]
_MOST_STACKS, _MOST_PAIRS = 20_000, 2_000_000


class TooManyStacks(Exception):
    """Calls can pile up in more ways than the prover follows."""


def moves_from(block: Block, stack: Stack) -> list[tuple[str, Stack, bool]]:
    """Each block that may come next, with its stack, and whether the move counts toward the settle guard."""
    exit = block.exit
    if isinstance(exit, Return) and stack:
        return [(stack[-1].resume, stack[:-1], False)]
    if isinstance(exit, Call):
        stack = pushed(stack, Frame(exit.links[0].target, exit.resume))
    return (
        [(link.target, stack, link.enters_node) for link in exit.links]
        if len(stack) <= MAX_CALL_DEPTH
        else []
    )


class CallStacks:
    """A stack is one value to the prover, so each has a number. The empty one has 0."""

    def __init__(self, blocks: Mapping[str, Block], roots: list[str]) -> None:
        self.numbers: dict[Stack, int] = {(): 0}
        self._at: defaultdict[str, dict[Stack, None]] = defaultdict(dict)
        if not any(isinstance(block.exit, Call) for block in blocks.values()):
            return
        todo: list[tuple[str, Stack]] = [(root, ()) for root in roots]
        for key, stack in todo:
            if stack not in self._at[key]:
                self._at[key][stack] = None
                self.numbers.setdefault(stack, len(self.numbers))
                todo += [(target, after) for target, after, _ in moves_from(blocks[key], stack)]
            if len(self.numbers) > _MOST_STACKS or len(todo) > _MOST_PAIRS:
                raise TooManyStacks

    def at(self, key: str) -> list[Stack]:
        return list(self._at[key]) if self._at else [()]
