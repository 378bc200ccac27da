"""The sample, the frozen format, the commands and the bots' processes."""

import json
import re
import threading
from contextlib import closing

import psutil
import pytest

from storyproof.kinds.simulation import schema
from storyproof.kinds.simulation.actions import ACTIONS
from storyproof.kinds.simulation.messages import REFUSALS, VERBS
from storyproof.kinds.simulation.playtest.bot_pool import play_bots
from storyproof.kinds.simulation.tasks import measure_balance
from storyproof.kinds.simulation.vocabulary import DIALECT, PREFIXES
from storyproof.model.records import Record, fields_of
from storyproof.project.folder import open_project
from storyproof.runtime.playthrough import PLAYTESTS
from storyproof.workers.client import Worker
from storyproof.workers.tasks import tier_3
from tests.support.commands import run
from tests.support.simulations import SAMPLE, life, starter, when
from tests.support.stories import ROOT, content_of, text_of

FROZEN = ROOT / "tests/fixtures/formats/simulation-1"


def test_the_sample_is_won_and_lost_in_both_packs():
    playtests = open_project(SAMPLE).content[PLAYTESTS].values()
    ends = {
        (each.packs, each.expect["state"]["outcome"] == "won")
        for file in playtests
        for each in file.playthroughs
    }
    assert ends == {((), True), ((), False), (("bg",), True), (("bg",), False)}
    assert run("test", SAMPLE).stdout.endswith("4 playtests, none failing.\n")


@pytest.mark.parametrize("packs", [(), ("--pack", "bg")])
@pytest.mark.slow
def test_the_sample_passes_a_strict_check(packs):
    result = run("check", SAMPLE, "--strict", "--budget", 600, *packs)
    assert (result.returncode, "Observed in 200 games" in result.stdout) == (0, True)


def test_care_wins_and_carelessness_loses_in_both_packs():
    styles = ("--style", "random", "--style", "goal_seeking")
    result = json.loads(run("autoplay", SAMPLE, "--runs", 20, *styles, "--against", "bg", "--json").stdout)
    for each in (result, result["against"]):
        careless, careful = each["styles"].values()
        assert (each["runs"], sum(each["endings"].values()), careless["winRate"]) == (20, 20, 0)
        assert careful["byWeek"]["won"][-1] == careful["winRate"] >= 0.5
        assert len(careful["byWeek"]["needs"]["food"]) == 52
    assert {"style": "random", "figure": "won", "first": 0, "second": 0} in result["comparison"]


def test_the_frozen_example_reads_writes_and_replays_as_it_did():
    content = open_project(FROZEN).content
    assert json.loads(text_of(content)) == json.loads((FROZEN / "campaign.json").read_text("utf-8"))
    assert run("test", FROZEN).stdout.endswith("2 playtests, none failing.\n")


def test_a_simulation_is_exported_imported_and_kept_from_other_kinds_commands(tmp_path):
    run("export", FROZEN, tmp_path / "out.json")
    assert "a simulation of 20 weeks" in run("import", tmp_path / "out.json", tmp_path / "in").stdout
    assert text_of(open_project(tmp_path / "in").content) == text_of(open_project(FROZEN).content)
    for command in (("route", FROZEN, "x"), ("simulate", FROZEN, "--ticks", 1)):
        result = run(*command)
        assert (result.returncode, "is a simulation" in result.stderr) == (2, True)


def children():
    return {each.pid for each in psutil.Process().children(recursive=True)}


def test_the_number_of_cores_changes_nothing(monkeypatch):
    content, before, helped, call = starter({}), children(), threading.Event(), Worker.call

    def watched(*arguments):
        if (tally := call(*arguments)).runs:
            helped.set()
        return tally

    monkeypatch.setattr(Worker, "call", watched)
    # This process holds back until the other has played its first batch.
    shared = play_bots(content, 300, cores=2, progress=lambda *_: helped.wait(60))
    assert shared == play_bots(content, 300, cores=1)
    assert helped.is_set() and children() <= before


def test_cancelling_leaves_no_process():
    before, seen = children(), set()

    def cancel(*_):
        seen.update(children() - before)
        if seen:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play_bots(starter({}), 100_000, cores=3, progress=cancel)
    assert children() <= before


def test_a_worker_plays_and_says_when_its_time_ran_out():
    content = starter({})
    with closing(Worker()) as worker:
        balance = worker.call(content, measure_balance(8, "1"))
        report = worker.call(content, tier_3(0))
    assert balance.example(content, "goal_seeking", "won").actions
    assert ([each.code for each in report.findings], report.summary) == (
        ["undecided"],
        "Not fully observed · not proved: that every game can be won",
    )


def test_every_field_action_and_refusal_is_documented():
    words = set(
        re.findall(r"\w+(?:\.\w+)?|\w+", text := (ROOT / "docs/worlds/simulations.md").read_text("utf-8"))
    )
    records = [each for each in vars(schema).values() if isinstance(each, type) and issubclass(each, Record)]
    fields = {name for each in records for name in fields_of(each).values()}
    wanted = {*fields, *schema.TABLES, *ACTIONS, *VERBS, *REFUSALS, *PREFIXES, *DIALECT.bare_fields}
    assert wanted - words - set(re.findall(r"\w+", text)) == set()


@pytest.mark.parametrize("goal", ["job.admiral and home.castle", "item.medal and money > 9000", "pardoned"])
def test_the_goal_seeker_works_back_through_the_requirements_of_any_game(goal):
    raw = life(
        weeks=40,
        needs={"rum": {"drift": -20}},
        attributes={"nerve": {}},
        flags={"pardoned": {}},
        homes={"castle": {"rent": 400, "price": 900, "requires": when("wage >= 500")}},
        jobs={
            "clerk": {"wage": 150},
            "mate": {
                "wage": 120,
                "requires": when("course.knots"),
                "promotion": {"job": "admiral", "weeks": 3},
            },
            "admiral": {"wage": 500, "vacancy": 0, "requires": when("nerve >= 20")},
        },
        courses={"knots": {"fee": 40, "lessons": 4, "requires": when("item.rope")}},
        items={"rope": {"price": 200}, "medal": {"price": 500, "requires": when("nerve > 30")}},
        activities={
            "drink": {"price": 20, "effects": {"stats": {"rum": 15}}},
            "climb": {"effects": {"stats": {"nerve": 3}}},
        },
        events={
            "trial": {
                "when": when("nerve > 10"),
                "answers": [{"id": "flee"}, {"id": "plead", "effects": {"setFlags": ["pardoned"]}}],
            }
        },
        goals={"it": {"condition": when(goal)}},
        failures={"dry": {"condition": when("rum == 0")}},
    )
    assert play_bots(content_of(raw), 5, styles=["goal_seeking"]).total.win_rate == 1
