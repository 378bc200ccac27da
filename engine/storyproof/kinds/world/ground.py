"""The map as arrays, and where a thing may stand on it: for the editor, Tier 1 and players alike."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyproof.kinds.world.rows import NOTHING, decode
from storyproof.kinds.world.schema import (
    BLUEPRINTS,
    PLACEMENTS,
    TERRAIN_ROWS,
    TERRAINS,
    WORLD,
    ZONE_ROWS,
    ZONES,
    Blueprint,
)
from storyproof.model.content import Content

Tile = tuple[int, int]


class Shape(NamedTuple):
    """What a blueprint covers at a spot. One with no footprint has its own tile for an entrance."""

    x: int
    y: int
    width: int
    height: int
    entrances: tuple[Tile, ...]
    is_solid: bool

    @property
    def area(self) -> tuple[slice, slice]:
        return slice(max(self.y, 0), max(self.y + self.height, 0)), slice(
            max(self.x, 0), max(self.x + self.width, 0)
        )


def shape_of(blueprint: Blueprint, x: int, y: int, turns: int) -> Shape:
    """`x` and `y` are its top left corner, after turning."""
    if (footprint := blueprint.footprint) is None:
        return Shape(x, y, 1, 1, ((x, y),), is_solid=False)
    width, height = footprint.width, footprint.height
    doors = [
        {"north": (at, -1), "east": (width, at), "south": (at, height), "west": (-1, at)}[entrance.side]
        for entrance in footprint.entrances
        for at in [entrance.offset]
    ]
    for _ in range(turns % 4):
        doors, width, height = [(height - 1 - down, across) for across, down in doors], height, width
    return Shape(x, y, width, height, tuple((x + across, y + down) for across, down in doors), is_solid=True)


class Ground:
    """Arrays are indexed [y, x]. The content may be broken: what is unknown is no terrain and no zone."""

    def __init__(self, content: Content) -> None:
        world, terrains = content.one(WORLD), content[TERRAINS]
        self.width, self.height = max(world.width, 1), max(world.height, 1)
        self.terrains, self.zones = [NOTHING, *sorted(terrains)], [NOTHING, *sorted(content[ZONES])]
        self.terrain = decode(content[TERRAIN_ROWS], self.terrains, self.width, self.height)
        self.zone = decode(content[ZONE_ROWS], self.zones, self.width, self.height)
        records = [terrains[name] for name in self.terrains[1:]]
        self.cost = np.array([0, *(min(max(terrain.cost, 0), 99) for terrain in records)], np.int8)[
            self.terrain
        ]
        self.buildable = np.array([False, *(terrain.buildable for terrain in records)])[self.terrain]

    def has(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height


class Obstacle(NamedTuple):
    # The code of the engine's message, and the number of what is in the way, if something is.
    code: str
    other: int | None = None


class Lots:
    """The ground with things standing on it, each under a number of the caller's."""

    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        self.solid: NDArray[np.int32] = np.full(ground.terrain.shape, -1, np.int32)
        # Entrances, spawns, exits and people.
        self.kept_clear = self.solid.copy()

    def add(self, number: int, shape: Shape) -> None:
        if shape.is_solid:
            self.solid[shape.area] = number
        for x, y in shape.entrances:
            if self.ground.has(x, y):
                self.kept_clear[y, x] = number

    @property
    def cost(self) -> NDArray[np.int8]:
        return np.where(self.solid < 0, self.ground.cost, 0).astype(np.int8)

    def obstacle(self, shape: Shape) -> Obstacle | None:
        ground = self.ground
        if not (
            ground.has(shape.x, shape.y) and ground.has(shape.x + shape.width - 1, shape.y + shape.height - 1)
        ):
            return Obstacle("off_map")
        if (other := int(self.solid[shape.area].max(initial=-1))) >= 0:
            return Obstacle("overlap", other)
        if not shape.is_solid:
            return None if ground.cost[shape.y, shape.x] else Obstacle("cannot_stand")
        if not ground.buildable[shape.area].all():
            return Obstacle("cannot_build")
        if (other := int(self.kept_clear[shape.area].max(initial=-1))) >= 0:
            return Obstacle("blocks_way", other)
        for x, y in shape.entrances:
            if not ground.has(x, y) or not ground.cost[y, x]:
                return Obstacle("entrance_blocked")
            if self.solid[y, x] >= 0:
                return Obstacle("entrance_blocked", int(self.solid[y, x]))
        return None


def placed_shapes(content: Content) -> dict[str, Shape]:
    """Gives the shapes in order of id, leaving out objects whose blueprint is unknown."""
    blueprints = content[BLUEPRINTS]
    return {
        key: shape_of(blueprints[placement.blueprint], placement.x, placement.y, placement.turns)
        for key, placement in sorted(content[PLACEMENTS].items())
        if placement.blueprint in blueprints
    }


def lots_of(ground: Ground, shapes: dict[str, Shape]) -> Lots:
    """The lots are numbered in the order of `shapes`."""
    lots = Lots(ground)
    for number, shape in enumerate(shapes.values()):
        lots.add(number, shape)
    return lots
