"""Where a saved game goes on, when the step that it waited at is gone or has nothing left to offer."""

from collections.abc import Iterator

from storyproof.expressions.tree import Ref
from storyproof.narrative.program import INSIDE, VISITED, Branch, Call, Program, Return, node_of
from storyproof.narrative.state import StoryState


def last_read(program: Program, state: StoryState, node_id: str) -> str:
    """The block of the last line that the player has read in this visit to a node.

    A line that has been shown as often as its node was entered has been read in this visit. The last of
    those lines is the one with the least of the scene still ahead of it.
    """
    visits = Ref(VISITED, node_id)

    def is_read(key: str) -> bool:
        lines = (line for line in program.blocks[key].lines if line.text_key is not None)
        return any(state.read(line.counter or visits) >= max(state.read(visits), 1) for line in lines)

    read = filter(is_read, _ahead(program, node_id))
    return min(read, key=lambda key: sum(1 for _ in _ahead(program, key)), default=node_id)


def gate_before(program: Program, stop: str) -> str:
    """The block that passes a group of choices over if none of them can be taken, or else the group's own."""
    for key in _ahead(program, node_of(stop)):
        exit = program.blocks[key].exit
        if isinstance(exit, Branch) and exit.tests and exit.links[0].target == stop:
            return key
    return stop


def may_return(program: Program, key: str) -> bool:
    """Whether some chain of links leads from a block to a return from the call that it is in."""
    ahead = _ahead(program, key, leaves_node=True)
    return any(isinstance(program.blocks[other].exit, Return) for other in ahead)


def _ahead(program: Program, start: str, leaves_node: bool = False) -> Iterator[str]:
    """The blocks that a block can lead to, itself first. A call is stepped over."""
    keys, seen = [start], {start}
    for key in keys:
        yield key
        exit = program.blocks[key].exit
        for target in [exit.resume] if isinstance(exit, Call) else [link.target for link in exit.links]:
            if target not in seen and (leaves_node or INSIDE in target):
                seen.add(target)
                keys.append(target)
