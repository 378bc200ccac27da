"""Saves, the terminal and MCP, on a simulation."""

import re

import pytest

from storyproof import Action, Games, advance, load_campaign, new_game, player_view
from storyproof.editing.releases import release_version
from storyproof.kinds.simulation.edits.records import add_record, rename_record
from storyproof.model.content import Place
from storyproof.project.folder import create_project, open_project, save_project
from storyproof.runtime.playthrough import PLAYTESTS
from tests.support.clients import play, with_client
from tests.support.simulations import SAMPLE, starter


def test_the_terminal_plays_a_playtest_alike_across_two_sittings(tmp_path):
    (year,) = open_project(SAMPLE).content[PLAYTESTS]["bg_a_careless_year.json"].playthroughs
    typed = [f"{action.id}\n" for action in year.actions]
    first = play(tmp_path, "".join(typed[:12]), "--seed", year.seed, "--pack", "bg", path=SAMPLE)
    second = play(tmp_path, "".join(typed[12:30]), "--resume", path=SAMPLE)
    game = new_game(load_campaign(SAMPLE, packs=["bg"]), year.seed)
    for action in year.actions[:30]:
        game = advance(game, action).state
    assert game.inner.week > 1 and player_view(game).scene.text in second.stdout
    assert not re.search("gossip|resentment|Какво се говори", first.stdout + second.stdout)


@pytest.mark.slow
def test_mcp_plans_saves_and_loads(tmp_path):
    async def script(client, call):
        turn = await call("start_game", campaign_id="rent-is-due", seed=3)
        game = {"game_id": turn["game_id"]}
        assert [each["id"] for each in turn["actions"]] == ["plan.add"]
        await call("choose", **game, choice_id="plan.add", params={"what": "save", "count": 3750})
        planned = await call("choose", **game, choice_id="plan.add:work:5")
        save = await call("save_game", **game, name="Monday")
        assert "too_many" in await call("choose", True, **game, choice_id="plan.add:work")
        ended = await call("choose", **game, choice_id="end_week")
        assert "Put into savings — Money −$37.50" in ended["passed"][0]["text"]
        loaded = await call("load_game", save_id=save["save_id"])
        assert loaded["scene"] == planned["scene"]
        again = await call("choose", game_id=loaded["game_id"], choice_id="end_week")
        assert (again["passed"], again["stats"]) == (ended["passed"], ended["stats"])

    assert not re.search("gossip|resentment|fibbed", with_client(tmp_path, script, SAMPLE))


def test_a_save_follows_renames_into_the_next_version(tmp_path):
    folder, store = tmp_path / "life", tmp_path / "games.sqlite"
    create_project(folder, starter({"eventChance": 100}))
    games = Games(folder, store=store)
    game = games.create("a-life", seed="1").id
    for action in ("plan.add:study:accounts:2", Action("plan.add", {"what": "work", "count": 3}), "end_week"):
        before = games.submit(game, action).view
    save = games.save(game).id

    project = open_project(folder)
    content = add_record(project.content, "needs", "Sleep").apply(project.content)
    renamed = {"jobs": "assistant", "homes": "room", "events": "loan", "courses": "accounts", "needs": "food"}
    for table, key in renamed.items():
        content = rename_record(content, Place(table, key), f"new {key}").apply(content)
    save_project(project, release_version(content, "1.1.0", {}).apply(content))

    games = Games(folder, store=store)
    after = games.view(games.load(save).id)
    assert after.choices == before.choices and after.choices[0].id == "answer:give"
    stats = [{(each.label, each.text) for each in view.stats} for view in (before, after)]
    assert stats[1] == stats[0] | {("Sleep", "70")}
