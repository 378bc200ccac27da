"""Paints a run on the map. It only reads the frames."""

import time
from collections import Counter

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from storyproof.kinds.world.ground import Ground
from storyproof.kinds.world.modules.routes import DIRECTIONS
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.playtest.frames import Frame, People, Signal, Site
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, Placement
from storyproof.model.art import FIGURES
from storyproof.model.content import Content
from storyproof_studio.kinds.world.map.art_painter import Pose
from storyproof_studio.kinds.world.map.badges import INK, WHITE, box_for, box_of, paint_outline, pill
from storyproof_studio.kinds.world.map.crowd import (
    CrowdPositions,
    origins,
    paint_people,
    person_size,
    spots_of,
)
from storyproof_studio.kinds.world.map.farm import FarmPainter, paint_vehicle, vehicle_size
from storyproof_studio.kinds.world.map.figures import Figures
from storyproof_studio.kinds.world.map.marks import BLUE, RED
from storyproof_studio.kinds.world.map.scene import MapScene, known_color
from storyproof_studio.kinds.world.map.static_layers import SHUT, region_of
from storyproof_studio.kinds.world.map.terrain import image_of, tint
from storyproof_studio.kinds.world.session import WorldSession
from storyproof_studio.widgets.camera import Camera
from storyproof_studio.widgets.icons import known_icon

HEAT_COLORS = ("#ffe14d", "#ff9a1f", "#e8401c", "#8f0a4a")
_HEAT_INKS = np.array(
    [0, *(tint(color, 0.5 + 0.11 * step) for step, color in enumerate(HEAT_COLORS))], np.uint32
)
_SIGNAL_SECONDS, _MOST_SIGNALS = 0.9, 60
_DIRTY = 50
# In pixels a tile. Further out, words would bury the map.
_WORDS_FROM = 7
# Further out, a vehicle's picture would be a speck, so it has its badge.
_PICTURES_FROM = 10


class RunPainter:
    """Paints one run, from its first frame on. Its scene has each site under the site's handle."""

    def __init__(self, world: WorldSession, frame: Frame) -> None:
        self._world, self.frame = world, frame
        self.scene = MapScene.of(world.content, Ground(world.content))
        self._farm = FarmPainter(world.content)
        self._made_from: object = None
        self._figured: Content | None = None
        self.has_art = True
        self._signals: list[tuple[float, Signal]] = []
        self._heat: Ints | None = None
        self._read_sites(frame)
        self._spots = self.spots_of(frame.people)
        self._from = self._spots.at

    def show(self, frame: Frame) -> None:
        self._read_sites(frame)
        if frame is self.frame:
            return
        last, self.frame, self._heat = self.frame, frame, None
        before, self._spots = self._spots, self.spots_of(frame.people)
        if (previous := self._world.previous) is not last:
            before = self.spots_of(previous.people) if previous else self._spots
        self._from = origins(self._spots, before)
        now, totals = time.monotonic(), Counter[Signal]()
        for signal in frame.signals:
            totals[signal._replace(amount=0)] += signal.amount
        # A tile shows one at a time, because at high speed they would smear.
        recent = {signal._replace(amount=0) for at, signal in self._signals if now - at < _SIGNAL_SECONDS / 2}
        new = [
            (now, signal._replace(amount=amount)) for signal, amount in totals.items() if signal not in recent
        ]
        self._signals = [*self._signals, *new][-_MOST_SIGNALS:]

    def spots_of(self, people: People) -> CrowdPositions:
        spots = spots_of(people, self.scene)
        # A vehicle keeps to the middle of its tile.
        middles = np.floor(spots.at.real) + 1j * np.floor(spots.at.imag) + 0.5 + 0.5j
        return spots._replace(at=np.where(self._are_vehicles(spots), middles, spots.at))

    def _are_vehicles(self, spots: CrowdPositions) -> Ints:
        return np.isin(spots.handle, list(self.frame.farm.vehicles) if self.frame.farm else [])

    def _read_sites(self, frame: Frame) -> None:
        content = self._world.content
        if content is not self._figured:
            self._figured, self._figures = content, Figures(content)
        if (made_from := (content, [site[:5] for site in frame.sites])) != self._made_from:
            self._made_from = made_from
            placed = {
                str(site.handle): Placement(blueprint=site.blueprint, x=site.x, y=site.y, turns=site.turns)
                for site in frame.sites
            }
            figures = {
                str(site.handle): figure for site in frame.sites if (figure := self._figures.of_site(site))
            }
            shown = Content({**content.tables, PLACEMENTS.name: placed, FIGURES.name: figures})
            self.scene = MapScene.of(shown, self.scene.ground)
            self._looks = [
                (known_icon(blueprint.icon), known_color(blueprint.color))
                for _, blueprint in sorted(content[BLUEPRINTS].items())
            ]

    @property
    def shut_zones(self) -> frozenset[str]:
        return self.frame.closed_zones | self.frame.resting_zones

    @property
    def is_moving(self) -> bool:
        now = time.monotonic()
        self._signals = [signal for signal in self._signals if now - signal[0] < _SIGNAL_SECONDS]
        return bool(self._signals) or self._progress() < 1

    def _progress(self) -> float:
        return min((time.monotonic() - self._world.frame_time) / self._world.interval, 1)

    def positions(self) -> Ints:
        return np.asarray(self._from + (self._spots.at - self._from) * self._progress())

    def handle_at(self, point: QPointF, zoom: float) -> int | None:
        """The nearest person who is under the point, or else the site."""
        away = np.abs(self.positions() - complex(point.x(), point.y()))
        away = (
            away * zoom - np.where(self._are_vehicles(self._spots), vehicle_size(zoom), person_size(zoom)) / 2
        )
        if len(away) and away.min() <= 3:
            return int(self._spots.handle[away.argmin()])
        site = self.scene.thing_at(point)
        return None if site is None else int(site)

    def paint(self, painter: QPainter, camera: Camera, size: QSize) -> None:
        self.paint_land(painter, camera, size)
        self._paint_heat(painter, camera, size)
        at, on_foot = self.positions(), ~self._are_vehicles(self._spots)
        people = CrowdPositions(self._spots.handle[on_foot], at[on_foot], self._spots.blueprint[on_foot])
        figures = self._figures if self.has_art and self.scene.artist else None
        paint_people(painter, people, self._looks, figures, camera, size)
        self._paint_watched(painter, at, camera)
        visible = region_of(camera.visible(size)).grown(8)
        for site in self.frame.sites:
            if visible.has(site.x, site.y) and self.scene.content[BLUEPRINTS][site.blueprint].building:
                self._paint_state(painter, site, camera)
        now = time.monotonic()
        for began, signal in self._signals:
            if visible.has(signal.x, signal.y):
                _paint_signal(painter, signal, min((now - began) / _SIGNAL_SECONDS, 1), camera)
        painter.setOpacity(1)

    def paint_land(self, painter: QPainter, camera: Camera, size: QSize) -> None:
        """Its crops and its sky, if it has any."""
        if farm := self.frame.farm:
            self._farm.paint_crops(painter, farm, camera, size)
            ground = camera.transform.mapRect(QRectF(*self.scene.whole))
            self._farm.paint_sky(painter, self.scene.content, self.frame, ground, size)
            if tile := self._world.tile:
                paint_outline(painter, camera.transform.mapRect(QRectF(*tile, 1, 1)), BLUE)

    def paint_over_labels(self, painter: QPainter, camera: Camera) -> None:
        """Paints the vehicles over the labels, because a zone's name would hide one in a small yard."""
        if not (farm := self.frame.farm):
            return
        spots, at = self._spots, self.positions()
        for index in self._are_vehicles(spots).nonzero()[0].tolist():
            handle, look = int(spots.handle[index]), self._looks[spots.blueprint[index]]
            middle = QPointF(at[index].real, at[index].imag)
            vehicle, is_watched = farm.vehicles[handle], handle == self._world.watched
            pose = (
                self._pose_of(handle, int(spots.blueprint[index])) if camera.zoom >= _PICTURES_FROM else None
            )
            paint_vehicle(painter, middle, vehicle, look, camera, is_watched, has_badge=pose is None)
            if pose:
                self._figures.paint(painter, camera, pose, at[index])

    def _pose_of(self, handle: int, blueprint: int) -> Pose | None:
        return self._figures.of_walker(handle, blueprint) if self.has_art else None

    def drive(self, across: int, down: int) -> bool:
        """False unless a vehicle is being watched."""
        world, person = self._world, self.frame.watched
        if not (person and self.frame.farm and world.watched in self.frame.farm.vehicles):
            return False
        if not world.is_behind:
            direction = DIRECTIONS[1 + down if down else 2 - across]
            world.command("drive", entity=person.placement or person.handle, direction=direction)
        return True

    def _paint_heat(self, painter: QPainter, camera: Camera, size: QSize) -> None:
        heat = self.frame.heat
        if heat is not None and (part := region_of(camera.visible(size)).within(heat.shape)):
            if self._heat is None:
                # The square root keeps one busy doorway from outshining everything else.
                shares = np.sqrt(heat.astype(np.float32) / max(int(heat.max()), 1))
                self._heat = _HEAT_INKS.take(
                    np.ceil(np.sqrt(shares) * len(HEAT_COLORS)).astype(np.uint8), mode="clip"
                )
            painter.drawImage(camera.transform.mapRect(QRectF(*part)), image_of(self._heat[part.area]))

    def _paint_state(self, painter: QPainter, site: Site, camera: Camera) -> None:
        box, is_shut = box_of(self.scene.things[str(site.handle)], camera), site.is_closed or not site.room
        if is_shut:
            painter.fillRect(box.toRect(), SHUT)
        if camera.zoom < _WORDS_FROM:
            return
        is_unstaffed = site.hitch is not None and site.hitch.cause == "staff"
        notes = [
            *([("No staff" if is_unstaffed else "Closed", RED.name(), "lock")] if is_shut else []),
            *([("Dirty", "#7a5a2e", "broom")] if site.dirt >= _DIRTY else []),
            *([(f"{site.queue:,}", INK.name(), "human-queue")] if site.queue else []),
        ]
        # Not on the side where the queue stands.
        is_below = any(y < site.y for _, y in self.scene.things[str(site.handle)].shape.entrances)
        edge, away = (box.bottom(), 1) if is_below else (box.top(), -1)
        for number, (words, color, icon) in enumerate(notes):
            frame = pill(words, color, icon, painter.device().devicePixelRatioF(), 10)
            middle = QPointF(box.center().x(), edge + away * (5 + 18 * number))
            painter.drawPixmap(box_for(frame, middle).topLeft(), frame)

    def _paint_watched(self, painter: QPainter, at: Ints, camera: Camera) -> None:
        handle, person = self._world.watched, self.frame.watched
        if site := self.scene.things.get(str(handle)):
            paint_outline(painter, box_of(site, camera), BLUE)
        if (
            person is None
            or person.handle != handle
            or self.scene.content[BLUEPRINTS][person.blueprint].vehicle
        ):
            return
        points = [QPointF(x + 0.5, y + 0.5) for x, y in person.path]
        for spot in at[self._spots.handle == handle].tolist():
            points[0] = QPointF(spot.real, spot.imag)
        path, radius = camera.transform.map(QPolygonF(points)), person_size(camera.zoom) / 2 + 4
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for color, width in ((WHITE, 4.5), (BLUE, 2.5)):
            painter.setPen(QPen(color, width))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.drawPolyline(path)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.drawEllipse(path.first(), radius, radius)


def _paint_signal(painter: QPainter, signal: Signal, age: float, camera: Camera) -> None:
    middle, density = (
        camera.to_view(QPointF(signal.x + 0.5, signal.y + 0.5)),
        painter.device().devicePixelRatioF(),
    )
    painter.setOpacity(min(2 - 2 * age, 1))
    color = {"paid": "#1a7d4b", "gave_up": RED.name()}.get(signal.kind, BLUE.name())
    if signal.kind == "built" or camera.zoom < _WORDS_FROM:
        radius = 3 + age * (max(camera.zoom * 3, 30) if signal.kind == "built" else 7)
        painter.setPen(QColor(color))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(middle, radius, radius)
    elif signal.kind == "gave_up" or signal.amount:
        frame = pill(f"+{signal.amount:,}" if signal.amount else "Gave up", color, "", density, 10)
        painter.drawPixmap(box_for(frame, middle - QPointF(0, 8 + 22 * age)).topLeft(), frame)
