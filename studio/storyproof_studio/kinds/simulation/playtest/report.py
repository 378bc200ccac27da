"""What came of the last week, and the charts of the game so far."""

import html
from itertools import cycle

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QTextBrowser, QWidget

from storyproof.kinds.simulation.playtest.planner_view import PlannerView
from storyproof.kinds.simulation.playtest.run import WeeksRun
from storyproof.kinds.simulation.reports import WordedLine
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import column, heading, named, rule
from storyproof_studio.widgets.line_chart import LineChart, Series
from storyproof_studio.widgets.prose import prose_html

_BAD_NEWS = ("warned", "fired", "late_fee", "evicted", "wore_out", "ran_low")
_GOOD_NEWS = ("promoted", "hired", "graduated", "unlocked")
_CHART_HEIGHT = 112


def _prose(text: str) -> str:
    families = ", ".join(f'"{family}"' for family in theme.prose_font().families())
    return f"<div style='font-family: {families}'>{prose_html(text)}</div>" if text else ""


def _line_html(narration: WordedLine) -> str:
    colors = dict.fromkeys(_BAD_NEWS, theme.ERROR) | dict.fromkeys(_GOOD_NEWS, theme.GOOD)
    color = (colors | {"happened": theme.ACCENT, "remarked": theme.MUTED}).get(narration.reason, theme.TEXT)
    title = f"<span style='color: {color.name()}; font-weight: 600'>{html.escape(narration.title)}</span>"
    # A figure stays on the line of its name.
    figures = ", ".join("\N{NO-BREAK SPACE}".join(change.rsplit(" ", 1)) for change in narration.changes)
    changes = f"<span style='color: {theme.MUTED.name()}'>{html.escape(figures)}</span>"
    return f"<div style='margin-top: 5px'>{title} &nbsp;{changes}</div>{_prose(narration.prose)}"


class WeekReport(QWidget):
    week_picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.title, self._markup = heading(""), ""
        self.page = named(QTextBrowser(openLinks=False), "The week's report")
        self.page.setProperty("role", "page")
        self.money, self.needs = (
            LineChart(f"Chart of {chart}", unit="After week") for chart in ("money", "needs")
        )
        for chart in (self.money, self.needs):
            chart.setFixedHeight(_CHART_HEIGHT)
            chart.has_legend = True
            chart.picked.connect(lambda lived: self.week_picked.emit(lived + 1))
        top = column(self.title, self.page, margin=theme.PAD, spacing=theme.TIGHT)
        self.setLayout(column(top, rule(), column(self.money, self.needs, margin=theme.PAD), spacing=0))

    def show_run(self, run: WeeksRun, desk: PlannerView) -> None:
        state, teller = desk.state, desk.teller
        title = "The beginning" if state.week == 1 else "No report yet"
        if state.report:
            title = teller.say("report_title", number=state.reported_week)
        self.title.setText(title.upper())
        markup = "".join(map(_line_html, desk.viewer.report())) or _prose(
            teller.prose(desk.book.settings.opening_key, state.values) * (state.week == 1)
            or "Plan the week and end it. What came of it, and why, will be told here."
        )
        if markup != self._markup:
            self._markup = markup
            self.page.setHtml(markup)
            # The events and the narrator come last. A page filled out of sight opens at its cursor.
            if state.report:
                self.page.moveCursor(QTextCursor.MoveOperation.End)
            self.page.verticalScrollBar().setValue(
                self.page.verticalScrollBar().maximum() * bool(state.report)
            )
        self._chart(run, desk)

    def _chart(self, run: WeeksRun, desk: PlannerView) -> None:
        states = [state for _, state in run.go_to(len(run.events)).week_starts()]
        # The start, with what was set there by hand.
        states[0] = run.states[run.hand_set_start].inner
        times, teller = list(range(states[0].week - 1, desk.book.settings.weeks + 1)), desk.teller
        now = desk.state.week - (not desk.state.outcome)

        def lines(fields: list[str]) -> list[Series]:
            return [
                Series(
                    teller.label(field),
                    color,
                    [simulation_state.values[field] for simulation_state in states],
                )
                for field, color in zip(fields, cycle(theme.SERIES))
            ]

        self.money.show_lines(
            "", times, lines(["money", "worth"]), now, lambda sum_: teller.currency.spell(int(sum_))
        )
        self.needs.show_lines(
            "", times, lines([f"var.{key}" for key in desk.book.needs]), now, bounds=(0, 100)
        )
        self.needs.setVisible(bool(desk.book.needs))
