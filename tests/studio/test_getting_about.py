from collections import Counter

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDockWidget, QTreeView

from storyproof.kinds.story.edits.starter import starter_story
from storyproof.model.content import STRINGS
from storyproof.model.editor_state import OWN_WORDS, node_title
from storyproof.project.folder import create_project, open_project
from storyproof.project.samples import find_sample, list_samples
from storyproof.workers.spelling import find_dictionary
from storyproof_studio.widgets.text_box import TextBox


@pytest.fixture
def story(writer):
    """Start → Cellar → Attic."""
    writer.open(create_project(writer.folder / "story", starter_story("House")).path)
    writer.fill("Text", "Mara waits. [[Go down->Cellar]]")
    go_to(writer, "cell")
    writer.type("It is dark, says Mara. [[Climb->Attic]]")
    go_to(writer, "attic")
    writer.type("Marathon runners sleep here.")
    return writer


def go_to(writer, typed):
    writer.press("Ctrl+P")
    writer.type(f"{typed}\n")
    writer.settle()


def here(writer):
    return node_title(writer.content, writer.document.selection.only)


def texts(writer):
    return set(writer.content[STRINGS].values())


def test_back_and_forward_retrace_the_nodes_visited_and_keep_the_keyboard_in_the_text(story):
    story.press("Alt+Left")
    assert here(story) == "Cellar"
    story.type("!")
    assert "It is dark, says Mara.!" in texts(story)
    story.press("Alt+Left", "Alt+Right", "Alt+Right")
    assert here(story) == "Attic"
    assert not story.window.menus.actions["forward"].isEnabled()


def test_going_back_follows_a_rename_and_skips_a_deleted_node(story):
    story.fill("Node name", "Loft\n")
    story.select("cellar")
    story.press("Delete", "Alt+Left")
    assert here(story) == "Loft"
    story.press("Alt+Left")
    assert here(story) == "Start"


def test_go_to_node_forgives_a_misspelling(story):
    go_to(story, "celar")
    assert here(story) == "Cellar"


def test_keys_typed_ahead_of_going_to_a_node_all_land_where_they_were_meant(story):
    # No events are handled between these keys, as when they have queued up behind a busy moment.
    for name, words in (("cellar", " One."), ("start", " Two.")):
        story.window.menus.do("go_to")
        QTest.keyClicks(QApplication.focusWidget(), name)
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
        QTest.keyClicks(QApplication.focusWidget(), words)
    assert {"It is dark, says Mara. One.", "Mara waits. Two.", "Marathon runners sleep here."} <= texts(story)


def test_the_palette_keeps_keys_to_itself_and_gives_the_text_back_as_it_was(story):
    before, box = story.content, QApplication.focusWidget()
    story.press("Ctrl+A", "Ctrl+Shift+P", "Ctrl+D", "Tab", "Escape", "Ctrl+P")
    story.click(story.canvas, QPoint(5, 5))
    assert not story.find_all("Matches")
    assert (story.content, QApplication.focusWidget(), box.selected_span()) == (before, box, (0, 28))


def test_the_palette_runs_a_command_by_name_and_lists_only_what_can_be_done(story):
    story.press("Ctrl+Shift+P")
    story.type("step back")
    assert not [row for row in story.rows("Matches") if row.startswith("Step back")]
    story.press("Ctrl+A")
    story.type("data")
    assert story.rows("Matches")[0] == "Data | View · Ctrl+2"
    story.press("Return")
    assert story.workspace.view == "data"


def test_the_focus_mode_shows_the_prose_alone_in_a_size_that_is_remembered(story):
    def docks():
        return {each.objectName() for each in story.window.findChildren(QDockWidget) if each.isVisible()}

    before = docks()
    story.press("F11")
    assert docks() == set()
    size = QApplication.focusWidget().font().pointSizeF()
    story.press("Ctrl+=", "Ctrl+=")
    assert QApplication.focusWidget().font().pointSizeF() == pytest.approx(1.2 * size)
    assert story.settings.text_size == 120
    story.type(" [[Jump->Garden]]")
    story.click("Garden")
    story.type("Roses.")
    assert (story.workspace.view, here(story)) == ("prose", "Garden")
    assert "Roses." in texts(story)
    story.press("Escape")
    assert (story.workspace.view, docks()) == ("graph", before)


def test_the_word_count_follows_typing_and_undo(story):
    def size():
        return story.find("The size of the project").text()

    total = sum(len(text.split()) for text in story.content[STRINGS].values())
    assert size().endswith(f"{total} words · 4 here")
    story.select("cellar")
    story.fill("Text", "One two")
    assert size().endswith(f"{total - 3} words · 3 here")
    story.press("Ctrl+Z")
    assert size().endswith(f"{total} words · 6 here")


def test_replacing_is_previewed_leaves_out_what_is_unticked_and_is_one_step(story):
    before = story.content

    def replace(dialog):
        story.type("mara")
        story.click("Whole words")
        story.click("Replace with")
        story.type("Nora")
        table = story.find("Matches", cls=QTreeView)
        model = table.model()
        rows = [[model.index(row, column).data() for column in range(3)] for row in range(model.rowCount())]
        assert rows == [
            ["Cellar", "…dark, says Mara.", "…dark, says Nora."],
            ["Start", "Mara waits.", "Nora waits."],
        ]
        table.setFocus()
        story.press("Down", "Space")
        assert "1 of 2 texts" in story.words_in(dialog)
        story.click("Replace")

    story.will_do(replace)
    story.press("Ctrl+H")
    assert {"It is dark, says Nora.", "Mara waits.", "Marathon runners sleep here."} <= texts(story)
    story.press("Ctrl+Z")
    assert story.content == before


def test_a_variable_lists_where_it_is_used_and_leads_there(writer):
    writer.open(
        create_project(writer.folder / "story", open_project(find_sample("keep-warm").folder).content).path
    )
    writer.press("Ctrl+2")
    rows = writer.rows("Where it is used")
    assert {row.split(" | ")[0] for row in rows} >= {"Changes", "Reads"}
    table = writer.find("Where it is used")
    writer.click(table.viewport(), table.visualItemRect(table.topLevelItem(0)).center())
    assert writer.workspace.view == "graph"
    assert rows[0].split(" | ")[1].startswith(here(writer))
    assert rows[0].split(" | ")[2] in QApplication.focusWidget().text()


@pytest.mark.skipif(not find_dictionary("en"), reason="No English dictionary is installed")
@pytest.mark.slow
def test_a_misspelt_word_is_marked_and_can_be_mended_or_added(story, qtbot):
    def marked():
        box = story.find("Text", cls=TextBox)
        looks = box.document().firstBlock().layout().formats()
        wavy = (each for each in looks if each.format.underlineStyle().name == "WaveUnderline")
        return [box.text()[each.start : each.start + each.length] for each in wavy]

    def menu_on(index, words):
        box = story.find("Text", cls=TextBox)
        box.place_cursor(index)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), box.mapToGlobal(QPoint()))
        box.contextMenuEvent(event)
        menu = QApplication.activePopupWidget()
        qtbot.waitUntil(lambda: words in [each.text() for each in menu.actions()], timeout=60_000)
        story.choose(words)

    story.menu("Edit", "Check spelling")
    story.fill("Text", "The wndow isn’t Zorblat's, {coyns}.")
    qtbot.waitUntil(lambda: marked() == ["wndow", "Zorblat's"], timeout=60_000)
    menu_on(6, "window")
    menu_on(20, "Add “Zorblat's” to this project's words")
    assert "The window isn’t Zorblat's, {coyns}." in texts(story)
    assert marked() == []
    story.press("Ctrl+S")
    assert list(open_project(story.folder / "story").content[OWN_WORDS]) == ["zorblat's"]


@pytest.mark.parametrize("kind", sorted({each.kind for each in list_samples()}))
@pytest.mark.slow
def test_no_key_has_two_meanings_in_any_view(writer, kind):
    writer.window.files.open_sample(next(each for each in list_samples() if each.kind == kind))
    for view in writer.workspace.views:
        writer.workspace.show_view(view)
        actions = [each for each in writer.window.findChildren(QAction) if each.isEnabled()]
        keys = Counter(key.toString() for each in actions for key in each.shortcuts())
        assert [key for key, count in keys.items() if count > 1] == [], view
