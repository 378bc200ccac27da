"""The story language, as a player meets it."""

import random
from collections import Counter

import pytest

from storyproof import Action, ContentError, advance, new_game, player_view
from storyproof.runtime.view import Command
from storyproof.validation.validator import campaign_from_checked
from tests.support.generated_scenes import SECRET, random_action, rich_story
from tests.support.scenes import (
    RETURN,
    ask,
    call,
    change,
    choices,
    command,
    ending,
    entry,
    formula,
    if_,
    jump,
    line,
    menu,
    passing,
    pick,
    pool,
    routine,
    set_of,
    tale,
    text,
    way,
)
from tests.support.stories import content_of, flag, number, one_of


class Game:
    def __init__(self, raw, seed="1"):
        self.state = new_game(campaign_from_checked(content_of(raw)), seed)

    def do(self, *actions, **params):
        for action in actions:
            step = advance(self.state, Action(action, params))
            self.state, self.refusal = step.state, step.rejection and step.rejection.code
        return self

    @property
    def view(self):
        return player_view(self.state)

    @property
    def paragraphs(self):
        return [paragraph for scene in (*self.view.passed, self.view.scene) for paragraph in scene.paragraphs]

    @property
    def lines(self):
        return [paragraph.text for paragraph in self.paragraphs]

    @property
    def offers(self):
        return [offer.id for offer in self.view.choices if offer.enabled]

    def __getitem__(self, name):
        return self.state.inner.variables[name]


def looping(*steps, variables=None, **more):
    return tale({"hub": menu(way("again", "hub"), steps=steps)}, variables, **more)


def again(game, times):
    return [game.lines, *(game.do("again").lines for _ in range(times))]


@pytest.mark.parametrize(
    ("effects", "expected"),
    [
        ("x = a + b * 2", 1),
        ("x = (a + b) * 2", 8),
        ("x = a / b", -2),
        ("x = -a / 2", -3),
        ("x = a % b", 1),
        ("x = -a % 3", -1),
        ("x = a / 0", 0),
        ("x = a % (b + 3)", 0),
        ("x = min(a, b, 0) + max(a, 9) + abs(b)", 9),
        ("x -= price * 2", 26),
        ("x *= 3", 100),
        ("x /= 3", 16),
        ("x -= 20%", 40),
        ("x += 15%", 57),
        ("x += 20% fair", 60),
        ("x -= 10% fair", 35),
        ("x = 500, x -= 450", 50),
        ("x = a -1", 6),
    ],
)
def test_arithmetic(effects, expected):
    variables = {"x": number(50, min=-100, max=100), "a": number(7), "b": number(-3), "price": formula("12")}
    assert Game(looping(change(effects), variables=variables))["x"] == expected


def test_dice_fall_as_dice_do():
    game, totals = Game(looping(change("x = 2d6"), variables={"x": number()})), Counter()
    for _ in range(3600):
        totals[game.do("again")["x"]] += 1
    assert sorted(totals) == list(range(2, 13)) and 520 < totals[7] < 680 and 60 < totals[2] < 140


def test_a_later_arm_rolls_only_if_it_is_reached():
    game = Game(looping(if_(("true", line("first")), ("1d6 > 3", line("second")))))
    assert game.lines == ["first"] and not any(move.is_roll for move in game.state.inner.moves)


def test_each_line_sees_the_state_of_its_own_moment():
    steps = line("{n}"), change("n += 1"), line("{n}"), line("never", when="n > 5"), change("n += 1")
    assert Game(looping(*steps, variables={"n": number(printable=True)})).lines == ["0", "1"]


def test_inner_choices_rejoin_stay_and_are_passed_over_when_spent():
    group = choices(
        "topics", pick("body", line("Drowned."), once=True, stay=True), pick("boat", line("Gone."), once=True)
    )
    game = Game(looping(line("Sit."), group, line("Go.")))
    assert (game.lines, game.offers) == (["Sit."], ["body", "boat"])
    assert (game.do("body").lines, game.offers) == (["Drowned."], ["boat"])
    assert (game.do("boat").lines, game.offers) == (["Gone.", "Go."], ["again"])
    assert game.do("again").lines == ["Sit.", "Go."]


def test_a_call_returns_to_each_of_its_callers():
    nodes = {
        "hall": passing(
            "end",
            call("one", "talk", "who = imre"),
            line("Back."),
            call("two", "talk", "who = pia"),
            line("Again."),
        ),
        "talk": routine(
            line("{who}?"),
            choices("c", pick("press"), pick("stop", RETURN)),
            line("Pressed."),
            parameters=["who"],
        ),
        "end": ending(),
    }
    game = Game(tale(nodes, {"who": one_of("imre", "pia", printable=True)}))
    assert [game.lines, game.do("press").lines, game.do("stop").lines] == [
        ["imre?"],
        ["Pressed.", "Back.", "pia?"],
        ["Again."],
    ]
    assert game.state.ended


def test_calling_a_node_that_is_being_called_drops_the_frames_above_it():
    nodes = {
        "top": passing("end", call("c", "a"), line("Top.")),
        "a": routine(choices("g", pick("deeper", call("c", "b"), line("Never.")), pick("done"))),
        "b": routine(call("c", "a"), line("Never.")),
        "end": ending(),
    }
    game = Game(tale(nodes)).do(*["deeper"] * 40)
    assert len(game.state.inner.calls) == 1 and game.do("done").lines == ["Top."]


def test_calls_past_the_limit_are_refused_and_a_return_with_no_caller_is_a_dead_end():
    def chain(depth):
        nodes = {f"n{level}": routine(call("c", f"n{level + 1}")) for level in range(depth)}
        return tale(nodes | {f"n{depth}": routine()})

    assert (Game(chain(16)).offers, Game(chain(16)).state.ended) == ([], False)
    with pytest.raises(ContentError, match="settle_guard_tripped"):
        Game(chain(17))


def test_shared_choices_come_back_to_the_room_and_are_spent_everywhere():
    nodes = {
        "hall": menu(way("on", "yard"), offers=["always"]),
        "yard": menu(way("on", "hall"), offers=["always"]),
        "always": menu(way("bag", "bag", call=True), way("eat", "bag", call=True, once=True)),
        "bag": routine(text="A rope."),
    }
    game = Game(tale(nodes)).do("on", "always/eat")
    assert (game.state.inner.node, game.lines, game.offers) == ("yard", ["A rope."], ["on", "always/bag"])
    assert game.do("on").offers == ["on", "always/bag"]


def test_a_set_holds_members_and_prints_as_a_list():
    bag = set_of("key", "rope", "map", visible=True, label="Bag", valueKeys={"key": "title"})
    ways = [
        way(name, "hub", effects)
        for name, effects in {
            "m": "bag += map",
            "t": "bag += tool",
            "k": "bag += key",
            "d": "bag -= [map, rope]",
        }.items()
    ]
    raw = tale(
        {"hub": menu(*ways, way("two", "hub", needs="count(bag) == 2 and tool in bag"), text="{bag}")},
        {"bag": bag, "tool": one_of("rope", "key")},
    )
    game = Game(raw)
    assert game.view.stats == () and "two" not in game.offers
    assert game.do("m", "t").lines == ["rope and map"] and "two" in game.offers
    assert game.do("k").view.stats[0].text == "A test, rope, and map"
    assert game.do("d")["bag"] == ("key",)


def test_typed_answers():
    steps = (
        ask("who", "name"),
        ask("age", "years"),
        if_(('name == "ada"', line("{name}, {years}.")), otherwise=[line("{name}?")]),
    )
    raw = looping(
        *steps, variables={"name": text(printable=True), "years": number(min=0, max=99, printable=True)}
    )
    game = Game(raw)
    assert (game.view.prompt.type, game.view.choices) == ("text", ())
    assert [game.do("who", answer=bad).refusal for bad in ("", " ", "a\nb", "x" * 101, 7, None)] == [
        "invalid_answer"
    ] * 6
    game.do("who", answer=" ADA ")
    assert [game.do("age", answer=bad).refusal for bad in (100, "1.5", True, "-1")] == ["invalid_answer"] * 4
    assert game.do("age", answer="36").lines == ["ADA, 36."]
    assert game.do("again").do("who", answer="*{years}*").do("age", answer=1).lines == ["∗{years}∗?"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("{order: a|b|c}", "a b c c c"),
        ("{cycle: a|b}", "a b a b a"),
        ("-{once: a|b}", "-a -b - - -"),
        ("{if turn > 1: late|{cycle: x|y}}", "x y late late late"),
        ("{hello}", "hi yo hi yo hi"),
        ("\\{cycle:a|b}", " ".join(["{cycle:a|b}"] * 5)),
    ],
)
def test_variations(words, expected):
    game = Game(looping(line(words), phrases={"hello": "{cycle: hi|yo}"}))
    assert " ".join(lines[0] for lines in again(game, 4)) == expected


def test_a_shuffle_deals_each_option_once_a_round_and_depends_on_the_seed():
    deals = [
        [lines[0] for lines in again(Game(looping(line("{shuffle: a|b|c|d}")), seed), 7)] for seed in "123"
    ]
    assert all(sorted(deal[:4]) == sorted(deal[4:]) == list("abcd") for deal in deals)
    assert len(set(map(tuple, deals))) == 3


def test_a_pool_heeds_conditions_priority_once_and_the_last_pick():
    entries = (
        entry("urgent", line("!"), priority=1, once=True),
        entry("a", line("a")),
        entry("b", line("b"), weight=9),
        entry("no", line("no"), when="false"),
    )
    told = [lines[0] for lines in again(Game(looping(pool("p", *entries, noRepeat=True))), 6)]
    assert told[0] == "!" and "".join(told[1:]) in ("ababab", "bababa")
    alone = pool("p", entry("a", line("a"), when="turn < 2"), noRepeat=True, otherwise=[line("none")])
    assert again(Game(looping(alone)), 2) == [["a"], ["a"], ["none"]]


def test_tags_commands_and_run_on_lines_reach_the_view_in_order():
    steps = (
        command("give", '"rope"', "n + 1"),
        line("Sit", "okoro", tags=["music:organ"]),
        line(" down.", runsOn=True, tags=["shake"]),
        change("n = 5"),
        command("give", '"key"', "n"),
    )
    first, last = Game(looping(*steps, variables={"n": number(1)}, cast=["okoro"])).paragraphs
    assert (first.text, first.speaker, first.id, first.tags) == (
        "Sit down.",
        "Okoro",
        "hub.1",
        ("music:organ", "shake"),
    )
    assert (first.commands, last.text, last.commands) == (
        (Command("give", ("rope", 2)),),
        "",
        (Command("give", ("key", 5)),),
    )


def test_a_host_game_sets_its_variables_and_starts_conversations():
    nodes = {
        "start": ending(),
        "inn": menu(way("rest", "start", needs="health < 5"), entry=True),
        "cellar": ending(),
    }
    game = Game(tale(nodes, {"health": number(9, min=0, max=9, setByGame=True), "gold": number()}))
    assert (
        game.do("@enter", node="cellar").refusal
        == game.do("@set", name="gold", value=1).refusal
        == "unknown_action"
    )
    assert (game.do("@enter", node="inn").state.ended, game.offers) == (False, [])
    assert game.do("@set", name="health", value="low").refusal == "invalid_answer"
    assert (game.do("@set", name="health", value=-3)["health"], game.offers) == (0, ["rest"])


def test_a_story_names_its_own_settle_guard():
    nodes = {
        "start": menu(way("go", "loop")),
        "loop": passing("end", change("n += 1"), if_(("n < 100", jump("loop")))),
        "end": ending(),
    }
    refusals = [
        Game(tale(nodes, {"n": number()}, **guard)).do("go").refusal
        for guard in ({}, {"settleGuard": 100}, {"settleGuard": 101})
    ]
    assert refusals == ["settle_guard_tripped", "settle_guard_tripped", None]


def test_a_named_value_follows_an_edit_of_its_formula():
    raw = looping(
        line("Rich.", when="is_rich"),
        variables={"gold": number(5), "is_rich": formula("gold > 9", "bool"), "lamp": flag()},
    )
    content = content_of(raw)
    edited = content_of(looping(variables={"gold": number(5), "is_rich": formula("gold > 1", "bool")}))
    games = (
        type(content)({**content.tables, "variables": side.tables["variables"]}) for side in (content, edited)
    )
    assert [player_view(new_game(campaign_from_checked(game), "1")).scene.text for game in games] == [
        "",
        "Rich.",
    ]


def test_generated_stories_restore_from_any_snapshot_and_leak_nothing():
    steps = 0
    for seed in range(150):
        campaign, chance = campaign_from_checked(content_of(rich_story(seed))), random.Random(seed)
        try:
            game = new_game(campaign, str(seed))
        except ContentError:
            continue
        for _ in range(15):
            assert SECRET not in repr(player_view(game))
            assert campaign.rules.restore(campaign.rules.snapshot(game.inner)) == game.inner, seed
            if (action := random_action(game, chance)) is None:
                break
            game, steps = advance(game, action).state, steps + 1
    assert steps > 500
