import pytest
from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtWidgets import QApplication, QDockWidget, QListWidget

from storyproof.editing.fields import set_field
from storyproof.kinds.world.adventure.schema import QUESTS, TOPICS
from storyproof.kinds.world.edits.adventure_starter import starter_adventure
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, WORLD, ZONES, is_adventure
from storyproof.play.suite import run_playtests
from storyproof.project.folder import create_project, open_project
from storyproof.runtime.playthrough import PLAYTESTS
from storyproof.validation.validator import playable_campaign
from tests.support.adventures import SAMPLE


def equip(writer, content):
    writer.open(create_project(writer.folder / "quest", content).path)
    world = writer.world = writer.document.playtest
    world.seed, writer.panel = "1", writer.workspace.adventure

    def rest():
        writer.qtbot.waitUntil(lambda: bool(world.frame) and not world.is_busy, timeout=60_000)
        return world.frame.adventure

    def play(*moves):
        for each in moves:
            writer.click(each)
            rest()

    def click_tile(x, y, **how):
        canvas = writer.workspace.map.canvas
        writer.click(canvas, canvas.camera.to_view(QPointF(x + 0.5, y + 0.5)), **how)

    writer.rest, writer.play, writer.click_tile = rest, play, click_tile
    return writer


@pytest.fixture
def tester(writer):
    return equip(writer, starter_adventure("Quest"))


@pytest.mark.slow
def test_an_adventure_is_won_by_keys_clicks_and_offered_moves(tester):
    tester.press("F5")
    tester.rest()
    tester.press("Right", "Down")
    assert (tester.rest().tile, tester.world.frame.tick, tester.world.is_running) == ((4, 6), 2, False)
    tester.click_tile(14, 6)
    tester.rest()
    assert tester.panel.notice.text() == "It is locked."
    assert not tester.find("Open the door").isEnabled()
    tester.click_tile(11, 2)
    tester.rest()
    tester.play("Equip the stick", "Take the key", "Take back the last move")
    assert tester.rest().player.carried == {"stick": 1}
    tester.tab("Items")
    assert "Hand: Stick" in tester.words_in(tester.panel.tabs)
    tester.tab("Moves")
    tester.play("Take the key", "Go to the shed")
    while tester.find_all("Attack the rat"):
        tester.play("Attack the rat")
    tester.play(
        "Take the lamp", "Go to the garden", "Talk to the gardener", "To the gardener: “Here is your lamp.”"
    )
    assert (tester.panel.notice.text(), "Quest complete: The lamp." in tester.panel.story.text()) == (
        "The game is won.",
        True,
    )
    tester.tab("Quests")
    assert "The lamp (complete) ✓ Find" in tester.words_in(tester.panel.tabs)
    tester.click("Run again")
    assert tester.rest().moved_at == () and tester.find_all("Run again") == []
    assert tester.window.status.currentMessage().startswith("That game was over")


def test_playing_from_a_tile_watching_a_foe_and_saving_a_playtest_that_replays(tester):
    tester.click_tile(16, 7, button=Qt.MouseButton.RightButton)
    tester.choose("Play from here")
    assert tester.rest().tile == (16, 7)
    while (
        not (foes := tester.rest().foes)
        or abs(complex(*next(iter(foes))) - complex(*tester.rest().tile)) > 1
        or not tester.rest().moved_at
    ):
        tester.play("Wait")
    tester.click_tile(*next(iter(foes)))
    tester.rest()
    tester.world.command("wait")
    tester.rest()
    words = tester.words_in(tester.panel.tabs)
    assert ("Wants: To fight Player" in words, "Has noticed: Player, at 16, 7" in words) == (True, True)
    tester.will_answer("Add playtest", "In the shed")
    tester.click("Save as a playtest")
    tester.qtbot.waitUntil(lambda: bool(tester.content[PLAYTESTS]), timeout=60_000)
    (saved,) = tester.content[PLAYTESTS]["in_the_shed.json"].playthroughs
    assert (saved.start_at, saved.expect["state"]["hash"]) == ("16,7", tester.world.frame.hash)
    assert (
        run_playtests(tester.content, playable_campaign(tester.content, "quest"), lambda *_: None).failures
        == []
    )
    tester.click("Start again")
    assert (tester.rest().tile, tester.world.frame.tick) == ((16, 7), 0)
    tester.world.start(at="0,0")
    tester.qtbot.waitUntil(lambda: "nowhere to stand" in tester.words_in(tester.panel), timeout=60_000)


def test_a_pack_changes_the_voice_of_a_run(writer):
    tester = equip(writer, open_project(SAMPLE).content)
    tester.document.selection.reveal(ZONES.place("inn"))
    tester.click("Play from here")
    tester.rest()
    tester.world.switch_pack("dead-air")
    tester.rest()
    tester.play("Talk to Mod")
    assert "Location: the Wet Wire." in tester.panel.story.text()
    assert tester.panel.figures.text().startswith("Integrity")


def test_a_click_on_an_item_that_is_still_hidden_walks_there(writer):
    tester = equip(writer, content := open_project(SAMPLE).content)
    (spoon,) = (
        placed
        for placed in content[PLACEMENTS].values()
        if (item := content[BLUEPRINTS][placed.blueprint].item) and item.hidden
    )
    tester.press("F5")
    tester.rest()
    tester.click_tile(spoon.x, spoon.y)
    assert (tester.rest().tile, tester.panel.notice.text()) == ((spoon.x, spoon.y), "")


def test_a_zones_name_hides_no_actor(writer):
    tester = equip(writer, open_project(SAMPLE).content)
    before = tester.workspace.map.canvas.spots
    tester.press("F5")
    tester.rest()
    canvas, people = tester.workspace.map.canvas, tester.world.frame.people
    assert canvas.spots == before
    (maud,) = (people.blueprint == sorted(tester.content[BLUEPRINTS]).index("maud")).nonzero()[0]
    spot = QPointF(people.x[maud] + 0.5, people.y[maud] + 0.5)

    def badge(spots):
        canvas.spots, middle = spots, canvas.camera.to_view(spot).toPoint()
        return canvas.grab(QRect(middle.x() - 3, middle.y() - 3, 6, 6)).toImage()

    # She is opaque once the player is in the room.
    tester.world.start(at=f"{people.x[maud] - 4},{people.y[maud] + 2}")
    tester.rest()
    assert badge({"inn": spot}) == badge({})


def test_a_writer_starts_one_from_nothing_and_sees_no_management(writer):
    def answer(dialog):
        writer.click("An adventure to walk about in, with a quest")
        writer.click("Start painting")

    writer.will_do(answer)
    writer.menu("File", "New world…")
    assert is_adventure(writer.content)
    assert not writer.window.findChild(QDockWidget, "Charts").isVisible()
    writer.document.selection.reveal(BLUEPRINTS.place("key"))
    sections = writer.find("Sections", cls=QListWidget)
    shown = {sections.item(row).text() for row in range(sections.count()) if not sections.isRowHidden(row)}
    assert {"Quests", "Topics", "Abilities"} <= shown
    assert shown.isdisjoint({"Needs", "Incidents"})
    assert writer.find_all("Door") == []
    assert (bool(writer.find_all("Use")), writer.find_all("Building"), writer.find_all("Staff")) == (
        True,
        [],
        [],
    )


def test_stages_and_effects_are_edited_in_forms(tester):
    tester.document.selection.reveal(QUESTS.place("the_lamp"))
    tester.click("Add stage")
    tester.fill("Task", "Go home.", 2)
    tester.fill("Done when", "at.garden\n", 2)
    tester.click("Move stage 3 up")
    stage = tester.content[QUESTS]["the_lamp"].stages[1]
    assert (tester.content.tables["strings"][stage.task_key], stage.done_when.field) == (
        "Go home.",
        "at.garden",
    )
    tester.document.selection.reveal(TOPICS.place("here_is_your_lamp"))
    assert tester.find_all("Gives items: Stick") == []
    tester.click("Add an effect")
    assert "Takes items" not in [each.text() for each in QApplication.activePopupWidget().actions()]
    tester.choose("Gives items")
    tester.fill("Gives items: Stick", "2\n")
    assert tester.content[TOPICS]["here_is_your_lamp"].effects.gives == {"stick": 2}
    assert tester.problems(2) == []


@pytest.mark.slow
def test_a_key_placed_behind_its_door_is_marked_there(tester):
    tester.click_tile(9, 10)
    tester.press("Delete")
    assert tester.problems(2) == ["item_nowhere"]
    tester.workspace.map.canvas.tool_state.take("objects", "key")
    tester.click_tile(17, 4)
    assert tester.problems(2) == ["key_behind_door"]
    tester.click_problem("key_behind_door")
    assert tester.document.selection.record == PLACEMENTS.place("door")


def test_a_new_blueprint_is_named_at_once_and_charts_follow_the_rules(tester):
    tester.click("The objects layer")
    tester.click("Add blueprint")
    tester.type("Troll\n")
    assert (tester.workspace.view, "troll" in tester.content[BLUEPRINTS]) == ("map", True)
    assert tester.find_all("Mind") == []
    tester.click("Actor")
    assert (bool(tester.find_all("Mind")), tester.find_all("Footprint")) == (True, [])
    assert tester.content[BLUEPRINTS]["troll"].icon == "account"

    charts = tester.window.docks["Charts"].toggleViewAction()
    modules = (*tester.content.one(WORLD).modules, "day", "weather")
    tester.document.edit("Rules", set_field, WORLD.place("", "modules"), modules)
    assert charts.isVisible() and charts.isChecked()
    tester.document.history.undo()
    assert not (charts.isVisible() or charts.isChecked())
