"""Copying, clearing and pasting a part of the map."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from storyproof.base.identifiers import unique
from storyproof.kinds.world.edits.art import Piles, art_grid, put_art
from storyproof.kinds.world.edits.painting import ROWS, Layer, layer_of, put_rows
from storyproof.kinds.world.edits.shapes import Mask, Region, rectangle, stamp
from storyproof.kinds.world.ground import Ground, shape_of
from storyproof.kinds.world.rows import Grid
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, TERRAINS, ZONES, Placement
from storyproof.model.art import FIGURES, Figure
from storyproof.model.content import Content
from storyproof.model.patch import Patch, WorkingCopy

OBJECTS = "objects"
# The table that each layer's contents come from.
LAYERS = {"terrain": TERRAINS.name, "zones": ZONES.name, OBJECTS: BLUEPRINTS.name}


@dataclass(frozen=True)
class Clip:
    """It names things by id, so it means the same after terrains or zones are added or deleted."""

    region: Region
    grids: Mapping[Layer, tuple[Grid, list[str]]]
    objects: Mapping[str, Placement]
    figures: Mapping[str, Figure] = field(default_factory=dict)
    art: Piles | None = None

    def renamed(self, layer: str, old: str, new: str) -> "Clip":
        grids = {
            other: (grid, [new if (other, name) == (layer, old) else name for name in names])
            for other, (grid, names) in self.grids.items()
        }
        objects = {
            key: placement.edited(blueprint=new)
            if (OBJECTS, placement.blueprint) == (layer, old)
            else placement
            for key, placement in self.objects.items()
        }
        return replace(self, grids=grids, objects=objects)


def covered_by(content: Content, placed: Placement) -> Region:
    """An object whose blueprint is unknown covers one tile."""
    if (blueprint := content[BLUEPRINTS].get(placed.blueprint)) is None:
        return Region(placed.x, placed.y, 1, 1)
    return Region(*shape_of(blueprint, placed.x, placed.y, placed.turns)[:4])


class Board:
    """A copy of the map to rearrange, which can be shown before it is a patch. Only `layers` are touched."""

    def __init__(self, content: Content, ground: Ground, layers: Collection[str] = tuple(LAYERS)) -> None:
        self._content, self._ground, self._layers = content, ground, layers
        self.grids = {layer: layer_of(ground, layer)[0].copy() for layer in ROWS}
        self.objects = dict(content[PLACEMENTS])
        self._painted = [layer for layer in ROWS if layer in layers]
        # The art goes with the terrain, and is None where that is not touched.
        self._art_before = art_grid(content) if "terrain" in layers else None
        self.art = None if self._art_before is None else self._art_before.copy()
        self.figures = dict(content[FIGURES])

    def copy(self, region: Region) -> Clip:
        grids = {
            layer: (self.grids[layer][region.area].copy(), layer_of(self._ground, layer)[1])
            for layer in self._painted
        }
        objects = {key: self.objects[key] for key in self._objects_in(region)}
        art = None if self.art is None else self.art[region.area].copy()
        return Clip(region, grids, objects, dict(self.figures), art)

    def clear(self, region: Region) -> "Board":
        """Fills the region with the commonest terrain around it, so that no hole is left."""
        for layer in self._painted:
            grid = self.grids[layer]
            around = grid[rectangle(grid.shape, region.grown(1)) & ~rectangle(grid.shape, region)]
            grid[region.area] = np.bincount(around, minlength=1).argmax() if layer == "terrain" else 0
        if self.art is not None:
            self.art[region.area] = 0
        return self.remove(self._objects_in(region))

    def paste(self, clip: Clip, x: int, y: int) -> "Board":
        """What is empty, or has been deleted since, lets the map show through. Objects keep a free id."""
        for layer in self._painted:
            if layer in clip.grids:
                (grid, names), known = clip.grids[layer], layer_of(self._ground, layer)[1]
                numbers = np.array([known.index(name) if name in known else 0 for name in names], np.int16)
                stamp(self.grids[layer], x, y, numbers[grid])
                if layer == "terrain" and self.art is not None:
                    art = np.zeros(grid.shape, np.int32) if clip.art is None else clip.art
                    stamp(self.art, x, y, art, where=(numbers[grid] != 0) | (art != 0))
        whole = Region(0, 0, self._ground.width, self._ground.height)
        for key, placement in sorted(clip.objects.items()) if OBJECTS in self._layers else ():
            placed = placement.edited(x=placement.x + x - clip.region.x, y=placement.y + y - clip.region.y)
            if placement.blueprint in self._content[BLUEPRINTS] and whole.holds(
                covered_by(self._content, placed)
            ):
                taken = {*self.objects, *clip.objects}
                self.objects[new := unique(placement.blueprint, taken) if key in self.objects else key] = (
                    placed
                )
                self.figures.pop(new, None)
                self.figures |= {new: clip.figures[key]} if key in clip.figures else {}
        return self

    def move(self, region: Region, x: int, y: int) -> "Board":
        clip = self.copy(region)
        return self if (x, y) == region[:2] else self.clear(region).paste(clip, x, y)

    def paint(self, tiles: Mask, name: str) -> "Board":
        """On the layer of objects, it removes those that it touches."""
        for layer in self._painted:
            self.grids[layer][tiles] = layer_of(self._ground, layer)[1].index(name)
        if self.art is not None:
            self.art[tiles] = 0
        objects = self.objects.items() if OBJECTS in self._layers else ()
        return self.remove(
            [key for key, placement in objects if tiles[covered_by(self._content, placement).area].any()]
        )

    def remove(self, keys: Iterable[str]) -> "Board":
        for key in keys:
            del self.objects[key]
            self.figures.pop(key, None)
        return self

    def patch(self) -> Patch:
        work = WorkingCopy(self._content)
        for layer in self._painted:
            (before, names), grid = layer_of(self._ground, layer), self.grids[layer]
            if changed := (grid != before).any(axis=1).nonzero()[0].tolist():
                put_rows(work, layer, grid, names, changed)
        for key in sorted({*self.objects, *self._content[PLACEMENTS]}):
            if self.objects.get(key) is not self._content[PLACEMENTS].get(key):
                work.put(PLACEMENTS, key, self.objects.get(key))
                work.put(FIGURES, key, self.figures.get(key))
        if self.art is not None:
            put_art(work, self.art, (self.art != self._art_before).any(axis=1).nonzero()[0].tolist())
        return work.patch()

    def _objects_in(self, region: Region) -> list[str]:
        """Those wholly inside, less any of an unknown blueprint, which could not be pasted."""
        objects = self.objects.items() if OBJECTS in self._layers else ()
        return [
            key
            for key, placement in objects
            if placement.blueprint in self._content[BLUEPRINTS]
            and region.holds(covered_by(self._content, placement))
        ]
