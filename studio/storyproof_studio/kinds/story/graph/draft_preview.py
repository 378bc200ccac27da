"""A draft's cards and links, drawn over the graph until it is accepted or discarded."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from storyproof.drafting.drafter import Proposal
from storyproof.kinds.story.edits.card_rows import row_links
from storyproof.kinds.story.edits.positions import CARD_WIDTH, card_height
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Content
from storyproof.model.editor_state import POSITIONS
from storyproof_studio.kinds.story.graph.card_text import Status, face_of
from storyproof_studio.kinds.story.graph.cards import card_font, paint_card, write
from storyproof_studio.kinds.story.graph.geometry import INLET, port_offset
from storyproof_studio.kinds.story.graph.link_paths import curve, rounded
from storyproof_studio.widgets import theme

_STUB = 16


class DraftPreview:
    """Each node that the draft adds or changes, as it would be."""

    def __init__(self, proposal: Proposal, touched: set[str]) -> None:
        self._old, self._new = proposal.content, proposal.patch.apply(proposal.content)
        added = {entry.key for entry in proposal.patch.within(NODES)}
        self.keys = sorted(
            key for key in touched | added if key in self._new[NODES] and key in self._new[POSITIONS]
        )
        self._gone = [key for key in added if key not in self._new[NODES]]
        self._faces = {key: face_of(self._new, key) for key in self.keys}

    def _rect(self, key: str, content: Content) -> QRectF:
        # An old card stays where it is on show, even if the draft would nudge it.
        corner = self._old[POSITIONS].get(key) or content[POSITIONS][key]
        return QRectF(corner.x, corner.y, CARD_WIDTH, card_height(content[NODES][key]))

    def bounds(self) -> QRectF:
        whole = QRectF()
        for key in self.keys:
            whole = whole.united(self._rect(key, self._new))
        return whole

    def _link(self, start: QPointF, end: QPointF) -> QPainterPath:
        """A link that leads back is routed below the draft, clear of its text."""
        if end.x() > start.x():
            return curve(start, end)
        left, right, lane = end.x() - _STUB, start.x() + _STUB, self.bounds().bottom() + _STUB
        corners = (right, start.y()), (right, lane), (left, lane), (left, end.y())
        return rounded([start, *(QPointF(*corner) for corner in corners), end])

    def paint(self, painter: QPainter) -> None:
        pen = QPen(theme.LOOP, 2, Qt.PenStyle.DashLine)
        for key in self._gone:
            painter.fillRect(self._rect(key, self._old).adjusted(-12, -12, 12, 12), theme.CANVAS)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for key in self.keys:
            rect, was = self._rect(key, self._new), self._old[NODES].get(key)
            old = [target for target, _ in row_links(was)] if was else []
            for index, (target, _) in enumerate(row_links(self._new[NODES][key])):
                if (
                    target
                    and old[index : index + 1] != [target]
                    and target in self._new[NODES]
                    and target in self._new[POSITIONS]
                ):
                    end = self._rect(target, self._new).topLeft() + QPointF(0, INLET)
                    painter.setPen(pen)
                    painter.drawPath(self._link(rect.topRight() + QPointF(0, float(port_offset(index))), end))
                    painter.drawEllipse(end, 3, 3)
        for key in self.keys:
            rect = self._rect(key, self._new)
            painter.save()
            painter.translate(rect.topLeft())
            paint_card(painter, self._faces[key], rect.height(), Status())
            painter.restore()
            painter.setPen(pen)
            painter.setBrush(_veil())
            painter.drawRoundedRect(rect.adjusted(-3, -3, 3, 3), 10, 10)
            words = "Draft: changed" if key in self._old[NODES] else "Draft: new"
            write(
                painter,
                QRectF(rect.x(), rect.y() - 22, CARD_WIDTH, 18),
                words,
                card_font(12, True),
                theme.LOOP,
                Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight,
            )


def _veil() -> QColor:
    color = QColor(theme.LOOP)
    color.setAlpha(28)
    return color
