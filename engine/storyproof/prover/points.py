"""One block as a point of the model: its ops on slots, its guarded edges and its questions."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, assert_never

from storyproof.expressions.tree import TRUE, Constant, Expr, Ref, substituted
from storyproof.narrative.analysis import net_ops, only_counts, usage_of_tests
from storyproof.narrative.program import (
    ACHIEVED,
    ENDING,
    SETTLE_GUARD,
    VARIABLE,
    Add,
    Block,
    Branch,
    Choose,
    End,
    Exit,
    Op,
    Program,
    Random,
    tests_in,
)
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
from storyproof.prover.model import TRIPPED, Edge, Model, Point, Question, SlotOp, Step
from storyproof.prover.order import Order
from storyproof.prover.slot_plan import BEGUN, DEPTH
from storyproof.prover.slots import Change, Layout, Put, Shift, Slot

# The index of the line that stands for a probe.
PROBE = -1
_TRIPPED_POINT = Point((), questions=((Question("trip"), True, tester(True)),))


class Probe(NamedTuple):
    """One more question: can this block be entered with this test true?"""

    block: str
    test: Expr


class Basis(NamedTuple):
    """All that a point depends on, besides its own block."""

    domains: Mapping[Ref, Domain]
    achievements: tuple[tuple[str, Expr], ...]
    risky: frozenset[str]
    probe: Probe | None


class _Compiled(NamedTuple):
    ops: tuple[SlotOp, ...] = ()
    changes: tuple[Change, ...] = ()
    mask: int = 0

    def then(self, other: "_Compiled") -> "_Compiled":
        return _Compiled(self.ops + other.ops, self.changes + other.changes, self.mask | other.mask)


def latch_of(question: Question) -> Ref:
    return Ref("asked", question.subject, f"{question.kind} {question.part}")


def questions_of(key: str, block: Block, probe: Probe | None) -> list[Question]:
    """A link or a line with no test needs no question of its own: entering the block answers for it."""
    questions = [Question("enter", key)]
    questions += [
        Question("line", key, index) for index, line in enumerate(block.lines) if line.test is not TRUE
    ]
    questions += [Question("line", key, PROBE)] if probe and probe.block == key else []
    exit = block.exit
    if isinstance(exit, Choose):
        for way, choice in enumerate(exit.choices):
            # A choice that can be taken only once is still open on the first visit.
            if choice.gates and any(gate.role != "once" for gate in choice.gates):
                questions.append(Question("way", key, way))
        questions.append(Question("dead_end", key))
    elif isinstance(exit, Branch) and exit.tests:
        questions += [Question("way", key, way) for way in range(len(exit.links))]
    return questions


class PointMaker:
    def __init__(self, basis: Basis) -> None:
        self.basis = basis
        self._layout = Layout(basis.domains)
        self._slots, self._risky = self._layout.slots, basis.risky
        self._has_relations = any(ref.scope == RELATION for ref in self._slots)
        self._points: dict[str, tuple[Block, Point]] = {}
        self._changes: dict[SlotOp, Change] = {}
        self._checks: dict[str | None, _Compiled] = {}
        self._needs: dict[int, int] = {}

    def model(self, program: Program, blocks: Mapping[str, Block], order: Order) -> Model:
        self._program = program
        for key, block in blocks.items():
            if key not in self._points or self._points[key][0] is not block:
                self._points[key] = block, self._point(key, block)
        points = {key: self._points[key][1] for key in blocks} | {TRIPPED: _TRIPPED_POINT}
        state = 0
        for ref, slot in self._slots.items():
            initial = program.variables[ref.name].initial if ref.scope == VARIABLE else 0
            state |= slot.bits_for(slot.domain.number(initial))
        for op in points[program.start].ops:
            # A new game checks no achievement. Where it starts by passing through, BEGUN sees to that.
            if not (isinstance(op, Latch) and op.slot.ref.scope == ACHIEVED):
                state = op.change()(state)
        latched = {
            Question("achievement", name): self._slots[Ref(ACHIEVED, name)].mask
            for name, _ in self.basis.achievements
        }
        for key in self._risky:
            for question in questions_of(key, blocks[key], self.basis.probe):
                latched[question] = self._slots[latch_of(question)].mask
        start = Step(program.start, state)
        return Model(program, self._layout, points, order, start, latched, dict(self._needs), self._risky)

    def _point(self, key: str, block: Block) -> Point:
        exit, probe = block.exit, self.basis.probe
        ending, guards = exit.ending if isinstance(exit, End) else None, self._guards(exit)

        def asks(question: Question) -> Formula:
            if question.kind == "line":
                test = probe.test if probe and question.part == PROBE else block.lines[question.part].test
                return encoded(test, self._layout, ending)
            if question.kind == "dead_end":
                return negated(junction(False, guards))
            return guards[question.part] if question.kind == "way" else True

        asked = [(question, asks(question)) for question in questions_of(key, block, probe)]
        own = self._compiled(self._slot_ops(block.ops))
        if block.is_stop and self.basis.achievements:
            own = own.then(self._achievement_checks(ending))
        if self._has_relations:
            tests = [*tests_in(block), *([probe.test] if probe and probe.block == key else [])]
            own = own.then(self._compiled(self._relations(tests, ending)))
        if key in self._risky:
            own = own.then(
                self._compiled(Latch(self._slots[latch_of(question)], when) for question, when in asked)
            )
            asked = []
        questions = tuple([(question, when, tester(when)) for question, when in asked])
        weights = exit.weights if isinstance(exit, Random) else ()
        edges = self._edges(key, exit, guards, weights)
        return Point(edges, *own, questions, ending, isinstance(exit, Choose), weights)

    def _guards(self, exit: Exit) -> list[Formula]:
        """For each link, when it can be followed."""
        match exit:
            case Choose():
                return [
                    every(*[encoded(gate.test, self._layout) for gate in choice.gates])
                    if choice.gates
                    else True
                    for choice in exit.choices
                ]
            case Branch():
                cases = [*(encoded(test, self._layout) for test in exit.tests), True]
                return [every(case, *map(negated, cases[:way])) for way, case in enumerate(cases)]
            case Random() | End():
                return [True] * len(exit.links)
            case _:
                assert_never(exit)

    def _edges(
        self, key: str, exit: Exit, guards: list[Formula], weights: tuple[int, ...]
    ) -> tuple[Edge, ...]:
        slots, is_risky = self._slots, key in self._risky
        has_room = within(slots[DEPTH], [(0, SETTLE_GUARD - 2)]) if is_risky else True

        def edge(way: int, target: str, action: str | None, guard: Formula, ops: list[SlotOp]) -> Edge:
            kept, changes, mask = self._compiled(ops) if ops else _Compiled()
            test = None if guard is True else tester(guard)
            return Edge(key, way, target, action, weights, guard, test, kept, changes, mask_of(guard), mask)

        edges = []
        for way, (link, guard) in enumerate(zip(exit.links, guards, strict=True)):
            ops, action = self._slot_ops(link.ops), exit.choices[way].id if isinstance(exit, Choose) else None
            if action is not None and BEGUN in slots:
                ops.append(Put(slots[BEGUN], 1))
            if is_risky:
                ops.append(Shift(slots[DEPTH], 1) if link.target in self._risky else Put(slots[DEPTH], 0))
            edges.append(edge(way, link.target, action, every(guard, has_room) if is_risky else guard, ops))
        if is_risky:
            edges.append(edge(len(edges), TRIPPED, None, negated(has_room), []))
        return tuple(edges)

    def _slot_ops(self, ops: tuple[Op, ...]) -> list[SlotOp]:
        """A counter that nothing reads has no slot."""
        if only_counts(ops) and ops[0].ref not in self._slots:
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
