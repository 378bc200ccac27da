"""Every state that a player may be in, worked out forward. It settles what backward search finds too hard."""

from storyproof.prover.fixpoint import Clock, Growth, Schedule
from storyproof.prover.model import Edge, Model, Step
from storyproof.prover.search import Goal, Unbounded
from storyproof.prover.state_sets import Set, Space


class Forward:
    def __init__(self, model: Model, space: Space, backward: Schedule, mask: int, clock: Clock) -> None:
        self._model, self._space, self._backward, self.mask = model, space, backward, mask
        self.growth = Growth(space, {model.start.point: space.only(model.start.state, mask)})
        self.growth.settle(
            Schedule(model, forward=True),
            lambda states, edge: space.after(states, edge, model.points[edge.target], mask),
            clock,
        )

    def ask(self, goal: Goal, clock: Clock) -> Step | None:
        """As `Search.ask`, for a goal within the mask."""
        for point, states in goal.sets.items():
            if first := self._first(point, states, self.growth.moment + 1):
                return self._replay(self._edges_to(point, *first, clock), states)
        return None

    def _first(self, point: str, states: Set, before: int) -> tuple[int, Set] | None:
        """The earliest moment at which some of the states were reached, and those states."""
        for moment, reached in self.growth.history.get(point, ()):
            if moment < before and (common := reached & states) != self._space.none:
                return moment, common
        return None

    def _edges_to(self, point: str, moment: int, states: Set, clock: Clock) -> list[Edge]:
        edges = []
        while moment:
            clock.tick()
            # One cube of them is enough, and keeps what follows small.
            states, target = states.pick_cube_dd(), self._model.points[point]
            sources = (
                (edge, self._space.before(states, edge, target, self.mask))
                for edge in self._backward.edges_fed_by(point)
            )
            edge, (moment, states) = next(
                (edge, first)
                for edge, before in sources
                if (first := self._first(edge.source, before, moment))
            )
            edges.append(edge)
            point = edge.source
        return edges[::-1]

    def _replay(self, edges: list[Edge], goal: Set) -> Step:
        step = self._model.start
        for edge in edges:
            if edge.test and not edge.test(step.state):
                raise Unbounded(self.mask)
            step = self._model.take(step, edge)
        if not self._space.contains(goal, step.state):
            raise Unbounded(self.mask)
        return step
