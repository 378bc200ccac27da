import random

import pytest

from storyproof.base.errors import EditError
from storyproof.base.limits import MAX_STEP_DEPTH
from storyproof.kinds.story.edits import step_fields, step_places, steps
from storyproof.kinds.story.schema import NODES, VARIABLES, LineStep
from storyproof.kinds.story.syntax import print_effects
from storyproof.model.content import STRINGS
from storyproof.model.records import walk
from storyproof.model.text_keys import text_keys
from tests.support.packs import edited
from tests.support.scenes import call, ending, if_, line, passing, routine, set_of, tale
from tests.support.stories import codes, content_of, number

KINDS = ("line", "effects", "if", "choices", "call", "go", "return", "ask", "command", "pool")
START = NODES.place("start")


def scene_of(*scene, **more):
    return content_of(tale({"start": passing("end", *scene, **more), "end": ending()}))


def step_places_in(content):
    places = (START.at(*path) for path, _ in walk(content.at(START)))
    return [place for place in places if step_places.is_step(place)]


def gaps_in(content):
    inner = (step_places.inner_lists(content.at(place), place) for place in step_places_in(content))
    lists = [START.at("steps"), *(items for found in inner for items in found)]
    return [items.at(index) for items in lists for index in range(len(content.at(items) or ()) + 1)]


@pytest.mark.parametrize("seed", range(5))
def test_any_run_of_edits_keeps_ids_unique_and_leaves_no_text_behind(seed):
    chance, plain = random.Random(seed), scene_of()
    content = plain
    for _ in range(40):
        gap, places = chance.choice(gaps_in(content)), step_places_in(content)
        place = chance.choice(places) if places else None
        if place is None or chance.random() < 0.6:
            content = edited(content, steps.add_step, gap, kind := chance.choice(KINDS))
            assert content.at(gap).kind == kind
        elif not place.contains(gap.parent):
            moved, content = content.at(place), edited(content, steps.move_item, place, gap)
            assert content.at(step_places.after_removal(gap, place)) is moved
            assert len(step_places_in(content)) == len(places)
        ids = [part.id for _, part in walk(content.at(START)) if hasattr(part, "id")]
        keys = [key for _, key in text_keys(content.at(START))]
        assert (len(set(ids)), len(set(keys))) == (len(ids), len(keys))
    while places := step_places_in(content):
        content = edited(content, steps.remove_item, chance.choice(places))
    assert content == plain


def test_moving_down_passes_through_the_arms_and_out():
    content = scene_of(if_(("true", line("Mover"), line("A")), ("false",), otherwise=[line("B")]))
    place, trail = START.at("steps", 0, "arms", 0, "steps", 0), []
    while gap := step_places.gap_beside(content, place, 1):
        content, place = edited(content, steps.move_item, place, gap), step_places.after_removal(gap, place)
        trail.append(place.path[1:])
    assert trail == [
        (0, "arms", 0, "steps", 1),
        (0, "arms", 1, "steps", 0),
        (0, "otherwise", 0),
        (0, "otherwise", 1),
        (1,),
    ]


def test_a_step_is_not_moved_into_itself_or_nested_past_the_limit():
    content, gap = scene_of(), START.at("steps", 0)
    for _ in range(MAX_STEP_DEPTH - 1):
        content, gap = edited(content, steps.add_step, gap, "if"), gap.at("arms", 0, "steps", 0)
    content = edited(content, steps.add_step, gap, "line")
    assert codes(content, 1) == []
    with pytest.raises(EditError, match="at most 12 levels"):
        steps.add_step(content, gap, "if")
    with pytest.raises(EditError, match="into itself"):
        steps.move_item(content, START.at("steps", 0), gap)
    content = edited(content, steps.add_step, START.at("steps", 1), "pool")
    with pytest.raises(EditError, match="at most 12 levels"):
        steps.move_item(content, START.at("steps", 0), START.at("steps", 1, "entries", 0, "steps", 0))


def test_passages_become_lines_with_their_keys_and_a_shared_key_is_separated():
    content = scene_of(passages=[{"text": "Twice", "when": "turn > 1"}, {"textKey": "start.1"}])
    first, second = content.at(START).passages
    assert first.text_key == second.text_key
    content = edited(content, steps.add_step, START.at("steps", 0), "return")
    kept, separated, added = content.at(START).steps
    assert (kept, added.kind) == (LineStep(kind="line", text_key=first.text_key, when=first.when), "return")
    assert separated.text_key != kept.text_key
    assert (content[STRINGS][separated.text_key], content.at(START).passages) == ("Twice", None)


def test_a_calls_arguments_follow_its_target():
    nodes = {
        "start": ending("end", call("c", "one", "who = 5, mood = 1")),
        "one": routine(parameters=["who", "mood"]),
        "two": routine(parameters=["who", "bag"]),
    }
    content = content_of(tale(nodes, {"who": number(), "mood": number(), "bag": set_of("key")}))
    content = edited(content, step_fields.set_callee, START.at("steps", 0, "goto"), "Two")
    assert print_effects(content.at(START).steps[0].effects) == "who = 5, bag = []"
    assert codes(content, 1) == []


def test_an_answers_variable_needs_a_free_plain_name():
    content = edited(scene_of(), step_fields.declare_answer, "age", "int")
    assert content[VARIABLES]["age"].printable
    for name in ("age", "two words"):
        with pytest.raises(EditError):
            step_fields.declare_answer(content, name, "text")
