"""States that a player has really been in, and the questions that they answer."""

import random
from collections import defaultdict
from collections.abc import Iterable

from storyproof.prover.fixpoint import Clock
from storyproof.prover.model import Edge, Model, Question, Step

_KEPT_AT_A_POINT = 24
_REVISITS = 200
_LINGERING = 3
# A search for one answer costs about as much as this many random moves.
_MOVES_AN_ANSWER = 120


class RandomPlay:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.yes: dict[Question, Step] = {}
        self.at: defaultdict[str, list[Step]] = defaultdict(list)
        # The last steps of walks that came to no ending.
        self.stranded: list[Step] = []
        self._open = {
            key: [question for question in point.questions if question[1] is not False]
            for key, point in model.points.items()
        }
        self._open_flags = sum(model.latched.values())
        self._taken: set[Edge] = set()
        self._visits = 0
        self._random = random.Random(1)
        self.visit(model.start)

    def visit(self, step: Step) -> None:
        here, state = self.at[step.point], step.state
        self._visits += 1
        if len(here) < _KEPT_AT_A_POINT:
            here.append(step)
        else:
            here[self._visits % _KEPT_AT_A_POINT] = step
        if asked := self._open[step.point]:
            answered = [entry for entry in asked if entry[2](state)]
            for entry in answered:
                self.yes[entry[0]] = step
                asked.remove(entry)
        if state & self._open_flags and self.model.points[step.point].is_stop:
            for question, flag in self.model.latched.items():
                if state & flag & self._open_flags:
                    self.yes[question] = step
            self._open_flags &= ~state

    def walk(self, step: Step, lingers: bool = False) -> int:
        """Plays on at random, with a taste for ways not yet taken. Gives the number of moves.

        A walk that `lingers` takes back a choice that ends the game, so that numbers have time to grow.
        """
        model, taken, chance = self.model, self._taken, self._random.random
        seen, moves, last_choice = {step.point}, 0, None
        while moves - len(seen) < _REVISITS * (_LINGERING if lingers else 1):
            if not (edges := model.open_edges(step)):
                if last_choice is None:
                    break
                edges = model.open_edges(step := last_choice)
            if lingers and len(edges) > 1 and model.points[step.point].is_choice:
                last_choice = step
            edges = [edge for edge in edges if edge not in taken] or edges
            edge = edges[int(chance() * len(edges))]
            taken.add(edge)
            self.visit(step := model.take(step, edge))
            seen.add(step.point)
            moves += 1
        if model.points[step.point].is_choice and len(self.stranded) < 1000:
            self.stranded.append(step)
        return moves

    def explore(self, clock: Clock, patience: int = 3000, lingers: bool = False) -> None:
        """Walks from the start for as long as that is cheaper than searching."""
        credit, walks = patience, 0
        while credit > 0 and (self._open_flags or any(self._open.values())):
            clock.tick()
            before = len(self.yes)
            walks += 1
            credit -= self.walk(self.model.start, lingers and walks % 2 == 1) + 10
            credit = min(credit + _MOVES_AN_ANSWER * (len(self.yes) - before), patience)

    def retrace(self, old_steps: Iterable[Step], old: Model) -> None:
        """Follows the routes of an earlier version of the story, as far as each still goes."""
        model, points = self.model, self.model.points
        is_same_start = old.layout is model.layout and (old.start.point, old.start.state) == (
            model.start.point,
            model.start.state,
        )
        now: dict[Step, Step | None] = {}
        for last in old_steps:
            trail, step = [], last
            while step not in now and step.parent:
                trail.append(step)
                step = step.parent
            parent = now.setdefault(step, step if is_same_start else model.start)
            for step in reversed(trail):
                assert step.edge
                is_same = parent is step.parent and points.get(step.point) is old.points[step.point]
                if not (parent and is_same and points[parent.point] is old.points[parent.point]):
                    parent = now[step] = parent and self._again(parent, step.edge)
                else:
                    parent = now[step] = step
                if parent:
                    self.visit(parent)

    def _again(self, step: Step, old: Edge) -> Step | None:
        """The same way out if it is open, or else another to the same node."""
        found = None
        for edge in self.model.points[step.point].edges:
            if (
                edge.target == old.target
                and (found is None or edge.way == old.way)
                and (edge.test is None or edge.test(step.state))
            ):
                found = edge
        return self.model.take(step, found) if found else None
