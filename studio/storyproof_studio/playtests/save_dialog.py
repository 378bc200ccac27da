"""Saving a run as a playtest."""

from PySide6.QtWidgets import QLineEdit, QWidget

from storyproof.editing.playtests import add_playtest
from storyproof.model.content import Content
from storyproof.runtime.playthrough import Playthrough
from storyproof.workers.tasks import record_playtest
from storyproof_studio.document.document import Document
from storyproof_studio.widgets.controls import named
from storyproof_studio.widgets.dialogs import Dialog


def save_as_playtest(
    parent: QWidget, document: Document, usual: str, content: Content, playthrough: Playthrough
) -> bool:
    """`usual` is the name that is offered, and `content` what it was played on."""
    name = named(QLineEdit(usual), "Playtest name")
    dialog = Dialog(parent, "Save this run as a playtest", name, answers=("Cancel", "Add playtest"))
    name.selectAll()
    name.setFocus()
    if dialog.ask() != "Add playtest":
        return False
    words = name.text()
    recorded = document.work(
        parent,
        "Recording the playtest",
        lambda worker, progress: worker.watch(content, record_playtest(playthrough), progress),
    )
    if recorded:
        document.edit("Add playtest", add_playtest, words, recorded)
        document.notified.emit("Added the playtest. It is saved with the project.")
    return recorded is not None
