import csv

import pytest
from openpyxl import Workbook

from storyproof.packs.damage import Cell, find_damage
from storyproof.packs.schema import Entry
from storyproof.project.pack_exchange import plan_import
from tests.support.packs import entry_of, ferry, packed
from tests.support.stories import SHARED, needs_shared, saved


@pytest.mark.parametrize(
    ("locale", "cell", "words"),
    [
        ("ru", Cell("????? ???? ? ???????.", "The ferry waits."), "question marks"),
        ("ru", Cell("??", "Yes"), "question marks"),
        ("ru", Cell("???", "No", "Нет"), "question marks"),
        ("ru", Cell("Irma ?????? {coins} ?????.", "Irma has {coins} coins."), "question marks"),
        ("ru", Cell("??? ?? ???????", "Who are you?"), "question marks"),
        ("sr", Cell("?????? ????.", "The ferry waits."), "question marks"),
        ("ja", Cell("????????????", "The ferry waits."), "question marks"),
        ("pl", Cell("Jeste? zast?pc? konduktora.", "You are the relief guard."), "question marks"),
        ("pl", Cell("Trzyma? w cieple", "Keep Warm", "Trzymać w cieple"), "question marks"),
        ("ro", Cell("Apă ?i pâine", "Water and bread"), "question marks"),
        ("de", Cell("#NAME?", "=== Act 1 ==="), "spreadsheet"),
        ("de", Cell("#¿NOMBRE?", "Land"), "spreadsheet"),
        ("de", Cell("#DIV/0!", "Land"), "spreadsheet"),
        ("cs", Cell("Spíš na lodi a jede? dom?.", "You sleep on the boat."), "question marks"),
        ("de", Cell("#GETTING_DATA", "Land"), "spreadsheet"),
        ("zh", Cell("渡し船が桟橋で待っている。", "The ferry waits."), "Japanese script"),
        ("de", Cell("Ïàðîì æä¸ò.", "The ferry waits."), "garbled"),
        ("de", Cell("#N/A", "Land"), "spreadsheet"),
        ("de", Cell("Err:510", "Land"), "spreadsheet"),
        ("ru", Cell("#ЗНАЧ!", "Land"), "spreadsheet"),
        ("de", Cell("渡し船が桟橋で待っている。", "The ferry waits."), "script"),
        ("de", Cell("Irmaは{coins}枚持っている。", "Irma has {coins}."), "Japanese script"),
        ("de", Cell("水は黒い。", "The water is black."), "Japanese script"),
        ("de", Cell("Да", "Yes"), "Cyrillic script"),
        ("ru", Cell("Du schläfst endlich.", "You sleep at last."), "Latin script"),
        ("sr-Latn", Cell("Скела чека.", "The ferry waits."), "Cyrillic script"),
        ("de", Cell("Du schlÃ¤fst.", "You sleep."), "garbled"),
        ("ru", Cell("РџР°СЂРѕРј", "Ferry"), "garbled"),
        ("de", Cell("Du schl\ufffdfst.", "You sleep."), "garbled"),
        ("de", Cell("Du schläfst e", "You sleep at last.", "", True), "cut off"),
        ("de", Cell("Nach Ha", "Walk home", "Nach Hause", True), "cut off"),
    ],
)
def test_damage_is_named(locale, cell, words):
    assert words in (find_damage([cell], locale)[0] or "")


@pytest.mark.parametrize(
    ("locale", "cell"),
    [
        ("de", Cell("???", "???")),
        ("ru", Cell("???", "Stranger")),
        ("ja", Cell("???", "Unknown", "不明")),
        ("ru", Cell("??? ???", "??? ???")),
        ("ru", Cell("???: Кто там??", "Stranger: Who is there?")),
        ("ru", Cell("?!", "Huh.")),
        ("ru", Cell("????", "Huh?")),
        ("de", Cell("Was??? Wer? Ich?", "What, me?")),
        ("de", Cell("??? öffnet die Tür.", "Someone opens the door.")),
        ("fr", Cell("Quoi ?? Non ??", "What, no")),
        ("es", Cell("¿Qué? dijo ella.", "What, she said.")),
        ("de", Cell("Siehe example.org/a?b=c", "See our page")),
        ("ja", Cell("何?それ", "What is that")),
        ("ru", Cell("Irma", "Irma")),
        ("ru", Cell("OK", "Okay")),
        ("ru", Cell("Game Over", "The end")),
        ("ru", Cell("{name}: {coins, plural, one {#} other {#}}", "{name} has {coins}")),
        ("ru", Cell("Alea iacta est!", "Alea iacta est.")),
        ("sr", Cell("Skela čeka na pristaništu.", "The ferry waits.")),
        ("sr", Cell("Скела чека, Irma.", "The ferry waits.")),
        ("ja", Cell("HPが10回復した。ボートへGO!", "You feel better.")),
        ("ko", Cell("大韓民國", "Korea")),
        ("de", Cell("Er sagt „こんにちは“.", "He says hello.")),
        ("de", Cell("Привет!", "Привет.")),
        ("de", Cell("¯\\_(ツ)_/¯", "Shrug")),
        ("de", Cell("#GEWONNEN!", "#WINNING!")),
        ("de", Cell("#1!", "First!")),
        ("de", Cell("Viel Spaß…", "Have fun")),
        ("fi", Cell("HYVÄ…", "GOOD")),
        ("de", Cell("Du schläfst endlich.", "You sleep at last.", "", True)),
        ("de", Cell("Zurück", "Go back", "", True)),
        ("th", Cell("ในที่สุดคุณก็หลับ", "You sleep at last.", "", True)),
    ],
)
def test_an_honest_line_raises_no_alarm(locale, cell):
    assert find_damage([cell], locale) == [None]


def test_a_doubtful_cell_goes_with_the_rest_of_its_file():
    doubtful, squeezed, sound = Cell("???", "No"), Cell("????? ????.", "It waits."), Cell("Да", "Yes")
    assert all(find_damage([doubtful, squeezed], "ru"))
    assert [bool(found) for found in find_damage([doubtful, squeezed, sound], "ru")] == [False, True, False]
    assert all(find_damage([Cell("Zurück", "Go back"), Cell("Du schläfst endlich.", "You sleep.")], "ru"))


def test_a_lost_last_letter_is_noticed_in_a_code_page_or_where_it_is_common():
    lost, sound = Cell("Zapla?", "Pay"), Cell("Voda je temná.", "The water is dark.")
    assert [bool(found) for found in find_damage([lost, sound], "cs", "cp1250")] == [True, False]
    assert all(find_damage([lost, Cell("Jdi dom?", "Walk home")], "cs", "utf-8"))
    assert not any(find_damage([lost, sound], "cs", "utf-8"))


def test_an_error_in_a_workbook_is_held_back_and_spoils_no_source_or_note(tmp_path):
    workbook = Workbook()
    for row in (
        ["key", "source", "target", "note"],
        ["end", "", "#REF!"],
        ["start.work", "#NAME?", "Работи", "#N/A"],
    ):
        workbook.active.append(row)
    workbook.save(file := tmp_path / "it.xlsx")
    plan = plan_import(content := packed(ferry(), {"bg": {}}), "bg", file)
    assert [change.outcome for change in plan.changes] == ["damaged", "added"]
    assert (plan.applied, entry_of(plan.patch.apply(content), "start.work")) == (1, Entry("Работи", "Work"))


def test_a_last_cell_that_may_be_whole_is_taken_with_a_word(tmp_path):
    plan = plan_import(
        packed(ferry(), {"bg": {}}), "bg", saved("key,target\nstart.work,Раб", tmp_path / "it.csv")
    )
    assert (plan.applied, "Check that it is whole" in plan.changes[0].remark) == (1, True)


@needs_shared
def test_a_real_game_in_thirty_languages():
    with (SHARED / "strings/pimplepopper.godot.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    # Its cells that really are in another script, such as Russian in the Romanian column.
    strays = {"he": 1, "ko": 2, "ro": 3, "sr": 1, "tr": 1}
    for heading in rows[0].keys() - {"ID", ""}:
        cells, locale = [Cell(row[heading], row["en"]) for row in rows], heading.replace("_", "-")
        assert sum(map(bool, find_damage(cells, locale))) == strays.get(heading, 0), heading
        if heading in ("ru", "el", "ar", "he", "ja", "ko", "zh_CN"):
            cells = [cell for cell in cells if not cell.text.isascii()]
            squeezed = [
                cell._replace(text=cell.text.encode("cp1252", "replace").decode("cp1252")) for cell in cells
            ]
            assert all(find_damage(squeezed, locale)) and all(find_damage(cells, "de"))
