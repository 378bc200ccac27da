"""The whole story language in the page's runtime, against the engine."""

import json
import random

import pytest

from storyproof import Action, ContentError, advance, new_game
from storyproof.base.rng import Dice
from storyproof.editing.migrations import migration_from
from storyproof.editing.releases import release_version
from storyproof.kinds.story.edits import renames
from storyproof.model.envelope import Migration
from storyproof.project.folder import open_project
from storyproof.validation.campaign_json import write_campaign
from storyproof.validation.validator import playable_campaign
from tests.support.browser import book_text, exported
from tests.support.generated_scenes import SECRET, random_action, story_with_calls
from tests.support.packs import packed
from tests.support.programs import act
from tests.support.scenes import call, choices, ending, line, menu, passing, pick, routine, set_of, tale, way
from tests.support.stories import ROOT, content_of, flag, nodes_of, number
from tests.web.test_migrating import CARRY
from tests.web.traces import as_text


def generated(seed):
    return content_of(story_with_calls(seed))


def moments(campaign, seed, has_host=False, length=14):
    """Each action that was tried, with the game after it. Some are a host's, and some are refused."""
    chance = random.Random(seed)
    try:
        game = new_game(campaign, seed)
    except ContentError:
        return
    others = [Action("s1"), Action("q", {"answer": "9"}), Action("q", {"answer": " "})]
    others += [Action("@set", {"name": "b", "value": 2}), Action("@enter", {"node": "n1"})] * 2 * has_host
    for _ in range(length):
        action = (chance.random() < 0.8 and random_action(game, chance)) or chance.choice(others)
        step = advance(game, action)
        game = step.state
        yield act(action.id, **action.params) if action.params else action.id, step


def runs_of(content, seed, count=3):
    campaign = playable_campaign(content, "it")
    seeds = [f"{seed}-{number}" for number in range(count)]
    return [
        {"seed": name, "actions": [action for action, _ in moments(campaign, name, True)]} for name in seeds
    ]


@pytest.mark.slow
def test_generated_stories_play_and_read_alike_and_show_nothing_hidden(agreed):
    steps = []
    for seed in range(60):
        content = generated(seed)
        steps += [step for trace in agreed(content, runs_of(content, seed)) for step in trace or ()]
    assert SECRET in as_text([step["state"] for step in steps])
    assert SECRET not in as_text([step["view"] for step in steps])
    assert {"step", "calls", "memory", "endingId"} <= {field for step in steps for field in step["state"]}
    assert {step["view"]["prompt"]["type"] for step in steps if step["view"]["prompt"]} == {"text", "number"}
    assert {None, "invalid_answer", "unknown_action"} <= {step["rejected"] for step in steps}


@pytest.mark.slow
def test_the_mystery_plays_and_reads_alike(agreed):
    content = open_project(ROOT / "campaigns/short-measure").content
    campaign = playable_campaign(content, "it")
    runs = [
        {"seed": seed, "actions": [action for action, _ in moments(campaign, seed, length=200)]}
        for seed in "abc"
    ]
    states = [step["state"] for trace in agreed(content, runs) for step in trace]
    assert {"step", "calls", "endingId"} <= {field for state in states for field in state}


def test_a_translation_has_its_own_conditions_and_lists(agreed):
    steps = line("{if lamp: Lit|Dark}"), line("You have {bag}."), line("Still {bag}.")
    variables = {
        "lamp": flag(),
        "n": number(),
        "bag": set_of("a", "b", "c", initial=["a", "b", "c"], visible=True, label="Bag"),
    }
    raw = tale({"hub": menu(way("go", "hub", "n += 1, lamp = true"), steps=steps)}, variables)
    key_of = {text: key for key, text in raw["strings"].items()}
    strings = {
        key_of["{if lamp: Lit|Dark}"]: "{if n * 2 > 1: Светло|Тъмно}",
        key_of["You have {bag}."]: "Имаш {bag}.",
    }
    [trace] = agreed(
        packed(raw, {"bg": {"formatVersion": 3, "strings": strings}}),
        [{"seed": "1", "actions": ["go"]}],
        "bg",
        opens_in=(),
    )
    texts = [[paragraph["text"] for paragraph in step["view"]["scene"]["paragraphs"]] for step in trace]
    assert texts == [[light, "Имаш a, b и c.", "Still a, b, and c."] for light in ("Тъмно", "Светло")]


def test_a_label_that_looks_like_conditional_words_is_plain(agreed):
    raw = tale({"hub": menu(way("go", "hub"))}, {"n": number(visible=True, label="{if ?? : odd}")})
    [[step]] = agreed(content_of(raw), [{"seed": "1", "actions": []}])
    assert step["view"]["stats"][0]["label"] == "{if ?? : odd}"


def test_a_save_is_refused_if_it_could_return_to_a_node_that_is_gone(runtime, tmp_path):
    talk = routine(choices("group", pick("on"), pick("stay", stay=True)))
    old = tale({"hall": passing("end", call("chat", "talk")), "talk": talk, "end": ending()})
    returning = tale({"door": passing("end", call("chat", "talk")), "talk": talk, "end": ending()})
    leaving = tale({"talk": passing("end", *talk["steps"]), "end": ending()})
    books = [book_text(exported(content_of(raw), tmp_path / "a.html")) for raw in (old, returning, leaving)]
    refused, carried = (
        runtime.evaluate(CARRY, [[books[0], book], [{"seed": "1", "actions": ["stay"]}]])[0]
        for book in books[1:]
    )
    assert (refused, carried["step"], "calls" in carried) == (None, "group", False)


def released(content):
    edits = [
        (renames.rename_node, "talk", "Chat"),
        (renames.rename_node, "n0", "Opening"),
        (renames.rename_variable, "name", "alias"),
        (renames.rename_value, "mood", "calm", "cool"),
        (renames.rename_variable, "bag", "sack"),
        (release_version, "2", {}),
    ]
    for edit, *arguments in edits:
        content = edit(content, *arguments).apply(content)
    return content


def with_steps_moved(content, chance):
    """Each list of steps gains a first line, loses some steps, and may have its choices locked."""
    raw = json.loads(json.dumps(write_campaign(content)))
    for key, node in nodes_of(raw).items():
        raw["strings"][f"{key}.new"] = "New."
        kept = [step for step in node.get("steps", ()) if chance.random() < 0.7]
        node["steps"] = [{"kind": "line", "textKey": f"{key}.new"}, *kept]
        for step in kept:
            if step["kind"] == "choices" and chance.random() < 0.3:
                step["choices"] = [choice | {"requirements": {"any": []}} for choice in step["choices"]]
    return content_of(raw)


@pytest.mark.parametrize("is_released", [False, True], ids=["edited", "released"])
@pytest.mark.slow
def test_saves_inside_scenes_and_calls_are_carried_over_alike(runtime, tmp_path, is_released):
    pairs = []
    for seed in range(25):
        old = generated(seed)
        now = with_steps_moved(released(old) if is_released else old, random.Random(seed))
        migration = migration_from(now, "1.0.0") if is_released else Migration(from_version="")
        before, rules = playable_campaign(old, "old"), playable_campaign(now, "new").rules
        runs, expected, saved = [], [], []
        for name in "ab":
            actions = []
            for action, step in moments(before, name):
                if step.rejection:
                    continue
                runs.append({"seed": name, "actions": (actions := [*actions, action])})
                saved.append(before.rules.snapshot(step.state.inner))
                try:
                    dice = Dice(name, f"system:migrate:{len(actions)}")
                    expected.append(rules.snapshot(rules.migrate(saved[-1], migration, dice)))
                except ContentError:
                    expected.append(None)
        books = [book_text(exported(content, tmp_path / "a.html")) for content in (old, now)]
        assert as_text(runtime.evaluate(CARRY, [books, runs])) == as_text(expected), seed
        pairs += [(one, other) for one, other in zip(saved, expected, strict=True) if other]
    # Some games keep their step or their calls, and some have to go on from elsewhere.
    for place in (lambda saved: saved.get("step"), lambda saved: [row[2] for row in saved.get("calls", ())]):
        kept = {place(other) == place(one) for one, other in pairs if place(one)}
        assert kept == {True, False}
