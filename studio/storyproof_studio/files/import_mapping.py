"""Asking what the things in an imported file are to become: for a Tiled map, the terrain of each tile."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QComboBox, QHeaderView, QTreeView, QWidget

from storyproof.base.wording import counted
from storyproof.formats import Pairing
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, label, named, row, tooltip
from storyproof_studio.widgets.dialogs import Dialog
from storyproof_studio.widgets.icons import icon

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_TOP = QModelIndex()
_HEADINGS = ("In the file", "Count", "Becomes", "Because")
_WIDTHS = (220, 70, 250)
_PICTURE = 32
_IMPORT = "Import"


class _Rows(QAbstractTableModel):
    def __init__(self, pairings: Sequence[Pairing], parent: QWidget) -> None:
        super().__init__(parent)
        self.pairings = pairings
        # This holds only the choices that differ from the importer's guess.
        self.chosen: dict[str, str] = {}
        self._icons: dict[str, QIcon] = {}

    def rowCount(self, parent: _Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.pairings)

    def columnCount(self, parent: _Index = _TOP) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return _HEADINGS[section] if role == _Role.DisplayRole else None

    def value(self, pairing: Pairing) -> str:
        return self.chosen.get(pairing.key, pairing.value)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        each, column = self.pairings[index.row()], index.column()
        if role in (_Role.DisplayRole, _Role.ToolTipRole):
            reason = "You chose it" if each.key in self.chosen else each.reason
            text = (each.title, f"{each.count:,}", each.options.get(self.value(each), each.value), reason)[
                column
            ]
            return text if role == _Role.DisplayRole else tooltip(text)
        if role == _Role.DecorationRole and column == 0:
            if each.key not in self._icons:
                self._icons[each.key] = _icon_of(each)
            return self._icons[each.key]
        if role == _Role.SizeHintRole:
            return QSize(0, _PICTURE + theme.GAP)
        return None

    def choose(self, rows: Sequence[int], value: str) -> None:
        for pairing in (self.pairings[at] for at in rows):
            self.chosen.pop(pairing.key, None)
            self.chosen |= {pairing.key: value} if value != pairing.value else {}
        self.dataChanged.emit(self.index(0, 0), self.index(len(self.pairings) - 1, len(_HEADINGS) - 1))


def _icon_of(pairing: Pairing) -> QIcon:
    picture, data = QPixmap(), pairing.picture and pairing.picture()
    if not (data and picture.loadFromData(data)):
        return icon("image-off-outline" if pairing.picture else "layers-outline", theme.MUTED)
    side = max(2 * _PICTURE, picture.width(), picture.height())
    made = QIcon(picture := picture.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio))
    # Without its own picture for this mode, the style would tint a selected icon.
    made.addPixmap(picture, QIcon.Mode.Selected)
    return made


class PairingDialog(Dialog):
    def __init__(self, parent: QWidget, name: str, pairings: Sequence[Pairing]) -> None:
        self.table, self.choice = named(QTreeView(), "What is in the file"), named(QComboBox(), "Becomes")
        self._picked = label(wrap=False)
        super().__init__(
            parent,
            f"What is what in {name}?",
            label("These are guesses. To change them, pick a row, or several with Shift or Ctrl."),
            self.table,
            row(self._picked, self.choice, STRETCH),
            answers=("Cancel", _IMPORT),
        )
        self.rows = _Rows(pairings, self)
        table = self.table
        table.setModel(self.rows)
        table.setRootIsDecorated(False)
        table.setUniformRowHeights(True)
        table.setIconSize(QSize(_PICTURE, _PICTURE))
        table.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        table.setFixedSize(780, min(len(pairings), 9) * (_PICTURE + theme.GAP) + 48)
        table.header().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        for column, width in enumerate(_WIDTHS):
            table.setColumnWidth(column, width)
        self.choice.setFixedWidth(320)
        self.choice.setMaxVisibleItems(16)
        self.choice.setPlaceholderText("Different things")
        table.selectionModel().selectionChanged.connect(self._offer)
        table.doubleClicked.connect(self.choice.showPopup)
        self.choice.activated.connect(lambda: self.rows.choose(self._selected(), self.choice.currentData()))
        table.setCurrentIndex(
            self.rows.index(next((at for at, pairing in enumerate(pairings) if pairing.picture), 0), 0)
        )
        table.setFocus()

    def _selected(self) -> list[int]:
        spans = self.table.selectionModel().selection().toList()
        return [at for span in spans for at in range(span.top(), span.bottom() + 1)]

    def _offer(self) -> None:
        """Offers the choices that suit all the selected rows."""
        picked = [self.rows.pairings[at] for at in self._selected()]
        lists = list({id(pairing.options): pairing.options for pairing in picked}.values())
        values = {self.rows.value(pairing) for pairing in picked}
        self.choice.clear()
        for value, title in lists[0].items() if lists else ():
            if all(value in combo for combo in lists):
                self.choice.addItem(title, value)
        self.choice.setCurrentIndex(self.choice.findData(values.pop()) if len(values) == 1 else -1)
        self.choice.setEnabled(bool(picked))
        self._picked.setText(
            "It becomes" if len(picked) < 2 else f"These {counted(len(picked), 'row')} become"
        )


def ask_mapping(parent: QWidget, name: str, pairings: Sequence[Pairing]) -> dict[str, str] | None:
    """Returns the pairings that the user changed, or None if the user cancelled."""
    dialog = PairingDialog(parent, name, pairings)
    return dialog.rows.chosen if dialog.ask() == _IMPORT else None
