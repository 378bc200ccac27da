import os
import shutil
import socket

import pytest
from PySide6.QtTest import QTest

from storyproof.model.patch import Patch
from storyproof.project.folder import laid_out, open_project
from storyproof.project.journal import read_edits
from storyproof.project.samples import find_sample
from storyproof_studio.files.settings import Settings
from storyproof_studio.shell import window
from tests.support.monkey import Monkey

SEED = int(os.environ.get("STORYPROOF_MONKEY_SEED", "1"))


@pytest.mark.timeout(400)
@pytest.mark.parametrize(("sample", "actions"), [("keep-warm", 1200), ("beach-resort", 800)])
@pytest.mark.slow
def test_random_actions_raise_nothing_and_undo_back_to_the_start(
    look, qtbot, tmp_path, monkeypatch, sample, actions
):
    # No model is ever set up, so nothing is sent anywhere.
    monkeypatch.setattr(window, "ask_provider", lambda *_: None)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("The monkey reached the network"))
    folder = shutil.copytree(find_sample(sample).folder, tmp_path / sample)
    studio = window.Window(Settings(tmp_path / "studio.ini"))
    studio.resize(1200, 720)
    studio.show()
    studio.files.open(folder)
    monkey = Monkey(studio, SEED)
    document, journal = studio.files.document, studio.files.backups.journal
    start = document.content
    try:
        with qtbot.capture_exceptions() as raised:
            # Timing decides how many edits it undoes, so it may need longer to leave enough of them.
            for number in range(4 * actions):
                if number >= actions and document.history.count() > 10:
                    break
                monkey.act()
                if raised:
                    raise AssertionError(f"After {monkey.done[-12:]}") from raised[0][1]
        document.commit_requested.emit()
        assert document.history.count() > 10
        journal.flush()
        on_disk = laid_out(open_project(folder)).content
        unsaved = read_edits(journal.file) if journal.file.exists() else Patch()
        assert not Patch.between(unsaved.apply(on_disk), document.content)
        while document.history.canUndo():
            document.undo()
        assert not Patch.between(start, document.content)
    finally:
        monkey.stop()
        studio.files.may_discard = lambda: True
        studio.close()
        studio.deleteLater()
        QTest.qWait(1)
