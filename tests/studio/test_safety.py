import shutil
import time

import psutil
import pytest
from PySide6.QtWidgets import QListWidget, QTextBrowser

from storyproof.editing.fields import set_field
from storyproof.kinds.world.edits.starter import starter_world
from storyproof.model.content import STRINGS
from storyproof.project.folder import create_project, open_project
from storyproof_studio.files.recovery import crash_journals
from storyproof_studio.files.window_locks import WindowLock
from tests.support.stories import saved, story


def on_disk(writer):
    return open_project(writer.folder / "story.json").content[STRINGS]


def change_on_disk(writer, **strings):
    saved(story(strings=strings), writer.folder / "story.json")


def until(writer, test):
    writer.qtbot.waitUntil(lambda: bool(test()), timeout=30_000)


def crash(writer):
    """Leaves the journal behind as a kill would."""
    journal = writer.window.files.backups.journal
    journal.flush()
    left = shutil.copy(journal.file, journal.file.with_stem("left"))
    writer.document.history.setClean()
    writer.press("Ctrl+W")
    return left


def start(writer, *answers):
    for answer in answers:
        writer.will_answer(answer)
    writer.window.files.start(None)
    writer.settle()


@pytest.fixture
def edited(writer):
    writer.open(story())
    writer.fill("Text", "Mine")
    return writer


@pytest.mark.slow
def test_work_is_offered_back_and_merged_with_what_changed_since(edited):
    crash(edited)
    change_on_disk(edited, end="Theirs")
    start(edited, "Recover")
    assert (edited.content[STRINGS]["start"], edited.content[STRINGS]["end"]) == ("Mine", "Theirs")
    assert (edited.document.is_modified, on_disk(edited)["start"]) == (True, "Text of start")
    assert crash_journals(edited.settings.recovery_folder) == []
    crash(edited)
    start(edited, "Recover")
    edited.press("Ctrl+S")
    assert on_disk(edited)["start"] == "Mine"
    assert list(edited.settings.recovery_folder.glob("*.journal")) == []


def test_a_world_that_was_never_saved_is_offered_back(writer):
    writer.will_answer("Start painting", "Park")
    writer.window.menus.do("new_world")
    writer.document.edit("Retitle", set_field, STRINGS.place("campaign.title"), "Zoo")
    content = writer.content
    crash(writer)
    start(writer, "Recover")
    assert (writer.content, writer.document.project, writer.document.is_modified) == (content, None, True)


def test_work_whose_project_is_gone_is_recovered_on_its_last_version(edited):
    edited.press("Ctrl+S")
    edited.fill("Text", "Later")
    content = edited.content
    crash(edited)
    (edited.folder / "story.json").unlink()
    start(edited, "Recover")
    assert (edited.content, edited.document.project) == (content, None)


def test_the_journal_of_a_live_window_is_not_offered(edited):
    until(edited, edited.window.files.backups.journal.file.exists)
    assert crash_journals(edited.settings.recovery_folder) == []


def test_declined_work_waits_in_the_menu_for_a_month(edited, monkeypatch):
    crash(edited)
    start(edited, "Not now")
    start(edited, "Set aside")
    start(edited)
    edited.will_answer("Not now")
    edited.menu("File", "Recover unsaved work…")
    assert len(crash_journals(edited.settings.recovery_folder)) == 1
    later = time.time() + 31 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    assert crash_journals(edited.settings.recovery_folder) == []


@pytest.mark.slow
def test_a_journal_that_cannot_be_written_says_so_and_catches_up(writer):
    writer.settings.recovery_folder.parent.mkdir()
    writer.settings.recovery_folder.write_text("In the way")
    writer.open(story())
    told = []
    writer.document.notified.connect(told.append)
    writer.fill("Text", "Mine")
    until(writer, lambda: any("would not outlast a crash" in each for each in told))
    writer.settings.recovery_folder.unlink()
    crash(writer)
    start(writer, "Recover")
    assert writer.content[STRINGS]["start"] == "Mine"


def test_a_clean_project_reloads_each_time(writer):
    writer.open(story())
    for text in ("Theirs", "Theirs again"):
        change_on_disk(writer, start=text)
        until(writer, lambda text=text: writer.content[STRINGS]["start"] == text)
        assert (writer.document.is_modified, writer.dialogs_read) == (False, [])


def test_edits_are_merged_with_a_change_on_disk_unasked(edited):
    change_on_disk(edited, end="Theirs")
    until(edited, lambda: edited.content[STRINGS]["end"] == "Theirs")
    assert edited.document.is_modified
    edited.press("Ctrl+S")
    assert (on_disk(edited)["start"], on_disk(edited)["end"]) == ("Mine", "Theirs")


def test_a_clash_is_asked_about_and_the_answer_can_be_undone(edited):
    def take_theirs(dialog):
        edited.press("Space", "Return")
        edited.click("On disk")
        edited.click("Merge")

    edited.will_do(take_theirs)
    change_on_disk(edited, start="Theirs")
    until(edited, lambda: edited.content[STRINGS]["start"] == "Theirs")
    assert all(words in edited.dialogs_read[0] for words in ("Start", "Mine", "Theirs"))
    edited.document.undo()
    assert (edited.content[STRINGS]["start"], edited.document.is_modified) == ("Mine", True)


def test_conflict_markers_are_named_and_never_saved_over(edited):
    file = saved("{\n<<<<<<< HEAD\n=======\n>>>>>>> main\n}", edited.folder / "story.json")
    edited.will_answer("OK")
    until(edited, lambda: edited.dialogs_read)
    assert "story.json, line 2: git left conflict markers" in edited.dialogs_read[0]
    edited.will_answer("OK")
    edited.press("Ctrl+S")
    assert "<<<<<<<" in file.read_text()
    change_on_disk(edited, end="Theirs")
    until(edited, lambda: edited.content[STRINGS]["end"] == "Theirs")
    assert edited.content[STRINGS]["start"] == "Mine"


def test_a_second_window_is_noticed_but_not_one_that_has_closed(writer):
    other = WindowLock(writer.settings.locks_folder, writer.folder / "story.json")
    writer.will_answer("OK")
    writer.open(story())
    assert "another window" in writer.dialogs_read[0]
    other.close()
    writer.open(story())
    assert len(writer.dialogs_read) == 1


def test_an_earlier_version_is_compared_and_restored_as_one_step(edited):
    def restore_the_first(dialog):
        listing, page = dialog.findChild(QListWidget), dialog.findChild(QTextBrowser)
        until(edited, lambda: "the same as what you have now" in page.toPlainText())
        assert (listing.count(), dialog.buttons["Restore"].isEnabled()) == (2, False)
        edited.press("Down")
        until(edited, lambda: "Mine Text of start" in page.toPlainText())
        edited.click("Restore")

    edited.press("Ctrl+S")
    edited.will_do(restore_the_first)
    edited.menu("File", "Earlier versions…")
    assert (edited.content[STRINGS]["start"], on_disk(edited)["start"]) == ("Text of start", "Mine")
    edited.document.undo()
    assert (edited.content[STRINGS]["start"], edited.document.is_modified) == ("Mine", False)


def test_a_killed_world_says_so_and_runs_again(writer):
    writer.open(create_project(writer.folder / "park", starter_world("Park")).path)
    world = writer.document.playtest
    writer.press("F5")
    until(writer, lambda: world.frame)
    psutil.Process(world._background.worker.process_id).kill()
    until(writer, lambda: world.failure)
    writer.press("F5")
    until(writer, lambda: world.frame and world.frame.tick)
