"""The rows of a file that is about to be imported, each with a tick for taking it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPlainTextEdit, QTreeWidgetItem, QWidget

from storyproof.base.wording import differing, quoted
from storyproof.packs.string_table import StringTable
from storyproof.project.pack_import.plan import LISTED, OUTCOME_WORDS, Change, ImportPlan, Outcome
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import column, label, named, row
from storyproof_studio.widgets.icons import icon, severity_icon
from storyproof_studio.widgets.tables import Table

_MOST_OF_A_SORT = 500
_ORDER: tuple[Outcome, ...] = (*LISTED[:-1], "changed", "added", "blank", "kept")
_CHANGES = Qt.ItemDataRole.UserRole


class ImportRows(Table):
    ticked = Signal()

    def __init__(self) -> None:
        super().__init__("Changes", 2, nested=True)
        # What each item stands for. The last of a long group stands for all that are not shown.
        self._changes: list[Sequence[Change]] = []
        # By identity, because two rows of a file can be equal.
        self._ticked: set[int] = set()
        self.itemChanged.connect(self._follow)

    def show_plan(self, plan: ImportPlan | None, table: StringTable) -> None:
        self.clear()
        self._changes, self._ticked = [], set()
        if plan is None:
            return
        for loss in plan.losses[:_MOST_OF_A_SORT]:
            self.add_row([loss.where.capitalize(), loss.message], severity_icon("warning"))
        self.blockSignals(True)
        for outcome in _ORDER:
            changes = [
                change
                for change in plan.changes
                if change.outcome == outcome and (change.is_optional or outcome in LISTED)
            ]
            if changes:
                self._add_group(outcome, changes, table)
        self.blockSignals(False)
        if self._changes:
            self.setCurrentItem(next(filter(None, (group.child(0) for group in self._groups()))))

    def _groups(self) -> list[QTreeWidgetItem]:
        return [*filter(None, map(self.topLevelItem, range(self.topLevelItemCount())))]

    def _add_group(self, outcome: Outcome, changes: Sequence[Change], table: StringTable) -> None:
        is_trouble = outcome in LISTED and outcome != "kept"
        mark = severity_icon("warning") if is_trouble else icon("check", theme.GOOD)
        words = "with only a note" if outcome == "blank" else OUTCOME_WORDS[outcome]
        group = self.add_row([f"{len(changes):,} {words}", ""], mark)
        if any(change.is_optional for change in changes):
            group.setFlags(group.flags() | Qt.ItemFlag.ItemIsAutoTristate)
        for change in changes[:_MOST_OF_A_SORT]:
            self._add_item(group, [_place(change, table), _difference(change)], [change])
        for is_taken in (True, False):
            if rest := [change for change in changes[_MOST_OF_A_SORT:] if change.is_taken == is_taken]:
                self._add_item(group, [f"And {len(rest):,} more", ""], rest)

    def _add_item(self, group: QTreeWidgetItem, words: list[str], changes: Sequence[Change]) -> None:
        item = self.add_row(words, under=group)
        item.setData(0, _CHANGES, len(self._changes))
        self._changes.append(changes)
        if any(change.is_optional for change in changes):
            item.setCheckState(0, Qt.CheckState.Checked if changes[0].is_taken else Qt.CheckState.Unchecked)
            self._note_tick(item)

    def _changes_of(self, item: QTreeWidgetItem | None) -> Sequence[Change]:
        index = item.data(0, _CHANGES) if item else None
        return () if index is None else self._changes[index]

    def _note_tick(self, item: QTreeWidgetItem) -> None:
        changes = {id(change) for change in self._changes_of(item) if change.is_optional}
        if item.checkState(0) == Qt.CheckState.Checked:
            self._ticked |= changes
        else:
            self._ticked -= changes

    def _follow(self, item: QTreeWidgetItem) -> None:
        self._note_tick(item)
        # A group is told once, after all of its rows.
        if item.parent() is None:
            self.ticked.emit()

    def is_ticked(self, change: Change) -> bool:
        return id(change) in self._ticked

    def ticked_count(self) -> int:
        return len(self._ticked)

    def current_change(self) -> Change | None:
        changes = self._changes_of(self.currentItem())
        return changes[0] if len(changes) == 1 else None


def _place(change: Change, table: StringTable) -> str:
    unit = change.unit
    line = table.row_of.get(change.lines[0].key if change.lines else unit.key or "")
    name = table.scene(line) if line is not None else unit.key or unit.source or ""
    return f"{unit.where.capitalize()}: {name}"


def _difference(change: Change) -> str:
    target = change.unit.target
    if change.before and target.strip() and change.before != target:
        was, now = differing(change.before, target, 36)
        return f"\u200e{was}\u200e → {now}\u200e {change.remark}".strip()
    return f"\u200e{quoted(target)}\u200e {change.remark}".strip() if target.strip() else change.remark


class RowDetails(QWidget):
    """Shows both texts in full, because their beginnings are not enough to choose between them."""

    def __init__(self) -> None:
        super().__init__()
        self._remark = label("")
        self._remark.setFixedHeight(self._remark.fontMetrics().lineSpacing() * 2 + theme.TIGHT)
        self._remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._boxes = [named(QPlainTextEdit(), name) for name in ("Source", "In the pack", "In the file")]
        for box in self._boxes:
            box.setReadOnly(True)
            box.setTabChangesFocus(True)
            box.setFixedHeight(box.fontMetrics().lineSpacing() * 5)
        sides = (
            column(label(box.accessibleName(), "muted"), box, spacing=theme.TIGHT) for box in self._boxes
        )
        self.setLayout(column(row(*sides), self._remark))

    def show_change(self, change: Change | None) -> None:
        texts = ("", "", "")
        if change:
            source = change.unit.source or (change.lines[0].taken.source if change.lines else "")
            texts = (source, change.before, change.unit.target)
        for box, text in zip(self._boxes, texts, strict=True):
            box.setPlainText(text)
        self._remark.setText(change.remark if change else "")
