"""The prompts that stop the user from losing unsaved work."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from storyproof.base.wording import quoted
from storyproof.model.envelope import campaign_title
from storyproof_studio.widgets.dialogs import Dialog, sentence

if TYPE_CHECKING:
    from storyproof_studio.document.document import Document


def may_leave(window: QWidget, document: Document, save: Callable[[], bool]) -> bool:
    if document.drafting.proposal:
        unsaved, answers = (
            sentence("A draft is not saved until you accept it."),
            ("Discard the draft", "Go back"),
        )
        if Dialog(window, "A draft is waiting for you", unsaved, answers=answers).ask() != answers[0]:
            return False
    if not document.is_modified:
        return True
    question = f"Save the changes to {quoted(campaign_title(document.content))}?"
    body = sentence("If you do not, they will be lost.")
    answer = Dialog(window, question, body, answers=("Discard changes", "Cancel", "Save")).ask()
    return answer == "Discard changes" or (answer == "Save" and save())
