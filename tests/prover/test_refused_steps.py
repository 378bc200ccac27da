"""What the prover says where the settle guard refuses steps, and of what nothing leads to."""

import pytest

from storyproof import advance, new_game
from storyproof.kinds.story.proving.prove import Prover
from storyproof.play.replay import play
from storyproof.runtime.playthrough import read_playthrough
from storyproof.validation.validator import campaign_from_checked
from tests.support.stories import END, content_of, do, flag, go, number, scene, story, when


def dice(*outcomes):
    return {"kind": "random", "transitions": [{"weight": weight, "goto": goto} for weight, goto in outcomes]}


def report_of(*arguments):
    return Prover().prove(content_of(story(*arguments)), 30)


def message_of(report, code):
    (message,) = (finding.message for finding in report.findings if finding.code == code)
    return message


def test_dice_that_refuse_the_only_choice_are_a_trap_with_a_seed_that_shows_it():
    content = content_of(
        story({"start": scene(go("fish", "line")), "line": dice((49, "line"), (1, "end")), "end": END})
    )
    report = Prover().prove(content, 30)
    (trap,) = (finding for finding in report.findings if finding.code == "soft_lock")
    assert (trap.node, report.proof["softLockNodes"], "rolls" in trap.route) == ("start", ["start"], False)
    game = new_game(campaign_from_checked(content), trap.route["seed"])
    assert [advance(game, "fish").rejection.code for _ in range(3)] == ["settle_guard_tripped"] * 3


def test_dice_that_seldom_refuse_it_are_a_trap_with_forced_rolls():
    nodes = {
        "start": scene(go("go", "fork")),
        "fork": dice((1, "end"), (1, "bank")),
        "bank": scene(go("fish", "line")),
        "line": dice((1, "line"), (1, "end")),
        "end": END,
    }
    content = content_of(story(nodes))
    (trap,) = (finding for finding in Prover().prove(content, 30).findings if finding.code == "soft_lock")
    *_, last = play(campaign_from_checked(content), read_playthrough(trap.route, "The route"))
    assert (last.state.inner.node, last.rejection.code) == ("bank", "settle_guard_tripped")


@pytest.mark.parametrize(
    ("other", "is_trap"),
    [
        (END | {"endingId": "left"}, False),
        (dice((1, "end"), (1, "other")), False),
        (dice((1, "other"), (1, "end")), True),
        (dice((2, "end"), (1, "other")), True),
    ],
    ids=["a way out", "never on the same draws", "on the same draws", "on some draws"],
)
def test_it_is_a_trap_only_if_one_fall_of_the_dice_refuses_every_choice(other, is_trap):
    start = scene(go("fish", "line"), go("else", "other"))
    report = report_of({"start": start, "line": dice((1, "line"), (1, "end")), "other": other, "end": END})
    assert (report.proof["softLockNodes"], report.proof["undecided"]) == (["start"] * is_trap, [])


def test_a_way_out_that_can_be_spent_leaves_the_trap():
    start = scene(go("fish", "line"), go("rest", "start", once=True))
    report = report_of({"start": start, "line": dice((9, "line"), (1, "end")), "end": END})
    assert [finding.route["actions"] for finding in report.findings if finding.code == "soft_lock"] == [
        ["rest", "fish"]
    ]


def test_the_most_that_a_player_can_have_leaves_out_refused_steps():
    again = {
        "kind": "random",
        "transitions": [{"weight": 1, "goto": "test", "effects": do("x += 1")}, {"weight": 1, "goto": "end"}],
    }
    test = {
        "kind": "branch",
        "cases": [{"when": when("x >= 100"), "goto": "end"}],
        "otherwise": {"goto": "again"},
    }
    nodes = {"start": scene(go("spin", "test"), go("go", "end")), "test": test, "again": again, "end": END}
    report = report_of(nodes, {"x": number(min=0, max=200)})
    assert message_of(report, "case_never_taken").endswith("the most a player can have here is 30.")


def test_the_least_that_a_player_can_have_leaves_out_refused_steps():
    test = {
        "kind": "branch",
        "cases": [{"when": when("x >= 6"), "goto": "end"}],
        "otherwise": {"goto": "test"},
        "passages": [{"when": when("x < 0")}],
    }
    nodes = {"start": scene(go("earn", "start", "x += 6"), go("spin", "test")), "test": test, "end": END}
    report = report_of(nodes, {"x": number(min=0, max=6)})
    assert message_of(report, "passage_never_shown").endswith("the least a player can have here is 6.")


def test_a_variable_that_only_an_unlinked_node_changes_names_that_node():
    def nodes(effects):
        start = scene(go("open", "end", needs="key"), go("go", "end"))
        return {"start": start, "attic": scene(go("take", "start", effects)), "end": END}

    prover, content = Prover(), content_of(story(nodes("key = true"), {"key": flag()}))
    message = message_of(prover.prove(content, 30), "choice_never_available")
    assert "because only a node that nothing leads to changes it. It is changed only at Attic" in message
    content = content_of(story(nodes(None), {"key": flag()}))
    assert message_of(prover.prove(content, 30), "choice_never_available").endswith(
        "because nothing changes it."
    )
