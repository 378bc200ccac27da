import json

import pytest

from storyproof import FileError, check, load_campaign
from storyproof.model.content import Content
from storyproof.model.records import Record
from storyproof.project.editor_file import write_editor_state
from storyproof.project.folder import open_project
from storyproof.validation.base_format import fits_base_format
from tests.support.stories import (
    CLEAN,
    END,
    FIXTURES,
    SHOWN,
    content_of,
    go,
    nodes_of,
    number,
    one_of,
    saved,
    scene,
    story,
    text_of,
    when,
)

RAW = story(strings={"start": "Изба 🎲 “é”"})
TEXT = json.dumps(RAW, indent=2, ensure_ascii=False)


def refusal(tmp_path, data):
    file = tmp_path / "story.json"
    file.write_bytes(data if isinstance(data, bytes) else data.encode())
    before = file.read_bytes()
    with pytest.raises(FileError) as raised:
        open_project(file)
    assert file.read_bytes() == before
    assert str(raised.value).startswith(str(file))
    return str(raised.value).removeprefix(str(file))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_file_as_people_save_it(tmp_path, encoding, newline):
    (tmp_path / "story.json").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert open_project(tmp_path / "story.json").content == content_of(RAW)


def test_a_file_cut_off_anywhere_says_so(tmp_path):
    data = TEXT.encode()
    for end in range(1, len(data)):
        assert "cut off" in refusal(tmp_path, data[:end]), data[:end][-30:]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("", ": the file is empty."),
        ("\ufeff \r\n", ": the file is empty."),
        ("<html>", ", line 1: this is not a JSON file."),
        ("[1, 2]", ": this is not a campaign; it holds a list."),
        ('{"name": "x"}', "formatVersion is missing"),
        (
            TEXT.replace('"formatVersion": 2', '"formatVersion": 3'),
            "formatVersion 3 is newer than this Storyproof",
        ),
        (
            TEXT.replace('"formatVersion": 2', '"formatVersion": "storyproof/3"'),
            "is newer than this Storyproof",
        ),
        (TEXT.replace('"formatVersion": 2', '"formatVersion": true'), "not a known version"),
        (TEXT.replace('"story-graph"', '"story_graph"'), "Did you mean “story-graph”?"),
        (TEXT.replace('"nodes"', '"nodse"'), "campaign.content.nodes is missing. There is a field “nodse”."),
        (TEXT.replace('"variables": {}', '"variables": []'), "campaign.content.variables should be a group"),
        (
            TEXT.replace('"featured": false', '"featured": false,'),
            ", line 8: there is a comma after the last item.",
        ),
        (TEXT.replace('"featured": false', '"featured": NaN'), ", line 8: NaN is not a number"),
        (
            TEXT.replace('"featured": false', '"featured": 9007199254740993'),
            ", line 8: the number 9007199254740993 is past the limit of ±2^53",
        ),
        (TEXT.replace('  "catalog"', '<<<<<<< HEAD\n  "catalog"'), ", line 3: git left conflict markers"),
        (TEXT.replace("Изба 🎲", "").encode("cp1252"), "this is not Unicode text"),
        ("[" * 100_000, "32 levels"),
    ],
    ids=range(17),
)
def test_a_file_that_cannot_be_used_gets_a_sentence(tmp_path, data, words):
    assert words in refusal(tmp_path, data)


@pytest.mark.parametrize("depth", [32, 33, 300, 900])
def test_conditions_may_be_32_deep(tmp_path, depth):
    raw = story()
    nodes_of(raw)["start"]["choices"][0]["showWhen"] = "HERE"
    text = json.dumps(raw).replace(
        '"HERE"', '{"not":' * (depth - 1) + json.dumps(when("turn > 0")) + "}" * (depth - 1)
    )
    if depth == 32:
        assert check(saved(text, tmp_path / "story.json")) == CLEAN
    else:
        assert "32 levels" in refusal(tmp_path, text)


def test_too_many_nodes(tmp_path):
    raw = story()
    nodes_of(raw).update({str(n): 0 for n in range(200_000)})
    assert "limit of 200,000" in refusal(tmp_path, json.dumps(raw))


def test_too_large_a_file(tmp_path):
    with (tmp_path / "story.json").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(FileError, match="limit of 200 MB"):
        open_project(tmp_path / "story.json")


def test_whole_numbers_written_as_fractions():
    assert content_of(story(variables={"n": number(3.0)})) == content_of(story(variables={"n": number(3)}))


@pytest.mark.parametrize(
    "raw",
    [
        story({"start": scene(go("go", "start", once=True))}),
        story({"start": scene(go("go", "start", fallback=True))}),
        story({"start": scene(passages=[{}])}),
        story({"start": scene(onEnter=[{"op": "set", "var": "n", "value": 1}])}, {"n": number()}),
        story({"start": {"kind": "branch", "cases": [], "otherwise": {"goto": "end"}}, "end": END}),
        story(variables={"m": one_of("a", valueKeys={"a": "end"})}),
        story(variables={"n": number(**SHOWN)}, strings={"end": "{n, plural, other {#}}"}),
        story(cast={"ann": {"nameKey": "end"}}),
        story(locale="bg"),
    ],
)
def test_each_extension_raises_the_format_version(raw):
    assert json.loads(text_of(content_of(raw))) == raw | {"formatVersion": "storyproof/1"}


def test_a_record_that_the_base_format_does_not_list_is_an_extension():
    class Phrase(Record):
        words: str

    content = content_of(story())
    assert fits_base_format(content)
    assert not fits_base_format(Content({**content.tables, "phrases": {"they": Phrase(words="she")}}))


def test_an_extension_that_is_false_or_empty_keeps_version_2():
    raw = story({"start": scene(go("go", "end", once=False), onEnter=[]), "end": END})
    assert json.loads(text_of(content_of(raw)))["formatVersion"] == 2


def test_a_story_with_no_extension_is_written_as_version_2_with_its_empty_lists():
    raw = story({"start": scene(go("go", "end") | {"effects": []}), "end": END})
    assert json.loads(text_of(content_of(raw | {"formatVersion": "storyproof/1"}))) == raw


# The clips, the journal, the story as text and the Tiled map are no projects, and have tests of their own.
FROZEN_PROJECTS = sorted(
    each
    for each in (FIXTURES / "formats").iterdir()
    if each.name not in ("clipboard", "journal-1", "story-1.story", "tiled-1")
)


@pytest.mark.parametrize("path", FROZEN_PROJECTS, ids=lambda path: path.name)
def test_the_frozen_example_of_each_format_version_opens_whole(path):
    project = open_project(path)
    stored = json.loads(project.campaign_file.read_bytes())
    if stored["formatVersion"] == 1:
        stored["formatVersion"], stored["campaign"]["migration"] = 2, stored.pop("migration")
    assert json.loads(text_of(project.content)) == stored
    assert project.editor_problem is None
    if project.editor_file.exists():
        written = json.dumps(write_editor_state(project.content))
        assert json.loads(written) == json.loads(project.editor_file.read_bytes())
    assert load_campaign(path).title == stored["strings"][stored["campaign"]["titleKey"]] != ""
