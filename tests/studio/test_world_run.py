import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QPushButton

from storyproof.editing.fields import set_field
from storyproof.kinds.simulation.edits.starter import starter_simulation
from storyproof.kinds.world.edits.adventure_starter import starter_adventure
from storyproof.kinds.world.edits.starter import starter_world
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS
from storyproof.project.folder import create_project
from storyproof.runtime.playthrough import PLAYTESTS


@pytest.fixture
def tester(writer):
    writer.open(create_project(writer.folder / "park", starter_world("Park")).path)
    writer.world = writer.document.playtest
    writer.world.seed = "7"
    writer.until = lambda test: writer.qtbot.waitUntil(lambda: bool(test()), timeout=60_000)
    writer.rest = lambda: writer.until(lambda: writer.world.frame and not writer.world.is_busy)
    return writer


def run_to(tester, tick):
    tester.press("F5")
    tester.rest()
    tester.click("As fast as it goes")
    tester.until(lambda: tester.world.frame.tick >= tick)
    tester.press("F5")
    tester.rest()
    tester.world.scrub(tick)
    tester.rest()
    return tester.world.frame


def test_running_stepping_and_scrubbing(tester):
    at_300 = run_to(tester, 300)
    assert (at_300.tick, tester.workspace.playtest.time.text()) == (300, "Day 1, 13:00")
    tester.click(
        "Time", tester.find("Time").rect().center() - QPoint(tester.find("Time").width() // 2 - 3, 0)
    )
    tester.rest()
    assert tester.world.frame.tick < 300
    tester.world.scrub(299)
    tester.rest()
    tester.press("F8")
    tester.rest()
    assert (tester.world.frame.hash, tester.world.is_running) == (at_300.hash, False)
    tester.tab("Charts")
    assert tester.workspace.charts.charts["money"].title == f"Money: {at_300.figures['money']:,}"


def test_a_restart_shows_nothing_of_the_old_run(tester):
    tester.press("F5")
    tester.rest()
    tester.click("As fast as it goes")
    tester.until(lambda: tester.world.frame.tick > 100 and tester.world.is_busy)
    ticks = []
    tester.world.frame_changed.connect(lambda: tester.world.frame and ticks.append(tester.world.frame.tick))
    tester.world.start(running=False)
    tester.rest()
    tester.qtbot.wait(200)
    assert ticks == [0]


def test_a_guest_shows_its_needs_and_scores(tester):
    frame = run_to(tester, 300)
    tester.world.watch(int(frame.people.handle[frame.people.phase > 0][0]))
    tester.rest()
    person, watched = tester.world.frame.watched, tester.workspace.playtest.watched
    assert watched.title.text() == "Visitor"
    assert (
        watched.meters.accessibleDescription()
        == f"Mood {person.stats['mood']}, Hunger {person.stats['hunger']}"
    )
    assert [row.split(" | ")[0].split(":")[0] for row in tester.rows("Considered")] == ["Kiosk"]


def test_a_building_says_why_it_serves_nobody(tester):
    tester.document.edit("Staff", set_field, BLUEPRINTS.place("kiosk", "building", "staff_needed"), 1)
    tester.settle()
    tester.world.watch(next(each.handle for each in run_to(tester, 10).sites if each.placement == "kiosk"))
    tester.rest()
    assert tester.workspace.playtest.watched.doing.text().startswith(
        "Nobody serves here: it needs staff in “Park”."
    )


def test_the_players_commands(tester):
    frame = run_to(tester, 30)
    kiosk = next(each for each in frame.sites if each.placement == "kiosk")
    tester.world.watch(kiosk.handle)
    tester.rest()
    tester.click("Price")
    tester.press("Ctrl+A")
    tester.type("9\n")
    tester.rest()
    tester.click("Close")
    tester.click("Park is open")
    tester.rest()
    hire = tester.find("Cleaner", cls=QPushButton)
    hire.menu().popup(hire.mapToGlobal(QPoint()))
    tester.choose("For Park")
    tester.rest()
    after = tester.world.frame
    (kiosk,) = (each for each in after.sites if each.placement == "kiosk")
    assert (kiosk.price, kiosk.is_closed, after.closed_zones, after.figures["staff"]) == (
        9,
        True,
        {"park"},
        2,
    )
    tester.world.command("build", blueprint="kiosk", x=10, y=12)
    tester.rest()
    assert tester.window.status.currentMessage() == "Something else stands there."
    tester.tab("Events")
    assert [row.split(" | ")[1] for row in tester.rows("Events")] == [
        "Cleaner was hired.",
        "Park closed.",
        "Kiosk closed.",
    ]


@pytest.mark.slow
def test_a_saved_run_names_the_first_tick_that_differs(tester):
    run_to(tester, 200)
    tester.will_answer("Add playtest", "Morning")
    tester.click("Save as a playtest")
    assert list(tester.content[PLAYTESTS]) == ["morning.json"]
    tester.press("Ctrl+T")
    assert tester.rows("Playtests") == ["Morning | As before: 0 commands"]
    tester.document.edit("Upkeep", set_field, BLUEPRINTS.place("kiosk", "building", "upkeep"), 11)
    tester.settle()
    assert "You have edited the world" in tester.workspace.playtest.notice.text()
    tester.press("Ctrl+T")
    assert tester.rows("Playtests") == ["Morning | It first differs at tick 60."]
    tester.click("Open")
    tester.rest()
    assert (tester.world.frame.tick, tester.world.frame.newest) == (60, 200)


def test_an_error_holds_the_run_until_it_is_mended(tester):
    tester.document.edit("Move", set_field, PLACEMENTS.place("kiosk", "x"), 39)
    tester.press("F5")
    tester.settle()
    assert "Kiosk at 39, 12: It does not fit on the map." in tester.words_in(tester.workspace.playtest)
    tester.press("Ctrl+Z")
    tester.rest()
    assert tester.world.failure == ""


@pytest.mark.parametrize("make", [starter_adventure, starter_simulation])
@pytest.mark.slow
def test_the_status_says_what_was_not_proved_and_fits_a_laptop(writer, make):
    writer.open(create_project(writer.folder / "game", make("Test")).path)
    writer.window.resize(1366, 768)
    assert "not proved: that" in writer.proof()
    bar = writer.window.statusBar()
    assert bar.verdict.text() == "No problems found"
    writer.qtbot.waitUntil(lambda: bar.proof.width() >= bar.proof.sizeHint().width())
    assert bar.proof.geometry().right() <= bar.width() <= 1366
    assert bar.minimumSizeHint().width() < 1000
