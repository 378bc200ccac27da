from PySide6.QtWidgets import QStackedWidget

from storyproof.core.content import Place
from storyproof.core.editorstate import POSITIONS
from storyproof.kinds.story.schema import NODES
from storyproof_studio.document import Change, Document
from storyproof_studio.forms.form import Form
from storyproof_studio.panels.inspector.nodeform import NodeForm
from storyproof_studio.widgets.controls import EmptyState

_NOTHING_SELECTED = "Click a card to write it.\nDouble-click the canvas to add one."


class Inspector(QStackedWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._empty = EmptyState("cursor-default-click-outline")
        self.form = Form(document, NODES.place(), NodeForm)
        self.addWidget(self._empty)
        self.addWidget(self.form)
        document.changed.connect(self._document_changed)
        document.selection.changed.connect(self._show_selection)
        self._show_selection()

    def reveal(self, place: Place) -> None:
        if place.key == self._document.selection.only:
            self.form.focus_on(place)

    def _document_changed(self, change: Change) -> None:
        if not change.patch.touches_only([POSITIONS.name]):
            self._show_selection(change.origin)

    def _show_selection(self, origin: object = None) -> None:
        selection = self._document.selection
        if selection.only is not None:
            self.form.show_place(NODES.place(selection.only), origin)
        else:
            several = (
                f"{len(selection.nodes):,} nodes are selected.\nDrag them together, duplicate or delete them."
            )
            self._empty.message.setText(several if selection.nodes else _NOTHING_SELECTED)
        self.setCurrentWidget(self._empty if selection.only is None else self.form)
