"""Real campaigns, and what the format's own engine did with them."""

import json

import pytest

from storyproof import load_campaign
from storyproof.play.replay import replay
from storyproof.project.exchange import import_file
from storyproof.project.folder import create_project, open_project
from storyproof.runtime.playthrough import read_playthroughs
from tests.support.exporting import export_file
from tests.support.stories import SHARED, needs_shared

pytestmark = needs_shared


def test_every_recorded_playthrough_replays_identically():
    count = 0
    for file in sorted(SHARED.glob("playthroughs/*.jsonl")):
        campaign = load_campaign(
            SHARED / ("puzzles" if "puzzle" in file.name else "published") / f"{file.stem}.json"
        )
        for where, playthrough in read_playthroughs(file.read_bytes(), file.name):
            assert json.dumps(replay(campaign, playthrough), sort_keys=True) == json.dumps(
                playthrough.expect, sort_keys=True
            ), where
            count += 1
    assert count >= 375


def round_trip(file, folder):
    create_project(folder / "project", import_file(file)[0])
    export_file(open_project(folder / "project").content, "it", folder / "out.json")
    return json.loads((folder / "out.json").read_bytes())


@pytest.mark.parametrize("file", sorted(SHARED.glob("published/*.json")), ids=lambda file: file.stem)
def test_import_and_export_give_equal_json(file, tmp_path):
    assert json.dumps(round_trip(file, tmp_path), sort_keys=True) == json.dumps(
        json.loads(file.read_bytes()), sort_keys=True
    )


def test_version_1_comes_back_as_version_2(tmp_path):
    file = SHARED / "published/older-format/bulgaria-return.json"
    expected = json.loads(file.read_bytes()) | {"formatVersion": 2}
    expected["campaign"]["migration"] = expected.pop("migration")
    assert round_trip(file, tmp_path) == expected
