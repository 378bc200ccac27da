"""Which blocks a step that trips the settle guard may pass through."""

from collections import defaultdict
from collections.abc import Mapping

from storyproof.base.graphs import reach
from storyproof.narrative.program import Block
from storyproof.prover.call_stacks import CallStacks, Stack, moves_from

_Spot = tuple[str, Stack]


def guard_risks(blocks: Mapping[str, Block], stacks: CallStacks, guard: int) -> set[str]:
    """Those from which so many moves in a row can be made, and those that such a run can come to."""
    through = {key: block for key, block in blocks.items() if not block.is_stop}
    moves = {
        (key, stack): moves_from(block, stack) for key, block in through.items() for stack in stacks.at(key)
    }
    sources: defaultdict[_Spot, list[_Spot]] = defaultdict(list)
    waiting: dict[_Spot, int] = {}
    for spot, onward in moves.items():
        inner = [(target, stack) for target, stack, _ in onward if target in through]
        waiting[spot] = len(inner)
        for target in inner:
            sources[target].append(spot)
    # Runs are measured from their ends. What is never measured can come to a loop, or to a call too deep.
    longest: dict[_Spot, int] = {}
    ready = [spot for spot, count in waiting.items() if not count and moves[spot]]
    for spot in ready:
        longest[spot] = max(counts + longest.get((target, stack), 0) for target, stack, counts in moves[spot])
        for source in sources[spot]:
            waiting[source] -= 1
            if not waiting[source]:
                ready.append(source)
    starts = {spot[0] for spot in moves if longest.get(spot, guard) >= guard}
    links: dict[str, list[str]] = {key: [] for key in through} if starts else {}
    for (key, _), onward in moves.items() if starts else ():
        links[key] += [target for target, _, _ in onward if target in through]
    return set(reach(links, starts))
