"""Can a goal be reached? Search backward over few slots, and add more where a real gate is in the way."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass

from storyproof.prover.fixpoint import Clock, Growth, Schedule, Sets
from storyproof.prover.logic import conjuncts, mask_of, tester
from storyproof.prover.model import Edge, Model, Step
from storyproof.prover.random_play import RandomPlay
from storyproof.prover.state_sets import Set, Space

_MOST_WRONG_TURNS = 40
_WORTH_PLAYING_ON = 30


class Unbounded(Exception):
    """The answer depends on how far past its window a number goes. The argument is the slice."""


@dataclass(frozen=True)
class Goal:
    sets: Mapping[str, Set]
    # The slots that the sets depend on.
    mask: int


@dataclass(frozen=True)
class Proof:
    """The sets hold the goal and all that leads into them, and do not hold the start."""

    sets: Sets
    mask: int


class Search:
    def __init__(self, model: Model, space: Space, played: RandomPlay) -> None:
        self.model, self.space, self.played = model, space, played
        self.schedule = Schedule(model, forward=False)
        self.proofs: dict[Hashable, Proof] = {}
        self.found: list[Step] = []
        self._old_proofs: dict[Hashable, Proof] = {}
        self._changed: list[Edge] = []

    def inherit(self, proofs: dict[Hashable, Proof], old: Model) -> None:
        """Proofs about an earlier version hold on if the edges that changed do not break them."""
        changed = [key for key, point in self.model.points.items() if old.points.get(key) is not point]
        self._old_proofs = proofs
        self._changed = [
            edge
            for key in changed
            for edge in (*self.model.points[key].edges, *self.schedule.edges_fed_by(key))
        ]

    def mover(self, mask: int, surely: bool = False) -> Callable[[Set, Edge], Set]:
        before, points = self.space.before, self.model.points

        def move(states: Set, edge: Edge) -> Set:
            target = points[edge.target]
            if (edge.guard_mask | edge.ops_mask | target.ops_mask) & mask or edge.guard is False:
                return before(states, edge, target, mask, surely)
            return states

        return move

    def ask(self, name: Hashable, goal: Goal, clock: Clock) -> Step | None:
        """A step in the goal, or None if there never is one. Raises `OutOfTime` or `Unbounded`."""
        proof = self.proofs.get(name) or self._old_proofs.get(name)
        if proof and self._still_proves(proof, goal):
            self.proofs[name] = proof
            return None
        mask, surely = self.model.closed(goal.mask), False
        while True:
            growth = Growth(self.space, goal.sets)
            met = self._meet(growth, mask, surely, clock)
            if not met and surely:
                raise Unbounded(mask)
            if not met:
                self.proofs[name] = Proof(growth.sets, mask)
                return None
            found, blame = self.follow(met, growth, mask, clock)
            if found:
                self._keep(found, met)
                return found
            if not blame and surely:
                raise Unbounded(mask)
            mask, surely = self.model.closed(mask | blame), not blame

    def _still_proves(self, proof: Proof, goal: Goal) -> bool:
        sets, none, start = proof.sets, self.space.none, self.model.start

        def covers(point: str, states: Set) -> bool:
            return states & ~sets.get(point, none) == none

        move = self.mover(proof.mask)
        return (
            self.model.closed(proof.mask) == proof.mask
            and not self.space.contains(sets.get(start.point, none), start.state)
            and all(covers(point, states) for point, states in goal.sets.items())
            and all(
                covers(edge.source, move(sets[edge.target], edge))
                for edge in self._changed
                if edge.target in sets
            )
        )

    def _meet(self, growth: Growth, mask: int, surely: bool, clock: Clock) -> list[Step]:
        """Grows the sets until they hold a played step."""
        start, contains, tries = self.model.start, self.space.contains, dict[Set, int]()

        def met_at(point: str) -> list[Step]:
            states = growth.sets[point]
            tried = tries[states] = tries.get(states, 0) + 1
            # A set that passes unchanged through many nodes is looked at less and less often.
            if tried > 4 and tried & tried - 1 and point != start.point:
                return []
            steps = [*self.played.at.get(point, ()), *([start] if point == start.point else [])]
            inside = {masked for masked in {step.state & mask for step in steps} if contains(states, masked)}
            return [step for step in steps if step.state & mask in inside] if inside else []

        for points in (list(growth.sets), growth.spread(self.schedule, self.mover(mask, surely), clock)):
            for point in points:
                if met := met_at(point):
                    return met
        return []

    def follow(
        self,
        steps: Iterable[Step],
        growth: Growth,
        mask: int,
        clock: Clock,
        fits: Callable[[int, Edge, int], bool] | None = None,
    ) -> tuple[Step | None, int]:
        """Plays down the ranks. Gives the step in the goal, or else the slots of a gate in the way."""
        model, blame, wrong_turns, seen = self.model, 0, 0, set()
        stack = [(growth.rank(step.point, step.state) or 0, step) for step in steps]
        while stack and wrong_turns < _MOST_WRONG_TURNS:
            rank, step = stack.pop()
            if rank == 0:
                return step, 0
            clock.tick()
            onward, blocked = [], 0
            for edge in model.points[step.point].edges:
                if edge.target not in growth.sets:
                    continue
                state = model.after(step.state, edge)
                lower = growth.rank(edge.target, state)
                if lower is None or lower >= rank or (fits and not fits(rank, edge, lower)):
                    continue
                if edge.test and not edge.test(step.state):
                    blocked = blocked or self._blocking_slots(edge, step, mask)
                elif (edge.target, state) not in seen:
                    seen.add((edge.target, state))
                    onward.append((lower, Step(edge.target, state, edge, step)))
            stack += sorted(onward, key=lambda pair: -pair[0])
            if not onward:
                blame, wrong_turns = blame or blocked, wrong_turns + 1
        return None, blame

    def _blocking_slots(self, edge: Edge, step: Step, mask: int) -> int:
        if not self.space.contains(self.space.guard(edge, mask), step.state):
            return 0
        return next(mask_of(part) & ~mask for part in conjuncts(edge.guard) if not tester(part)(step.state))

    def _keep(self, found: Step, met: list[Step]) -> None:
        self.found.append(found)
        known, fresh = set(met), [found]
        while fresh[-1] not in known and fresh[-1].parent:
            fresh.append(fresh[-1].parent)
        for step in reversed(fresh):
            self.played.visit(step)
        # A long way round usually set something rare, which later questions may want too.
        if len(fresh) > _WORTH_PLAYING_ON:
            self.played.walk(found)
