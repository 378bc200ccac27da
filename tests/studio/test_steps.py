import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from storyproof.kinds.story.schema import NODES, VARIABLES, ReturnNode
from storyproof.kinds.story.syntax import print_effects
from storyproof.model.content import STRINGS
from storyproof_studio.forms.text_fields import TextField
from storyproof_studio.kinds.story.inspector.step_row import StepRow
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.text_box import TextBox
from tests.support.scenes import (
    change,
    choices,
    ending,
    if_,
    line,
    menu,
    passing,
    pick,
    routine,
    tale,
    way,
)
from tests.support.stories import number

DECLARED = {
    "cast": ["okoro"],
    "tags": {"shake": {}, "music": {"values": ["organ"]}},
    "commands": {
        "give": {"parameters": [{"name": "item", "type": "text"}, {"name": "count", "type": "int"}]}
    },
}


def open_scene(writer, *steps, **more):
    nodes = {
        "start": menu(way("on", "end"), steps=steps or None, text="A room.", **more),
        "talk": routine(line("Hm."), parameters=["who"]),
        "end": ending(text="Done."),
    }
    writer.open(tale(nodes, {"coins": number(), "who": number(2)}, **DECLARED))
    return writer


@pytest.fixture
def desk(writer):
    return open_scene(writer, line("One"), if_(("coins > 1", line("Rich"))), line("Two"))


def start(writer):
    return writer.content[NODES]["start"]


def outline(writer, steps=None):
    """Each line as its words, each step with parts as a list of their lists, and any other as its kind."""

    def brief(step):
        if step.kind == "line":
            return writer.content[STRINGS][step.text_key]
        parts = getattr(step, "arms", None) or getattr(step, "choices", None) or getattr(step, "entries", ())
        lists = [part.steps or () for part in parts] + [getattr(step, "otherwise", None)]
        return [outline(writer, inner) for inner in lists if inner is not None] or step.kind

    return [brief(step) for step in (start(writer).steps or () if steps is None else steps)]


def focused():
    box = QApplication.focusWidget()
    return box.accessibleName(), box.text()


def test_a_scene_is_written_from_the_keyboard_and_undone(writer):
    desk = open_scene(writer)
    before = desk.content
    desk.click("Text")
    desk.add_step("l")
    desk.type("Okoro: Sit down.\n")
    desk.add_step("i")
    desk.type("coins > 1\nRich.\n")
    desk.add_step("o")
    desk.add_step("l")
    desk.type("Poor.\n\n")
    desk.add_step("c")
    desk.type("Ask\nNo.\n")
    desk.add_step("e")
    desk.type("coins += 1")
    desk.press("Ctrl+R")
    desk.type("coins < 5")
    assert outline(desk) == ["Sit down.", [["Rich."], ["Poor."]], [["No.", "effects"], []]]
    first, _, group = start(desk).steps
    assert (first.speaker, group.choices[0].requirements.value) == ("okoro", 5)
    while desk.document.history.canUndo():
        desk.press("Ctrl+Z")
    assert desk.content == before
    assert focused() == ("Text", "A room.")


def test_the_first_step_takes_the_passages_with_it(writer):
    desk = open_scene(writer, passages=[{"text": "Aside", "speaker": "okoro"}])
    key = start(desk).passages[0].text_key
    desk.click("Step")
    desk.choose("Line")
    desk.type("New")
    assert (outline(desk), start(desk).passages, start(desk).steps[0].text_key) == (
        ["Aside", "New"],
        None,
        key,
    )
    assert not desk.find_all("Passage")


def test_a_step_moves_with_its_cursor_through_an_arm(desk):
    desk.click("Line", index=2)
    desk.press("Alt+Shift+Right")
    assert outline(desk) == ["One", [["Rich", "Two"]]]
    desk.press("Alt+Shift+Up", "Alt+Shift+Up")
    assert (outline(desk), focused()) == (["One", "Two", [["Rich"]]], ("Line", "Two"))
    desk.press("Down")
    assert focused() == ("Condition", "coins > 1")
    desk.press("Alt+Shift+Up")
    assert (outline(desk), focused()[0]) == (["One", [["Rich"]], "Two"], "Condition")


def test_backspace_removes_an_empty_line_and_shift_enter_breaks_one(desk):
    before = desk.content
    desk.click("Line")
    desk.press("Return", "Backspace")
    assert (desk.content, focused()) == (before, ("Line", "One"))
    desk.press("End", "Shift+Return")
    assert outline(desk)[0] == "One\n"


def test_the_menu_sets_a_lines_details_and_removes_it(desk):
    desk.click("Line")
    desk.step_menu("Tags…")
    desk.type("#shake #mu")
    desk.press("Tab", "Return")
    desk.step_menu("Runs on from the line before")
    desk.press("Ctrl+Shift+R")
    desk.type("coins == 0\n")
    first = start(desk).steps[0]
    assert [(use.tag, use.value) for use in first.tags] == [("shake", None), ("music", "organ")]
    assert (first.runs_on, first.when.value, focused()) == (True, 0, ("Line", "One"))
    desk.step_menu("Remove line")
    assert first.text_key not in desk.content[STRINGS]
    assert outline(desk) == [[["Rich"]], "Two"]


def test_a_half_typed_speaker_stays_with_its_line_when_another_node_is_shown(desk):
    end = desk.content[NODES]["end"]
    desk.select("end")
    desk.select("start")
    desk.click("Who says this", index=1)
    desk.type("Imre")
    desk.press("Alt+Left")
    assert (start(desk).steps[1].arms[0].steps[0].speaker, desk.content[NODES]["end"]) == ("imre", end)


@pytest.mark.slow
def test_calls_questions_commands_and_pools(desk):
    desk.click("Line", index=2)
    desk.add_step("a")
    desk.type("Talk\n")
    assert desk.find("With").text() == "who = 2"
    desk.add_step("a")
    desk.type("Aside\n")
    assert isinstance(desk.content[NODES]["aside"], ReturnNode)
    desk.add_step("q")
    desk.type("Your name?\nname")
    desk.click("Declare as text")
    assert desk.content[VARIABLES]["name"].type == "text"
    desk.add_step("m")
    desk.fill("Count", "coins + 1")
    desk.add_step("p")
    desk.step_menu("Weight…")
    desk.type("3")
    talk, _, question, give, pool = start(desk).steps[3:]
    assert (print_effects(talk.effects), question.var) == ("who = 2", "name")
    assert (give.command, give.args[1].op, pool.entries[0].weight) == ("give", "+", 3)
    assert desk.problems(tier=1) == ["non_visible_variable_in_text"]
    assert "coins" in desk.words_in(desk.workspace.inspector)
    desk.fill("Count", "2 + 1")
    assert desk.problems(tier=1) == []


def test_a_command_is_declared_from_its_step(writer):
    writer.open(tale({"start": ending()}))
    writer.click("Text")
    writer.add_step("m")
    writer.click("Declare a command")
    assert writer.workspace.view == "data"
    writer.type("ring\n")
    assert (start(writer).steps[0].command, writer.problems(tier=1)) == ("ring", [])


def test_typing_in_a_new_pool_or_otherwise_starts_a_line(desk):
    desk.click("Line", index=1)
    desk.add_step("o")
    desk.type("A poor man.")
    desk.click("Line", index=-2)
    desk.add_step("p")
    desk.type("\nA gull.")
    assert outline(desk) == ["One", [["Rich"], ["A poor man."]], "Two", [["A gull."], []]]


def test_another_kind_names_the_calls_and_offers_that_it_cannot_hold(writer):
    nodes = {
        "start": menu(way("look", "talk", call=True), way("on", "end"), offers=["pockets"]),
        "pockets": menu(way("bag", "talk", call=True)),
        "talk": routine(line("Hm.")),
        "end": ending(),
    }
    writer.open(tale(nodes))
    lost = "“Comes back here” from 1 choice and 1 node under “Also offers”. Undo brings them back."
    writer.pick("Kind of node", "Chance decides")
    assert writer.window.status.currentMessage() == f"That removed the words of its choices, {lost}"
    writer.press("Ctrl+Z")
    writer.pick("Kind of node", "Goes straight on")
    assert writer.window.status.currentMessage() == f"That removed 1 link, {lost}"
    assert start(writer).goto == "end"


def test_an_error_in_a_nodes_text_shows_under_it(desk):
    desk.fill("Text", "{if lamp: Lit}")
    desk.settle()
    assert "no variable called “lamp”" in desk.words_in(desk.workspace.inspector)
    desk.select("end")
    assert "lamp" not in desk.words_in(desk.workspace.inspector)


def test_no_line_is_squashed_while_a_long_scene_is_built(writer):
    inner = choices("c", pick("a", if_(("turn > 1", *[line("Words")] * 30))))
    writer.open(tale({"start": passing("long"), "long": ending("end", inner)}))
    inspector, squashed = writer.workspace.inspector, []
    writer.document.selection.select(["long"])
    while len(inspector.findChildren(StepRow)) < 34:
        QApplication.processEvents()
        boxes = [box for box in inspector.findChildren(TextBox) if box.accessibleName() == "Line"]
        squashed += [box for box in boxes if box.isVisible() and box.height() < box.sizeHint().height()]
    assert squashed == []


def test_the_form_scrolls_to_each_new_line(desk):
    desk.click("Line", index=2)
    desk.type("\nOn" * 30)
    desk.qtbot.waitUntil(lambda: not QApplication.focusWidget().visibleRegion().isEmpty())
    assert desk.workspace.inspector.form.verticalScrollBar().value() > 0


def test_a_nodes_parameters_entry_offers_and_returning_choice(desk):
    desk.click("More for this node")
    desk.choose("Parameters…")
    desk.type("coins, who\n")
    desk.click("More for this node")
    desk.choose("The game can start here")
    desk.click("Also offers")
    desk.type("Talk\n")
    node = start(desk)
    assert (node.parameters, node.entry, node.offers) == (("coins", "who"), True, ("talk",))
    desk.fill("Also offers", "\n")
    desk.click("The game can start here")
    assert (start(desk).offers, start(desk).entry) == (None, None)
    desk.pick("Kind of node", "Returns to its caller")
    assert outline(desk) == ["One", [["Rich"]], "Two"]
    assert "goes back to where this node was called" in desk.words_in(desk.workspace.inspector)


def test_a_variation_wraps_the_selection_and_is_coloured(desk):
    desk.click("Line")
    desk.press("Ctrl+A", "Ctrl+Shift+A")
    desk.choose("Variation that cycles")
    desk.type("Again")
    assert outline(desk)[0] == "{cycle: One|Again}"
    runs = desk.find("Line").document().firstBlock().layout().formats()
    coloured = [(run.start, run.length) for run in runs if run.format.foreground().color() == theme.LOOP]
    assert coloured == [(0, 8), (11, 1), (17, 1)]


def test_a_finding_deep_in_a_scene_shows_there_and_is_fixed_there(writer):
    inner = if_(("coins > 1", change("lamp = true"), line("{nobody}")))
    desk = open_scene(
        writer, *[line(f"Line {number}") for number in range(30)], choices("c", pick("a", inner))
    )
    desk.select("end")
    desk.click_problem("undeclared_variable")
    assert focused() == ("Effects", "lamp = true")
    desk.press("Ctrl+.")
    desk.settle()
    assert "lamp" in desk.content[VARIABLES]
    assert "nobody" in desk.words_in(desk.find("Line", -1).parent().parent())
    desk.fill("Line", "Mended", -1)
    desk.settle()
    assert "nobody" not in desk.words_in(desk.workspace.inspector)


def test_a_long_scene_is_built_in_batches_and_a_plain_node_builds_nothing(writer):
    nodes = {"start": passing("long"), "long": passing("end", *[line("Words")] * 100), "end": ending()}
    writer.open(tale(nodes))
    inspector = writer.workspace.inspector
    assert inspector.findChildren(StepRow) == []
    writer.document.selection.select(["long"])
    assert 0 < len(inspector.findChildren(StepRow)) < 30
    writer.qtbot.waitUntil(lambda: len(inspector.findChildren(StepRow)) == 100, timeout=30_000)
    rows = set(inspector.findChildren(StepRow))
    writer.click("Line")
    writer.press("Return")
    assert len(set(inspector.findChildren(StepRow)) - rows) == 1


def test_deleting_a_node_whose_rows_are_still_being_built_is_safe(writer):
    writer.open(tale({"start": passing("long"), "long": ending("end", *[line("Words")] * 60)}))
    writer.document.selection.select(["long"])
    writer.workspace.delete_selected()
    writer.settle()
    assert "long" not in writer.content[NODES]


def test_the_focus_mode_shows_the_lines_and_takes_more(desk):
    desk.press("F11")
    assert "If coins > 1" in desk.words_in(desk.workspace.page)
    desk.click("Line", index=1)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    desk.type("Very")
    assert (outline(desk), desk.workspace.view) == (["One", [["Rich", "Very"]], "Two"], "prose")


def test_play_from_here_starts_at_the_line(desk):
    desk.click("Line", index=1)
    desk.settle()
    desk.click("Line", index=2)
    desk.step_menu("Play from here")
    desk.settle()
    assert "Two" in desk.words_in(desk.workspace.playtest)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_after_any_keys_each_field_shows_what_is_stored_and_undo_goes_back(writer, seed):
    scene = [line("One"), if_(("coins > 1", line("Rich"))), choices("c", pick("a", change("coins += 1")))]
    nodes = {"start": passing("end", *scene), "end": ending("end", *scene[::-1])}
    writer.open(tale(nodes, {"coins": number()}, **DECLARED))
    chance, before, inspector = random.Random(seed), writer.content, writer.workspace.inspector
    keys = ["Return", "Backspace", "Up", "Down", "Ctrl+Z", "Ctrl+Y", "Ctrl+Shift+R", "Ctrl+R", "X", "7"]
    keys += [f"Alt+Shift+{arrow}" for arrow in ("Up", "Down", "Left", "Right")]
    for _ in range(150):
        if rows := [row for row in inspector.findChildren(StepRow) if row.isVisible()]:
            chance.choice(rows).take_focus()
        if not rows or (roll := chance.random()) < 0.25:
            writer.add_step(chance.choice("lleicqpajrm"))
        elif roll < 0.45:
            writer.press("Ctrl+M")
            popup = QApplication.activePopupWidget()
            offered = [action for action in popup.actions() if action.isEnabled() and not action.menu()]
            action = chance.choice([action for action in offered if "Play" not in action.text()])
            popup.close()
            action.trigger()
        elif roll < 0.5:
            writer.document.commit_requested.emit()
            writer.document.selection.select([chance.choice(sorted(nodes))])
        elif isinstance(QApplication.focusWidget(), TextBox):
            writer.press(*chance.choices(keys, k=2))
        while popup := QApplication.activePopupWidget():
            popup.close()
        QTest.qWait(1)
        for field in inspector.findChildren(TextField):
            assert not field.isVisible() or field.box.text() == field.stored_text()
    writer.document.commit_requested.emit()
    while writer.document.history.canUndo():
        writer.document.undo()
    assert writer.content == before
