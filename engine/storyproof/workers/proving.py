"""Tier 3 in a worker. A deadline is seen only between BDD operations, so it may have to be ended."""

from collections.abc import Callable

from storyproof.base.progress import Progress
from storyproof.model.content import Content
from storyproof.packs.schema import without_packs
from storyproof.validation.report import Report, RouteResult
from storyproof.workers.client import Worker, WorkerLost
from storyproof.workers.task import Task
from storyproof.workers.tasks import find_line, tier_3
from storyproof.workers.testing import testing_of

DEFAULT_BUDGET = 60.0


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

    testing = testing_of(content)
    try:
        return worker.call_with_retry(
            without_packs(content),
            tier_3(budget, again),
            news=hear,
            should_stop=should_stop,
            seconds=budget + testing.overtime(content),
            idle=idle,
        )
    except WorkerLost as lost:
        return testing.cut_short(latest, content, str(lost))


def search_route(
    worker: Worker, content: Content, search: Task[RouteResult], budget: float, progress: Progress
) -> RouteResult:
    """Runs a search that was given this budget. If the worker is lost, the result says so."""
    seconds = budget + 2 * testing_of(content).overtime(content)
    try:
        return worker.watch(without_packs(content), search, progress, seconds)
    except WorkerLost as lost:
        return RouteResult(reason=f"No route was found, nor a proof that there is none. {lost}")


def line_route(worker: Worker, content: Content, key: str, progress: Progress) -> RouteResult:
    return search_route(worker, content, find_line(key, DEFAULT_BUDGET), DEFAULT_BUDGET, progress)
