"""The tiles that the map's tools cover."""

import networkx
import numpy as np

from storyproof.kinds.world.edits.regions import Board
from storyproof.kinds.world.edits.shapes import Region, flood, line
from storyproof.kinds.world.edits.starter import starter_world
from storyproof.kinds.world.ground import Ground
from storyproof.kinds.world.schema import PLACEMENTS


def tiles(count, width, height):
    """Two hundred draws of so many."""
    draws = np.random.default_rng(1).integers((width, height), size=(200, count, 2))
    return [list(map(tuple, each)) for each in draws.tolist()]


def test_a_line_can_be_walked_along():
    for start, end in tiles(2, 9, 7):
        mask = line((7, 9), start, end)
        assert mask.sum() == abs(start[0] - end[0]) + abs(start[1] - end[1]) + 1
        assert mask[start[::-1]] and flood(start, mask)[end[::-1]]


def test_a_fill_covers_what_is_joined_and_alike():
    graph, chance = networkx.grid_2d_graph(7, 9), np.random.default_rng(2)
    for ((x, y),) in tiles(1, 9, 7):
        grid = chance.random((7, 9)) < 0.65
        alike = graph.subgraph(each for each in graph if grid[each] == grid[y, x])
        assert set(map(tuple, np.argwhere(flood((x, y), grid)))) == networkx.node_connected_component(
            alike, (y, x)
        )


def test_moving_a_part_loses_no_object():
    world = starter_world("Fair")
    ground = Ground(world)
    for one, other, (x, y) in tiles(3, 40, 28):
        region = Region.between(one, other)
        target = region.put_at(x - 5, y - 5, ground.terrain.shape)
        moved = Board(world, ground).move(region, target.x, target.y).patch().apply(world)
        assert moved[PLACEMENTS].keys() == world[PLACEMENTS].keys()
        assert (Ground(moved).terrain[target.area] == ground.terrain[region.area]).all()
