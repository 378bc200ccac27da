"""Figures over time."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import tooltip

_Align = Qt.AlignmentFlag


class Series(NamedTuple):
    """A series may have fewer values than there are times."""

    name: str
    color: QColor
    values: Sequence[float]


class LineChart(QWidget):
    """A chart that can mark the current time. A click on such a chart asks to go to that time."""

    picked = Signal(int)

    def __init__(self, name: str, color: QColor = theme.ACCENT, unit: str = "") -> None:
        """With a `unit` of time, the axis is labelled and the pointer reads the values off."""
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(110, 70)
        self._color, self._unit, self.has_legend = color, unit, False
        self.title, self.times, self.lines = name, list[int](), list[Series]()
        self._now: int | None = None
        self._bounds: tuple[float, float] = 0, 1
        self._spell: Callable[[float], str] = "{:,}".format

    def show_series(self, title: str, times: list[int], values: list[int], now: int) -> None:
        self.show_lines(title, times, [Series("", self._color, values)], now)

    def show_lines(
        self,
        title: str,
        times: list[int],
        lines: list[Series],
        now: int | None = None,
        spell: Callable[[float], str] = "{:,}".format,
        bounds: tuple[float, float] = (0, 1),
    ) -> None:
        """The scale takes in the `bounds` and every value."""
        self.title, self.times, self.lines, self._now, self._spell = title, times, lines, now, spell
        values = [*bounds, *(value for line in lines for value in line.values)]
        self._bounds = min(values), max(values)
        self.setAccessibleDescription(title)
        self.setCursor(Qt.CursorShape.ArrowCursor if now is None else Qt.CursorShape.PointingHandCursor)
        self.update()

    def _plot(self) -> QRectF:
        line = self.fontMetrics().height()
        return QRectF(self.rect()).adjusted(1, line + theme.TIGHT, -2, -2 - line * bool(self._unit))

    def _span(self) -> tuple[int, int]:
        first = self.times[0] if self._unit and self.times else 0
        return first, max([first + 1, self._now or 0, *self.times[-1:]])

    def _time_at(self, x: float) -> int:
        (first, last), plot = self._span(), self._plot()
        return first + round(min(max((x - plot.x()) / plot.width(), 0), 1) * (last - first))

    def paintEvent(self, event: QPaintEvent) -> None:
        plot, (low, high), (first, last) = self._plot(), self._bounds, self._span()
        # A labelled chart keeps its lines clear of the scale's figures.
        room = self.fontMetrics().height() * bool(self._unit)
        drawn = plot.adjusted(0, room, 0, -room * bool(low))

        def point(time: int, value: float) -> QPointF:
            return QPointF(
                plot.x() + plot.width() * (time - first) / (last - first),
                drawn.bottom() - drawn.height() * (value - low) / (high - low),
            )

        with QPainter(self) as painter:
            painter.fillRect(plot, theme.SURFACE)
            self._paint_title(painter)
            painter.setPen(theme.BORDER)
            painter.drawLine(point(first, 0), point(last, 0))
            if self._unit:
                painter.drawLine(point(first, high), point(last, high))
            painter.setPen(theme.FAINT)
            if self._now is not None:
                painter.drawLine(point(self._now, low), point(self._now, high))
            painter.setPen(theme.MUTED if self._unit else theme.FAINT)
            inside = plot.adjusted(theme.TIGHT, 0, 0, 0)
            painter.drawText(inside, _Align.AlignTop, self._spell(high))
            painter.drawText(inside, _Align.AlignBottom, self._spell(low) if low else "")
            if self._unit:
                painter.drawText(self.rect(), _Align.AlignBottom, f"{self._unit} {first:,}")
                painter.drawText(self.rect(), _Align.AlignBottom | _Align.AlignRight, f"{last:,}")
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for line in self.lines:
                painter.setPen(QPen(line.color, 1.8 if self._unit else 1))
                painter.drawPolyline(points := list(map(point, self.times, line.values)))
                if len(points) == 1:
                    painter.drawEllipse(points[0], 1.5, 1.5)

    def _paint_title(self, painter: QPainter) -> None:
        metrics, left = self.fontMetrics(), 0
        legend = [(line.name, line.color) for line in self.lines if self.has_legend]
        for words, color in [(self.title, theme.TEXT)] * bool(self.title) + legend:
            painter.setPen(color)
            shown = metrics.elidedText(words, Qt.TextElideMode.ElideRight, max(self.width() - left, 0))
            painter.drawText(self.rect().adjusted(left, 0, 0, 0), _Align.AlignLeft, shown)
            left += metrics.horizontalAdvance(words) + theme.GAP

    def reading(self, time: int) -> str:
        at = self.times.index(time) if time in self.times else len(self.times)
        values = (
            f"{series.name}: {self._spell(series.values[at])}"
            for series in self.lines
            if at < len(series.values)
        )
        return "\n".join([f"{self._unit} {time:,}", *values])

    def event(self, event: QEvent) -> bool:
        if self._unit and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.reading(self._time_at(event.x()))), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.picked.emit(self._time_at(event.position().x()))
