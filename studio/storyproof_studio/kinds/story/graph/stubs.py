"""The labels that stand for a far or backward link: one where it leaves, and one where it arrives."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen

from storyproof.kinds.story.edits.positions import CARD_WIDTH
from storyproof.model.content import Content
from storyproof.model.editor_state import node_title
from storyproof_studio.kinds.story.graph.cards import card_font, wash, write
from storyproof_studio.kinds.story.graph.geometry import INLET, GraphGeometry, Indexes, Mask
from storyproof_studio.kinds.story.graph.link_paths import ARROW, LinkPaths, paint_arrow, rounded
from storyproof_studio.widgets import theme

_HEIGHT, _LARGE_HEIGHT = 16, 32
# The space between a card and the label of a link that leaves it, which clears the link's dot.
_LEAD = 14
_LEAST_WIDTH = 44
_MOST_WIDTH, _MOST_LARGE_WIDTH = 170, 300
_HOOK = 20


@dataclass(frozen=True, eq=False)
class Stub:
    is_arrival: bool
    links: Indexes
    # The nodes at the other ends of its links.
    nodes: list[str]
    title: str
    rect: QRectF
    # Where its links leave or enter the card.
    anchor: QPointF
    points_back: bool

    @property
    def more(self) -> str:
        return f" +{len(self.nodes) - 1}" if len(self.nodes) > 1 else ""


class Stubs:
    """A card's stubs are made when first drawn. Large ones are for a distant view, with one on each side."""

    def __init__(self, scene: GraphGeometry, routes: LinkPaths) -> None:
        self._scene, self._routes = scene, routes
        self.remeasure()

    def remeasure(self) -> None:
        scene = self._scene
        self._made: dict[tuple[int, bool], list[Stub]] = {}
        self._links = np.flatnonzero(self._routes.is_stub)
        self._leaves = scene.shown_as[scene.source[self._links]]
        self._enters = scene.shown_as[scene.target[self._links]]
        self._has_stubs = np.zeros(len(scene.ids), bool)
        self._has_stubs[self._leaves] = self._has_stubs[self._enters] = True

    def near(self, content: Content, rect: QRectF, is_large: bool, cards: Mask | None = None) -> list[Stub]:
        """The stubs of these cards, or of all, that may reach into the rectangle."""
        if not len(self._links):
            return []
        reach = rect.adjusted(-_LEAD - _MOST_LARGE_WIDTH, -_LARGE_HEIGHT, 2 * _HOOK, 2 * _LARGE_HEIGHT)
        found = self._scene.cards_in(reach) & self._has_stubs
        stubs = []
        for card in np.flatnonzero(found if cards is None else found & cards).tolist():
            if (card, is_large) not in self._made:
                self._made[card, is_large] = self._make(content, card, is_large)
            stubs += self._made[card, is_large]
        return stubs

    def _make(self, content: Content, card: int, is_large: bool) -> list[Stub]:
        leaving, arriving = self._links[self._leaves == card], self._links[self._enters == card]
        if is_large or self._scene.is_folded[card]:
            groups = [(leaving, False)]
        else:
            groups = [(leaving[number : number + 1], False) for number in range(len(leaving))]
        return [
            self._stub(content, links, is_arrival, is_large)
            for links, is_arrival in (*groups, (arriving, True))
            if len(links)
        ]

    def _stub(self, content: Content, links: Indexes, is_arrival: bool, is_large: bool) -> Stub:
        scene, first = self._scene, links[0]
        ends = (scene.source if is_arrival else scene.target)[links].tolist()
        nodes = [scene.ids[card] for card in dict.fromkeys(ends)]
        title = "from " * is_arrival + " ".join(node_title(content, nodes[0])[:80].split())
        height, most = (_LARGE_HEIGHT, _MOST_LARGE_WIDTH) if is_large else (_HEIGHT, _MOST_WIDTH)
        if is_arrival:
            anchor = QPointF(scene.to_x[first], scene.to_y[first])
            rect = QRectF(anchor.x(), anchor.y() - INLET - height - 3, min(most, CARD_WIDTH), height)
        else:
            anchor = QPointF(scene.from_x[first], scene.from_y[first])
            rect = QRectF(anchor.x() + _LEAD, anchor.y() - height / 2, most, height)
            # It stops short of the next card, and of the label above that card.
            in_the_way = scene.x[scene.cards_in(rect.adjusted(0, 0, ARROW, height + 3))]
            room = in_the_way.min(initial=np.inf) - ARROW - 2 - rect.left()
            rect.setWidth(min(max(room, _LEAST_WIDTH), most))
        stub = Stub(is_arrival, links, nodes, title, rect, anchor, bool(self._routes.loops_back[links].all()))
        wanted = QFontMetricsF(_font(rect)).horizontalAdvance(title + stub.more) + 0.8 * height + 2
        rect.setWidth(min(rect.width(), wanted))
        return stub


def _font(rect: QRectF) -> QFont:
    return card_font(11 if rect.height() == _HEIGHT else 25)


def paint_stub(painter: QPainter, stub: Stub, color: QColor, is_dead: bool = False) -> None:
    rect, anchor, tip = stub.rect, stub.anchor, stub.rect.height() * 0.35
    middle, pen = rect.center().y(), QPen(color, rect.height() / 14)
    if stub.is_arrival:
        left = anchor.x() - _HOOK
        corners = QPointF(rect.left(), middle), QPointF(left, middle), QPointF(left, anchor.y())
        painter.strokePath(rounded([*corners, anchor - QPointF(ARROW, 0)]), pen)
        paint_arrow(painter, anchor, color)
    else:
        lead = QPainterPath(anchor + QPointF(6, 0))
        lead.lineTo(rect.left(), middle)
        painter.strokePath(lead, pen)
    painter.setPen(pen)
    painter.setBrush(wash(color, 0.14))
    if stub.is_arrival:
        painter.drawRoundedRect(rect, tip, tip)
        words = rect.adjusted(tip, 0, -tip, 0)
    else:
        # The label is a signpost, which points the way that its link runs.
        blunt, point = (rect.right(), rect.left()) if stub.points_back else (rect.left(), rect.right())
        neck = point + (tip if stub.points_back else -tip)
        top, bottom = rect.top(), rect.bottom()
        outline = (blunt, top), (neck, top), (point, middle), (neck, bottom), (blunt, bottom)
        painter.drawPolygon([QPointF(x, y) for x, y in outline])
        words = rect.adjusted(0.7 * tip, 0, -1.3 * tip, 0).translated(0.6 * tip * stub.points_back, 0)
    font, ink = QFont(_font(rect)), theme.FAINT if is_dead else theme.TEXT
    font.setStrikeOut(is_dead)
    if stub.more:
        write(
            painter, words, stub.more, font, ink, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
        )
        words.setRight(words.right() - QFontMetricsF(font).horizontalAdvance(stub.more))
    write(painter, words, stub.title, font, ink)
