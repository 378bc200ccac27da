import json
import os
import shutil
import subprocess
import sys
import threading
import weakref

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication

from storyproof.model.content import STRINGS
from storyproof.project.samples import list_samples
from storyproof_studio.files.settings import Settings
from storyproof_studio.widgets.jobs import Cancelled, run_job
from tests.support.commands import SCRIPTS, run
from tests.support.slow import slow_where
from tests.support.stories import FIXTURES, SAMPLE, saved, story


def test_a_sample_opens_as_a_copy(writer, tmp_path):
    before = (SAMPLE / "campaign.json").read_bytes()
    writer.click("Keep Warm")
    writer.settle()
    writer.fill("Text", "Mine")
    writer.will_answer("Save", "copy", tmp_path)
    writer.press("Ctrl+S")
    assert '"Mine"' in (tmp_path / "copy/campaign.json").read_text("utf-8")
    assert (SAMPLE / "campaign.json").read_bytes() == before


@pytest.mark.parametrize("width", [1100, 1500])
def test_opening_a_project_does_not_widen_the_window(writer, width):
    writer.window.resize(width, 800)
    writer.open(SAMPLE)
    writer.settle(proved=True)
    assert writer.window.size().toTuple() == (width, 800)


@pytest.mark.parametrize(
    "sample",
    slow_where(lambda sample: sample.name not in ("keep-warm", "silent-bell"), list_samples()),
    ids=lambda each: each.folder.name,
)
def test_a_closed_project_leaves_the_memory(writer, sample):
    writer.open(sample.folder)
    content = weakref.ref(writer.document.content)
    writer.open(story())
    writer.qtbot.waitUntil(lambda: content() is None, timeout=30_000)


def test_the_welcome_page_does_not_wait_for_the_editors():
    code = "import sys, storyproof_studio.app, storyproof_studio.kind_registry as kinds\n"
    code += "kinds.starters(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "storyproof_studio.shell.welcome" in loaded.stdout.split()
    assert {"numpy", "storyproof_studio.document.document", "storyproof_studio.strings"}.isdisjoint(
        loaded.stdout.split()
    )


def test_the_welcome_page_has_the_same_menus_after_a_project(writer):
    def menus():
        return {
            menu.text(): [each.text() for each in menu.menu().actions() if each.isVisible() and each.text()]
            for menu in writer.window.menuBar().actions()
            if menu.isVisible()
        }

    at_first = menus()
    assert list(at_first) == ["&File", "&View", "&Draft", "&Help"]
    writer.open(story())
    assert menus()["&File"][-2:] == ["&Close project", "&Quit"]
    writer.press("Ctrl+W")
    assert menus() == at_first


def test_dropping_a_file_opens_it(writer, tmp_path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(saved(story(), tmp_path / "dropped.json"))])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent(QPointF(300, 300), *how), QDropEvent(QPointF(300, 300), *how)):
        QApplication.sendEvent(writer.window.windowHandle(), event)
    writer.settle()
    assert writer.document.project.path.name == "dropped.json"


def test_a_bad_file_gets_a_sentence_and_the_open_story_stays(writer, tmp_path):
    writer.open(story())
    document = writer.document
    writer.will_answer("OK")
    writer.open(saved('{\n"formatVersion": 2,\n"cat', tmp_path / "cut.json"))
    assert "cut.json, line 3: the file is cut off" in writer.dialogs_read[-1]
    assert writer.document is document


@pytest.mark.parametrize(
    ("answer", "closes", "saves"),
    [("Cancel", False, False), ("Discard changes", True, False), ("Save", True, True)],
)
def test_closing_asks_about_unsaved_work(writer, answer, closes, saves):
    writer.open(story())
    writer.fill("Text", "Unsaved")
    writer.will_answer(answer)
    assert writer.window.close() is closes
    assert ("Unsaved" in (writer.folder / "story.json").read_text()) is saves


def test_a_failed_save_says_so_and_keeps_the_work(writer):
    writer.open(story())
    writer.fill("Text", "Precious")
    (writer.folder / "story.json").unlink()
    (writer.folder / "story.json").mkdir()
    writer.will_answer("Save")
    writer.will_answer("OK")
    assert not writer.window.close()
    assert "story.json was not saved" in writer.dialogs_read[-1]
    assert writer.document.is_modified


def test_a_broken_campaign_is_edited_and_saved_with_nothing_lost(writer):
    writer.open(
        json.dumps(story())
        .replace('"strings": {', '"strings": {"end": "Twin", ')
        .replace('"goto"', '"efects": [7], "goto"')
    )
    assert sorted(writer.problems()) == ["duplicate_id", "invalid_shape"]
    writer.fill("Choice", "Onward")
    writer.press("Ctrl+S")
    text = " ".join((writer.folder / "story.json").read_text().split())
    assert [
        each for each in ('"end": "Twin"', '"end": "Text of end"', '"efects"', "Onward") if each not in text
    ] == []


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_shows_a_dialog_that_can_save(writer, monkeypatch):
    writer.open(story())
    writer.fill("Text", "Precious")
    monkeypatch.setattr(sys, "excepthook", writer.window.crashes.report)
    monkeypatch.setattr("storyproof.kinds.story.edits.nodes.add_node", lambda *_: 1 / 0)
    writer.will_answer("Save")
    writer.click("Add node")
    writer.settle()
    assert "Something went wrong" in writer.dialogs_read[-1]
    assert "Precious" in (writer.folder / "story.json").read_text()


def test_slow_work_runs_beside_the_window_and_can_be_cancelled(writer):
    def endless(progress):
        assert threading.current_thread() is not threading.main_thread()
        while not threading.Event().wait(0.01):
            progress("Working", 0.5)

    QTimer.singleShot(200, lambda: QApplication.activeModalWidget().buttons["Cancel"].click())
    with pytest.raises(Cancelled):
        run_job(writer.window, "Working", endless)


def test_the_theme_repaints_the_canvas_and_is_remembered(writer):
    writer.open(story())
    lightness = []
    for action in reversed(writer.window.themes.actions()[1:]):
        action.trigger()
        writer.settle()
        lightness.append(writer.canvas.grab().toImage().pixelColor(5, 5).lightness())
    assert lightness[0] < 50 and lightness[1] > 200
    assert Settings(writer.folder / "studio.ini").theme == "light"


def test_the_frozen_settings_open(tmp_path):
    settings = Settings(tmp_path / shutil.copy(FIXTURES / "studio-1.ini", tmp_path))
    assert (settings.theme, [title for _, title in settings.recent]) == ("dark", ["Toll, the"])


def test_the_outline_finds_by_name_and_text(writer):
    writer.open(story(strings={"end": "A needle."}))
    writer.press("Ctrl+F")
    writer.type("NEEDLE\n!")
    assert writer.content[STRINGS]["end"] == "A needle.!"


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="there is no virtual screen")
@pytest.mark.parametrize("view", ["data", "strings"])
@pytest.mark.slow
def test_a_real_window_on_a_real_screen(tmp_path, view):
    arguments = [
        "-a",
        SCRIPTS / "storyproof-studio",
        SAMPLE,
        "--view",
        view,
        "--screenshot",
        tmp_path / "shot.png",
    ]
    result = run(*arguments, program=shutil.which("xvfb-run"), env={**os.environ, "QT_QPA_PLATFORM": "xcb"})
    assert result.returncode == 0, result.stderr
    assert QImage(tmp_path / "shot.png").width() == 1500


def test_the_command_refuses_a_bad_file_in_one_sentence(tmp_path):
    result = run(
        saved("", tmp_path / "a.json"), "--screenshot", tmp_path / "shot.png", program="storyproof-studio"
    )
    assert (result.returncode, result.stderr) == (2, f"{tmp_path / 'a.json'}: the file is empty.\n")


@pytest.mark.parametrize(("answer", "kept"), [("Decide later", "Theirs"), ("Merge", "Mine")])
def test_saving_over_a_change_made_elsewhere_asks_first(writer, answer, kept):
    writer.open(story())
    writer.fill("Text", "Mine")
    saved(story(strings={"start": "Theirs"}), writer.folder / "story.json")
    writer.will_answer(answer)
    writer.press("Ctrl+S")
    assert json.loads((writer.folder / "story.json").read_text())["strings"]["start"] == kept


def test_a_first_window_leaves_room_for_its_frame(writer, qtbot, tmp_path):
    qtbot.addWidget(window := type(writer.window)(Settings(tmp_path / "first.ini")))
    assert window.height() < window.screen().availableSize().height()
