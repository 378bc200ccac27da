"""What is painted behind a script: the lit lines, the guides of its indents, and the arrows of its folds."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from storyproof.kinds.story.script.notation import WITH_TEXT
from storyproof.kinds.story.script.rows import Row, can_fold
from storyproof_studio.kinds.story.script.blocks import GUTTER, Blocks
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.icons import icon
from storyproof_studio.widgets.text_box import TextBox

_HINT = "Write a line, or Name: for speech, -> for a choice, @ for more"


def is_lit(row: Row, keys: Sequence[str]) -> bool:
    return bool(row.mark.key) and row.mark.key in keys and not row.node_id and row.sign in WITH_TEXT


def arrow_rect(box: TextBox, blocks: Blocks, index: int) -> QRect:
    left = round(box.document().documentMargin()) + blocks.rows[index].depth * blocks.step
    line = blocks.block(index).layout().lineAt(0)
    height = line.height() if line.isValid() else GUTTER
    return QRect(left - 2, round(blocks.rect(index).top() + (height - GUTTER) / 2), GUTTER, GUTTER)


def paint_backdrop(box: TextBox, blocks: Blocks, area: QRect, lit: Sequence[str]) -> None:
    """`lit` has the keys of the lines that a playtest is showing, with the current one last."""
    rows, step, width = blocks.rows, blocks.step, box.viewport().width()
    margin = box.document().documentMargin()
    with QPainter(box.viewport()) as painter:
        for index in blocks.between(area.top(), area.bottom()):
            row, rect = rows[index], blocks.rect(index)
            top, height = rect.top() - step / 8, rect.height() + step / 4
            if is_lit(row, lit):
                painter.fillRect(QRectF(0, top, width, height), theme.ACCENT_WASH)
                if row.mark.key == lit[-1]:
                    painter.fillRect(QRectF(0, top, 3, height), theme.ACCENT)
            for level in range(row.depth):
                painter.fillRect(QRectF(margin + GUTTER + level * step + 3, top, 1, height), theme.BORDER)
            if row.is_folded:
                icon("chevron-right-circle", theme.ACCENT).paint(painter, arrow_rect(box, blocks, index))
            elif can_fold(rows, index):
                icon("chevron-down", theme.FAINT).paint(painter, arrow_rect(box, blocks, index))
            is_last = index + 1 == len(rows) or rows[index + 1].node_id
            if not row.text and index and rows[index - 1].node_id and is_last:
                spot = QRectF(margin + GUTTER + 2, rect.top(), width - 2 * margin - GUTTER, rect.height())
                painter.setPen(theme.FAINT)
                painter.setFont(font := theme.ui_font(0.92))
                words = QFontMetrics(font).elidedText(_HINT, Qt.TextElideMode.ElideRight, int(spot.width()))
                painter.drawText(spot, Qt.AlignmentFlag.AlignVCenter, words)
