"""Soft locks: states at a choice from which no ending is in reach."""

from collections.abc import Callable, Collection

from storyproof.prover.fixpoint import Clock, Growth, Sets
from storyproof.prover.forward import Forward
from storyproof.prover.model import Edge, Step
from storyproof.prover.search import Goal, Search
from storyproof.prover.slots import Shift, Slot
from storyproof.prover.state_sets import Set

_MOST_STATES = 3000


class Locks:
    def __init__(self, search: Search) -> None:
        self._search, self._model, self._space = search, search.model, search.space
        # The bits of a state that decide where a player may go from it.
        self.matters = sum(slot.all_bits for slot in self._model.layout.within(self._model.gate_mask()))
        # The slots that the sets depend on. Arithmetic on any other is never worked out.
        self._followed = 0
        self._doomed: set[tuple[str, int]] = set()
        # The states that may, and that surely can, still end. They differ only beyond a number's window.
        self._may: Sets | None = None
        self._surely: Sets | None = None

    def work_out(self, clock: Clock, among: Forward | None = None) -> None:
        """`among` may give all the states that can be reached, to leave the rest out."""
        if self._surely is not None:
            return
        space, model = self._space, self._model
        self._followed = among.mask if among else model.gate_mask()
        endings = {key: space.all for key, point in model.points.items() if point.ending is not None}

        def mover(surely: bool) -> Callable[[Set, Edge], Set]:
            move = self._mover(surely)
            if among is None:
                return move
            return lambda states, edge: move(states, edge) & among.growth.sets.get(edge.source, space.none)

        may = surely = self._settled(endings, mover(False), clock)
        if fuzzy := [slot for slot in model.layout.within(self.matters) if slot.domain.is_fuzzy]:
            surely, before = self._settled(endings, mover(True), clock), None
            while surely not in (may, before):
                before = surely
                for slot in fuzzy:
                    for sign in (1,) * slot.domain.cut_below + (-1,) * slot.domain.cut_above:
                        surely = self._settled(
                            self._with_returns(surely, slot, sign, clock), mover(True), clock
                        )
        self._may, self._surely = may, surely

    def _mover(self, surely: bool) -> Callable[[Set, Edge], Set]:
        """A conversation must be able to end without the host game's starting another."""
        move, none = self._search.mover(self._followed, surely), self._space.none
        if not self._model.program.entries:
            return move
        return lambda states, edge: none if edge.arc.role == "restart" else move(states, edge)

    def _settled(self, seeds: Sets, move: Callable[[Set, Edge], Set], clock: Clock) -> Sets:
        return Growth(self._space, seeds, keeps_history=False).settle(self._search.schedule, move, clock).sets

    def _with_returns(self, safe: Sets, slot: Slot, sign: int, clock: Clock) -> Sets:
        """Adds the states beyond a cut end from which the number can be brought back, a little at a time."""
        space, points, move = self._space, self._model.points, self._mover(surely=True)
        end = 0 if sign > 0 else slot.domain.top
        beyond = space.codes(slot, end, end)
        touches = {
            edge: [op for op in edge.ops + points[edge.target].ops if op.mask & slot.mask]
            for edge in self._search.schedule.edges
        }
        returning = [
            edge
            for edge, ops in touches.items()
            if ops and all(isinstance(op, Shift) and op.amount * sign > 0 for op in ops)
        ]
        hoped = {key: safe.get(key, space.none) | beyond for key in points}
        while True:
            growth = Growth(space, safe, keeps_history=False)
            for edge in returning:
                growth.add(edge.source, beyond & move(hoped.get(edge.target, space.none), edge))
            kept = self._settled(
                growth.sets,
                lambda states, edge: space.none if touches[edge] else beyond & move(states, edge),
                clock,
            )
            if kept == hoped:
                return kept
            hoped = kept

    def goal(self, points: Collection[str], certain: bool) -> Goal:
        """The states at these points that are locked for certain, or that may be."""
        safe, space = self._may if certain else self._surely, self._space
        assert safe is not None
        sets = {key: ~safe.get(key, space.none) for key in points if safe.get(key, space.none) != space.all}
        mask = 0
        for states in set(sets.values()):
            mask |= space.support(states)
        return Goal(sets, mask)

    def can_end(self, step: Step) -> bool | None:
        """None if that is not known."""
        if self._may is not None and self._surely is not None:
            for safe, answer in ((self._surely, True), (self._may, False)):
                if self._space.contains(safe.get(step.point, self._space.none), step.state) == answer:
                    return answer
        return self._try_everything(step)

    def _try_everything(self, step: Step) -> bool | None:
        model, seen, todo = self._model, {(step.point, step.state & self.matters)}, [step]
        while todo:
            step = todo.pop()
            if model.points[step.point].ending is not None:
                return True
            if len(seen) > _MOST_STATES:
                return None
            for edge in model.open_edges(step):
                if edge.arc.role == "restart":
                    continue
                after = model.take(step, edge)
                if (key := (after.point, after.state & self.matters)) not in seen and key not in self._doomed:
                    seen.add(key)
                    todo.append(after)
        self._doomed |= seen
        return False

    def no_return(self, locked: Step) -> tuple[Step, bool]:
        """The first step on the way with no ending in reach, and whether it is surely the first."""
        path = locked.path()
        low, high, is_sure = -1, len(path) - 1, True
        while high - low > 1:
            middle = (low + high) // 2
            if (answer := self.can_end(path[middle])) is False:
                high = middle
            else:
                low, is_sure = middle, answer is True
        return path[high], is_sure
