"""Which version a campaign is written as, and that a file of an older one reads as it did."""

import json
import random

import pytest

from storyproof import new_game, player_view
from storyproof.editing.fields import set_field
from storyproof.kinds.story.schema import STORY
from storyproof.model.content import STRINGS
from storyproof.text.placeholders import escape_alternatives, render, template, unescape_alternatives
from tests.support.damage import holders
from tests.support.generated_scenes import rich_story
from tests.support.scenes import ending, formula, line, menu, routine, set_of, tale, text, way
from tests.support.stories import ROOT, SHOWN, campaign_of, codes, content_of, flag, number, story, text_of


def version_of(raw):
    return json.loads(text_of(content_of(raw)))["formatVersion"]


def hall(variables=None, choice=None, groups=None, **more):
    nodes = {"hall": menu(way("go", "end", **choice or {}), **more), "end": ending()}
    return tale(nodes, {"n": number(), "lamp": flag()} | (variables or {}), **groups or {})


@pytest.mark.parametrize(
    "raw",
    [
        hall(steps=[line("Hello.")]),
        hall(steps=[]),
        hall(entry=True),
        hall(parameters=["n"]),
        hall(offers=["hall"]),
        hall(text="{cycle: a|b}"),
        hall(text="{if lamp: lit}"),
        hall(text="{lamp, select, true {lit} other {dark}}"),
        hall(choice={"call": True}),
        hall(choice={"needs": "not (lamp and n + 1 > 2)"}),
        hall(choice={"effects": "n *= 2"}),
        hall({"bag": set_of("key")}),
        hall({"name": text()}),
        hall({"price": formula("12")}),
        hall({"n": number(printable=True)}),
        hall({"lamp": flag(setByGame=True)}),
        hall(groups={"settleGuard": 100}),
        hall(groups={"tags": {"shake": {}}}),
        hall(groups={"commands": {}}),
        hall(groups={"phrases": {"they": "she"}}),
        tale({"talk": routine()}),
        *map(rich_story, range(3)),
    ],
)
def test_each_part_of_the_language_raises_the_version(raw):
    assert json.loads(text_of(content_of(raw))) == json.loads(json.dumps(raw))


def test_a_story_that_uses_none_of_it_keeps_its_older_version():
    assert version_of(hall(choice={"needs": "n > 2", "effects": "n += 1"})) == 2
    selects = story(variables={"lamp": flag(**SHOWN)}, strings={"start": "{lamp, select, other {x}}"})
    assert version_of(selects) == "storyproof/1"


@pytest.mark.parametrize(
    "words", ["{cycle: a|b}", "A {if so: b|c} \\{once: d} {order:", '{if "{shuffle: x": {cycle: y}}']
)
def test_an_older_file_keeps_braces_that_now_mean_something(words):
    raw = story(strings={"start": words, "title": "{once: upon}"})
    content, campaign = content_of(raw), campaign_of(raw)
    assert (player_view(new_game(campaign, "1")).scene.text, campaign.title) == (words, "{once: upon}")
    assert json.loads(text_of(content)) == raw
    newer = json.loads(text_of(set_field(content, STORY.place("", "settle_guard"), 99).apply(content)))
    assert newer["formatVersion"] == "storyproof/2"
    assert player_view(new_game(campaign_of(newer), "1")).scene.text == words
    assert content_of(newer)[STRINGS] == content[STRINGS]
    assert codes(content) == ["unreadable_placeholder"]


def test_any_escaped_text_reads_as_its_own_words():
    pieces = ["{cycle:", "{if a:", "{if ", '"', "\\", "}", "|", " ", ":", "{ "]
    for seed in range(2000):
        words = "".join(random.Random(seed).choices(pieces, k=7))
        escaped = escape_alternatives(words)
        assert not template(escaped).alternatives and unescape_alternatives(escaped) == words, words
        assert render(escaped, {}, str, "en") == words, words


def with_sums(name, addend):
    """A sample in which something is added to the field of each comparison with a number."""
    raw = json.loads((ROOT / "campaigns" / name / "campaign.json").read_bytes())
    for holder in list(holders(raw)):
        if isinstance(holder, dict) and "operator" in holder and type(holder.get("value")) is int:
            holder["left"] = {"op": "+", "args": [{"field": holder.pop("field")}, addend]}
            holder["right"] = {"value": holder.pop("value")}
    return raw


@pytest.mark.parametrize("name", ["beach-resort", "silent-bell", "millers-order", "rent-is-due"])
@pytest.mark.slow
def test_arithmetic_in_a_world_or_a_simulation_is_checked_and_raises_the_version(name):
    raw = with_sums(name, {"value": 0})
    assert version_of(raw) == "storyproof/2" and codes(content_of(raw)) == []
    assert player_view(new_game(campaign_of(raw), "1"))
    for addend, code in [
        ({"value": True}, "invalid_condition"),
        ({"dice": 1, "sides": 6}, "misplaced_dice"),
        ({"op": "+", "args": [{"value": 0}] * 500}, "past_limit"),
        ("1 +", "unreadable_logic"),
    ]:
        assert set(codes(content_of(with_sums(name, addend)))) == {code}
