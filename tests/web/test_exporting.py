"""Making the page, from the command line and from the studio."""

import json

from PySide6.QtWidgets import QComboBox

from storyproof.kinds.story.proving.line_routes import find_line
from storyproof.prover.fixpoint import Clock
from tests.support.browser import book_text, exported
from tests.support.commands import run
from tests.support.exporting import export_file
from tests.support.packs import fare, ferry, on, packed, project_with
from tests.support.stories import ROOT, content_of, saved

BULGARIAN = {"strings": {"start": "Реката е широка."}}


def packs_in(file):
    return [each["packs"] for each in json.loads(book_text(file))["editions"]]


def test_the_command_opens_the_page_in_a_pack_and_reports_those_left_out(tmp_path):
    packs = {"bg": BULGARIAN, "de": {}, "es": {"dependsOn": on("gone")}, "fr": {"strings": {"start": "{or}"}}}
    project, out = project_with(tmp_path / "ferry", ferry(), packs), tmp_path / "out.html"
    saved("{", project / "packs/it.json")
    lines = run("export", project, out, "--pack", "bg", check=True).stdout.splitlines()
    assert packs_in(out) == [["bg"], []]
    causes = [
        "“de”: It has no confirmed",
        "“es”: The pack",
        "“fr”: It has 1 error",
        "“it”:",
        "mostly untranslated",
    ]
    assert [cause in line for cause, line in zip(causes, lines[1:], strict=True)] == [True] * 5
    assert run("export", project, tmp_path / "fr.html", "--pack", "fr").returncode == 1


def test_a_world_is_refused(tmp_path):
    result = run("export", ROOT / "campaigns/mountain-hotel", tmp_path / "out.html")
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert result.stderr.startswith("Only a story can be exported as a web page")


def test_the_page_is_the_same_each_time_and_holds_a_game_and_a_line_once(tmp_path):
    content = packed(ferry(), {"bg": BULGARIAN, "en": {"records": fare(1)}})
    page = exported(content, tmp_path / "a.html")
    assert page.read_bytes() == exported(content, tmp_path / "b.html").read_bytes()
    assert [each["game"] for each in json.loads(book_text(page))["editions"]] == [0, 0, 1]
    assert page.read_text("utf-8").count("The river is behind you.") == 1


def test_a_draft_is_not_published(tmp_path):
    draft = {"text": "Чернова", "source": "Work", "state": "draft"}
    content = packed(ferry(), {"bg": {"strings": BULGARIAN["strings"] | {"start.work": draft}}})
    assert export_file(content, "it", tmp_path / "a.html") == ()
    assert "Чернова" not in (tmp_path / "a.html").read_text("utf-8")


def test_a_translator_is_told_where_the_pages_words_are_read():
    found = find_line(content_of(ferry()), "engine.page.save", Clock(30))
    assert "web page" in found.reason and not found.is_proved


def test_the_studio_exports_the_type_that_is_picked(writer, tmp_path):
    def pick(dialog):
        dialog.findChild(QComboBox, "fileTypeCombo").setCurrentText("Web page (*.html *.htm)")
        writer.type(f"{tmp_path / 'game'}\n")

    writer.click("Keep Warm")
    writer.settle()
    writer.will_do(pick)
    writer.press("Ctrl+Shift+E")
    writer.settle()
    assert packs_in(tmp_path / "game.html") == [[], ["ar"], ["bg"], ["keep-damp"]]
