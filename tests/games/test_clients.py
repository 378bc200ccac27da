"""The terminal and the MCP server, each in a process of its own."""

import json
import os
import sys

import pytest

from storyproof import Games
from storyproof.text.emphasis import without_emphasis
from tests.support.clients import play, with_client
from tests.support.commands import SCRIPTS
from tests.support.games import SEED, assert_nothing_hidden, vault
from tests.support.stories import ROOT, SAMPLE, go, nodes_of, saved

WORLD = ROOT / "campaigns/beach-resort"


@pytest.mark.slow
def test_the_api_the_terminal_and_mcp_play_the_sample_alike_to_an_ending(tmp_path):
    games = Games(SAMPLE, store=tmp_path / "api.sqlite")
    game = games.create("keep-warm", seed=SEED).id
    views, picks = [games.view(game)], []
    while not views[-1].ending:
        picks.append([(n, each.id) for n, each in enumerate(views[-1].choices, 1) if each.enabled][-1])
        views.append(games.submit(game, picks[-1][1]).view)
    texts = [each.text for view in views for scene in (*view.passed, view.scene) for each in scene.paragraphs]

    result = play(tmp_path, "".join(f"{number}\n" for number, _ in picks), "--seed", SEED, path=SAMPLE)
    rest = result.stdout
    for text in map(without_emphasis, texts):
        assert text in rest
        rest = rest.partition(text)[2]
    assert "The end" in rest and result.returncode == 0

    async def script(client, call):
        turns = [await call("start_game", campaign_id="keep-warm", seed=SEED)]
        for _, choice in picks:
            turns.append(await call("choose", game_id=turns[0]["game_id"], choice_id=choice))
        scenes = (scene for turn in turns for scene in (*turn["passed"], turn["scene"]))
        assert [each["text"] for scene in scenes for each in scene["paragraphs"]] == texts
        assert turns[-1]["ending"]["id"] == views[-1].ending.id
        assert [each["value"] for each in turns[-1]["stats"]] == [each.value for each in views[-1].stats]

    everything = with_client(tmp_path, script, SAMPLE) + result.stdout
    variables = json.loads((SAMPLE / "campaign.json").read_text("utf-8"))["campaign"]["content"]["variables"]
    hidden = [name for name, each in variables.items() if not each.get("visible") and "_" in name]
    assert hidden and [each for each in (SEED, *hidden) if each in everything] == []


@pytest.mark.slow
def test_every_tool_and_its_errors(tmp_path):
    raw = vault()
    raw["strings"]["cellar"] = "Half a pair: \ud800"
    (tmp_path / "story.json").write_text(json.dumps(raw))
    play(tmp_path, "1\nsave typed\n", "--seed", SEED)

    async def script(client, call):
        tools = (await client.list_tools()).tools
        assert len(tools) == 8 and all(each.output_schema and each.description for each in tools)
        listing = await call("list_campaigns")
        assert [each["id"] for each in listing["campaigns"]] == ["a-test", "beach-resort"]
        turn = await call("continue_game", game_id=(game := listing["games"][0]["id"]))
        save = await call("save_game", game_id=game, name="mine")
        assert (await call("choose", game_id=game, choice_id="down"))["unlocked"][0]["id"] == "delver"
        assert (await call("get_scene", game_id=game))["scene"]["text"] == "Half a pair: ?"
        for save_id in (save["save_id"], listing["saves"][0]["id"]):
            state = await call("get_state", game_id=(await call("load_game", save_id=save_id))["game_id"])
            assert state | {"game_id": game} == {key: turn[key] for key in state}
        assert "You can choose up." in await call("choose", True, game_id=game, choice_id="sneak")
        assert "no game with the id" in await call("get_state", True, game_id="1")
        assert "no save with the id" in await call("load_game", True, save_id=game)
        assert "Did you mean" in await call("start_game", True, campaign_id="a-tset")

        world = await call("start_game", campaign_id="beach-resort", seed=1)
        assert "hire" in [each["id"] for each in world["actions"]]
        hire = {"game_id": world["game_id"], "choice_id": "hire"}
        assert "invalid_params" in await call("choose", True, **hire)
        turn = await call("choose", **hire, params={"blueprint": "cleaner", "zone": "beach"})
        assert "Cleaner was hired." in turn["scene"]["text"]

    assert_nothing_hidden(with_client(tmp_path, script, tmp_path / "story.json", WORLD))


def test_the_terminals_commands(tmp_path):
    raw = vault()
    nodes_of(raw)["cellar"]["choices"].append(go("cat", "end", labelKey="cat"))
    saved(raw | {"strings": raw["strings"] | {"cat": "Save the *cat*"}}, tmp_path / "story.json")
    typed = (
        "help\nload\n0\n3\nsneak\n\n'\nsave My spot\n"
        "2\nstats\nsaves\nload my spot\nachievements\ndown\nq\n1\n"
    )
    first = play(tmp_path, typed, "--seed", SEED).stdout
    for words in (
        "resume ",
        "You have no saves yet.",
        "Choose a number from 1 to 4.",
        "> 3\nYou cannot do that yet.",
        "> sneak\nThere is no such choice here.",
        "★ Achievement: Text of delver.name",
        " Label: wary\n",
        "1. My spot (0 moves",
        "In other games\n ★ Text of delver.name",
    ):
        assert words in first
    assert first.endswith("> q\nYour game is kept. Play with --resume to go on.\n")
    assert_nothing_hidden(first.replace("> sneak", ""))
    second = play(tmp_path, "save the cat\n1\nnew\nresume", "--resume").stdout
    assert second.count("Resumed after 1 move.\n\nText of cellar") == 2
    assert "— The end —" in second and "The game has ended." in second
    refused = play(tmp_path, "", "--load", "other")
    assert (refused.returncode, refused.stdout) == (2, "") and "no save “other”" in refused.stderr


def test_a_worlds_actions_are_typed(tmp_path):
    typed = "actions\nhire cleaner beach\nclose beach\nset_price price=9 entity=1\nfire 1 2\nbuild spa\n1\n"
    shown = play(tmp_path, typed, path=WORLD).stdout
    for words in (
        "build BLUEPRINT X Y [TURNS]",
        "Cleaner was hired.",
        "Main Beach closed.",
        "fire takes 1 value",
    ):
        assert words in shown
    assert shown.count("lacks something") == 1 and "Day 1, 09:01" in shown


@pytest.mark.skipif(sys.platform == "win32", reason="there is no pty here")
def test_a_writers_text_stays_text_on_a_real_terminal(tmp_path):
    import pty
    import subprocess

    raw, hostile = vault(), "[red]a[/nope] :smile: \x1b[2J\x9b\x07 \x1b]0;t"
    raw["strings"] = dict.fromkeys(raw["strings"], hostile) | {"hall": f"**Bold** {hostile}"}
    saved(raw, tmp_path / "story.json")
    ours, theirs = pty.openpty()
    command, shown = [SCRIPTS / "storyproof", "play", "story.json"], b""
    options = {"cwd": tmp_path, "env": os.environ | {"TERM": "xterm", "COLUMNS": "80"}}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, **options) as child:
        os.close(theirs)
        os.write(ours, b"stats\n2\nachievements\nquit\n")
        while b"Your game is kept" not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    text = shown.decode()
    assert child.returncode == 0 and "\x1b[1mBold\x1b[0m" in text and text.count("[red]a[/nope] :smile:") > 8
    assert [each for each in ("\x1b[2J", "\x9b", "\x07", "\x1b]0") if each in text] == []
