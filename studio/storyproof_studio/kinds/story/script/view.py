"""The Script view: a chapter or the whole story as one script."""

from collections.abc import Iterable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox

from storyproof.kinds.story.edits.changes import renamed_node
from storyproof.kinds.story.edits.nodes import added_nodes
from storyproof.kinds.story.schema import NODES
from storyproof.kinds.story.script.rows import heading_of
from storyproof.model.editor_state import CHAPTERS, chapter_of
from storyproof_studio.document.document import Change
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.outline.rows import OutlineFilter, list_rows
from storyproof_studio.kinds.story.script.comment_list import show_comments
from storyproof_studio.kinds.story.script.pane import ScriptPane
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, chip, named, row, rule

_SCALE = 1.2
# How many nodes are printed on either side of one that is gone to, and added when scrolling nears an end.
_REACH = 15
_MOST_PRINTED = 120


class ScriptView(ScriptPane):
    """A long story is printed only around what is in view."""

    def __init__(self, document: StoryDocument) -> None:
        super().__init__(document, "Script of the story", _SCALE)
        self._text_size = 100
        # The nodes of the chapter or the story, as the outline listed them.
        self._order: list[str] = []
        self._scope = named(QComboBox(), "Part of the story")
        self._scope.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._scope.setMinimumContentsLength(16)
        comments = chip("Comments", lambda: show_comments(self, document), icon_name="comment-text-outline")
        self.beside = chip("Graph", lambda: None, "Show the graph beside the script", "graph-outline")
        self.beside.setCheckable(True)
        self.column.insertLayout(0, row(self._scope, STRETCH, comments, self.beside, margin=theme.TIGHT + 2))
        self.column.insertWidget(1, rule())
        self._extending = QTimer(self, singleShot=True, interval=0)
        self._extending.timeout.connect(self._extend)
        self._scope.activated.connect(self._scope_picked)
        self.editor.verticalScrollBar().valueChanged.connect(lambda: self._extending.start())
        self.editor.verticalScrollBar().sliderReleased.connect(self._extending.start)
        document.changed.connect(self._document_changed)
        document.selection.chapter_shown.connect(self._show_chapter)
        document.selection.node_shown.connect(self._node_shown)

    def resize_text(self, steps: int) -> None:
        """Zero steps restores the usual size."""
        if (size := self._text_size + steps * theme.TEXT_SIZES.step if steps else 100) in theme.TEXT_SIZES:
            self._text_size = size
            self.editor.set_scale(_SCALE * size / 100)

    def showEvent(self, event: QShowEvent) -> None:
        self.editor.catch_up()
        self._list_nodes(self._scope.currentData())
        self._show_around(self._document.selection.only or self.editor.node_id)

    def _list_nodes(self, chapter: str | None) -> None:
        content = self._document.content
        rows = list_rows(content, OutlineFilter(), frozenset())
        self._scope.clear()
        self._scope.addItem("The whole story")
        for key in (key for key, is_chapter in rows if is_chapter):
            self._scope.addItem(content[CHAPTERS][key].title, key)
        nodes = [key for key, is_chapter in rows if not is_chapter]
        inside = [key for key in nodes if chapter_of(content, key) == chapter] if chapter else []
        self._scope.setCurrentIndex(self._scope.findData(chapter) if inside else 0)
        self._order = inside or nodes

    def _scope_picked(self) -> None:
        self.editor.finish()
        self._list_nodes(self._scope.currentData())
        self._show_around(self.editor.node_id if self.editor.node_id in self._order else "")
        self.editor.setFocus()
        self.editor.finish()

    def _show_chapter(self, key: str) -> None:
        if self.isVisible():
            self._list_nodes(key)
            self._show_around("")

    def _show_around(self, node_id: str) -> None:
        """With no node, it starts at the top."""
        node_id = node_id if node_id in self._document.content[NODES] else next(iter(self._order), "")
        is_there = node_id == self.editor.node_id
        if node_id:
            self._load(node_id, again=True)
            self.editor.ensureCursorVisible() if is_there else self.editor.go_to_node(node_id)

    def _node_shown(self, node_id: str) -> None:
        """A playtest shows the node where the player is, without selecting it."""
        editor = self.editor
        if self.isVisible() and not editor.is_busy and node_id in self._document.content[NODES]:
            QTimer.singleShot(0, self, lambda: self._follow_playtest(node_id))

    def _follow_playtest(self, node_id: str) -> None:
        run, editor = self._document.playtest.live_run, self.editor
        if (
            run
            and run.state.inner.node == node_id
            and not editor.hasFocus()
            and node_id in self._document.content[NODES]
        ):
            self._load(node_id)
            editor.go_to_node(node_id)

    def _load(self, node_id: str, again: bool = False) -> None:
        if node_id not in self._order:
            self._list_nodes(self._scope.currentData() and chapter_of(self._document.content, node_id))
        elif not again and node_id in self.editor.buffer.sections():
            return
        if node_id in self._order:
            index = self._order.index(node_id)
            self._print(index - _REACH, index + _REACH + 1)

    def _print(self, start: int, end: int) -> None:
        self.editor.show_nodes(self._order[max(start, 0) : end])
        self._extending.start()

    def _extend(self) -> None:
        editor, bar = self.editor, self.editor.verticalScrollBar()
        shown = list(editor.buffer.sections())
        if not shown or not self.isVisible() or not {shown[0], shown[-1]}.issubset(self._order):
            return
        start, end = self._order.index(shown[0]), self._order.index(shown[-1]) + 1
        before = _REACH * (start > 0 and bar.value() < bar.pageStep())
        after = _REACH * (end < len(self._order) and bar.value() > bar.maximum() - bar.pageStep())
        if bar.isSliderDown() or not (before or after):
            return
        index = editor.blocks.index_at(0)
        top, offset = editor.blocks.rows[index], editor.blocks.rect(index).top()
        start, end = start - before, end + after
        if end - start > _MOST_PRINTED and bar.maximum() > 4 * bar.pageStep():
            editor.finish_quietly()
            top_node = editor.blocks.rows[heading_of(editor.blocks.rows, index)].node_id
            middle = self._order.index(top_node) if top_node in self._order else start
            start, end = middle - _MOST_PRINTED // 3, middle + _MOST_PRINTED // 3
        self._print(start, end)
        if top in editor.blocks.rows:
            editor.scroll_to(editor.blocks.rows.index(top), offset)

    def _document_changed(self, change: Change) -> None:
        """The order stays as it is while the view shows, so that nothing jumps under the writer."""
        patch, content = change.patch, self._document.content
        comes_or_goes = any(entry.before is None or entry.after is None for entry in patch.within(NODES))
        if not self.isVisible() or not comes_or_goes:
            return
        if renamed := renamed_node(patch):
            self._order = [renamed[1] if key == renamed[0] else key for key in self._order]
            return
        chapter, here = self._scope.currentData(), self.editor.node_id
        order = [key for key in self._order if key in content[NODES]]
        at = order.index(here) + 1 if here in order else len(order)
        order[at:at] = [key for key in added_nodes(patch) if chapter in (None, chapter_of(content, key))]
        self._order = order
        if self.editor.is_busy:
            QTimer.singleShot(0, self, lambda: self._print_linked(added_nodes(patch)))
        elif order:
            self._show_around(here)

    def _print_linked(self, node_ids: Iterable[str]) -> None:
        """A node that a typed link made has no heading in the script yet."""
        missing = {*node_ids}.intersection(self._order).difference(self.editor.buffer.sections())
        if missing and self.isVisible():
            self._show_around(self.editor.node_id)
