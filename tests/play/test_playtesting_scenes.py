"""The timeline, the debugger, autoplay and saved playtests, on stories with steps."""

import json
import random

import pytest

from storyproof import Action, ContentError, StoryproofError
from storyproof.editing.completion import read_condition
from storyproof.editing.playtests import add_playtest
from storyproof.kinds.story.edits.card_rows import offers_of
from storyproof.kinds.story.playtest.autoplay import autoplay
from storyproof.kinds.story.playtest.debugger import (
    Breakpoints,
    Clause,
    call_stack,
    choice_statuses,
    describe_event,
    last_changes,
    run_on,
)
from storyproof.kinds.story.playtest.rolls import describe_roll
from storyproof.kinds.story.playtest.run import StoryRun, rolled, rolls_at, run_of, ways_taken
from storyproof.kinds.story.proving.coverage_gaps import Gaps
from storyproof.kinds.story.schema import NODES
from storyproof.play.replay import LoadedDice
from storyproof.play.suite import recorded, run_playtests
from storyproof.play.timeline import SetByHand
from storyproof.runtime.host import enter_action, set_action
from storyproof.runtime.playthrough import playthrough_json, read_playthrough
from storyproof.validation.report import Report
from storyproof.validation.validator import campaign_from_checked
from tests.support.generated_scenes import random_action, rich_story
from tests.support.inquest import inquest, steps_of
from tests.support.scenes import (
    ask,
    call,
    choices,
    ending,
    entry,
    if_,
    jump,
    line,
    menu,
    passing,
    pick,
    pool,
    routine,
    tale,
    text,
    way,
)
from tests.support.stories import content_of, number

CONTENT = content_of(inquest())
ASKED = StoryRun("1").replayed_on(CONTENT).take(Action("who", {"answer": "Ada"}))


def silently(*_):
    pass


def suite_of(raw, run):
    content = content_of(raw)
    playthrough = recorded(campaign_from_checked(CONTENT), run.as_playthrough(CONTENT))
    content = add_playtest(content, "one", playthrough).apply(content)
    return run_playtests(content, campaign_from_checked(content), silently)


def test_a_run_with_answers_host_actions_and_a_hand_set_set_is_stored_and_played_again():
    run = rolled(ASKED, CONTENT, 0, 7).take(set_action("health", 1)).take(enter_action("inn"))
    assert not run.is_hand_set
    run = run.then(SetByHand("bag", ("key",))).take("Rest")
    stored = json.loads(json.dumps(playthrough_json(run.as_playthrough(CONTENT))))
    again = run_of(CONTENT, read_playthrough(stored, ""))
    assert again.state.inner == run.state.inner and again.state.ended
    assert [describe_event(CONTENT, again, position) for position in range(1, 6)] == [
        "Answered “Ada”",
        "health = 1, by the game",
        "The game enters Inn",
        "bag = [key], by hand",
        "Rest",
    ]
    renamed = run.renamed("inn", "pub").with_variable_renamed("health", "hp")
    assert [event.params for event in renamed.events[1:3]] == [{"name": "hp", "value": 1}, {"node": "pub"}]


def test_rolls_are_told_and_forced():
    run = rolled(rolled(ASKED, CONTENT, 0, 7), CONTENT, 1, 0)
    dice, bark = (describe_roll(CONTENT, move) for move in rolls_at(run, 1))
    assert (dice.words, dice.totals) == ("2d6 rolled 9 at Office", range(2, 13))
    assert bark.outcomes == (("“A gull cries.”", 1), ("“A horn sounds.”", 3), ("“A bell tolls.”", 0))
    assert rolled(run, CONTENT, 1, 2).blocked == "Roll 2 is 2, but that outcome cannot come up there."
    with pytest.raises(StoryproofError, match="cannot come up"):
        LoadedDice("1", "", [0]).pick([0, 1])


def test_inner_and_shared_gates_are_explained_with_their_values():
    assert choice_statuses(CONTENT, ASKED.state.inner)[1].clauses == (
        Clause("Needs logic + 2 >= nerve", False, "logic + 2 is 5, logic is 3, nerve is 7"),
        Clause("Needs ticket in bag", False, "bag is []"),
    )
    shared = choice_statuses(CONTENT, ASKED.take("Enough").state.inner)[1]
    assert shared.clauses == (Clause("Needs is_rich", False, "is_rich is false"),)
    assert call_stack(CONTENT, ASKED.state.inner) == [
        ("Interview, called from Office", NODES.place("office", "steps", 7))
    ]


@pytest.mark.parametrize(
    ("typed", "position"),
    [("count(bag) + gold > 5", 2), ("ticket in bag", 2), ('name == "ADA"', 1), ("is_rich", 3)],
)
def test_a_breakpoint_takes_any_expression(typed, position):
    run = ASKED.take("Press").then(SetByHand("gold", 101))
    stops = Breakpoints(conditions=(read_condition(CONTENT, typed).value,))
    assert [number_ for number_ in range(4) if stops.hit(CONTENT, run, number_)] == [position]
    assert stops.first_hit(content_of(tale({"office": ending()})), run, 0, 3) is None


def test_a_breakpoint_on_a_node_is_not_hit_again_inside_it_or_on_a_return():
    run, stops = ASKED.take("Press").take("Enough"), Breakpoints(frozenset({"office", "interview"}))
    assert [bool(stops.hit(CONTENT, run, position)) for position in range(4)] == [True, True, False, False]


def test_a_playtest_outlives_new_lines_and_reordered_members_and_covers_each_choice_once():
    edited = inquest()
    edited["strings"]["new"] = "New."
    steps_of(edited, "interview").insert(0, {"kind": "line", "textKey": "new"})
    edited["campaign"]["content"]["variables"]["bag"]["values"].reverse()
    assert not suite_of(edited, ASKED.then(SetByHand("bag", ("key",))).take("Press")).failures
    suite = suite_of(inquest(), ASKED.take("Press").take("Enough"))
    topics = NODES.place("interview", "steps", 1, "choices")
    assert (suite.choices, suite.all_choices) == ({topics.at(0), topics.at(2)}, 6)
    gaps = Gaps(CONTENT, suite, Report([], dead_places=frozenset({topics.at(1)})))
    assert gaps.lines(9)[-1].endswith("“Bluff” (never available)")


def test_a_shared_choice_is_covered_where_it_was_written():
    nodes = {name: menu(way("on", "b"), offers=["always"]) for name in "ab"} | {
        "always": menu(way("wait", "b"))
    }
    content = content_of(tale(nodes))
    playthrough = read_playthrough({"seed": "1", "actions": ["always/wait"] * 2}, "")
    content = add_playtest(content, "one", playthrough).apply(content)
    suite = run_playtests(content, campaign_from_checked(content), silently)
    assert (suite.choices, suite.all_choices, len(suite.nodes)) == (
        {NODES.place("always", "choices", 0)},
        3,
        3,
    )


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (
            lambda raw: steps_of(raw, "office")[1].update(id="other"),
            "is asked “What is your name?”, and used to be asked a question that is gone.",
        ),
        (
            lambda raw: steps_of(raw, "interview")[1]["choices"][1].pop("requirements"),
            "“Bluff” is open, and was locked.",
        ),
        (
            lambda raw: steps_of(raw, "interview")[1]["choices"].pop(),
            "“Interview” no longer has the choice “Enough”.",
        ),
        (
            lambda raw: steps_of(raw, "office")[1].update(var="logic"),
            "the answer is refused. That answer cannot be used here.",
        ),
    ],
)
def test_a_difference_is_told_in_a_writers_words(edit, words):
    edit(raw := inquest())
    assert suite_of(raw, ASKED).failures[0].difference.endswith(words)


def played(raw, runs=30):
    content = content_of(raw)
    return autoplay(content, campaign_from_checked(content), runs, "1", silently)


def test_autoplay_tries_the_answers_that_the_story_tests_for():
    doors = if_(('word == "swordfish" and pin == 4711', jump("in")))
    nodes = {
        "door": passing("out", ask("w", "word"), ask("p", "pin"), doors),
        "in": ending("in"),
        "out": ending("out"),
    }
    result = played(tale(nodes, {"word": text(), "pin": number()}), 100)
    assert result.endings["in"] and result.endings["out"] and result.endings.total() == 100


def test_a_loop_is_told_from_the_same_scene_called_from_elsewhere():
    talk = routine(
        pool("p", entry("a", line("a")), entry("b", jump("end"), when="false")),
        choices("g", pick("x")),
        ask("q", "word"),
    )
    calls = [call(f"c{number_}", "talk") for number_ in range(20)]
    long, endless = (
        {"hall": passing(goto, *calls), "talk": talk, "end": ending()} for goto in ("end", "hall")
    )
    assert played(tale(long, {"word": text()}), 3).endings == {"end": 3}
    assert played(tale(endless, {"word": text()}), 3).trapped == {"talk": 3}


def test_every_tool_copes_with_generated_stories():
    rolls = 0
    for seed in range(60):
        content, chance = content_of(rich_story(seed)), random.Random(seed)
        try:
            run = StoryRun("1").replayed_on(content)
            result = autoplay(content, run.state.campaign, 1, "1", silently)
        except ContentError:
            continue
        assert sum(row.games for row in result.rows(content)) == 1
        for _ in range(6):
            if (action := random_action(run.state, chance)) is None or (run := run.take(action)).blocked:
                break
            state = run.state.inner
            assert describe_event(content, run, run.position) and len(call_stack(content, state)) == len(
                state.calls
            )
            assert all(
                status.state == "open"
                for status in choice_statuses(content, state)
                if all(clause.holds for clause in status.clauses)
            )
        for move in (move for position in range(len(run.states)) for move in rolls_at(run, position)):
            assert "The dice" not in describe_roll(content, move).words, seed
            rolls += 1
        first = run.states[0].inner.variables
        changed = {name for name, value in run.state.inner.variables.items() if value != first[name]}
        assert changed <= last_changes(content, run).keys(), seed
        # A shared choice's link starts on the card of the node where it was written.
        visited = set(run.state.inner.visited)
        offered = {owner for node in visited for owner in offers_of(content[NODES][node])}
        assert {node for node, _ in ways_taken(content, run)} <= visited | offered
        stops = Breakpoints(conditions=(read_condition(content, "turn > 30").value,))
        assert run_on(content, run, stops).position >= run.position
    assert rolls > 30
