"""A condition, an effect or a number that cannot be read is kept as typed, and is an error."""

import json

import pytest

from storyproof.editing.completion import read_condition
from storyproof.editing.fields import set_field, set_number, value_as_written
from storyproof.expressions.conditions import Comparison
from storyproof.kinds.story.edits.clipboard import read_clip, write_clip
from storyproof.kinds.story.edits.nodes import change_kind
from storyproof.kinds.story.edits.typed_effects import read_effects
from storyproof.kinds.story.schema import NODES, STORY
from storyproof.kinds.world.playtest.scripts.wording import problems_in
from storyproof.model.content import Content
from storyproof.model.field_metadata import described_fields, shape_of_field
from storyproof.model.patch import Patch
from storyproof.model.record_json import write_record
from storyproof.model.records import walk
from storyproof.model.text_keys import entries
from storyproof.project.folder import open_project
from storyproof.project.journal import JournalHeader, read_edits, start_journal
from storyproof.runtime.tester_script import Script, ScriptStep, read_script
from storyproof.validation.validator import check_content, compile_content
from tests.support.commands import run
from tests.support.packs import edited
from tests.support.slow import slow_where
from tests.support.stories import END, ROOT, codes, content_of, crossing, go, saved, scene, story, text_of

GATE, EFFECTS = "logic + 2 >=", "coins -= 3, lamp"
NEEDS = NODES.place("gate", "choices", 0, "requirements")
OTHER_KINDS = ["beach-resort", "silent-bell", "millers-order", "rent-is-due"]


def typed(content, place, text):
    read = read_effects if place.path[-1] in ("effects", "on_enter") else read_condition
    return edited(content, set_field, place, read(content, text).value)


def reopened(content):
    return content_of(text_of(content))


def assert_kept(content, place, text, code):
    again = reopened(content)
    assert again.at(place.entry) == content.at(place.entry) and json.dumps(text) in text_of(again)
    findings = check_content(again)
    errors = [each for each in findings if each.severity == "error" and place.contains(each.place)]
    assert [(each.tier, each.code) for each in errors] == [(1, code)] and text in errors[0].message
    assert compile_content(again, 1).campaign is None
    return findings


@pytest.mark.parametrize(
    ("place", "text"),
    [
        (NEEDS, GATE),
        (NODES.place("gate", "choices", 1, "show_when"), GATE),
        (NODES.place("gate", "choices", 2, "effects"), EFFECTS),
        (NODES.place("dice", "transitions", 0, "effects"), EFFECTS),
        (NODES.place("purse", "on_enter"), EFFECTS),
        (STORY.place("", "achievements", 0, "condition"), GATE),
    ],
)
def test_a_storys_logic_is_in_the_file_and_the_journal(place, text, tmp_path):
    content = typed(content_of(crossing()), place, text)
    (finding,) = assert_kept(content, place, text, "unreadable_logic")
    assert "Expected" in finding.message and finding.fixes == ()
    start_journal(tmp_path / "journal", JournalHeader("A test", None), Patch.between(Content({}), content))
    assert read_edits(tmp_path / "journal").apply(Content({})) == content
    assert codes(typed(reopened(content), place, "coins > 1" if text == GATE else "coins = 1"), 1) == []


def fields_of_shape(content, is_wanted):
    """One place for each field of each class."""
    places = {}
    for entry, record in entries(content):
        for path, part in walk(record):
            for name, about in described_fields(type(part)).items():
                if about.sort != "hidden" and is_wanted(shape_of_field(type(part), name)):
                    places.setdefault((type(part), name), entry.at(*path, name))
    assert places
    return places.values()


@pytest.mark.parametrize("name", OTHER_KINDS)
def test_every_condition_of_a_world_or_a_simulation(name):
    content = open_project(ROOT / "campaigns" / name).content
    for place in fields_of_shape(content, lambda shape: shape is Comparison):
        assert_kept(typed(content, place, GATE), place, GATE, "unreadable_logic")


@pytest.mark.parametrize(
    "name", slow_where(lambda name: name in ("beach-resort", "rent-is-due"), OTHER_KINDS)
)
def test_every_number_of_a_world_or_a_simulation(name):
    content = open_project(ROOT / "campaigns" / name).content
    for field in fields_of_shape(content, lambda shape: shape in (int, dict[str, int])):
        value = content.at(field)
        is_amounts = shape_of_field(type(content.at(field.parent)), field.path[-1]) is not int
        place = field.at(next(iter(value or ["any"]))) if is_amounts else field
        broken = edited(content, set_number, place, "1d6")
        assert_kept(broken, place, "1d6", "invalid_shape")
        assert value_as_written(reopened(broken), place) == "1d6"
        assert edited(broken, set_number, place, content.at(place)).at(field) == (
            value or None if is_amounts else value
        )


def test_a_script_keeps_it_and_says_which_step():
    content = open_project(ROOT / "campaigns/millers-order").content
    script = Script(steps=(ScriptStep(do="expect", condition=read_condition(content, GATE).value),))
    assert read_script(write_record(script), "a.json") == script
    assert problems_in(content, script) == {(0,): f"“{GATE}” cannot be read."}


def test_it_survives_a_change_of_kind_and_the_clipboard():
    content = typed(content_of(crossing()), NEEDS, GATE)
    content = typed(content, NEEDS.parent.at("show_when"), "coins > 0")
    content = typed(content, NEEDS.parent.at("effects"), EFFECTS)
    content = edited(content, set_number, NODES.place("dice", "transitions", 0, "weight"), "1d6")
    clip = read_clip(write_clip(content, ["gate", "dice"]))
    assert dict(clip[NODES]) == {key: content[NODES][key] for key in ("gate", "dice")}
    assert codes(reopened(edited(content, change_kind, "gate", "branch")), 1).count("unreadable_logic") == 2


def test_the_file_has_the_words_where_the_logic_would_be():
    content = typed(typed(content_of(crossing()), NEEDS, GATE), NEEDS.parent.at("effects"), EFFECTS)
    choice = json.loads(text_of(content))["campaign"]["content"]["nodes"]["gate"]["choices"][0]
    assert (choice["requirements"], choice["effects"]) == (GATE, [EFFECTS])


@pytest.mark.parametrize("gate", [GATE, "turn > 2", "", " "])
def test_text_in_place_of_a_gate_is_never_exported(gate, tmp_path):
    file = saved(story({"start": scene(go("go", "end", requirements=gate)), "end": END}), tmp_path / "a.json")
    assert run("export", file, tmp_path / "a.html").returncode != 0 and not (tmp_path / "a.html").exists()
