"""Translating variations, conditional words and phrases in the real window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from storyproof.packs.schema import PACKS
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.text_box import TextBox
from tests.support.packs import entry_of, inn, polish, project_with


@pytest.fixture
def translating(writer, tmp_path):
    def translating(key, strings=(), **fields):
        writer.open(project_with(tmp_path / "inn", inn(), polish(strings, **fields)))
        writer.press("Ctrl+3")
        writer.go_to_line(key)
        return writer

    return translating


def editor(it):
    return it.workspace.strings.line


def fields(it):
    return [(box.accessibleName(), box.text()) for box in editor(it).target.boxes]


def stored(it):
    return entry_of(it.content, it.view_state.key, "pl").text


def advice(it):
    return [problem.code for problem in editor(it).advice.problems]


def choose_inside(it, submenu, words):
    it.press("Ctrl+J")
    menu = QApplication.activePopupWidget()
    menu.setActiveAction(next(action for action in menu.actions() if action.text() == submenu))
    it.qtbot.waitUntil(lambda: QApplication.activePopupWidget() is not menu)
    it.choose(words)


def test_a_box_for_each_option_which_can_be_added_removed_and_undone(translating):
    it = translating("knock")
    assert [box.placeholderText() for box in editor(it).target.boxes] == [
        "It knocks ",
        "once",
        "twice",
        "feebly",
        ".",
    ]
    it.type("Puka \traz\tdwa\tcicho\t.")
    assert (stored(it), advice(it)) == ("Puka {cycle: raz|dwa|cicho}.", [])
    it.click("Add an option")
    it.type("znowu")
    it.click("Remove option 2")
    it.pick("How it varies", "In order, then the last")
    assert stored(it) == "Puka {order: raz|cicho|znowu}."
    preview = editor(it).advice.preview.text()
    assert all(words in preview for words in ("Puka raz.", "Puka cicho.", "time 3", "Puka znowu."))
    it.click("Make it plain text")
    assert (fields(it), advice(it)) == ([("Translation", "Puka raz.")], ["variation_lost"])
    it.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert stored(it) == "Puka {cycle: raz|dwa|cicho|znowu}."
    assert (it.find("How it varies").currentText(), len(fields(it))) == ("Round and round", 6)


def test_conditional_words_where_the_source_has_none(translating):
    it = translating("inn")
    it.type("Gospoda pusta")
    for _ in "pusta":
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    it.press("Ctrl+J")
    it.choose("Add conditional words")
    assert fields(it) == [("Before", "Gospoda "), ("If so", "pusta"), ("If not", ""), ("After", "")]
    assert editor(it).advice.problems[0].is_error
    it.type("coins > 2")
    it.click("If not")
    it.type("pełna\t.")
    assert (stored(it), advice(it)) == ("Gospoda {if coins > 2: pusta|pełna}.", [])
    assert "unless coins &gt; 2" in editor(it).advice.preview.text()


def test_forms_by_a_hidden_variable(translating):
    it = translating("inn", {"inn": "Wszedł."})
    choose_inside(it, "By a hidden variable", "A form for each value of hero")
    assert (stored(it), advice(it)) == ("{hero, select, felix {Wszedł.} pia {Wszedł.}}", [])


def test_forms_for_selected_words_keep_the_boxes_of_a_variation(translating):
    it = translating("knock", {"knock": "Pukał {cycle: raz|dwa}."})
    box = it.find("Before")
    it.click(box)
    it.press("Ctrl+A")
    choose_inside(it, "By a hidden variable", "A form for each value of hero")
    it.click("hero: pia")
    it.press("Ctrl+A")
    it.type("Pukała ")
    assert stored(it) == "{hero, select, felix {Pukał } pia {Pukała }}{cycle: raz|dwa}."
    assert ("Option 2", "dwa") in fields(it)


def test_a_phrase_of_the_packs_own(translating):
    def name_it(name):
        def fill(_):
            it.click(it.find("Name", cls=QLineEdit))
            it.press("Ctrl+A")
            it.type(f"{name}\t")
            it.type("{hero, select, felix {mu} other {jej}}" if name == "lamp" else "")
            if name == "lamp":
                it.will_do(name_it("jej"))
            it.click("OK")

        return fill

    it = translating("inn")
    it.will_do(name_it("lamp"))
    choose_inside(it, "Insert a phrase", "This pack's own phrases…")
    assert "is taken" in it.dialogs_read[-1] and list(it.content[PACKS]["pl"].phrases) == ["jej"]
    # With no window manager, nothing gives the keyboard back after a dialog that a menu opened.
    it.window.activateWindow()
    it.click("Translation")
    it.type("Daj ")
    choose_inside(it, "Insert a phrase", "jej: “jej”")
    it.type(".")
    preview = editor(it).advice.preview.text()
    assert (stored(it), advice(it)) == ("Daj {jej}.", []) and "Daj mu." in preview and "Daj jej." in preview


def test_syntax_is_highlighted_over_several_lines(translating):
    it = translating("inn", {"inn": "A {if lamp: b\nc|d} e|f"})
    it.press("Ctrl+J")
    it.choose("Edit as one text")
    block, painted = it.find("Translation", cls=TextBox).document().begin(), []
    while block.isValid():
        looks = (look for look in block.layout().formats() if look.format.foreground().color() == theme.LOOP)
        painted += [block.text()[look.start : look.start + look.length] for look in looks]
        block = block.next()
    assert painted == ["{if lamp: ", "|", "}"]
