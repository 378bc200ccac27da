import shutil
import subprocess

import pytest

from storyproof import FileError
from storyproof.packs.edits import add_pack
from storyproof.packs.schema import Entry, entries_of
from storyproof.project.folder import open_project
from storyproof.project.pack_exchange import export_strings, plan_import
from tests.support.packs import COINS, edited, entry_of, ferry, on, packed, status_of
from tests.support.stories import SAMPLE, saved

FILES = ["it.po", "it.xlf", "it.xlf2", "it.csv", "it.tsv", "it.xlsx"]
SWIM = Entry("Плувай", "Swim", "reviewed", "A note")
EVERY_STATE = {
    "start": {"text": '=1+1 "🙂"\n\tред', "state": "reviewed", "note": "Две\nбележки"},
    "start.work": {"text": "Работи", "state": "draft"},
    "start.walk": {"text": "Тичай", "source": "Run"},
    "quay": "Имаш {coins, plural, one {# монета} other {# монети}}.",
    "quay.pay": {"text": "", "state": "draft", "note": "Кой?"},
    "engine.yes": "Да",
}


@pytest.fixture
def imported(tmp_path):
    def imported(*rows, head="key,source,target", **strings):
        content = packed(ferry(end="Walk"), {"bg": {"strings": {"quay.swim": SWIM._asdict()} | strings}})
        plan = plan_import(content, "bg", saved("\n".join([head, *rows, ""]), tmp_path / "it.csv"))
        return plan, [each.outcome for each in plan.changes], plan.patch.apply(content)

    return imported


def all_taken(plan):
    return plan.decided(lambda _: "take").patch.apply(plan.content)


def test_a_line_with_no_key_goes_to_each_line_with_its_source(imported):
    _, outcomes, content = imported("Walk,Върви", "Fly,Лети", head="source,target")
    assert outcomes == ["added", "unknown"]
    assert entry_of(content, "start.walk") == entry_of(content, "end") == Entry("Върви", "Walk")
    _, _, content = imported(",Walk,Върви", "end,Walk,Разходка")
    assert [entry_of(content, key).text for key in ("start.walk", "end")] == ["Върви", "Разходка"]


def test_a_blank_translation_erases_nothing(imported):
    plan, outcomes, _ = imported("quay.swim,Swim,", "start.work,Work, ")
    assert (outcomes, bool(plan.patch)) == (["blank", "blank"], False)


def test_with_no_state_it_is_translated_unless_its_words_are_unchanged(imported):
    assert imported("quay.swim,Swim,Плувай")[1] == ["unchanged"]
    plan, outcomes, content = imported("quay.swim,Swim,Гмурни се")
    assert (outcomes, plan.changes[0].before, entry_of(content, "quay.swim")) == (["clash"], "Плувай", SWIM)
    assert entry_of(all_taken(plan), "quay.swim") == Entry("Гмурни се", "Swim", "translated", "A note")
    plan = imported("quay.swim,Плувай,draft", head="key,target,state")[0]
    assert entry_of(all_taken(plan), "quay.swim") == SWIM._replace(state="draft")


def test_a_line_that_cannot_be_played_is_listed_and_replaces_nothing(imported):
    broken = "quay,Имаш {пари}."
    for row in (f"{broken},", f"{broken},draft"):
        _, outcomes, content = imported(row, head="key,target,state")
        assert (outcomes, entry_of(content, "quay").text) == (["broken"], "Имаш {пари}.")
    assert imported("quay,Money,Имаш {пари}.")[1] == ["broken"]
    plan, outcomes, _ = imported(broken, head="key,target", quay="Имаш {coins}.")
    assert (outcomes, bool(plan.patch)) == (["broken"], False)


def test_an_unknown_key_is_listed_and_left_out(imported):
    plan, _, _ = imported("quay.swam,Swim,Плувах", "gone,Gone,Ново", gone={"text": "Старо", "source": "Gone"})
    assert not plan.patch
    assert [(each["key"], each["where"]) for each in plan.as_json()["unknown"]] == [
        ("quay.swam", "row 2"),
        ("gone", "row 3"),
    ]


def test_a_repeated_key_is_taken_only_if_its_translations_agree(imported):
    rows = "start.work,Work,Работи", "start.work,Work,Бачкай", "end,Walk,Върви", "end,Walk,", "end,Walk,Върви"
    plan, outcomes, content = imported(*rows)
    assert outcomes == ["repeated"] * 5
    assert (entry_of(content, "start.work"), entry_of(content, "end")) == (None, Entry("Върви", "Walk"))
    assert plan.changes[0].remark == "It is also at row 3, with other words, so none is taken."


def test_a_changed_source_is_taken_as_stale_unless_the_pack_has_better(imported):
    plan, outcomes, content = imported(
        "start.work,Toil,Труди се", "quay.swim,Dive,Гмурни се", "end, Walk ,Върви"
    )
    assert outcomes == ["sourceChanged", "sourceChanged", "added"]
    assert (entry_of(content, "start.work"), entry_of(content, "quay.swim")) == (
        Entry("Труди се", "Toil"),
        SWIM,
    )
    assert [status_of(content, key) for key in ("start.work", "end")] == ["stale", "translated"]
    assert plan.summary == "3 lines read: 1 new and 2 with a source that has changed."


@pytest.mark.parametrize("name", FILES)
def test_every_state_and_note_comes_back_into_a_fresh_pack(tmp_path, name):
    content = packed(ferry(), {"bg": {"strings": EVERY_STATE}, "fresh": {"locale": "bg"}})
    assert export_strings(content, "bg", tmp_path / name) == (52, ())
    assert not plan_import(content, "bg", tmp_path / name).patch
    content = plan_import(content, "fresh", tmp_path / name).patch.apply(content)
    assert content[entries_of("fresh")] == content[entries_of("bg")]


@pytest.mark.parametrize("name", FILES)
def test_the_samples_arabic_comes_back_into_a_fresh_pack(tmp_path, name):
    content = edited(open_project(SAMPLE).content, add_pack, "fresh", "ar")
    export_strings(content, "ar", tmp_path / name)
    plan = plan_import(content, "fresh", tmp_path / name)
    assert plan.losses == ()
    assert plan.patch.apply(content)[entries_of("fresh")] == content[entries_of("ar")]


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
@pytest.mark.parametrize("pack_id", ["ar", "bg", "keep-damp"])
def test_the_samples_po_passes_msgfmt(tmp_path, pack_id):
    export_strings(open_project(SAMPLE).content, pack_id, tmp_path / "it.po")
    result = subprocess.run(["msgfmt", "-c", "it.po"], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_translator_is_sent_the_context_the_limit_and_what_is_inherited(tmp_path):
    packs = {"pt": {"strings": {"quay": "Moedas: {coins}."}}, "pt-br": {"dependsOn": on("pt")}}
    content = packed(ferry(), packs, {"quay": 40})
    export_strings(content, "pt-br", tmp_path / "it.xlf")
    (unit,) = (
        each for each in plan_import(content, "pt-br", tmp_path / "it.xlf").read.units if each.key == "quay"
    )
    assert (unit.source, unit.target, unit.max_length) == (COINS, "", 40)
    assert unit.context.splitlines() == [
        "Quay: Text",
        "Comes after Start › “Work”",
        "Comes after Start › “Walk”",
        "If left blank, from pt: Moedas: {coins}.",
    ]


def test_a_file_in_another_language_is_pointed_out(tmp_path):
    content = packed(ferry(), {"bg": {"strings": EVERY_STATE}, "de": {}})
    export_strings(content, "bg", tmp_path / "it.po")
    assert [each.message for each in plan_import(content, "de", tmp_path / "it.po").losses] == [
        "It says that it is in Bulgarian, and the pack is in German."
    ]


@pytest.mark.parametrize("name", FILES)
def test_a_cut_off_file_is_refused_whole(tmp_path, name):
    content = packed(ferry(), {"bg": {"strings": EVERY_STATE}})
    export_strings(content, "bg", file := tmp_path / name)
    data = file.read_bytes()
    file.write_bytes(data[: len(data) // 2 if name == "it.xlsx" else data.index("ред".encode())])
    with pytest.raises(FileError, match="cut off"):
        plan_import(content, "bg", file)
