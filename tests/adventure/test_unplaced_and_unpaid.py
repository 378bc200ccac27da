"""What an adventure counts on and never places, and what it sells without asking for the price."""

import json

import pytest

from storyproof.editing.fixes import apply_fix
from storyproof.expressions.conditions import Comparison
from storyproof.kinds.world.adventure.schema import TOPICS
from storyproof.validation.validator import check_content
from tests.support.adventures import Play, adventure, cond
from tests.support.stories import content_of, text_of
from tests.support.worlds import merged

MARKS = {"l": "lever"}
BUY = {"gives": {"key": 1}, "resources": {"gold": -5}}


def warnings(raw):
    return [finding for finding in check_content(content_of(raw)) if finding.severity != "note"]


def found(*picture, **patch):
    return [(finding.code, finding.place.key) for finding in warnings(adventure(*picture, **patch))]


def quest(condition, **stage):
    return {"q": {"main": True, "stages": [{"doneWhen": cond(condition), **stage}]}}


def test_a_speaker_on_no_tile_is_named_once_with_all_that_needs_it():
    topics = {"hello": {"speaker": "man", "effects": {"gives": {"key": 1}}}}
    patch = {"topics": topics, "quests": quest("said.hello and has.key and met.man")}
    (finding,) = warnings(adventure("@.D", **patch))
    assert (finding.code, finding.place.key) == ("not_placed", "man")
    assert all(words in finding.message for words in ("on no tile", "“Hello”", "“Q”"))
    assert found("@mD", **patch) == []


@pytest.mark.parametrize(
    ("mark", "key", "patch"),
    [
        ("r", "rat", {"quests": quest("defeated.rat")}),
        ("r", "rat", {"quests": quest("sees.rat > 0")}),
        ("D", "door", {"quests": quest("opened.door")}),
        ("l", "lever", {"quests": quest("used.lever"), "blueprints": {"lever": {"use": {}}}}),
        ("D", "door", {"blueprints": {"key": {"use": {"effects": {"opens": ["door"]}}}}}),
        ("r", "rat", {"blueprints": {"man": {"mind": {"goals": [{"wants": "follow", "thing": "rat"}]}}}}),
    ],
)
def test_anything_else_that_is_needed_and_on_no_tile(mark, key, patch):
    assert found("@km.", marks=MARKS, **patch) == [("not_placed", key)]
    assert found(f"@km{mark}", marks=MARKS, **patch) == []


def test_one_who_is_summoned_or_not_needed_is_no_problem():
    topics = {"hello": {"speaker": "man"}}
    lever = {"lever": {"use": {"effects": {"summons": {"man": 1}}}}}
    assert found("@l", marks=MARKS, topics=topics, blueprints=lever) == []
    assert found("@g", quests=quest("has.gem or defeated.rat")) == []
    assert found("@g", quests=quest("has.gem and not met.man")) == []
    (finding,) = warnings(adventure("@.", topics=topics, blueprints=lever))
    assert finding.message == "It is never offered: “Man” is on no tile, and is never summoned."


@pytest.mark.parametrize(
    ("topic", "field"),
    [
        ({"speaker": "rat"}, "speaker"),
        ({"speaker": "hero"}, "speaker"),
        ({"speaker": "man", "when": cond("said.hello")}, "when"),
    ],
)
def test_a_topic_that_is_never_offered(topic, field):
    raw = adventure("@m...r", topics={"hello": topic})
    (finding,) = warnings(raw)
    assert (finding.code, finding.place) == ("topic_never_offered", TOPICS.place("hello", field))
    assert not any(offer.endswith(":hello") for offer in Play(raw).offers)


def shop(gold=3, picture="@m", rooms="", **patch):
    purse = {"resources": {"gold": {}}, "blueprints": {"hero": {"resources": {"gold": gold}}}}
    return adventure(picture, rooms, MARKS, **merged(purse, patch))


def selling(when=None, once=False, effects=BUY):
    return {"buy": {"speaker": "man", "once": once, "effects": effects, "when": when and cond(when)}}


def mended(raw):
    (finding,) = warnings(raw)
    assert finding.code == "price_unchecked"
    content = content_of(raw)
    raw = json.loads(text_of(apply_fix(content, finding.place, finding.fixes[0]).apply(content)))
    assert warnings(raw) == []
    return raw


def test_goods_for_nothing_are_reported_and_refused_after_the_fix():
    raw = shop(7, topics=selling())
    assert "It takes 5 “Gold”" in warnings(raw)[0].message
    assert Play(raw).moves("talk:man:buy talk:man:buy").read("has.key", "purse.gold") == [2, 0]
    play = Play(fixed := mended(raw)).moves("talk:man:buy")
    assert play.tries("talk:man:buy") and play.read("has.key", "purse.gold") == [1, 2]
    wanted = Comparison(field="purse.gold", operator="greater_or_equal", value=5)
    assert content_of(fixed)[TOPICS]["buy"].when == wanted


@pytest.mark.parametrize(
    ("move", "patch"),
    [
        ("talk:man:buy", {"topics": selling("purse.gold > 0")}),
        ("talk:man:buy", {"topics": selling("purse.gold >= 5 or tick >= 0")}),
        ("talk:man:buy", {"topics": selling(effects={"takes": {"gem": 1}, "resources": {"gold": 9}})}),
        ("talk:man:buy", {"topics": selling(effects={"resources": {"gold": -5}})}),
        ("use:lever", {"picture": "@l", "blueprints": {"lever": {"use": {"effects": BUY}}}}),
        ("use:lever", {"picture": "@l", "blueprints": {"lever": {"door": {"onOpen": BUY}}}}),
        ("go:b", {"picture": "@.", "rooms": "ab", "zones": {"b": {"entry": {"first": BUY}}}}),
        (
            "cast:wish",
            {
                "abilities": {"wish": {"spends": {"gold": 2}, "effects": BUY}},
                "blueprints": {"hero": {"actor": {"abilities": ["wish"]}}},
            },
        ),
    ],
)
def test_each_way_of_selling_is_checked_and_its_fix_stops_only_those_who_cannot_pay(move, patch):
    raw = shop(**{"picture": "@mg"} | patch)
    assert Play(raw).tries(move) is None
    assert Play(fixed := mended(raw)).tries(move)
    hero = {"resources": {"gold": 7}, "actor": {"carries": {"gem": 1}}}
    assert Play(merged(fixed, {"campaign": {"content": {"blueprints": {"hero": hero}}}})).tries(move) is None


def test_a_toll_is_asked_for_only_the_first_time():
    raw = mended(shop(picture="@.", rooms="ab", zones={"b": {"entry": {"first": BUY}}}))
    raw["campaign"]["content"]["blueprints"]["hero"]["resources"]["gold"] = 5
    assert Play(raw).moves("go:b go:a go:b").read("at.b", "purse.gold") == [True, 0]


def test_a_reward_for_an_item_that_is_not_asked_for_and_goods_on_a_shelf():
    swap = {"takes": {"gem": 1}, "gives": {"key": 1}}
    assert mended(shop(picture="@mg", quests=quest("met.man", effects=swap)))
    (finding,) = warnings(shop(picture="@g", blueprints={"gem": {"item": {"onTake": BUY}}}))
    assert (finding.code, finding.fixes) == ("price_unchecked", ())


@pytest.mark.parametrize(
    "patch",
    [
        {"topics": selling("purse.gold > 4")},
        {"topics": selling("not (purse.gold < 5 or met.man)")},
        {"topics": selling("purse.gold == 5 or purse.gold >= 9")},
        {"topics": selling("wears.gem", effects={"takes": {"gem": 1}})},
        {"gold": 5, "topics": selling(once=True)},
        {"blueprints": {"lever": {"use": {"effects": {"resources": {"gold": -5}}}}}},
        {"blueprints": {"door": {"door": {"onOpen": {"takes": {"key": 1}}}}}},
        {
            "topics": selling("has.gem", effects={}),
            "quests": quest("said.buy", effects={"takes": {"gem": 1}, "gives": {"key": 1}}),
        },
    ],
)
def test_a_price_that_is_sure_to_be_paid_and_a_theft_are_no_problem(patch):
    assert warnings(shop(picture="@mglkD", **merged({"blueprints": {"lever": {}}}, patch))) == []


def test_a_purse_that_covers_each_purchase_but_not_both():
    topics = selling(once=True) | {"more": selling(once=True)["buy"]}
    assert [finding.place.key for finding in warnings(shop(9, topics=topics))] == ["buy", "more"]
    assert warnings(shop(10, topics=topics)) == []
