"""What the writer is looking at. Editors and panels point each other at things through this."""

from collections.abc import Iterable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Place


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
    # A chapter's key, likewise.
    chapter_shown = Signal(str)
    opened_changed = Signal()
    # A Place, whose field should take the keyboard.
    place_revealed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.nodes: frozenset[str] = frozenset()
        # The chapter that the nodes were selected as, if they were.
        self.chapter: str | None = None
        # Folded chapters that are open for now, because a node in them was shown.
        self.opened: frozenset[str] = frozenset()
        # In a world: the object, zone, terrain or blueprint that the inspector shows.
        self.record: Place | None = None
        self.trail = Trail()
        # The share of autoplayed games that entered each node, while that is shown.
        self.heat: dict[str, float] | None = None

    @property
    def only(self) -> str | None:
        return next(iter(self.nodes)) if len(self.nodes) == 1 and self.chapter is None else None

    def select(self, nodes: Iterable[str], chapter: str | None = None) -> None:
        if (wanted := frozenset(nodes)) != self.nodes or chapter != self.chapter:
            self.nodes, self.chapter = wanted, chapter
            self.changed.emit()

    def set_opened(self, chapters: frozenset[str]) -> None:
        if chapters != self.opened:
            self.opened = chapters
            self.opened_changed.emit()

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
