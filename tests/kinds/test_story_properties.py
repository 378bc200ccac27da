"""Seeded properties of play, over stories that use every feature."""

import json
import os
import subprocess
import sys
import tracemalloc
from dataclasses import asdict, replace

import pytest

from storyproof import ContentError, advance, new_game, player_view, state_hash
from storyproof.base.canonical_json import canonical_json
from tests.support.generated import random_actions, random_story
from tests.support.stories import (
    FIXTURES,
    SAMPLE,
    badge,
    campaign_of,
    flag,
    go,
    nodes_of,
    number,
    scene,
    story,
)


def games(count=150):
    for seed in range(count):
        raw = random_story(seed)
        try:
            states = [new_game(campaign_of(raw), f"seed-{seed}")]
        except ContentError:
            continue
        for action in random_actions(seed):
            states.append(advance(states[-1], action).state)
        yield seed, raw, states


def as_bytes(state):
    return canonical_json([state.inner.snapshot(), asdict(player_view(state)), state_hash(state)])


@pytest.mark.slow
def test_replay_is_byte_identical_and_leaves_earlier_states_alone():
    for seed, raw, states in games():
        state = new_game(campaign_of(raw), f"seed-{seed}")
        again = [as_bytes(state)]
        for action in random_actions(seed):
            state = advance(state, action).state
            again.append(as_bytes(state))
        assert [as_bytes(each) for each in states] == again


@pytest.mark.slow
def test_replay_is_byte_identical_in_other_processes():
    command = [
        sys.executable,
        "-m",
        "storyproof",
        "replay",
        SAMPLE,
        FIXTURES / "sample-endings.jsonl",
        "--json",
    ]
    outputs = {subprocess.check_output(command, env={**os.environ, "PYTHONHASHSEED": seed}) for seed in "123"}
    assert len(outputs) == 1


def test_checking_only_what_changed_unlocks_what_checking_all_would():
    unlocks = 0
    for seed, _, states in games():
        for before, action, after in zip(states, random_actions(seed), states[1:], strict=False):
            forgetful = replace(before, inner=replace(before.inner, unchecked=None))
            assert advance(forgetful, action).state.inner == after.inner
        unlocks += len(states[-1].inner.unlocked)
    assert unlocks > 100


def test_no_projection_names_anything_hidden():
    hidden_choices = 0
    for seed, raw, states in games():
        for state in states:
            shown = json.dumps(asdict(player_view(state)))
            position = state.campaign.rules.position(state.inner)
            secrets = [f"seed-{seed}", "trust", '"key"', "visited", "turn"]
            secrets += [f"{name}.name" for name in ("a0", "a1", "a2") if name not in state.inner.unlocked]
            for choice in nodes_of(raw)[state.inner.node].get("choices", ()):
                if choice["id"] not in position["offered"] + position["disabled"]:
                    secrets += [f'"{choice["id"]}"', choice["labelKey"]]
                    hidden_choices += 1
            assert [secret for secret in secrets if secret in shown] == []
    assert hidden_choices > 100


def test_hidden_state_that_no_gate_reads_cannot_change_the_projection():
    compared = 0
    for _, raw, states in games():
        for state in states[:8]:
            inner = state.inner
            gates = json.dumps(nodes_of(raw)[inner.node])
            if not any(field in gates for field in ("var.trust", "var.key", "visited.", '"turn"')):
                variables = inner.variables.insert("trust", 77).insert("key", not inner.variables["key"])
                other = replace(inner, variables=variables, turn=99, visited=inner.visited.insert("n0", 55))
                assert player_view(replace(state, inner=other, seed="other")) == player_view(state)
                compared += 1
    assert compared > 200


def cost_of_a_step(size, steps_before):
    """In Python calls and in bytes, which unlike seconds are the same on every run."""
    nodes = {f"n{n}": scene(go("on", f"n{(n + 1) % size}", "count += 1")) for n in range(size)}
    variables = {"count": number()} | {f"f{n}": flag() for n in range(size)}
    state = new_game(
        campaign_of(story(nodes, variables, [badge(f"a{n}", f"f{n}") for n in range(size)])), "1"
    )
    for _ in range(steps_before):
        state = advance(state, "on").state
    calls = []
    sys.setprofile(lambda *_: calls.append(None))
    advance(state, "on")
    sys.setprofile(None)
    tracemalloc.start()
    advance(state, "on")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return len(calls), peak


@pytest.mark.slow
def test_a_step_costs_the_same_in_a_large_story_and_late_in_a_game():
    # The first visit to a node also compiles it.
    assert cost_of_a_step(1500, 2)[0] == cost_of_a_step(5, 2)[0]
    small, large = cost_of_a_step(5, 12), cost_of_a_step(1500, 4000)
    assert large[0] == small[0]
    assert large[1] < 2 * small[1]
