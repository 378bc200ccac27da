"""The prover's front door."""

import time
from collections.abc import Callable

from storyproof.base.gc_pause import paused_collector
from storyproof.kinds.story.compiler.story import compile_story
from storyproof.kinds.story.proving.findings import Reporter
from storyproof.kinds.story.proving.probes import story_probes
from storyproof.kinds.story.proving.unproved import TOO_MANY_STACKS, unproved
from storyproof.model.content import Content
from storyproof.prover.call_stacks import TooManyStacks
from storyproof.prover.fixpoint import Clock
from storyproof.prover.lowering import Lowering
from storyproof.prover.model import Model
from storyproof.prover.solver import Solver
from storyproof.validation.report import Report

_NEWS_SECONDS = 0.4


class Prover:
    """Given one version of a story after another, it starts from the last one's routes and proofs."""

    def __init__(self) -> None:
        self._lowering = Lowering()
        self._reporter: Reporter | None = None
        self._is_finished = False
        # How many times it has had to prove anything.
        self.runs = 0

    @property
    def has_solver(self) -> bool:
        """False if the last story could not even be modelled."""
        return self._reporter is not None

    @property
    def solver(self) -> Solver:
        assert self._reporter
        return self._reporter.solver

    def prove(
        self,
        content: Content,
        budget: float,
        news: Callable[[Report], None] | None = None,
        pulse: Callable[[], None] = lambda: None,
    ) -> Report:
        """The content must pass Tier 1. `news` hears of the verdicts so far; `pulse` may raise to cancel."""
        with paused_collector():
            next_news = time.monotonic() + _NEWS_SECONDS

            def beat() -> None:
                nonlocal next_news
                pulse()
                if news and (now := time.monotonic()) > next_news:
                    news(reporter.report(content, program, None))
                    # Reporting takes at most a tenth of the time.
                    next_news = time.monotonic() + max(_NEWS_SECONDS, 10 * (time.monotonic() - now))

            clock, program = Clock(budget, beat), compile_story(content)
            try:
                model = self._lowering.model(program, story_probes(content, program))
            except TooManyStacks:
                self._reporter, self._is_finished = None, False
                return unproved(Report([]), content, TOO_MANY_STACKS)
            reporter = self._reporter or Reporter(Solver(model))
            if not _plays_the_same(model, reporter.solver.model):
                reporter, self._is_finished = Reporter(Solver(model, reporter.solver)), False
            self._reporter = reporter
            if not self._is_finished:
                self.runs += 1
                reporter.solver.solve(clock)
            report = reporter.report(content, program, None if self._is_finished else clock)
            self._is_finished = True
            return report

    def try_again(self) -> None:
        """The next run goes on with what is undecided, even if the story has not changed."""
        self._is_finished = False


def _plays_the_same(new: Model, old: Model) -> bool:
    # Points compare by identity, and the lowering keeps those of unchanged nodes.
    return new.points == old.points and (new.start.point, new.start.state) == (
        old.start.point,
        old.start.state,
    )
