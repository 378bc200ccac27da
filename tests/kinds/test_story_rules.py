import pytest

from storyproof import ContentError, advance, new_game, player_view
from tests.support.stories import (
    END,
    SHOWN,
    badge,
    campaign_of,
    do,
    flag,
    go,
    number,
    one_of,
    played,
    scene,
    story,
    when,
)


def values(state):
    return state.inner.snapshot()["variables"]


def offers(state):
    return [(offer.id, offer.enabled) for offer in player_view(state).choices]


def test_effects_are_clamped_once_for_a_move():
    nodes = {
        "start": scene(
            go("net", "start", "n += 5, n -= 5"),
            go("over", "start", "n += 9"),
            go("under", "start", "n = -4"),
        )
    }
    raw = story(nodes, {"n": number(2, min=0, max=3)})
    assert [values(played(raw, action))["n"] for action in ("net", "over", "under")] == [2, 3, 0]


def test_a_number_with_no_limit_stops_at_the_largest_safe_one():
    raw = story({"start": scene(go("up", "start", f"n += {2**53}"))}, {"n": number(1)})
    assert values(played(raw, "up", "up"))["n"] == 2**53


def test_a_rejection_changes_nothing_and_hides_hidden_choices():
    nodes = {
        "start": scene(
            go("hidden", "end", show="key"),
            go("locked", "end", needs="key", requirementFailKey="why"),
            go("go", "end"),
        ),
        "end": END,
    }
    state = played(story(nodes, {"key": flag()}, strings={"why": "No key."}))
    assert offers(state) == [("locked", False), ("go", True)]
    assert advance(state, "hidden") == advance(state, "never_written")
    assert advance(state, "hidden").rejection.code == "unknown_action"
    step = advance(state, "locked")
    assert (step.state, step.rejection.code, step.rejection.message) == (
        state,
        "requirement_unmet",
        "No key.",
    )
    assert advance(advance(state, "go").state, "go").rejection.code == "session_ended"


@pytest.mark.parametrize(("length", "code"), [(63, None), (64, "settle_guard_tripped")])
def test_the_sixty_fourth_pass_through_move_trips_the_guard(length, code):
    chain = {f"a{n}": {"kind": "auto", "goto": f"a{n + 1}"} for n in range(length)}
    step = advance(played(story({"start": scene(go("go", "a0")), **chain, f"a{length}": END})), "go")
    assert (step.rejection and step.rejection.code) == code
    assert step.state.inner.turn == (0 if code else 64)


def test_a_start_that_never_settles_is_refused():
    with pytest.raises(ContentError, match="settle_guard_tripped"):
        new_game(campaign_of(story({"start": {"kind": "auto", "goto": "start"}})), "1")


def test_achievements_wait_for_the_first_action_and_see_only_earlier_unlocks():
    badges = [badge("before", "achieved.base"), badge("base", "true"), badge("after", "achieved.base")]
    raw = story({"start": scene(go("wait", "start"))}, achievements=badges)
    unlocked = [played(raw, *["wait"] * count).inner.achievements for count in range(3)]
    assert unlocked == [[], ["base", "after"], ["base", "after", "before"]]


def test_any_ending():
    raw = story(achievements=[badge("done", "ending != none")])
    assert [award.name for award in player_view(played(raw, "go")).achievements] == ["Text of done.name"]


def test_pass_through_prose_is_read_with_the_values_of_its_moment():
    nodes = {
        "start": scene(go("go", "a", "n += 1")),
        "a": {"kind": "auto", "goto": "silent", "onEnter": do("n += 10"), "effects": do("n += 100")},
        "silent": {"kind": "auto", "goto": "end"},
        "end": END,
    }
    view = player_view(
        played(
            story(nodes, {"n": number(**SHOWN)}, strings={"a": "a {n}", "silent": "", "end": "end {n}"}), "go"
        )
    )
    assert ([each.text for each in view.passed], view.scene.text) == (["a 11"], "end 111")


def test_on_enter_is_clamped_apart_and_costs_no_turn():
    nodes = {"start": scene(go("again", "start", "n += 9"), onEnter=do("n -= 1"))}
    raw = story(nodes, {"n": number(2, min=0, max=5)})
    assert values(played(raw))["n"] == 1
    assert (values(played(raw, "again"))["n"], played(raw, "again").inner.turn) == (4, 1)


@pytest.mark.parametrize(("start", "ending"), [(9, "high"), (3, "some"), (0, "end")])
def test_a_branch_takes_the_first_case_that_holds(start, ending):
    cases = [{"when": when("n > 5"), "goto": "high"}, {"when": when("n > 1"), "goto": "some"}]
    nodes = {
        "start": {"kind": "branch", "cases": cases, "otherwise": {"goto": "end"}},
        "high": END,
        "some": END,
        "end": END,
    }
    assert played(story(nodes, {"n": number(start)})).inner.node == ending


def test_once_and_fallback():
    hub = scene(
        go("ask", "start", once=True), go("locked", "end", needs="false"), go("leave", "end", fallback=True)
    )
    raw = story({"start": hub, "end": END})
    assert offers(played(raw)) == [("ask", True), ("locked", False)]
    assert advance(played(raw), "leave").rejection.code == "unknown_action"
    assert offers(played(raw, "ask")) == [("locked", False), ("leave", True)]


def test_passages_speakers_and_enum_labels():
    passages = [{"when": when("mood == wary")}, {"speaker": "ann"}]
    strings = {"start": "You feel {mood}.", "calm": "at ease", "ann": "Ann"}
    variables = {"mood": one_of("calm", "wary", valueKeys={"calm": "calm"}, **SHOWN)}
    view = player_view(
        played(
            story(
                {"start": scene(passages=passages)},
                variables,
                strings=strings,
                cast={"ann": {"nameKey": "ann"}},
            )
        )
    )
    assert view.scene.text == "You feel at ease.\n\nText of start.p1"
    assert [each.speaker for each in view.scene.paragraphs] == [None, "Ann"]
    assert [(stat.value, stat.text) for stat in view.stats] == [("calm", "at ease")]
