"""Files as translators have sent them back."""

import json
import shutil

import pytest

from tests.support.commands import run
from tests.support.packs import ferry, project_with
from tests.support.returnedfiles import rework
from tests.support.stories import FIXTURES

FILES = FIXTURES / "strings"


def imported(*arguments):
    result = run("pack", "import", *arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def texts(project, pack_id):
    strings = json.loads((project / f"packs/{pack_id}.json").read_bytes())["strings"]
    return {key: entry["text"] for key, entry in strings.items()}


def retype(pack_file, old, new):
    text = json.dumps(json.loads(pack_file.read_bytes()), ensure_ascii=False)
    pack_file.write_text(text.replace(f'"{old}"', f'"{new}"'), "utf-8")


def test_damaged_cells_are_held_back_and_listed(tmp_path):
    run("import", FILES / "ferry.twee", project := tmp_path / "ferry")
    for locale in ("de", "ru"):
        run("pack", "new", project, locale, "--locale", locale)
    assert imported(project, "ru", FILES / "ru-good.csv")["added"] == 1
    for pack_id, name, count in [
        ("ru", "ru-question-marks", 1),
        ("de", "excel-errors", 3),
        ("de", "japanese", 1),
        ("de", "cut-mid-cell", 1),
    ]:
        report = imported(project, pack_id, FILES / f"{name}.csv", "--clashes", "take")
        assert (report["applied"], len(report["damaged"])) == (0, count)
    assert texts(project, "ru")["node.home.text"].startswith("Паром") and texts(project, "de") == {}
    said = run("pack", "import", project, "de", FILES / "cut-mid-cell.csv").stdout
    assert "row 2, node.home.text: " in said and "cut off. “Du schläfst e” is held back." in said
    imported(project, "de", FILES / "cut-mid-cell.csv", "--take", "node.home.text")
    assert texts(project, "de") == {"node.home.text": "Du schläfst e"}


def test_a_sheet_with_no_stamps_reverts_nothing(tmp_path):
    project = shutil.copytree(FILES / "at-export", tmp_path / "story")
    retype(project / "packs/pl.json", "Kioskarka", "Pani z kiosku")
    report = imported(project, "pl", FILES / "pl_back.xlsx")
    assert [(row["where"], row["inPack"], row["inFile"], row["taken"]) for row in report["clash"]] == [
        ("row 8", "Pani z kiosku", "Kioskarka", False)
    ]
    assert report["added"] > 250 and texts(project, "pl")["cast.kiosk.name"] == "Pani z kiosku"


def test_zero_takes_the_form_that_the_files_rule_gives(tmp_path):
    project = shutil.copytree(FILES / "plural-zero/story", tmp_path / "story")
    imported(project, "x", FILES / "plural-zero/pt-BR.po")
    assert texts(project, "x")["node.start.text"] == "{n, plural, =0 {{n} F1} one {{n} F0} other {{n} F1}}"


@pytest.fixture
def clashing(tmp_path):
    strings = {"start.work": "Работи", "start.walk": "Върви", "quay.swim": "Плувай"}
    project, file = (
        project_with(tmp_path / "ferry", ferry(), {"bg": {"strings": strings}}),
        tmp_path / "bg.po",
    )
    run("pack", "export", project, "bg", file)
    for old in strings.values():
        retype(project / "packs/bg.json", old, f"{old}!")
    return project, "bg", rework(file, {"start.work": "Бачкай", "start.walk": "Тичай", "end": "Край."})


def test_clashes_are_listed_and_decided_one_by_one_or_together(clashing):
    said = run("pack", "import", *clashing, "--keep", "end").stdout
    assert (
        "start.work: Both the file and the pack have changed it. The pack keeps “Работи!”, not “Бачкай”."
        in said
    )
    assert "--take KEY" in said and "2 to decide, 1 newer in the pack" in said
    said = run("pack", "import", *clashing, "--clashes", "take", "--keep", "start.walk").stdout
    assert "“Работи!” became “Бачкай”." in said and "to decide" not in said.lower()
    assert texts(clashing[0], "bg") == {
        "end": "Край.",
        "quay.swim": "Плувай!",
        "start.walk": "Върви!",
        "start.work": "Бачкай",
    }
    assert imported(*clashing)["clash"] == []
    imported(*clashing, "--take-all", "--keep", "start.walk")
    assert [texts(clashing[0], "bg")[key] for key in ("quay.swim", "start.walk")] == ["Плувай", "Върви!"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--take start.wrok", "Did you mean “start.work”?"),
        ("--take end --keep end", "both --take and --keep"),
    ],
)
def test_a_decision_that_makes_no_sense_changes_nothing(clashing, options, words):
    before = (clashing[0] / "packs/bg.json").read_bytes()
    result = run("pack", "import", *clashing, *options.split())
    assert (result.returncode, words in result.stderr) == (2, True)
    assert (clashing[0] / "packs/bg.json").read_bytes() == before
