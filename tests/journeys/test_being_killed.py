import os
import subprocess
import sys

import pytest

from storyproof.base.progress import silently
from storyproof.model.content import STRINGS
from storyproof.model.editor_state import POSITIONS
from storyproof.packs.schema import entries_of
from storyproof.project.folder import open_project
from storyproof.project.reload import problems
from storyproof_studio.files.recovery import crash_journals, read_crash_journal
from storyproof_studio.files.settings import Settings
from tests.support.stories import ROOT

KILLS, AT_ONCE = 50, 3


def edits_in(content):
    """The three files must agree on it."""
    if not content[STRINGS]["start"].isdigit():
        assert content[POSITIONS].get("start") is None or content[POSITIONS]["start"].y != -1
        assert not content[entries_of("bg")]["start"].text.isdigit()
        return 0
    number = int(content[STRINGS]["start"])
    assert (content[POSITIONS]["start"].x, content[entries_of("bg")]["start"].text) == (number, str(number))
    return number


@pytest.mark.timeout(600)
@pytest.mark.skipif(sys.platform != "linux", reason="it forks after importing Qt")
@pytest.mark.slow
def test_fifty_kills_leave_every_file_whole_and_lose_at_most_the_last_second(tmp_path):
    command = [sys.executable, "-P", str(ROOT / "tests/support/victims.py"), str(tmp_path)]
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    lanes = [
        subprocess.Popen([*command, str(lane), str(AT_ONCE), str(KILLS)], cwd=ROOT, env=environment)
        for lane in range(AT_ONCE)
    ]
    assert [lane.wait() for lane in lanes] == [0] * AT_ONCE
    in_mid_save = owed_to_the_journal = 0
    for seed in range(KILLS):
        folder = tmp_path / str(seed)
        assert not (folder / "raised").exists(), (folder / "raised").read_text()
        project, settings = open_project(folder / "story"), Settings(folder / "studio.ini")
        assert (problems(project), list(project.path.rglob(".*"))) == ({}, []), seed
        content, on_disk = project.content, edits_in(project.content)
        for crash_journal in crash_journals(settings.recovery_folder):
            _, merge = read_crash_journal(crash_journal, settings.versions_folder, silently)
            assert merge.clashes == (), seed
            content = merge.resolved()
        killed = float((folder / "killed").read_text())
        edits = [line.split() for line in (folder / "edits").read_text().splitlines()]
        due = max((int(number) for number, when in edits if float(when) < killed - 1), default=0)
        assert edits_in(content) >= max(due, on_disk), seed
        assert content[STRINGS]["end"].count("~") >= due, seed
        in_mid_save += project.interruption is not None
        owed_to_the_journal += due > on_disk
    print(f"{in_mid_save} kills in mid-save; {owed_to_the_journal} needed the journal")
    assert in_mid_save and owed_to_the_journal
