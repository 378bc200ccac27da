import json

from storyproof import check, load_campaign
from storyproof.play.replay import replay
from storyproof.runtime.playthrough import read_playthroughs
from tests.support.stories import CLEAN, FIXTURES, SAMPLE

TEXT = (SAMPLE / "campaign.json").read_text("utf-8")
STORY = json.loads(TEXT)["campaign"]["content"]


def test_it_is_large_and_clean():
    assert len(STORY["nodes"]) >= 50
    assert check(SAMPLE) == CLEAN


def test_it_uses_every_feature():
    features = "showWhen requirements requirementFailKey all any not"
    features += " passages speaker cast onEnter once fallback valueKeys locale"
    assert [each for each in features.split() if f'"{each}":' not in TEXT] == []
    assert {node["kind"] for node in STORY["nodes"].values()} == {
        "choice",
        "auto",
        "random",
        "branch",
        "ending",
    }
    assert {variable["type"] for variable in STORY["variables"].values()} == {"bool", "int", "enum"}
    assert ", plural," in TEXT and ", select," in TEXT


def test_recorded_games_reach_every_ending_and_achievement():
    campaign, states = load_campaign(SAMPLE), []
    for _, playthrough in read_playthroughs((FIXTURES / "sample-endings.jsonl").read_bytes(), "it"):
        assert replay(campaign, playthrough) == playthrough.expect
        states.append(playthrough.expect["state"])
    assert {each["endingId"] for each in states} == {
        node["endingId"] for node in STORY["nodes"].values() if "endingId" in node
    }
    assert {name for each in states for name in each["unlockedAchievements"]} == {
        each["id"] for each in STORY["achievements"]
    }
