import json
import random

from storyproof.editing.fields import set_field
from storyproof.kinds.story.edits.declarations import add_achievement
from storyproof.kinds.story.edits.nodes import delete_nodes
from storyproof.kinds.story.edits.positions import arrange, move_cards
from storyproof.kinds.story.schema import NODES, STORY
from storyproof.kinds.world.edits.starter import starter_world
from storyproof.kinds.world.schema import TERRAIN_ROWS
from storyproof.model.content import STRINGS
from storyproof.model.editor_state import POSITIONS
from storyproof.project.diff import compare, worded
from storyproof.project.merge import merge
from tests.support.edits import random_edit
from tests.support.stories import content_of, crossing, text_of

BASE = arrange(content_of(crossing())).apply(content_of(crossing()))


def put(place, value, content=BASE):
    return set_field(content, place, value).apply(content)


def goto(index):
    return NODES.place("gate", "choices", index, "goto")


def test_different_choices_of_one_node_do_not_clash():
    result = merge(BASE, put(goto(0), "away"), put(goto(1), "home"))
    assert (result.clashes, result.resolved()) == ((), put(goto(1), "home", put(goto(0), "away")))


def test_a_clash_keeps_the_rest_of_both_sides_whichever_wins():
    mine, theirs = put(goto(0), "away"), put(goto(0), "dice", put(goto(1), "home"))
    result = merge(BASE, mine, theirs)
    (clash,) = result.clashes
    assert worded(clash.mine, clash.theirs) == ["choices › pay › goto: away", "choices › pay › goto: dice"]
    assert result.resolved() == put(goto(1), "home", mine)
    assert result.resolved({clash.place}) == theirs


def test_both_may_add_an_achievement_or_move_a_card():
    sides = [add_achievement(BASE, name).apply(BASE) for name in ("Wise", "Bold")]
    sides = [move_cards(each, {"start": (x, 1)}).apply(each) for x, each in enumerate(sides)]
    result = merge(BASE, *sides)
    assert (result.clashes, result.resolved()[POSITIONS]["start"].x) == ((), 0)
    assert [each.id for each in result.resolved().one(STORY).achievements] == ["rich", "bold", "wise"]


def test_keeping_the_text_of_a_scene_that_they_deleted_keeps_the_scene():
    mine, theirs = put(STRINGS.place("start"), "Mine"), delete_nodes(BASE, ["start"]).apply(BASE)
    result = merge(BASE, mine, theirs)
    for table in (NODES, STRINGS, POSITIONS):
        assert result.resolved()[table] == mine[table]
    assert result.resolved({STRINGS.place("start")}) == theirs


def test_different_tiles_of_one_row_do_not_clash():
    def merged(*rows):
        return merge(*(put(TERRAIN_ROWS.place("0"), each, starter_world("Park")) for each in rows))

    apart = merged("sand*4 sea*4", "rock sand*3 sea*4", "sand*5 sea*3")
    assert (apart.clashes, apart.resolved()[TERRAIN_ROWS]["0"]) == ((), "rock sand*4 sea*3")
    (clash,) = merged("sand*4 sea*4", "rock sand*3 sea*4", "sea sand*4 sea*3").clashes
    assert (clash.mine, clash.theirs) == ("rock sand*4 sea*3", "sea sand*4 sea*3")


def test_random_edits_merge_into_something_that_can_be_saved_and_compared():
    for seed in range(100):
        rng, sides = random.Random(seed), [BASE, BASE]
        for turn in range(12):
            sides[turn % 2] = random_edit(rng, sides[turn % 2]).apply(sides[turn % 2])
        mine, theirs = sides
        for pair in ((mine, BASE), (BASE, mine), (mine, mine)):
            assert (merge(BASE, *pair).clashes, merge(BASE, *pair).resolved()) == ((), mine)
        result = merge(BASE, mine, theirs)
        assert [each.place for each in result.clashes] == [
            each.place for each in merge(BASE, theirs, mine).clashes
        ]
        merged = result.resolved({each.place for each in result.clashes if rng.random() < 0.5})
        assert json.loads(text_of(content_of(text_of(merged)))) == json.loads(text_of(merged))
        compare(BASE, merged, 100)


def test_differences_are_named_by_scene():
    new = put(STRINGS.place("gate.pay"), "Pay up", put(goto(0), "away"))
    assert compare(BASE, new, 10) == (
        [
            ("Gate", "choices › pay › goto: home", "choices › pay › goto: away"),
            ("Gate › “Pay up”", "Pay", "Pay up"),
        ],
        0,
    )
