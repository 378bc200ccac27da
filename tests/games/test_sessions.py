import json
import random
import shutil
import signal
import subprocess
import sys

import pytest

from storyproof import (
    Action,
    FileError,
    Games,
    SaveError,
    StoryproofError,
    advance,
    load_campaign,
    new_game,
    player_view,
)
from storyproof.narrative.rules import StoryRules
from tests.support.games import SECRET, SEED, assert_nothing_hidden, games_of, play, sql, stats, vault
from tests.support.stories import FIXTURES, ROOT, SAMPLE, played, saved

CAMPAIGNS = sorted(each.parent for each in ROOT.glob("campaigns/*/campaign.json"))


@pytest.fixture
def games(tmp_path):
    return games_of(vault(), tmp_path)


@pytest.mark.parametrize("path", CAMPAIGNS, ids=lambda each: each.name)
@pytest.mark.slow
def test_a_stored_game_of_any_sample_is_the_engines_own(path, tmp_path):
    games, state = Games(path, store=tmp_path / "s"), new_game(load_campaign(path), SEED)
    game, chance = games.create(state.campaign.id, seed=SEED), random.Random(1)
    for _ in range(3 if games.actions(game.id) else 25):
        assert games.view(game.id) == player_view(state).without_commands()
        offers = [each.id for each in player_view(state).choices if each.enabled and each.id != "wait_day"]
        if prompt := player_view(state).prompt:
            offers = [Action(prompt.id, {"answer": str(prompt.min)})]
        if not offers:
            break
        state = advance(state, choice := chance.choice(offers)).state
        assert games.submit(game.id, choice).view == player_view(state)
        game = games.load(games.save(game.id).id)
    assert game.moves == state.accepted > 2 and game.replayable


def test_a_save_stays_as_it_was_and_the_profile_never_reaches_a_game(games):
    game = play(games, "roll")
    save, then = games.save(game, " Before  the cellar "), games.view(game)
    assert [each.id for each in games.submit(game, "down").unlocked] == ["delver"]
    loaded = games.load(save.id)
    assert games.view(loaded.id) == then and then.passed and not then.achievements
    assert games.scene(game).text == "Text of cellar"
    assert [each.id for each in games.submit(loaded.id, "down").unlocked] == ["delver"]
    assert [(each.campaign, each.id) for each in games.profile()] == [("a-test", "delver")]
    assert [(each.name, each.moves) for each in games.list_saves()] == [("Before the cellar", 1)]
    assert [each.id for each in games.list_games("a-test")] == [loaded.id, game]


def test_a_rejected_or_outdated_move_changes_nothing(games, tmp_path):
    game = play(games, "roll")
    before = sql(tmp_path, "SELECT * FROM games")
    results = [games.submit(game, "sneak"), games.submit(game, "buy"), games.submit(game, "roll", moves=0)]
    assert [each.rejection.code for each in results] == [
        "unknown_action",
        "requirement_unmet",
        "game_moved_on",
    ]
    assert results[0].rejection == games.submit(game, "no such").rejection
    assert sql(tmp_path, "SELECT * FROM games") == before
    assert_nothing_hidden(repr([results, games.save(game), games.list_games(), games.list_campaigns()]))


def test_bad_calls_are_refused_in_a_sentence(games, tmp_path):
    game = play(games)
    for call, words in (
        (lambda: games.create("a-tset"), "Did you mean “a-test”"),
        (lambda: games.create("a-test", packs=["fr"]), "no pack called “fr”"),
        (lambda: games.view("' OR 1 -- \ud800"), "no game with the id"),
        (lambda: games.load(game), "no save with the id"),
        (lambda: games.submit(games.save(game).id, "roll"), "no game with the id"),
        (lambda: games.submit(game, Action("roll", {"a": object()})), "plain JSON"),
        (lambda: games.submit(game, 1), "plain JSON"),
        (lambda: games.submit(game, "x" * 200_000), "at most 100,000"),
        (lambda: games.save(game, "x" * 201), "at most 200"),
        (lambda: Games(SAMPLE, store=tmp_path / "games.sqlite").resume(game), "open that campaign"),
        (lambda: Games([tmp_path / "story.json", saved(vault(), tmp_path / "b.json")]), "give only one"),
    ):
        with pytest.raises(StoryproofError, match=words):
            call()


def test_resuming_plays_no_move_again(games, monkeypatch):
    game = play(games, *["roll"] * 5)
    view = games.view(game)
    monkeypatch.delattr(StoryRules, "advance")
    assert games.view(games.resume(game).id) == view


@pytest.mark.parametrize(
    "change",
    [
        {"currentNodeId": "dice"},
        {"currentNodeId": "nowhere"},
        {"variables": {"coins": True, "mood": "calm", SECRET: 1}},
        {"variables": {"coins": 1, "mood": "calm"}},
        {"turn": -1},
        {"endingId": "end"},
        {"unlockedAchievements": ["unheard_of"]},
        {"takenChoices": [["hall"]]},
    ],
)
def test_a_damaged_state_is_rebuilt_from_its_moves_or_else_refused(games, tmp_path, change):
    game = play(games, "roll", "roll")
    view, state = games.view(game), json.loads(sql(tmp_path, "SELECT state FROM games")[0][0])
    sql(tmp_path, "UPDATE games SET state = ?", json.dumps(state | change))
    assert "rebuilt" in games.resume(game).notice and games.view(game) == view
    sql(tmp_path, "UPDATE games SET state = ?", json.dumps(state | change))
    sql(tmp_path, "DELETE FROM moves WHERE id = 1")
    with pytest.raises(SaveError, match="kept as it was") as refusal:
        games.resume(game)
    assert_nothing_hidden(str(refusal.value))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f'{{"seed": "{SEED}"', "damaged"),
        (f'{{"seed": "{SEED}"}}', "damaged"),
        ('{"formatVersion": 2}', "newer"),
    ],
)
def test_an_unreadable_save_hides_no_other(games, tmp_path, text, words):
    good, bad = games.save(game := play(games)), games.save(game)
    sql(tmp_path, "UPDATE games SET save = ? WHERE id = ?", text, bad.id)
    assert games.list_saves() == [good]
    with pytest.raises(SaveError, match=words) as refusal:
        games.load(bad.id)
    assert_nothing_hidden(str(refusal.value))


def test_a_file_that_is_no_store_of_ours_is_left_alone(tmp_path):
    def refused(words):
        before = (file := tmp_path / "games.sqlite").read_bytes()
        with pytest.raises(FileError, match=words):
            games_of(vault(), tmp_path)
        assert file.read_bytes() == before
        file.unlink()

    saved("My shopping list\n" * 20, tmp_path / "games.sqlite")
    refused("not a database")
    sql(tmp_path, "CREATE TABLE theirs (a)")
    refused("another program's")
    games_of(vault(), tmp_path)
    sql(tmp_path, "PRAGMA user_version = 2")
    refused("update Storyproof")


def test_the_frozen_store_and_save_still_play(tmp_path):
    frozen = FIXTURES / "formats/games-1"
    shutil.copy(frozen / "games.sqlite", tmp_path)
    games = Games([frozen / "campaign.json", FIXTURES / "formats/world-1"], store=tmp_path / "games.sqlite")
    (save,), (world,) = games.list_saves("vault"), games.list_saves("a-test")
    assert [each.id for each in games.profile("vault")] == ["delver"]
    assert games.submit(games.load(world.id).id, "wait_hour").game.moves == 2
    expected = player_view(played(vault(), "down", "up", "roll", "roll", seed=SEED))
    document = json.loads((frozen / "save.json").read_text("utf-8"))
    for _ in ("as the store has it", "as the file has it"):
        game = games.load(save.id)
        assert (game.notice, game.replayable) == ("", True)
        assert games.submit(game.id, "roll").view == expected
        parts = json.dumps(document["save"]), json.dumps(document["state"])
        sql(tmp_path, "UPDATE games SET save = ?, state = ? WHERE id = ?", *parts, save.id)


def _child(folder, code, *arguments):
    start = "import os, sys, storyproof\ngames = storyproof.Games('story.json', store='games.sqlite')\n"
    command = [sys.executable, "-u", "-c", start + code, *arguments]
    return subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _assert_is_whole(games, game, folder):
    moves = games.resume(game).moves
    assert sql(folder, "SELECT count(*) FROM moves") == [(moves,)]
    assert sql(folder, "PRAGMA integrity_check") == [("ok",)]
    assert games.view(game) == player_view(played(vault(), *["roll"] * moves, seed=SEED))
    return moves


def test_two_processes_make_the_store_and_play_one_game_and_no_move_is_lost(tmp_path):
    saved(vault(), tmp_path / "story.json")
    code = (
        "print('ready')\ngame = input()\nfor _ in range(40): assert not games.submit(game, 'roll').rejection"
    )
    with _child(tmp_path, code) as one, _child(tmp_path, code) as other:
        assert one.stdout.readline() == other.stdout.readline() == "ready\n"
        game = play(games := Games(tmp_path / "story.json", store=tmp_path / "games.sqlite"))
        for child in (one, other):
            print(game, file=child.stdin, flush=True)
    assert (one.returncode, other.returncode) == (0, 0)
    assert _assert_is_whole(games, game, tmp_path) == 80


def test_a_kill_loses_no_move_that_was_answered(games, tmp_path):
    game = play(games)
    with _child(tmp_path, "while True: print(games.submit(sys.argv[1], 'roll').game.moves)", game) as child:
        answered = [child.stdout.readline() for _ in range(20)]
        child.kill()
        last = int([*answered, *child.stdout.read().split()][-1])
    assert _assert_is_whole(games, game, tmp_path) in (last, last + 1)


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="there is no SIGKILL here")
def test_a_kill_in_the_middle_of_a_write_undoes_all_of_it(games, tmp_path):
    game = play(games, "roll")
    code = """
from storyproof.games.store import Store
put = Store.put
Store.put = lambda self, row, action, *_: put(self, row, action, (os.kill(os.getpid(), 9) for _ in "x"))
games.submit(sys.argv[1], "roll")
"""
    with _child(tmp_path, code, game) as child:
        assert child.wait() == -signal.SIGKILL
    assert (tmp_path / "games.sqlite-journal").exists()
    assert _assert_is_whole(games, game, tmp_path) == 1


def test_every_action_that_a_world_lists_can_be_taken(tmp_path):
    games = Games(ROOT / "campaigns/beach-resort", store=tmp_path / "s")
    save = games.save(game := games.create("beach-resort", seed="1").id)
    forms = games.actions(game)
    assert {each.id for each in forms} == {
        "advance",
        *load_campaign(ROOT / "campaigns/beach-resort").rules.plan.commands.keys() - {"*"},
    }
    for form in forms:
        params = {each.name: each.options[-1].value if each.options else 1 for each in form.params}
        why = games.submit(games.load(save.id).id, Action(form.id, params)).rejection
        assert why is None or (form.id, why.code) == ("build", "cannot_build"), form.id
    view = games.submit(game, "wait_hour").view
    assert view.scene.text.startswith("Day 1, 09:00") and stats(view)["guests"] > 0
