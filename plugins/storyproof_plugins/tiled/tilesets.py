"""Loads tilesets and the other files that a map names. An unreadable file never stops the import."""

import posixpath
from bisect import bisect_right
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from storyproof.base.identifiers import unique
from storyproof.base.wording import quoted
from storyproof.formats import FileError, Source
from storyproof.model.art import LARGEST_PICTURE, TILE_BITS
from storyproof_plugins.tiled.fields import FieldGroup
from storyproof_plugins.tiled.parsing import parse
from storyproof_plugins.tiled.report import ImportReport

# The property that marks what Storyproof wrote, and its values on tilesets and layers.
OURS, PLAIN, ONLY_ART = "storyproof", "plain", "art"


@dataclass
class TileDetails:
    type_name: str = ""
    properties: dict[str, Any] = field(default_factory=dict)
    # The share of the tile that its collision shapes cover, roughly.
    solid: float = 0
    # The tile's name in Tiled's terrain sets.
    painted_as: str = ""
    is_animated: bool = False
    # For a tile in an image collection: its file, its size, and its corner if it is part of the file.
    image: str = ""
    size: tuple[int, int] = (0, 0)
    corner: tuple[int, int] | None = None


@dataclass(eq=False)
class Tileset:
    name: str
    width: int = 0
    height: int = 0
    image: str = ""
    transparent: str = ""
    margin: int = 0
    spacing: int = 0
    offset: tuple[int, int] = (0, 0)
    alignment: str = ""
    is_fitted: bool = False
    # A plain tileset holds the exported swatches, and is not imported as art.
    is_plain: bool = False
    is_missing: bool = False
    tiles: dict[int, TileDetails] = field(default_factory=dict)


class Tile(NamedTuple):
    tileset: Tileset
    number: int

    @property
    def key(self) -> str:
        return f"{self.tileset.name}:{self.number}"

    @property
    def details(self) -> TileDetails:
        return self.tileset.tiles.get(self.number) or TileDetails()


def joined(folder: str, named: str) -> str:
    """Returns the path relative to the map's folder."""
    named = named.replace("\\", "/")
    return named and posixpath.normpath(named if ":" in named else posixpath.join(folder, named))


class TilesetLibrary:
    def __init__(self, source: Source, report: ImportReport) -> None:
        self._source, self._report = source, report
        self._tilesets: dict[str, Tileset] = {}
        self._templates: dict[str, tuple[FieldGroup, GidTable] | None] = {}
        self._names: set[str] = set()
        self.unknown = Tileset(self._free("unknown"), is_missing=True)

    def fetch(self, path: str) -> bytes:
        """If a file is not where the map says, it is looked for beside the map."""
        try:
            return self._source.beside(path)
        except FileError as error:
            try:
                return self._source.beside(PurePosixPath(path).name)
            except FileError:
                raise error from None

    def _open(self, path: str, sort: str) -> FieldGroup:
        node = parse(Source(self.fetch(path), path))
        if node.text("type", sort) != sort or ("object" if sort == "template" else "tilewidth") not in node:
            raise FileError(f"{path} is not a Tiled {sort}.")
        return node

    def _free(self, name: str) -> str:
        self._names.add(name := unique(name, self._names))
        return name

    def tileset(self, entry: FieldGroup, folder: str) -> Tileset:
        if not (path := joined(folder, entry.text("source"))):
            return self._read(entry, folder)
        if path not in self._tilesets:
            try:
                self._tilesets[path] = self._read(self._open(path, "tileset"), posixpath.dirname(path))
            except FileError as error:
                self._tilesets[path] = Tileset(self._free(PurePosixPath(path).stem), is_missing=True)
                self._report.add(f"the tileset {quoted(path)}", f"{error} Its tiles have the plain look.")
        return self._tilesets[path]

    def template(self, path: str) -> "tuple[FieldGroup, GidTable] | None":
        if path not in self._templates:
            try:
                node = self._open(path, "template")
                entries = [node.node("tileset")] if "tileset" in node else []
                self._templates[path] = node.node("object"), GidTable(self, entries, posixpath.dirname(path))
            except FileError as error:
                self._templates[path] = None
                self._report.add(
                    f"the template {quoted(path)}", f"{error} Its objects keep what the map says of them."
                )
        return self._templates[path]

    def _read(self, node: FieldGroup, folder: str) -> Tileset:
        width, height = (node.integer(field, most=LARGEST_PICTURE) for field in ("tilewidth", "tileheight"))
        shift, far = node.node("tileoffset"), LARGEST_PICTURE
        tiles = {number: _details(group, folder, width * height) for number, group in _tiles_of(node)}
        _name_by_terrain_sets(node, tiles)
        return Tileset(
            self._free(node.text("name") or "tiles"),
            width,
            height,
            joined(folder, node.text("image")),
            node.text("transparentcolor"),
            node.integer("margin", most=far),
            node.integer("spacing", most=far),
            (shift.integer("x", 0, -far, far), shift.integer("y", 0, -far, far)),
            node.text("objectalignment"),
            is_fitted=node.text("tilerendersize") == "grid",
            is_plain=node.properties.get(OURS) == PLAIN,
            tiles=tiles,
        )


def _tiles_of(tileset: FieldGroup) -> list[tuple[int, FieldGroup]]:
    if isinstance(tileset.raw.get("tiles"), list):
        return [(group.integer("id", None), group) for group in tileset.nodes("tiles")]
    # Before Tiled 1.2, JSON kept the tiles and their properties in two objects keyed by tile number.
    tiles, properties = tileset.node("tiles"), tileset.node("tileproperties")
    return [
        (int(key), FieldGroup({**tiles.node(key).raw, "properties": properties.node(key).raw}, tileset.file))
        for key in {**tiles.raw, **properties.raw}
        if key.isdecimal() and len(key) < 10
    ]


def _details(tile: FieldGroup, folder: str, area: int) -> TileDetails:
    x, y, width, height = (
        tile.integer(field, most=LARGEST_PICTURE) for field in ("x", "y", "width", "height")
    )
    size = width or tile.integer("imagewidth"), height or tile.integer("imageheight")
    area = size[0] * size[1] or area or 1
    solid = sum(
        0.5 if "polygon" in group else abs(group.number("width") * group.number("height")) / area
        for group in tile.node("objectgroup").nodes("objects")
    )
    image, corner = joined(folder, tile.text("image")), (x, y) if width and height else None
    return TileDetails(tile.type_name, tile.properties, solid, "", "animation" in tile, image, size, corner)


def _name_by_terrain_sets(tileset: FieldGroup, tiles: dict[int, TileDetails]) -> None:
    def name(number: int, corners: Any, names: dict[str, str]) -> None:
        words = corners if isinstance(corners, list) else str(corners).split(",")
        if found := [names[str(word)] for word in words[:8] if str(word) in names]:
            tiles.setdefault(number, TileDetails()).painted_as = max(found, key=found.count)

    old = {str(at): group.text("name") for at, group in enumerate(tileset.nodes("terrains"))}
    for number, tile in _tiles_of(tileset) if old else ():
        name(number, tile.raw.get("terrain"), old)
    for group in tileset.nodes("wangsets"):
        names = {str(at): color.text("name") for at, color in enumerate(group.nodes("colors"), 1)}
        for tile in group.nodes("wangtiles"):
            name(tile.integer("tileid"), tile.raw.get("wangid"), names)


class GidTable:
    """Resolves the global tile ids of a map or a template to tiles."""

    def __init__(self, library: TilesetLibrary, entries: list[FieldGroup], folder: str = "") -> None:
        entries = sorted(entries, key=lambda group: group.integer("firstgid", 1))
        self._firsts = [0, *(group.integer("firstgid", 1) for group in entries)]
        self._tilesets = [library.unknown, *(library.tileset(group, folder) for group in entries)]

    def tile(self, gid: int) -> Tile:
        at = bisect_right(self._firsts, gid & TILE_BITS) - 1
        return Tile(self._tilesets[at], (gid & TILE_BITS) - self._firsts[at])
