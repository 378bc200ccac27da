"""A broken game fails its check, and an export says what it ships with."""

import json
import shutil

import pytest

import storyproof
from storyproof.project.folder import open_project
from storyproof.project.samples import list_samples
from tests.support.commands import run
from tests.support.packs import fare, ferry, project_with
from tests.support.slow import slow_where
from tests.support.stories import END, FIXTURES, crossing, endless_count, flag, go, saved, scene, story

LOCKED = {"key": flag()}
TRAPPED = {
    "dead_end": story(
        {
            "start": scene(go("in", "cell"), go("out", "end")),
            "cell": scene(go("open", "end", needs="key")),
            "end": END,
        },
        LOCKED,
    ),
    "soft_lock": story(
        {
            "start": scene(go("in", "cell"), go("out", "end")),
            "cell": scene(go("pace", "yard"), go("open", "end", needs="key")),
            "yard": scene(go("back", "cell")),
            "end": END,
        },
        LOCKED,
    ),
    "unwinnable": story(
        {
            "start": scene(go("in", "cell", needs="key"), go("out", "end")),
            "cell": {"kind": "ending", "endingId": "won", "outcome": "win"},
            "end": END,
        },
        LOCKED,
    ),
}


def severities(path, code):
    return [found["severity"] for found in storyproof.check(path)["findings"] if found["code"] == code]


@pytest.mark.parametrize("code", TRAPPED)
@pytest.mark.slow
def test_a_proved_trap_fails_the_check_until_it_is_marked(tmp_path, code):
    file = saved(TRAPPED[code], tmp_path / "tale.json")
    failed = run("check", file)
    assert failed.returncode == 1 and "--intend cell" in failed.stdout
    assert not storyproof.check(file)["ok"]
    assert "It ships with this, at Cell:" in run("export", file, tmp_path / "tale.html").stdout
    assert run("check", file, "--intend", "start").returncode == 2
    assert run("check", file, "--intend", "cell").returncode == 0
    assert (run("check", file).returncode, severities(file, code)) == (0, ["note"])
    assert "ships with" not in run("export", file, tmp_path / "tale.html").stdout


def test_a_mark_does_not_cover_a_lock_that_comes_later(tmp_path):
    raw = json.loads(json.dumps(TRAPPED["soft_lock"]))
    assert run("check", file := saved(raw, tmp_path / "tale.json"), "--intend", "cell").returncode == 0
    nodes = raw["campaign"]["content"]["nodes"]
    nodes["cellar"] = nodes["yard"] | {"id": "cellar"}
    nodes["yard"]["choices"] = [*nodes["yard"]["choices"], go("down", "cellar", labelKey="start")]
    assert run("check", saved(raw, file)).returncode == 1
    assert severities(file, "soft_lock") == ["warning", "note"]


def test_a_marked_stop_passes_a_strict_check(tmp_path):
    raw = story({"start": scene(go("in", "soon"), go("out", "end")), "soon": scene(), "end": END})
    assert run("check", saved(raw, tmp_path / "tale.json"), "--strict", "--intend", "soon").returncode == 0
    assert json.loads((tmp_path / "tale.editor.json").read_text())["formatVersion"] == 2


def test_the_frozen_editor_file_keeps_its_marks():
    assert open_project(FIXTURES / "formats/editor-2").editor_problem is None
    assert severities(FIXTURES / "formats/editor-2", "dead_end") == ["note"]


def test_every_packs_lines_are_checked(tmp_path):
    broken = {"quay": {"text": "Имаш {gold} монети.", "state": "translated"}}
    result = storyproof.check(project_with(tmp_path / "tale", ferry(), {"bg": {"strings": broken}}))
    assert not result["ok"]
    assert {(found["pack"], found["severity"]) for found in result["findings"]} == {
        ("bg", "error"),
        ("bg", "warning"),
    }


def test_a_trap_that_only_a_reskin_has_is_found(tmp_path):
    records = fare(9)
    records["nodes"]["quay"]["choices"].pop()
    project = project_with(
        tmp_path / "tale", ferry(), {"dear": {"locale": "en", "isReskin": True, "records": records}}
    )
    result = storyproof.check(project)
    assert not result["ok"]
    assert ("dear", "dead_end") in {(found["pack"], found["code"]) for found in result["findings"]}
    assert "at dear › Quay: A player can stand here" in run("export", project, tmp_path / "a.html").stdout


def test_testing_nothing_fails(tmp_path):
    file = saved(crossing(), tmp_path / "tale.json")
    assert (run("test", file).returncode, json.loads(run("test", file, "--json").stdout)["ok"]) == (1, False)
    assert (run("test", file, "--cover").returncode, run("test", file).returncode) == (0, 0)


@pytest.mark.parametrize(
    "sample",
    slow_where(lambda sample: sample.kind == "world-graph", list_samples()),
    ids=lambda sample: sample.name,
)
def test_every_sample_has_playtests_that_pass(sample):
    assert run("test", sample.folder).returncode == 0


@pytest.mark.parametrize("extension", [".json", ".html", ".twee"])
def test_every_export_says_that_logic_is_missing(tmp_path, extension):
    result = run("export", FIXTURES / "formats/imported-1", tmp_path / f"a{extension}")
    assert result.returncode == 0 and "Logic is missing" in result.stdout


def test_an_export_says_when_the_proof_is_unfinished(tmp_path):
    result = run(
        "export", saved(endless_count(), tmp_path / "a.json"), tmp_path / "a.html", "--budget", "0.2"
    )
    assert result.returncode == 0 and "may have traps" in result.stdout


def test_an_export_names_a_language_that_is_mostly_untranslated(tmp_path):
    project = project_with(
        tmp_path / "tale", ferry(), {"bg": {"strings": {"start": {"text": "Реката е широка."}}}}
    )
    assert "“bg”: It is mostly untranslated" in run("export", project, tmp_path / "a.html").stdout
    assert "mostly untranslated" in run("export", project, tmp_path / "a.json", "--pack", "bg").stdout
    assert "ships with" not in run("export", project, tmp_path / "b.json").stdout


def test_an_export_says_that_it_will_refuse_the_saves_of_the_page_that_it_replaces(tmp_path):
    raw, file, page = crossing(), tmp_path / "tale.json", tmp_path / "tale.html"
    assert "refuse" not in run("export", saved(raw, file), page).stdout
    raw["campaign"]["version"] = "2.0.0"
    assert "refuse players' saves from version 1.0.0" in run("export", saved(raw, file), page).stdout
    raw["campaign"] |= {"version": "3.0.0", "migration": {"fromVersion": "2.0.0"}}
    assert "refuse" not in run("export", saved(raw, file), page).stdout


def test_an_export_says_that_it_will_refuse_the_saves_of_the_last_release(tmp_path):
    project = shutil.copytree(FIXTURES / "formats/released-1", tmp_path / "tale")
    raw = json.loads((project / "campaign.json").read_text("utf-8"))
    released, raw["campaign"]["version"] = raw["campaign"]["version"], "9.0.0"
    saved(raw, project / "campaign.json")
    assert (
        f"refuse players' saves from version {released}" in run("export", project, tmp_path / "a.html").stdout
    )
