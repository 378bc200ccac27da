from contextlib import closing

import psutil
import pytest

from storyproof import ContentError
from storyproof.sessions.autoplay import MOST_RUNS
from storyproof.workers import proving
from storyproof.workers.client import Stopped, Worker, WorkerLost
from tests.support.stories import content_of, crossing, go, scene, story

CONTENT = content_of(crossing())
SUMMARY = "2 of 3 endings reachable · no dead ends · 1 dead choice"
LONG_WORK = CONTENT, "autoplay", MOST_RUNS, "1"


@pytest.fixture
def worker():
    with closing(Worker()) as worker:
        yield worker


def test_over_its_memory_cap_it_is_ended_and_nothing_is_claimed():
    with closing(Worker(memory_cap=1_000_000)) as worker:
        report = proving.prove(worker, CONTENT, 30)
        reason = "It needed more than the 0.001 GB of memory that it may use."
        assert (report.summary, worker.process_id) == ("Not proved", None)
        assert report.proof["undecided"] == [{"question": "all", "id": "", "reason": reason}]
        assert [(each.code, each.message) for each in report.findings] == [
            ("undecided", f"The proof was not finished. {reason}")
        ]
        found = proving.route(worker, CONTENT, "home", None, 30, 1, lambda *_: None)
        assert (found.route, found.is_proved) == (None, False) and found.reason.endswith(reason)


def test_killed_in_the_middle_it_says_so_and_the_next_call_starts_afresh(worker):
    with pytest.raises(WorkerLost, match="The work stopped"):
        worker.call(*LONG_WORK, news=lambda *_: psutil.Process(worker.process_id).kill())
    assert proving.prove(worker, CONTENT, 30).summary == SUMMARY


def test_cancelled_it_stops_and_the_process_serves_the_next_call(worker):
    heard = []
    with pytest.raises(Stopped):
        worker.call(*LONG_WORK, news=lambda *_: heard.append(worker.process_id), should_stop=lambda: heard)
    assert proving.prove(worker, CONTENT, 30).summary == SUMMARY
    assert worker.process_id == heard[0]


def test_past_its_deadline_it_is_ended(worker):
    with pytest.raises(WorkerLost, match="The time ran out"):
        worker.call(*LONG_WORK, seconds=0)
    assert worker.process_id is None


def test_closing_ends_the_call_and_the_process(worker):
    worker.call(CONTENT, "check")
    process_id = worker.process_id
    with pytest.raises(Stopped):
        worker.call(*LONG_WORK, news=lambda *_: worker.close())
    assert not psutil.pid_exists(process_id)


def test_a_refusal_crosses_over_and_the_worker_follows_the_next_content(worker):
    with pytest.raises(ContentError, match="1 error"):
        worker.call(content_of(story({"start": scene(go("go", "nowhere"))})), "test")
    assert proving.prove(worker, CONTENT, 30).summary == SUMMARY
