"""The steps of docs/writing/tutorial.md."""

import pytest

import storyproof
from storyproof.kinds.story.schema import NODES
from tests.support.stories import CLEAN


@pytest.mark.slow
def test_the_writers_tutorial(writer, tmp_path):
    writer.window.resize(1366, 860)
    writer.will_answer("Start writing", "The Toll")
    writer.click("New story")
    writer.settle()

    writer.type("A troll guards the bridge. [[Search the ditch->Ditch]] [[Pay the troll->Far bank]]")
    assert sorted(writer.content[NODES]) == ["ditch", "far_bank", "start", "the_end"]
    writer.fill("Choice", "Swim for it")

    writer.click("Needs", index=-1)
    writer.type("coins >= 3")
    writer.fill("Reason", "He wants three coins.")
    assert "undeclared_variable" in writer.problems()
    writer.press("Ctrl+9")
    writer.photograph("tutorial-writer-1")
    writer.click_problem("undeclared_variable", fix=True)

    writer.press("Ctrl+Return")
    writer.type("Two coins glint in the mud. [[Pocket them->Start]]")
    writer.press("Ctrl+Shift+F")
    writer.type("coins = 2")

    writer.press("Ctrl+Return")
    writer.type("He counts them twice, and lets you by.")
    writer.press("Ctrl+E", "Ctrl+E")
    writer.select("the_end")
    writer.fill("Text", "The river is quicker than you are.")
    writer.pick("Outcome", "A loss")

    assert writer.proof() == "1 of 2 endings reachable · no dead ends · 1 dead choice"
    writer.click_problem("choice_never_available")
    assert "the most a player can have here is 2" in writer.words_in(writer.workspace.problems)
    writer.press("Ctrl+9")
    writer.photograph("tutorial-writer-2")
    writer.fill("Needs", "coins >= 2")
    writer.fill("Reason", "He wants two coins.")
    writer.click_problem("unmarked_loop", fix=True)
    assert writer.problems() == []
    assert writer.proof() == "Both endings reachable · no dead ends"

    writer.press("F5")
    writer.settle()
    assert not writer.find("Pay the troll").isEnabled()
    assert "He wants two coins." in writer.words_in(writer.workspace.playtest)
    for choice in ("Search the ditch", "Pocket them", "Pay the troll"):
        writer.click(choice)
    assert "A win, after 3 choices." in writer.words_in(writer.workspace.playtest)
    writer.press("Ctrl+9")
    writer.photograph("tutorial-writer-3")
    writer.press("Ctrl+F5")
    writer.click("Swim for it")
    assert "A loss, after 1 choice." in writer.words_in(writer.workspace.playtest)

    writer.will_answer("Save", "the-toll", tmp_path)
    writer.press("Ctrl+S")
    assert storyproof.check(tmp_path / "the-toll") == CLEAN
    writer.will_pick_file(tmp_path / "to-share")
    writer.menu("File", "Export a web page…")
    assert "He wants two coins." in (tmp_path / "to-share.html").read_text(encoding="utf-8")
