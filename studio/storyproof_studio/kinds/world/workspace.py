"""The editors and panels of a world."""

from collections.abc import Callable, Mapping
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDockWidget, QMainWindow, QStackedWidget, QWidget

from storyproof.kinds.world.edits.scripts import script_place
from storyproof.kinds.world.schema import PLACEMENTS, TERRAIN_ROWS, WORLD, ZONE_ROWS, ZONES, is_adventure
from storyproof.model.content import Place
from storyproof.runtime.playthrough import PLAYTESTS
from storyproof_studio.document.model_connection import ModelConnection
from storyproof_studio.kinds.world.data import WorldData
from storyproof_studio.kinds.world.document import WorldDocument, WorldSelection
from storyproof_studio.kinds.world.inspector import WorldInspector
from storyproof_studio.kinds.world.map.editor import MapEditor
from storyproof_studio.kinds.world.playtest.adventure import AdventurePlaytest
from storyproof_studio.kinds.world.playtest.history import Charts, Events
from storyproof_studio.kinds.world.playtest.panel import WorldPlaytest
from storyproof_studio.kinds.world.script.panel import ScriptPanel
from storyproof_studio.shell.workspace import Workspace
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.icons import icon
from storyproof_studio.widgets.lazy import Lazy

_ON_THE_MAP = (PLACEMENTS.name, ZONES.name, TERRAIN_ROWS.name, ZONE_ROWS.name)
_CHARTED = {"economy", "guests", "weather"}


class WorldWorkspace(Workspace):
    document: WorldDocument
    selection: WorldSelection

    def __init__(
        self,
        document: WorldDocument,
        docks: Mapping[str, QDockWidget],
        do: Callable[[str], None],
        connection: ModelConnection,
    ) -> None:
        super().__init__(document, docks, do, connection)
        self.map = MapEditor(document, do)
        self.data = WorldData(document)
        self.inspector = WorldInspector(document)
        self.playtest = WorldPlaytest(document, do)
        self.charts, self.events = Charts(document), Events(document)
        self.adventure, self._playtest_pages = AdventurePlaytest(document, do), QStackedWidget()
        for panel in (self.playtest, self.adventure):
            self._playtest_pages.addWidget(panel)
        self._script = Lazy(lambda: ScriptPanel(document))
        panels: dict[str, QWidget] = {
            "Palette": self.map.palette_panel,
            "Inspector": self.inspector,
            "Playtest": self._playtest_pages,
            "Charts": self.charts,
            "Events": self.events,
            "Script": self._script,
        }
        self._has_charts = self._wants_charts()
        document.changed.connect(self._follow_modules)
        self._install({"map": self.map, "data": self.data}, panels)
        document.playtest.began.connect(self._show_run)
        for signal in (document.changed, document.playtest.changed):
            signal.connect(self._pick_playtest)
        self._pick_playtest()
        self.selection.record_changed.connect(self._show_inspector)

    def show_view(self, name: str) -> None:
        """The palette is of use only beside the map."""
        was = self.view
        super().show_view(name)
        if name != was:
            self._docks["Palette"].setVisible(name == "map")

    def fit_panels(self) -> None:
        self._docks["Charts"].toggleViewAction().setVisible(self._has_charts)
        self._docks["Charts"].setVisible(self._has_charts)

    def _wants_charts(self) -> bool:
        content = self.document.content
        return not is_adventure(content) or not _CHARTED.isdisjoint(content.one(WORLD).modules)

    def _follow_modules(self) -> None:
        if self._has_charts != self._wants_charts():
            self._has_charts = not self._has_charts
            self.fit_panels()

    def script_panel(self) -> ScriptPanel:
        """Shows the Script panel, tall enough for several steps, and returns it."""
        self.show_panel("Script")
        dock = self._docks["Script"]
        if isinstance(window := dock.parentWidget(), QMainWindow) and dock.height() < window.height() // 3:
            window.resizeDocks([dock], [window.height() // 3], Qt.Orientation.Vertical)
        return self._script.get()

    def add_editor_actions(self, actions: list[QAction]) -> None:
        for action in actions:
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.map.addActions(actions)

    def update_actions(self, actions: Mapping[str, QAction]) -> None:
        super().update_actions(actions)
        session = self.document.playtest
        title = "&Pause" if session.is_running else "&Run again" if session.is_over else "&Run"
        if actions["run"].text() != title:
            actions["run"].setText(title)
            actions["run"].setIcon(icon("pause" if session.is_running else "play", theme.GOOD))

    def take_focus(self) -> None:
        self.map.setFocus()

    def _show_run(self) -> None:
        self.show_view("map")
        self.show_panel("Playtest")
        if is_adventure(self.document.content):
            self.take_focus()

    def _pick_playtest(self) -> None:
        frame = self.document.playtest.frame
        is_walked = frame.adventure if frame else is_adventure(self.document.content)
        self._playtest_pages.setCurrentWidget(self.adventure if is_walked else self.playtest)

    def _show_inspector(self) -> None:
        if self.selection.record and not self.document.playtest.is_wanted:
            self.show_panel("Inspector")

    def _reveal_record(self, place: Place) -> None:
        if place.table == PLAYTESTS.name:
            panel = self.script_panel()
            panel.open(script_place(place.key, int(place.path[1])))
            panel.steps.pick(
                tuple(
                    index
                    for name, index in pairwise(place.path)
                    if name == "steps" and isinstance(index, int)
                )
            )
            return
        if place.table not in _ON_THE_MAP and self.view == "map" and place.entry == self.selection.record:
            self.show_panel("Inspector")
            self.inspector.reveal(place)
            return
        if place.table not in _ON_THE_MAP:
            self.show_view("data")
            self.data.reveal(place)
            return
        self.show_view("map")
        self.map.reveal(place)
        if place.table in (PLACEMENTS.name, ZONES.name):
            self.selection.pick(place.entry)
            self.show_panel("Inspector")
            self.inspector.reveal(place)
