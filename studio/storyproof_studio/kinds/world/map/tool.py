"""What every tool has, and the ghost of an object that several of them show."""

from typing import ClassVar

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from storyproof.kinds.world.edits.painting import refusal
from storyproof.kinds.world.edits.regions import Board, covered_by
from storyproof.kinds.world.edits.shapes import Region
from storyproof.kinds.world.ground import Tile
from storyproof.kinds.world.schema import Placement
from storyproof_studio.kinds.world.map.badges import box_of, paint_outline, paint_thing
from storyproof_studio.kinds.world.map.marks import BLUE, RED
from storyproof_studio.kinds.world.map.scene import thing_of
from storyproof_studio.kinds.world.map.view import MapView


class Tool:
    """`drag` and `release` follow only a `press` that gave True."""

    title: ClassVar[str]
    key: ClassVar[str]
    icon: ClassVar[str]
    tip: ClassVar[str]
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, view: MapView) -> None:
        self.view, self.tool_state, self.document = view, view.tool_state, view.document

    def press(self, point: QPointF) -> bool:
        return False

    def drag(self, tile: Tile) -> None:
        pass

    def release(self) -> None:
        pass

    def cancel(self) -> None:
        self.view.preview_edit(None)

    def turn(self) -> None:
        self.tool_state.set(turns=(self.tool_state.turns + 1) % 4)

    def paint(self, painter: QPainter, tile: Tile | None) -> str:
        """`tile` is under the pointer. Returns the hint to show there, if any."""
        return ""

    def board(self, *layers: str) -> Board:
        return Board(self.view.scene.content, self.view.scene.ground, layers)

    def refuses(self, why: str | None) -> bool:
        if why:
            self.document.notified.emit(why)
        return bool(why)

    def centred(self, blueprint: str, tile: Tile) -> Placement:
        placed = Placement(blueprint=blueprint, x=0, y=0, turns=self.tool_state.turns)
        size = covered_by(self.view.scene.content, placed)
        return placed.edited(x=tile[0] - (size.width - 1) // 2, y=tile[1] - (size.height - 1) // 2)

    def paint_ghost(self, painter: QPainter, placed: Placement, moved: str | None = None) -> str:
        """Returns why the object cannot stand there, if it cannot."""
        scene, camera = self.view.scene, self.view.camera
        thing, why = thing_of(scene.content, placed), refusal(scene.content, scene.ground, placed, moved)
        painter.setOpacity(0.75)
        paint_thing(painter, thing._replace(color=RED.name()) if why else thing, camera)
        painter.setOpacity(1)
        paint_outline(painter, box_of(thing, camera), RED if why else BLUE)
        return why or ""

    def paint_region(self, painter: QPainter, region: Region) -> None:
        box = self.view.camera.transform.mapRect(QRectF(*region))
        painter.fillRect(box.toRect(), QColor(255, 255, 255, 36))
        paint_outline(painter, box, BLUE)
