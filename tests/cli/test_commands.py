import json
import subprocess
import sys

import pytest

from tests.support.commands import run
from tests.support.stories import END, go, saved, scene, story

COIN = story(
    {
        "start": scene(go("toss", "coin")),
        "coin": {
            "kind": "random",
            "transitions": [{"weight": 1, "goto": "start"}, {"weight": 1, "goto": "end"}],
        },
        "end": END,
    }
)


@pytest.mark.slow
def test_every_sample_can_be_copied_and_checked(tmp_path):
    samples = json.loads(run("samples", "--json").stdout)
    assert samples == [
        {"name": "beach-resort", "kind": "world-graph", "title": "Beach Resort"},
        {"name": "keep-warm", "kind": "story-graph", "title": "Keep Warm"},
        {"name": "millers-order", "kind": "world-graph", "title": "Miller's Order"},
        {"name": "mountain-hotel", "kind": "world-graph", "title": "Mountain Hotel"},
        {"name": "rent-is-due", "kind": "simulation", "title": "Rent Is Due"},
        {"name": "short-measure", "kind": "story-graph", "title": "Short Measure"},
        {"name": "silent-bell", "kind": "world-graph", "title": "The Silent Bell"},
    ]
    for name in (each["name"] for each in samples):
        assert run("new", tmp_path / name, "--sample", name).returncode == 0
        assert run("check", tmp_path / name, "--strict").returncode == 0


def test_a_new_project_plays(tmp_path):
    assert run("new", tmp_path / "my-tale").returncode == 0
    report = json.loads(run("check", tmp_path / "my-tale", "--json").stdout)
    assert (report["ok"], report["findings"]) == (True, [])
    game = saved({"seed": "1", "actions": ["continue"]}, tmp_path / "game.json")
    assert json.loads(run("replay", tmp_path / "my-tale", game, "--json").stdout)["status"] == "ended"


def test_check_fails_on_errors_and_when_strict_on_warnings(tmp_path):
    broken = run("check", saved(story({"start": scene(go("go", "nowhere"))}), tmp_path / "a.json"), "--json")
    (finding,) = json.loads(broken.stdout)["findings"]
    assert broken.returncode == 1
    assert (
        finding.items()
        >= {
            "tier": 1,
            "severity": "error",
            "code": "dangling_reference",
            "node": "start",
            "choice": "go",
            "file": "a.json",
            "pack": None,
        }.items()
    )
    loose = saved(story({"start": scene(go("go", "end")), "end": END, "attic": END}), tmp_path / "b.json")
    flags = [[], ["--strict"], ["--strict", "--tier", "1"]]
    assert [run("check", loose, *each).returncode for each in flags] == [0, 1, 0]


def test_replay_reports_the_first_difference_and_goes_on(tmp_path):
    file = saved(COIN, tmp_path / "coin.json")
    game = {"seed": "1", "actions": ["nope", "toss", "toss"], "rolls": [0, 1]}
    outcome = json.loads(run("replay", file, saved(game, tmp_path / "game.json"), "--json").stdout)
    assert [(step.get("rejected"), step["node"]) for step in outcome["steps"]] == [
        ("unknown_action", "start"),
        (None, "start"),
        (None, "end"),
    ]
    lines = [game | {"rolls": [1], "expect": outcome}, game | {"expect": outcome}]
    result = run(
        "replay", file, saved("\r\n".join(map(json.dumps, lines)), tmp_path / "games.jsonl"), "--json"
    )
    assert (result.returncode, len(result.stdout.splitlines())) == (1, 2)
    assert 'line 1: differs at step 2.node: expected "start", found "end"' in result.stderr


def test_import_then_export(tmp_path):
    result = run("import", saved(COIN, tmp_path / "in.json"), tmp_path / "project", "--json")
    assert json.loads(result.stdout) == {"nodes": 3, "losses": []}
    assert run("export", tmp_path / "project", tmp_path / "out.json").returncode == 0
    assert json.loads((tmp_path / "out.json").read_text()) == COIN


def test_a_broken_campaign_imports_but_neither_plays_nor_exports(tmp_path):
    file = saved(story({"start": scene(go("go", "nowhere"))}), tmp_path / "in.json")
    assert "1 error to mend" in run("import", file, tmp_path / "project").stderr
    assert run("export", tmp_path / "project", tmp_path / "out.json").returncode == 1
    assert run("replay", file, saved({"seed": "1", "actions": []}, tmp_path / "game.json")).returncode == 1
    assert not (tmp_path / "out.json").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("check missing", "missing cannot be read"),
        ("check .", "it has no campaign.json"),
        ("check cut.json --json", "cut.json, line 1: the file is cut off"),
        ("check coin.json --tier 4", "--tier"),
        ("new .", "not an empty folder"),
        ("new x --sample keep-worm", "Did you mean “keep-warm”?"),
        ("import cut.json x", "cut off"),
        ("export coin.json x.pdf", "cannot write .pdf files"),
        ("export coin.json coin.json", "project's own files"),
        ("export coin.json x/y.json", "was not saved"),
        ("replay coin.json coin.json", "the field seed"),
        ("replay coin.json roll.json", "Roll 1 is 5"),
        ("explain dangling", "no finding with the code"),
        ("frobnicate", "No such command"),
    ],
)
def test_what_cannot_be_used_gets_one_sentence_and_status_2(tmp_path, arguments, words):
    saved(COIN, tmp_path / "coin.json")
    saved('{"formatVersion": 2, "cat', tmp_path / "cut.json")
    saved({"seed": "1", "actions": ["toss"], "rolls": [5]}, tmp_path / "roll.json")
    result = run(*arguments.split(), cwd=tmp_path)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert words in result.stderr
    assert not (tmp_path / "x").exists()


def test_explain():
    assert "Tier 1 error" in run("explain", "duplicate_id").stdout


def test_a_story_cannot_steer_the_terminal(tmp_path):
    result = run("check", saved(story(strings={"idle": "\x1b]0;title\x07"}), tmp_path / "a.json"))
    assert "\\x1b]0;title\\x07" in result.stdout


def test_the_commands_never_import_qt():
    script = "import sys, storyproof.cli.main; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
