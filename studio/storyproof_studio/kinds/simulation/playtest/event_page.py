"""What takes the planner's place: an event that waits for an answer, or the end of the game."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from storyproof.kinds.simulation.playtest.planner_view import PlannerView
from storyproof.runtime.view import Offer
from storyproof_studio.kinds.simulation.playtest.status import goals_html
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    STRETCH,
    Tile,
    boxed,
    button,
    clear,
    column,
    heading,
    label,
    row,
)
from storyproof_studio.widgets.prose import prose_html, rich_label

_READING_WIDTH = 560


class EventPage(QWidget):
    acted = Signal(str)

    def __init__(self, do: Callable[[str], None]) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("What is happening")
        self._kicker, self.title = heading(""), label(font=theme.prose_font(1.7))
        self.prose, self._rest = rich_label(font=theme.prose_font()), rich_label()
        self._answers, self.answers = column(), list[Tile]()
        self._ends = boxed(
            row(
                button("Play again", lambda: do("play_again"), "restart", primary=True),
                button("Save as a playtest…", lambda: do("save_run"), "bookmark-plus-outline"),
                STRETCH,
            )
        )
        top = column(self._kicker, self.title, spacing=0)
        page = boxed(column(top, self.prose, self._rest, self._answers, self._ends, spacing=theme.PAD))
        page.setMaximumWidth(_READING_WIDTH)
        across = row(STRETCH, page, STRETCH)
        across.setStretchFactor(page, 1000)
        self.setLayout(column(STRETCH, across, STRETCH, STRETCH, margin=theme.WIDE))

    def show_desk(self, desk: PlannerView) -> None:
        state = desk.state
        clear(self._answers)
        self.answers = [self._tile(number, offer) for number, offer in enumerate(desk.viewer.answers(), 1)]
        for tile in self.answers:
            self._answers.addWidget(tile)
        self._ends.setVisible(state.outcome is not None)
        if state.outcome:
            kicker, (title, prose) = "A win" if state.outcome.is_won else "A loss", desk.ending()
            rest = goals_html(desk)
        else:
            narration = desk.viewer.report()[-1]
            kicker, title, prose = "The week waits for your answer", narration.title, narration.prose
            rest = prose_html(", ".join(narration.changes)) if narration.changes else ""
        self._kicker.setText(kicker.upper())
        self.title.setText(title)
        for words, markup in ((self.prose, prose and prose_html(prose)), (self._rest, rest)):
            words.setText(markup)
            words.setVisible(bool(markup))

    def _tile(self, number: int, offer: Offer) -> Tile:
        words = column(rich_label(prose_html(offer.label)), spacing=0)
        if offer.reason:
            words.addWidget(label(offer.reason, "muted"))
        line = row(label(str(number), "muted", wrap=False), words, margin=theme.PAD, spacing=theme.PAD)
        line.setStretch(1, 1)
        tile = Tile(offer.label, line, partial(self.acted.emit, offer.id))
        tile.setEnabled(offer.enabled)
        return tile

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if 0 <= (index := event.key() - Qt.Key.Key_1) < min(len(self.answers), 9):
            self.answers[index].click()
        else:
            super().keyPressEvent(event)
