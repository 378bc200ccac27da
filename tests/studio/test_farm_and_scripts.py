"""Farms on the map, and the Script panel."""

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest

from storyproof.runtime.playthrough import PLAYTESTS
from storyproof_studio.kinds.world.map.farm import darkness
from tests.support.adventures import adventure, cond
from tests.support.farms import SOWN, farm
from tests.support.scripting import Scripter


@pytest.mark.slow
def test_crops_and_night_are_drawn_and_a_tile_and_a_vehicle_answer_a_click(writer):
    weathers = {"drizzle": {"looks": "clear"}}
    tester = Scripter(
        writer, farm("T...pp ....pp ......", {"color": "#ff00ff"}, zones=SOWN, weathers=weathers)
    )
    world, card = tester.world, writer.workspace.playtest.clicked

    def color_at(tile):
        middle = tester.point(tile).toPoint()
        frame = tester.canvas.grab().toImage().copy(middle.x() - 10, middle.y() - 10, 20, 20)
        return QColor(frame.scaled(1, 1, mode=Qt.TransformationMode.SmoothTransformation).pixel(0, 0))

    tester.run_to(180)
    growing, by_day = color_at((5, 1)), color_at((2, 2))
    tester.click((5, 1))
    tester.wait_for(card.isVisible)
    assert (card.title.text(), card.doing.text()[:14]) == ("Loam at 5, 1, in Plot", "Oats, growing.")
    assert card.meters.accessibleDescription() == "Degree-days of 3 1, Rain, mm of 3 3"
    tester.run_to(360)
    assert color_at((5, 1)).blue() > growing.blue() + 40
    tester.click((0, 0))
    tester.wait_for(lambda: card.title.text() == "Tractor")
    writer.press("Down")
    tester.wait_for(lambda: "at 0, 1, facing south" in card.doing.text())
    writer.click("Harvest Plot")
    tester.wait_for(lambda: card.doing.text().startswith("Harvesting Plot"))
    tester.run_to(960)
    assert "Harvested: 12 of Oats." in writer.words_in(writer.workspace.playtest)
    assert color_at((2, 2)).lightness() < by_day.lightness() - 25
    assert [darkness(hour, 30) for hour in (3, 5, 12, 20, 22)] == [1, 0.5, 0, 0.5, 1]
    assert not world.failure


@pytest.mark.slow
def test_no_work_is_offered_once_the_game_is_over(writer):
    tester = Scripter(writer, farm(objectives={"late": {"condition": cond("tick >= 15")}}))
    tester.run_to(10)
    assert writer.find("Sow Plot").isEnabled()
    writer.press("F5")
    tester.wait_for(lambda: bool(tester.world.frame.outcome))
    tester.wait_for(lambda: not writer.find("Sow Plot").isEnabled())


def test_steps_are_added_nested_moved_deleted_and_undone(writer):
    tester = Scripter(writer, farm(), "Lap")
    for title in ("Wait", "Move", "Turn"):
        tester.add(title)
    writer.pick("Direction", "Left")
    assert tester.steps() == ["1 Wait 10 ticks", "2 Tractor: Move north", "3 Tractor: Turn left"]
    tester.pick("Move")
    writer.click("Nest (Shift+Right)")
    tester.pick("Turn")
    writer.press("Shift+Right", "Shift+Up")
    nested = ["1 Wait 10 ticks", "2 Repeat 2 times", "2.1 Tractor: Turn left", "2.2 Tractor: Move north"]
    assert tester.steps() == nested
    writer.press("Shift+Left")
    tester.pick("Repeat")
    writer.press("Delete")
    assert tester.steps() == ["1 Wait 10 ticks", "2 Tractor: Turn left"]
    writer.press("Ctrl+Z", "Ctrl+Z")
    assert tester.steps() == nested
    tester.pick("Wait")
    steps = tester.panel.steps
    spot = steps.visualItemRect(steps.items_by_trail[1,]).center()
    dragged = steps.model().mimeData(steps.selectedIndexes())
    how = Qt.DropAction.MoveAction, dragged, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    steps.setDragDropMode(steps.DragDropMode.DragDrop)
    steps.dragEnterEvent(QDragEnterEvent(QPointF(spot), *how))
    steps.dragMoveEvent(QDragMoveEvent(QPointF(spot), *how))
    steps.dropEvent(QDropEvent(QPointF(spot), *how))
    assert tester.steps()[::3] == ["1 Repeat 2 times", "1.3 Wait 10 ticks"]


@pytest.mark.slow
def test_a_failure_is_marked_and_an_endless_script_is_stopped(writer):
    tester = Scripter(writer, farm(), "Loop")
    tester.add("Repeat")
    writer.fill("How often", "")
    tester.add("Expect a condition")
    tester.says("Fill in “Condition”.")
    writer.fill("Condition", "ripe_in.plot == 0")
    writer.click("Run script")
    tester.says("It goes round and round")
    assert tester.steps()[1] == "1.1 Expect ripe in “Plot” == 0" and tester.panel.steps.marked[0] == 0
    tester.add("Wait")
    writer.click("Run script")
    tester.says("Running step 1.2")
    assert tester.panel.steps.marked == (0, 1)
    writer.click("Stop script")
    tester.says("Stopped at step 1.2")
    tick = tester.world.frame.tick
    QTest.qWait(120)
    assert tester.world.frame.tick == tick > 0


def test_an_adventure_is_recorded_by_playing_as_one_step_to_undo(writer):
    tester = Scripter(writer, adventure("@..k. .....", "aaaaa aaaaa"), "Walk")
    tester.add("Wait")
    writer.click("Record")
    tester.says("Recording.")
    tester.canvas.setFocus()
    for key in ("Right", "Right", "Down"):
        writer.press(key)
        tester.wait_for(lambda: not tester.world.is_busy)
    writer.click("Take back the last move")
    tester.wait_for(lambda: not tester.world.is_busy)
    tester.click((3, 0))
    tester.wait_for(lambda: len(tester.steps()) == 3)
    writer.click("Stop recording")
    assert tester.steps() == ["1 Wait 10 ticks", "2 Move east, 2 tiles", "3 Take Key"]
    played = tester.world.frame.hash
    writer.click("Keep the result")
    tester.says("Its result is kept")
    assert writer.content[PLAYTESTS]["walk.json"].playthroughs[0].expect["state"]["hash"] == played
    writer.press("Ctrl+Z", "Ctrl+Z")
    assert tester.steps() == ["1 Wait 10 ticks"]
