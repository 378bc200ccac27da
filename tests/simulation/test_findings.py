"""Whatever is wrong inside a simulation is reported, kept, and can be mended."""

import json

import pytest

from storyproof import new_game
from storyproof.editing.fixes import apply_fix
from storyproof.kinds.simulation.playtest.bot_pool import play_bots
from storyproof.validation.validator import check_content, compile_content
from tests.support.damage import opened
from tests.support.simulations import OF_SIMULATIONS, life, random_life, starter, wander, when
from tests.support.stories import codes, content_of, text_of


def observed(content):
    return play_bots(content, 40, cores=1).findings(content)


def test_the_starter_is_clean():
    assert codes(starter({})) == observed(starter({})) == []


@pytest.mark.parametrize("entry", OF_SIMULATIONS, ids=lambda each: each.code)
def test_each_example_in_the_catalogue_earns_its_finding(entry):
    findings = check_content(content := starter(json.loads(f"{{{entry.example}}}")))
    assert {each.code for each in findings if each.tier == 1} <= {entry.code}
    findings += observed(content) if entry.tier == 3 else []
    assert (entry.code, entry.tier, entry.severity) in {
        (each.code, each.tier, each.severity) for each in findings
    }


@pytest.mark.parametrize(
    ("raw", "code"),
    [
        (life(home="rom"), "dangling_reference"),
        (life(activities={"a": {"effects": {"trust": {"nobody": 1}}}}), "dangling_reference"),
        (life(activities={"a": {"requires": when("course.none_such")}}), "dangling_reference"),
        (life(activities={"a": {"requires": when("moon.phase > 1")}}), "unknown_condition_field"),
        (life(jobs={"a": {"wage": -1}}), "out_of_range"),
        (life(jobs={"a": {"wage": 12.5}}), "invalid_shape"),
        (life(jobs={"a": {"minShifts": 6}}), "out_of_range"),
        (life(attributes={"a": {"min": 5}}), "out_of_range"),
        (life(needs={"a": {}}, flags={"a": {}}), "duplicate_id"),
        (life(needs={"money": {}}), "invalid_identifier"),
        (life(events={"a": {"answers": [{"id": "x"}, {"id": "x"}]}}), "duplicate_id"),
        (life({"engine.currency": "€"}), "invalid_shape"),
        (life({"remarks.a.text": "{weak}"}, remarks={"a": {}}), "undeclared_variable"),
        (
            life({"remarks.a.text": "{a}"}, remarks={"a": {}}, attributes={"a": {"hidden": True}}),
            "non_visible_variable_in_text",
        ),
    ],
)
def test_an_error_is_found_and_each_fix_mends_it(raw, code):
    content = content_of(raw)
    (finding,) = check_content(content, 1)
    assert finding.code == code
    for fix in finding.fixes:
        assert codes(apply_fix(content, finding.place, fix).apply(content), 1) == []


@pytest.mark.parametrize(
    ("condition", "can"),
    [
        ("skill >= 100", True),
        ("skill > 100", False),
        ("skill > 5 and skill < 6", False),
        ("not (skill < 5 or skill > 5)", True),
        ("luck > 0", False),
        ("luck > 0 or week == 20", True),
        ("week > 20", False),
        ("wage > 300", False),
        ("employed and job.clerk", True),
        ("done.gate", False),
    ],
)
def test_requirements_that_nothing_can_meet(condition, can):
    raw = life(
        attributes={"skill": {}, "luck": {}},
        jobs={"clerk": {"wage": 300, "effects": {"stats": {"skill": 1}}}},
        activities={"gate": {"requires": when(condition), "effects": {"stats": {"luck": 1}}}},
    )
    assert ("requirement_unmeetable" not in codes(content_of(raw))) == can


@pytest.mark.slow
def test_a_damaged_simulation_saves_as_it_was_and_plays_if_it_passes():
    broken = played = 0
    for seed, content in opened(range(150), lambda seed: json.loads(json.dumps(random_life(seed % 3)))):
        again, compiled = content_of(text := text_of(content)), compile_content(content)
        assert (text_of(again), codes(again)) == (text, codes(content)), seed
        for finding in compiled.findings[:2]:
            for fix in finding.fixes:
                assert apply_fix(content, finding.place, fix), (seed, fix)
        if compiled.campaign:
            played += bool(list(wander(new_game(compiled.campaign, "1"), seed, 20)))
        broken += not compiled.campaign
    assert broken > 100 and played > 2
