import pytest

from storyproof.editing.completion import read_condition
from storyproof.kinds.story.playtest.debugger import (
    MOST_FREE_STEPS,
    Breakpoints,
    ChoiceStatus,
    Clause,
    LastChange,
    choice_statuses,
    last_changes,
    run_on,
)
from storyproof.kinds.story.playtest.run import StoryRun, rolled
from storyproof.play.timeline import SetByHand
from tests.support.stories import END, content_of, crossing, endless_count, flag, go, number, scene, story

CONTENT = content_of(crossing())
START = StoryRun("1").replayed_on(CONTENT)
LUCKY, UNLUCKY = (rolled(START.take("work"), CONTENT, 0, way) for way in (0, 1))


def stop_when(content, text):
    return Breakpoints(conditions=(read_condition(content, text).value,))


def test_each_variable_has_its_last_change():
    assert last_changes(CONTENT, START) == {}
    assert last_changes(CONTENT, UNLUCKY.take("leave")) == {"coins": LastChange(1, 0, "Start › “Work”")}
    run = LUCKY.then(SetByHand("mood", "wary"))
    assert last_changes(CONTENT, run) == {
        "coins": LastChange(1, 2, "Purse › on entering"),
        "mood": LastChange(2, "calm", "set by hand"),
    }
    assert last_changes(CONTENT, run.go_to(0)) == {}


def test_why_a_choice_is_shut_clause_by_clause():
    assert choice_statuses(CONTENT, UNLUCKY.state.inner) == [
        ChoiceStatus(
            "gate.pay",
            "locked",
            (
                Clause("Needs coins >= 3", False, "coins is 2"),
                Clause("Needs mood == calm", True, "mood is calm"),
            ),
        ),
        ChoiceStatus("gate.bribe", "hidden", (Clause("Show if coins >= 9", False, "coins is 2"),)),
        ChoiceStatus("gate.leave", "open", ()),
    ]


def test_once_last_resorts_and_alternatives_are_explained():
    start = scene(
        go("look", "start", once=True),
        go("pry", "end", needs="key or n > 1"),
        go("quit", "end", fallback=True),
    )
    content = content_of(story({"start": start, "end": END}, {"key": flag(), "n": number()}))
    run = StoryRun("1").replayed_on(content)
    parts = Clause("key", False, "key is false"), Clause("n > 1", False, "n is 0")
    assert [
        (each.state, *each.clauses) for each in choice_statuses(content, run.take("look").state.inner)
    ] == [
        ("hidden", Clause("Only once", False, "already taken")),
        ("locked", Clause("Needs key or n > 1", False, "", parts)),
        ("open", Clause("Last resort", True, "nothing else can be taken")),
    ]
    assert [each.state for each in choice_statuses(content, run.state.inner)] == ["open", "locked", "hidden"]


@pytest.mark.parametrize(
    ("breakpoints", "hits"),
    [
        (Breakpoints(frozenset({"start"})), ["the story entered “Start”", None, None, None]),
        (Breakpoints(frozenset({"purse"})), [None, "the story entered “Purse”", None, None]),
        (Breakpoints(frozenset({"gate"})), [None, "the story entered “Gate”", None, None]),
        (stop_when(CONTENT, "coins == 2"), [None, "coins == 2 came true at “Dice”", None, None]),
        (stop_when(CONTENT, "coins > 3"), [None, "coins > 3 came true at “Purse”", None, None]),
        (stop_when(CONTENT, "coins > 8"), [None, None, "coins > 8 came true at “Gate”", None]),
        (stop_when(CONTENT, "gone > 8"), [None] * 4),
    ],
)
def test_a_breakpoint_is_hit_once_even_in_passing(breakpoints, hits):
    run = LUCKY.then(SetByHand("coins", 9)).take("bribe")
    assert [breakpoints.hit(CONTENT, run, position) for position in range(4)] == hits


def test_running_on_follows_the_timeline_then_plays_by_itself_but_not_for_ever():
    content = content_of(endless_count())
    run = StoryRun("1").replayed_on(content).take("work").take("work").take("work").go_to(0)
    stops = [run_on(content, run, stop_when(content, f"gold == {gold}")) for gold in (2, 7, -1)]
    assert [(each.position, len(each.events)) for each in stops] == [
        (2, 3),
        (7, 7),
        (3 + MOST_FREE_STEPS,) * 2,
    ]
