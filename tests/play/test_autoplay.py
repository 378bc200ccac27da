from collections import Counter

from storyproof import ContentError, advance, new_game
from storyproof.base.progress import silently
from storyproof.base.rng import stream
from storyproof.kinds.story.playtest import autoplay as autoplaying
from storyproof.narrative.interpreter import open_choices
from storyproof.validation.validator import campaign_from_checked
from tests.support.generated import random_story
from tests.support.stories import END, content_of, flag, go, number, scene, story, whirl


def played(raw, runs, progress=silently):
    content = content_of(raw)
    result = autoplaying.autoplay(content, campaign_from_checked(content), runs, "1", progress)
    return result, [(name, games) for name, games, _ in result.rows(content)]


def test_a_trapped_game_is_stopped_soon_and_its_loop_is_named(monkeypatch):
    nodes = {
        "start": scene(go("leave", "end"), *(go(f"jump{n}", "well") for n in range(4))),
        "well": scene(go("open", "end", needs="key and laps > 3"), go("swim", "cave", "laps += 1")),
        "cave": scene(go("back", "well")),
        "end": END,
    }
    steps, told = [], []
    monkeypatch.setattr(autoplaying, "advance", lambda *move: steps.append(1) or advance(*move))
    result, rows = played(
        story(nodes, {"key": flag(), "laps": number()}), 100, lambda words, _: told.append(words)
    )
    assert rows == [("Trapped in a loop at “Cave”", result.visits["well"]), ("End", result.visits["end"])]
    assert len(steps) <= 100 * 20 and told[-1] == "Playing game 100 of 100"


def test_a_game_with_a_way_out_is_not_called_trapped():
    start = scene(go("wait", "start", "x += 1"), go("out", "end", needs="x > 5000"))
    assert played(story({"start": start, "end": END}, {"x": number()}), 3)[1] == [
        ("No end in 1,000 choices, mostly at “Start”", 3),
        ("End", 0),
    ]


def test_a_game_whose_every_step_is_refused_says_so():
    assert played(whirl(), 5)[1][0] == ("Refused by the settle guard at “Start”", 5)


def test_stopping_early_changes_no_figure(monkeypatch):
    monkeypatch.setattr(autoplaying, "_LEAST_PATIENCE", 120)
    trapped = 0
    for seed in range(120):
        content = content_of(raw := random_story(seed, size=6 + seed % 6, unbounded=seed % 3 == 0))
        try:
            result, _ = played(raw, 8)
        except ContentError:
            continue
        endings, stuck, visits, achievements = Counter(), Counter(), Counter(), Counter()
        for run in range(8):
            game = new_game(campaign_from_checked(content), f"1-{run}")
            whim = stream(game.seed, "autoplay")
            for _ in range(result.patience):
                if choices := open_choices(game.campaign.rules.program, game.inner):
                    game = advance(game, choices[whim.below(len(choices))]).state
            if game.ended:
                endings[game.inner.ending] += 1
            elif not open_choices(game.campaign.rules.program, game.inner):
                stuck[game.inner.node] += 1
            visits.update(game.inner.visited.keys())
            achievements.update(game.inner.unlocked.keys())
        found = result.endings, result.stuck, result.visits, result.achievements
        assert found == (endings, stuck, visits, achievements), seed
        trapped += result.trapped.total()
    assert trapped > 20
