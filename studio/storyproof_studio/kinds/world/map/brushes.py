"""The tools that paint tiles. A stroke is only shown until the button comes up, and is then one edit."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPen, QRegion

from storyproof.kinds.world.edits import shapes
from storyproof.kinds.world.edits.regions import LAYERS, Board
from storyproof.kinds.world.edits.shapes import Mask, Region
from storyproof.kinds.world.ground import Tile
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.rows import NOTHING
from storyproof_studio.kinds.world.map.badges import INK, WHITE
from storyproof_studio.kinds.world.map.tool import Tool


@lru_cache(maxsize=32)
def _nib_outline(size: int) -> QPainterPath:
    region, path = QRegion(), QPainterPath()
    for y, row in enumerate(shapes.nib(size)):
        region = region.united(QRect(int(row.argmax()), y, int(row.sum()), 1))
    path.addRegion(region)
    return path.simplified()


class Stroke(Tool):
    _board: Board | None = None
    start = last = (0, 0)
    covered: Mask

    @property
    def ink(self) -> str | None:
        return self.tool_state.holding

    @property
    def size(self) -> int:
        return self.tool_state.size

    def tiles(self, tile: Tile) -> Mask:
        """All that the stroke covers, now that it has come to this tile."""
        raise NotImplementedError

    def step_name(self, ink: str) -> str:
        return f"Paint {name_of(self.document.content, LAYERS[self.tool_state.layer], ink)}"

    def _bar(self) -> str:
        noun = "zone" if self.tool_state.layer == "zones" else "terrain"
        return self.tool_state.edit_blocker(self.tool_state.layer) or (
            "" if self.ink else f"Pick a {noun} in the palette to paint with."
        )

    def press(self, point: QPointF) -> bool:
        if self.refuses(self._bar()):
            return False
        self.start = self.last = self.view.tile_at(point)
        self.covered = np.zeros(self.view.scene.terrain.shape, bool)
        self.drag(self.start)
        return True

    def drag(self, tile: Tile) -> None:
        self.covered, self.last = self.tiles(tile), tile
        self._board = self.board(self.tool_state.layer).paint(self.covered, self.ink or NOTHING)
        self.view.preview_edit(self.view.scene.trying(self._board))

    def release(self) -> None:
        board = self._board
        self.cancel()
        if board and self.ink:
            self.document.apply(self.step_name(self.ink), board.patch())

    def cancel(self) -> None:
        self._board = None
        super().cancel()

    def paint(self, painter: QPainter, tile: Tile | None) -> str:
        if tile is None or not (self._board or self.view.scene.ground.has(*tile)):
            return ""
        camera, corner = self.view.camera, QRectF(*shapes.nib_region(tile, self.size)).topLeft()
        outline = camera.transform.map(_nib_outline(self.size).translated(corner))
        painter.strokePath(outline, QPen(WHITE, 3))
        painter.strokePath(outline, QPen(INK, 1.2))
        return self.measure() if self._board else self._bar()

    def measure(self) -> str:
        return ""


class Brush(Stroke):
    title, key, icon, tip = "Brush", "B", "brush", "Drag to paint."

    def tiles(self, tile: Tile) -> Mask:
        return self.covered | shapes.line(self.covered.shape, self.last, tile, self.size)


class LineTool(Stroke):
    title, key, icon, tip = "Line", "L", "vector-line", "Drag from one end to the other."

    def tiles(self, tile: Tile) -> Mask:
        return shapes.line(self.covered.shape, self.start, tile, self.size)

    def measure(self) -> str:
        _, _, width, height = Region.between(self.start, self.last)
        return f"{width} × {height}"


class Rectangle(LineTool):
    title, key, icon, tip = "Rectangle", "Q", "rectangle-outline", "Drag from corner to corner."

    @property
    def size(self) -> int:
        return 1

    def tiles(self, tile: Tile) -> Mask:
        border = None if self.tool_state.is_filled else 1
        return shapes.rectangle(self.covered.shape, Region.between(self.start, tile), border)


class Fill(Stroke):
    title, key, icon, tip = "Fill", "F", "format-color-fill", "Click to paint all that is joined and alike."

    @property
    def size(self) -> int:
        return 1

    def tiles(self, tile: Tile) -> Mask:
        scene = self.view.scene
        if tile != self.start:
            return self.covered
        if self.tool_state.layer == "terrain":
            return shapes.flood(tile, scene.terrain)
        return shapes.flood(tile, scene.zone, *([scene.terrain] if self.tool_state.keeps_to_terrain else []))


class Eraser(Brush):
    title, key, icon, tip = "Eraser", "E", "eraser", "Drag to rub out what is on the chosen layer."

    @property
    def ink(self) -> str:
        return NOTHING

    def step_name(self, ink: str) -> str:
        return f"Erase {self.tool_state.layer}"
