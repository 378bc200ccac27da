"""What tiles, shapes and points become."""

import json

import pytest

from storyproof.formats import FileError
from storyproof.kinds.world.schema import TERRAINS
from storyproof.project.folder import open_project
from tests.support.commands import run
from tests.support.mapping import box
from tests.support.tiledmaps import (
    FLOWER,
    GRASS,
    SAND,
    STONE,
    WATER,
    imported,
    lawn,
    layer,
    objects,
    placed,
    report,
    terrain,
    tmx,
    village,
    zones,
)


def props(**values):
    each = (f"<property name={name!r} value={value!r}/>" for name, value in values.items())
    return f"<properties>{''.join(each)}</properties>"


@pytest.mark.parametrize(
    ("tile", "name", "expected", "cost"),
    [
        ("/>", "Ground", "path", 1),
        ("/>", "Cliffs", "rock", 0),
        ('class="DeepWater"/>', "Ground", "deepwater", 0),
        ('type="Forest floor"/>', "Ground", "forest_floor", 1),
        (f">{props(terrain='marsh', cost='3')}</tile>", "Ground", "marsh", 3),
        (f">{props(collides='true')}</tile>", "Ground", "wall", 0),
        (f">{props(isWalkable='false')}</tile>", "Ground", "wall", 0),
        (f'type="water">{props(walkable="true")}</tile>', "Ground", "water_walkable", 1),
        ('><objectgroup><object width="16" height="12"/></objectgroup></tile>', "Ground", "wall", 0),
        (
            '/><wangsets><wangset><wangcolor name="Snow"/>'
            '<wangtile tileid="2" wangid="0,1,0,1,0,1,0,1"/></wangset></wangsets>',
            "Ground",
            "snow",
            1,
        ),
    ],
)
def test_the_guess_for_a_tile(tmp_path, tile, name, expected, cost):
    content = imported(
        tmx(tmp_path, layer([[STONE]], name), width=1, height=1, tiles=f'<tile id="2" {tile}')
    ).content
    assert (terrain(content), content[TERRAINS][expected].cost) == ([[expected]], cost)


def test_layers_pile_up(tmp_path):
    file = tmx(
        tmp_path,
        layer([[0, 0, 0, STONE, STONE, 0]], "Collisions", 'visible="0"'),
        layer([[GRASS, WATER, GRASS, GRASS, WATER, GRASS]]),
        layer([[FLOWER, STONE, 0, SAND, 0, 0]], "Decor"),
        layer([[0, 0, STONE, 0, 0, 0]], "Roofs"),
        layer([[SAND] * 6], "Sketch", 'visible="0"'),
        objects('<object x="80" y="0" width="16" height="16"/>', name="Collision"),
        width=6,
        height=1,
    )
    assert terrain(imported(file).content) == [["grass", "path", "grass", "wall", "water", "wall"]]
    mapping = {
        "layer/Collisions": "(beneath)",
        "layer/Roofs": "Thatch",
        "land:0": "(none)",
        "land:77": "sand",
    }
    found = imported(file, mapping)
    assert terrain(found.content) == [[".", "path", "thatch", "sand", "water", "wall"]]
    assert "“land:77” in the mapping: The map has no such tile" in report(found)
    with pytest.raises(FileError, match="it can be a terrain"):
        imported(file, {"land:0": "(tiles)"})


def test_the_command_prints_a_mapping_that_it_takes_back(tmp_path):
    file, saved = village(tmp_path), tmp_path / "mapping.json"
    printed = json.loads(run("import", file, tmp_path / "a", "--json").stdout)
    assert printed["world"] == {"width": 8, "height": 6, "terrains": 5, "zones": 1, "placements": 2}
    assert printed["mapping"]["land:1"] == "water"
    printed["mapping"]["land:1"] = "snow"
    saved.write_text(json.dumps(printed), "utf-16")
    again = json.loads(run("import", file, tmp_path / "b", "--mapping", saved, "--json").stdout)
    assert again["mapping"] == printed["mapping"]
    assert terrain(open_project(tmp_path / "b").content)[1][7] == "snow"
    assert run("simulate", tmp_path / "b", "--ticks", 5).returncode == 0
    saved.write_text('{"land:1": 3}')
    assert "“land:1” should be text" in run("import", file, tmp_path / "c", "--mapping", saved).stderr


@pytest.mark.parametrize(
    ("shape", "tiles"),
    [
        ('x="16" y="16" width="48" height="32">', box(1, 1, 3, 2)),
        ('x="64" y="16" width="48" height="16" rotation="90">', box(3, 1, 3, 3)),
        ('x="48" y="-3" width="40" height="40" rotation="45">', box(2, 0, 3, 2) | box(1, 1, 4, 1)),
        ('x="0" y="0" width="64" height="64"><ellipse/>', box(1, 0, 2, 3) | box(0, 1, 3, 2)),
        ('x="0" y="0" width="128" height="64"><capsule/>', box(1, 0, 6, 3) | box(0, 1, 7, 2)),
        ('x="16" y="0"><polygon points="0,0 50,0 0,50"/>', box(1, 0, 3, 0) | box(1, 1, 2, 1) | {(1, 2)}),
        ('x="8" y="8"><polyline points="0,0 32,0 32,16"/>', box(0, 0, 2, 0) | {(2, 1)}),
        ('x="17" y="17" width="3" height="3">', {(1, 1)}),
        ('x="0" y="16" width="48" height="2">', box(0, 1, 2, 1)),
        ('x="-900" y="80" width="9000" height="99">', box(0, 5, 7, 5)),
    ],
)
def test_a_shape_covers_the_tiles_whose_middles_it_holds(tmp_path, shape, tiles):
    file = tmx(tmp_path, lawn(), objects(f'<object name="It" {shape}</object>'))
    assert zones(imported(file).content) == {"it": tiles}


def test_shapes_that_share_a_name_overlap_or_cannot_be_zones(tmp_path):
    shapes = objects(
        '<object name="Room" x="0" y="0" width="16" height="16"/>',
        '<object name="House" x="0" y="0" width="32" height="32"/>',
        '<object name="Room" x="64" y="0" width="16" height="16"/>',
        '<object name="Far" x="999" y="0" width="16" height="16"/>',
        '<object width="9" height="9"><text>Hello</text></object>',
        more='offsety="16"',
    )
    found = imported(tmx(tmp_path, lawn(), f'<group offsetx="16">{shapes}</group>'))
    assert zones(found.content) == {"room": {(1, 1), (5, 1)}, "house": box(1, 1, 2, 2) - {(1, 1)}}
    for line in ("“House”: Some of its tiles went", "“Far”: It lies off the map", "object 5: A world has no"):
        assert line in report(found)


def test_past_the_limits_of_a_world_the_rest_is_reported(tmp_path):
    def squares(name):
        each = (
            f'<object name="{name(at)}" x="{at * 16}" y="0" width="16" height="16"/>' for at in range(120)
        )
        return imported(tmx(tmp_path, lawn(120, 1), objects(*each), width=120, height=1))

    assert zones(squares(lambda _: "").content) == {"things": box(0, 0, 119, 0)}
    assert len(zones((found := squares(lambda at: f"n{at}")).content)) == 100
    assert "100 zones at most" in report(found)
    found = imported(
        tmx(tmp_path, lawn(), objects(*(f'<object type="t{at % 1100}"/>' for at in range(5003))))
    )
    assert len(placed(found.content)) == 5000 and "objects 5001, 5002 and 5003: It is left out" in report(
        found
    )


def test_points_and_tile_objects_stand_where_they_may(tmp_path):
    things = objects(
        f'<object name="Anna" type="Villager" x="20" y="40">{props(age="9")}<point/></object>',
        '<object name="Anna" type="Villager" x="40" y="40"/>',
        f'<object gid="{FLOWER}" x="16" y="32" width="16" height="16"/>',
        f'<object name="turned" gid="{FLOWER}" x="16" y="32" rotation="90"/>',
        '<object name="wet" x="120" y="8"><point/></object>',
        '<object name="away" x="-50" y="500"><point/></object>',
    )
    file = tmx(tmp_path, layer([[GRASS] * 7 + [WATER]] * 6), things)
    found = imported(file)
    assert placed(found.content) == {
        "anna": ("villager", 1, 2),
        "anna_2": ("villager", 2, 2),
        "land_3": ("land_3", 1, 1),
        "turned": ("turned", 1, 2),
        "wet": ("wet", 6, 0),
        "away": ("away", 0, 5),
    }
    assert all(each in report(found) for each in ("“wet”", "“away”", "nearest tile", "“age”"))
    flooded = imported(file, {"land:0": "water"})
    assert placed(flooded.content) == {} and "It is left out" in report(flooded)
