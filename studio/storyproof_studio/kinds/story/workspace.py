"""The editors and panels of a story."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QDockWidget, QSplitter, QWidget

from storyproof.editing.fields import set_field
from storyproof.kinds.story.edits import nodes
from storyproof.kinds.story.edits.positions import arrange
from storyproof.kinds.story.schema import NODES, STORY
from storyproof.model.content import Place
from storyproof.model.editor_state import CHAPTERS, NOTES
from storyproof_studio.document.model_connection import ModelConnection
from storyproof_studio.files.settings import Settings
from storyproof_studio.forms.binding import Field
from storyproof_studio.kinds.story.chapters import select_chapter
from storyproof_studio.kinds.story.data.editor import DataEditor
from storyproof_studio.kinds.story.debugger.panel import Debugger
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.draft_form import StoryRequestForm
from storyproof_studio.kinds.story.graph.editor import ZOOM_STEP, GraphEditor
from storyproof_studio.kinds.story.inspector.focus_page import ProsePage
from storyproof_studio.kinds.story.inspector.panel import Inspector
from storyproof_studio.kinds.story.menus import CANVAS_MENU, CARD_MENU
from storyproof_studio.kinds.story.outline.panel import Outline
from storyproof_studio.kinds.story.playtest.autoplay_panel import AutoplayPanel
from storyproof_studio.kinds.story.playtest.panel import Playtest
from storyproof_studio.kinds.story.playtest.saved_panel import StoryPlaytests
from storyproof_studio.kinds.story.script.pane import ScriptPane
from storyproof_studio.kinds.story.script.view import ScriptView
from storyproof_studio.kinds.story.selection import StorySelection
from storyproof_studio.problems.collapsing import PanelCollapser
from storyproof_studio.shell.workspace import Workspace
from storyproof_studio.widgets.controls import boxed, column
from storyproof_studio.widgets.jobs import Cancelled, run_job
from storyproof_studio.widgets.lazy import Lazy
from storyproof_studio.widgets.text_box import TextBox


class StoryWorkspace(Workspace):
    document: StoryDocument
    selection: StorySelection
    playtests: StoryPlaytests
    wide_views: ClassVar[dict[str, tuple[str, ...]]] = Workspace.wide_views | {"prose": ()}
    playtests_class = StoryPlaytests
    request_form_class = StoryRequestForm

    text_resized = Signal(int)

    def __init__(
        self,
        document: StoryDocument,
        docks: Mapping[str, QDockWidget],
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
            # A splitter sets its own greatest height, so only a box around it can be collapsed.
            "Debugger": boxed(column(self.debugger)),
            "Autoplay": self.autoplay,
        }
        self._page = Lazy(self._make_page)
        self.text_size = 100
        self._script = Lazy(self._make_script)
        # The graph moves from its own page to the script's while it is shown beside that.
        self._graph_slot = column(self.graph)
        self._script_page = QSplitter(childrenCollapsible=False)
        self._script_page.addWidget(self._script)
        views: dict[str, QWidget] = {
            "graph": boxed(self._graph_slot),
            "script": self._script_page,
            "data": self._data,
            "prose": self._page,
        }
        self._install(views, panels)
        self.editors.currentChanged.connect(self._arrange_script)
        self._collapser = PanelCollapser(
            self.problems, docks["Problems"], map(docks.__getitem__, self.panels)
        )
        document.playtest.began.connect(lambda: self.show_panel("Playtest"))
        self.selection.node_shown.connect(lambda: self.show_view("graph") if self.view == "data" else None)
        for editor in (self.canvas, self.outline):
            editor.menu_wanted.connect(self._request_menu)
        self.selection.select_start(document.content)

    @property
    def data(self) -> DataEditor:
        return self._data.get()

    @property
    def page(self) -> ProsePage:
        return self._page.get()

    @property
    def script(self) -> ScriptView:
        return self._script.get()

    def _make_script(self) -> ScriptView:
        view = ScriptView(self.document)
        view.beside.toggled.connect(self._arrange_script)
        return view

    def _arrange_script(self) -> None:
        is_showing = self.editors.currentWidget() is self._script_page
        self.inspector.set_beside_script(is_showing)
        is_beside = is_showing and self.script.beside.isChecked()
        if is_beside and self.graph.parentWidget() is not self._script_page:
            self._script_page.addWidget(self.graph)
            self._script_page.setSizes([self.editors.width() * 3 // 5, self.editors.width() * 2 // 5])
            if node_id := self.selection.only:
                self.canvas.show_node(node_id)
        elif not is_beside and self.graph.parentWidget() is self._script_page:
            self._graph_slot.addWidget(self.graph)
            self.graph.show()

    @property
    def script_pane(self) -> ScriptPane | None:
        """The script in which the selected node is being written, unless a form has the keyboard."""
        focused = QApplication.focusWidget()
        while focused is not None and not isinstance(focused, Field):
            focused = focused.parentWidget()
        if focused is not None or self.view == "strings" or self.selection.only is None:
            return None
        if self.view == "script":
            return self.script
        holder = self.page if self.view == "prose" else self.inspector
        return holder.script if holder.writes_script else None

    def enter_script_pane(self) -> ScriptPane | None:
        if pane := self.script_pane:
            if pane is self.inspector.script:
                self.show_panel("Inspector")
            pane.go_to(self.selection.only or "")
            pane.setFocus()
        return pane

    def enter_script(self) -> None:
        self.show_view("script")
        self.script.setFocus()

    def toggle_details(self) -> None:
        """Goes between a node's script and its forms."""
        if self.view == "script" and self.script.editor.hasFocus():
            self.show_panel("Inspector")
            self.inspector.reveal(self.script.editor.place)
        elif self.view == "script":
            self.script.setFocus()
        elif self.view == "prose":
            self.inspector.switch(not self.page.writes_script)
            self.page.set_writes_script(self.inspector.writes_script)
            self.page.reveal(NODES.place(self.selection.only or "", "text_key"))
        else:
            self.show_panel("Inspector")
            self.inspector.switch(not self.inspector.writes_script)

    def text_cursor(self) -> int:
        """Where the cursor stands in the selected node's own text."""
        return pane.editor.text_cursor() if (pane := self.script_pane) else self.inspector.text_cursor()

    def _make_page(self) -> ProsePage:
        page = ProsePage(self.document, self.text_size)
        page.left.connect(self.toggle_focus)
        page.resized.connect(self.text_resized)
        return page

    def follow_settings(self, settings: Settings) -> None:
        self.text_size = settings.text_size
        self.text_resized.connect(partial(setattr, settings, "text_size"))
        self.inspector.set_writes_script(settings.writes_script)
        self.inspector.switched.connect(partial(setattr, settings, "writes_script"))
        self._collapser.open_height = settings.panel_height
        self._collapser.collapsed.connect(partial(setattr, settings, "panel_height"))
        self.graph.snap.setChecked(settings.snaps)
        self.graph.snap.toggled.connect(partial(setattr, settings, "snaps"))

    def add_editor_actions(self, actions: list[QAction]) -> None:
        for action in actions:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        for widget in (self.canvas, self.outline.list):
            widget.addActions(actions)

    def _request_menu(self, where: QPoint) -> None:
        self.menu_requested.emit(where, CARD_MENU if self.selection.nodes else CANVAS_MENU)

    def has_nodes(self) -> bool:
        return bool(self.selection.nodes)

    def has_one_node(self) -> bool:
        return bool(self.selection.only)

    def has_scene(self) -> bool:
        return self.has_one_node() and self.is_outside_strings()

    def has_chapters(self) -> bool:
        return bool(self.document.content[CHAPTERS])

    def has_run(self) -> bool:
        return self.document.playtest.live_run is not None

    def can_travel(self, by: int) -> bool:
        return (
            self.document.navigation.beside(by, self.selection.only, self.document.content[NODES]) is not None
        )

    def go_to_problems(self) -> None:
        if self.view == "prose":
            self.show_own_view()
        super().go_to_problems()

    def take_focus(self) -> None:
        self.canvas.setFocus()

    def enter_graph(self) -> None:
        self.show_view("graph")
        self.take_focus()

    def _leave_inspector(self) -> None:
        if self.view == "graph":
            self.take_focus()
        elif self.view == "script":
            self.script.setFocus()

    def toggle_focus(self) -> None:
        if self.view == "prose":
            self.enter_graph()
        else:
            self.page.set_writes_script(self.inspector.writes_script or self.view == "script")
            self.show_view("prose")
            if (node_id := self.selection.only) is not None:
                self.page.reveal(NODES.place(node_id, "text_key"))

    def zoom(self, steps: int) -> None:
        """Zooms the focus mode's text, or else the graph. Zero steps restores the actual size."""
        if self.view == "prose":
            self.page.resize_text(steps)
        elif self.view == "script" and not self.canvas.hasFocus():
            self.script.resize_text(steps)
        else:
            self.canvas.zoom_by(ZOOM_STEP**steps if steps else 1 / self.canvas.camera.zoom)

    def travel(self, by: int) -> None:
        """Goes back or forward. If a text box had the focus, the new node's text gets it."""
        was_writing = isinstance(QApplication.focusWidget(), TextBox)
        node_id = self.document.navigation.step(by, self.selection.only, self.document.content[NODES])
        # A script puts the cursor back where it was in that node.
        if node_id is not None and was_writing and not self.script_pane:
            self.selection.reveal(NODES.place(node_id, "text_key"))
        elif node_id is not None:
            self.selection.go_to(node_id)

    def add_node(self) -> None:
        if self.view not in ("prose", "script"):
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

    def _is_in_inspector(self) -> bool:
        return self.inspector.isAncestorOf(QApplication.focusWidget() or self.editors)

    def _reveal_record(self, place: Place) -> None:
        if place.table in (NODES.name, NOTES.name, CHAPTERS.name):
            if place.table == NOTES.name:
                self.selection.go_to(place.key)
            elif place.table == CHAPTERS.name and self.selection.chapter != place.key:
                select_chapter(self.document, place.key)
                self.selection.chapter_shown.emit(place.key)
            if self.view == "script" and place.table == NODES.name and not self._is_in_inspector():
                self.script.reveal(place)
                return
            if self.view == "prose":
                if self.page.reveal(place):
                    return
                self.show_view("graph")
            self.show_panel("Inspector")
            self.inspector.reveal(place)
        else:
            self.show_view("data")
            self.data.reveal(place)
