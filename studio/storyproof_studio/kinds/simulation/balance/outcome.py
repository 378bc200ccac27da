"""The results of a set of bot games: the endings, the charts, and what no bot reached."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QHeaderView, QTreeWidgetItem, QWidget

from storyproof.base.wording import counted
from storyproof.kinds.simulation.edits.money_input import currency_of
from storyproof.kinds.simulation.places import describe_place, name_of
from storyproof.kinds.simulation.playtest.balance import Balance, ending_names
from storyproof.kinds.simulation.playtest.bots import STYLES
from storyproof.kinds.simulation.schema import GOALS, NEEDS
from storyproof.model.content import Content, Place
from storyproof_studio.kinds.simulation.icons import SIMULATION_ICONS
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, column, heading, label
from storyproof_studio.widgets.icons import icon
from storyproof_studio.widgets.line_chart import LineChart, Series
from storyproof_studio.widgets.tables import Table

STYLE_COLORS = dict(zip(STYLES, theme.SERIES, strict=False))
_CHART_HEIGHT, _MOST_CHARTS, _MOST_ROWS, _WIDEST_TABLE = 150, 24, 10, 820
_DATA = Qt.ItemDataRole.UserRole


class BotResults(NamedTuple):
    name: str
    # Empty for the source.
    pack_id: str
    content: Content
    balance: Balance

    def spell_sum(self, cents: float) -> str:
        """Formats a mean amount of money, in whole units."""
        currency = currency_of(self.content)
        return currency.spell(int(round(cents, -2 if currency.point else 0)))


def figures_table(name: str, styles: list[str], rows: int) -> Table:
    """With a column for each style, in its line's colour."""
    table = Table(name, 1 + len(styles))
    table.setHeaderHidden(False)
    # Each heading is one word, so that two tables side by side have room for their row names.
    table.setHeaderLabels(["", *(STYLES[style].split()[0] for style in styles)])
    for at, style in enumerate(styles, 1):
        table.headerItem().setIcon(at, icon("circle", STYLE_COLORS[style]))
        table.headerItem().setToolTip(at, STYLES[style])
    table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    table.header().setStretchLastSection(False)
    table.header().setMaximumSectionSize(_WIDEST_TABLE)
    table.setMaximumWidth(_WIDEST_TABLE)
    table.setFixedHeight((table.fontMetrics().height() + 5) * (rows + 1) + theme.PAD)
    return table


class OutcomeView(QWidget):
    # A style and an ending.
    game_wanted = Signal(str, str)
    place_wanted = Signal(object)

    def __init__(self, played: BotResults, across: int) -> None:
        super().__init__()
        self.played, self.charts = played, dict[str, LineChart]()
        grid = QGridLayout()
        grid.setSpacing(theme.PAD)
        for at, chart in enumerate(self._make_charts()):
            grid.addWidget(chart, *divmod(at, across))
        content, balance = played.content, played.balance
        games = counted(balance.total.runs, "game")
        goals = [GOALS.place(key) for key in balance.goals_never_met(content)]
        self.setLayout(
            column(
                label(played.name, font=theme.ui_font(1.25, bold=True)),
                self._endings(),
                label("Double-click an ending's share to open the first such game in the playtest.", "muted"),
                grid,
                heading("Goals never met"),
                self._list("Goals never met", goals, f"Every goal was met in at least one of {games}."),
                heading("Never seen"),
                self._list(
                    "Never seen", balance.never_seen(content), f"Everything came up in these {games}."
                ),
                STRETCH,
            )
        )

    def _endings(self) -> Table:
        content, styles = self.played.content, self.played.balance.styles
        endings = ending_names(content)
        table = figures_table("How the games ended", list(styles), len(endings) + len(content[GOALS]))
        for key, name in endings.items():
            item = table.add_row(
                [name, *(f"{tally.endings[key] / tally.runs:.0%}" for tally in styles.values())]
            )
            item.setData(0, _DATA, key)
        for key in sorted(content[GOALS]):
            shares = (f"{tally.goals_met[key] / tally.runs:.0%}" for tally in styles.values())
            table.add_row([f"Ever met: {name_of(content, GOALS.name, key)}", *shares])
        table.itemActivated.connect(self._open_game)
        return table

    def _open_game(self, item: QTreeWidgetItem, at: int) -> None:
        styles, ending = self.played.balance.styles, item.data(0, _DATA)
        wanted = list(styles)[at - 1 : at] if at else list(styles)
        if style := next((figure for figure in wanted if ending in styles[figure].firsts), None):
            self.game_wanted.emit(style, ending)

    def _make_charts(self) -> list[LineChart]:
        content, balance = self.played.content, self.played.balance
        series = {style: balance.series(content, tally) for style, tally in balance.styles.items()}

        def add(
            title: str, pick: Callable[[Any], list[float]], spell: Callable[[float], str], top: int
        ) -> LineChart:
            chart = self.charts[title] = LineChart(f"Chart: {title}", unit="Week")
            lines = [
                Series(STYLES[style], STYLE_COLORS[style], pick(tally)) for style, tally in series.items()
            ]
            chart.show_lines(title, list(range(1, balance.weeks + 1)), lines, None, spell, (0, top))
            chart.setFixedHeight(_CHART_HEIGHT)
            return chart

        def need(key: str, tally: Any) -> list[float]:
            return list(tally["needs"][key])

        return [
            add("Won so far", lambda week: week["won"], "{:.0%}".format, 1),
            add("Still playing", lambda week: week["playing"], "{:.0%}".format, 1),
            add("Mean money in hand", lambda week: week["money"], self.played.spell_sum, 1),
            add("Mean net worth", lambda week: week["worth"], self.played.spell_sum, 1),
            *(
                add(f"Mean: {name_of(content, NEEDS.name, key)}", partial(need, key), "{:.0f}".format, 100)
                for key in sorted(content[NEEDS])[:_MOST_CHARTS]
            ),
        ]

    def _list(self, name: str, places: list[Place], if_none: str) -> QWidget:
        if not places:
            return label(if_none, "muted")
        table = Table(name)
        for place in places:
            item = table.add_row(
                [describe_place(self.played.content, place)], icon(SIMULATION_ICONS[place.table])
            )
            item.setData(0, _DATA, place)
        table.setFixedHeight(min(len(places), _MOST_ROWS) * table.sizeHintForRow(0) + theme.TIGHT)
        for signal in (table.itemClicked, table.itemActivated):
            signal.connect(lambda item: self.place_wanted.emit(item.data(0, _DATA)))
        return table
