"""Changing the map's layers, its objects and its size."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from storyproof.base.errors import EditError
from storyproof.base.identifiers import unique
from storyproof.base.limits import LONGEST_SIDE
from storyproof.base.wording import counted, quoted
from storyproof.kinds.world.checks.map import obstacle_text
from storyproof.kinds.world.edits.art import art_grid, put_art, usual_figures, wipe_art
from storyproof.kinds.world.ground import Ground, lots_of, placed_shapes, shape_of
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.places import describe_place, name_of
from storyproof.kinds.world.rows import NOTHING, Grid, encode
from storyproof.kinds.world.schema import (
    BLUEPRINTS,
    PLACEMENTS,
    TERRAIN_ROWS,
    WORLD,
    ZONE_ROWS,
    ZONES,
    Placement,
)
from storyproof.model.art import FIGURES
from storyproof.model.content import Content, Table
from storyproof.model.patch import Patch, WorkingCopy

Layer = Literal["terrain", "zones"]
ROWS: dict[Layer, Table[str]] = {"terrain": TERRAIN_ROWS, "zones": ZONE_ROWS}


def layer_of(ground: Ground, layer: Layer) -> tuple[Grid, list[str]]:
    return (ground.terrain, ground.terrains) if layer == "terrain" else (ground.zone, ground.zones)


def put_rows(work: WorkingCopy, layer: Layer, grid: Grid, names: list[str], rows: Iterable[int]) -> None:
    """If the layer is missing any rows, all of its rows are written."""
    for y in rows if len(work[ROWS[layer]]) >= len(grid) else range(len(grid)):
        work.put(ROWS[layer], str(y), encode(grid[y], names))


def paint(content: Content, ground: Ground, layer: Layer, tiles: Grid, name: str) -> Patch:
    """`ground` is the content's, and `tiles` a mask of its shape. `NOTHING` erases."""
    (grid, names), work = layer_of(ground, layer), WorkingCopy(content)
    painted = np.where(tiles, np.int16(names.index(name)), grid)
    put_rows(work, layer, painted, names, (painted != grid).any(axis=1).nonzero()[0].tolist())
    if layer == "terrain":
        wipe_art(work, tiles.astype(bool))
    return work.patch()


def mend_rows(content: Content) -> Patch:
    work, ground = WorkingCopy(content), Ground(content)
    for layer in ROWS:
        _replace_layer(work, layer, *layer_of(ground, layer))
    return work.patch()


def _replace_layer(work: WorkingCopy, layer: Layer, grid: Grid, names: list[str]) -> None:
    for key in [key for key in work[ROWS[layer]] if int(key) >= len(grid)]:
        work.put(ROWS[layer], key, None)
    put_rows(work, layer, grid, names, range(len(grid)))


def refusal(content: Content, ground: Ground, placed: Placement, moved: str | None = None) -> str | None:
    """Why an object cannot stand there. `moved` is the one that is being moved, if any."""
    shapes = {key: shape for key, shape in placed_shapes(content).items() if key != moved}
    shape = shape_of(content[BLUEPRINTS][placed.blueprint], placed.x, placed.y, placed.turns)
    obstacle = lots_of(ground, shapes).obstacle(shape)
    return obstacle and obstacle_text(content, obstacle, list(shapes))


def place(content: Content, ground: Ground, placed: Placement, moved: str | None = None) -> Patch:
    if why := refusal(content, ground, placed, moved):
        raise EditError(why)
    work = WorkingCopy(content)
    work.put(PLACEMENTS, key := moved or unique(placed.blueprint, content[PLACEMENTS]), placed)
    if not moved:
        work.put(FIGURES, key, usual_figures(content).get(placed.blueprint))
    return work.patch()


@dataclass(frozen=True)
class Resize:
    width: int
    height: int
    # Where the old top left corner goes.
    left: int = 0
    top: int = 0
    # The terrain of new tiles.
    fill: str = NOTHING

    def moved(self, grid: Ints, fill: int = 0) -> Ints:
        new = np.full((self.height, self.width), fill, grid.dtype)
        kept = grid[
            max(-self.top, 0) : max(self.height - self.top, 0),
            max(-self.left, 0) : max(self.width - self.left, 0),
        ]
        y, x = max(self.top, 0), max(self.left, 0)
        new[y : y + kept.shape[0], x : x + kept.shape[1]] = kept
        return new

    def cut_objects(self, content: Content) -> Iterator[str]:
        for key, shape in placed_shapes(content).items():
            corners = (
                (shape.x, shape.y),
                (shape.x + shape.width - 1, shape.y + shape.height - 1),
                *shape.entrances,
            )
            if not all(
                0 <= x + self.left < self.width and 0 <= y + self.top < self.height for x, y in corners
            ):
                yield key

    def losses(self, content: Content) -> list[str]:
        ground = Ground(content)
        before, after = (
            np.bincount(grid.ravel(), minlength=len(ground.zones))
            for grid in (ground.zone, self.moved(ground.zone))
        )
        tiles = int(np.count_nonzero(ground.terrain)) - int(np.count_nonzero(self.moved(ground.terrain)))
        zones = [
            f"{counted(int(was - now), 'tile') if now else 'All'} of the zone "
            + quoted(name_of(content, ZONES.name, key))
            for key, was, now in zip(ground.zones, before, after, strict=True)
            if key != NOTHING and now < was
        ]
        objects = [describe_place(content, PLACEMENTS.place(key)) for key in self.cut_objects(content)]
        return [*objects, *zones, *([f"{counted(tiles, 'tile')} of terrain"] if tiles else [])]


def resize(content: Content, change: Resize) -> Patch:
    if not (1 <= change.width <= LONGEST_SIDE and 1 <= change.height <= LONGEST_SIDE):
        raise EditError(f"A map is from 1 to {LONGEST_SIDE} tiles a side.")
    work, ground, cut = WorkingCopy(content), Ground(content), set(change.cut_objects(content))
    work.put(WORLD, "", content.one(WORLD).edited(width=change.width, height=change.height))
    _replace_layer(
        work, "terrain", change.moved(ground.terrain, ground.terrains.index(change.fill)), ground.terrains
    )
    _replace_layer(work, "zones", change.moved(ground.zone), ground.zones)
    if (art := art_grid(content)) is not None:
        put_art(work, change.moved(art), range(max(change.height, len(art))))
    for key in cut:
        work.put(FIGURES, key, None)
    for key, placed in content[PLACEMENTS].items():
        work.put(
            PLACEMENTS,
            key,
            None if key in cut else placed.edited(x=placed.x + change.left, y=placed.y + change.top),
        )
    return work.patch()
