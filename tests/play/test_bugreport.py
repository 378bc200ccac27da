import textwrap

import pytest

from storyproof import FileError
from storyproof.kinds.story.playtest.bug_report import (
    BugReport,
    fingerprint,
    read_bug_report,
    write_bug_report,
)
from storyproof.kinds.story.playtest.run import StoryRun, rolled, run_of
from storyproof.play.timeline import SetByHand
from tests.support.stories import content_of, crossing

CONTENT = content_of(crossing())
RUN = rolled(StoryRun("my “odd” seed").replayed_on(CONTENT).take("work"), CONTENT, 0, 0).then(
    SetByHand("coins", 9)
)
TEXT = write_bug_report(CONTENT, RUN)


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width) for line in text.splitlines())


def test_a_person_can_read_it():
    assert TEXT.splitlines()[:4] == [
        "“A test” 1.0.0",
        "At “Gate”, after 1 choice, with seed my “odd” seed.",
        "Part of this state was set by hand.",
        "Variables: coins = 9 and mood = calm.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        f"Look {{here}}:\n\n{TEXT}\nThanks,\n-- \nAnn".replace("\n", "\r\n"),
        "On Monday, Ann wrote:\n" + textwrap.indent(wrapped(TEXT, 40), "> > "),
        textwrap.indent(wrapped(TEXT, 12), ">"),
        TEXT.replace("---", "—").replace('"', "”").replace(" ", "\xa0"),
        " ".join(TEXT.split()),
    ],
    ids=["as written", "in a letter", "quoted twice", "cut in mid word", "typeset", "on one line"],
)
def test_it_lands_in_the_same_state(text):
    report = read_bug_report(text)
    assert report == BugReport(RUN.as_playthrough(CONTENT), "a-test", fingerprint(RUN))
    assert run_of(CONTENT, report.playthrough).state.inner.snapshot() == RUN.state.inner.snapshot()


def test_the_fingerprint_tells_states_apart():
    assert fingerprint(run_of(CONTENT, RUN.as_playthrough(CONTENT))) == fingerprint(RUN)
    assert fingerprint(RUN.go_to(1)) != fingerprint(RUN)


def test_a_bare_route_will_do():
    report = read_bug_report(' {"seed": "7", "actions": ["walk"]}')
    assert (run_of(CONTENT, report.playthrough).state.inner.node, report.fingerprint) == ("gate", None)


@pytest.mark.parametrize(
    ("text", "words"),
    [("", "no bug report"), ("Hello", "no bug report"), (TEXT[:-60], "cut off"), ("{}", "the field seed")],
    ids=range(4),
)
def test_anything_else_gets_a_sentence(text, words):
    with pytest.raises(FileError, match=words):
        read_bug_report(text)
