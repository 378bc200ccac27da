"""The path that each link takes. Long links and links that loop back go round the cards in their way."""

import itertools
import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPainterPathStroker

from storyproof.kinds.story.edits.layout import COLUMN_GAP
from storyproof.kinds.story.edits.positions import CARD_WIDTH
from storyproof_studio.kinds.story.graph.geometry import GraphGeometry, Indexes, Mask

ARROW = 9
_CLEARANCE = 11
_CORNER = 12
# How far above or below its ends a link may stray to find a free lane.
_DETOUR = 1200
_OVERHANG = 70
_LEAST_RUN = 24


def curve(start: QPointF, end: QPointF) -> QPainterPath:
    path = QPainterPath(start)
    _bend_to(path, end)
    return path


def _bend_to(path: QPainterPath, end: QPointF) -> None:
    start = path.currentPosition()
    pull = QPointF(max(abs(end.x() - start.x()) / 2, 16), 0)
    path.cubicTo(start + pull, end - pull, end)


class LinkPaths:
    """Paths are found when first drawn, and kept until something moves."""

    def __init__(self, scene: GraphGeometry) -> None:
        self._scene = scene
        self._paths: dict[int, QPainterPath] = {}
        self.remeasure()

    def remeasure(self, moved: Mask | None = None) -> None:
        """Forgets the paths of the links that moved, or all."""
        scene = self._scene
        self._paths = (
            {} if moved is None else {link: path for link, path in self._paths.items() if not moved[link]}
        )
        run = scene.to_x - scene.from_x
        self.loops_back = run < _LEAST_RUN
        reach = np.where(self.loops_back | (run > CARD_WIDTH), _DETOUR, ARROW)
        self._left = np.minimum(scene.from_x, scene.to_x) - _OVERHANG
        self._right = np.maximum(scene.from_x, scene.to_x) + _OVERHANG
        self._top = np.minimum(scene.from_y, scene.to_y) - reach
        self._bottom = np.maximum(scene.from_y, scene.to_y) + reach

    def near(self, rect: QRectF, among: Mask | None) -> Indexes:
        across = (self._left <= rect.right()) & (self._right >= rect.left())
        found = across & (self._top <= rect.bottom()) & (self._bottom >= rect.top())
        return np.flatnonzero(found if among is None else found & among)

    def link_at(self, point: QPointF, reach: float) -> int | None:
        stroker = QPainterPathStroker()
        stroker.setWidth(2 * reach)
        near = self.near(QRectF(point, point), None).tolist()
        return next((link for link in near if stroker.createStroke(self.path(link)).contains(point)), None)

    def path(self, link: int) -> QPainterPath:
        if link not in self._paths:
            scene = self._scene
            start = QPointF(scene.from_x[link], scene.from_y[link])
            end = QPointF(scene.to_x[link] - ARROW, scene.to_y[link])
            route = self._back if self.loops_back[link] else self._onward
            path = self._paths[link] = route(start, end, int(scene.target[link]))
            box = path.controlPointRect()
            self._top[link], self._bottom[link] = box.top() - ARROW, box.bottom() + ARROW
        return self._paths[link]

    def _onward(self, start: QPointF, end: QPointF, target: int) -> QPainterPath:
        if end.x() - start.x() <= CARD_WIDTH:
            return curve(start, end)
        left, right = start.x() + COLUMN_GAP - _CLEARANCE, end.x() - COLUMN_GAP + 2 * _CLEARANCE
        if not self._scene.cards_in(
            QRectF(QPointF(left, start.y()), QPointF(right, end.y())).normalized()
        ).any():
            return curve(start, end)
        # Links to one card ask for the same lane, and so run together.
        lane = self._free_lane(left, right, end.y(), target)
        path = curve(start, QPointF(left, lane))
        path.lineTo(right, lane)
        _bend_to(path, end)
        return path

    def _back(self, start: QPointF, end: QPointF, target: int) -> QPainterPath:
        stub = 18 + 7 * (target % 4)
        left, right = end.x() - stub, start.x() + stub
        lane = self._free_lane(left, right, (start.y() + end.y()) / 2, target)
        corners = (right, start.y()), (right, lane), (left, lane), (left, end.y())
        return rounded([start, *(QPointF(*corner) for corner in corners), end])

    def _free_lane(self, left: float, right: float, wanted: float, target: int) -> float:
        """The height nearest to `wanted` at which a line from left to right meets no card."""
        scene = self._scene
        cards = scene.cards_in(QRectF(left, wanted - _DETOUR, right - left, 2 * _DETOUR))
        order = np.argsort(scene.y[cards])
        tops = scene.y[cards][order] - _CLEARANCE
        bottoms = np.maximum.accumulate((scene.y + scene.height)[cards][order] + _CLEARANCE)
        gap_tops, gap_bottoms = np.append(-np.inf, bottoms), np.append(tops, np.inf)
        is_gap = gap_tops <= gap_bottoms
        gap_tops, gap_bottoms = gap_tops[is_gap], gap_bottoms[is_gap]
        # Lanes to different cards keep a little apart, where the gap has room.
        inset = np.minimum(6 * (target % 4), (gap_bottoms - gap_tops) / 2)
        lanes = np.clip(wanted, gap_tops + inset, gap_bottoms - inset)
        lane = float(lanes[np.abs(lanes - wanted).argmin()])
        return lane if abs(lane - wanted) < _DETOUR else wanted


def rounded(points: list[QPointF]) -> QPainterPath:
    def toward(corner: QPointF, other: QPointF) -> QPointF:
        step = other - corner
        length = math.hypot(step.x(), step.y())
        return corner + step * (min(_CORNER, length / 2) / length) if length else corner

    path = QPainterPath(points[0])
    for (before, corner), after in zip(itertools.pairwise(points), points[2:], strict=False):
        path.lineTo(toward(corner, before))
        path.quadTo(corner, toward(corner, after))
    path.lineTo(points[-1])
    return path
