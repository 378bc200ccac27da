"""The script editor: its keys, its pointer and its page."""

from PySide6.QtCore import QEvent, QMimeData, QSize, Qt
from PySide6.QtGui import (
    QHelpEvent,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip

from storyproof.kinds.story.schema import NODES
from storyproof.kinds.story.script import row_edits
from storyproof.kinds.story.script.notation import WITH_TEXT, WORDS, read_line
from storyproof.kinds.story.script.plain_text import LINE_SEPARATOR
from storyproof.kinds.story.script.rows import Row, Spot, can_fold, end_of, heading_of, row_at
from storyproof.model.content import Place
from storyproof.runtime.game import player_view
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.script import clipboard, line_actions
from storyproof_studio.kinds.story.script.backdrop import arrow_rect, is_lit, paint_backdrop
from storyproof_studio.kinds.story.script.surface import ScriptSurface
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import tooltip

_Key, _Standard, _Modifier = Qt.Key, QKeySequence.StandardKey, Qt.KeyboardModifier
# In widths of the letter x.
_MEASURE = 84
_STARS = {_Standard.Italic: "*", _Standard.Bold: "**"}


class ScriptEditor(ScriptSurface):
    def __init__(self, story: StoryDocument, name: str, scale: float) -> None:
        super().__init__(story, name)
        # The keys of the lines that the playtest is showing.
        self.lit: list[str] = []
        # Where the cursor last was in each node, counted from its heading.
        self._left_at: dict[str, Spot] = {}
        self.setProperty("role", "script")
        self.setTabChangesFocus(False)
        self.setAcceptDrops(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.document().setDocumentMargin(theme.GAP)
        self.set_scale(scale)
        self.takes_key = self._takes_key
        self.menu_opening.connect(lambda menu, index: line_actions.extend_menu(self, menu, index))
        self.cursorPositionChanged.connect(self._remember_spot)
        story.playtest.changed.connect(self._light)
        self._light()

    def set_scale(self, scale: float) -> None:
        self.setFont(theme.prose_font(scale))
        with self._working():
            self.blocks.reshape()
        self.highlighter.rehighlight()
        self._centre()

    def sizeHint(self) -> QSize:
        return QSize(360, 240)

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 60)

    def go_to_node(self, node_id: str) -> None:
        """To where the cursor last was in it, or else to the line that is being played, or to its top."""
        section = self.buffer.sections()[node_id]
        top, spot = self.buffer.rows.index(section[0]), self._left_at.get(node_id, end_of(section, 0))
        lit = [index for index, row in enumerate(section) if is_lit(row, self.lit[-1:])]
        spot = Spot(top + lit[0], 0) if lit else Spot(top + min(spot.row, len(section) - 1), spot.column)
        self.scroll_to(top)
        self.select(spot, spot)

    def scroll_to(self, index: int, offset: float | None = None) -> None:
        """Puts a row that far from the top. With no offset, it moves only a row that is not well in view."""
        bar, height, top = self.verticalScrollBar(), self.viewport().height(), self.blocks.rect(index).top()
        if offset is not None or not 0 <= top < height / 2:
            # The document is laid out a little at a time, and the bar may not have heard of all of it.
            bar.setMaximum(max(round(self.document().size().height()) - height, 0))
            bar.setValue(round(bar.value() + top - (theme.PAD if offset is None else offset)))

    def reveal(self, place: Place) -> None:
        """Puts the cursor at the place. A node's text stands for wherever its writing starts."""
        rows, section = self.buffer.rows, self.buffer.sections()[place.key]
        row = row_at(section, place)
        if place.path == ("text_key",) and row.node_id:
            is_written = len(section) > 1 and section[1].sign in ("", "<>")
            if not is_written:
                rows.insert(rows.index(row) + 1, Row())
            row = rows[rows.index(row) + 1]
        index, parts = rows.index(row), read_line(row.text, self.buffer.names.is_speaker)[1]
        words = next(part for part in parts if part.name == WORDS)
        is_in_words = row.node_id or (
            row.sign in WITH_TEXT and place.path[-1:] in (("text_key",), ("label_key",))
        )
        end = Spot(index, words.end if is_in_words else len(row.text))
        self.select(Spot(index, words.start) if place.path == ("id",) else end, end)
        self.setFocus()

    def select_line(self) -> None:
        self.select(Spot(self.spot.row, 0), end_of(self.blocks.rows, self.spot.row))

    def text_cursor(self) -> int:
        """Where the cursor stands in its node's own text. It is 0 on any other line."""
        is_own = self.place == NODES.place(self.node_id, "text_key")
        return self.spot.column if is_own else 0

    def _remember_spot(self) -> None:
        if not self.is_busy and self.document().blockCount() == len(self.blocks.rows):
            self.remember_spot()

    def remember_spot(self) -> None:
        index, column = self.spot
        self._left_at[self.node_id] = Spot(index - heading_of(self.blocks.rows, index), column)

    def _light(self) -> None:
        run = self.story.playtest.live_run
        lit = [paragraph.id for paragraph in player_view(run.state).paragraphs if paragraph.id] if run else []
        if lit != self.lit:
            self.lit = lit
            self.viewport().update()

    # The keyboard

    def _takes_key(self, event: QKeyEvent) -> bool:
        """Takes every key that would add, remove or join blocks. Qt edits only within a line."""
        key, (start, end) = event.key(), self.selection
        stars = next((stars for standard, stars in _STARS.items() if event.matches(standard)), None)
        if event.matches(_Standard.Cut):
            clipboard.cut(self)
        elif event.matches(_Standard.Copy):
            clipboard.copy(self)
        elif stars:
            line_actions.emphasise(self, stars)
        elif key in (_Key.Key_Return, _Key.Key_Enter):
            self._enter(bool(event.modifiers() & _Modifier.ShiftModifier))
        elif key in (_Key.Key_Tab, _Key.Key_Backtab):
            is_out = key == _Key.Key_Backtab or event.modifiers() & _Modifier.ShiftModifier
            line_actions.indent(self, -1 if is_out else 1)
        elif key in (_Key.Key_Backspace, _Key.Key_Delete) and start.row != end.row:
            self._delete_across_lines()
        elif key == _Key.Key_Backspace and end.column == 0:
            self.change(lambda rows: row_edits.backspace(rows, start.row), is_typing=True)
        elif key == _Key.Key_Delete and start.column == len(self.row.text):
            self.change(lambda rows: row_edits.join(rows, start.row + 1), is_typing=True)
        else:
            if event.text() and event.text().isprintable() and event.modifiers() != _Modifier.ControlModifier:
                self._delete_across_lines()
            return False
        return True

    def _enter(self, is_break: bool) -> None:
        start, end = self.selection
        is_in_title = start.row == end.row and self.row.node_id
        if is_break and not self.row.node_id:
            self._delete_across_lines()
            self.insertPlainText(LINE_SEPARATOR)
        elif is_in_title or start == end:
            self.change(lambda rows: row_edits.enter(rows, end), is_typing=True)
        else:
            self.change(
                lambda rows: row_edits.enter(rows, row_edits.delete(rows, start, end)), is_typing=True
            )

    def _delete_across_lines(self) -> None:
        start, end = self.selection
        if start.row != end.row:
            self.end_run()
            if any(row.node_id for row in self.blocks.rows[start.row : end.row + 1]):
                self.story.notified.emit("Headings stay. To delete a node, right-click its heading.")
            self.change(lambda rows: row_edits.delete(rows, start, end), is_typing=True)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if event.commitString() or event.preeditString():
            self._delete_across_lines()
        super().inputMethodEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        clipboard.paste(self, source)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() or source.hasHtml()

    # The pointer and the page

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        index, is_left = self.blocks.index_at(point.y()), event.button() == Qt.MouseButton.LeftButton
        if (
            is_left
            and can_fold(self.blocks.rows, index)
            and arrow_rect(self, self.blocks, index).contains(point)
        ):
            line_actions.toggle_fold(self, index)
        elif is_left and event.modifiers() == _Modifier.ControlModifier and self.blocks.rows[index].target:
            self.setTextCursor(self.cursorForPosition(point))
            line_actions.follow_link(self)
        else:
            super().mousePressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            row = self.blocks.rows[self.blocks.index_at(event.pos().y())]
            said = dict.fromkeys(filter(None, (*(finding.message for finding in row.findings), row.unread)))
            QToolTip.showText(event.globalPos(), tooltip("\n".join(said)), self)
            return True
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_backdrop(self, self.blocks, event.rect(), self.lit)
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        was_in_view = self.cursorRect().bottom() <= event.oldSize().height() and self.cursorRect().top() >= 0
        # Lines wrap differently at another width, and the one at the top should stay there.
        is_rewrapped = event.size().width() != event.oldSize().width() and self.verticalScrollBar().value()
        offset = self.blocks.rect(top := self.blocks.index_at(theme.WIDE)).top()
        super().resizeEvent(event)
        self._centre()
        if is_rewrapped:
            self.scroll_to(top, offset)
        if was_in_view and self.hasFocus():
            self.ensureCursorVisible()
        self.highlighter.catch_up()

    def _centre(self) -> None:
        side = max((self.width() - _MEASURE * self.fontMetrics().horizontalAdvance("x")) // 2, 0)
        if side != self.viewportMargins().left():
            self.setViewportMargins(side, 0, side, 0)
