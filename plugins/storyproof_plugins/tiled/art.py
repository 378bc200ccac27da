"""Converts a map's graphics to a project's art: images, tile sheets, layers and figures."""

import hashlib
import math
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from PIL import Image

from storyproof.base.identifiers import key_part
from storyproof.base.wording import quoted
from storyproof.formats import FileError
from storyproof.kinds.world.edits.art import rows_of_layers
from storyproof.model.art import FARTHEST, FLIPS, MOST_ART_BYTES, TILE_BITS, Art, ArtLayer, Figure, Sheet
from storyproof.model.record_json import write_record
from storyproof_plugins.tiled.cells import Cells
from storyproof_plugins.tiled.model import Layer, Map, MapObject
from storyproof_plugins.tiled.pictures import Pictures, grid_of, png
from storyproof_plugins.tiled.report import ImportReport
from storyproof_plugins.tiled.tilesets import OURS, Tile, Tileset


def _near(number: float) -> int:
    return round(min(max(number, -FARTHEST), FARTHEST))


class ArtCollector:
    def __init__(self, tiled: Map, pictures: Pictures, report: ImportReport) -> None:
        self._map, self._pictures, self._report = tiled, pictures, report
        self.images: dict[str, bytes] = {}
        self._sheets: list[Sheet] = []
        self._firsts: dict[Tileset | Tile, int] = {}
        self._numbers: dict[Tile, int] = {}

    def collect(
        self, placed: Mapping[str, MapObject], placements: Mapping[str, Any]
    ) -> dict[str, Any] | None:
        """Returns the art as `editor.json` holds it, or None if there is nothing to draw."""
        tiled, keys = self._map, {item: key for key, item in placed.items()}
        layers: list[ArtLayer] = []
        grids, figures = [], dict[str, Figure]()
        for layer in tiled.layers:
            self._report.allow_cancel()
            # People hide exported art to paint the terrain under it, so it is kept even when hidden.
            if not layer.is_visible and OURS not in layer.properties:
                if layer.image or any(map_object.tile for map_object in layer.items) or np.any(layer.cells):
                    self._report.add(layer.title, "It is hidden, so its art is not kept.")
                continue
            if (cells := self._sliced(layer) if layer.image else self._cells(layer)) is not None:
                x, y = (0, 0) if layer.image else (_near(layer.x), _near(layer.y))
                layers.append(ArtLayer(name=layer.name, opacity=round(layer.opacity * 100), x=x, y=y))
                grids.append(cells)
            for item in sorted(layer.items, key=lambda map_object: map_object.y * layer.is_drawn_by_y):
                if item in keys and item.is_visible and item.tile and self._number(item.tile):
                    figure = self._figure(item, layer, placements[keys[item]])
                    figures[keys[item]] = figure.edited(above=len(layers), order=len(figures))
        if not (layers or figures):
            return None
        art = Art(
            tile_width=tiled.tile_width,
            tile_height=tiled.tile_height,
            sheets=tuple(self._sheets),
            layers=tuple(layers),
        )
        return {
            **write_record(art),
            "rows": rows_of_layers(grids),
            "figures": {key: write_record(figure) for key, figure in figures.items()},
        }

    def _add(self, name: str, image: Image.Image, **fields: Any) -> int:
        """Returns the number of the sheet's first tile, or 0 if there is no room for the sheet."""
        data = png(image)
        if len(data) + sum(map(len, self.images.values())) > MOST_ART_BYTES:
            message = (
                f"The art is past the limit of {MOST_ART_BYTES // 10**6} MB, so the plain look stands in."
            )
            self._report.add(f"the image {quoted(name)}", message)
            return 0
        mark = hashlib.sha256(data).hexdigest()[:8]
        file = f"{key_part(PurePosixPath(name).stem.removesuffix(f'-{mark}'))}-{mark}.png"
        self.images[file] = data
        first = self._sheets[-1].first + self._sheets[-1].count if self._sheets else 1
        self._sheets.append(Sheet(image=file, first=first, **fields))
        return first

    def _number(self, tile: Tile) -> int:
        if tile not in self._numbers:
            self._report.allow_cancel()
            picture = None if tile.tileset.is_plain else self._pictures.of(tile)
            self._numbers[tile] = 0 if picture is None else self._register(tile, picture)
        return self._numbers[tile]

    def _register(self, tile: Tile, picture: Image.Image) -> int:
        tileset = tile.tileset
        if tile.details.is_animated:
            self._report.add(f"the tile {quoted(tile.key)}", "It is drawn still, without its animation.")
        fields = {"width": picture.width, "height": picture.height, "fitted": tileset.is_fitted}
        fields |= {"x": tileset.offset[0], "y": tileset.offset[1]}
        if not tileset.image:
            return self._add(tile.details.image, picture, **fields)
        if tileset not in self._firsts and (
            image := self._pictures.image(tileset.image, tileset.transparent)
        ):
            columns, rows = grid_of(tileset, image)
            fields |= {"margin": tileset.margin, "spacing": tileset.spacing}
            self._firsts[tileset] = self._add(
                tileset.image, image, columns=columns, count=columns * rows, **fields
            )
        return self._firsts[tileset] and self._firsts[tileset] + tile.number

    def _cells(self, layer: Layer) -> Cells | None:
        if layer.cells is None:
            return None
        gids, at = np.unique(layer.cells & TILE_BITS, return_inverse=True)
        numbers = np.array([gid and self._number(self._map.tiles[gid]) for gid in gids.tolist()], np.uint32)[
            at
        ]
        return np.where(numbers, numbers | (layer.cells & FLIPS), 0) if numbers.any() else None

    def _sliced(self, layer: Layer) -> Cells | None:
        """An image layer is cut into tiles, so that it can be painted over and moved like the rest."""
        if (image := self._pictures.image(layer.image, layer.transparent)) is None:
            return None
        tiled, corner = self._map, (round(layer.x), round(layer.y))
        sizes, spans = (tiled.tile_width, tiled.tile_height), []
        for axis, tiles in enumerate((tiled.width, tiled.height)):
            start, end = (
                corner[axis] // sizes[axis],
                math.ceil((corner[axis] + image.size[axis]) / sizes[axis]),
            )
            spans.append(range(tiles) if layer.repeats[axis] else range(max(start, 0), min(end, tiles)))
        columns, rows = spans
        try:
            self._pictures.take_room("Cut into tiles, it", len(columns) * sizes[0], len(rows) * sizes[1])
        except FileError as error:
            self._report.add(layer.title, f"{error} It is left out.")
            return None
        if not (columns and rows):
            self._report.add(layer.title, "It lies off the map.")
            return None
        pixels = np.asarray(image)
        for axis, span in enumerate(spans):
            at = np.arange(span.start * sizes[axis], span.stop * sizes[axis]) - corner[axis]
            pixels = pixels.take(at % image.size[axis], 1 - axis)
            if not layer.repeats[axis]:
                pixels.swapaxes(0, 1 - axis)[(at < 0) | (at >= image.size[axis])] = 0
        count = len(columns) * len(rows)
        fields = {"width": sizes[0], "height": sizes[1], "columns": len(columns), "count": count}
        if not (first := self._add(layer.image, Image.fromarray(pixels), **fields)):
            return None
        cells = np.zeros((tiled.height, tiled.width), np.uint32)
        numbers = np.arange(first, first + count).reshape(len(rows), -1)
        cells[rows.start : rows.stop, columns.start : columns.stop] = numbers
        return cells

    def _figure(self, item: MapObject, layer: Layer, placement: Mapping[str, Any]) -> Figure:
        assert item.tile
        x, y = item.on_map([(0, 0)])[0] - self._map.tile_size * (placement["x"], placement["y"])
        return Figure(
            tile=self._number(item.tile) | item.flips,
            x=_near(x),
            y=_near(y),
            width=max(_near(item.width), 1),
            height=max(_near(item.height), 1),
            rotation=round(item.rotation * 100),
            opacity=round(layer.opacity * 100),
        )
