"""Games that nothing wins, games that win themselves, and what the status claims."""

import pytest

from storyproof.editing.fixes import apply_fix
from storyproof.editing.playtests import add_playtest
from storyproof.kinds.simulation.playtest.bot_pool import play_bots
from storyproof.kinds.world.edits.adventure_starter import starter_adventure
from storyproof.kinds.world.playtest.observation import observe
from storyproof.project.folder import create_project
from storyproof.runtime.playthrough import read_playthrough
from storyproof.validation.validator import check_content
from tests.support import simulations
from tests.support.adventures import adventure, cond
from tests.support.commands import run
from tests.support.stories import codes, content_of
from tests.support.worlds import Game, lane, starter, when

GEM = {"stages": [{"doneWhen": cond("has.gem")}]}


def observed(content):
    return observe(content, 60, lambda: None).findings()


def with_playtest(content, *actions):
    playthrough = read_playthrough({"seed": "1", "actions": list(actions)}, "a test")
    return add_playtest(content, f"After {actions[0]['id']}", playthrough).apply(content)


def advance(ticks):
    return {"id": "advance", "params": {"ticks": ticks}}


@pytest.mark.parametrize(
    "raw",
    [
        adventure("@g", quests={"q": GEM}),
        lane(objectives={"rich": {"condition": when("money >= 200"), "optional": True}}),
    ],
)
def test_goals_of_which_none_wins_are_a_warning_with_a_fix(raw):
    (finding,) = check_content(content := content_of(raw))
    assert (finding.code, finding.severity) == ("nothing_wins", "warning")
    assert finding.message.startswith("Nothing wins this game")
    assert codes(apply_fix(content, finding.place, finding.fixes[0]).apply(content)) == []


def test_a_side_quest_is_fine_beside_anything_that_wins_and_a_sandbox_is_only_noted():
    assert codes(content_of(adventure("@g", quests={"side": GEM, "q": GEM | {"main": True}}))) == []
    modules = ["terrain", "adventure", "combat", "minds", "quests", "objectives"]
    objectives = {"rich": {"condition": cond("has.gem")}}
    assert codes(content_of(adventure("@g", modules=modules, quests={"q": GEM}, objectives=objectives))) == []
    for raw in (adventure("@g"), lane()):
        assert [(found.code, found.severity) for found in check_content(content_of(raw))] == [
            ("open_ended", "note")
        ]


def test_a_park_that_wins_itself_is_noted_with_a_route_that_wins():
    raw = lane(objectives={"open": {"condition": when("served.kiosk >= 1")}})
    (finding,) = observed(content_of(raw))
    assert (finding.code, finding.severity) == ("wins_itself", "note")
    assert finding.message.startswith("It is won with no move made, by Day 1, 08:")
    (action,) = read_playthrough(finding.route, "the route").actions
    assert Game(raw, finding.route["seed"]).do(action.id, **action.params).state.outcome.result == "win"


@pytest.mark.slow
def test_a_late_win_is_noted_though_a_playtest_has_already_met_the_objective():
    content = content_of(lane(objectives={"last": {"condition": when("day >= 4")}}))
    (finding,) = observed(with_playtest(content, advance(6000)))
    assert "no move made, by Day 4" in finding.message


@pytest.mark.slow
def test_a_win_that_takes_a_move_is_not_noted():
    content = content_of(lane(objectives={"hire": {"condition": when("staff >= 1")}}))
    hire = {"id": "hire", "params": {"blueprint": "waiter", "zone": "bar"}}
    assert observed(with_playtest(content, hire, advance(10))) == []


@pytest.mark.parametrize(
    ("stages", "words"), [([], "as it starts"), ([{"doneWhen": cond("tick > 400")}], "by")]
)
def test_an_adventure_that_wins_itself(stages, words):
    (finding,) = observed(content_of(adventure("@g", quests={"q": {"main": True, "stages": stages}})))
    assert finding.message.startswith(f"It is won with no move made, {words}")


def test_objectives_that_are_each_met_but_never_in_one_game():
    objectives = {
        "hire": {"condition": when("staff >= 1")},
        "save": {"condition": when("money >= 100"), "minutes": 10},
    }
    content = content_of(lane(objectives=objectives, failures={"late": {"condition": when("tick >= 20")}}))
    hire = {"id": "hire", "params": {"blueprint": "waiter", "zone": "bar"}}
    assert [finding.code for finding in observed(with_playtest(content, hire, advance(10)))] == ["never_won"]


def test_a_simulation_that_is_won_with_nothing_planned():
    content = simulations.starter({"goals": {"nest_egg": {"condition": {"value": 1}}}})
    found = play_bots(content, 8, cores=1).findings(content)
    assert [finding.severity for finding in found if finding.code == "wins_itself"] == ["note"]


@pytest.mark.parametrize(
    ("make", "unproved"),
    [
        (lambda: starter({}), "that a player cannot get stuck"),
        (lambda: starter_adventure("Test"), "that a player cannot get stuck"),
        (lambda: simulations.starter({}), "that every game can be won"),
    ],
)
@pytest.mark.slow
def test_each_starter_passes_a_strict_check_that_says_what_was_not_proved(tmp_path, make, unproved):
    create_project(tmp_path / "game", make())
    result = run("check", tmp_path / "game", "--strict")
    assert result.returncode == 0
    assert result.stdout.splitlines()[-1].endswith(f" · not proved: {unproved}.")
