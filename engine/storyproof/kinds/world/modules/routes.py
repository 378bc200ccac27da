"""Paths between any two cells. They are cached for each layout, and are not saved."""

from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.params import Params, Refused
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.modules.layout import Layout
from storyproof.kinds.world.modules.terrain import Walking
from storyproof.kinds.world.paths import NO_WAY, Cells, Ints, spread

DIRECTIONS = ("north", "east", "south", "west")
_TURNS = ("forward", "right", "back", "left")
_MOST_REGIONS = 16


def heading(word: str, facing: int) -> int:
    """Converts a compass point, or a turn relative to `facing`, to an index into `DIRECTIONS`."""
    if word in _TURNS:
        return (facing + _TURNS.index(word)) % 4
    if word not in DIRECTIONS:
        raise Refused("invalid_params")
    return DIRECTIONS.index(word)


def cells_named(plan: Plan, params: Params) -> Ints:
    """Returns the cells of the param `zone`, or the cell at the params `x` and `y`."""
    if params.has("zone"):
        cells: Ints = (plan.zone_at == params.record("zone", "zones")).nonzero()[0]
        return cells
    x, y = params.number("x", 0, plan.ground.width - 1), params.number("y", 0, plan.ground.height - 1)
    return np.array([plan.cells.at(x, y)])


class Routes:
    def __init__(self, cells: Cells, cost: Ints) -> None:
        self._cells, self.cost = cells, cost
        self._regions: list[Ints] = []
        self.steps_to = lru_cache(maxsize=128)(self._steps_to)

    def _steps_to(self, cell: int) -> Ints:
        """Returns, for every cell, the first direction of a quickest path to this cell."""
        step: Ints = spread(self._cells, self.cost, [np.array([cell])]).step[0]
        return step

    def nearest(self, cell: int, goals: Ints) -> Ints:
        """Returns an array of the goal that is quickest to reach, which is empty if none can be reached."""
        goals = goals[self.region(cell)[goals]]
        if len(goals) < 2:
            return goals
        ticks = spread(self._cells, self.cost, [np.array([cell])]).distance[0]
        return goals[[ticks[goals].argmin()]]

    def region(self, cell: int) -> Ints:
        """Returns a mask of the cells that can be reached from this cell."""
        if (known := next((region for region in self._regions if region[cell]), None)) is None:
            known = self._steps_to(cell) != NO_WAY
            self._regions = [known, *self._regions[:_MOST_REGIONS]]
        return known

    def straight(self, cell: int, goal: int) -> int | None:
        """Returns the first direction of the path that goes up or down and then across, if it is clear."""
        stride = self._cells.stride
        corner = goal - goal % stride + cell % stride
        down = self.cost[min(cell, corner) : max(cell, corner) + 1 : stride]
        if not (down.all() and self.cost[min(corner, goal) : max(corner, goal) + 1].all()):
            return None
        return (0 if corner < cell else 2) if corner != cell else 1 if goal > cell else 3


_known: WeakKeyDictionary[Layout, Routes] = WeakKeyDictionary()


def routes_of(now: Now) -> Routes:
    if (layout := Walking.of(now.plan).layout(now)) not in _known:
        _known[layout] = Routes(now.plan.cells, layout.cost)
    return _known[layout]
