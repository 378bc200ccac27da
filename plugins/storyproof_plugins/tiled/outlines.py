"""Traces tiles into polygons: one for each connected part, with a zero-width slit to each hole."""

import numpy as np

from storyproof.kinds.world.edits.shapes import Mask

Corner = tuple[int, int]
# The directions as (x, y), clockwise from east. An edge keeps the tiles on its right.
_WAYS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_SOUTH, _NORTH = 1, 3
Edges = dict[tuple[int, int, int], None]


def polygons(mask: Mask) -> list[list[Corner]]:
    padded = np.pad(mask, 1)
    sides = (padded[:-2, 1:-1], padded[1:-1, 2:], padded[2:, 1:-1], padded[1:-1, :-2])
    edges: Edges = {
        (x + across, y + down, way): None
        for way, (across, down) in enumerate(((0, 0), (1, 0), (1, 1), (0, 1)))
        for y, x in np.argwhere(mask & ~sides[way]).tolist()
    }
    loops = _loops(edges)
    if not (holes := [loop for loop in loops if _area(loop) < 0]):
        return loops
    for hole in holes:
        x, y = min(hole, key=lambda corner: corner[::-1])
        while padded[y, x] and padded[y, x + 1]:
            edges[x, y, _NORTH] = edges[x, y - 1, _SOUTH] = None
            y -= 1
    return _loops(edges)


def _loops(edges: Edges) -> list[list[Corner]]:
    loops, seen = [], set()
    for x, y, way in edges:
        corners = []
        while (x, y, way) not in seen:
            seen.add((x, y, way))
            x, y = x + _WAYS[way][0], y + _WAYS[way][1]
            # Turning right first keeps apart the parts that touch only at a corner.
            onward = next(turn % 4 for turn in (way + 1, way, way + 3) if (x, y, turn % 4) in edges)
            corners += [(x, y)] * (onward != way)
            way = onward
        if corners:
            loops.append(corners)
    return loops


def _area(corners: list[Corner]) -> int:
    """Returns twice the signed area, which is negative for a hole."""
    pairs = zip(corners, [*corners[1:], corners[0]], strict=True)
    return sum(x * next_y - next_x * y for (x, y), (next_x, next_y) in pairs)
