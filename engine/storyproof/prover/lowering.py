"""From a story's records to its `Model`. After an edit, only the nodes that changed are lowered again."""

from collections.abc import Iterable, Mapping
from typing import Any

from storyproof.expressions.conditions import Condition
from storyproof.kinds.story.schema import (
    NODES,
    STORY,
    VARIABLES,
    BranchNode,
    ChoiceNode,
    Effect,
    EndingNode,
    Node,
    PassThrough,
    RandomNode,
    Variable,
    ways,
)
from storyproof.kinds.story.turn import SETTLE_GUARD
from storyproof.model.content import Content
from storyproof.model.records import Scalar
from storyproof.prover.domains import Domain
from storyproof.prover.logic import (
    Expr,
    Latch,
    Lowerer,
    chain,
    every,
    is_set,
    latching,
    mask_of,
    negated,
    tester,
    within,
)
from storyproof.prover.model import TRIPPED, Edge, Model, Op, Point, Question, Step
from storyproof.prover.order import Order
from storyproof.prover.slot_plan import (
    BEGUN,
    DEPTH,
    Demands,
    comparisons_in,
    demands_of,
    domains_for,
    guard_risks,
    net_effects,
    spent_field,
)
from storyproof.prover.slots import Add, Change, Layout, Put

# The index of the passage that stands for a tester's own condition.
PROBE = -1


class Lowering:
    def __init__(self) -> None:
        self._variables: Mapping[str, Variable] = {}
        self._demands: dict[str, tuple[Node, Demands]] = {}
        self._shape: tuple[Any, Order, frozenset[str]] | None = None
        self._maker: _PointMaker | None = None

    def model(self, content: Content, probe: tuple[str, Condition] | None = None) -> Model:
        """The content must pass Tier 1. A probe also asks: can this node be entered with this true?"""
        nodes, story, variables = content[NODES], content.one(STORY), content[VARIABLES]
        if _mechanics(variables) != _mechanics(self._variables):
            self._demands, self._maker = {}, None
        self._variables = variables
        order, risky = self._graph(nodes, story.start_node_id)
        for key, node in nodes.items():
            if key not in self._demands or self._demands[key][0] is not node:
                self._demands[key] = node, demands_of(key, node, variables)
        linked = [key for key in order.points if key != TRIPPED]
        badges = tuple((each.id, each.condition) for each in story.achievements)
        flags = [f"achieved.{name}" for name, _ in badges]
        flags += [BEGUN] if isinstance(nodes[story.start_node_id], PassThrough) else []
        flags += [
            _latch_field(each) for key in sorted(risky) for each in _questions_of(key, nodes[key], probe)
        ]
        extra = Demands(
            comparisons_in([*(when for _, when in badges), probe and probe[1]]), flags=tuple(flags)
        )
        domains = domains_for([*(self._demands[key][1] for key in linked), extra], variables)
        domains = {DEPTH: Domain(SETTLE_GUARD - 1), **domains} if risky else domains
        basis = domains, badges, risky, probe
        if self._maker is None or self._maker.basis != basis:
            self._maker = _PointMaker(basis, variables)
        return self._maker.model({key: nodes[key] for key in linked}, order, story.start_node_id)

    def _graph(self, nodes: Mapping[str, Node], start: str) -> tuple[Order, frozenset[str]]:
        links = {key: tuple([way.goto for way in ways(node)]) for key, node in nodes.items()}
        shape = links, start, {key for key, node in nodes.items() if isinstance(node, PassThrough)}
        if self._shape is None or self._shape[0] != shape:
            risky = guard_risks(nodes)
            order = Order({**links, TRIPPED: (), **{key: (*links[key], TRIPPED) for key in risky}}, start)
            self._shape = shape, order, frozenset(risky & order.loop_of.keys())
        return self._shape[1:]


def _mechanics(variables: Mapping[str, Variable]) -> dict[str, Any]:
    return {
        name: (each.type, each.initial, each.values, each.min, each.max) for name, each in variables.items()
    }


def _latch_field(question: Question) -> str:
    return f"asked.{question.kind}.{question.part}.{question.subject}"


def _questions_of(key: str, node: Node, probe: tuple[str, Condition] | None) -> list[Question]:
    """A way or a passage with no condition needs none of its own: entering the node answers for it."""
    questions = [Question("enter", key)]
    questions += [
        Question("passage", key, index) for index, each in enumerate(node.passages or ()) if each.when
    ]
    questions += [Question("passage", key, PROBE)] if probe and probe[0] == key else []
    if isinstance(node, BranchNode):
        questions += [Question("way", key, index) for index in range(len(node.cases) + 1)]
    elif isinstance(node, ChoiceNode):
        gated = (
            index
            for index, each in enumerate(node.choices)
            if each.show_when or each.requirements or each.fallback
        )
        questions += [*(Question("way", key, index) for index in gated), Question("dead_end", key)]
    return questions


class _PointMaker:
    def __init__(self, basis: tuple[Any, ...], variables: Mapping[str, Variable]) -> None:
        self.basis = basis
        domains, self._badges, self._risky, self._probe = basis
        self._variables = variables
        self._layout = Layout(domains)
        self._slots = self._layout.slots
        names: dict[str, tuple[Scalar, ...]] = {f"achieved.{name}": (False, True) for name, _ in self._badges}
        names |= {
            f"var.{name}": each.values or (False, True)
            for name, each in variables.items()
            if each.type != "int"
        }
        self._lower = Lowerer(self._layout, names)
        self._points: dict[str, tuple[Node, Point]] = {}
        self._changes: dict[Op, Change] = {}
        self._checks: dict[str | None, tuple[tuple[Op, ...], tuple[Change, ...], int]] = {}
        self._latch_needs: dict[int, int] = {}
        self._turn: tuple[Op, ...] = (Add(self._slots["turn"], 1),) if "turn" in self._slots else ()

    def model(self, nodes: Mapping[str, Node], order: Order, start: str) -> Model:
        for key, node in nodes.items():
            if key not in self._points or self._points[key][0] is not node:
                self._points[key] = node, self._point(key, node)
        points = {key: self._points[key][1] for key in nodes} | {TRIPPED: _TRIPPED_POINT}
        state = 0
        for field, slot in self._slots.items():
            variable = self._variables[field[4:]] if field.startswith("var.") else None
            state |= slot.bits_for(self._number(field, variable.initial) if variable else 0)
        for op in points[start].ops:
            # A new game checks no achievement. Where it starts by passing through, BEGUN sees to that.
            if not op.slot.field.startswith("achieved."):
                state = op.change()(state)
        latched = {
            Question("achievement", name): self._slots[f"achieved.{name}"].mask for name, _ in self._badges
        }
        for key in self._risky:
            latched |= {
                each: self._slots[_latch_field(each)].mask
                for each in _questions_of(key, nodes[key], self._probe)
            }
        needs = dict(self._latch_needs)
        return Model(
            self._layout, self._lower, points, order, Step(start, state), latched, needs, self._risky
        )

    def _number(self, field: str, value: Scalar) -> int:
        names = self._lower.names.get(field)
        return names.index(value) if names else int(value)

    def _effects(self, effects: tuple[Effect, ...] | None) -> list[Op]:
        ops: list[Op] = []
        for net in net_effects(effects, self._variables) if effects else ():
            slot = self._slots[f"var.{net.name}"]
            ops.append(
                Add(slot, int(net.value)) if net.is_added else Put(slot, self._number(slot.field, net.value))
            )
        return ops

    def _compiled(self, ops: Iterable[Op]) -> tuple[tuple[Op, ...], tuple[Change, ...], int]:
        kept, mask = tuple(op for op in ops if not isinstance(op, Latch) or op.when is not False), 0
        for op in kept:
            mask |= op.slot.mask
            if op not in self._changes:
                self._changes[op] = op.change()
            if isinstance(op, Latch):
                self._latch_needs[op.slot.mask] = self._latch_needs.get(op.slot.mask, 0) | mask_of(op.when)
        return kept, tuple([self._changes[op] for op in kept]), mask

    def _guards(self, key: str, node: Node) -> list[Expr]:
        lower = self._lower
        if isinstance(node, BranchNode):
            cases = [*(lower(case.when) for case in node.cases), True]
            return [every(case, *map(negated, cases[:index])) for index, case in enumerate(cases)]
        if not isinstance(node, ChoiceNode):
            return [True] * len(ways(node))
        own = [
            every(
                lower(choice.show_when),
                lower(choice.requirements),
                negated(is_set(self._slots[spent_field(key, index)])) if choice.once else True,
            )
            for index, choice in enumerate(node.choices)
        ]
        ordinary = [guard for guard, choice in zip(own, node.choices, strict=True) if not choice.fallback]
        return [
            every(guard, *map(negated, ordinary)) if choice.fallback else guard
            for guard, choice in zip(own, node.choices, strict=True)
        ]

    def _edges(self, key: str, node: Node, guards: list[Expr]) -> tuple[Edge, ...]:
        slots, is_action = self._slots, isinstance(node, ChoiceNode)
        has_room = within(slots[DEPTH], [(0, SETTLE_GUARD - 2)]) if key in self._risky else True

        def edge(index: int, target: str, guard: Expr, ops: list[Op]) -> Edge:
            kept, changes, mask = self._compiled(ops)
            test = None if guard is True else tester(guard)
            return Edge(key, index, target, is_action, guard, test, kept, changes, mask_of(guard), mask)

        edges = []
        for index, (way, guard) in enumerate(zip(ways(node), guards, strict=True)):
            ops = [*self._effects(way.effects), *self._turn]
            if getattr(way, "once", None):
                ops.append(Put(slots[spent_field(key, index)], 1))
            if is_action and BEGUN in slots:
                ops.append(Put(slots[BEGUN], 1))
            if key in self._risky:
                ops.append(Add(slots[DEPTH], 1) if way.goto in self._risky else Put(slots[DEPTH], 0))
            edges.append(edge(index, way.goto, guard if has_room is True else every(guard, has_room), ops))
        if key in self._risky:
            edges.append(edge(len(edges), TRIPPED, negated(has_room), []))
        return tuple(edges)

    def _point(self, key: str, node: Node) -> Point:
        guards = self._guards(key, node)
        ending = node.ending_id if isinstance(node, EndingNode) else None

        def asks(question: Question) -> Expr:
            if question.kind == "passage":
                when = self._probe[1] if question.part == PROBE else (node.passages or ())[question.part].when
                return self._lower(when, ending)
            if question.kind == "dead_end":
                return negated(chain(False, guards))
            return guards[question.part] if question.kind == "way" else True

        asked = [(question, asks(question)) for question in _questions_of(key, node, self._probe)]
        own = self._effects(node.on_enter)
        own += [Add(self._slots[f"visited.{key}"], 1)] if f"visited.{key}" in self._slots else []
        if key in self._risky:
            own += [Latch(self._slots[_latch_field(question)], when) for question, when in asked]
            asked = []
        ops, changes, mask = self._compiled(own)
        if not isinstance(node, PassThrough):
            checks = self._achievement_checks(ending)
            ops, changes, mask = ops + checks[0], changes + checks[1], mask | checks[2]
        questions = tuple([(question, when, tester(when)) for question, when in asked])
        weights = tuple(way.weight for way in node.transitions) if isinstance(node, RandomNode) else ()
        return Point(
            node.kind, self._edges(key, node, guards), ops, changes, mask, questions, ending, weights
        )

    def _achievement_checks(self, ending: str | None) -> tuple[tuple[Op, ...], tuple[Change, ...], int]:
        if ending not in self._checks:
            begun = is_set(self._slots[BEGUN]) if BEGUN in self._slots else True
            latches = tuple(
                Latch(self._slots[f"achieved.{name}"], every(begun, self._lower(when, ending)))
                for name, when in self._badges
            )
            ops, _, mask = self._compiled(latches)
            self._checks[ending] = ops, (latching(latches),) if ops else (), mask
        return self._checks[ending]


_TRIPPED_POINT = Point("tripped", (), questions=((Question("trip"), True, tester(True)),))
