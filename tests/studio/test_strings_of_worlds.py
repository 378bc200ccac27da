import pytest

from storyproof.model.content import STRINGS
from storyproof.project.samples import find_sample


@pytest.mark.slow
def test_the_narrator_is_reworded_and_the_line_shown_in_a_pack(writer):
    writer.window.files.open_sample(find_sample("silent-bell"))
    writer.settle()
    writer.press("Ctrl+2")
    writer.workspace.document.selection.reveal(STRINGS.place("engine.told.took"))
    writer.fill("In your words", "You pocket {item}.")
    assert "This line has no {item}." in writer.words_in(writer.window)
    writer.fill("In your words", "You pocket {thing}.")
    assert writer.content[STRINGS]["engine.told.took"] == "You pocket {thing}."
    writer.fill("In your words", "")
    assert "engine.told.took" not in writer.content[STRINGS]

    writer.press("Ctrl+3")
    writer.go_to_line("zones.burrow.description")
    writer.press("Ctrl+G")
    session = writer.document.playtest
    writer.qtbot.waitUntil(lambda: session.frame is not None, timeout=60_000)
    assert session.packs == ("dead-air",) and session.frame.playthrough.actions


@pytest.mark.slow
def test_an_events_outcome_is_played_to_and_in_sight(writer):
    writer.window.files.open_sample(find_sample("rent-is-due"))
    writer.window.resize(1200, 700)
    writer.settle()
    writer.press("Ctrl+3")
    writer.go_to_line("event.wallet.keep.text")
    words = writer.view_state.entry.text
    writer.press("Ctrl+G")
    writer.settle()
    page = writer.find("The week's report")
    assert words in page.toPlainText()
    end = page.textCursor()
    end.movePosition(end.MoveOperation.End)
    assert page.verticalScrollBar().maximum() > 0
    assert page.viewport().rect().contains(page.cursorRect(end).center())
