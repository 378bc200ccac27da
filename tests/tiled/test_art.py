"""Art in the project's files and in the map editor."""

import json
import shutil

import pytest
from PySide6.QtCore import QPointF, Qt

import storyproof
from storyproof.kinds.world.edits.art import art_grid, layers_of
from storyproof.kinds.world.edits.painting import Resize, resize
from storyproof.kinds.world.edits.records import delete_record, duplicate_record, rename_record
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, TERRAINS
from storyproof.model.art import FIGURES, IMAGES
from storyproof.project.folder import create_project, open_project
from tests.studio.test_safety import crash, start
from tests.support.exporting import export_file
from tests.support.mapping import Mapper
from tests.support.stories import FIXTURES
from tests.support.tiledmaps import COLORS, GRASS, WATER, imported, terrain, village

GREEN, BLUE, OAK, LEAF = COLORS[GRASS - 1], COLORS[WATER - 1], "#106010", "#ffff00"


def test_art_is_saved_and_changes_no_hash(tmp_path):
    content = imported(village(tmp_path / "in")).content
    create_project(tmp_path / "a", content)
    shutil.rmtree(tmp_path / "in")
    assert open_project(tmp_path / "a").content == content and len(content[IMAGES]) == 2

    def played():
        state = storyproof.new_game(storyproof.load_campaign(tmp_path / "a"), "1")
        return storyproof.state_hash(
            storyproof.advance(state, storyproof.Action("advance", {"ticks": 9})).state
        )

    before = played()
    next((tmp_path / "a/art").glob("oak*")).unlink()
    (loss,) = export_file(open_project(tmp_path / "a").content, "it", tmp_path / "out.tmx")
    assert "oak" in loss.where and not imported(tmp_path / "out.tmx").content[FIGURES]
    (tmp_path / "a/editor.json").unlink()
    assert played() == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda art: art["sheets"][0].update(image="../../a.png"), "art.sheets[0].image is wrong"),
        (lambda art: art["rows"].insert(0, "1+x"), "art.rows[0] should be text like"),
        (lambda art: art["rows"].insert(0, "9" * 10), "art.rows[0] should be text like"),
        (lambda art: art.update(tileWidth=0), "art.tileWidth is wrong"),
    ],
)
def test_damaged_art_is_named_and_the_world_opens(tmp_path, damage, message):
    file = shutil.copytree(FIXTURES / "formats/art-1", tmp_path / "a") / "editor.json"
    damage((raw := json.loads(file.read_text()))["art"])
    file.write_text(json.dumps(raw))
    assert message in open_project(tmp_path / "a").editor_problem


def test_art_follows_the_records():
    content = open_project(FIXTURES / "formats/art-1").content

    def after(edit, *arguments):
        return edit(content, *arguments).apply(content)

    assert after(rename_record, PLACEMENTS.place("oak"), "elm")[FIGURES].keys() == {"elm"}
    assert after(duplicate_record, PLACEMENTS.place("oak"))[FIGURES].keys() == {"oak", "oak_2"}
    assert not after(delete_record, BLUEPRINTS.place("oak"))[FIGURES]
    assert not after(resize, Resize(3, 3))[FIGURES]
    dried = layers_of(art_grid(after(delete_record, TERRAINS.place("water"))), 2)
    assert dried[0, 2].tolist() == [GRASS] * 6 + [0, 0] and not dried[1, 2].any()


@pytest.fixture
def mapper(writer):
    writer.will_answer("Import")
    writer.open(village(writer.folder / "in"))
    mapper = Mapper(writer, is_open=True)
    mapper.canvas.tool_state.set(hidden=frozenset({"zones"}))
    return mapper


def color(mapper, x, y):
    """At a point, in tiles."""
    return (
        mapper.canvas.grab()
        .toImage()
        .pixelColor(mapper.canvas.camera.to_view(QPointF(x, y)).toPoint())
        .name()
    )


def test_the_dialog_shows_each_tile_and_takes_changes(writer):
    def adjust(dialog):
        rows, table = dialog.rows, dialog.table
        titles = [rows.index(at, 0).data() for at in range(rows.rowCount())]
        at = titles.index("Tile 1 of land")
        assert [rows.index(at, each).data() for each in (1, 2, 3)] == [
            "8",
            "Water (nobody can walk here)",
            "Its colour",
        ]
        assert (
            rows.index(at, 0)
            .data(Qt.ItemDataRole.DecorationRole)
            .pixmap(32)
            .toImage()
            .pixelColor(9, 9)
            .name()
            == BLUE
        )
        for row, keys in (
            (at, Qt.KeyboardModifier.NoModifier),
            (titles.index("Tile 5 of land"), Qt.KeyboardModifier.ControlModifier),
        ):
            writer.click(table.viewport(), table.visualRect(rows.index(row, 0)).center(), keys=keys)
        writer.pick("Becomes", "Snow")
        assert rows.index(at, 2).data() == "Snow"
        writer.click("Import")

    file = village(writer.folder / "in")
    writer.will_answer("Cancel")
    writer.window.files.open(file)
    assert writer.window.files.document is None
    writer.will_do(adjust)
    writer.open(file)
    assert (terrain(writer.content)[1][7], terrain(writer.content)[5][7]) == ("snow", "snow")


def test_layers_flips_and_figures_are_drawn_and_can_be_hidden(writer, mapper):
    assert [color(mapper, x, y) for x, y in ((1.1, 1.1), (1.5, 1.5), (7.1, 2.1))] == [GREEN, "#ff0000", BLUE]
    # Where the white and the black corner go, by the flips: across, down and diagonal.
    corners = {"tl": (0.15, 0.15), "tr": (0.85, 0.15), "bl": (0.15, 0.85), "br": (0.85, 0.85)}
    for x, pair in enumerate(["tl tr", "tl bl", "bl br", "bl tl", "tr tl", "tr br", "br bl", "br tr"]):
        assert [color(mapper, x + corners[each][0], corners[each][1]) for each in pair.split()] == [
            "#ffffff",
            "#000000",
        ]
    assert (color(mapper, 4.2, 2.5), color(mapper, 4.8, 2.5)) == (LEAF, OAK)
    writer.press("A")
    assert not {color(mapper, 4.2, 2.5), color(mapper, 7.1, 2.1)} & {LEAF, GREEN, BLUE}
    writer.click("Tileset art")
    assert color(mapper, 4.2, 2.5) == LEAF


def test_art_is_painted_over_moved_and_resized_with_undo(writer, mapper):
    began = writer.content
    mapper.take("terrain", "Sand")
    mapper.click((1, 1))
    mapper.hover((7, 5))
    assert color(mapper, 1.5, 1.5) not in (GREEN, "#ff0000") and color(mapper, 2.5, 1.5) == GREEN
    writer.press("Ctrl+Z", "S")
    assert color(mapper, 1.5, 1.5) == "#ff0000"
    mapper.drag((6, 2), (7, 2))
    mapper.drag((7, 2), (2, 3))
    writer.press("Escape")
    assert color(mapper, 2.5, 3.5) == "#ff0000" and color(mapper, 7.5, 2.5) not in ("#ff0000", BLUE)
    mapper.drag((4, 3), (5, 4))
    assert (color(mapper, 5.2, 3.5), color(mapper, 4.2, 2.5)) == (LEAF, GREEN)
    writer.press("Ctrl+C", "Ctrl+V")
    mapper.click((3, 2))
    mapper.take("objects", "Oak")
    mapper.click((0, 2))
    mapper.hover((7, 5))
    assert (color(mapper, 3.2, 1.5), color(mapper, 0.2, 1.5)) == (LEAF, LEAF)
    writer.document.edit("Resize", resize, Resize(10, 9, 2, 3, "sand"))
    assert (color(mapper, 4.5, 6.5), color(mapper, 7.2, 6.5)) == ("#ff0000", LEAF)
    writer.document.history.setIndex(0)
    assert writer.content == began and color(mapper, 7.5, 2.5) == "#ff0000"


@pytest.mark.slow
def test_art_survives_a_crash_saving_and_a_run(writer, mapper):
    mapper.drag((4, 3), (5, 4))
    edited = writer.content
    crash(writer)
    shutil.rmtree(writer.folder / "in")
    start(writer, "Recover")
    assert writer.content == edited
    for name, chord in (("first", "Ctrl+S"), ("second", "Ctrl+Shift+S")):
        writer.will_answer("Save", name, writer.folder)
        writer.press(chord)
        assert open_project(writer.folder / name).content == edited
    next((writer.folder / "first/art").glob("land*")).unlink()
    writer.will_answer("OK")
    writer.open(writer.folder / "first")
    assert "so the plain look stands in" in writer.dialogs_read[-1]
    mapper = Mapper(writer, is_open=True)
    assert color(mapper, 7.1, 2.1) != BLUE and color(mapper, 5.2, 3.5) == LEAF
    writer.press("F5")
    mapper.wait_for(lambda: mapper.canvas.live)
    assert color(mapper, 5.2, 3.5) == LEAF
