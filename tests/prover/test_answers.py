"""Stories whose answers were worked out by other means."""

import json
import subprocess
import sys

import pytest

from storyproof import check
from storyproof.kinds.story.proving.node_routes import find_route
from storyproof.kinds.story.proving.prove import Prover
from storyproof.play.replay import play
from storyproof.project.folder import open_project
from storyproof.prover.fixpoint import Clock
from storyproof.validation.validator import campaign_from_checked
from storyproof.workers.proving import DEFAULT_BUDGET
from tests.support.slow import slow_where
from tests.support.stories import SHARED, needs_shared

pytestmark = needs_shared

STORED = sorted([*SHARED.glob("puzzles/*.json"), *SHARED.glob("published/*.json")])
MADE = ["clues-60", "clock-40", "shop-8", "chapters-2000", "chapters-10000"]


def answers(name):
    raw = json.loads((SHARED / f"answers/{name}.json").read_bytes())
    shortest = raw.pop("shortest", None)
    return raw | {"undecided": []}, shortest


def test_no_answer_is_left_out():
    assert len(STORED) >= 47
    assert {file.stem for file in SHARED.glob("answers/*.json")} == {*MADE, *(file.stem for file in STORED)}


@pytest.mark.parametrize(
    "file", slow_where(lambda file: "lucifer" in file.stem, STORED), ids=lambda file: file.stem
)
def test_puzzles_and_published_campaigns(file):
    content, (proof, shortest) = open_project(file).content, answers(file.stem)
    assert Prover().prove(content, DEFAULT_BUDGET).proof == proof
    campaign = campaign_from_checked(content)
    for node_id, length in shortest.items():
        found = find_route(content, node_id, None, Clock(DEFAULT_BUDGET), DEFAULT_BUDGET)
        steps = list(play(campaign, found.route))
        assert (len(found.route.actions), found.is_shortest) == (length, True), node_id
        assert node_id in steps[-1].state.inner.visited and not any(step.rejection for step in steps)


@pytest.mark.parametrize("name", MADE)
@pytest.mark.slow
def test_large_and_hard_stories_within_the_default_budget(name, tmp_path):
    maker = SHARED.parent / "tools/make_story.py"
    subprocess.run([sys.executable, maker, *name.split("-"), tmp_path / "story.json"], check=True)
    assert check(tmp_path / "story.json")["proof"] == answers(name)[0]
