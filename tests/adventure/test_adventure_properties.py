import json
import os
import subprocess
import sys
from itertools import pairwise

import pytest

from storyproof import Action, advance, new_game, player_view, state_hash
from storyproof.expressions.conditions import Comparison
from storyproof.kinds.world.checks.attainable import Attainable
from storyproof.kinds.world.ground import Ground
from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.snapshots import load_state, save_state
from storyproof.kinds.world.kernel.tick import next_tick
from storyproof.kinds.world.playtest.run import WorldRun
from storyproof.kinds.world.vocabulary import Vocabulary
from storyproof.play.suite import recorded
from storyproof.runtime.playthrough import Playthrough, playthrough_json
from storyproof.validation.validator import check_content, playable_campaign
from tests.support.adventures import Play, adventure, cond, random_steps, shuffled_sample
from tests.support.stories import content_of, saved

SEEDS = range(3)


@pytest.fixture(scope="module", params=SEEDS)
def played(request):
    raw = shuffled_sample(request.param)
    return raw, list(random_steps(raw, request.param, 45))


def test_a_move_is_the_same_tick_by_tick_and_time_in_any_batches(played):
    _, steps = played
    plan, state = steps[0][0].campaign.rules.plan, steps[0][0].inner
    for game, move in steps[1:]:
        state = next_tick(plan, state, Action(move))
        while state.tick < game.inner.tick:
            state = next_tick(plan, state)
        assert state.hash == game.inner.hash
    whole = parts = steps[10][0]
    for ticks in (1, 7, 22):
        parts = advance(parts, Action("advance", {"ticks": ticks})).state
    assert state_hash(parts) == state_hash(advance(whole, Action("advance", {"ticks": 30})).state)


def test_a_saved_state_goes_on_alike_with_nothing_cached(played):
    raw, steps = played
    for (before, _), (after, move) in list(pairwise(steps))[::6]:
        rules = playable_campaign(content_of(raw), "world.json").rules
        state = load_state(rules.plan, json.loads(json.dumps(save_state(before.inner))))
        assert rules.view(state, before.seed) == player_view(before)
        assert save_state(rules.advance(state, Action(move), None)) == save_state(after.inner)


def test_a_disabled_offer_is_refused_for_its_reason_and_no_label_has_an_id(played):
    for game, _ in played[1][::3]:
        view = player_view(game)
        for offer in (each for each in view.choices if not each.enabled):
            assert advance(game, offer.id).rejection.message == offer.reason
        words = [
            *(each.label for each in view.choices),
            *(each.text for each in (*view.passed, view.scene, *view.stats)),
        ]
        assert not set("_{}") & set("".join(words))


def test_whatever_happens_in_play_was_found_attainable(played):
    """So a warning that something cannot happen is never false."""
    raw, steps = played
    content = content_of(raw)
    found, plan = Attainable(content, Ground(content)).supposing(), steps[0][0].campaign.rules.plan
    for game, _ in steps[::2]:
        now = Now.of(plan, game.inner)
        for field in Vocabulary(content).fields():
            assert found.may(Comparison(field=field, operator="equals", value=now.read(field))), field


def test_a_testers_run_is_recorded_as_its_moves_wherever_it_is_scrubbed_to(played):
    raw, steps = played
    playthrough = Playthrough(steps[0][0].seed, tuple(Action(move) for _, move in steps[1:20]))
    run = WorldRun(content_of(raw), playthrough.seed)
    run.go_to(run.follow(playthrough))
    assert (run.state.hash, run.as_playthrough()) == (steps[19][0].inner.hash, playthrough)
    run.go_to(steps[7][0].inner.tick)
    assert run.command(Action("wait")) is None
    assert run.as_playthrough().actions == (*playthrough.actions[:7], Action("wait"))


@pytest.mark.slow
def test_another_process_replays_to_the_same_hashes(tmp_path):
    steps = list(random_steps(raw := shuffled_sample(9), 9, 40))
    playthrough = recorded(
        steps[0][0].campaign, Playthrough("9", tuple(Action(move) for _, move in steps[1:]))
    )
    (tmp_path / "run.json").write_text(json.dumps(playthrough_json(playthrough)))
    command = [
        sys.executable,
        "-m",
        "storyproof",
        "replay",
        saved(raw, tmp_path / "world.json"),
        tmp_path / "run.json",
    ]
    assert "none differing" in subprocess.check_output(
        command, text=True, env=os.environ | {"PYTHONHASHSEED": "77"}
    )


def test_what_the_player_cannot_know_changes_nothing_that_is_shown_or_refused():
    def world(beyond, secret, standing):
        return adventure(
            f"@.m.hD{beyond}",
            "aaaaabbbb",
            {"h": secret},
            zones={"b": {"nameKey": beyond}},
            factions={"cult": {"hidden": True, "standing": standing}},
            quests={"later": {"nameKey": beyond, "startsWhen": cond("at.b")}},
            topics={"secret": {"nameKey": beyond, "speaker": "man", "when": cond("at.b")}},
            globals={"count": {"initial": standing}},
            blueprints={
                "man": {"actor": {"carries": {secret: 1}}},
                **{each: {"item": {"hidden": True}} for each in ("ring", "coin")},
            },
        )

    games = [Play(world("r.g", "ring", 5)), Play(world(".gr", "coin", 60))]
    probes = [
        "take:gem",
        "take:ring",
        "take:nothing",
        "look:rat",
        "attack:rat",
        "go:b",
        "go:c",
        "talk:man:secret",
    ]
    for move in ("wait", "talk:man", "move:east", "move:east", "move:east", "approach:door", "wait"):
        assert games[0].view == games[1].view
        assert {game.tries(probe) for game in games for probe in probes} == {"not_known"}
        assert games[0].tries(move) == games[1].tries(move)


@pytest.mark.parametrize(
    "params",
    [
        {},
        {"thing": 3},
        {"thing": ["key"]},
        {"entity": -1},
        {"entity": 10**30},
        {"zone": None},
        {"x": 1.5, "y": 0},
        {"ability": {}},
        {"direction": 0},
    ],
)
def test_bad_params_are_refused(params):
    game = Play(adventure("@kmr", abilities={"zap": {}}))
    for verb in (
        "move",
        "go",
        "approach",
        "take",
        "drop",
        "use",
        "equip",
        "unequip",
        "talk",
        "attack",
        "cast",
    ):
        assert game.tries(verb, **params) in ("invalid_params", "not_known", "not_carried")


def test_an_adventure_plays_under_any_of_its_modules_alone():
    for module in ("adventure", "combat", "abilities", "factions", "minds", "quests"):
        raw = shuffled_sample(1)
        world = raw["campaign"]["content"]
        world["modules"] = ["terrain", "day", "adventure", *[module] * (module != "adventure")]
        del world["topics"]["adder_dead"], world["quests"]["a_safe_landing"]
        assert check_content(content_of(raw), 1) == []
        game = list(random_steps(raw, 1, 15))[-1][0]
        assert state_hash(game) != state_hash(new_game(game.campaign, "1"))
