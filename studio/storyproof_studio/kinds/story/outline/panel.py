import itertools

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QListView, QWidget

from storyproof.kinds.story.edits.changes import nodes_touched
from storyproof.kinds.story.edits.chapters import all_tags, members
from storyproof.kinds.story.schema import NODES
from storyproof.model.editor_state import CHAPTERS, NOTES, POSITIONS, STAGE_TITLES, chapter_of
from storyproof.model.patch import EntryChange
from storyproof_studio.document.document import Change
from storyproof_studio.kinds.story.chapters import (
    folded_chapters,
    select_chapter,
    selected_chapter,
    set_folded,
)
from storyproof_studio.kinds.story.document import StoryDocument, moves_start
from storyproof_studio.kinds.story.outline.model import OutlineModel, RowPainter
from storyproof_studio.kinds.story.outline.rows import OutlineFilter, OutlineRow, list_rows
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import column, label, named
from storyproof_studio.widgets.icons import icon

_ARROW_WIDTH = 28
# In a longer list, one card's move is not worth a pause. The order catches up at the next change.
_MANY_ROWS = 2000


class _List(QListView):
    # True for Left, False for Right.
    fold_wanted = Signal(bool)
    # The icon of a row was clicked.
    icon_clicked = Signal(QModelIndex)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.fold_wanted.emit(event.key() == Qt.Key.Key_Left)
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index = self.indexAt(point := event.position().toPoint())
        if index.isValid() and point.x() < _ARROW_WIDTH and event.button() == Qt.MouseButton.LeftButton:
            self.icon_clicked.emit(index)


class Outline(QWidget):
    """Chapters and their nodes, in the order of the canvas."""

    # Carries a position on the screen.
    menu_wanted = Signal(QPoint)

    def __init__(self, document: StoryDocument) -> None:
        super().__init__()
        self._document = document
        self._is_following = False
        self.search = QLineEdit(placeholderText="Find a node", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a node")
        self.search.addAction(icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self._filter = named(QComboBox(), "Show only")
        self._filter.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._filters: list[tuple[str, OutlineFilter]] = []
        self._model = OutlineModel(document, self)
        self.list = named(_List(uniformItemSizes=True), "Nodes")
        self.list.setModel(self._model)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setItemDelegate(RowPainter(self._model, self))
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._nothing = label(role="muted")
        self._nothing.setMargin(theme.GAP)
        top = column(self.search, self._filter, margin=theme.GAP, spacing=theme.TIGHT)
        self.setLayout(column(top, self._nothing, self.list, spacing=0))
        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(self._open_first)
        self._filter.activated.connect(self._fill)
        self.list.selectionModel().selectionChanged.connect(self._picked)
        self.list.clicked.connect(self._picked)
        self.list.activated.connect(self._open)
        self.list.fold_wanted.connect(self._fold_current)
        self.list.icon_clicked.connect(self._toggle_fold)
        self.list.customContextMenuRequested.connect(self._ask_for_menu)
        document.changed.connect(self._document_changed)
        document.selection.changed.connect(self._follow_selection)
        document.selection.opened_changed.connect(self._fill)
        self._offer_filters()
        self._fill()

    def _document_changed(self, change: Change) -> None:
        patch = change.patch
        touched = nodes_touched(self._document.texts, patch)
        self._model.words.forget(touched)
        comes_or_goes = any(entry.before is None or entry.after is None for entry in patch.within(NODES))
        is_relabelled = any(map(_relabels, (*patch.within(NOTES), *patch.within(CHAPTERS))))
        if is_relabelled:
            self._offer_filters()
        is_moved = patch.within(POSITIONS) and len(self._model.rows) < _MANY_ROWS * len(patch.entries)
        if comes_or_goes or is_relabelled or is_moved or moves_start(change.patch):
            self._fill()
        elif any(entry.before.kind != entry.after.kind for entry in patch.within(NODES)):
            self.list.viewport().update()
        else:
            # A keystroke changes only its chapter's count of words.
            for key in {chapter_of(self._document.content, node) for node in touched}:
                if key in self._model.chapter_rows:
                    self.list.update(self._model.index(self._model.chapter_rows[key]))

    def _offer_filters(self) -> None:
        content = self._document.content
        filters = [
            ("Any status or tag", OutlineFilter()),
            *((title, OutlineFilter(status=stage)) for stage, title in STAGE_TITLES.items()),
            *((f"#{tag}", OutlineFilter(tag=tag)) for tag in all_tags(content)),
        ]
        if filters != self._filters:
            self._filters, chosen = filters, self._filter.currentText()
            self._filter.clear()
            self._filter.addItems([title for title, _ in filters])
            self._filter.setCurrentText(chosen)

    def _fill(self) -> None:
        document, chosen = self._document, self._filters[self._filter.currentIndex()][1]
        wanted = OutlineFilter(self.search.text().strip().casefold(), chosen.status, chosen.tag)
        rows = list_rows(document.content, wanted, folded_chapters(document))
        self._nothing.setText(
            "No node has that in its name or text."
            if chosen == OutlineFilter()
            else "No node matches the filter."
        )
        self._nothing.setVisible(wanted != OutlineFilter() and not rows)
        self._model.members = members(document.content)
        self._model.show(rows)
        self._follow_selection()
        self.list.viewport().update()

    def _selected_rows(self) -> set[OutlineRow]:
        spans = self.list.selectionModel().selection()
        return {row for span in spans.toList() for row in self._model.rows[span.top() : span.bottom() + 1]}

    def _nodes_of(self, rows: set[OutlineRow]) -> set[str]:
        inside = self._model.members
        return {node for row in rows for node in (inside.get(row.key, ()) if row.is_chapter else [row.key])}

    def _follow_selection(self) -> None:
        if self._is_following:
            return
        model, chapter, nodes = self._model, selected_chapter(self._document), self._document.selection.nodes
        rows = [
            number
            for number, (key, is_chapter) in enumerate(model.rows)
            if (key == chapter if is_chapter else chapter is None and key in nodes)
        ]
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
        if self._is_following:
            return
        selection, rows = self._document.selection, self._selected_rows()
        only = next(iter(rows)) if len(rows) == 1 else None
        self._is_following = True
        selection.select(self._nodes_of(rows), only.key if only and only.is_chapter else None)
        self._is_following = False
        if only and only.is_chapter:
            selection.chapter_shown.emit(only.key)
        elif only:
            selection.go_to(only.key)

    def _open(self, index: QModelIndex) -> None:
        key, is_chapter = self._model.rows[index.row()]
        if is_chapter:
            select_chapter(self._document, key)
        self._document.selection.reveal(
            CHAPTERS.place(key, "title") if is_chapter else NODES.place(key, "text_key")
        )

    def _open_first(self) -> None:
        rows = self._model.rows
        if rows:
            self._open(self._model.index(next((at for at, row in enumerate(rows) if not row.is_chapter), 0)))

    def _fold_current(self, folded: bool) -> None:
        """As in a tree, Left on a node goes to its chapter."""
        if not (index := self.list.currentIndex()).isValid():
            return
        key, is_chapter = self._model.rows[index.row()]
        if is_chapter:
            set_folded(self._document, [key], folded)
        elif folded and (chapter := chapter_of(self._document.content, key)):
            select_chapter(self._document, chapter)

    def _toggle_fold(self, index: QModelIndex) -> None:
        key, is_chapter = self._model.rows[index.row()]
        if is_chapter:
            set_folded(self._document, [key], key not in folded_chapters(self._document))

    def _ask_for_menu(self, point: QPoint) -> None:
        self.menu_wanted.emit(self.list.viewport().mapToGlobal(point))


def _relabels(entry: EntryChange) -> bool:
    """Typing a note changes no row."""
    fields = ("title", "chapter", "status", "tags", "color", "folded")
    return any(getattr(entry.before, field, None) != getattr(entry.after, field, None) for field in fields)
