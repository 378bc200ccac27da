"""A tester's run: scrubbing, branching, the worker, and playtests that tell where they differ."""

import random
from contextlib import closing

import pytest

from storyproof import Action, StoryproofError
from storyproof.base.progress import silently
from storyproof.editing.playtests import add_playtest
from storyproof.kinds.world.playtest.frames import Order, Signal
from storyproof.kinds.world.playtest.run import MOST_KEYFRAMES, MOST_SAMPLES, WorldRun
from storyproof.kinds.world.tasks import run_so_far, run_world
from storyproof.play.replay import first_difference, replay
from storyproof.play.suite import recorded, run_playtests
from storyproof.runtime.playthrough import Playthrough
from storyproof.validation.validator import playable_campaign
from storyproof.workers.client import Worker
from tests.support.generated_worlds import random_command, random_world
from tests.support.packs import edited
from tests.support.slow import seed_cases
from tests.support.stories import campaign_of, content_of
from tests.support.worlds import Game, lane, when

BUILD = Action("build", {"blueprint": "kiosk", "x": 6, "y": 0})


def wait(ticks):
    return Action("advance", {"ticks": ticks})


def hash_after(content, playthrough):
    return replay(playable_campaign(content, ""), playthrough)["state"]["hash"]


@pytest.mark.parametrize("seed", seed_cases(range(4)))
def test_scrubbing_and_branching_equal_a_straight_run(seed):
    content, rng = content_of(random_world(seed)), random.Random(seed)
    run = WorldRun(content, "7")
    for _ in range(25):
        run.go_to(max(run.state.tick + rng.randint(-40, 60), 0))
        run.command(random_command(rng, run.state))
    run.go_to(run.newest)
    assert len(run.commands) > 1 and hash_after(content, run.as_playthrough()) == run.state.hash
    straight, seen = WorldRun(content, "7"), []
    assert straight.follow(run.as_playthrough()) == run.newest
    for tick in range(run.newest + 1):
        straight.go_to(tick)
        seen.append((straight.state.hash, straight.heat.tolist()))
    assert run.samples == straight.samples
    for tick in rng.sample(range(run.newest), 10):
        run.go_to(tick)
        assert (run.state.hash, run.heat.tolist()) == seen[tick]


def test_a_refused_command_keeps_what_lay_ahead():
    run = WorldRun(content_of(lane()), "1")
    run.go_to(20)
    run.command(BUILD)
    run.go_to(5)
    assert (run.command(Action("fire", {"entity": "ann"})), run.newest, run.commands) == (
        "not_allowed",
        21,
        {21: BUILD},
    )


def test_following_a_playthrough_passes_over_its_recorded_refusals():
    content, close = content_of(lane()), Action("close", {"entity": "kiosk"})
    playthrough = Playthrough("1", (wait(3), Action("dance"), wait(0), BUILD, BUILD, close, wait(9)))
    run = WorldRun(content, "1")
    run.go_to(run.follow(recorded(campaign_of(lane()), playthrough)))
    assert (run.state.tick, run.state.hash) == (14, hash_after(content, playthrough))


def test_a_command_that_an_edit_has_spoilt_is_dropped_and_the_rest_keep_their_ticks():
    run, close = WorldRun(content_of(lane(kiosk={"cost": 500})), "1"), Action("close", {"entity": "kiosk"})
    run.go_to(run.follow(Playthrough("1", (wait(3), BUILD, close))))
    assert run.as_playthrough().actions == (wait(4), close)


def test_the_history_stays_bounded():
    run = WorldRun(content_of(lane(modules=["day"])), "1")
    run.go_to(13_000)
    assert (len(run.keyframes), len(run.samples)) == (26, 326)
    assert len(run.keyframes) <= MOST_KEYFRAMES and len(run.samples) <= MOST_SAMPLES


def test_a_run_in_a_worker():
    content = content_of(lane())
    with closing(Worker()) as worker:

        def order(**parts):
            return worker.call(content, run_world(Order(seconds=60, **parts)))

        with pytest.raises(StoryproofError, match="The run was lost"):
            order(ticks=1)
        picture = order(restart=Playthrough("1", ()), ticks=2, watched=0)
        assert picture.watched.path == ((1, 1), (2, 1), (3, 1), (4, 1))
        (kiosk,) = picture.watched.considered
        assert (kiosk.site, kiosk.need, kiosk.walk, kiosk.price, kiosk.bar) == (2, 40, 0.8, 5, "")
        picture = order(ticks=6, wants_heat=True)
        assert (picture.hash, picture.signals) == (Game(lane()).to(8).state.hash, (Signal("paid", 4, 1, 5),))
        assert (picture.crowds, picture.heat[1].tolist()) == (
            {"bar": 1, "hall": 0, "porch": 0},
            [0, 0, 0, 1, 1, 0, 0, 0],
        )
        assert [(each.placement, each.room, each.inside) for each in picture.sites] == [
            ("gate", 0, 0),
            ("kiosk", 1, 1),
        ]
        picture = order(go_to=3, command=BUILD)
        assert (picture.tick, picture.newest, picture.figures["money"]) == (4, 4, 70)
        assert (order(command=BUILD).refusal, order(go_to=99).tick) == ("overlap", 4)
        assert worker.call(content, run_so_far()).actions == (wait(3), BUILD)
        assert order(restart=Playthrough("2", (wait(2),))).figures["money"] == 100


@pytest.mark.parametrize(
    ("patch", "in_test", "in_replay"),
    [
        ({}, None, None),
        ({"economy": {"funds": 99}}, "It first differs at tick 0.", "tick 0"),
        ({"kiosk": {"minutes": 9}}, "It first differs at tick 7.", "tick 7"),
        ({"kiosk": {"satisfies": {"hunger": 41}}}, "It first differs at tick 17.", "tick 17"),
        ({"kiosk": {"cost": 31}}, "It first differs at tick 21.", "tick 21"),
        ({"kiosk": {"upkeep": 1}}, "It first differs at tick 60.", "tick 60"),
        (
            {"kiosk": {"cost": 500}},
            "It first differs at tick 21. The command is refused. There is not enough money.",
            "tick 21, where the action is cannot_afford",
        ),
    ],
)
def test_a_playtest_tells_the_first_tick_that_differs(patch, in_test, in_replay):
    playthrough = recorded(campaign_of(lane()), Playthrough("1", (wait(20), BUILD, wait(50))))
    content, campaign = (
        edited(content_of(lane(**patch)), add_playtest, "a", playthrough),
        campaign_of(lane(**patch)),
    )
    assert run_playtests(content, campaign, silently).results[0].difference == in_test
    assert first_difference(playthrough.expect, replay(campaign, playthrough)) == in_replay


def test_a_recorded_refusal_is_expected_again():
    raw = lane(failures={"late": {"condition": when("tick >= 30")}})
    playthrough = recorded(campaign_of(raw), Playthrough("1", (wait(20), BUILD, BUILD, wait(50), wait(1))))
    assert [each.get("rejected") for each in playthrough.expect["steps"]] == [
        None,
        None,
        "overlap",
        None,
        "session_ended",
    ]
    assert (
        run_playtests(
            edited(content_of(raw), add_playtest, "a", playthrough), campaign_of(raw), silently
        ).failures
        == []
    )
