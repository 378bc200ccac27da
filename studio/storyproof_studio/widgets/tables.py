"""A plain list with columns."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from storyproof_studio.widgets.controls import tooltip


class Table(QTreeWidget):
    def __init__(self, name: str, columns: int = 1, nested: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setColumnCount(columns)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.setIndentation(18 if nested else 0)
        self.setUniformRowHeights(True)
        self.setIconSize(QSize(15, 15))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setMaximumSectionSize(260)
        self.setProperty("keeps_focus", True)

    def add_row(
        self,
        words: Sequence[str],
        icon: QIcon | None = None,
        under: QTreeWidgetItem | None = None,
        last_color: QColor | None = None,
    ) -> QTreeWidgetItem:
        item = QTreeWidgetItem(under or self.invisibleRootItem(), [" ".join(word.split()) for word in words])
        for column, text in enumerate(words):
            item.setToolTip(column, tooltip(text))
        if icon:
            item.setIcon(0, icon)
        if last_color:
            item.setForeground(len(words) - 1, last_color)
        item.setExpanded(True)
        return item
