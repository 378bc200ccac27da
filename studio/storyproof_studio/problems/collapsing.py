"""Shrinks the lower panels to their tabs while Problems is in front and has nothing to say."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QStyle, QWidget

from storyproof_studio.problems.panel import Problems

# The panel outlasts its last problem, so that a second click on a fix does not land on the canvas.
_LINGER_MS = 700
_RETRY_MS = 50
# A dock with no height at all could not be told from one that is behind another tab.
_COLLAPSED, _UNLIMITED = 1, 16_777_215
_LEAST_HEIGHT = 60


class PanelCollapser(QObject):
    # Carries the height that the panels had, and will have again.
    collapsed = Signal(int)

    def __init__(self, problems: Problems, dock: QDockWidget, docks: Iterable[QDockWidget]) -> None:
        super().__init__(problems)
        self._problems, self._dock = problems, dock
        self._others = [other for other in docks if other is not dock]
        self._shrunk: list[QWidget] = []
        # The height to open at, or 0 for the usual one.
        self.open_height = 0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._fit)
        problems.emptiness_changed.connect(self._emptiness_changed)
        for watched in (dock, *self._others):
            for signal in (watched.visibilityChanged, watched.dockLocationChanged, watched.topLevelChanged):
                signal.connect(self._fit_soon)
        self._shrink([problems])
        self._fit_soon()

    def _emptiness_changed(self) -> None:
        self._timer.start(_LINGER_MS if self._problems.is_empty else 0)

    def _fit_soon(self) -> None:
        self._timer.start(0)

    def _fit(self) -> None:
        window, dock = self._dock.parentWidget(), self._dock
        if dock.widget() is not self._problems:
            return
        if QApplication.mouseButtons() != Qt.MouseButton.NoButton:
            # Nothing moves during a drag.
            self._timer.start(_RETRY_MS)
            return
        was_collapsed, panels = bool(self._shrunk), self._panels_to_shrink()
        if panels and not was_collapsed and dock.isVisible() and dock.height() >= _LEAST_HEIGHT:
            self.open_height = _height_with_tabs(dock)
            self.collapsed.emit(self.open_height)
        if panels != self._shrunk:
            self._shrink(panels)
        if was_collapsed and not panels and isinstance(window, QMainWindow):
            height = min(self.open_height or min(230, window.height() // 4), window.height() // 2)
            lower = [other for other in (dock, *self._others) if _is_below(other) and other.isVisible()]
            window.resizeDocks(lower, [height] * len(lower), Qt.Orientation.Vertical)

    def _panels_to_shrink(self) -> list[QWidget]:
        """The panels behind Problems shrink too, because tabs share the height of the tallest."""
        lower = [other for other in self._others if _is_below(other)]
        # Qt parks a dock that is behind another tab to the left of the window.
        is_other_in_front = any(other.isVisible() and other.geometry().right() >= 0 for other in lower)
        if is_other_in_front or not (self._problems.is_empty and _is_below(self._dock)):
            return []
        return [self._problems, *filter(None, (other.widget() for other in lower))]

    def _shrink(self, panels: list[QWidget]) -> None:
        for panel in (*self._shrunk, *panels):
            panel.setMaximumHeight(_COLLAPSED if panel in panels else _UNLIMITED)
            if (holder := panel.parentWidget()) and (layout := holder.layout()):
                layout.activate()
        self._shrunk = panels


def _height_with_tabs(dock: QDockWidget) -> int:
    window = dock.parentWidget()
    assert isinstance(window, QMainWindow)
    separator = window.style().pixelMetric(QStyle.PixelMetric.PM_DockWidgetSeparatorExtent, None, window)
    middle = window.centralWidget()
    assert middle
    return dock.geometry().bottom() - middle.geometry().bottom() - separator


def _is_below(dock: QDockWidget) -> bool:
    window = dock.parentWidget()
    return (
        isinstance(window, QMainWindow)
        and not dock.isFloating()
        and window.dockWidgetArea(dock) == Qt.DockWidgetArea.BottomDockWidgetArea
    )
