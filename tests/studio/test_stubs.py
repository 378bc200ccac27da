"""Far and backward links, and what a card shows of its scene."""

import itertools
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from storyproof.base.progress import silently
from storyproof.kinds.story.edits.positions import move_cards
from storyproof.kinds.story.schema import CAST, NODES, ways
from storyproof.model.content import STRINGS
from storyproof.model.editor_state import NOTES, NodeNote
from storyproof.model.patch import WorkingCopy
from storyproof_studio.kinds.story.graph.image_export import render_svg
from storyproof_studio.kinds.story.graph.view import GraphView
from tests.support.stories import END, SAMPLE, flag, go, scene, story


@pytest.fixture
def hub(writer):
    nodes = {
        "start": scene(go("a", "cellar"), go("b", "attic"), go("c", "end")),
        "cellar": scene(go("back", "start")),
        "attic": scene(go("back", "start"), go("jump", "start", needs="wings")),
        "end": END,
    }
    writer.open(story(nodes, {"wings": flag()}))
    corners = {"start": (0, 0), "cellar": (350, -200), "attic": (350, 20), "end": (1400, 0)}
    writer.document.edit("Move", move_cards, corners)
    writer.document.selection.select([])
    writer.canvas.look(writer.canvas.camera.pinning(QPointF(), QPointF(80, 260), 0.85))
    return writer


def stubs(writer):
    drawing = writer.canvas.drawing
    return drawing.stubs_in(drawing.scene.bounds(), writer.canvas.camera.zoom)


def labels(writer):
    return sorted(stub.title + stub.more for stub in stubs(writer))


def spot(writer, label):
    stub = next(stub for stub in stubs(writer) if stub.title + stub.more == label)
    return writer.canvas.camera.to_view(stub.rect.center())


def picture(writer):
    return writer.canvas.grab().toImage()


def assert_is_fresh(writer):
    writer.settle()
    fresh = GraphView(writer.document)
    fresh._findings_changed()
    fresh.resize(writer.canvas.size())
    fresh.grab()
    fresh.look(writer.canvas.camera)
    assert fresh.grab().toImage() == picture(writer)


def change(writer, table, key, value):
    def put(content):
        work = WorkingCopy(content)
        work.put(table, key, value)
        return work.patch()

    writer.document.edit("Change", put)


def test_far_and_backward_links_are_labelled_at_both_ends(hub):
    assert labels(hub) == ["End", "Start", "Start", "Start", "from Attic +1", "from Start"]
    assert hub.canvas.tip_at(spot(hub, "from Attic +1")) == "From “Attic” and “Cellar”. Click to go there."
    svg = ElementTree.fromstring(render_svg(hub.content, frozenset(), silently))
    assert {"from Attic", "from Start"} <= {text.text for text in svg.iterfind(".//{*}text")}
    hub.canvas.zoom_by(0.4)
    assert labels(hub).count("Start") == 2


def test_a_stub_opens_into_a_line_under_the_pointer_and_with_its_card(hub):
    drawing, canvas = hub.canvas.drawing, hub.canvas
    (link,) = next(stub for stub in stubs(hub) if stub.title == "End").links.tolist()
    on_line = canvas.camera.to_view(drawing.routes.path(link).pointAtPercent(0.5)).toPoint()

    def ink():
        return picture(hub).copy(on_line.x() - 4, on_line.y() - 4, 8, 8)

    def point_at(point):
        QTest.mouseMove(hub.window.windowHandle(), canvas.mapTo(hub.window, point.toPoint()))

    closed = ink()
    point_at(spot(hub, "End"))
    assert ink() != closed
    point_at(QPointF(10, 10))
    assert ink() == closed
    hub.select("start")
    assert ink() != closed


def test_a_click_follows_a_stub_and_asks_when_it_has_several_links(hub):
    hub.click(hub.canvas, spot(hub, "from Attic +1"))
    hub.choose("Cellar")
    assert hub.document.selection.only == "cellar" and QApplication.activePopupWidget() is None
    before = hub.content
    hub.double_click(spot(hub, "End"))
    assert hub.document.selection.only == "end" and hub.content is before
    hub.click(hub.canvas, spot(hub, "from Start"))
    assert hub.document.selection.only == "start"


def test_only_an_open_line_takes_a_new_node(hub):
    (link,) = next(stub for stub in stubs(hub) if stub.title == "End").links.tolist()
    on_line = hub.canvas.drawing.routes.path(link).pointAtPercent(0.5)
    assert hub.canvas.drawing.routes.link_at(on_line, 6, frozenset()) is None
    hub.select("start")
    hub.double_click(hub.canvas.camera.to_view(on_line))
    assert ways(hub.content[NODES]["start"])[2].goto == "new_scene"


def test_stubs_follow_a_drag_a_new_link_and_a_new_title(hub):
    picture(hub)
    midway = []
    hub.drag(
        hub.card("cellar"), hub.card("cellar") + QPointF(30, 0), midway=lambda: midway.extend(labels(hub))
    )
    assert "from Attic" in midway and "from Attic +1" in labels(hub)
    hub.drag(hub.port("start", 2), hub.card("attic"))
    assert "End" not in labels(hub)
    picture(hub)

    change(hub, NOTES, "start", NodeNote(title="The hall"))
    assert labels(hub).count("The hall") == 3
    assert_is_fresh(hub)


def test_the_trail_and_the_proof_mark_stubs(hub):
    def looks(stub):
        return picture(hub).copy(hub.canvas.camera.transform.mapRect(stub.rect).toRect())

    hub.settle(proved=True)
    live, dead, taken = (stub for stub in stubs(hub) if stub.title == "Start")
    assert [hub.canvas.drawing._dead_links[stub.links].all() for stub in (live, dead)] == [False, True]
    camera, before = hub.canvas.camera, looks(taken)
    hub.press("F5")
    hub.document.playtest.choose(1)
    hub.document.playtest.choose(1)
    hub.document.selection.select([])
    hub.canvas.look(camera)
    assert hub.canvas.walked_links[taken.links].all() and looks(taken) != before


def test_a_folded_chapter_has_one_stub_for_its_links_out(hub):
    hub.document.selection.select(["cellar", "attic"])
    hub.canvas.setFocus()
    hub.press("Ctrl+Shift+G")
    hub.canvas.setFocus()
    hub.press("Ctrl+[")
    assert hub.canvas.drawing.scene.is_folded.sum() == 2
    assert labels(hub) == ["End", "Start", "from Attic +1", "from Start"]


def test_the_returns_to_a_hub_have_lanes_of_their_own(hub):
    (arrival,) = (stub for stub in stubs(hub) if stub.more)
    boxes = [hub.canvas.drawing.routes.path(link).boundingRect() for link in arrival.links.tolist()]
    for one, other in itertools.combinations(boxes, 2):
        assert abs(one.left() - other.left()) >= 5 and abs(one.right() - other.right()) >= 5


def test_a_card_names_its_speakers_and_follows_a_new_name(writer):
    writer.open(SAMPLE)
    drawing = writer.canvas.drawing
    node_id = next(key for key in drawing.scene.ids if drawing.face(key).speakers)
    writer.canvas.show_node(node_id)
    picture(writer)
    speaker = drawing.face(node_id).speakers[0]
    change(writer, STRINGS, writer.content[CAST][speaker.id].name_key, "<b>Odile</b>")
    assert "With <b>Odile</b>" in writer.canvas.tip_at(writer.card(node_id))
    writer.settle(proved=True)
    assert_is_fresh(writer)


@pytest.mark.parametrize("columns", [7, 12, 20])
@pytest.mark.slow
def test_twenty_cards_in_view_show_their_first_words(writer, columns):
    names = ["start", *(f"scene_{number}" for number in range(1, 20))]
    nodes = {name: scene(go("on", after)) for name, after in itertools.pairwise(names[:columns])}
    nodes |= dict.fromkeys(names[columns - 1 :], END)
    for number, name in enumerate(names[columns:]):
        nodes[names[number % (columns - 1)]]["choices"].append(go(f"to_{name}", name))
    writer.open(story(nodes))
    writer.press("Ctrl+9")
    assert writer.canvas.camera.zoom > 0.3
    before = picture(writer)
    change(writer, STRINGS, writer.content[NODES]["scene_3"].text_key, "Rain again.")
    assert picture(writer) != before


def test_a_large_story_shows_distant_titles_without_reading_its_scenes(writer):
    nodes = {"start": scene(go("on", "scene_0"))} | {f"scene_{number}": END for number in range(310)}
    writer.open(story(nodes))
    canvas = writer.canvas
    canvas.look(canvas.camera.pinning(QPointF(), QPointF(60, 60), 0.3))
    writer.qtbot.wait(200)
    before = picture(writer)
    canvas.drawing.forget()
    change(writer, NOTES, "scene_0", NodeNote(title="The hall"))
    assert picture(writer) != before and set(canvas.drawing._faces) == set()
