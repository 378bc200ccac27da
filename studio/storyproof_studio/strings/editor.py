from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication, QHideEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QComboBox, QMenu, QSplitter, QStackedWidget, QToolButton

from storyproof.base.wording import counted
from storyproof.model.content import Place
from storyproof.packs import edits
from storyproof.packs.schema import PACKS, State, entries_of, pack_at
from storyproof.packs.search import Filter
from storyproof_studio.document.document import Document
from storyproof_studio.strings.filter_bar import FilterBar
from storyproof_studio.strings.grid import StringsGrid
from storyproof_studio.strings.line import LineEditor
from storyproof_studio.strings.view_state import StringsState
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    STRETCH,
    EmptyState,
    boxed,
    button,
    caption,
    chip,
    column,
    label,
    named,
    row,
    rule,
)

_INVITATION = (
    "A culture pack gives this game another language, voice or setting.\n"
    "The mechanics stay the same, and so do players' saves."
)


class StringsEditor(QStackedWidget):
    def __init__(self, document: Document, do: Callable[[str], None]) -> None:
        """`do` runs one of the window's commands."""
        super().__init__()
        self._document = document
        self.view_state = view_state = StringsState(document, self)
        self.packs = named(QComboBox(), "Pack")
        self.packs.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.packs.activated.connect(lambda: view_state.go_to(None, self.packs.currentData()))
        beside = chip("Side by side", lambda: None, "Choose the packs that are shown.", "view-column-outline")
        self._beside = QMenu(beside)
        beside.setMenu(self._beside)
        beside.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        tools = row(
            label("Pack", "muted", wrap=False),
            self.packs,
            chip("Settings", lambda: do("pack_settings"), icon_name="cog-outline"),
            chip("New pack", lambda: do("new_pack")),
            beside,
            STRETCH,
            chip("Replace", lambda: do("replace"), "Find and replace (Ctrl+H)", "find-replace"),
            chip("Import", lambda: do("import_strings"), icon_name="tray-arrow-down"),
            chip("Export", lambda: do("export_strings"), icon_name="tray-arrow-up"),
            spacing=theme.TIGHT + 2,
        )
        self.filters, self.grid = FilterBar(view_state), StringsGrid(view_state)
        self.line = LineEditor(view_state, do)
        self._split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._split.addWidget(self.grid)
        self._split.addWidget(self.line)
        self._split.setSizes([380, 380])
        show_all = button("Show all lines", lambda: view_state.set_filter(Filter()))
        self._lines = QStackedWidget()
        self._lines.addWidget(EmptyState("text-search", "No line fits the filter.", show_all))
        self._lines.addWidget(self._split)
        self.addWidget(
            EmptyState("translate", _INVITATION, button("New pack…", lambda: do("new_pack"), "plus", True))
        )
        self.addWidget(
            boxed(column(column(tools, self.filters, margin=theme.GAP), rule(), self._lines, spacing=0))
        )
        self.grid.opened.connect(self.line.target.take_focus)
        self.filters.done.connect(self.line.target.take_focus)
        view_state.relisted.connect(self._show_packs)
        self._fitting = QTimer(self, singleShot=True, interval=30)
        self._fitting.timeout.connect(self._make_room_for_line)
        view_state.moved.connect(self._fitting.start)
        view_state.edited.connect(lambda: self._fitting.start())
        keys: dict[str, Callable[[], object]] = {
            f"Alt+{number + 1}": partial(self.line.aids.use_match, number) for number in range(5)
        }
        for chord, action in (keys | {"Escape": self.grid.setFocus}).items():
            QShortcut(chord, self, action, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)

    def showEvent(self, event: QShowEvent) -> None:
        self.view_state.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.view_state.watch(event.spontaneous())

    def _make_room_for_line(self) -> None:
        """A line with many forms takes room from the table, and keeps it, so the view does not jump."""
        table, line = self._split.sizes()
        if (wanted := min(line + self.line.hidden_height(), (table + line) * 3 // 4)) > line:
            self._split.setSizes([table + line - wanted, wanted])

    def _show_packs(self) -> None:
        view_state = self.view_state
        self.setCurrentIndex(bool(view_state.pack_id))
        self._lines.setCurrentIndex(bool(view_state.rows))
        self.packs.clear()
        self._beside.clear()
        for pack_id, pack in sorted(view_state.content[PACKS].items()):
            self.packs.addItem(pack.name[:40], pack_id)
            action = self._beside.addAction(caption(pack.name))
            action.setCheckable(True)
            action.setChecked(pack_id in view_state.shown)
            action.setEnabled(pack_id != view_state.pack_id)
            action.triggered.connect(
                partial(view_state.show_pack, pack_id, pack_id not in view_state.shown),
                Qt.ConnectionType.QueuedConnection,
            )
        self.packs.setCurrentIndex(self.packs.findData(view_state.pack_id))

    def reveal(self, place: Place) -> None:
        self.view_state.watch(True)
        if (pack_id := pack_at(place)) in self.view_state.table.stacks:
            self.view_state.go_to(None, pack_id)
            if place.table == entries_of(pack_id).name:
                self.view_state.reveal(pack_id, place.key)
                self.line.target.take_focus()

    def step(self, by: int) -> None:
        QGuiApplication.inputMethod().commit()
        if not self.view_state.step(by):
            self._document.notified.emit(f"That was the {'last' if by > 0 else 'first'} line in the list.")

    def next_pack(self) -> None:
        packs = list(self.view_state.table.stacks)
        self.view_state.go_to(None, packs[(packs.index(self.view_state.pack_id) + 1) % len(packs)])

    def mark(self, title: str, state: State | None, go_on: bool = True) -> None:
        """All the selected lines."""
        QGuiApplication.inputMethod().commit()
        keys = self.grid.selected_keys()
        patch = self.view_state.edit(title, edits.confirm, keys, state)
        if len(keys) > 1:
            self._document.notified.emit(f"{title}: {counted(len(patch.entries), 'line')}.")
        elif errors := [problem for problem in self.line.advice.problems if problem.is_error]:
            self._document.notified.emit(
                f"The pack cannot be played until this is mended. {errors[0].message}"
            )
        elif go_on:
            self.step(1)

    def clear_lines(self) -> None:
        self.view_state.edit("Clear", edits.clear_lines, self.grid.selected_keys())

    def copy_source(self) -> None:
        self.view_state.edit("Copy the source", edits.translate, self.view_state.key, self.view_state.source)

    def dismiss_check(self) -> None:
        for problem in [problem for problem in self.line.advice.problems if not problem.is_error][:1]:
            self.line.advice.dismiss(problem.code)
