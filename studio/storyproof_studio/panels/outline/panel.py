import itertools
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

from storyproof.core.content import STRINGS
from storyproof.core.editorstate import NOTES, POSITIONS, node_title
from storyproof.core.uses import text_keys
from storyproof.kinds.story.schema import NODES, STORY
from storyproof_studio.document import Change, Document
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import column, label, row, tooltip
from storyproof_studio.widgets.icons import KIND_LOOKS, icon

_ROOT = QModelIndex()


class _Nodes(QAbstractListModel):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = document
        self.ids: list[str] = []

    def show(self, ids: list[str]) -> None:
        if ids != self.ids:
            self.beginResetModel()
            self.ids = ids
            self.endResetModel()

    def rowCount(self, parent: QModelIndex | QPersistentModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def data(
        self, index: QModelIndex | QPersistentModelIndex, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        content, node_id = self._document.content, self.ids[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return node_title(content, node_id)
        if role == Qt.ItemDataRole.SizeHintRole:
            return QSize(0, QFontMetrics(theme.ui_font()).height() + theme.GAP)
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(node_title(content, node_id))
        if role == Qt.ItemDataRole.DecorationRole and node_id in content[NODES]:
            is_start = node_id == content.one(STORY).start_node_id
            return (
                icon("play-circle-outline", theme.GOOD)
                if is_start
                else KIND_LOOKS[content[NODES][node_id].kind].icon
            )
        return None


class Outline(QWidget):
    """In the order of the canvas, left to right."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._is_following = False
        self.search = QLineEdit(placeholderText="Find a node", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a node")
        self.search.addAction(icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self._model = _Nodes(document, self)
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName("Nodes")
        self.list.setIconSize(QSize(16, 16))
        self.list.setModel(self._model)
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._nothing = label("No node has that in its name or text.", "muted")
        self._nothing.setMargin(theme.GAP)
        self.setLayout(column(row(self.search, margin=theme.GAP), self._nothing, self.list, spacing=0))
        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(self._open_first)
        self.list.selectionModel().selectionChanged.connect(self._picked)
        self.list.clicked.connect(self._picked)
        self.list.activated.connect(self._open)
        document.changed.connect(self._document_changed)
        document.selection.changed.connect(self._follow_selection)
        self._fill()

    def _document_changed(self, change: Change) -> None:
        patch = change.patch
        comes_or_goes = any(entry.before is None or entry.after is None for entry in patch.within(NODES))
        if comes_or_goes or patch.within(POSITIONS) or patch.within(NOTES) or patch.within(STORY):
            self._fill()
        if any(patch.within(table) for table in (NODES, NOTES, STORY)):
            self.list.viewport().update()

    def _fill(self) -> None:
        content, wanted = self._document.content, self.search.text().strip().casefold()
        positions, start, strings = content[POSITIONS], content.one(STORY).start_node_id, content[STRINGS]

        def order(node_id: str) -> tuple[bool, int, int, str]:
            corner = positions.get(node_id)
            return node_id != start, corner.x if corner else 0, corner.y if corner else 0, node_id

        def says_it(node_id: str) -> bool:
            return any(
                wanted in strings.get(key, "").casefold() for _, key in text_keys(content[NODES][node_id])
            )

        ids = sorted(content[NODES], key=order)
        if wanted:
            named = dict.fromkeys(each for each in ids if wanted in node_title(content, each).casefold())
            ids = [*named, *(each for each in ids if each not in named and says_it(each))]
        self._nothing.setVisible(bool(wanted) and not ids)
        self._model.show(ids)
        self._follow_selection()

    def _selected_ids(self) -> set[str]:
        spans = self.list.selectionModel().selection()
        return {each for span in spans.toList() for each in self._model.ids[span.top() : span.bottom() + 1]}

    def _follow_selection(self) -> None:
        selected, model = self._document.selection.nodes, self._model
        if selected == self._selected_ids():
            return
        rows = [number for number, node_id in enumerate(model.ids) if node_id in selected]
        spans = QItemSelection()
        for _, run in itertools.groupby(enumerate(rows), key=lambda pair: pair[1] - pair[0]):
            numbers = [number for _, number in run]
            spans.select(model.index(numbers[0]), model.index(numbers[-1]))
        self._is_following = True
        self.list.selectionModel().select(spans, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if len(rows) == 1:
            self.list.selectionModel().setCurrentIndex(
                model.index(rows[0]), QItemSelectionModel.SelectionFlag.NoUpdate
            )
        self._is_following = False

    def _picked(self) -> None:
        if not self._is_following:
            selection = self._document.selection
            selection.select(self._selected_ids())
            if selection.only is not None:
                selection.go_to(selection.only)

    def _open(self, index: QModelIndex) -> None:
        self._document.selection.reveal(NODES.place(self._model.ids[index.row()], "text_key"))

    def _open_first(self) -> None:
        if self._model.ids:
            self._open(self._model.index(0))
