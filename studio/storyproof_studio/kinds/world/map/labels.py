"""The names of zones, and the lines between those that lead to each other."""

from collections.abc import Collection, Iterable, Mapping

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.schema import ZONES
from storyproof.kinds.world.survey import ZoneLink
from storyproof_studio.kinds.world.map.badges import INK, WHITE, box_for, pill
from storyproof_studio.kinds.world.map.scene import MapObject, MapScene
from storyproof_studio.widgets.camera import Camera

_SAMPLES = 80
_DEEPEST = 4


def label_spots(scene: MapScene, placed: Iterable[MapObject] = ()) -> dict[str, QPointF]:
    """For each painted zone, largest first: near its middle, well inside it and clear of objects."""
    free = scene.zone.copy()
    for thing in (*scene.things.values(), *placed):
        free[thing.shape.area] = 0
    step = -(-max(free.shape) // _SAMPLES)
    coarse = free[::step, ::step]
    inner, depth = coarse, np.zeros(coarse.shape, int)
    for turn in range(_DEEPEST):
        around = np.zeros((inner.shape[0] + 2, inner.shape[1] + 2), inner.dtype)
        around[1:-1, 1:-1] = inner
        # A label is wide, so it needs room at its sides most.
        is_deep = (around[1:-1, :-2] == inner) & (around[1:-1, 2:] == inner)
        if turn % 2:
            is_deep &= (around[:-2, 1:-1] == inner) & (around[2:, 1:-1] == inner)
        inner = inner * is_deep
        depth += inner > 0
    spots, sizes = {}, np.bincount(scene.zone.ravel())
    for number in np.argsort(-sizes, kind="stable").tolist():
        if number and sizes[number]:
            ys, xs = (coarse == number).nonzero()
            if len(xs):
                best = np.argmax(depth[ys, xs] * 1000 - np.hypot(xs - xs.mean(), ys - ys.mean()))
                x, y = xs[best] * step, ys[best] * step
            else:
                y, x = np.argwhere(scene.zone == number)[sizes[number] // 2]
            spots[scene.ground.zones[number]] = QPointF(x + 0.5, y + 0.5)
    return spots


def paint_labels(
    painter: QPainter, scene: MapScene, spots: Mapping[str, QPointF], camera: Camera, shut: Collection[str]
) -> dict[str, QRectF]:
    """Returns where each label went. A label that would cover another is left out."""
    boxes: dict[str, QRectF] = {}
    density, view = (
        painter.device().devicePixelRatioF(),
        QRectF(painter.viewport()).adjusted(-120, -20, 120, 20),
    )
    for key, spot in spots.items():
        if view.contains(middle := camera.to_view(spot)):
            name, color = (
                name_of(scene.content, ZONES.name, key),
                scene.zone_colors[scene.ground.zones.index(key)],
            )
            picture = (
                pill(f"{name}, closed", color, "lock", density)
                if key in shut
                else pill(name, color, "", density)
            )
            box = box_for(picture, middle)
            if not any(map(box.intersects, boxes.values())):
                painter.drawPixmap(box.topLeft(), picture)
                boxes[key] = box
    return boxes


def paint_links(
    painter: QPainter, links: Iterable[ZoneLink], spots: Mapping[str, QPointF], camera: Camera, picked: str
) -> None:
    """Open ground joins every zone round it to every other, so a picked zone shows only its own of those."""
    for link in sorted(links, key=lambda zone_link: zone_link.is_direct):
        is_wanted = link.is_direct or picked not in spots or picked in (link.one, link.other)
        if is_wanted and link.one in spots and link.other in spots:
            line = QLineF(camera.to_view(spots[link.one]), camera.to_view(spots[link.other]))
            for pen in (
                (QPen(WHITE, 6), QPen(INK, 3)) if link.is_direct else (QPen(INK, 1, Qt.PenStyle.DashLine),)
            ):
                painter.setPen(pen)
                painter.drawLine(line)
