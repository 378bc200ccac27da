"""Sending a pack's lines out, and taking a file in."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from storyproof.core.wording import counted
from storyproof.formats.discovery import installed
from storyproof.project.packexchange import export_strings
from storyproof_studio.editors.strings.importpreview import ImportPreview
from storyproof_studio.editors.strings.sheet import Sheet
from storyproof_studio.jobs import attempt
from storyproof_studio.widgets.dialogs import Dialog, tell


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
    if preview.read() and preview.ask() == "Import":
        plan = preview.decided_plan()
        if (patch := attempt(parent, "Importing", "It was not imported", lambda _: plan.patch)) is not None:
            sheet.document.apply(f"Import {file.name}", patch, sheet)
            waiting = sum(change.is_waiting for change in plan.changes)
            undecided = (
                f" Import the file again to decide {counted(waiting, 'more line')}." if waiting else ""
            )
            sheet.document.told.emit(
                f"Imported {counted(plan.applied, 'line')}. Undo takes them all back.{undecided}"
            )
    preview.deleteLater()
