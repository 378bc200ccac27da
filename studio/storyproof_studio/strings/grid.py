"""The lines, with the source and the packs side by side."""

from bisect import bisect_left
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRect,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPainter, QTextLayout, QTextOption
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from storyproof.base.wording import counted
from storyproof.model.envelope import campaign_locale
from storyproof.packs.line_checks import BROKEN
from storyproof.packs.schema import PACKS
from storyproof.packs.string_table import DONE, TO_DO
from storyproof.text.languages import is_right_to_left, language_name
from storyproof.text.placeholders import sketch
from storyproof_studio.strings.status_icons import STATUS_LOOKS
from storyproof_studio.strings.view_state import StringsState
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import tooltip
from storyproof_studio.widgets.icons import icon, severity_icon

_WHERE, _SOURCE, _FIRST_PACK = range(3)
_ROOT = QModelIndex()
_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_Select = QItemSelectionModel.SelectionFlag
_ICON = 15
_MOVES = (
    Qt.Key.Key_Home,
    Qt.Key.Key_End,
    Qt.Key.Key_Up,
    Qt.Key.Key_Down,
    Qt.Key.Key_PageUp,
    Qt.Key.Key_PageDown,
)
_FIRST_PAINT_MS = 20
_TYPING_PAUSE_MS = 300
# No column shows more than this of a line.
_MOST_LETTERS = 200


class Cell(NamedTuple):
    text: str
    color: QColor = theme.TEXT
    is_right_to_left: bool = False
    icons: tuple[QIcon, ...] = ()
    status: str = ""


class _Lines(QAbstractTableModel):
    def __init__(self, view_state: StringsState) -> None:
        super().__init__(view_state)
        self._view_state = view_state
        self._count, self._packs = 0, list[str]()
        self._progress: dict[str, str] = {}

    def relist(self) -> None:
        self.beginResetModel()
        self._count, self._packs = len(self._view_state.rows), list(self._view_state.shown)
        self.endResetModel()

    def count_progress(self, pack_id: str) -> None:
        lines, words = self._view_state.table.progress(pack_id)
        done, left = (sum(words[status] for status in group) for group in (DONE, TO_DO))
        share = (
            100 * sum(lines[status] for status in DONE) // sum(lines[status] for status in (*DONE, *TO_DO))
        )
        count = f"{counted(left, 'word')} to do" if left else counted(done, "word")
        self._progress[pack_id] = f"{share}% · {count}"
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)

    def _heading(self, column: int) -> str:
        content = self._view_state.content
        if column < _FIRST_PACK:
            return "Scene\n" if column == _WHERE else f"Source\n{language_name(campaign_locale(content))}"
        pack_id = self._packs[column - _FIRST_PACK]
        name = content[PACKS][pack_id].name if pack_id in content[PACKS] else ""
        # The mark keeps the figures left to right, whatever the pack is called.
        return f"{name}\n\u200e{self._progress.get(pack_id, '')}"

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return self._count

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return _FIRST_PACK + len(self._packs)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= self.columnCount():
            return None
        is_edited = section >= _FIRST_PACK and self._packs[section - _FIRST_PACK] == self._view_state.pack_id
        if role == _Role.DecorationRole and is_edited:
            return icon("pencil", theme.ACCENT)
        words = self._heading(section)
        return words if role == _Role.DisplayRole else tooltip(words) if role == _Role.ToolTipRole else None

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole, _Role.AccessibleTextRole):
            return None
        cell = self.cell(index)
        words = cell.text if role == _Role.DisplayRole or not cell.status else f"{cell.status}: {cell.text}"
        return tooltip(words[:2000]) if role == _Role.ToolTipRole else words

    def cell(self, index: _Index) -> Cell:
        table, row = self._view_state.table, self._view_state.rows[index.row()]
        if index.column() == _WHERE:
            context = table.context(row, with_leads=False)
            return Cell(f"{context.scene}\n{context.speaker or context.role}")
        if index.column() == _SOURCE:
            entry, source = table.entry(self._view_state.pack_id, row), table.sources[row]
            mirrored = is_right_to_left(campaign_locale(table.content))
            return Cell(
                source or (entry.source if entry else ""), theme.TEXT if source else theme.FAINT, mirrored
            )
        pack_id, key = self._packs[index.column() - _FIRST_PACK], table.lines[row].key
        if (status := table.status(pack_id, row)) is None:
            return Cell("")
        look, checks = STATUS_LOOKS[status], self._view_state.failing(pack_id).get(key)
        return Cell(
            "" if status == "missing" else table.text_in(pack_id, key),
            theme.FAINT if status == "inherited" else theme.TEXT,
            is_right_to_left(table.content[PACKS][pack_id].locale),
            (look.icon, *([severity_icon("error" if BROKEN in checks else "warning")] if checks else [])),
            look.title,
        )


class _TwoLines(QStyledItemDelegate):
    def __init__(self, lines: _Lines, grid: "StringsGrid") -> None:
        super().__init__(grid)
        self._lines, self._grid = lines, grid
        self._pictures: dict[tuple[int, int], Any] = {}

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        cell, rect, metrics = self._lines.cell(index), option.rect, self._grid.fontMetrics()
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.fillRect(rect, theme.ACCENT_WASH if is_selected else theme.SURFACE)
        if is_selected and self._grid.is_edited(index):
            painter.fillRect(QRect(rect.x(), rect.y(), 2, rect.height()), theme.ACCENT)
        inner = rect.adjusted(theme.GAP, theme.TIGHT, -theme.GAP, 0)
        for number, mark in enumerate(cell.icons):
            # An icon is drawn from its font each time, which costs as much as the words.
            if (name := (mark.cacheKey(), theme.TEXT.rgb())) not in self._pictures:
                self._pictures[name] = mark.pixmap(_ICON, _ICON)
            painter.drawPixmap(inner.x(), inner.y() + 2 + number * metrics.height(), self._pictures[name])
        inner.setLeft(inner.left() + (_ICON + theme.TIGHT + 2) * (index.column() >= _FIRST_PACK))
        options = QTextOption(
            Qt.AlignmentFlag.AlignAbsolute
            | (Qt.AlignmentFlag.AlignRight if cell.is_right_to_left else Qt.AlignmentFlag.AlignLeft)
        )
        options.setTextDirection(
            Qt.LayoutDirection.RightToLeft if cell.is_right_to_left else Qt.LayoutDirection.LeftToRight
        )
        options.setWrapMode(QTextOption.WrapMode.NoWrap)
        lines = (
            cell.text.split("\n", 1) if index.column() == _WHERE else self._wrapped(cell.text, inner.width())
        )
        for number, words in enumerate(lines):
            painter.setPen(theme.MUTED if number and index.column() == _WHERE else cell.color)
            layout = QTextLayout(
                metrics.elidedText(words, Qt.TextElideMode.ElideRight, inner.width()), self._grid.font()
            )
            layout.setTextOption(options)
            layout.setCacheEnabled(True)
            layout.beginLayout()
            (line := layout.createLine()).setLineWidth(inner.width())
            layout.endLayout()
            baseline = inner.y() + number * metrics.height() + metrics.ascent()
            layout.draw(painter, QPointF(inner.x(), baseline - line.ascent()))

    def _wrapped(self, text: str, width: int) -> list[str]:
        text = " ".join(sketch(text, " | ")[: min(_MOST_LETTERS, width // 2 + 8)].split())
        layout = QTextLayout(text, self._grid.font())
        layout.beginLayout()
        (line := layout.createLine()).setLineWidth(width)
        layout.endLayout()
        units, cut = text.encode("utf-16-le", "surrogatepass"), 2 * line.textLength()
        return [
            part.decode("utf-16-le", "surrogatepass").strip() for part in (units[:cut], units[cut:]) if part
        ]


class StringsGrid(QTableView):
    # Enter was pressed on a line, or it was clicked.
    opened = Signal()

    def __init__(self, view_state: StringsState) -> None:
        super().__init__()
        self._view_state, self._is_following = view_state, False
        self.lines = _Lines(view_state)
        self.setAccessibleName("Lines")
        self.setModel(self.lines)
        self.setItemDelegate(_TwoLines(self.lines, self))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 2 * theme.TIGHT + 2)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setMinimumSectionSize(120)
        header.sectionClicked.connect(lambda column: self._go(view_state.row, column))
        self.clicked.connect(self._clicked)
        self._counting = QTimer(self, singleShot=True)
        self._counting.timeout.connect(self._count_next)
        self._uncounted: list[str] = []
        self._counted: object = None
        view_state.relisted.connect(self._relist)
        view_state.moved.connect(self._follow)
        view_state.edited.connect(lambda: self._recount(_TYPING_PAUSE_MS))
        view_state.document.checker.changed.connect(self.viewport().update)

    def selected_keys(self) -> list[str]:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        indexes = {index for span in spans for index in range(span.top(), span.bottom() + 1)}
        keys = [self._view_state.table.lines[self._view_state.rows[index]].key for index in sorted(indexes)]
        # A command never passes over the line that is on show.
        return keys if self._view_state.key in keys else [self._view_state.key]

    def _relist(self) -> None:
        scrolled, header = self.verticalScrollBar().value(), self.horizontalHeader()
        self._is_following = True
        self.lines.relist()
        self._is_following = False
        if (counted := (self._view_state.table, self._view_state.shown)) != self._counted:
            self._counted = counted
            self._recount(_FIRST_PAINT_MS)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(_WHERE, QHeaderView.ResizeMode.Interactive)
        header.resizeSection(_WHERE, 8 * self.fontMetrics().height())
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)

    def _recount(self, wait: int) -> None:
        self.viewport().update()
        self._uncounted = list(self._view_state.shown)
        self._counting.start(wait)

    def _count_next(self) -> None:
        """Counts one pack at a time, because counting a long table is slow."""
        if self._uncounted:
            self.lines.count_progress(self._uncounted.pop())
            self._counting.start(0)

    def _follow(self) -> None:
        view_state = self._view_state
        if view_state.row is not None:
            index = self.lines.index(
                bisect_left(view_state.rows, view_state.row),
                _FIRST_PACK + view_state.shown.index(view_state.pack_id),
            )
            if index.row() != self.currentIndex().row():
                self._is_following = True
                # The view's own setCurrentIndex adds to the selection while Ctrl or Shift is held.
                self.selectionModel().setCurrentIndex(index, _Select.ClearAndSelect | _Select.Rows)
                self._is_following = False
            self.scrollTo(index)
            self.viewport().update()

    def currentChanged(self, current: _Index, previous: _Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and not self._is_following:
            self._view_state.go_to(self._view_state.rows[current.row()])

    def is_edited(self, index: _Index) -> bool:
        view_state, column = self._view_state, index.column() - _FIRST_PACK
        return (
            view_state.rows[index.row()] == view_state.row
            and column >= 0
            and view_state.shown[column] == view_state.pack_id
        )

    def _go(self, row: int | None, column: int) -> None:
        if _FIRST_PACK <= column < self.lines.columnCount():
            self._view_state.go_to(row, self._view_state.shown[column - _FIRST_PACK])

    def _clicked(self, index: QModelIndex) -> None:
        if len(self.selected_keys()) == 1:
            self._go(self._view_state.row, index.column())
            self.opened.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        view_state = self._view_state
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            by = 1 if event.key() == Qt.Key.Key_Right else -1
            self._go(view_state.row, _FIRST_PACK + view_state.shown.index(view_state.pack_id) + by)
        elif event.key() in _MOVES and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            # With Ctrl, Qt would move to another line and leave the selection behind.
            ends = (
                {Qt.Key.Key_Home: view_state.rows[0], Qt.Key.Key_End: view_state.rows[-1]}
                if view_state.rows
                else {}
            )
            if (key := Qt.Key(event.key())) in ends:
                view_state.go_to(ends[key])
            else:
                super().keyPressEvent(QKeyEvent(event.type(), key, Qt.KeyboardModifier.NoModifier))
        elif not event.text().strip() or not event.text().isprintable():
            # Qt would search all the lines for each letter.
            super().keyPressEvent(event)
