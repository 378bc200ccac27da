"""Every variable, hidden or not, with its last change. A value can be set by hand."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QTreeWidgetItem, QWidget

from storyproof.base.errors import StoryproofError
from storyproof.expressions.tokens import spell_value
from storyproof.kinds.story.playtest.debugger import last_changes
from storyproof.kinds.story.schema import VARIABLES
from storyproof.model.records import Scalar
from storyproof.play.timeline import Run, SetByHand
from storyproof.runtime.game import with_value
from storyproof_studio.kinds.story.debugger.section import section
from storyproof_studio.kinds.story.session import StorySession
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import caption, label
from storyproof_studio.widgets.dialogs import Dialog
from storyproof_studio.widgets.icons import icon
from storyproof_studio.widgets.tables import Table

VALUE = 1


class Variables(QWidget):
    def __init__(self, session: StorySession) -> None:
        super().__init__()
        self._session = session
        self._names: list[str] = []
        self.table = Table("Variables in this run", 3)
        self.table.itemClicked.connect(lambda item, column: self._ask(item) if column == VALUE else None)
        self.table.itemActivated.connect(lambda item, column: None if column == VALUE else self._ask(item))
        self.setLayout(section("Variables", self.table))

    def show_run(self, run: Run) -> None:
        content, state = self._session.content, run.state.inner
        changes, scrolled = last_changes(content, run), self.table.verticalScrollBar().value()
        self._names = sorted(content[VARIABLES])
        self.table.clear()
        for name in self._names:
            change = changes.get(name)
            history = (
                f"was {spell_value(change.was)} until step {change.position}: {change.where}"
                if change
                else "as it began"
            )
            is_fresh = change is not None and change.position == run.position
            seen = icon("eye-outline" if content[VARIABLES][name].visible else "eye-off-outline", theme.FAINT)
            item = self.table.add_row(
                [name, spell_value(state.variables[name]), history],
                seen,
                last_color=theme.TEXT if is_fresh else theme.MUTED,
            )
            item.setForeground(VALUE, theme.ACCENT)
            item.setFont(VALUE, theme.ui_font(bold=is_fresh))
            item.setToolTip(VALUE, "Click to set it by hand")
        self.table.doItemsLayout()
        self.table.verticalScrollBar().setValue(scrolled)

    def _ask(self, item: QTreeWidgetItem) -> None:
        # Enter acts on the current cell, and leaves the value's to the mouse.
        self.table.setCurrentItem(item, 0)
        name = self._names[self.table.indexOfTopLevelItem(item)]
        variable = self._session.content[VARIABLES][name]
        if variable.type == "int":
            self._ask_number(name, item.text(VALUE))
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for value in variable.values or (True, False):
            menu.addAction(caption(spell_value(value)), partial(self._set, name, value))
        corner = QPoint(self.table.columnViewportPosition(VALUE), self.table.visualItemRect(item).bottom())
        menu.popup(self.table.viewport().mapToGlobal(corner))

    def _ask_number(self, name: str, now: str) -> None:
        box, problem = QLineEdit(now), label(role="error")
        box.setAccessibleName("Value")
        dialog = Dialog(self, f"Set {name} by hand", box, problem, answers=("Cancel", "Set"))

        def judge() -> None:
            problem.setText(self._objection(name, box.text()))
            dialog.buttons["Set"].setEnabled(not problem.text())

        box.textChanged.connect(judge)
        box.selectAll()
        box.setFocus()
        if dialog.ask() == "Set":
            self._set(name, int(box.text()))

    def _objection(self, name: str, text: str) -> str:
        assert self._session.run
        try:
            with_value(self._session.run.state, name, int(text))
        except ValueError:
            return "Type a whole number."
        except StoryproofError as error:
            return str(error)
        return ""

    def _set(self, name: str, value: Scalar) -> None:
        self._session.move(
            lambda run: (
                run if run.state.inner.variables.get(name) == value else run.then(SetByHand(name, value))
            )
        )
