"""Which part of the scene is in view."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QTransform, QWheelEvent

LEAST_ZOOM, MOST_ZOOM = 0.0005, 2.0


@dataclass(frozen=True)
class Camera:
    zoom: float = 1.0
    # The view's top left corner, in whole zoomed pixels so that cached tiles land on the pixel grid.
    left: int = 0
    top: int = 0
    most_zoom: float = MOST_ZOOM

    @property
    def transform(self) -> QTransform:
        return QTransform(self.zoom, 0, 0, self.zoom, -self.left, -self.top)

    def to_scene(self, point: QPointF) -> QPointF:
        return QPointF(point.x() + self.left, point.y() + self.top) / self.zoom

    def to_view(self, point: QPointF) -> QPointF:
        return self.transform.map(point)

    def visible(self, size: QSize) -> QRectF:
        return QRectF(self.to_scene(QPointF()), self.to_scene(QPointF(size.width(), size.height())))

    def panned(self, by: QPointF) -> "Camera":
        return replace(self, left=self.left + round(by.x()), top=self.top + round(by.y()))

    def pinning(self, in_scene: QPointF, in_view: QPointF, zoom: float | None = None) -> "Camera":
        """The camera that puts a point of the scene at a point of the view."""
        zoom = min(max(zoom or self.zoom, LEAST_ZOOM), self.most_zoom)
        corner = in_scene * zoom - in_view
        return Camera(zoom, round(corner.x()), round(corner.y()), self.most_zoom)


def wheel_pan(event: QWheelEvent) -> QPointF | None:
    """How far a wheel or a touchpad moves the view. None if it zooms."""
    is_touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase
    turn = QPointF(event.pixelDelta() if is_touchpad else event.angleDelta())
    if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
        return QPointF(-turn.x() - turn.y(), 0)
    if turn.x() or (is_touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier):
        return -turn
    return None
