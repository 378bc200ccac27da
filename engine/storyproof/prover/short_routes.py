"""Short routes to faults. Random play finds most of them, by routes that wander."""

import contextlib
from collections import defaultdict
from functools import cached_property
from itertools import islice

from oxidd.util import DDMemoryError

from storyproof.prover.computed import TooWide
from storyproof.prover.fewest_actions import fewest_actions
from storyproof.prover.fixpoint import Clock, OutOfTime
from storyproof.prover.logic import mask_of
from storyproof.prover.model import Question, Step
from storyproof.prover.search import Unbounded
from storyproof.prover.solver import Solver

_MOST_STATES = 1500
# Telling whether a state is locked may take a search of its own.
_MOST_TRIES = 30
_SECONDS_EACH = 1


class ShortRoutes:
    def __init__(self, solver: Solver) -> None:
        self._model, self._solver = solver.model, solver
        self._known: dict[Step, Step] = {}
        self._answers: dict[Question, Step] = {}

    def to_trap(self, step: Step) -> Step:
        """A step at the same node that is as surely a dead end, or as surely locked."""
        if step not in self._known:
            is_dead_end, cut = not self._model.players_edges(step), self._without_loops(step)
            on_the_way = [other for other in cut.path() if other.point == step.point]
            near = self._near_the_start.get(step.point, [])
            if is_dead_end:
                traps = (step for step in near if not self._model.players_edges(step))
            else:
                tries = (*near[:_MOST_TRIES], *on_the_way[:_MOST_TRIES])
                traps = (step for step in tries if self._solver.locks.can_end(step) is False)
            self._known[step] = next(traps, cut)
        return self._known[step]

    def to_answer(self, question: Question, clock: Clock | None) -> Step:
        """A step that answers the question with yes. With no clock, it does not search."""
        if question in self._answers:
            return self._answers[question]
        model, solver = self._model, self._solver
        read = model.closed(mask_of(solver.asked.get(question, True)) | model.latched.get(question, 0))
        step = self._without_loops(solver.yes[question], read)
        if clock:
            with contextlib.suppress(OutOfTime, Unbounded, DDMemoryError, TooWide):
                step = (
                    fewest_actions(solver.search, solver.goal_of(question), clock.part(_SECONDS_EACH)) or step
                )
            self._answers[question] = step
        return step

    @cached_property
    def _near_the_start(self) -> dict[str, list[Step]]:
        at = defaultdict(list)
        for step in islice(self._model.breadth_first(self._solver.locks.matters), _MOST_STATES):
            at[step.point].append(step)
        return at

    def _without_loops(self, last: Step, mask: int = 0) -> Step:
        """Leaves out each stretch that comes back to a node with no change that a gate or the mask reads."""
        path = last.path()
        matters = self._solver.locks.matters | sum(slot.all_bits for slot in self._model.layout.within(mask))
        latest = {(step.point, step.state & matters): index for index, step in enumerate(path)}
        step = path[0]
        while (index := latest[step.point, step.state & matters] + 1) < len(path):
            edge = path[index].edge
            assert edge
            step = self._model.take(step, edge)
        return step
