"""Where every card and link is, in arrays, so that what is in view can be found without a loop."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from storyproof.authoring.story.placing import CARD_HEAD, CARD_ROW, CARD_WIDTH, card_height
from storyproof.core.content import Content
from storyproof.core.editorstate import POSITIONS
from storyproof.kinds.story.schema import NODES, EndingNode, ways
from storyproof_studio.widgets.icons import KIND_LOOKS

Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]

KINDS = list(KIND_LOOKS)
# How far below a card's top its links arrive.
INLET = 17
_PORT_REACH = 13


def port_offset(way: int | Indexes) -> float | NDArray[np.float64]:
    """How far below a card's top a way out leaves. The port that adds one comes after the last."""
    return CARD_HEAD + CARD_ROW * (way + 0.5)


class Scene:
    def __init__(self, content: Content) -> None:
        nodes, positions = content[NODES], content[POSITIONS]
        self.ids = sorted(nodes)
        self.index = {node_id: number for number, node_id in enumerate(self.ids)}
        records = [nodes[node_id] for node_id in self.ids]
        corners = [positions.get(node_id) for node_id in self.ids]
        self.x = np.array([corner.x if corner else 0 for corner in corners], float)
        self.y = np.array([corner.y if corner else 0 for corner in corners], float)
        self.height = np.array([card_height(node) for node in records], float)
        self.kind = np.array([KINDS.index(node.kind) for node in records], np.intp)
        self.ports = np.array(
            [0 if type(node) is EndingNode else len(ways(node)) + 1 for node in records], np.intp
        )
        links = [
            (source, way, self.index[out.goto])
            for source, node in enumerate(records)
            for way, out in enumerate(ways(node))
            if out.goto in self.index
        ]
        self.source, self.way, self.target = np.array(links, np.intp).reshape(-1, 3).T
        self.measure_links()

    def measure_links(self) -> None:
        self.from_x = self.x[self.source] + CARD_WIDTH
        self.from_y = self.y[self.source] + port_offset(self.way)
        self.to_x = self.x[self.target]
        self.to_y = self.y[self.target] + INLET

    def mask_of(self, node_ids: frozenset[str]) -> Mask:
        mask = np.zeros(len(self.ids), bool)
        mask[[self.index[each] for each in node_ids if each in self.index]] = True
        return mask

    def links_touching(self, cards: Mask) -> Mask:
        return np.asarray(cards[self.source] | cards[self.target])

    def rect(self, card: int) -> QRectF:
        return QRectF(self.x[card], self.y[card], CARD_WIDTH, self.height[card])

    def bounds(self) -> QRectF:
        if not self.ids:
            return QRectF(0, 0, CARD_WIDTH, CARD_HEAD)
        corner = QPointF(self.x.max() + CARD_WIDTH, (self.y + self.height).max())
        return QRectF(QPointF(self.x.min(), self.y.min()), corner)

    def cards_in(self, rect: QRectF) -> Mask:
        across = (self.x <= rect.right()) & (self.x + CARD_WIDTH >= rect.left())
        return np.asarray(across & (self.y <= rect.bottom()) & (self.y + self.height >= rect.top()))

    def card_at(self, point: QPointF) -> int | None:
        """The one on top."""
        found = np.flatnonzero(self.cards_in(QRectF(point, point)))
        return int(found[-1]) if len(found) else None

    def port_at(self, point: QPointF) -> tuple[int, int] | None:
        """A card, and the index of one of its ports."""
        near = self.cards_in(QRectF(point, point).adjusted(-_PORT_REACH, 0, 0, 0))
        for card in reversed(np.flatnonzero(near).tolist()):
            port = int((point.y() - self.y[card] - CARD_HEAD) // CARD_ROW)
            is_adder = port == self.ports[card] - 1
            reach = CARD_WIDTH / 2.5 if is_adder else _PORT_REACH
            if 0 <= port < self.ports[card] and point.x() >= self.x[card] + CARD_WIDTH - reach:
                return card, port
            if self.rect(card).contains(point):
                break
        return None

    def port_point(self, card: int, port: int) -> QPointF:
        return QPointF(self.x[card] + CARD_WIDTH, self.y[card] + float(port_offset(port)))

    def neighbour(self, card: int, dx: int, dy: int) -> int | None:
        """The nearest card in a direction."""
        across, down = self.x - self.x[card], self.y - self.y[card]
        along, aside = across * dx + down * dy, np.abs(across * dy + down * dx)
        cost = np.where(along > (CARD_WIDTH / 2 if dx else 0), along + 2 * aside, np.inf)
        return int(cost.argmin()) if np.isfinite(cost.min()) else None
