import os
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from storyproof import ContentError
from storyproof.base.limits import MOST_RUNS
from storyproof.kinds.story.schema import NODES
from storyproof.kinds.story.tasks import place_route, run_autoplay
from storyproof.workers import proving
from storyproof.workers.client import Stopped, Worker, WorkerLost
from storyproof.workers.tasks import check_all, replay_playtests
from tests.support.stories import content_of, crossing, go, saved, scene, story

CONTENT = content_of(crossing())
SUMMARY = "2 of 3 endings reachable · no dead ends · 1 dead choice"
LONG_WORK = CONTENT, run_autoplay(MOST_RUNS, "1")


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
        found = place_route(worker, CONTENT, NODES.place("home"), None, 30, 1, lambda *_: None)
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
    worker.call(CONTENT, check_all())
    process_id = worker.process_id
    with pytest.raises(Stopped):
        worker.call(*LONG_WORK, news=lambda *_: worker.close())
    assert not psutil.pid_exists(process_id)


def test_a_refusal_crosses_over_and_the_worker_follows_the_next_content(worker):
    with pytest.raises(ContentError, match="1 error"):
        worker.call(content_of(story({"start": scene(go("go", "nowhere"))})), replay_playtests())
    assert proving.prove(worker, CONTENT, 30).summary == SUMMARY


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_nothing_waits_on_the_workers_standard_input(worker):
    """On Windows, loading a library such as NumPy hangs while a thread is reading it."""
    worker.call(CONTENT, check_all())
    assert str(Path(f"/proc/{worker.process_id}/fd/0").readlink()) == os.devnull


@pytest.mark.skipif(os.name != "posix", reason="the launcher is a shell script")
def test_behind_a_launcher_the_cap_is_on_the_real_worker_and_ends_it(tmp_path, monkeypatch):
    launcher = saved(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n', tmp_path / "python")
    launcher.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(launcher))
    with closing(Worker(memory_cap=20_000_000)) as worker, pytest.raises(WorkerLost, match="memory"):
        worker.call(*LONG_WORK, seconds=5)
    with closing(Worker()) as worker:
        worker.call(CONTENT, check_all())
        real = psutil.Process(worker.process_id)
        assert "python" in real.exe()
        real.suspend()
    give_up = time.monotonic() + 30
    with suppress(psutil.NoSuchProcess):
        while real.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < give_up
