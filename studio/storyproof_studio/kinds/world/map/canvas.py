"""The map's input: mouse, wheel and keys."""

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QNativeGestureEvent, QPainter, QWheelEvent

from storyproof.kinds.world.ground import Tile
from storyproof.kinds.world.schema import is_adventure
from storyproof_studio.kinds.world.document import WorldDocument
from storyproof_studio.kinds.world.map.adventure_painter import AdventurePainter, offer_starts
from storyproof_studio.kinds.world.map.badges import paint_remark
from storyproof_studio.kinds.world.map.brushes import Brush, Eraser, Fill, LineTool, Rectangle
from storyproof_studio.kinds.world.map.click_tools import EyedropperTool, PlaceTool, PlayTool
from storyproof_studio.kinds.world.map.paste_tool import Paste
from storyproof_studio.kinds.world.map.select_tool import Select
from storyproof_studio.kinds.world.map.tool import Tool
from storyproof_studio.kinds.world.map.view import MapView
from storyproof_studio.widgets.camera import wheel_pan

TOOLS: dict[str, type[Tool]] = {
    "select": Select,
    "brush": Brush,
    "line": LineTool,
    "rectangle": Rectangle,
    "fill": Fill,
    "eraser": Eraser,
    "picker": EyedropperTool,
    "place": PlaceTool,
}
PAINTING_IS_OFF = "Painting is off while the world runs."
_ARROWS: dict[int, Tile] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_PAN_STEP = 60


class Canvas(MapView):
    # The pointer is over another tile, or has left.
    pointed = Signal()

    def __init__(self, document: WorldDocument) -> None:
        super().__init__(document)
        self.select, self._paste, self._player = Select(self), Paste(self), PlayTool(self)
        self._tools = {name: tool(self) for name, tool in TOOLS.items()} | {
            "select": self.select,
            "paste": self._paste,
        }
        self.tool: Tool = self.select
        # The sentence beside the pointer, and the tile under it.
        self.remark = ""
        self.tile: Tile | None = None
        self._is_dragging = self._is_space_held = False
        self._grip: QPointF | None = None
        self._gripped_at = QPointF()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Map canvas")
        self.tool_state.changed.connect(self._take_tool)
        self.scene_changed.connect(self._give_up)
        self.scene_changed.connect(self._take_tool)

    def may_edit(self) -> bool:
        """Cancels the current gesture. If the map cannot be edited, tells the user why."""
        self._give_up()
        return not self.tool.refuses(f"{PAINTING_IS_OFF} Shift+F5 stops it." if self.live else None)

    def paste(self) -> None:
        if not self.tool.refuses(None if self.tool_state.clip else "Copy a part of the map first."):
            self.tool_state.use("paste")
            self._paste.drag(self.tile or self.tile_at(self.middle))

    def select_all(self) -> None:
        self.tool_state.use("select")
        self.select.select(self.scene.whole)

    def turn(self) -> None:
        (self.tool if self.live or self.tool_state.tool == "place" else self.select).turn()

    def toggle_art(self) -> None:
        if not self.tool.refuses(None if self.scene.artist else "Only a map from Tiled has tileset art."):
            self.tool_state.set(has_art=not self.tool_state.has_art)

    def _take_tool(self) -> None:
        if (tool := self._player if self.live else self._tools[self.tool_state.tool]) is not self.tool:
            self._give_up()
            self.tool, self.region = tool, None
        self._show_cursor()

    def _give_up(self) -> None:
        self._is_dragging = False
        self.tool.cancel()

    def _show_cursor(self) -> None:
        is_free = self._grip is None
        idle = Qt.CursorShape.OpenHandCursor if self._is_space_held else self.tool.cursor
        self.setCursor(idle if is_free else Qt.CursorShape.ClosedHandCursor)

    def _point_at(self, point: QPointF | None) -> None:
        self.pointer, tile = point, None if point is None else self.tile_at(point)
        if tile != self.tile:
            self.tile = tile
            if tile and (self._is_dragging or self.tool is self._paste):
                self.tool.drag(tile)
            self.pointed.emit()
        self.update()

    def paint_tool(self, painter: QPainter) -> None:
        self.remark = self.tool.paint(painter, None if self._grip is not None else self.tile)
        if self.pointer is None or self._grip is not None:
            self.remark = ""
            return
        if not (self.remark or self._is_dragging or self.live):
            self.remark = self.marks.words_at(self.pointer)
        if self.remark:
            paint_remark(painter, self.remark, self.pointer, self.size())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())
        if event.button() != Qt.MouseButton.LeftButton or self._is_space_held:
            self._grip = self._gripped_at = event.position()
            self._show_cursor()
        else:
            self._is_dragging = self.tool.press(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            self.look(self.camera.panned(self._grip - event.position()))
            self._grip = event.position()
        self._point_at(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None
        self._point_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton and self._is_dragging:
            self._is_dragging = False
            self.tool.release()
        self._show_cursor()
        is_click = (
            event.button() == Qt.MouseButton.RightButton
            and (event.position() - self._gripped_at).manhattanLength() < 4
        )
        if (
            is_click
            and is_adventure(self.document.content)
            and self.tile
            and self.scene.ground.has(*self.tile)
        ):
            offer_starts(
                self, self.document.playtest, self.scene, self.tile, event.globalPosition().toPoint()
            )

    def leaveEvent(self, event: QEvent) -> None:
        if not self._is_dragging:
            self._point_at(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (by := wheel_pan(event)) is not None:
            self.look(self.camera.panned(by))
        else:
            self.zoom_by(1.0018 ** event.angleDelta().y(), event.position())
        self._point_at(event.position())

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._hold_space(True)
        elif event.key() == Qt.Key.Key_Escape:
            self._escape()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.tool is self._paste:
            self._paste.release()
        elif event.key() in _ARROWS and not self._is_dragging:
            self._arrow(*_ARROWS[event.key()])
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._hold_space(False)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._hold_space(False)

    def _hold_space(self, is_held: bool) -> None:
        self._is_space_held = is_held
        self._show_cursor()

    def _escape(self) -> None:
        """Each press cancels one thing: the stroke, then the tool, then the selection."""
        world = self.document.playtest
        if self._is_dragging:
            self._give_up()
        elif self.live:
            (world.hold if world.building else world.watch)(None)
        elif self.tool is not self.select:
            self.tool_state.use("select")
        else:
            self.select.select(None)

    def _arrow(self, across: int, down: int) -> None:
        if isinstance(self.live, AdventurePainter):
            self.live.step(across, down)
        elif self.live and self.live.drive(across, down):
            return
        elif self.tool is self._paste:
            self._paste.nudge(across, down)
        elif self.tool is self.select and (self.region or self.picked_object):
            self.select.nudge(across, down)
        else:
            self.look(self.camera.panned(QPointF(across, down) * _PAN_STEP))
