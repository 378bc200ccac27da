from dataclasses import replace

from PySide6.QtWidgets import QStackedWidget, QWidget

from storyproof.kinds.story.playtest.conditions import spelt
from storyproof.kinds.story.playtest.debugger import Breakpoints
from storyproof.kinds.story.schema import NODES
from storyproof.model.editor_state import node_title
from storyproof_studio.kinds.story.condition_prompt import ask_condition
from storyproof_studio.kinds.story.debugger.section import section
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, column, icon_button, label
from storyproof_studio.widgets.icons import icon
from storyproof_studio.widgets.tables import Table


class BreakpointList(QWidget):
    def __init__(self, document: StoryDocument) -> None:
        super().__init__()
        self._document, self._session = document, document.playtest
        self.table = Table("Breakpoints")
        self._pages = QStackedWidget()
        self._pages.addWidget(
            boxed(
                column(
                    label("Press F9 on a node, or add a condition.", "muted"),
                    STRETCH,
                    margin=theme.GAP,
                )
            )
        )
        self._pages.addWidget(self.table)
        self._remove = icon_button("minus", "Remove this breakpoint", self._remove_current)
        self.setLayout(
            section(
                "Stop at",
                self._pages,
                icon_button("plus", "Stop on a condition", self._add_condition),
                self._remove,
            )
        )
        self._session.breakpoints_changed.connect(self._show)
        document.changed.connect(lambda: self._show() if self._session.breakpoints.nodes else None)
        self._show()

    def _nodes(self) -> list[str]:
        """One on a deleted node is kept out of sight, in case that is undone."""
        return sorted(key for key in self._session.breakpoints.nodes if key in self._document.content[NODES])

    def _show(self) -> None:
        breakpoints, mark = self._session.breakpoints, icon("circle", theme.ERROR)
        self.table.clear()
        for node_id in self._nodes():
            self.table.add_row([node_title(self._document.content, node_id)], mark)
        for condition in breakpoints.conditions:
            self.table.add_row([spelt(self._document.content, condition)], mark)
        self._pages.setCurrentIndex(self.table.topLevelItemCount() > 0)
        self._remove.setEnabled(self.table.topLevelItemCount() > 0)

    def _add_condition(self) -> None:
        if condition := ask_condition(self, self._document.content, "Stop when this comes true", "Add"):
            breakpoints = self._session.breakpoints
            self._session.set_breakpoints(
                replace(breakpoints, conditions=(*breakpoints.conditions, condition))
            )

    def _remove_current(self) -> None:
        nodes, conditions = self._nodes(), list(self._session.breakpoints.conditions)
        row = max(self.table.currentIndex().row(), 0)
        if row < len(nodes):
            del nodes[row]
        else:
            del conditions[row - len(nodes)]
        self._session.set_breakpoints(Breakpoints(frozenset(nodes), tuple(conditions)))
