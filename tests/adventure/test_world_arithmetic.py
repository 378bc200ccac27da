"""Arithmetic in the conditions of a world, an adventure and a tester's script."""

import pytest

from storyproof.expressions.printing import print_condition
from storyproof.kinds.world.adventure.schema import TOPICS
from storyproof.kinds.world.edits.records import rename_record
from storyproof.kinds.world.playtest.scripts.wording import step_text
from storyproof.kinds.world.schema import BLUEPRINTS
from storyproof.kinds.world.vocabulary import DIALECT
from storyproof.model.record_json import read_record
from storyproof.runtime.tester_script import ScriptStep
from storyproof.validation.validator import check_content
from tests.support.adventures import Play, adventure, cond
from tests.support.farms import scripted, step
from tests.support.stories import content_of


def talk(when, picture="@mg", **topic):
    return adventure(
        picture,
        topics={"ask": {"speaker": "man", "when": cond(when), **topic}},
        resources={"gold": {}},
        globals={"toll": {"initial": 5}},
        blueprints={"hero": {"resources": {"gold": 4}}},
    )


def found(raw):
    return {finding.code for finding in check_content(content_of(raw)) if finding.severity != "note"}


def test_it_is_played():
    play = Play(talk("purse.gold + 2 * has.gem > toll", "g@m"))
    assert play.tries("talk:man:ask")
    assert play.moves("take:gem").tries("talk:man:ask") is None


@pytest.mark.parametrize(
    ("when", "code"),
    [
        ("tick + 1d6 > 3", "misplaced_dice"),
        ("has.gem + met.man > 1", "invalid_condition"),
        ("has.gem + has.jem > 1", "dangling_reference"),
        ("max(tick, guests) > 1", "unknown_condition_field"),
    ],
)
def test_tier_1_checks_each_part(when, code):
    assert found(talk(when)) == {code}


@pytest.mark.parametrize(
    ("when", "picture", "codes"),
    [
        ("has.gem + has.key >= 1", "@mg", set()),
        ("has.key >= has.gem", "@mg", set()),
        ("has.key > has.gem", "@mg", {"item_nowhere"}),
        ("toll * 2 > 10 + said.ask", "@mg", {"topic_never_offered"}),
        ("toll * 2 > 10 - has.gem", "@mg", set()),
    ],
)
def test_tier_2_reports_only_what_cannot_happen(when, picture, codes):
    assert found(talk(when, picture)) & {"item_nowhere", "topic_never_offered"} == codes


@pytest.mark.parametrize(
    ("when", "is_checked"),
    [
        ("purse.gold >= 2 + 3", True),
        ("purse.gold * 2 >= 9", True),
        ("not purse.gold / 5 < 1", True),
        ("purse.gold >= toll", True),
        ("purse.gold * 2 >= 8", False),
        ("tick + 1 >= toll", False),
    ],
)
def test_a_price_may_be_asked_for_with_arithmetic(when, is_checked):
    raw = talk(when, effects={"gives": {"key": 1}, "resources": {"gold": -5}})
    assert ("price_unchecked" not in found(raw)) == is_checked


def test_a_rename_follows_into_a_sum():
    content = content_of(talk("abs(has.gem - 1) == toll or tick == toll"))
    renamed = rename_record(content, BLUEPRINTS.place("gem"), "Ruby").apply(content)
    assert (
        print_condition(renamed[TOPICS]["ask"].when, DIALECT) == "abs(has.ruby - 1) == toll or tick == toll"
    )


def test_a_script_words_it_explains_a_failure_and_refuses_dice():
    raw, expect = talk("tick >= 0"), step("expect", when="purse.gold + has.gem >= toll")
    assert "purse “Gold” + has “Gem” >= “Toll”" in step_text(
        content_of(raw), read_record((ScriptStep,), expect)
    )
    assert "purse “Gold” is 4, has “Gem” is 0 and “Toll” is 5" in scripted(raw, expect)[1]
    assert scripted(raw, step("expect", when="purse.gold + 1 == toll"))[1] is None
    assert "cannot roll dice" in scripted(raw, step("expect", when="tick + 2d6 > 1"))[1]
