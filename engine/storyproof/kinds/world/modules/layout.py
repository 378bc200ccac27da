"""Where the sites stand, and the paths to them. A layout is derived from a state, and is not saved."""

import numpy as np

from storyproof.kinds.world.ground import Lots, Shape, shape_of
from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.paths import Fields, Ints, spread

_MOST_FIELDS = 6


class Layout:
    """A site is an entity that never moves, such as a building, a spawn, an exit or a wall."""

    def __init__(self, now: Now, sites: Ints) -> None:
        self._plan = plan = now.plan
        self.sites, self.lots = sites, Lots(plan.ground)
        self.blueprints = now["blueprint"][sites]
        self.shapes: list[Shape] = []
        for slot in sites.tolist():
            x, y = plan.cells.tile(int(now["cell"][slot]))
            self.shapes.append(
                shape_of(plan.blueprints[now["blueprint"][slot]], x, y, int(now["turns"][slot]))
            )
            self.lots.add(slot, self.shapes[-1])
        self.cost = plan.cells.of_grid(self.lots.cost)
        self._doors = [
            np.array([plan.cells.at(*door) for door in shape.entrances], np.intp) for shape in self.shapes
        ]
        # The cell of each site's first entrance, which decides the site's zone.
        self.door = np.array([door[0] if len(door) else 0 for door in self._doors], np.intp)
        self.zone = plan.zone_at[self.door]
        is_goal = plan.per_blueprint(lambda blueprint: bool(blueprint.building or blueprint.exit), bool)[
            self.blueprints
        ]
        self._goal_sites = is_goal.nonzero()[0]
        # For each site's slot: its index in `sites`, and its row in the flow fields.
        self.index, self.row = (np.zeros(int(sites.max(initial=0)) + 1, np.intp) for _ in range(2))
        self.index[sites] = np.arange(len(sites))
        self.row[sites[is_goal]] = np.arange(len(self._goal_sites))
        self._fields: dict[bytes | None, Fields] = {}
        self._kinds: dict[bytes, Ints] = {}

    def sites_of(self, by_blueprint: Ints) -> Ints:
        """Returns the slots of the sites whose blueprint is set in the mask."""
        if (key := by_blueprint.tobytes()) not in self._kinds:
            self._kinds[key] = self.sites[by_blueprint[self.blueprints]]
        return self._kinds[key]

    def to_sites(self, barred: Ints) -> Fields:
        """Returns the flow fields to each building and exit, for a walker barred from the masked zones."""
        if (key := barred.tobytes()) not in self._fields:
            zone_at = self._plan.zone_at
            goals = [self._doors[site] for site in self._goal_sites]
            self._keep(
                key,
                spread(
                    self._plan.cells, self.cost, goals, zone_at * barred[zone_at] if barred.any() else None
                ),
            )
        return self._fields[key]

    def to_zones(self) -> Fields:
        """Returns the flow fields to each zone. Row 0 is for zone 1."""
        if None not in self._fields:
            goals = [
                (self._plan.zone_at == zone).nonzero()[0] for zone in range(1, len(self._plan.ids["zones"]))
            ]
            self._keep(None, spread(self._plan.cells, self.cost, goals))
        return self._fields[None]

    def _keep(self, key: bytes | None, fields: Fields) -> None:
        if len(self._fields) >= _MOST_FIELDS + len(self._plan.blueprints):
            del self._fields[next(iter(self._fields))]
        self._fields[key] = fields
