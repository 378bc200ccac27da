"""Exports a world in the shape of Tiled's JSON. Data that Tiled has no field for goes in a property."""

import json
import math
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

import numpy as np
from PIL import ImageDraw

from storyproof.base.wording import quoted
from storyproof.formats import FileError, Loss, Story
from storyproof.kinds.world.edits.art import art_grid, layers_of
from storyproof.kinds.world.ground import Ground, placed_shapes
from storyproof.kinds.world.kind import WorldKind
from storyproof.model.art import ART, FIGURES, FLIPS, TILE_BITS, Figure, Sheet, picture_size
from storyproof.model.content import Content
from storyproof.project.editor_file import read_editor_state
from storyproof.registry import kind_id_of
from storyproof.validation.campaign_json import read_campaign
from storyproof_plugins.tiled.draft import CARRIED_FORMAT
from storyproof_plugins.tiled.fields import plain
from storyproof_plugins.tiled.outlines import polygons
from storyproof_plugins.tiled.pictures import png
from storyproof_plugins.tiled.swatches import Fields, draw_blueprint, draw_terrain, sheet_of
from storyproof_plugins.tiled.tilesets import ONLY_ART, OURS, PLAIN

_TILE = 32
_LARGEST_SWATCH = 256


def _text(name: str, value: str) -> Fields:
    return {"name": name, "type": "string", "value": value}


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


class Writer:
    def __init__(self, story: Story, folder: str) -> None:
        content = read_campaign(story.campaign, "the campaign")
        if kind_id_of(content) != WorldKind.id:
            raise FileError("Only a world can be exported as a Tiled map, and this is another kind of game.")
        editor = read_editor_state(story.editor, "the editor's file") if story.editor else {}
        self._content, self._ground = Content({**content.tables, **editor}), Ground(content)
        self._story, self._folder, self._world = story, folder, story.campaign["campaign"]["content"]
        self._art = art = self._content[ART].get("")
        self._size = (art.tile_width, art.tile_height) if art else (_TILE, _TILE)
        self._tilesets: list[Fields] = []
        self._next = 1
        self._drawn: list[Sheet] = []
        self.files: dict[str, bytes] = {}
        self.losses: list[Loss] = []

    def document(self) -> Fields:
        ground = self._ground
        # The art comes first, so that its tiles keep their numbers.
        self._add_art()
        first = self._add_plain("terrains", draw_terrain)
        cells = np.where(ground.terrain, ground.terrain.astype(int) + first - 1, 0)
        figures = sorted(self._figures().items(), key=lambda pair: (pair[1].above, pair[1].order))
        layers = [
            {"properties": [_text(OURS, PLAIN)]} | self._tile_layer("Terrain", cells),
            *self._art_layers(figures),
            _object_layer("Zones", list(self._zones()), color="#3f5bd0"),
            _object_layer("Objects", list(self._plain_objects(dict(figures)))),
        ]
        objects = [item for layer in layers for item in layer.get("objects", ())]
        for numbered in (layers, objects):
            for number, item in enumerate(numbered, 1):
                item["id"] = number
        return {
            "type": "map",
            "version": "1.8",
            "orientation": "orthogonal",
            "renderorder": "right-down",
            "width": ground.width,
            "height": ground.height,
            "tilewidth": self._size[0],
            "tileheight": self._size[1],
            "infinite": False,
            "nextlayerid": len(layers) + 1,
            "nextobjectid": len(objects) + 1,
            "properties": [_text(OURS, _compact(self._carried()))],
            "tilesets": self._tilesets,
            "layers": layers,
        }

    def _carried(self) -> Fields:
        campaign = self._story.campaign
        layers = {name: rows for name, rows in self._world["map"].items() if name not in ("terrain", "zones")}
        header = campaign["campaign"] | {"content": self._world | {"map": layers, "placements": {}}}
        return {"formatVersion": CARRIED_FORMAT, "campaign": campaign | {"campaign": header}}

    def _image(self, name: str, data: bytes) -> Fields:
        self.files[name] = data
        width, height = picture_size(data)
        return {"image": f"{self._folder}/{name}", "imagewidth": width, "imageheight": height}

    def _add_plain(self, table: str, draw: Callable[[ImageDraw.ImageDraw, Fields], None]) -> int:
        """Adds the swatches in the order of their ids, and returns the number of the first tile."""
        first, records = self._next, sorted(self._world[table].items())
        if records:
            width, height = (min(side, _LARGEST_SWATCH) for side in self._size)
            sheet = sheet_of([record for _, record in records], draw, (width, height))
            columns, rows = sheet.width // width, sheet.height // height
            self._tilesets.append(
                {"firstgid": first, "name": table.title(), "tilewidth": width, "tileheight": height}
                | {"tilecount": columns * rows, "columns": columns, "margin": 0, "spacing": 0}
                | self._image(f"{table}.png", png(sheet))
                | {"properties": [_text(OURS, PLAIN)]}
                | {"tiles": [{"id": at, "type": key} for at, (key, _) in enumerate(records)]}
            )
            self._next += columns * rows
        return first

    def _add_art(self) -> None:
        for sheet in self._art.sheets if self._art else ():
            if sheet.image in self._story.art:
                self._drawn.append(sheet)
            else:
                self.losses.append(Loss(f"the image {quoted(sheet.image)}", "The project no longer has it."))
            self._next = max(self._next, sheet.first + sheet.count)

        def kind(sheet: Sheet) -> object:
            is_whole = picture_size(self._story.art[sheet.image]) == (sheet.width, sheet.height)
            return (sheet.x, sheet.y, sheet.fitted) if is_whole else sheet.first

        # Consecutive single images make one collection.
        for shared, group in groupby(self._drawn, kind):
            first = (sheets := list(group))[0]
            images = [self._image(sheet.image, self._story.art[sheet.image]) for sheet in sheets]
            tileset: Fields = {
                "firstgid": first.first,
                "name": first.image.rpartition("-")[0] or "Art",
                "tilewidth": max(sheet.width for sheet in sheets),
                "tileheight": max(sheet.height for sheet in sheets),
                "tilecount": sum(sheet.count for sheet in sheets),
                "margin": first.margin,
                "spacing": first.spacing,
                "tileoffset": {"x": first.x, "y": first.y},
                **({"tilerendersize": "grid"} if first.fitted else {}),
            }
            if isinstance(shared, tuple):
                tiles = [
                    {"id": sheet.first - first.first} | image
                    for sheet, image in zip(sheets, images, strict=True)
                ]
                self._tilesets.append(tileset | {"name": "Pictures", "columns": 0, "tiles": tiles})
            else:
                self._tilesets.append(tileset | {"columns": first.columns} | images[0])

    def _is_drawn(self, numbers: Any) -> Any:
        edges = [edge for sheet in self._drawn for edge in (sheet.first, sheet.first + sheet.count)]
        return np.searchsorted(edges, numbers & TILE_BITS, "right") % 2 == 1

    def _figures(self) -> dict[str, Figure]:
        figures = self._content[FIGURES].items()
        return {
            key: figure
            for key, figure in figures
            if key in self._world["placements"] and self._is_drawn(figure.tile)
        }

    def _tile_layer(self, name: str, cells: Any) -> Fields:
        size = {"x": 0, "y": 0, "width": self._ground.width, "height": self._ground.height}
        return _layer("tilelayer", name) | size | {"data": cells.ravel().tolist()}

    def _art_layers(self, figures: list[tuple[str, Figure]]) -> Iterator[Fields]:
        layers = self._art.layers if self._art else ()
        grids = layers_of(art_grid(self._content), len(layers))
        for at in range(len(layers) + 1):
            here = (figure for figure in figures if min(figure[1].above, len(layers)) == at)
            for opacity, group in groupby(here, lambda pair: pair[1].opacity):
                objects = [self._figure(key, figure) for key, figure in group]
                yield _object_layer("Objects with art", objects, opacity=opacity / 100)
            if at < len(layers):
                layer, cells = layers[at], np.where(self._is_drawn(grids[at]), grids[at], 0)
                shift = {"opacity": layer.opacity / 100, "offsetx": layer.x, "offsety": layer.y}
                yield (
                    {"properties": [_text(OURS, ONLY_ART)]}
                    | self._tile_layer(plain(layer.name), cells)
                    | shift
                )

    def _zones(self) -> Iterator[Fields]:
        across, down = self._size
        for number, key in enumerate(self._ground.zones[1:], 1):
            for corners in polygons(self._ground.zone == number):
                (left, top), (right, bottom) = min(corners), max(corners)
                shape = _object(key, "", left * across, top * down)
                if len(corners) == 4:
                    yield shape | {"width": (right - left) * across, "height": (bottom - top) * down}
                else:
                    yield shape | {
                        "polygon": [{"x": (x - left) * across, "y": (y - top) * down} for x, y in corners]
                    }

    def _placement(self, key: str, x: float, y: float, offset: tuple[int, int] | None = None) -> Fields:
        fields = dict(self._world["placements"][key])
        blueprint, _, _, turns = (fields.pop(field) for field in ("blueprint", "x", "y", "turns"))
        properties = [
            *([_text(OURS, _compact({"fields": fields, "offset": offset}))] if fields or offset else []),
            *([{"name": "turns", "type": "int", "value": turns}] if turns else []),
        ]
        return _object(key, blueprint, x, y) | ({"properties": properties} if properties else {})

    def _plain_objects(self, figures: dict[str, Figure]) -> Iterator[Fields]:
        first, (across, down) = self._add_plain("blueprints", draw_blueprint), self._size
        gids = {key: gid for gid, key in enumerate(sorted(self._world["blueprints"]), first)}
        for key, shape in placed_shapes(self._content).items():
            if key not in figures:
                placed = self._placement(key, shape.x * across, (shape.y + shape.height) * down)
                yield placed | {
                    "gid": gids[placed["type"]],
                    "width": shape.width * across,
                    "height": shape.height * down,
                }

    def _figure(self, key: str, figure: Figure) -> Fields:
        """Tiled positions a tile object by its bottom left corner."""
        placed, angle = self._world["placements"][key], math.radians(figure.rotation / 100)
        x = placed["x"] * self._size[0] + figure.x - math.sin(angle) * figure.height
        y = placed["y"] * self._size[1] + figure.y + math.cos(angle) * figure.height
        return self._placement(key, round(x, 2), round(y, 2), (figure.x, figure.y)) | {
            "gid": figure.tile & (TILE_BITS | FLIPS),
            "width": figure.width,
            "height": figure.height,
            "rotation": figure.rotation / 100,
        }


def _layer(sort: str, name: str) -> Fields:
    return {"type": sort, "name": name, "visible": True, "opacity": 1}


def _object_layer(name: str, objects: list[Fields], **fields: Any) -> Fields:
    return _layer("objectgroup", name) | {"x": 0, "y": 0, "draworder": "index", "objects": objects} | fields


def _object(name: str, sort: str, x: float, y: float) -> Fields:
    return {
        "name": name,
        "type": sort,
        "x": x,
        "y": y,
        "width": 0,
        "height": 0,
        "rotation": 0,
        "visible": True,
    }
