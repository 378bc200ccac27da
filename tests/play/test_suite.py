from dataclasses import replace

import pytest

from storyproof.base.progress import silently
from storyproof.editing import texts
from storyproof.editing.fields import set_field
from storyproof.editing.playtests import add_playtest, replace_coverage
from storyproof.kinds.story.edits import declarations, links, renames
from storyproof.kinds.story.edits.typed_effects import read_effects
from storyproof.kinds.story.playtest.autoplay import autoplay
from storyproof.kinds.story.proving.coverage_gaps import Gaps
from storyproof.kinds.story.proving.prove import Prover
from storyproof.kinds.story.schema import NODES
from storyproof.play.suite import recorded, run_playtests
from storyproof.runtime.playthrough import PLAYTESTS, read_playthrough
from storyproof.validation.validator import campaign_from_checked
from tests.support.stories import END, content_of, crossing, go, nodes_of, scene, story

LUCKY = {"seed": "1", "actions": ["work", "pay"], "rolls": [0]}
BY_HAND = {
    "seed": "1",
    "actions": ["bribe"],
    "startAt": "gate",
    "edits": [{"after": 0, "var": "coins", "value": 9}, {"after": 0, "var": "mood", "value": "calm"}],
}


def with_playtests(**games):
    raw = crossing()
    nodes_of(raw)["gate"]["choices"][0]["once"] = nodes_of(raw)["start"]["choices"][0]["once"] = True
    content = content_of(raw)
    for name, game in games.items():
        playthrough = recorded(campaign_from_checked(content), read_playthrough(game, name))
        content = add_playtest(content, name, playthrough).apply(content)
    return content


def suite_of(content):
    return run_playtests(content, campaign_from_checked(content), silently)


def test_coverage_leaves_out_what_was_set_by_hand():
    suite = suite_of(with_playtests(lucky=LUCKY, cheat=BY_HAND))
    assert suite.summary == "2 playtests, none failing. Covered: 5 of 7 nodes (71%) and 2 of 5 choices (40%)."
    assert suite.choices == {NODES.place(key, "choices", 0) for key in ("start", "gate")}


@pytest.mark.parametrize(
    ("edit", "step", "difference"),
    [
        (lambda it: texts.set_text(it, NODES.place("home", "text_key"), "New words"), None, None),
        (lambda it: declarations.add_variable(it, "fresh", 1), None, None),
        (
            lambda it: links.link(it, "gate", 0, "away"),
            2,
            "Step 2: it comes to “Away”, and used to come to “Home”.",
        ),
        (
            lambda it: set_field(it, NODES.place("gate", "choices", 1, "show_when"), None),
            1,
            "Step 1: Gate › “Bribe” is open, and was not shown.",
        ),
        (
            lambda it: set_field(it, NODES.place("home", "on_enter"), read_effects(it, "coins = 0").value),
            2,
            "At the end, state.variables.coins: expected 4, found 0.",
        ),
    ],
    ids=["prose", "a new variable", "a link", "a gate", "an effect"],
)
def test_the_first_step_that_differs(edit, step, difference):
    content = with_playtests(lucky=LUCKY)
    (result,) = suite_of(edit(content).apply(content)).results
    assert (result.step, result.difference, result.now is None) == (step, difference, step is None)


def test_with_nothing_recorded_each_action_must_at_least_be_taken():
    content = content_of(crossing())
    content = add_playtest(content, "poor", read_playthrough(LUCKY | {"rolls": [1]}, "it")).apply(content)
    (result,) = suite_of(content).results
    assert (result.step, result.now) == (2, None)
    assert result.difference.startswith("Step 2: at “Gate”, the choice is refused.")


@pytest.mark.parametrize(
    "rename",
    [
        lambda it: renames.rename_node(it, "gate", "Turnpike"),
        lambda it: renames.rename_node(it, "start", "Dawn"),
        lambda it: renames.rename_node(it, "home", "Hearth"),
        lambda it: renames.rename_variable(it, "coins", "gold"),
        lambda it: renames.rename_value(it, "mood", "calm", "easy"),
        lambda it: renames.rename_ending(it, "home", "safe"),
        lambda it: renames.rename_achievement(it, 0, "wealthy"),
    ],
    ids=["node", "start", "last node", "variable", "value", "ending", "achievement"],
)
def test_a_rename_follows_into_the_playtests_and_is_undone_with_them(rename):
    before = with_playtests(lucky=LUCKY, cheat=BY_HAND)
    patch = rename(before)
    after = patch.apply(before)
    assert after[PLAYTESTS] != before[PLAYTESTS]
    for (playthrough,) in (each.playthroughs for each in after[PLAYTESTS].values()):
        assert playthrough == recorded(campaign_from_checked(after), replace(playthrough, expect=None))
    assert patch.inverse().apply(after) == before


def test_a_new_covering_set_replaces_only_the_last_one():
    content, game = with_playtests(lucky=LUCKY, Lucky=LUCKY, coverage_01=LUCKY), read_playthrough(LUCKY, "it")
    for count in (3, 1):
        content = replace_coverage(content, [game] * count).apply(content)
    assert sorted(content[PLAYTESTS]) == [
        "coverage_01.json",
        "coverage_02.json",
        "lucky.json",
        "lucky_2.json",
    ]
    assert [content[PLAYTESTS][f"coverage_0{n}.json"].playthroughs[0].is_generated for n in (1, 2)] == [
        False,
        True,
    ]


def test_gaps_put_what_can_be_covered_first_and_are_capped():
    content = with_playtests(lucky=LUCKY)
    gaps = Gaps(content, suite_of(content), Prover().prove(content, 30))
    assert gaps.verdict == "Proved to be out of any player's reach: 1 node and 1 choice."
    assert gaps.lines(4) == [
        "Gate › “Leave”",
        "Start › “Walk”",
        "Away",
        "Gate › “Bribe” (never available)",
        "and 1 more",
    ]
    assert Gaps(content, suite_of(content), None).verdict == ""


def test_autoplay_counts_games_that_are_stuck_or_never_end():
    nodes = {
        "start": scene(go("a", "end"), go("b", "pit"), go("c", "maze")),
        "pit": scene(go("climb", "end", needs="turn > 5")),
        "maze": scene(go("on", "maze")),
        "end": END,
    }
    content = content_of(story(nodes))
    result = autoplay(content, campaign_from_checked(content), 20, "1", silently)
    ended, stuck, lost = (result.visits[key] for key in ("end", "pit", "maze"))
    assert min(ended, stuck, lost) > 0 and ended + stuck + lost == 20
    assert (result.endings, result.stuck, result.unfinished) == ({"end": ended}, {"pit": stuck}, lost)
    assert result.length == {"min": 1, "median": 1, "max": 1}
