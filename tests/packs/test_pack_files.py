import json
import shutil

import pytest

from storyproof import FileError, load_campaign, state_hash
from storyproof.base.errors import EditError
from storyproof.base.progress import silently
from storyproof.kinds.story.edits.renames import rename_variable
from storyproof.packs import edits
from storyproof.packs.schema import PACKS, UNREADABLE_PACKS, Entry
from storyproof.packs.string_table import StringTable
from storyproof.play.suite import run_playtests
from storyproof.project.folder import create_project, open_project, save_project
from storyproof.project.pack_exchange import plan_import
from tests.support.packs import edited, entry_of, ferry, pack_file, project_with, state_in, status_of, text_in
from tests.support.stories import FIXTURES, saved

FROZEN = FIXTURES / "formats/packs-1"


def files_of(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_the_frozen_packs_open_whole_and_are_written_back_the_same(tmp_path):
    content = open_project(FROZEN).content
    keys = "start", "start.work", "start.walk", "quay", "end", "gone"
    assert (
        " ".join(status_of(content, key) for key in keys)
        == "reviewed draft stale translated missing obsolete"
    )
    assert entry_of(content, "start") == Entry("Реката е широка.", "The river is wide.", "reviewed", "Дунав")
    assert StringTable(content).max_length(StringTable(content).row_of["start.work"]) == 12
    assert text_in(content, ["raft"], "walk") == "Имаш 2 монети!"
    assert state_hash(state_in(content, ["raft"], "walk")).startswith("80c5284c8cf642f1")
    suite = run_playtests(content, load_campaign(FROZEN), silently)
    assert (len(suite.results), suite.failures) == (1, [])
    create_project(tmp_path, content)
    written, frozen = files_of(tmp_path), files_of(FROZEN)
    # The frozen campaign has its texts closer together.
    assert written.pop("campaign.json").split() == frozen.pop("campaign.json").split()
    assert written == frozen


def test_the_frozen_history_still_knows_its_file_and_is_written_back_the_same(tmp_path):
    frozen = FIXTURES / "formats/packs-2"
    content = open_project(frozen).content
    plan = plan_import(content, "bg", frozen / "returned.csv")
    told = {change.unit.key: change.outcome for change in plan.changes if change.outcome != "blank"}
    assert told == {"start": "kept", "start.work": "unchanged", "start.walk": "clash", "end": "changed"}
    create_project(tmp_path, content)
    assert files_of(tmp_path / "packs") == files_of(frozen / "packs")


def test_translating_writes_only_that_packs_file(tmp_path):
    project = open_project(shutil.copytree(FROZEN, tmp_path / "it"))
    content = edited(project.content, edits.translate, "raft", "end", '=1\r\n"🙂"\\ \ud83c')
    save_project(project, content)
    changed = [name for name, data in files_of(project.path).items() if data != files_of(FROZEN)[name]]
    assert (changed, open_project(project.path).content) == (["packs/raft.json"], content)


@pytest.mark.parametrize(("name", "folder"), [("campaign.json", "packs"), ("ferry.json", "ferry.packs")])
def test_a_pack_is_saved_beside_its_story_and_goes_when_deleted(tmp_path, name, folder):
    project = open_project(saved(ferry(), tmp_path / name))
    project = save_project(project, edited(project.content, edits.add_pack, "br", "pt_br"))
    assert json.loads((tmp_path / folder / "br.json").read_bytes()) == pack_file(
        "br", name="Portuguese (Brazil)", locale="pt-BR", strings={}
    )
    save_project(project, edited(project.content, edits.delete_pack, "br"))
    assert list((tmp_path / folder).iterdir()) == []


def test_a_string_written_by_hand_is_translated_from_the_source_as_it_is(tmp_path):
    content = open_project(
        project_with(tmp_path, ferry(), {"bg": {"strings": {"quay.swim": "Плувай"}}})
    ).content
    assert entry_of(content, "quay.swim") == Entry("Плувай", "Swim", "translated")


def written(**fields):
    return json.dumps(pack_file("bg", **fields))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (written()[:40], "cut off"),
        ("[]", "should be a group of fields"),
        (written(formatVersion=4), "reads packs of version 1, 2 or 3"),
        (written(formatVersion=2, history={"start": "x"}), "history.start is not as an import wrote it"),
        (written(id="ru"), "id should be “bg”, as the file is named"),
        (written(locale="elvish"), "“elvish”, which is no known language"),
        (written(version="one"), "should be like 1.0.0"),
        (written(name=None), "the field name"),
        (written(dependOn=[]), "Did you mean “dependsOn”?"),
        (written(dependsOn=["ru"]), "the field dependsOn"),
        (written(glossary=[{"source": "a"}]), "target is missing"),
        (written(strings=["a"]), "strings should be a group of fields"),
        (written(strings={"a": 7}), "strings.a should be"),
        (written(strings={"a": {"txet": "b"}}), "Did you mean “text”?"),
        (written(strings={"a": {"text": "b", "source": "c", "state": "done"}}), "strings.a.state should be"),
        (written(strings={"a": "b", "c": "d"}).replace('"c"', '"a"'), "has “a” twice"),
        (written(records={"prices": {}}), "records has “prices”"),
    ],
)
def test_a_file_that_cannot_be_read_is_reported_and_never_written_over(tmp_path, text, words):
    file = saved(text, project_with(tmp_path, ferry(), {"de": {}}) / "packs/bg.json")
    project = open_project(tmp_path)
    assert list(project.content[PACKS]) == ["de"]
    problem = project.content[UNREADABLE_PACKS]["bg"]
    assert problem.startswith(str(file)) and words in problem
    with pytest.raises(FileError, match=r"bg\.json"):
        load_campaign(tmp_path, packs=["bg"])
    with pytest.raises(EditError, match="already a pack"):
        edits.add_pack(project.content, "bg", "bg")
    save_project(project, edited(project.content, rename_variable, "coins", "gold"))
    assert file.read_text() == text


def test_a_flawed_record_is_written_back_as_it_was(tmp_path):
    records = {"nodes": {"end": {"id": "end", "kind": "ending", "textKey": "end", "endnigId": 7}}}
    project = open_project(project_with(tmp_path, ferry(), {"en": {"records": records}}))
    save_project(project, edited(project.content, edits.translate, "en", "start", "The void."))
    assert json.loads((tmp_path / "packs/en.json").read_bytes())["records"] == records
