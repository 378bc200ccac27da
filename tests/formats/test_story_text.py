"""A whole story as a `.story` file."""

import pytest

from storyproof.formats import FileError, Source, Story
from storyproof.kinds.story.schema import CAST, NODES, VARIABLES
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import LINE_NOTES
from storyproof.project.editor_file import read_editor_state, write_editor_state
from storyproof.project.folder import open_project
from storyproof.validation.campaign_json import read_campaign, write_campaign
from storyproof.validation.validator import check_content
from storyproof_plugins.story_text import FORMAT
from tests.support.generated import random_story
from tests.support.generated_scenes import story_with_calls
from tests.support.stories import FIXTURES, ROOT, content_of

BY_HAND = """\
Okoro: Sit down.
-> Sit
  ~ trust += 1
-> Stand
  Okoro: As you like.
  | It is your back.
@go The door

== The door
@if trust > 0
\tOkoro: Mind the step.
@end
"""


def files_of(content):
    return write_campaign(content), write_editor_state(content)


def exported(content):
    return FORMAT.write(Story(*files_of(content)))[0]


def imported(data):
    story, _ = FORMAT.read(Source(data, "My case.story"))
    return Content({**read_campaign(story.campaign, "").tables, **read_editor_state(story.editor, "")})


@pytest.mark.parametrize(
    "path",
    [
        "campaigns/short-measure",
        "campaigns/keep-warm",
        "tests/fixtures/formats/storyproof-1",
        "tests/fixtures/formats/imported-1",
    ],
)
def test_a_project_comes_back_with_nothing_lost(path):
    content = open_project(ROOT / path).content
    assert files_of(imported(exported(content))) == files_of(content)


@pytest.mark.parametrize("make", [random_story, story_with_calls])
def test_generated_stories_come_back_with_nothing_lost(make):
    for seed in range(15):
        content = content_of(make(seed))
        assert files_of(imported(exported(content))) == files_of(content), seed


def test_an_edit_in_the_file_changes_only_its_line():
    content = open_project(FIXTURES / "formats/storyproof-1").content
    key = content[NODES]["n0"].choices[0].label_key
    data = exported(content).replace(f"-> {content[STRINGS][key]}".encode(), b"-> Run", 1)
    back = imported(data)
    assert back[STRINGS] == {**content[STRINGS], key: "Run"}


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "  \n").encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("utf-8-sig"),
    ],
)
def test_a_file_written_by_hand_gets_its_cast_and_its_variables(saved):
    content = imported(saved(BY_HAND))
    assert (list(content[CAST]), list(content[VARIABLES]), sorted(content[NODES])) == (
        ["okoro"],
        ["trust"],
        ["start", "the_door"],
    )
    assert "As you like.\nIt is your back." in content[STRINGS].values()
    assert check_content(content, tier=1) == []


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "there is no story in it"),
        ("Hi.\n=== Data\n{\n", "My case.story, line 3: the file is cut off"),
        ('Hi.\n=== Data\n{"formatVersion": 2}', "this Storyproof reads 1"),
        ("".join(f"{' ' * depth}@if x\n" for depth in range(5000)), "line 27: Steps can nest at most 12"),
    ],
    ids=["empty", "cut off", "newer", "deep"],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(text, why):
    with pytest.raises(FileError, match=why):
        imported(text.encode())


def test_the_frozen_example_reads_as_the_project_that_it_was_made_from():
    frozen = imported((FIXTURES / "formats/story-1.story").read_bytes())
    assert files_of(frozen) == files_of(open_project(FIXTURES / "formats/storyproof-2").content)


def test_words_typed_after_a_mark_join_its_line():
    data = exported(imported(b"Rain.\n// See ^[a.b] there.\n@end"))
    back = imported(data.replace(b"Rain. ^[node.start.text]", b"Rain. ^[node.start.text] Fog.\n| Night."))
    assert back[STRINGS]["node.start.text"] == "Rain. Fog.\nNight."
    assert back[LINE_NOTES]["node.start.text"].comments[0].text == "See ^[a.b] there."


def test_an_export_that_is_cut_off_before_its_data_says_so():
    data = exported(open_project(FIXTURES / "formats/storyproof-1").content)
    (loss,) = FORMAT.read(Source(data.partition(b"=== Data")[0], "a.story"))[1]
    assert "may be cut off" in loss.message
    assert FORMAT.read(Source(BY_HAND.encode(), "a.story"))[1] == []
