import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QTabBar,
    QTabWidget,
    QWidget,
)

from storyproof.kinds.story.edits.chapters import add_chapter, set_label
from storyproof.kinds.story.edits.unwritten import next_unwritten
from storyproof.kinds.story.schema import NODES, VARIABLES
from storyproof.model.content import STRINGS
from storyproof.model.editor_state import CHAPTERS, NOTES
from storyproof.project.samples import list_samples
from storyproof_studio.kinds.story.graph.drawing import Drawing


@pytest.fixture
def fresh(writer):
    writer.will_answer("Start writing", "Salt")
    writer.press("Ctrl+N")
    writer.settle()
    writer.type("A fork. [[Left->Ferry]] [[Right->Ford]]")
    return writer


def text_of(writer, node_id):
    return writer.content[STRINGS][writer.content[NODES][node_id].text_key]


def keyboard():
    return QApplication.focusWidget().accessibleName()


def test_the_first_words_replace_those_that_a_new_story_comes_with(fresh):
    assert text_of(fresh, "start") == "A fork."


@pytest.mark.parametrize("view", ["graph", "prose"])
def test_one_key_leads_through_every_unwritten_scene(fresh, view):
    fresh.press(*["F11"] * (view == "prose"))
    for words in ("Boat. [[On->Town]]", "Roofs.", "Mud."):
        fresh.press("Ctrl+Return")
        fresh.type(words)
    assert [text_of(fresh, each) for each in ("ferry", "town", "ford")] == ["Boat.", "Roofs.", "Mud."]
    fresh.press("Ctrl+Return")
    assert (fresh.window.status.currentMessage(), fresh.workspace.view) == ("Every scene has its text.", view)


def test_skipping_comes_round_to_every_unwritten_scene_even_one_with_no_way_in(fresh):
    fresh.press("Ctrl+Shift+N")
    here, seen = None, []
    for _ in range(4):
        seen.append(here := next_unwritten(fresh.content, here))
    assert seen == ["ferry", "ford", fresh.document.selection.only, "ferry"]


def test_a_gate_an_effect_and_their_variable_need_no_mouse(fresh):
    fresh.press("Ctrl+R")
    fresh.type("coins >= 3")
    fresh.press("Ctrl+.")
    fresh.qtbot.waitUntil(lambda: "coins" in fresh.content[VARIABLES], timeout=30_000)
    fresh.click("Choice", index=1)
    fresh.press("Ctrl+Shift+F")
    fresh.type("coins += 1")
    fresh.press("Ctrl+Shift+R")
    fresh.type("turn < 9")
    choices = fresh.content[NODES]["start"].choices
    filled = [(bool(each.requirements), bool(each.effects), bool(each.show_when)) for each in choices]
    assert filled == [(False, False, False), (False, True, True), (True, False, False)]
    fresh.press("Escape")
    assert keyboard() == "Text"
    fresh.press("Escape")
    assert fresh.canvas.hasFocus()


def test_the_fix_key_declares_every_value_and_never_swaps_one_for_its_like(fresh):
    for index, value in enumerate(("female", "neither")):
        fresh.click("Choice", index=index)
        fresh.press("Ctrl+Shift+F")
        fresh.type(f"gender = {value}")
    fresh.press("Ctrl+.")
    fresh.qtbot.waitUntil(lambda: "gender" in fresh.content[VARIABLES], timeout=30_000)
    assert fresh.content[VARIABLES]["gender"].values == ("unset", "female", "neither")
    fresh.click("Choice", index=2)
    fresh.press("Ctrl+Shift+F")
    fresh.type("gender = male")
    before = fresh.content
    fresh.press("Ctrl+.")
    fresh.qtbot.waitUntil(lambda: fresh.content is not before, timeout=30_000)
    assert fresh.content[NODES] == before[NODES] and "male" in fresh.content[VARIABLES]["gender"].values


def test_the_fix_key_leaves_a_near_match_to_the_writer(fresh):
    fresh.press("Ctrl+R")
    fresh.type("visited.fort")
    before = fresh.content
    fresh.press("Ctrl+.")
    fresh.qtbot.waitUntil(
        lambda: "Did you mean “ford”?" in fresh.window.status.currentMessage(), timeout=30_000
    )
    assert fresh.content is before


def test_a_fix_that_waited_for_the_checks_is_dropped_if_the_typing_went_on(fresh):
    fresh.press("Ctrl+R")
    fresh.type("coin")
    fresh.window.menus.do("fix_here")
    fresh.type("s > 1")
    fresh.settle()
    assert not fresh.content[VARIABLES]


def test_one_key_makes_an_ending_then_a_win_then_a_loss(fresh):
    fresh.press("Ctrl+Return")
    for outcome in ("neutral", "win", "loss", "neutral"):
        fresh.press("Ctrl+E")
        assert (fresh.content[NODES]["ferry"].outcome, keyboard()) == (outcome, "Text")
    fresh.press("Ctrl+R")
    assert "has no choice" in fresh.window.status.currentMessage()
    fresh.press("Ctrl+Shift+F")
    assert keyboard() == "On entry"
    fresh.press("Alt+Left", "Ctrl+E")
    assert fresh.window.status.currentMessage() == "That removed 3 links. Undo brings them back."


def test_the_keyboard_goes_to_the_view_that_is_asked_for(fresh):
    fresh.settle()
    fresh.press("Ctrl+2")
    assert fresh.workspace.data.isAncestorOf(QApplication.focusWidget())
    fresh.press("Ctrl+1")
    assert fresh.canvas.hasFocus()
    fresh.press("Ctrl+4", "Return")
    assert fresh.document.selection.only == "ferry"


def test_replacing_covers_notes_and_chapters_and_leads_to_them(fresh):
    edit = fresh.document.edit
    edit("Chapter", add_chapter, ["ford"])
    places = CHAPTERS.place("ford", "title"), CHAPTERS.place("ford", "note"), NOTES.place("ferry", "note")
    for place in places:
        edit("Label", set_label, place, "Ask Mara")
    for downs, name, chapter in ((0, "Chapter name", "ford"), (2, "Note", None), (1, "Note", "ford")):

        def go(_, downs=downs):
            fresh.type("Mara")
            fresh.find("Matches").setFocus()
            fresh.press(*["Down"] * downs)
            fresh.click("Go there")

        fresh.will_do(go)
        fresh.press("Ctrl+H")
        fresh.settle()
        assert (keyboard(), QApplication.focusWidget().text()) == (name, "Ask Mara")
        assert fresh.document.selection.chapter == chapter
    fresh.will_answer("Replace", "Ask Mara", "")
    fresh.will_answer("OK")
    fresh.press("Ctrl+H")
    assert "the chapter “Ask Mara” would be left with no name" in fresh.dialogs_read[-1]
    fresh.will_answer("Replace", "Mara", "Nora")
    fresh.press("Ctrl+H")
    assert [fresh.content.at(place) for place in places] == ["Ask Nora"] * 3


@pytest.mark.slow
def test_snapping_is_remembered(fresh):
    fresh.menu("Organise", "Snapping on or off")
    fresh.document.history.setClean()
    fresh.will_answer("Start writing", "Another")
    fresh.press("Ctrl+N")
    assert fresh.settings.snaps and fresh.canvas.snaps and fresh.workspace.graph.snap.isChecked()


def test_another_project_does_not_widen_a_small_window(fresh):
    fresh.window.resize(1100, 720)
    fresh.document.history.setClean()
    fresh.will_answer("Start writing", "Another")
    fresh.press("Ctrl+N")
    fresh.settle()
    assert fresh.window.width() == 1100


def test_opening_leaves_no_tabs_of_the_last_layout_showing(fresh):
    fresh.document.history.setClean()
    fresh.window.files.open_sample(next(each for each in list_samples() if each.kind == "story-graph"))
    bars = fresh.window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly)
    assert sum(each.isVisible() for each in bars) == 2


def test_a_png_is_drawn_beside_the_window(fresh, monkeypatch):
    on_screen = fresh.canvas.drawing
    threads, paint = set(), Drawing.paint

    def watched(drawing, *rest):
        if drawing is not on_screen:
            threads.add(threading.current_thread())
        paint(drawing, *rest)

    monkeypatch.setattr(Drawing, "paint", watched)
    fresh.will_pick_file(fresh.folder / "graph.png")
    fresh.menu("Organise", "Export the graph as a picture…")
    assert threads and threading.main_thread() not in threads
    assert not QImage(str(fresh.folder / "graph.png")).isNull()


def test_the_script_has_a_command_of_its_own(fresh):
    fresh.will_pick_file(fresh.folder / "proof")
    fresh.menu("File", "Export a script for proofreading…")
    assert (fresh.folder / "proof.docx").read_bytes().startswith(b"PK")


@pytest.mark.parametrize("kind", sorted({each.kind for each in list_samples()}))
@pytest.mark.slow
def test_the_quick_reference_fits_a_small_screen(writer, kind):
    writer.window.files.open_sample(next(each for each in list_samples() if each.kind == kind))

    def measure(dialog):
        # Less a title bar and a task bar.
        assert dialog.height() <= 768 - 70 and dialog.width() <= 1024
        assert ("Ctrl+Shift+G" in writer.dialogs_read[-1]) == (kind == "story-graph")
        writer.click("Close")

    writer.will_do(measure)
    writer.press("F1")


@pytest.mark.parametrize("kind", sorted({each.kind for each in list_samples()}))
@pytest.mark.slow
def test_whatever_takes_the_keyboard_has_a_name(writer, kind):
    writer.window.files.open_sample(next(each for each in list_samples() if each.kind == kind))
    for view in writer.workspace.views:
        writer.workspace.show_view(view)
    for tabs in writer.window.findChildren(QTabWidget):
        for index in range(tabs.count()):
            tabs.setCurrentIndex(index)

    def is_nameless(widget):
        is_stop = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        # A tab is read out by its own words, and a part by those of its whole.
        is_part = isinstance(widget, QTabBar) or isinstance(widget.parent(), QComboBox | QAbstractSpinBox)
        if not is_stop or is_part or widget.window() is not writer.window:
            return False
        return not (widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()))

    nameless = filter(is_nameless, writer.window.findChildren(QWidget))
    assert [f"{type(each).__name__} in {type(each.parent()).__name__}" for each in nameless] == []
