"""Saves under another version, other packs, or after a release."""

import json
import shutil

import pytest

from storyproof import Games, SaveError
from storyproof.base.errors import EditError
from storyproof.editing.releases import plan_release, release_version
from storyproof.kinds.story.edits import renames
from storyproof.kinds.story.edits.nodes import add_node, delete_nodes
from storyproof.kinds.story.schema import NODES, STORY
from storyproof.model.content import Content
from storyproof.model.editor_state import Position
from storyproof.model.patch import WorkingCopy
from storyproof.project.folder import create_project, open_project
from storyproof.validation.campaign_json import write_campaign
from tests.support.games import as_version, assert_nothing_hidden, games_of, play, sql, stats, vault
from tests.support.stories import (
    END,
    FIXTURES,
    SHARED,
    content_of,
    go,
    needs_shared,
    nodes_of,
    saved,
    scene,
    story,
)


def edited(content, *edits):
    for edit, *arguments in edits:
        content = edit(content, *arguments).apply(content)
    return content


def without_cellar(content, cellar="cellar"):
    work = WorkingCopy(edited(content, (delete_nodes, [cellar])))
    work.set(NODES.place("hall", "choices", 1, "goto"), "hall")
    work.set(STORY.place("", "achievements"), ())
    return Content(work.tables)


def loaded(content, folder, save):
    games = games_of(content, folder)
    return games.view(games.load(save.id).id)


@pytest.fixture
def in_cellar(tmp_path):
    games = games_of(vault(), tmp_path)
    return games.save(play(games, "roll", "down"))


def test_a_save_with_no_way_over_is_refused_and_still_plays_in_its_own_version(tmp_path, in_cellar):
    before = sql(tmp_path, "SELECT * FROM games")
    for newer, why in (
        (as_version(vault(), "2.0.0"), "no migration from that one"),
        (as_version(vault(), "2.0.0", fromVersion="1.5.0"), "no migration from that one"),
        (
            as_version(vault(), "2.0.0", fromVersion="1.0.0", nodeMap={"cellar": "gone"}),
            "no longer in the story",
        ),
    ):
        games = games_of(newer, tmp_path)
        for call in (lambda: games.load(in_cellar.id), lambda: games.resume(games.list_games()[0].id)):  # noqa: B023
            with pytest.raises(
                SaveError, match=f"1.0.0.*2.0.0.*{why}.*play it with version 1.0.0"
            ) as refusal:
                call()
            assert_nothing_hidden(str(refusal.value))
    assert sql(tmp_path, "SELECT * FROM games") == before
    assert loaded(vault(), tmp_path, in_cellar).scene.text == "Text of cellar"


def test_a_migrated_game_is_never_replayable_again_and_leaves_a_save_for_the_old_version(tmp_path, in_cellar):
    games = games_of(as_version(vault(), "2.0.0", fromVersion="1.0.0", nodeMap={"cellar": "dice"}), tmp_path)
    game = games.resume(games.list_games()[0].id)
    assert (game.version, game.replayable) == ("2.0.0", False) and "carried over" in game.notice
    view = games.view(game.id)
    assert [each.text for each in (*view.passed, view.scene)] == ["Text of dice", "Text of hall"]
    assert not games.submit(game.id, "roll").game.replayable
    assert not games.load(games.save(game.id).id).replayable
    kept = next(each for each in games.list_saves() if each.name == "Before version 2.0.0")
    assert kept.replayable and loaded(vault(), tmp_path, kept).scene.text == "Text of cellar"


def test_an_edit_of_words_is_the_same_game_and_one_of_rules_is_carried_over(tmp_path, in_cellar):
    raw = vault()
    raw["strings"]["cellar"] = "Damp."
    assert games_of(raw, tmp_path).load(in_cellar.id).replayable
    variables = raw["campaign"]["content"]["variables"]
    variables["coins"]["max"], variables["fresh"] = 0, variables["coins"] | {"initial": 7}
    assert not games_of(raw, tmp_path).load(in_cellar.id).replayable
    assert stats(loaded(raw, tmp_path, in_cellar)) == {"coins": 0, "fresh": 7, "mood": "wary"}


def test_an_ended_game_follows_its_ending(tmp_path):
    games = games_of(story(), tmp_path)
    save = games.save(play(games, "go"))
    newer = story({"start": scene(go("go", "finale")), "finale": END | {"endingId": "won"}})
    newer = as_version(newer, "2", fromVersion="1.0.0", endingMap={"end": "won"})
    assert loaded(newer, tmp_path, save).ending.id == "won"


def test_packs_of_text_come_and_go_and_a_reskin_is_another_game(tmp_path):
    shutil.copytree(FIXTURES / "formats/packs-1", folder := tmp_path / "story")
    games = Games(folder, store=tmp_path / "s")
    plain, bulgarian, raft = (games.save(play(games, packs=packs)) for packs in ([], ["bg"], ["raft"]))
    translated = games.load(plain.id, packs=["bg"])
    assert translated.replayable and games.load(bulgarian.id).packs == ("bg",)
    assert (
        games.view(translated.id)
        == games.view(games.load(bulgarian.id).id)
        != games.view(games.load(plain.id).id)
    )
    for save, packs in ((plain, ["raft"]), (raft, [])):
        with pytest.raises(SaveError, match="another game"):
            games.load(save.id, packs=packs)
    shutil.rmtree(folder / "packs")
    games = Games(folder, store=tmp_path / "s")
    assert "without “bg”" in games.load(bulgarian.id).notice
    with pytest.raises(SaveError, match="put that pack back"):
        games.load(raft.id)


def test_a_world_is_carried_over_new_numbers_but_not_a_new_map(tmp_path):
    raw = json.loads((FIXTURES / "formats/world-1/campaign.json").read_text("utf-8"))
    games = games_of(raw, tmp_path)
    save = games.save(game := play(games, "wait_hour", campaign=raw["campaign"]["id"]))
    newer = as_version(raw, "9", fromVersion=raw["campaign"]["version"])
    for blueprint in newer["campaign"]["content"]["blueprints"].values():
        if "building" in blueprint:
            blueprint["building"] |= {"price": 1, "capacity": 1}
    assert loaded(newer, tmp_path, save) == games.view(game)
    games = games_of(newer, tmp_path)
    assert not games.submit(games.load(save.id).id, "wait_hour").game.replayable
    newer["campaign"]["content"]["placements"].popitem()
    with pytest.raises(SaveError, match="More than the world's numbers"):
        loaded(newer, tmp_path, save)


@needs_shared
@pytest.mark.parametrize("file", sorted(SHARED.glob("published/**/*.json")), ids=lambda each: each.stem)
def test_published_migrations(file, tmp_path):
    raw = json.loads(file.read_text("utf-8"))
    if not (migration := raw["campaign"].get("migration") or raw.get("migration")):
        pytest.skip("it has no migration")
    start = raw["campaign"]["content"]["startNodeId"]
    moves = migration.get("nodeMap") or {start: start}
    old = story({"menu": scene(*(go(each, each) for each in moves)), **{each: scene() for each in moves}})
    old["campaign"] |= {"id": raw["campaign"]["id"], "version": migration["fromVersion"]}
    before, after = games_of(old, tmp_path), Games(file, store=tmp_path / "games.sqlite")
    for old_node, new_node in moves.items():
        game = after.load(before.save(play(before, old_node, campaign=raw["campaign"]["id"])).id)
        view, node = after.view(game.id), nodes_of(raw)[new_node]
        assert (*view.passed, view.scene)[0].text[:15] == raw["strings"][node["textKey"]][:15]
        assert (
            not game.replayable and game.ended == (node["kind"] == "ending") and (view.ending or view.choices)
        )


def test_saves_of_every_release_follow_every_sort_of_rename(tmp_path, in_cellar):
    games = games_of(vault(), tmp_path)
    ended, coins = games.save(play(games, "leave")), stats(loaded(vault(), tmp_path, in_cellar))["coins"]
    second = edited(
        content_of(vault()),
        (renames.rename_node, "cellar", "Crypt"),
        (renames.rename_value, "mood", "wary", "afraid"),
        (renames.rename_variable, "mood", "temper"),
        (renames.rename_achievement, 0, "digger"),
        (renames.rename_ending, "end", "free"),
        (release_version, "2.0.0", {}),
    )
    games = games_of(second, tmp_path)
    later = games.save(play(games, "roll", "down"))
    third = edited(
        second,
        # The two nodes swap names, and so do the two variables.
        (renames.rename_node, "crypt", "Spare"),
        (renames.rename_node, "hall", "Crypt"),
        (renames.rename_node, "spare", "Hall"),
        (renames.rename_variable, "coins", "spare"),
        (renames.rename_variable, "temper", "coins"),
        (renames.rename_variable, "spare", "temper"),
        (renames.rename_value, "coins", "afraid", "scared"),
        (renames.rename_achievement, 0, "miner"),
        (renames.rename_node, "end", "Finale"),
        (release_version, "3.0.0", {}),
    )
    games = games_of(third, tmp_path)
    for save in (in_cellar, later):
        view = games.view(game := games.load(save.id).id)
        assert (view.scene.text, stats(view)) == ("Text of cellar", {"temper": coins, "coins": "scared"})
        assert [each.id for each in view.achievements] == ["miner"]
        assert "down" not in [each.id for each in games.submit(game, "up").view.choices]
    assert loaded(third, tmp_path, ended).ending.id == "free"
    assert [each.id for each in games.profile()] == ["miner"]
    written = write_campaign(third)
    assert written["formatVersion"] == "storyproof/1" and write_campaign(content_of(written)) == written


def test_a_release_of_node_renames_stays_in_the_base_format():
    content = edited(
        content_of(story()), (renames.rename_node, "end", "Finale"), (release_version, "1.1.0", {})
    )
    written = write_campaign(content)
    assert written["formatVersion"] == 2
    assert written["campaign"]["migration"] == {"fromVersion": "1.0.0", "nodeMap": {"end": "finale"}}


def test_saves_of_every_release_leave_a_removed_node_for_the_one_that_is_picked(tmp_path, in_cellar):
    second = edited(content_of(vault()), (renames.rename_node, "cellar", "Crypt"), (release_version, "2", {}))
    games = games_of(second, tmp_path)
    later = games.save(play(games, "down"))
    cut = without_cellar(edited(second, (renames.rename_node, "crypt", "Tomb")), "tomb")
    plan = plan_release(cut)
    assert (plan.removed_nodes, plan.dropped, plan.suggested_version) == (("crypt",), ("delver",), "3")
    for save in (in_cellar, later):
        third = edited(cut, (release_version, "3", {"crypt": "hall"}))
        assert loaded(third, tmp_path, save).scene.text == "Text of hall"
        with pytest.raises(SaveError, match="no longer in the story"):
            loaded(edited(cut, (release_version, "3", {})), tmp_path, save)


def test_only_what_was_released_is_recorded_and_the_record_survives_saving(tmp_path):
    first = edited(content_of(vault()), (release_version, "1.0.0", {}))
    assert write_campaign(first) == write_campaign(content_of(vault()))
    content = edited(
        first,
        (add_node, "Attic", Position(x=0, y=0)),
        (renames.rename_node, "attic", "Loft"),
        (delete_nodes, ["loft", "dice"]),
        (renames.rename_node, "hall", "Lobby"),
    )
    create_project(tmp_path / "p", content)
    plan = plan_release(open_project(tmp_path / "p").content)
    assert (plan.renames, plan.removed_nodes) == ({"node": {"hall": "lobby"}}, ())
    for version, landings in (("1.0.0", {}), ("", {}), ("2", {"a": "nowhere"})):
        with pytest.raises(EditError):
            release_version(content, version, landings)


def test_a_node_removed_outside_the_studio_is_noticed(tmp_path):
    create_project(tmp_path / "p", edited(content_of(vault()), (release_version, "1.0.0", {})))
    del nodes_of(raw := vault())["cellar"]
    saved(raw, tmp_path / "p/campaign.json")
    assert plan_release(open_project(tmp_path / "p").content).removed_nodes == ("cellar",)


def test_a_writers_own_game_follows_a_rename_that_is_not_released(tmp_path, in_cellar):
    create_project(tmp_path / "p", edited(content_of(vault()), (renames.rename_node, "cellar", "Crypt")))
    games = Games(tmp_path / "p", store=tmp_path / "games.sqlite")
    assert games.scene(games.load(in_cellar.id).id).text == "Text of cellar"


def test_a_node_that_is_deleted_and_put_back_is_the_same_node():
    content = edited(
        content_of(vault()),
        (delete_nodes, ["cellar"]),
        (add_node, "Cellar", Position(x=0, y=0)),
        (renames.rename_node, "cellar", "Crypt"),
    )
    plan = plan_release(content)
    assert (plan.renames, plan.removed_nodes) == ({"node": {"cellar": "crypt"}}, ())


def test_a_node_that_takes_a_removed_ones_name_does_not_take_its_saves():
    content = edited(
        content_of(vault()),
        (renames.rename_node, "cellar", "Crypt"),
        (delete_nodes, ["crypt"]),
        (renames.rename_node, "hall", "Crypt"),
    )
    plan = plan_release(content)
    assert (plan.renames, plan.removed_nodes) == ({"node": {"hall": "crypt"}}, ("cellar",))
