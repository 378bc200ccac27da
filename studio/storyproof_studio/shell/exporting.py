"""Asking where to export, and saying what was lost."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QWidget

from storyproof.core.envelope import ENVELOPE
from storyproof.core.names import kebab
from storyproof.core.progress import Progress
from storyproof.formats import Loss
from storyproof.formats.discovery import Ability, installed
from storyproof.kinds import kind_of
from storyproof.project.exchange import export_file, require_foreign
from storyproof_studio.jobs import attempt
from storyproof_studio.shell.importing import show_losses

if TYPE_CHECKING:
    from storyproof_studio.document import Document


def export(window: QWidget, document: Document, folder: Path, extension: str) -> None:
    content, project = document.content, document.project
    suggestion = folder / f"{kebab(content.one(ENVELOPE).campaign.id)}{extension}"
    suggestion = suggestion.with_stem(f"{suggestion.stem}-export") if suggestion.exists() else suggestion
    types = file_types("write", kind_of(content).id)
    first = next((each for each in types.split(";;") if f"*{extension}" in each), "")
    name, picked = QFileDialog.getSaveFileName(window, "Export", str(suggestion), types, first)
    if not name:
        return
    extension = found[0] if (found := re.findall(r"\*(\.\w+)", picked)) else extension
    file = Path(name) if Path(name).suffix else Path(name + extension)

    def work(progress: Progress) -> tuple[Loss, ...]:
        if project:
            require_foreign(project, file)
        return export_file(content, f"The {document.kind}", file, progress=progress)

    losses = attempt(window, "Exporting", "It was not exported", work)
    if losses:
        title = "Exported, but not all of it fits that format"
        show_losses(window, title, "Your project still has all of this.", losses)
    elif losses is not None:
        document.told.emit(f"Exported to {file}.")


def file_types(ability: Ability, kind: str = "") -> str:
    able = [each for each in installed().able_to(ability) if not (kind and each.kinds) or kind in each.kinds]
    types = [f"{each.title} (*{' *'.join(each.extensions)})" for each in able]
    every = (
        f"Campaigns, stories and maps (*{' *'.join(suffix for each in able for suffix in each.extensions)})"
    )
    return ";;".join([every, *types, "All files (*)"] if ability == "read" else types)
