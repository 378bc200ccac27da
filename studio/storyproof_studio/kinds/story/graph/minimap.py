"""The whole graph in a corner. Stories are long ribbons, so width and height are scaled apart."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QWidget

from storyproof_studio.kinds.story.graph.view import GraphView
from storyproof_studio.widgets import theme

# A minimum area keeps a story of three cards from filling the minimap.
_LEAST_AREA = QRectF(0, 0, 2400, 1100)


class Minimap(QWidget):
    def __init__(self, view: GraphView) -> None:
        super().__init__()
        self._view = view
        self._picture: QPixmap | None = None
        self.setFixedSize(200, 92)
        self.setAccessibleName("Minimap")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        view.camera_moved.connect(self.update)
        view.selection.trail_changed.connect(self.update)
        view.scene_changed.connect(self._redraw)

    def _redraw(self) -> None:
        self._picture = None
        self.update()

    def _from_scene(self) -> QTransform:
        bounds, least = self._view.drawing.scene.bounds(), QRectF(_LEAST_AREA)
        least.moveCenter(bounds.center())
        bounds, inner = bounds.united(least), QRectF(self.rect()).adjusted(8, 8, -8, -8)
        across, down = inner.width() / bounds.width(), inner.height() / bounds.height()
        return QTransform(across, 0, 0, down, inner.x() - bounds.x() * across, inner.y() - bounds.y() * down)

    def _draw_cards(self) -> QPixmap:
        picture = QPixmap(self.size() * self.devicePixelRatioF())
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.BORDER)
            painter.setBrush(theme.WINDOW)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
            from_scene = self._from_scene()
            painter.setTransform(from_scene)
            cards = np.flatnonzero(self._view.drawing.scene.is_shown)
            self._view.drawing.paint_blocks(painter, cards, from_scene.m11())
        return picture

    def paintEvent(self, event: QPaintEvent) -> None:
        view, from_scene = self._view, self._from_scene()
        self._picture = self._picture or self._draw_cards()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            tint = QColor(theme.ACCENT)
            tint.setAlpha(30)
            painter.setPen(QPen(theme.ACCENT, 1.2))
            painter.setBrush(tint)
            frame = from_scene.mapRect(view.camera.visible(view.size())).adjusted(-1, -1, 1, 1)
            painter.drawRoundedRect(frame.intersected(QRectF(self.rect()).adjusted(2, 2, -2, -2)), 2, 2)
            current = view.drawing.scene.index.get(view.selection.trail.current or "")
            if current is not None:
                painter.setPen(QPen(theme.WINDOW, 1.5))
                painter.setBrush(theme.GOOD)
                painter.drawEllipse(from_scene.map(view.drawing.scene.rect(current).center()), 4, 4)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, y = event.position().x(), event.position().y()
        inside = QPointF(min(max(x, 0), self.width()), min(max(y, 0), self.height()))
        self._view.look(
            self._view.camera.pinning(self._from_scene().inverted()[0].map(inside), self._view.middle)
        )
