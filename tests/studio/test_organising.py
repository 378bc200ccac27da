from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from storyproof.kinds.story.edits.positions import move_cards
from storyproof.kinds.story.schema import NODES, VARIABLES, ways
from storyproof.model.content import STRINGS
from storyproof.model.editor_state import CHAPTERS, NOTES, POSITIONS, Chapter, NodeNote
from tests.support.stories import END, flag, go, scene, story

ODD = "<b>Salt & \x01pepper</b>"


@pytest.fixture
def desk(writer):
    nodes = {
        "start": scene(go("a", "left", "lamp = true"), go("b", "right")),
        "left": scene(go("on", "end")),
        "right": scene(go("on", "end")),
        "end": END,
    }
    writer.open(story(nodes, {"lamp": flag()}, strings={"end": ODD}))
    writer.press("Ctrl+9")
    writer.notices = []
    writer.document.notified.connect(writer.notices.append)
    return writer


def make_chapter(desk):
    desk.drag(desk.card("left") - QPointF(60, 50), desk.card("right"))
    desk.press("Ctrl+Shift+G")
    desk.type("The fork\n")


def outline(desk):
    model = desk.workspace.outline.list.model()
    return [model.index(row).data(Qt.ItemDataRole.AccessibleTextRole) for row in range(model.rowCount())]


def titles(desk):
    return [each.split(",")[0] for each in outline(desk)]


def targets(desk, key):
    return [way.goto for way in ways(desk.content[NODES][key])]


def test_a_chapter_is_made_labelled_folded_moved_and_looked_into(desk):
    first = desk.content
    make_chapter(desk)
    desk.pick("Colour", "Teal")
    desk.pick("Status", "Draft")
    desk.fill("Tags", "act one\n")
    desk.fill("Note", "Too short")
    wanted = Chapter(title="The fork", color="teal", status="draft", tags=("act one",), note="Too short")
    assert desk.content[CHAPTERS] == {"left": wanted}
    assert outline(desk)[2] == "The fork, chapter, 2 nodes, 12 words, Draft, #act one"

    desk.double_click(desk.card("left") - QPointF(0, 68 * desk.canvas.camera.zoom))
    assert titles(desk) == ["Start", "End", "The fork"]
    assert desk.canvas.tip_at(desk.card("left")) == "The fork\n2 nodes, 12 words\nDraft  #act one\nToo short"
    desk.drag(desk.card("left"), desk.card("left") + QPointF(0, 90))
    moved = {key: desk.content[POSITIONS][key].y - at.y for key, at in first[POSITIONS].items()}
    down = round(90 / desk.canvas.camera.zoom)
    assert moved == {"start": 0, "left": down, "right": down, "end": 0}

    folded = desk.content
    desk.press("Ctrl+F")
    desk.type("right\n")
    assert (desk.document.selection.only, desk.canvas.drawing.folded) == ("right", frozenset())
    assert desk.content is folded
    desk.press("Ctrl+[")
    assert desk.canvas.drawing.folded == {"left"}
    while desk.document.history.canUndo():
        desk.press("Ctrl+Z")
    assert desk.content == first


def test_the_outline_by_keyboard(desk):
    make_chapter(desk)
    desk.workspace.outline.list.setFocus()
    desk.press("Down")
    assert desk.document.selection.only == "left"
    desk.menu("Organise", "Mark as final")
    desk.press("Left", "Left")
    assert outline(desk)[2:] == ["The fork, folded chapter, 2 nodes, 12 words"]
    desk.press("Right", "Home", "Ctrl+Shift+M")
    desk.choose("The fork")
    assert titles(desk) == ["End", "The fork", "Start", "Left", "Right"]
    desk.fill("Tags", "sad\n")
    assert desk.content[NOTES]["start"] == NodeNote(chapter="left", tags=("sad",))
    desk.pick("Show only", "Final")
    assert titles(desk) == ["The fork", "Left"]
    desk.pick("Show only", "#sad")
    assert titles(desk) == ["The fork", "Start"]
    desk.menu("Organise", "Remove the chapter, keep its nodes")
    assert titles(desk) == ["Start"]


@pytest.mark.slow
def test_copy_and_paste_between_projects(desk):
    desk.press("Ctrl+C")
    desk.open(story({"only": END}))
    desk.document.notified.connect(desk.notices.append)
    desk.canvas.setFocus()
    desk.press("Ctrl+V")
    assert (
        desk.notices[-1]
        == "Pasted 1 node. New variables: “lamp”. 2 links to nodes that are not here: see Problems."
    )
    assert (desk.document.selection.only, list(desk.content[VARIABLES])) == ("start", ["lamp"])
    desk.press("Ctrl+X")
    QApplication.clipboard().setText("{}")
    desk.press("Ctrl+V")
    assert desk.notices[-1] == "The clipboard holds no nodes. Copy some in a story first."
    assert list(desk.content[NODES]) == ["only"]


def test_insert_on_a_link_and_split(desk):
    drawing = desk.canvas.drawing
    link = drawing.scene.target.tolist().index(drawing.scene.index["right"])
    desk.double_click(desk.canvas.camera.to_view(drawing.routes.path(link).pointAtPercent(0.6)))
    desk.type("Bridge\nOne. Two.")
    assert (targets(desk, "start"), targets(desk, "bridge")) == (["left", "bridge"], ["right"])
    desk.press(*["Left"] * 4, "Ctrl+Shift+B")
    desk.type("Far side\n")
    texts = [desk.content[STRINGS][desk.content[NODES][key].text_key] for key in ("bridge", "far_side")]
    assert (texts, targets(desk, "far_side")) == (["One.", "Two."], ["right"])
    desk.select("start")
    desk.press("Ctrl+Shift+I")
    desk.choose("On “Text of start.a”")
    assert (targets(desk, "start"), targets(desk, "new_scene")) == (["new_scene", "bridge"], ["left"])


def test_snapping_and_lining_up(desk):
    desk.document.edit("Move", move_cards, {"left": (353, 7), "right": (500, 305)})
    desk.press("Ctrl+9")
    desk.click("Snap to the grid and to other cards")
    desk.drag(desk.card("right"), desk.card("right") + QPointF(-143, 38) * desk.canvas.camera.zoom)
    at = desk.content[POSITIONS]["right"]
    assert (at.x, at.y) == (353, 340)
    desk.press("Ctrl+A")
    desk.menu("Organise", "Line up in a column")
    assert {each.x for each in desk.content[POSITIONS].values()} == {0}
    desk.press("Ctrl+Shift+L")
    assert sorted(each.x for each in desk.content[POSITIONS].values()) == [0, 350, 350, 700]


def test_focus_dims_the_rest_and_follows_edits(desk):
    def ink():
        return desk.canvas.grab().toImage().pixelColor((desk.card("right") + QPointF(40, 50)).toPoint())

    desk.select("left")
    plain = ink()
    desk.press("Ctrl+Shift+T")
    assert desk.workspace.graph.spotlight.words.text() == "“Left”: 1 node before it, 1 after it."
    assert desk.canvas.drawing.lit == {"start", "left", "end"}
    assert ink() != plain
    desk.press("F2")
    desk.type("West\n")
    assert desk.canvas.drawing.lit == {"start", "west", "end"}
    desk.click("Show all")
    assert ink() == plain
    desk.menu("Organise", "Show what every playthrough passes")
    assert (
        desk.workspace.graph.spotlight.words.text() == "Every playthrough that ends passes “Start” and “End”."
    )
    desk.canvas.setFocus()
    desk.press("Escape")
    assert desk.canvas.drawing.lit is None


def test_pictures_keep_text_as_text_and_are_bounded(desk, tmp_path):
    make_chapter(desk)
    desk.will_pick_file(tmp_path / "graph")
    desk.menu("Organise", "Export the graph as a picture…")
    texts = {each.text for each in ElementTree.parse(tmp_path / "graph.svg").iterfind(".//{*}text")}
    assert {"The fork", "Start", "Text of left.on", "<b>Salt & pepper</b>"} <= texts
    desk.document.edit("Move", move_cards, {"end": (1_599_560, 0)})
    desk.will_pick_file(tmp_path / "graph.png")
    desk.menu("Organise", "Export the graph as a picture…")
    assert QImage(str(tmp_path / "graph.png")).width() == 16_000
    assert desk.notices[-1] == "Exported graph.png. It is at 1% of its size; an SVG can be read at any size."
