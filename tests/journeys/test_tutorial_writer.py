"""The steps of docs/writing/tutorial.md."""

import pytest

import storyproof
from storyproof.kinds.story.schema import NODES
from tests.support.stories import CLEAN


def retype(writer, old, new):
    writer.click_line(old)
    after = writer.editor.row.text.partition(old)[2]
    writer.press(*["Left"] * len(after), *["Shift+Left"] * len(old))
    writer.type(new)


@pytest.mark.slow
def test_the_writers_tutorial(scriptwriter, tmp_path):
    writer = scriptwriter
    writer.window.resize(1366, 860)
    writer.will_answer("Start writing", "The Toll")
    writer.click("New story")
    writer.settle()

    writer.type("A troll guards the bridge.")
    for choice in ("-> Search the ditch => Ditch", "-> Pay the troll => Far bank"):
        writer.type(f"\n{choice}")
        writer.press("Ctrl+.")
        writer.settle()
    assert sorted(writer.content[NODES]) == ["ditch", "far_bank", "start", "the_end"]
    retype(writer, "Continue", "Swim for it")

    writer.click_line("Pay the troll")
    writer.press("Ctrl+R")
    writer.type("coins >= 3: He wants three coins.")
    assert "undeclared_variable" in writer.problems()
    writer.press("Ctrl+9")
    writer.photograph("tutorial-writer-1")
    writer.click("Declare “coins”")

    writer.press("Ctrl+Return")
    writer.type("Two coins glint in the mud.\n-> Pocket them [~ coins = 2] => Start")

    writer.press("Ctrl+Return")
    writer.type("He counts them twice, and lets you by.\n@end [win]")
    writer.select("the_end")
    retype(writer, "And here it ends, for now.", "The river is quicker than you are.")
    writer.click_line("@end")
    writer.type(" [loss]")

    assert writer.proof() == "1 of 2 endings reachable · no dead ends · 1 dead choice"
    writer.click_problem("choice_never_available")
    assert "the most a player can have here is 2" in writer.words_in(writer.workspace.problems)
    writer.press("Ctrl+9")
    writer.photograph("tutorial-writer-2")
    retype(writer, "3: He wants three", "2: He wants two")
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
