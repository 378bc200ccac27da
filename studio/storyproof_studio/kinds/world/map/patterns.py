"""How each sort of ground looks, drawn from its colour alone on a tile one unit wide."""

from collections.abc import Callable
from random import Random

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF


def shade(color: QColor, by: float) -> QColor:
    """Towards white above 0, and towards black below."""
    goal, share = (1.0 if by > 0 else 0.0), abs(by)
    red, green, blue = (
        channel + (goal - channel) * share for channel in (color.redF(), color.greenF(), color.blueF())
    )
    return QColor.fromRgbF(red, green, blue)


def _stroke(painter: QPainter, color: QColor, width: float) -> None:
    painter.setPen(QPen(color, width, c=Qt.PenCapStyle.RoundCap))
    painter.setBrush(Qt.BrushStyle.NoBrush)


def _fill(painter: QPainter, color: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)


def _spot(chance: Random, margin: float) -> QPointF:
    return QPointF(chance.uniform(margin, 1 - margin), chance.uniform(margin, 1 - margin))


def _grass(painter: QPainter, color: QColor, chance: Random) -> None:
    for by in (-0.17, 0.2)[: chance.choice((1, 1, 2))]:
        root = _spot(chance, 0.22)
        _stroke(painter, shade(color, by), 0.04)
        for lean, height in ((-0.1, 0.12), (0, 0.18), (0.1, 0.13)):
            painter.drawLine(root + QPointF(lean / 3, 0), root + QPointF(lean, -height))


def _sand(painter: QPainter, color: QColor, chance: Random) -> None:
    for by in (-0.18, -0.1, -0.14, -0.1, 0.45, 0.35):
        _fill(painter, shade(color, by))
        radius = chance.uniform(0.02, 0.04)
        painter.drawEllipse(_spot(chance, 0.06), radius, radius)


def _water(painter: QPainter, color: QColor, chance: Random) -> None:
    wave = QPainterPath(start := QPointF(chance.uniform(0.05, 0.35), chance.uniform(0.15, 0.75)))
    for crest in (0, 0.28):
        wave.quadTo(start + QPointF(crest + 0.14, 0.16), start + QPointF(crest + 0.28, 0))
    _stroke(painter, shade(color, chance.choice((0.4, 0.22, 0.12, -0.08))), 0.045)
    painter.drawPath(wave)


def _paving(painter: QPainter, color: QColor, chance: Random) -> None:
    painter.fillRect(QRectF(0, 0, 1, 1), shade(color, -0.11))
    for x, y in ((0, 0), (0.5, 0), (0, 0.5), (0.5, 0.5)):
        _fill(painter, shade(color, chance.uniform(-0.03, 0.14)))
        painter.drawRoundedRect(QRectF(x + 0.02, y + 0.02, 0.46, 0.46), 0.07, 0.07)


def _planks(painter: QPainter, color: QColor, chance: Random) -> None:
    for board, by in enumerate((0.06, -0.03, 0.02)):
        painter.fillRect(QRectF(0, board / 3, 1, 1 / 3), shade(color, by))
        painter.fillRect(QRectF(0, board / 3, 1, 0.035), shade(color, -0.24))
        if chance.random() < 0.4:
            painter.fillRect(QRectF(chance.uniform(0.1, 0.9), board / 3, 0.035, 1 / 3), shade(color, -0.24))


def _rock(painter: QPainter, color: QColor, chance: Random) -> None:
    for size in (0.2, chance.uniform(0.26, 0.38)):
        middle = _spot(chance, size)
        peak, left, foot, right = (
            middle + QPointF(x + chance.uniform(-0.15, 0.15), y) * size
            for x, y in ((0, -0.9), (-0.85, 0.6), (0.15, 0.85), (0.85, 0.55))
        )
        for side, by in ((left, 0.2), (right, -0.2)):
            _fill(painter, shade(color, by))
            painter.drawPolygon(QPolygonF([peak, side, foot]))


def _trees(painter: QPainter, color: QColor, chance: Random) -> None:
    middle, radius = _spot(chance, 0.43), chance.uniform(0.31, 0.39)
    crown = chance.uniform(-0.24, -0.1)
    for shift, size, by in ((0.05, 1, -0.42), (-0.02, 1, crown), (-0.1, 0.55, crown + 0.16)):
        _fill(painter, shade(color, by))
        painter.drawEllipse(middle + QPointF(shift, shift), radius * size, radius * size)


def _snow(painter: QPainter, color: QColor, chance: Random) -> None:
    cold, middle = shade(color, -0.1), _spot(chance, 0.25)
    cold.setBlue(min(cold.blue() + 18, 255))
    _stroke(painter, cold, 0.035)
    if chance.random() < 0.6:
        painter.drawArc(QRectF(middle.x() - 0.22, middle.y(), 0.44, 0.24), 25 * 16, 130 * 16)
        return
    for x, y in ((0, 0.11), (0.095, 0.055), (0.095, -0.055)):
        painter.drawLine(QLineF(middle - QPointF(x, y), middle + QPointF(x, y)))


def _bricks(painter: QPainter, color: QColor, chance: Random) -> None:
    painter.fillRect(QRectF(0, 0, 1, 1), shade(color, 0.38))
    for course in range(4):
        for x in (-0.25, 0.25, 0.75) if course % 2 else (0, 0.5):
            # A brick that two tiles share is the same in both.
            by = chance.uniform(-0.18, 0.04) if 0 <= x <= 0.5 else -0.06
            painter.fillRect(QRectF(x + 0.02, course / 4 + 0.02, 0.46, 0.21), shade(color, by))


def _void(painter: QPainter, color: QColor, chance: Random) -> None:
    for corner in (0, 0.5):
        painter.fillRect(QRectF(corner, corner, 0.5, 0.5), shade(color, -0.08))


VOID = "void"
# Each spills a little over the edge of those before it.
NATURAL = ("water", "sand", "plain", "grass", "snow", "trees", "rock")
PATTERNS: dict[str, Callable[[QPainter, QColor, Random], None]] = {
    "grass": _grass,
    "sand": _sand,
    "water": _water,
    "paving": _paving,
    "planks": _planks,
    "rock": _rock,
    "trees": _trees,
    "snow": _snow,
    "bricks": _bricks,
    VOID: _void,
}
