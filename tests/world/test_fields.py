"""The rules of weather, crops and vehicles, and their checks."""

import json
import os
import random
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from storyproof import Action, advance, new_game, player_view
from storyproof.kinds.world.edits.records import rename_record, use_module
from storyproof.kinds.world.edits.starter import starter_world
from storyproof.kinds.world.farming.schema import CROPS
from storyproof.kinds.world.kernel.snapshots import load_state, save_state
from storyproof.kinds.world.kernel.tick import next_tick
from storyproof.kinds.world.modules.farming.fields import DEAD, RIPE, SEED, SPROUT, STUBBLE
from storyproof.kinds.world.schema import OBJECTIVES, WORLD, ZONES
from storyproof.kinds.world.survey import Survey
from storyproof.runtime.playthrough import Playthrough, playthrough_json
from storyproof.validation.validator import check_content, compile_content
from tests.support.adventures import cond
from tests.support.damage import opened
from tests.support.farms import OF_FARMS, SAMPLE, SOWN, Farming, farm, random_farm, random_order
from tests.support.slow import seed_cases
from tests.support.stories import codes, content_of, saved
from tests.support.worlds import Game, merged


def hourly(game, field, hours):
    return [game.do("wait_hour").read(field) for _ in range(hours)]


def test_the_temperature_follows_the_day_and_the_year():
    day = Farming(farm(day={"startHour": 2}, weather={"swing": 12}))
    assert hourly(day, "temperature", 24)[::6] == [11, 17, 23, 17]
    year = Farming(
        farm(day={"startHour": 0}, weather={"coldest": -4, "warmest": 20, "year": 2, "startDay": 0})
    )
    assert hourly(year, "temperature", 48)[11::12] == [8, 20, 8, -4]
    assert year.read("season_day", "rainfall") == [0, 48]


def test_weather_comes_by_the_seed_its_weight_and_its_condition():
    weathers = {"drizzle": {"hours": 1}, "sun": {"hours": 1, "weight": 30}, "snow": {"when": cond("day > 9")}}
    raw = farm(weathers=weathers)
    first, again, other = (hourly(Farming(raw, seed), "weather.sun", 48) for seed in "112")
    assert first == again != other and 28 <= sum(first) <= 44
    assert not any(hourly(Farming(raw), "weather.snow", 24))
    assert Farming(farm(weathers={"drizzle": {"when": cond("day > 9")}})).to(120).read("rainfall") == 0


def test_a_crop_ripens_when_it_has_had_both_its_warmth_and_its_rain():
    game = Farming(farm("T.ps", zones=SOWN))
    assert (game.plot(2, 0).stage, game.read("money")) == (SEED, 100)
    assert [game.do("wait_hour").plot(2, 0).stage - SPROUT for _ in range(6)] == [1, 2, 3, 4, 5, 6]
    # The sand has had a quarter of the rain.
    assert game.plot(3, 0) == (SPROUT + 3, "oats", 3, 1, 0)
    assert hourly(game, "ripe_in.plot", 6) == [1, 1, 1, 1, 1, 2]
    assert [each for each in game.log if each[1] == "field_ripe"] == [(360, "field_ripe", "plot")]


@pytest.mark.parametrize(
    ("oats", "tick", "code"), [({"frost": 18}, 60, "crop_frozen"), ({"keeps": 2}, 480, "crop_spoilt")]
)
def test_a_crop_withers(oats, tick, code):
    game = Farming(farm(oats=oats, zones=SOWN)).to(tick - 1)
    assert game.read("withered") == 0
    assert game.to(tick).read("withered", "bare_in.plot") == [6, 6]
    assert (game.plot(2, 0).stage, game.log[-1]) == (DEAD, (tick, code, "oats"))


def test_sowing_and_harvesting_are_booked_and_yield_wins_the_game():
    objectives = {"rich": {"condition": cond("yield.oats >= 15")}}
    game = Farming(farm("T.pps ..pps", tractor={"fuel": 7}, objectives=objectives))
    assert game.offers == {"sow:plot:oats": None, "wait_hour": None, "wait_day": None}
    assert game.do("sow:plot:oats").offers["sow:plot:oats"] == "No vehicle that can do this is free."
    assert "Tractor is sowing Plot." in game.view.scene.text and "halt:tractor" in game.offers
    assert game.until_idle().read("growing", "money") == [6, 88]
    assert game.to(778).do("harvest:plot").do("wait_hour").state.status == "won"
    assert (game.read("harvest", "ripe"), game.books) == ([15, 0], {"sales": 75, "upkeep": -19})
    assert game.plot(2, 0).stage == STUBBLE and game.view.choices == ()


def test_a_player_is_shown_the_objectives_and_which_are_met():
    objectives = {
        "early": {"condition": cond("growing > 0"), "optional": True},
        "rich": {"condition": cond("yield.oats >= 15")},
    }
    game = Farming(farm(objectives=objectives))

    def shown():
        return [(each.label, each.value, each.text) for each in game.view.stats if "done." in each.name]

    assert shown() == [("Rich", False, "To do"), ("Early", False, "Optional")]
    game.do("sow:plot:oats").do("wait_hour")
    assert shown() == [("Rich", False, "To do"), ("Early", True, "Done")]


def test_vehicles_of_one_sort_are_told_apart():
    game = Farming(farm("T..ppp T..ppp")).do("sow:plot:oats:tractor_")
    assert "Tractor 2 is sowing Plot." in game.view.scene.text
    stops = [(each.id, each.label) for each in game.do("sow:plot:oats").view.choices if "halt" in each.id]
    assert stops == [("halt:tractor", "Stop Tractor 1"), ("halt:tractor_", "Stop Tractor 2")]


def test_a_tile_that_is_sown_again_starts_from_nothing():
    game = Farming(farm("Tp", zones=SOWN)).to(400).do("harvest:plot").until_idle().do("sow:plot:oats")
    assert game.plot(1, 0) == (SEED, "oats", 0, 0, 0)
    assert game.to(420).plot(1, 0).stage == SPROUT + 1


def test_a_driven_vehicle_works_any_soil_with_its_tool_down():
    game = Farming(farm("Tlll. .lll# .lll.", tractor={"width": 3}))
    game.moves("drive:tractor:south lower:tractor:oats turn:tractor:left")
    assert (game.stages == SEED).sum() == 3
    game.do("drive", entity="tractor", direction="forward", tiles=2).until_idle()
    assert (game.tile("tractor"), game.read("growing", "growing_in.plot")) == ((2, 1), [9, 0])
    assert game.tries("drive", entity="tractor", direction="east", tiles=2) == "no_road"
    game.to(400).do("halt:tractor").do("drive", entity="tractor", x=4, y=2).until_idle()
    assert (game.tile("tractor"), game.read("ripe")) == ((4, 2), 9)


def test_refusals():
    game = Farming(farm("T#ppp", tractor={"harvests": False}, zones={"yard": {}}))
    for action, code in {
        "sow:plot:oats": "no_road",
        "sow:yard:oats": "not_allowed",
        "sow:plot:rice": "invalid_params",
        "harvest:plot": "nothing_ripe",
        "lower:tractor": "not_allowed",
        "drive:tractor:west": "no_road",
        "drive:tractor:up": "invalid_params",
        "steer": "unknown_action",
    }.items():
        assert game.tries(action) == code, action
    assert Farming(farm(zones=SOWN)).tries("sow:plot:oats") == "nothing_to_sow"
    assert Farming(farm(economy={"funds": 1})).tries("sow:plot:oats") == "cannot_afford"


def test_a_vehicle_stops_when_the_money_runs_out_and_waits_out_a_storm():
    game = Farming(farm(economy={"funds": 5})).do("sow:plot:oats").until_idle()
    assert (game.read("growing", "money"), game.log[-1][1:]) == ([2, 1], ("out_of_seed", "tractor"))
    game = Farming(farm(weathers={"drizzle": {"stopsWork": True}})).do("sow:plot:oats").to(50)
    assert (game.tile("tractor"), game.read("working")) == ((0, 0), 1)


def test_an_automatic_vehicle_sows_and_harvests_while_its_field_says_so():
    zones = {"plot": {"field": {"crop": "oats", "sowWhen": cond("harvest < 30")}}}
    assert Farming(farm(tractor={"automatic": True}, zones=zones)).to(1440).read("harvest", "growing") == [
        36,
        0,
    ]


@pytest.mark.parametrize("seed", seed_cases(range(0, 24, 2)))
def test_vehicles_cover_all_that_they_can_reach_of_any_field(seed):
    raw = merged(random_farm(seed), {"campaign": {"content": {"weathers": {"gale": None}}}})
    game = Farming(raw)
    sent = [each for each in game.plan.ids["placements"] if not game.tries(f"sow:plot:beans:{each}")]
    reach = Survey(game.plan.content).distances_from(sent) < 60_000
    assert ((game.until_idle(600).stages > 0) == (reach & (game.plan.ground.zone == 1))).all()


def test_an_open_field_takes_little_more_than_its_lanes():
    game = Farming(farm(" ".join(["T" + "p" * 30, *["." + "p" * 30] * 19]), {"seed": 0}, {"width": 5}))
    assert game.do("sow:plot:oats").until_idle().state.tick <= 4 * 30 + 20 + 5


@cache
def played(seed):
    game, rng = Farming(random_farm(seed), str(seed)), random.Random(seed)
    states, actions = [game.state], []
    while game.state.tick < 420:
        action = random_order(rng) if rng.random() < 0.08 else Action("advance")
        if not game.tries(action.id, **action.params):
            states.append(game.state)
            actions.append(action)
            stages, in_plot = game.stages, game.plan.ground.zone == 1
            counted = [(stages == RIPE).sum(), ((stages >= SEED) & (stages < RIPE) & in_plot).sum()]
            assert game.read("ripe", "growing_in.plot") == counted
            assert game.read("money") - game.plan.world.economy.funds == sum(game.books.values())
    return game, states, actions


def test_the_generated_farms_do_everything():
    games = [played(seed) for seed in range(4)]
    kinds = {event.kind for _, states, _ in games for state in states for event in state.events}
    assert kinds >= {"planted", "reaped", "grew", "fuel_burnt", "faced", "ran_out_of_seed"}
    assert any(game.read("withered") for game, *_ in games)


@pytest.mark.parametrize("seed", seed_cases(range(4)))
def test_batches_and_saves_change_nothing(seed):
    _, states, actions = played(seed)
    game, rng = Game(random_farm(seed), str(seed)), random.Random(seed)
    for tick, action in enumerate([*actions, None]):
        if action is None or action.id != "advance":
            while game.state.tick < tick:
                game.to(rng.randint(game.state.tick + 1, tick))
            assert game.state.hash == states[tick].hash
            game.do(action.id, **action.params) if action else None
    for start in (37, 200):
        plan = Game(random_farm(seed)).plan
        state = load_state(plan, json.loads(json.dumps(save_state(states[start]))))
        for action in actions[start : start + 90]:
            state = next_tick(plan, state, None if action.id == "advance" else action)
        assert state.hash == states[start + 90].hash


def test_another_process_gets_the_same_hashes(tmp_path):
    _, states, actions = played(1)
    files = (
        saved(random_farm(1), tmp_path / "world.json"),
        saved(playthrough_json(Playthrough("1", tuple(actions))), tmp_path / "game.json"),
    )
    command = [sys.executable, "-m", "storyproof", "replay", *files, "--json"]
    output = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert [step["hash"] for step in json.loads(output)["steps"]] == [each.hash for each in states[1:]]


@pytest.mark.parametrize("entry", OF_FARMS, ids=lambda each: each.code)
def test_each_example_in_the_catalogue_earns_its_finding(entry):
    assert codes(content_of(farm())) == ["open_ended"]
    found = check_content(content_of(farm(**json.loads(f"{{{entry.example}}}"))))
    assert [(each.code, each.tier, each.severity) for each in found] == [
        (entry.code, entry.tier, entry.severity),
        ("open_ended", 2, "note"),
    ]


SEASONS = {"coldest": 0, "warmest": 20, "year": 4, "startDay": 1}


@pytest.mark.parametrize(
    ("raw", "words"),
    [
        (farm(oats={"base": 17}), "it grows above 17 °C, and it is never warmer than 17 °C"),
        (farm(weathers={"drizzle": {"rain": 0}}), "it needs rain, and no weather brings any"),
        (farm(oats={"frost": 10, "warmth": 21}, weather=SEASONS), "gets at most 20 of its 21 degree-days"),
        (farm(oats={"frost": 10, "rain": 60}, weather=SEASONS), "gets too little rain"),
        (farm("T#ppp"), "No vehicle that sows can reach it."),
        (farm("Tp#pp"), "No vehicle that sows can reach 2 tiles of it."),
        (farm("..ppp", zones=SOWN), "No vehicle that harvests can reach it: the map has none."),
        (farm(zones={"plot": {"field": {"sown": True}}}), "pick the crop"),
        (farm(blueprints={"tractor": {"footprint": {}}}), "A vehicle cannot have the part “footprint” too."),
    ],
)
def test_findings_say_why(raw, words):
    assert any(words in each.message for each in check_content(content_of(raw)))


def test_a_crop_that_the_check_only_just_passes_does_ripen():
    zones = {"plot": {"field": {"crop": "oats"}}}
    raw = farm("Tp", {"frost": 10, "warmth": 20}, weather=SEASONS, day={"startHour": 0}, zones=zones)
    assert codes(content_of(raw)) == ["open_ended"]
    assert np.any(hourly(Farming(raw).do("sow:plot:oats"), "ripe", 50))


def test_a_damaged_farm_is_reported_or_runs():
    ran = 0
    for _, content in opened(range(120), random_farm):
        if campaign := compile_content(content).campaign:
            player_view(advance(new_game(campaign, "1"), Action("advance", {"ticks": 65})).state)
            ran += 1
    assert ran > 3


def test_the_rules_bring_what_they_need_and_a_rename_is_followed():
    content = use_module(park := starter_world("Park"), "vehicles", True).apply(park)
    assert {"weather", "fields"} < set(content.one(WORLD).modules) and content.one(WORLD).weather
    assert compile_content(content).campaign
    content = content_of(farm(zones=SOWN, objectives={"rich": {"condition": cond("yield.oats > 1")}}))
    content = rename_record(content, CROPS.place("oats"), "rye").apply(content)
    assert (content[ZONES]["plot"].field.crop, content[OBJECTIVES]["rich"].condition.field) == (
        "rye",
        "yield.rye",
    )


def test_the_sample_is_lost_if_left_alone():
    game = Game((SAMPLE / "campaign.json").read_text("utf-8")).to(9000)
    assert game.state.outcome == ("loss", "too_late")
