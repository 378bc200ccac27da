"""Tier 3 in a worker. A deadline is seen only between BDD operations, so it may have to be ended."""

from collections.abc import Callable
from dataclasses import replace

from storyproof.base.progress import Progress
from storyproof.expressions.conditions import Condition
from storyproof.kinds import is_story, is_world, kind_of
from storyproof.kinds.simulation.schema import SETTINGS
from storyproof.kinds.story.places import located
from storyproof.kinds.story.schema import NODES, STORY
from storyproof.kinds.world.schema import WORLD
from storyproof.model.content import Content
from storyproof.model.findings import Finding
from storyproof.packs.schema import without_packs
from storyproof.validation.report import Report, RouteResult
from storyproof.workers.client import Worker, WorkerLost

DEFAULT_BUDGET = 60.0


def _overtime(content: Content) -> float:
    """For lowering the story and wording the report, which the budget does not cut short."""
    return 3 + len(content[NODES]) / 1500


def prove(
    worker: Worker,
    content: Content,
    budget: float,
    news: Callable[[Report], None] = lambda _: None,
    should_stop: Callable[[], bool] = lambda: False,
    again: bool = False,
    idle: Callable[[], None] = lambda: None,
) -> Report:
    """The content must pass Tier 1. If the worker is lost, what it has not said is undecided."""
    latest = Report([])

    def hear(report: Report) -> None:
        nonlocal latest
        news(latest := report)

    try:
        seconds = budget + _overtime(content)
        report: Report = worker.call_with_retry(
            without_packs(content),
            "prove",
            budget,
            again,
            news=hear,
            should_stop=should_stop,
            seconds=seconds,
            idle=idle,
        )
    except WorkerLost as lost:
        return cut_short(latest, content, str(lost))
    return report


def cut_short(report: Report, content: Content, reason: str) -> Report:
    if not is_story(content):
        rules = WORLD if is_world(content) else SETTINGS
        unfinished = Finding(
            3, "warning", "undecided", f"The runs were not finished. {reason}", rules.place()
        )
        return Report([kind_of(content).located(content, unfinished)], observed="Not observed")
    undecided = [
        each | {"reason": reason} for each in report.proof["undecided"] or [{"question": "all", "id": ""}]
    ]
    place = NODES.place(content.one(STORY).start_node_id)
    finding = located(
        content, Finding(3, "warning", "undecided", f"The proof was not finished. {reason}", place)
    )
    findings = [*(each for each in report.findings if each.code != "undecided"), finding]
    return replace(report, findings=findings, proof=report.proof | {"undecided": undecided})


def route(
    worker: Worker,
    content: Content,
    node_id: str,
    condition: Condition | None,
    budget: float,
    for_shortest: float,
    progress: Progress,
) -> RouteResult:
    return _find(worker, content, budget, progress, "route", node_id, condition, budget, for_shortest)


def sighting(worker: Worker, content: Content, key: str, progress: Progress) -> RouteResult:
    return _find(worker, content, DEFAULT_BUDGET, progress, "sighting", key, DEFAULT_BUDGET)


def _find(
    worker: Worker, content: Content, budget: float, progress: Progress, task: str, *arguments: object
) -> RouteResult:
    try:
        seconds = budget + 2 * _overtime(content)
        found: RouteResult = worker.watch(
            without_packs(content), task, *arguments, progress=progress, seconds=seconds
        )
    except WorkerLost as lost:
        return RouteResult(reason=f"No route was found, nor a proof that there is none. {lost}")
    return found
