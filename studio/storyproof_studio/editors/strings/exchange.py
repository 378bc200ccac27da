"""Sending a pack's lines out, and seeing what a file would change before taking it in."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFileDialog, QWidget

from storyproof.core.errors import FileError
from storyproof.core.progress import Progress
from storyproof.core.wording import counted, differing, quoted
from storyproof.formats.discovery import installed
from storyproof.project.packexchange import LISTED, OUTCOME_WORDS, ImportPlan, export_strings, plan_import
from storyproof_studio.editors.strings.sheet import Sheet
from storyproof_studio.jobs import attempt
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, label, named, row
from storyproof_studio.widgets.dialogs import Dialog, sentence, tell
from storyproof_studio.widgets.icons import icon, severity_icon
from storyproof_studio.widgets.tables import Table

_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic (KOI8-R)",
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
_MOST_OF_A_SORT = 500


def export_pack(parent: QWidget, sheet: Sheet, folder: Path) -> None:
    formats = sorted(installed().able_to("write_strings"), key=lambda each: each.name != "xlsx")
    types = {f"{each.title} (*{' *'.join(each.extensions)})": each for each in formats}
    name, picked = QFileDialog.getSaveFileName(
        parent, "Export the lines", str(folder / sheet.pack_id), ";;".join(types)
    )
    if not name:
        return
    file, plugin = Path(name), types.get(picked, formats[0])
    if not any(file.suffix.lower() in each.extensions for each in formats):
        file = file.with_name(file.name + plugin.extensions[0])
        answers = "Replace it", "Cancel"
        if (
            file.exists()
            and Dialog(parent, f"{file.name} is already there", answers=answers).ask() != answers[0]
        ):
            return
    content, pack_id, wanted = (
        sheet.content,
        sheet.pack_id,
        plugin.name if file.suffix.lower() in plugin.extensions else None,
    )
    if done := attempt(
        parent,
        "Exporting",
        "It was not exported",
        lambda progress: export_strings(content, pack_id, file, wanted, progress),
    ):
        sheet.document.told.emit(f"Exported {counted(done[0], 'line')} to {file}.")
        if done[1]:
            tell(
                parent,
                "Exported, but not all of it fits",
                "\n".join(f"{each.where}: {each.message}" for each in done[1][:12]),
            )


def choose_import(parent: QWidget, sheet: Sheet, folder: Path) -> None:
    patterns = dict.fromkeys(
        f"*{suffix}" for each in installed().able_to("read_strings") for suffix in each.extensions
    )
    name, _ = QFileDialog.getOpenFileName(
        parent, "Import translations", str(folder), f"Translations ({' '.join(patterns)})"
    )
    if name:
        import_file(parent, sheet, Path(name))


def import_file(parent: QWidget, sheet: Sheet, file: Path) -> None:
    preview = ImportPreview(parent, sheet, file)
    if preview.read() and preview.ask() == "Import" and preview.plan:
        sheet.document.apply(f"Import {file.name}", preview.plan.patch, sheet)
        sheet.document.told.emit(
            f"Imported {counted(len(preview.plan.patch.entries), 'line')}. Undo takes them all back."
        )
    preview.deleteLater()


class ImportPreview(Dialog):
    def __init__(self, parent: QWidget, sheet: Sheet, file: Path) -> None:
        self.encoding, self.column = named(QComboBox(), "Read as"), named(QComboBox(), "Column")
        self._guess = label("This is a guess. Check that the words below look right.", "error", wrap=False)
        self._encoding_row = boxed(row(label("Read as", "muted", wrap=False), self.encoding, self._guess))
        self._column_row = boxed(row(label("Translations from", "muted", wrap=False), self.column))
        self.summary, self.changes = sentence(""), Table("Changes", 2, nested=True)
        self.changes.setFixedSize(820, 360)
        body = (
            row(self._column_row, self._encoding_row, STRETCH, spacing=theme.WIDE),
            self.summary,
            self.changes,
        )
        super().__init__(
            parent,
            f"Import {quoted(file.name)} into {quoted(sheet.pack.name)}",
            *body,
            answers=("Cancel", "Import"),
        )
        self._owner, self._sheet, self._file = parent, sheet, file
        self.plan: ImportPlan | None = None
        self._picked: dict[str, str] = {}
        for code, words in _ENCODINGS.items():
            self.encoding.addItem(words, code)
        self.encoding.activated.connect(lambda: self.read(encoding=self.encoding.currentData()))
        self.column.activated.connect(lambda: self.read(column=self.column.currentText()))

    def read(self, **picked: str) -> bool:
        """False if it was cancelled."""
        self._picked |= picked
        content, pack_id = self._sheet.content, self._sheet.pack_id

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
        self.changes.clear()
        self.changes.setVisible(self.plan is not None)
        self._guess.setVisible(bool(self.plan and self.plan.read.is_encoding_guessed))
        self._column_row.setVisible(len(self.plan.read.columns) > 1 if self.plan else self.column.count() > 1)
        self.buttons["Import"].setEnabled(bool(self.plan and self.plan.patch))
        if self.plan:
            self._show(self.plan)
        else:
            self.summary.setText(f"{result or 'The reading was stopped.'} Nothing was imported.")
            self._encoding_row.setVisible(self._file.suffix.lower() != ".xlsx")
        return result is not None

    def _show(self, plan: ImportPlan) -> None:
        read, table = plan.read, self._sheet.table
        self._encoding_row.setVisible(read.encoding is not None)
        code = (read.encoding or "utf-8").removesuffix("-sig").removesuffix("-le")
        if self.encoding.findData(code) < 0:
            self.encoding.addItem(code, code)
        self.encoding.setCurrentIndex(self.encoding.findData(code))
        self.column.clear()
        self.column.addItems(list(read.columns))
        self.column.setCurrentIndex(read.columns.index(read.column) if read.column in read.columns else -1)
        is_unpicked = read.columns and read.column is None
        self.summary.setText(
            "No column is headed with this pack's language. Pick one." if is_unpicked else plan.summary
        )
        for loss in plan.losses[:_MOST_OF_A_SORT]:
            self.changes.add_row([loss.where.capitalize(), loss.message], severity_icon("warning"))
        for outcome in (*LISTED, "changed", "added"):
            if not (changes := [each for each in plan.changes if each.outcome == outcome]):
                continue
            mark = severity_icon("warning") if outcome in LISTED else icon("check", theme.GOOD)
            group = self.changes.add_row([f"{len(changes):,} {OUTCOME_WORDS[outcome]}", ""], mark)
            for each in changes[:_MOST_OF_A_SORT]:
                unit, row_number = each.unit, table.row_of.get(each.unit.key or "")
                name = table.scene(row_number) if row_number is not None else unit.key or unit.source or ""
                was, now = differing(each.before, unit.target, 44)
                words = (
                    f"{was}\u200e → {now}"
                    if each.before and each.before != unit.target
                    else quoted(unit.target)
                )
                words = f"{each.remark} \u200e{words}".strip()
                self.changes.add_row([f"{unit.where.capitalize()}: {name}", words], under=group)
            if len(changes) > _MOST_OF_A_SORT:
                self.changes.add_row([f"And {len(changes) - _MOST_OF_A_SORT:,} more", ""], under=group)
