"""The lines that a model wrote and that nobody has edited or approved."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from storyproof.editing import draft_marks
from storyproof.model.content import Place
from storyproof.model.findings import note
from storyproof.model.text_keys import text_keys
from storyproof.packs.schema import PACKS, pack_at
from storyproof.registry import kind_of
from storyproof_studio.document.document import Document
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, chip, column, heading, row
from storyproof_studio.widgets.tables import Table

_MOST_LISTED = 500


class DraftedLines(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._lines: list[Place] = []
        self._title = heading("")
        self.table = Table("AI-drafted lines", 2)
        self.table.header().setMaximumSectionSize(130)
        self.table.itemActivated.connect(self._go_to)
        self.table.itemDoubleClicked.connect(self._go_to)
        self.table.setToolTip("Double-click a line to go to it.")
        tools = row(
            self._title,
            STRETCH,
            chip("Approve", self._approve_one, icon_name="check"),
            chip("Approve all", lambda: self._approve(self._lines), icon_name="check-all"),
            spacing=0,
        )
        self._box = boxed(column(tools, self.table, spacing=theme.TIGHT))
        self.setLayout(column(self._box))
        self._soon = QTimer(self, singleShot=True, interval=100)
        self._soon.timeout.connect(self.refresh)
        document.changed.connect(lambda: self._soon.start() if self.isVisible() else None)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        content = self._document.content
        self._lines = draft_marks.drafted_lines(content)
        self._box.setVisible(bool(self._lines))
        self._title.setText(f"AI-DRAFTED: {len(self._lines):,}")
        self.table.clear()
        for line in self._lines[:_MOST_LISTED]:
            pack_id, value = pack_at(line), content.at(line)
            where = (
                content[PACKS][pack_id].name
                if pack_id
                else kind_of(content).located(content, note("", self._use_of(line), "")).where
            )
            self.table.add_row([where, getattr(value, "text", value)[:300]])

    def _use_of(self, line: Place) -> Place:
        users = () if pack_at(line) else self._document.texts.users(line.key)
        uses = (
            user.at(*path)
            for user in users
            for path, key in text_keys(self._document.content.at(user))
            if key == line.key
        )
        return next(uses, line)

    def _go_to(self, item: QTreeWidgetItem) -> None:
        self._document.selection.reveal(self._use_of(self._lines[self.table.indexOfTopLevelItem(item)]))

    def _approve_one(self) -> None:
        self._approve(
            [self._lines[self.table.indexOfTopLevelItem(item)] for item in self.table.selectedItems()]
        )

    def _approve(self, lines: list[Place]) -> None:
        still = set(draft_marks.drafted_lines(self._document.content))
        self._document.edit("Approve", draft_marks.approve, [place for place in lines if place in still])
