import pytest

from storyproof.editing import texts
from storyproof.editing.completion import read_condition
from storyproof.editing.fields import set_field
from storyproof.kinds.story.proving.node_routes import find_route
from storyproof.kinds.story.proving.prove import Prover
from storyproof.kinds.story.schema import NODES
from storyproof.play.replay import replay
from storyproof.prover import short_routes
from storyproof.prover.fixpoint import Clock
from storyproof.runtime.playthrough import read_playthrough
from storyproof.validation.validator import campaign_from_checked
from tests.support.stories import (
    END,
    NOTHING_WRONG,
    SAMPLE,
    badge,
    content_of,
    crossing,
    endless_count,
    flag,
    go,
    number,
    one_of,
    scene,
    story,
    whirl,
)


def proved(raw):
    return Prover().prove(content_of(raw), 30)


def said(report):
    return [(each.code, each.node, each.message) for each in report.findings]


def replayed(raw, route):
    return replay(campaign_from_checked(content_of(raw)), read_playthrough(route, "The route"))


@pytest.mark.parametrize(
    ("needs", "why"),
    [
        ("coins >= 9", "coins >= 9; the most a player can have here is 6"),
        ("lamp and coins >= 9", "coins >= 9; the most a player can have here is 6"),
        ("coins < 1", "coins < 1; the least a player can have here is 1"),
        ("coins == 3", "coins == 3; coins runs from 1 to 6 here but is never that"),
        ("key", "key; key stays false, because nothing changes it"),
        ("mood == bold", "mood == bold; mood is always calm or wary here"),
        ("lamp and coins > 5", "“coins > 5” and “lamp”, which never hold together here"),
    ],
)
def test_a_dead_choice_names_the_clause_and_what_is_possible(needs, why):
    nodes = {
        "start": scene(go("work", "gate", "coins += 5, mood = wary"), go("shop", "gate", "lamp = true")),
        "gate": scene(go("leave", "end"), go("pass", "end", needs=needs)),
        "end": END,
    }
    variables = {
        "coins": number(1, min=0, max=20),
        "lamp": flag(),
        "key": flag(),
        "mood": one_of("calm", "wary", "bold"),
    }
    (finding,) = proved(story(nodes, variables)).findings
    assert finding.message == f"No player can take this choice: it needs {why}."
    assert finding.place == NODES.place("gate", "choices", 1, "requirements")


def test_twenty_nodes_behind_one_dead_gate_are_one_finding():
    rooms = {f"room{n}": scene(go("on", f"room{n + 1}" if n < 19 else "end")) for n in range(20)}
    start = scene(go("leave", "end"), go("unlock", "room0", needs="key"))
    report = proved(story({"start": start, **rooms, "end": END}, {"key": flag()}))
    assert said(report) == [
        (
            "choice_never_available",
            "start",
            "No player can take this choice: it needs key; key stays false, because nothing changes it. "
            "That cuts off “Room0” and 19 more nodes behind it.",
        )
    ]
    assert report.proof == NOTHING_WRONG | {
        "unreachableNodes": sorted(rooms),
        "deadChoices": ["start/unlock"],
    }


def test_a_lost_ending_and_a_lost_achievement_point_at_their_causes():
    raw = crossing(toll=5, bribe=4)
    raw["campaign"]["content"]["achievements"][0] |= badge("rich", "coins > 4")
    report = proved(raw)
    assert [
        (each.code, each.message) for each in report.findings if each.code != "choice_never_available"
    ] == [
        ("ending_unattainable", "No player gets the ending “Home”: the way there is shut at Gate › “Pay”."),
        ("unwinnable", "The story cannot be won: no player reaches “Home”."),
        (
            "achievement_unattainable",
            "No player earns this: it needs coins > 4; the most a player can have is 4.",
        ),
    ]
    assert report.findings[0].code == "choice_never_available"
    assert report.findings[1].cause == NODES.place("gate", "choices", 0)
    assert report.summary == "2 of 3 endings reachable · no dead ends · 1 dead choice"


def spendthrift(*at_the_ferry):
    nodes = {
        "start": scene(go("on", "inn")),
        "inn": scene(go("pass", "road"), go("drink", "road", "coins -= 1")),
        "road": scene(go("on", "ferry")),
        "ferry": scene(go("pay", "end", needs="coins >= 1"), *at_the_ferry),
        "end": END,
    }
    return story(nodes, {"coins": number(1, min=0, max=1)}, strings={"inn.drink": "Drink"})


def test_a_soft_lock_names_the_point_of_no_return_and_its_route_replays():
    raw = spendthrift(go("back", "road"))
    report = proved(raw)
    (finding,) = report.findings
    assert (finding.code, finding.node, finding.cause) == (
        "soft_lock",
        "road",
        NODES.place("inn", "choices", 1),
    )
    assert finding.message == (
        "A player can be here with no ending left in reach. The point of no return is Inn › “Drink”. "
        "The same holds at “Ferry”."
    )
    state = replayed(raw, finding.route)["state"]
    assert (finding.route["actions"], state["currentNodeId"], state["variables"]) == (
        ["on", "drink"],
        "road",
        {"coins": 0},
    )
    assert report.summary == "The ending is reachable · no dead ends · 1 soft lock"


def test_a_dead_end_gives_the_values_that_shut_it():
    report = proved(raw := spendthrift())
    finding = report.findings[0]
    assert finding.message == (
        "A player can stand here with no choice to take, as when coins is 0. "
        "The point of no return is Inn › “Drink”."
    )
    assert replayed(raw, finding.route)["steps"][-1] == {"node": "ferry", "offered": [], "disabled": ["pay"]}
    assert report.proof == NOTHING_WRONG | {"deadEndNodes": ["ferry"], "softLockNodes": ["ferry", "road"]}


def test_with_no_time_it_is_undecided_and_never_clean_until_it_is_given_more():
    content, prover = content_of((SAMPLE / "campaign.json").read_text("utf-8")), Prover()
    report = prover.prove(content, 0)
    assert {each.code for each in report.findings} == {"undecided"}
    assert report.summary == f"{len(report.proof['undecided'])} questions undecided"
    assert report.proof | {"undecided": []} == NOTHING_WRONG
    prover.try_again()
    assert prover.prove(content, 30).proof == NOTHING_WRONG


def test_an_edit_to_prose_is_worded_again_but_proves_nothing_again():
    content, prover = content_of(crossing()), Prover()
    before = prover.prove(content, 30)
    content = texts.set_text(content, NODES.place("gate", "choices", 1, "label_key"), "Tip").apply(content)
    after = prover.prove(content, 30)
    assert (prover.runs, after.proof) == (1, before.proof)
    assert [each.message for each in after.findings] == [
        each.message.replace("“Bribe”", "“Tip”") for each in before.findings
    ]
    assert after.findings[1].message.endswith("Gate › “Tip”.")
    content = set_field(content, NODES.place("gate", "choices", 1, "show_when"), None).apply(content)
    assert (prover.prove(content, 30).summary, prover.runs) == ("All 3 endings reachable · no dead ends", 2)


@pytest.mark.parametrize(
    ("node", "when", "reason"),
    [
        (
            "palace",
            "",
            "No player reaches “Palace”. The way is shut at Gate › “Bribe”: "
            "it needs coins >= 9; the most a player can have here is 4.",
        ),
        (
            "home",
            "mood == wary",
            "Players reach “Home”, but not like that: it needs mood == wary; mood is always calm here.",
        ),
    ],
)
def test_where_there_is_no_route_it_says_why(node, when, reason):
    content = content_of(crossing())
    found = find_route(content, node, read_condition(content, when).value, Clock(30), 30)
    assert (found.route, found.is_proved, found.reason) == (None, True, reason)


def test_rolls_are_forced_only_where_no_seed_will_do():
    def luck(weight):
        ways = [{"weight": weight, "goto": "end"}, {"weight": 1, "goto": "jackpot"}]
        content = content_of(
            story({"start": {"kind": "random", "transitions": ways}, "jackpot": END, "end": END})
        )
        route = find_route(content, "jackpot", None, Clock(30), 30).route
        return route.rolls, replay(campaign_from_checked(content), route)["start"]["node"]

    assert [luck(20), luck(10**9)] == [((), "jackpot"), ((1,), "jackpot")]


def fairground():
    """Random play goes round the rides for long before it falls in, and long after."""
    nodes = {
        "start": scene(
            *(go(f"ride{n}", "start") for n in range(30)),
            go("buy", "start", "key = true"),
            go("jump", "well"),
            go("roll", "dice"),
        ),
        "dice": {"kind": "random", "transitions": [{"weight": 1, "goto": key} for key in ("start", "jail")]},
        "jail": scene(go("pick", "end", needs="key")),
        "well": scene(go("open", "end", needs="key"), go("swim", "cave")),
        "cave": scene(go("back", "well")),
        "end": END,
    }
    return story(nodes, {"key": flag()})


@pytest.mark.parametrize("is_near_the_start", [True, False])
def test_the_route_to_a_trap_does_not_wander(is_near_the_start, monkeypatch):
    if not is_near_the_start:
        monkeypatch.setattr(short_routes, "_MOST_STATES", 1)
    dead_end, lock = proved(fairground()).findings
    assert (dead_end.route["actions"], lock.route["actions"]) == (["roll"], ["jump"])
    assert dead_end.message.endswith("The point of no return is the roll at “Dice” that leads to “Jail”.")


def test_the_settle_guard_is_blamed_for_what_it_cuts_off():
    report = proved(raw := whirl(go("quit", "end")))
    assert [each.message for each in report.findings[1:]] == [
        "No player reaches “Wheel” and 1 more node behind it: "
        "every way in, from “Start”, trips the settle guard.",
        "No player gets the ending “Prize”: the way there trips the settle guard at Start › “Spin”.",
    ]
    assert report.summary == "1 of 2 endings reachable · no dead ends · the settle guard can trip"
    assert find_route(content_of(raw), "prize", None, Clock(30), 30).reason == (
        "No player reaches “Prize”. The settle guard refuses every step through Start › “Spin”."
    )


def test_a_gate_that_starves_another_comes_first_and_the_setter_is_named():
    nodes = {
        "start": scene(go("unlock", "end", needs="key"), go("on", "hall")),
        "hall": scene(go("open", "vault", needs="lamp"), go("back", "start"), go("leave", "end")),
        "vault": scene(go("take", "start", "key = true")),
        "end": END,
    }
    cause, effect = proved(
        story(nodes, {"key": flag(), "lamp": flag()}, strings={"vault.take": "Take"})
    ).findings
    assert (cause.choice, effect.choice, effect.cause) == (
        "open",
        "unlock",
        NODES.place("vault", "choices", 0),
    )
    assert effect.message.endswith("changes it. It is changed only at Vault › “Take”.")


def test_an_achievement_that_holds_only_at_the_start_says_so():
    (finding,) = proved(story(achievements=[badge("early", "turn == 0")])).findings
    assert finding.message.endswith(
        "only at the very start, and achievements are first checked after a choice."
    )


def test_a_long_count_is_settled():
    start = scene(go("wait", "start", "x += 1"), go("quit", "end"), go("out", "far", needs="x >= 20000"))
    report = Prover().prove(content_of(story({"start": start, "far": END, "end": END}, {"x": number()})), 10)
    assert report.proof == NOTHING_WRONG


@pytest.mark.slow
def test_a_few_undecided_questions_are_spelt_out_beside_what_is_proved():
    raw = endless_count()
    nodes = raw["campaign"]["content"]["nodes"]
    nodes["start"]["choices"].append(go("fall", "pit", labelKey="title"))
    nodes["pit"] = scene(go("climb", "end", needs="gold < 0", labelKey="title"), id="pit", textKey="title")
    report = Prover().prove(content_of(raw), 2.5)
    assert report.summary == "4 questions undecided · 1 dead end · 1 dead choice"
    assert report.findings[-1].message == (
        "4 questions could not be settled. Can Start › “Text of start.retire” be taken? "
        "Can a player reach “End”? Is there a soft lock at “Start”? Can a player get the ending “End”? "
        "The time ran out. More time may settle it, and so may a smaller range for “gold”."
    )
