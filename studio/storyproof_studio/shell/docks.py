"""The docks around the editors, and their first layout."""

from collections.abc import Collection

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QTabWidget

from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, heading, icon_button, row

_Area = Qt.DockWidgetArea
_AREAS = {
    "Outline": _Area.LeftDockWidgetArea,
    "Palette": _Area.LeftDockWidgetArea,
    "Inspector": _Area.RightDockWidgetArea,
    "Playtest": _Area.RightDockWidgetArea,
    "Draft": _Area.RightDockWidgetArea,
    **dict.fromkeys(
        ("Problems", "Debugger", "Charts", "Events", "Script", "Saved playtests", "Autoplay"),
        _Area.BottomDockWidgetArea,
    ),
}


class Dock(QDockWidget):
    """Among tabs it has no title bar, since its tab says the same."""

    def __init__(self, name: str, window: QMainWindow) -> None:
        super().__init__(name, window)
        self._window = window
        self.setObjectName(name)
        close = icon_button("close", f"Hide {name}", self.close)
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        line = row(heading(name), STRETCH, close)
        line.setContentsMargins(theme.PAD, theme.TIGHT, theme.TIGHT, 0)
        self._title, self._no_title = boxed(line), boxed(row())
        self.setTitleBarWidget(self._title)

    def fit_title(self) -> None:
        has_tab = any(
            other.toggleViewAction().isChecked() for other in self._window.tabifiedDockWidgets(self)
        )
        wanted = self._no_title if has_tab and not self.isFloating() else self._title
        if self.titleBarWidget() is not wanted:
            self.setTitleBarWidget(wanted)


def make_docks(window: QMainWindow) -> dict[str, QDockWidget]:
    docks = {name: Dock(name, window) for name in _AREAS}
    window.setDockOptions(window.dockOptions() | QMainWindow.DockOption.GroupedDragging)
    window.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
    window.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
    for dock in docks.values():
        for signal in (dock.dockLocationChanged, dock.topLevelChanged, dock.visibilityChanged):
            for other in docks.values():
                signal.connect(other.fit_title, Qt.ConnectionType.QueuedConnection)
    return dict(docks)


def drop_old_tabs(window: QMainWindow) -> None:
    """Qt leaves the last layout's tabs showing until it is idle, which is not while a dialog is up."""
    for bar in window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
        QCoreApplication.sendPostedEvents(bar, QEvent.Type.DeferredDelete)


def reset_docks(window: QMainWindow, docks: dict[str, QDockWidget], wanted: Collection[str]) -> None:
    """Each becomes a tab before the next is shown: side by side, they would widen the window."""
    last_in: dict[Qt.DockWidgetArea, QDockWidget] = {}
    for dock in docks.values():
        dock.hide()
    for name, area in _AREAS.items():
        if name not in wanted:
            window.removeDockWidget(docks[name])
            continue
        docks[name].setFloating(False)
        window.addDockWidget(area, docks[name])
        if area in last_in:
            window.tabifyDockWidget(last_in[area], docks[name])
        docks[name].show()
        last_in[area] = docks[name]
    docks["Problems"].raise_()
    widths = {"Outline": min(200, window.width() // 6), "Palette": min(230, window.width() // 6)}
    right = "Inspector" if "Inspector" in wanted else "Draft"
    widths = {name: width for name, width in widths.items() if name in wanted} | {
        right: min(420, window.width() // 3)
    }
    docks[right].raise_()
    window.resizeDocks([docks[name] for name in widths], list(widths.values()), Qt.Orientation.Horizontal)
    # With nothing beside it, it would take the tables' room before there is any draft.
    docks["Draft"].setVisible(right != "Draft")
    window.resizeDocks([docks["Problems"]], [min(230, window.height() // 4)], Qt.Orientation.Vertical)
