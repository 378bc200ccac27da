import csv
import json
import re
import shutil

import pytest

from tests.support.commands import run
from tests.support.packs import fare, ferry, on, project_with
from tests.support.stories import FIXTURES, SHARED, needs_shared, saved


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(FIXTURES / "formats/packs-1", tmp_path / "ferry")


def answer(*arguments):
    result = run(*arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_status_counts_lines_and_words(project):
    bulgarian, raft = answer("pack", "status", project)
    lines = {"total": 52, "done": 3, "missing": 47, "draft": 1, "stale": 1, "reviewed": 1, "obsolete": 1}
    assert bulgarian.items() >= (lines | {"id": "bg", "version": "1.2.0", "changesRecords": False}).items()
    assert bulgarian["words"]["done"] == 10
    assert (
        raft.items() >= {"dependsOn": ["bg"], "changesRecords": True, "inherited": 4, "translated": 2}.items()
    )
    assert run("pack", "status", project).stdout.startswith("bg (Български, bg): 3 of 52 lines, 10 of ")


def test_status_and_check_fail_on_a_broken_stack(tmp_path):
    project_with(tmp_path, ferry(), {"pt-br": {"dependsOn": on("pt")}})
    status, checked = run("pack", "status", tmp_path), run("check", tmp_path, "--tier", "2", "--json")
    assert (status.returncode, checked.returncode) == (1, 1)
    assert "“pt-br” depends on “pt”, which is missing." in status.stderr
    assert [
        (each["code"], each["pack"], each["file"]) for each in json.loads(checked.stdout)["findings"]
    ] == [
        ("pack_missing_dependency", "pt-br", "packs/pt-br.json"),
        ("translation_missing", "pt-br", "packs/pt-br.json"),
    ]


def test_new_export_and_import(project, tmp_path):
    def strings(pack_id):
        return json.loads((project / f"packs/{pack_id}.json").read_bytes())["strings"]

    assert run("pack", "new", project, "copy", "--locale", "bg").returncode == 0
    out = tmp_path / "out.xlf"
    assert "Wrote 52 lines" in run("pack", "export", project, "bg", out, "--format", "xliff2").stdout
    assert 'version="2.0"' in out.read_text("utf-8")
    dry = run("pack", "import", project, "copy", out, "--dry-run").stdout
    assert dry.endswith("52 lines read: 5 new and 47 left blank. Nothing was saved.\n") and not strings(
        "copy"
    )
    report = answer("pack", "import", project, "copy", out)
    assert (report["entries"], report["applied"], report["unknown"]) == (52, 5, [])
    wanted = {key: each for key, each in strings("bg").items() if key != "gone"}
    del wanted["quay"]["dismissed"]
    assert strings("copy") == wanted


def test_a_guessed_code_page_is_shown_and_can_be_overridden(project, tmp_path):
    (file := tmp_path / "old.csv").write_bytes("Key;Bulgarian\r\nquay.swim;Плувай\r\n".encode("koi8-r"))
    guessed = run("pack", "import", project, "bg", file, "--dry-run")
    assert "was read as cp1251: “рМХЧБК”. If not, give --encoding." in guessed.stderr
    assert run("pack", "import", project, "bg", file, "--encoding", "koi8-r").stderr == ""
    assert '"Плувай"' in (project / "packs/bg.json").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("pack new . bg --locale bg", "already a pack called “bg”"),
        ("pack export . bgg out.po", "Did you mean “bg”?"),
        ("pack export . bg packs/bg.json --format csv", "project's own files"),
        ("pack import . bg cut.csv", "cut off"),
        ("pack import . bg others.csv", "name “de” or “fr” with --column"),
        ("check . --pack ru", "no pack called “ru”"),
    ],
)
def test_what_cannot_be_used_gets_one_sentence_and_changes_nothing(project, arguments, words):
    saved('key,target\nquay.swim,Плувай\nend,"Река', project / "cut.csv")
    saved("key,de,fr\nquay.swim,Schwimm,Nage\n", project / "others.csv")
    before = (project / "packs/bg.json").read_bytes()
    result = run(*arguments.split(), cwd=project)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert words in result.stderr
    assert (project / "packs/bg.json").read_bytes() == before


def test_a_playthrough_holds_under_text_and_belongs_to_its_reskin(tmp_path):
    project_with(tmp_path, ferry(), {"bg": {"strings": {"end": "Край."}}, "en": {"records": fare(1)}})
    expect = {"status": "ended", "text": "The river is behind you."}
    plain = saved({"seed": "1", "actions": ["work", "pay"], "expect": expect}, tmp_path / "plain.json")
    assert answer("replay", tmp_path, plain, "--pack", "bg")["text"] == "Край."
    cheap = saved({"seed": "1", "actions": ["walk", "pay"], "packs": ["en"]}, tmp_path / "cheap.json")
    assert answer("replay", tmp_path, cheap)["state"]["variables"] == {"coins": 0}
    assert answer("replay", tmp_path, cheap, "--pack", "en", "--pack", "bg")["text"] == "Край."
    refused = run("replay", tmp_path, cheap, "--pack", "bg")
    assert refused.returncode == 1 and "this is another game" in refused.stderr


def test_route_autoplay_test_and_export_take_a_reskin(project, tmp_path):
    route = answer("route", project, "raft", "--pack", "raft")
    assert (route["actions"][1:], route["packs"]) == (["raft"], ["raft"])
    assert answer("autoplay", project, "--runs", "5", "--pack", "raft")["visits"]["raft"] == 5
    assert answer("test", project)["ok"]
    assert run("export", project, tmp_path / "out.json", "--pack", "raft").returncode == 0
    exported = json.loads((tmp_path / "out.json").read_bytes())
    assert (exported["catalog"]["locale"], exported["strings"]["raft"]) == ("bg", "Отплаваш.")
    assert sorted(exported["campaign"]["content"]["nodes"]) == ["quay", "raft", "start"]


@needs_shared
@pytest.mark.parametrize(
    ("name", "locale", "facts"),
    [
        ("kpat.ar.po", "ar", {"translated": "translated", "obsolete": "obsolete"}),
        (
            "tabletop-club.pt.po",
            "pt",
            {each: each for each in ("translated", "untranslated", "obsolete")} | {"stale": "fuzzy"},
        ),
        ("tiny-translator.de.v12.xlf", "de", {"reviewed": "final", "translated": "translated"}),
        ("angular-translated.v20.xlf", "de", {"reviewed": "final"}),
        ("pimplepopper.godot.csv", "ja", {"translated": "entries"}),
    ],
)
def test_other_peoples_files_are_read_with_their_known_counts(tmp_path, name, locale, facts):
    rows = csv.DictReader((SHARED / "strings/SOURCES.tsv").read_text("utf-8").splitlines(), delimiter="\t")
    (known,) = (each["facts"] for each in rows if each["file"] == name)
    counts = {fact: int(count) for fact, count in re.findall(r"(\w+)[=:](\d+)", known)}
    report = answer(
        "pack", "import", project_with(tmp_path, ferry(), {locale: {}}), locale, SHARED / "strings" / name
    )
    assert report["entries"] == counts.get("entries", counts.get("units"))
    assert report["states"] == {state: counts[fact] for state, fact in facts.items()}
    assert len(report["unknown"]) + report["added"] == report["entries"]
