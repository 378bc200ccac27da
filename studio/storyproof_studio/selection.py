"""What the writer is looking at. Editors and panels point each other at things through this."""

from collections.abc import Iterable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from storyproof.core.content import Place
from storyproof.kinds.story.schema import NODES


@dataclass(frozen=True)
class Trail:
    """A playtest on the graph: where the player is, and each (node, index of a way out) taken."""

    current: str | None = None
    ways: frozenset[tuple[str, int]] = frozenset()


class Selection(QObject):
    changed = Signal()
    trail_changed = Signal()
    heat_changed = Signal()
    record_changed = Signal()
    # A node id, to be scrolled into view.
    node_shown = Signal(str)
    # A Place, whose field should take the keyboard.
    place_revealed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.nodes: frozenset[str] = frozenset()
        # In a world: the object, zone, terrain or blueprint that the inspector shows.
        self.record: Place | None = None
        self.trail = Trail()
        # The share of autoplayed games that entered each node, while that is shown.
        self.heat: dict[str, float] | None = None

    @property
    def only(self) -> str | None:
        return next(iter(self.nodes)) if len(self.nodes) == 1 else None

    def select(self, nodes: Iterable[str]) -> None:
        if (wanted := frozenset(nodes)) != self.nodes:
            self.nodes = wanted
            self.changed.emit()

    def pick(self, record: Place | None) -> None:
        if record != self.record:
            self.record = record
            self.record_changed.emit()

    def go_to(self, node_id: str) -> None:
        self.select([node_id])
        self.node_shown.emit(node_id)

    def reveal(self, place: Place) -> None:
        if place.table == NODES.name:
            self.go_to(place.key)
        self.place_revealed.emit(place)

    def set_trail(self, trail: Trail) -> None:
        if trail != self.trail:
            self.trail = trail
            self.trail_changed.emit()

    def set_heat(self, heat: dict[str, float] | None) -> None:
        self.heat = heat
        self.heat_changed.emit()
