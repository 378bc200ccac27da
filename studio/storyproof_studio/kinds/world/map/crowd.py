"""The people of a run: their positions between two frames, and how they are drawn."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QPixmap

from storyproof.kinds.world.edits.shapes import nib
from storyproof.kinds.world.modules.utility import INSIDE, QUEUEING
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.playtest.frames import People
from storyproof_studio.kinds.world.map.badges import blank, paint_badge
from storyproof_studio.kinds.world.map.figures import Figures
from storyproof_studio.kinds.world.map.patterns import shade
from storyproof_studio.kinds.world.map.scene import MapScene
from storyproof_studio.kinds.world.map.terrain import image_of
from storyproof_studio.widgets.camera import Camera

# With more people than this in view, they are drawn as plain dots.
_MOST_BADGES = 1200
# In tiles.
_TALLEST = 2
_GOLDEN = 0.618034


class CrowdPositions(NamedTuple):
    """The people who are outdoors, in order of handle. `at` is x + yj, in tiles."""

    handle: Ints
    at: Ints
    blueprint: Ints


def spots_of(people: People, scene: MapScene) -> CrowdPositions:
    shown = np.flatnonzero(people.phase != INSIDE)
    shown = shown[np.argsort(people.handle[shown])]
    handle, tile = people.handle[shown], people.x[shown] + 1j * people.y[shown]
    # Each person has a small offset, so that people on one tile can be told apart.
    aside = ((handle * _GOLDEN % 1 - 0.5) + 1j * (handle * 0.7548777 % 1 - 0.5)) * 0.56
    if len(waiting := np.flatnonzero(people.phase[shown] == QUEUEING)):
        aside[waiting] = _fanned(tile[waiting], scene)
    return CrowdPositions(handle, tile + aside + 0.5 + 0.5j, people.blueprint[shown])


def _fanned(tiles: Ints, scene: MapScene) -> Ints:
    """A queue stands on one tile. It is drawn spreading away from the door."""
    doors, which, counts = np.unique(tiles, return_inverse=True, return_counts=True)
    rank = np.empty(len(tiles))
    rank[np.argsort(which, kind="stable")] = np.arange(len(tiles)) - np.repeat(
        counts.cumsum() - counts, counts
    )
    away = {
        complex(x, y): complex((x >= left + width) - (x < left), (y >= top + height) - (y < top))
        for left, top, width, height, entrances, _ in (thing.shape for thing in scene.things.values())
        for x, y in entrances
    }
    outward = np.array([away.get(door) or 1j for door in doors.tolist()])[which]
    return np.asarray(outward * np.sqrt(rank) * 0.42 * np.exp(2.2j * (rank * _GOLDEN % 1 - 0.5)))


def origins(now: CrowdPositions, before: CrowdPositions | None) -> Ints:
    """Each person's previous position. A newcomer starts at their current position."""
    if before is None or not len(before.handle):
        return now.at
    index = np.searchsorted(before.handle, now.handle).clip(max=len(before.handle) - 1)
    return np.where(before.handle[index] == now.handle, before.at[index], now.at)


def person_size(zoom: float) -> int:
    return round(min(max(zoom * 0.62, 5), 34))


@lru_cache(maxsize=256)
def _badge(icon: str, color: str, side: int, density: float) -> QPixmap:
    picture = blank(side + 2, side + 2, density)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_badge(painter, QRectF(1, 1, side, side), icon, QColor(color), is_round=True)
    return picture


def paint_people(
    painter: QPainter,
    people: CrowdPositions,
    looks: Sequence[tuple[str, str]],
    figures: Figures | None,
    camera: Camera,
    size: QSize,
) -> None:
    """`looks` has each blueprint's icon and colour, for those who have no figure."""
    side, at = person_size(camera.zoom), people.at
    x = np.rint(at.real * camera.zoom - camera.left - side / 2).astype(int)
    y = np.rint(at.imag * camera.zoom - camera.top - side / 2).astype(int)
    # A picture may stand tall above its tile.
    margin = side + (_TALLEST * camera.zoom if figures else 0)
    seen = np.flatnonzero(
        (x > -margin)
        & (x < size.width() + margin - side)
        & (y > -margin)
        & (y < size.height() + margin - side)
    )
    if figures and len(seen) <= _MOST_BADGES and side >= 7:
        drawn = figures.paint_crowd(painter, camera, people.handle[seen], people.blueprint[seen], at[seen])
        seen = np.delete(seen, drawn)
    x, y, blueprint = x[seen], y[seen], people.blueprint[seen]
    if len(x) > _MOST_BADGES or (len(x) and side < 7):
        dot = min(side, 8)
        _paint_dots(painter, x + (side - dot) // 2, y + (side - dot) // 2, blueprint, looks, dot)
        return
    density = painter.device().devicePixelRatioF()
    badges = {sort: _badge(*looks[sort], side, density) for sort in np.unique(blueprint).tolist()}
    for left, top, sort in zip((x - 1).tolist(), (y - 1).tolist(), blueprint.tolist(), strict=True):
        painter.drawPixmap(left, top, badges[sort])


def _paint_dots(
    painter: QPainter, x: Ints, y: Ints, blueprint: Ints, looks: Sequence[tuple[str, str]], side: int
) -> None:
    """Draws all the dots into one image, because a call for each would be too slow."""
    left, top = int(x.min()), int(y.min())
    pixels = np.zeros((y.max() - top + side, x.max() - left + side), np.uint32)
    corners, width = (y - top) * pixels.shape[1] + x - left, pixels.shape[1]
    for inset, by in ((0, -0.55), (1, 0.1)):
        inks = np.array([shade(QColor(color), by).rgb() for _, color in looks], np.uint32)
        down, across = nib(side - 2 * inset).nonzero()
        pixels.ravel()[corners[:, None] + (down + inset) * width + across + inset] = inks[blueprint, None]
    painter.drawImage(QPointF(left, top), image_of(pixels))
