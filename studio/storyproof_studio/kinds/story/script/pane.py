"""The script editor with its notices, following the selection."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from storyproof.model.content import Place
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.script.editor import ScriptEditor
from storyproof_studio.kinds.story.script.notice_bar import NoticeBar
from storyproof_studio.widgets.controls import column


class ScriptPane(QWidget):
    """It shows the selected node alone. A subclass may show others around it."""

    def __init__(self, document: StoryDocument, name: str, scale: float) -> None:
        super().__init__()
        self._document = document
        self.editor = ScriptEditor(document, name, scale)
        self.notices = NoticeBar(self.editor)
        self.column = column(self.editor, self.notices, spacing=0)
        self.setLayout(self.column)
        self.setFocusProxy(self.editor)
        document.selection.changed.connect(self._follow_selection)

    def reveal(self, place: Place) -> None:
        self.go_to(place.key)
        if place.key in self.editor.buffer.sections():
            self.editor.reveal(place)

    def go_to(self, node_id: str) -> None:
        editor = self.editor
        editor.catch_up()
        if node_id != editor.node_id:
            editor.remember_spot()
            editor.finish_quietly()
            self._load(node_id)
            if node_id in editor.buffer.sections():
                editor.go_to_node(node_id)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_selection()

    def _load(self, node_id: str) -> None:
        self.editor.show_nodes([node_id])

    def _follow_selection(self) -> None:
        if self.isVisible() and not self.editor.is_busy and (node_id := self._document.selection.only):
            self.go_to(node_id)
