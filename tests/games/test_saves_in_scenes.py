"""A game that is saved in mid-scene, or inside a call, survives edits around it."""

import copy
import random

import pytest

from storyproof import Action, ContentError, SaveError, advance, new_game
from storyproof.base.rng import Dice
from storyproof.model.envelope import Migration
from storyproof.validation.validator import campaign_from_checked
from tests.support.games import as_version, games_of, stats
from tests.support.generated_scenes import random_action, rich_story
from tests.support.inquest import inquest, steps_of
from tests.support.scenes import (
    call,
    change,
    choices,
    command,
    ending,
    jump,
    line,
    menu,
    passing,
    pick,
    routine,
    tale,
    way,
)
from tests.support.stories import content_of, nodes_of, number

ADA = Action("who", {"answer": "Ada"})


def texts(view):
    return [paragraph.text for paragraph in view.paragraphs if paragraph.text]


def reopened(folder, raw, edited, *actions):
    games = games_of(raw, folder)
    game = games.create("a-test", seed="1").id
    assert not any(games.submit(game, action).rejection for action in actions)
    save = games.save(game).id
    games = games_of(edited, folder)
    return games, games.load(save).id


def with_line(raw, node_id, index, words):
    raw["strings"][words] = words
    steps_of(raw, node_id).insert(index, {"kind": "line", "textKey": words})
    return raw


def test_lines_and_steps_come_go_and_move_around_a_call(tmp_path):
    edited = with_line(with_line(inquest(), "office", 0, "Earlier."), "interview", 2, "Later.")
    steps = steps_of(edited, "office")
    steps.insert(1, steps.pop(7))
    del steps[7]
    games, game = reopened(tmp_path, inquest(), edited, ADA, "Press")
    assert texts(games.view(game)) == ["I saw a boat."]
    view = games.submit(game, "Enough").view
    assert texts(view) == ["Later.", "He shrugs.", "That will do."] and stats(view)["gold"] == 6


def test_with_its_own_step_gone_it_goes_on_from_the_last_line_read(tmp_path):
    edited = inquest()
    del steps_of(edited, "interview")[1]
    games, game = reopened(tmp_path, inquest(), edited, ADA)
    view = games.view(game)
    assert texts(view) == ["Imre waits.", "He shrugs.", "That will do."] and stats(view)["gold"] == 6


def test_no_effect_is_lost_or_repeated_on_a_later_visit(tmp_path):
    steps = (
        change("n += 1"),
        command("ring"),
        line("One."),
        choices("g", pick("a")),
        change("n += 10"),
        line("Two."),
    )
    raw = tale(
        {"hub": menu(way("again", "hub"), steps=steps, onEnter="n += n * 0 + 100")},
        {"n": number(visible=True, label="N")},
        commands={"ring": {}},
    )
    edited = copy.deepcopy(raw)
    del steps_of(edited, "hub")[3]
    games, game = reopened(tmp_path, raw, edited, "a", "again")
    assert (stats(games.view(game)), texts(games.view(game))) == ({"n": 222}, ["One.", "Two."])


def test_a_game_that_is_moved_on_gives_only_the_commands_that_are_new(tmp_path):
    steps = command("old"), line("One."), choices("g", pick("a")), command("new"), line("Two.")
    raw = tale({"hub": menu(way("again", "hub"), steps=steps)}, commands={"old": {}, "new": {}})
    game = games_of(raw, tmp_path).create("a-test").id
    del steps_of(raw, "hub")[2]
    games = games_of(raw, tmp_path)
    view = games.view(games.resume(game).id)
    assert [command.name for paragraph in view.paragraphs for command in paragraph.commands] == ["new"]


def test_a_group_with_nothing_left_to_take_is_passed_over(tmp_path):
    edited = inquest()
    del steps_of(edited, "interview")[1]["choices"][2]
    games, game = reopened(tmp_path, inquest(), edited, ADA, "Press")
    assert texts(games.view(game)) == ["He shrugs.", "That will do."]


@pytest.mark.parametrize("before", [(), (change("n += 1"),)])
def test_with_its_call_gone_it_returns_to_the_last_line_read_even_after_another_save(tmp_path, before):
    nodes = {
        "hall": passing("end", *before, line("One."), call("c", "talk"), line("Two."), change("n += 10")),
        "talk": routine(choices("g", pick("a"))),
        "end": ending(),
    }
    raw = tale(nodes, {"n": number(visible=True, label="N")})
    edited = copy.deepcopy(raw)
    del steps_of(edited, "hall")[-3]
    games, game = reopened(tmp_path, raw, edited)
    view = games.submit(games.load(games.save(game).id).id, "a").view
    assert (texts(view), stats(view)) == (["One.", "Two."], {"n": 10 + len(before)})


def test_with_its_caller_gone_it_is_refused_only_if_it_could_return(tmp_path):
    def story(*steps, has_hall=True):
        hall = {"hall": passing("end", call("c", "talk"))} if has_hall else {}
        return tale(hall | {"talk": passing("end", choices("g", pick("a", *steps))), "end": ending()})

    games, game = reopened(tmp_path, story(), story(jump("end"), has_hall=False))
    assert games.submit(game, "a").game.ended
    edited = story({"kind": "return"}, has_hall=False)
    nodes_of(edited)["other"] = nodes_of(story())["hall"] | {"id": "other", "textKey": "title"}
    with pytest.raises(SaveError, match="would go back to is no longer"):
        reopened(tmp_path, story(), edited)


def test_a_release_renames_the_caller_the_callee_and_a_member(tmp_path):
    newer = inquest()
    for old, new in (("office", "bureau"), ("interview", "talk"), ("ticket", "stub")):
        newer = _renamed(newer, old, new)
    newer["campaign"]["content"]["variables"]["bag"]["values"] = ["key", "rope", "stub"]
    maps = {"nodeMap": {"office": "bureau", "interview": "talk"}, "valueMap": {"bag": {"ticket": "stub"}}}
    games, game = reopened(
        tmp_path, inquest(), as_version(newer, "2", fromVersion="1.0.0", **maps), ADA, "Press"
    )
    view = games.view(game)
    assert stats(view)["bag"] == ("stub",) and [offer.id for offer in view.choices] == ["Bluff", "Enough"]
    assert texts(games.submit(game, "Enough").view) == ["He shrugs.", "That will do."]


def _renamed(raw, old, new):
    if isinstance(raw, dict):
        return {_renamed(key, old, new): _renamed(value, old, new) for key, value in raw.items()}
    if isinstance(raw, list | tuple):
        return [_renamed(item, old, new) for item in raw]
    return new if raw == old else raw


def test_a_player_who_is_stranded_by_a_return_can_still_load(tmp_path):
    campaign = campaign_from_checked(content_of(tale({"talk": routine(line("Hello."))})))
    state = new_game(campaign, "1").inner
    assert campaign.rules.restore(campaign.rules.snapshot(state)) == state


def step_lists(raw):
    if isinstance(raw, dict):
        for name, value in raw.items():
            if name in ("steps", "otherwise") and isinstance(value, list):
                yield value
            yield from step_lists(value)
    elif isinstance(raw, list):
        for item in raw:
            yield from step_lists(item)


def scrambled(raw, chance, only_lines):
    raw = copy.deepcopy(raw)
    for number_, steps in enumerate(list(step_lists(raw))):
        if steps and not only_lines and chance.random() < 0.5:
            step = steps.pop(chance.randrange(len(steps)))
            if chance.random() < 0.5:
                steps.insert(chance.randint(0, len(steps)), step)
        raw["strings"][key := f"added.{number_}"] = "Added."
        steps.insert(chance.randint(0, len(steps)), {"kind": "line", "textKey": key})
    return raw


@pytest.mark.slow
def test_generated_games_survive_any_edit_of_their_steps():
    carried = inside_calls = 0
    for seed in range(120):
        raw, chance = rich_story(seed), random.Random(seed)
        old, lined, edited = (
            campaign_from_checked(content_of(side))
            for side in (raw, scrambled(raw, chance, True), scrambled(raw, chance, False))
        )
        try:
            game, twin = new_game(old, "1"), new_game(lined, "1")
        except ContentError:
            continue
        for _ in range(8):
            snapshot = old.rules.snapshot(game.inner)
            summary = old.rules.summary(game.inner)
            assert lined.rules.summary(twin.inner) == summary or "\n" in summary.get("step", ""), seed
            same = lined.rules.migrate(snapshot, Migration(from_version=""), Dice("1", ""))
            assert lined.rules.snapshot(same) == snapshot or "\n" in summary.get("step", ""), seed
            try:
                state = edited.rules.migrate(snapshot, Migration(from_version=""), Dice("1", ""))
            except ContentError as error:
                assert "circle" in str(error), seed
            else:
                assert edited.rules.restore(edited.rules.snapshot(state)) == state, seed
                view = edited.rules.view(state, "1")
                was_stuck = random_action(game, chance) is None and not game.ended
                is_open = view.prompt or view.ending or any(offer.enabled for offer in view.choices)
                assert is_open or was_stuck or not edited.rules.snapshot(state).get("step"), seed
                carried, inside_calls = carried + 1, inside_calls + bool(state.calls)
            if (action := random_action(game, chance)) is None:
                break
            game, twin = advance(game, action).state, advance(twin, action).state
    assert carried > 300 and inside_calls > 10
