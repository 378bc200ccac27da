"""One small class for each thing that a drag on the canvas can do. Points are in the view's pixels."""

from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QMenu

from storyproof.kinds.story.edits import links
from storyproof.kinds.story.edits.nodes import added_nodes
from storyproof.kinds.story.edits.positions import CARD_FOOT, CARD_HEAD, CARD_WIDTH, shift_cards, spot_after
from storyproof.kinds.story.schema import NODES
from storyproof.model.editor_state import Position, node_title, position
from storyproof_studio.kinds.story.graph.cards import RADIUS
from storyproof_studio.kinds.story.graph.geometry import INLET
from storyproof_studio.kinds.story.graph.link_paths import curve
from storyproof_studio.kinds.story.graph.snapping import snapped
from storyproof_studio.kinds.story.graph.stubs import Stub
from storyproof_studio.kinds.story.graph.view import GraphView
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import caption

_MOST_LISTED = 30


class Gesture:
    """A gesture ends in `drop`, in `cancel`, or in `click` if the pointer never moved far."""

    def __init__(self, view: GraphView, point: QPointF) -> None:
        self.view = view
        self.scene = view.drawing.scene
        self.origin = self.point = view.camera.to_scene(point)

    def drag(self, point: QPointF) -> None:
        self.point = self.view.camera.to_scene(point)

    def click(self) -> None:
        pass

    def drop(self) -> None:
        pass

    def cancel(self) -> None:
        pass

    def paint(self, painter: QPainter) -> None:
        pass


class Pan(Gesture):
    def drag(self, point: QPointF) -> None:
        self.view.look(self.view.camera.pinning(self.origin, point))


class BoxSelect(Gesture):
    def __init__(self, view: GraphView, point: QPointF, adds: bool) -> None:
        super().__init__(view, point)
        self._kept = view.selection.nodes if adds else frozenset()

    def _caught(self) -> list[int]:
        return list(np.flatnonzero(self.scene.cards_in(QRectF(self.origin, self.point).normalized())))

    def click(self) -> None:
        self.view.selection.select(self._kept)

    def drop(self) -> None:
        self.view.selection.select(
            self._kept | {other for card in self._caught() for other in self.scene.nodes_of(card)}
        )

    def paint(self, painter: QPainter) -> None:
        caught = np.array(self._caught(), np.intp)
        self.view.drawing.paint_outlines(painter, caught, self.view.camera.zoom, theme.ACCENT, 2.2)
        tint = QColor(theme.ACCENT)
        tint.setAlpha(28)
        painter.setPen(QPen(theme.ACCENT, 0))
        painter.setBrush(tint)
        painter.drawRect(QRectF(self.origin, self.point).normalized())


class MoveCards(Gesture):
    """Drags a card, a chapter's title or a folded chapter."""

    def __init__(
        self, view: GraphView, point: QPointF, held: list[str], chapter: str | None, adds: bool
    ) -> None:
        super().__init__(view, point)
        selected, own = view.selection.nodes, frozenset(held)
        toggled = selected - own if own <= selected else selected | own
        self._on_click = (toggled, None) if adds else (own, chapter)
        if not own <= selected:
            view.selection.select(*self._on_click)
        self._cards = view.selected
        self._links = self.scene.links_touching(self._cards)
        self._stretched = self._cards[self.scene.source] != self._cards[self.scene.target]
        self._from = self.scene.x[self._cards], self.scene.y[self._cards]
        self._corner = self.scene.bounds(self.scene.mask_of(own)).topLeft()
        self._shift = 0, 0
        self._guides: list[QLineF] = []
        self._is_lifted = False

    def drag(self, point: QPointF) -> None:
        super().drag(point)
        view, scene = self.view, self.scene
        if not self._is_lifted:
            self._is_lifted = True
            view.lift(self._cards)
        shift = self.point - self.origin
        if view.snaps:
            others = scene.cards_in(view.camera.visible(view.size())) & ~self._cards
            corner, self._guides = snapped(
                self._corner + shift, scene.x[others], scene.y[others], view.camera.zoom
            )
            shift = corner - self._corner
        self._shift = round(shift.x()), round(shift.y())
        scene.x[self._cards] = self._from[0] + self._shift[0]
        scene.y[self._cards] = self._from[1] + self._shift[1]
        scene.measure_links()
        view.drawing.routes.remeasure(self._links, self._stretched)
        view.drawing.stubs.remeasure()
        view.drawing.frames.remeasure()

    def click(self) -> None:
        self.view.selection.select(*self._on_click)

    def drop(self) -> None:
        moved = [self.scene.ids[card] for card in np.flatnonzero(self._cards)]
        if not self.view.document.edit("Move", shift_cards, moved, *self._shift):
            self.cancel()

    def paint(self, painter: QPainter) -> None:
        painter.setPen(QPen(theme.HEAT, 0))
        painter.drawLines(self._guides)

    def cancel(self) -> None:
        self.view.lift(None)


class FollowStub(Gesture):
    """Goes to the other end of a stub's link, or asks which if it has several."""

    def __init__(self, view: GraphView, point: QPointF, stub: Stub) -> None:
        super().__init__(view, point)
        self._nodes = stub.nodes

    def click(self) -> None:
        view = self.view
        if len(self._nodes) == 1:
            view.selection.go_to(self._nodes[0])
            return
        menu = QMenu(view)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for node_id in self._nodes[:_MOST_LISTED]:
            title = caption(node_title(view.document.content, node_id))
            menu.addAction(title, partial(view.selection.go_to, node_id))
        if (left_out := len(self._nodes) - _MOST_LISTED) > 0:
            menu.addAction(f"and {left_out:,} more").setEnabled(False)
        view.document.changed.connect(menu.close)
        menu.popup(view.mapToGlobal(view.camera.to_view(self.point).toPoint()))


class DrawLink(Gesture):
    def __init__(self, view: GraphView, point: QPointF, card: int, port: int) -> None:
        super().__init__(view, point)
        self._node_id = self.scene.ids[card]
        self._start = self.scene.port_point(card, port)
        self._way = None if self.scene.is_adder(card, port) else view.drawing.row(self._node_id, port).path

    def click(self) -> None:
        document = self.view.document
        if self._way is None:
            self._create(spot_after(document.content, self._node_id))
        else:
            document.selection.reveal(NODES.place(self._node_id, *(self._way or ("goto",))))

    def drop(self) -> None:
        target = self.scene.card_at(self.point)
        if (self.point - self._start).manhattanLength() < 24:
            return
        if target is None:
            self._create(position(self.point.x(), self.point.y() - INLET))
        elif self.scene.is_folded[target]:
            self.view.document.notified.emit("Unfold the chapter to link to a node in it.")
        else:
            self.view.document.edit("Link", links.link, self._node_id, self._way, self.scene.ids[target])
            self.view.selection.select([self._node_id])

    def _create(self, corner: Position) -> None:
        patch = self.view.document.edit(
            "Add linked node", links.link_to_new, self._node_id, self._way, corner
        )
        for node_id in added_nodes(patch):
            self.view.selection.reveal(NODES.place(node_id, "id"))

    def paint(self, painter: QPainter) -> None:
        pen = QPen(theme.ACCENT, 2)
        pen.setCosmetic(True)
        painter.strokePath(curve(self._start, self.point), pen)
        target = self.scene.card_at(self.point)
        if target is not None:
            self.view.drawing.paint_outlines(
                painter, np.array([target]), self.view.camera.zoom, theme.ACCENT, 3
            )
        else:
            pen.setStyle(Qt.PenStyle.DashLine)
            pen.setWidthF(1)
            painter.setPen(pen)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            ghost = QRectF(self.point.x(), self.point.y() - INLET, CARD_WIDTH, CARD_HEAD + CARD_FOOT)
            painter.drawRoundedRect(ghost, RADIUS, RADIUS)
