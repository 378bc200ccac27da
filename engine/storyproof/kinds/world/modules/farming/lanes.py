"""A vehicle covers a field of any shape in horizontal lanes, doing the nearest work first."""

from collections.abc import Collection

import numpy as np

from storyproof.kinds.world.paths import Ints

# This is added to the distance of a lane that another vehicle is on. It exceeds any real distance.
_OCCUPIED_PENALTY = 10_000


def next_spot(
    todo: Ints, is_open: Ints, x: int, y: int, width: int, taken: Collection[int]
) -> tuple[int, int] | None:
    """Picks the next tile to drive to. The masks are indexed [y, x], and the vehicle may be outside them."""
    ys, xs = todo.nonzero()
    if not len(ys):
        return None
    lanes = np.minimum(ys - ys % width + width // 2, len(todo) - 1)
    # Where the middle of the lane is blocked, the vehicle drives over the tile itself.
    lanes = np.where(is_open[lanes, xs], lanes, ys)
    others = [lane for lane in taken if lane != y]
    best = (abs(xs - x) + 2 * abs(lanes - y) + _OCCUPIED_PENALTY * np.isin(lanes, others)).argmin()
    to_x, to_y = int(xs[best]), int(lanes[best])
    if to_y != y or not 0 <= x < todo.shape[1]:
        return to_x, to_y
    # The vehicle is on the lane, so it drives to the last work that it can reach in a straight line.
    way = 1 if to_x >= x else -1
    ahead = is_open[y, x::way]
    reach = len(ahead) if ahead.all() else int(ahead.argmin())
    distances = (xs[lanes == y] - x) * way
    if abs(to_x - x) >= reach:
        return to_x, y
    return x + way * int(distances[distances < reach].max()), y
