"""Questions about a map as it is painted, for Tier 2 and the editor's overlays. The content may be broken."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from storyproof.kinds.world.ground import Ground, Tile, lots_of, placed_shapes
from storyproof.kinds.world.paths import FAR, Cells, Ints, spread
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS
from storyproof.model.content import Content


class ZoneLink(NamedTuple):
    one: str
    other: str
    # False if the way between them crosses ground that is in no zone.
    is_direct: bool


class Survey:
    def __init__(self, content: Content, ground: Ground | None = None) -> None:
        self.ground, self.shapes = ground or Ground(content), placed_shapes(content)
        self.blueprints = {
            key: content[BLUEPRINTS][content[PLACEMENTS][key].blueprint] for key in self.shapes
        }
        self.spawns = [
            key for key, blueprint in self.blueprints.items() if blueprint.spawn and blueprint.spawn.guests
        ]
        self.cost = lots_of(self.ground, self.shapes).cost
        self._cells = Cells(self.ground.width, self.ground.height)

    def entrances(self, key: str) -> list[Tile]:
        return [tile for tile in self.shapes[key].entrances if self.ground.has(*tile)]

    def touches(self, key: str, region: Ints) -> bool:
        return any(region[y, x] for x, y in self.entrances(key))

    def distances_from(self, keys: Iterable[str], barred: Collection[int] = ()) -> Ints:
        return self.distances([tile for key in keys for tile in self.entrances(key)], barred)

    def distances(self, tiles: Iterable[Tile], barred: Collection[int] = ()) -> Ints:
        """[y, x]: the ticks of the walk to the nearest of the tiles, or `FAR`."""
        cells = self._cells
        cost = np.where(np.isin(self.ground.zone, list(barred)), 0, self.cost)
        goal = np.array([cells.at(*tile) for tile in tiles], np.intp)
        return cells.as_grid(spread(cells, cells.of_grid(cost), [goal]).distance[0])

    def zone_links(self) -> list[ZoneLink]:
        """Each pair of zones that one can walk between without entering a third."""
        cells, names, links = self._cells, self.ground.zones, []
        cost, zone_at = cells.of_grid(self.cost), cells.of_grid(self.ground.zone)
        for number in range(1, len(names)):
            inside = ((zone_at == number) & (cost > 0)).nonzero()[0]
            around = np.unique(inside[:, None] + cells.offsets[:4])
            around = around[(cost[around] > 0) & (zone_at[around] != number)]
            open_ground = spread(cells, cost * (zone_at == 0), [around]).distance[0] < FAR
            beyond = np.unique(open_ground.nonzero()[0][:, None] + cells.offsets[:4])
            direct, distant = (
                set(zone_at[found_zone[cost[found_zone] > 0]].tolist()) for found_zone in (around, beyond)
            )
            links += [
                ZoneLink(names[number], names[other], other in direct)
                for other in sorted(direct | distant)
                if other > number
            ]
        return links
