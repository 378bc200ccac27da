"""Short Measure, the sample that uses the whole story language."""

import json
from typing import get_args

import pytest

from storyproof import Action, advance, check, load_campaign, new_game, player_view
from storyproof.expressions.conditions import Operation, Roll
from storyproof.kinds.story import schema
from storyproof.kinds.story.edits.changes import words_in
from storyproof.kinds.story.schema import NODES, STORY, VARIABLES
from storyproof.model.content import STRINGS
from storyproof.model.editor_state import POSITIONS, chapter_of
from storyproof.model.records import record_classes, walk
from storyproof.play.suite import run_playtests
from storyproof.project.folder import open_project
from storyproof.text.placeholders import VARIATIONS, template
from tests.support.stories import ROOT

FOLDER = ROOT / "campaigns/short-measure"


@pytest.fixture(scope="module")
def content():
    return open_project(FOLDER).content


def test_it_is_long_and_every_card_has_a_place_in_a_chapter(content):
    assert words_in(content, content[NODES]) >= 8000
    assert set(content[POSITIONS]) == set(content[NODES])
    assert all(chapter_of(content, node_id) for node_id in content[NODES])


@pytest.mark.slow
def test_it_is_proved_clean():
    report = check(FOLDER)
    assert (report["ok"], report["findings"]) == (True, [])


def test_it_uses_every_sort_of_record(content):
    records = (*content[NODES].values(), *content[VARIABLES].values())
    parts = [part for record in records for _, part in walk(record)]
    wanted = {*record_classes(schema.Step), *get_args(schema.Node), *schema.EFFECT_CLASSES, Roll}
    assert wanted - set(map(type, parts)) == set()
    operations = {part.op for part in parts if type(part) is Operation}
    assert operations >= {"+", "-", "/", "%", "max", "abs", "count", "random"}
    assert {part.percent for part in parts if type(part) is schema.Compute} == {None, "plain", "fair"}
    variables = content[VARIABLES]
    assert {variable.type for variable in variables.values()} == {"bool", "int", "enum", "set", "text"}
    assert {variables[part.var].type for part in parts if type(part) is schema.AskStep} == {"text", "int"}
    interviews = [part for part in parts if type(part) is schema.CallStep and part.goto == "interview"]
    assert len({call.effects[0].value for call in interviews}) == 3


def test_it_uses_every_setting_and_every_sort_of_text(content):
    written = (FOLDER / "campaign.json").read_text("utf-8")
    settings = "formula printable setByGame entry parameters offers call stay once fallback runsOn"
    settings += " priority weight noRepeat otherwise phrases tags commands args settleGuard"
    assert [setting for setting in settings.split() if f'"{setting}":' not in written] == []
    texts = [template(text) for text in content[STRINGS].values()]
    assert {found.style for text in texts for found in text.alternatives} == {*VARIATIONS, "if"}
    assert {found.style for text in texts for found in text.placeholders} >= {"plural", "select"}


def test_its_playtests_pass_and_reach_every_ending_and_achievement(content):
    assert run_playtests(content, load_campaign(FOLDER), lambda *_: None).failures == []
    endings = [node.ending_id for node in content[NODES].values() if type(node) is schema.EndingNode]
    states = [
        json.loads((FOLDER / f"playtests/{ending}.json").read_bytes())["expect"]["state"]
        for ending in endings
    ]
    assert [state["endingId"] for state in states] == endings
    earned = {name for state in states for name in state["unlockedAchievements"]}
    assert earned == {achievement.id for achievement in content.one(STORY).achievements}


@pytest.mark.parametrize(
    ("allowances", "accused"),
    [((), "Dunnock"), ((2,), "Lovibond"), ((4,), "Wick"), ((2, 4), "Pellow")],
    ids=["the tape alone", "less the tortoise", "less the chair", "less both"],
)
def test_each_way_to_read_the_tape_accuses_someone_else(allowances, accused):
    game = new_game(load_campaign(FOLDER), "1")
    choices = ("plain", "both", "stay", "station", "tape", "back", "inquest", "begin")
    figure = Action("figure", {"answer": 15 - sum(allowances)})
    for action in (Action("name", {"answer": "Ashby"}), *choices, figure):
        game = advance(game, action).state
    assert accused in player_view(game).scene.text
