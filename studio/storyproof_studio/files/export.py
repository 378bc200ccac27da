"""Asking where to export, and saying what was lost."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from storyproof.base.identifiers import kebab
from storyproof.base.progress import Progress
from storyproof.base.wording import counted
from storyproof.formats import Loss
from storyproof.formats.discovery import installed
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import LINE_NOTES
from storyproof.model.envelope import ENVELOPE
from storyproof.project.exchange import Export, prepare_export, require_destination
from storyproof.registry import kind_noun, kind_of
from storyproof.workers.export_notices import EXPORT_BUDGET, shipping_notices
from storyproof_studio.files.import_dialogs import show_losses
from storyproof_studio.widgets.dialogs import Dialog, sentence
from storyproof_studio.widgets.file_dialogs import ask_output_file, may_replace
from storyproof_studio.widgets.jobs import attempt

if TYPE_CHECKING:
    from storyproof_studio.document.document import Document

_FAILED = "It was not exported"


def export(window: QWidget, document: Document, folder: Path, extension: str) -> None:
    content, project = document.content, document.project
    suggestion = folder / f"{kebab(content.one(ENVELOPE).campaign.id)}{extension}"
    suggestion = suggestion.with_stem(f"{suggestion.stem}-export") if suggestion.exists() else suggestion
    kind = kind_of(content).id
    formats = [plugin for plugin in installed().able_to("write") if not plugin.kinds or kind in plugin.kinds]
    first = next((plugin.title for plugin in formats if extension in plugin.extensions), "")
    types = {plugin.title: plugin.extensions for plugin in formats}
    if not (answer := ask_output_file(window, "Export", suggestion, types, first)):
        return
    file, proving = answer[0], document.proving
    has_option = any(
        plugin.offers_comments and file.suffix.lower() in plugin.extensions for plugin in formats
    )
    if (with_comments := has_option and _ask_about_comments(window, content)) is None:
        return
    report = proving.report if proving.is_finished else None

    def prepare(progress: Progress) -> tuple[Export, list[Path], list[Loss]]:
        require_destination(file, project)
        prepared = prepare_export(
            content, f"The {kind_noun(content)}", file, progress=progress, with_comments=with_comments
        )
        others = [path for path in prepared.would_replace() if path != file]
        return prepared, others, shipping_notices(content, prepared, EXPORT_BUDGET, progress, report)

    if not (found := attempt(window, "Exporting", _FAILED, prepare)):
        return
    prepared, others, notices = found

    def write(_: Progress) -> bool:
        prepared.write()
        return True

    if (others and not may_replace(window, others)) or not attempt(window, "Exporting", _FAILED, write):
        return
    document.notified.emit(f"Exported to {file}.")
    if notices:
        advice = f"{file.name} is written, and its players will meet what is listed here."
        show_losses(window, "Exported, with problems in it", advice, [*notices, *prepared.losses])
    elif prepared.losses:
        title = "Exported, but not all of it fits that format"
        show_losses(window, title, "Your project still has all of this.", prepared.losses)


def _ask_about_comments(window: QWidget, content: Content) -> bool | None:
    """None if the export is cancelled."""
    notes = (note for key, note in content[LINE_NOTES].items() if key in content[STRINGS])
    if not (count := sum(not comment.resolved for note in notes for comment in note.comments or ())):
        return False
    words = sentence(f"The story has {counted(count, 'open comment')}. Each can stand beside its line.")
    answers = {"Cancel": None, "Include them": True, "Leave them out": False}
    return answers.get(Dialog(window, "Include the comments?", words, answers=tuple(answers)).ask() or "")


def readable_types() -> str:
    formats = installed().able_to("read")
    types = [f"{plugin.title} (*{' *'.join(plugin.extensions)})" for plugin in formats]
    every = " *".join(suffix for plugin in formats for suffix in plugin.extensions)
    return ";;".join([f"Campaigns, stories, drafts and maps (*{every})", *types, "All files (*)"])
