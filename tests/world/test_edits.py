import numpy as np
import pytest

from storyproof import Action
from storyproof.base.errors import EditError
from storyproof.editing.playtests import add_playtest
from storyproof.kinds.world.edits.painting import Resize, paint, place, resize
from storyproof.kinds.world.edits.records import (
    add_record,
    added_key,
    delete_record,
    duplicate_record,
    rename_record,
    use_module,
    users_of,
)
from storyproof.kinds.world.ground import Ground, shape_of
from storyproof.kinds.world.modules import MODULES
from storyproof.kinds.world.schema import (
    BLUEPRINTS,
    PLACEMENTS,
    TABLES,
    TERRAIN_ROWS,
    WORLD,
    ZONE_ROWS,
    ZONES,
    Blueprint,
    Entrance,
    Footprint,
    Placement,
)
from storyproof.model.content import STRINGS, Place
from storyproof.packs.schema import records_of
from storyproof.runtime.playthrough import PLAYTESTS, Playthrough
from tests.support.generated_worlds import random_world
from tests.support.packs import edited, packed
from tests.support.stories import codes, content_of, text_of
from tests.support.worlds import Game, lane, when, world

LANE = content_of(lane())


def test_painting_patches_only_the_rows_that_change():
    tiles = np.zeros((2, 8), bool)
    tiles[:, 2:5] = True
    patch = paint(LANE, Ground(LANE), "terrain", tiles, "path")
    assert [(each.key, each.before, each.after) for each in patch.entries] == [
        ("0", "grass*8", "grass*2 path*3 grass*3")
    ]
    assert edited(LANE, paint, Ground(LANE), "zones", tiles, ".")[ZONE_ROWS]["1"] == "porch hall .*3 bar*3"


def test_painting_the_first_zone_makes_the_whole_layer():
    content = content_of(lane(map={"zones": None}))
    painted = edited(content, paint, Ground(content), "zones", np.eye(2, 8, 7, bool), "bar")
    assert dict(painted[ZONE_ROWS]) == {"0": ".*7 bar", "1": ".*8"}


def test_turning_takes_the_entrance_round_clockwise():
    hall = Blueprint(name_key="", footprint=Footprint(width=3, height=2, entrances=(Entrance(side="south"),)))
    assert [shape_of(hall, 10, 10, turns)[2:5] for turns in range(4)] == [
        (3, 2, ((10, 12),)),
        (2, 3, ((9, 10),)),
        (3, 2, ((12, 9),)),
        (2, 3, ((12, 12),)),
    ]


def test_placing_and_moving():
    ground, there = Ground(LANE), Placement(blueprint="kiosk", x=4, y=0)
    with pytest.raises(EditError, match=r"Something else stands there\. That is Kiosk at 4, 0"):
        place(LANE, ground, there)
    assert not place(LANE, ground, there, moved="kiosk")
    assert edited(LANE, place, ground, there.edited(x=5))[PLACEMENTS]["kiosk_2"].x == 5


def test_a_resize_moves_everything_and_lists_what_it_cuts():
    grown = edited(LANE, resize, Resize(10, 3, left=1, top=1, fill="grass"))
    assert list(grown[TERRAIN_ROWS].values()) == ["grass*10", "grass*10", "grass path*8 grass"]
    assert (grown[PLACEMENTS]["kiosk"].x, grown[PLACEMENTS]["kiosk"].y, codes(grown)) == (
        5,
        1,
        ["open_ended"],
    )
    assert Resize(3, 2).losses(LANE) == [
        "Kiosk at 4, 0",
        "All of the zone “Bar”",
        "1 tile of the zone “Hall”",
        "10 tiles of terrain",
    ]
    assert list(edited(LANE, resize, Resize(3, 2))[PLACEMENTS]) == ["ann", "gate"]
    with pytest.raises(EditError, match="from 1 to 512"):
        resize(LANE, Resize(513, 1))


@pytest.mark.parametrize("left", [-20, -8, -3, 0, 2, 20])
def test_any_resize_leaves_a_world_that_passes(left):
    for width, height, top in ((1, 1, 0), (5, 4, -1), (12, 2, 3)):
        assert codes(edited(LANE, resize, Resize(width, height, left, top)), 1) == []


def test_a_rename_follows_every_use():
    content = content_of(random_world(1))
    for table in TABLES.keys() - {PLACEMENTS.name}:
        for key in content.tables[table]:
            renamed = edited(content, rename_record, Place(table, key), "New name")
            assert codes(renamed) == codes(content) and key not in renamed.tables[table]
            assert len(users_of(renamed, Place(table, "new_name"))) == len(
                users_of(content, Place(table, key))
            )
            assert text_of(edited(renamed, rename_record, Place(table, "new_name"), key)) == text_of(content)


def test_a_rename_follows_into_packs_and_playtests_and_leaves_longer_ids_alone():
    raw = lane(zones={"bar_2": {}}, map={"zones": ["bar_2*8", "porch hall*3 bar*4"]})
    zone = {"nameKey": "zones.bar", "openWhen": when("crowd.bar < 3")}
    content = packed(raw, {"busy": {"locale": "en", "records": {"zones": {"bar": zone}}}})
    content = edited(content, add_playtest, "shut", Playthrough("1", (Action("close", {"zone": "bar"}),)))
    renamed = edited(content, rename_record, ZONES.place("bar"), "Hall")
    assert list(renamed[ZONE_ROWS].values()) == ["bar_2*8", "porch hall*3 hall_2*4"]
    assert renamed[PLAYTESTS]["shut.json"].playthroughs[0].actions == (Action("close", {"zone": "hall_2"}),)
    assert renamed[records_of("busy", ZONES.name)]["hall_2"].open_when.field == "crowd.hall_2"


def test_deleting_wipes_a_zone_and_a_blueprints_objects_and_leaves_other_uses_as_errors():
    deleted = edited(LANE, delete_record, ZONES.place("hall"))
    assert (deleted[ZONE_ROWS]["1"], "zones.hall" in deleted[STRINGS], codes(deleted)) == (
        "porch .*3 bar*4",
        False,
        ["open_ended"],
    )
    assert users_of(LANE, BLUEPRINTS.place("visitor")) == [BLUEPRINTS.place("gate"), PLACEMENTS.place("ann")]
    deleted = edited(LANE, delete_record, BLUEPRINTS.place("visitor"))
    assert (list(deleted[PLACEMENTS]), codes(deleted, 1)) == (["gate", "kiosk"], ["dangling_reference"])


@pytest.mark.parametrize("table", sorted(TABLES.keys() - {PLACEMENTS.name}))
def test_a_new_record_and_its_copy_pass(table):
    patch = add_record(LANE, table, "Hunger")
    added, key = patch.apply(LANE), added_key(patch, table)
    assert key == ("hunger_2" if table in ("stats", "needs") else "hunger")
    copied = edited(added, duplicate_record, Place(table, key))
    assert len(copied[STRINGS]) == len(LANE[STRINGS]) + 2
    assert Game(text_of(copied)).to(7).read("sales") == 5


@pytest.mark.parametrize("name", MODULES)
def test_using_a_module_brings_in_all_that_it_needs(name):
    bare = content_of(
        world(
            {"modules": [], "width": 1, "height": 1, "terrains": {"grass": {}}, "map": {"terrain": ["grass"]}}
        )
    )
    used = edited(bare, use_module, name, True)
    assert Game(text_of(used)).to(6).state.tick == 6
    assert name not in edited(used, use_module, name, False).one(WORLD).modules


def test_a_module_that_others_need_stays():
    with pytest.raises(EditError, match="needed by “Staff” and “Guests”"):
        use_module(LANE, "buildings", False)
