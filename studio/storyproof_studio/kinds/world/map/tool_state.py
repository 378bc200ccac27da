"""The map editor's active tool, what it paints, and the layers' settings."""

from typing import Any

from PySide6.QtCore import QObject, Signal

from storyproof.kinds.world.edits.regions import LAYERS, OBJECTS, Clip
from storyproof.model.content import Place
from storyproof_studio.document.document import Change
from storyproof_studio.kinds.world.document import WorldDocument

PAINTERS = ("brush", "line", "rectangle", "fill")
LARGEST_BRUSH = 25


class ToolState(QObject):
    changed = Signal()

    def __init__(self, document: WorldDocument, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self.tool, self.layer = "select", "terrain"
        # The id last picked for each layer.
        self.held: dict[str, str | None] = dict.fromkeys(LAYERS)
        self.size, self.turns = 1, 0
        self.is_filled = self.keeps_to_terrain = True
        self.has_grid, self.has_art = False, True
        self.hidden = self.locked = frozenset[str]()
        self.overlay: str | None = None
        self.clip: Clip | None = None
        self._painted = "terrain"
        document.changed.connect(self._follow)
        document.selection.record_changed.connect(self._follow_pick)

    @property
    def holding(self) -> str | None:
        return self.held[self.layer]

    @property
    def open_layers(self) -> list[str]:
        return [layer for layer in LAYERS if layer not in self.hidden | self.locked]

    def set(self, **values: Any) -> None:
        # Changing the layer turns filling back on, because a hollow wall does not imply a hollow zone.
        self.is_filled |= values.get("layer", self.layer) != self.layer
        for name, value in values.items():
            setattr(self, name, value)
        self._painted = self._painted if self.layer == OBJECTS else self.layer
        self.changed.emit()

    def use(self, tool: str) -> None:
        self.set(
            tool=tool, layer=OBJECTS if tool == "place" else self._painted if tool in PAINTERS else self.layer
        )

    def work_on(self, layer: str) -> None:
        """Switches to a layer. The eraser stays active, and any other tool is replaced by one that fits."""
        self.set(layer=layer, tool="eraser" if self.tool == "eraser" else self._tool_for(layer))

    def take(self, layer: str, key: str) -> None:
        self.set(held=self.held | {layer: key}, layer=layer, tool=self._tool_for(layer))
        self._document.selection.pick(Place(LAYERS[layer], key))

    def grow(self, by: int) -> None:
        self.set(size=min(max(self.size + by, 1), LARGEST_BRUSH))

    def toggle_overlay(self, name: str) -> None:
        self.set(overlay=None if self.overlay == name else name)

    def edit_blocker(self, layer: str) -> str:
        """Why the layer cannot be changed, if it cannot."""
        if layer in self.locked:
            return f"The {layer} layer is locked. Click its padlock in the palette."
        return f"The {layer} layer is hidden. Click its eye in the palette." if layer in self.hidden else ""

    def _tool_for(self, layer: str) -> str:
        return "place" if layer == OBJECTS else self.tool if self.tool in PAINTERS else "brush"

    def _follow_pick(self) -> None:
        """A zone that is picked on the map or among the problems is the one to paint next."""
        picked = self._document.selection.record
        if picked and picked.table == LAYERS["zones"] and self.held["zones"] != picked.key:
            tool = "select" if self.tool == "place" else self.tool
            self.set(held=self.held | {"zones": picked.key}, layer="zones", tool=tool)

    def _follow(self, change: Change) -> None:
        """If one record is removed as another is added, the record was renamed."""
        for layer, table in LAYERS.items():
            entries = [entry for entry in change.patch.entries if entry.table == table]
            added = [entry.key for entry in entries if entry.before is None]
            for gone in (entry.key for entry in entries if entry.after is None):
                new = added[0] if len(added) == 1 else None
                if self.clip and new:
                    self.clip = self.clip.renamed(layer, gone, new)
                if self.held[layer] == gone:
                    self.held[layer] = new
