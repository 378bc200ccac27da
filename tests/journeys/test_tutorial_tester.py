"""The steps of docs/testing/tutorial.md."""

import pytest
from PySide6.QtGui import QGuiApplication

ASK = "Ask why she lived so far from her sister"


@pytest.mark.slow
def test_the_testers_tutorial(writer):
    def playtest():
        writer.settle()
        return writer.words_in(writer.workspace.playtest)

    writer.click("Keep Warm")
    assert writer.proof() == "All 7 endings reachable · no dead ends"

    writer.press("Ctrl+F")
    writer.type("Irma's windowsill\n")
    writer.will_answer("Find a route", "goodwill < 2")
    writer.press("Shift+F6")
    assert "A real route to “Irma's windowsill” with goodwill < 2: 12 choices." in playtest()

    writer.press("F12")
    assert writer.rows("Choices and dice")[2:4] == [f"Locked: {ASK}", "Needs goodwill >= 2 (goodwill is 1)"]
    writer.photograph("tutorial-tester-1")

    writer.click_row("Timeline", "9. Leave it sealed → Who stays?")
    writer.click_row("Choices and dice", "Force Soft drift (1 in 3)")
    assert writer.rows("Choices and dice")[1:3] == ["Soft drift (1 in 3)", "Force Snow slide (2 in 3)"]
    writer.photograph("tutorial-tester-2")
    for choice in ("Leave Pia in charge", "Hope for the best", "Sit with Irma", ASK):
        writer.click(choice)

    writer.will_answer("Add playtest", "Irma opens up")
    writer.menu("Play", "Save as a playtest…")
    writer.press("Ctrl+T")
    assert "Irma opens up | As before: 13 choices" in writer.rows("Playtests")

    writer.click("Stop playing")
    writer.press("Ctrl+F")
    writer.type("Irma's windowsill\n")
    writer.tab("Inspector")
    writer.fill("Needs", "goodwill >= 20")
    assert writer.proof().endswith("1 dead choice")
    assert writer.problems() == ["choice_never_available", "passage_never_shown", "achievement_unattainable"]
    writer.tab("Problems")
    writer.click_problem("choice_never_available")
    assert "the most a player can have here is 5" in writer.words_in(writer.workspace.problems)
    writer.photograph("tutorial-tester-3")

    writer.press("Ctrl+T")
    difference = f"Step 12: Irma's windowsill › “{ASK}” is locked, and was open."
    assert f"Irma opens up | {difference}" in writer.rows("Playtests")
    writer.click_row("Playtests", "Irma opens up")
    writer.click("Open")
    assert "The run stops after 12 of its 13 steps." in playtest()
    writer.photograph("tutorial-tester-4")

    writer.menu("Play", "Copy as bug report")
    assert "At “Irma's windowsill”, after 12 choices" in QGuiApplication.clipboard().text()
    writer.click("Stop playing")
    writer.menu("Play", "Paste a bug report")
    assert "From a bug report. The state is the same as theirs." in playtest()

    writer.press("Ctrl+Z", "Ctrl+T")
    assert "Irma opens up | As before: 13 choices" in writer.rows("Playtests")

    writer.will_answer("Discard changes")
    writer.menu("File", "Close project")
    writer.click("The Silent Bell")
    writer.settle()
    writer.tab("Script")
    writer.pick("Speed of the script", "Max")
    writer.press("F7")
    status = writer.find("How the script stands")
    writer.qtbot.waitUntil(lambda: status.text() == "The script ran to its end.", timeout=60_000)
    assert "The game is won." in writer.words_in(writer.workspace.adventure)
