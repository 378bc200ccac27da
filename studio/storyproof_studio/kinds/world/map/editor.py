"""The canvas with its bars, its palette and what floats over it."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from storyproof.kinds.world.edits.painting import resize
from storyproof.kinds.world.edits.shapes import Region
from storyproof.kinds.world.schema import PLACEMENTS, ZONES
from storyproof.model.content import Place
from storyproof_studio.kinds.world.document import WorldDocument
from storyproof_studio.kinds.world.map.bars import Footer, ToolBar
from storyproof_studio.kinds.world.map.canvas import Canvas
from storyproof_studio.kinds.world.map.marks import row_rect
from storyproof_studio.kinds.world.map.minimap import Legend, Minimap
from storyproof_studio.kinds.world.map.palette import Palette
from storyproof_studio.kinds.world.map.resize_dialog import ResizeDialog
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import column, rule


class MapEditor(QWidget):
    def __init__(self, document: WorldDocument, do: Callable[[str], None]) -> None:
        super().__init__()
        self._document = document
        self.canvas = canvas = Canvas(document)
        self.palette_panel = Palette(document, canvas.tool_state)
        self.footer, self.minimap, self.legend = Footer(canvas), Minimap(canvas), Legend(canvas)
        corners, side = QGridLayout(), Qt.AlignmentFlag
        corners.setContentsMargins(theme.GAP, theme.GAP, theme.GAP, theme.GAP)
        corners.addWidget(self.legend, 0, 0, side.AlignBottom | side.AlignLeft)
        corners.addWidget(self.minimap, 0, 1, side.AlignBottom | side.AlignRight)
        stack = QGridLayout()
        stack.addWidget(canvas, 0, 0)
        stack.addLayout(corners, 0, 0)
        layout = column(ToolBar(canvas, do), rule(), stack, rule(), self.footer, spacing=0)
        layout.setStretchFactor(stack, 1)
        self.setLayout(layout)
        canvas.lower()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(canvas)
        self.palette_panel.picked.connect(lambda: do("map"))
        self.palette_panel.picked.connect(canvas.setFocus)
        document.playtest.changed.connect(self._offer_keys)

    def reveal(self, place: Place) -> None:
        canvas, scene = self.canvas, self.canvas.scene
        if place.table == PLACEMENTS.name and place.key in scene.things:
            canvas.tool_state.use("select")
            canvas.region = None
            canvas.bring_into_view(scene.things[place.key].rect.adjusted(-1, -1, 1, 1))
        elif place.table == ZONES.name and place.key in canvas.spots:
            ys, xs = (scene.zone == scene.ground.zones.index(place.key)).nonzero()
            canvas.bring_into_view(QRectF(*Region.between((xs.min(), ys.min()), (xs.max(), ys.max()))))
        elif (row := row_rect(place, scene)) is not None:
            canvas.bring_into_view(row)

    def ask_for_size(self) -> None:
        dialog = ResizeDialog(self, self.canvas.scene)
        if dialog.ask() == "Resize":
            self._document.edit("Resize the map", resize, dialog.change)

    def _offer_keys(self) -> None:
        """R and Escape must reach the map as soon as there is something to build."""
        if self._document.playtest.building and self.isVisible():
            self.canvas.setFocus()
