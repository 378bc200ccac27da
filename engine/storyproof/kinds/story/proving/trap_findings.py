"""Findings that come with a route: dead ends, soft locks, the settle guard and divisions by zero."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from storyproof.base.limits import MAX_CALL_DEPTH
from storyproof.base.wording import listed
from storyproof.expressions.tokens import spell_value
from storyproof.expressions.tree import Constant
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.proving.routes import playthrough_to, playthrough_to_stuck
from storyproof.kinds.story.proving.verdicts import Verdicts
from storyproof.kinds.story.proving.wording import Wording, proved
from storyproof.kinds.story.schema import NODES
from storyproof.kinds.story.syntax import DIALECT
from storyproof.model.content import Content
from storyproof.model.editor_state import Trap, is_intended
from storyproof.model.findings import Finding
from storyproof.narrative.program import ROLLED, VARIABLE, Return, Set, node_of
from storyproof.prover.fixpoint import Clock
from storyproof.prover.logic import RELATION, mask_of
from storyproof.prover.model import Edge, Question, Step
from storyproof.prover.short_routes import ShortRoutes
from storyproof.prover.solver import Solver
from storyproof.prover.stations import block_of
from storyproof.runtime.playthrough import playthrough_json
from storyproof.validation.traps import with_mark

# Past this many, a story is locked all over, and the rest share one finding.
_MOST_TRAPS = 40
_STUCK = (
    "A player can be stuck here for good: the dice can trip the settle guard on every choice, "
    "and a refused choice rolls the same again."
)


class TrapRoutes:
    """Keeps what it had to search for, so that wording a report again costs no search."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self.short = ShortRoutes(solver)
        self._routes: dict[Step, dict[str, Any]] = {}
        self._stuck_routes: dict[str, dict[str, Any]] = {}
        self._no_returns: dict[Step, tuple[Step, bool]] = {}

    def route(self, content: Content, step: Step) -> dict[str, Any]:
        if step not in self._routes:
            self._routes[step] = playthrough_json(playthrough_to(content, self._solver.model, step))
        return self._routes[step]

    def stuck_route(self, content: Content, key: str) -> dict[str, Any]:
        if key not in self._stuck_routes:
            step, draws = self._solver.yes[Question("stuck", key)], self._solver.fatal_draws[key]
            self._stuck_routes[key] = playthrough_json(
                playthrough_to_stuck(content, self._solver.model, step, draws)
            )
        return self._stuck_routes[key]

    def no_return(self, step: Step) -> tuple[Step, bool]:
        if step not in self._no_returns:
            self._no_returns[step] = self._solver.locks.no_return(step)
        return self._no_returns[step]


class TrapWording(Wording):
    def __init__(self, content: Content, solver: Solver, verdicts: Verdicts, routes: TrapRoutes) -> None:
        super().__init__(content, solver, verdicts)
        self._routes = routes

    def findings(self, clock: Clock | None) -> Iterator[Finding]:
        yes, verdicts, shortened = self._solver.yes, self._verdicts, self._routes.short.to_trap
        if tripped := yes.get(Question("trip")):
            assert tripped.edge
            guard = self._model.program.settle_guard
            message = f"A player can be sent through {guard:,} nodes in a row with no choice."
            if tripped.edge.arc.path:
                message = f"Calls can be nested more than {MAX_CALL_DEPTH} deep here."
            yield proved(
                "settle_guard_tripped",
                NODES.place(node_of(tripped.edge.source)),
                f"{message} The engine refuses that step.",
                route=self._routes.route(self._content, tripped),
            )
        for place, question in verdicts.divisions.items():
            step = self._routes.short.to_answer(question, clock)
            message = f"This can divide by zero{self._example(step, question)}, which gives 0."
            yield proved("division_by_zero", place, message, route=self._routes.route(self._content, step))
        for key in verdicts.dead_ends:
            step = shortened(yes[Question("dead_end", key)])
            message = f"A player can stand here with no choice to take{self._example(step)}."
            if step.edge and isinstance(self._blocks[block_of(step.edge.source)].exit, Return):
                message = "A player can come to this return with no call to go back to."
            yield with_mark(self._content, self._trap("dead_end", step, message), "dead_end", [node_of(key)])
        for key in verdicts.stuck:
            route = self._routes.stuck_route(self._content, key)
            finding = proved("soft_lock", self._place(key), _STUCK, route=route)
            yield with_mark(self._content, finding, "soft_lock", [node_of(key)])
        groups: dict[object, list[Step]] = {}
        locks = [yes[Question("soft_lock", key)] for key in verdicts.locks if key not in verdicts.dead_ends]
        loop_of = self._model.order.loop_of
        by_loop: dict[int, object] = {}
        for step in sorted(locks, key=lambda step: self._model.order.place[step.point]):
            # One loop is one trap, and so is all that follows one point of no return.
            if loop_of[step.point] not in by_loop:
                by_loop[loop_of[step.point]] = (
                    self._routes.no_return(shortened(step))[0].edge
                    if len(by_loop) < _MOST_TRAPS
                    else "the rest"
                )
            # Marked nodes are kept apart, so that a mark never hides a lock that came later.
            is_marked = is_intended(self._content, node_of(step.point), "soft_lock")
            groups.setdefault((by_loop[loop_of[step.point]], is_marked), []).append(step)
        for first, *others in groups.values():
            nodes = list(dict.fromkeys(node_of(step.point) for step in (first, *others)))
            also = f" The same holds at {self._titles(nodes[1:])}." if nodes[1:] else ""
            finding = self._trap(
                "soft_lock", shortened(first), "A player can be here with no ending left in reach."
            )
            yield with_mark(
                self._content, replace(finding, message=finding.message + also), "soft_lock", nodes
            )

    def _trap(self, code: Trap, step: Step, message: str) -> Finding:
        fatal, is_first = self._routes.no_return(step)
        cause = self._verdicts.place_of(fatal.edge) if fatal.edge else None
        if fatal.edge and cause:
            hedge, where = "" if is_first else ", at the latest,", describe_place(self._content, cause)
            if self._model.points[fatal.edge.source].weights:
                where = self._roll(fatal.edge, where)
            message += f" The point of no return{hedge} is {where}."
        else:
            message += " No ending is in reach from the very start."
        return proved(
            code,
            self._place(step.point),
            message,
            route=self._routes.route(self._content, step),
            cause=cause,
        )

    def _roll(self, edge: Edge, where: str) -> str:
        faces = [op.value for op in edge.arc.ops if isinstance(op, Set) and op.ref.scope == ROLLED]
        if faces and isinstance(face := faces[0], Constant):
            return f"a roll of {face.value} at {where}"
        if node_of(edge.source) == node_of(edge.target):
            return f"the pick of {where}"
        return f"the roll at {self._titles([edge.source])} that leads to {self._titles([edge.target])}"

    def _example(self, step: Step, question: Question | None = None) -> str:
        """The values that decide the question, or else the ways out."""
        mask = mask_of(self._solver.asked.get(question, True)) if question else 0
        for edge in () if question else self._model.points[step.point].edges:
            mask |= mask_of(edge.guard)
        values = []
        for slot in self._model.layout.within(self._with_operands(mask)):
            domain, (scope, name, member) = slot.domain, slot.ref
            if scope == VARIABLE and (domain.is_fuzzy or domain.is_exact(slot.code(step.state))):
                value, name = domain.scalar(slot.value(step.state)), DIALECT.spell(f"{scope}.{name}")
                held = f"{spell_value(member)} is {'in' if value else 'not in'} {name}"
                values.append(held if member else f"{name} is {spell_value(value)}")
        return f", as when {listed(values, 'and', most=5)}" if values else ""

    def _with_operands(self, mask: int) -> int:
        """A test of more than a constant is a flag to the prover, and its operands say more to a writer."""
        for slot in self._model.layout.within(mask):
            mask |= self._model.needs.get(slot.mask, 0) if slot.ref.scope == RELATION else 0
        return mask
