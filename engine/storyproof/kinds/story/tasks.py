"""What a worker does with a story. The prover is imported when needed, so that checking starts quickly."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from storyproof.base.progress import Progress
from storyproof.base.wording import counted
from storyproof.expressions.conditions import Condition
from storyproof.formats import Loss
from storyproof.kinds.story.checks import check_story
from storyproof.kinds.story.checks.cache import CheckCache
from storyproof.kinds.story.playtest.autoplay import Autoplay, autoplay
from storyproof.kinds.story.proving.unconverted import hedged_route, unconverted_logic
from storyproof.kinds.story.proving.unproved import unproved
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import node_titles
from storyproof.model.findings import Finding
from storyproof.play.suite import recorded
from storyproof.runtime.playthrough import Playthrough
from storyproof.validation.report import Report, RouteResult
from storyproof.workers.client import Worker
from storyproof.workers.proving import search_route
from storyproof.workers.task import TaskContext, task
from storyproof.workers.testing import Testing

if TYPE_CHECKING:
    from storyproof.kinds.story.proving.prove import Prover
    from storyproof.prover.fixpoint import Clock


class StoryTesting(Testing):
    is_proved = True

    def check(self, context: TaskContext, content: Content) -> list[Finding]:
        return check_story(content, 2, context.kept(CheckCache))

    def tier_3(self, context: TaskContext, budget: float, again: bool) -> Report:
        return _prover(context, again).prove(context.content, budget, context.news, context.pulse)

    def overtime(self, content: Content) -> float:
        # Lowering the story and wording the report take longer in a larger story.
        return 3 + len(content[NODES]) / 1500

    def cut_short(self, report: Report, content: Content, reason: str) -> Report:
        return unproved(report, content, reason)

    def find_line(self, context: TaskContext, key: str, budget: float) -> RouteResult:
        from storyproof.kinds.story.proving.line_routes import find_line

        return hedged_route(context.content, find_line(context.content, key, _route_clock(context, budget)))

    def missing_logic(self, content: Content) -> Iterator[Loss]:
        if unconverted := unconverted_logic(content):
            pieces = counted(sum(map(len, unconverted.values())), "piece")
            yield Loss(
                node_titles(content, unconverted),
                f"Logic is missing: {pieces} of unconverted logic from the import will never run.",
            )


PART = StoryTesting()


def place_route(
    worker: Worker,
    content: Content,
    place: Place,
    condition: Condition | None,
    budget: float,
    for_shortest: float,
    progress: Progress,
) -> RouteResult:
    search = _find_place(place, condition, budget, for_shortest)
    return search_route(worker, content, search, budget, progress)


@task
def _find_place(
    context: TaskContext, place: Place, condition: Condition | None, budget: float, for_shortest: float
) -> RouteResult:
    from storyproof.kinds.story.proving.node_routes import find_place

    found = find_place(context.content, place, condition, _route_clock(context, budget), for_shortest)
    return hedged_route(context.content, found)


@task
def cover_choices(context: TaskContext, budget: float) -> tuple[list[Playthrough], int]:
    """Playthroughs that take every choice between them, and how many questions were left undecided."""
    from storyproof.kinds.story.proving.routes import playthrough_to
    from storyproof.prover.cover import covering_steps

    content, campaign, prover = context.content, context.campaign(), _prover(context, again=True)
    report = prover.prove(content, budget, pulse=lambda: context.progress("Finding what can be reached", 0))
    if not prover.has_solver:
        return [], len(report.proof["undecided"])
    steps = covering_steps(prover.solver, context.progress)
    playthroughs: list[Playthrough] = []
    for step in steps:
        context.progress("Recording playtests", len(playthroughs) / len(steps))
        playthroughs.append(recorded(campaign, playthrough_to(content, prover.solver.model, step)))
    return playthroughs, len(report.proof["undecided"])


@task
def run_autoplay(context: TaskContext, runs: int, seed: str) -> Autoplay:
    return autoplay(context.content, context.campaign(), runs, seed, context.progress)


def _prover(context: TaskContext, again: bool) -> "Prover":
    from storyproof.kinds.story.proving.prove import Prover

    prover = context.kept(Prover)
    if again:
        prover.try_again()
    return prover


def _route_clock(context: TaskContext, budget: float) -> "Clock":
    """Raises `ContentError` if the story fails Tier 1."""
    from storyproof.prover.fixpoint import Clock

    context.campaign()
    clock: Clock = Clock(
        budget, lambda: context.progress("Looking for a route", 1 - clock.left / max(budget, 1))
    )
    return clock
