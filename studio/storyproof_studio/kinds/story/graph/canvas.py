"""The graph's input: mouse, wheel and keys."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip

from storyproof.base.wording import listed
from storyproof.kinds.story.edits import nodes, splice
from storyproof.kinds.story.edits.positions import CARD_HEAD, CARD_ROW, CARD_WIDTH, free_spot
from storyproof.kinds.story.schema import NODES, STORY
from storyproof.model.content import Place
from storyproof.model.editor_state import CHAPTERS, Position, node_titles, position
from storyproof.model.records import Path
from storyproof_studio.kinds.story.chapters import (
    folded_chapters,
    labels_of,
    select_chapter,
    selected_chapter,
    set_folded,
)
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.graph.drawing import FULL_CARDS, TITLED_BOXES
from storyproof_studio.kinds.story.graph.geometry import INLET
from storyproof_studio.kinds.story.graph.gestures import (
    BoxSelect,
    DrawLink,
    FollowStub,
    Gesture,
    MoveCards,
    Pan,
)
from storyproof_studio.kinds.story.graph.stubs import Stub
from storyproof_studio.kinds.story.graph.view import GraphView
from storyproof_studio.widgets.camera import wheel_pan
from storyproof_studio.widgets.controls import tooltip

_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


class Canvas(GraphView):
    # Carries a position on the screen.
    menu_wanted = Signal(QPoint)
    escaped = Signal()

    def __init__(self, document: StoryDocument) -> None:
        super().__init__(document)
        self._gesture: Gesture | None = None
        self._button = Qt.MouseButton.NoButton
        self._pressed_at = self._pointer = QPointF()
        self._is_dragging = self._is_space_held = False
        # The first click of a double click may move the view or close lines, so what it met is kept.
        self._has_pressed_stub = False
        self._opened_at_press: frozenset[int] = frozenset()
        self._edge_scroll = QTimer(self, interval=16)
        self._edge_scroll.timeout.connect(self._scroll_at_edge)
        self.setAccessibleName("Story graph")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        document.changed.connect(self._abandon_gesture)
        self.selection.opened_changed.connect(self._abandon_gesture)

    def centre(self) -> Position:
        """The top left corner that would put a card in the middle of the view."""
        centre = self.camera.to_scene(self.middle)
        return position(centre.x() - CARD_WIDTH / 2, centre.y() - CARD_HEAD)

    def add_node(self, corner: Position | None = None) -> None:
        if corner is None:
            corner = free_spot(self.document.content, self.centre().x, self.centre().y)
        for node_id in nodes.added_nodes(
            self.document.edit("Add node", nodes.add_node, nodes.UNTITLED, corner)
        ):
            self.selection.reveal(NODES.place(node_id, "id"))

    def insert_node(self, node_id: str, way: Path, near: Position | None = None) -> None:
        for new in nodes.added_nodes(
            self.document.edit("Insert node", splice.insert_node, node_id, way, near)
        ):
            self.selection.reveal(NODES.place(new, "id"))

    def _held_at(self, point: QPointF) -> tuple[list[str], str | None] | None:
        """The nodes of the card or chapter title at a point, and their chapter if they form one."""
        scene = self.drawing.scene
        if (frame := self.drawing.frames.title_at(self.camera.to_scene(point), self.camera.zoom)) is not None:
            return scene.members[scene.chapters[frame]], scene.chapters[frame]
        card = self._card_at(point)
        return None if card is None else (scene.nodes_of(card), scene.folded_chapter(card))

    def _toggle_fold(self, chapter: str) -> None:
        set_folded(self.document, [chapter], chapter not in folded_chapters(self.document))

    def _add_at(self, point: QPointF) -> None:
        """Adds a node, inserting it into the link at that point if there is one."""
        scene, zoom = self.drawing.scene, self.camera.zoom
        corner = position(point.x() - CARD_WIDTH / 2, point.y() - INLET)
        link = (
            self.drawing.routes.link_at(point, 6 / zoom, self._opened_at_press)
            if zoom >= TITLED_BOXES
            else None
        )
        if link is None:
            self.add_node(corner)
        else:
            node_id = scene.ids[scene.source[link]]
            self.insert_node(node_id, self.drawing.row(node_id, int(scene.way[link])).path, corner)

    def _port_at(self, point: QPointF) -> tuple[int, int] | None:
        scene = self.drawing.scene
        port = scene.port_at(self.camera.to_scene(point)) if self.camera.zoom >= FULL_CARDS else None
        if port is None or scene.is_adder(*port):
            return port
        return None if self.drawing.row(scene.ids[port[0]], port[1]).target is None else port

    def _place_at(self, node_id: str, point: QPointF) -> Place:
        """The step whose row is at the point, or else the node's text."""
        scene, exits = self.drawing.scene, self.drawing.face(node_id).exits
        number = int(
            (self.camera.to_scene(point).y() - scene.y[scene.index[node_id]] - CARD_HEAD) // CARD_ROW
        )
        is_step = (
            self.camera.zoom >= FULL_CARDS and 0 <= number < len(exits) and exits[number].row.way is None
        )
        return NODES.place(node_id, *(exits[number].row.path if is_step else ("text_key",)))

    def _card_at(self, point: QPointF) -> int | None:
        return self.drawing.scene.card_at(self.camera.to_scene(point))

    def _stub_at(self, point: QPointF) -> Stub | None:
        return self.drawing.stub_at(self.camera.to_scene(point), self.camera.zoom)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture:
            return
        self.document.commit_requested.emit()
        point, adds = event.position(), bool(event.modifiers() & _ADDING)
        self._button, self._pressed_at, self._is_dragging = event.button(), point, False
        self._opened_at_press = frozenset(
            np.flatnonzero(self.open_links & self.drawing.routes.is_stub).tolist()
        )
        if event.button() != Qt.MouseButton.LeftButton or self._is_space_held:
            self._gesture = Pan(self, point)
        elif port := self._port_at(point):
            self._gesture = DrawLink(self, point, *port)
        elif stub := self._stub_at(point):
            self._gesture = FollowStub(self, point, stub)
        elif held := self._held_at(point):
            self._gesture = MoveCards(self, point, *held, adds)
        else:
            self._gesture = BoxSelect(self, point, adds)
        self._has_pressed_stub = isinstance(self._gesture, FollowStub)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._gesture is None:
            self.hover(self._stub_at(self._pointer))
            self._show_cursor()
        elif self._is_dragging or (self._pointer - self._pressed_at).manhattanLength() >= 5:
            self._is_dragging = True
            self._gesture.drag(self._pointer)
            if isinstance(self._gesture, Pan):
                self.setCursor(Qt.CursorShape.ClosedHandCursor)
            elif not self._edge_scroll.isActive():
                self._edge_scroll.start()
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.hover(None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != self._button or not (gesture := self._take_gesture()):
            return
        if self._is_dragging:
            gesture.drag(event.position())
            gesture.drop()
        elif event.button() == Qt.MouseButton.RightButton:
            held, chapter = self._held_at(event.position()) or ([], None)
            if not held or not self.selection.nodes.issuperset(held):
                self.selection.select(held, chapter)
            self.menu_wanted.emit(event.globalPosition().toPoint())
        else:
            gesture.click()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._abandon_gesture()
        if event.button() != Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)
        elif self._has_pressed_stub:
            return
        elif held := self._held_at(event.position()):
            if held[1] is None:
                self.selection.reveal(self._place_at(held[0][0], event.position()))
            else:
                self._toggle_fold(held[1])
        elif not self._port_at(event.position()):
            self._add_at(self.camera.to_scene(event.position()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        # The right button also pans, so its menu waits for a release without a drag.
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self.menu_wanted.emit(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (by := wheel_pan(event)) is not None:
            self.look(self.camera.panned(by))
        else:
            self.zoom_by(1.0015 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._is_space_held = True
            self._show_cursor()
        elif event.key() == Qt.Key.Key_Escape and self._gesture:
            self._abandon_gesture()
        elif event.key() == Qt.Key.Key_Escape and self.drawing.lit is not None:
            self.escaped.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.selection.select([])
        elif event.key() in _ARROWS and not self._gesture:
            self._step(*_ARROWS[event.key()])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.selection.only:
            self.selection.reveal(NODES.place(self.selection.only, "text_key"))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (
            key := selected_chapter(self.document)
        ):
            self._toggle_fold(key)
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._is_space_held = False
            self._show_cursor()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._is_space_held = False
        self._abandon_gesture()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.tip_at(QPointF(event.pos()))), self)
            return True
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)

    def tip_at(self, point: QPointF) -> str:
        if stub := self._stub_at(point):
            titles = node_titles(self.document.content, stub.nodes)
            return f"{'From' if stub.is_arrival else 'To'} {titles}. Click to go there."
        if key := (self._held_at(point) or ([], None))[1]:
            chapter = self.document.content[CHAPTERS][key]
            counts = self.drawing.counts(self.drawing.scene.chapters.index(key))
            lines = chapter.title, counts, "  ".join(labels_of(chapter)), (chapter.note or "")[:400]
            return "\n".join(filter(None, lines))
        if (card := self._card_at(point)) is None:
            return ""
        node_id = self.drawing.scene.ids[card]
        face = self.drawing.face(node_id)
        row = int((self.camera.to_scene(point).y() - self.drawing.scene.y[card] - CARD_HEAD) // CARD_ROW)
        if 0 <= row < len(face.exits) and self.camera.zoom >= FULL_CARDS:
            return "\n".join((face.exits[row].words, *(mark.meaning for mark in face.exits[row].marks)))
        problems = [
            finding.message for finding in self.document.proving.findings() if finding.node == node_id
        ]
        names = [speaker.name for speaker in face.speakers]
        speakers = [f"With {listed(names, 'and')}"] if names else []
        return "\n".join((face.title, *speakers, *(mark.meaning for mark in face.marks), *problems[:5]))

    def paint_gesture(self, painter: QPainter) -> None:
        if self._gesture and self._is_dragging:
            self._gesture.paint(painter)

    def _step(self, dx: int, dy: int) -> None:
        scene = self.drawing.scene
        if not self.selection.nodes:
            start = self.document.content.one(STORY).start_node_id
            card = scene.index.get(start, 0 if scene.ids else None)
        else:
            card = scene.neighbour(scene.index[min(self.selection.nodes)], dx, dy)
        if card is not None and (chapter := scene.folded_chapter(card)):
            select_chapter(self.document, chapter)
            self.selection.chapter_shown.emit(chapter)
        elif card is not None:
            self.selection.go_to(scene.ids[card])

    def _show_cursor(self) -> None:
        if self._is_space_held:
            self.setCursor(Qt.CursorShape.OpenHandCursor)
        elif self._port_at(self._pointer):
            self.setCursor(Qt.CursorShape.CrossCursor)
        elif self.hovered:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.unsetCursor()

    def _scroll_at_edge(self) -> None:
        def beyond(value: float, size: int) -> float:
            return max(min(value - min(max(value, 0), size), 60), -60) / 3

        push = QPointF(beyond(self._pointer.x(), self.width()), beyond(self._pointer.y(), self.height()))
        if self._gesture and not push.isNull():
            self.look(self.camera.panned(push))
            self._gesture.drag(self._pointer)

    def _take_gesture(self) -> Gesture | None:
        gesture, self._gesture = self._gesture, None
        self._edge_scroll.stop()
        self._show_cursor()
        self.update()
        return gesture

    def _abandon_gesture(self) -> None:
        if self._gesture and (gesture := self._take_gesture()):
            gesture.cancel()
