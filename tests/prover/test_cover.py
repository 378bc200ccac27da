import pytest

from storyproof.base.progress import silently
from storyproof.editing.playtests import replace_coverage
from storyproof.kinds.story.schema import NODES
from storyproof.kinds.story.tasks import cover_choices
from storyproof.play.suite import run_playtests
from storyproof.project.folder import open_project
from storyproof.validation.validator import campaign_from_checked
from storyproof.workers.task import TaskContext
from tests.support import exhaustive
from tests.support.generated import random_story
from tests.support.stories import END, SAMPLE, content_of, go, scene, story


def covered(content):
    playthroughs, undecided = cover_choices(30).run(TaskContext(), content)
    content = replace_coverage(content, playthroughs).apply(content)
    suite = run_playtests(content, campaign_from_checked(content), silently)
    assert (undecided, suite.failures) == (0, [])
    return suite


@pytest.mark.slow
def test_it_takes_every_choice_that_a_plain_search_can():
    compared = 0
    for seed in range(80):
        content = content_of(random_story(seed, size=6 + seed % 6))
        try:
            seen = exhaustive.search(content, most_states=2000).seen
        except exhaustive.GaveUp:
            continue
        if ("trip", "", 0) not in seen:
            ways = {(key, way) for kind, key, way in seen if kind == "way"}
            reachable = {
                NODES.place(key, "choices", way) for key, way in ways if content[NODES][key].kind == "choice"
            }
            assert covered(content).choices == reachable, seed
            compared += len(reachable)
    assert compared > 200


def test_a_few_playtests_cover_the_whole_sample():
    suite = covered(open_project(SAMPLE).content)
    assert len(suite.choices) == suite.all_choices
    assert len(suite.results) < suite.all_choices / 4


def test_a_choice_with_no_gate_but_once_is_taken():
    start = scene(go("leave", "end"), go("peek", "end", once=True), go("wait", "start", once=True))
    assert covered(content_of(story({"start": start, "end": END}))).choices == {
        NODES.place("start", "choices", n) for n in range(3)
    }
