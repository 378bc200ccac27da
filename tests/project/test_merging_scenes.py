"""Two people's edits to one scene, and the journal and the comparison of stories with steps."""

import random

import pytest

from storyproof.editing.fields import set_field
from storyproof.editing.texts import add_text
from storyproof.kinds.story.edits.steps import add_step
from storyproof.kinds.story.schema import NODES, LineStep
from storyproof.model.content import STRINGS, Content
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import walk
from storyproof.model.text_keys import TEXT_FIELDS
from storyproof.project.diff import compare
from storyproof.project.journal import JournalHeader, read_edits, start_journal
from storyproof.project.merge import merge
from tests.support.generated_scenes import rich_story
from tests.support.packs import edited
from tests.support.scenes import change, choices, ending, if_, line, pick, tale, text
from tests.support.stories import content_of, number

STEPS = NODES.place("start", "steps")


def scene():
    steps = (
        line("A"),
        if_(("gold > 1", line("B"), change("gold += 1"))),
        choices("ask", pick("x", line("C"))),
        line("D"),
    )
    return content_of(tale({"start": ending("end", *steps)}, {"gold": number()}, cast=["imre"]))


def with_line(content, steps, index, words):
    work, old = WorkingCopy(content), content.at(steps) or ()
    new = LineStep(kind="line", text_key=add_text(work, "node", steps.key, "line", words))
    work.set(steps, (*old[:index], new, *old[index:]))
    return Content(work.tables)


def lines(content, node_id="start"):
    return [
        content[STRINGS][part.text_key] for _, part in walk(content[NODES][node_id]) if type(part) is LineStep
    ]


def merged(base, mine, theirs):
    result = merge(base, mine, theirs)
    assert result.clashes == ()
    return result.resolved()


def test_new_lines_stay_where_each_side_wrote_them():
    base, arm = scene(), STEPS.at(1, "arms", 0, "steps")
    mine = with_line(with_line(base, arm, 0, "1"), STEPS, 0, "2")
    theirs = with_line(with_line(base, arm, 2, "3"), STEPS, 3, "4")
    assert "".join(lines(merged(base, mine, theirs))) == "2A1B3C4D"


def test_a_move_a_removal_and_edits_to_other_lines_merge():
    base = scene()
    _, second, third, last = base.at(STEPS)
    mine = edited(
        edited(base, set_field, STEPS, (last, second, third)),
        set_field,
        STEPS.at(1, "arms", 0, "when", "value"),
        5,
    )
    theirs = edited(base, set_field, STEPS.at(1, "arms", 0, "steps", 0, "speaker"), "imre")
    content = merged(base, mine, edited(theirs, set_field, STEPS.at(3, "runs_on"), True))
    arm = content.at(STEPS.at(1, "arms", 0))
    assert (lines(content), arm.when.value, arm.steps[0].speaker) == (["D", "B", "C"], 5, "imre")
    assert content.at(STEPS.at(0, "runs_on"))


@pytest.mark.parametrize("theirs", [(("steps", 1, "effects", 0, "by"), 3), (("steps", 1), None)])
def test_two_changes_to_one_step_clash(theirs):
    base, arm = scene(), STEPS.at(1, "arms", 0)
    mine = edited(base, set_field, arm.at("steps", 1, "effects", 0, "by"), 2)
    result = merge(base, mine, edited(base, set_field, arm.at(*theirs[0]), theirs[1]))
    assert [clash.place for clash in result.clashes] == [NODES.place("start")]
    assert result.resolved() == mine


@pytest.mark.parametrize("seed", range(15))
def test_lines_added_anywhere_on_both_sides_are_all_kept(seed):
    base, chance = content_of(rich_story(seed)), random.Random(seed)

    def with_random_line(content, words):
        holders = [path for path, part in walk(content[NODES]["talk"]) if "steps" in part.__dict__]
        steps = NODES.place("talk", *chance.choice(holders), "steps")
        return with_line(content, steps, chance.randint(0, len(content.at(steps) or ())), words)

    mine, theirs = (
        with_random_line(with_random_line(base, f"{side} 1"), f"{side} 2") for side in ("my", "their")
    )
    found = lines(merged(base, mine, theirs), "talk")
    assert [words for words in found if not words.startswith("their ")] == lines(mine, "talk")
    assert [words for words in found if not words.startswith("my ")] == lines(theirs, "talk")


def test_a_comparison_shows_only_the_new_line():
    base = scene()
    found, _ = compare(base, with_line(base, STEPS, 0, "New"), 9)
    assert sorted((before, after) for _, before, after in found) == [
        ("", "New"),
        ("", "steps › line › kind: line"),
    ]


@pytest.mark.parametrize("seed", range(6))
def test_the_journal_gives_back_a_story_with_steps(tmp_path, seed):
    content, nothing = content_of(rich_story(seed)), Content({})
    start_journal(tmp_path / "j", JournalHeader("A test", None), Patch.between(nothing, content))
    assert read_edits(tmp_path / "j").apply(nothing) == content


@pytest.mark.parametrize("kind", ["choices", "ask"])
def test_steps_that_both_sides_add_under_one_id_are_both_kept(kind):
    def with_step(index, words):
        content = edited(base, add_step, STEPS.at(index), kind)
        new = dict.fromkeys(content[STRINGS].keys() - base[STRINGS].keys(), words)
        return Content({**content.tables, STRINGS.name: content[STRINGS] | new})

    base = content_of(tale({"start": ending("end", line("A"))}, {"name": text()}))
    mine, theirs = with_step(0, "Mine"), with_step(1, "Theirs")
    content = merged(base, mine, theirs)
    first, _, last = content.at(STEPS)
    assert [{content[STRINGS][key] for key in TEXT_FIELDS.values(step)} for step in (first, last)] == [
        {"Mine"},
        {"Theirs"},
    ]
    ids = [part.id for path, part in walk(content[NODES]["start"]) if path and hasattr(part, "id")]
    assert len(ids) == len(set(ids)) >= 2
