"""The whole story language through the API, `Games`, the terminal and MCP."""

import json
import random
import shutil

import pytest

from storyproof import (
    Action,
    Command,
    ContentError,
    Games,
    SaveError,
    advance,
    enter,
    load_campaign,
    new_game,
    player_view,
    set_value,
)
from tests.support.clients import play, with_client
from tests.support.commands import run
from tests.support.games import games_of, sql
from tests.support.generated_scenes import SECRET, TEXT_ANSWERS, rich_story
from tests.support.inquest import inquest
from tests.support.stories import FIXTURES, saved

ADA = Action("who", {"answer": "Ada"})
HOSTS = Action("@set", {"name": "health", "value": 1}), Action("@enter", {"node": "inn"})


def commands(view):
    return [command for paragraph in view.paragraphs for command in paragraph.commands]


def texts(view):
    return [paragraph.text for paragraph in view.paragraphs if paragraph.text]


def test_a_host_sets_a_value_without_losing_the_scene_or_repeating_a_command(tmp_path):
    state = new_game(load_campaign(saved(inquest(), tmp_path / "story.json")), "1")
    state = advance(state, ADA).state
    first, again = player_view(state), player_view(set_value(state, "health", 2).state)
    assert commands(first) == [Command("give", ("badge", 1))] and len(texts(first)) == 4
    assert (texts(again), commands(again)) == (texts(first), [])
    assert (
        set_value(state, "gold", 2).rejection.code
        == enter(state, "street").rejection.code
        == "unknown_action"
    )
    inn = enter(set_value(state, "health", 2).state, "inn").state
    assert [offer.enabled for offer in player_view(inn).choices] == [True]


def test_only_the_host_methods_of_games_take_a_hosts_action(tmp_path):
    games = games_of(inquest(), tmp_path)
    game = games.create("a-test").id
    assert [games.submit(game, action).rejection.code for action in HOSTS] == ["unknown_action"] * 2
    assert commands(games.enter(game, "inn").view) == [Command("give", ("ale", 1))]
    result = games.set_value(game, "health", 1)
    assert (texts(result.view), commands(result.view), result.game.moves) == (["The inn."], [], 2)
    assert games.submit(game, "Rest").game.ended


def test_a_resumed_or_loaded_game_has_its_whole_page_and_no_commands(tmp_path):
    games = games_of(inquest(), tmp_path)
    game = games.create("a-test").id
    games.submit(game, ADA)
    view = games.submit(game, "Enough").view
    assert games.view(game) == view and commands(view) == [Command("give", ("coat", 1))]
    assert commands(games.submit(game, "nonsense").view) == []
    loaded = games.load(games.save(game).id).id
    assert games.view(loaded) == games.view(games.resume(game).id) == view.without_commands()
    assert texts(games.view(game)) == ["He shrugs.", "That will do."]


def test_another_language_shows_the_whole_scene_too(tmp_path):
    games = games_of(inquest(), tmp_path)
    games.submit(game := games.create("a-test").id, ADA)
    before = games.view(game)
    after = games.view(games.resume(game, packs=["pseudo"]).id)
    assert [paragraph.id for paragraph in after.paragraphs] == [
        paragraph.id for paragraph in before.paragraphs
    ]
    assert texts(after) != texts(before) and commands(after) == []


@pytest.mark.parametrize(
    "damage", ["UPDATE pages SET page = '[1]'", "UPDATE pages SET revision = 0", "DROP TABLE pages"]
)
def test_a_game_goes_on_without_its_page(tmp_path, damage):
    games = games_of(inquest(), tmp_path)
    games.submit(game := games.create("a-test").id, ADA)
    sql(tmp_path, damage)
    assert games.view(game).scene.text == "Imre waits." and not games.submit(game, "Press").rejection


def test_the_frozen_store_with_a_page_still_plays(tmp_path):
    frozen = FIXTURES / "formats/games-1-pages"
    shutil.copy(frozen / "games.sqlite", tmp_path)
    games = Games(frozen / "campaign.json", store=tmp_path / "games.sqlite")
    game = games.load(games.list_saves()[0].id)
    assert (game.notice, texts(games.view(game.id))) == ("", ["I saw a boat."])
    assert texts(games.submit(game.id, "Enough").view) == ["He shrugs.", "That will do."]


@pytest.mark.parametrize(("typed", "name"), [("save", "save"), ("1", "1"), ("quit", "quit"), ("//x", "/x")])
def test_the_terminal_takes_any_answer_and_keeps_its_commands(tmp_path, typed, name):
    saved(inquest(), tmp_path / "story.json")
    said = play(tmp_path, f"/save here\n/nonsense\n{'x' * 101}\n{typed}\n1\n3\n/quit\n").stdout
    for words in (
        "What is your name?",
        "Saved as “here”",
        "no such command",
        "cannot be used",
        f"Sit down, {name}.",
        "Bag: ticket",
    ):
        assert words in said
    assert "no way on" not in said and "give(" not in said and "\n\n\n" not in said


def test_the_terminal_shows_cues_when_asked_and_sends_no_hosts_action(tmp_path):
    saved(inquest(), tmp_path / "story.json")
    said = play(tmp_path, "/cues\nAda\n@enter node=inn\n@set name=health value=1\n3\n").stdout
    assert "#music:organ]" in said and '[give("coat", 1)]' in said
    assert said.count("There is no such choice here.") == 2 and "The inn." not in said


@pytest.mark.slow
def test_mcp_answers_questions_and_sends_no_hosts_action(tmp_path):
    async def script(client, call):
        turn = await call("start_game", campaign_id="a-test")
        game = {"game_id": turn["game_id"]}
        assert (turn["prompt"]["id"], turn["scene"]["paragraphs"][0]["tags"]) == ("who", ["music:organ"])
        assert "needs an answer" in await call("choose", True, **game, choice_id="who")
        for action in HOSTS:
            assert "unknown_action" in await call(
                "choose", True, **game, choice_id=action.id, params=action.params
            )
        first = (await call("choose", **game, choice_id="who", answer=47))["passed"][0]["paragraphs"][0]
        assert (first["text"], first["commands"]) == (
            "Sit down, 47.",
            [{"name": "give", "args": ["badge", 1]}],
        )
        assert (await call("choose", **game, choice_id="Press"))["stats"][0]["value"] == ["ticket"]

    with_client(tmp_path, script, saved(inquest(), tmp_path / "story.json"))


def attempts(view, chance):
    """Some moves that are refused, and then one that is not."""
    yield from (Action("nonsense"), Action("@set", {"name": "mood", "value": "x"}))
    yield from (Action(offer.id) for offer in view.choices if not offer.enabled)
    if prompt := view.prompt:
        yield Action(prompt.id, {"answer": ""})
        yield Action(
            prompt.id, {"answer": chance.choice(TEXT_ANSWERS) if prompt.type == "text" else prompt.max}
        )
    elif offers := [offer.id for offer in view.choices if offer.enabled]:
        yield Action(chance.choice(offers))


def secretive(seed):
    raw = rich_story(seed)
    raw["campaign"]["content"]["variables"]["mood"] |= {"initial": SECRET, "setByGame": True}
    return raw


def test_no_hidden_value_leaks_through_games_even_after_an_edit(tmp_path):
    heard = []
    for seed in range(20):
        (folder := tmp_path / str(seed)).mkdir()
        games, chance = games_of(secretive(seed), folder), random.Random(seed)
        try:
            game = games.create("a-test", seed=str(seed)).id
        except ContentError as error:
            heard.append(error)
            continue
        for _ in range(4):
            heard += [games.submit(game, action) for action in attempts(games.view(game), chance)]
            view = games.view(game)
            assert games.view(games.load(games.save(game).id).id) == view.without_commands(), seed
        heard += [games.set_value(game, "mood", "x"), games.list_games(), games.profile(), games.words(game)]
        edited = games_of(secretive(seed + 1), folder)
        try:
            heard += [edited.resume(game), edited.view(game)]
        except SaveError as error:
            heard.append(error)
    assert len(heard) > 200 and "carried over" in repr(heard) and SECRET not in repr(heard)


@pytest.mark.slow
def test_no_hidden_value_leaks_through_the_terminal_or_mcp(tmp_path):
    paths = []
    for seed in range(6):
        raw = secretive(seed)
        raw["campaign"]["id"] = f"tale-{seed}"
        paths.append(saved(raw, tmp_path / f"{seed}.json"))
    typed = "/cues\n" + "1\n2\n/stats\n@set name=mood value=x\n/save\n/load\n" * 4
    results = [play(tmp_path, typed, "--seed", "1", path=path) for path in paths]
    said = "".join(result.stdout + result.stderr for result in results)

    async def script(client, call):
        games = Games(paths, store=tmp_path / "games.sqlite")
        for game in games.list_games()[::5]:
            await call("continue_game", game_id=game.id)
            for _ in range(3):
                for action in attempts(games.view(game.id), random.Random(1)):
                    result = await client.call_tool(
                        "choose", {"game_id": game.id, "choice_id": action.id, "params": action.params}
                    )
                    answers.append(result.model_dump_json())

    answers = []
    heard = with_client(tmp_path, script, *paths) + json.dumps(answers)
    assert len(answers) > 30 and "Saved as" in said and SECRET not in said + heard


def test_the_route_command_takes_any_expression_but_dice_and_tells_answers(tmp_path):
    path = saved(inquest(), tmp_path / "story.json")
    found = run("route", path, "street", "--when", "ticket in bag and not is_rich and gold * 2 > 11")
    assert found.returncode == 0 and "Answered “" in found.stdout and "“Press” (Press)" in found.stdout
    assert "health = " in run("route", path, "street", "--when", "health < 3").stdout
    refused = run("route", path, "street", "--when", "1d6 > 3")
    assert refused.returncode == 2 and "Dice cannot be rolled here" in refused.stderr


def test_written_playtests_cover_inner_choices_and_the_rest_is_proved_dead(tmp_path):
    said = run("test", saved(inquest(), tmp_path / "story.json"), "--cover").stdout
    assert "none failing" in said and "4 of 6 choices" in said and "“Bluff” (never available)" in said
    assert "The rest is proved to be out of any player's reach." in said
