"""The questions asked when a project is started or first saved."""

import os
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from storyproof.base.errors import FileError
from storyproof.project.folder import require_vacant
from storyproof_studio.widgets.controls import button, label, row
from storyproof_studio.widgets.dialogs import Dialog


def ask_title(parent: QWidget, noun: str, go: str, *more: QWidget) -> str | None:
    title = QLineEdit(placeholderText=f"Untitled {noun}")
    title.setAccessibleName("Title")
    hint = label("You can change it later.", "muted")
    dialog = Dialog(parent, f"What is the {noun} called?", title, hint, *more, answers=("Cancel", go))
    title.setFocus()
    return (title.text().strip() or title.placeholderText()) if dialog.ask() == go else None


def ask_folder(parent: QWidget, suggestion: Path) -> Path | None:
    """A folder for a new project: one that is not there yet, or is empty."""
    name, inside = QLineEdit(suggestion.name), QLineEdit(str(suggestion.parent))
    name.setAccessibleName("Folder name")
    inside.setAccessibleName("Inside")
    verdict = label(role="error")

    def folder() -> Path:
        return Path(os.path.expanduser(inside.text().strip())) / name.text().strip()  # noqa: PTH111 (Path.expanduser raises on a half-typed ~name)

    def browse() -> None:
        inside.setText(
            QFileDialog.getExistingDirectory(dialog, "Keep the project in", inside.text()) or inside.text()
        )

    def judge() -> None:
        verdict.setText(_objection(name.text().strip(), folder()))
        verdict.setVisible(bool(verdict.text()))
        dialog.buttons["Save"].setEnabled(not verdict.text())

    dialog = Dialog(
        parent,
        "Save the project",
        label("A project is a folder of its own. Call it", "muted"),
        name,
        label("and keep it inside", "muted"),
        row(inside, button("Browse…", browse)),
        verdict,
        answers=("Cancel", "Save"),
    )
    name.textChanged.connect(judge)
    inside.textChanged.connect(judge)
    judge()
    name.selectAll()
    name.setFocus()
    return folder() if dialog.ask() == "Save" else None


def _objection(name: str, folder: Path) -> str:
    if name in ("", ".", "..") or not set("/\\\0").isdisjoint(name):
        return "Give the folder a name, with no slashes in it."
    if not folder.is_absolute():
        return "Choose where to keep it."
    try:
        require_vacant(folder)
    except FileError as error:
        return str(error)
    return ""
