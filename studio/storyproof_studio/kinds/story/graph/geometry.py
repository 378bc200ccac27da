"""Where every card and link is, in arrays, so that what is in view can be found without a loop."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from storyproof.kinds.story.edits.card_rows import row_links
from storyproof.kinds.story.edits.chapters import members
from storyproof.kinds.story.edits.positions import CARD_FOOT, CARD_HEAD, CARD_ROW, CARD_WIDTH
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Content
from storyproof.model.editor_state import CHAPTERS, NOTES, POSITIONS
from storyproof.model.patch import Patch
from storyproof_studio.kinds.story.node_styles import NODE_STYLES

Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]

KINDS = list(NODE_STYLES)
_TAKES_WAYS = np.array([style.way is not None for style in NODE_STYLES.values()])
# How far below a card's top its links arrive.
INLET = 17
_PORT_REACH = 13


def port_offset(way: int | Indexes) -> float | NDArray[np.float64]:
    """How far below a card's top a row's link leaves. The port that adds a way out comes after the last."""
    return CARD_HEAD + CARD_ROW * (way + 0.5)


class GraphGeometry:
    """The cards of a folded chapter all stand at its top left corner, and one is shown for them all."""

    def __init__(self, content: Content, folded: frozenset[str] = frozenset()) -> None:
        nodes, positions = content[NODES], content[POSITIONS]
        self.ids = sorted(nodes)
        self.index = {node_id: number for number, node_id in enumerate(self.ids)}
        self._folded = folded
        corners = [positions.get(node_id) for node_id in self.ids]
        self.x = np.array([corner.x if corner else 0 for corner in corners], float)
        self.y = np.array([corner.y if corner else 0 for corner in corners], float)
        self.height = np.zeros(len(self.ids))
        self.kind, self.ports = np.zeros((2, len(self.ids)), np.intp)
        links = self._read_cards(content, list(range(len(self.ids))))
        self._group(content, folded)
        source, way, target, calls = links.T
        is_seen = ~(self.is_folded[source] & (self.chapter[source] == self.chapter[target]))
        self.source: Indexes = source[is_seen]
        # The row of its card that each link leaves from.
        self.way: Indexes = way[is_seen]
        self.target: Indexes = target[is_seen]
        # 1 for a link that is a call.
        self.calls: Indexes = calls[is_seen]
        self.measure_links()

    def follow(self, content: Content, folded: frozenset[str], patch: Patch) -> bool:
        """Applies moved cards and changed links. Returns False if the geometry must be rebuilt instead."""
        entries = *patch.within(POSITIONS), *patch.within(NODES)
        if (
            folded != self._folded
            or any((*patch.within(NOTES), *patch.within(CHAPTERS)))
            or any(
                change.before is None or change.after is None or change.key not in self.index
                for change in entries
            )
            or self.is_folded[[self.index[change.key] for change in entries]].any()
        ):
            return False
        for entry in patch.within(POSITIONS):
            self.x[self.index[entry.key]], self.y[self.index[entry.key]] = entry.after.x, entry.after.y
        if changed := [self.index[change.key] for change in patch.within(NODES)]:
            kept = ~np.isin(self.source, changed)
            old = np.stack([self.source[kept], self.way[kept], self.target[kept], self.calls[kept]], axis=1)
            links = np.concatenate([old, self._read_cards(content, changed)])
            links = links[np.argsort(links[:, 0], kind="stable")]
            self.source, self.way, self.target, self.calls = links.T.copy()
        self.measure_links()
        return True

    def _read_cards(self, content: Content, cards: Sequence[int]) -> Indexes:
        """Sets their shapes, and gives each of their links' source, row, target and whether it is a call."""
        nodes, index = content[NODES], self.index
        records = [nodes[self.ids[card]] for card in cards]
        exits = [row_links(node) for node in records]
        counts = np.array([len(exit) for exit in exits], np.intp)
        self.height[cards] = CARD_HEAD + CARD_ROW * counts + CARD_FOOT
        self.kind[cards] = [KINDS.index(node.kind) for node in records]
        self.ports[cards] = counts + _TAKES_WAYS[self.kind[cards]]
        links = [
            (source, way, index[target], is_call)
            for source, outs in zip(cards, exits, strict=True)
            for way, (target, is_call) in enumerate(outs)
            if target in index
        ]
        return np.array(links, np.intp).reshape(-1, 4)

    def _group(self, content: Content, folded: frozenset[str]) -> None:
        self.members = {key: inside for key, inside in members(content).items() if inside}
        self.chapters = list(self.members)
        self.folded_chapters = np.array([key in folded for key in self.chapters], bool)
        # For each card, the index of its chapter, or -1.
        self.chapter = np.full(len(self.ids), -1, np.intp)
        self.is_folded = np.zeros(len(self.ids), bool)
        self.is_shown = np.ones(len(self.ids), bool)
        # For each card, the card that is drawn for it.
        self.shown_as = np.arange(len(self.ids))
        for number, (key, inside) in enumerate(self.members.items()):
            cards = [self.index[card] for card in inside]
            self.chapter[cards] = number
            if key in folded:
                self.x[cards], self.y[cards] = self.x[cards].min(), self.y[cards].min()
                self.height[cards], self.ports[cards] = CARD_HEAD + CARD_FOOT, 0
                self.is_folded[cards], self.is_shown[cards] = True, False
                self.is_shown[min(cards)], self.shown_as[cards] = True, min(cards)

    def folded_chapter(self, card: int) -> str | None:
        """The chapter that the card stands for, if it does."""
        return self.chapters[self.chapter[card]] if self.is_folded[card] else None

    def nodes_of(self, card: int) -> list[str]:
        chapter = self.folded_chapter(card)
        return [self.ids[card]] if chapter is None else self.members[chapter]

    def as_shown(self, cards: Mask) -> Mask:
        """Adds each folded chapter that holds any of the cards."""
        if not (hidden := cards & self.is_folded).any():
            return cards
        return np.asarray(cards | np.isin(self.chapter, self.chapter[hidden]))

    def measure_links(self) -> None:
        self.from_x = self.x[self.source] + CARD_WIDTH
        self.from_y = self.y[self.source] + np.where(
            self.is_folded[self.source], CARD_HEAD / 2, port_offset(self.way)
        )
        self.to_x = self.x[self.target]
        self.to_y = self.y[self.target] + INLET

    def mask_of(self, node_ids: frozenset[str]) -> Mask:
        mask = np.zeros(len(self.ids), bool)
        mask[[self.index[node] for node in node_ids if node in self.index]] = True
        return mask

    def links_touching(self, cards: Mask) -> Mask:
        return np.asarray(cards[self.source] | cards[self.target])

    def rect(self, card: int) -> QRectF:
        return QRectF(self.x[card], self.y[card], CARD_WIDTH, self.height[card])

    def bounds(self, cards: Mask | None = None) -> QRectF:
        x, y, height = (array if cards is None else array[cards] for array in (self.x, self.y, self.height))
        if not len(x):
            return QRectF(0, 0, CARD_WIDTH, CARD_HEAD)
        return QRectF(QPointF(x.min(), y.min()), QPointF(x.max() + CARD_WIDTH, (y + height).max()))

    def cards_in(self, rect: QRectF) -> Mask:
        across = (self.x <= rect.right()) & (self.x + CARD_WIDTH >= rect.left())
        return np.asarray(
            across & self.is_shown & (self.y <= rect.bottom()) & (self.y + self.height >= rect.top())
        )

    def card_at(self, point: QPointF) -> int | None:
        """The topmost card at the point."""
        found = np.flatnonzero(self.cards_in(QRectF(point, point)))
        return int(found[-1]) if len(found) else None

    def port_at(self, point: QPointF) -> tuple[int, int] | None:
        """A card, and the index of one of its ports."""
        near = self.cards_in(QRectF(point, point).adjusted(-_PORT_REACH, 0, 0, 0))
        for card in reversed(np.flatnonzero(near).tolist()):
            port = int((point.y() - self.y[card] - CARD_HEAD) // CARD_ROW)
            reach = CARD_WIDTH / 2.5 if self.is_adder(card, port) else _PORT_REACH
            if 0 <= port < self.ports[card] and point.x() >= self.x[card] + CARD_WIDTH - reach:
                return card, port
            if self.rect(card).contains(point):
                break
        return None

    def is_adder(self, card: int, port: int) -> bool:
        return bool(_TAKES_WAYS[self.kind[card]] and port == self.ports[card] - 1)

    def port_point(self, card: int, port: int) -> QPointF:
        return QPointF(self.x[card] + CARD_WIDTH, self.y[card] + float(port_offset(port)))

    def neighbour(self, card: int, dx: int, dy: int) -> int | None:
        """The nearest card in a direction."""
        across, down = self.x - self.x[card], self.y - self.y[card]
        along, aside = across * dx + down * dy, np.abs(across * dy + down * dx)
        cost = np.where(self.is_shown & (along > (CARD_WIDTH / 2 if dx else 0)), along + 2 * aside, np.inf)
        return int(cost.argmin()) if np.isfinite(cost.min()) else None
