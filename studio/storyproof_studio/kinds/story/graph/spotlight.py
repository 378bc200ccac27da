"""The strip over the canvas that says why most of it is dimmed."""

from collections.abc import Collection

from PySide6.QtWidgets import QFrame

from storyproof.base.wording import counted, quoted
from storyproof.kinds.story.edits.changes import renamed_node
from storyproof.kinds.story.edits.paths import before_and_after
from storyproof.kinds.story.schema import NODES, STORY
from storyproof.model.editor_state import node_title
from storyproof_studio.document.document import Change
from storyproof_studio.kinds.story.graph.canvas import Canvas
from storyproof_studio.kinds.story.graph.view import reshapes
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import chip, label, row


class Spotlight(QFrame):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._canvas = canvas
        # The node in focus, if it is one node's paths that are lit.
        self.node_id: str | None = None
        self.words = label()
        self.setProperty("role", "notice")
        layout = row(self.words, chip("Show all", self.put_out, icon_name="close"), margin=theme.GAP)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        canvas.document.changed.connect(self._document_changed)
        canvas.escaped.connect(self.put_out)

    def focus_on(self, node_id: str) -> None:
        content = self._canvas.document.content
        before, after = before_and_after(content, node_id)
        title = quoted(node_title(content, node_id), 40)
        self.light(
            {node_id, *before, *after},
            f"{title}: {counted(len(before), 'node')} before it, {len(after):,} after it.",
        )
        self.node_id = node_id

    def light(self, node_ids: Collection[str], words: str) -> None:
        self.node_id = None
        self.words.setText(words)
        self._canvas.light(frozenset(node_ids))
        self.show()

    def put_out(self) -> None:
        self.node_id = None
        if not self.isHidden():
            self._canvas.light(None)
            self.hide()

    def _document_changed(self, change: Change) -> None:
        patch = change.patch
        if self.isHidden() or not (patch.within(STORY) or any(map(reshapes, patch.within(NODES)))):
            return
        if (renamed := renamed_node(change.patch)) and renamed[0] == self.node_id:
            self.node_id = renamed[1]
        if self.node_id is not None and self.node_id in self._canvas.document.content[NODES]:
            self.focus_on(self.node_id)
        else:
            self.put_out()
