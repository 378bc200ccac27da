import json
import os
import signal

import pytest
from PySide6.QtCore import QPointF

from storyproof.kinds.story.schema import NODES
from storyproof.validation.catalogue import catalogue
from storyproof_studio.problems.model import MESSAGE
from tests.support.damage import opened
from tests.support.stories import END, SAMPLE, badge, content_of, go, number, scene, story, text_of


@pytest.mark.parametrize(
    ("raw", "code", "field", "text"),
    [
        (
            story(
                {
                    "start": scene(go("a", "b")),
                    "b": scene(go("c", "end"), go("d", "end", needs="gold > 1")),
                    "end": END,
                }
            ),
            "undeclared_variable",
            "Needs",
            "gold > 1",
        ),
        (story({"start": scene(go("a", "ned")), "end": END}), "dangling_reference", "Target", "ned"),
        (story(variables={"a": number(), "b": number(9, max=1)}), "invalid_variable", "Starting number", "9"),
        (
            story(achievements=[badge("a", "true"), badge("b", "turn")]),
            "invalid_condition",
            "Condition",
            "turn",
        ),
        (story(strings={"end": ""}), "empty_text", "Text", ""),
        (json.dumps(story()).replace("a-test", "A Test"), "invalid_identifier", "Campaign id", "A Test"),
    ],
    ids=range(6),
)
@pytest.mark.slow
def test_a_click_goes_to_the_field(writer, raw, code, field, text):
    writer.open(raw)
    writer.click_problem(code)
    focused = writer.window.focusWidget()
    assert (focused.accessibleName(), focused.text()) == (field, text)
    assert catalogue()[code].explanation in writer.words_in(writer.workspace.problems)


def test_the_other_fixes_are_offered_beside_the_list(writer):
    writer.open(story({"start": scene(go("a", "ned")), "end": END}))
    writer.click_problem("dangling_reference")
    writer.click("Create “ned”")
    assert "ned" in writer.content[NODES]


def test_old_findings_are_dimmed_and_offer_no_fix(writer):
    writer.open(story({"start": scene(go("a", "ned")), "end": END}))
    writer.fill("Text", "x")
    panel, before = writer.workspace.problems, writer.content
    writer.type("y")
    assert panel.model.stale_tiers == (1, 2, 3)
    panel.list.clicked.emit(panel.model.index(0, 2))
    assert writer.content[NODES] == before[NODES]
    writer.settle()
    assert panel.model.stale_tiers == (3,)


def test_the_checker_is_another_process_and_comes_back_when_killed(writer):
    writer.open(story())
    first = writer.document.checker.background.worker.process_id
    assert first not in (None, os.getpid())
    os.kill(first, signal.SIGTERM)
    writer.fill("Text", "{gold}")
    assert writer.problems() == ["undeclared_variable"]
    second = writer.document.checker.background.worker.process_id
    writer.document.history.setClean()
    writer.press("Ctrl+W")
    with pytest.raises(ProcessLookupError):
        os.kill(second, 0)


@pytest.mark.slow
def test_damaged_campaigns_show_every_problem_and_change_nothing(writer):
    for _, content in opened(range(14)):
        writer.open(text_of(content))
        for finding in writer.document.checker.findings:
            writer.workspace.problems.list.clicked.emit(
                writer.workspace.problems.model.index(writer.document.checker.findings.index(finding), 1)
            )
        for node_id in content[NODES]:
            writer.document.selection.go_to(node_id)
            writer.window.grab()
        assert text_of(writer.content) == text_of(content)


def test_a_message_has_the_room_that_no_fix_needs(writer):
    writer.open(story(strings={"end": ""}))
    assert writer.problems() == ["empty_text"]
    rows = writer.workspace.problems.list
    assert rows.columnWidth(MESSAGE) > 0.75 * rows.viewport().width()


@pytest.mark.slow
def test_the_panel_takes_no_room_while_it_is_empty_and_the_cards_stay_put(writer, qtbot):
    def card_on_screen():
        return writer.canvas.mapToGlobal(writer.card("start"))

    writer.open(story())
    panel, where, tall = writer.workspace.problems, card_on_screen(), writer.canvas.height()
    assert panel.height() <= 1
    writer.fill("Text", "{gold}")
    writer.settle()
    assert panel.height() > 150 and writer.canvas.height() < tall - 150 and card_on_screen() == where
    height = panel.height()
    writer.fill("Text", "Gold")
    qtbot.waitUntil(lambda: writer.canvas.height() == tall)
    assert card_on_screen() == where
    writer.tab("Debugger")
    qtbot.waitUntil(lambda: writer.workspace.debugger.height() == height)
    writer.press("Ctrl+4")
    qtbot.waitUntil(lambda: writer.canvas.height() == tall)
    assert writer.window.status.currentMessage().startswith("No problems")
    writer.document.history.setClean()
    writer.open(SAMPLE)
    assert writer.canvas.height() == tall


def test_the_panel_waits_for_a_drag_to_end(writer):
    def make_a_problem():
        writer.document.checker.submit(content_of(story(strings={"end": ""})))
        writer.settle()
        heights.append(panel.height())

    writer.open(story())
    panel, heights = writer.workspace.problems, []
    writer.drag(QPointF(20, 20), QPointF(60, 60), midway=make_a_problem)
    writer.qtbot.waitUntil(lambda: panel.height() > 150)
    assert heights == [1]
