"""The records of a page, as a plain list."""

from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from storyproof.model.content import Place
from storyproof_studio.widgets.icons import icon


@dataclass(frozen=True)
class RecordItem:
    place: Place
    words: str
    icon: str


class RecordList(QListWidget):
    picked = Signal()
    # The room that it takes from the form, as a share of 4.
    share = 1.0
    # The number of the record in the first row.
    top = 0

    def __init__(self) -> None:
        super().__init__()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(self.picked)

    @property
    def number(self) -> int:
        return self.currentRow()

    def pick(self, number: int) -> None:
        self.setCurrentRow(number)

    def show_records(self, listed: list[RecordItem]) -> None:
        while self.count() > len(listed):
            self.takeItem(0)
        for index, record_item in enumerate(listed):
            item = self.item(index) or QListWidgetItem(self)
            item.setText(record_item.words)
            item.setIcon(icon(record_item.icon))
