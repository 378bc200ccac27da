"""The editors and panels of one open document."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QDockWidget, QSizePolicy, QStackedWidget, QWidget

from storyproof.model.content import STRAYS, STRINGS, Place
from storyproof.packs.schema import is_pack_table
from storyproof_studio.document.document import Document
from storyproof_studio.document.model_connection import ModelConnection
from storyproof_studio.drafts.panel import DraftPanel
from storyproof_studio.drafts.request_form import RequestForm
from storyproof_studio.files.settings import Settings
from storyproof_studio.playtests.panel import Playtests
from storyproof_studio.problems.panel import Problems
from storyproof_studio.records.engine_lines import is_reworded_at
from storyproof_studio.strings.editor import StringsEditor
from storyproof_studio.widgets.controls import caption, discard
from storyproof_studio.widgets.lazy import Lazy


class Workspace(QObject):
    """Each kind has a subclass. Its first view is its main editor."""

    # The views that need the whole width and height, and the docks that stay beside each.
    wide_views: ClassVar[dict[str, tuple[str, ...]]] = {"strings": ("Inspector", "Playtest", "Draft")}
    playtests_class: ClassVar[type[Playtests]] = Playtests
    request_form_class: ClassVar[type[RequestForm]] = RequestForm

    # The position and the `MenuItems` of a context menu to show.
    menu_requested = Signal(QPoint, object)
    # The string table now lists different lines.
    relisted = Signal()

    def __init__(
        self,
        document: Document,
        docks: Mapping[str, QDockWidget],
        do: Callable[[str], None],
        connection: ModelConnection,
    ) -> None:
        super().__init__(document)
        self.document = document
        self.selection = document.selection
        self._docks = docks
        self._strings = Lazy(lambda: self._make_strings(do))
        # The string table takes its room from the docks that it hides, and must not widen the window.
        self._strings.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._hidden_docks: list[tuple[QDockWidget, bool]] = []
        self.editors = QStackedWidget()
        self.playtests = self.playtests_class(document)
        self.drafts = DraftPanel(document, connection, do, self.request_form_class)
        self.problems = Problems(document)
        document.drafting.wanted.connect(lambda: self._show_drafts())
        self.views: dict[str, QWidget] = {}
        self.panels: dict[str, QWidget] = {}
        self.selection.place_revealed.connect(self._reveal)

    @property
    def strings(self) -> StringsEditor:
        return self._strings.get()

    def _make_strings(self, do: Callable[[str], None]) -> StringsEditor:
        editor = StringsEditor(self.document, do)
        editor.view_state.relisted.connect(self.relisted)
        return editor

    def _install(self, views: dict[str, QWidget], panels: dict[str, QWidget]) -> None:
        self.views = views | {"strings": self._strings}
        self.panels = panels | {
            "Problems": self.problems,
            "Saved playtests": self.playtests,
            "Draft": self.drafts,
        }
        for editor in self.views.values():
            self.editors.addWidget(editor)
        for name, panel in self.panels.items():
            self._docks[name].setWidget(panel)

    def dispose(self) -> None:
        for widget in (self.editors, *self.panels.values()):
            discard(widget)

    @property
    def view(self) -> str:
        return next(name for name, editor in self.views.items() if editor is self.editors.currentWidget())

    def show_view(self, name: str) -> None:
        if name == self.view:
            return
        if self.view in self.wide_views:
            self.editors.setCurrentIndex(0)
            self._restore_docks()
        if name in self.wide_views:
            self._hide_docks(self.wide_views[name])
        self.editors.setCurrentWidget(self.views[name])
        if name == "strings":
            self.document.notified.emit(
                "Ctrl+Enter saves a line and goes on. The Translate menu has every key."
            )
            self.strings.line.target.take_focus()

    def _hide_docks(self, kept: tuple[str, ...]) -> None:
        docks = (dock for name, dock in self._docks.items() if name not in kept)
        self._hidden_docks = [
            (dock, not dock.visibleRegion().isEmpty())
            for dock in docks
            if dock.toggleViewAction().isChecked()
        ]
        for dock, _ in self._hidden_docks:
            dock.hide()

    def _restore_docks(self) -> None:
        for dock, _ in self._hidden_docks:
            dock.show()
        for dock, was_in_front in self._hidden_docks:
            if was_in_front:
                dock.raise_()

    def fit_panels(self) -> None:
        """Hides the panels that this document has no use for."""

    def follow_settings(self, settings: Settings) -> None:
        """Applies the user's preferences to the editors, and stores changes to them."""

    def add_editor_actions(self, actions: list[QAction]) -> None:
        """Makes the keys of the editor-only commands work in the main editor."""

    def update_actions(self, actions: Mapping[str, QAction]) -> None:
        """Updates the titles and ticks that depend on the workspace's state."""
        current, history = self.view, self.document.history
        for view in self.views:
            actions[view].setChecked(view == current)
        for name, step in (("undo", history.undoText()), ("redo", history.redoText())):
            actions[name].setText(f"&{name.title()} {caption(step[:1].lower() + step[1:])}".strip())

    def is_outside_strings(self) -> bool:
        return self.view != "strings"

    def has_pack(self) -> bool:
        return self.view == "strings" and bool(self.strings.view_state.pack_id)

    def has_line(self) -> bool:
        return self.view == "strings" and self.strings.view_state.row is not None

    def show_panel(self, name: str) -> None:
        self._docks[name].show()
        self._docks[name].raise_()

    def go_to_problems(self) -> None:
        self.show_panel("Problems")
        self.problems.take_focus()

    def _show_drafts(self) -> None:
        self.show_panel("Draft")
        self.drafts.request_form.prompt.setFocus()

    def show_own_view(self) -> None:
        self.show_view(next(iter(self.views)))

    def enter_data(self) -> None:
        self.show_view("data")
        view = self.views["data"]
        if not view.isAncestorOf(QApplication.focusWidget() or self.editors):
            (view.get() if isinstance(view, Lazy) else view).setFocus()

    def take_focus(self) -> None:
        raise NotImplementedError

    def find(self) -> None:
        self.show_view("strings")
        self.strings.filters.text.setFocus()
        self.strings.filters.text.selectAll()

    def _reveal(self, place: Place) -> None:
        if is_pack_table(place.table):
            self.show_view("strings")
            self.strings.reveal(place)
        elif place.table in (STRINGS.name, STRAYS.name) and not is_reworded_at(place):
            # These have no field. The Problems panel has their fixes.
            self.show_panel("Problems")
        else:
            self._reveal_record(place)

    def _reveal_record(self, place: Place) -> None:
        raise NotImplementedError
