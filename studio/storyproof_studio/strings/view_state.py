"""What the translator is looking at: which pack, which lines, and which of those."""

from bisect import bisect_left
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch
from storyproof.packs.line_checks import LineChecks
from storyproof.packs.schema import PACKS, Entry, Pack, is_history_table, pack_at
from storyproof.packs.search import Filter, Finder
from storyproof.packs.string_table import Status, StringTable
from storyproof_studio.document.document import Change, Document

_SHOWN_AT_FIRST = 3


class StringsState(QObject):
    """Lines stay listed as they are edited, until the filter is next applied."""

    # Other rows or other packs are listed.
    relisted = Signal()
    # Another line or pack is being edited.
    moved = Signal()
    # With the field that did it, if one did.
    edited = Signal(object)

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.table: StringTable
        self.pack_id = ""
        self.shown: list[str] = []
        self.filter = Filter()
        # Rows of the table.
        self.rows: list[int] = []
        self.row: int | None = None
        self._is_watched = self._is_current = False
        self._known_packs: set[str] = set()
        self._key: str | None = None
        self._folding = QTimer(self, interval=0)
        self._folding.timeout.connect(self._fold_ahead)
        document.changed.connect(self._document_changed)

    @property
    def content(self) -> Content:
        return self.document.content

    @property
    def pack(self) -> Pack:
        return self.content[PACKS][self.pack_id]

    @property
    def key(self) -> str:
        assert self._key is not None
        return self._key

    @property
    def entry(self) -> Entry:
        return (self.row is not None and self.table.entry(self.pack_id, self.row)) or Entry("", "", "draft")

    @property
    def source(self) -> str:
        return "" if self.row is None else self.table.sources[self.row]

    @property
    def status(self) -> Status | None:
        return None if self.row is None else self.table.statuses[self.pack_id][self.row]

    def failing(self, pack_id: str) -> dict[str, tuple[str, ...]]:
        return self.document.checker.packs.failing.get(pack_id, {})

    def watch(self, is_watched: bool) -> None:
        """While the table is hidden it does not follow edits, so that it does not slow down writing."""
        self._is_watched = is_watched
        if is_watched and not self._is_current:
            self._rebuild()

    def edit(self, title: str, edit: Callable[..., Patch], *arguments: Any, run: object = None) -> Patch:
        """One of the pack's edits. Its field, if it has one, is the `run`'s first part."""
        patch = edit(self.content, self.pack_id, *arguments)
        self.document.apply(title, patch, run[0] if isinstance(run, tuple) else self, run)
        return patch

    def set_filter(self, wanted: Filter) -> None:
        self.filter = wanted
        self._list()

    def show_pack(self, pack_id: str, is_shown: bool) -> None:
        self.shown = sorted({*self.shown, pack_id} - (set() if is_shown else {pack_id} - {self.pack_id}))
        self._list()

    def go_to(self, row: int | None, pack_id: str = "") -> None:
        if pack_id not in ("", self.pack_id):
            self.pack_id, self.shown = pack_id, sorted({*self.shown, pack_id})
            self._key = self._key if row is None else self.table.lines[row].key
            self._list()
        elif row is not None and row != self.row:
            self._settle_on(row)

    def step(self, by: int) -> bool:
        index = -1 if self.row is None else bisect_left(self.rows, self.row) + by
        if is_inside := 0 <= index < len(self.rows):
            self.go_to(self.rows[index])
        return is_inside

    def reveal(self, pack_id: str, key: str) -> None:
        """Clears the filter if it hides the line."""
        if pack_id in self.table.stacks and (row := self.table.row_of.get(key)) is not None:
            self.go_to(None, pack_id)
            if row not in self.rows:
                is_obsolete = self.table.statuses[pack_id][row] == "obsolete"
                self.set_filter(Filter(("obsolete",)) if is_obsolete else Filter())
            self.go_to(row if row in self.rows else None)

    def _settle_on(self, row: int | None, selects: bool = True) -> None:
        self.row = row
        if row is not None:
            self._key, place, _ = self.table.lines[row]
            if place and self._is_watched and selects:
                self.document.selection.select_owner(self.content, place)
        self.moved.emit()

    def _rebuild(self) -> None:
        self.table, self._is_current = StringTable(self.content), True
        self._finder = Finder(self.table)
        packs = list(self.table.stacks)
        new = [pack for pack in packs if pack not in self._known_packs]
        self.shown = sorted(
            {pack_id for pack_id in self.shown if pack_id in packs} | set(new[:_SHOWN_AT_FIRST])
        )
        self.pack_id = new[0] if new else self.pack_id if self.pack_id in packs else next(iter(packs), "")
        self.shown = sorted({*self.shown, self.pack_id} - {""})
        self._known_packs = set(packs)
        self._to_fold = self._finder.prepare(self.shown)
        self._folding.start()
        self._list()

    def _fold_ahead(self) -> None:
        if next(self._to_fold, None) is None:
            self._folding.stop()

    def _list(self) -> None:
        self.rows = (
            self._finder.rows(self.filter, self.pack_id, self.shown, self.failing(self.pack_id))
            if self.pack_id
            else []
        )
        self.checks = LineChecks(self.table, self.pack_id) if self.pack_id else None
        key_before = self._key
        wanted = self.table.row_of.get(self._key or "", self.row or 0)
        index = bisect_left(self.rows, wanted)
        self.row = (
            self.rows[index if index < len(self.rows) and self.rows[index] == wanted else 0]
            if self.rows
            else None
        )
        self._key = self._key if self.row is None else self.table.lines[self.row].key
        self.relisted.emit()
        self._settle_on(self.row, selects=self._key != key_before)

    def _document_changed(self, change: Change) -> None:
        rows = (
            self.table.follow(self.content, change.patch) if self._is_current and self._is_watched else None
        )
        if rows is None:
            self._is_current = False
            self.row = self.row if self._is_watched else None
            self.watch(self._is_watched)
            return
        self._finder.rows_changed(rows)
        edits = [edit for edit in change.patch.entries if not is_history_table(edit.table)]
        if change.origin is None and len(edits) == 1:
            table, key, *_ = edits[0]
            # An undo shows what it took back.
            self.reveal(pack_at(Place(table, key)) or "", key)
        self.edited.emit(change.origin)
