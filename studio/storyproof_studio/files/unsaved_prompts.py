"""The prompts that stop the user from losing unsaved work."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from storyproof.base.wording import quoted
from storyproof.model.envelope import campaign_title
from storyproof.model.findings import note
from storyproof.registry import kind_of
from storyproof_studio.widgets.dialogs import Dialog, sentence

if TYPE_CHECKING:
    from storyproof_studio.document.document import Document


def may_leave(window: QWidget, document: Document, save: Callable[[], bool]) -> bool:
    def gives_up(title: str, body: str, answer: str) -> bool:
        return Dialog(window, title, sentence(body), answers=(answer, "Go back")).ask() == answer

    unfinished = _unfinished_lines(document)
    if unfinished and not gives_up("Some of what you typed is unfinished", unfinished, "Drop it"):
        return False
    unsaved = "A draft is not saved until you accept it."
    if document.drafting.proposal and not gives_up(
        "A draft is waiting for you", unsaved, "Discard the draft"
    ):
        return False
    if not document.is_modified:
        return True
    question = f"Save the changes to {quoted(campaign_title(document.content))}?"
    body = sentence("If you do not, they will be lost.")
    answer = Dialog(window, question, body, answers=("Discard changes", "Cancel", "Save")).ask()
    return answer == "Discard changes" or (answer == "Save" and save())


def _unfinished_lines(document: Document) -> str:
    lines = [
        f"{kind_of(document.content).located(document.content, note('', place, '')).where}: {quoted(text)}"
        for place, text in document.unfinished().items()
    ]
    return "\n".join(["It cannot be read, so it cannot be saved.", "", *lines[:10]]) if lines else ""
