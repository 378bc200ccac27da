import json

import pytest

from tests.support.commands import run
from tests.support.stories import NOTHING_WRONG, SAMPLE, crossing, go, saved, whirl


@pytest.fixture
def project(tmp_path):
    saved(crossing(), tmp_path / "campaign.json")
    return tmp_path


def answer(*arguments):
    result = run(*arguments, "--json")
    return result.returncode, json.loads(result.stdout)


def test_check_proves_unless_told_to_stop_at_tier_2(project):
    status, report = answer("check", project)
    assert (status, report["ok"]) == (0, True)
    assert report["proof"] == NOTHING_WRONG | {
        "unreachableNodes": ["palace"],
        "deadChoices": ["gate/bribe"],
        "unattainableEndings": ["palace"],
    }
    assert [(each["tier"], each["code"], each["node"], each["choice"]) for each in report["findings"]] == [
        (3, "choice_never_available", "gate", "bribe"),
        (3, "ending_unattainable", "palace", None),
    ]
    assert answer("check", project, "--tier", 2) == (0, {"ok": True, "findings": []})
    strict = run("check", project, "--strict")
    assert strict.returncode == 1
    assert strict.stdout.endswith("2 warnings. 2 of 3 endings reachable · no dead ends · 1 dead choice.\n")


def test_a_budget_of_nothing_never_passes_for_clean():
    status, report = answer("check", SAMPLE, "--budget", 0, "--strict")
    assert (status, {each["code"] for each in report["findings"]}) == (1, {"undecided"})
    assert report["proof"]["undecided"] and report["proof"] | {"undecided": []} == NOTHING_WRONG
    assert run("check", SAMPLE, "--budget", 0).stdout.splitlines()[-1].endswith(" questions undecided.")


@pytest.mark.parametrize(
    ("node", "when", "actions", "coins"),
    [
        ("home", "", ["work", "pay"], 4),
        ("gate", "coins == 2", ["work"], 2),
        ("Gate", "coins < 1", ["walk"], 0),
    ],
)
def test_a_route_replays(project, node, when, actions, coins):
    status, route = answer("route", project, node, "--when", when)
    assert (status, route["actions"], route["shortest"]) == (0, actions, True)
    state = answer("replay", project, saved(route, project / "route.json"))[1]["state"]
    assert (state["currentNodeId"], state["variables"]["coins"]) == (node.lower(), coins)


def test_a_route_in_words_and_none(project):
    assert run("route", project, "home").stdout.splitlines()[1:] == [
        "   1. Start › “Work” (work)",
        "   2. Gate › “Pay” (pay)",
        "“Home” is entered after 2 choices; the fewest there can be.",
    ]
    status, none = answer("route", project, "palace")
    assert (status, none["proved"]) == (1, True)
    assert none["reason"].endswith("it needs coins >= 9; the most a player can have here is 4.")


def test_replay_honours_rolls_whatever_the_seed(project):
    games = [{"seed": seed, "actions": ["work"], "rolls": [roll]} for seed in "123" for roll in (0, 1)]
    lines = run("replay", project, saved(games, project / "games.json"), "--json").stdout.splitlines()
    assert [json.loads(line)["state"]["variables"]["coins"] for line in lines] == [4, 2] * 3


def test_cover_writes_playtests_that_then_catch_an_edit(project):
    assert run("test", project).stdout.startswith("There are no playtests yet, so nothing was tested.")
    status, report = answer("test", project, "--cover")
    assert (status, report["coverage"]) == (
        0,
        {
            "nodes": {"covered": 6, "total": 7, "missed": ["palace"]},
            "choices": {"covered": 4, "total": 5, "missed": ["gate/bribe"]},
        },
    )
    saved(crossing(toll=5), project / "campaign.json")
    result = run("test", project)
    assert (result.returncode, result.stdout.splitlines()) == (
        1,
        [
            "ok      coverage_01.json",
            "DIFFERS coverage_02.json: Step 1: Gate › “Pay” is locked, and was open.",
            "Not covered:",
            "        Gate › “Pay”",
            "        Gate › “Bribe”",
            "        Home",
            "        Palace",
            "2 playtests, 1 failing. Covered: 5 of 7 nodes (71%) and 3 of 5 choices (60%).",
        ],
    )
    saved("{", project / "playtests/cut.json")
    result = run("test", project)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)


def test_cover_says_why_the_rest_is_left_out(tmp_path):
    file = saved(whirl(go("quit", "end")), tmp_path / "whirl.json")
    assert run("test", file, "--cover").stdout.splitlines()[1:] == [
        "Not covered:",
        "        Start › “Spin” (always trips the settle guard)",
        "        Prize (never reached)",
        "        Wheel (never reached)",
        "1 playtest, none failing. Covered: 2 of 4 nodes (50%) and 1 of 2 choices (50%). "
        "The rest is proved to be out of any player's reach.",
    ]


def test_autoplay_is_seeded_and_follows_the_odds(project):
    first, again, other = (answer("autoplay", project, "--runs", 1600, "--seed", seed)[1] for seed in "aab")
    assert first == again and first["visits"] != other["visits"]
    assert first["endings"] == {"home": pytest.approx(100, abs=30), "away": 1600 - first["endings"]["home"]}
    assert first["visits"]["purse"] == first["achievements"]["rich"] == pytest.approx(200, abs=40)
    assert (first["runs"], first["endingsNotSeen"], first["lengths"]) == (1600, ["palace"], {"2": 1600})
    assert run("autoplay", project).stdout.endswith(
        "1,000 games entered 6 of 7 nodes. This is what was seen, not a proof.\n"
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("route . hom", "Did you mean “home”?"),
        ("route . home --when coins>", "--when, at letter"),
        ("route . home --when gold>1", "gold"),
        ("check . --budget -1", "--budget"),
        ("check . --budget nan", "--budget"),
        ("autoplay . --runs 0", "--runs"),
    ],
)
def test_what_cannot_be_used_gets_one_sentence_and_status_2(project, arguments, words):
    result = run(*arguments.split(), cwd=project)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert words in result.stderr
