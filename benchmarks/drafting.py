"""How many drafts by a real model pass Tier 1.

scripts/model_server.py .venv/bin/python -m benchmarks.drafting [--baseline]

Each draft is the smallest of its task, with a short context. The baseline more than doubles the time.
"""

import os
import statistics
import sys
import time
from contextlib import closing
from dataclasses import replace

from storyproof.drafting.client import Client
from storyproof.drafting.drafter import Drafter
from storyproof.drafting.messages import ModelError
from storyproof.drafting.parts import Ask
from storyproof.drafting.providers import Provider
from storyproof.drafting.tasks import task_for
from storyproof.drafting.verdict import Judge
from storyproof.kinds.story.schema import NODES, ChoiceNode
from storyproof.project.folder import open_project
from storyproof.project.samples import find_sample
from storyproof.workers.client import Worker

DRAFTS = 20
TASKS = ("expand", "choices", "dialogue", "rewrite")


class FreeValues:
    """The baseline: the same requests, with any id, variable and value allowed."""

    def __init__(self, model):
        self.model = model

    def answer(self, request, *listeners):
        return self.model.answer(replace(request, schema=without_options(request.schema)), *listeners)


def without_options(schema):
    if isinstance(schema, list):
        return list(map(without_options, schema))
    if isinstance(schema, dict):
        free = (
            {"maxLength": 24}
            if "enum" in schema and "==" not in schema["enum"] and "=" not in schema["enum"]
            else {}
        )
        kept = {name: without_options(each) for name, each in schema.items() if name != "enum" or not free}
        return kept | free
    return schema


def measure(name, model, content, worker):
    scenes = [key for key, node in sorted(content[NODES].items()) if isinstance(node, ChoiceNode)]
    first = repaired = clean = failed = 0
    seconds = []
    for number in range(DRAFTS):
        ask = Ask(task=TASKS[number % len(TASKS)], node=scenes[number % len(scenes)], count=1, budget=2000)
        start = time.perf_counter()
        try:
            proposal = Drafter(Judge(worker)).draft(model, task_for(content, ask))
        except ModelError:
            failed += 1
        else:
            first += proposal.passed_at_first
            repaired += proposal.verdict.is_acceptable
            clean += proposal.verdict.is_clean
        seconds.append(time.perf_counter() - start)
        so_far = f"{first} passed at first, {repaired} after repair"
        print(f"{number + 1} of {DRAFTS}: {ask.task}, {seconds[-1]:.0f} s; {so_far}", file=sys.stderr)
    print(
        f"| {name} | {first} | {repaired} | {clean} | {failed} | {statistics.median(seconds):.0f} |",
        flush=True,
    )


if __name__ == "__main__":
    if not (address := os.environ.get("STORYPROOF_TEST_MODEL_URL")):
        sys.exit(os.environ.get("STORYPROOF_TEST_MODEL_MISSING", "Run this through scripts/model_server.py."))
    client = Client(Provider(address, os.environ["STORYPROOF_TEST_MODEL"], "llamacpp"), None)
    story = open_project(find_sample("keep-warm").folder).content
    print(
        f"| Of {DRAFTS} drafts | Pass Tier 1 at first | After "
        f"repair | Add no warning | No draft | Median, s |"
    )
    print("|---" * 6 + "|")
    with closing(Worker()) as judge:
        measure("As shipped", client, story, judge)
        if "--baseline" in sys.argv:
            measure("Baseline: free ids and values", FreeValues(client), story, judge)
