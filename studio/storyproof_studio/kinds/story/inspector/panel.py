from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStackedWidget

from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Place
from storyproof.model.editor_state import CHAPTERS, NOTES, POSITIONS
from storyproof_studio.document.document import Change
from storyproof_studio.forms.form import Form
from storyproof_studio.kinds.story.chapters import select_chapter, selected_chapter
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.inspector.labels import ChapterForm
from storyproof_studio.kinds.story.inspector.node_form import NodeForm
from storyproof_studio.widgets.controls import EmptyState

_NOTHING_SELECTED = "Click a card to write it.\nDouble-click the canvas to add one."


class Inspector(QStackedWidget):
    left = Signal()

    def __init__(self, document: StoryDocument) -> None:
        super().__init__()
        self._document = document
        self._empty = EmptyState("cursor-default-click-outline")
        self.form = Form(document, NODES.place(), NodeForm)
        self.addWidget(self._empty)
        self.addWidget(self.form)
        self._chapter_form = Form(document, CHAPTERS.place(), ChapterForm)
        self.addWidget(self._chapter_form)
        document.changed.connect(self._document_changed)
        document.selection.changed.connect(self._show_selection)
        self._show_selection()

    def reveal(self, place: Place) -> None:
        if place.table == CHAPTERS.name:
            self._chapter_form.focus_on(place)
        elif place.key == self._document.selection.only:
            self.form.focus_on(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape goes from a field to the node's text, and from there to the graph."""
        assert isinstance(self.form.root, NodeForm)
        prose = self.form.root.prose
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif prose.isVisible() and not prose.box.hasFocus():
            self.form.focus_on(prose.anchor.place)
        else:
            self.left.emit()

    def text_cursor(self) -> int:
        """Where the cursor stands in the selected node's text."""
        assert isinstance(self.form.root, NodeForm)
        return self.form.root.prose.box.cursor_index()

    def _document_changed(self, change: Change) -> None:
        document, patch = self._document, change.patch
        if document.selection.chapter and (patch.within(NOTES) or patch.within(CHAPTERS)):
            # An undo may have changed what is in the chapter, or taken it away.
            if key := selected_chapter(document):
                select_chapter(document, key)
            else:
                document.selection.select(document.selection.nodes)
        if not patch.touches_only([POSITIONS.name]) and not self.form.follow_typing(change):
            self._show_selection(change.origin)

    def _show_selection(self, origin: object = None) -> None:
        selection = self._document.selection
        if chapter := selected_chapter(self._document):
            self._chapter_form.show_place(CHAPTERS.place(chapter), origin)
            self.setCurrentWidget(self._chapter_form)
            return
        if selection.only is not None:
            self.form.show_place(NODES.place(selection.only), origin)
        else:
            several = f"{len(selection.nodes):,} nodes are selected.\nSee the Organise menu."
            self._empty.message.setText(several if selection.nodes else _NOTHING_SELECTED)
        self.setCurrentWidget(self._empty if selection.only is None else self.form)
