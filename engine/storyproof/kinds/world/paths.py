"""Shortest paths, as one field of distances for each goal, shared by all who walk there.

A cell is a tile's index in the map with a border round it, so that a step never leaves the array.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[Any]
FAR = 65535
# In a field of steps, after the four directions.
THERE, NO_WAY = 4, 5


class Cells:
    def __init__(self, width: int, height: int) -> None:
        self.stride, self.count = width + 2, (width + 2) * (height + 2)
        self.offsets = np.array([-self.stride, 1, self.stride, -1, 0, 0], np.int32)

    def at(self, x: Any, y: Any) -> Any:
        return (y + 1) * self.stride + x + 1

    def tile(self, cell: Any) -> tuple[Any, Any]:
        return cell % self.stride - 1, cell // self.stride - 1

    def of_grid(self, grid: Ints) -> Ints:
        return np.pad(grid, 1).ravel()

    def as_grid(self, values: Ints) -> Ints:
        return values.reshape(-1, self.stride)[1:-1, 1:-1]


class Fields(NamedTuple):
    """[goal, cell]: the ticks that it takes from there, and the direction of the first step."""

    distance: Ints
    step: Ints


def spread(cells: Cells, cost: Ints, goals: Sequence[Ints], barred: Ints | None = None) -> Fields:
    """`cost` is what entering each cell takes, 0 for never. Cells with one number above 0 in `barred`
    can be walked within and out of, but not into."""
    step = np.tile(np.where(cost > 0, -1, NO_WAY).astype(np.int8), len(goals))
    distance = np.full(len(step), FAR, np.uint16)
    costs = np.unique(cost[cost > 0]).tolist()
    # Repeated for each goal, which is quicker than taking remainders.
    cost_of = np.tile(cost, len(goals))
    bar_of = None if barred is None else np.tile(barred, len(goals))
    # A cell's neighbours are as far as it is and its cost, so the first to reach one is the shortest.
    waiting: defaultdict[int, list[Ints]] = defaultdict(list)

    def settle(found: Ints, time: int) -> None:
        distance[found] = min(time, FAR - 1)
        entering = cost_of[found] if len(costs) > 1 else None
        for other in costs:
            if len(part := found if entering is None else found[entering == other]):
                waiting[time + other].append(part)

    starts = [
        np.unique(goal[cost[goal] > 0]).astype(np.int64) + row * cells.count for row, goal in enumerate(goals)
    ]
    step[first := np.concatenate([np.zeros(0, np.int64), *starts])] = THERE
    settle(first, 0)
    while waiting:
        frontier, reached = np.concatenate(waiting.pop(time := min(waiting))), []
        # Few are in barred cells, so only those are looked at again.
        within = None if bar_of is None else bar_of[frontier].nonzero()[0]
        for direction, offset in enumerate(cells.offsets[:4].tolist()):
            behind = frontier - offset
            is_new = step[behind] < 0
            if bar_of is not None and within is not None and len(within):
                is_new[within] &= bar_of[behind[within]] == bar_of[frontier[within]]
            step[behind := behind[is_new]] = direction
            reached.append(behind)
        settle(np.concatenate(reached), time)
    step[step < 0] = NO_WAY
    return Fields(distance.reshape(-1, cells.count), step.reshape(-1, cells.count))
