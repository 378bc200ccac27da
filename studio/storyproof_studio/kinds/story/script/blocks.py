"""Keeps a text document like the rows of a script, with one block for each row."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QTextBlock, QTextBlockFormat, QTextCursor
from rapidfuzz.distance import Prefix

from storyproof.kinds.story.script.plain_text import LINE_SEPARATOR
from storyproof.kinds.story.script.rows import Row, Spot, folds
from storyproof_studio.widgets.text_box import TextBox, qt_length

# The room at the left of a line for its fold's arrow.
GUTTER = 16
# Qt would start a new block at any of these.
_SHOWN = str.maketrans(dict.fromkeys("\n\r\u2029\ufdd0\ufdd1", LINE_SEPARATOR))
_KEEP = QTextCursor.MoveMode.KeepAnchor


class _Shown(NamedTuple):
    row: Row
    depth: int
    text: str
    is_heading: bool


def _as_shown(row: Row) -> _Shown:
    return _Shown(row, row.depth, row.text, bool(row.node_id))


class Blocks:
    def __init__(self, box: TextBox) -> None:
        self._box, self._document = box, box.document()
        # A document always has a block, so there is always a row.
        self.rows = [Row()]
        self._shown = [_as_shown(self.rows[0])]
        self._hidden: set[Row] = set()

    @property
    def step(self) -> int:
        """The width of one indent."""
        return round(self._box.fontMetrics().height() * 1.2)

    def block(self, index: int) -> QTextBlock:
        return self._document.findBlockByNumber(index)

    def spot(self, position: int) -> Spot:
        block = self._document.findBlock(position)
        units = block.text().encode("utf-16-le", "surrogatepass")[: 2 * (position - block.position())]
        return Spot(block.blockNumber(), len(units.decode("utf-16-le", "surrogatepass")))

    def position(self, spot: Spot) -> int:
        block = self.block(spot.row)
        return block.position() + qt_length(block.text()[: spot.column])

    def rect(self, index: int) -> QRectF:
        """In the viewport."""
        rect = self._document.documentLayout().blockBoundingRect(self.block(index))
        return rect.translated(0, -self._box.verticalScrollBar().value())

    def index_at(self, y: int) -> int:
        return self._box.cursorForPosition(QPoint(self._box.viewport().width() // 2, y)).blockNumber()

    def between(self, top: int, bottom: int) -> Iterator[int]:
        """The rows that show between those heights of the viewport."""
        indexes = range(max(self.index_at(top) - 1, 0), min(self.index_at(bottom) + 2, len(self.rows)))
        return (index for index in indexes if self.rows[index] not in self._hidden)

    def read(self, index: int) -> bool:
        """Takes what was typed in a block into its row. False if the edit went further than one block."""
        if self._document.blockCount() != len(self.rows):
            self._shown = [_as_shown(Row()) for _ in range(self._document.blockCount())]
            return False
        self.rows[index].text = self.block(index).text().replace(LINE_SEPARATOR, "\n")
        self._shown[index] = _as_shown(self.rows[index])
        return True

    def show(self, rows: Sequence[Row], spot: Spot | None = None) -> None:
        """Rewrites only the blocks that differ. With no `spot`, the cursor stays with its line."""
        old, self.rows = self._shown, list(rows) or [Row()]
        self._shown = new = list(map(_as_shown, self.rows))
        cursor = self._box.textCursor()
        ends = [spot, spot] if spot else None
        if old != new:
            ends = ends or [self._followed(old, self.spot(at)) for at in (cursor.anchor(), cursor.position())]
            for kind, start, end, first, last in SequenceMatcher(
                None, old, new, autojunk=False
            ).get_opcodes():
                if kind != "equal":
                    self._replace(end - start, first, last)
        self.fold(ends[1].row if ends else cursor.blockNumber())
        if ends:
            cursor.setPosition(self.position(ends[0]))
            cursor.setPosition(self.position(ends[1]), _KEEP)
            self._box.setTextCursor(cursor)

    def _followed(self, old: Sequence[_Shown], spot: Spot) -> Spot:
        indexes = {row: index for index, row in enumerate(self.rows)}
        was = old[min(spot.row, len(old) - 1)]
        if was.row in indexes:
            same = Prefix.similarity(was.text, was.row.text)
            is_before, moved = spot.column < same, max(spot.column + len(was.row.text) - len(was.text), same)
            return Spot(indexes[was.row], spot.column if is_before or was.text == was.row.text else moved)
        above = next((shown.row for shown in reversed(old[: spot.row]) if shown.row in indexes), None)
        return Spot(indexes[above], len(above.text)) if above else Spot(0, 0)

    def _replace(self, count: int, first: int, last: int) -> None:
        """`count` blocks give way to the rows from `first` up to `last`. Those above are right already."""
        text = "\n".join(row.text.translate(_SHOWN) for row in self.rows[first:last])
        has_more = first + count < self._document.blockCount()
        end = self.block(first + count).position() - 1 if has_more else self._document.characterCount() - 1
        start = self.block(first).position() if count or has_more else end
        if not count:
            end, text = start, f"{text}\n" if has_more else f"\n{text}"
        elif first == last:
            start, end = (start, end + 1) if has_more else (start - 1, end)
        cursor = QTextCursor(self._document)
        cursor.beginEditBlock()
        cursor.setPosition(start)
        cursor.setPosition(end, _KEEP)
        cursor.removeSelectedText()
        cursor.insertText(text)
        for index in range(max(first - 1, 0), min(last + 1, self._document.blockCount(), len(self.rows))):
            self._shape(index)
        cursor.endEditBlock()

    def reshape(self) -> None:
        """For a new size of text."""
        cursor = QTextCursor(self._document)
        cursor.beginEditBlock()
        for index in range(len(self.rows)):
            self._shape(index)
        cursor.endEditBlock()

    def _shape(self, index: int) -> None:
        row, block, shape, step = self.rows[index], self.block(index), QTextBlockFormat(), self.step
        shape.setLeftMargin(GUTTER + row.depth * step)
        shape.setTopMargin(step * 1.2 if row.node_id and index else 0)
        shape.setBottomMargin(step / 4)
        block.setVisible(row not in self._hidden)
        if block.blockFormat() != shape:
            QTextCursor(block).setBlockFormat(shape)

    def fold(self, kept: int) -> None:
        """Hides what is folded. A fold opens if it would hide the `kept` row."""
        hidden: set[Row] = set()
        for row, inner in folds(self.rows):
            row.is_folded = bool(inner) and kept not in inner
            hidden.update(self.rows[inner.start : inner.stop] if row.is_folded else ())
        changed, self._hidden = hidden ^ self._hidden, hidden
        if blocks := [(self.block(index), row) for index, row in enumerate(self.rows) if row in changed]:
            for block, row in blocks:
                block.setVisible(row not in hidden)
            start, last = blocks[0][0].position(), blocks[-1][0]
            self._document.markContentsDirty(start, last.position() + last.length() - start)
            self._box.viewport().update()
