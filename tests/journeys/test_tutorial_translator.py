"""The steps of docs/translating/tutorial.md."""

import openpyxl
import pytest

from storyproof_studio.widgets.text_box import TextBox
from tests.support.packs import entry_of


def find_line(writer, words):
    writer.press("Ctrl+F", "Ctrl+A")
    writer.type(words)
    writer.press("Return")


def checks(writer):
    return [each.code for each in writer.workspace.strings.line.advice.problems]


@pytest.mark.slow
def test_the_translators_tutorial(writer, tmp_path):
    writer.click("Keep Warm")
    writer.settle()
    writer.press("Ctrl+3")
    writer.will_answer("Make the pack", "Polish")
    writer.click("New pack")
    writer.settle()
    writer.type("Trzymać w cieple")
    writer.press("Ctrl+Return", "Alt+Down")
    writer.type("List Berty")
    writer.press("Ctrl+Return")
    find_line(writer, "kiosk has left")
    choice = writer.view_state.key
    writer.type("Zobacz, co zostało w kiosku")
    writer.press("Ctrl+Return")

    find_line(writer, "You have only")
    writer.type("Masz tylko ")
    assert "placeholder_lost" in checks(writer)
    writer.photograph("tutorial-translator-1")
    for word in ("monetę", "monety", "monet"):
        writer.press("Tab", "Ctrl+P")
        writer.type(f" {word}")
    writer.press("Tab")
    writer.type(".")
    assert checks(writer) == []
    writer.press("Ctrl+Return", "Alt+Up", "Ctrl+G")
    writer.settle()
    assert "Masz tylko " in writer.words_in(writer.workspace.playtest)
    writer.photograph("tutorial-translator-2")

    find_line(writer, "kiosk has left")
    writer.tab("Inspector")
    (box,) = (
        each
        for each in writer.window.findChildren(TextBox)
        if each.text().endswith("kiosk has left") and each.isVisible()
    )
    writer.click(box)
    writer.press("End")
    writer.type(" tonight")
    assert writer.view_state.status == "stale"
    writer.settle()
    writer.photograph("tutorial-translator-3")
    writer.press("F4")
    assert entry_of(writer.content, choice, "pl").source == "See what the kiosk has left tonight"

    writer.will_pick_file(view_state := tmp_path / "pl.xlsx")
    writer.click("Export")
    book = openpyxl.load_workbook(view_state)
    headings, *rows = book.active.iter_rows()
    source, target = ([each.value for each in headings].index(name) for name in ("source", "target"))
    row = next(each for each in rows if each[source].value == "The kiosk woman")
    row[target].value = "Kioskarka"
    book.save(view_state)
    writer.will_pick_file(view_state)
    writer.will_answer("Import")
    writer.click("Import")
    assert "1 new, 4 as before" in writer.dialogs_read[-1]
    find_line(writer, "Kioskarka")
    assert (writer.view_state.source, writer.view_state.status) == ("The kiosk woman", "translated")
