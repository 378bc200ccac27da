"""Bringing a draft into the open story, and taking its comments out to a proofreader."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from storyproof.kinds.story.schema import CAST, NODES
from storyproof.model.content import STRINGS
from storyproof.model.patch import Patch
from tests.support.stories import crossing, saved

DRAFT = (
    "# Office\n\nOkoro: Sit *down*. <!-- Ruder? -->\n\nWarning: wet <b>paint</b>.\n\n"
    "# Quay\n\nOKORO: Go. ![Map](a.png)"
)


@pytest.fixture
def desk(writer):
    writer.open(crossing())
    writer.canvas.setFocus()
    yield writer
    QApplication.clipboard().clear()


def test_pasted_text_is_previewed_and_added_as_one_edit(desk):
    def untick(_):
        assert desk.rows("Speakers") == ["Okoro | 2 | ", "Warning | 1 | "]
        assert desk.rows("Scenes") == [
            "Office",
            "Okoro: Sit down.",
            "Warning: wet paint.",
            "Quay",
            "Okoro: Go.",
        ]
        assert "“Map” is left out" in desk.find("Not carried over").toPlainText()
        desk.click_row("Speakers", "Warning")
        desk.type(" ")
        desk.click("Add to the story")

    before = desk.content
    QApplication.clipboard().setText(DRAFT)
    desk.will_answer("Cancel")
    desk.press("Ctrl+V")
    assert desk.content is before
    desk.will_do(untick)
    desk.press("Ctrl+V")
    assert list(desk.content[CAST]) == ["okoro"] and desk.document.selection.nodes == {"office", "quay"}
    assert {"Sit *down*.", "Warning: wet **paint**."} <= set(desk.content[STRINGS].values())
    assert desk.canvas.rect().contains(desk.card("office").toPoint())
    desk.press("Ctrl+Z")
    assert not Patch.between(before, desk.content)


def test_pasted_rich_text_keeps_its_headings_and_emphasis(desk):
    data = QMimeData()
    data.setText("Office\nOkoro: 🙂 Sit down_[1].")
    data.setHtml(
        "<h2>Office</h2><p><b>Okoro:</b> 🙂 Sit <span style='font-style:italic'>down</span>_[1].</p>"
    )
    QApplication.clipboard().setMimeData(data)
    desk.will_answer("Add to the story")
    desk.press("Ctrl+V")
    (line,) = desk.content[NODES]["office"].steps
    assert (line.speaker, desk.content[STRINGS][line.text_key]) == ("okoro", "🙂 Sit *down*_[1].")


def test_a_dropped_draft_joins_the_story_and_a_bad_one_says_why(desk, tmp_path):
    def drop(file):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(file)])
        buttons, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        desk.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, buttons, keys))

    document = desk.document
    desk.will_answer("OK")
    drop(saved("No archive.", tmp_path / "bad.docx"))
    desk.qtbot.waitUntil(lambda: bool(desk.dialogs_read))
    assert "bad.docx: this is not a Word file" in desk.dialogs_read[-1]
    desk.will_answer("Add to the story")
    drop(saved(DRAFT, tmp_path / "draft.md"))
    desk.qtbot.waitUntil(lambda: "quay" in desk.content[NODES])
    assert desk.document is document


def test_an_imported_drafts_comments_go_into_the_script_if_asked(desk, tmp_path):
    def give_to_okoro(_):
        desk.pick("Warning becomes", "Okoro")
        desk.click("Add to the story")

    for answer in (lambda _: desk.click("Add to the story"), give_to_okoro):
        desk.will_pick_file(saved(DRAFT, tmp_path / "draft.md"))
        desk.will_do(answer)
        desk.menu("File", "Import a draft…")
    assert [step.speaker for step in desk.content[NODES]["office_2"].steps] == ["okoro", "okoro"]
    for answer, count in (("Include them", 2), ("Leave them out", 0)):
        desk.will_pick_file(file := tmp_path / f"{count}.txt")
        desk.will_answer(answer)
        desk.menu("File", "Export a script for proofreading…")
        assert file.read_text("utf-8").count("// Ruder?") == count


@pytest.mark.slow
def test_a_story_goes_out_as_text_and_opens_again(desk, tmp_path):
    before = desk.content
    desk.will_pick_file(tmp_path / "tale.story")
    desk.menu("File", "Export…")
    desk.will_pick_file(tmp_path / "tale.story")
    desk.menu("File", "Open…")
    assert desk.document.project is None and desk.content[NODES] == before[NODES]
