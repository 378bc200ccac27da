"""Arithmetic in a simulation's conditions."""

import json

import pytest

from storyproof.drafting.parts import Ask
from storyproof.drafting.tasks import task_for
from storyproof.editing.completion import read_condition
from storyproof.expressions.printing import print_condition
from storyproof.kinds.simulation.edits.money_input import sums_in
from storyproof.kinds.simulation.edits.records import rename_record, uses_of
from storyproof.kinds.simulation.playtest.bot_goals import BotKnowledge
from storyproof.kinds.simulation.playtest.bot_pool import play_bots
from storyproof.kinds.simulation.rulebook import Rulebook
from storyproof.kinds.simulation.schema import ACTIVITIES, ATTRIBUTES
from storyproof.kinds.simulation.vocabulary import DIALECT
from storyproof.model.record_json import write_record
from storyproof.validation.validator import check_content
from tests.support.simulations import Life, life, when
from tests.support.stories import codes, content_of, text_of


def duel(requires, price=0, **more):
    return life(
        attributes={"skill": {}, "rival": {"initial": 10, "hidden": True}, "luck": {"initial": 3}},
        activities={
            "train": {"effects": {"stats": {"skill": 6}}},
            "duel": {"requires": when(requires) if isinstance(requires, str) else requires, "price": price},
        },
        **{"goals": {"won": {"condition": when("done.duel")}}} | more,
    )


def errors(raw):
    return [finding for finding in check_content(content_of(raw)) if finding.severity == "error"]


def test_it_is_played_and_a_locked_move_gives_no_hidden_value_away():
    game = Life(duel("max(skill, luck) * 2 > rival"))
    offer = game.offer("plan.add:do:duel")
    assert not offer.enabled and "rival" not in offer.reason and "10" not in offer.reason
    assert game.week("do:train").offer("plan.add:do:duel").enabled


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("skill + 2d6 > 9", "misplaced_dice", "cannot roll dice"),
        ("random(1, 6) > skill", "misplaced_dice", "cannot roll dice"),
        ("skill + 1 > rivel", "dangling_reference", "Did you mean “rival”"),
        ("skill + employed > 1", "invalid_condition", "works on numbers"),
        ("count(skill) > 1", "invalid_condition", "needs a set"),
        ("skill == employed", "invalid_condition", "never equal"),
    ],
)
def test_tier_1_and_the_field_say_the_same(text, code, words):
    typed = read_condition(content_of(duel("skill > 0")), text)
    (finding,) = errors(duel(write_record(typed.value)))
    assert (finding.code, finding.message) == (code, typed.problem) and words in typed.problem


def test_a_sum_has_a_limit_and_one_at_the_limit_is_played():
    def long_sum(count):
        left = {"op": "+", "args": [{"field": "var.luck"}] * count}
        return duel({"left": left, "operator": "greater_than", "right": {"field": "var.rival"}})

    assert "limit of 500" in errors(long_sum(5000))[0].message
    assert errors(long_sum(249)) == [] and Life(long_sum(249)).offer("plan.add:do:duel").enabled


@pytest.mark.parametrize(
    ("text", "can_be_met"),
    [
        ("skill > rival", True),
        ("not skill + luck < 103", True),
        ("skill + luck > 103", False),
        ("luck >= rival", False),
    ],
)
def test_tier_2_reports_only_what_can_never_be_met(text, can_be_met):
    assert ("requirement_unmeetable" not in codes(content_of(duel(text)))) == can_be_met


def test_a_rename_and_the_list_of_uses_follow_into_a_sum():
    content = content_of(duel("abs(skill - rival) == luck or skill == rival"))
    assert len(uses_of(content, ATTRIBUTES.place("rival"))) == 2
    renamed = rename_record(content, ATTRIBUTES.place("rival"), "Foe").apply(content)
    assert (
        print_condition(renamed[ACTIVITIES]["duel"].requires, DIALECT)
        == "abs(skill - foe) == luck or skill == foe"
    )


def test_bots_push_each_field_the_way_that_helps_and_stop_when_it_is_enough():
    raw = duel("min(skill, 90) >= 2 * rival + luck")
    content = content_of(raw)
    aims = list(BotKnowledge(Rulebook(content)).aims(content[ACTIVITIES]["duel"].requires, margin=0))
    assert [(aim.field, aim.way) for aim in aims] == [("var.skill", 1), ("var.rival", -1), ("var.luck", -1)]
    values = Life(raw).state.values
    assert [aims[0].is_met({**values, "var.skill": skill}) for skill in (22, 23)] == [False, True]


def test_the_sums_of_money_in_a_condition_leave_out_its_factors():
    assert sums_in(read_condition(content_of(life()), "money + 500 >= 2 * debt - 1200").value) == [500, 1200]


def test_a_mend_of_another_field_keeps_the_arithmetic():
    content = content_of(raw := duel("skill + luck > rival", price=-5))
    (finding,) = errors(raw)
    assert "requires" not in task_for(content, Ask(task="fix", finding=finding)).schema()["properties"]


def test_the_goal_seeker_works_back_through_arithmetic():
    content = content_of(duel("min(skill, 90) >= 5 * rival + luck"))
    assert play_bots(content, 3, styles=["goal_seeking"], cores=1).total.win_rate == 1


def test_only_a_file_with_arithmetic_needs_the_newer_format():
    versions = [
        json.loads(text_of(content_of(duel(text))))["formatVersion"]
        for text in ("skill > 3", "skill > rival")
    ]
    assert versions == ["storyproof/1", "storyproof/2"]
