"""What floats over the map: the minimap and the legend."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QFrame, QWidget

from storyproof_studio.kinds.world.map.badges import WHITE, blank
from storyproof_studio.kinds.world.map.marks import BLUE
from storyproof_studio.kinds.world.map.run_painter import HEAT_COLORS
from storyproof_studio.kinds.world.map.terrain import image_of, tint
from storyproof_studio.kinds.world.map.view import MapView
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, clear, column, glyph, label, row

_LARGEST, _FRAME = QSize(168, 128), 4
_HEAT = (
    "Where guests have been",
    tuple(zip(HEAT_COLORS, ("Seldom", "Sometimes", "Often", "Most"), strict=True)),
)


class Minimap(QWidget):
    """The minimap is hidden while the whole map is in view."""

    def __init__(self, view: MapView) -> None:
        super().__init__()
        self._view = view
        self._picture: QPixmap | None = None
        self.setAccessibleName("Minimap")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        view.camera_moved.connect(self._follow)
        view.scene_changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        ground, self._picture = self._view.scene.ground, None
        inner = QSize(ground.width, ground.height).scaled(_LARGEST, Qt.AspectRatioMode.KeepAspectRatio)
        self.setFixedSize(inner.expandedTo(QSize(16, 16)) + QSize(2 * _FRAME, 2 * _FRAME))
        self._follow()

    def _follow(self) -> None:
        view = self._view
        self.setVisible(not view.camera.visible(view.size()).contains(QRectF(*view.scene.whole)))
        self.update()

    @property
    def _inner(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_FRAME, _FRAME, -_FRAME, -_FRAME)

    def _from_map(self) -> QTransform:
        ground, inner = self._view.scene.ground, self._inner
        return QTransform(inner.width() / ground.width, 0, 0, inner.height() / ground.height, _FRAME, _FRAME)

    def _draw(self) -> QPixmap:
        scene, picture = self._view.scene, blank(self.width(), self.height(), self.devicePixelRatioF())
        step, from_map = max(min(scene.terrain.shape) // _LARGEST.height(), 1), self._from_map()
        grounds = [tint(look.color, 1) for look in scene.looks]
        zones = [0, *(tint(zone_color, 0.3) for zone_color in scene.zone_colors[1:])]
        with QPainter(picture) as painter:
            painter.setPen(theme.BORDER)
            painter.setBrush(theme.SURFACE)
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            for inks, grid in ((grounds, scene.terrain), (zones, scene.zone)):
                painter.drawImage(self._inner, image_of(np.array(inks, np.uint32).take(grid[::step, ::step])))
            for thing in scene.things.values():
                painter.fillRect(from_map.mapRect(thing.rect).adjusted(0, 0, 1, 1), QColor(thing.color))
        return picture

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self._view
        self._picture = self._picture or self._draw()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            frame = self._from_map().mapRect(view.camera.visible(view.size())).intersected(self._inner)
            for color, width in ((WHITE, 3), (BLUE, 1)):
                painter.setPen(QPen(color, width))
                painter.drawRect(frame.toRect())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, view = event.position(), self._view
        point.setX(min(max(point.x(), 0), self.width()))
        point.setY(min(max(point.y(), 0), self.height()))
        view.look(view.camera.pinning(self._from_map().inverted()[0].map(point), view.middle))


class Legend(QFrame):
    def __init__(self, view: MapView) -> None:
        super().__init__()
        self._view = view
        self._shown: object = None
        self._box = column(margin=theme.GAP, spacing=2)
        self.setLayout(self._box)
        self.setProperty("role", "card")
        self.setAccessibleName("Legend")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setMaximumWidth(280)
        for signal in (view.overlay.changed, view.tool_state.changed, view.document.playtest.frame_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        answer, picture = self._view.overlay.answer, self._view.document.playtest.frame
        keys = (
            [(answer.title, answer.legend)]
            if answer
            else [("Working it out…", ())]
            if self._view.tool_state.overlay
            else []
        )
        keys += [_HEAT] if picture and picture.heat is not None else []
        if keys == self._shown:
            return
        self._shown = keys
        clear(self._box)
        for title, lines in keys:
            self._box.addWidget(label(title, font=theme.ui_font(0.92, bold=True), wrap=len(title) > 40))
            for look, words in lines:
                self._box.addWidget(
                    boxed(row(_sample(look), label(words, font=theme.ui_font(0.92), wrap=False), STRETCH))
                )
        self.setVisible(bool(keys))


def _sample(look: str) -> QWidget:
    if not look.startswith("#"):
        return glyph(look, theme.TEXT)
    patch = QFrame()
    patch.setFixedSize(14, 14)
    patch.setStyleSheet(f"background: {look}; border: 1px solid gray; border-radius: 3px")
    return patch
