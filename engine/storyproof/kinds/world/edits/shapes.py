"""The tiles that a painting tool covers, as masks of the map. Whatever lies off the map is left out."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyproof.kinds.world.ground import Tile
from storyproof.kinds.world.paths import Ints

Mask = NDArray[np.bool_]
# Rows, then columns, as an array has it.
Extent = tuple[int, ...]


class Region(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @staticmethod
    def between(one: Tile, other: Tile) -> "Region":
        (left, right), (top, bottom) = sorted((one[0], other[0])), sorted((one[1], other[1]))
        return Region(left, top, right - left + 1, bottom - top + 1)

    @property
    def area(self) -> tuple[slice, slice]:
        return np.s_[
            max(self.y, 0) : max(self.y + self.height, 0), max(self.x, 0) : max(self.x + self.width, 0)
        ]

    def has(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    def holds(self, other: "Region") -> bool:
        return self.has(other.x, other.y) and self.has(other.x + other.width - 1, other.y + other.height - 1)

    def grown(self, by: int) -> "Region":
        return Region(self.x - by, self.y - by, max(self.width + 2 * by, 0), max(self.height + 2 * by, 0))

    def within(self, extent: Extent) -> "Region | None":
        x, y = max(self.x, 0), max(self.y, 0)
        width, height = min(self.x + self.width, extent[1]) - x, min(self.y + self.height, extent[0]) - y
        return Region(x, y, width, height) if width > 0 and height > 0 else None

    def put_at(self, x: int, y: int, extent: Extent) -> "Region":
        """Places it as near to that tile as it can be without leaving the map."""
        return self._replace(
            x=max(min(x, extent[1] - self.width), 0), y=max(min(y, extent[0] - self.height), 0)
        )


def stamp(grid: Ints, x: int, y: int, values: Ints, where: Mask | None = None) -> None:
    """Writes those of the values that are not zero, or else those in the mask."""
    if part := Region(x, y, values.shape[1], values.shape[0]).within(grid.shape):
        kept = part._replace(x=part.x - x, y=part.y - y).area
        np.copyto(grid[part.area], values[kept], where=values[kept] != 0 if where is None else where[kept])


def nib(size: int) -> Mask:
    """A round brush, so many tiles across."""
    away = (np.arange(size) - (size - 1) / 2) ** 2
    return np.asarray(away[:, None] + away <= size * size / 4 + 0.3 * (size < 4))


def nib_region(tile: Tile, size: int) -> Region:
    return Region(tile[0] - size // 2, tile[1] - size // 2, size, size)


def steps(start: Tile, end: Tile) -> Iterator[Tile]:
    """No step is diagonal, because nobody could walk along such a path."""
    across, down = abs(end[0] - start[0]), abs(end[1] - start[1])
    right, below = (1 if end[0] > start[0] else -1), (1 if end[1] > start[1] else -1)
    x = y = 0
    yield start
    while x < across or y < down:
        if (1 + 2 * x) * down < (1 + 2 * y) * across:
            x += 1
        else:
            y += 1
        yield start[0] + x * right, start[1] + y * below


def line(extent: Extent, start: Tile, end: Tile, size: int = 1) -> Mask:
    mask, middles = np.zeros(extent, bool), np.array(list(steps(start, end)))
    down, across = nib(size).nonzero()
    x, y = middles[:, :1] + across - size // 2, middles[:, 1:] + down - size // 2
    is_on_map = (x >= 0) & (x < extent[1]) & (y >= 0) & (y < extent[0])
    mask[y[is_on_map], x[is_on_map]] = True
    return mask


def rectangle(extent: Extent, region: Region, border: int | None = None) -> Mask:
    """Filled, unless it has a border so many tiles thick."""
    mask = np.zeros(extent, bool)
    mask[region.area] = True
    if border:
        mask[region.grown(-border).area] = False
    return mask


def flood(tile: Tile, *grids: Ints) -> Mask:
    """The tiles joined to this one by their sides that are like it in every grid."""
    x, y = tile
    if not (0 <= y < grids[0].shape[0] and 0 <= x < grids[0].shape[1]):
        return np.zeros(grids[0].shape, bool)
    alike = np.logical_and.reduce([grid == grid[y, x] for grid in grids])
    # The search is over runs of a row, which are far fewer than tiles.
    run = np.cumsum(_starts(alike)).reshape(alike.shape) * alike
    touching, beside = _starts(alike[:-1] & alike[1:]), defaultdict(list)
    for upper, lower in zip(run[:-1][touching].tolist(), run[1:][touching].tolist(), strict=True):
        beside[upper].append(lower)
        beside[lower].append(upper)
    reached, waiting = np.zeros(run.max() + 1, bool), [int(run[y, x])]
    while waiting:
        reached[each := waiting.pop()] = True
        waiting += beside.pop(each, ())
    return np.asarray(reached[run])


def _starts(mask: Mask) -> Mask:
    starts = mask.copy()
    starts[:, 1:] &= ~mask[:, :-1]
    return starts
