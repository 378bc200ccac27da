"""The sample, the frozen format, the commands and the bots' processes."""

import json
import re
import time
from contextlib import closing

import psutil
import pytest

from storyproof.core.playthrough import PLAYTESTS
from storyproof.core.records import Record, fields_of
from storyproof.kinds.simulation import schema
from storyproof.kinds.simulation.actions import ACTIONS
from storyproof.kinds.simulation.messages import REFUSALS, VERBS
from storyproof.kinds.simulation.vocabulary import DIALECT, PREFIXES
from storyproof.project.folder import open_project
from storyproof.workers.bots import play_bots
from storyproof.workers.client import Worker
from tests.support.commands import run
from tests.support.simulations import SAMPLE, starter
from tests.support.stories import ROOT, text_of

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


def test_the_number_of_cores_changes_nothing():
    content, before, helped = starter({}), children(), []

    def dawdle(*_):
        """Leaves the other process time to start and take its share."""
        others = [psutil.Process(pid) for pid in children() - before]
        deadline = time.monotonic() + 60
        while not helped and time.monotonic() < deadline:
            others = others or [psutil.Process(pid) for pid in children() - before]
            spent = [sum(each.cpu_times()[:2]) for each in others]
            time.sleep(0.5)
            if others and spent == [sum(each.cpu_times()[:2]) for each in others]:
                helped.append(spent)

    assert play_bots(content, 90, cores=2, progress=dawdle) == play_bots(content, 90, cores=1)
    assert helped and children() <= before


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
        balance = worker.call(content, "balance", 8, "1")
        report = worker.call(content, "prove", 0)
    assert balance.example(content, "goal_seeking", "won").actions
    assert ([each.code for each in report.findings], report.summary) == (["undecided"], "Not fully observed")


def test_every_field_action_and_refusal_is_documented():
    words = set(re.findall(r"\w+(?:\.\w+)?|\w+", text := (ROOT / "docs/simulations.md").read_text("utf-8")))
    records = [each for each in vars(schema).values() if isinstance(each, type) and issubclass(each, Record)]
    fields = {name for each in records for name in fields_of(each).values()}
    wanted = {*fields, *schema.TABLES, *ACTIONS, *VERBS, *REFUSALS, *PREFIXES, *DIALECT.bare_fields}
    assert wanted - words - set(re.findall(r"\w+", text)) == set()
