import json

import pytest

from storyproof.editing.fixes import apply_fix
from storyproof.kinds.world.edits.adventure_starter import starter_adventure
from storyproof.kinds.world.playtest.observation import observe
from storyproof.validation.validator import check_content
from tests.support.adventures import OF_ADVENTURES, SAMPLE, adventure, cond, random_steps
from tests.support.damage import opened
from tests.support.stories import content_of, text_of
from tests.support.worlds import merged


def example(entry):
    patch = json.loads(f"{{{entry.example}}}")
    patch = {"strings": patch.pop("strings", {}), "campaign": {"content": patch}}
    return content_of(merged(json.loads(text_of(starter_adventure("Test"))), patch))


def found(*picture, **patch):
    findings = check_content(content_of(adventure(*picture, **patch)))
    return [(each.code, each.place.key) for each in findings if each.severity != "note"]


@pytest.mark.slow
def test_the_starter_is_clean_and_is_seen_to_be_won():
    content = starter_adventure("Test")
    assert check_content(content) == observe(content, 60, lambda: None).findings() == []


@pytest.mark.parametrize("entry", OF_ADVENTURES, ids=lambda each: each.code)
@pytest.mark.slow
def test_each_example_earns_its_finding_alone(entry):
    findings = check_content(content := example(entry))
    findings += observe(content, 60, lambda: None).findings() if entry.tier == 3 else []
    assert [(each.code, each.tier, each.severity) for each in findings] == [
        (entry.code, entry.tier, entry.severity)
    ]
    assert ("observed, not proved" in findings[0].message) == (entry.tier == 3)
    for fix in findings[0].fixes:
        assert check_content(apply_fix(content, findings[0].place, fix).apply(content), 1) == []


GATE = {"gate": {"door": {"key": "gem"}}}
CARRIER = {"man": {"actor": {"carries": {"key": 1}}}}
GIFT = {"gift": {"speaker": "man", "effects": {"gives": {"key": 1}}}}
LEVER = {
    "lever": {"use": {"effects": {"opens": ["door"]}}},
    "door": {"door": {"key": None, "when": cond("false")}},
}
MARKS = {"G": "gate", "l": "lever"}


@pytest.mark.parametrize(
    ("sound", "locked", "patch"),
    [
        ("@kD..", "@.D.k", {}),
        ("@mD..", "@.D.m", {"blueprints": CARRIER}),
        ("@mD..", "@.D.m", {"topics": GIFT}),
        ("@rD..", "@.D.r", {"blueprints": {"rat": {"actor": {"onDefeat": {"gives": {"key": 1}}}}}}),
        ("@lD..", "@.D.l", {"blueprints": LEVER}),
        ("@gG.k.D.", "@.D.g.G.k", {"blueprints": GATE}),
        ("k.G.g@.D.", "k.G.@.D.g", {"blueprints": GATE}),
        ("@rD..", "@.D.r", {"blueprints": {"door": {"door": {"key": None, "when": cond("defeated.rat")}}}}),
        (
            "@gD..",
            "@.D.g",
            {
                "quests": {
                    "q": {
                        "main": True,
                        "stages": [{"doneWhen": cond("has.gem"), "effects": {"gives": {"key": 1}}}],
                    }
                }
            },
        ),
        ("@.D.k .....", "@.D.k ..#..", {}),
    ],
)
def test_a_key_behind_its_own_door_however_it_is_come_by(sound, locked, patch):
    assert found(sound, marks=MARKS, **patch) == []
    assert found(locked, marks=MARKS, **patch) == [("key_behind_door", "door")]


def test_a_zone_that_holds_its_own_pass_unless_someone_brings_it_out():
    zones = {"b": {"entry": {"when": cond("has.key")}}}
    assert found("@...m", "aabbb", zones=zones, blueprints=CARRIER) == [("key_behind_door", "b")]
    walker = merged(CARRIER, {"man": {"mind": {"goals": [{"wants": "go", "zone": "a"}]}}})
    assert found("@...m", "aabbb", zones=zones, blueprints=walker) == []


def test_an_item_that_is_nowhere_is_told_once_and_only_if_it_is_needed():
    def quest(condition):
        return {"q": {"main": True, "stages": [{"doneWhen": cond(condition)}]}}

    assert found("@.D.g", quests=quest("has.gem and has.key")) == [("item_nowhere", "key")]
    assert found("@..", blueprints=CARRIER, quests=quest("wears.key")) == [("item_nowhere", "key")]
    assert found("@..", quests=quest("not has.gem")) == found("@..", quests=quest("has.gem < 1")) == []
    assert found("@.g", quests=quest("has.gem or has.key")) == []


def test_a_door_that_is_only_scenery_and_a_counter_that_something_adds_to_are_no_problem():
    assert found("@.D", blueprints={"door": {"door": {"key": None, "when": cond("false")}}}) == []
    quests, counters = {"q": {"main": True, "startsWhen": cond("count > 2")}}, {"count": {}}
    assert found("@g", quests=quests, globals=counters) == [("quest_blocked", "q")]
    gem = {"gem": {"use": {"once": False, "effects": {"globals": {"count": 1}}}}}
    assert found("@g", quests=quests, globals=counters, blueprints=gem) == []


@pytest.mark.parametrize(
    ("patch", "code"),
    [
        ({"blueprints": {"door": {"door": {"key": "man"}}}}, "dangling_reference"),
        ({"blueprints": {"gem": {"use": {"effects": {"later": "none"}}}}}, "dangling_reference"),
        ({"quests": {"q": {"startsWhen": cond("has.man")}}}, "dangling_reference"),
        ({"blueprints": {"rat": {"mind": {"alertness": 101}}}}, "out_of_range"),
        ({"blueprints": {"rat": {"stats": {"health": 0}}}}, "out_of_range"),
        ({"stats": {"health": {"min": 1}}}, "out_of_range"),
        ({"blueprints": {"gem": {"mind": {}}}}, "invalid_blueprint"),
        ({"blueprints": {"gem": {"door": {}}}}, "invalid_blueprint"),
        ({"blueprints": {"rat": {"mind": {"goals": [{"wants": "go"}]}}}}, "invalid_blueprint"),
        ({"blueprints": {"man": {"actor": {"player": True}}}}, "no_player"),
        ({"combat": None}, "module_missing"),
    ],
)
def test_tier_1(patch, code):
    assert [each for each, _ in found("@m", **patch)] == [code]


@pytest.mark.parametrize(
    "line",
    [
        "{amount, select, a {x} other {y}}",
        "{amount, plural, one {x}}",
        "{amount, plural, two2 {x} other {y}}",
        "{thing, select, a {",
        "{zone}",
    ],
)
def test_a_narrators_line_that_could_not_be_played_is_an_error(line):
    raw = adventure("@")
    raw["strings"]["engine.told.got"] = line
    assert [each.severity for each in check_content(content_of(raw), 1)] == ["error"]


def test_a_damaged_adventure_is_reported_or_plays(seeds=range(40)):
    def sample(_):
        raw = json.loads((SAMPLE / "campaign.json").read_text("utf-8"))
        return raw | {"strings": dict.fromkeys(raw["strings"], "x")}

    outcomes = set()
    for seed, content in opened(seeds, sample):
        outcomes.add(is_sound := all(each.tier > 1 for each in check_content(content)))
        if is_sound:
            assert len(list(random_steps(json.loads(text_of(content)), seed, 5))) > 1
    assert outcomes == {True, False}
