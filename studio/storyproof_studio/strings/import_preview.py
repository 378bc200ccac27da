"""Seeing what a file would change, and deciding, before taking it in."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from storyproof.base.errors import FileError
from storyproof.base.progress import Progress
from storyproof.base.wording import counted, quoted
from storyproof.project.pack_exchange import plan_import
from storyproof.project.pack_import.plan import Change, Decision, ImportPlan
from storyproof_studio.strings.import_rows import ImportRows, RowDetails
from storyproof_studio.strings.view_state import StringsState
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, label, named, row
from storyproof_studio.widgets.dialogs import Dialog, sentence
from storyproof_studio.widgets.jobs import attempt

_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic (KOI8-R)",
    "koi8-u": "Cyrillic (KOI8-U)",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
    "mac-roman": "Western European (old Mac)",
}


class ImportPreview(Dialog):
    def __init__(self, parent: QWidget, view_state: StringsState, file: Path) -> None:
        self.encoding, self.column = named(QComboBox(), "Read as"), named(QComboBox(), "Column")
        self._guess = label("This is a guess. Check that the words below look right.", "error", wrap=False)
        self._encoding_row = boxed(row(label("Read as", "muted", wrap=False), self.encoding, self._guess))
        self._column_row = boxed(row(label("Translations from", "muted", wrap=False), self.column))
        self.summary, self.changes = sentence(""), ImportRows()
        self.changes.setFixedSize(860, 320)
        self._details, self._count = RowDetails(), label("", "muted", wrap=False)
        self._settle = QCheckBox("Do not ask again about undecided rows")
        body = (
            row(self._column_row, self._encoding_row, STRETCH, spacing=theme.WIDE),
            self.summary,
            self.changes,
            self._details,
            row(self._count, STRETCH, self._settle),
        )
        super().__init__(
            parent,
            f"Import {quoted(file.name)} into {quoted(view_state.pack.name)}",
            *body,
            answers=("Cancel", "Import"),
        )
        self._owner, self._view_state, self._file = parent, view_state, file
        self.plan: ImportPlan | None = None
        self._picked: dict[str, str] = {}
        for code, words in _ENCODINGS.items():
            self.encoding.addItem(words, code)
        self.changes.ticked.connect(self._follow_ticks)
        self.changes.currentItemChanged.connect(
            lambda: self._details.show_change(self.changes.current_change())
        )
        self._settle.toggled.connect(self._follow_ticks)
        self.encoding.activated.connect(lambda: self.read(encoding=self.encoding.currentData()))
        self.column.activated.connect(lambda: self.read(column=self.column.currentText()))

    def read(self, **picked: str) -> bool:
        """False if it was cancelled."""
        self._picked |= picked
        content, pack_id = self._view_state.content, self._view_state.pack_id

        def work(progress: Progress) -> ImportPlan | FileError:
            try:
                return plan_import(
                    content,
                    pack_id,
                    self._file,
                    self._picked.get("encoding"),
                    self._picked.get("column"),
                    progress,
                )
            except FileError as error:
                return error

        result = attempt(
            self if self.isVisible() else self._owner,
            f"Reading {self._file.name}",
            "It could not be read",
            work,
        )
        self.plan = result if isinstance(result, ImportPlan) else None
        self.changes.show_plan(self.plan, self._view_state.table)
        self._settle.setChecked(False)
        self._follow_ticks()
        self.changes.setVisible(self.plan is not None)
        self._details.setVisible(bool(self.changes.topLevelItemCount()))
        self._guess.setVisible(bool(self.plan and self.plan.read.is_encoding_guessed))
        self._column_row.setVisible(len(self.plan.read.columns) > 1 if self.plan else self.column.count() > 1)
        if self.plan:
            self._show(self.plan)
        else:
            self.summary.setText(f"{result or 'The reading was stopped.'} Nothing was imported.")
            self._encoding_row.setVisible(self._file.suffix.lower() != ".xlsx")
        return result is not None

    def _show(self, plan: ImportPlan) -> None:
        read = plan.read
        self._encoding_row.setVisible(read.encoding is not None)
        code = read.encoding or "utf-8"
        if self.encoding.findData(code) < 0:
            self.encoding.addItem(code.upper(), code)
        self.encoding.setCurrentIndex(self.encoding.findData(code))
        self.column.clear()
        self.column.addItems(list(read.columns))
        self.column.setCurrentIndex(read.columns.index(read.column) if read.column in read.columns else -1)
        is_unpicked = read.columns and read.column is None
        self.summary.setText(
            "No column is headed with this pack's language. Pick one." if is_unpicked else plan.summary
        )

    def decided_plan(self) -> ImportPlan:
        def decide(change: Change) -> Decision | None:
            if self.changes.is_ticked(change):
                return "take" if change.is_held else None
            is_decided = self._settle.isChecked() if change.outcome == "clash" else not change.is_held
            return "keep" if is_decided else None

        assert self.plan
        return self.plan.decided(decide)

    def _follow_ticks(self) -> None:
        ticked, changes = self.changes.ticked_count(), self.plan.changes if self.plan else ()
        self._count.setText(f"{counted(ticked, 'row')} ticked. For any other, the pack keeps its line.")
        self._count.setVisible(any(change.is_optional for change in changes))
        self._settle.setVisible(any(change.is_waiting for change in changes))
        has_notes = any(line.held != line.old for change in changes for line in change.lines)
        self.buttons["Import"].setEnabled(bool(ticked or has_notes or self._settle.isChecked()))
