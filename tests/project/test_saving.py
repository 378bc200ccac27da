import errno
import json
import os

import pytest

from storyproof import FileError
from storyproof.base.json_text import dump_json
from storyproof.editing.fields import set_field
from storyproof.kinds.story.edits.nodes import delete_nodes
from storyproof.kinds.story.edits.positions import move_cards
from storyproof.kinds.story.edits.renames import rename_variable
from storyproof.kinds.story.schema import NODES, VARIABLES
from storyproof.model.content import STRINGS
from storyproof.model.editor_state import POSITIONS
from storyproof.project.editor_file import write_editor_state
from storyproof.project.folder import create_project, laid_out, open_project, save_project
from tests.support.stories import FIXTURES, SAMPLE, content_of, saved, story


def snapshot(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def reworded(content, text="New words"):
    return set_field(content, STRINGS.place("start"), text).apply(content)


def moved(content):
    return move_cards(content, {"start": (5, 7)}).apply(content)


@pytest.fixture
def project(tmp_path):
    saved(story(), tmp_path / "campaign.json")
    return laid_out(open_project(tmp_path))


def test_a_save_with_no_edit_changes_no_byte(project, tmp_path):
    before = snapshot(tmp_path)
    save_project(project, project.content)
    assert snapshot(tmp_path) == before


def test_moving_a_card_never_touches_the_campaign(project, tmp_path):
    before = snapshot(tmp_path)
    save_project(project, moved(project.content))
    assert snapshot(tmp_path)["campaign.json"] == before["campaign.json"]
    assert open_project(tmp_path).content == moved(project.content)


def test_files_are_sorted_indented_and_readable(project, tmp_path):
    save_project(project, reworded(project.content, "Изба \ud83c"))
    text = (tmp_path / "campaign.json").read_text("utf-8")
    assert '\n    "start":\n      "Изба \\ud83c",\n' in text
    raw = json.loads(text)
    assert list(raw["strings"]) == sorted(raw["strings"])
    assert list(raw["campaign"]["content"]["nodes"]) == ["end", "start"]


def test_odd_keys_and_texts_survive_the_layout(tmp_path):
    odd = ['a": ', ": ", '": "', "", "\\", ',\n    "', "\n  }"]
    for keys in (odd, odd[:3], [": "]):
        content = content_of(story() | {"strings": dict(zip(keys, reversed(odd), strict=False))})
        assert open_project(create_project(tmp_path / str(len(keys)), content).path).content == content


def test_a_bare_file_keeps_its_positions_beside_it(tmp_path):
    project = laid_out(open_project(saved(story(), tmp_path / "tale.json")))
    save_project(project, moved(project.content))
    assert set(snapshot(tmp_path)) == {"tale.json", "tale.editor.json"}
    assert open_project(tmp_path / "tale.json").content[POSITIONS]["start"].x == 5


def test_a_failed_save_leaves_the_old_file_whole(project, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = snapshot(tmp_path)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(FileError, match=r"campaign\.json was not saved: no space left"):
        save_project(project, reworded(project.content))
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    "text",
    ['{"formatVersion": 1, "positions": {', '{"formatVersion": 9}', '{"formatVersion": 1, "positons": {}}'],
)
def test_an_unreadable_editor_file_is_reported_and_never_overwritten(project, tmp_path, text):
    saved(text, tmp_path / "editor.json")
    project = laid_out(open_project(tmp_path))
    assert "editor.json" in project.editor_problem
    save_project(project, moved(project.content))
    assert (tmp_path / "editor.json.unreadable").read_text() == text
    assert open_project(tmp_path).editor_problem is None


def test_a_new_project_never_lands_on_other_files(project, tmp_path):
    with pytest.raises(FileError, match="not an empty folder"):
        create_project(tmp_path, content_of(story()))


def test_the_frozen_editor_file_opens_whole():
    folder = FIXTURES / "formats/storyproof-1"
    assert (
        dump_json(write_editor_state(open_project(folder).content)) == (folder / "editor.json").read_bytes()
    )


def test_the_sample_is_stored_as_storyproof_writes_it(tmp_path):
    create_project(tmp_path, open_project(SAMPLE).content)
    assert snapshot(tmp_path) == snapshot(SAMPLE)


def test_a_later_save_writes_what_a_first_would(tmp_path):
    project = create_project(tmp_path / "kept", laid_out(open_project(SAMPLE)).content)
    first = project.content
    renamed = rename_variable(first, min(first[VARIABLES]), "other").apply(first)
    fewer = delete_nodes(renamed, [max(first[NODES])]).apply(renamed)
    shifted = move_cards(fewer, {min(first[NODES]): (5, 7)}).apply(fewer)
    for number, content in enumerate((renamed, fewer, shifted, first)):
        project = save_project(project, content)
        create_project(tmp_path / str(number), content)
        assert snapshot(tmp_path / "kept") == snapshot(tmp_path / str(number))
