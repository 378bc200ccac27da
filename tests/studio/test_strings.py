import random
from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDockWidget, QLineEdit, QPlainTextEdit

from storyproof.kinds.story.schema import NODES
from storyproof.model.content import STRINGS
from storyproof.packs.schema import PACKS, Dependency, Entry, entries_of, records_of
from storyproof.project.pack_exchange import export_strings
from storyproof_studio.shell.window import Window
from tests.support.packs import entry_of, fare, ferry, on, project_with, status_of
from tests.support.returnedfiles import rework
from tests.support.slow import seed_cases

RIVER = "Реката е широка."


@pytest.fixture
def translating(writer, tmp_path):
    def translating(key="start", **packs):
        writer.open(project_with(tmp_path / "ferry", ferry(), packs or {"bg": {}}))
        writer.press("Ctrl+3")
        if key:
            writer.go_to_line(key)
        return writer

    return translating


def advice(it):
    return [each.code for each in it.workspace.strings.line.advice.problems]


def fields(it):
    return {box.accessibleName(): box.text() for box in it.workspace.strings.line.target.boxes}


def cells(it, key):
    lines = it.workspace.strings.grid.lines
    indexes = (lines.index(it.listed().index(key), column) for column in range(lines.columnCount()))
    return [each.data(Qt.ItemDataRole.AccessibleTextRole) for each in indexes]


def playtest(it):
    it.settle()
    return it.words_in(it.workspace.playtest)


def test_translating_with_the_keyboard_alone(translating):
    it = translating(None)
    it.press("Alt+Down", "Alt+Down", "Alt+Down")
    it.type("Реката е широка")
    assert (status_of(it.content, "start"), advice(it)) == ("draft", ["end_punctuation_differs"])
    it.type(".")
    it.press("Ctrl+Return")
    it.type("Работи")
    it.press("Ctrl+Shift+Return", "Ctrl+Shift+C")
    assert advice(it) == ["same_as_source"]
    it.press("Ctrl+Shift+K", "Ctrl+Return")
    assert it.content[entries_of("bg")] == {
        "start": Entry(RIVER, "The river is wide."),
        "start.work": Entry("Работи", "Work", "reviewed"),
        "start.walk": Entry("Walk", "Walk", dismissed=("same_as_source",)),
    }
    assert cells(it, "start.work") == ["Start\nChoice", "Work", "Reviewed: Работи"]
    it.press("Escape", "Up", "Shift+Up", "Ctrl+Shift+U")
    assert [status_of(it.content, key) for key in ("start", "start.work", "start.walk")] == [
        "translated",
        *["draft"] * 2,
    ]
    it.press("Ctrl+Shift+Del")
    assert list(it.content[entries_of("bg")]) == ["start"]


def test_typing_is_one_undo_step_which_shows_its_line(translating):
    it = translating()
    it.type(RIVER)
    it.go_to_line("quay.swim")
    it.press("Ctrl+Z")
    assert (it.view_state.key, fields(it), it.document.is_modified) == ("start", {"Translation": ""}, False)


def test_plural_forms_are_labelled_fields_with_a_preview(translating):
    it = translating("quay", pl={})
    labels = ["coins: One (1)", "coins: Few (2, 3, 4…)", "coins: Many (0, 5, 6…)"]
    assert list(fields(it)) == ["Before", *labels, "After"]
    it.type("Masz ")
    for word in ("monetę", "monety", "monet"):
        assert word == "monetę" or advice(it)[0] == "form_missing"
        it.press("Tab", "Ctrl+P")
        it.type(f" {word}")
    it.press("Tab")
    it.type(".")
    text = "Masz {coins, plural, one {# monetę} few {# monety} many {# monet} other {# monet}}."
    assert (entry_of(it.content, "quay", "pl").text, advice(it)) == (text, [])
    preview = it.workspace.strings.line.advice.preview.text()
    assert all(each in preview for each in ("Masz 0 monet.", "Masz 1 monetę.", "Masz 2 monety."))
    it.press("Ctrl+J")
    it.choose("Edit as one text")
    assert fields(it) == {"Translation": text}


def test_forms_where_the_source_has_none(translating):
    it = translating("quay.pay")
    it.type("Плати")
    it.press("Ctrl+J")
    it.choose("Plural forms by coins")
    assert fields(it) == {
        "Before": "",
        "coins: One (1)": "Плати",
        "coins: Other (0, 2, 3…)": "Плати",
        "After": "",
    }


def test_filters_and_packs_side_by_side(translating):
    bulgarian = {"start": RIVER, "quay.swim": "Swim", "end": {"text": "Край.", "source": "End."}}
    it = translating(None, bg={"strings": bulgarian}, mk={"dependsOn": on("bg")})
    assert cells(it, "start")[2:] == [f"Translated: {RIVER}", f"Inherited: {RIVER}"]
    heading = partial(it.workspace.strings.grid.lines.headerData, 2, Qt.Orientation.Horizontal)
    it.qtbot.waitUntil(lambda: "words to do" in heading())
    assert heading() == "bg\n\u200e3% · 280 words to do"
    it.pick("Problem", "Same as the source")
    assert it.listed() == ["quay.swim"]
    it.pick("State", "Stale")
    it.click("Show all lines")
    it.pick("State", "To do")
    it.click("In scene")
    it.type("quay\n")
    it.press("Alt+Down")
    it.type("Плати")
    it.press("Ctrl+Return")
    assert (it.listed(), status_of(it.content, "quay.pay")) == (["quay", "quay.pay"], "translated")
    it.press("Ctrl+]")
    assert (it.view_state.pack_id, it.listed()) == ("mk", ["quay"])


def test_an_obsolete_line_is_cleared(translating):
    it = translating(None, bg={"strings": {"gone": {"text": "Няма", "source": "Gone"}}})
    it.pick("State", "Obsolete")
    assert cells(it, "gone") == ["Not in the story\nDeleted line", "Gone", "Obsolete: Няма"]
    it.press("Ctrl+Shift+Del")
    assert (fields(it), entry_of(it.content, "gone")) == ({"Translation": ""}, None)


def test_a_search_that_finds_nothing_keeps_the_keyboard(translating):
    it = translating(None)
    it.press("Ctrl+F")
    it.type("swimm")
    assert it.listed() == []
    it.press("Ctrl+Return", "Ctrl+P", "Alt+1", "Backspace", "Return")
    it.type("Плувай")
    assert it.content[entries_of("bg")] == {"quay.swim": Entry("Плувай", "Swim", "draft")}


def test_a_suggestion_is_taken_with_a_key(translating, qtbot):
    it = translating("end", bg={"strings": {"start": RIVER}})
    qtbot.waitUntil(lambda: bool(it.find_all("Suggestion 1")))
    it.press("Alt+2", "Alt+1")
    assert entry_of(it.content, "end") == Entry(RIVER, "The river is behind you.", "draft")


def test_the_glossary_the_note_and_the_length_limit(translating):
    def add_term(_):
        it.type("river\tРеката; рек")
        it.click("OK")

    it = translating()
    it.type("Широка.")
    it.will_do(add_term)
    it.menu("Translate", "Glossary…")
    assert advice(it) == ["glossary_term"]
    it.click("river → Реката; рек")
    assert "Реката" in entry_of(it.content, "start").text
    it.fill("Note", "Дунав")
    it.press("Tab")
    it.type("12\n")
    assert (advice(it)[0], entry_of(it.content, "start").note) == ("too_long", "Дунав")
    it.click("Dismiss")
    assert entry_of(it.content, "start").dismissed == ("too_long",)


def test_find_and_replace_in_the_listed_lines_is_one_undo_step(translating):
    def replace(_):
        it.press("Ctrl+A")
        it.type("реката\tМорето")
        assert it.rows("Replacements") == [
            "Start | \u200e“Реката е широка.”\u200e → “Морето е широка.”",
            "End | \u200e“Реката е зад теб.”\u200e → “Морето е зад теб.”",
        ]
        it.click("Replace all")

    it = translating(
        None, bg={"strings": {"start": RIVER, "end": "Реката е зад теб.", "quay.swim": "В реката"}}
    )
    before = it.content
    it.press("Ctrl+F")
    it.type("river")
    it.will_do(replace)
    it.press("Ctrl+H")
    assert [entry_of(it.content, key).text for key in ("end", "quay.swim")] == [
        "Морето е зад теб.",
        "В реката",
    ]
    it.press("Ctrl+Z")
    assert it.content == before


def tick(it, words):
    it.click_row("Changes", words)
    it.press("Space")


def test_import_shows_what_will_change_takes_an_encoding_and_is_one_undo_step(translating, tmp_path):
    def look_it_over(dialog):
        assert "This is a guess." in it.words_in(dialog)
        it.pick("Read as", "Cyrillic")
        assert "рМХЧБК" in it.rows("Changes")[-1]
        it.pick("Read as", "Cyrillic (KOI8-R)")
        assert [each.replace("\u200e", "").strip() for each in it.rows("Changes")] == [
            "1 to decide |",
            f"Row 2: Start | “{RIVER}” → “Море.” The file does not show whether it or the pack was changed.",
            "1 not in this story |",
            "Row 4: lost | “Няма” No line has this key, so it is left out.",
            "1 new |",
            "Row 3: Quay | “Плувай”",
        ]
        tick(it, "Row 2: Start")
        it.click("Import")

    (file := tmp_path / "old.csv").write_bytes(
        "key;bg\nstart;Море.\nquay.swim;Плувай\nlost;Няма\n".encode("koi8-r")
    )
    it = translating(bg={"strings": {"start": RIVER}})
    before = it.content
    it.will_pick_file(file)
    it.will_do(look_it_over)
    it.click("Import")
    assert (fields(it), entry_of(it.content, "quay.swim").text) == ({"Translation": "Море."}, "Плувай")
    it.press("Ctrl+Z")
    assert (it.content, fields(it)) == (before, {"Translation": RIVER})


@pytest.mark.slow
def test_rows_are_ticked_and_unticked_and_a_clash_waits(translating, tmp_path):
    def first_look(dialog):
        assert "2 rows ticked." in it.words_in(dialog)
        tick(it, "Row 6: Start")
        assert [it.find(name, cls=QPlainTextEdit).toPlainText() for name in ("Source", "In the file")] == [
            "Work",
            "Работи",
        ]
        assert "1 row ticked." in it.words_in(dialog)
        it.click("Import")

    def second_look(dialog):
        assert "1 to decide" in it.words_in(dialog) and it.find("Import").isEnabled()
        tick(it, "1 new")
        assert not it.find("Import").isEnabled()
        it.click("Do not ask again about undecided rows")
        it.click("Import")

    def third_look(dialog):
        assert "to decide" not in it.words_in(dialog) and "1 newer in the pack" in it.words_in(dialog)
        it.click("Cancel")

    it = translating(bg={"strings": {"start": RIVER}})
    export_strings(it.content, "bg", file := tmp_path / "bg.xlsx")
    rework(file, {"start": "Море.", "start.work": "Работи", "start.walk": "Върви", "end": "#NAME?"})
    it.fill("Translation", "Река.")
    for look in (first_look, second_look, third_look):
        it.will_pick_file(file)
        it.will_do(look)
        it.click("Import")
        texts = {key: entry.text for key, entry in it.content[entries_of("bg")].items()}
        assert texts == {"start": "Река.", "start.walk": "Върви"}


def test_a_cut_off_file_cannot_be_imported(translating, tmp_path):
    def give_up(dialog):
        assert "cut off" in it.words_in(dialog) and not it.find("Import").isEnabled()
        it.click("Cancel")

    (file := tmp_path / "cut.csv").write_text('key,bg\nstart,Море.\nend,"Кр', "utf-8")
    it = translating()
    it.will_pick_file(file)
    it.will_do(give_up)
    it.click("Import")
    assert not it.document.is_modified


def test_an_input_method_composes_in_the_table_and_the_inspector(translating):
    def compose(stored):
        before = stored()
        for underway, done, now in [
            ("か", "", ""),
            ("かわ", "", ""),
            ("は", "川", "川"),
            ("", "は。", "川は。"),
        ]:
            it.compose(underway, done)
            it.settle()
            assert stored() == before + now
            assert QApplication.focusWidget().textCursor().block().layout().preeditAreaText() == underway

    it = translating(ja={})
    compose(lambda: it.view_state.entry.text)
    it.fill("Text", "A")
    compose(lambda: it.content[STRINGS]["start"])


def test_right_to_left_in_the_table_and_the_playtest(translating):
    it = translating(ar={"strings": {"start.work": "اعمل", "start": "3 أنهار."}})
    lines, stage = it.workspace.strings.grid.lines, it.workspace.playtest.stage
    assert [lines.cell(lines.index(0, column)).is_right_to_left for column in (1, 2)] == [False, True]
    assert (
        it.find("Translation").document().defaultTextOption().textDirection()
        == Qt.LayoutDirection.RightToLeft
    )
    it.press("F5")
    for name, is_mirrored in [
        ("ar", True),
        ("The source (English)", False),
        ("Pseudo: stretched and mirrored", True),
    ]:
        it.pick("Play in", name)
        assert (stage.isRightToLeft(), "dir='rtl'" in playtest(it)) == (is_mirrored, is_mirrored)


def test_show_in_game_plays_a_route_to_the_line_in_its_pack(translating):
    it = translating("end", bg={"strings": {"end": "Реката е зад теб.", "engine.the_end": "Край"}})
    it.press("Ctrl+G")
    assert all(each in playtest(it) for each in ("2 choices.", "Реката е зад теб.", "Край: End"))
    assert (it.workspace.view, QApplication.focusWidget().accessibleName()) == ("strings", "Translation")
    it.go_to_line("engine.yes")
    it.will_answer("OK")
    it.press("Ctrl+G")
    assert it.dialogs_read[-1].startswith("No player reads this line")


def test_a_broken_pack_stops_only_its_own_playtest(translating):
    it = translating()
    it.type("{gold}.")
    it.press("Ctrl+Return")
    assert it.view_state.key == "start"
    it.press("F5")
    assert "The river is wide." in playtest(it)
    it.pick("Play in", "bg")
    assert "The pack has an error to mend first." in playtest(it)
    it.click("Play without the pack")
    assert "The river is wide." in playtest(it)


def test_making_changing_and_deleting_a_pack(translating):
    def make(dialog):
        it.type("elvish")
        assert "no known language" in it.words_in(dialog) and not it.find("Make the pack").isEnabled()
        it.press("Ctrl+A")
        it.type("pt_br")
        assert it.find("\u200ept\u200e 1.0.0").isChecked()
        it.click("Make the pack")

    def new_version(_):
        it.click(it.find("Version", cls=QLineEdit))
        it.press("Ctrl+A")
        it.type("2.0.0\n")

    it = translating(None, pt={})
    it.will_do(make)
    it.click("New pack")
    pack = it.content[PACKS]["pt-br"]
    assert (it.view_state.pack_id, pack.name, pack.locale) == ("pt-br", "Português (Brasil)", "pt-BR")
    assert pack.depends_on == (Dependency(id="pt", version="1.0.0"),)
    it.pick("Pack", "pt")
    it.will_do(new_version)
    it.click("Settings")
    it.will_answer("Delete the pack")
    it.click("Settings")
    assert "pack_version_clash" in it.problems(2) and list(it.content[PACKS]) == ["pt", "pt-br"]
    it.pick("Pack", pack.name)
    it.will_answer("OK")
    it.click("Settings")
    assert "pack_version_clash" not in it.problems(2)
    for _ in range(2):
        it.will_answer("Delete the pack")
        it.click("Settings")
    assert it.find_all("New pack…") and not it.content[PACKS]
    it.press("Ctrl+Z")
    assert it.view_state.pack_id == "pt"


@pytest.mark.slow
def test_the_reskin_window_changes_the_pack_and_not_the_story(translating):
    def make_it_cheap(window):
        window.document.selection.select(["quay"])
        it.fill("Needs", "coins >= 1")
        it.fill("Effects", "coins -= 1")
        it.fill("Choice", "Pay the pilot")
        it.click("Keep in the pack")

    it = translating(en={})
    before = it.content
    it.will_do(make_it_cheap)
    it.menu("Translate", "Change its records…")
    assert (it.content[NODES], it.content[STRINGS]) == (before[NODES], before[STRINGS])
    assert list(it.content[records_of("en", "nodes")]) == ["quay"]
    assert it.content[entries_of("en")] == {"quay.pay": Entry("Pay the pilot", "Pay the ferryman")}
    it.press("F5")
    it.pick("Play in", "en")
    it.settle()
    it.click("Walk")
    assert it.find("Pay the pilot").isEnabled() and "another game" in playtest(it)
    it.press("Ctrl+Z")
    assert it.content == before


def test_a_run_under_a_reskin_is_blocked_in_the_source_and_comes_back(translating):
    it = translating(en={"records": fare(1)})
    it.press("F5")
    it.pick("Play in", "en")
    it.click("Walk")
    it.click("Pay the ferryman")
    it.pick("Play in", "The source (English)")
    assert "The run stops after 1 of its 2 steps." in playtest(it)
    it.pick("Play in", "en")
    assert "The river is behind you." in playtest(it)


@pytest.mark.parametrize(("code", "key"), [("same_as_source", "quay.swim"), ("translation_obsolete", "gone")])
@pytest.mark.slow
def test_a_finding_about_a_pack_leads_to_its_line(translating, code, key):
    it = translating(bg={}, de={"strings": {"quay.swim": "Swim", "gone": "Weg"}})
    it.press("Ctrl+1")
    it.click_problem(code)
    assert (it.workspace.view, it.view_state.pack_id, it.view_state.key) == ("strings", "de", key)
    assert QApplication.focusWidget().accessibleName() == "Translation"


@pytest.mark.parametrize("front", ["Problems", "Debugger", "Saved playtests", "Autoplay"])
@pytest.mark.slow
def test_the_docks_come_back_as_they_were(writer, tmp_path, front):
    def docks():
        writer.settle()
        found = writer.window.findChildren(QDockWidget)
        return {each.objectName(): each.x() >= 0 for each in found if each.isVisible()}

    writer.open(project_with(tmp_path / "ferry", ferry(), {"bg": {}}))
    writer.press("F5")
    writer.tab("Inspector")
    writer.tab(front)
    writer.click("Hide Outline")
    before = docks()
    writer.press("Ctrl+3")
    assert docks() == {"Inspector": True, "Playtest": False, "Draft": False}
    writer.press("Ctrl+1")
    assert docks() == before and before[front]


@pytest.mark.parametrize("is_quit", [False, True])
@pytest.mark.slow
def test_closing_in_the_table_gives_the_next_project_its_docks(translating, is_quit):
    it = translating()
    if is_quit:
        it.window.close()
        it.window = Window(it.settings)
        it.window.show()
    else:
        it.press("Ctrl+W")
    it.open(ferry())
    assert [each.isVisible() for each in (it.workspace.outline, it.workspace.problems)] == [True, True]


KEYS = """Ctrl+Return Ctrl+Shift+Return F4 Ctrl+Shift+U Ctrl+Shift+Del Alt+Up Alt+Down Alt+Down Ctrl+] Escape
Return Shift+Down Right Ctrl+P Alt+1 Ctrl+Shift+C Ctrl+Shift+K Ctrl+Z Ctrl+Z Ctrl+Shift+Z Backspace Ctrl+1
Ctrl+3"""


@pytest.mark.parametrize("seed", seed_cases(range(3)))
def test_any_keys_leave_the_fields_showing_the_pack_and_can_be_undone(translating, seed):
    rng, packs = random.Random(seed), {"bg": {"strings": {"gone": "Няма"}}, "en": {"records": fare(1)}}
    it = translating(None, **packs, pl={"dependsOn": on("bg")})
    before, editor = it.content, it.workspace.strings
    for _ in range(120):
        if rng.random() < 0.08:
            it.pick("State", rng.choice(["All lines", "All lines", "To do", "Obsolete", "Draft"]))
        elif rng.random() < 0.3:
            it.type(rng.choice(["я", "{coins}", "*"]))
        else:
            it.press(rng.choice(KEYS.split()))
        it.press("Ctrl+3")
        if it.view_state.row is not None:
            assert it.view_state.key in (editor.grid.selected_keys() or [it.view_state.key])
            assert (
                list(fields(it)) != ["Translation"] or fields(it)["Translation"] == it.view_state.entry.text
            )
    it.document.history.setIndex(0)
    assert it.content == before
