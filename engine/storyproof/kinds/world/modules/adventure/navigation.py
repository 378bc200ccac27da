"""Line of sight and pathfinding for actors. These are cached for each layout, and are not saved."""

import heapq
from functools import lru_cache, reduce
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from storyproof.kinds.world.ground import shape_of
from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.modules.layout import Layout
from storyproof.kinds.world.modules.terrain import Walking
from storyproof.kinds.world.paths import FAR, THERE, Ints, spread
from storyproof.kinds.world.schema import TERRAINS

# A local search gives up after this many cells. Paths are then computed for the whole map, and cached.
_MOST_SEARCHED = 300
_MOST_REGIONS = 32


class Barriers(NamedTuple):
    """The door cells and the zone numbers that an actor cannot pass."""

    doors: frozenset[int] = frozenset()
    zones: frozenset[int] = frozenset()


@lru_cache(maxsize=64)
def _rays(radius: int, stride: int) -> tuple[Ints, Ints]:
    """Returns the offset of each tile within the radius, and those of the tiles before it, padded with 0."""
    span = range(-radius, radius + 1)
    tiles = [(x, y) for x in span for y in span if x * x + y * y <= radius * (radius + 1)]

    def share(length: int, step: int, steps: int) -> int:
        return (2 * abs(length) * step + steps) // (2 * steps) * (1 if length > 0 else -1)

    between = np.zeros((len(tiles), radius), np.intp)
    for row, (x, y) in enumerate(tiles):
        for step in range(1, steps := max(abs(x), abs(y))):
            between[row, step] = share(y, step, steps) * stride + share(x, step, steps)
    return np.array([y * stride + x for x, y in tiles]), between


class Navigation:
    def __init__(self, plan: Plan, layout: Layout) -> None:
        self._cells, self._zone_at, self._cost = plan.cells, plan.zone_at, layout.cost
        terrains = (plan.content[TERRAINS][key] for key in plan.ground.terrains[1:])
        is_clear = np.array([False, *(bool(terrain.see_through) for terrain in terrains)])[
            plan.ground.terrain
        ]
        self._is_opaque = (layout.cost == 0) & ~plan.cells.of_grid(is_clear)
        is_door = plan.per_blueprint(lambda blueprint: blueprint.door is not None, bool)[layout.blueprints]
        self.doors = frozenset(layout.door[is_door].tolist())
        self._regions: list[tuple[Barriers, Ints]] = []
        self.cost = lru_cache(maxsize=16)(self._cost_past)
        self.seen_from = lru_cache(maxsize=512)(self._seen_from)
        self._opaque = lru_cache(maxsize=4)(self._opaque_with)
        self._field = lru_cache(maxsize=32)(self._field_to)

    def _cost_past(self, barriers: Barriers) -> Ints:
        cost: Ints = self._cost * ~np.isin(self._zone_at, list(barriers.zones))
        cost[list(barriers.doors)] = 0
        return cost

    def _opaque_with(self, shut: frozenset[int]) -> Ints:
        is_opaque: Ints = self._is_opaque.copy()
        is_opaque[list(shut)] = True
        return is_opaque

    def _seen_from(self, cell: int, radius: int, shut: frozenset[int]) -> frozenset[int]:
        ends, between = _rays(radius, self._cells.stride)
        is_hidden = (self._opaque(shut).take(cell + between, mode="clip") & (between != 0)).any(axis=1)
        return frozenset((cell + ends[~is_hidden]).tolist())

    def region(self, cell: int, barriers: Barriers) -> Ints:
        """Returns a mask of the cells that can be reached on foot from this cell."""
        for known, mask in self._regions:
            if mask[cell] and known == barriers:
                return mask
        found: Ints = spread(self._cells, self.cost(barriers), [np.array([cell])]).distance[0] < FAR
        self._regions = [(barriers, found), *self._regions[:_MOST_REGIONS]]
        return found

    def room(self, cell: int) -> Ints:
        """Returns a mask of the cell's room, with its walls. Doors and walls divide a zone into rooms."""
        if not (zone := int(self._zone_at[cell])):
            return self.mask([])
        if cell in self.doors:
            inner = set((cell + self._cells.offsets).tolist()) - self.doors
            rooms = (self.room(cell) for cell in inner if self._zone_at[cell] == zone and self._cost[cell])
            return reduce(np.logical_or, rooms, self.mask([]))
        others = frozenset(range(int(self._zone_at.max()) + 1)) - {zone}
        floor = self.region(cell, Barriers(self.doors, others))
        across = floor | np.roll(floor, 1) | np.roll(floor, -1)
        around = across | np.roll(across, self._cells.stride) | np.roll(across, -self._cells.stride)
        room: Ints = floor | around & (self.cost(Barriers(self.doors)) == 0)
        return room

    def mask(self, cells: list[int]) -> Ints:
        mask = np.zeros(self._cells.count, bool)
        mask[cells] = True
        return mask

    def beside(self, mask: Ints) -> Ints:
        """Grows a mask by one step in each direction."""
        grown = mask.copy()
        for offset in (1, self._cells.stride):
            grown[offset:] |= mask[:-offset]
            grown[:-offset] |= mask[offset:]
        return grown

    def step(self, origin: int, goal: Ints, barriers: Barriers) -> int | None:
        """Returns the first cell of a quickest path to any cell of the goal mask."""
        cost, offsets = self.cost(barriers).data, self._cells.offsets[:4].tolist()
        waiting, reached = [(0, origin, 0)], {origin}
        while waiting and len(reached) < _MOST_SEARCHED:
            ticks, cell, first = heapq.heappop(waiting)
            if goal[cell]:
                return first or None
            for onto in (cell + offset for offset in offsets):
                if onto not in reached and cost[onto]:
                    reached.add(onto)
                    heapq.heappush(waiting, (ticks + cost[onto], onto, first or onto))
        if not waiting:
            return None
        direction = self._field(np.packbits(goal).tobytes(), barriers)[origin]
        return origin + offsets[direction] if direction < THERE else None

    def _field_to(self, goal: bytes, barriers: Barriers) -> Ints:
        cells = np.unpackbits(np.frombuffer(goal, np.uint8)).nonzero()[0]
        step: Ints = spread(self._cells, self.cost(barriers), [cells]).step[0]
        return step


_known: WeakKeyDictionary[Layout, Navigation] = WeakKeyDictionary()


def navigation_of(now: Now) -> Navigation:
    if (layout := Walking.of(now.plan).layout(now)) not in _known:
        _known[layout] = Navigation(now.plan, layout)
    return _known[layout]


def cells_of(now: Now, slot: int) -> list[int]:
    """Returns the cells that an entity covers."""
    plan, cell = now.plan, int(now["cell"][slot])
    if (blueprint := plan.blueprints[now["blueprint"][slot]]).footprint is None:
        return [cell]
    shape = shape_of(blueprint, 0, 0, int(now["turns"][slot]))
    return [cell + y * plan.cells.stride + x for y in range(shape.height) for x in range(shape.width)]
