"""Chapters on the canvas: a titled frame around the cards, or one card when folded."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from storyproof.kinds.story.edits.chapters import NodeWords
from storyproof.kinds.story.edits.positions import CARD_WIDTH
from storyproof.model.content import Content
from storyproof.model.editor_state import CHAPTERS, Chapter
from storyproof_studio.kinds.story.chapters import labels_of, sizes, tint_of
from storyproof_studio.kinds.story.graph.cards import RADIUS, card_font, wash, write, write_lines
from storyproof_studio.kinds.story.graph.geometry import GraphGeometry, Indexes, Mask
from storyproof_studio.widgets import theme

# With room for a link to pass between a frame's title and its cards.
_PAD = 32
_HEAD = 40
# In pixels of the view, at any zoom.
_LEAST_TITLE_HEIGHT = 20
_LEAST_TITLE_WIDTH = 84
# Room on a folded chapter's title, when its card is too small to read.
_FOLDED_TITLE_WIDTH = 150
_LEAST_FOLDED_WIDTH, _LEGIBLE_FOLDED_WIDTH = 6, 108


class Frames:
    """The frames have the same indexes as the scene's chapters."""

    def __init__(self, scene: GraphGeometry) -> None:
        self._scene = scene
        self.remeasure()

    def remeasure(self) -> None:
        scene = self._scene
        cards = np.flatnonzero(scene.chapter >= 0)
        owner, x, y = scene.chapter[cards], scene.x[cards], scene.y[cards]
        self._left, self._top = np.full((2, len(scene.chapters)), np.inf)
        self._right, self._bottom = np.full((2, len(scene.chapters)), -np.inf)
        pad = np.where(scene.is_folded[cards], 0, _PAD)
        np.minimum.at(self._left, owner, x - pad)
        np.minimum.at(self._top, owner, y - np.where(pad, _PAD + _HEAD, 0))
        np.maximum.at(self._right, owner, x + CARD_WIDTH + pad)
        np.maximum.at(self._bottom, owner, y + scene.height[cards] + pad)

    def rect(self, frame: int) -> QRectF:
        corner = QPointF(self._right[frame], self._bottom[frame])
        return QRectF(QPointF(self._left[frame], self._top[frame]), corner)

    def within(self, rect: QRectF) -> Mask:
        across = (self._left <= rect.right()) & (self._right >= rect.left())
        return np.asarray(across & (self._top <= rect.bottom()) & (self._bottom >= rect.top()))

    def holding(self, cards: Mask) -> Mask:
        return np.isin(np.arange(len(self._left)), self._scene.chapter[cards])

    def paint(self, painter: QPainter, content: Content, frames: Indexes) -> None:
        for frame in frames[~self._scene.folded_chapters[frames]].tolist():
            tint = QColor(tint_of(content[CHAPTERS][self._scene.chapters[frame]]))
            tint.setAlpha(150)
            painter.setPen(QPen(tint, 0))
            tint.setAlpha(20)
            painter.setBrush(tint)
            painter.drawRoundedRect(self.rect(frame), RADIUS, RADIUS)

    def titles(self, visible: QRectF, zoom: float) -> list[tuple[int, QRectF]]:
        """The frames whose titles show, and where. A title stays readable from afar by growing upward."""
        folded, height = self._scene.folded_chapters, max(_HEAD, _LEAST_TITLE_HEIGHT / zoom)
        is_wide = (self._right - self._left) * zoom >= _LEAST_TITLE_WIDTH
        needs_title = _LEAST_FOLDED_WIDTH <= CARD_WIDTH * zoom < _LEGIBLE_FOLDED_WIDTH
        near = self.within(visible.adjusted(-_FOLDED_TITLE_WIDTH / zoom, 0, 0, height))
        titles: list[tuple[int, QRectF]] = []
        for frame in np.flatnonzero(near & np.where(folded, needs_title, is_wide)).tolist():
            rect = self.rect(frame)
            width = self._room_beside(frame, height, zoom) if folded[frame] else rect.width()
            bottom = rect.top() + (0 if folded[frame] else _HEAD)
            if width * zoom >= _LEAST_TITLE_WIDTH:
                titles.append((frame, QRectF(rect.left(), bottom - height, width, height)))
        return titles

    def _room_beside(self, frame: int, height: float, zoom: float) -> float:
        """A folded chapter's title is wider than its card, and stops short of the next title."""
        gaps = self._left[np.abs(self._top - self._top[frame]) < height + _HEAD] - self._left[frame]
        return float(gaps[gaps > 0].min(initial=_FOLDED_TITLE_WIDTH / zoom)) - 3 / zoom

    def title_at(self, point: QPointF, zoom: float) -> int | None:
        found = [frame for frame, rect in self.titles(QRectF(point, point), zoom) if rect.contains(point)]
        return found[-1] if found else None


def summary(content: Content, scene: GraphGeometry, words: NodeWords, frame: int) -> str:
    inside = scene.members[scene.chapters[frame]]
    return sizes(len(inside), words.total(content, inside))


def paint_title(painter: QPainter, rect: QRectF, chapter: Chapter, counts: str, is_selected: bool) -> None:
    """In the painter's own pixels."""
    painter.setPen(QPen(theme.ACCENT, 2) if is_selected else QPen(wash(tint_of(chapter), 0.6), 1))
    painter.setBrush(wash(tint_of(chapter), 0.22))
    painter.drawRoundedRect(rect, 5, 5)
    size = max(round(rect.height() * 0.42), 12)
    font, room = card_font(size, True), rect.adjusted(size * 0.7, 0, -size / 2, 0)
    write(painter, room, chapter.title, font, theme.TEXT)
    room.setLeft(room.left() + QFontMetricsF(font).horizontalAdvance(chapter.title) + size)
    details, font = [part for part in (counts, *labels_of(chapter)) if part], card_font(max(size - 3, 11))
    while details and QFontMetricsF(font).horizontalAdvance("  ·  ".join(details)) >= room.width():
        details.pop()
    write(painter, room, "  ·  ".join(details), font, theme.MUTED)


def paint_folded(painter: QPainter, rect: QRectF, chapter: Chapter, counts: str) -> None:
    """A pile of cards. Without `counts` it is too small for words."""
    tint = tint_of(chapter)
    painter.setPen(QPen(tint, 1.2))
    for offset in (6, 3, 0):
        painter.setBrush(wash(tint, 0.16 if counts else 0.6))
        painter.drawRoundedRect(rect.translated(offset, offset), RADIUS, RADIUS)
    if counts:
        left, top, width = rect.left() + 12, rect.top(), rect.width() - 24
        write_lines(
            painter, QRectF(left, top + 10, width, 44), chapter.title, card_font(16, True), theme.TEXT, 21
        )
        write(painter, QRectF(left, top + 62, width, 20), counts, card_font(12), theme.TEXT)
        write(
            painter,
            QRectF(left, top + 84, width, 20),
            "  ".join(labels_of(chapter)),
            card_font(12),
            theme.MUTED,
        )
    painter.setBrush(Qt.BrushStyle.NoBrush)
