"""Drawing a part of the graph, in as much detail as its zoom deserves."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from storyproof.kinds.story.edits.card_rows import CardRow, card_rows
from storyproof.kinds.story.edits.chapters import NodeWords
from storyproof.kinds.story.edits.positions import CARD_WIDTH
from storyproof.kinds.story.schema import NODES, STORY
from storyproof.model.content import Content
from storyproof.model.editor_state import CHAPTERS, node_title
from storyproof.model.patch import Patch
from storyproof_studio.kinds.story.graph.card_text import CardText, Status, face_of
from storyproof_studio.kinds.story.graph.cards import (
    BLEED,
    CALL_COLOR,
    RADIUS,
    box_color,
    card_font,
    paint_brief_card,
    paint_card,
    paint_titled_box,
    veil,
    wash,
    write,
)
from storyproof_studio.kinds.story.graph.frames import Frames, paint_folded, paint_title, summary
from storyproof_studio.kinds.story.graph.geometry import KINDS, GraphGeometry, Indexes, Mask
from storyproof_studio.kinds.story.graph.link_paths import LinkPaths, paint_arrow
from storyproof_studio.kinds.story.graph.stubs import Stub, Stubs, paint_stub
from storyproof_studio.kinds.story.node_styles import NODE_STYLES
from storyproof_studio.widgets import theme

FULL_CARDS = 0.45
TITLED_BOXES = 0.2
_SMALL_CARDS = 0.65
# A story with few cards can afford their words from further away.
_FEW_CARDS, _FEW_TITLED_BOXES = 40, 0.14
# A large story has so many distant cards in view that there is time only for their titles.
_MANY_CARDS = 300
_MOST_PIXMAP_BYTES = 64_000_000
# A title narrower than this many pixels leaves out the chapter's counts.
_SHORT_TITLE = 240
_DIMMED = 0.18
_FEW_SHAPES = 100
_PLAIN = Status()


class Drawing:
    """Its painters draw in the scene's coordinates."""

    def __init__(self, content: Content, folded: frozenset[str] = frozenset()) -> None:
        self.content = content
        self.folded = folded
        # The nodes in focus, if the rest are dimmed.
        self.lit: frozenset[str] | None = None
        self.words = NodeWords()
        self._titles: dict[str, tuple[object, QPixmap]] = {}
        self.statuses: dict[str, Status] = {}
        self.heat: dict[str, float] | None = None
        self._faces: dict[str, CardText] = {}
        self._pixmaps: dict[str, QPixmap] = {}
        self._pixmap_scale = 0.0, 0.0
        self._pixmap_bytes = 0
        self.rebuild()

    def rebuild(self, patch: Patch | None = None) -> None:
        """If the last change's patch is given, only the affected parts may need rebuilding."""
        if not (patch and self.scene.follow(self.content, self.folded, patch)):
            self.scene: GraphGeometry = GraphGeometry(self.content, self.folded)
        self.frames = Frames(self.scene)
        self.routes = LinkPaths(self.scene)
        self.stubs = Stubs(self.scene, self.routes)
        self.measure_statuses()

    def measure_statuses(self) -> None:
        scene, statuses = self.scene, self.statuses
        self._lit = None if self.lit is None else scene.as_shown(scene.mask_of(self.lit))
        self._wrong = scene.mask_of(
            frozenset(key for key, status in statuses.items() if status.severity == "error")
        )
        self._unreached = scene.mask_of(
            frozenset(key for key, status in statuses.items() if status.is_unreached)
        )
        self._dead_links = self._unreached[scene.source]
        with_dead_ways = scene.mask_of(
            frozenset(key for key, status in statuses.items() if status.dead_ways or status.dead_paths)
        )
        for link in np.flatnonzero(with_dead_ways[scene.source]).tolist():
            node_id = scene.ids[scene.source[link]]
            self._dead_links[link] |= statuses[node_id].is_dead(self.row(node_id, int(scene.way[link])))

    def row(self, node_id: str, number: int) -> CardRow:
        return card_rows(self.content[NODES][node_id])[number]

    def status(self, node_id: str) -> Status:
        return self.statuses.get(node_id, _PLAIN)

    def forget(self, node_ids: set[str] | None = None) -> None:
        """Drops the cached text of these cards, or of all cards."""
        self.words.forget(node_ids)
        for node_id in list(self._faces) if node_ids is None else node_ids:
            self._faces.pop(node_id, None)
            self._pixmaps.pop(node_id, None)

    def cards_with_speakers(self) -> set[str]:
        """Only those that have been drawn are listed."""
        return {node_id for node_id, face in self._faces.items() if face.speakers}

    def looks_the_same(self, node_id: str) -> bool:
        """Whether the card is unchanged, as when the edit is past the part of the text that it shows."""
        is_alone = node_id in self._faces and not self.scene.is_folded[self.scene.index[node_id]]
        return is_alone and self._faces[node_id] == face_of(self.content, node_id)

    def face(self, node_id: str) -> CardText:
        if node_id not in self._faces:
            self._faces[node_id] = face_of(self.content, node_id)
        return self._faces[node_id]

    def paint(
        self, painter: QPainter, rect: QRectF, zoom: float, cards: Mask | None, links: Mask | None
    ) -> None:
        """The cards and links of the two masks, or all, that are within the rectangle."""
        if self._lit is None:
            self._paint_some(painter, rect, zoom, cards, links)
            return
        lit_links = self._lit[self.scene.source] & self._lit[self.scene.target]
        for opacity, these, theirs in ((_DIMMED, ~self._lit, ~lit_links), (1, self._lit, lit_links)):
            painter.setOpacity(opacity)
            self._paint_some(
                painter,
                rect,
                zoom,
                these if cards is None else these & cards,
                theirs if links is None else theirs & links,
            )

    def paint_frames(self, painter: QPainter, rect: QRectF, frames: Mask | None) -> None:
        if self.scene.chapters:
            within = self.frames.within(rect)
            self.frames.paint(
                painter, self.content, np.flatnonzero(within if frames is None else within & frames)
            )

    def paint_titles(self, painter: QPainter, rect: QRectF, zoom: float, selected: str | None) -> None:
        """Paints the chapters' titles in view pixels, so that they are readable at any zoom."""
        to_view = painter.transform()
        painter.save()
        painter.resetTransform()
        for frame, title in self.frames.titles(rect, zoom) if self.scene.chapters else ():
            key, box = self.scene.chapters[frame], to_view.mapRect(title)
            if box.width() > _SHORT_TITLE or zoom >= FULL_CARDS:
                paint_title(painter, box, self.content[CHAPTERS][key], self.counts(frame), key == selected)
            else:
                picture = self._short_title(key, box, key == selected, painter.device().devicePixelRatioF())
                painter.drawPixmap(box.topLeft().toPoint(), picture)
        painter.restore()

    def _short_title(self, key: str, box: QRectF, is_selected: bool, density: float) -> QPixmap:
        """The title is cached as a picture, because a hundred may be in view."""
        chapter, size = self.content[CHAPTERS][key], box.size().toSize()
        look = chapter, size, is_selected, density, theme.SURFACE.rgb()
        if key not in self._titles or self._titles[key][0] != look:
            picture = QPixmap(size * density)
            picture.setDevicePixelRatio(density)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_title(
                    painter, QRectF(1, 1, size.width() - 2, size.height() - 2), chapter, "", is_selected
                )
            self._titles[key] = look, picture
        return self._titles[key][1]

    def counts(self, frame: int) -> str:
        return summary(self.content, self.scene, self.words, frame)

    def paint_pile(self, painter: QPainter, card: int, zoom: float) -> None:
        frame = int(self.scene.chapter[card])
        chapter = self.content[CHAPTERS][self.scene.chapters[frame]]
        paint_folded(
            painter, self.scene.rect(card), chapter, self.counts(frame) if zoom >= FULL_CARDS else ""
        )

    def _paint_some(
        self, painter: QPainter, rect: QRectF, zoom: float, cards: Mask | None, links: Mask | None
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, zoom >= TITLED_BOXES)
        near = self.routes.near(rect, links)
        stubs, near = near[self.routes.is_stub[near]], near[~self.routes.is_stub[near]]
        # From so far that no label can be read, faint lines show how the parts of the story are joined.
        for group, color in self.by_color(stubs) if zoom < TITLED_BOXES else ():
            self.paint_links(painter, group, zoom, wash(color, 0.45), 1.3)
        dead, near = near[self._dead_links[near]], near[~self._dead_links[near]]
        self.paint_links(painter, dead, zoom, theme.BORDER, 1.3)
        for group, color in self.by_color(near):
            self.paint_links(painter, group, zoom, color, 1.3)
        within = self.scene.cards_in(rect.adjusted(-BLEED, -BLEED, BLEED, BLEED))
        shown = np.flatnonzero(within if cards is None else within & cards)
        piles, shown = shown[self.scene.is_folded[shown]], shown[~self.scene.is_folded[shown]]
        for card in piles.tolist():
            self.paint_pile(painter, card, zoom)
        if zoom < (_FEW_TITLED_BOXES if len(self.scene.ids) <= _FEW_CARDS else TITLED_BOXES):
            self.paint_blocks(painter, shown, zoom)
        elif zoom < FULL_CARDS and len(self.scene.ids) > _MANY_CARDS:
            for card in shown.tolist():
                self._paint_titled_box(painter, card)
        else:
            for card in shown.tolist():
                self._paint_card(painter, card, zoom)
        for card in shown.tolist() if self.heat is not None else ():
            self._paint_heat(painter, card, zoom)
        self.paint_stubs(painter, self.stubs_in(rect, zoom, cards))

    def stubs_in(self, rect: QRectF, zoom: float, cards: Mask | None = None) -> list[Stub]:
        return self.stubs.near(self.content, rect, zoom < FULL_CARDS, cards) if zoom >= TITLED_BOXES else []

    def stub_at(self, point: QPointF, zoom: float) -> Stub | None:
        found = [stub for stub in self.stubs_in(QRectF(point, point), zoom) if stub.rect.contains(point)]
        return found[-1] if found else None

    def paint_stubs(self, painter: QPainter, stubs: list[Stub], color: QColor | None = None) -> None:
        """Without a colour, each has that of its links."""
        for stub in stubs:
            is_dead = bool(self._dead_links[stub.links].all())
            own = theme.FAINT if is_dead else self.by_color(stub.links)[0][1]
            paint_stub(painter, stub, color or own, is_dead)

    def by_color(self, links: Indexes) -> list[tuple[Indexes, QColor]]:
        calls, loops = self.scene.calls[links] > 0, self.routes.loops_back[links]
        groups = (~loops & ~calls, theme.LINK), (loops & ~calls, theme.LOOP), (calls, CALL_COLOR)
        return [(links[mask], color) for mask, color in groups if mask.any()]

    def _paint_heat(self, painter: QPainter, card: int, zoom: float) -> None:
        share, rect = (self.heat or {}).get(self.scene.ids[card], 0), self.scene.rect(card)
        if not share and self._unreached[card] and zoom >= FULL_CARDS:
            # The card is veiled already, and says more than the badge would.
            return
        tint = QColor(theme.HEAT)
        tint.setAlphaF((0.03 + 0.3 * share) * (1 if zoom >= FULL_CARDS else 2.5))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint if share else veil())
        painter.drawRoundedRect(rect, RADIUS, RADIUS)
        if zoom >= TITLED_BOXES:
            size = 1 if zoom >= FULL_CARDS else 2.4
            badge = QRectF(rect.left() + 6, rect.bottom() - 19 * size, 64 * size, 16 * size)
            painter.setBrush(theme.TEXT if share else theme.FAINT)
            painter.drawRoundedRect(badge, 8 * size, 8 * size)
            words = (
                "not seen"
                if not share
                else "<1%"
                if share < 0.01
                else ">99%"
                if 0.99 < share < 1
                else f"{share:.0%}"
            )
            write(
                painter,
                badge,
                words,
                card_font(round(11 * size), True),
                theme.SURFACE,
                Qt.AlignmentFlag.AlignCenter,
            )

    def paint_links(
        self, painter: QPainter, links: Indexes, zoom: float, color: QColor, width: float
    ) -> None:
        scene = self.scene
        # A pen of one pixel is ten times faster than a wider one.
        pen = QPen(color, width * max(zoom, 1) if zoom >= FULL_CARDS or width > 1.5 else 1)
        pen.setCosmetic(True)
        if zoom < TITLED_BOXES:
            ends = np.stack(
                [scene.from_x[links], scene.from_y[links], scene.to_x[links], scene.to_y[links]], axis=1
            )
            ends = ends[np.abs(ends[:, 2:] - ends[:, :2]).max(axis=1, initial=0) * zoom >= 1]
            painter.setPen(QPen(color, 0))
            painter.drawLines([QLineF(*line) for line in ends[_distinct(ends, zoom)].tolist()])
            return
        dashed = QPen(pen)
        # In pixels whatever the width, so that a highlighted link's dashes cover the plain one's.
        dashed.setDashPattern([8 / pen.widthF(), 5 / pen.widthF()])
        dashed.setCapStyle(Qt.PenCapStyle.FlatCap)
        dotted = QPen(dashed)
        dotted.setWidthF(max(pen.widthF(), 2) if zoom >= FULL_CARDS else pen.widthF())
        dotted.setDashPattern([2.5 / dotted.widthF(), 3.5 / dotted.widthF()])
        for link, is_call in zip(links.tolist(), scene.calls[links].tolist(), strict=True):
            style = dotted if is_call else dashed if self.routes.loops_back[link] else pen
            painter.strokePath(self.routes.path(link), style)
        for x, y in set(zip(scene.to_x[links].tolist(), scene.to_y[links].tolist(), strict=True)):
            paint_arrow(painter, QPointF(x, y), color)

    def paint_blocks(self, painter: QPainter, cards: Indexes, zoom: float) -> None:
        scene = self.scene

        groups = [
            (wash(NODE_STYLES[kind].color, 0.6), scene.kind[cards] == KINDS.index(kind)) for kind in KINDS
        ]
        for color, members in (
            *groups,
            (theme.BORDER, self._unreached[cards]),
            (theme.ERROR, self._wrong[cards]),
        ):
            # An outline keeps a card visible when it is narrower than a pixel.
            painter.setPen(QPen(color, 0) if CARD_WIDTH * zoom < 1 else Qt.PenStyle.NoPen)
            painter.setBrush(color)
            painter.drawRects(self._rects(cards[members], zoom))

    def paint_outlines(
        self, painter: QPainter, cards: Indexes, zoom: float, color: QColor, width: float
    ) -> None:
        pen = QPen(color, width if zoom >= TITLED_BOXES or len(cards) < 200 else 1)
        pen.setCosmetic(True)
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if zoom < TITLED_BOXES:
            painter.drawRects(self._rects(cards, zoom))
            return
        for rect in self._rects(cards, zoom):
            painter.drawRoundedRect(rect, RADIUS, RADIUS)

    def _rects(self, cards: Indexes, zoom: float) -> list[QRectF]:
        boxes = np.stack([self.scene.x[cards], self.scene.y[cards], self.scene.height[cards]], axis=1)
        return [QRectF(x, y, CARD_WIDTH, height) for x, y, height in boxes[_distinct(boxes, zoom)].tolist()]

    def _paint_titled_box(self, painter: QPainter, card: int) -> None:
        node_id, content = self.scene.ids[card], self.content
        color = box_color(KINDS[self.scene.kind[card]], content.one(STORY).start_node_id == node_id)
        paint_titled_box(
            painter, self.scene.rect(card), node_title(content, node_id), color, self.status(node_id)
        )

    def _paint_card(self, painter: QPainter, card: int, zoom: float) -> None:
        scale = zoom * painter.device().devicePixelRatioF()
        if (zoom, scale) != self._pixmap_scale or self._pixmap_bytes > _MOST_PIXMAP_BYTES:
            self._pixmaps, self._pixmap_scale, self._pixmap_bytes = {}, (zoom, scale), 0
        node_id, rect = self.scene.ids[card], self.scene.rect(card)
        if node_id not in self._pixmaps:
            self._pixmaps[node_id] = self._render_card(node_id, rect.height(), zoom, scale)
        corner = painter.transform().map(rect.topLeft() - QPointF(BLEED, BLEED))
        painter.save()
        painter.resetTransform()
        self._pixmaps[node_id].setDevicePixelRatio(scale / zoom)
        painter.drawPixmap(math.floor(corner.x() + 0.5), math.floor(corner.y() + 0.5), self._pixmaps[node_id])
        painter.restore()

    def _render_card(self, node_id: str, height: float, zoom: float, scale: float) -> QPixmap:
        pixmap = QPixmap(math.ceil((CARD_WIDTH + 2 * BLEED) * scale), math.ceil((height + 2 * BLEED) * scale))
        pixmap.fill(Qt.GlobalColor.transparent)
        self._pixmap_bytes += 4 * pixmap.width() * pixmap.height()
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale, scale)
            painter.translate(BLEED, BLEED)
            if zoom >= FULL_CARDS:
                paint_card(painter, self.face(node_id), height, self.status(node_id), zoom < _SMALL_CARDS)
            else:
                paint_brief_card(painter, self.face(node_id), height, self.status(node_id), zoom)
        return pixmap


def _distinct(shapes: NDArray[np.float64], zoom: float) -> Indexes:
    """Drops the rows that fall on the same pixels as an earlier row, as thousands do when zoomed out."""
    if len(shapes) < _FEW_SHAPES:
        return np.arange(len(shapes))
    pixels = np.floor(shapes * zoom).astype(np.int64)
    return np.unique(pixels @ (1 << 15) ** np.arange(shapes.shape[1]), return_index=True)[1]
