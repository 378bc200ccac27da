"""The game as a player sees it: the transcript, the choices, the stats."""

import html
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from storyproof.base.wording import counted, humanized
from storyproof.play.timeline import Run
from storyproof.runtime.game import Campaign, player_view
from storyproof.runtime.view import Ending, Offer, View
from storyproof.text.emphasis import without_emphasis
from storyproof.text.languages import is_right_to_left
from storyproof.text.placeholders import plain_value
from storyproof_studio.kinds.story.node_styles import OUTCOME_TITLES
from storyproof_studio.kinds.story.playtest.answer_box import AnswerBox
from storyproof_studio.kinds.story.playtest.transcript import Transcript
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    STRETCH,
    Tile,
    boxed,
    clear,
    column,
    glyph,
    label,
    row,
    rule,
    scrolling,
    tooltip,
)
from storyproof_studio.widgets.prose import directed, prose_html, rich_label


class Stage(QWidget):
    # A choice's id, or the `Action` of an answer.
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.transcript = Transcript()
        self.choices: list[Tile] = []
        self._is_mirrored = False
        self._offers = column(spacing=theme.TIGHT + 2)
        self.answer = AnswerBox()
        self.answer.answered.connect(self.chosen)
        self._page = scrolling(
            boxed(column(self.transcript, self.answer, self._offers, STRETCH, margin=theme.PAD))
        )
        self._stats = QGridLayout()
        self._stats.setContentsMargins(theme.PAD, theme.GAP, theme.PAD, theme.GAP)
        self._stats.setHorizontalSpacing(theme.PAD)
        self._stats.setVerticalSpacing(2)
        self._stats_page = boxed(self._stats)
        self.stats = scrolling(self._stats_page)
        self.setLayout(column(self._page, rule(), self.stats, spacing=0))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        # New text takes its size a moment after it is set.
        self._settle = QTimer(self, singleShot=True, interval=15)
        self._settle.timeout.connect(self._scroll_to_newest)
        self._page.verticalScrollBar().rangeChanged.connect(lambda: self._settle.start())

    def show_run(self, run: Run) -> None:
        view, campaign = player_view(run.state), run.state.campaign
        self._is_mirrored = is_right_to_left(campaign.locale)
        self.setLayoutDirection(
            Qt.LayoutDirection.RightToLeft if self._is_mirrored else Qt.LayoutDirection.LeftToRight
        )
        has_keys = self.isAncestorOf(self.window().focusWidget() or self.window())
        self.setFocusProxy(self.answer if view.prompt else None)  # type: ignore[arg-type]
        if has_keys and not view.prompt:
            # The button that has the keyboard focus is about to be deleted.
            self.setFocus()
        self.transcript.show_run(run)
        self.answer.show_prompt(run.state, view.prompt)
        if has_keys and view.prompt:
            self.setFocus()
        clear(self._offers)
        self.choices = [self._choice(number, offer) for number, offer in enumerate(view.choices, 1)]
        for tile in self.choices:
            self._offers.addWidget(tile)
        if view.ending:
            self._offers.addWidget(
                _ending(
                    view.ending,
                    sum(not action.is_hosts for action in run.state.log),
                    campaign.message("the_end"),
                )
            )
        elif not view.prompt and not any(offer.enabled for offer in view.choices):
            self._offers.addWidget(label("A player is stuck here: no choice can be taken.", "error"))
        self._show_stats(view, campaign)
        self._settle.start()

    def _choice(self, number: int, offer: Offer) -> Tile:
        words = column(self._rich(offer.label), spacing=0)
        if offer.reason:
            words.addWidget(self._rich(offer.reason, "muted", 0.92))
        mark = label(str(number), "muted", wrap=False) if offer.enabled else glyph("lock-outline", size=14)
        mark.setFixedWidth(18)
        line = row(mark, words, margin=theme.GAP, spacing=theme.TIGHT)
        line.setStretch(1, 1)
        tile = Tile(without_emphasis(offer.label), line, partial(self.chosen.emit, offer.id))
        tile.setAccessibleDescription(offer.reason or "")
        tile.setEnabled(offer.enabled)
        return tile

    def _show_stats(self, view: View, campaign: Campaign) -> None:
        clear(self._stats)
        for index, stat in enumerate(view.stats):
            is_unlabelled = isinstance(stat.value, bool) and stat.text == plain_value(stat.value)
            value = campaign.message("yes" if stat.value else "no") if is_unlabelled else stat.text
            line = rich_label(
                directed(f"{html.escape(stat.label)}: <b>{html.escape(value)}</b>", self._is_mirrored)
            )
            self._stats.addWidget(line, index // 2, index % 2)
        for index, award in enumerate(view.achievements, start=(len(view.stats) + 1) // 2):
            name = self._rich(award.name)
            name.setToolTip(tooltip(without_emphasis(award.description)))
            self._stats.addWidget(
                boxed(row(glyph("trophy-outline", theme.WARNING, 15), name)), index, 0, 1, 2
            )
        self._stats.setColumnStretch(0, 1)
        self._stats.setColumnStretch(1, 1)
        self.stats.setVisible(bool(view.stats or view.achievements))

    def _scroll_to_newest(self) -> None:
        wanted = self._stats.totalHeightForWidth(self.width()) if self._stats.hasHeightForWidth() else 0
        self.stats.setFixedHeight(min(max(wanted, 0), self.height() // 3))
        if self.transcript.entries:
            self._page.verticalScrollBar().setValue(self.transcript.entries[-1].y())
        if self.answer.isVisible():
            self._page.ensureWidgetVisible(self.answer, 0, theme.PAD)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        number = event.key() - Qt.Key.Key_0
        if 1 <= number <= min(len(self.choices), 9):
            self.choices[number - 1].click()
        else:
            super().keyPressEvent(event)

    def _rich(self, text: str, role: str = "", scale: float = 1) -> QLabel:
        return rich_label(directed(prose_html(text), self._is_mirrored), role, theme.ui_font(scale))


def _ending(ending: Ending, steps: int, the_end: str) -> QWidget:
    title = label(f"{the_end}: {humanized(ending.id)}", font=theme.ui_font(1.1, bold=True))
    words = column(
        title, label(f"{OUTCOME_TITLES[ending.outcome]}, after {counted(steps, 'choice')}."), spacing=0
    )
    return boxed(row(glyph("flag-checkered", theme.ACCENT, 24), words, margin=theme.PAD), "notice")
