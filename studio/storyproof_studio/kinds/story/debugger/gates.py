"""Why each choice is open, locked or hidden, and how the dice fell."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from storyproof.kinds.story.places import text_preview
from storyproof.kinds.story.playtest.debugger import Clause, choice_statuses
from storyproof.kinds.story.playtest.rolls import RollReport, describe_roll
from storyproof.kinds.story.playtest.run import rolled, rolls_at
from storyproof.play.timeline import Run
from storyproof.runtime.game import player_view
from storyproof_studio.kinds.story.debugger.section import section
from storyproof_studio.kinds.story.debugger.value_prompts import ask_number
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
        self._rolls: list[RollReport] = []
        # The number of the roll that was clicked, and of its outcome.
        self._wanted = 0, 0
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._force)
        self.tree = Table("Choices and dice", nested=True)
        self.tree.itemClicked.connect(self._clicked)
        self.tree.itemActivated.connect(self._clicked)
        self.setLayout(section("Choices and dice", self.tree))

    def show_run(self, run: Run) -> None:
        content = self._session.content
        self.tree.clear()
        self._rolls = [describe_roll(content, move) for move in rolls_at(run, run.position)]
        for number, roll in enumerate(self._rolls):
            self._add_roll(number, roll)
        for status in choice_statuses(content, run.state.inner):
            words = f"{status.state.title()}: {text_preview(content, status.label_key)}"
            self._add_clauses(status.clauses, self.tree.add_row([words], icon(_STANDING_ICONS[status.state])))
        if not self.tree.topLevelItemCount():
            why = (
                "The player is asked to type."
                if player_view(run.state).prompt
                else "This node has no choices."
            )
            self.tree.add_row(["The game has ended." if run.state.ended else why], last_color=theme.MUTED)

    def _add_roll(self, number: int, roll: RollReport) -> None:
        row = self.tree.add_row([roll.words], icon("dice-5-outline", theme.LOOP))

        def offer(words: str, outcome: int) -> None:
            item = self.tree.add_row(
                [f"Force {words}"], icon("radiobox-blank", theme.ACCENT), row, theme.ACCENT
            )
            item.setData(0, _ROLL, (number, outcome))

        if len(roll.totals) > 1:
            offer("another total…", roll.taken)
        whole = sum(outcome.weight for outcome in roll.outcomes)
        for index, (name, weight) in enumerate(roll.outcomes):
            if index == roll.taken:
                self.tree.add_row([f"{name} ({weight} in {whole})"], icon("radiobox-marked"), row)
            elif weight:
                offer(f"{name} ({weight} in {whole})", index)
            else:
                self.tree.add_row(
                    [f"{name} (cannot be picked now)"], icon("cancel", theme.FAINT), row, theme.MUTED
                )

    def _add_clauses(self, clauses: tuple[Clause, ...], under: QTreeWidgetItem) -> None:
        for clause in clauses:
            mark = icon("check", theme.GOOD) if clause.holds else icon("close", theme.ERROR)
            words = f"{clause.words} ({clause.values})" if clause.values else clause.words
            self._add_clauses(
                clause.parts, self.tree.add_row([words], mark, under, theme.MUTED if clause.holds else None)
            )

    def _clicked(self, item: QTreeWidgetItem) -> None:
        if roll := item.data(0, _ROLL):
            # Not at once, because that would delete the row that is being clicked.
            self._wanted = roll
            self._soon.start()

    def _force(self) -> None:
        number, outcome = self._wanted
        if totals := self._rolls[number].totals:
            limits = f"These dice give {totals[0]} to {totals[-1]}."
            total = ask_number(
                self, "Force the roll", totals[outcome], lambda total: limits * (total not in totals)
            )
            if total is None:
                return
            outcome = totals.index(total)
        self._session.move(lambda run: rolled(run, self._session.content, number, outcome))
