"""Drawing a map's art: its layers of tiles, with the objects' figures between them."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from weakref import WeakSet

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QTransform

from storyproof.kinds.world.edits.art import Piles, tiles_of
from storyproof.kinds.world.edits.shapes import Region
from storyproof.kinds.world.paths import Ints
from storyproof.model.art import ART, IMAGES, TILE_BITS, Art, Figure
from storyproof.model.content import Content
from storyproof_studio.kinds.world.map.sprites import Sprites
from storyproof_studio.kinds.world.map.terrain import image_of
from storyproof_studio.widgets.camera import Camera

# With more odd-sized tiles than this in a square, the view is so far out that each fills its cell.
_MOST_LOOSE = 700
# A tile that is off by at most `_UNSEEN` pixels fills its cell too, until tiles are `_CLOSE` pixels wide.
_UNSEEN, _CLOSE = 4, 10
_LARGEST_ATLAS = 4_000_000
_LONGEST_REACH = 64


class Pose(NamedTuple):
    """A figure on the map, measured in tiles. They sort in the order of drawing."""

    above: int
    order: int
    tile: int
    x: float
    y: float
    width: float
    height: float
    degrees: float
    # A tile's width to its height, in the art's pixels.
    aspect: float
    opacity: float
    edges: tuple[float, float, float, float] = (0, 0, 0, 0)

    @property
    def transform(self) -> QTransform:
        """From the unit square."""
        upright = QTransform().translate(self.x, self.y).scale(1, self.aspect).rotate(self.degrees)
        return upright.scale(self.width, self.height / self.aspect)

    @property
    def bounds(self) -> QRectF:
        left, top, right, bottom = self.edges
        return QRectF(QPointF(left, top), QPointF(right, bottom))


def pose_of(content: Content, figure: Figure, x: int, y: int) -> Pose | None:
    if (art := content[ART].get("")) is None:
        return None
    across, down = art.tile_width, art.tile_height
    box = x + figure.x / across, y + figure.y / down, figure.width / across, figure.height / down
    above = min(figure.above, len(art.layers))
    pose = Pose(
        above, figure.order, figure.tile, *box, figure.rotation / 100, across / down, figure.opacity / 100
    )
    unit, number = QRectF(0, 0, 1, 1), figure.tile & TILE_BITS
    for sheet in (
        sheet for sheet in art.sheets if (sheet.x or sheet.y) and 0 <= number - sheet.first < sheet.count
    ):
        unit.translate(sheet.x / sheet.width, sheet.y / sheet.height)
    bounds = pose.transform.mapRect(unit)
    return pose._replace(edges=(bounds.left(), bounds.top(), bounds.right(), bounds.bottom()))


class ArtPainter:
    """Numbers each tile that it meets as a piece. A mirrored tile is another piece, and 0 is no piece."""

    def __init__(self, art: Art, files: Mapping[str, bytes]) -> None:
        self.art, self.files, self._sprites = art, files, Sprites(art, files)
        self._pieces: dict[int, int] = {0: 0}
        # For each piece: its tile, and how far its edges are from its cell's, in tiles.
        self._tiles, self._misfits = [0], [0.0]
        self._atlas: Ints = np.zeros((0, 0, 0), np.uint32)
        self._is_lacking = np.zeros(0, bool)
        # [pile, layer], and -1 for a pile not met yet.
        self._table = np.full((0, max(len(art.layers), 1)), -1, np.int32)
        least = min(art.tile_width, art.tile_height)
        spills = (
            max(sheet.width, sheet.height) - least + max(abs(sheet.x), abs(sheet.y)) for sheet in art.sheets
        )
        self._spill = min(math.ceil(max([0, *spills]) / least), _LONGEST_REACH)
        # How many tiles away a change in one cell may show.
        self.reach = self._spill + math.ceil(
            max([0, *(max(abs(layer.x), abs(layer.y)) for layer in art.layers)]) / least
        )

    def has(self, tile: int) -> bool:
        return bool(self._piece(tile))

    def _piece(self, tile: int) -> int:
        if tile not in self._pieces:
            sheet = self._sprites.sheet(tile)
            self._pieces[tile] = len(self._tiles) if sheet else 0
            if sheet:
                self._tiles.append(tile)
                box = self._box(tile)
                self._misfits.append(
                    max(map(abs, (box.left(), box.top(), box.right() - 1, box.bottom() - 1)))
                )
        return self._pieces[tile]

    def _pieces_in(self, piles: Piles, layer: int) -> Ints:
        depth = self._table.shape[1]
        if (lacking := int(piles.max()) + 1 - len(self._table)) > 0:
            self._table = np.concatenate([self._table, np.full((lacking, depth), -1, np.int32)])
        if (pieces := self._table[:, layer][piles]).min() >= 0:
            return pieces
        for pile in np.unique(piles[pieces < 0]).tolist():
            self._table[pile] = [self._piece(tile) for tile in (tiles_of(pile) + [0] * depth)[:depth]]
        return self._table[:, layer][piles]

    def draw(
        self, painter: QPainter, camera: Camera, area: QRectF, grid: Piles | None, poses: Iterable[Pose]
    ) -> None:
        left, top, right, bottom = area.left(), area.top(), area.right(), area.bottom()
        near = sorted(
            pose
            for pose in poses
            if pose.edges[0] < right
            and pose.edges[2] > left
            and pose.edges[1] < bottom
            and pose.edges[3] > top
        )
        for at in range(len(self.art.layers) + 1):
            for pose in (pose for pose in near if pose.above == at):
                self.draw_figure(painter, camera, pose, QPointF())
            if grid is not None and at < len(self.art.layers):
                self._draw_layer(painter, camera, area, grid, at)
                painter.setOpacity(1)

    def draw_figure(self, painter: QPainter, camera: Camera, pose: Pose, shift: QPointF) -> None:
        scale = camera.zoom * painter.device().devicePixelRatioF()
        picture = self._sprites.scaled(
            pose.tile, math.ceil(pose.width * scale), math.ceil(pose.height * scale)
        )
        sheet = self._sprites.sheet(pose.tile)
        assert sheet
        painter.save()
        painter.setOpacity(painter.opacity() * pose.opacity)
        painter.setTransform(
            pose.transform * QTransform.fromTranslate(shift.x(), shift.y()) * camera.transform
        )
        painter.drawImage(QRectF(sheet.x / sheet.width, sheet.y / sheet.height, 1, 1), picture)
        painter.restore()

    def _draw_layer(self, painter: QPainter, camera: Camera, area: QRectF, grid: Piles, at: int) -> None:
        art, layer = self.art, self.art.layers[at]
        shift = QPointF(layer.x / art.tile_width, layer.y / art.tile_height)
        seen = area.translated(-shift).toAlignedRect()
        own = Region(seen.x(), seen.y(), seen.width(), seen.height())
        if not (wide := own.grown(self._spill).within(grid.shape)):
            return
        if not (pieces := self._pieces_in(grid[wide.area], at)).any():
            return
        painter.setOpacity(layer.opacity / 100)
        to_view = QTransform.fromTranslate(shift.x(), shift.y()) * camera.transform
        scale = camera.zoom * painter.device().devicePixelRatioF()
        loose = self._take_loose(pieces, camera.zoom)
        if part := own.within(grid.shape):
            cells = pieces[part._replace(x=part.x - wide.x, y=part.y - wide.y).area]
            if cells.any():
                pixels = self._laid(cells, max(round(scale), 1))
                painter.drawImage(to_view.mapRect(QRectF(*part)), image_of(pixels))
        drawn, zoom = {}, camera.zoom
        for y, x, piece in loose:
            if piece not in drawn:
                box = self._box(self._tiles[piece])
                picture = self._sprites.scaled(
                    self._tiles[piece], round(box.width() * scale), round(box.height() * scale)
                )
                drawn[piece] = to_view.mapRect(box.translated(wide.x, wide.y)), picture
            box, picture = drawn[piece]
            painter.drawImage(box.translated(x * zoom, y * zoom), picture)

    def _take_loose(self, pieces: Ints, zoom: float) -> list[tuple[int, int, int]]:
        """Removes and returns the pieces that must be drawn one by one, as (y, x, piece)."""
        is_loose = np.array(self._misfits) * zoom > min(_UNSEEN, max(_CLOSE - zoom, 0))
        if not is_loose.any():
            return []
        ys, xs = is_loose[pieces].nonzero()
        if len(xs) > _MOST_LOOSE:
            return []
        loose = list(zip(ys.tolist(), xs.tolist(), pieces[ys, xs].tolist(), strict=True))
        pieces[ys, xs] = 0
        return loose

    def _laid(self, cells: Ints, side: int) -> Ints:
        """The atlas has room for every piece, or if that is too large, only for those in these cells."""
        tiles, square = self._tiles, self._sprites.square
        if len(tiles) * side * side > _LARGEST_ATLAS:
            used, cells = np.unique(cells, return_inverse=True)
            blank = np.zeros((side, side), np.uint32)
            atlas = np.array([square(tiles[tile], side) if tile else blank for tile in used.tolist()])
        else:
            if self._atlas.shape[:2] != (len(tiles), side):
                self._atlas = np.zeros((len(tiles), side, side), np.uint32)
                self._is_lacking = np.arange(len(tiles)) > 0
            atlas = self._atlas
            for piece in np.unique(cells[self._is_lacking[cells]]).tolist():
                atlas[piece], self._is_lacking[piece] = square(tiles[piece], side), False
        return atlas.take(cells, 0).swapaxes(1, 2).reshape(len(cells) * side, -1)

    def _box(self, tile: int) -> QRectF:
        """From the top left corner of its cell."""
        sheet, across, down = self._sprites.sheet(tile), self.art.tile_width, self.art.tile_height
        assert sheet
        width, height = self._sprites.size(tile, sheet)
        return QRectF(sheet.x / across, 1 + (sheet.y - height) / down, width / across, height / down)


_at_work: WeakSet[ArtPainter] = WeakSet()


def art_painter_for(content: Content) -> ArtPainter | None:
    """Reuses one painter, with its cached sprites, for as long as the art is unchanged."""
    art, files = content[ART].get(""), content[IMAGES]
    if art is None:
        return None
    if not (
        artist := next(
            (painter for painter in _at_work if painter.art is art and painter.files is files), None
        )
    ):
        _at_work.add(artist := ArtPainter(art, files))
    return artist
