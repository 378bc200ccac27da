"""Why each choice is open, locked or hidden, and how the dice fell."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from storyproof.kinds.story.places import text_preview
from storyproof.kinds.story.playtest.debugger import Clause, choice_statuses
from storyproof.kinds.story.playtest.run import rolled, rolls_at
from storyproof.model.editor_state import node_title
from storyproof.narrative.program import Random
from storyproof.play.timeline import Run
from storyproof_studio.kinds.story.debugger.section import section
from storyproof_studio.kinds.story.session import StorySession
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.icons import icon
from storyproof_studio.widgets.tables import Table

_STANDING_ICONS = {
    "open": "arrow-right-circle-outline",
    "locked": "lock-outline",
    "hidden": "eye-off-outline",
}
_ROLL = Qt.ItemDataRole.UserRole


class Gates(QWidget):
    def __init__(self, session: StorySession) -> None:
        super().__init__()
        self._session = session
        self.tree = Table("Choices and dice", nested=True)
        self.tree.itemClicked.connect(self._force)
        self.tree.itemActivated.connect(self._force)
        self.setLayout(section("Choices and dice", self.tree))

    def show_run(self, run: Run) -> None:
        content = self._session.content
        self.tree.clear()
        for number, (before, exit, taken) in enumerate(rolls_at(run, run.position)):
            assert isinstance(exit, Random)
            roll = self.tree.add_row(
                [f"Rolled at {node_title(content, before.node)}"], icon("dice-5-outline", theme.LOOP)
            )
            for index, (link, weight) in enumerate(zip(exit.links, exit.weights, strict=True)):
                words = f"{node_title(content, link.target)} ({weight} in {sum(exit.weights)})"
                if index == taken:
                    self.tree.add_row([words], icon("radiobox-marked"), roll)
                else:
                    item = self.tree.add_row(
                        [f"Force {words}"], icon("radiobox-blank", theme.ACCENT), roll, theme.ACCENT
                    )
                    item.setData(0, _ROLL, (number, index))
        for status in choice_statuses(content, run.state.inner):
            words = f"{status.state.title()}: {text_preview(content, status.label_key)}"
            self._add_clauses(status.clauses, self.tree.add_row([words], icon(_STANDING_ICONS[status.state])))
        if not self.tree.topLevelItemCount():
            self.tree.add_row(
                ["The game has ended." if run.state.ended else "This node has no choices."],
                last_color=theme.MUTED,
            )

    def _add_clauses(self, clauses: tuple[Clause, ...], under: QTreeWidgetItem) -> None:
        for clause in clauses:
            mark = icon("check", theme.GOOD) if clause.holds else icon("close", theme.ERROR)
            words = f"{clause.words} ({clause.values})" if clause.values else clause.words
            self._add_clauses(
                clause.parts, self.tree.add_row([words], mark, under, theme.MUTED if clause.holds else None)
            )

    def _force(self, item: QTreeWidgetItem) -> None:
        if roll := item.data(0, _ROLL):
            # Not at once, because that would delete the row that is being clicked.
            QTimer.singleShot(
                0, self, lambda: self._session.move(lambda run: rolled(run, self._session.content, *roll))
            )
