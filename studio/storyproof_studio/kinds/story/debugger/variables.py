"""Every variable, hidden or not, with its last change. A value can be set by hand."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from storyproof.expressions.tokens import spell_value
from storyproof.kinds.story.compiler.story import compile_story
from storyproof.kinds.story.playtest.conditions import spelt
from storyproof.kinds.story.playtest.debugger import last_changes
from storyproof.kinds.story.schema import VARIABLES
from storyproof.narrative.line_text import Values
from storyproof.play.timeline import Run
from storyproof_studio.kinds.story.debugger.section import section
from storyproof_studio.kinds.story.debugger.value_prompts import edit_variable
from storyproof_studio.kinds.story.session import StorySession
from storyproof_studio.widgets import theme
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
        content = self._session.content
        values = Values(compile_story(content), run.state.inner)
        changes, scrolled = last_changes(content, run), self.table.verticalScrollBar().value()
        self._names = sorted(content[VARIABLES])
        self.table.clear()
        for name in self._names:
            variable, change = content[VARIABLES][name], changes.get(name)
            if variable.formula:
                cells = name, spell_value(values[name]), f"= {spelt(content, variable.formula)}"
                self.table.add_row(cells, icon("function-variant", theme.FAINT), last_color=theme.MUTED)
                continue
            history = (
                f"was {spell_value(change.was)} until step {change.position}: {change.where}"
                if change
                else "as it began"
            )
            is_fresh = change is not None and change.position == run.position
            seen = icon("eye-outline" if variable.visible else "eye-off-outline", theme.FAINT)
            item = self.table.add_row(
                [name, spell_value(values[name]), history],
                seen,
                last_color=theme.TEXT if is_fresh else theme.MUTED,
            )
            item.setForeground(VALUE, theme.ACCENT)
            item.setFont(VALUE, theme.ui_font(bold=is_fresh))
            item.setToolTip(VALUE, f"Click to set it {'as the game' if variable.set_by_game else 'by hand'}")
        self.table.doItemsLayout()
        self.table.verticalScrollBar().setValue(scrolled)

    def _ask(self, item: QTreeWidgetItem) -> None:
        # Enter acts on the current cell, and leaves the value's to the mouse.
        self.table.setCurrentItem(item, 0)
        name = self._names[self.table.indexOfTopLevelItem(item)]
        corner = QPoint(self.table.columnViewportPosition(VALUE), self.table.visualItemRect(item).bottom())
        if not self._session.content[VARIABLES][name].formula:
            edit_variable(self, self._session, name, self.table.viewport().mapToGlobal(corner))
