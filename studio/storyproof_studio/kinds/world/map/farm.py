"""A farm on the map: its crops, its vehicles' tools, the weather and the night."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from storyproof.kinds.world.farming.schema import CROPS, WEATHERS
from storyproof.kinds.world.modules.farming.fields import DEAD, GROWING_STAGES, RIPE, SEED, SPROUT, STUBBLE
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.playtest.farm_status import Farm, VehicleStatus
from storyproof.kinds.world.playtest.frames import Frame
from storyproof.model.content import STRINGS, Content
from storyproof_studio.kinds.world.map.badges import INK, WHITE, paint_badge, paint_outline, pill, square
from storyproof_studio.kinds.world.map.marks import BLUE
from storyproof_studio.kinds.world.map.patterns import shade
from storyproof_studio.kinds.world.map.scene import known_color
from storyproof_studio.kinds.world.map.static_layers import region_of
from storyproof_studio.kinds.world.map.terrain import image_of, tint
from storyproof_studio.widgets.camera import Camera

WEATHER_ICONS = {
    "clear": "weather-sunny",
    "cloud": "weather-cloudy",
    "rain": "weather-rainy",
    "storm": "weather-lightning-rainy",
    "snow": "weather-snowy",
    "fog": "weather-fog",
}
_VEILS = {
    "cloud": QColor(70, 78, 92, 30),
    "rain": QColor(48, 66, 96, 44),
    "storm": QColor(24, 28, 52, 80),
    "snow": QColor(235, 242, 255, 50),
    "fog": QColor(232, 236, 240, 100),
}
_DROPS = {"rain": 160, "storm": 340, "snow": 220}
_NIGHT, _DARKEST = QColor(10, 16, 58), 110
_SHOOT, _LEAF, _STRAW, _ROT, _TILLED = map(QColor, ("#a5dc62", "#3f9a3a", "#cbb787", "#3d3430", "#3a2614"))
# In pixels a tile: from here, plants are drawn one by one.
_PLANTS_FROM = 8
_LEAST_VEHICLE = 20


def _mixed(one: QColor, other: QColor, share: float) -> QColor:
    return QColor(*(round(a + (b - a) * share) for a, b in zip(one.getRgb(), other.getRgb(), strict=True)))  # type: ignore[call-overload]


def stage_color(crop: str, stage: int) -> QColor:
    """From shoots through leaf to the crop's own colour."""
    grown = (stage - SPROUT) / GROWING_STAGES
    if stage < SPROUT:
        return {STUBBLE: _STRAW, DEAD: _ROT}.get(stage, _TILLED)
    return (
        _mixed(_SHOOT, _LEAF, 2 * grown)
        if grown <= 0.5
        else _mixed(_LEAF, QColor(crop), (2 * grown - 1) ** 2)
    )


def _cover(stage: int) -> float:
    return (0, 0.6, 0.7, 0.42)[stage] if stage < SPROUT else 0.45 + 0.5 * (stage - SPROUT) / GROWING_STAGES


@lru_cache(maxsize=512)
def _plants(crop: str, stage: int, side: int) -> Ints:
    """One tile, [y, x]."""
    pixels, color = np.zeros((side, side), np.uint32), stage_color(crop, stage)
    if not stage:
        return pixels
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(tint(color, _cover(stage) * 0.6))
    height = 0.14 if stage <= SEED else 0.14 + 0.3 * (stage - SPROUT) / GROWING_STAGES
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(side, side)
        for x, y in ((0.25, 0.47), (0.75, 0.47), (0.25, 0.97), (0.75, 0.97)):
            painter.setPen(QPen(shade(color, -0.3 if stage in (STUBBLE, RIPE) else 0.1), max(0.06, 1 / side)))
            for lean in (-0.4, 0, 0.4) if stage > SEED else (0,) if stage == STUBBLE else (-1, 1):
                painter.drawLine(QPointF(x, y), QPointF(x + lean * height, y - height * (stage != SEED)))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(shade(color, 0.25))
            if stage == RIPE:
                painter.drawEllipse(QPointF(x, y - height + 0.12), 0.09, 0.14)
    return np.frombuffer(image.constBits(), np.uint32).reshape(side, side).copy()


def darkness(hour: int, minute: int) -> float:
    """0 by day and 1 by night, with two hours of dawn and of dusk."""
    return min(max((abs(hour + minute / 60 - 13) - 6.5) / 2, 0), 1)


class FarmPainter:
    def __init__(self, content: Content) -> None:
        self._colors = ["#000000", *(known_color(crop.color) for _, crop in sorted(content[CROPS].items()))]
        self._inks = np.array(
            [
                [tint(stage_color(color, stage), _cover(stage)) for stage in range(RIPE + 1)]
                for color in self._colors
            ],
            np.uint32,
        )

    def paint_crops(self, painter: QPainter, farm: Farm, camera: Camera, size: QSize) -> None:
        if farm.stage is None or farm.crop is None:
            return
        if part := region_of(camera.visible(size)).within(farm.stage.shape):
            looks = farm.crop[part.area].astype(np.int16) * (RIPE + 1) + farm.stage[part.area]
            box = camera.transform.mapRect(QRectF(*part))
            if camera.zoom < _PLANTS_FROM:
                painter.drawImage(box, image_of(self._inks.take(looks)))
            else:
                self._paint_plants(painter, looks, box.topLeft(), camera.zoom)

    def _paint_plants(self, painter: QPainter, looks: Ints, corner: QPointF, zoom: float) -> None:
        side, present = round(zoom), np.bincount(looks.ravel()).nonzero()[0]
        if not (present % (RIPE + 1)).any():
            return
        atlas = np.array(
            [_plants(self._colors[crop // (RIPE + 1)], crop % (RIPE + 1), side) for crop in present.tolist()]
        )
        # A row of a tile's pixels is taken as one item, which is several times quicker.
        lines = (present.searchsorted(looks) * side)[:, None, :] + np.arange(side)[:, None]
        pixels = atlas.reshape(-1, side).take(lines, axis=0).reshape(len(looks) * side, -1)
        painter.drawImage(corner, image_of(pixels))

    def paint_sky(
        self, painter: QPainter, content: Content, frame: Frame, ground: QRectF, size: QSize
    ) -> None:
        assert frame.farm
        weather, figures = content[WEATHERS].get(frame.farm.weather or ""), frame.figures
        looks, box = (
            weather.looks if weather else "clear",
            ground.intersected(QRectF(0, 0, size.width(), size.height())),
        )
        # They are combined into one overlay, because each covers the whole view.
        dark, veil = darkness(figures["hour"], figures["minute"]), _VEILS.get(looks, QColor(0, 0, 0, 0))
        if alpha := round(veil.alpha() + dark * (_DARKEST - veil.alpha() / 3)):
            veil = _mixed(veil, _NIGHT, dark * _DARKEST / (dark * _DARKEST + veil.alpha()))
            veil.setAlpha(alpha)
            painter.fillRect(box.toRect(), veil)
        if count := round(_DROPS.get(looks, 0) * box.width() * box.height() / 600_000):
            _paint_drops(painter, box, count, frame.tick, looks == "snow")
        name = f"{content[STRINGS].get(weather.name_key, '')}, " if weather else ""
        sign = "weather-night" if looks == "clear" and dark > 0.5 else WEATHER_ICONS[looks]
        density = painter.device().devicePixelRatioF()
        painter.drawPixmap(8, 8, pill(f"{name}{figures['temperature']} °C", INK.name(), sign, density))


def _paint_drops(painter: QPainter, box: QRectF, count: int, tick: int, is_snow: bool) -> None:
    """They fall with the ticks, and so hang still while the run is paused."""
    number = np.arange(count)
    fallen = (number * 0.7548777 + tick * (0.004 if is_snow else 0.027) * (1 + number % 3 / 4)) % 1
    xs, ys = box.x() + (number * 0.5698403 % 1) * (box.width() - 3), box.y() + fallen * (box.height() - 12)
    ink = QColor(255, 255, 255, 220) if is_snow else QColor(214, 230, 255, 170)
    for x, y in zip(xs.astype(int).tolist(), ys.astype(int).tolist(), strict=True):
        painter.fillRect(x, y, *((3, 3) if is_snow else (1, 11)), ink)


def vehicle_size(zoom: float) -> float:
    return min(max(zoom * 1.3, _LEAST_VEHICLE), 64)


def paint_vehicle(
    painter: QPainter,
    at: QPointF,
    vehicle: VehicleStatus,
    look: tuple[str, str],
    camera: Camera,
    is_watched: bool,
    has_badge: bool,
) -> None:
    middle, side, color = camera.to_view(at), vehicle_size(camera.zoom), QColor(look[1])
    if is_watched and vehicle.target:
        painter.setPen(QPen(BLUE, 2, Qt.PenStyle.DashLine))
        painter.drawLine(middle, camera.to_view(QPointF(*vehicle.target) + QPointF(0.5, 0.5)))
    if vehicle.crop or vehicle.is_reaping:
        offset = (vehicle.width % 2 - 1) * camera.zoom / 2
        reach = square(middle + QPointF(offset, offset), vehicle.width * camera.zoom)
        paint_outline(painter, reach, color, 1)
    angle = (vehicle.facing - 1) * math.pi / 2
    ahead = QPointF(math.cos(angle), math.sin(angle)) * side
    aside = QPointF(-ahead.y(), ahead.x()) * 0.3
    painter.setPen(QPen(WHITE, 1))
    painter.setBrush(color)
    painter.drawPolygon(
        QPolygonF([middle + ahead * 0.82, middle + ahead * 0.4 + aside, middle + ahead * 0.4 - aside])
    )
    if has_badge:
        paint_badge(painter, square(middle, side), look[0], color, is_round=True)
    if is_watched:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(BLUE, 2.5))
        painter.drawEllipse(middle, side / 2 + 3, side / 2 + 3)
