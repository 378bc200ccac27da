"""Whatever is wrong inside a campaign is reported, kept, and can be mended."""

import json
import random

import pytest

from storyproof import ContentError, advance, new_game, player_view
from storyproof.editing.fixes import apply_fix
from storyproof.kinds.story.compiler.story import compile_story
from storyproof.kinds.story.edits.positions import place_unplaced
from storyproof.kinds.story.edits.renames import rename_node
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import STRINGS
from storyproof.validation.catalogue import catalogue
from storyproof.validation.validator import check_content, compile_content
from tests.support.damage import confused, damaged, every_pair, opened
from tests.support.generated import random_actions
from tests.support.generated_scenes import random_action, rich_story
from tests.support.simulations import OF_OTHER_KINDS
from tests.support.slow import slow_case
from tests.support.stories import codes, content_of, story, text_of


@pytest.mark.parametrize("seeds", [90, slow_case(900)])
def test_a_damaged_campaign_saves_with_nothing_lost_and_plays_only_if_it_can(seeds):
    broken = 0
    for seed, content in opened(range(seeds)):
        assert every_pair(text_of(content)) == every_pair(damaged(seed)), seed
        place_unplaced(content)
        campaign = compile_content(content).campaign
        broken += campaign is None
        try:
            state = campaign and new_game(campaign, "1")
        except ContentError:
            continue
        for action in random_actions(seed) if state else ():
            player_view(state := advance(state, action).state)
    assert broken > seeds * 2 // 3


def plays_if_it_passes(content, seed):
    if (campaign := compile_content(content).campaign) is None:
        return False
    program, chance = compile_story(content), random.Random(seed)
    assert dict(program.blocks) and all(program.text_tests.values())
    try:
        state = new_game(campaign, "1")
    except ContentError as refusal:
        assert "settle_guard_tripped" in str(refusal), seed
        return True
    for _ in range(12):
        assert campaign.rules.restore(campaign.rules.snapshot(state.inner)) == state.inner, seed
        if action := random_action(state, chance):
            state = advance(state, action).state
    return True


@pytest.mark.parametrize("seeds", [40, slow_case(300)])
def test_a_damaged_story_with_steps_saves_with_nothing_lost_and_plays_only_if_it_can(seeds):
    def make(seed):
        return json.loads(json.dumps(rich_story(seed)))

    for seed, content in opened(range(seeds), make):
        assert every_pair(text_of(content)) == every_pair(damaged(seed, make)), seed
        plays_if_it_passes(content, seed)


@pytest.mark.parametrize("seeds", [80, slow_case(500)])
def test_whatever_passes_tier_1_plays(seeds):
    played = sum(plays_if_it_passes(content_of(confused(seed, 0)), seed) for seed in range(seeds))
    assert seeds // 5 < played < seeds * 4 // 5


@pytest.mark.slow
def test_every_fix_applies_and_removes_its_finding():
    applied = set()
    parts = (json.loads(f"{{{each.example}}}") for each in catalogue().values() if each not in OF_OTHER_KINDS)
    examples = [content_of(story(**each)) for each in parts if not each.keys() & {"packs", "notes"}]
    for content in [*examples, *(content for _, content in opened(range(350)))]:
        findings = check_content(content)
        for finding in findings:
            for fix in finding.fixes:
                mended = apply_fix(content, finding.place, fix).apply(content)
                same = [each for each in check_content(mended) if each.message == finding.message]
                before = [each for each in findings if each.message == finding.message]
                assert len(same) < len(before), (finding, fix)
                assert text_of(content_of(text_of(mended))).count('"') == text_of(mended).count('"')
                applied.add(fix.edit)
    assert len(applied) >= 14


def first_fix(content, label):
    finding, fix = next(
        (each, fix) for each in check_content(content) for fix in each.fixes if fix.label.startswith(label)
    )
    return apply_fix(content, finding.place, fix).apply(content)


def test_a_repeated_node_survives_other_edits_and_both_can_be_kept():
    twin = '"end": {"id": "end", "kind": "ending", "textKey": "start", "endingId": "first"}, '
    content = content_of(json.dumps(story()).replace('"nodes": {', '"nodes": {' + twin))
    assert content[NODES]["end"].ending_id == "end"
    content = rename_node(content, "start", "Hall").apply(content)
    assert codes(content_of(text_of(content))) == ["duplicate_id"]
    mended = first_fix(content, "Keep both")
    assert {key: getattr(node, "ending_id", None) for key, node in mended[NODES].items()} == {
        "hall": None,
        "end": "end",
        "end_2": "first",
    }


def test_a_repeated_text_can_take_the_place_of_the_one_in_use():
    content = content_of(json.dumps(story()).replace('"strings": {', '"strings": {"end": "Earlier", '))
    assert first_fix(content, "Use that one")[STRINGS]["end"] == "Earlier"


@pytest.mark.parametrize(
    ("right", "wrong", "label"),
    [
        ('"choices"', '"choises"', "Rename"),
        ('"kind": "ending"', '"kind": "endign"', "Use"),
        ('"featured": false', '"featured": "false"', "Use"),
    ],
)
def test_one_click_gives_back_the_file_that_was_meant(right, wrong, label):
    text = json.dumps(story())
    assert json.loads(text_of(first_fix(content_of(text.replace(right, wrong)), label))) == story()


def test_null_for_an_optional_field_reads_as_absent_and_is_written_back():
    text = json.dumps(story()).replace('"goto": "end"', '"goto": "end", "effects": null')
    assert codes(content_of(text)) == []
    assert json.loads(text_of(content_of(text))) == json.loads(text)
