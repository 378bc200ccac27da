"""Worlds as projects: the command line, the public API, packs, the samples and the frozen example."""

import json
import shutil

import pytest

import storyproof
from storyproof import Action
from storyproof.base.progress import silently
from storyproof.kinds.world.schema import BLUEPRINTS
from storyproof.play.suite import run_playtests
from storyproof.project.folder import open_project
from storyproof.runtime.playthrough import PLAYTESTS
from storyproof.validation.validator import check_content, playable_campaign
from tests.support.commands import run
from tests.support.packs import project_with
from tests.support.stories import ROOT, saved, text_of
from tests.support.worlds import Game, lane

FROZEN = ROOT / "tests/fixtures/formats/world-1"
SAMPLES = {"beach-resort": ["won", "bad_name"], "mountain-hotel": ["won"]}


@pytest.fixture
def project(tmp_path):
    dear = lane(kiosk={"price": 9})["campaign"]["content"]["blueprints"]["kiosk"]
    words = {"resources.coins": "Монети", "blueprints.kiosk": "Павилион"}
    packs = {"bg": {"strings": words}, "dear": {"locale": "en", "records": {"blueprints": {"kiosk": dear}}}}
    return project_with(tmp_path / "lane", lane(), packs)


@pytest.mark.slow
def test_a_new_world_passes_its_checks_and_goes_out_and_in_unchanged(tmp_path):
    assert run("new", tmp_path / "park", "--kind", "world-graph").returncode == 0
    result = json.loads(run("check", tmp_path / "park", "--strict", "--json").stdout)
    assert (result["ok"], [finding["code"] for finding in result["findings"]]) == (True, ["wins_itself"])
    assert run("export", tmp_path / "park", tmp_path / "park.json").returncode == 0
    assert (
        run("import", tmp_path / "park.json", tmp_path / "back").stdout
        == f"Imported a world of 40 × 28 tiles into {tmp_path / 'back'}.\n"
    )
    assert (tmp_path / "back/campaign.json").read_bytes() == (tmp_path / "park/campaign.json").read_bytes()


def test_simulate(project):
    expected = Game(lane(), "5").to(30).state.hash
    result = json.loads(run("simulate", project, "--ticks", 30, "--batch", 7, "--seed", 5, "--json").stdout)
    assert [result[each] for each in ("hash", "tick", "money", "agents", "status")] == [
        expected,
        30,
        105,
        1,
        "active",
    ]
    assert run("simulate", project, "--ticks", 30, "--seed", 5, "--pack", "bg").stdout.splitlines() == [
        "Day 1, 08:30",
        "Монети 105, Guests 1, Satisfaction 58",
        "After 30 ticks the game is active, with 1 agent.",
        f"Hash: {expected}",
    ]


def test_commands_for_the_other_kind_say_so(project):
    for arguments, said in (
        (("route", project, "end"), "is a world, and route is for stories. Try simulate."),
        (("autoplay", project), "is a world, and autoplay is for stories. Try simulate."),
        (("test", project, "--cover"), "is a world, and --cover is for stories. Try simulate."),
        (
            ("simulate", ROOT / "campaigns/keep-warm", "--ticks", 1),
            "only a world can be simulated. Try autoplay.",
        ),
    ):
        result = run(*arguments)
        assert (result.returncode, result.stderr.strip().endswith(said)) == (2, True), result.stderr
    assert (
        run("test", project).stdout
        == "There are no playtests yet, so nothing was tested. Save a run in the studio.\n"
    )


def test_a_broken_world_is_not_simulated(tmp_path):
    result = run("simulate", saved(lane(kiosk={"capacity": 0}), tmp_path / "a.json"), "--ticks", 1)
    assert result.returncode == 1 and "has 1 error to mend first. Blueprint “Kiosk”" in result.stderr


def test_the_public_api_plays_a_world_under_packs(project):
    def after(*packs):
        state = storyproof.new_game(storyproof.load_campaign(project, packs=packs), "1")
        for action in (Action("advance", {"ticks": 7}), Action("close", {"entity": "kiosk"}), "advance"):
            state = storyproof.advance(state, action).state
        view = storyproof.player_view(state)
        return (
            storyproof.state_hash(state),
            view.scene.paragraphs[-1].text,
            view.stats[0].label,
            view.stats[0].value,
        )

    plain, translated, reskinned = after(), after("bg"), after("dear")
    assert (plain[1:], translated[1:]) == (
        ("Kiosk closed.", "Coins", 105),
        ("Павилион closed.", "Монети", 105),
    )
    assert (reskinned[3], translated[0] == plain[0], reskinned[0] == plain[0]) == (109, True, False)
    step = storyproof.advance(
        storyproof.new_game(storyproof.load_campaign(project), "1"), Action("fire", {"entity": 9})
    )
    assert (step.rejection.code, step.rejection.message) == ("stale_entity", "That is no longer there.")


def test_a_pack_that_breaks_a_world_is_blamed(tmp_path):
    kiosk = lane(kiosk={"gives": "joy"})["campaign"]["content"]["blueprints"]["kiosk"]
    folder = project_with(
        tmp_path, lane(), {"bad": {"locale": "en", "records": {"blueprints": {"kiosk": kiosk}}}}
    )
    found = storyproof.check(folder, tier=1, packs=["bad"])["findings"]
    assert [(each["code"], each["pack"]) for each in found] == [("dangling_reference", "bad")]


def test_the_frozen_example_keeps_its_hashes_and_tells_when_it_does_not(tmp_path):
    assert run("test", FROZEN).stdout == "ok      every_command.json\n1 playtest, none failing.\n"
    assert text_of(open_project(FROZEN).content) == (FROZEN / "campaign.json").read_text("utf-8")
    copy, playtest = shutil.copytree(FROZEN, tmp_path / "copy"), FROZEN / "playtests/every_command.json"
    raw = json.loads((copy / "campaign.json").read_text("utf-8"))
    raw["campaign"]["content"]["blueprints"]["waiter"]["staff"]["wage"] += 1
    saved(raw, copy / "campaign.json")
    hour = 60 * raw["campaign"]["content"]["ticksPerMinute"]
    tested, replayed = run("test", copy), run("replay", copy, playtest)
    assert (tested.returncode, tested.stdout.splitlines()[0]) == (
        1,
        f"DIFFERS every_command.json: It first differs at tick {hour}.",
    )
    assert (replayed.returncode, replayed.stdout.splitlines()[0]) == (
        1,
        f"{playtest}: differs at tick {hour}.",
    )


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.slow
def test_a_sample_is_clean_and_its_playtests_end_as_they_did(name):
    content = open_project(ROOT / "campaigns" / name).content
    assert check_content(content) == []
    assert run_playtests(content, playable_campaign(content, name), silently).failures == []
    assert [
        each.playthroughs[0].expect["state"]["outcome"] for _, each in sorted(content[PLAYTESTS].items())
    ] == SAMPLES[name]


def test_the_samples_icons_exist(qapp):
    from storyproof_studio.widgets.glyphs import glyph_codes

    for name in SAMPLES:
        for each in open_project(ROOT / "campaigns" / name).content[BLUEPRINTS].values():
            assert each.icon in glyph_codes()
