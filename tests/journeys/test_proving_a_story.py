import json

import pytest

from tests.support.commands import run
from tests.support.stories import crossing


@pytest.mark.slow
def test_from_a_dead_gate_to_a_playtest_that_guards_it(writer):
    def playtest():
        writer.settle()
        return writer.words_in(writer.workspace.playtest)

    # The proof finds a gate that nobody can pass.
    writer.open(crossing())
    assert writer.proof() == "2 of 3 endings reachable · no dead ends · 1 dead choice"
    assert writer.canvas.drawing.status("palace").is_unreached
    writer.click_problem("choice_never_available")
    assert "the most a player can have here is 4" in writer.words_in(writer.workspace.problems)
    assert writer.window.focusWidget().text() == "coins >= 9"
    writer.press("Ctrl+A")
    writer.type("coins >= 4")
    assert writer.proof() == "All 3 endings reachable · no dead ends"
    assert (writer.problems(), writer.canvas.drawing.statuses) == ([], {})

    # Straight to the gate, in a state that a player can be in.
    writer.select("gate")
    writer.will_answer("Find a route", "coins == 2")
    writer.press("Shift+F6")
    assert "A real route to “Gate” with coins == 2: 1 choice." in playtest()
    writer.click("Open the debugger")
    assert writer.rows("Variables in this run") == [
        "coins | 2 | was 0 until step 1: Start › “Work”",
        "mood | calm | as it began",
    ]
    assert writer.rows("Choices and dice") == [
        "Rolled at Dice",
        "Force Purse (1 in 4)",
        "Gate (3 in 4)",
        "Locked: Pay",
        "Needs coins >= 3 (coins is 2)",
        "Needs mood == calm (mood is calm)",
        "Hidden: Bribe",
        "Show if coins >= 4 (coins is 2)",
        "Open: Leave",
    ]

    # Better luck, and the run is kept.
    writer.click_row("Choices and dice", "Force Purse (1 in 4)")
    assert "Label: <b>4</b>" in playtest() and "Hand-set" not in playtest()
    writer.click("Bribe")
    assert writer.rows("Timeline") == ["0. Start → Start", "1. Work → Gate", "2. Bribe → Palace"]
    writer.will_answer("Add playtest", "Lucky bribe")
    writer.click("Save as a playtest")
    writer.click("Replay all")
    assert writer.rows("Playtests") == ["Lucky bribe | As before: 2 choices"]
    summary = "1 playtest, none failing. Covered: 5 of 7 nodes (71%) and 2 of 5 choices (40%)."
    assert summary in writer.words_in(writer.workspace.playtests)

    # An edit breaks it.
    writer.click("Stop playing")
    writer.tab("Inspector")
    writer.select("gate")
    writer.fill("Needs", "coins >= 5")
    assert writer.rows("Playtests") == ["Lucky bribe | 2 choices"]
    writer.press("Ctrl+T")
    difference = "Step 1: Gate › “Pay” is locked, and was open."
    assert writer.rows("Playtests") == [f"Lucky bribe | {difference}"]
    writer.click("Open")
    assert difference in playtest() and not writer.find("Pay").isEnabled()
    writer.press("Ctrl+S")
    result = run("test", writer.folder / "story.json", "--json")
    assert (result.returncode, json.loads(result.stdout)["playtests"]) == (
        1,
        [{"file": "lucky_bribe.json", "ok": False, "step": 1, "difference": difference}],
    )

    # The edit was meant.
    writer.click("Accept")
    assert writer.rows("Playtests") == ["Lucky bribe | As before: 2 choices"]
    writer.press("Ctrl+S")
    assert run("test", writer.folder / "story.json").returncode == 0

    # How it plays at random.
    writer.menu("Play", "Autoplay")
    games = json.loads(run("autoplay", writer.folder / "story.json", "--runs", 2000, "--json").stdout)
    endings = games["endings"]
    assert writer.find("Endings").accessibleDescription() == (
        f"Away (loss): {endings['away']}, Palace: {endings['palace']}, Home (win): 0"
    )
    assert writer.canvas.drawing.heat == {key: count / 2000 for key, count in games["visits"].items()}
