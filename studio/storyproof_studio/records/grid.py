"""The records of a page as a table that sorts, and whose figures are edited in place."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from storyproof.base.errors import EditError
from storyproof.editing.fields import set_field
from storyproof.expressions.conditions import Comparison
from storyproof.model.content import Place
from storyproof.model.text_keys import text_keys
from storyproof_studio.document.document import Document
from storyproof_studio.records.cells import Column
from storyproof_studio.records.record_list import RecordItem
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import named, tooltip

_Index = QModelIndex | QPersistentModelIndex
_Role, _Flag, _Align = Qt.ItemDataRole, Qt.ItemFlag, Qt.AlignmentFlag
_NARROWEST_NAME, _WIDEST_FIGURE = 150, 240


class _Records(QAbstractTableModel):
    """Rows are sorted only when a heading is clicked, so that a row does not move while it is edited."""

    def __init__(self, document: Document, columns: Sequence[Column], parent: QWidget) -> None:
        super().__init__(parent)
        self.document, self.columns = document, columns
        self.listed: list[RecordItem] = []
        # For each row, its number among the listed.
        self.order: list[int] = []

    def rowCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return 1 + len(self.columns)

    def column_spec(self, column: int) -> Column | None:
        return self.columns[column - 1] if column else None

    def place(self, index: _Index) -> Place:
        place, column_spec = self.listed[self.order[index.row()]].place, self.column_spec(index.column())
        return place.at(column_spec.field) if column_spec else place

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        column_spec = self.column_spec(section) if orientation == Qt.Orientation.Horizontal else None
        if role == _Role.ToolTipRole and column_spec:
            return tooltip(f"{column_spec.about.title}. {column_spec.about.tip}".strip())
        if role == _Role.TextAlignmentRole:
            return _alignment(column_spec)
        return (column_spec.title if column_spec else "Name") if role == _Role.DisplayRole else None

    def flags(self, index: _Index) -> Qt.ItemFlag:
        column_spec = self.column_spec(index.column())
        if column_spec is None or column_spec.shape is Comparison:
            return super().flags(index)
        return super().flags(index) | (
            _Flag.ItemIsUserCheckable if column_spec.shape is bool else _Flag.ItemIsEditable
        )

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        column_spec, content = self.column_spec(index.column()), self.document.content
        if role in (_Role.DisplayRole, _Role.EditRole, _Role.ToolTipRole):
            words = (
                column_spec.words(content, content.at(self.place(index)))
                if column_spec
                else " ".join(self.listed[self.order[index.row()]].words.split())
            )
            return tooltip(words) if role == _Role.ToolTipRole else words
        if role == _Role.TextAlignmentRole:
            return _alignment(column_spec)
        if role == _Role.CheckStateRole and column_spec and column_spec.shape is bool:
            return Qt.CheckState.Checked if content.at(self.place(index)) else Qt.CheckState.Unchecked
        if (
            role == _Role.ForegroundRole
            and column_spec
            and column_spec.is_out_of_range(content.at(self.place(index)))
        ):
            return theme.ERROR
        return None

    def setData(self, index: _Index, value: Any, role: int = _Role.EditRole) -> bool:
        column_spec, place, document = self.column_spec(index.column()), self.place(index), self.document
        if column_spec is None or document.content.at(place.entry) is None:
            return False
        try:
            if role == _Role.CheckStateRole:
                value = not document.content.at(place)
            elif not column_spec.is_picked:
                value = column_spec.read(document.content, value)
        except EditError as refusal:
            document.notified.emit(f"{column_spec.title} was left as it was. {refusal}")
            return False
        return bool(document.edit(f"Edit {column_spec.title.lower()}", set_field, place, value))

    def arrange(self, listed: list[RecordItem], column: int, is_descending: bool) -> None:
        column_spec, content = self.column_spec(column), self.document.content

        def rank(number: int) -> Any:
            each = listed[number]
            first = (
                column_spec.rank(content, content.at(each.place.at(column_spec.field))) if column_spec else 0
            )
            return first, each.words.casefold()

        self.beginResetModel()
        self.listed, self.order = listed, sorted(range(len(listed)), key=rank, reverse=is_descending)
        self.endResetModel()


def _alignment(column_spec: Column | None) -> Qt.AlignmentFlag:
    return _Align.AlignVCenter | (
        _Align.AlignRight if column_spec and column_spec.shape is int else _Align.AlignLeft
    )


class _Editors(QStyledItemDelegate):
    def __init__(self, records: _Records) -> None:
        super().__init__(records)
        self._records = records

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: _Index) -> QWidget:
        column_spec = self._records.column_spec(index.column())
        assert column_spec
        if not column_spec.is_picked:
            box = named(QLineEdit(parent), f"Cell: {column_spec.title}")
            box.setStyleSheet("padding: 0 2px; border-radius: 0")
            return box
        combo = named(QComboBox(parent), f"Cell: {column_spec.title}")
        content = self._records.document.content
        for value, words in column_spec.options(content):
            combo.addItem(words, value)
        value = content.at(self._records.place(index))
        combo.setCurrentIndex(0 if value is None else combo.findData(value))
        combo.activated.connect(lambda: self.commitData.emit(combo))
        combo.activated.connect(lambda: self.closeEditor.emit(combo))
        return combo

    def setEditorData(self, editor: QWidget, index: _Index) -> None:
        if isinstance(editor, QLineEdit):
            editor.setText(index.data(_Role.EditRole))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: _Index) -> None:
        if isinstance(editor, QLineEdit):
            model.setData(index, editor.text())
        elif isinstance(editor, QComboBox) and editor.currentIndex() >= 0:
            model.setData(index, editor.currentData())


class RecordGrid(QTableView):
    picked = Signal()
    share = 2.15

    def __init__(self, document: Document, columns: Sequence[Column]) -> None:
        super().__init__(showGrid=True, wordWrap=False, cornerButtonEnabled=False)
        self._document, self._records = document, _Records(document, columns, self)
        self.setModel(self._records)
        self.setItemDelegate(_Editors(self._records))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setEditTriggers(self.editTriggers() | QTableView.EditTrigger.AnyKeyPressed)
        self.setTabKeyNavigation(False)
        self.setProperty("role", "records")
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + theme.PAD - 2)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setResizeContentsPrecision(100)
        header.sortIndicatorChanged.connect(lambda: self._sort())
        self.selectionModel().currentRowChanged.connect(self.picked)
        self.activated.connect(self._open)
        document.commit_requested.connect(self._commit)
        document.changed.connect(self._show_figures)

    @property
    def number(self) -> int:
        row = self.currentIndex().row()
        return self._records.order[row] if row >= 0 else -1

    @property
    def top(self) -> int:
        return next(iter(self._records.order), -1)

    def pick(self, number: int) -> None:
        if number >= 0 and number != self.number:
            row, column = self._records.order.index(number), max(self.currentIndex().column(), 0)
            self.setCurrentIndex(self._records.index(row, column))

    def show_records(self, listed: list[RecordItem]) -> None:
        if [item.place for item in listed] == [item.place for item in self._records.listed]:
            self._records.listed = listed
        else:
            self._arrange(listed)
        self._show_figures()

    def _arrange(self, listed: list[RecordItem]) -> None:
        header = self.horizontalHeader()
        is_descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self._records.arrange(listed, header.sortIndicatorSection(), is_descending)

    def _sort(self) -> None:
        number = self.number
        self._arrange(self._records.listed)
        self.pick(number)

    def _show_figures(self) -> None:
        if self.isVisible():
            for column in range(1, self._records.columnCount()):
                header = self.fontMetrics().horizontalAdvance(self._records.columns[column - 1].title) + 30
                cells = min(self.sizeHintForColumn(column) + theme.GAP, _WIDEST_FIGURE)
                self.setColumnWidth(column, max(header, cells))
            self.updateGeometries()
            self.viewport().update()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_figures()

    def updateGeometries(self) -> None:
        columns = self.horizontalHeader().length() - self.columnWidth(0)
        self.setColumnWidth(0, max(self.viewport().width() - columns, _NARROWEST_NAME))
        super().updateGeometries()

    def _open(self, index: QModelIndex) -> None:
        """A value that cannot be edited in its cell is opened in the form."""
        if index.flags() & _Flag.ItemIsEditable:
            if self.state() != QTableView.State.EditingState:
                self.edit(index)
        elif not index.flags() & _Flag.ItemIsUserCheckable:
            place = self._records.place(index)
            first, _ = next(text_keys(self._document.content.at(place.entry)), ((), ""))
            self._document.selection.reveal(place if place.path else place.at(*first))

    def _commit(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, QStyledItemDelegate.EndEditHint.NoHint)
