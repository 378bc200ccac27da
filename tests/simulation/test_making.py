"""Edits, packs, drafts and a tester's run."""

import json
from functools import cache

import pytest

from storyproof.base.progress import silently
from storyproof.drafting.parts import Ask
from storyproof.drafting.tasks import task_for
from storyproof.editing.fields import set_field
from storyproof.editing.playtests import add_playtest
from storyproof.kinds.simulation.edits import records
from storyproof.kinds.simulation.playtest.run import WeeksRun, weeks_run_of
from storyproof.kinds.simulation.schema import EVENTS, JOBS, SETTINGS, TABLES
from storyproof.model.content import STRINGS, Place
from storyproof.model.patch import WorkingCopy
from storyproof.packs.findings import check_with_packs
from storyproof.packs.reskin import keep_in_pack
from storyproof.packs.schema import Entry, entries_of
from storyproof.packs.stack import apply_packs
from storyproof.packs.string_table import StringTable
from storyproof.play.suite import recorded, run_playtests
from storyproof.play.timeline import SetByHand
from storyproof.project.folder import open_project
from storyproof.validation.validator import check_content, playable_campaign
from tests.support.commands import run
from tests.support.simulations import SAMPLE, starter
from tests.support.stories import codes


@cache
def sample():
    return open_project(SAMPLE).content


def failures(content):
    return run_playtests(content, playable_campaign(content, "It"), silently).failures


def test_renaming_records_changes_no_game_and_breaks_no_pack():
    content = sample()
    for table in TABLES:
        for number, key in enumerate(sorted(content.tables[table])[:2]):
            content = records.rename_record(content, Place(table, key), f"zz {table} {9 - number}").apply(
                content
            )
    assert check_with_packs(content, ["bg"], 2)[1] == codes(content) == failures(content) == []


def test_a_rename_is_followed_into_texts_but_not_into_messages():
    work = WorkingCopy(starter({}))
    work.put_all(STRINGS, {"remark.quiet.text": "{name}", "engine.bought": "Got {name}"})
    work.apply(records.rename_record(work, Place("attributes", "skill"), "name"))
    assert Place("remarks", "quiet", ("text_key",)) in records.uses_of(work, Place("attributes", "name"))
    work.apply(records.rename_record(work, Place("attributes", "name"), "money"))
    assert (work[STRINGS]["remark.quiet.text"], work[STRINGS]["engine.bought"]) == ("{money_2}", "Got {name}")


@pytest.mark.parametrize("table", TABLES)
def test_a_new_record_and_its_copy_are_sound_and_leave_nothing_behind(table):
    content = before = starter({})
    content = records.add_record(content, table).apply(content)
    (key,) = content.tables[table].keys() - before.tables[table].keys()
    content = records.duplicate_record(content, Place(table, key)).apply(content)
    assert codes(content, 1) == []
    for key in content.tables[table].keys() - before.tables[table].keys():
        content = records.delete_record(content, Place(table, key)).apply(content)
    assert content == before


def test_where_a_record_is_used_is_where_deleting_it_leaves_errors():
    content, place = starter({}), Place("attributes", "skill")
    assert records.uses_of(content, place) == [
        Place("courses", "accounts", ("effects", "stats", "skill")),
        Place("jobs", "manager", ("requires",)),
    ]
    assert codes(records.delete_record(content, place).apply(content), 1) == ["dangling_reference"] * 2
    assert records.uses_of(sample(), Place("activities", "noodles"), in_packs=True) == []
    assert records.uses_of(sample(), Place("items", "suit"), in_packs=True)


def test_a_new_answer_has_an_id_and_a_text_of_its_own():
    content = records.add_answer(starter({}), "loan", "Give").apply(starter({}))
    assert ([each.id for each in content[EVENTS]["loan"].answers], codes(content)) == (
        ["give", "refuse", "give_2"],
        [],
    )


def test_a_pack_changes_the_rules():
    played = apply_packs(sample(), ["bg"])
    edited = set_field(played, SETTINGS.place("", "money"), 5).apply(played)
    content = keep_in_pack(sample(), "bg", edited).apply(sample())
    assert [each.one(SETTINGS).money for each in (content, apply_packs(content, ["bg"]))] == [22000, 5]


def test_a_translation_cannot_print_a_hidden_value():
    work = WorkingCopy(sample())
    work.put(entries_of("bg"), "event.cat.text", Entry("{gossip}", work[STRINGS]["event.cat.text"]))
    played, findings = check_with_packs(work, ["bg"], 1)
    assert (played, findings[0].code) == (None, "non_visible_variable_in_text")


def test_a_translator_is_told_what_an_answer_answers():
    table = StringTable(sample())
    context = str(table.context(table.row_of["event.cat.keep.label"]))
    assert context.startswith("Event “A cat has applied”: Answer\nComes after “It is sitting")


def test_a_run_from_a_later_week_is_saved_and_replays():
    content = starter({})
    walked = WeeksRun("7", "9").replayed_on(content).then(SetByHand("money", 500_000))
    walked = walked.then(SetByHand("job", "manager")).take("plan.add:work:4").take("plan.clear")
    walked = walked.go_to(walked.position - 1).take("end_week")
    while not walked.state.ended:
        walked = walked.take("answer:refuse")
    assert [state.week for _, state in walked.week_starts()] == [9, 9]
    playthrough = recorded(walked.state.campaign, walked.as_playthrough(content))
    assert playthrough.expect["state"]["outcome"] == "won"
    assert weeks_run_of(content, playthrough).state.inner == walked.state.inner
    content = add_playtest(content, "Late", playthrough).apply(content)
    content = records.rename_record(content, JOBS.place("manager"), "Boss").apply(content)
    assert failures(content) == []
    (failure,) = failures(set_field(content, JOBS.place("boss", "wage"), 1).apply(content))
    assert failure.difference.startswith("Step 2: in week 9, money: expected")


def least(schema, root):
    """A plain answer that keeps to a schema."""
    if "$ref" in schema:
        return least(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "anyOf" in schema:
        return least(schema["anyOf"][-1], root)
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {name: least(each, root) for name, each in schema["properties"].items()}
    if schema["type"] == "array":
        return [least(schema["items"], root)] * schema["minItems"]
    return {"string": "Words", "integer": max(schema.get("minimum", 0), 1), "boolean": False}.get(
        schema["type"]
    )


@pytest.mark.parametrize("table", TABLES)
def test_a_record_of_each_sort_can_be_drafted(table):
    task = task_for(content := starter({}), Ask(task="record", record=TABLES[table].noun))
    answer = least(task.schema(), task.schema())
    drafted = task.patch(content, task.parts(answer)).apply(content)
    assert (len(drafted.tables[table]), codes(drafted, 1)) == (len(content.tables[table]) + 1, [])


def test_a_model_mends_an_event_and_its_answers_keep_their_ids():
    content = set_field(starter({}), EVENTS.place("loan", "answers", 0, "price"), -5).apply(starter({}))
    task = task_for(content, Ask(task="fix", finding=check_content(content)[0]))
    assert "-5" in task.request().messages[1].text
    mended = task.patch(content, task.parts(least(task.schema(), task.schema()))).apply(content)
    assert ([each.id for each in mended[EVENTS]["loan"].answers], codes(mended, 1)) == (
        ["give", "refuse"],
        [],
    )


def test_an_event_is_drafted_with_its_answers(tmp_path, model_server):
    def answer(body):
        schema = body["response_format"]["json_schema"]["schema"]
        return least(schema, schema) | {
            "name": "A leak",
            "answers_1_label": "Mop",
            "answers_1_effects_stats": [{"id": "energy", "amount": -5}],
            "answers_2_label": "Call someone",
            "answers_2_price": 4000,
        }

    run("new", tmp_path / "life", "--kind", "simulation")
    model_server.will_answer(answer)
    options = ("--sort", "event", "--base-url", model_server.url, "--model", "small", "--apply")
    assert run("draft", tmp_path / "life", "record", *options).returncode == 0
    mop, call = open_project(tmp_path / "life").content[EVENTS]["a_leak"].answers
    assert (mop.id, mop.effects.stats, call.price) == ("mop", {"energy": -5}, 4000)
    assert "life game" in json.dumps(model_server.requests[0].body)
