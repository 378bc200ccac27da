"""Roofs, badges and words on the map. Everything here is measured in the view's pixels."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QIcon, QPainter, QPen, QPixmap, QPolygonF

from storyproof_studio.kinds.world.map.patterns import shade
from storyproof_studio.kinds.world.map.scene import MapObject
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.camera import Camera
from storyproof_studio.widgets.glyphs import Glyph

LEAST_BADGE = 14
WHITE, INK = QColor("#ffffff"), QColor("#22252b")
_SHADOW = QColor(0, 0, 0, 60)
_WRAPPED = Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextWordWrap.value


@lru_cache(maxsize=16)
def map_font(pixels: int) -> QFont:
    font = theme.ui_font(bold=True)
    font.setPixelSize(pixels)
    return font


@lru_cache(maxsize=512)
def _glyph(name: str, color: str, pixels: int) -> QPixmap:
    picture: QPixmap = QIcon(Glyph(name, QColor(color))).pixmap(QSize(pixels, pixels), 1)
    return picture


def paint_glyph(painter: QPainter, name: str, color: QColor, middle: QPointF, size: float) -> None:
    side = round(size)
    picture = _glyph(name, color.name(), round(side * painter.device().devicePixelRatioF()))
    painter.drawPixmap(round(middle.x() - side / 2), round(middle.y() - side / 2), side, side, picture)


def ink_on(color: QColor) -> QColor:
    return INK if 0.3 * color.redF() + 0.59 * color.greenF() + 0.11 * color.blueF() > 0.68 else WHITE


def square(middle: QPointF, side: float) -> QRectF:
    return QRectF(middle.x() - side / 2, middle.y() - side / 2, side, side)


def blank(width: float, height: float, density: float) -> QPixmap:
    picture = QPixmap(round(width * density), round(height * density))
    picture.setDevicePixelRatio(density)
    picture.fill(Qt.GlobalColor.transparent)
    return picture


def paint_badge(painter: QPainter, box: QRectF, icon: str, color: QColor, is_round: bool) -> None:
    side = box.width()
    radius = side / 2 if is_round else side / 4
    painter.setPen(QPen(WHITE, max(1, side / 16)))
    painter.setBrush(color)
    painter.drawRoundedRect(box, radius, radius)
    if icon and side >= 11:
        paint_glyph(painter, icon, ink_on(color), box.center(), side * 0.72)


def paint_outline(painter: QPainter, box: QRectF, color: QColor, width: float = 2) -> None:
    """Edged with white, so that it shows on any ground. Filled strips are far faster than a wide pen."""
    box = QRectF(box.toRect())
    for ink, inner, outer in ((WHITE, -1, width + 1), (color, 0, width)):
        edge, thick = box.adjusted(-outer, -outer, outer, outer), outer - inner
        for x in (edge.left(), edge.right() - thick):
            painter.fillRect(QRectF(x, edge.top(), thick, edge.height()), ink)
        for y in (edge.top(), edge.bottom() - thick):
            painter.fillRect(QRectF(edge.left(), y, edge.width(), thick), ink)


def box_of(thing: MapObject, camera: Camera) -> QRectF:
    box = camera.transform.mapRect(thing.rect)
    # From afar, people would hide the buildings.
    least = 5 if thing.walks and camera.zoom < 4 else LEAST_BADGE
    return box if thing.shape.is_solid else square(box.center(), max(camera.zoom * 0.92, least))


def paint_thing(painter: QPainter, thing: MapObject, camera: Camera) -> None:
    box, color = box_of(thing, camera), QColor(thing.color)
    if not thing.shape.is_solid:
        paint_badge(painter, box, thing.icon, color, thing.walks)
    elif camera.zoom < 4:
        painter.fillRect(box, shade(color, -0.45))
        painter.fillRect(box.adjusted(0.8, 0.8, -0.8, -0.8), color)
    else:
        _paint_entrances(painter, thing, camera)
        _paint_roof(painter, box, color, camera.zoom)
        _paint_sign(painter, box, thing, camera.zoom)


def paint_pin(painter: QPainter, thing: MapObject, camera: Camera) -> None:
    """Marks where an object stands, for an object that has its own picture."""
    box, color = box_of(thing, camera), QColor(thing.color)
    if thing.shape.is_solid:
        _paint_entrances(painter, thing, camera)
        paint_outline(painter, box, color, 1)
    else:
        paint_badge(painter, square(box.center(), min(max(camera.zoom / 4, 5), 9)), "", color, is_round=True)


def _paint_roof(painter: QPainter, box: QRectF, color: QColor, zoom: float) -> None:
    gap, radius = zoom / 16, min(zoom / 4, 9)
    roof = box.adjusted(gap, gap, -gap, -gap)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_SHADOW)
    painter.drawRoundedRect(roof.translated(gap, gap * 2), radius, radius)
    painter.setPen(QPen(shade(color, -0.42), 1))
    painter.setBrush(shade(color, -0.2))
    painter.drawRoundedRect(roof, radius, radius)
    painter.setPen(QPen(shade(color, 0.25), 1))
    painter.setBrush(color)
    painter.drawRoundedRect(
        roof.adjusted(gap * 1.5, gap * 1.2, -gap * 1.5, -gap * 3), radius * 0.7, radius * 0.7
    )


def _paint_sign(painter: QPainter, box: QRectF, thing: MapObject, zoom: float) -> None:
    room, ink = box.adjusted(zoom / 6, zoom / 8, -zoom / 6, -zoom / 4), ink_on(QColor(thing.color))
    size = min(room.width() * 0.85, room.height() * 0.85, max(zoom * 1.1, 22))
    font = map_font(11 if zoom < 36 else 13)
    words = QFontMetrics(font).boundingRect(QRect(0, 0, int(room.width()), 999), _WRAPPED, thing.name)
    if words.width() <= room.width() and words.height() + 13 <= room.height():
        size = min(size, room.height() - words.height())
        top = room.center().y() - (size + words.height()) / 2
        painter.setFont(font)
        painter.setPen(ink)
        painter.drawText(QRectF(room.x(), top + size, room.width(), words.height()), _WRAPPED, thing.name)
        paint_glyph(painter, thing.icon, ink, QPointF(room.center().x(), top + size / 2), size)
    elif size >= 8:
        paint_glyph(painter, thing.icon, ink, room.center(), size)


def _paint_entrances(painter: QPainter, thing: MapObject, camera: Camera) -> None:
    shape = thing.shape
    painter.setPen(QPen(shade(QColor(thing.color), -0.42), max(1, camera.zoom / 20)))
    painter.setBrush(WHITE)
    for x, y in shape.entrances:
        inward = QPointF(
            (x < shape.x) - (x >= shape.x + shape.width), (y < shape.y) - (y >= shape.y + shape.height)
        )
        middle, aside = QPointF(x + 0.5, y + 0.5), QPointF(inward.y(), inward.x()) * 0.3
        corners = (middle + inward * 0.42, middle - inward * 0.02 + aside, middle - inward * 0.02 - aside)
        painter.drawPolygon(QPolygonF([camera.to_view(point) for point in corners]))


@lru_cache(maxsize=512)
def pill(text: str, color: str, icon: str, density: float, pixels: int = 12) -> QPixmap:
    """A few words on a coloured ground."""
    metrics, ink = QFontMetrics(map_font(pixels)), ink_on(QColor(color))
    text = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, 200)
    height, indent = pixels + 8, pixels + 2 if icon else 0
    box = QRectF(0.5, 0.5, metrics.horizontalAdvance(text) + indent + pixels + 1, height - 1)
    picture = blank(box.width() + 1, height, density)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(WHITE)
        painter.setBrush(QColor(color))
        painter.drawRoundedRect(box, height / 2, height / 2)
        if icon:
            paint_glyph(painter, icon, ink, QPointF(pixels, height / 2), pixels + 1)
        painter.setFont(map_font(pixels))
        painter.setPen(ink)
        painter.drawText(box.adjusted(indent, 0, 0, 0), Qt.AlignmentFlag.AlignCenter, text)
    return picture


def box_for(picture: QPixmap, middle: QPointF) -> QRectF:
    box = QRectF(QPointF(), picture.deviceIndependentSize())
    box.moveCenter(middle)
    return QRectF(box.topLeft().toPoint(), box.size())


def paint_remark(painter: QPainter, text: str, near: QPointF, within: QSize) -> None:
    """A sentence beside the pointer."""
    painter.setFont(theme.ui_font(0.95))
    flags = Qt.TextFlag.TextWordWrap.value
    box = QRectF(painter.fontMetrics().boundingRect(QRect(0, 0, 300, 400), flags, text)).adjusted(
        0, 0, 18, 12
    )
    is_low = near.y() + 28 + box.height() > within.height()
    box.moveTo(
        round(max(min(near.x() + 14, within.width() - box.width() - 4), 4)) + 0.5,
        round(near.y() - box.height() - 20 if is_low else near.y() + 24) + 0.5,
    )
    painter.setPen(theme.FAINT)
    painter.setBrush(theme.SURFACE)
    painter.drawRoundedRect(box, 6, 6)
    painter.setPen(theme.TEXT)
    painter.drawText(box.adjusted(8, 6, -8, -4), flags, text)
