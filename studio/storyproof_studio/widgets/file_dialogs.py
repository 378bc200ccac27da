"""Asking where to write a file."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from storyproof.base.wording import listed
from storyproof_studio.widgets.dialogs import Dialog, sentence


def ask_output_file(
    parent: QWidget, title: str, suggestion: Path, types: Mapping[str, Sequence[str]], first: str = ""
) -> tuple[Path, str] | None:
    """The file and the type that was picked. `types` has each one's extensions, by its title.

    If the file is there already, the person has agreed to replace it.
    """
    filters = {f"{name} (*{' *'.join(extensions)})": name for name, extensions in types.items()}
    selected = next((words for words, name in filters.items() if name == first), next(iter(filters)))
    typed, picked = QFileDialog.getSaveFileName(parent, title, str(suggestion), ";;".join(filters), selected)
    if not typed:
        return None
    file, name = Path(typed), filters.get(picked, filters[selected])
    if not any(file.suffix.lower() in extensions for extensions in types.values()):
        file = Path(typed + types[name][0])
        # The dialog has asked only about the name as it was typed.
        if file.exists() and not may_replace(parent, [file]):
            return None
    return file, name


def may_replace(parent: QWidget, files: Sequence[Path]) -> bool:
    names = listed((file.name for file in files), "and", most=4)
    under = "that name" if len(files) == 1 else "those names"
    body = sentence(f"What is in {files[0].parent} under {under} will be lost.")
    return Dialog(parent, f"Replace {names}?", body, answers=("Replace", "Cancel")).ask() == "Replace"
