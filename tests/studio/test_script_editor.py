"""The script editor, through the real window."""

import random

import pytest
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QIcon
from PySide6.QtTest import QTest

from benchmarks.stories import long_story
from storyproof.kinds.story.schema import CAST, NODES, VARIABLES
from storyproof.kinds.story.script.printing import ScriptPrinter
from storyproof.model.content import STRINGS
from storyproof.model.editor_state import LINE_NOTES, POSITIONS
from storyproof.project.folder import open_project
from storyproof.workers.spelling import find_dictionary
from storyproof_studio.kinds.story.outline.model import OutlineModel
from storyproof_studio.kinds.story.script.backdrop import arrow_rect, is_lit
from storyproof_studio.widgets import theme
from tests.support.scenes import ending, if_, line, menu, tale, way
from tests.support.stories import flag


@pytest.fixture
def desk(scriptwriter):
    steps = [line("One.", "okoro"), line("Two.", "okoro"), if_(("lamp", line("It is lit.")))]
    nodes = {"hall": menu(way("leave", "street"), steps=steps, text="Rain."), "street": ending(text="Out.")}
    scriptwriter.open(tale(nodes, {"lamp": flag()}, cast=["okoro"]))
    scriptwriter.press("Return")
    return scriptwriter


def row_with(desk, words):
    return next(row for row in desk.editor.buffer.rows if words in row.text)


def stored(desk, node_id="hall"):
    return [printed.text for printed in ScriptPrinter(desk.content).lines(node_id)]


def test_the_script_and_the_forms_show_one_document_with_one_history(desk):
    shown = desk.script()
    desk.type(" More.")
    desk.click("Details")
    assert desk.find("Text").text() == "Rain. More."
    desk.fill("Text", "Snow.")
    desk.press("F3")
    assert desk.script() == shown.replace("Rain.", "Snow.")
    desk.press("Ctrl+Z", "Ctrl+Z")
    assert desk.script() == shown


def test_a_half_typed_line_is_saved_and_is_not_rewritten(desk, tmp_path):
    desk.type("\n@if lamp  and")
    assert desk.notice() and desk.editor.row.findings[0].severity == "error"
    desk.press("Ctrl+S")
    assert "@if lamp  and" in desk.script()
    reopened = open_project(tmp_path / "story.json").content
    assert "@if lamp  and" in [printed.text for printed in ScriptPrinter(reopened).lines("hall")]


def test_a_name_that_is_nearly_a_characters_asks_and_a_new_one_can_be_taken_back(desk):
    desk.type("\nOkorro: Hm.\n")
    assert list(desk.content[CAST]) == ["okoro"]
    assert "Did you mean “Okoro”?" in desk.notice()
    desk.click("Use “Okoro”")
    assert desk.content[NODES]["hall"].steps[0].speaker == "okoro"
    desk.type("Warning: wet paint.\n")
    assert "Added “Warning” to the cast." in desk.notice()
    desk.click("That is not a speaker")
    assert list(desk.content[CAST]) == ["okoro"]
    assert "Warning: wet paint." in desk.content[STRINGS].values()


def test_findings_offer_their_fixes_and_a_new_title_becomes_a_node(desk):
    desk.type("\n~ coins += 1")
    assert "no variable called “coins”" in desk.notice()
    desk.click("Declare “coins”")
    assert "coins" in desk.content[VARIABLES]
    desk.click_line("=> Street")
    desk.type("\n-> Climb => The old roof")
    desk.settle()
    desk.click("Create “The old roof”")
    assert desk.content[NODES]["hall"].choices[1].goto == "the_old_roof"
    desk.press("Alt+Return")
    desk.type("Slates.")
    assert desk.script() == "== The old roof\nSlates."
    desk.press("Alt+Left")
    assert desk.editor.row.text == "-> Climb => The old roof"


def test_a_link_typed_in_prose_becomes_a_choice_when_the_line_is_finished(desk):
    before = desk.content
    desk.press("Ctrl+5")
    desk.click_line("Two.")
    desk.type("\nImre: Try the [[back door->The yard]] or wait.\n[[Run|street]] [if lamp]")
    assert len(desk.content[NODES]["hall"].choices) == 2
    desk.type("\nStill here.")
    desk.settle()
    assert stored(desk)[4:6] == ["Imre: Try the back door or wait.", "Still here."]
    assert stored(desk)[-2:] == ["-> back door => The yard", "-> Run [if lamp] => Street"]
    assert [choice.goto for choice in desk.content[NODES]["hall"].choices] == ["street", "the_yard", "street"]
    assert "== The yard" in desk.script() and "[[" not in desk.script()
    while desk.document.history.canUndo():
        desk.press("Ctrl+Z")
    assert desk.content == before


def test_a_typed_link_stays_in_its_indent_and_exact_words_keep_their_brackets(desk):
    desk.type('\n\\"A [[sign]]."')
    desk.click_line("It is lit.")
    desk.type("\n[[Street]]")
    desk.press("Ctrl+S")
    assert "    It is lit.\n    -> Street => Street\n-> leave" in desk.script()
    assert "A [[sign]]." in desk.content[STRINGS].values() and len(desk.content[NODES]) == 2


def test_pasted_links_find_pasted_headings_and_a_jump_stays_as_a_choice(desk):
    desk.click_line("=> Street")
    QGuiApplication.clipboard().setText("== Attic\nDust. [[Down->Cellar]]\n@go Street\n== Cellar\nDamp.")
    desk.press("Return", "Ctrl+V")
    QGuiApplication.clipboard().clear()
    assert sorted(desk.content[NODES]) == ["attic", "cellar", "hall", "street"]
    assert stored(desk, "attic") == ["== Attic", "Dust.", "-> Continue => Street", "-> Down => Cellar"]


def test_ten_characters_have_ten_colours(scriptwriter):
    cast = ["hobday", "pellow", *"abcdefgh"]
    scriptwriter.open(tale({"hall": ending(steps=[line("Hm.", name) for name in cast])}, cast=cast))
    scriptwriter.press("Ctrl+5")
    editor = scriptwriter.editor
    spoken = [index for index, row in enumerate(editor.buffer.rows) if "Hm." in row.text]
    cues = [editor.blocks.block(index).layout().formats() for index in spoken]
    written = [runs[0].format.foreground().color().name() for runs in cues]
    on_card = scriptwriter.canvas.drawing.face("hall").speakers
    assert len(set(written)) == 10
    assert written == [theme.SPEAKERS[speaker.shade].name() for speaker in on_card]


def test_a_keystroke_in_logic_neither_sorts_the_findings_nor_paints_the_outline(desk, monkeypatch):
    desk.type("\n~ lamp = tru")
    desk.settle()
    QTest.qWait(20)
    findings, painted = desk.document.proving.findings(), []
    monkeypatch.setattr(OutlineModel, "icon", lambda _, row: painted.append(row) or QIcon())
    desk.type("e")
    assert desk.document.proving.findings() is findings
    QTest.qWait(20)
    assert not painted
    desk.settle()
    assert desk.document.proving.findings() != findings
    desk.type("\n@end")
    desk.qtbot.waitUntil(lambda: bool(painted))


def test_a_cut_line_keeps_its_key_and_a_copy_gets_its_own(desk):
    key = row_with(desk, "One.").mark.key
    desk.click_line("One.")
    desk.press("Home", "Shift+Down", "Ctrl+X", "Down", "Home", "Ctrl+V")
    assert [row.text for row in desk.editor.buffer.rows[2:5]] == ["Okoro: Two.", "Okoro: One.", "@if lamp"]
    assert desk.content[NODES]["hall"].steps[1].text_key == key
    desk.press("Up", "Shift+Down", "Ctrl+C", "Left", "Ctrl+V")
    keys = [step.text_key for step in desk.content[NODES]["hall"].steps[:3]]
    assert keys[2] == key and len(set(keys)) == 3


def test_a_split_line_keeps_its_key_in_its_first_half(desk):
    key = row_with(desk, "Two.").mark.key
    desk.click_line("Two.")
    desk.press("Left", "Left", "Return")
    assert desk.content[STRINGS][key] == "Tw"
    desk.press("Backspace", "Shift+Return")
    assert desk.content[STRINGS][key] == "Tw\no."


def test_lines_that_are_joined_and_split_again_have_their_own_keys(desk):
    before = desk.content
    desk.click_line("Two.")
    desk.press("Home", "Backspace")
    assert desk.editor.row.text == "Okoro: One.Okoro: Two."
    desk.press("Return", "Down")
    assert desk.content == before


def test_a_line_that_is_split_after_its_speaker_keeps_its_key_with_its_words(desk):
    key = row_with(desk, "Two.").mark.key
    desk.click_line("Two.")
    desk.press(*["Left"] * 4, "Return")
    assert desk.editor.row.text == desk.content[STRINGS][key] == "Two."
    desk.press("Backspace")
    assert desk.editor.row.text == "Okoro: Two." and desk.content[STRINGS][key] == "Two."


def test_typing_never_removes_a_heading_and_a_new_one_makes_a_node(desk):
    desk.press("Ctrl+5", "Ctrl+A", "Delete")
    assert desk.script() == "== Hall\n\n== Street"
    desk.press("Ctrl+Z")
    desk.click_line("== Street")
    desk.press(*["Backspace"] * 12)
    assert sorted(desk.content[NODES]) == ["hall", "street"]
    desk.type("Quay")
    desk.click_line("@end")
    assert sorted(desk.content[NODES]) == ["hall", "quay"]
    assert "=> Quay\n== Quay" in desk.script()
    desk.type("\n== Attic\nDust.")
    assert stored(desk, "attic") == ["== Attic", "Dust."]
    assert "attic" in desk.content[POSITIONS] and desk.document.selection.only == "attic"


def test_a_line_that_no_player_reads_is_grey_with_its_reason_and_can_be_folded_away(desk):
    desk.settle(proved=True)
    desk.click_line("It is lit.")
    assert "lamp" in desk.editor.row.unread and "never" in desk.notice()
    assert not row_with(desk, "Two.").unread
    desk.press("Ctrl+;", "Down")
    assert "=> Street" in desk.editor.row.text
    desk.click(desk.editor.viewport(), arrow_rect(desk.editor, desk.editor.blocks, 4).center())
    desk.press("Up")
    assert desk.editor.row.text == "It is lit."


def test_playing_from_the_cursor_lights_the_lines_that_are_read(desk):
    desk.press("Ctrl+5")
    desk.click_line("Two.")
    editor = desk.editor
    desk.press("F6")
    desk.settle()
    assert [row.text for row in editor.buffer.rows if is_lit(row, editor.lit[-1:])] == ["Okoro: Two."]


def test_variables_are_suggested_when_the_typing_pauses(desk):
    desk.type("\nHm. [if la")
    desk.qtbot.waitUntil(lambda: bool(desk.find_all("Suggestions")))
    desk.type("\t]")
    assert desk.editor.row.text == "Hm. [if lamp]"


@pytest.mark.skipif(not find_dictionary("en"), reason="No English dictionary")
@pytest.mark.slow
def test_a_misspelt_word_is_underlined(desk):
    desk.document.speller.switch(True)
    desk.type("\nOkoro: A mistaek.")
    editor = desk.editor

    def wavy(index):
        block = editor.blocks.block(index)
        ranges = [
            run for run in block.layout().formats() if run.format.underlineStyle().name == "WaveUnderline"
        ]
        return [block.text()[run.start : run.start + run.length] for run in ranges]

    desk.qtbot.waitUntil(lambda: wavy(2) == ["mistaek"], timeout=15_000)


def test_a_comment_is_listed_and_resolved(desk):
    desk.click_line("One.")
    key = desk.editor.row.mark.key
    desk.press("Ctrl+/")
    desk.type("Too abrupt?")
    desk.click("Resolve")
    assert [(note.text, note.resolved) for note in desk.content[LINE_NOTES][key].comments] == [
        ("Too abrupt?", True)
    ]
    desk.click_line("Rain.")
    desk.menu("Write", "List the comments…")
    assert desk.rows("Matches") == ["Too abrupt? | Hall · resolved"]
    desk.press("Return")
    assert desk.editor.row.text == "Okoro: One."


def test_pasted_rich_text_keeps_italic_and_bold(desk):
    data = QMimeData()
    data.setHtml("<p><b>Imre:</b> It was <i>not </i>me.</p><p>A <b>loud</b> &lt;knock&gt;.</p>")
    QGuiApplication.clipboard().setMimeData(data)
    desk.press("Return", "Ctrl+V")
    QGuiApplication.clipboard().clear()
    assert stored(desk)[2:4] == ["Imre: It was *not* me.", "A **loud** <knock>."]
    assert "imre" in desk.content[CAST]


def test_the_write_menu_and_the_focus_mode_work_on_the_script(desk):
    desk.press("F11", "Ctrl+R")
    desk.type("lamp: Too dark.")
    assert stored(desk)[-1].endswith("[needs lamp: Too dark.] => Street")
    desk.click_line("One.")
    desk.press("Alt+Shift+Down", "Alt+Shift+Down")
    assert stored(desk)[2:6] == ["Okoro: Two.", "@if lamp", "It is lit.", "Okoro: One."]


def test_a_long_story_is_printed_around_what_is_in_view(scriptwriter):
    scriptwriter.open(long_story(300))
    scriptwriter.press("Ctrl+5")
    editor = scriptwriter.editor
    first = set(editor.buffer.sections())
    assert len(first) < 40
    editor.verticalScrollBar().setValue(editor.verticalScrollBar().maximum())
    scriptwriter.qtbot.waitUntil(lambda: first < set(editor.buffer.sections()))
    scriptwriter.click("Graph")
    scriptwriter.select("n250")
    assert editor.node_id == "n250" and len(editor.buffer.sections()) < 70
    assert editor.viewport().rect().contains(editor.cursorRect().center())


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_random_keys_keep_the_script_and_the_story_alike_and_undo_to_the_start(desk, seed):
    chance, before = random.Random(seed), desk.content
    desk.press("Ctrl+5")
    editor = desk.editor
    chords = "Return Return Backspace Delete Tab Shift+Tab Up Down Home End Shift+Up Shift+Down"
    for _ in range(120):
        if chance.random() < 0.3:
            QTest.keyClicks(editor, chance.choice(["a", "-> ", "@if ", "Bo: x", "// ", "== N", "~", "="]))
        else:
            desk.press(
                chance.choice([*chords.split(), "Ctrl+X", "Ctrl+V", "Ctrl+Z", "Alt+Shift+Up", "Ctrl+;"])
            )
        assert editor.text().replace("\u2028", "\n") == "\n".join(row.text for row in editor.buffer.rows)
        assert len(desk.content[NODES]) >= 2
    desk.document.commit_requested.emit()
    for row in editor.buffer.rows:
        if not row.is_blank and not row.node_id and row.sign == "" and row.depth == 0:
            assert desk.content[STRINGS][row.mark.key] in row.text
    while desk.document.history.canUndo():
        desk.document.undo()
    assert desk.content == before
    assert [row.text for row in editor.buffer.sections()["hall"] if not row.is_blank] == stored(desk)
