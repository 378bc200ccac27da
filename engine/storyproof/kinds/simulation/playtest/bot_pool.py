"""Bots' games, shared out between this process and a worker for each other core.

A worker ends when its pipe closes, so none outlives this process, however that ends.
"""

import contextlib
import os
import queue
import threading
import time
from collections.abc import Sequence
from typing import NamedTuple

from storyproof.base.progress import Progress, silently
from storyproof.kinds.simulation.playtest.balance import Balance
from storyproof.kinds.simulation.playtest.bot_games import BotTable, Tally
from storyproof.kinds.simulation.playtest.bots import STYLES
from storyproof.model.content import Content
from storyproof.packs.schema import without_packs
from storyproof.runtime.playthrough import PLAYTESTS
from storyproof.workers.client import Stopped, Worker, WorkerLost
from storyproof.workers.task import TaskContext, task

TIER_3_RUNS = 200
# Weeks of play in one batch, and how many make another process worth its start.
_BATCH_WEEKS, _WEEKS_A_CORE = 400, 4000
_LOOK_SECONDS = 0.05


class Batch(NamedTuple):
    style: str
    seed: str
    numbers: range


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_bots(
    content: Content,
    runs: int,
    seed: str = "1",
    styles: Sequence[str] = tuple(STYLES),
    progress: Progress = silently,
    seconds: float = float("inf"),
    cores: int | None = None,
) -> Balance:
    """The content must pass Tier 1. The styles share the runs, and each meets the same seeds."""
    content = Content({**without_packs(content).tables, PLAYTESTS.name: {}})
    table, deadline = BotTable(content), time.monotonic() + seconds
    weeks, styles = table.book.settings.weeks, list(dict.fromkeys(styles))[:runs]
    waiting = _batches(runs, seed, styles, max(_BATCH_WEEKS // weeks, 1))
    finished: queue.SimpleQueue[tuple[str, Tally]] = queue.SimpleQueue()
    tallies, done = {style: Tally() for style in styles}, 0
    cores = cores or min(usable_cores(), 1 + runs * weeks // _WEEKS_A_CORE)
    with contextlib.ExitStack() as stack:
        for _ in range(cores - 1):
            thread = threading.Thread(target=_help, args=(worker := Worker(), content, waiting, finished))
            thread.start()
            stack.callback(thread.join)
            stack.callback(worker.close)
        while done < runs and time.monotonic() < deadline:
            progress("Playing", done / runs)
            with contextlib.suppress(queue.Empty):
                batch = waiting.get_nowait()
                finished.put((batch.style, table.tally(*batch)))
            with contextlib.suppress(queue.Empty):
                while done < runs:
                    style, tally = finished.get(waiting.empty(), _LOOK_SECONDS)
                    tallies[style].take(tally)
                    done += tally.runs
    return Balance(seed, weeks, tallies, runs)


def _batches(runs: int, seed: str, styles: Sequence[str], size: int) -> "queue.SimpleQueue[Batch]":
    batches: queue.SimpleQueue[Batch] = queue.SimpleQueue()
    shares = {style: len(range(index, runs, len(styles))) for index, style in enumerate(styles)}
    for start in range(0, max(shares.values()), size):
        for style, share in shares.items():
            if start < share:
                batches.put(Batch(style, seed, range(start + 1, min(start + size, share) + 1)))
    return batches


@task
def _play_batch(context: TaskContext, batch: Batch) -> Tally:
    # A helper's worker is only ever given one version of the content.
    return context.kept(BotTable, context.content).tally(*batch)


def _help(
    worker: Worker,
    content: Content,
    waiting: "queue.SimpleQueue[Batch]",
    finished: "queue.SimpleQueue[tuple[str, Tally]]",
) -> None:
    """It takes no batch until it has started, and one that it loses is left for the others."""
    with contextlib.suppress(queue.Empty, Stopped, WorkerLost):
        worker.call(content, _play_batch(Batch("random", "", range(0))))
        while batch := waiting.get_nowait():
            try:
                finished.put((batch.style, worker.call(content, _play_batch(batch))))
            except BaseException:
                waiting.put(batch)
                raise
