"""Small charts."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from storyproof_studio.widgets import theme

_Align = Qt.AlignmentFlag
_MOST_COLUMNS = 40


@dataclass(frozen=True)
class Bar:
    name: str
    count: int
    color: QColor


class BarChart(QWidget):
    """One labelled bar a row, each a share of the whole."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.bars: list[Bar] = []

    def show_bars(self, bars: list[Bar]) -> None:
        self.bars = bars
        self.setAccessibleDescription(", ".join(f"{bar.name}: {bar.count}" for bar in bars))
        self.setMinimumHeight(len(bars) * (self.fontMetrics().height() + 2))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, total = self.fontMetrics(), sum(bar.count for bar in self.bars) or 1
        pitch, most = metrics.height() + 2, max((bar.count for bar in self.bars), default=0) or 1
        names = min(
            max((metrics.horizontalAdvance(bar.name) for bar in self.bars), default=0) + 2, self.width() // 2
        )
        room = self.width() - names - metrics.horizontalAdvance(f"100.0% ({total:,})") - 3 * theme.GAP
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, bar in enumerate(self.bars):
                top, length = index * pitch, max(room * bar.count / most, 2) if bar.count else 0
                painter.setPen(theme.TEXT)
                name = metrics.elidedText(bar.name, Qt.TextElideMode.ElideRight, names)
                painter.drawText(QRectF(0, top, names, pitch), _Align.AlignVCenter | _Align.AlignRight, name)
                painter.fillRect(QRectF(names + theme.GAP, top + 3, length, pitch - 6), bar.color)
                painter.setPen(theme.MUTED)
                figure = f"{bar.count / total:.1%} ({bar.count:,})" if bar.count else "not seen"
                left = names + length + theme.GAP + theme.TIGHT
                painter.drawText(QRectF(left, top, self.width() - left, pitch), _Align.AlignVCenter, figure)


class Histogram(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumHeight(60)
        self.counts: Counter[int] = Counter()

    def show_counts(self, counts: Counter[int]) -> None:
        self.counts = counts
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.counts:
            return
        least, most = min(self.counts), max(self.counts)
        span = math.ceil((most - least + 1) / _MOST_COLUMNS)
        columns: Counter[int] = Counter()
        for value, count in self.counts.items():
            columns[(value - least) // span] += count
        floor, width = (
            self.height() - self.fontMetrics().height() - 2,
            min(self.width() / (max(columns) + 1), 48),
        )
        with QPainter(self) as painter:
            for index, count in columns.items():
                height = max(floor * count / max(columns.values()), 1)
                painter.fillRect(
                    QRectF(index * width, floor - height, max(width - 2, 1), height), theme.ACCENT
                )
            painter.setPen(theme.MUTED)
            axis = QRectF(0, floor + 2, max(width * (max(columns) + 1) - 2, 70), self.height() - floor)
            painter.drawText(axis, _Align.AlignLeft, f"{least:,}")
            if most != least:
                painter.drawText(axis, _Align.AlignRight, f"{most:,}")


# A name, a value, its lowest and highest, and a colour.
Level = tuple[str, int, int, int, QColor]


class Meters(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.levels: list[Level] = []
        self._figures: list[str] = []

    def show_levels(self, levels: list[Level], foreseen: Sequence[int] = ()) -> None:
        self.levels = levels
        self._figures = [
            f"{now:,}" if then in (None, now) else f"{now:,} → {then:,}"
            for now, then in zip_longest((level[1] for level in levels), foreseen)
        ]
        self.setAccessibleDescription(
            ", ".join(f"{level[0]} {figure}" for level, figure in zip(levels, self._figures, strict=True))
        )
        self.setFixedHeight(len(levels) * self.fontMetrics().height())
        self.update()

    def names_width(self) -> int:
        """The bars shrink to fit a long name, up to a limit."""
        longest = max(
            (self.fontMetrics().horizontalAdvance(level[0]) + 1 for level in self.levels), default=0
        )
        return min(max(longest, self.width() // 3), self.width() * 9 // 20)

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, pitch = self.fontMetrics(), self.fontMetrics().height()
        names = self.names_width()
        figures = max(map(metrics.horizontalAdvance, ["0,000", *(f"  {figure}" for figure in self._figures)]))
        with QPainter(self) as painter:
            for index, (name, value, low, high, color) in enumerate(self.levels):
                line = QRectF(0, index * pitch, self.width(), pitch)
                painter.setPen(theme.TEXT)
                painter.drawText(
                    line, _Align.AlignLeft, metrics.elidedText(name, Qt.TextElideMode.ElideRight, names)
                )
                painter.drawText(line, _Align.AlignRight, self._figures[index])
                track = line.adjusted(names + theme.GAP, pitch / 3, -figures, -pitch / 3)
                painter.fillRect(track, theme.HOVER)
                track.setWidth(track.width() * (value - low) / max(high - low, 1))
                painter.fillRect(track, color)
