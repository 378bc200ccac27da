"""The editors and panels of a story."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QDockWidget, QWidget

from storyproof.editing.fields import set_field
from storyproof.kinds.story.edits import nodes
from storyproof.kinds.story.edits.positions import arrange
from storyproof.kinds.story.schema import NODES, STORY
from storyproof.model.content import Place
from storyproof.model.editor_state import CHAPTERS, NOTES
from storyproof_studio.document.document import Document
from storyproof_studio.document.model_connection import ModelConnection
from storyproof_studio.kinds.story.chapters import select_chapter
from storyproof_studio.kinds.story.data.editor import DataEditor
from storyproof_studio.kinds.story.debugger.panel import Debugger
from storyproof_studio.kinds.story.graph.editor import ZOOM_STEP, GraphEditor
from storyproof_studio.kinds.story.inspector.focus_page import ProsePage
from storyproof_studio.kinds.story.inspector.panel import Inspector
from storyproof_studio.kinds.story.outline.panel import Outline
from storyproof_studio.kinds.story.playtest.autoplay_panel import AutoplayPanel
from storyproof_studio.kinds.story.playtest.panel import Playtest
from storyproof_studio.shell.workspace import Workspace
from storyproof_studio.widgets.jobs import Cancelled, run_job
from storyproof_studio.widgets.lazy import Lazy
from storyproof_studio.widgets.text_box import TextBox


class StoryWorkspace(Workspace):
    kind = "story"
    text_resized = Signal(int)

    def __init__(
        self,
        document: Document,
        docks: dict[str, QDockWidget],
        do: Callable[[str], None],
        connection: ModelConnection,
    ) -> None:
        super().__init__(document, docks, do, connection)
        self.graph = GraphEditor(document)
        self.canvas = self.graph.canvas
        self._data = Lazy(lambda: DataEditor(document))
        self.outline = Outline(document)
        self.inspector = Inspector(document)
        self.inspector.left.connect(self._leave_inspector)
        self.playtest = Playtest(document, do)
        self.debugger = Debugger(document)
        self.autoplay = AutoplayPanel(document)
        panels: dict[str, QWidget] = {
            "Outline": self.outline,
            "Inspector": self.inspector,
            "Playtest": self.playtest,
            "Debugger": self.debugger,
            "Autoplay": self.autoplay,
        }
        self._page = Lazy(self._make_page)
        self.text_size = 100
        self._install({"graph": self.graph, "data": self._data, "prose": self._page}, panels)
        document.playing.began.connect(lambda: self.show_panel("Playtest"))
        self.selection.node_shown.connect(lambda: self.show_view("graph") if self.view == "data" else None)
        start = document.content.one(STORY).start_node_id
        self.selection.select({start} & document.content[NODES].keys())

    @property
    def data(self) -> DataEditor:
        return self._data.get()

    @property
    def page(self) -> ProsePage:
        return self._page.get()

    def _make_page(self) -> ProsePage:
        page = ProsePage(self.document, self.text_size)
        page.left.connect(self.toggle_focus)
        page.resized.connect(self.text_resized)
        return page

    def take_focus(self) -> None:
        self.canvas.setFocus()

    def enter_graph(self) -> None:
        self.show_view("graph")
        self.take_focus()

    def _leave_inspector(self) -> None:
        if self.view == "graph":
            self.take_focus()

    def toggle_focus(self) -> None:
        if self.view == "prose":
            self.enter_graph()
        else:
            self.show_view("prose")
            if (node_id := self.selection.only) is not None:
                self.page.reveal(NODES.place(node_id, "text_key"))

    def zoom(self, steps: int) -> None:
        """The focus mode's text, or else the graph. No steps is the actual size."""
        if self.view == "prose":
            self.page.resize_text(steps)
        else:
            self.canvas.zoom_by(ZOOM_STEP**steps if steps else 1 / self.canvas.camera.zoom)

    def travel(self, by: int) -> None:
        """Back or forward. Whoever was writing goes on writing there."""
        was_writing = isinstance(QApplication.focusWidget(), TextBox)
        node_id = self.document.visits.step(by, self.selection.only, self.document.content[NODES])
        if node_id is not None and was_writing:
            self.selection.reveal(NODES.place(node_id, "text_key"))
        elif node_id is not None:
            self.selection.go_to(node_id)

    def add_node(self) -> None:
        if self.view != "prose":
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

    def find(self) -> None:
        if self.view == "strings":
            super().find()
            return
        self.show_panel("Outline")
        self.outline.search.setFocus()
        self.outline.search.selectAll()

    def _reveal_record(self, place: Place) -> None:
        if place.table in (NODES.name, NOTES.name, CHAPTERS.name):
            if place.table == NOTES.name:
                self.selection.go_to(place.key)
            elif place.table == CHAPTERS.name and self.selection.chapter != place.key:
                select_chapter(self.document, place.key)
                self.selection.chapter_shown.emit(place.key)
            if self.view == "prose":
                if self.page.reveal(place):
                    return
                self.show_view("graph")
            self.show_panel("Inspector")
            self.inspector.reveal(place)
        else:
            self.show_view("data")
            self.data.reveal(place)
