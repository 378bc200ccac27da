import json
import re

import pytest

from storyproof.kinds.story.proving.prove import Prover
from storyproof.kinds.world.checks.map import OBSTACLE_CODES
from storyproof.model.content import Content
from storyproof.packs.edits import limit_length
from storyproof.packs.findings import check_with_packs
from storyproof.packs.schema import PACKS
from storyproof.project.editor_file import read_editor_state
from storyproof.project.folder import open_project
from storyproof.validation.campaign_json import LANGUAGE_FORMAT
from storyproof.validation.catalogue import catalogue
from storyproof.validation.validator import check_content
from tests.support.packs import project_with
from tests.support.simulations import OF_OTHER_KINDS
from tests.support.stories import (
    END,
    ROOT,
    SHOWN,
    badge,
    codes,
    content_of,
    flag,
    go,
    nodes_of,
    number,
    one_of,
    scene,
    story,
)

VARIABLES = {"coins": number(**SHOWN), "lamp": flag(**SHOWN), "mood": one_of("calm", "wary", **SHOWN)}


def with_choice(**choice):
    return content_of(story({"start": scene(go("go", "end", **choice)), "end": END}, VARIABLES))


OF_PACKS = [each for each in catalogue().values() if '"packs":' in each.example]


@pytest.mark.parametrize(
    "entry",
    [each for each in catalogue().values() if each.tier < 3 and each not in OF_PACKS + OF_OTHER_KINDS],
    ids=lambda each: each.code,
)
def test_each_example_in_the_catalogue_earns_its_finding(entry):
    findings = check_content(content_of(story(**json.loads(f"{{{entry.example}}}"))))
    assert (entry.code, entry.tier, entry.severity) in {
        (each.code, each.tier, each.severity) for each in findings
    }
    assert {each.code for each in findings if each.tier == 1} <= {entry.code}


@pytest.mark.parametrize(
    "entry",
    [each for each in catalogue().values() if each.tier == 3 and each not in OF_OTHER_KINDS],
    ids=lambda each: each.code,
)
def test_each_tier_3_example_in_the_catalogue_earns_its_finding(entry):
    parts = json.loads(f"{{{entry.example}}}")
    editor = read_editor_state({"formatVersion": 1, "nodes": parts.pop("notes", {})}, "editor.json")
    content = Content({**content_of(story(**parts) | {"formatVersion": LANGUAGE_FORMAT}).tables, **editor})
    assert codes(content, tier=1) == []
    findings = Prover().prove(content, 1 if entry.code == "undecided" else 30).findings
    assert (entry.code, entry.tier, entry.severity) in {
        (each.code, each.tier, each.severity) for each in findings
    }


@pytest.mark.parametrize("entry", OF_PACKS, ids=lambda each: each.code)
def test_each_example_of_packs_in_the_catalogue_earns_its_finding(entry, tmp_path):
    parts = json.loads(f"{{{entry.example}}}")
    packs, limits = parts.pop("packs"), parts.pop("limits", {})
    content = open_project(
        project_with(tmp_path, story(**parts) | {"formatVersion": LANGUAGE_FORMAT}, packs)
    ).content
    for key, limit in limits.items():
        content = limit_length(content, [key], limit).apply(content)
    _, findings = check_with_packs(content, sorted(content[PACKS]), 2)
    assert (entry.code, entry.tier, entry.severity) in {
        (each.code, each.tier, each.severity) for each in findings
    }
    assert {each.code for each in findings if each.pack} <= {entry.code, "translation_missing"}


def test_the_catalogue_has_every_code_that_the_engine_raises():
    source = "".join(file.read_text("utf-8") for file in (ROOT / "engine").rglob("*.py"))
    raised = set(
        re.findall(r'(?:\b(?:error|warning|note|proved|observed|_trap|Problem)\(\s*|_CODE = )"(\w+)"', source)
    )
    raised |= set(re.findall(r'"((?:pack|translation|record(?=_stale))_(?!id")\w+)"[,)]', source))
    raised |= set(re.findall(r'\bFinding\(\s*\d, "\w+", "(\w+)"', source))
    raised |= set(OBSTACLE_CODES.values())
    assert raised == set(catalogue())


def test_the_story_that_the_examples_start_from_is_clean():
    assert codes(content_of(story())) == []
    assert Prover().prove(content_of(story()), 30).findings == []


@pytest.mark.parametrize(
    ("condition", "code"),
    [
        ("coins == true", "invalid_condition"),
        ("lamp == 1", "invalid_condition"),
        ("lamp > 0", "invalid_condition"),
        ("coins > none", "invalid_condition"),
        ("coins in 3", "invalid_condition"),
        ("coins == [3]", "invalid_condition"),
        ("coins contains a", "invalid_condition"),
        ("mood in [calm, angry]", "invalid_condition"),
        ("mood has_tag calm", "invalid_condition"),
        ("exists(guests where true)", "invalid_condition"),
        ("ending == nowhere", "invalid_condition"),
        ("not (lamp or gold > 1)", "undeclared_variable"),
        ("visited.nowhere", "dangling_reference"),
        ("achieved.nothing", "dangling_reference"),
        ("stats.coins > 1", "unknown_condition_field"),
        ("ending != none and mood contains al and coins != none and coins not in []", None),
    ],
)
def test_conditions(condition, code):
    assert codes(with_choice(needs=condition)) == ([code] if code else [])


@pytest.mark.parametrize("effect", ["lamp += 1", "mood = angry", "coins = true", "lamp = yes"])
def test_effects(effect):
    assert codes(with_choice(effects=effect)) == ["invalid_consequence_value"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("{gold}", "undeclared_variable"),
        ("{coins, plurl, one {x} other {y}}", "invalid_shape"),
        ("{coins, plural, one {#}}", "invalid_shape"),
        ("{coins, plural, other {#}", "invalid_shape"),
        ("{coins, plural, ones {#} other {#}}", "invalid_condition"),
        ("{mood, plural, other {#}}", "invalid_condition"),
        ("{mood, select, angry {a} other {b}}", "invalid_condition"),
        ("{mood, select, calm {a}}", "invalid_shape"),
        ("{mood, select, calm {a} wary {b}} {not a placeholder}", None),
    ],
)
def test_placeholders(text, code):
    assert codes(content_of(story(variables=VARIABLES, strings={"start.go": text}))) == (
        [code] if code else []
    )


@pytest.mark.parametrize(
    "variable",
    [
        number(1.5),
        number("3"),
        number(0, min=2, max=1),
        flag(0),
        flag(max=3),
        one_of("a", "a"),
        {"type": "enum", "initial": "a"},
        {"type": "float", "initial": 0},
    ],
)
def test_variables(variable):
    assert codes(content_of(story(variables={"v": variable})), tier=1) == ["invalid_variable"]


@pytest.mark.parametrize("weights", [[], [-1], [1.5], ["2"], [True], [2**32, 1]])
def test_weights(weights):
    roll = {"kind": "random", "transitions": [{"weight": weight, "goto": "end"} for weight in weights]}
    assert codes(content_of(story({"start": roll, "end": END})), tier=1) == ["invalid_transition_weight"]


def test_a_finding_names_its_place_and_the_near_name():
    raw = story({"start": scene(go("stay", "cellar"), go("down", "celar")), "cellar": END})
    (finding,) = check_content(content_of(raw))
    assert (finding.node, finding.choice, finding.field) == (
        "start",
        "down",
        "campaign.content.nodes.start.choices[1].goto",
    )
    assert finding.where == "Start › “Text of start.down”"
    assert finding.message.endswith("Did you mean “cellar”?")


def test_a_misspelt_required_field_is_one_finding():
    raw = story()
    choice = nodes_of(raw)["start"]["choices"][0]
    choice["gotoo"] = choice.pop("goto")
    (finding,) = check_content(content_of(raw), tier=1)
    assert (finding.code, finding.message) == (
        "invalid_shape",
        "There is no field called “gotoo” here. Did you mean “goto”?",
    )


def test_every_finding_is_reported_errors_first():
    nodes = {"start": scene(go("a", "x", "gold += 1"), go("b", "end")), "end": END, "attic": END}
    raw = story(nodes, {"idle": flag()}, [badge("one", "true"), badge("one", "true")])
    assert codes(content_of(raw)) == [
        "dangling_reference",
        "undeclared_variable",
        "duplicate_id",
        "unreachable_node",
        "unused_variable",
    ]


def test_a_story_with_no_nodes_is_checked():
    assert codes(content_of(story({}))) == ["dangling_reference"]
