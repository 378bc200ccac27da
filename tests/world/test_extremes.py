"""Whatever passes Tier 1 runs, with nothing overflowing."""

import random
from itertools import combinations

import pytest

from storyproof import player_view
from storyproof.kinds.world.kernel.access import Draft
from storyproof.kinds.world.kernel.acts import act
from storyproof.kinds.world.kernel.state import POINT
from storyproof.kinds.world.modules import MANAGEMENT, MODULES
from storyproof.kinds.world.modules.economy import MOST_MONEY
from storyproof.kinds.world.modules.utility import PHASE
from storyproof.kinds.world.playtest.frames import Order
from storyproof.kinds.world.playtest.host import Host
from storyproof.kinds.world.schema import TABLES, WORLD, Entrance, Footprint, Placement, Terrain
from storyproof.model.content import Content
from storyproof.model.field_metadata import described_fields
from storyproof.model.records import rewrite
from storyproof.runtime.playthrough import Playthrough
from storyproof.validation.validator import check_content
from tests.support.generated_worlds import random_command, random_world
from tests.support.slow import seed_cases
from tests.support.stories import content_of, text_of
from tests.support.worlds import Game, at, lane, world

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
BILLION = 10**9


def at_the_limits(seed):
    """Each number that does not shape the map is as it was, or the lowest or the highest that it may be."""
    rng, content = random.Random(seed), content_of(random_world(seed))

    def pick(about, value):
        if isinstance(value, dict):
            return {key: pick(about, each) for key, each in value.items()}
        return rng.choice([about.low, about.high, about.high, value, value])

    def change(record):
        if isinstance(record, Entrance | Footprint | Placement | Terrain):
            return record
        changes = {
            name: pick(about, getattr(record, name))
            for name, about in described_fields(type(record)).items()
            if about.high and name not in ("width", "height", "most") and getattr(record, name) is not None
        }
        if "min" in changes:
            changes |= zip(("min", "initial", "max"), sorted(changes.values()), strict=True)
        return record.edited(**changes)

    changed = {
        name: {key: rewrite(each, change) for key, each in content.tables[name].items()}
        for name in (WORLD.name, *TABLES)
    }
    return text_of(Content({**content.tables, **changed}))


@pytest.mark.parametrize("seed", seed_cases(range(30)))
def test_numbers_at_their_limits(seed):
    game, rng = Game(at_the_limits(seed)), random.Random(seed)
    for _ in range(13):
        command = random_command(rng, game.state)
        game.tries(command.id, **command.params)
        game.tries("advance", ticks=10)
        player_view(game.game)
        books, purses = game.books, game.now["resource.coins"]
        assert purses.min() == 0 and purses.sum() == books.get("brought", 0) + books.get(
            "taken_away", 0
        ) - books.get("sales", 0)
        for name, (low, high) in game.plan.stat_ranges.items():
            values = game.now[f"stat.{name}"][game.now["life"] > 0]
            assert ((low <= values) & (values <= high)).all()


def test_the_dearest_visits_add_up_exactly():
    blueprints = {"visitor": {"resources": {"coins": BILLION}}}
    placements = {name: at("visitor", 0) for name in ("bob", "cat")}
    patch = {
        "guests": {"priceWeight": 0},
        "economy": {"funds": BILLION},
        "kiosk": {"price": BILLION, "capacity": 60_000},
    }
    assert (
        Game(lane(blueprints=blueprints, placements=placements, **patch)).to(7).read("money") == 4 * BILLION
    )


def test_a_full_world_has_handles_for_all():
    blueprints = {"visitor": {"resources": {"coins": BILLION}}, "gate": {"spawn": {"perHour": 1_000_000}}}
    game = Game(lane(blueprints=blueprints, guests={"most": 50_000}, placements={"kiosk": None})).to(4)
    assert (game.read("guests"), game.now[PHASE].nonzero()[0].max()) == (50_000, 50_000)


def test_the_books_stop_at_their_limit():
    game = Game(lane())
    draft = Draft(game.plan, game.state, 1)
    for _ in range(3):
        draft.submit(act("book", entry="sales", amount=2**62))
    assert (draft.read("money"), draft.read("sales")) == (MOST_MONEY, MOST_MONEY)


def test_stats_stop_at_their_limits():
    stats = {"mood": {"min": -100_000, "max": 100_000, "initial": 100_000}}
    game = Game(
        lane(
            stats=stats,
            zones={"porch": {"effects": {"mood": -100_000}}},
            guests={"leaveBelow": -100_000},
            placements={"kiosk": None},
        )
    )
    assert [game.to(tick).of("ann", "stat.mood") for tick in (60, 180)] == [0, -100_000]
    assert game.now["stat.mood"].min() == -100_000 * POINT


def test_sixty_ticks_a_minute():
    game = Game(lane(ticksPerMinute=60, kiosk={"minutes": 1}, visitor={"stay": 525_600, "patience": 525_600}))
    assert (game.ticks_of("visit_ended", 130), game.read("minute")) == ([121], 2)


@pytest.mark.slow
def test_every_set_of_modules_that_passes_runs_and_can_be_watched():
    base, ran = (
        content_of(
            lane(placements={"wes": at("waiter", 5)}, incidents={"storm": {"chance": 100, "money": 5}})
        ),
        0,
    )
    for modules in (each for count in range(len(MANAGEMENT) + 1) for each in combinations(MANAGEMENT, count)):
        if all(need in modules for name in modules for need in MODULES[name].needs):
            content = Content({**base.tables, WORLD.name: {"": base.one(WORLD).edited(modules=modules)}})
            assert check_content(content, 1) == []
            order = Order(restart=Playthrough("1", ()), ticks=61, seconds=60, watched=0, wants_heat=True)
            assert Host(lambda: None).carry_out(content, order).watched.placement == "ann"
            ran += 1
    assert ran == 224


@pytest.mark.parametrize("tile", [".", "grass"])
def test_a_world_of_one_tile_and_empty_tables(tile):
    bare = {"width": 1, "height": 1, "terrains": {"grass": {}}, "map": {"terrain": [tile]}}
    assert player_view(Game(world(bare | {"modules": []})).to(70).game).scene.text == "Day 1, 01:10"
    bare |= {"modules": list(MANAGEMENT), "stats": {"mood": {}}, "resources": {"coins": {}}}
    bare |= {"economy": {"currency": "coins"}, "guests": {"mood": "mood"}}
    assert Game(world(bare)).to(70).read("money", "guests", "dirt") == [1000, 0, 0]


def test_everything_on_one_tile():
    inn = {"exit": True, "spawn": {"guests": {"visitor": 1}, "perHour": 0}, "footprint": None}
    placements = {"gate": None, "ann": at("visitor", 0, 0), "kiosk": at("kiosk", 0, 0)}
    patch = {"width": 1, "height": 1, "map": {"terrain": ["path"], "zones": ["bar"]}}
    game = Game(lane(blueprints={"kiosk": inn}, placements=placements, visitor={"stay": 5}, **patch))
    assert (game.ticks_of("departed", 20), game.read("sales")) == ([15], 5)
