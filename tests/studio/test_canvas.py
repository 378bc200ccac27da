import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from storyproof.kinds.story.schema import NODES, ways
from storyproof.model.editor_state import POSITIONS
from storyproof_studio.kinds.story.graph.view import GraphView
from tests.support.stories import END, SAMPLE, flag, go, scene, story

EMPTY = QPointF(30, 30)


@pytest.fixture
def graph(writer):
    nodes = {
        "start": scene(go("a", "left", "lamp = true", needs="not lamp"), go("b", "right")),
        "left": END,
        "right": END,
    }
    writer.open(story(nodes, {"lamp": flag()}))
    return writer


def targets(writer, node_id):
    return [way.goto for way in ways(writer.content[NODES][node_id])]


def test_box_select_move_and_undo(graph):
    before = graph.content
    graph.drag(graph.card("left") - QPointF(100, 40), graph.card("right"))
    assert graph.document.selection.nodes == {"left", "right"}
    graph.drag(graph.card("left"), graph.card("left") + QPointF(85, 0))
    moved = {key: graph.content[POSITIONS][key].x - corner.x for key, corner in before[POSITIONS].items()}
    assert moved == {"start": 0, "left": 100, "right": 100}
    graph.press("Ctrl+Z")
    assert graph.content == before


def test_escape_puts_dragged_cards_back(graph):
    before, where = graph.content, graph.card("left")
    graph.drag(where, where + QPointF(80, 80), midway=lambda: graph.press("Escape"))
    assert (graph.content, graph.card("left")) == (before, where)


def test_shift_click_adds_and_a_click_on_nothing_clears(graph):
    graph.click(graph.canvas, graph.card("left"), keys=Qt.KeyboardModifier.ShiftModifier)
    assert graph.document.selection.nodes == {"start", "left"}
    graph.click(graph.canvas, EMPTY)
    assert graph.document.selection.nodes == set()


def test_dragging_a_port_relinks_it_and_the_last_port_adds_a_way(graph):
    graph.drag(graph.port("start", 0), graph.card("right"))
    graph.drag(graph.port("start", 2), graph.card("left"))
    assert targets(graph, "start") == ["right", "right", "left"]


def test_delete_and_duplicate(graph):
    graph.select("left")
    graph.press("Ctrl+D")
    assert graph.document.selection.nodes == {"left_copy"}
    graph.press("Ctrl+A", "Delete")
    assert graph.content[NODES] == {}
    graph.double_click(QPointF(300, 200))
    graph.type("Fresh\n")
    assert list(graph.content[NODES]) == ["fresh"]
    assert "dangling_reference" not in graph.problems()


def test_the_delete_key_in_a_field_deletes_no_node(graph):
    graph.click("Needs", index=1)
    graph.press("Delete", "Backspace")
    assert len(graph.content[NODES]) == 3


def test_pan_zoom_and_minimap(graph):
    where = graph.card("left")
    graph.drag(EMPTY, EMPTY + QPointF(40, 20), Qt.MouseButton.RightButton)
    assert graph.card("left") == where + QPointF(40, 20)
    where, none = graph.card("left"), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(
        graph.canvas,
        QWheelEvent(where, where, QPoint(), QPoint(0, 240), *none, Qt.ScrollPhase.NoScrollPhase, False),
    )
    assert graph.canvas.camera.zoom > 1.1
    assert (graph.card("left") - where).manhattanLength() < 2
    graph.click("Minimap", graph.workspace.graph.minimap.rect().center())
    assert (
        graph.canvas.camera.to_view(graph.canvas.drawing.scene.bounds().center()) - graph.canvas.middle
    ).manhattanLength() < 40


def test_arrow_keys_go_from_card_to_card(graph):
    graph.select("left")
    graph.press("Down")
    assert graph.document.selection.only == "right"
    graph.press("Left")
    assert graph.document.selection.only == "start"


def test_a_card_explains_its_marks(graph):
    assert (
        graph.canvas.tip_at(graph.port("start", 0) - QPointF(30, 0))
        == "Text of start.a\nNeeds not lamp\nEffects: lamp = true"
    )


@pytest.mark.parametrize("zoom", [1, 0.3, 0.1])
@pytest.mark.slow
def test_what_is_cached_is_what_a_fresh_view_would_draw(graph, zoom):
    graph.canvas.look(graph.canvas.camera.pinning(QPointF(), QPointF(60, 60), zoom))
    graph.canvas.grab()
    graph.fill("Text", "Other words {gold}")
    graph.fill("Choice", "Another label")
    graph.settle()
    fresh = GraphView(graph.document)
    fresh._findings_changed()
    fresh.resize(graph.canvas.size())
    fresh.grab()
    fresh.look(graph.canvas.camera)
    assert fresh.grab().toImage() == graph.canvas.grab().toImage()


def test_no_link_of_the_sample_runs_through_a_card(writer):
    writer.open(SAMPLE)
    graph, routes = writer.canvas.drawing.scene, writer.canvas.drawing.routes
    assert routes.loops_back.sum() > 5
    for link in range(len(graph.source)):
        points = [routes.path(link).pointAtPercent(step / 100) for step in range(5, 96)]
        crossed = [point for point in points if graph.cards_in(QRectF(point, point)).any()]
        assert crossed == [], graph.ids[graph.source[link]]
