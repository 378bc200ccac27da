"""A run so far: its charts and its events."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidgetItem

from storyproof.kinds.world.kernel.state import Notice
from storyproof.kinds.world.messages import NOTICES
from storyproof.kinds.world.notices import notice_text, time_text
from storyproof_studio.kinds.world.document import WorldDocument
from storyproof_studio.kinds.world.icons import WORLD_ICONS
from storyproof_studio.kinds.world.playtest.figure_names import figure_title
from storyproof_studio.kinds.world.playtest.throttled_panel import ThrottledPanel
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import EmptyState, boxed, row
from storyproof_studio.widgets.icons import icon
from storyproof_studio.widgets.line_chart import LineChart
from storyproof_studio.widgets.tables import Table

_COLORS = {
    "money": theme.GOOD,
    "guests": theme.ACCENT,
    "visitors": theme.TEAL,
    "satisfaction": theme.HEAT,
    "harvest": theme.WARNING,
    "temperature": theme.TEAL,
}


class Charts(ThrottledPanel):
    def __init__(self, document: WorldDocument) -> None:
        super().__init__(document, 400)
        self.charts = {name: LineChart(f"Chart of {name}", color) for name, color in _COLORS.items()}
        for chart in self.charts.values():
            # Charts stay hidden until a run needs them, because together they would widen the window.
            chart.hide()
            chart.picked.connect(self.world.scrub)
            chart.setToolTip("Click to go to that time.")
        self.addWidget(
            EmptyState("", "Run the world to chart its figures, such as its money, visitors or harvest.")
        )
        self.addWidget(boxed(row(*self.charts.values(), margin=theme.GAP, spacing=theme.PAD)))

    def refresh(self) -> None:
        frame = self.world.frame
        self.setCurrentIndex(frame is not None)
        for name, chart in self.charts.items() if frame else ():
            assert frame
            chart.setVisible(name in frame.series)
            if name in frame.series:
                title = f"{figure_title(self.world.content, name)}: {frame.figures[name]:,}"
                chart.show_series(
                    title, frame.series["tick"].tolist(), frame.series[name].tolist(), frame.tick
                )


class Events(ThrottledPanel):
    def __init__(self, document: WorldDocument) -> None:
        super().__init__(document, 300)
        self.table = Table("Events", 2)
        self.table.itemClicked.connect(self._go_to)
        self.table.itemActivated.connect(self._go_to)
        self._shown: object = None
        self.addWidget(
            EmptyState("", "What happens in a run is listed here. Click an event to go back to it.")
        )
        self.addWidget(self.table)

    def refresh(self) -> None:
        frame, content = self.world.frame, self.world.content
        log: tuple[Notice, ...] = frame.log if frame else ()
        self.setCurrentIndex(bool(log))
        if (shown := (log, id(content))) != self._shown:
            self._shown = shown
            self.table.clear()
            for notice in reversed(log):
                mark = icon(
                    WORLD_ICONS.get(notice.table, "weather-sunset-up" if notice.key else "flag-checkered")
                    if notice.code in NOTICES
                    else "comment-text-outline"
                )
                item = self.table.add_row(
                    [time_text(content, notice.tick), notice_text(content, notice)], mark
                )
                item.setData(0, Qt.ItemDataRole.UserRole, notice.tick)

    def _go_to(self, item: QTreeWidgetItem) -> None:
        self.world.scrub(item.data(0, Qt.ItemDataRole.UserRole))
