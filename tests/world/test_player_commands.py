import pytest

from storyproof.kinds.world.modules.buildings import PRICE, ROOM
from storyproof.kinds.world.modules.staff import ZONE
from storyproof.kinds.world.modules.utility import IDLE, PHASE, WALKING
from storyproof.kinds.world.schema import MOST_SITES
from tests.support.damage import JUNK
from tests.support.worlds import HUT, Game, at, lane

# The first entity that is not placed.
NEW = 3
GOOD = {
    "advance": {"ticks": 2},
    "build": {"blueprint": "kiosk", "x": 6, "y": 0, "turns": 0},
    "demolish": {"entity": "kiosk"},
    "set_price": {"entity": "kiosk", "price": 3},
    "open": {"zone": "bar"},
    "close": {"entity": "kiosk"},
    "hire": {"blueprint": "waiter", "zone": "bar"},
    "fire": {"entity": "wes"},
    "assign": {"entity": "wes", "zone": "hall"},
}


def test_building_costs_and_demolishing_returns_a_share():
    game = Game(lane(economy={"refund": 45})).do("build", blueprint="kiosk", x=6, y=0)
    assert (game.state.tick, game.read("money", "placed.kiosk"), game.now[PRICE][NEW]) == (1, [70, 2], 5)
    assert game.do("demolish", entity=NEW).read("money", "placed.kiosk") == [83, 1]
    assert game.log == [(1, "built", "kiosk"), (2, "demolished", "kiosk")]


def test_a_handle_goes_stale_though_its_slot_is_used_again():
    game = Game(lane()).do("demolish", entity="kiosk").do("build", blueprint="kiosk", x=4, y=0)
    assert [game.tries("close", entity=each) for each in ("kiosk", 2, 2 + 2**16)] == [
        "stale_entity",
        "stale_entity",
        None,
    ]


@pytest.mark.parametrize("tick", [3, 6, 10])
def test_demolishing_frees_those_who_walk_to_it_queue_at_it_or_are_inside(tick):
    game = Game(lane()).to(tick).do("demolish", entity="kiosk")
    assert (game.of("ann", PHASE), game.to(40).of("ann", "stat.hunger")) == (IDLE, 50)


def test_walkers_find_a_way_round_what_is_built():
    wide = {"height": 3, "map": {"terrain": ["grass*8"] * 3, "zones": [".*8", "porch hall*3 bar*4", ".*8"]}}
    game = Game(lane(**wide)).to(1).do("build", blueprint="kiosk", x=2, y=1)
    assert (game.of("ann", PHASE), game.ticks_of("queued", 10)) == (WALKING, [8])


def test_a_new_price_is_what_is_paid():
    assert Game(lane()).to(6).do("set_price", entity="kiosk", price=20).read("sales") == 20


def test_closing_and_opening_a_building():
    game = Game(lane()).to(3).do("close", entity="kiosk").to(12)
    assert (game.of("kiosk", ROOM), game.read("sales")) == (0, 0)
    assert game.do("open", entity="kiosk").read("sales") == 5


def test_closing_a_zone_turns_back_those_on_their_way():
    game = Game(lane()).to(2).do("close", zone="bar")
    assert (game.read("gave_up"), game.log) == (1, [(3, "closed", "bar")])


def test_staff_walk_from_the_gate_to_their_zone_even_through_a_closed_one():
    game = (
        Game(lane(kiosk={"staffNeeded": 1}))
        .do("close", zone="hall")
        .do("hire", blueprint="waiter", zone="bar")
    )
    assert (game.read("money", "staff"), game.plan.cells.tile(game.now["cell"][NEW])) == ([80, 1], (1, 1))
    assert [game.to(tick).of("kiosk", ROOM) for tick in (5, 6)] == [0, 1]
    game.do("assign", entity=NEW, zone="porch").to(21)
    assert (game.plan.ids["zones"][game.now[ZONE][NEW]], game.of("kiosk", ROOM)) == ("porch", 0)
    assert game.do("fire", entity=NEW).to(60).read("money", "staff") == [80, 0]


@pytest.mark.parametrize(
    ("code", "action", "params"),
    [
        ("unknown_action", "dance", {}),
        ("unknown_action", "*", {}),
        ("unknown_action", "book", {"entry": "sales", "amount": 9}),
        ("invalid_params", "close", {}),
        ("invalid_params", "close", {"zone": "."}),
        ("invalid_params", "advance", {"ticks": 0}),
        ("invalid_params", "advance", {"ticks": 1_000_001}),
        ("invalid_params", "build", {"blueprint": "kiosk", "x": 6, "y": 0, "turns": 4}),
        ("stale_entity", "demolish", {"entity": 2**53}),
        ("stale_entity", "fire", {"entity": 65535}),
        ("not_allowed", "demolish", {"entity": "gate"}),
        ("not_allowed", "fire", {"entity": "ann"}),
        ("not_allowed", "hire", {"blueprint": "visitor", "zone": "bar"}),
        ("not_allowed", "build", {"blueprint": "gate", "x": 6, "y": 0}),
        ("not_allowed", "build", {"blueprint": "ruin", "x": 6, "y": 0}),
        ("cannot_afford", "build", {"blueprint": "palace", "x": 6, "y": 0}),
        ("cannot_afford", "hire", {"blueprint": "chef", "zone": "bar"}),
        ("cannot_stand", "hire", {"blueprint": "waiter", "zone": "attic"}),
        ("off_map", "build", {"blueprint": "kiosk", "x": -(10**9), "y": 10**9}),
        ("overlap", "build", {"blueprint": "kiosk", "x": 4, "y": 0}),
        ("cannot_build", "build", {"blueprint": "kiosk", "x": 6, "y": 1}),
        ("blocks_way", "build", {"blueprint": "kiosk", "x": 7, "y": 0}),
        ("entrance_blocked", "build", {"blueprint": "kiosk", "x": 6, "y": 0, "turns": 2}),
        ("entrance_blocked", "build", {"blueprint": "kiosk", "x": 5, "y": 0, "turns": 1}),
        ("someone_there", "build", {"blueprint": "kiosk", "x": 2, "y": 0}),
    ],
)
def test_refusals(code, action, params):
    blueprints = {
        "ruin": {"footprint": HUT, "building": {}},
        "palace": {"footprint": HUT, "building": {"cost": 101}},
        "chef": {"staff": {"cost": 101}},
    }
    placements = {"wes": at("waiter", 2, 0), "back": at("gate", 7, 0)}
    assert (
        Game(lane(blueprints=blueprints, placements=placements, zones={"attic": {}})).tries(action, **params)
        == code
    )


def test_what_is_free_can_be_built_in_debt_but_only_so_many():
    placements = {f"stall_{each}": at("stall", 1) for each in range(MOST_SITES - 2)}
    game = Game(
        lane(blueprints={"stall": {"building": {"cost": 0}}}, placements=placements, economy={"funds": -5})
    )
    assert [game.tries("build", blueprint="stall", x=7, y=0) for _ in range(2)] == [None, "too_many"]


def test_a_command_of_a_module_that_is_not_in_use_is_unknown():
    assert Game(lane(modules=["terrain", "zones"])).tries("hire", **GOOD["hire"]) == "unknown_action"


@pytest.mark.parametrize("action", GOOD)
def test_each_param_is_read_with_care(action):
    game = Game(lane(placements={"wes": at("waiter", 5)}))
    for name, good in GOOD[action].items():
        junk = [each for each in JUNK if each != 7] + [2**64, -(2**64), float("nan"), "3", (good,)]
        assert {game.tries(action, **GOOD[action] | {name: each}) for each in junk} == {"invalid_params"}
    assert game.state.tick == 0
    # What a command does not read cannot reach the rules.
    plain = Game(lane(placements={"wes": at("waiter", 5)})).do(action, **GOOD[action])
    assert game.do(action, **GOOD[action], cost=-99, earns=99).state.hash == plain.state.hash
