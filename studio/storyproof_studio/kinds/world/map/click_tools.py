"""The tools that work with one click: placing an object, picking from the map, and playing."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from storyproof.kinds.world.edits.painting import place
from storyproof.kinds.world.edits.regions import OBJECTS
from storyproof.kinds.world.ground import Tile
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS
from storyproof_studio.kinds.world.map.adventure_painter import AdventurePainter
from storyproof_studio.kinds.world.map.tool import Tool


class PlaceTool(Tool):
    title, key, icon, tip = "Place objects", "O", "home-plus-outline", "Click to place it. R turns it."

    def _bar(self) -> str:
        return self.tool_state.edit_blocker(OBJECTS) or (
            "" if self.tool_state.holding else "Pick an object in the palette to place."
        )

    def press(self, point: QPointF) -> bool:
        if not self.refuses(self._bar()) and (blueprint := self.tool_state.holding):
            name = name_of(self.document.content, BLUEPRINTS.name, blueprint)
            placed = self.centred(blueprint, self.view.tile_at(point))
            self.document.edit(f"Place {name}", place, self.view.scene.ground, placed)
        return False

    def paint(self, painter: QPainter, tile: Tile | None) -> str:
        if tile is None or self._bar() or not self.tool_state.holding:
            return self._bar()
        placed = self.centred(self.tool_state.holding, tile)
        # Otherwise the object that was just placed would be reported as blocking itself.
        return (
            "" if placed in self.document.content[PLACEMENTS].values() else self.paint_ghost(painter, placed)
        )


class EyedropperTool(Tool):
    title, key, icon = "Picker", "I", "eyedropper-variant"
    tip = "Click to take up the object there, or else the terrain or zone."

    def press(self, point: QPointF) -> bool:
        scene, tile, tool_state = self.view.scene, self.view.tile_at(point), self.tool_state
        placed = scene.content[PLACEMENTS].get(self.view.object_at(point) or "")
        if placed and placed.blueprint in scene.content[BLUEPRINTS]:
            tool_state.turns = placed.turns % 4
            tool_state.take(OBJECTS, placed.blueprint)
            return False
        under = [("terrain", scene.terrain_at(tile)), ("zones", scene.zone_at(tile))]
        for layer, key in reversed(under) if tool_state.layer == "zones" else under:
            if key and layer not in tool_state.hidden:
                tool_state.take(layer, key)
                break
        return False


class PlayTool(Tool):
    """The active tool during a run, whichever tool was chosen."""

    cursor = Qt.CursorShape.ArrowCursor

    def press(self, point: QPointF) -> bool:
        world, view = self.document.playtest, self.view
        if world.building:
            placed = self.centred(world.building, view.tile_at(point))
            world.command("build", blueprint=placed.blueprint, x=placed.x, y=placed.y, turns=placed.turns)
        elif isinstance(view.live, AdventurePainter):
            view.live.click(view.tile_at(point))
        elif view.live:
            handle, farm = (
                view.live.handle_at(view.camera.to_scene(point), view.camera.zoom),
                view.live.frame.farm,
            )
            is_plot = (
                handle is None
                and farm
                and farm.stage is not None
                and view.scene.ground.has(*view.tile_at(point))
            )
            world.watch(handle, view.tile_at(point) if is_plot else None)
        return False

    def paint(self, painter: QPainter, tile: Tile | None) -> str:
        if tile is None or not (blueprint := self.document.playtest.building):
            return ""
        placed = self.centred(blueprint, tile)
        return (
            ""
            if placed in self.view.scene.content[PLACEMENTS].values()
            else self.paint_ghost(painter, placed)
        )
