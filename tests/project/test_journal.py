import json
import random

import pytest

from storyproof import FileError
from storyproof.editing.fields import set_field
from storyproof.model.content import STRINGS, Content
from storyproof.model.patch import Patch
from storyproof.project.folder import open_project
from storyproof.project.journal import JournalHeader, extend_journal, read_edits, read_heading, start_journal
from storyproof.project.samples import list_samples
from storyproof.project.value_json import read_value
from tests.support.damage import opened
from tests.support.edits import random_edit
from tests.support.stories import FIXTURES, content_of, crossing

NOTHING = Content({})


def begun(file, content):
    start_journal(file, JournalHeader("A test", None), Patch.between(NOTHING, content))
    return file


def test_any_content_comes_back_exactly_flaws_and_all(tmp_path):
    folders = [*(each.folder for each in list_samples()), *FIXTURES.glob("formats/*-1/")]
    whole = [open_project(each).content for each in folders if (each / "campaign.json").exists()]
    for content in (*whole, *(content for _, content in opened(range(80)))):
        assert read_edits(begun(tmp_path / "j", content)).apply(NOTHING) == content


def test_random_edits_are_replayed(tmp_path):
    rng, content = random.Random(1), content_of(crossing())
    file = begun(tmp_path / "j", content)
    for _ in range(150):
        patch = random_edit(rng, content)
        content = patch.apply(content)
        extend_journal(file, patch)
    assert read_edits(file).apply(NOTHING) == content


def test_a_torn_last_line_is_left_out_and_other_damage_is_named(tmp_path):
    content = content_of(crossing())
    file = begun(tmp_path / "j", content)
    whole = file.read_bytes()
    extend_journal(file, set_field(content, STRINGS.place("start"), "Изба"))
    line = file.read_bytes()[len(whole) :]
    assert len(line) < 100
    for length in range(len(line) - 1):
        file.write_bytes(whole + line[:length])
        assert read_edits(file).apply(NOTHING) == content
    file.write_bytes(whole + b"[[\n" + line)
    with pytest.raises(FileError, match="line 3: the journal is damaged"):
        read_edits(file)


def test_a_newer_journal_and_a_foreign_class_are_refused(tmp_path):
    (tmp_path / "j").write_text(json.dumps({"formatVersion": 2}))
    with pytest.raises(FileError, match="another version"):
        read_heading(tmp_path / "j")
    with pytest.raises(KeyError):
        read_value({"$": "Path"})


@pytest.mark.parametrize(("name", "title"), [("story", "A test"), ("world", "Park")])
def test_the_frozen_journals_are_read(name, title):
    file = FIXTURES / f"formats/journal-1/{name}.journal"
    content = read_edits(file).apply(NOTHING)
    assert read_heading(file) == JournalHeader(title, None)
    assert content[STRINGS]["last"] == "The last words."
    if name == "story":
        expected = open_project(FIXTURES / "formats/packs-1").content
        assert [entry.key for entry in Patch.between(expected, content).entries] == ["last"]
