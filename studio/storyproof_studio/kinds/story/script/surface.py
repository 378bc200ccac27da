"""A text box whose lines are the rows of a script, and are stored in the document as they change."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent, QTextCursor

from storyproof.base.errors import EditError
from storyproof.kinds.story.schema import NODES
from storyproof.kinds.story.script.annotations import annotate
from storyproof.kinds.story.script.buffer import ScriptBuffer
from storyproof.kinds.story.script.completion import complete_line
from storyproof.kinds.story.script.rows import Row, Spot, heading_of, place_of
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch
from storyproof_studio.document.document import Change
from storyproof_studio.forms.text_fields import PAUSE_SECONDS
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.script.blocks import Blocks
from storyproof_studio.kinds.story.script.highlighter import ScriptHighlighter
from storyproof_studio.widgets.text_box import TextBox

# It changes the rows in place, and gives the cursor's spot if that should move.
RowEdit = Callable[[list[Row]], Spot | None]
# In a long story, finding suggestions takes longer than a keystroke may, so they wait for a pause.
_SUGGEST_AFTER_MS = 80


class ScriptSurface(TextBox):
    """While it is hidden it does no work, and it catches up when it is next shown."""

    # The cursor's line is another, or there is something new to say about it.
    line_changed = Signal()
    # The row that the writer has just edited and left, and the ids of the characters that this added.
    line_finished = Signal(object, list)

    def __init__(self, story: StoryDocument, name: str) -> None:
        super().__init__(name, completions=self._line_completions, is_prose=True)
        self.story = story
        self.buffer = ScriptBuffer(story.content, story.texts, self._apply)
        self.blocks = Blocks(self)
        self.highlighter = ScriptHighlighter(self, story, self.buffer, self.blocks)
        # It is changing its own text or the document, and ignores the echoes.
        self.is_busy = False
        self._row = self.blocks.rows[0]
        self._run = object()
        self._typed_at = 0.0
        self._suggesting = QTimer(self, singleShot=True, interval=_SUGGEST_AFTER_MS)
        self._suggesting.timeout.connect(self._suggest)
        self.edited.connect(self._typed)
        self.entered.connect(self.end_run)
        self.finished.connect(self.finish)
        self.cursorPositionChanged.connect(self._cursor_moved)
        story.commit_requested.connect(self.finish)
        story.changed.connect(self._document_changed)
        story.checker.changed.connect(self._annotate)
        story.proving.changed.connect(self._annotate)

    @property
    def spot(self) -> Spot:
        return self.blocks.spot(self.textCursor().position())

    @property
    def selection(self) -> tuple[Spot, Spot]:
        cursor = self.textCursor()
        return self.blocks.spot(cursor.selectionStart()), self.blocks.spot(cursor.selectionEnd())

    @property
    def row(self) -> Row:
        return self.blocks.rows[self.textCursor().blockNumber()]

    @property
    def node_id(self) -> str:
        """The node that has the cursor."""
        return self.blocks.rows[heading_of(self.blocks.rows, self.textCursor().blockNumber())].node_id

    @property
    def place(self) -> Place:
        return place_of(self.blocks.rows, self.textCursor().blockNumber())

    def select(self, start: Spot, end: Spot) -> None:
        with self._working():
            self.blocks.show(self.buffer.rows, end)
            cursor = self.textCursor()
            cursor.setPosition(self.blocks.position(start))
            cursor.setPosition(self.blocks.position(end), QTextCursor.MoveMode.KeepAnchor)
            self.setTextCursor(cursor)
        self.line_changed.emit()

    def show_nodes(self, node_ids: Iterable[str]) -> None:
        self.catch_up()
        with self._working():
            self.buffer.show(node_id for node_id in node_ids if node_id in self.story.content[NODES])
            self._show_rows()
        self._annotate()

    def change(self, edit: RowEdit, is_typing: bool = False) -> None:
        """Makes an edit to the rows and stores it. Unless it `is_typing`, it is a step in the history."""
        if not self.buffer.rows:
            return
        self._hide_completions()
        self._keep_time() if is_typing else self.end_run()
        left, rows = self.row, self.buffer.rows
        spot = edit(rows)
        with self._working():
            self._show_rows(spot)
            self._store(self.buffer.store)
        self._finish_lines(left, self.row)
        self._select_node()
        if not is_typing:
            self.end_run()
        self.ensureCursorVisible()

    def run(self, work: Callable[[], object]) -> None:
        """Runs one of the buffer's own edits, as a step in the history."""
        self.end_run()
        with self._working():
            self._store(work)
        self.end_run()
        self.highlighter.rehighlight()
        self.line_changed.emit()

    def finish(self) -> None:
        if not self.is_busy and self.buffer.content is self.story.content:
            self._finish_lines(self.row, None)
            self._select_node()

    def finish_quietly(self) -> None:
        """Leaves the selection alone, for when the cursor is about to follow it."""
        self._finish_lines(self.row, None)

    def end_run(self) -> None:
        self._run = object()

    def catch_up(self) -> None:
        if self.buffer.content is not self.story.content and not self.is_busy:
            self._follow(Patch.between(self.buffer.content, self.story.content))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.catch_up()
        self._annotate()
        self.highlighter.catch_up()

    @contextmanager
    def _working(self) -> Iterator[None]:
        was_busy, self.is_busy = self.is_busy, True
        try:
            yield
        finally:
            self.is_busy, self._row = was_busy, self.row

    def _show_rows(self, spot: Spot | None = None) -> None:
        """Setting the cursor scrolls to it, which is wanted only when the cursor is sent somewhere."""
        bar = self.verticalScrollBar()
        scrolled = bar.value()
        self.blocks.show(self.buffer.rows, spot)
        if spot is None:
            bar.setValue(scrolled)

    def _apply(self, patch: Patch) -> Content:
        self.story.apply("Edit the script", patch, self, self._run)
        return self.story.content

    def _store(self, work: Callable[[], object]) -> None:
        try:
            work()
        except EditError as refusal:
            self.story.notified.emit(str(refusal))
        self._show_rows()

    def _keep_time(self) -> None:
        if time.monotonic() - self._typed_at > PAUSE_SECONDS:
            self.end_run()
        self._typed_at = time.monotonic()

    def _typed(self) -> None:
        if self.is_busy:
            return
        self._keep_time()
        with self._working():
            self.blocks.read(self.textCursor().blockNumber())
            self._store(self.buffer.store)
        self.line_changed.emit()

    def _cursor_moved(self) -> None:
        if self.is_busy or self.document().blockCount() != len(self.blocks.rows) or self.row is self._row:
            return
        left, self._row = self._row, self.row
        self._hide_completions()
        self._finish_lines(left, self._row)
        self._select_node()

    def _finish_lines(self, left: Row, but: Row | None) -> None:
        unfinished = [row for row in self.buffer.rows if row.text != row.finished_text and row is not but]
        if unfinished:
            added: list[str] = []
            with self._working():
                self._store(lambda: added.extend(self.buffer.finish(but)))
            self.end_run()
            self.highlighter.renew(self.blocks.rows if added else unfinished)
            self.line_finished.emit(left if left in unfinished else unfinished[-1], added)
        self.line_changed.emit()

    def _select_node(self) -> None:
        if self.hasFocus() and self.node_id and self.node_id != self.story.selection.only:
            with self._working():
                self.story.selection.go_to(self.node_id)

    def _document_changed(self, change: Change) -> None:
        if self.isVisible() and not self.is_busy and self.buffer.content is not self.story.content:
            self._follow(change.patch)

    def _follow(self, patch: Patch) -> None:
        speakers = self.buffer.names.speakers()
        with self._working():
            self.buffer.follow(self.story.content, patch)
            self._show_rows()
        self.end_run()
        if speakers != self.buffer.names.speakers():
            self.highlighter.rehighlight()
        self.line_changed.emit()

    def _annotate(self) -> None:
        """Until the checks have caught up with an edit, each line keeps what they said of it before."""
        story, proving = self.story, self.story.proving
        if self.isVisible() and story.checker.is_current and self.buffer.content is story.content:
            unreached = set(proving.report.proof["unreachableNodes"] if proving.report else ())
            is_stale = proving.report is not None and not proving.is_current
            if changed := annotate(
                self.buffer.sections(), proving.findings(), None if is_stale else unreached
            ):
                self.highlighter.renew(changed)
            self.line_changed.emit()

    def _offer_completions(self, asked: bool) -> None:
        if asked:
            super()._offer_completions(asked)
        else:
            self._hide_completions()
            self._suggesting.start()

    def _suggest(self) -> None:
        super()._offer_completions(asked=False)

    def _handles_completion_key(self, key: int) -> bool:
        if key == Qt.Key.Key_Tab and self._suggesting.isActive():
            self._suggest()
        return super()._handles_completion_key(key)

    def _hide_completions(self) -> bool:
        self._suggesting.stop()
        return super()._hide_completions()

    def _line_completions(self, before: str) -> tuple[int, list[str]]:
        line = before.rpartition("\n")[2]
        if not line.strip() or (self.row.node_id and "[" not in line):
            return 0, []
        start, words = complete_line(self.story.content, self.buffer.names, line)
        return len(before) - len(line) + start, words
