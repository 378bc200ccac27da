"""Tier 3 beside a plain search: .venv/bin/python -m benchmarks.proving [STORY.json ...]

Each story is measured in a fresh process, so that its peak memory is its own.
"""

import json
import multiprocessing
import random
import resource
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.stories import long_story
from storyproof.kinds.story.proving.prove import Prover
from storyproof.kinds.story.schema import NODES, ChoiceNode
from storyproof.model.content import STRINGS
from storyproof.model.patch import WorkingCopy
from storyproof.project.folder import open_project
from tests.support.exhaustive import GaveUp, search

BUDGET = 60
PLAIN_SECONDS = 20
EDITS = 9


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def edited(content, rng):
    """One choice somewhere gets the gate and the effects of another."""
    scenes = sorted(key for key, node in content[NODES].items() if isinstance(node, ChoiceNode))
    choices = [choice for key in scenes for choice in content[NODES][key].choices]
    node = content[NODES][key := rng.choice(scenes)]
    donors = [each for each in choices if each.requirements or each.effects] or choices
    donor, (*others, last) = rng.choice(donors), node.choices
    changed = last.model_copy(update={"requirements": donor.requirements, "effects": donor.effects})
    return changed_at(content, NODES, key, node.model_copy(update={"choices": (*others, changed)}))


def changed_at(content, table, key, value):
    copy = WorkingCopy(content)
    copy.put(table, key, value)
    return copy


def measure(file):
    content, rng = open_project(file).content, random.Random(1)
    colds = []
    for _ in range(3 if len(content[NODES]) < 5000 else 1):
        prover = Prover()
        report, seconds = timed(lambda prover=prover: prover.prove(content, BUDGET))
        colds.append(seconds)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    runs = prover.runs
    prover.prove(changed_at(content, STRINGS, next(iter(content[STRINGS])), "Other words."), BUDGET)
    assert prover.runs == runs, "An edit to prose was proved again"
    warms, version = [], content
    for _ in range(EDITS):
        version = edited(version, rng)
        warms.append(timed(lambda version=version: prover.prove(version, BUDGET))[1])
    try:
        plain = f"{timed(lambda: search(content, 10**9, PLAIN_SECONDS, farthest=10**9))[1]:.2g}"
    except GaveUp:
        plain = f"over {PLAIN_SECONDS}"
    cold, warm = statistics.median(colds), statistics.median(warms)
    figures = f"{len(content[NODES]):,}", plain, f"{cold:.3g}", f"{warm:.2g}", f"{megabytes:.0f}"
    return f"| {file.stem} | {' | '.join(figures)} | {len(report.proof['undecided'])} |"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(each) for each in sys.argv[1:]]
        for size in () if files else (2_000, 10_000):
            files.append(Path(scratch) / f"long-{size}.json")
            files[-1].write_text(json.dumps(long_story(size)))
        print("| Story | Nodes | Plain search, s | Cold, s | After one edit, s | Peak, MB | Undecided |")
        print("|---" * 7 + "|")
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
            for row in pool.map(measure, files):
                print(row, flush=True)
