from PySide6.QtWidgets import QCheckBox, QLineEdit, QSpinBox, QStackedWidget, QWidget

from storyproof.base.limits import MOST_RUNS
from storyproof.base.wording import counted
from storyproof.kinds.story.playtest.autoplay import Autoplay
from storyproof.kinds.story.schema import NODES, EndingNode
from storyproof.kinds.story.tasks import run_autoplay
from storyproof_studio.document.document import Change
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.charts import Bar, BarChart, Histogram
from storyproof_studio.widgets.controls import (
    EmptyState,
    boxed,
    button,
    column,
    heading,
    label,
    row,
    scrolling,
)

_INVITATION = (
    "Play many games at random, to see which endings come up, how long games last and where players go."
)
_OUTCOMES = {"win": (" (win)", theme.GOOD), "loss": (" (loss)", theme.WARNING)}


class AutoplayPanel(QWidget):
    def __init__(self, document: StoryDocument) -> None:
        super().__init__()
        self._document = document
        self.result: Autoplay | None = None
        self._runs = QSpinBox(minimum=1, maximum=MOST_RUNS, value=2000, singleStep=1000)
        self._runs.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self._runs.setAccessibleName("Games")
        self._seed = QLineEdit("1")
        self._seed.setAccessibleName("Autoplay seed")
        self._seed.setMaximumWidth(64)
        self._heat = QCheckBox("Heat map")
        self._heat.setToolTip("Show on each card the share of games that entered it.")
        self._heat.setEnabled(False)
        self._heat.toggled.connect(self._show_heat)
        self._summary = label(role="muted")
        self.endings, self.lengths = BarChart("Endings"), Histogram("Length of play")
        self._length = heading("")
        charts = row(
            column(heading("Endings"), scrolling(self.endings), spacing=2),
            column(self._length, self.lengths, spacing=2),
            spacing=theme.WIDE,
        )
        charts.setStretch(0, 3)
        charts.setStretch(1, 2)
        charts.itemAt(1).layout().setStretch(1, 1)  # type: ignore[union-attr]
        self._pages = QStackedWidget()
        self._pages.addWidget(EmptyState("", _INVITATION))
        self._pages.addWidget(boxed(charts))
        tools = row(
            button("Autoplay", self.play, "robot-outline"),
            self._runs,
            label("games, seed", "muted", wrap=False),
            self._seed,
            self._heat,
            self._summary,
        )
        tools.setStretchFactor(self._summary, 1)
        self.setLayout(column(tools, self._pages, margin=theme.GAP))
        document.changed.connect(self._document_changed)

    def play(self) -> None:
        result = self._document.ask_worker(
            self, "Autoplay", run_autoplay(self._runs.value(), self._seed.text())
        )
        if result:
            self.result = result
            self._show(result)
            self._heat.setEnabled(True)
            self._heat.setChecked(True)
            self._show_heat()

    def _show(self, result: Autoplay) -> None:
        content = self._document.content
        looks = {
            node.ending_id: _OUTCOMES.get(node.outcome or "", ("", theme.ACCENT))
            for node in content[NODES].values()
            if isinstance(node, EndingNode)
        }
        bars = []
        for name, games, ending in result.rows(content):
            outcome, color = ("", theme.ERROR) if ending is None else looks[ending]
            bars.append(Bar(name + outcome, games, color))
        self.endings.show_bars(bars)
        self.lengths.show_counts(result.lengths)
        length = result.length
        self._length.setText(
            (
                f"Games that ended: median {counted(length['median'], 'choice')}"
                if length
                else "No game ended"
            ).upper()
        )
        entered = f"{len(result.visits):,} of {len(content[NODES]):,} nodes"
        self._summary.setText(f"{counted(result.runs, 'game')} entered {entered}. Seen, not proved.")
        self._pages.setCurrentIndex(1)

    def _show_heat(self) -> None:
        result = self.result if self._heat.isChecked() else None
        self._document.selection.set_heat(
            {key: count / result.runs for key, count in result.visits.items()} if result else None
        )

    def _document_changed(self, change: Change) -> None:
        if self.result and change.is_mechanical:
            self.result = None
            self._heat.setChecked(False)
            self._heat.setEnabled(False)
            self._summary.setText("The story has changed since these games.")
