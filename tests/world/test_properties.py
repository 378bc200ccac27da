"""What holds in every world, whatever the player does."""

import json
import os
import random
import subprocess
import sys
from functools import cache
from itertools import pairwise

import networkx
import numpy as np
import pytest

from storyproof import Action, ContentError, advance, state_hash
from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.snapshots import load_state, save_state
from storyproof.kinds.world.kernel.state import LOG_LENGTH, digest_of, handles, slot_of
from storyproof.kinds.world.kernel.tick import next_tick
from storyproof.kinds.world.modules.buildings import ROOM
from storyproof.kinds.world.modules.economy import ACCOUNTS, BOOKS
from storyproof.kinds.world.modules.terrain import Walking
from storyproof.kinds.world.modules.utility import INSIDE, PHASE, TARGET
from storyproof.kinds.world.modules.zones import CLOSED, OUT_OF_HOURS, is_unwelcome
from storyproof.kinds.world.paths import FAR, NO_WAY, THERE, Cells, spread
from storyproof.kinds.world.schema import ZONES
from storyproof.runtime.playthrough import Playthrough, playthrough_json
from tests.support.generated_worlds import random_command, random_world
from tests.support.slow import seed_cases
from tests.support.stories import saved
from tests.support.worlds import Game, lane

SEEDS = range(12)
every_world = pytest.mark.parametrize("seed", seed_cases(SEEDS))


@cache
def played(seed):
    """The game at its end, its state at each tick, the action that led to each, and the refusals."""
    game, rng = Game(random_world(seed), str(seed)), random.Random(seed)
    states, actions, refused = [game.state], [], []
    while game.state.tick < 320:
        action = random_command(rng, game.state) if rng.random() < 0.25 else Action("advance")
        if code := game.tries(action.id, **action.params):
            refused.append(code)
        else:
            states.append(game.state)
            actions.append(action)
    return game, states, actions, refused


@pytest.mark.slow
def test_the_generated_games_do_everything():
    games = [played(seed) for seed in SEEDS]
    assert {name for game, *_ in games for name in game.books} == set(ACCOUNTS)
    assert {each.id for _, _, actions, _ in games for each in actions} == {
        "advance",
        *games[0][0].plan.commands,
    } - {"*"}
    assert len({code for *_, refused in games for code in refused}) >= 9
    kinds = {event.kind for _, states, *_ in games for state in states for event in state.events}
    assert kinds >= {"gave_up", "lost_way", "departed", "relieved", "scrubbed", "incident_ended", "new_day"}


@every_world
@pytest.mark.slow
def test_batches_of_any_size_and_refused_commands_change_nothing(seed):
    whole, states, actions, _ = played(seed)
    game, rng = Game(random_world(seed), str(seed)), random.Random(seed)
    for tick, action in enumerate([*actions, None]):
        if action is None or action.id != "advance":
            while game.state.tick < tick:
                game.to(rng.randint(game.state.tick + 1, tick))
            assert game.state.hash == states[tick].hash
            game.do(action.id, **action.params) if action else None
    assert state_hash(game.game) == state_hash(whole.game)


@pytest.mark.slow
def test_another_process_gets_the_same_hashes(tmp_path):
    for seed, hash_seed in ((0, "1"), (1, "2")):
        _, states, actions, _ = played(seed)
        files = (
            saved(random_world(seed), tmp_path / "world.json"),
            saved(playthrough_json(Playthrough(str(seed), tuple(actions))), tmp_path / "game.json"),
        )
        output = subprocess.check_output(
            [sys.executable, "-m", "storyproof", "replay", *files, "--json"],
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
        )
        assert [step["hash"] for step in json.loads(output)["steps"]] == [each.hash for each in states[1:]]


@every_world
def test_a_saved_state_goes_on_as_it_would_have(seed):
    _, states, actions, _ = played(seed)
    plan, start = Game(random_world(seed)).plan, 60 + 13 * seed
    state = load_state(plan, json.loads(json.dumps(save_state(states[start]))))
    for action in actions[start:]:
        state = next_tick(plan, state, None if action.id == "advance" else action)
    assert save_state(state) == save_state(states[-1])


@pytest.mark.parametrize(
    "harm",
    [
        {"tick": 6},
        {"seed": "zz"},
        {"arrays": []},
        {"pending": [[1]]},
        {"outcome": 7},
        {"log": None},
        {"hash": ""},
    ],
)
def test_a_damaged_save_is_refused(harm):
    game = Game(lane()).to(5)
    with pytest.raises(ContentError, match="is damaged"):
        load_state(game.plan, save_state(game.state) | harm)


def test_a_save_from_another_world_is_refused():
    for other in (lane(needs={"thirst": {}}), lane(globals={"storms": {}}), lane(zones={"attic": {}})):
        with pytest.raises(ContentError, match="another world"):
            load_state(Game(other).plan, save_state(Game(lane()).state))


@every_world
def test_money_is_accounted_for_to_the_coin(seed):
    game, states, *_ = played(seed)
    for state in states:
        books, purses = (
            dict(zip(ACCOUNTS, state.arrays[BOOKS].tolist(), strict=True)),
            state.arrays["resource.coins"],
        )
        in_pockets = books.pop("brought") + books.pop("taken_away") - books["sales"]
        assert Now.of(game.plan, state).read("money") == 1500 + sum(books.values())
        assert (purses.sum(), purses.min()) == (in_pockets, 0)


@every_world
def test_earlier_states_stay_as_they_were(seed):
    for state in played(seed)[1]:
        assert {name: digest_of(array) for name, array in state.arrays.items()} == state.digests
        assert not any(array.flags.writeable for array in state.arrays.values())


@every_world
def test_a_handle_never_comes_to_mean_another_entity(seed):
    gone, before = set(), set()
    for state in played(seed)[1]:
        here = set(handles(state.arrays, state.arrays["life"].nonzero()[0]).tolist())
        gone |= before - here
        assert not here & gone
        before = here
    assert [each for each in gone if slot_of(state.arrays, each) is not None] == []


@every_world
def test_people_keep_to_the_ground_and_guests_to_the_rules_of_zones(seed):
    game, states, *_ = played(seed)
    plan, walks = game.plan, game.plan.per_blueprint(lambda each: each.walks, bool)
    zones = {number: plan.content[ZONES][key] for number, key in enumerate(plan.ids["zones"]) if number}
    for last, state in pairwise(states):
        now = Now.of(plan, state)
        assert Walking.of(plan).layout(now).cost[now["cell"][now.living(walks)]].all()
        guests = now[PHASE].nonzero()[0]
        for number, zone in zones.items():
            inside = guests[plan.zone_at[now["cell"][guests]] == number]
            assert len(inside) <= (zone.capacity or len(inside))
            assert not any(is_unwelcome(zone, plan.blueprints[each]) for each in now["blueprint"][inside])
            if now[CLOSED][number] or (now[OUT_OF_HOURS][number] and last.arrays[OUT_OF_HOURS][number]):
                assert (plan.zone_at[last.arrays["cell"][inside]] == number).all()
        for event in state.events:
            # One who was hired in this tick has no place in the last.
            if event.kind == "moved" and not any(each.kind == "hired" for each in state.events):
                steps = event.args["to"] - last.arrays["cell"][event.who]
                assert np.isin(steps, plan.cells.offsets[:4]).all()
            for building in now[TARGET][event.who] if event.kind == "entered" else ():
                served = np.count_nonzero((now[PHASE] == INSIDE) & (now[TARGET] == building))
                assert served <= max(now[ROOM][building], last.arrays[ROOM][building])


def test_the_log_and_the_slots_stay_bounded():
    spawn = {"gate": {"spawn": {"perHour": 600}}}
    game = Game(lane(blueprints=spawn, visitor={"stay": 1}, guests={"most": 40}))
    for _ in range(LOG_LENGTH + 50):
        game.do("open", entity="kiosk")
    assert [each.tick for each in game.state.log] == list(range(51, 251))
    assert game.read("visitors") > 1000 and len(game.now["life"]) == 64


@pytest.mark.slow
def test_a_world_has_grown_and_its_seed_matters():
    assert max(len(played(seed)[0].now["life"]) for seed in SEEDS) > 64
    visitors = [
        advance(Game(random_world(0), seed).game, Action("advance", {"ticks": 50})).state for seed in "aab"
    ]
    assert [state_hash(each) == state_hash(visitors[0]) for each in visitors] == [True, True, False]


@pytest.mark.parametrize("seed", seed_cases(range(25)))
def test_fields_are_shortest_paths(seed):
    rng = np.random.default_rng(seed)
    width, height = rng.integers(1, 14, 2).tolist()
    cells = Cells(width, height)
    cost = cells.of_grid(rng.choice([0, 1, 1, 2, 7, 20][: 2 + seed % 5], (height, width)).astype(np.int8))
    barred = cells.of_grid(rng.choice([0, 0, 0, 1, 2], (height, width))) * (seed % 2)
    goals = [
        cells.at(rng.integers(width, size=count), rng.integers(height, size=count)) for count in (1, 3, 0)
    ]
    fields, graph = spread(cells, cost, goals, barred if seed % 2 else None), networkx.DiGraph()
    graph.add_nodes_from(cost.nonzero()[0].tolist())
    # Backwards, so that the goals are the sources.
    graph.add_weighted_edges_from(
        (to, start, int(cost[to]))
        for start in list(graph)
        for to in (start + cells.offsets[:4]).tolist()
        if cost[to] and barred[to] in (0, barred[start])
    )
    for goal, distance, step in zip(goals, *fields, strict=True):
        sources = {each for each in goal.tolist() if cost[each]}
        far = networkx.multi_source_dijkstra_path_length(graph, sources) if sources else {}
        assert distance.tolist() == [far.get(cell, FAR) for cell in range(cells.count)]
        assert (
            set((step == THERE).nonzero()[0]) == sources and set((step != NO_WAY).nonzero()[0]) == far.keys()
        )
        for cell in far.keys() - sources:
            to = cell + cells.offsets[step[cell]]
            assert far[cell] == far[to] + graph.edges[to, cell]["weight"]
