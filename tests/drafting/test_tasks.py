"""Whatever a schema allows can be read, made a patch of, and checked."""

import random
from contextlib import closing
from dataclasses import replace

import pytest
from jsonschema import Draft202012Validator

from storyproof.base.errors import EditError
from storyproof.drafting.parts import Ask
from storyproof.drafting.schemas import shape_of
from storyproof.drafting.tasks import task_for
from storyproof.editing.fields import set_field
from storyproof.kinds.story.edits.starter import starter_story
from storyproof.kinds.story.edits.unwritten import lines_of
from storyproof.kinds.story.schema import NODES, VARIABLES
from storyproof.kinds.world.drafting.tasks import SORTS
from storyproof.kinds.world.schema import BLUEPRINTS
from storyproof.model.content import STRINGS
from storyproof.model.editor_state import VOICE
from storyproof.model.record_json import write_record
from storyproof.project.folder import open_project
from storyproof.validation.validator import check_content, errors_in
from storyproof.workers.client import Worker
from storyproof.workers.proving import prove
from tests.support.drafts import assert_strict, random_answer, step, tiny
from tests.support.generated import random_story
from tests.support.generated_scenes import rich_story
from tests.support.packs import COINS, edited, ferry, packed
from tests.support.scenes import choices, menu, pick, tale, way
from tests.support.stories import END, ROOT, content_of, go, number, one_of, scene, story
from tests.support.worlds import starter

AT_A_NODE = ("expand", "choices", "dialogue", "rewrite")


def errors_of_a_random_draft(content, ask, rng):
    task = task_for(content, ask).batches()[0]
    schema = task.request().schema
    assert_strict(schema)
    answer = random_answer(schema, rng)
    Draft202012Validator(shape_of(schema)).validate(answer)
    try:
        parts = task.parts(answer)
    except EditError as error:
        assert str(error) == "The answer changes nothing."
        return set()
    some = [replace(part, is_kept=part.is_needed or rng.random() < 0.5) for part in parts]
    codes = set()
    for each in (parts, some):
        patch = task.patch(content, each)
        assert not patch.then(patch.inverse())
        codes |= {finding.code for finding in errors_in(check_content(patch.apply(content), 2))}
    return codes


@pytest.mark.parametrize("task", AT_A_NODE)
def test_nothing_that_the_schema_allows_is_an_error(task):
    codes = set()
    for seed in range(25):
        rng, content = random.Random(seed), content_of(random_story(seed, unbounded=seed % 2))
        kinds = ("choice", "auto") if task in ("expand", "choices") else None
        node = rng.choice([key for key, each in content[NODES].items() if not kinds or each.kind in kinds])
        codes |= errors_of_a_random_draft(content, Ask(task=task, node=node, count=rng.randint(1, 8)), rng)
    assert codes == set()


def test_a_premise_and_a_translation():
    premise, pack = Ask(task="premise", prompt="A lighthouse"), Ask(task="translate", pack="bg")
    codes = set()
    for rng in map(random.Random, range(10)):
        codes |= errors_of_a_random_draft(starter_story("New"), premise, rng)
        codes |= errors_of_a_random_draft(packed(ferry(), {"bg": {}}), pack, rng)
    assert codes == set()


def test_a_fix_for_every_finding_of_broken_stories():
    asked = set()
    for seed in range(10):
        rng, raw = random.Random(seed), random_story(seed)
        inside = raw["campaign"]["content"]
        del inside["nodes"][f"n{rng.randint(1, 8)}"], inside["variables"][rng.choice(["key", "coins"])]
        del raw["strings"]["n0"]
        content = content_of(raw)
        for finding in {each.code: each for each in check_content(content, 2)}.values():
            ask = Ask(task="fix", finding=finding)
            try:
                task_for(content, ask)
            except EditError as error:
                assert str(error).startswith("A model can mend scenes and achievements.")
                continue
            errors_of_a_random_draft(content, ask, rng)
            asked.add(finding.code)
    assert asked >= {"missing_string_key", "dangling_reference", "undeclared_variable", "unreachable_node"}


def test_a_fix_for_every_finding_of_the_prover():
    asked = set()
    with closing(Worker()) as worker:
        for seed in range(5):
            content = content_of(random_story(seed))
            for finding in {each.code: each for each in prove(worker, content, 30).findings}.values():
                ask = Ask(task="fix", finding=finding)
                assert errors_of_a_random_draft(content, ask, random.Random(seed)) == set()
                asked.add(finding.code)
    assert asked >= {"achievement_unattainable", "case_never_taken", "choice_never_available"}


@pytest.mark.parametrize("name", ["beach-resort", "mountain-hotel"])
def test_every_sort_of_record(name):
    content, rng = open_project(ROOT / "campaigns" / name).content, random.Random(1)
    for sort in SORTS:
        assert errors_of_a_random_draft(content, Ask(task="record", record=sort), rng) == set(), sort


def test_a_record_is_mended():
    world = open_project(ROOT / "campaigns/beach-resort").content
    content = edited(world, set_field, BLUEPRINTS.place("spa", "building", "gives"), "glow")
    (finding,) = errors_in(check_content(content, 1))
    task = task_for(content, Ask(task="fix", finding=finding))
    assert_strict(schema := task.request().schema)
    (part,) = task.parts(random_answer(schema, random.Random(1)))
    assert part.slots["building_gives"].options == {"": "None", "pampered": "Pampered", "sunburn": "Sunburn"}
    slots = {name: replace(slot, text=slot.before) for name, slot in part.slots.items()}
    mended = replace(part, slots=slots).with_text("building_gives", "pampered")
    after = task.patch(content, [mended]).apply(content)
    assert write_record(after[BLUEPRINTS]["spa"]) == write_record(world[BLUEPRINTS]["spa"])


@pytest.mark.parametrize(("field", "value", "asked"), [("tags", (), set()), ("color", "reddish", {"color"})])
def test_a_mend_keeps_the_looks_unless_they_are_at_fault(field, value, asked):
    content = starter({"blueprints": {"kiosk": {field: value, "building": {"gives": "glow"}}}})
    at = ("color",) if asked else ("building", "gives")
    (finding,) = (each for each in check_content(content, 1) if each.place.path == at)
    schema = task_for(content, Ask(task="fix", finding=finding)).request().schema
    assert schema["properties"].keys() & {"icon", "color"} == asked


def test_a_records_values_are_read_as_names_with_units():
    task = task_for(starter({}), Ask(task="record", record="incident"))
    answer = random_answer(task.request().schema, random.Random(1))
    effects = [{"id": "mood", "amount": -5}, {"id": "hunger", "amount": 9}]
    (part,) = task.parts(answer | {"closes": ["kiosk"], "effects": effects, "minutes": 30, "arrivals": 50})
    said = {each.worded(each.text) for each in part.slots.values()}
    assert {"Kiosk", "Mood -5, Hunger 9", "30 minutes", "50%"} <= said


@pytest.mark.parametrize(("label", "name"), [("Nerve", "nerve"), ("Turn", "stat"), ("Not", "stat_not")])
def test_a_premise_calls_its_variable_by_its_name_and_can_rename_it(label, name):
    content = starter_story("New")
    task = task_for(content, Ask(task="premise", prompt="A lighthouse"))
    answer = random_answer(task.request().schema, random.Random(1)) | {"stat_name": label}
    answer["scene_a"]["text"] = "You have {stat}."
    answer["scene_a"]["onward"]["effects"] = [step("stat", "+=", 1)]
    about, first, *rest = task.parts(answer)
    assert (first["text"], first["0.effects"]) == (f"You have {{{name}}}.", f"{name} += 1")
    after = task.patch(content, [about.with_text("stat_name", "Oil"), first, *rest]).apply(content)
    assert list(after[VARIABLES]) == ["oil"] and "You have {oil}." in after[STRINGS].values()


@pytest.mark.parametrize("task", AT_A_NODE)
def test_two_hundred_variables_keep_to_the_strict_rules(task):
    variables = {f"v{at}": one_of(*(f"v{at}_{each}" for each in range(30))) for at in range(200)}
    content = content_of(story(variables=variables))
    assert_strict(task_for(content, Ask(task=task, node="start", count=8)).request().schema)


@pytest.mark.slow
def test_ten_thousand_nodes_cost_no_more_than_the_budget():
    nodes = {
        f"n{at}": scene(*(go(f"c{by}", f"n{min(at + by, 9999)}") for by in (1, 2))) for at in range(9999)
    }
    raw = story(nodes | {"n9999": END}, {f"v{at}": number() for at in range(200)})
    raw["strings"] = dict.fromkeys(raw["strings"], "Snow falls on the line. " * 60)
    content = edited(content_of(raw), set_field, VOICE.place(), "Dry. " * 5000)
    for budget in (2500, 6000):
        task = task_for(content, Ask(task="expand", node="n9000", budget=budget))
        assert budget / 2 < len(task.context()) <= budget
        # A quarter more for the voice guide, and the instructions.
        assert len(task.request().messages[1].text) <= budget * 1.25 + 1100


def test_the_context_of_a_small_story():
    task = task_for(content_of(ferry()), Ask(task="choices", node="quay"))
    assert task.context().splitlines() == [
        "The variables:",
        "- coins: a whole number, at least 0, at most 30; starts as 1",
        "",
        "How a player gets here:",
        "- start: The river is wide. Then: “Work” to quay (does coins += 2)",
        "",
        "Scenes nearby:",
        "- end (an ending): The river is behind you.",
        "- start: The river is wide.",
        "",
        "The scene quay:",
        COINS,
        "Its ways out:",
        "- pay: “Pay the ferryman” to end (needs coins >= 3; does coins -= 3)",
        "- swim: “Swim” to end",
    ]


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (Ask(task="expand"), "Select the scene that the draft is for."),
        (Ask(task="choices", node="end"), "“End” takes no choices. Pick a scene where the player chooses."),
        (Ask(task="expand", node="start", rejoin="moon"), "There is no scene “moon” to rejoin."),
        (Ask(task="rewrite", node="start", span=(3, 4)), "There is no text here to rewrite."),
        (Ask(task="premise"), "A premise starts a story, and this one has begun. Make a new story first."),
        (Ask(task="translate"), "Say which pack to translate."),
        (Ask(task="fix"), "Pick the problem to fix."),
    ],
)
def test_an_ask_that_makes_no_sense(ask, message):
    with pytest.raises(EditError) as raised:
        task_for(content_of(tiny()), ask)
    assert str(raised.value) == message


@pytest.mark.parametrize("task", AT_A_NODE[:3])
def test_a_draft_at_a_scene_keeps_its_steps_and_is_told_their_lines(task):
    for seed in range(6):
        rng, content = random.Random(seed), content_of(rich_story(seed))
        node_id = next(key for key, node in sorted(content[NODES].items()) if node.kind in ("choice", "auto"))
        ask, node = Ask(task=task, node=node_id, budget=60_000), content[NODES][node_id]
        draft = task_for(content, ask).batches()[0]
        assert all(content[STRINGS][line.text_key] in draft.context() for line in lines_of(node))
        after = draft.patch(content, draft.parts(random_answer(draft.request().schema, rng))).apply(content)
        assert after[NODES][node_id].steps == node.steps
        assert not errors_in(check_content(after, 1))


def test_a_fix_can_change_the_gate_of_an_inner_choice():
    steps = [choices("topics", pick("body"), pick("tide", needs="nerv > 2"))]
    content = content_of(
        tale({"start": menu(way("on", "end"), steps=steps), "end": END}, {"nerve": number()})
    )
    (finding,) = errors_in(check_content(content, 1))
    draft = task_for(content, Ask(task="fix", finding=finding)).batches()[0]
    gate = {"at": "step", "needs": [{"variable": "nerve", "sign": ">=", "value": 3}]}
    answer = {"plan": "", "gates": [gate], "effects": [], "links": [], "new_choices": []}
    assert not errors_in(check_content(draft.patch(content, draft.parts(answer)).apply(content), 1))
