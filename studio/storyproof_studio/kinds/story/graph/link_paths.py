"""The path that each link takes. Long links and links that loop back go round the cards in their way."""

import itertools
import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPainterPathStroker

from storyproof.kinds.story.edits.layout import COLUMN_GAP, LONGEST_LANE
from storyproof.kinds.story.edits.positions import CARD_WIDTH
from storyproof_studio.kinds.story.graph.geometry import GraphGeometry, Indexes, Mask

ARROW = 9
_CLEARANCE = 8
_CORNER = 12
# How far above or below its ends a link may stray to find a free lane.
_DETOUR = 1200
_OVERHANG = 100
_LEAST_RUN = 24
# A link that runs further across or down than this is drawn as stubs.
_FAR_ACROSS = LONGEST_LANE * (CARD_WIDTH + COLUMN_GAP) - CARD_WIDTH / 2
_FAR_DOWN = 900
# Lines that would share a lane run this far apart, on at most so many tracks.
_TRACK, _MOST_TRACKS = 7, 10
_MOST_RIVALS = 24


class _Lane(NamedTuple):
    """A height at which a link meets no card, and the limits of the gap that it lies in."""

    y: float
    top: float
    bottom: float


def curve(start: QPointF, end: QPointF, turn: float = 0.5) -> QPainterPath:
    path = QPainterPath(start)
    _bend_to(path, end, turn)
    return path


def _bend_to(path: QPainterPath, end: QPointF, turn: float = 0.5) -> None:
    """`turn` is the share of the way across at which the curve is steepest."""
    start = path.currentPosition()
    run = max(abs(end.x() - start.x()), 32)
    path.cubicTo(start + QPointF(run * turn, 0), end - QPointF(run * (1 - turn), 0), end)


def paint_arrow(painter: QPainter, tip: QPointF, color: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    painter.drawPolygon([tip, tip - QPointF(ARROW + 1, 5), tip - QPointF(ARROW + 1, -5)])


class LinkPaths:
    """Paths are found when first drawn, and kept until something moves."""

    def __init__(self, scene: GraphGeometry) -> None:
        self._scene = scene
        self._paths: dict[int, QPainterPath] = {}
        self.remeasure()

    def remeasure(self, moved: Mask | None = None, stretched: Mask | None = None) -> None:
        """Forgets the paths of the links that moved, or all. Those that a drag stretches stay lines."""
        scene = self._scene
        self._lanes: dict[int, _Lane | None] = {}
        self._paths = (
            {} if moved is None else {link: path for link, path in self._paths.items() if not moved[link]}
        )
        run = scene.to_x - scene.from_x
        self.loops_back = run < _LEAST_RUN
        self._needs_lane = self.loops_back | (run > CARD_WIDTH)
        is_far = (run > _FAR_ACROSS) | (np.abs(scene.to_y - scene.from_y) > _FAR_DOWN)
        self.is_stub = self.loops_back | is_far
        if stretched is not None:
            self.is_stub &= ~stretched
        self._long_lines = np.flatnonzero(self._needs_lane & ~self.is_stub)
        reach = np.where(self._needs_lane, _DETOUR, ARROW)
        self._left = np.minimum(scene.from_x, scene.to_x) - _OVERHANG
        self._right = np.maximum(scene.from_x, scene.to_x) + _OVERHANG
        self._top = np.minimum(scene.from_y, scene.to_y) - reach
        self._bottom = np.maximum(scene.from_y, scene.to_y) + reach

    def near(self, rect: QRectF, among: Mask | None) -> Indexes:
        across = (self._left <= rect.right()) & (self._right >= rect.left())
        found = across & (self._top <= rect.bottom()) & (self._bottom >= rect.top())
        return np.flatnonzero(found if among is None else found & among)

    def link_at(self, point: QPointF, reach: float, opened: frozenset[int]) -> int | None:
        """The line at the point. A link that has stubs counts only if it is one of those opened."""
        stroker = QPainterPathStroker()
        stroker.setWidth(2 * reach)
        near = self.near(QRectF(point, point), None).tolist()
        lines = (link for link in near if link in opened or not self.is_stub[link])
        return next((link for link in lines if stroker.createStroke(self.path(link)).contains(point)), None)

    def path(self, link: int) -> QPainterPath:
        if link not in self._paths:
            scene = self._scene
            start = QPointF(scene.from_x[link], scene.from_y[link])
            end = QPointF(scene.to_x[link] - ARROW, scene.to_y[link])
            route = self._back if self.loops_back[link] else self._onward
            path = self._paths[link] = route(link, start, end)
            box = path.controlPointRect()
            self._top[link], self._bottom[link] = box.top() - ARROW, box.bottom() + ARROW
        return self._paths[link]

    def _onward(self, link: int, start: QPointF, end: QPointF) -> QPainterPath:
        if (lane := self._lane(link)) is None:
            return curve(start, end, self._turn(link, end.y() > start.y()))
        left, right = self._span(link)
        y = self._track_in(lane, self._rivals(link))
        path = curve(start, QPointF(left, y), self._turn(link, y > start.y()))
        path.lineTo(right, y)
        _bend_to(path, end)
        return path

    def _turn(self, link: int, goes_down: bool) -> float:
        """A card's links turn one after another, the outermost first, so that they run side by side."""
        scene = self._scene
        rows = scene.ports[scene.source[link]]
        share = (scene.way[link] + 0.5) / rows - 0.5 if rows else 0
        return float(0.55 + 0.8 * (-share if goes_down else share))

    def _back(self, link: int, start: QPointF, end: QPointF) -> QPainterPath:
        lane, rivals = self._lane(link), self._rivals(link)
        assert lane
        y, aside = self._track_in(lane, rivals), _TRACK * (len(rivals) % _MOST_TRACKS)
        left, right = end.x() - 11 - aside, start.x() + 26 + aside
        corners = (right, start.y()), (right, y), (left, y), (left, end.y())
        return rounded([start, *(QPointF(*corner) for corner in corners), end])

    def _span(self, link: int) -> tuple[float, float]:
        """The left and the right end of the link's lane."""
        start, end = self._scene.from_x[link], self._scene.to_x[link]
        if self.loops_back[link]:
            return end - _OVERHANG, start + _OVERHANG
        return start + COLUMN_GAP - ARROW - 2, end - COLUMN_GAP + ARROW + 2

    def _lane(self, link: int) -> _Lane | None:
        """Gives None for a link that has no card in its way."""
        if not self._needs_lane[link]:
            return None
        if link not in self._lanes:
            scene, (left, right) = self._scene, self._span(link)
            start, end = scene.from_y[link], scene.to_y[link]
            if self.loops_back[link]:
                self._lanes[link] = self._free_lane(left, right, (start + end) / 2)
            elif scene.cards_in(QRectF(QPointF(left, start), QPointF(right, end)).normalized()).any():
                self._lanes[link] = self._free_lane(left, right, end)
            else:
                self._lanes[link] = None
        return self._lanes[link]

    def _rivals(self, link: int) -> list[int]:
        """The shorter links that may want its lane. The answer does not depend on which was drawn first."""
        scene = self._scene
        if self.is_stub[link]:
            # Stubs open together when they have a card in common.
            shares = (scene.source == scene.source[link]) | (scene.target == scene.target[link])
            found = np.flatnonzero(shares & self.is_stub & (self.loops_back == self.loops_back[link]))
        else:
            left, right = self._span(link)
            found = self._long_lines
            is_beside = (scene.from_x[found] <= right) & (scene.to_x[found] >= left)
            found = found[is_beside & (np.abs(scene.to_y[found] - scene.to_y[link]) < _FAR_DOWN)]
        if len(found) == 1:
            return []
        across, down = scene.to_x[found] - scene.from_x[found], scene.to_y[found] - scene.from_y[found]
        ranked: list[int] = found[np.argsort(np.abs(across) + np.abs(down), kind="stable")].tolist()
        return ranked[: ranked.index(link)]

    def _track_in(self, lane: _Lane, rivals: list[int]) -> float:
        """Steps aside from the lane, toward the side with more room, once for each rival that is in it."""
        theirs = filter(None, map(self._lane, rivals[-_MOST_RIVALS:]))
        taken = sum(abs(other.y - lane.y) < _TRACK for other in theirs)
        above, below = lane.y - lane.top, lane.bottom - lane.y
        tracks = int(min(max(above, below) / _TRACK + 1, _MOST_TRACKS))
        return lane.y + _TRACK * (taken % tracks) * (1 if below >= above else -1)

    def _free_lane(self, left: float, right: float, wanted: float) -> _Lane:
        """The lane nearest to `wanted` in which a line from left to right meets no card."""
        scene = self._scene
        cards = scene.cards_in(QRectF(left, wanted - _DETOUR, right - left, 2 * _DETOUR))
        order = np.argsort(scene.y[cards])
        tops = scene.y[cards][order] - _CLEARANCE
        bottoms = np.maximum.accumulate((scene.y + scene.height)[cards][order] + _CLEARANCE)
        gap_tops, gap_bottoms = np.append(-np.inf, bottoms), np.append(tops, np.inf)
        is_gap = gap_tops <= gap_bottoms
        gap_tops, gap_bottoms = gap_tops[is_gap], gap_bottoms[is_gap]
        lanes = np.clip(wanted, gap_tops, gap_bottoms)
        best = np.abs(lanes - wanted).argmin()
        if abs(lanes[best] - wanted) >= _DETOUR - _TRACK * _MOST_TRACKS:
            return _Lane(wanted, -math.inf, math.inf)
        return _Lane(float(lanes[best]), float(gap_tops[best]), float(gap_bottoms[best]))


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
