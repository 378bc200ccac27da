"""Putting a copy down on the map."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from storyproof.kinds.world.edits.regions import Board, Clip
from storyproof.kinds.world.edits.shapes import Region
from storyproof.kinds.world.ground import Tile
from storyproof.kinds.world.schema import PLACEMENTS
from storyproof_studio.kinds.world.map.tool import Tool


class Paste(Tool):
    """The copy follows the pointer until a click, or Enter, puts it down."""

    title, tip = "Paste", "Click where it goes. Escape gives up."
    _target: Region | None = None

    def drag(self, tile: Tile) -> None:
        if clip := self.tool_state.clip:
            size, scene = clip.region, self.view.scene
            self._target = size.put_at(
                tile[0] - size.width // 2, tile[1] - size.height // 2, scene.terrain.shape
            )
            self.view.preview_edit(scene.trying(self._pasted(clip, self._target)))

    def nudge(self, across: int, down: int) -> None:
        if at := self._target:
            self.drag((at.x + at.width // 2 + across, at.y + at.height // 2 + down))

    def press(self, point: QPointF) -> bool:
        self.drag(self.view.tile_at(point))
        return True

    def release(self) -> None:
        clip, target = self.tool_state.clip, self._target
        self.tool_state.use("select")
        if clip and target:
            patch = self._pasted(clip, target).patch()
            self.document.apply("Paste", patch)
            added = [change.key for change in patch.within(PLACEMENTS)]
            self.view.region = target.within(self.view.scene.terrain.shape) if clip.grids else None
            self.document.selection.pick(PLACEMENTS.place(added[0]) if added and not clip.grids else None)
            self.refuses(
                None
                if patch
                else "Nothing changed: it is the same there, or its layers are hidden or locked."
            )

    def paint(self, painter: QPainter, tile: Tile | None) -> str:
        if self._target:
            self.paint_region(painter, self._target)
        return ""

    def _pasted(self, clip: Clip, target: Region) -> Board:
        return self.board(*self.tool_state.open_layers).paste(clip, target.x, target.y)
