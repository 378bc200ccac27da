"""An adventure on the map: its actors, its fog of war, and the player's input."""

import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QMenu, QWidget

from storyproof.kinds.world.ground import Tile
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.playtest.adventure_status import CharacterSheet
from storyproof.kinds.world.playtest.frames import Frame, People
from storyproof.kinds.world.schema import BLUEPRINTS, ZONES
from storyproof_studio.kinds.world.map.badges import LEAST_BADGE, WHITE, paint_badge, square
from storyproof_studio.kinds.world.map.crowd import CrowdPositions
from storyproof_studio.kinds.world.map.marks import BLUE, RED
from storyproof_studio.kinds.world.map.run_painter import RunPainter
from storyproof_studio.kinds.world.map.scene import MapScene
from storyproof_studio.kinds.world.map.static_layers import region_of
from storyproof_studio.kinds.world.map.terrain import image_of, tint
from storyproof_studio.kinds.world.session import WorldSession
from storyproof_studio.widgets.camera import Camera
from storyproof_studio.widgets.controls import caption

_NIGHT = "#14161c"
_SECONDS_A_STEP, _LONGEST_WALK = 0.04, 0.7
_DIRECTIONS = {(0, -1): "north", (1, 0): "east", (0, 1): "south", (-1, 0): "west"}


class AdventurePainter(RunPainter):
    @property
    def character(self) -> CharacterSheet:
        assert self.frame.adventure
        return self.frame.adventure

    def spots_of(self, people: People) -> CrowdPositions:
        """Each actor stands in the middle of its tile, unless it shares the tile."""
        order = np.argsort(people.handle)
        tile = people.x[order] + 1j * people.y[order]
        _, which, counts = np.unique(tile, return_inverse=True, return_counts=True)
        aside = 0.25 * np.exp(2.4j * people.handle[order]) * (counts[which] > 1)
        return CrowdPositions(people.handle[order], tile + aside + 0.5 + 0.5j, people.blueprint[order])

    def _read_sites(self, frame: Frame) -> None:
        if self._world.hides_unseen and (character := frame.adventure):
            frame = replace(
                frame, sites=tuple(site for site in frame.sites if site.handle in character.spotted)
            )
        super()._read_sites(frame)

    def _progress(self) -> float:
        seconds = min(_SECONDS_A_STEP * max(len(self.character.walked), 2), _LONGEST_WALK)
        return min((time.monotonic() - self._world.frame_time) / seconds, 1)

    def positions(self) -> Ints:
        at, walked, progress = super().positions(), self.character.walked, self._progress()
        if len(walked) > 1 and progress < 1:
            step, part = divmod(progress * (len(walked) - 1), 1)
            last, following = (complex(*tile) for tile in walked[int(step) :][:2])
            at[self._spots.handle == self.character.player.handle] = (
                last + (following - last) * part + 0.5 + 0.5j
            )
        return at

    def paint(self, painter: QPainter, camera: Camera, size: QSize) -> None:
        character, is_secret = self.character, self._world.hides_unseen
        self.paint_land(painter, camera, size)
        if part := region_of(camera.visible(size)).within(character.known.shape):
            inks = np.array([tint(_NIGHT, 1 if is_secret else 0.5), tint(_NIGHT, 0.22), 0], np.uint32)
            painter.drawImage(
                camera.transform.mapRect(QRectF(*part)), image_of(inks[character.known[part.area]])
            )

    def paint_over_labels(self, painter: QPainter, camera: Camera) -> None:
        """Paints the actors over the labels, because a zone's name would hide an actor in a small room."""
        character, is_secret = self.character, self._world.hides_unseen
        rings = dict.fromkeys(character.foes.values(), RED) | {self._world.watched: BLUE}
        side, spots = max(camera.zoom * 0.92, LEAST_BADGE), self._spots
        actors = zip(
            spots.handle.tolist(), self.positions().tolist(), spots.at.tolist(), spots.blueprint, strict=True
        )
        # From the back to the front, and the player over anyone on the same row.
        in_order = sorted(actors, key=lambda actor: (int(actor[2].imag), actor[0] == character.player.handle))
        for handle, at, goal, blueprint in in_order:
            is_seen = character.known[int(goal.imag), int(goal.real)] > 1
            box = square(camera.to_view(QPointF(at.real, at.imag)), side)
            painter.setOpacity(1 if is_seen else 0 if is_secret else 0.65)
            ring = WHITE if handle == character.player.handle else rings.get(handle)
            if pose := self._pose_of(handle, blueprint):
                # A picture's ring lies flat on the ground under its feet.
                _paint_ring(painter, box.adjusted(0, side * 0.72, 0, side * 0.08), ring)
                self._figures.paint(painter, camera, pose, at)
            else:
                icon, color = self._looks[blueprint]
                paint_badge(painter, box, icon, QColor(color), is_round=True)
                _paint_ring(painter, box.adjusted(-2.5, -2.5, 2.5, 2.5), ring)
        painter.setOpacity(1)
        if character.thoughts and character.thoughts.noticed:
            x, y = character.thoughts.noticed[1]
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(BLUE, 2, Qt.PenStyle.DashLine))
            painter.drawRect(camera.transform.mapRect(QRectF(x, y, 1, 1)).adjusted(-3, -3, 3, 3))

    def labelled(self, spots: dict[str, QPointF]) -> dict[str, QPointF]:
        """Leaves out the names that would hide the player or reveal an unseen place."""
        (x, y), known = self.character.tile, self.character.known
        return {
            key: spot
            for key, spot in spots.items()
            if (abs(spot.x() - x - 0.5) > 3 or abs(spot.y() - y - 0.5) > 1)
            and (known[int(spot.y()), int(spot.x())] or not self._world.hides_unseen)
        }

    def step(self, across: int, down: int) -> None:
        """A step into a foe is an attack."""
        x, y = self.character.tile
        if self._world.is_behind:
            return
        if (foe := self.character.foes.get((x + across, y + down))) is not None and not self._world.is_busy:
            self._world.command("attack", entity=foe)
        else:
            self._world.command(f"move:{_DIRECTIONS[across, down]}")

    def click(self, tile: Tile) -> None:
        """A click watches an actor, takes or uses an object, or else walks to the tile."""
        world, people = self._world, self.frame.people
        there = people.handle[(people.x == tile[0]) & (people.y == tile[1])].tolist()
        handle = self.scene.thing_at(QPointF(tile[0] + 0.5, tile[1] + 0.5))
        if others := [thing for thing in there if thing != self.character.player.handle]:
            world.watch(others[0])
        # The map shows a hidden item before the player has found it.
        elif handle is not None and int(handle) in self.character.spotted:
            site = next(site for site in self.frame.sites if str(site.handle) == handle)
            part = world.content[BLUEPRINTS][site.blueprint]
            verb = "take" if part.item else "use" if part.use or part.door else "look"
            if self.character.known[tile[1], tile[0]] > 1:
                world.command(verb, entity=site.placement or site.handle)
            else:
                world.command("approach", entity=site.placement or site.handle)
        elif self.scene.ground.has(*tile):
            world.command("go", x=tile[0], y=tile[1])


def _paint_ring(painter: QPainter, box: QRectF, color: QColor | None) -> None:
    if color:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(color, 2.5))
        painter.drawEllipse(box)


def offer_starts(parent: QWidget, world: WorldSession, scene: MapScene, tile: Tile, at: QPoint) -> None:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addAction("Play from here", lambda: world.start(at=f"{tile[0]},{tile[1]}"))
    if zone := scene.zone_at(tile):
        name = caption(name_of(scene.content, ZONES.name, zone))
        menu.addAction(f"Play from the middle of {name}", lambda: world.start(at=zone))
    menu.popup(at)
