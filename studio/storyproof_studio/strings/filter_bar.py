"""Which lines are listed."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from storyproof.packs.line_checks import CHECKS
from storyproof.packs.search import ANY_PROBLEM, Filter
from storyproof.packs.string_table import TO_DO, Status
from storyproof_studio.strings.status_icons import STATUS_LOOKS
from storyproof_studio.strings.view_state import StringsState
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import label, named, row
from storyproof_studio.widgets.icons import icon

_STATES: list[tuple[Status, ...]] = [(), TO_DO, *((status,) for status in STATUS_LOOKS)]
_CHECKS = {"": "With or without problems", ANY_PROBLEM: "With any problem", **CHECKS}


class FilterBar(QWidget):
    # Enter was pressed in one of its boxes.
    done = Signal()

    def __init__(self, view_state: StringsState) -> None:
        super().__init__()
        self._view_state = view_state
        self.text, self.scene = QLineEdit(placeholderText="Find words"), QLineEdit(placeholderText="In scene")
        self.text.addAction(icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self.state, self.check = named(QComboBox(), "State"), named(QComboBox(), "Problem")
        self.state.addItems(["All lines", "To do"])
        for look in STATUS_LOOKS.values():
            self.state.addItem(look.icon, look.title)
        self.check.addItems(list(_CHECKS.values()))
        self.check.setMaxVisibleItems(len(_CHECKS))
        for box in (self.text, self.scene):
            box.setAccessibleName(box.placeholderText())
            box.setClearButtonEnabled(True)
            box.textEdited.connect(self._apply)
            box.returnPressed.connect(self.done)
        for combo in (self.state, self.check):
            combo.activated.connect(self._apply)
        self.count = label(role="muted", wrap=False)
        line = row(self.text, self.scene, self.state, self.check, self.count, spacing=theme.TIGHT + 2)
        line.setStretch(0, 2)
        line.setStretch(1, 1)
        self.setLayout(line)
        view_state.relisted.connect(self._show)

    def _apply(self) -> None:
        check = list(_CHECKS)[self.check.currentIndex()]
        self._view_state.set_filter(
            Filter(_STATES[self.state.currentIndex()], check, self.scene.text(), self.text.text())
        )

    def _show(self) -> None:
        wanted, count = self._view_state.filter, len(self._view_state.rows)
        self.state.setCurrentIndex(_STATES.index(wanted.statuses))
        self.check.setCurrentIndex(list(_CHECKS).index(wanted.check))
        for box, words in ((self.text, wanted.text), (self.scene, wanted.scene)):
            if box.text() != words:
                box.setText(words)
        self.count.setText(f"{count:,} line{'' if count == 1 else 's'}")
