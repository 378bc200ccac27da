import pytest
from PySide6.QtGui import QGuiApplication

from storyproof.runtime.playthrough import PLAYTESTS
from tests.support.stories import crossing, story

VARIABLES = "Variables in this run"


@pytest.fixture
def game(writer):
    writer.open(crossing())
    writer.press("F12")
    writer.click("Start playing")
    writer.settle()
    return writer


def notice(game):
    game.settle()
    return game.workspace.playtest.notice.text()


def here(game):
    return game.document.selection.trail.current


def set_coins(game, coins):
    game.will_answer("Set", coins)
    game.click_row(VARIABLES, "coins", column=1)


def test_a_variable_is_set_by_hand_and_the_run_is_marked(game):
    game.click("Walk")
    set_coins(game, 3)
    game.click_row(VARIABLES, "mood", column=1)
    game.choose("calm")
    assert game.rows(VARIABLES) == [
        "coins | 3 | was 0 until step 2: set by hand",
        "mood | calm | was wary until step 3: set by hand",
    ]
    assert game.rows("Timeline")[2:] == ["2. coins = 3, by hand", "3. mood = calm, by hand"]
    assert (
        notice(game) == "Hand-set state. A variable was set in the debugger, so a player may never get here."
    )
    assert game.find("Pay").isEnabled()
    game.press("F7", "F7")
    assert (notice(game), game.find("Pay").isEnabled()) == ("", False)


def test_a_run_follows_a_variables_rename(game):
    game.click("Walk")
    set_coins(game, 3)
    game.click("Data")
    game.fill("Variable name", "gold\n")
    assert "stops after" not in notice(game)
    assert game.rows(VARIABLES)[0] == "gold | 3 | was 0 until step 2: set by hand"
    game.press("Ctrl+Z")
    game.settle()
    assert game.rows("Timeline")[2:] == ["2. coins = 3, by hand"]


def test_the_keyboard_sets_a_variable_whichever_column_was_clicked(game):
    game.will_answer("Cancel")
    game.click_row(VARIABLES, "coins", column=1)
    game.will_answer("Set", 5)
    game.press("Return")
    assert game.rows(VARIABLES)[0] == "coins | 5 | was 0 until step 1: set by hand"


def test_jumping_back_branching_and_returning(game):
    game.click("Walk")
    game.click("Leave")
    game.click_row("Timeline", "0. Start → Start")
    assert (here(game), len(game.rows("Timeline"))) == ("start", 3)
    game.press("Down")
    assert here(game) == "gate"
    game.press("Up")
    game.click("Work")
    assert game.rows("Timeline") == ["0. Start → Start", "1. Work → Gate"]
    game.tab("Inspector")
    game.select("away")
    game.fill("Node name", "Exile\n")
    game.settle()
    game.click("Earlier branches")
    game.choose("Exile, after 2 steps")
    assert game.rows("Timeline") == ["0. Start → Start", "1. Walk → Gate", "2. Leave → Exile"]
    assert [len(each.events) for each in game.document.playtest.branches] == [1]


def test_digits_choose_after_a_click_in_the_timeline(game):
    game.click("Walk")
    game.click_row("Timeline", "0. Start → Start")
    game.press("2", "1", "9")
    assert here(game) == "gate"
    game.press("2")
    assert game.rows("Timeline")[1:] == ["1. Walk → Gate", "2. Leave → Away"]


def test_play_from_a_node_with_no_choice_says_where_it_went_on_to(game):
    game.select("purse")
    game.press("F6")
    assert notice(game).endswith(
        "A player has no choice at “Purse”, so the story goes straight on to “Gate”."
    )


def test_breakpoints_on_a_node_and_on_a_condition(game):
    game.click("Walk")
    game.click("Leave")
    game.select("away")
    game.press("F9")
    game.will_answer("Add", "mood == wary")
    game.click("Stop on a condition")
    assert game.rows("Breakpoints") == ["Away", "mood == wary"]
    assert game.canvas.drawing.status("away").has_breakpoint
    game.click_row("Timeline", "0. Start → Start")
    game.click("Run on to a breakpoint")
    assert notice(game) == "Breakpoint: mood == wary came true at “Gate”."
    game.click("Run on to a breakpoint")
    assert notice(game) == "Breakpoint: the story entered “Away”."
    game.tab("Inspector")
    for name in ("Exile", "EXILE"):
        game.fill("Node name", f"{name}\n")
        assert game.rows("Breakpoints") == [name, "mood == wary"]
    game.click_row("Breakpoints", "EXILE")
    game.click("Remove this breakpoint")
    assert (game.rows("Breakpoints"), notice(game)) == (["mood == wary"], "")


def test_a_route_has_a_history_and_stops_at_a_breakpoint_on_the_way(game):
    game.select("home")
    game.press("F6")
    assert (notice(game), here(game)) == ("A real route to “Home”: 2 choices.", "home")
    assert game.rows(VARIABLES)[0] == "coins | 4 | was 2 until step 1: Purse › on entering"
    game.select("purse")
    game.press("F9")
    game.select("home")
    game.press("F6")
    assert notice(game).endswith("Breakpoint: the story entered “Purse”.") and here(game) == "gate"
    game.press("F8")
    assert here(game) == "home"


def test_with_another_seed_a_run_is_no_longer_called_the_route(game):
    game.select("home")
    game.press("F6")
    assert "A real route" in notice(game)
    game.click("Seed")
    game.type("x\n")
    assert "A real route" not in notice(game)


def test_with_no_route_it_says_why_and_offers_a_hand_set_state(game):
    game.select("palace")
    game.will_answer("Cancel")
    game.press("F6")
    assert game.dialogs_read[-1].startswith("There is no such route No player reaches “Palace”.")
    assert "the most a player can have here is 4" in game.dialogs_read[-1] and here(game) == "start"
    game.select("gate")
    game.will_answer("Find a route", "coins > 4")
    game.will_answer("Start there with a hand-set state")
    game.press("Shift+F6")
    assert "Players reach “Gate”, but not like that" in game.dialogs_read[-1]
    assert notice(game) == "Hand-set state. It started at “Gate”, so a player may never get here."
    assert game.rows("Timeline") == ["0. Start → Gate"]


@pytest.mark.slow
def test_a_bug_report_lands_in_the_same_state_or_says_why_not(game):
    game.click("Walk")
    set_coins(game, 7)
    game.click("Copy as bug report")
    state = game.document.playtest.run.state.inner.snapshot()
    game.open(crossing())
    game.menu("Play", "Paste a bug report")
    assert notice(game).startswith("From a bug report. The state is the same as theirs.\nHand-set state.")
    assert game.document.playtest.run.state.inner.snapshot() == state
    game.open(story())
    game.menu("Play", "Paste a bug report")
    assert "The story has changed since" in notice(game) and "stops after 0 of its 2 steps" in notice(game)
    QGuiApplication.clipboard().setText(QGuiApplication.clipboard().text().replace("a-test", "other"))
    game.will_answer("OK")
    game.menu("Play", "Paste a bug report")
    assert game.dialogs_read[-1].endswith("This report is about another story, “other”.")


def test_one_action_covers_every_choice_and_is_one_undo(writer):
    writer.open(crossing())
    writer.tab("Saved playtests")
    writer.click("Write playtests for every choice")
    assert writer.rows("Playtests") == [f"Coverage 0{n} | As before: 2 choices" for n in (1, 2)]
    writer.settle(proved=True)
    assert (
        "4 of 5 choices (80%). The rest is proved to be out of any player's reach.\n"
        "Not covered: Gate › “Bribe” (never available), Palace (never reached)."
    ) in writer.words_in(writer.workspace.playtests)
    writer.click_row("Playtests", "Coverage 01")
    writer.click("Delete")
    assert writer.rows("Playtests") == ["Coverage 02 | 2 choices"]
    writer.press("Ctrl+Z", "Ctrl+Z")
    assert (dict(writer.content[PLAYTESTS]), writer.find_all("Playtests")) == ({}, [])
