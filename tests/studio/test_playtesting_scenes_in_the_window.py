"""Playing and debugging a story with steps, in the real window."""

import pytest
from PySide6.QtGui import QTextDocumentFragment

from storyproof.kinds.story.schema import NODES
from tests.support.inquest import inquest

VARIABLES, GATES = "Variables in this run", "Choices and dice"


@pytest.fixture
def game(writer):
    writer.open(inquest())
    writer.press("F12")
    writer.click("Start playing")
    writer.settle()
    return writer


def page(game):
    entry = game.workspace.playtest.stage.transcript.entries[-1]
    return QTextDocumentFragment.fromHtml(entry.text()).toPlainText()


def notice(game):
    game.settle()
    return game.workspace.playtest.notice.text()


def test_an_answer_is_typed_and_cues_are_shown(game):
    stage = game.workspace.playtest.stage
    assert "#music:organ" in page(game) and "stuck" not in game.words_in(stage)
    game.type("\n")
    assert stage.answer.problem.isVisible() and len(game.rows("Timeline")) == 1
    game.photograph("question")
    game.type("<b>1\n")
    assert "Sit down, <b>1." in page(game) and 'give("badge", 1)' in page(game)
    game.press("1")
    assert game.rows("Timeline")[1:] == ["1. Answered “<b>1” → Interview", "2. Press → Interview"]
    game.press("F7", "F7")
    assert game.find("Your answer").text() == ""


def test_the_debugger_shows_calls_rolls_and_gates_and_forces_any_roll(game):
    game.type("Ada\n")
    assert game.rows("Call stack") == ["Interview, called from Office"]
    for total, words in ((2, "sticks"), (9, "gives")):
        game.will_answer("Set", total)
        game.click_row(GATES, "Force another total…")
        assert game.rows(GATES)[0] == f"2d6 rolled {total} at Office" and f"The drawer {words}." in page(game)
    (other,) = (row for row in game.rows(GATES) if row.startswith("Force “"))
    game.click_row(GATES, other)
    assert other.split("“")[1].split("”")[0] in page(game) and "The drawer gives." in page(game)
    assert "“A bell tolls.” (cannot be picked now)" in game.rows(GATES)
    assert "Needs logic + 2 >= nerve (logic + 2 is 5, logic is 3, nerve is 7)" in game.rows(GATES)
    game.photograph("debugging_a_scene")
    game.click("Enough")
    assert not game.find_all("Call stack") and "Needs is_rich (is_rich is false)" in game.rows(GATES)


def test_variables_of_every_type_are_set_by_hand(game):
    def tick(_):
        game.click("key")
        game.photograph("members")
        game.click("Set")

    game.will_do(tick)
    game.click_row(VARIABLES, "bag", column=1)
    for name, value in (("name", "Pia Voss"), ("gold", 101)):
        game.will_answer("Set", value)
        game.click_row(VARIABLES, name, column=1)
    game.click_row(VARIABLES, "is_rich", column=1)
    assert game.rows("Timeline")[1:] == [
        "1. bag = [key], by hand",
        '2. name = "Pia Voss", by hand',
        "3. gold = 101, by hand",
    ]
    assert "is_rich | true | = gold > 100" in game.rows(VARIABLES)


def test_a_tester_acts_as_the_host_game_and_the_run_stays_real(game):
    game.click("Act as the host game")
    game.choose("Enter “Inn”")
    assert not game.find("Rest").isEnabled()
    game.will_answer("Set", 2)
    game.click("Act as the host game")
    game.choose("Set health…")
    assert game.rows("Timeline")[1:] == ["1. The game enters Inn → Inn", "2. health = 2, by the game"]
    assert game.find("Rest").isEnabled() and notice(game) == "" and "give(" not in page(game)
    game.photograph("hosting")


def test_running_on_answers_questions_and_stops_at_an_expression(game):
    game.will_answer("Add", "gold + count(bag) > 4")
    game.click("Stop on a condition")
    game.click("Run on to a breakpoint")
    assert notice(game) == "Breakpoint: gold + count(bag) > 4 came true at “Office”."


@pytest.mark.parametrize(
    ("place", "words"),
    [
        (NODES.place("interview", "steps", 1, "choices", 0, "steps", 0), "I saw a boat."),
        (NODES.place("office", "steps", 5, "otherwise", 0), "The drawer sticks."),
        (NODES.place("office", "steps", 8), "That will do."),
        (NODES.place("inn", "steps", 1), "The inn."),
    ],
)
@pytest.mark.slow
def test_play_from_a_line_inside_a_scene_or_a_call(game, place, words):
    game.document.playtest.play_from_place(place)
    assert notice(game).startswith("A real route to") and words in page(game)
    assert not game.document.playtest.run.is_hand_set


def test_play_from_a_line_that_no_player_reaches_says_why(game):
    game.will_answer("Cancel")
    game.document.playtest.play_from_place(NODES.place("interview", "steps", 1, "choices", 1, "steps", 0))
    assert game.dialogs_read[-1].startswith("There is no such route")
