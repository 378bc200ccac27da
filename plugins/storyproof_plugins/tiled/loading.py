"""Loads a Tiled file as a `Map`. Data that exceeds a limit is refused before it is unpacked."""

import numpy as np

from storyproof.base.identifiers import unique
from storyproof.base.limits import DEPTH_LIMIT_TEXT, LONGEST_SIDE, MAX_DEPTH
from storyproof.base.wording import quoted
from storyproof.kinds.world.edits.shapes import stamp
from storyproof.model.art import LARGEST_PICTURE, MOST_LAYERS, TILE_BITS
from storyproof_plugins.tiled.cells import Cells, read_cells
from storyproof_plugins.tiled.fields import FieldGroup
from storyproof_plugins.tiled.model import Layer, Map, MapObject
from storyproof_plugins.tiled.objects import anchor, read_item
from storyproof_plugins.tiled.report import ImportReport
from storyproof_plugins.tiled.tilesets import GidTable, TilesetLibrary, joined

_MOST_OBJECTS = 200_000
_MOST_TILES = 65_536
_MOST_TILESETS = _MOST_OF_ANY_LAYER = 2000
# Chunks reach a little beyond what is painted.
_MOST_CELLS = 2 * MOST_LAYERS * LONGEST_SIDE**2
_MOST_CHUNKS = 100_000
_SIDE_LIMIT = f"past the limit of {LONGEST_SIDE} tiles a side"
# A chunk's x and y, and its cells.
Chunk = tuple[int, int, Cells]


def load(root: FieldGroup, library: TilesetLibrary, report: ImportReport) -> Map:
    _require_orthogonal_map(root)
    is_infinite = root.flag("infinite")
    width, height = (1 if is_infinite else root.integer(field, None, 1) for field in ("width", "height"))
    if max(width, height) > LONGEST_SIDE:
        raise root.error(f"the map is {width:,} × {height:,}, {_SIDE_LIMIT}")
    across, down = (root.integer(field, None, 1, LARGEST_PICTURE) for field in ("tilewidth", "tileheight"))
    if len(entries := root.nodes("tilesets")) > _MOST_TILESETS:
        raise root.error(f"the map has {len(entries):,} tilesets, past the limit of {_MOST_TILESETS:,}")
    numbering = GidTable(library, entries)
    loader = _Loader(Map(width, height, across, down, root.properties, [], {}), numbering, library, report)
    loader.read_layers(root, Layer(""), 0)
    tiled = loader.map
    if is_infinite:
        loader.crop(root)
    loader.lay_chunks()
    used = [np.unique(layer.cells & TILE_BITS) for layer in tiled.layers if layer.cells is not None]
    if len(gids := np.unique(np.concatenate([[0], *used]))[1:].tolist()) > _MOST_TILES:
        raise root.error(f"the map uses {len(gids):,} different tiles, past the limit of {_MOST_TILES:,}")
    tiled.tiles = {gid: numbering.tile(gid) for gid in gids}
    if root.text("backgroundcolor"):
        report.add("the map", "Its background colour is not kept.")
    return tiled


def _require_orthogonal_map(root: FieldGroup) -> None:
    sort = root.text("type", "map")
    if sort in ("tileset", "template", "world"):
        raise root.error(f"this is a Tiled {sort}; import a map that uses it")
    if sort != "map" or not ("orientation" in root or "tilewidth" in root):
        raise root.error("this is not a Tiled map")
    if (orientation := root.text("orientation", "orthogonal")) != "orthogonal":
        is_known = orientation in ("hexagonal", "isometric", "staggered", "oblique")
        raise root.error(
            f"this map is {orientation if is_known else quoted(orientation)}, and a world has square tiles; "
            "only orthogonal maps can be imported"
        )


class _Loader:
    def __init__(
        self, tiled: Map, numbering: GidTable, library: TilesetLibrary, report: ImportReport
    ) -> None:
        self.map, self._numbering, self._library, self._report = tiled, numbering, library, report
        self._chunks: dict[Layer, list[Chunk]] = {}
        self._names: set[str] = set()
        self._spent: dict[str, int] = {}
        self._left = self._top = 0

    def _spend(self, node: FieldGroup, noun: str, count: int, most: int) -> None:
        self._report.allow_cancel()
        self._spent[noun] = self._spent.get(noun, 0) + count
        if self._spent[noun] > most:
            raise node.error(f"the map is past the limit of {most:,} {noun}")

    def read_layers(self, holder: FieldGroup, group: Layer, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise holder.error(f"groups nest past {DEPTH_LIMIT_TEXT}")
        for node in holder.nodes("layers"):
            self._spend(node, "layers", 1, _MOST_OF_ANY_LAYER)
            name = f"{group.name}/" * bool(depth) + (node.text("name").strip() or "Layer")
            self._names.add(name := unique(name, self._names))
            layer = Layer(
                name,
                node.text("type"),
                group.is_visible and node.flag("visible", True),
                group.opacity * min(max(node.number("opacity", 1), 0), 1),
                group.x + node.number("offsetx"),
                group.y + node.number("offsety"),
                group.properties | node.properties,
            )
            self._report_effects(node, layer)
            if layer.type_name == "group":
                self.read_layers(node, layer, depth + 1)
            else:
                self._fill(node, layer)
                self.map.layers.append(layer)

    def _report_effects(self, node: FieldGroup, layer: Layer) -> None:
        if node.number("parallaxx", 1) != 1 or node.number("parallaxy", 1) != 1:
            self._report.add(layer.title, "Parallax is not kept.")
        if node.text("tintcolor").lower().strip("#f") or node.text("mode", "normal") != "normal":
            self._report.add(layer.title, "Tints and blend modes are not kept.")

    def _fill(self, node: FieldGroup, layer: Layer) -> None:
        if layer.type_name in ("tilelayer", "imagelayer"):
            self._spend(node, "layers of tiles and images", 1, MOST_LAYERS)
        if layer.type_name == "tilelayer":
            holders = node.nodes("chunks") if "chunks" in node else [node] if node.raw.get("data") else []
            self._spend(node, "chunks", len(holders), _MOST_CHUNKS)
            self._chunks[layer] = [chunk for group in holders if (chunk := self._chunk(node, group))]
        elif layer.type_name == "objectgroup":
            self._spend(node, "objects", len(nodes := node.nodes("objects")), _MOST_OBJECTS)
            for group in nodes:
                self._report.allow_cancel()
                layer.items.append(read_item(group, layer, self._numbering, self._library))
            for at, item in enumerate(layer.items, self._spent["objects"] - len(nodes) + 1):
                # Before Tiled 0.11, objects had no ids.
                item.number = item.number or at
                if item.tile:
                    anchor(item, self.map)
            layer.is_drawn_by_y = node.text("draworder") != "index"
        elif layer.type_name == "imagelayer":
            layer.image, layer.transparent = joined("", node.text("image")), node.text("transparentcolor")
            layer.repeats = node.flag("repeatx"), node.flag("repeaty")
            # Before Tiled 0.15, x and y were the layer's offset.
            layer.x, layer.y = layer.x + node.number("x"), layer.y + node.number("y")
        else:
            self._report.add(layer.title, f"A layer of the type {quoted(layer.type_name)} is not read.")

    def _chunk(self, layer: FieldGroup, holder: FieldGroup) -> Chunk | None:
        """Reads a chunk, trimmed to the part that has tiles."""
        if isinstance(data := holder.raw.get("data"), str) and not data.strip():
            return None
        width, height = holder.integer("width", self.map.width), holder.integer("height", self.map.height)
        self._spend(holder, "cells in all its layers", width * height, _MOST_CELLS)
        cells = read_cells(layer, holder, width, height)
        ys, xs = (np.flatnonzero((cells & TILE_BITS).any(axis=axis)).tolist() for axis in (1, 0))
        x, y = (holder.integer(axis, least=-(2**31)) for axis in "xy")
        return (x + xs[0], y + ys[0], cells[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1]) if xs else None

    def crop(self, root: FieldGroup) -> None:
        """Crops an infinite map to the bounding box of its tiles, and of its objects too if they fit."""
        tiled = self.map
        corners = [
            corner
            for chunks in self._chunks.values()
            for x, y, cells in chunks
            for corner in ((x, y), (x + cells.shape[1], y + cells.shape[0]))
        ]
        if corners and (size := np.ptp(corners, axis=0)).max() > LONGEST_SIDE:
            raise root.error(f"the tiles of this infinite map span {size[0]:,} × {size[1]:,}, {_SIDE_LIMIT}")
        wider = list(corners)
        for item in tiled.items:
            outline = item.outline / tiled.tile_size
            low, high = np.floor(outline.min(axis=0)), np.ceil(outline.max(axis=0))
            wider += [tuple(low), tuple(np.maximum(high, low + 1))]
        if not corners or np.ptp(wider, axis=0).max() <= LONGEST_SIDE:
            corners = wider or [(0, 0), (1, 1)]
        self._left, self._top = map(int, np.min(corners, axis=0))
        tiled.width, tiled.height = (min(int(span), LONGEST_SIDE) for span in np.ptp(corners, axis=0))
        moving: list[MapObject | Layer] = [*tiled.items, *(layer for layer in tiled.layers if layer.image)]
        for other in moving:
            other.x -= self._left * tiled.tile_width
            other.y -= self._top * tiled.tile_height
        self._report.add(
            "the map",
            f"It was infinite, and is now the {tiled.width} × {tiled.height} tiles that were in use. "
            f"Tiled's tile ({self._left}, {self._top}) is (0, 0).",
        )

    def lay_chunks(self) -> None:
        width, height = self.map.width, self.map.height
        for layer, chunks in self._chunks.items():
            layer.cells = np.zeros((height, width), np.uint32)
            for x, y, cells in chunks:
                x, y = x - self._left, y - self._top
                stamp(layer.cells, x, y, np.where(cells & TILE_BITS, cells, 0))
                if min(x, y) < 0 or x + cells.shape[1] > width or y + cells.shape[0] > height:
                    self._report.add(layer.title, "Tiles beyond the edge of the map are left out.")
