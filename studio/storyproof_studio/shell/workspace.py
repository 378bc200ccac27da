"""The editors and panels of one open document."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDockWidget, QSizePolicy, QStackedWidget, QWidget

from storyproof.authoring.fields import set_field
from storyproof.authoring.packs.schema import is_pack_table
from storyproof.authoring.story import nodes
from storyproof.authoring.story.placing import arrange
from storyproof.core.content import STRAYS, STRINGS, Place
from storyproof.kinds.story.schema import NODES, STORY
from storyproof_studio.document import Document
from storyproof_studio.editors.graph.editor import GraphEditor
from storyproof_studio.editors.records.editor import DataEditor
from storyproof_studio.editors.strings.editor import StringsEditor
from storyproof_studio.jobs import Cancelled, run_job
from storyproof_studio.panels.autoplay.panel import AutoplayPanel
from storyproof_studio.panels.debugger.panel import Debugger
from storyproof_studio.panels.inspector.panel import Inspector
from storyproof_studio.panels.outline.panel import Outline
from storyproof_studio.panels.playtest.panel import Playtest
from storyproof_studio.panels.playtests.panel import Playtests
from storyproof_studio.panels.problems.panel import Problems
from storyproof_studio.widgets.controls import discard


class Workspace(QObject):
    def __init__(self, document: Document, docks: dict[str, QDockWidget], do: Callable[[str], None]) -> None:
        super().__init__(document)
        self.document = document
        self.selection = document.selection
        self._docks = docks
        self.graph = GraphEditor(document)
        self.canvas = self.graph.canvas
        self.data = DataEditor(document)
        self.strings = StringsEditor(document, do)
        # It gets its room from the docks that it puts away, and must not widen the window meanwhile.
        self.strings.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._put_away: list[tuple[QDockWidget, bool]] = []
        self.editors = QStackedWidget()
        self._views: dict[str, QWidget] = {"graph": self.graph, "data": self.data, "strings": self.strings}
        for editor in self._views.values():
            self.editors.addWidget(editor)
        self.outline = Outline(document)
        self.inspector = Inspector(document)
        self.playtest = Playtest(document, do)
        self.debugger = Debugger(document)
        self.playtests = Playtests(document)
        self.autoplay = AutoplayPanel(document)
        self.problems = Problems(document)
        self._panels = {
            "Outline": self.outline,
            "Inspector": self.inspector,
            "Playtest": self.playtest,
            "Problems": self.problems,
            "Debugger": self.debugger,
            "Saved playtests": self.playtests,
            "Autoplay": self.autoplay,
        }
        for name, panel in self._panels.items():
            docks[name].setWidget(panel)
        self.selection.place_revealed.connect(self._reveal)
        document.playing.began.connect(lambda: self.show_panel("Playtest"))
        self.selection.node_shown.connect(lambda: None if self.view == "strings" else self.show_view("graph"))
        start = document.content.one(STORY).start_node_id
        self.selection.select({start} & document.content[NODES].keys())

    def dispose(self) -> None:
        for widget in (self.editors, *self._panels.values()):
            discard(widget)

    @property
    def view(self) -> str:
        return next(name for name, editor in self._views.items() if editor is self.editors.currentWidget())

    def show_view(self, name: str) -> None:
        was = self.view
        if name == "strings" and was != name:
            self._make_room()
            self.document.told.emit("Ctrl+Enter saves a line and goes on. The Translate menu has every key.")
        self.editors.setCurrentWidget(self._views[name])
        if name == "strings" and was != name:
            self.strings.line.target.take_focus()
        elif was == "strings" != name:
            self._give_room_back()

    def _make_room(self) -> None:
        """The table needs the width and the height. The inspector and the playtest stay."""
        docks = (dock for name, dock in self._docks.items() if name not in ("Inspector", "Playtest"))
        self._put_away = [
            (dock, not dock.visibleRegion().isEmpty())
            for dock in docks
            if dock.toggleViewAction().isChecked()
        ]
        for dock, _ in self._put_away:
            dock.hide()

    def _give_room_back(self) -> None:
        for dock, _ in self._put_away:
            dock.show()
        for dock, was_in_front in self._put_away:
            if was_in_front:
                dock.raise_()

    def show_panel(self, name: str) -> None:
        self._docks[name].show()
        self._docks[name].raise_()

    def add_node(self) -> None:
        self.show_view("graph")
        self.canvas.add_node()

    def rename_selected(self) -> None:
        self.selection.reveal(NODES.place(self.selection.only or "", "id"))

    def delete_selected(self) -> None:
        self.document.edit("Delete", nodes.delete_nodes, self.selection.nodes)

    def duplicate_selected(self) -> None:
        copies = nodes.added_nodes(
            self.document.edit("Duplicate", nodes.duplicate_nodes, self.selection.nodes)
        )
        if copies:
            self.selection.select(copies)
            self.selection.node_shown.emit(copies[0])

    def make_start(self) -> None:
        self.document.edit("Start here", set_field, STORY.place("", "start_node_id"), self.selection.only)

    def arrange(self) -> None:
        content = self.document.content
        try:
            patch = run_job(self.editors, "Arranging the graph", lambda progress: arrange(content, progress))
        except Cancelled:
            return
        self.document.apply("Arrange", patch)
        self.show_view("graph")
        self.canvas.show_start()

    def find_node(self) -> None:
        if self.view != "strings":
            self.show_panel("Outline")
        box = self.strings.filters.text if self.view == "strings" else self.outline.search
        box.setFocus()
        box.selectAll()

    def _reveal(self, place: Place) -> None:
        if place.table == NODES.name:
            self.show_panel("Inspector")
            self.inspector.reveal(place)
        elif is_pack_table(place.table):
            self.show_view("strings")
            self.strings.reveal(place)
        elif place.table in (STRINGS.name, STRAYS.name):
            # These have no field. The Problems panel has their fixes.
            self.show_panel("Problems")
        else:
            self.show_view("data")
            self.data.reveal(place)
