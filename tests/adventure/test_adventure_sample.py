import json
import shutil

import pytest

from storyproof import Games, advance, new_game, player_view
from storyproof.kinds.world.edits.records import rename_record, use_module
from storyproof.kinds.world.edits.starter import starter_world
from storyproof.kinds.world.kernel.snapshots import load_state
from storyproof.model.content import Place
from storyproof.packs.string_table import StringTable
from storyproof.play.editions import Editions
from storyproof.play.suite import run_playtests
from storyproof.project.folder import open_project
from storyproof.runtime.playthrough import PLAYTESTS
from storyproof.validation.validator import check_content, playable_campaign
from tests.support.adventures import SAMPLE, Play, adventure
from tests.support.commands import run
from tests.support.stories import ROOT

WIN = "six_boats_home.json"


@pytest.fixture(scope="module")
def sample():
    return open_project(SAMPLE).content


def story_of(content, packs=()):
    """The winning playtest, played by picking what is offered."""
    playthrough = content[PLAYTESTS][WIN].playthroughs[0]
    game, words = new_game(Editions(content, "The sample").under(packs)[1], playthrough.seed), []
    for action in playthrough.actions:
        (offer,) = (each for each in player_view(game).choices if each.id == action.id and each.enabled)
        view = player_view(game := advance(game, offer.id).state)
        words += [offer.label, *(each.text for each in (*view.passed, view.scene, *view.stats))]
    return game.inner, "\n".join(words)


@pytest.mark.slow
def test_it_passes_strictly_and_its_playtests_win_and_lose(sample):
    assert run("check", SAMPLE, "--strict", "--pack", "dead-air").returncode == 0
    assert check_content(sample) == []
    assert run_playtests(sample, playable_campaign(sample, "bell"), lambda *_: None).failures == []
    assert {each.playthroughs[0].expect["state"]["outcome"] for each in sample[PLAYTESTS].values()} == {
        "the_silent_bell",
        "fell",
    }


def test_the_same_choices_win_under_the_cyberpunk_pack_in_other_words(sample):
    (fen, fantasy), (city, cyberpunk) = story_of(sample), story_of(sample, ("dead-air",))
    assert (fen.status, fen.hash) == ("won", city.hash)
    assert "You take the eel spear." in fantasy
    assert "You pocket the shock prod." in cyberpunk
    assert not [
        each for each in ("bell", "boggart", "eel ", "Maud", "crypt", "ferryman") if each in cyberpunk
    ]


def test_renames_are_followed_into_conditions_effects_and_playtests(sample):
    for table, key in (
        ("blueprints", "clapper"),
        ("zones", "yard"),
        ("topics", "the_trade"),
        ("abilities", "brace"),
    ):
        sample = rename_record(sample, Place(table, key), f"{key} too").apply(sample)
    assert check_content(sample) == []
    assert story_of(sample)[0].status == "won"


def test_a_translation_of_the_narrator_has_its_own_plurals_and_is_checked(tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "bell")
    lines = {
        "engine.told.hit": "{amount, plural, one {# rana} few {# rany} many {# ran} other {#}}: "
        "{target, select, adder {żmija} other {{target}}}."
    }
    pack = {
        "formatVersion": 1,
        "id": "pl",
        "name": "Polski",
        "version": "1.0.0",
        "locale": "pl",
        "strings": lines,
    }
    (folder / "packs/pl.json").write_text(json.dumps(pack))
    assert " ran: żmija." in story_of(open_project(folder).content, ("pl",))[1]
    lines["engine.told.took"] = "Bierzesz {rzecz}."
    (folder / "packs/pl.json").write_text(json.dumps(pack))
    result = run("check", folder, "--tier", "2", "--pack", "pl")
    assert (result.returncode, "has no {rzecz}" in result.stdout) == (1, True)
    assert "{" not in story_of(open_project(folder).content, ("pseudo",))[1]


def test_a_writers_braces_stay_text_and_the_same_things_are_counted():
    game = Play(adventure("@ggk", blueprints={"gem": {"nameKey": "{amount} {"}}))
    assert game.view.scene.text == "You are out in the open. You see {amount} { (2) and Key."


def test_translators_get_only_the_lines_that_their_players_can_meet(sample):
    walked, managed = (
        {line.key for line in StringTable(each).lines} for each in (sample, starter_world("Park"))
    )
    assert ("engine.told.took" in walked, "engine.hired" in walked) == (True, False)
    assert ("engine.told.took" in managed, "engine.hired" in managed) == (False, True)


def test_a_park_becomes_an_adventure_by_switching_its_rules_on():
    park = starter_world("Park")
    content = use_module(park, "combat", True).apply(park)
    assert check_content(content, 2) == []
    game = advance(new_game(playable_campaign(content, "park"), "1"), "go:park").state
    assert player_view(game).scene.text.startswith("You are at Park.")


def test_the_frozen_adventure_still_replays_and_its_state_still_loads():
    folder = ROOT / "tests/fixtures/formats/adventure-1"
    content = open_project(folder).content
    campaign = playable_campaign(content, "frozen")
    suite = run_playtests(content, campaign, lambda *_: None)
    assert (len(suite.results), suite.failures) == (3, [])
    state = load_state(campaign.rules.plan, json.loads((folder / "state.json").read_text("utf-8")))
    assert campaign.rules.view(state, "1").passed[0].text.startswith("You hit the fen adder")


def test_a_client_plays_it_through_stored_games_reopened_midway(sample, tmp_path):
    games = Games(SAMPLE, store=tmp_path / "games.sqlite")
    game = games.create("silent-bell", seed="1", packs=["dead-air"]).id
    for count, action in enumerate(sample[PLAYTESTS][WIN].playthroughs[0].actions):
        if count == 20:
            before, games = games.view(game), Games(SAMPLE, store=tmp_path / "games.sqlite")
            assert (games.view(game), games.actions(game)) == (before, ())
        assert games.submit(game, action.id).rejection is None
    assert games.view(game).ending.outcome == "win"


def test_in_the_terminal_look_is_the_move_that_finds_things(tmp_path):
    typed = "l\ntake:spoon\nlook\ntake:spoon\n"
    said = run("play", SAMPLE, "--seed", 1, "--store", tmp_path / "games", input=typed).stdout
    before, after = said.split("> look")
    assert "no such thing" in before and "no such thing" not in after and "You take the" in after


def test_the_terminal_takes_a_direction_the_inventory_and_some_of_a_moves_words(tmp_path):
    typed = "take spear\ninventory\nsouth\ngo to\n"
    said = run("play", SAMPLE, "--seed", 1, "--store", tmp_path / "games", input=typed).stdout
    _, taken, listed, stepped, ambiguous = said.split("\n> ")[:5]
    assert "You take the eel spear." in taken
    assert "eel spear" in listed.lower() and "Health" in listed
    assert "no such action" not in stepped and "Health" in stepped
    assert "no such action" in ambiguous
