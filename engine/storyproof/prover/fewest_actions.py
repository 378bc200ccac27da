"""The route to a goal that takes the fewest actions."""

from bisect import bisect_left

from storyproof.prover.fixpoint import Clock, Growth
from storyproof.prover.model import Edge, Step
from storyproof.prover.search import Goal, Search


def fewest_actions(search: Search, goal: Goal, clock: Clock) -> Step | None:
    """None if it cannot be told. A slice only makes a goal look nearer, so a real match is the least."""
    model, mask = search.model, search.model.closed(goal.mask)
    while True:
        growth = Growth(search.space, goal.sets)
        ends = _spread_by_actions(search, growth, mask, clock)
        if not growth.holds(model.start.point, model.start.state):
            return None

        def fits(rank: int, edge: Edge, lower: int, ends: list[int] = ends) -> bool:
            return bisect_left(ends, lower) + edge.is_action <= bisect_left(ends, rank)

        found, blame = search.follow([model.start], growth, mask, clock, fits)
        if found or not blame:
            return found
        mask = model.closed(mask | blame)


def _spread_by_actions(search: Search, growth: Growth, mask: int, clock: Clock) -> list[int]:
    """Gives, for each number of actions, the last moment that added states so far from the goal."""
    move, into, start = search.mover(mask), search.schedule.edges_fed_by, search.model.start
    grown, ends = list(growth.sets), []
    while grown:
        for point in grown:
            clock.tick()
            grown += [
                edge.source
                for edge in into(point)
                if not edge.is_action and growth.add(edge.source, move(growth.sets[point], edge))
            ]
        ends.append(growth.moment)
        if growth.holds(start.point, start.state):
            break
        further = [
            (edge.source, move(growth.sets[point], edge))
            for point in dict.fromkeys(grown)
            for edge in into(point)
            if edge.is_action
        ]
        grown = [point for point, states in further if growth.add(point, states)]
    return ends
