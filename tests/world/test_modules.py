"""Each module's rules, to the tick and the coin."""

import numpy as np
import pytest

from storyproof import player_view
from storyproof.kinds.world.modules.buildings import DIRT, ROOM
from storyproof.kinds.world.modules.utility import IDLE, INSIDE, LEAVING, PHASE, QUEUEING, WALKING
from tests.support.worlds import Game, at, lane, when

PURSE, MOOD, HUNGER = "resource.coins", "stat.mood", "stat.hunger"
BOB = {"bob": at("visitor", 0)}
NO_KIOSK = {"kiosk": None}


def test_a_guest_walks_queues_pays_and_is_the_better_for_it():
    game = Game(lane(kiosk={"mess": 25}))
    course = [(game.to(tick).of("ann", PHASE), game.tile("ann")[0]) for tick in (1, 2, 5, 6, 7, 16, 17)]
    assert course == [
        (WALKING, 0),
        (WALKING, 1),
        (WALKING, 4),
        (QUEUEING, 4),
        (INSIDE, 4),
        (INSIDE, 4),
        (IDLE, 4),
    ]
    assert [game.of("ann", each) for each in (PURSE, HUNGER, MOOD)] == [15, 10, 58]
    assert game.read("money", "sales", "served.kiosk", "dirt", "satisfaction") == [105, 5, 1, 25, 58]


def test_slow_ground_takes_its_cost_in_ticks():
    assert Game(lane(terrains={"path": {"cost": 3}, "grass": {"cost": 0}})).ticks_of("moved", 14) == [
        2,
        5,
        8,
        11,
    ]


def test_with_more_ticks_in_a_minute_only_walking_is_quicker():
    game = Game(lane(ticksPerMinute=4))
    assert (game.ticks_of("entered", 20), game.ticks_of("visit_ended", 60)) == ([9], [49])


def test_a_queue_is_served_in_turn_with_no_gap():
    game = Game(lane(placements=BOB, kiosk={"mess": 50}))
    assert game.ticks_of("entered", 27) == [7, 17]
    # The second finds it half dirty, and has half the joy.
    assert [game.of(each, MOOD) for each in ("ann", "bob")] == [58, 54]


def test_patience_runs_out():
    game = Game(lane(placements=BOB, kiosk={"minutes": 60}))
    assert game.ticks_of("gave_up", 25) == [21]
    assert (game.of("bob", MOOD), game.of("bob", PURSE), game.read("gave_up")) == (45, 20, 1)


def test_one_who_can_no_longer_pay_does_not_hold_up_the_queue():
    rich = {"rich": {"stats": {"hunger": 50}, "resources": {"coins": 99}, "guest": {"variety": 0}}}
    game = Game(lane(blueprints=rich, placements={"bob": at("rich", 0)})).to(3)
    assert game.do("set_price", entity="kiosk", price=21).ticks_of("entered", 10) == [7]
    assert [game.of(each, PURSE) for each in ("ann", "bob")] == [20, 78]


def test_the_score_is_the_need_less_the_walk_the_price_and_the_queue():
    guests = {name: at("visitor", 0) for name in ("bob", "cat")}
    game = Game(lane(placements=guests, visitor={"thrift": 50}, needs={"hunger": {"weight": 150}}))
    utility, ann = game.plan.modules["guests"].utility, np.array([0])
    scores = utility.scores(game.now, ann)
    assert [each.item() for each in (scores.need, scores.walk, scores.price, scores.queue)] == [
        6000,
        80,
        250,
        0,
    ]
    assert utility.scores(game.to(8).now, ann).queue.item() == 2 * 10 * 100


@pytest.mark.parametrize(
    "patch",
    [
        {"needs": {"hunger": {"feltFrom": 51}}},
        {"kiosk": {"price": 21}},
        {"kiosk": {"openWhen": when("hour >= 12")}},
        {"kiosk": {"staffNeeded": 1}},
        {"guests": {"distanceWeight": 2000}},
        {"zones": {"bar": {"refusedTags": ["adult"]}}},
        {"zones": {"bar": {"onlyTags": ["member"]}}},
        {"zones": {"bar": {"openWhen": when("hour >= 12")}}},
    ],
)
def test_what_keeps_a_guest_from_setting_out(patch):
    assert Game(lane(**patch)).ticks_of("set_out", 30) == []


def test_needs_rise_each_beat_and_desperation_costs_mood():
    game = Game(lane(placements=NO_KIOSK, visitor={"needs": {"hunger": 60}}))
    assert [game.to(tick).of("ann", HUNGER) for tick in (1, 5, 6, 36, 60)] == [55, 55, 60, 90, 100]
    assert game.of("ann", MOOD) == 48


@pytest.mark.parametrize(
    ("patch", "tick"),
    [
        ({"visitor": {"stay": 15}}, 22),
        ({"guests": {"leaveBelow": 51}}, 2),
        ({"guests": {"leaveWhen": when("tick >= 25")}}, 32),
    ],
)
def test_why_a_guest_leaves(patch, tick):
    game = Game(lane(placements=NO_KIOSK, **patch))
    assert game.ticks_of("departed", 40) == [tick]
    assert (game.of("ann", PHASE), game.books) == (None, {"brought": 20, "taken_away": -20})


def test_the_reputation_follows_those_who_leave():
    game = Game(
        lane(placements=NO_KIOSK, visitor={"stay": 1}, blueprints={"visitor": {"stats": {"mood": 81}}})
    )
    assert game.read("satisfaction", "reputation") == [81, 50]
    assert game.to(5).read("guests", "satisfaction", "reputation") == [0, 51, 51]


def test_a_guest_in_a_closed_zone_can_leave_by_an_exit_inside_it():
    game = Game(lane(placements=NO_KIOSK, visitor={"stay": 5})).do("close", zone="porch")
    assert game.ticks_of("departed", 40) == [12]


def test_a_guest_whose_way_out_is_closed_waits_until_it_opens():
    game = Game(lane(visitor={"stay": 5})).to(10).do("close", zone="hall").to(200)
    assert (game.of("ann", PHASE), game.plan.modules["guests"].stuck(game.now).tolist()) == (LEAVING, [0])
    assert game.do("open", zone="hall").to(230).read("guests") == 0


@pytest.mark.parametrize(
    ("patch", "visitors"),
    [
        ({}, 20),
        ({"ticksPerMinute": 2}, 10),
        ({"guests": {"most": 7}}, 7),
        ({"zones": {"porch": {"capacity": 3}}}, 3),
        ({"zones": {"porch": {"refusedTags": ["adult"]}}}, 0),
        ({"stats": {"mood": {"initial": 100}}}, 30),
        ({"stats": {"mood": {"initial": 100}}, "guests": {"wordOfMouth": 0}}, 20),
    ],
)
def test_how_many_arrive_in_ten_ticks(patch, visitors):
    gate = {"gate": {"spawn": {"perHour": 120}}}
    assert (
        Game(lane(blueprints=gate, placements={"ann": None, **NO_KIOSK}, **patch)).to(10).read("visitors")
        == visitors
    )


def test_every_spawn_gets_guests_when_there_is_little_room():
    placements = {"ann": None, "kiosk": None, "back": at("gate", 7)}
    gate = {"gate": {"spawn": {"perHour": 600}}}
    game = Game(lane(blueprints=gate, placements=placements, guests={"most": 1}, visitor={"stay": 1}))
    crowds = {tuple(game.to(tick).read("crowd.porch", "crowd.bar")) for tick in range(1, 60)}
    assert crowds == {(0, 0), (1, 0), (0, 1)}


def test_guests_differ_within_their_variety():
    gate = {"gate": {"spawn": {"perHour": 60_000}}}
    game = Game(lane(blueprints=gate, visitor={"variety": 50})).to(1)
    purses, hunger = (game.now[each][game.now[PHASE] > 0] for each in (PURSE, HUNGER))
    assert (len(purses), purses.min(), purses.max(), hunger.min() // 600, hunger.max() // 600) == (
        1001,
        10,
        30,
        50,
        99,
    )


def test_a_full_zone_keeps_others_waiting_at_its_edge():
    game = Game(lane(placements=BOB, zones={"bar": {"capacity": 1}})).to(10)
    assert (game.tile("ann"), game.tile("bob"), game.read("crowd.bar", "crowd.hall")) == (
        (4, 1),
        (3, 1),
        [1, 1],
    )


def test_a_zone_and_a_status_act_by_the_hour():
    game = Game(lane(placements=NO_KIOSK, zones={"porch": {"effects": {"mood": 7, "hunger": -12}}})).to(60)
    assert (game.of("ann", MOOD), game.of("ann", HUNGER)) == (57, 38)
    game = Game(lane(kiosk={"gives": "fed"}, statuses={"fed": {"minutes": 30, "effects": {"mood": 12}}}))
    assert [game.to(tick).of("ann", "status.fed") for tick in (16, 17, 46, 47)] == [0, 47, 47, 0]
    assert game.to(60).of("ann", MOOD) == 58 + 6


def test_a_building_has_its_room_from_the_start_and_as_soon_as_it_is_built():
    game = Game(lane(kiosk={"capacity": 6, "staffNeeded": 1}, placements={"wes": at("waiter", 5)}))
    assert game.of("kiosk", ROOM) == 6
    game = Game(lane(kiosk={"capacity": 6})).to(2).do("build", blueprint="kiosk", x=6, y=0)
    assert game.now[ROOM][:4].tolist() == [0, 0, 6, 6]


def test_servers_are_shared_in_order_and_a_closed_building_frees_its_own():
    placements = {"kiosk_2": at("kiosk", 6, 0), **{f"w{each}": at("waiter", 5) for each in range(3)}}
    game = Game(lane(kiosk={"capacity": 5, "staffNeeded": 2}, placements=placements)).to(2)
    assert [game.of(each, ROOM) for each in ("kiosk", "kiosk_2")] == [5, 3]
    game.do("close", entity="kiosk")
    assert [game.of(each, ROOM) for each in ("kiosk", "kiosk_2")] == [0, 5]


@pytest.mark.parametrize(("x", "dirt"), [(5, [40, 35, 0]), (2, [40, 40, 40])])
def test_a_cleaner_cleans_only_in_its_zone(x, dirt):
    game = Game(lane(kiosk={"mess": 40}, placements={"cy": at("cleaner", x)}))
    assert [game.to(tick).of("kiosk", DIRT) for tick in (17, 21, 70)] == dirt


def test_upkeep_and_wages_fall_due_on_the_hour_and_closing_halves_upkeep():
    game = Game(lane(kiosk={"upkeep": 11}, placements={"ann": None, "wes": at("waiter", 5)}))
    assert (game.to(59).books, game.to(60).books) == ({}, {"upkeep": -11, "wages": -7})
    assert game.do("close", entity="kiosk").to(120).books == {"upkeep": -16, "wages": -14}


def test_the_clock():
    game = Game(lane(day={"startHour": 23}, ticksPerMinute=2, placements={"ann": None}))
    assert [game.to(tick).read("day", "hour", "minute") for tick in (119, 120, 243)] == [
        [1, 23, 59],
        [2, 0, 0],
        [2, 1, 1],
    ]
    assert player_view(game.game).scene.text.split("\n\n") == ["Day 2, 01:01", "Day 2 begins."]


def test_an_incident_strikes_lasts_and_rests():
    storm = {
        "chance": 100,
        "minutes": 30,
        "rest": 60,
        "money": -9,
        "closes": ["kiosk"],
        "globals": {"storms": 2},
    }
    storm |= {"zone": "porch", "effects": {"mood": -10}, "gives": "wet"}
    patch = {"incidents": {"storm": storm}, "globals": {"storms": {"initial": 1}}, "statuses": {"wet": {}}}
    game = Game(lane(kiosk={"price": 99}, placements={"bob": at("visitor", 7)}, **patch)).to(61)
    assert game.read("during.storm", "var.storms", "money") == [True, 3, 91]
    assert [(game.of(each, MOOD), game.of(each, "status.wet")) for each in ("ann", "bob")] == [
        (40, 120),
        (50, 0),
    ]
    assert (game.of("kiosk", ROOM), game.to(91).of("kiosk", ROOM)) == (0, 1)
    assert [each[:2] for each in game.to(200).log] == [
        (60, "incident_began"),
        (90, "incident_ended"),
        (180, "incident_began"),
    ]


def test_an_incident_changes_arrivals_and_waits_for_its_condition():
    coach = {"chance": 100, "minutes": 10, "arrivals": 300, "when": when("hour >= 10")}
    game = Game(
        lane(
            incidents={"coach": coach},
            blueprints={"gate": {"spawn": {"perHour": 60}}},
            placements={"ann": None},
        )
    )
    assert [game.to(tick).read("visitors") for tick in (120, 130, 140)] == [120, 150, 160]


def test_objectives_must_hold_pay_their_reward_and_win():
    objectives = {
        "sale": {"condition": when("sales >= 5"), "minutes": 10, "reward": 50},
        "then": {"condition": when("done.sale == true")},
        "extra": {"condition": when("money < 0"), "optional": True},
    }
    game = Game(
        lane(objectives=objectives, achievements={"fed": {"condition": when("served.kiosk >= 1")}})
    ).to(500)
    assert game.log == [
        (21, "unlocked", "fed"),
        (21, "objective_met", "sale"),
        (26, "objective_met", "then"),
        (26, "won", ""),
    ]
    view = player_view(game.game)
    assert (game.state.tick, game.read("money"), view.ending.outcome, view.achievements[0].name) == (
        26,
        155,
        "win",
        "Fed",
    )
    assert game.tries("advance") == "session_ended"


def test_a_failure_starts_counting_again_when_it_lapses_and_a_win_comes_first():
    failures = {"bare": {"condition": when("placed.kiosk < 1"), "minutes": 20}}
    game = Game(lane(failures=failures, placements={"ann": None, **NO_KIOSK})).to(17)
    game.do("build", blueprint="kiosk", x=4, y=0).to(22).do("demolish", entity=1).to(100)
    assert (game.state.tick, tuple(game.state.outcome)) == (46, ("loss", "bare"))
    both = {"now": {"condition": when("tick >= 1")}}
    assert Game(lane(failures=both, objectives=both)).to(9).state.status == "won"
