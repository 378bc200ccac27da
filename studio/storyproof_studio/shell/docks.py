"""The docks around the editors, and their first layout."""

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QTabWidget

from storyproof_studio.kind_protocol import DockLayout
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, heading, icon_button, row

_Area = Qt.DockWidgetArea


class Dock(QDockWidget):
    """A tabbed dock has no title bar, because its tab shows the title."""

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

    def follow(self, other: QDockWidget) -> None:
        for signal in (other.dockLocationChanged, other.topLevelChanged, other.visibilityChanged):
            signal.connect(self.fit_title, Qt.ConnectionType.QueuedConnection)

    def fit_title(self) -> None:
        has_tab = any(
            other.toggleViewAction().isChecked() for other in self._window.tabifiedDockWidgets(self)
        )
        wanted = self._no_title if has_tab and not self.isFloating() else self._title
        if self.titleBarWidget() is not wanted:
            self.setTitleBarWidget(wanted)


def set_up_docking(window: QMainWindow) -> None:
    window.setDockOptions(window.dockOptions() | QMainWindow.DockOption.GroupedDragging)
    window.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
    window.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)


def add_docks(window: QMainWindow, docks: dict[str, Dock], layout: DockLayout) -> None:
    """Makes those of the layout's docks that no earlier project has needed."""
    for title in layout.titles:
        if title not in docks:
            docks[title] = dock = Dock(title, window)
            dock.hide()
            for other in docks.values():
                other.follow(dock)
                if other is not dock:
                    dock.follow(other)


def drop_old_tabs(window: QMainWindow) -> None:
    """Qt leaves the last layout's tabs showing until it is idle, which is not while a dialog is up."""
    for bar in window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
        QCoreApplication.sendPostedEvents(bar, QEvent.Type.DeferredDelete)


def reset_docks(window: QMainWindow, docks: dict[str, Dock], layout: DockLayout) -> None:
    """Each dock becomes a tab before the next is shown, because side by side they would widen the window."""
    for title, dock in docks.items():
        dock.hide()
        if title not in layout.titles:
            window.removeDockWidget(dock)
    for area, titles in (
        (_Area.LeftDockWidgetArea, tuple(layout.left)),
        (_Area.RightDockWidgetArea, layout.right),
        (_Area.BottomDockWidgetArea, layout.bottom),
    ):
        for index, title in enumerate(titles):
            docks[title].setFloating(False)
            window.addDockWidget(area, docks[title])
            if index:
                window.tabifyDockWidget(docks[titles[index - 1]], docks[title])
            docks[title].show()
    docks["Problems"].raise_()
    right = layout.right[0]
    widths = {title: min(width, window.width() // 6) for title, width in layout.left.items()}
    widths[right] = min(420, window.width() // 3)
    docks[right].raise_()
    window.resizeDocks([docks[name] for name in widths], list(widths.values()), Qt.Orientation.Horizontal)
    # Alone on its side, the Draft dock starts hidden, so that the tables have the room.
    docks["Draft"].setVisible(right != "Draft")
    window.resizeDocks([docks["Problems"]], [min(230, window.height() // 4)], Qt.Orientation.Vertical)
