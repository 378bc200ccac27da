"""One station as a point of the model: its ops on slots, its guarded edges and its questions."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from storyproof.expressions.tree import TRUE, Constant, Expr, Ref, substituted
from storyproof.narrative.analysis import net_ops, only_counts, usage_of_tests
from storyproof.narrative.program import ACHIEVED, ENDING, VARIABLE, Add, Op, Program
from storyproof.prover.computed import Compute
from storyproof.prover.domains import Domain
from storyproof.prover.logic import (
    RELATION,
    Formula,
    Latch,
    encoded,
    every,
    is_set,
    junction,
    latching,
    mask_of,
    negated,
    relation_flag,
    tester,
    within,
)
from storyproof.prover.model import Edge, Model, Point, Question, SlotOp, Step
from storyproof.prover.order import Order
from storyproof.prover.slot_plan import BEGUN, DEPTH
from storyproof.prover.slots import Change, Layout, Put, Shift, Slot
from storyproof.prover.stations import TRIPPED, Arc, Station

_TRIPPED_POINT = Point((), questions=((Question("trip"), True, tester(True)),))


class Basis(NamedTuple):
    """All that a point depends on, besides its own station."""

    domains: Mapping[Ref, Domain]
    achievements: tuple[tuple[str, Expr], ...]
    risky: frozenset[str]


class _Compiled(NamedTuple):
    ops: tuple[SlotOp, ...] = ()
    changes: tuple[Change, ...] = ()
    mask: int = 0

    def then(self, other: "_Compiled") -> "_Compiled":
        return _Compiled(self.ops + other.ops, self.changes + other.changes, self.mask | other.mask)


_NOTHING = _Compiled()


def latch_of(question: Question) -> Ref:
    return Ref("asked", question.subject, f"{question.kind} {question.part}")


def questions_of(key: str, station: Station) -> list[Question]:
    """An arc or a line with no test needs no question of its own: entering the station answers for it."""
    questions = [Question("enter", key)]
    questions += [
        Question("line", key, index) for index, test in enumerate(station.lines) if test is not TRUE
    ]
    questions += [Question("probe", key, index) for index in range(len(station.probes))]
    questions += [Question("way", key, index) for index, arc in enumerate(station.arcs) if arc.is_asked]
    return [*questions, Question("dead_end", key)] if station.role == "choice" else questions


class PointMaker:
    def __init__(self, basis: Basis) -> None:
        self.basis = basis
        self._layout = Layout(basis.domains)
        self._slots, self._risky = self._layout.slots, basis.risky
        self._has_relations = any(ref.scope == RELATION for ref in self._slots)
        self._points: dict[str, tuple[Station, Point]] = {}
        self._changes: dict[SlotOp, Change] = {}
        self._checks: dict[str | None, _Compiled] = {}
        self._needs: dict[int, int] = {}

    def model(self, program: Program, stations: Mapping[str, Station], order: Order) -> Model:
        self._program = program
        for key, station in stations.items():
            if key not in self._points or self._points[key][0] is not station:
                self._points[key] = station, self._point(key, station)
        points = {key: self._points[key][1] for key in stations} | {TRIPPED: _TRIPPED_POINT}
        state = 0
        for ref, slot in self._slots.items():
            initial = program.variables[ref.name].initial if ref.scope == VARIABLE else 0
            state |= slot.bits_for(
                slot.domain.number(ref.part in initial if isinstance(initial, tuple) else initial)
            )
        for op in points[program.start].ops:
            # A new game checks no achievement. Where it starts by passing through, BEGUN sees to that.
            if not (isinstance(op, Latch) and op.slot.ref.scope == ACHIEVED):
                state = op.change()(state)
        latched = {
            Question("achievement", name): self._slots[Ref(ACHIEVED, name)].mask
            for name, _ in self.basis.achievements
        }
        for key in self._risky:
            latched |= {
                question: self._slots[latch_of(question)].mask
                for question in questions_of(key, stations[key])
            }
        start = Step(program.start, state)
        return Model(
            program, stations, self._layout, points, order, start, latched, dict(self._needs), self._risky
        )

    def _point(self, key: str, station: Station) -> Point:
        layout, ending = self._layout, station.ending
        guards = [True if arc.test is TRUE else encoded(arc.test, layout) for arc in station.arcs]
        if station.is_ordered and len(guards) > 1:
            guards = [every(guard, *map(negated, guards[:way])) for way, guard in enumerate(guards)]

        def asks(question: Question) -> Formula:
            match question.kind:
                case "way":
                    return guards[question.part]
                case "dead_end":
                    own = (
                        guard
                        for guard, arc in zip(guards, station.arcs, strict=True)
                        if arc.role not in ("host", "restart")
                    )
                    return negated(junction(False, own))
                case "line":
                    return encoded(station.lines[question.part], layout, ending)
                case "probe":
                    return encoded(station.probes[question.part].test, layout, ending)
            return True

        asked = [(question, asks(question)) for question in questions_of(key, station)]
        own = self._compiled(self._slot_ops(station.ops))
        if station.ends_step and self.basis.achievements:
            own = own.then(self._achievement_checks(ending))
        if self._has_relations:
            tests = (
                *station.lines,
                *(arc.test for arc in station.arcs),
                *(probe.test for probe in station.probes),
            )
            own = own.then(self._compiled(self._relations(tests, ending)))
        if key in self._risky:
            own = own.then(
                self._compiled(Latch(self._slots[latch_of(question)], when) for question, when in asked)
            )
            asked = []
        questions = tuple([(question, when, tester(when)) for question, when in asked])
        edges = self._edges(key, station, guards)
        return Point(
            edges, *own, questions, ending, station.role == "choice", station.ends_step, station.weights
        )

    def _edges(self, key: str, station: Station, guards: list[Formula]) -> tuple[Edge, ...]:
        slots, is_risky = self._slots, key in self._risky
        counts = is_risky and any(arc.counts for arc in station.arcs)
        has_room = within(slots[DEPTH], [(0, slots[DEPTH].domain.top - 1)]) if counts else True

        def edge(way: int, arc: Arc, guard: Formula, ops: list[SlotOp]) -> Edge:
            kept, changes, mask = self._compiled(ops) if ops else _NOTHING
            test = None if guard is True else tester(guard)
            return Edge(key, way, arc.target, arc, guard, test, kept, changes, mask_of(guard), mask)

        edges = []
        for way, (arc, guard) in enumerate(zip(station.arcs, guards, strict=True)):
            ops = self._slot_ops(arc.ops)
            if arc.action is not None and arc.role != "host" and BEGUN in slots:
                ops.append(Put(slots[BEGUN], 1))
            if is_risky and arc.target not in self._risky:
                ops.append(Put(slots[DEPTH], 0))
            elif counts:
                ops.append(Shift(slots[DEPTH], 1))
            edges.append(edge(way, arc, every(guard, has_room) if counts else guard, ops))
        if counts:
            edges.append(edge(len(edges), Arc(TRIPPED), negated(has_room), []))
        return tuple(edges)

    def _slot_ops(self, ops: tuple[Op, ...]) -> list[SlotOp]:
        """A counter that nothing reads has no slot."""
        if not ops or (only_counts(ops) and ops[0].ref not in self._slots):
            return []
        simple: list[SlotOp] = []
        computed: list[tuple[Slot, Expr]] = []
        for op in net_ops(ops, self._program):
            if (slot := self._slots.get(op.ref)) is None:
                continue
            if isinstance(op, Add):
                simple.append(Shift(slot, op.amount))
            elif isinstance(op.value, Constant) and isinstance(op.value.value, int | str):
                simple.append(Put(slot, slot.domain.number(op.value.value)))
            else:
                computed.append((slot, op.value))
        # The computed ones come first, because they read the values from before the list.
        return [self._compute(computed, None), *simple] if computed else simple

    def _relations(self, tests: Iterable[Expr], ending: str | None) -> list[SlotOp]:
        """Guards see only ranges of codes, so any other test is first worked out into a flag."""
        relations = dict.fromkeys(usage_of_tests(tests).relations)
        return [self._compute([(self._slots[relation_flag(test)], test)], ending) for test in relations]

    def _compute(self, assignments: list[tuple[Slot, Expr]], ending: str | None) -> Compute:
        known = {ENDING: Constant(ending)}
        return Compute(tuple((slot, substituted(expr, known)) for slot, expr in assignments), self._layout)

    def _achievement_checks(self, ending: str | None) -> _Compiled:
        if ending not in self._checks:
            begun = is_set(self._slots[BEGUN]) if BEGUN in self._slots else True
            ops: list[SlotOp] = []
            for name, test in self.basis.achievements:
                when = every(begun, encoded(test, self._layout, ending))
                ops += [*self._relations([test], ending), Latch(self._slots[Ref(ACHIEVED, name)], when)]
            checks, latches = self._compiled(ops), tuple(op for op in ops if isinstance(op, Latch))
            is_plain = checks.ops and len(latches) == len(ops)
            self._checks[ending] = checks._replace(changes=(latching(latches),)) if is_plain else checks
        return self._checks[ending]

    def _compiled(self, ops: Iterable[SlotOp]) -> _Compiled:
        kept, mask = tuple([op for op in ops if not isinstance(op, Latch) or op.when is not False]), 0
        if not kept:
            return _NOTHING
        for op in kept:
            mask |= op.mask
            if op not in self._changes:
                self._changes[op] = op.change()
                self._note_needs(op)
        return _Compiled(kept, tuple([self._changes[op] for op in kept]), mask)

    def _note_needs(self, op: SlotOp) -> None:
        if isinstance(op, Latch):
            self._needs[op.mask] = self._needs.get(op.mask, 0) | mask_of(op.when)
        elif isinstance(op, Compute):
            for slot, expr in op.assignments:
                self._needs[slot.mask] = self._needs.get(slot.mask, 0) | op.operands(expr)
