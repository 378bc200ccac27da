"""Selecting an object or a part of the map, and moving, copying and deleting it."""

from dataclasses import replace
from typing import Literal

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from storyproof.kinds.world.edits.painting import place
from storyproof.kinds.world.edits.regions import OBJECTS, Board, Clip, covered_by
from storyproof.kinds.world.edits.shapes import Region
from storyproof.kinds.world.ground import Tile
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, ZONES, Placement
from storyproof.model.art import FIGURES
from storyproof_studio.kinds.world.map.tool import Tool

_NOTHING_SELECTED = "Select an object or a part of the map first."
_NO_LAYER = "Every layer is hidden or locked."


class Select(Tool):
    title, key, icon = "Select", "S", "cursor-default-outline"
    tip = "Click an object, or drag a box. Drag either to move it."
    cursor = Qt.CursorShape.ArrowCursor

    _doing: Literal["boxing", "moving", "carrying"] | None = None
    _start = _last = (0, 0)
    _turned = 0

    @property
    def _extent(self) -> tuple[int, ...]:
        return self.view.scene.terrain.shape

    def select(self, region: Region | None, key: str | None = None) -> None:
        self.view.region = region
        if key or self.view.picked_object:
            self.document.selection.pick(PLACEMENTS.place(key) if key else None)
        self.view.update()

    def press(self, point: QPointF) -> bool:
        self._start = self._last = self.view.tile_at(point)
        if self.view.region and self.view.region.has(*self._start):
            self._doing = None if self._is_barred() else "moving"
        elif OBJECTS not in self.tool_state.locked and (key := self.view.object_at(point)):
            self.select(None, key)
            self._doing, self._turned = "carrying" if self._can_move(key) else None, 0
        else:
            self.select(None)
            self._doing = "boxing"
        return self._doing is not None

    def drag(self, tile: Tile) -> None:
        scene, self._last = self.view.scene, tile
        if self._doing == "boxing":
            self.view.region = Region.between(self._start, tile).within(self._extent)
        elif self._doing == "moving" and self.view.region:
            self.view.preview_edit(scene.trying(self._moved(self.view.region)[0]))
        elif self._doing == "carrying":
            others = {key: thing for key, thing in scene.things.items() if key != self.view.picked_object}
            self.view.preview_edit(replace(scene, things=others))

    def release(self) -> None:
        doing, view = self._doing, self.view
        self._doing = None
        view.preview_edit(None)
        if doing == "boxing" and view.region is None:
            zone = None if "zones" in self.tool_state.hidden else view.scene.zone_at(self._start)
            self.document.selection.pick(ZONES.place(zone) if zone else None)
        elif doing == "moving" and self._last == self._start:
            self.select(None)
        elif doing == "moving" and view.region:
            board, view.region = self._moved(view.region)
            self.document.apply("Move a part of the map", board.patch())
        elif doing == "carrying" and (key := view.picked_object):
            placed = self._carried(key)
            if placed != self.document.content[PLACEMENTS][key]:
                is_turn = self._last == self._start
                self.document.edit(
                    "Turn object" if is_turn else "Move object", place, view.scene.ground, placed, key
                )

    def cancel(self) -> None:
        if self._doing == "boxing":
            self.view.region = None
        self._doing = None
        super().cancel()

    def turn(self) -> None:
        if self._doing == "carrying":
            self._turned += 1
            self.drag(self._last)
        elif not self._doing:
            self.nudge(0, 0, turns=1)

    def nudge(self, across: int, down: int, turns: int = 0) -> None:
        """Moves the selection as a drag of that many tiles would."""
        self._start, self._last, self._turned = (0, 0), (across, down), turns
        if self.view.region and not turns:
            self._doing = None if self._is_barred() else "moving"
        elif key := self.view.picked_object:
            self._doing = "carrying" if self._can_move(key) else None
        else:
            self.refuses("Select an object to turn it.")
        self.release()

    def copy(self) -> bool:
        view, content = self.view, self.document.content
        if view.region and not self._is_barred():
            self.tool_state.clip = self.board(*self.tool_state.open_layers).copy(view.region)
        elif key := view.picked_object:
            placed = content[PLACEMENTS][key]
            self.tool_state.clip = Clip(covered_by(content, placed), {}, {key: placed}, content[FIGURES])
        else:
            return not self.refuses(_NO_LAYER if view.region else _NOTHING_SELECTED)
        self.document.notified.emit("Copied. Paste it, then click where it goes.")
        return True

    def cut(self) -> None:
        if self.copy():
            self.delete("Cut")

    def delete(self, verb: str = "Delete") -> None:
        board = self.board(*self.tool_state.open_layers)
        if region := self.view.region:
            if not self._is_barred():
                self.document.apply(f"{verb} a part of the map", board.clear(region).patch())
        elif key := self.view.picked_object:
            if not self.refuses(self.tool_state.edit_blocker(OBJECTS)):
                self.document.apply(f"{verb} object", board.remove([key]).patch())
        else:
            self.refuses(_NOTHING_SELECTED)

    def paint(self, painter: QPainter, tile: Tile | None) -> str:
        if region := self.view.region:
            self.paint_region(painter, self._target(region) if self._doing == "moving" else region)
            return f"{region.width} × {region.height}" if self._doing == "boxing" else ""
        key = self.view.picked_object
        if self._doing == "carrying" and key and key not in self.view.still.scene.things:
            return self.paint_ghost(painter, self._carried(key), key)
        return ""

    def _is_barred(self) -> bool:
        return self.refuses(None if self.tool_state.open_layers else _NO_LAYER)

    def _can_move(self, key: str) -> bool:
        content = self.document.content
        is_known = content[PLACEMENTS][key].blueprint in content[BLUEPRINTS]
        return not self.refuses(
            self.tool_state.edit_blocker(OBJECTS) if is_known else "Say what it is in the Inspector first."
        )

    def _shifted(self, x: int, y: int) -> Tile:
        return x + self._last[0] - self._start[0], y + self._last[1] - self._start[1]

    def _target(self, region: Region) -> Region:
        return region.put_at(*self._shifted(region.x, region.y), self._extent)

    def _moved(self, region: Region) -> tuple[Board, Region]:
        target = self._target(region)
        return self.board(*self.tool_state.open_layers).move(region, target.x, target.y), target

    def _carried(self, key: str) -> Placement:
        placed = self.document.content[PLACEMENTS][key]
        x, y = self._shifted(placed.x, placed.y)
        return placed.edited(x=x, y=y, turns=(placed.turns + self._turned) % 4)
