"""Steps that the settle guard refuses: which states lead to one, and where a player can take no other.

A refused step does not count as an action, so trying again rolls the same dice. A player whose every choice
is refused under one fall of the dice is therefore stuck for good.
"""

import math
from collections.abc import Callable, Iterator

from storyproof.prover.fixpoint import Clock, Growth, Sets
from storyproof.prover.model import Edge, Step
from storyproof.prover.search import Goal, Search, Unbounded
from storyproof.prover.state_sets import Set
from storyproof.prover.stations import TRIPPED

# The numbers that a step's generator gives, in order. Each random node takes one modulo its total weight.
Draws = tuple[int, ...]

_MOST_DRAWS_TRIED = 100_000


class TooManyDraws(Exception):
    """The weights of several random nodes can fall together in more ways than are tried."""


class Refusals:
    def __init__(self, search: Search) -> None:
        self._search, self._model, self._space = search, search.model, search.space
        self._mask = 0
        for key in self._model.risky:
            for edge in self._model.points[key].edges:
                self._mask |= edge.guard_mask
        self._mask = self._model.closed(self._mask)
        self._may_trip: Sets | None = None
        self._can_settle: Sets | None = None

    def _leading_to(self, points: list[str], clock: Clock, surely: bool = False) -> Sets:
        """The states from which the rest of the same step can come to one of these points."""
        space, risky, move = self._space, self._model.risky, self._search.mover(self._mask, surely)

        def within_step(states: Set, edge: Edge) -> Set:
            return move(states, edge) if edge.source in risky else space.none

        growth = Growth(space, dict.fromkeys(points, space.all), keeps_history=False)
        return growth.settle(self._search.schedule, within_step, clock).sets

    def accepted(self, goal: Goal, clock: Clock) -> Goal:
        """The part of a goal that lies in steps which the settle guard can let through."""
        model = self._model
        if model.risky.isdisjoint(goal.sets):
            return goal
        if self._can_settle is None:
            safe = [key for key in model.points if key not in model.risky and key != TRIPPED]
            can_settle = self._leading_to(safe, clock)
            if can_settle != self._leading_to(safe, clock, surely=True):
                raise Unbounded(self._mask)
            self._can_settle = can_settle
        sets = {
            key: states & self._can_settle.get(key, self._space.none) for key, states in goal.sets.items()
        }
        return Goal(sets, goal.mask | self._mask)

    def find_stuck(
        self, key: str, ask: Callable[[Goal], Step | None], clock: Clock
    ) -> tuple[Step, Draws] | None:
        """A step at this choice node, and dice under which each choice that is open there is refused."""
        goal = self._each_choice_may_trip(key, clock)
        while step := ask(goal):
            if (draws := self._draws_that_trip_all(step, clock)) is not None:
                return step, draws
            for slot in self._model.layout.within(goal.mask):
                if slot.domain.is_fuzzy and not slot.domain.is_exact(slot.code(step.state)):
                    raise Unbounded(goal.mask)
            goal = Goal({key: goal.sets[key] & ~self._space.only(step.state, goal.mask)}, goal.mask)
        return None

    def _each_choice_may_trip(self, key: str, clock: Clock) -> Goal:
        if self._may_trip is None:
            self._may_trip = self._leading_to([TRIPPED], clock)
        space, mask = self._space, self._mask
        edges = [edge for edge in self._model.points[key].edges if edge.arc.role != "restart"]
        for edge in edges:
            mask |= edge.guard_mask
        mask = self._model.closed(mask)
        move, any_open, all_trip = self._search.mover(mask), space.none, space.all
        for edge in edges:
            is_open = space.where(edge.guard)
            any_open |= is_open
            all_trip &= ~is_open | move(self._may_trip.get(edge.target, space.none), edge)
        return Goal({key: any_open & all_trip}, mask)

    def _draws_that_trip_all(self, start: Step, clock: Clock) -> Draws | None:
        """Plays every open choice at once, since they would all be given the same draws."""
        model = self._model
        bits = sum(slot.all_bits for slot in model.layout.within(self._mask))
        stack: list[tuple[list[Step], Draws]] = [
            ([model.take(start, edge) for edge in model.players_edges(start)], ())
        ]
        seen, is_complete = set(), True
        while stack:
            clock.tick()
            steps, draws = stack.pop()
            waiting = [step for step in map(self._to_next_roll, steps) if step.point != TRIPPED]
            if not waiting:
                return draws
            key = frozenset((step.point, step.state & bits) for step in waiting)
            if key in seen or not all(map(self._may_still_trip, waiting)):
                continue
            seen.add(key)
            weights = [model.weights_at(step) for step in waiting]
            is_complete &= len(set(map(sum, weights))) == 1 or _period(weights) <= _MOST_DRAWS_TRIED
            for draw, ways in _outcomes(weights):
                edges = (model.points[step.point].edges[way] for step, way in zip(waiting, ways, strict=True))
                stack.append((list(map(model.take, waiting, edges)), (*draws, draw)))
        if not is_complete:
            raise TooManyDraws
        return None

    def _may_still_trip(self, step: Step) -> bool:
        assert self._may_trip is not None
        return self._space.contains(self._may_trip.get(step.point, self._space.none), step.state)

    def _to_next_roll(self, step: Step) -> Step:
        """Goes on until chance has a say, the guard trips, or the step is out of danger."""
        model = self._model
        while step.point in model.risky:
            if model.weights_at(step):
                break
            step = model.take(step, model.open_edges(step)[0])
        return step


def way_for(weights: tuple[int, ...], draw: int) -> int:
    rest = draw % sum(weights)
    for way, weight in enumerate(weights):
        if (rest := rest - weight) < 0:
            return way
    raise AssertionError("A draw is always below the total weight")


def _period(weights: list[tuple[int, ...]]) -> int:
    return math.lcm(*map(sum, weights))


def _outcomes(weights: list[tuple[int, ...]]) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each way that these random nodes can fall on one draw, with a draw that does it."""
    last = max(_MOST_DRAWS_TRIED, *map(sum, weights))
    turning_points = {
        base + sum(node[:way])
        for node in set(weights)
        for base in range(0, min(_period(weights), last), sum(node))[:_MOST_DRAWS_TRIED]
        for way in range(len(node))
    }
    by_ways = {tuple(way_for(node, draw) for node in weights): draw for draw in sorted(turning_points)}
    return ((draw, ways) for ways, draw in by_ways.items())
