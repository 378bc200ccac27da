"""A file that comes back is merged with what has happened in the pack since it went out."""

import csv
import random

import pytest

from storyproof.model.content import STRINGS
from storyproof.model.patch import WorkingCopy
from storyproof.packs.edits import add_pack, clear_lines, confirm, delete_pack, set_entry, translate
from storyproof.packs.schema import entries_of, history_of
from storyproof.project.pack_exchange import export_strings, plan_import
from tests.support.packs import edited, entry_of, ferry, packed, status_of
from tests.support.returnedfiles import rework
from tests.support.slow import seed_cases

LINES = {
    "start": {"text": "Река.", "state": "reviewed", "note": "Дунав"},
    "start.work": "Работи",
    "start.walk": "Върви",
    "quay.swim": {"text": "Плувай", "state": "draft"},
}


class Desk:
    """A project, and the file that it has sent out."""

    def __init__(self, file, strings=LINES):
        self.content, self.file = packed(ferry(), {"bg": {"strings": strings}}), file
        self.export()

    def export(self):
        export_strings(self.content, "bg", self.file)

    def edit(self, edit, *arguments, **options):
        self.content = edited(self.content, edit, "bg", *arguments, **options)

    def retype(self, key, text, state="translated"):
        self.edit(translate, key, text)
        self.edit(confirm, [key], state)

    def take_in(self, file=None, decision=None):
        """What is told of each row that is not simply as before or blank."""
        plan = plan_import(self.content, "bg", file or self.file)
        self.plan = plan.decided(lambda change: decision if change.outcome == "clash" else None)
        self.content = self.plan.patch.apply(self.content)
        told = (change for change in plan.changes if change.outcome not in ("unchanged", "blank"))
        return {change.unit.key: change.outcome for change in told}

    def texts(self, *keys):
        return [entry.text if (entry := entry_of(self.content, key)) else None for key in keys]


@pytest.fixture(params=["po", "xlf", "xlf2", "csv", "tsv", "xlsx"])
def desk(request, tmp_path):
    return Desk(tmp_path / f"bg.{request.param}")


@pytest.fixture
def sheet(tmp_path):
    return Desk(tmp_path / "bg.csv")


@pytest.mark.parametrize("is_stamped", [True, False])
def test_rows_that_were_left_alone_change_nothing(desk, is_stamped):
    desk.retype("start", "Широка река.", "reviewed")
    desk.edit(set_entry, "start", note="Марица")
    desk.edit(confirm, ["start.work"], "reviewed")
    desk.edit(clear_lines, ["start.walk"])
    desk.edit(confirm, ["quay.swim"])
    desk.retype("end", "Край.")
    before = desk.content
    told = desk.take_in(rework(desk.file, {}, is_stamped=is_stamped))
    assert desk.content == before
    assert ("clash" in told.values()) == (not is_stamped)


def test_a_correction_is_taken_beside_the_packs_own_changes(desk):
    desk.retype("start.walk", "Тичай")
    told = desk.take_in(rework(desk.file, {"start": "Море.", "end": "Край."}))
    assert told == {"start": "changed", "start.walk": "kept", "end": "added"}
    assert desk.texts("start", "start.walk", "end") == ["Море.", "Тичай", "Край."]
    assert status_of(desk.content, "start") == "translated"


@pytest.mark.parametrize(("decision", "text"), [("take", "Бачкай"), ("keep", "Труди се")])
def test_a_clash_waits_until_it_is_decided_and_is_then_over(desk, decision, text):
    desk.retype("start.work", "Труди се")
    desk.retype("end", "Край.")
    rework(desk.file, {"start.work": "Бачкай", "end": "Финал."})
    for _ in range(2):
        assert desk.take_in() == {"start.work": "clash", "end": "clash"}
        assert desk.texts("start.work", "end") == ["Труди се", "Край."]
    desk.take_in(decision=decision)
    assert "clash" not in desk.take_in().values()
    assert desk.texts("start.work") == [text]


def test_words_reviewed_since_are_not_replaced_unasked(desk):
    desk.edit(confirm, ["start.work"], "reviewed")
    assert desk.take_in(rework(desk.file, {"start.work": "Бачкай"})) == {"start.work": "clash"}


@pytest.mark.parametrize("is_stamped", [True, False])
@pytest.mark.slow
def test_later_rounds_of_one_sheet_need_no_decision(desk, is_stamped):
    first = rework(desk.file, {"end": "Край.", "quay.pay": "Плати", "label": "Пари"}, "1", is_stamped)
    assert set(desk.take_in(first).values()) == {"added"}
    desk.retype("label", "Монети")
    second = rework(first, {"end": "Финал.", "start.work": "Бачкай"}, "2")
    assert desk.take_in(second) == {"end": "changed", "start.work": "changed", "label": "kept"}
    third = rework(second, {"end": "Свърши.", "label": "Грошове"}, "3")
    assert desk.take_in(third) == {"end": "changed", "label": "clash"}
    # An earlier round that turns up again undoes nothing.
    for older in (first, second, desk.file):
        desk.take_in(older)
        assert desk.texts("end", "start.work", "label") == ["Свърши.", "Бачкай", "Монети"]


@pytest.mark.parametrize("strings", [LINES, {}])
def test_the_one_line_of_a_sheet_is_corrected_in_place_export_after_export(tmp_path, strings):
    desk = Desk(tmp_path / "bg.csv", strings)
    for number, text in enumerate(["Край.", "Финал.", "Свърши.", "Дотук.", "Това е."]):
        if number == 2:
            desk.export()
        assert desk.take_in(rework(desk.file, {"end": text})) == {"end": "changed" if number else "added"}
        assert desk.texts("end") == [text]


def test_two_translators_copies_of_one_export_do_not_overwrite_each_other(desk):
    ana = rework(desk.file, {"start.work": "Бачкай", "end": "Край."}, "ana")
    boris = rework(desk.file, {"start.walk": "Тичай", "end": "Финал."}, "boris")
    desk.take_in(ana)
    assert desk.take_in(boris) == {"start.work": "kept", "start.walk": "changed", "end": "clash"}
    assert desk.texts("start.work", "start.walk", "end") == ["Бачкай", "Тичай", "Край."]


def test_a_correction_that_the_pack_went_back_on_is_not_made_again(sheet):
    sheet.take_in(rework(sheet.file, {"start.work": "Бачкай"}))
    sheet.retype("start.work", "Работи")
    assert (sheet.take_in(), sheet.texts("start.work")) == ({"start.work": "clash"}, ["Работи"])


def test_states_and_notes_are_merged_apart_from_the_words(desk):
    desk.retype("start.walk", "Тичай")
    desk.edit(set_entry, "start", note="Марица")
    changes = {
        "start": {"target": "Море.", "note": "Кое море?"},
        "start.work": {"state": "reviewed"},
        "start.walk": {"state": "reviewed", "note": "Пеша?"},
        "quay.swim": {"state": "translated"},
    }
    desk.take_in(rework(desk.file, changes))
    assert [entry_of(desk.content, key)[2:4] for key in changes] == [
        ("translated", "Марица\nКое море?"),
        ("reviewed", ""),
        ("translated", "Пеша?"),
        ("translated", ""),
    ]
    before = desk.content
    desk.take_in()
    assert desk.content == before


@pytest.mark.parametrize("is_stamped", [True, False])
def test_a_row_left_alone_does_not_touch_a_line_whose_source_changed(sheet, is_stamped):
    work = WorkingCopy(sheet.content)
    work.put_all(STRINGS, {"start.work": "Toil", "start.walk": "Run"})
    sheet.content = work.patch().apply(sheet.content)
    sheet.edit(confirm, ["start.walk"])
    assert sheet.take_in(rework(sheet.file, {}, is_stamped=is_stamped)) == {}
    assert [status_of(sheet.content, key) for key in ("start.work", "start.walk")] == ["stale", "translated"]


def test_stamps_that_were_sorted_apart_from_their_rows_do_not_count(sheet):
    sheet.retype("start.work", "Върви")
    with sheet.file.open(encoding="utf-8-sig", newline="") as file:
        stamps = {row["key"]: row["export stamp"] for row in csv.DictReader(file)}
    assert sheet.take_in(rework(sheet.file, {"start.work": {"stamp": stamps["start.walk"]}})) == {
        "start.work": "clash"
    }


def test_a_pack_that_is_made_again_is_filled_from_its_export(sheet):
    sheet.take_in(rework(sheet.file, {"end": "Край."}))
    lines = sheet.content[entries_of("bg")]
    sheet.edit(delete_pack)
    assert not sheet.content[history_of("bg")]
    sheet.edit(add_pack, "bg")
    sheet.take_in()
    assert sheet.content[entries_of("bg")] == lines


def test_an_unticked_row_is_offered_again(sheet):
    plan = plan_import(sheet.content, "bg", rework(sheet.file, {"start.work": "Бачкай", "end": "Край."}))
    plan = plan.decided(lambda change: "keep" if change.unit.key == "start.work" else None)
    assert "1 new" in plan.summary and "1 left out by choice" in plan.summary
    sheet.content = plan.patch.apply(sheet.content)
    assert (sheet.texts("start.work"), sheet.take_in()) == (["Работи"], {"start.work": "changed"})


@pytest.mark.parametrize("seed", seed_cases(range(25)))
def test_no_order_of_work_loses_words_typed_in_the_pack(tmp_path, seed):
    """Only a file that went out with those very words may replace them, and no words ever come back."""
    chance, desk = random.Random(seed), Desk(tmp_path / "0.csv")
    keys, typed, gone = [*LINES, "end"], set(), set()
    files = {desk.file: set(desk.texts(*keys))}
    for step in range(1, 40):
        key, file, words = chance.choice(keys), chance.choice(list(files)), f"Дума {step}"
        before = desk.texts(*keys)
        match chance.choice(["type", "export", "work", "work", "import", "import"]):
            case "type":
                desk.retype(key, words)
                typed.add(words)
            case "export":
                desk.file = tmp_path / f"{step}.csv"
                desk.export()
                files[desk.file] = set(before)
            case "work":
                files[rework(file, {key: words}, chance.choice([None, f"{step}"]), chance.random() < 0.8)] = (
                    files[file]
                )
            case "import":
                desk.take_in(file)
                assert (set(before) - set(desk.texts(*keys))) & typed <= files[file]
                assert gone.isdisjoint(desk.texts(*keys))
        gone |= set(before) - set(desk.texts(*keys)) - {None}


def test_a_translator_who_goes_back_to_the_exported_words_is_heard(desk):
    rework(desk.file, {"start.work": "Труди се"})
    assert desk.take_in() == {"start.work": "changed"}
    rework(desk.file, {"start.work": "Работи"})
    assert (desk.take_in(decision="take"), desk.texts("start.work")) == ({"start.work": "clash"}, ["Работи"])
