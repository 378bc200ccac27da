"""The whole graph as a PNG or an SVG file's bytes."""

import math
import re

import numpy as np
from PySide6.QtCore import QBuffer, QPointF, QRectF, QSize
from PySide6.QtGui import QImage, QPainter, QPen
from PySide6.QtSvg import QSvgGenerator

from storyproof.base.progress import Progress
from storyproof.kinds.story.edits.positions import CARD_HEAD, CARD_ROW
from storyproof.model.content import Content
from storyproof.model.envelope import campaign_title
from storyproof_studio.kinds.story.graph.card_text import CardText
from storyproof_studio.kinds.story.graph.cards import (
    RADIUS,
    box_color,
    card_font,
    wash,
    write,
    write_lines,
    write_speakers,
)
from storyproof_studio.kinds.story.graph.drawing import Drawing
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.camera import Camera

LONGEST_SIDE = 16_000
MOST_PIXELS = 24_000_000
# With more cards than this, an SVG has their titles alone.
MOST_WHOLE_CARDS = 2_000
# With room for a stub beside the last card.
_MARGIN = 200
_AT_ONCE = 200
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _page(drawing: Drawing, most_pixels: float) -> tuple[QRectF, float, QSize]:
    area = drawing.scene.bounds().adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
    width, height = area.width(), area.height()
    zoom = min(1, LONGEST_SIDE / max(width, height), math.sqrt(most_pixels / (width * height)))
    return area, zoom, QSize(max(int(width * zoom), 1), max(int(height * zoom), 1))


def render_png(content: Content, folded: frozenset[str], progress: Progress) -> tuple[bytes, float]:
    """Also gives the zoom that it fitted at."""
    drawing = Drawing(content, folded)
    area, zoom, size = _page(drawing, MOST_PIXELS)
    camera = Camera(zoom, round(area.left() * zoom), round(area.top() * zoom))
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(theme.CANVAS)
    with QPainter(image) as painter:
        painter.setTransform(camera.transform)
        drawing.paint_frames(painter, area, None)
        cards, links = (
            np.arange(len(array)) // _AT_ONCE for array in (drawing.scene.ids, drawing.scene.source)
        )
        for batch in range(batches := math.ceil(len(links) / _AT_ONCE)):
            progress("Drawing the links", batch / batches)
            drawing.paint(painter, area, zoom, cards < 0, links == batch)
        for batch in range(batches := math.ceil(len(cards) / _AT_ONCE)):
            progress("Drawing the cards", batch / batches)
            drawing.paint(painter, area, zoom, cards == batch, links < 0)
        drawing.paint_titles(painter, area, zoom, None)
    progress("Packing the picture", 1)
    buffer = QBuffer()
    # The stubs ask for bytes, and the library refuses them.
    image.save(buffer, "PNG", 70)  # type: ignore[call-overload]
    return bytes(buffer.data().data()), zoom


def render_svg(content: Content, folded: frozenset[str], progress: Progress) -> bytes:
    drawing, buffer, svg = Drawing(content, folded), QBuffer(), QSvgGenerator()
    area, _, size = _page(drawing, math.inf)
    scene = drawing.scene
    svg.setOutputDevice(buffer)
    svg.setSize(size)
    svg.setViewBox(area)
    svg.setTitle(campaign_title(content))
    svg.setDescription("The story's graph")
    cards = np.flatnonzero(scene.is_shown).tolist()
    with QPainter(svg) as painter:
        painter.fillRect(area, theme.CANVAS)
        drawing.paint_frames(painter, area, None)
        for numbers, color in drawing.by_color(np.flatnonzero(~drawing.routes.is_stub)):
            for first in range(0, len(numbers), 500):
                progress("Drawing the links", first / len(numbers))
                drawing.paint_links(painter, numbers[first : first + 500], 1, color, 1.3)
        for done, card in enumerate(cards):
            progress("Drawing the cards", done / len(cards))
            if scene.is_folded[card]:
                drawing.paint_pile(painter, card, 1)
            else:
                face = drawing.face(scene.ids[card])
                _paint_plain_card(painter, scene.rect(card), face, len(cards) <= MOST_WHOLE_CARDS)
        progress("Drawing the labels", 1)
        drawing.paint_stubs(painter, drawing.stubs_in(area, 1))
        drawing.paint_titles(painter, area, 1, None)
    return _NOT_XML.sub("", bytes(buffer.data().data()).decode("utf-8", "replace")).encode()


def _paint_plain_card(painter: QPainter, rect: QRectF, face: CardText, is_whole: bool) -> None:
    """Leaves out icons, because they come from a font that the file's reader may not have."""
    color = box_color(face.kind, face.is_start)
    painter.setPen(QPen(color, 1.2))
    painter.setBrush(wash(color, 0.06))
    painter.drawRoundedRect(rect, RADIUS, RADIUS)
    line = QRectF(rect.left() + 11, rect.top() + 5, rect.width() - 22, CARD_ROW)
    write(painter, line, face.title, card_font(13, True), theme.TEXT)
    if is_whole:
        excerpt = QRectF(line.topLeft() + QPointF(0, 30), line.bottomRight() + QPointF(0, 58))
        if face.speakers:
            names = QRectF(excerpt.left(), excerpt.top() - 2, excerpt.width(), 18)
            write_speakers(painter, names, face.speakers, card_font(11, True))
            excerpt.setTop(excerpt.top() + 16)
        write_lines(painter, excerpt, face.excerpt, card_font(12, prose=True), theme.MUTED, 16)
        for row, words in enumerate([*(exit.words for exit in face.exits), face.outcome]):
            write(
                painter, line.translated(0, CARD_HEAD - 5 + row * CARD_ROW), words, card_font(12), theme.TEXT
            )
