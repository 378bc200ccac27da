import json
import shutil

import pytest

from storyproof import load_campaign
from storyproof.base.progress import silently
from storyproof.editing.playtests import add_playtest, replace_coverage
from storyproof.kinds.story.edits.renames import rename_node
from storyproof.play.suite import run_playtests
from storyproof.project.folder import open_project, save_project
from storyproof.project.playtest_files import write_playtest
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import PLAYTESTS, HandEdit, Playthrough
from tests.support.stories import FIXTURES, crossing, saved

FROZEN = FIXTURES / "formats/playtests-1"
WALK = Playthrough("1", (Action("walk"),))


def test_the_frozen_playtests_open_whole_and_pass():
    content = open_project(FROZEN).content
    assert {name: write_playtest(each) for name, each in content[PLAYTESTS].items()} == {
        file.name: file.read_bytes() for file in (FROZEN / "playtests").iterdir()
    }
    (lucky,), (by_hand, _) = (content[PLAYTESTS][name].playthroughs for name in ("lucky.json", "two.jsonl"))
    assert (lucky.rolls, lucky.expect["state"]["endingId"]) == ((0,), "home")
    assert (by_hand.start_at, by_hand.edits) == ("gate", (HandEdit(0, "coins", 9),))
    suite = run_playtests(content, load_campaign(FROZEN), silently)
    assert (len(suite.results), suite.failures) == (3, [])


@pytest.mark.parametrize(
    ("name", "folder"), [("campaign.json", "playtests"), ("toll.json", "toll.playtests")]
)
def test_a_playtest_is_saved_beside_its_story_and_goes_when_undone(tmp_path, name, folder):
    file = saved(crossing(), tmp_path / name)
    project, before = open_project(file), file.read_bytes()
    with_one = save_project(
        project, add_playtest(project.content, "../On foot!", WALK).apply(project.content)
    )
    stored = tmp_path / folder / "on_foot.json"
    assert json.loads(stored.read_bytes()) == {"formatVersion": 1, "seed": "1", "actions": ["walk"]}
    assert (open_project(file).content, file.read_bytes()) == (with_one.content, before)
    save_project(with_one, project.content)
    assert not stored.exists()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"seed": "1", "act', "cut off"),
        ('{"formatVersion": 2, "seed": "1", "actions": []}', "this Storyproof reads 1"),
        ('{"seed": "1", "actions": [], "rolls": [-1]}', "the field rolls"),
        ('{"seed": "1", "actions": [], "edits": [{"var": "coins"}]}', "edit 1 should have"),
    ],
)
def test_one_that_cannot_be_read_is_reported_and_left_alone(tmp_path, text, words):
    folder = shutil.copytree(FROZEN, tmp_path / "project")
    odd, project = saved(text, folder / "playtests/odd.json"), open_project(folder)
    save_project(project, rename_node(project.content, "gate", "Toll").apply(project.content))
    (failure,) = run_playtests(open_project(folder).content, load_campaign(folder), silently).failures
    assert (failure.file, failure.is_unreadable, odd.read_text()) == ("odd.json", True, text)
    assert words in failure.difference


def test_a_covering_set_removes_only_the_files_that_one_wrote(tmp_path):
    file, folder = saved(crossing(), tmp_path / "campaign.json"), tmp_path / "playtests"
    folder.mkdir()
    own = saved({"seed": "7", "actions": []}, folder / "coverage_07.json").read_bytes()
    for count in (3, 1):
        project = open_project(file)
        save_project(project, replace_coverage(project.content, [WALK] * count).apply(project.content))
    assert sorted(each.name for each in folder.iterdir()) == ["coverage_01.json", "coverage_07.json"]
    assert (folder / "coverage_07.json").read_bytes() == own
