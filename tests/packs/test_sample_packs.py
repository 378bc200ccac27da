import pytest

from storyproof import check, player_view
from storyproof.kinds.story.proving.line_routes import find_line
from storyproof.model.content import STRINGS, Content
from storyproof.packs.schema import PACKS
from storyproof.packs.stack import apply_packs
from storyproof.packs.string_table import StringTable
from storyproof.play.replay import play
from storyproof.project.folder import open_project
from storyproof.prover.fixpoint import Clock
from storyproof.text.languages import is_right_to_left
from storyproof.text.messages import DEFAULTS
from storyproof.validation.validator import playable_campaign
from tests.support.packs import fare, ferry, packed
from tests.support.stories import CLEAN, END, SAMPLE, content_of, crossing, go, scene, story

CONTENT = open_project(SAMPLE).content


def test_there_is_bulgarian_a_right_to_left_language_and_a_reskin():
    packs = CONTENT[PACKS]
    assert {key: (each.locale, bool(each.is_reskin)) for key, each in packs.items()} == {
        "ar": ("ar", False),
        "bg": ("bg", False),
        "keep-damp": ("en", True),
    }
    assert [key for key, each in packs.items() if is_right_to_left(each.locale)] == ["ar"]
    assert all(each.credit.startswith("Model-written") for each in packs.values())


@pytest.mark.parametrize("pack_id", sorted(CONTENT[PACKS]))
def test_each_is_complete_and_clean_and_claims_no_review(pack_id):
    assert set(StringTable(CONTENT).statuses[pack_id]) - {None} == {"translated"}
    assert check(SAMPLE, strict=True, packs=[pack_id]) == CLEAN


def is_shown(content, key, route):
    marked = Content({**content.tables, STRINGS.name: {**content[STRINGS], key: "MARK"}})
    *_, last = play(playable_campaign(marked, "it"), route)
    return "MARK" in repr(player_view(last.state))


@pytest.mark.slow
def test_show_in_game_finds_a_route_that_shows_each_line():
    content = apply_packs(CONTENT, ["bg"])
    keys = sorted(content[STRINGS].keys() - DEFAULTS.keys())
    routes = {key: find_line(content, key, Clock(30)).route for key in keys}
    assert [key for key in keys if not routes[key]] == ["campaign.description", "campaign.title"]
    assert [key for key in keys if routes[key] and not is_shown(content, key, routes[key])] == []


def test_a_fallback_is_shown_once_the_other_choices_are_spent():
    asks = (go(name, "start", once=True) for name in ("ask", "beg"))
    content = content_of(story({"start": scene(*asks, go("leave", "end", fallback=True)), "end": END}))
    route = find_line(content, "start.leave", Clock(30)).route
    assert sorted(each.id for each in route.actions) == ["ask", "beg"]


def test_a_line_that_no_player_reads_is_proved_so():
    found = [
        find_line(content_of(crossing()), key, Clock(30)) for key in ("gate.bribe", "palace", "engine.yes")
    ]
    assert [(each.route, each.is_proved) for each in found] == [(None, True)] * 3


def test_a_route_is_one_of_the_reskins_game():
    def route(price, key):
        return find_line(
            apply_packs(packed(ferry(), {"en": {"records": fare(price)}}), ["en"]), key, Clock(30)
        ).route

    locked = route(3, "engine.requirement_unmet")
    assert ([each.id for each in locked.actions], locked.packs) == (["walk"], ("en",))
    assert route(1, "engine.requirement_unmet") is None
