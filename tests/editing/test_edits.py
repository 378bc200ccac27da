import itertools
import json

import pytest

from storyproof import ContentError
from storyproof.base.errors import EditError
from storyproof.editing import completion
from storyproof.kinds.story.edits import links, nodes, renames
from storyproof.kinds.story.edits.positions import CARD_WIDTH, card_height, place_unplaced
from storyproof.kinds.story.schema import NODES, ways
from storyproof.model.content import STRINGS
from storyproof.model.editor_state import POSITIONS, node_title
from storyproof.play.replay import replay
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import Playthrough
from storyproof.validation.validator import playable_campaign
from tests.support.generated import random_actions, random_story
from tests.support.stories import END, codes, content_of, go, scene, story


def edited(content, edit, *arguments):
    return edit(content, *arguments).apply(content)


def outcome(content, seed):
    try:
        return replay(
            playable_campaign(content, "it"), Playthrough("s", tuple(map(Action, random_actions(seed))))
        )
    except ContentError as error:
        return str(error)


@pytest.mark.parametrize(
    ("edit", "arguments", "old", "new"),
    [
        (renames.rename_node, ("n0", "Hall"), "n0", "hall"),
        (renames.rename_node, ("n3", "Hall"), "n3", "hall"),
        (renames.rename_variable, ("coins", "gold"), "coins", "gold"),
        (renames.rename_value, ("mood", "wary", "tense"), "wary", "tense"),
        (renames.rename_achievement, (1, "hero"), "a1", "hero"),
    ],
)
@pytest.mark.slow
def test_a_rename_changes_the_name_and_nothing_about_play(edit, arguments, old, new):
    for seed in range(40):
        before = content_of(random_story(seed))
        after = edited(before, edit, *arguments)
        assert codes(after, tier=1) == []
        assert after[STRINGS].keys() == before[STRINGS].keys()
        renamed_back = (
            json.dumps(outcome(after, seed)).replace(f'"{new}"', f'"{old}"').replace(f", {new},", f", {old},")
        )
        assert json.loads(renamed_back) == outcome(before, seed)


def test_renames_refuse_a_name_that_is_taken_or_unusable():
    content = content_of(random_story(1))
    for edit, *arguments in [
        (renames.rename_node, "n0", "N1"),
        (renames.rename_node, "n0", " "),
        (renames.rename_variable, "coins", "lamp"),
        (renames.rename_variable, "coins", "two words"),
        (renames.rename_variable, "coins", "turn"),
        (renames.rename_value, "mood", "calm", "wary"),
        (renames.rename_value, "mood", "calm", "other"),
    ]:
        with pytest.raises(EditError):
            edit(content, *arguments)


def test_a_title_keeps_its_capitals_and_punctuation():
    content = edited(content_of(story()), renames.rename_node, "end", "Anna's Room")
    assert node_title(content, "annas_room") == "Anna's Room"
    assert links.find_node(content, "anna's room") == links.find_node(content, "annas_room") == "annas_room"


def test_every_form_of_typed_link():
    found = links.typed_links("[[a->b]] [[d<-c]] [[e|f]] [[ g ]] [[]] [[x->]] [[open")
    assert [(link.label, link.target) for link in found] == [("a", "b"), ("c", "d"), ("e", "f"), ("g", "g")]


def test_deleting_a_node_keeps_the_links_to_it_and_the_texts_that_others_use():
    raw = story({"start": scene(go("go", "a")), "a": scene(go("on", "end", labelKey="start.go")), "end": END})
    content = edited(content_of(raw), nodes.delete_nodes, ["a"])
    assert "a" not in content[STRINGS]
    assert codes(content, tier=1) == ["dangling_reference"]


def test_copies_link_among_themselves_and_have_texts_of_their_own():
    before = content_of(story({"start": scene(go("go", "a")), "a": scene(go("on", "end")), "end": END}))
    content = edited(before, nodes.duplicate_nodes, ["start", "a"])
    assert [ways(content[NODES][key])[0].goto for key in ("start_copy", "a_copy")] == ["a_copy", "end"]
    assert content[NODES]["a_copy"].text_key != "a"
    assert content[STRINGS][content[NODES]["a_copy"].text_key] == "Text of a"


@pytest.mark.parametrize(("first", "second"), list(itertools.permutations(["choice", "random", "branch"], 2)))
def test_changing_kind_keeps_the_ways_out(first, second):
    content = content_of(story({"start": scene(go("a", "one"), go("b", "two")), "one": END, "two": END}))
    content = edited(edited(content, nodes.change_kind, "start", first), nodes.change_kind, "start", second)
    assert [way.goto for way in ways(content[NODES]["start"])] == ["one", "two"]
    assert set(codes(content)) <= {"no_reachable_choice"}


@pytest.mark.parametrize("seed", range(12))
def test_the_layout_is_stable_and_no_cards_overlap(seed):
    raw = random_story(seed, size=60)
    content = edited(content_of(raw), place_unplaced)
    boxes = [
        (corner.x, corner.y, card_height(content[NODES][key])) for key, corner in content[POSITIONS].items()
    ]
    assert len(boxes) == 60
    for (x, y, height), (other_x, other_y, other_height) in itertools.combinations(boxes, 2):
        assert abs(x - other_x) >= CARD_WIDTH or y + height <= other_y or other_y + other_height <= y
    reordered = json.dumps(raw, sort_keys=True)
    assert edited(content_of(reordered), place_unplaced)[POSITIONS] == content[POSITIONS]


def test_the_layout_runs_left_to_right_but_for_the_link_that_loops():
    raw = story(
        {
            "start": scene(go("a", "hub")),
            "hub": scene(go("b", "ask"), go("c", "end")),
            "ask": scene(go("d", "hub")),
            "end": END,
        }
    )
    x = {key: corner.x for key, corner in edited(content_of(raw), place_unplaced)[POSITIONS].items()}
    assert x["start"] < x["hub"] < x["ask"] == x["end"]


@pytest.mark.parametrize(
    ("typed", "for_effects", "expected"),
    [
        ("co", False, ["coins"]),
        ("lamp and mood == ", False, ["bold", "calm", "wary"]),
        ("mood not in [calm, w", False, ["wary"]),
        ("not achieved.", False, ["achieved.a0", "achieved.a1", "achieved.a2"]),
        ("coins > 1 ", False, ["and", "or"]),
        ("coins += 1, lamp = ", True, ["true", "false", "key"]),
        ("coins += 1, t", True, ["trust"]),
    ],
)
def test_completions(typed, for_effects, expected):
    assert completion.completions(content_of(random_story(1)), typed, for_effects)[1] == expected


def test_a_card_that_grows_pushes_down_those_below_it():
    content = edited(
        content_of(story({"start": scene(go("a", "up"), go("b", "end")), "up": scene(), "end": END})),
        place_unplaced,
    )
    for _ in range(6):
        content = edited(content, links.link, "up", None, "start")
    assert content[POSITIONS]["end"].y > content[POSITIONS]["up"].y + card_height(content[NODES]["up"])
