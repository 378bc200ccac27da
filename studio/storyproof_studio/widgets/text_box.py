"""The one text box that every field is made of."""

import math
from collections.abc import Callable

from PySide6.QtCore import QEvent, QMimeData, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHideEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QMenu, QSizePolicy, QTextEdit

from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import discard
from storyproof_studio.widgets.suggestions import Suggestions

# Given the text before the cursor: where the word being typed starts, and what could stand there.
Completions = Callable[[str], tuple[int, list[str]]]

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def qt_length(text: str) -> int:
    """Qt counts UTF-16 units, and Python counts characters."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class TextBox(QTextEdit):
    """Plain text that wraps and grows. It has no undo of its own: the document's history is the only one."""

    entered = Signal()
    edited = Signal()
    # The person pressed Enter in a box of one line, or left the box.
    finished = Signal()
    # Emitted after `finished` if the user pressed Enter.
    confirmed = Signal()
    # The menu, and the index in the text at which it was asked for.
    menu_opening = Signal(QMenu, int)
    theme_changed = Signal()

    def __init__(
        self,
        name: str,
        hint: str = "",
        lines: int = 1,
        completions: Completions | None = None,
        is_prose: bool = False,
    ) -> None:
        """A box of one line holds no line breaks, unless it is for prose."""
        super().__init__()
        self._is_one_line = lines == 1 and not is_prose
        self._lines = lines
        self._completions = completions
        self._suggestions: Suggestions | None = None
        self._known = ""
        self._is_loading = False
        # Asked on Undo. It may take back what is typed but not yet stored, and says whether it did.
        self.take_back: Callable[[], bool] = lambda: False
        # Asked on each key that no suggestion takes. It may act on the key, and says whether it did.
        self.takes_key: Callable[[QKeyEvent], bool] = lambda _: False
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.setAcceptRichText(False)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.document().setDocumentMargin(4 if lines == 1 else theme.GAP)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)
        self.textChanged.connect(self._text_changed)

    def sizeHint(self) -> QSize:
        document = self.document()
        least = self._lines * self.fontMetrics().height() + 2 * document.documentMargin()
        return QSize(120, math.ceil(max(document.size().height(), least)) + 2 * self.frameWidth())

    def set_least_lines(self, lines: int) -> None:
        self._lines = lines
        self.updateGeometry()

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.sizeHint().height())

    def text(self) -> str:
        # toPlainText would turn no-break spaces into plain ones.
        return self.document().toRawText().replace("\u2029", "\n")

    def cursor_index(self) -> int:
        return self._index(self.textCursor().position())

    def selected_span(self) -> tuple[int, int] | None:
        cursor = self.textCursor()
        return (
            (self._index(cursor.selectionStart()), self._index(cursor.selectionEnd()))
            if cursor.hasSelection()
            else None
        )

    def _index(self, position: int) -> int:
        units = self.text().encode("utf-16-le", "surrogatepass")[: 2 * position]
        return len(units.decode("utf-16-le", "surrogatepass"))

    def show_text(self, text: str, cursor: int | None = None) -> None:
        """Replaces the text without counting as an edit. The cursor goes to the end of what changed."""
        old = self.text()
        if text == old:
            return
        self._hide_completions()
        if cursor is None:
            pairs = zip(reversed(old), reversed(text), strict=False)
            same_end = next((count for count, (was, now) in enumerate(pairs) if was != now), None)
            cursor = len(text) - (min(len(old), len(text)) if same_end is None else same_end)
        self._is_loading = True
        self.setPlainText(text)
        self._is_loading = False
        self._known = self.text()
        self.place_cursor(cursor)

    def set_right_to_left(self, is_so: bool) -> None:
        """Left alone, each paragraph goes the way of its first letter."""
        options = self.document().defaultTextOption()
        options.setTextDirection(
            Qt.LayoutDirection.RightToLeft if is_so else Qt.LayoutDirection.LayoutDirectionAuto
        )
        self.document().setDefaultTextOption(options)

    def place_cursor(self, index: int) -> None:
        self.setTextCursor(self._span_cursor(index, index))

    def replace_span(self, span: tuple[int, int], words: str) -> None:
        """Replaces part of the text as if the user had typed it."""
        self.setTextCursor(self._span_cursor(*span))
        self.insertPlainText(words)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self.theme_changed.emit()

    def underline(self, span: tuple[int, int] | None) -> None:
        marks = []
        if span:
            mark = QTextEdit.ExtraSelection()
            look = QTextCharFormat()
            look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            look.setUnderlineColor(theme.ERROR)
            look.setForeground(theme.ERROR)
            mark.cursor, mark.format = self._span_cursor(*span), look
            marks.append(mark)
        self.setExtraSelections(marks)

    def _span_cursor(self, start: int, end: int) -> QTextCursor:
        text, cursor = self.text(), QTextCursor(self.document())
        cursor.setPosition(qt_length(text[:start]))
        cursor.setPosition(qt_length(text[:end]), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _text_changed(self) -> None:
        if not self._is_loading and (text := self.text()) != self._known:
            self._known = text
            self.edited.emit()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_undo = event.matches(QKeySequence.StandardKey.Undo)
            if is_undo or event.matches(QKeySequence.StandardKey.Redo):
                event.setAccepted(is_undo and self.take_back())
                return True
        if (
            event.type() == QEvent.Type.KeyPress
            and isinstance(event, QKeyEvent)
            and self._handles_completion_key(event.key())
        ):
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        asks = event.key() == Qt.Key.Key_Space and event.modifiers() == Qt.KeyboardModifier.ControlModifier
        if self.takes_key(event):
            event.accept()
        elif event.key() in _ENTER and self._is_one_line:
            self._hide_completions()
            self.finished.emit()
            self.confirmed.emit()
        elif event.key() in _ENTER:
            self.insertPlainText("\n")
        elif asks:
            self._offer_completions(asked=True)
        elif event.key() == Qt.Key.Key_Escape and (self._hide_completions() or self.take_back()):
            event.accept()
        else:
            before = self._known
            super().keyPressEvent(event)
            if self._known != before:
                self._offer_completions(asked=False)
            elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End):
                self._hide_completions()

    def insertFromMimeData(self, source: QMimeData) -> None:
        lines = source.text().splitlines()
        self.insertPlainText(" ".join(lines) if self._is_one_line else source.text())

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if self._is_one_line and event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        ):
            self.selectAll()
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.entered.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._hide_completions()
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            cursor = self.textCursor()
            cursor.clearSelection()
            self.setTextCursor(cursor)
            self.finished.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = self.createStandardContextMenu()
        for action in menu.actions():
            if action.objectName() in ("edit-undo", "edit-redo"):
                menu.removeAction(action)
        is_by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        cursor = self.cursorForPosition(event.pos()) if is_by_mouse else self.textCursor()
        self.menu_opening.emit(menu, self._index(cursor.position()))
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._hide_completions()
        super().mousePressEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._hide_completions()

    def _offer_completions(self, asked: bool) -> None:
        self._hide_completions()
        before = self.text()[: self.cursor_index()]
        start, words = self._completions(before) if self._completions else (0, [])
        if words and (asked or (before.strip() and before[start:] not in words)):
            beside = self.cursorRect(self._span_cursor(start, start))
            self._suggestions = Suggestions(self, words, beside, self._complete)

    def _handles_completion_key(self, key: int) -> bool:
        """Tab takes the marked completion or the first; Enter takes only a marked one."""
        suggestions = self._suggestions
        if suggestions is None:
            return False
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            suggestions.step(1 if key == Qt.Key.Key_Down else -1)
        elif key == Qt.Key.Key_Tab or (key in _ENTER and suggestions.currentRow() >= 0):
            self._complete(suggestions.word)
        else:
            return False
        return True

    def _complete(self, word: str) -> None:
        assert self._completions
        self._hide_completions()
        end = self.cursor_index()
        self.replace_span((self._completions(self.text()[:end])[0], end), word)

    def _hide_completions(self) -> bool:
        suggestions, self._suggestions = self._suggestions, None
        if suggestions:
            discard(suggestions)
        return suggestions is not None
