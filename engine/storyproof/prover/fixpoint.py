"""Spreading sets of states along a story's edges, forward or backward, until nothing more is added."""

import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from heapq import heappop, heappush

from storyproof.prover.model import Edge, Model
from storyproof.prover.slots import State
from storyproof.prover.state_sets import Set, Space

Sets = dict[str, Set]


class OutOfTime(Exception):
    pass


class Clock:
    """`pulse` is called now and then. It may report progress, or raise to cancel."""

    def __init__(self, seconds: float, pulse: Callable[[], None] = lambda: None) -> None:
        self._deadline = time.monotonic() + seconds
        self._pulse = pulse

    @property
    def left(self) -> float:
        return self._deadline - time.monotonic()

    def part(self, seconds: float) -> "Clock":
        return Clock(min(seconds, self.left), self._pulse)

    def tick(self) -> None:
        self._pulse()
        if time.monotonic() >= self._deadline:
            raise OutOfTime


class Schedule:
    """Edges in the order to sweep them in one direction, each with the loop in whose sweeps it takes part."""

    def __init__(self, model: Model, forward: bool) -> None:
        self.forward = forward
        edges = [model.points[key].edges[way] for key, way in model.order.links]
        self.edges = [edge for edge in (edges if forward else reversed(edges)) if edge.guard is not False]
        loop_of = model.order.loop_of
        self.loops = [loop_of[edge.target] if forward else -loop_of[edge.source] for edge in self.edges]
        # The positions of the edges to take again when a point's set grows.
        self.fed_by: defaultdict[str, list[int]] = defaultdict(list)
        for position, edge in enumerate(self.edges):
            self.fed_by[edge.source if forward else edge.target].append(position)

    def edges_fed_by(self, point: str) -> list[Edge]:
        return [self.edges[position] for position in self.fed_by.get(point, ())]


class Growth:
    """A set for each point, with what it was at each moment. A state's rank is the moment it came in."""

    def __init__(self, space: Space, seeds: Mapping[str, Set], keeps_history: bool = True) -> None:
        self.space = space
        self.sets: Sets = {point: states for point, states in seeds.items() if states != space.none}
        self.history = {point: [(0, states)] for point, states in self.sets.items()}
        self._keeps_history = keeps_history
        self.moment = 0

    def add(self, point: str, states: Set) -> bool:
        old = self.sets.get(point)
        if old is states:
            return False
        new = states if old is None else old | states
        if new == (self.space.none if old is None else old):
            return False
        self.sets[point] = new
        self.moment += 1
        if self._keeps_history:
            self.history.setdefault(point, []).append((self.moment, new))
        return True

    def holds(self, point: str, state: State) -> bool:
        return point in self.sets and self.space.contains(self.sets[point], state)

    def rank(self, point: str, state: State) -> int | None:
        history = self.history.get(point, ())
        index = bisect_left(history, True, key=lambda layer: self.space.contains(layer[1], state))
        return history[index][0] if index < len(history) else None

    def spread(self, schedule: Schedule, move: Callable[[Set, Edge], Set], clock: Clock) -> Iterator[str]:
        """Yields each point whose set has just grown."""
        edges, loops, fed_by, sets, full = (
            schedule.edges,
            schedule.loops,
            schedule.fed_by,
            self.sets,
            self.space.all,
        )
        waiting = {position for point in sets for position in fed_by.get(point, ())}
        heap = sorted((loops[position], 0, position) for position in waiting)
        while heap:
            loop, sweep, position = heappop(heap)
            waiting.remove(position)
            edge = edges[position]
            source, point = (edge.source, edge.target) if schedule.forward else (edge.target, edge.source)
            if point in sets and sets[point] == full:
                continue
            if edge.guard_mask or sweep or not position & 31:
                clock.tick()
            if self.add(point, move(sets[source], edge)):
                for fed in fed_by.get(point, ()):
                    if fed not in waiting:
                        waiting.add(fed)
                        heappush(
                            heap, (loops[fed], sweep + (fed <= position) if loops[fed] == loop else 0, fed)
                        )
                yield point

    def settle(self, schedule: Schedule, move: Callable[[Set, Edge], Set], clock: Clock) -> "Growth":
        for _ in self.spread(schedule, move, clock):
            pass
        return self
