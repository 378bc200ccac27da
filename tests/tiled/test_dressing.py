"""An exported world that is given art in Tiled looks different, in play too, and plays the same."""

import json

import pytest
from PIL import Image
from PySide6.QtCore import QPointF

from storyproof.kinds.world.edits.adventure_starter import starter_adventure
from storyproof.project.folder import create_project, open_project
from tests.support.exporting import export_file
from tests.support.mapping import Mapper
from tests.support.stories import ROOT
from tests.support.tiledmaps import imported, placed, terrain
from tests.support.worlds import starter
from tests.tiled.test_art import color
from tests.tiled.test_exporting import essence

FIRST = 1000
LAWN, SEA, PINK, CYAN = "#30a030", "#2060e0", "#ff00ff", "#00ffff"
_COLORS = (LAWN, SEA, PINK, CYAN)


def dressed(folder, content, sprites=None, size=None, edit=lambda layer, terrain: None):
    """With a layer of lawn and sea over all of it. `sprites` has a colour for some of the objects."""
    folder.mkdir(exist_ok=True)
    export_file(content, "it", file := folder / "world.tmj")
    sheet = Image.new("RGB", (32 * len(_COLORS), 32))
    for index, shade in enumerate(_COLORS):
        sheet.paste(shade, (32 * index, 0, 32 * index + 32, 32))
    sheet.save(folder / "mine.png")
    tiled = json.loads(file.read_text("utf-8"))
    tiled["tilesets"].append(
        {"firstgid": FIRST, "name": "mine", "image": "mine.png", "tilewidth": 32, "tileheight": 32}
        | {"tilecount": 4, "columns": 4, "imagewidth": 128, "imageheight": 32}
    )
    ground = tiled["layers"][0]
    cells = [FIRST + (index % 7 == 0) for index in range(len(ground["data"]))]
    tiled["layers"].insert(1, layer := ground | {"name": "Art", "properties": [], "data": cells})
    edit(layer, ground)
    for item in tiled["layers"][-1]["objects"]:
        if shade := (sprites or {}).get(item["name"]):
            item |= {"gid": FIRST + _COLORS.index(shade)} | (size or {})
    file.write_text(json.dumps(tiled), "utf-8")
    return file


@pytest.mark.parametrize(
    "edit",
    [
        lambda layer, ground: None,
        lambda layer, ground: layer.update(name="Walls"),
        lambda layer, ground: layer.update(name="Obstacles"),
        lambda layer, ground: layer.update(name="Walls", visible=False),
        lambda layer, ground: layer.update(name="Copy of Terrain", properties=ground["properties"]),
    ],
)
def test_an_added_layer_changes_only_the_look(tmp_path, edit):
    content = starter_adventure("Test")
    assert essence(imported(dressed(tmp_path, content, edit=edit)).content) == essence(content)


def test_an_added_layer_counts_where_it_has_terrain_tiles_or_says_that_it_blocks_or_is_asked_to(tmp_path):
    def flood(layer, ground):
        layer["data"][25] = ground["data"][9 * 24 + 3]

    def block(layer, ground):
        layer.update(name="Collisions", data=[FIRST * (index == 25) for index in range(len(ground["data"]))])

    content = starter_adventure("Test")
    for edit, name in ((flood, "water"), (block, "wall")):
        wanted = terrain(content)
        wanted[1][1] = name
        assert terrain(imported(dressed(tmp_path / name, content, edit=edit)).content) == wanted
    asked = imported(dressed(tmp_path / "asked", content), {"layer/Art": "(tiles)"}).content
    assert {name for row in terrain(asked) for name in row} == {"grass", "water"}


@pytest.mark.parametrize("size", [None, {"width": 64, "height": 96}])
def test_an_object_that_is_given_a_picture_stays_where_it_is(tmp_path, size):
    content = starter({"placements": {"turned": {"blueprint": "kiosk", "x": 30, "y": 5, "turns": 1}}})
    sprites = dict.fromkeys(placed(content), PINK)
    assert essence(imported(dressed(tmp_path, content, sprites, size)).content) == essence(content)


def playing(writer, content, sprites):
    content = imported(dressed(writer.folder / "in", content, sprites)).content
    writer.open(create_project(writer.folder / "game", content).path)
    mapper, world = Mapper(writer, is_open=True), writer.document.playtest
    writer.press("F5")
    mapper.wait_for(lambda: mapper.canvas.live)
    return mapper, world


def settle(mapper, world):
    live = mapper.canvas.live
    mapper.wait_for(lambda: not world.is_busy and live.frame is world.frame and not live.is_moving)


@pytest.mark.slow
def test_an_adventures_pictures_show_in_play_and_go_with_what_they_stand_for(writer):
    mapper, world = playing(writer, starter_adventure("Test"), {"player": PINK, "stick": CYAN})
    # A zone's tint would lie over the items.
    mapper.canvas.tool_state.set(hidden=frozenset({"zones"}))
    settle(mapper, world)
    assert (color(mapper, 3.5, 5.5), color(mapper, 11.5, 2.5)) == (PINK, CYAN)
    for move in ("take:stick", "move:west", "drop:stick", "move:west"):
        world.command(move)
        settle(mapper, world)
    assert (color(mapper, 9.5, 2.5), color(mapper, 10.5, 2.5)) == (PINK, CYAN)
    assert not {color(mapper, 3.5, 5.5), color(mapper, 11.5, 2.5)} & {PINK, CYAN}
    writer.press("A")
    assert color(mapper, 9.5, 2.5) != PINK


def colors_of_walkers(mapper, world):
    world.set_running(False)
    settle(mapper, world)
    return [color(mapper, at.real, at.imag) for at in mapper.canvas.live.positions().tolist()]


@pytest.mark.slow
def test_guests_who_arrive_and_buildings_that_are_built_have_the_picture_of_their_sort(writer):
    patch = {"placements": {"cleaner": None, "first": {"blueprint": "visitor", "x": 30, "y": 20}}}
    mapper, world = playing(writer, starter(patch), {"first": PINK, "kiosk": CYAN})
    world.command("build", blueprint="kiosk", x=30, y=3)
    mapper.wait_for(lambda: len(world.frame.people.handle) > 2)
    assert set(colors_of_walkers(mapper, world)) == {PINK}
    assert color(mapper, 30.3, 3.3) == color(mapper, 32.7, 4.7) == CYAN


def test_a_vehicle_has_its_picture(writer):
    content = open_project(ROOT / "campaigns/millers-order").content
    mapper, world = playing(writer, content, dict.fromkeys(placed(content), PINK))
    assert PINK not in colors_of_walkers(mapper, world)
    mapper.canvas.look(mapper.canvas.camera.pinning(QPointF(146, 160), mapper.canvas.middle, zoom=12))
    assert set(colors_of_walkers(mapper, world)) == {PINK}
