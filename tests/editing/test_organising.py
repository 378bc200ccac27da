import itertools
import json

import pytest

from storyproof.base.errors import EditError, FileError
from storyproof.kinds.story.edits import alignment, chapters, links, nodes, paths, positions, splice
from storyproof.kinds.story.edits.clipboard import read_clip, write_clip
from storyproof.kinds.story.edits.paste import paste_nodes
from storyproof.kinds.story.edits.renames import rename_node
from storyproof.kinds.story.schema import CAST, NODES, VARIABLES, ways
from storyproof.kinds.story.syntax import print_effects
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import CHAPTERS, NOTES, POSITIONS, position
from storyproof.project.editor_file import read_editor_state, write_editor_state
from storyproof.validation.validator import check_content
from tests.support.stories import END, SHOWN, content_of, flag, go, number, scene, story

ORIGIN = position(0, 0)


def edited(content, edit, *arguments):
    patch = edit(content, *arguments)
    assert patch.inverse().apply(patch.apply(content)) == content
    return patch.apply(content)


def placed(raw):
    return edited(content_of(raw), positions.place_unplaced)


def diamond(**more):
    graph = {
        "start": scene(go("a", "left"), go("b", "right")),
        "left": scene(go("on", "gate")),
        "right": scene(go("on", "gate")),
        "gate": scene(go("win", "won"), go("lose", "lost")),
        "won": END,
        "lost": END,
    }
    return placed(story(graph, **more))


def corners(content, *keys):
    return [(content[POSITIONS][key].x, content[POSITIONS][key].y) for key in keys]


def targets(content, key):
    return [way.goto for way in ways(content[NODES][key])]


def overlaps(content):
    boxes = [
        (at.x, at.y, positions.card_height(content[NODES][key])) for key, at in content[POSITIONS].items()
    ]
    pairs = itertools.combinations(boxes, 2)
    return sum(abs(a[0] - b[0]) < 240 and a[1] < b[1] + b[2] and b[1] < a[1] + a[2] for a, b in pairs)


def test_a_chapter_follows_renames_duplicates_deletes_and_new_links():
    content = edited(diamond(), chapters.add_chapter, ["left", "right"])
    content = edited(content, rename_node, "left", "West")
    content = edited(content, nodes.duplicate_nodes, ["right"])
    content = edited(content, nodes.delete_nodes, ["right"])
    content = edited(content, links.link_to_new, "west", None, ORIGIN)
    assert sorted(chapters.members(content)["left"]) == ["new_scene", "right_copy", "west"]
    content = edited(content, chapters.remove_chapters, ["left"])
    assert (content[CHAPTERS], content[NOTES]) == ({}, {})


def test_chapters_and_labels_are_stored_and_bad_ones_named():
    content = edited(diamond(), chapters.add_chapter, ["left"])
    content = edited(content, chapters.set_tags, NOTES.place("left", "tags"), " sad,  old  mill,sad,")
    content = edited(content, chapters.set_label, CHAPTERS.place("left", "status"), "draft")
    raw = json.loads(json.dumps(write_editor_state(content)))
    assert raw["chapters"] == {"left": {"title": "Chapter 1", "color": "blue", "status": "draft"}}
    assert raw["nodes"] == {"left": {"chapter": "left", "tags": ["sad", "old mill"]}}
    assert Content(content.tables | read_editor_state(raw, "editor.json")) == content
    assert "chapters" not in write_editor_state(diamond())
    raw["chapters"]["left"]["status"] = "done"
    with pytest.raises(FileError, match=r"chapters\.left\.status is mistyped"):
        read_editor_state(raw, "editor.json")


def ribbon(length):
    return placed(story({f"n{n}": scene(go("on", f"n{n + 1}")) for n in range(length)} | {f"n{length}": END}))


def test_a_long_ribbon_is_wrapped_and_a_short_one_is_not():
    assert corners(ribbon(6), "n0", "n6") == [(0, 0), (2100, 11)]
    assert corners(ribbon(10), "n0", "n10") == [(0, 0), (1400, 307)]
    long = ribbon(99)
    assert corners(long, "n0", "n10", "n11") == [(0, 0), (3500, 0), (0, 296)]
    assert overlaps(long) == 0


def test_arrange_keeps_chapters_apart():
    content = edited(diamond(), chapters.add_chapter, ["left", "won"])
    content = edited(content, positions.arrange)
    inside, outside = corners(content, "left", "won"), corners(content, "start", "right", "gate", "lost")
    assert min(y for _, y in inside) > max(y for _, y in outside) + 200
    assert overlaps(content) == 0


def test_arranging_some_moves_no_other_and_covers_none():
    before = diamond()
    after = edited(before, positions.arrange_some, ["start", "gate", "won"])
    assert corners(after, "left", "right", "lost") == corners(before, "left", "right", "lost")
    assert overlaps(after) == 0


def test_align_and_distribute():
    three = ["left", "right", "won"]
    content = edited(
        diamond(), positions.move_cards, dict(zip(three, [(0, 50), (100, 10), (1000, 900)], strict=True))
    )
    assert corners(edited(content, alignment.align, three, "row"), *three) == [(0, 10), (276, 10), (1000, 10)]
    assert corners(edited(content, alignment.align, three, "column"), *three) == [(0, 182), (0, 10), (0, 900)]
    assert corners(edited(content, alignment.distribute, three, "row"), *three) == [
        (0, 50),
        (500, 10),
        (1000, 900),
    ]
    with pytest.raises(EditError, match="three or more"):
        alignment.distribute(content, three[:2], "row")


def test_splitting_a_shared_text_leaves_the_other_node_alone():
    graph = {"start": scene(go("on", "end"), textKey="both"), "end": END | {"textKey": "both"}}
    content = edited(placed(story(graph, strings={"both": "One. Two."})), splice.split_node, "start", 4)
    texts = {key: content[STRINGS][node.text_key] for key, node in content[NODES].items()}
    assert texts == {"start": "One.", "start_continued": "Two.", "end": "One. Two."}
    assert (targets(content, "start"), targets(content, "start_continued")) == (["start_continued"], ["end"])


@pytest.mark.parametrize(("cursor", "why"), [(0, "Put the cursor"), (9, "Put the cursor"), (4, "inside")])
def test_a_split_that_makes_no_sense_is_refused(cursor, why):
    with pytest.raises(EditError, match=why):
        splice.split_node(diamond(strings={"start": "A {coins}"}), "start", cursor)


def test_paths():
    content = diamond()
    assert paths.before_and_after(content, "left") == ({"start"}, {"gate", "won", "lost"})
    assert paths.unavoidable(content) == ["start", "gate"]
    assert paths.unavoidable(edited(content, nodes.delete_nodes, ["lost"])) == ["start", "gate", "won"]
    assert paths.unavoidable(edited(content, nodes.delete_nodes, ["gate"])) == []


def shop():
    graph = {
        "start": scene(
            go("buy", "end", "coins -= 1, lamp = true", show="visited.start"), passages=[{"speaker": "ann"}]
        ),
        "end": END,
    }
    variables = {"coins": number(3, **SHOWN), "lamp": flag(), "unused": flag()}
    strings = {"start": "You have {coins}.", "ann": "Ann"}
    return placed(story(graph, variables, strings=strings, cast={"ann": {"nameKey": "ann"}}))


def test_pasting_into_another_story_renames_what_clashes():
    other = diamond(variables={"coins": flag()}, strings={"ann": "Annika"}, cast={"ann": {"nameKey": "ann"}})
    pasted = paste_nodes(other, read_clip(write_clip(shop(), ["start", "end"])), ORIGIN)
    content = pasted.patch.apply(other)
    assert pasted.summary == (
        "Pasted 2 nodes. “coins” holds other values here, so the pasted one is “coins_2”. "
        "New variables: “lamp”. New in the cast: “Ann”. Renamed, as the name was taken: “Start copy”."
    )
    copy = content[NODES]["start_copy"]
    assert content[STRINGS][copy.text_key] == "You have {coins_2}."
    assert print_effects(copy.choices[0].effects) == "coins_2 -= 1, lamp = true"
    assert copy.choices[0].show_when.field == "visited.start_copy"
    assert content[STRINGS][content[CAST][copy.passages[0].speaker].name_key] == "Ann"
    assert sorted(content[VARIABLES]) == ["coins", "coins_2", "lamp"]
    assert all(entry.before is None for entry in pasted.patch.entries)
    assert [each.code for each in check_content(content) if each.tier == 1] == []
    assert overlaps(content) == 0


def test_cut_and_pasted_back_is_the_same_story():
    before = edited(shop(), chapters.add_chapter, ["start"])
    cut = edited(before, nodes.delete_nodes, ["start"])
    clip = read_clip(write_clip(before, ["start"]))
    assert paste_nodes(cut, clip, before[POSITIONS]["start"]).patch.apply(cut) == before


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Dear diary", "holds no nodes"),
        ('["storyproofNodes"]', "holds no nodes"),
        ('{"storyproofNodes": 1, "nodes": {', "The clipboard, line 1"),
        ('{"storyproofNodes": 3, "nodes": {"a": {}}}', "version 3"),
        ('{"storyproofNodes": 1, "nodes": [1]}', "nodes should be a group"),
        ('{"storyproofNodes": 1, "nodes": {"a": 1}}', "“a” in nodes is damaged"),
        ('{"storyproofNodes": 1, "nodes": {"a": {"kind": "auto"}}}', "is missing"),
    ],
)
def test_a_bad_clipboard_is_refused(text, why):
    with pytest.raises(EditError, match=why):
        read_clip(text)
