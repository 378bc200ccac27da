from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QEnterEvent, QKeyEvent
from PySide6.QtWidgets import QStackedWidget, QToolButton

from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Place
from storyproof.model.editor_state import CHAPTERS, NOTES, POSITIONS
from storyproof_studio.document.document import Change
from storyproof_studio.forms.form import Form
from storyproof_studio.kinds.story.chapters import select_chapter, selected_chapter
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.inspector.labels import ChapterForm
from storyproof_studio.kinds.story.inspector.node_form import NodeForm
from storyproof_studio.kinds.story.script.pane import ScriptPane
from storyproof_studio.kinds.story.script.surface import ScriptSurface
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, EmptyState, boxed, chip, column, row, rule

_NOTHING_SELECTED = "Click a card to write it.\nDouble-click the canvas to add one."
# The forms are slow to fill, so they follow a script when its typing pauses.
_FORMS_FOLLOW_MS = 250


class Inspector(QStackedWidget):
    left = Signal()
    # The writer has picked the script (True) or the forms.
    switched = Signal(bool)

    def __init__(self, document: StoryDocument) -> None:
        super().__init__()
        self._document = document
        self._empty = EmptyState("cursor-default-click-outline")
        self.form = Form(document, NODES.place(), NodeForm)
        self.addWidget(self._empty)
        self.script = ScriptPane(document, "Script of the node", 1.1)
        self.writes_script = self._is_beside_script = False
        self._tabs = {
            True: self._tab("Script", "Write this node as a script (F3)", "script-text-outline", True),
            False: self._tab("Details", "Show this node in forms (F3)", "form-select", False),
        }
        self._switch = boxed(
            column(row(*self._tabs.values(), STRETCH, margin=theme.TIGHT, spacing=2), rule(), spacing=0)
        )
        self._node_page = boxed(column(self._switch, self.script, self.form, spacing=0))
        self.addWidget(self._node_page)
        self._following = QTimer(self, singleShot=True, interval=_FORMS_FOLLOW_MS)
        self._following.timeout.connect(self._show_selection)
        self._chapter_form = Form(document, CHAPTERS.place(), ChapterForm)
        self.addWidget(self._chapter_form)
        document.changed.connect(self._document_changed)
        document.selection.changed.connect(self._show_selection)
        self._show_selection()

    @property
    def shows_script(self) -> bool:
        return self.writes_script and not self._is_beside_script

    def _tab(self, title: str, tip: str, icon_name: str, is_script: bool) -> QToolButton:
        tab = chip(title, lambda: self.switch(is_script), tip, icon_name)
        tab.setCheckable(True)
        tab.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return tab

    def switch(self, to_script: bool) -> None:
        """The cursor keeps its place, as far as it can."""
        self._document.commit_requested.emit()
        was_in_script = self.script.editor.hasFocus()
        self.set_writes_script(to_script)
        self.switched.emit(to_script)
        if node_id := self._document.selection.only:
            self.reveal(self.script.editor.place if was_in_script else NODES.place(node_id, "text_key"))

    def set_writes_script(self, is_on: bool) -> None:
        self.writes_script = is_on
        self._show_selection()

    def set_beside_script(self, is_so: bool) -> None:
        """Beside the Script view it shows the forms, and not the same script again."""
        if is_so != self._is_beside_script:
            self._is_beside_script = is_so
            self._show_selection()

    def enterEvent(self, event: QEnterEvent) -> None:
        if self._following.isActive():
            self._show_selection()

    def reveal(self, place: Place) -> None:
        if self.shows_script and place.table == NOTES.name:
            self.set_writes_script(False)
        if self._following.isActive():
            self._show_selection()
        if place.table == CHAPTERS.name:
            self._chapter_form.focus_on(place)
        elif place.key == self._document.selection.only and self.shows_script:
            self.script.reveal(place)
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
        if isinstance(change.origin, ScriptSurface):
            self._following.start()
        elif not patch.touches_only([POSITIONS.name]) and not self.form.follow_typing(change):
            self._show_selection(change.origin)

    def _show_selection(self, origin: object = None) -> None:
        selection = self._document.selection
        self._following.stop()
        if chapter := selected_chapter(self._document):
            self._chapter_form.show_place(CHAPTERS.place(chapter), origin)
            self.setCurrentWidget(self._chapter_form)
            return
        for is_script, tab in self._tabs.items():
            tab.setChecked(is_script == self.shows_script)
        self._switch.setVisible(not self._is_beside_script)
        self.script.setVisible(self.shows_script)
        if selection.only is not None and not self.shows_script:
            self.form.show_place(NODES.place(selection.only), origin)
        self.form.setVisible(not self.shows_script)
        if selection.only is None:
            several = f"{len(selection.nodes):,} nodes are selected.\nSee the Organise menu."
            self._empty.message.setText(several if selection.nodes else _NOTHING_SELECTED)
        self.setCurrentWidget(self._empty if selection.only is None else self._node_page)
