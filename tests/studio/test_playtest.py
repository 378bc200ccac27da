import pytest

from storyproof_studio.kinds.story.selection import Trail
from tests.support.stories import END, SHOWN, badge, go, number, scene, story


@pytest.fixture
def game(writer):
    nodes = {
        "start": scene(go("work", "road", "coins += 2")),
        "road": {"kind": "auto", "goto": "gate"},
        "gate": scene(go("pay", "end", needs="coins >= 2")),
        "end": END,
    }
    strings = {"road": "A <b>long</b> road & **dust**.", "start.work": "Work", "gate.pay": "Pay"}
    writer.open(story(nodes, {"coins": number(**SHOWN)}, [badge("rich", "coins > 1")], strings))
    writer.press("F5")
    return writer


def words(game):
    game.settle()
    return game.words_in(game.workspace.playtest)


def test_the_transcript_stats_achievements_and_trail(game):
    game.press("1")
    assert "A &lt;b&gt;long&lt;/b&gt; road &amp; <b>dust</b>." in words(game)
    assert "Label: <b>2</b>" in game.words_in(game.workspace.playtest.stage.stats)
    assert "Text of rich.name" in game.words_in(game.workspace.playtest.stage.stats)
    assert game.document.selection.trail == Trail("gate", frozenset({("start", 0), ("road", 0)}))
    assert game.canvas.walked_links.sum() == 2
    game.click("Step back")
    assert "dust" not in words(game)
    game.click("Stop playing")
    assert game.document.selection.trail == Trail()


def test_the_run_follows_edits_as_far_as_it_can(game):
    game.click("Work")
    game.click("Pay")
    game.tab("Inspector")
    game.select("gate")
    game.fill("Node name", "Toll\n")
    game.fill("Text", "New words")
    assert "New words" in words(game) and "The end" in words(game)
    game.fill("Needs", "coins >= 3")
    assert "The run stops after 1 of its 2 steps." in words(game)
    game.fill("Needs", "gold")
    assert "1 error" in words(game)
    game.fill("Needs", "")
    assert "The end" in words(game)


def test_starting_at_any_node(game):
    game.select("gate")
    game.click("Play from here")
    assert "A real route to “Gate”: 1 choice." in words(game) and "Text of start" in words(game)
    assert "Label: <b>2</b>" in game.words_in(game.workspace.playtest.stage.stats)
    assert game.document.selection.trail == Trail("gate", frozenset({("start", 0), ("road", 0)}))


def test_the_seed_decides_the_dice(writer):
    roll = {"kind": "random", "transitions": [{"weight": 1, "goto": "heads"}, {"weight": 1, "goto": "tails"}]}
    writer.open(story({"start": roll, "heads": END, "tails": END}))
    writer.press("F5")
    seen = []
    for seed in "12345" * 2:
        writer.click("Seed")
        writer.press("Ctrl+A")
        writer.type(f"{seed}\n")
        seen.append(writer.document.selection.trail.current)
    assert seen[:5] == seen[5:]
    assert set(seen) == {"heads", "tails"}
