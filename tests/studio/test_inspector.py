import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from storyproof.kinds.story.schema import CAST, NODES
from storyproof.model.content import STRINGS
from tests.support.slow import slow_case
from tests.support.stories import END, SHOWN, go, number, one_of, scene, story


@pytest.fixture
def desk(writer):
    nodes = {"start": scene(go("go", "end", show="not visited.end")), "end": END}
    writer.open(story(nodes, {"coins": number(**SHOWN), "mood": one_of("calm", "wary", **SHOWN)}))
    return writer


def choice(desk, index=0):
    return desk.content[NODES]["start"].choices[index]


def test_a_run_of_typing_is_one_step_of_the_one_history(desk):
    before = desk.content
    desk.click("Text")
    desk.press("Ctrl+End")
    desk.type(" and\u00a0more 🎲\nmore")
    desk.click("Choice")
    desk.press("End")
    desk.type("!")
    assert desk.content[STRINGS]["start"] == "Text of start and\u00a0more 🎲\nmore"
    desk.press("Ctrl+Z", "Ctrl+Z")
    assert (desk.content, desk.find("Text").text()) == (before, "Text of start")
    assert not desk.window.isWindowModified()
    desk.press("Ctrl+Y")
    assert desk.find("Text").text().endswith("more")


def test_typing_in_the_middle_keeps_the_cursor(desk):
    desk.fill("Text", "🎲 ad")
    desk.press("Left")
    desk.type("b")
    desk.settle()
    desk.type("[[On->end]]c")
    assert desk.content[STRINGS]["start"] == "🎲 abOncd"
    assert choice(desk, 1).goto == "end"


def test_brackets_that_came_with_the_text_stay(writer):
    writer.open(story(strings={"start": "See [[the appendix]]"}))
    writer.click("Text")
    writer.type("x")
    writer.click("Choice")
    assert len(writer.content[NODES]) == 2


def test_a_condition_shows_its_error_at_the_spot_and_keeps_what_was_typed(desk):
    desk.fill("Show if", "coins >= 3 and and")
    box = desk.find("Show if")
    assert [mark.cursor.selectionStart() for mark in box.extraSelections()] == [15]
    assert "Expected the name of a variable here" in desk.words_in(desk.workspace.inspector)
    desk.select("end")
    desk.select("start")
    assert desk.find("Show if").text() == "coins >= 3 and and"
    desk.fill("Show if", "mood == angry")
    assert [mark.cursor.selectedText() for mark in box.extraSelections()] == ["angry"]
    assert desk.problems() == ["invalid_condition"]


def test_completion(desk):
    desk.fill("Show if", "mo")
    desk.press("Tab")
    desk.type(" == ")
    desk.press("Down", "Down", "Return")
    assert (choice(desk).show_when.field, choice(desk).show_when.value) == ("var.mood", "wary")
    desk.fill("Text", "{c")
    desk.press("Tab")
    assert desk.content[STRINGS]["start"] == "{coins}"


def test_renaming_a_node_follows_every_use_and_undoes_in_one_step(desk):
    before = desk.content
    desk.select("end")
    desk.press("F2")
    desk.type("The Cellar")
    desk.select("start")
    assert (choice(desk).goto, desk.find("Target").text()) == ("the_cellar", "The Cellar")
    assert desk.find("Show if").text() == "not visited.the_cellar"
    desk.press("Ctrl+Z")
    assert desk.content == before


def test_a_name_that_is_taken_is_refused_in_place(desk):
    desk.press("F2")
    desk.type("End\n")
    assert "already a node called “End”" in desk.words_in(desk.workspace.inspector)
    desk.press("Escape")
    assert desk.find("Node name").text() == "Start"


def test_a_half_typed_name_is_saved_too(desk):
    desk.press("F2")
    desk.type("Hall")
    desk.press("Ctrl+S")
    assert '"startNodeId": "hall"' in (desk.folder / "story.json").read_text()


def test_a_new_speaker_joins_the_cast(desk):
    desk.click("Passage")
    desk.type("Halt!")
    desk.click("Speaker")
    desk.type("The Troll\n")
    assert desk.content[NODES]["start"].passages[0].speaker == "the_troll"
    assert list(desk.content[CAST]) == ["the_troll"]


def test_the_menu_of_a_choice(desk):
    desk.click("Add choice")
    desk.type("Wait")
    desk.press("Tab")
    desk.type("Attic\n")
    for words in ("Only once", "Move up"):
        menu = desk.find("More for this choice", 1).menu()
        menu.popup(desk.window.pos())
        menu.setActiveAction(next(action for action in menu.actions() if action.text() == words))
        QTest.keyClick(menu, Qt.Key.Key_Return)
    assert (choice(desk).goto, choice(desk).once) == ("attic", True)


@pytest.mark.parametrize("kind", ["Goes straight on", "Chance decides", "Conditions decide"])
@pytest.mark.slow
def test_each_kind_has_its_form(desk, kind):
    desk.pick("Kind of node", kind)
    desk.click("Effects")
    desk.type("coins += 2")
    desk.press("F5")
    desk.settle()
    assert desk.document.playtest.run.state.inner.variables["coins"] == 2


def test_a_shared_text_says_so_and_can_be_separated(writer):
    writer.open(story({"start": scene(go("go", "end")), "end": END | {"textKey": "start"}}))
    writer.click("Shared with 1 other place. Separate it")
    writer.fill("Text", "Mine")
    assert writer.content[STRINGS]["start"] == "Text of start"


def test_a_suggestion_can_be_clicked_and_leaves_the_keyboard_where_it_belongs(desk):
    desk.fill("Show if", "co")
    suggestions = desk.find("Suggestions")
    desk.click(suggestions.viewport(), suggestions.visualItemRect(suggestions.item(0)).center())
    desk.type(" > 1 ")
    assert desk.find("Show if").text() == "coins > 1 "
    desk.select("end")
    assert (desk.find_all("Suggestions"), desk.window.focusWidget()) == ([], desk.canvas)


@pytest.mark.parametrize(
    ("typed", "text", "labels"),
    [
        ("Try the [[back door]] or wait", "Try the back door or wait", ["back door"]),
        slow_case("Try [[the door->end]].", "Try the door.", ["the door"]),
        slow_case("[[Anna|end]] waves.", "Anna waves.", ["Anna"]),
        ("Dusk.\n\n[[Left->end]] or [[right->end]]?", "Dusk.\n\nLeft or right?", ["Left", "right"]),
        slow_case("Dusk. [[Old->end]] [[Anna->end]] waves.", "Dusk. Old Anna waves.", ["Old", "Anna"]),
        slow_case("Dusk. [[Run->end]]!", "Dusk. Run!", ["Run"]),
        ("Dusk. [[Left->end]] [[Right->end]]", "Dusk.", ["Left", "Right"]),
        ("Dusk.\n[[Left->end]]\n[[Right->end]]\nNight falls.", "Dusk.\nNight falls.", ["Left", "Right"]),
    ],
)
def test_a_link_in_a_sentence_keeps_its_words(desk, typed, text, labels):
    desk.fill("Text", typed)
    assert desk.content[STRINGS]["start"] == desk.find("Text").text() == text
    assert [
        desk.content[STRINGS][each.label_key] for each in desk.content[NODES]["start"].choices[1:]
    ] == labels


def test_pasted_links_keep_their_words_and_the_cursor(desk):
    desk.fill("Text", "")
    QApplication.clipboard().setText("[[Anna->end]] tries the [[back door]] and")
    desk.press("Ctrl+V")
    desk.type(" waits.")
    assert desk.content[STRINGS]["start"] == "Anna tries the back door and waits."


def test_the_words_of_a_choice_do_not_come_back_once_the_text_is_left(desk):
    desk.fill("Text", "Dusk. [[Left->end]]")
    desk.click("Choice")
    desk.click("Text")
    desk.press("Ctrl+End")
    desk.type(" Night falls.")
    assert desk.content[STRINGS]["start"] == "Dusk. Night falls."


def test_a_link_left_in_the_text_can_still_become_a_choice(desk):
    desk.select("end")
    desk.fill("Text", "Over. [[Again->start]]")
    desk.click("Turn the [[links]] into choices")
    assert (desk.content[STRINGS]["end"], desk.content[NODES]["end"].choices[0].goto) == ("Over.", "start")


def test_the_status_bar_tells_of_what_an_edit_did_unasked(desk):
    desk.fill("Target", "Endd\n")
    assert desk.window.status.currentMessage() == "“Endd” is a new node. Did you mean “End”?"
    desk.pick("Kind of node", "Ending")
    assert "removed 1 link" in desk.window.status.currentMessage()
