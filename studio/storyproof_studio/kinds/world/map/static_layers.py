"""The part of the map that does not move: ground, zones, grid, overlay and objects, in cached squares."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from storyproof.kinds.world.edits.regions import OBJECTS
from storyproof.kinds.world.edits.shapes import Region
from storyproof.kinds.world.paths import Ints
from storyproof_studio.kinds.world.map.art_painter import Pose
from storyproof_studio.kinds.world.map.badges import LEAST_BADGE, paint_pin, paint_thing
from storyproof_studio.kinds.world.map.patterns import shade
from storyproof_studio.kinds.world.map.scene import MapScene
from storyproof_studio.kinds.world.map.terrain import image_of, terrain_image, tint
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.camera import Camera
from storyproof_studio.widgets.tile_cache import TILE, TileCache

SHUT = QColor(20, 22, 28, 105)
_GRID_FROM = 8
_DUSK = QColor(14, 18, 34, 48)


class Style(NamedTuple):
    hidden: frozenset[str] = frozenset()
    has_grid: bool = False
    # Zones, by number.
    picked: int = 0
    shut: frozenset[int] = frozenset()
    has_art: bool = True
    # Whether an object with a picture has the dot by which it is picked up.
    has_pins: bool = True


def region_of(rect: QRectF) -> Region:
    x, y = math.floor(rect.left()), math.floor(rect.top())
    return Region(x, y, math.ceil(rect.right()) - x, math.ceil(rect.bottom()) - y)


class StaticLayers:
    def __init__(self, scene: MapScene) -> None:
        self.scene, self.style = scene, Style()
        # A pixel for each tile.
        self.wash: Ints | None = None
        self.tiles = TileCache(self.draw)

    def show(self, scene: MapScene, style: Style, wash: Ints | None) -> None:
        """Forgets only the squares that now look different."""
        old, is_alike = self.scene, style == self.style and wash is self.wash
        self.scene, self.style, self.wash = scene, style, wash
        if not is_alike or (old.looks, old.zone_colors, old.whole, old.artist) != (
            scene.looks,
            scene.zone_colors,
            scene.whole,
            scene.artist,
        ):
            self.tiles.forget()
        elif old is not scene:
            changed = (old.terrain != scene.terrain) | (old.zone != scene.zone)
            changed |= old.art is not scene.art and old.art != scene.art
            things = {*old.things.values()} ^ {*scene.things.values()}
            moved = [
                *(thing.rect for thing in things),
                *(thing.pose.bounds for thing in things if thing.pose),
            ]
            reach = max(2, scene.artist.reach if scene.artist else 0)

            def is_stale(area: QRectF) -> bool:
                near = _widened(area)
                return bool(changed[region_of(area).grown(reach).area].any()) or any(
                    map(near.intersects, moved)
                )

            self.tiles.forget_if(is_stale)

    def draw(self, painter: QPainter, area: QRectF, zoom: float) -> None:
        scene, hidden = self.scene, self.style.hidden
        camera = Camera(zoom, round(area.x() * zoom), round(area.y() * zoom))
        painter.resetTransform()
        if part := region_of(area).within(scene.terrain.shape):
            box = camera.transform.mapRect(QRectF(*part))
            self._draw_ground(painter, part, box, zoom)
        posed = self._draw_art(painter, area, camera)
        if part:
            if self.wash is not None:
                painter.drawImage(box, image_of(self.wash[part.area]))
            if self.style.has_grid and zoom >= _GRID_FROM:
                _draw_grid(painter, part, box, zoom)
            if "zones" not in hidden and scene.zone[part.area].any():
                self._draw_zones(painter, camera)
        if OBJECTS not in hidden:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            left, top, width, height = region_of(_widened(area))
            near = [
                map_object
                for map_object in scene.things.values()
                if -map_object.shape.width < map_object.shape.x - left < width
                and -map_object.shape.height < map_object.shape.y - top < height
            ]
            for thing in sorted(near, key=lambda map_object: not map_object.shape.is_solid):
                if thing.pose not in posed:
                    paint_thing(painter, thing, camera)
                elif self.style.has_pins:
                    paint_pin(painter, thing, camera)

    def _draw_art(self, painter: QPainter, area: QRectF, camera: Camera) -> set[Pose]:
        """Gives the objects' poses that have a picture."""
        scene, hidden = self.scene, self.style.hidden
        if not (scene.artist and self.style.has_art):
            return set()
        things = () if OBJECTS in hidden else scene.things.values()
        poses = {thing.pose for thing in things if thing.pose and scene.artist.has(thing.pose.tile)}
        scene.artist.draw(painter, camera, area, None if "terrain" in hidden else scene.art, poses)
        return poses

    def _draw_ground(self, painter: QPainter, part: Region, box: QRectF, zoom: float) -> None:
        if "terrain" in self.style.hidden:
            painter.fillRect(box, theme.SURFACE)
            return
        side = round(zoom * painter.device().devicePixelRatioF())
        painter.drawImage(box, terrain_image(self.scene.terrain, self.scene.looks, part, side))
        if theme.CANVAS.lightness() < 128:
            painter.fillRect(box, _DUSK)

    def _draw_zones(self, painter: QPainter, camera: Camera) -> None:
        """Pixel by pixel, so that a ragged zone costs no more than a square one."""
        scene, rim = self.scene, 1 if camera.zoom < 3 else 2
        pixels = np.arange(-rim, TILE + rim) + 0.5
        ys, xs = (np.floor((pixels + start) / camera.zoom).astype(int) for start in (camera.top, camera.left))
        present = np.unique(scene.zone[max(ys[0], 0) : ys[-1] + 1, max(xs[0], 0) : xs[-1] + 1]).tolist()
        if len(present) == 1 and scene.whole.has(xs[0], ys[0]) and scene.whole.has(xs[-1], ys[-1]):
            painter.fillRect(0, 0, TILE, TILE, self._tint(present[0]))
            return
        zone = scene.zone.take(ys, 0, mode="clip").take(xs, 1, mode="clip")
        zone[(ys < 0) | (ys >= scene.ground.height)] = 0
        zone[:, (xs < 0) | (xs >= scene.ground.width)] = 0
        own, is_edge = zone[rim:-rim, rim:-rim], np.zeros((TILE, TILE), bool)
        for y in (0, 2 * rim):
            for x in (0, 2 * rim):
                is_edge |= zone[y : y + TILE, x : x + TILE] != own
        inks = np.zeros((len(scene.zone_colors), 2), np.uint32)
        for number in filter(None, present):
            inside = self._tint(number)
            inks[number] = (
                tint(inside, inside.alphaF()),
                shade(QColor(scene.zone_colors[number]), -0.08).rgb(),
            )
        painter.drawImage(0, 0, image_of(inks.ravel().take(own * 2 + is_edge)))

    def _tint(self, zone: int) -> QColor:
        if zone in self.style.shut:
            return SHUT
        color = QColor(self.scene.zone_colors[zone])
        # An overlay's colours must stay those of its legend.
        color.setAlpha(0 if self.wash is not None else 60 if zone == self.style.picked else 26)
        return color


def _widened(area: QRectF) -> QRectF:
    """Grows an area by as much as a badge, an entrance or a shadow reaches beyond its object."""
    reach = 1 + LEAST_BADGE * area.width() / TILE
    return area.adjusted(-reach, -reach, reach, reach)


def _draw_grid(painter: QPainter, part: Region, box: QRectF, zoom: float) -> None:
    faint, tenth = QColor(0, 0, 0, 26), QColor(0, 0, 0, 64)
    for step in range(part.width):
        line = QRectF(box.x() + step * zoom, box.y(), 1, box.height())
        painter.fillRect(line, faint if (part.x + step) % 10 else tenth)
    for step in range(part.height):
        line = QRectF(box.x(), box.y() + step * zoom, box.width(), 1)
        painter.fillRect(line, faint if (part.y + step) % 10 else tenth)
