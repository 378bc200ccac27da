"""The still part of a canvas, kept as square pictures so that a frame is a few copies."""

import math
import time
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter, QPixmap, QPolygonF

from storyproof_studio.widgets import theme
from storyproof_studio.widgets.camera import Camera

TILE = 256
_GRID = 32
_SPARE_TILES = 120


class TileCache:
    def __init__(self, draw: Callable[[QPainter, QRectF, float], None]) -> None:
        self._draw = draw
        self._tiles: dict[tuple[int, int], QPixmap] = {}
        self._zoom = self._density = 1.0
        # The tiles of earlier zoom levels, with the areas that they show.
        self._former: list[tuple[QRectF, QPixmap]] = []

    def forget(self, rect: QRectF | None = None) -> None:
        """Drops the tiles that show any part of a rectangle of the scene, or all tiles."""
        self.forget_if(lambda area: rect is None or area.intersects(rect))

    def renew(self) -> None:
        """Marks tiles as stale. Each stays in view until there is time to draw it again."""
        self._former += [(self._area(*key), tile) for key, tile in self._tiles.items()]
        self._tiles = {}

    def forget_if(self, is_stale: Callable[[QRectF], bool]) -> None:
        self._tiles = {key: tile for key, tile in self._tiles.items() if not is_stale(self._area(*key))}
        self._former = [cache for cache in self._former if not is_stale(cache[0])]

    def paint(
        self, painter: QPainter, camera: Camera, size: QSize, may_stretch: bool, seconds: float = math.inf
    ) -> bool:
        """With `may_stretch`, tiles of another zoom are scaled instead of being drawn again. Without, they
        are replaced for so many seconds. Gives False if another frame is needed for the rest."""
        density, deadline = painter.device().devicePixelRatioF(), time.monotonic() + seconds
        if (camera.zoom, density) != (self._zoom, self._density):
            self.renew()
            self._zoom, self._density = camera.zoom, density
        if self._former:
            self._paint_stretched(painter, camera, size)
            if may_stretch:
                return True
        columns = range(camera.left // TILE, (camera.left + size.width()) // TILE + 1)
        rows = range(camera.top // TILE, (camera.top + size.height()) // TILE + 1)
        known, is_whole = len(self._tiles), True
        for key in ((column, row) for column in columns for row in rows):
            is_late = self._former and len(self._tiles) > known and time.monotonic() > deadline
            if is_late and key not in self._tiles:
                is_whole = False
                continue
            # Putting it back makes it the most recently used.
            tile = self._tiles[key] = self._tiles.pop(key) if key in self._tiles else self._render(*key)
            painter.drawPixmap(key[0] * TILE - camera.left, key[1] * TILE - camera.top, tile)
        if not is_whole:
            return False
        while len(self._tiles) > len(columns) * len(rows) + _SPARE_TILES:
            del self._tiles[next(iter(self._tiles))]
        self._former = []
        return True

    def _paint_stretched(self, painter: QPainter, camera: Camera, size: QSize) -> None:
        painter.fillRect(0, 0, size.width(), size.height(), theme.CANVAS)
        visible = camera.visible(size)
        for area, tile in self._former:
            if area.intersects(visible):
                painter.drawPixmap(camera.transform.mapRect(area).toAlignedRect(), tile)

    def _area(self, column: int, row: int) -> QRectF:
        side = TILE / self._zoom
        return QRectF(column * side, row * side, side, side)

    def _render(self, column: int, row: int) -> QPixmap:
        side = math.ceil(TILE * self._density)
        tile = QPixmap(side, side)
        tile.setDevicePixelRatio(self._density)
        tile.fill(theme.CANVAS)
        with QPainter(tile) as painter:
            # The dots keep their spacing at any zoom. They are there to show that the view is moving.
            steps = range(0, TILE, _GRID)
            painter.setPen(theme.BORDER)
            painter.drawPoints(QPolygonF([QPointF(x, y) for x in steps for y in steps]))
            painter.setTransform(Camera(self._zoom, column * TILE, row * TILE).transform)
            self._draw(painter, self._area(column, row), self._zoom)
        return tile
