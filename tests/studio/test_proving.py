import psutil
import pytest
from PySide6.QtCore import QPointF, QRect

from storyproof_studio.kinds.story.graph.card_text import Status
from tests.support.stories import END, crossing, endless_count, go, number, scene, story


def darkest(writer, node_id):
    """The ink of a card's title."""
    writer.canvas.show_node(node_id)
    image, middle = writer.canvas.grab().toImage(), writer.card(node_id)
    points = (middle + QPointF(x, y) for x in range(-70, -20) for y in range(-5, 6))
    return min(image.pixelColor(point.toPoint()).lightness() for point in points)


def test_what_is_dead_is_dimmed_until_it_is_mended(writer):
    writer.open(crossing())
    writer.settle(proved=True)
    assert writer.canvas.drawing.statuses == {
        "gate": Status("warning", dead_ways=frozenset({1})),
        "palace": Status("warning", is_unreached=True),
    }
    assert darkest(writer, "home") < 100 < darkest(writer, "palace")
    writer.select("gate")
    writer.fill("Show if", "")
    writer.settle(proved=True)
    assert darkest(writer, "palace") < 100


def test_prose_leaves_the_proof_standing_and_an_error_takes_it_away(writer):
    writer.open(crossing())
    summary, running = writer.proof(), []
    writer.document.proving.changed.connect(lambda: running.append(writer.document.proving.is_running))
    writer.select("gate")
    writer.fill("Choice", "Tip", index=1)
    assert (writer.proof(), running) == (summary, [False])
    assert writer.workspace.problems.model.findings[1].message.endswith("Gate › “Tip”.")
    writer.fill("Needs", "gold")
    assert writer.proof() == "Nothing is proved until the errors are mended"
    assert writer.canvas.drawing.statuses == {"gate": Status("error")}


def test_a_dead_node_can_be_deleted_while_the_proof_still_names_it(writer):
    writer.open(crossing())
    writer.settle(proved=True)
    writer.select("palace")
    writer.press("F9", "Del")
    writer.window.grab()
    writer.press("F12")
    assert writer.find_all("Breakpoints") == []
    writer.press("Ctrl+Z")
    assert writer.proof() == "2 of 3 endings reachable · no dead ends · 1 dead choice"
    assert writer.rows("Breakpoints") == ["Palace"]


def test_the_route_to_a_dead_end_plays_and_its_cause_is_a_click_away(writer):
    nodes = {
        "start": scene(go("pass", "ferry"), go("drink", "ferry", "coins -= 1")),
        "ferry": scene(go("pay", "end", needs="coins >= 1")),
        "end": END,
    }
    writer.open(story(nodes, {"coins": number(1, min=0, max=1)}))
    assert writer.proof() == "The ending is reachable · 1 dead end"
    writer.click_problem("dead_end", fix=True)
    assert "A player is stuck here" in writer.words_in(writer.workspace.playtest)
    assert writer.document.selection.trail.ways == {("start", 1)}
    writer.click_problem("dead_end")
    writer.click("Go to the point of no return")
    assert (writer.document.selection.only, writer.window.focusWidget().text()) == (
        "start",
        "Text of start.drink",
    )


@pytest.fixture
def proving(writer, qtbot):
    writer.open(endless_count())
    qtbot.waitUntil(lambda: writer.find("What has been proved").text().endswith(" left"), timeout=30_000)
    return writer


@pytest.mark.slow
def test_proving_can_be_stopped_and_taken_up_again(proving):
    left = proving.find("What has been proved").text().split()[1]
    assert "undecided" not in [each.code for each in proving.workspace.problems.model.findings]
    proving.click("Stop proving")
    assert (proving.proof(), proving.find_all("Stop proving")) == (f"{left} questions undecided", [])
    proving.click_problem("undecided")
    assert "The proof was not finished. You stopped it." in proving.words_in(proving.workspace.problems)
    assert "What was found so far stands." in proving.words_in(proving.workspace.problems)
    proving.click("Go on proving")
    assert proving.find("What has been proved").text().startswith("Proving")
    proving.click("Stop proving")
    proving.click_problem("undecided", fix=True)
    assert proving.find("What has been proved").text().startswith("Proving")
    proving.select("start")
    proving.fill("Needs", "gold > 3")
    assert proving.proof() == "The ending is reachable · no dead ends"


def test_a_prover_that_dies_starts_again_once_and_then_claims_nothing(proving):
    worker = proving.document.proving.background.worker
    psutil.Process(first := worker.process_id).kill()
    proving.qtbot.waitUntil(lambda: worker.process_id not in (first, None), timeout=30_000)
    assert proving.document.proving.is_running
    psutil.Process(worker.process_id).kill()
    assert proving.proof().endswith(" questions undecided")
    proving.fill("Needs", "gold > 3")
    assert proving.proof() == "The ending is reachable · no dead ends"


def test_the_heat_map_is_drawn_until_it_is_turned_off_or_the_story_changes(writer):
    writer.open(crossing())
    writer.settle(proved=True)
    writer.tab("Autoplay")
    plain = writer.canvas.grab().toImage()
    writer.click("Games")
    writer.press("Ctrl+A")
    writer.type("50")
    writer.click("Autoplay", index=-1)
    assert "50 games entered 6 of 7 nodes. Seen, not proved." in writer.words_in(writer.workspace.autoplay)
    assert writer.canvas.drawing.heat["gate"] == 1 and writer.canvas.grab().toImage() != plain
    writer.window.grab()
    writer.click("Heat map")
    assert writer.canvas.grab().toImage() == plain
    writer.click("Heat map")
    writer.fill("Text", "New words")
    assert writer.canvas.drawing.heat is not None
    writer.fill("Effects", "coins += 3")
    assert writer.canvas.drawing.heat is None
    assert "The story has changed since these games." in writer.words_in(writer.workspace.autoplay)


def test_the_heat_map_leaves_a_dead_card_as_it_is(writer):
    writer.open(crossing())
    writer.settle(proved=True)
    writer.canvas.show_node("palace")
    drawing, camera = writer.canvas.drawing, writer.canvas.camera
    card = drawing.scene.rect(drawing.scene.index["palace"])
    area = QRect(camera.to_view(card.topLeft()).toPoint(), camera.to_view(card.bottomRight()).toPoint())
    plain = writer.canvas.grab(area).toImage()
    writer.document.selection.set_heat({"gate": 1})
    assert writer.canvas.grab(area).toImage() == plain
