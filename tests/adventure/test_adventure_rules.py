import pytest

from storyproof import ContentError, advance
from storyproof.base.rng import Dice
from storyproof.kinds.world.kernel.access import Draft
from storyproof.kinds.world.kernel.acts import act
from storyproof.kinds.world.kernel.tick import next_tick
from storyproof.kinds.world.modules.adventure.deeds import TRAVEL, Deed, one
from storyproof.runtime.game import start_with
from tests.support.adventures import Play, adventure, cond


def play(*picture, **patch):
    return Play(adventure(*picture, **patch))


def test_a_step_takes_the_ticks_of_its_ground_and_a_wall_takes_none():
    game = play("@.%#").moves("move:east")
    assert (game.tile("hero"), game.state.tick) == ((1, 0), 1)
    assert game.do("move", direction="east").state.tick == 4
    assert [
        game.tries(each) for each in ("move:east", "move:north", "move:up", "move", "move:east:fast")
    ] == [*("no_way", "no_way", "invalid_params", "invalid_params", "unknown_action")]


def test_one_choice_walks_the_whole_way_and_opens_the_door_on_it():
    game = play("@.k.D..g", "aaaabbbb", zones={"b": {"descriptionKey": "Dark."}})
    assert (game.offers["use:door"], "go:b" in game.offers, game.tries("go:b")) == (
        "It will not open.",
        False,
        "not_known",
    )
    assert game.moves("take:key go:b").told == "You unlock Door with Key. You come to B.\n\nDark."
    assert game.view.scene.text == "You are at B. You see Gem."
    assert game.read("at.b", "visited.a", "opened.door", "has.key") == [True, True, 1, 1]


def test_a_zone_refuses_in_the_writers_words_until_its_condition_holds():
    entry = {"when": cond("has.key"), "refusalKey": "Too dark.", "first": {"gives": {"gem": 2}}}
    game = play("k@..", "aabb", zones={"b": {"entry": entry}})
    assert game.offers["go:b"] == advance(game.game, "move:east").rejection.message == "Too dark."
    assert game.moves("take:key go:b drop:key move:east go:a").read("has.gem") == 2
    assert game.tries("go:b") == "barred"


def test_open_ground_is_explored_and_what_was_seen_there_can_be_gone_back_to():
    game = play("@" + "." * 20 + "g" + "." * 20)
    assert "take:gem" not in game.offers
    assert game.moves("explore").tile("hero") == (15, 0)
    assert "explore" not in game.moves("explore").offers
    assert game.moves("approach:gem take:gem").read("has.gem") == 1


def test_equipment_shares_a_slot_and_modifies_only_while_it_is_worn():
    items = {
        "key": {"item": {"slot": "hand", "modifiers": {"attack": 3}}},
        "gem": {"item": {"slot": "hand", "modifiers": {"attack": 5}}},
        "charm": {"item": {"modifiers": {"attack": 10}}},
    }
    game = play("@kgc", marks={"c": "charm"}, blueprints=items).moves("take:key take:gem")
    attacks = [
        game.moves(each).read("stat.attack")
        for each in ("wait", "equip:key", "equip:gem", "take:charm", "drop:gem")
    ]
    assert (attacks, game.read("wears.key")) == ([2, 5, 7, 17, 12], False)
    assert [game.tries(each) for each in ("equip:charm", "unequip:key", "drop:gem")] == [
        "not_allowed",
        "not_allowed",
        "not_carried",
    ]


def test_full_hands():
    game = play("@kg", adventure={"mostCarried": 1}).moves("take:key")
    assert game.offers["take:gem"] == "You cannot carry any more."


def test_a_hidden_item_is_found_by_looking_and_only_once_gives_its_effects():
    gem = {"item": {"hidden": True, "onTake": {"stats": {"attack": 1}}}}
    game = play("@.g", blueprints={"gem": gem})
    assert (game.tries("take:gem"), game.tries("take", entity="gem"), game.read("sees.gem")) == (
        "not_known",
        "not_known",
        0,
    )
    assert game.moves("look").told == "Looking closer, you find Gem."
    assert game.moves("take:gem drop:gem take:gem").read("stat.attack") == 3


def test_a_potion_is_used_up_and_heals_no_further_than_the_start():
    gem = {"use": {"effects": {"stats": {"health": 50}}}}
    game = play("@r", blueprints={"gem": gem, "hero": {"actor": {"carries": {"gem": 2}}}}).moves(
        "attack:rat attack:rat"
    )
    assert game.read("stat.health") == 8
    assert game.moves("use:gem").told == "You use Gem. Health +2."
    assert game.read("stat.health", "has.gem", "used.gem") == [10, 1, 1]


def test_a_lever_works_once_and_opens_a_door_from_afar():
    lever = {"use": {"labelKey": "Pull", "effects": {"opens": ["door"], "globals": {"pulls": 1}}}}
    game = play("l.@D", marks={"l": "lever"}, blueprints={"lever": lever}, globals={"pulls": {}})
    assert "Pull" in [each.label for each in game.view.choices]
    assert game.moves("use:lever").read("opened.door", "var.pulls") == [1, 1]
    assert game.tries("use:lever") == "not_allowed"


def test_a_blow_is_attack_less_defence_and_the_fallen_drop_what_they_carry():
    rat = {
        "stats": {"defence": 5, "health": 2},
        "actor": {"carries": {"key": 1}, "onDefeat": {"textKey": "Squeak."}},
    }
    game = play("@r", blueprints={"rat": rat})
    assert game.moves("attack:rat").told == "You hit Rat for 1. Rat hits you for 2."
    assert game.moves("attack:rat").told == "You hit Rat for 1. Rat falls.\n\nSqueak.\n\nRat drops Key."
    assert game.moves("take:key").read("defeated.rat", "placed.rat", "has.key") == [1, 0, 1]


def test_falling_loses_the_game():
    game = play("@r").moves("wait " * 5)
    assert (game.view.ending.outcome, game.view.choices, game.tries("wait")) == ("loss", (), "session_ended")
    assert game.view.scene.text.endswith("You fall, and do not get up.")


@pytest.mark.parametrize("minute", [1, 3])
def test_a_poison_comes_later_ticks_and_expires(minute):
    game = play(
        "@g",
        ticksPerMinute=minute,
        blueprints={"gem": {"item": {"onTake": {"later": "venom"}}}},
        delays={"venom": {"minutes": 2, "effects": {"statuses": ["ill"]}}},
        statuses={"ill": {"minutes": 3, "eachMinute": {"health": -2}, "modifiers": {"attack": -1}}},
    ).moves("take:gem")
    course = [game.do("advance", ticks=minute).read("stat.health", "stat.attack") for _ in range(6)]
    assert course == [[10, 2], [8, 1], [6, 1], [4, 1], [4, 2], [4, 2]]


def test_a_blast_hits_those_near_where_it_was_set_and_not_through_a_wall():
    game = play(
        "m#@.m .#... .....",
        blueprints={
            "gem": {"use": {"effects": {"later": "bang"}}},
            "hero": {"actor": {"carries": {"gem": 1}}},
        },
        delays={"bang": {"minutes": 5, "radius": 2, "effects": {"damage": 4}}},
    ).moves("use:gem")
    game.do("go", x=4, y=2).to(7)
    assert [game.of(each, "stat.health") for each in ("hero", "man", "man_")] == [10, 10, 6]


def test_an_ability_costs_cools_down_and_lasts():
    rage = {
        "costs": {"health": 4},
        "spends": {"gold": 1},
        "cooldown": 3,
        "modifiers": {"attack": 5},
        "minutes": 2,
    }
    hero = {"resources": {"gold": 5}, "actor": {"abilities": ["rage"]}}
    game = play(
        "@.", abilities={"rage": rage, "other": {}}, resources={"gold": {}}, blueprints={"hero": hero}
    )
    assert game.moves("cast:rage").read("stat.health", "purse.gold") == [6, 4]
    course = [(game.tries("cast:rage"), game.moves("wait").read("stat.attack")) for _ in range(3)]
    assert course == [("not_ready", 7), ("not_ready", 7), ("not_ready", 2)]
    assert game.moves("cast:rage wait wait wait").tries("cast:rage") == "too_costly"
    assert game.tries("cast:other") == game.tries("cast:nothing") == "not_known"


def test_an_aimed_ability_walks_into_range_and_a_stunned_foe_can_only_wait():
    game = play(
        "@....r",
        abilities={"lull": {"range": 2, "effects": {"statuses": ["asleep"]}}},
        statuses={"asleep": {"minutes": 9, "stuns": True}},
        blueprints={
            "gem": {"item": {"grants": ["lull"]}},
            "hero": {"actor": {"carries": {"gem": 1}}},
            "rat": {"mind": {"alertness": 0}},
        },
    )
    assert game.moves("cast:lull:rat").tile("hero") == (3, 0)
    assert game.moves("attack:rat wait wait").read("stat.health") == 10
    assert game.moves("drop:gem").read("knows.lull") is False


def test_a_greeting_comes_before_topics_and_a_topic_waits_for_its_condition():
    swap = {
        "speaker": "man",
        "replyKey": "Done.",
        "when": cond("has.gem"),
        "effects": {"takes": {"gem": 1}, "teaches": ["charm"]},
    }
    game = play(
        "@g.m",
        blueprints={"man": {"actor": {"greetingKey": "Ho."}}},
        topics={"swap": swap},
        abilities={"charm": {}},
    )
    assert game.moves("take:gem").tries("talk:man:swap") == "not_known"
    game.moves("talk:man").do("talk", thing="man", topic="swap")
    assert [(each.speaker, each.text) for each in game.view.passed[0].paragraphs][:2] == [
        ("Hero", "Swap"),
        ("Man", "Done."),
    ]
    assert game.read("has.gem", "knows.charm", "said.swap", "met.man") == [0, True, 1, True]
    assert "talk:man:swap" not in game.offers


def test_stages_that_are_already_done_follow_at_once_and_a_main_quest_ends_the_game():
    stages = [
        {"doneWhen": cond("has.key"), "effects": {"stats": {"attack": 1}}},
        {"doneWhen": cond("has.gem")},
    ]
    raw = adventure("k@g", quests={"both": {"main": True, "stages": stages, "failsWhen": cond("tick > 9")}})
    game = Play(raw).moves("take:gem")
    assert game.read("stage.both") == 1
    assert game.moves("take:key").read("stage.both", "completed.both", "stat.attack") == [3, True, 3]
    assert game.state.outcome == ("win", "both")
    assert (late := Play(raw).do("advance", ticks=50).state).outcome == ("loss", "both")
    assert late.tick == 10


def test_striking_one_of_a_faction_turns_the_rest():
    man = {"stats": {"attack": 1}, "actor": {"faction": "town"}, "mind": {"alertness": 100}}
    game = play("m@..m", factions={"town": {}}, blueprints={"man": man}).moves("wait wait")
    assert game.read("stat.health") == 10
    assert game.moves("attack:man attack:man").read("standing.town") == -30
    assert (game.moves("wait").tile("man_"), game.tries("talk:man")) == ((2, 0), "will_not_talk")


def test_enemy_factions_fight_by_the_same_rules_and_it_is_told_only_in_view():
    game = play(
        "@#m.r",
        factions={"town": {"enemies": ["pests"]}, "pests": {}},
        blueprints={
            "man": {"actor": {"faction": "town"}, "mind": {"alertness": 100}},
            "rat": {"actor": {"faction": "pests"}},
        },
    )
    assert (game.moves("wait").to(6).read("defeated.rat"), game.told) == (1, "Time passes.")


def test_notice_needs_sight_and_alertness_and_fades():
    assert play("@#r").to(9).read("alerted.rat") == 0
    assert play("@.r", blueprints={"rat": {"mind": {"alertness": 0}}}).to(9).read("alerted.rat") == 0
    assert (
        play("@.r", adventure={"stealth": "attack"}, blueprints={"hero": {"stats": {"attack": 100}}})
        .to(9)
        .read("alerted.rat")
        == 0
    )
    game = play("@~r .## .##", blueprints={"rat": {"mind": {"memory": 4}}})
    assert game.read("alerted.rat") == 1
    game.moves("move:south move:south")
    assert [game.moves("wait").read("alerted.rat") for _ in range(3)] == [1, 0, 0]


def test_a_foe_that_comes_into_view_stops_a_walk():
    game = play("@" + "." * 12 + "r.", "a" + "." * 13 + "b", blueprints={"rat": {"mind": {"alertness": 0}}})
    assert (game.moves("go:b").told, game.tile("hero")) == ("Beware: Rat. You stop short.", (7, 0))
    assert game.moves("go:b").read("at.b")


def test_fear_of_an_item_is_fear_of_its_bearer_and_the_hurt_flee():
    game = play(
        "g@r.....",
        blueprints={"rat": {"mind": {"fears": ["gem"]}}, "hero": {"actor": {"carries": {"gem": 1}}}},
    )
    assert (game.to(9).tile("rat"), game.read("stat.health")) == ((6, 0), 10)
    game = play("@r...", blueprints={"rat": {"mind": {"fleesBelow": 60}}}).moves("attack:rat wait")
    assert (game.told, game.tile("rat")) == ("Time passes. Rat backs away.", (2, 0))


def test_the_first_goal_that_can_be_pursued_is():
    goals = [
        {"wants": "fetch", "thing": "gem"},
        {"wants": "follow", "thing": "hero", "when": cond("tick > 30")},
        {"wants": "go", "zone": "b", "when": cond("tick < 20")},
        {"wants": "guard"},
    ]
    game = play("@...mg...", "aaaaaaaab", blueprints={"man": {"mind": {"goals": goals}}})
    assert game.to(2).told.endswith("Man takes Gem.")
    assert [game.to(each).tile("man")[0] for each in (5, 29, 40)] == [8, 4, 1]


def test_only_the_player_opens_doors():
    game = play(
        "@..D.m",
        "bbbaaa",
        blueprints={
            "door": {"door": {"key": None}},
            "man": {"mind": {"goals": [{"wants": "go", "zone": "b"}]}},
        },
    )
    assert game.to(9).tile("man") == (5, 0)
    assert game.moves("use:door").to(20).tile("man") == (2, 0)


def test_any_actor_can_be_sent_on_an_errand():
    game = play("@..m..")
    draft, man = Draft(game.plan, game.state, 0), game.plan.numbers["placements"]["man"]
    draft.submit(act("intend", one(man), errand=Deed(TRAVEL, cell=game.plan.cells.at(5, 0))))
    state = next_tick(game.plan, next_tick(game.plan, draft.commit()))
    assert game.plan.cells.tile(state.arrays["cell"][man]) == (5, 0)


def test_endless_summoning_stays_bounded():
    game = play(
        "@g",
        blueprints={"gem": {"item": {"onTake": {"later": "again"}}}},
        delays={"again": {"minutes": 1, "effects": {"later": "again", "summons": {"man": 20}}}},
    ).moves("take:gem")
    assert (game.to(40).read("placed.man"), len(game.state.pending)) == (499, 1)


def test_starting_elsewhere():
    campaign = play("@#...D", "a.bbbb").campaign

    def start(at):
        state = start_with(campaign, "1", Dice("1", "start"), at).inner
        return campaign.rules.plan.cells.tile(state.arrays["cell"][1]), state.arrays["gates:visited"].tolist()

    assert (start("b"), start("4,0")) == (((3, 0), [0, 0, 1]), ((4, 0), [0, 0, 1]))
    for nowhere in ("1,0", "5,0", "9,9", "c", ".", "-1,0", ""):
        with pytest.raises(ContentError):
            start(nowhere)
