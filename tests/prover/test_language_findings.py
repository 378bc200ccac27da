"""What Tier 3 says about steps, calls, formulas and the words inside a line."""

from storyproof.kinds.story.proving.node_routes import find_place
from storyproof.kinds.story.proving.prove import Prover
from storyproof.kinds.story.schema import NODES
from storyproof.prover import call_stacks
from storyproof.prover.fixpoint import Clock
from tests.support.scenes import (
    ask,
    call,
    change,
    choices,
    ending,
    formula,
    if_,
    jump,
    line,
    menu,
    pick,
    routine,
    set_of,
    tale,
    text,
    way,
)
from tests.support.stories import content_of, number

LOGIC = {"logic": number(3, min=0, max=5)}


def report(nodes, variables=None):
    return Prover().prove(content_of(tale({**nodes, "end": ending()}, variables)), 30)


def said(nodes, variables=None):
    return [(finding.code, finding.message) for finding in report(nodes, variables).findings]


def hub(*ways, **more):
    return {"hub": menu(*ways, way("leave", "end"), **more)}


def test_a_dead_gate_is_explained_in_the_writers_terms():
    nodes = hub(way("study", "hub", "logic += 1"), way("deduce", "end", needs="logic + 2 >= 9"))
    assert said(nodes, LOGIC) == [
        (
            "choice_never_available",
            "No player can take this choice: it needs logic + 2 >= 9; logic + 2 is at most 7 here.",
        )
    ]


def test_a_roll_that_cannot_be_high_enough_is_found():
    steps = [if_(("logic + 2d6 >= 16", line("You see it."))), if_(("logic + 2d6 >= 15", line("Nearly.")))]
    ((code, message),) = said(hub(steps=steps), LOGIC)
    assert code == "case_never_taken"
    assert "it needs logic + 2d6 >= 16; logic + 2d6 is at most 15 here." in message


def test_a_dead_inner_choice_says_how_many_lines_it_cuts_off():
    steps = [
        choices(
            "ask", pick("who", line("Him.")), pick("why", line("Money."), line("Lots."), needs="logic > 3")
        )
    ]
    found = report(hub(steps=steps), LOGIC)
    (finding,) = found.findings
    assert finding.message.endswith("logic stays 3, because nothing changes it. That cuts off 2 lines.")
    assert (found.proof["deadChoices"], len(found.proof["unreadableLines"])) == (["hub/why"], 2)


def test_a_shared_choice_is_dead_only_if_it_is_in_every_room():
    def rooms(effects):
        return {
            "hall": menu(way("on", "study", effects), offers=["always"]),
            "study": menu(way("leave", "end"), offers=["always"]),
            "always": menu(way("think", "end", needs="logic > 3")),
        }

    assert report(rooms("logic += 1"), LOGIC).proof["deadChoices"] == []
    assert report(rooms(None), LOGIC).proof["deadChoices"] == ["always/think"]


def test_words_that_nobody_reads_are_found():
    assert said(hub(text="{order: Hello|Hello again}. {if logic > 4: Clever.|Slow.}"), LOGIC) == [
        ("words_never_shown", "No player reads the words “Hello again”: this text is never shown twice."),
        ("words_never_shown", "No player reads the words “Clever.”: logic > 4 never holds when it is shown."),
    ]


def test_a_call_that_never_comes_back_is_found():
    aside = routine(if_(("logic < 4", jump("end"))))
    nodes = hub(steps=[call("talk", "aside"), line("Later.")]) | {"aside": aside}
    assert said(nodes, LOGIC) == [("never_reached", "This call never comes back. That cuts off 1 line.")]


def test_a_return_goes_only_to_its_own_caller():
    nodes = {
        "hall": menu(
            way("on", "study", "logic = 5"), steps=[call("one", "aside"), line("Hm.", when="logic == 5")]
        ),
        "study": menu(way("leave", "end"), steps=[call("two", "aside"), line("Aha.", when="logic == 5")]),
        "aside": routine(line("You think.")),
    }
    assert report(nodes, LOGIC).proof["unreadableLines"] == ["hall.1"]


def test_a_division_by_zero_comes_with_a_route():
    nodes = hub(way("drink", "hub", "logic -= 1"), steps=[change("share = 10 / logic")])
    (finding,) = report(nodes, LOGIC | {"share": number(0)}).findings
    assert (finding.code, finding.message) == (
        "division_by_zero",
        "This can divide by zero, as when logic is 0, which gives 0.",
    )
    assert finding.route["actions"] == ["drink"] * 3


def test_a_guarded_division_is_no_finding():
    nodes = hub(way("drink", "hub", "logic -= 1"), steps=[line("Even.", when="logic > 0 and 10 / logic > 2")])
    assert said(nodes, LOGIC) == []


def test_what_a_player_types_or_the_game_sets_can_be_anything():
    nodes = hub(
        way("open", "end", needs='word == "swordfish" and code == 4711 and logic == 0'),
        steps=[ask("say", "word"), ask("dial", "code")],
    )
    variables = {
        "word": text(),
        "code": number(0, min=0, max=9999),
        "logic": number(3, min=0, max=5, setByGame=True),
    }
    assert said(nodes, variables) == []


def test_sets_and_named_values_are_followed():
    nodes = hub(way("take", "hub", "bag += key"), way("climb", "end", needs="load >= 2"))
    ((_, message),) = said(nodes, {"bag": set_of("key", "rope"), "load": formula("count(bag)")})
    assert message.endswith("it needs load >= 2; load is at most 1 here.")


def test_a_route_leads_to_a_line_inside_a_choice():
    steps = [choices("ask", pick("who", line("Him.")), pick("why", line("Money."), needs="logic > 4"))]
    content = content_of(tale(hub(way("study", "hub", "logic += 2"), steps=steps) | {"end": ending()}, LOGIC))
    place = NODES.place("hub", "steps", 0, "choices", 1, "steps", 0)
    route = find_place(content, place, None, Clock(30), 30).route
    assert [action.id for action in route.actions] == ["who", "study", "why"]


def test_calls_that_pile_up_past_the_limit_leave_the_story_undecided(monkeypatch):
    monkeypatch.setattr(call_stacks, "_MOST_STACKS", 1)
    found = report(hub(steps=[call("talk", "aside")]) | {"aside": routine(line("Hm."))})
    assert [finding.code for finding in found.findings] == ["undecided"]
    assert found.proof["undecided"][0]["question"] == "all"


def test_a_missing_item_and_a_fixed_price_are_said_plainly():
    nodes = hub(
        way("take", "hub", "bag += key"),
        way("climb", "end", needs="rope in bag"),
        way("buy", "end", needs="logic >= price"),
    )
    climb, buy = said(nodes, LOGIC | {"bag": set_of("key", "rope"), "price": formula("17")})
    assert "it needs rope in bag; bag never holds rope here" in climb[1]
    assert buy[1].endswith("logic is at most 3, and price is 17 here.")


def test_a_threshold_far_from_where_a_computed_number_starts_is_within_reach():
    nodes = hub(
        way("work", "hub", "gold += wage"),
        way("retire", "end", needs="gold >= 5000"),
        way("gloat", "end", needs="gold > 10000"),
    )
    proof = report(
        nodes, {"gold": number(100, min=0, max=10_000), "wage": number(500, min=499, max=500)}
    ).proof
    assert (proof["deadChoices"], proof["undecided"]) == (["hub/gloat"], [])


def test_the_route_to_a_division_by_zero_is_the_shortest():
    idling = (way(f"idle{amount}", "hub", f"share += {amount}") for amount in range(1, 6))
    nodes = hub(*idling, way("drink", "hub", "logic -= 1"), way("split", "hub", "share /= logic"))
    (finding,) = report(nodes, LOGIC | {"share": number(0, min=0, max=99)}).findings
    assert finding.route["actions"] == ["drink"] * 3


def test_what_follows_a_nodes_call_of_itself_is_reported():
    nodes = hub(steps=[call("first", "count")]) | {
        "count": routine(
            if_(("logic > 0", call("again", "count", "logic -= 1"), line("Back."))), line("Done.")
        )
    }
    assert said(nodes, LOGIC) == [
        (
            "never_reached",
            "This call never comes back: “Count” has been called already, so it starts again and then "
            "returns to its first caller. That cuts off 1 line.",
        )
    ]


def test_a_password_that_cannot_be_typed_is_called_that():
    (finding,) = report(
        hub(steps=[ask("say", "word"), if_(('word == " tare"', line("In.")))]), {"word": text()}
    ).findings
    assert 'it needs word == " tare", and no player can type that.' in finding.message


def test_a_number_that_is_only_an_operand_is_not_blamed_for_a_dead_gate():
    nodes = hub(way("borrow", "hub", "debt -= logic"), way("odd", "end", needs="debt < 0 and debt % 2 > 0"))
    ((_, message),) = said(nodes, LOGIC | {"debt": number(5, min=-9, max=9)})
    assert message.endswith("which never hold together here.")


def test_a_route_sets_each_of_the_games_variables_once():
    nodes = hub(way("rest", "inn", needs="health == 1 and count(gear) == 2")) | {
        "inn": ending("inn"),
        "end": ending(),
    }
    variables = {
        "health": number(50, min=0, max=100, setByGame=True),
        "gear": set_of("sword", "shield", setByGame=True),
    }
    found = find_place(content_of(tale(nodes, variables)), NODES.place("inn"), None, Clock(30), 5)
    assert ([action.id for action in found.route.actions], found.is_shortest) == (
        ["@set", "@set", "rest"],
        False,
    )


def test_a_route_needs_the_host_game_only_where_no_player_gets_alone():
    nodes = {
        "hall": menu(way("on", "stairs")),
        "stairs": menu(way("up", "attic")),
        "attic": menu(way("leave", "end"), entry=True),
        "shop": menu(way("leave", "end"), entry=True),
        "end": ending(),
    }
    content = content_of(tale(nodes))
    routes = (find_place(content, NODES.place(key), None, Clock(30), 30).route for key in ("attic", "shop"))
    assert [[action.id for action in route.actions] for route in routes] == [["on", "up"], ["@enter"]]
