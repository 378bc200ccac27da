"""The map's tools, palette and view, through the real window."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QListWidget

from storyproof.kinds.world.edits.records import add_record, rename_record
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, TERRAIN_ROWS, TERRAINS, ZONES, Placement
from storyproof.model.patch import WorkingCopy
from storyproof_studio.kinds.world.map.patterns import PATTERNS
from storyproof_studio.kinds.world.map.terrain import Look, swatch
from storyproof_studio.widgets import theme
from tests.support.mapping import Mapper, box


@pytest.fixture
def mapper(writer):
    return Mapper(writer)


def test_a_stroke_skips_nothing_is_one_step_and_can_be_given_up(writer, mapper):
    writer.press("B")
    mapper.click((2, 2))
    assert mapper.notices[-1] == "Pick a terrain in the palette to paint with."
    mapper.take("terrain", "Sand")
    assert writer.document.selection.record == TERRAINS.place("sand")
    mapper.drag((2, 2), (30, 2), (30, 5))
    assert mapper.tiles("sand") == box(2, 2, 30, 2) | box(30, 2, 30, 5)
    assert writer.document.history.count() == 1
    writer.press("Ctrl+Z")
    grass = mapper.color_at((8, 24))

    def give_up():
        assert mapper.color_at((8, 24)) != grass
        writer.press("Escape")
        mapper.hover((22, 24))

    mapper.drag((2, 24), (20, 24), midway=give_up)
    assert (mapper.tiles("sand"), mapper.color_at((8, 24))) == (set(), grass)
    writer.press("]", "]")
    mapper.click((0, 0))
    assert mapper.tiles("sand") == box(0, 0, 1, 1)


def test_shapes_fill_eraser_and_picker(writer, mapper):
    mapper.take("terrain", "Wall")
    writer.press("Q", "H")
    mapper.drag((25, 2), (38, 12), (30, 6))
    assert mapper.tiles("wall") == box(25, 2, 30, 6) - box(26, 3, 29, 5)
    mapper.take("zones", "Park")
    before = mapper.tiles("park")
    writer.press("F")
    mapper.click((27, 4))
    assert mapper.tiles("park") - before == box(26, 3, 29, 5)
    writer.press("E")
    mapper.drag((26, 3), (29, 3))
    assert mapper.tiles("park") - before == box(26, 4, 29, 5)
    writer.click("The objects layer")
    mapper.drag((9, 12), (10, 12))
    assert "kiosk" not in mapper.objects()
    writer.press("I")
    mapper.click((20, 14))
    writer.press("L")
    mapper.drag((24, 14), (27, 14))
    assert box(0, 14, 27, 14) == mapper.tiles("path")


def test_a_hidden_or_locked_layer_is_left_alone(writer, mapper):
    mapper.take("terrain", "Sand")
    for switch, why in (("Lock terrain", "locked"), ("Hide terrain", "hidden")):
        writer.click(switch)
        mapper.drag((2, 2), (5, 2))
        assert f"The terrain layer is {why}." in mapper.notices[-1]
        assert mapper.hover((3, 3)) == mapper.notices[-1]
        writer.click(switch)
    assert not writer.document.is_modified
    writer.click("Lock terrain")
    writer.click("Hide objects")
    writer.press("Ctrl+A", "Delete")
    assert (len(mapper.tiles("path")), mapper.tiles("park"), len(mapper.objects())) == (24, set(), 3)


def test_moving_copying_and_pasting_a_part(writer, mapper):
    mapper.drag((9, 11), (13, 14))
    mapper.drag((11, 12), (31, 2))
    assert mapper.objects()["kiosk"] == (30, 2, 0)
    assert box(29, 4, 33, 4) <= mapper.tiles("path") and box(29, 1, 33, 4) <= mapper.tiles("park")
    assert box(9, 11, 13, 14) <= mapper.tiles("grass") - mapper.tiles("park")
    writer.press("Up", "Up", "Ctrl+X")
    assert "kiosk" not in mapper.objects()
    writer.document.edit("Add", add_record, TERRAINS.name, "Ash")
    writer.document.edit("Rename", rename_record, ZONES.place("park"), "Yard")
    for tile in ((32, 22), (22, 22)):
        writer.press("Ctrl+V")
        mapper.click(tile)
    assert (mapper.objects()["kiosk"], mapper.objects()["kiosk_2"]) == ((31, 21, 0), (21, 21, 0))
    assert box(30, 23, 34, 23) <= mapper.tiles("path") and box(30, 20, 34, 23) <= mapper.tiles("yard")
    content = writer.content
    writer.press("Ctrl+V", "Left", "Escape")
    assert writer.content is content


def test_placing_turning_moving_and_deleting_an_object(writer, mapper):
    mapper.take("objects", "Kiosk")
    assert mapper.hover((12, 12)) == "Something else stands there. That is Kiosk at 10, 12."
    mapper.click((20, 14))
    assert mapper.notices[-1] == mapper.hover((20, 14)) == "This ground cannot be built on."
    writer.press("R")
    mapper.click((30, 5))
    assert (mapper.objects()["kiosk_2"], mapper.hover((30, 5))) == ((30, 4, 1), "")
    writer.press("Escape")
    mapper.drag((30, 5), (33, 8), midway=lambda: writer.press("R"))
    assert writer.document.selection.record == PLACEMENTS.place("kiosk_2")
    writer.press("Left", "R")
    assert mapper.objects()["kiosk_2"] == (32, 7, 3)
    mapper.drag((32, 8), (39, 8))
    assert (mapper.notices[-1], mapper.objects()["kiosk_2"]) == ("It does not fit on the map.", (32, 7, 3))
    writer.press("Ctrl+C", "Delete", "Ctrl+V", "Left", "Return")
    assert mapper.objects()["kiosk_2"] == (37, 7, 3)


def test_the_palette_follows_renames_undo_and_deleting(writer, mapper):
    mapper.take("zones", "Park")
    writer.fill("Name", "<b>Big & small</b>")
    mapper.click((30, 3))
    assert mapper.palette() == ["<b>Big & small</b>"]
    (key,) = writer.content[ZONES]
    assert key != "park" and (30, 3) in mapper.tiles(key)
    assert mapper.editor.footer.readout.text() == "30, 3  ·  Grass  ·  In <b>Big & small</b>"
    writer.click("Delete zone")
    mapper.click((30, 4))
    assert (mapper.palette(), mapper.notices[-1]) == ([], "Pick a zone in the palette to paint with.")
    writer.press(*["Ctrl+Z"] * writer.document.history.count())
    assert mapper.palette() == ["Park"]


def test_zooming_panning_and_the_minimap(writer, mapper):
    canvas, point = mapper.canvas, mapper.point((30, 8))
    opening = canvas.camera
    assert not mapper.editor.minimap.isVisible()
    keys, phase = Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(point, point, QPoint(), QPoint(0, 600), Qt.MouseButton.NoButton, keys, phase, False)
    QApplication.sendEvent(canvas, wheel)
    assert canvas.camera.zoom > 2 * opening.zoom and canvas.tile_at(point) == (30, 8)
    mapper.drag((30, 8), (28, 9), button=Qt.MouseButton.RightButton)
    assert canvas.tile_at(point) == (32, 7)
    writer.click("Minimap", QPointF(5, 5))
    assert canvas.tile_at(canvas.middle) == (0, 0)
    writer.click("Show the whole map")
    assert canvas.camera == opening and not writer.document.is_modified


def test_resizing_lists_what_it_would_cut(writer, mapper):
    def shrink(dialog):
        writer.type("30")
        assert "Nothing" not in writer.words_in(dialog)
        writer.click("At the right")
        losses = writer.find("What would be cut", cls=QListWidget)
        assert "Gate at 0, 14" in [losses.item(number).text() for number in range(losses.count())]
        writer.click("At the top left")
        writer.find("Height").setValue(30)
        writer.pick("New tiles", "Water")
        writer.click("Resize")

    writer.will_do(shrink)
    writer.menu("Map", "Resize the map…")
    assert mapper.tiles("water") == box(0, 28, 29, 29) and len(mapper.objects()) == 3


def test_overlays_answer_only_the_newest_question(writer, mapper):
    writer.press("W", "D")
    assert "Ticks on foot from the spawns" in mapper.overlay()
    mapper.hover((5, 14))
    assert mapper.editor.footer.readout.text().endswith("5 ticks away")
    mapper.click((11, 12))
    assert "from Kiosk at 10, 12" in mapper.overlay()
    writer.press("W")
    mapper.overlay()
    reached = mapper.color_at((38, 20))
    mapper.take("terrain", "Water")
    mapper.drag((32, 0), (32, 27))
    assert "Cut off" in mapper.overlay() and mapper.color_at((38, 20)) != reached
    writer.press("W")
    assert not mapper.editor.legend.isVisible()


@pytest.mark.slow
def test_what_is_kept_between_frames_is_what_would_be_drawn_afresh(writer, mapper):
    for layer, name in (("terrain", "Water"), ("zones", "Park"), ("objects", "Gate")):
        mapper.take(layer, name)
        mapper.drag((14, 2), (35, 20), (3, 25))
    writer.press("Ctrl+Z", "Ctrl+Z")
    writer.settle(proved=True)
    try:
        for name in ("light", "dark"):
            writer.window.set_theme(name)
            writer.settle()
            kept = mapper.canvas.grab().toImage()
            mapper.canvas.still.tiles.forget()
            assert mapper.canvas.grab().toImage() == kept
    finally:
        theme.apply_theme("light")


def test_every_pattern_looks_different(look):
    pictures = [swatch(Look(each, "#8fbf6a"), 16) for each in ("plain", *PATTERNS)]
    assert len({bytes(each.constBits()) for each in pictures}) == len(pictures)


def test_broken_content_is_drawn_marked_and_can_be_mended(writer, mapper):
    work = WorkingCopy(writer.content)
    work.put(PLACEMENTS, "odd", Placement(blueprint="gone", x=30, y=5))
    work.put(PLACEMENTS, "far", Placement(blueprint="kiosk", x=-(10**12), y=10**12))
    work.put(PLACEMENTS, "off", Placement(blueprint="kiosk", x=90, y=5))
    work.put_all(TERRAIN_ROWS, {"2": "lava*40", "3": "***"})
    work.put(BLUEPRINTS, "gate", work[BLUEPRINTS]["gate"].edited(icon="no such", color="plaid"))
    writer.document.apply("Break", work.patch())
    writer.press("D")
    mapper.overlay()
    assert "out_of_bounds" in writer.problems(tier=2)
    assert "There is no terrain called “lava”" in mapper.hover((20, 2))
    mapper.drag((30, 5), (33, 5))
    writer.press("Delete")
    for key in ("far", "off"):
        writer.document.selection.reveal(PLACEMENTS.place(key))
        mapper.canvas.repaint()
    assert mapper.canvas.rect().contains(mapper.point((91, 5)).toPoint())
    assert mapper.objects().keys() == {"gate", "kiosk", "cleaner", "far", "off"}
