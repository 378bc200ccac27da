from PySide6.QtCore import QPointF

import storyproof
from storyproof.kinds.story.schema import NODES
from tests.support.stories import CLEAN


def test_from_new_to_an_ending_and_back(writer, tmp_path):
    writer.will_answer("Start writing", "The Toll")
    writer.click("New story")
    writer.settle()

    # A branch, by typing links.
    writer.fill("Text", "A troll guards the bridge. [[Pay the troll->Far Bank]] [[Search the ditch->ditch]]")
    assert sorted(writer.content[NODES]) == ["ditch", "far_bank", "start", "the_end"]
    assert writer.find("Text").text() == "A troll guards the bridge."

    # A gate, on a variable that is not declared yet.
    writer.click("Needs", index=1)
    writer.type("coins >= 3")
    writer.fill("Reason", "He wants three coins.")
    assert "undeclared_variable" in writer.problems()
    writer.press("F5")
    assert "1 error" in writer.words_in(writer.workspace.playtest)
    writer.click_problem("undeclared_variable", fix=True)
    assert "undeclared_variable" not in writer.problems()

    # A loop back, by dragging, with an effect on it.
    writer.tab("Inspector")
    writer.select("ditch")
    writer.fill("Text", "Something glints.")
    writer.press("Ctrl+9")
    writer.drag(writer.port("ditch", 0), writer.card("start"))
    writer.fill("Choice", "Pocket it")
    writer.click("Effects")
    writer.type("coins += 3")

    # A new ending, by dropping a link on empty space.
    writer.select("far_bank")
    writer.fill("Text", "He lets you by.")
    writer.drag(writer.port("far_bank", 0), writer.port("far_bank", 0) + QPointF(90, 0))
    writer.type("Home\nYou are *home*.")
    writer.pick("Kind of node", "Ending")
    writer.pick("Outcome", "A win")
    writer.click_problem("unmarked_loop", fix=True)
    assert writer.problems() == []

    writer.click("Play")
    writer.settle()
    assert not writer.find("Pay the troll").isEnabled()
    assert "He wants three coins." in writer.words_in(writer.workspace.playtest)
    for choice in ("Search the ditch", "Pocket it", "Pay the troll", "Continue"):
        writer.click(choice)
    assert "You are <i>home</i>." in writer.words_in(writer.workspace.playtest)
    assert "A win, after 4 choices." in writer.words_in(writer.workspace.playtest)

    written = writer.content
    writer.will_answer("Save", "toll", tmp_path)
    writer.press("Ctrl+S")
    assert not writer.window.isWindowModified()
    writer.press("Ctrl+W")
    writer.click("The Toll")
    writer.settle()
    assert writer.content == written
    assert writer.content is not written
    assert storyproof.check(tmp_path / "toll") == CLEAN
