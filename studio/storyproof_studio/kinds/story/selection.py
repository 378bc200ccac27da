"""The selected nodes, and what the graph highlights."""

from collections.abc import Iterable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from storyproof.kinds.story.schema import NODES, STORY
from storyproof.model.content import Content, Place
from storyproof_studio.document.selection import Selection


@dataclass(frozen=True)
class Trail:
    """A playtest on the graph: the player's node, and the node and the card's row of each link taken."""

    current: str | None = None
    ways: frozenset[tuple[str, int]] = frozenset()


class StorySelection(Selection):
    trail_changed = Signal()
    heat_changed = Signal()
    # The id of a node to scroll into view.
    node_shown = Signal(str)
    # The key of a chapter to scroll into view.
    chapter_shown = Signal(str)
    opened_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.nodes: frozenset[str] = frozenset()
        # The chapter, if the nodes were selected by selecting it.
        self.chapter: str | None = None
        # Folded chapters that are open for now, because a node in them was shown.
        self.opened: frozenset[str] = frozenset()
        self.trail = Trail()
        # The share of autoplayed games that entered each node, while the heat map is shown.
        self.heat: dict[str, float] | None = None

    @property
    def only(self) -> str | None:
        return next(iter(self.nodes)) if len(self.nodes) == 1 and self.chapter is None else None

    def select(self, nodes: Iterable[str], chapter: str | None = None) -> None:
        if (wanted := frozenset(nodes)) != self.nodes or chapter != self.chapter:
            self.nodes, self.chapter = wanted, chapter
            self.changed.emit()

    def select_start(self, content: Content) -> None:
        self.select({content.one(STORY).start_node_id} & content[NODES].keys())

    def select_owner(self, content: Content, place: Place) -> None:
        if place.table == NODES.name and place.key in content[NODES]:
            self.select([place.key])

    def set_opened(self, chapters: frozenset[str]) -> None:
        if chapters != self.opened:
            self.opened = chapters
            self.opened_changed.emit()

    def go_to(self, node_id: str) -> None:
        self.select([node_id])
        self.node_shown.emit(node_id)

    def reveal(self, place: Place) -> None:
        if place.table == NODES.name:
            self.go_to(place.key)
        super().reveal(place)

    def set_trail(self, trail: Trail) -> None:
        if trail != self.trail:
            self.trail = trail
            self.trail_changed.emit()

    def set_heat(self, heat: dict[str, float] | None) -> None:
        self.heat = heat
        self.heat_changed.emit()
