"""Exporting from the window never loses a file, and says what the game ships with."""

import shutil

import pytest
from PySide6.QtWidgets import QTextEdit

from tests.support.stories import END, SAMPLE, crossing, flag, go, saved, scene, story

CELL = {"start": scene(go("in", "cell"), go("out", "end")), "end": END}
TRAPPED = story(CELL | {"cell": scene(go("open", "end", needs="key"))}, {"key": flag()})


@pytest.mark.parametrize(("answer", "is_kept"), [("Cancel", True), ("Replace", False)])
def test_it_asks_about_the_name_with_the_extension_that_it_adds(writer, tmp_path, answer, is_kept):
    file = saved("The only copy.", tmp_path / "game.html")
    writer.open(crossing())
    writer.will_pick_file(tmp_path / "game")
    writer.will_answer(answer)
    writer.menu("File", "Export a web page…")
    assert "Replace game.html?" in writer.dialogs_read[-1]
    assert (file.read_text("utf-8") == "The only copy.") == is_kept


@pytest.mark.parametrize(
    ("menu", "item"),
    [
        ("File", "Export a web page…"),
        ("Organise", "Export the graph as a picture…"),
        ("Translate", "Export the lines…"),
    ],
)
@pytest.mark.slow
def test_it_refuses_the_projects_own_folders(writer, tmp_path, menu, item):
    project = shutil.copytree(SAMPLE, tmp_path / "tale")
    before = sorted((project / "packs").iterdir())
    writer.open(project)
    writer.workspace.show_view("strings" if menu == "Translate" else "graph")
    writer.will_pick_file(project / "packs/new")
    writer.will_answer("OK")
    writer.menu(menu, item)
    assert "project's own packs folder" in writer.dialogs_read[-1]
    assert sorted((project / "packs").iterdir()) == before


def test_a_trap_is_exported_with_a_notice_until_it_is_marked(writer, tmp_path):
    def read(dialog):
        reports.append(dialog.findChild(QTextEdit).toPlainText())
        writer.click("OK")

    reports = []
    writer.open(TRAPPED)
    writer.will_pick_file(tmp_path / "first.html")
    writer.will_do(read)
    writer.menu("File", "Export a web page…")
    assert "A player can stand here with no choice to take" in reports[0]
    assert (tmp_path / "first.html").exists()
    writer.click_problem("dead_end")
    writer.click("Mark as intended")
    writer.will_pick_file(tmp_path / "second.html")
    writer.menu("File", "Export a web page…")
    assert (tmp_path / "second.html").exists()
    writer.click_problem("dead_end")
    writer.click("No longer intended")
    assert writer.problems() and writer.workspace.problems.model.findings[0].severity == "warning"


def test_a_stop_that_the_links_already_show_can_be_marked(writer):
    writer.open(story(CELL | {"cell": scene()}))
    assert writer.problems() == ["no_path_to_ending"]
    writer.click_problem("no_path_to_ending")
    writer.click("Mark as intended")
    writer.problems()
    assert [(found.code, found.severity) for found in writer.workspace.problems.model.findings] == [
        ("dead_end", "note")
    ]
