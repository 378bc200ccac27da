"""Sending a pack's lines out, and taking a file in."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from storyproof.base.progress import Progress
from storyproof.base.wording import counted
from storyproof.formats import Loss
from storyproof.formats.discovery import installed
from storyproof.project.exchange import require_destination
from storyproof.project.pack_exchange import export_strings
from storyproof_studio.strings.import_preview import ImportPreview
from storyproof_studio.strings.view_state import StringsState
from storyproof_studio.widgets.dialogs import tell
from storyproof_studio.widgets.file_dialogs import ask_output_file
from storyproof_studio.widgets.jobs import attempt


def export_pack(parent: QWidget, view_state: StringsState, folder: Path) -> None:
    formats = sorted(installed().able_to("write_strings"), key=lambda plugin: plugin.name != "xlsx")
    types = {plugin.title: plugin.extensions for plugin in formats}
    if not (answer := ask_output_file(parent, "Export the lines", folder / view_state.pack_id, types)):
        return
    file, plugin = answer[0], next(plugin for plugin in formats if plugin.title == answer[1])
    wanted = plugin.name if file.suffix.lower() in plugin.extensions else None
    content, pack_id, project = view_state.content, view_state.pack_id, view_state.document.project

    def write(progress: Progress) -> tuple[int, Sequence[Loss]]:
        require_destination(file, project)
        return export_strings(content, pack_id, file, wanted, progress)

    if done := attempt(parent, "Exporting", "It was not exported", write):
        view_state.document.notified.emit(f"Exported {counted(done[0], 'line')} to {file}.")
        if done[1]:
            tell(
                parent,
                "Exported, but not all of it fits",
                "\n".join(f"{loss.where}: {loss.message}" for loss in done[1][:12]),
            )


def choose_import(parent: QWidget, view_state: StringsState, folder: Path) -> None:
    patterns = dict.fromkeys(
        f"*{suffix}" for plugin in installed().able_to("read_strings") for suffix in plugin.extensions
    )
    name, _ = QFileDialog.getOpenFileName(
        parent, "Import translations", str(folder), f"Translations ({' '.join(patterns)})"
    )
    if name:
        import_file(parent, view_state, Path(name))


def import_file(parent: QWidget, view_state: StringsState, file: Path) -> None:
    preview = ImportPreview(parent, view_state, file)
    if preview.read() and preview.ask() == "Import":
        plan = preview.decided_plan()
        if (patch := attempt(parent, "Importing", "It was not imported", lambda _: plan.patch)) is not None:
            view_state.document.apply(f"Import {file.name}", patch, view_state)
            waiting = sum(change.is_waiting for change in plan.changes)
            undecided = (
                f" Import the file again to decide {counted(waiting, 'more line')}." if waiting else ""
            )
            view_state.document.notified.emit(
                f"Imported {counted(plan.applied, 'line')}. Undo takes them all back.{undecided}"
            )
    preview.deleteLater()
