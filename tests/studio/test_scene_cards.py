"""The cards of nodes that have steps."""

import pytest
from PySide6.QtCore import QPointF

from storyproof.kinds.story.schema import NODES
from storyproof_studio.kinds.story.outline.rows import OutlineFilter, OutlineRow, list_rows
from tests.support.scenes import (
    RETURN,
    ask,
    call,
    choices,
    ending,
    entry,
    if_,
    jump,
    line,
    menu,
    pick,
    pool,
    routine,
    tale,
    text,
    way,
)
from tests.support.stories import number


@pytest.fixture
def graph(writer):
    steps = [
        line("The radiator knocks {cycle: once|twice}."),
        choices(
            "topics",
            pick("body", call("question", "interview", "nerve = 1")),
            pick("tide", needs="nerve > 2"),
        ),
        ask("who", "name", "Your name?"),
        if_(("nerve > 4", jump("end"))),
    ]
    scenes = {
        "start": menu(way("leave", "end"), way("again", "aside", call=True), steps=steps, offers=["pockets"]),
        "interview": routine(if_(("nerve > 1", RETURN)), line("I didn't say drowned."), parameters=["nerve"]),
        "aside": routine(pool("barks", entry("gull", line("A gull.")), entry("bell", line("A bell.")))),
        "pockets": menu(way("look", "end"), text="Your pockets.", entry=True),
        "end": ending(text="The tide turns."),
    }
    writer.open(tale(scenes, {"nerve": number(min=0, max=9), "name": text()}))
    writer.canvas.fit()
    return writer


def test_a_card_has_rows_for_its_steps(graph):
    drawing = graph.canvas.drawing
    face = drawing.face("start")
    assert face.excerpt == "The radiator knocks once."
    assert [(row.words, row.depth) for row in face.exits] == [
        ("body", 0),
        ("Call Interview", 1),
        ("tide", 0),
        ("Ask: Your name?", 0),
        ("Go to End", 0),
        ("leave", 0),
        ("again", 0),
        ("Also offers Pockets", 0),
    ]
    scene = drawing.scene
    assert {scene.ids[card] for card in scene.target[scene.calls > 0]} == {"interview", "aside"}
    assert "Only if nerve > 4" in graph.canvas.tip_at(graph.port("start", 4) - QPointF(40, 0))
    assert drawing.face("pockets").is_entry


def test_dragging_a_row_s_dot_points_its_link_elsewhere(graph):
    graph.drag(graph.port("start", 1), graph.card("aside"))
    graph.drag(graph.port("start", 5), graph.card("pockets"))
    node = graph.content[NODES]["start"]
    assert (node.steps[1].choices[0].steps[0].goto, node.choices[0].goto) == ("aside", "pockets")
    graph.drag(graph.port("start", 0) - QPointF(3, 0), graph.card("end"))
    assert graph.content[NODES]["start"] == node


def test_the_trail_lights_the_call_that_was_made(graph):
    graph.settle()
    graph.press("F5")
    graph.document.playtest.choose(1)
    scene, walked = graph.canvas.drawing.scene, graph.canvas.walked_links
    assert [scene.ids[card] for card in scene.target[walked]] == ["interview"]
    assert graph.canvas.walked[scene.index["interview"]]


def test_a_dead_inner_choice_and_a_dead_jump_are_struck_out(graph):
    graph.settle(proved=True)
    drawing = graph.canvas.drawing
    assert [row.words for row in drawing.face("start").exits if drawing.status("start").is_dead(row.row)] == [
        "tide",
        "Go to End",
    ]


def test_the_outline_searches_and_counts_the_lines_of_steps(graph):
    assert list_rows(graph.content, OutlineFilter("drowned"), frozenset()) == [OutlineRow("interview")]
    assert graph.canvas.drawing.words.total(graph.content, ["interview"]) == 4
