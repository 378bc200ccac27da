"""A story as a graph of guarded moves over packed states. It must play exactly as the engine does."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from storyproof.model.records import Scalar
from storyproof.prover.logic import Expr, Latch, Lowerer, Test
from storyproof.prover.order import Order
from storyproof.prover.slots import Add, Change, Layout, Put, State

Op = Put | Add | Latch

# The point that a step comes to when it trips the settle guard. No node's id is empty.
TRIPPED = ""


class Question(NamedTuple):
    """`subject` is a node's id, or an achievement's. `part` is the index of a way out or a passage."""

    kind: Literal["enter", "way", "passage", "dead_end", "soft_lock", "stuck", "achievement", "trip"]
    subject: str = ""
    part: int = 0


@dataclass(frozen=True, eq=False, slots=True)
class Edge:
    source: str
    way: int
    target: str
    is_action: bool
    guard: Expr
    # None where the guard always holds.
    test: Test | None
    ops: tuple[Op, ...]
    changes: tuple[Change, ...]
    guard_mask: int
    ops_mask: int


@dataclass(frozen=True, eq=False, slots=True)
class Point:
    """A node, just entered: its `ops` have been applied, and at a stop the achievements checked."""

    kind: str
    edges: tuple[Edge, ...]
    ops: tuple[Op, ...] = ()
    changes: tuple[Change, ...] = ()
    ops_mask: int = 0
    # What must hold here for each of the node's questions to be answered yes.
    questions: tuple[tuple[Question, Expr, Test], ...] = ()
    ending: str | None = None
    # The weight of each way out of a random node.
    weights: tuple[int, ...] = ()

    @property
    def is_stop(self) -> bool:
        return self.kind in ("choice", "ending")


class Step:
    """A state that a player can be in, with the way there."""

    __slots__ = ("edge", "parent", "point", "state")

    def __init__(
        self, point: str, state: State, edge: Edge | None = None, parent: "Step | None" = None
    ) -> None:
        self.point, self.state, self.edge, self.parent = point, state, edge, parent

    def path(self) -> "list[Step]":
        steps = [self]
        while steps[-1].parent:
            steps.append(steps[-1].parent)
        return steps[::-1]


@dataclass(frozen=True, eq=False)
class Model:
    layout: Layout
    lower: Lowerer
    points: Mapping[str, Point]
    order: Order
    start: Step
    # The questions that a flag answers: yes if it is set at any stop.
    latched: Mapping[Question, int]
    # For each such flag, the slots that decide it.
    latch_needs: Mapping[int, int]
    # Pass-through nodes whose step may be rejected, so that entering one proves nothing yet.
    risky: frozenset[str]

    def after(self, state: State, edge: Edge) -> State:
        for change in edge.changes:
            state = change(state)
        for change in self.points[edge.target].changes:
            state = change(state)
        return state

    def take(self, step: Step, edge: Edge) -> Step:
        return Step(edge.target, self.after(step.state, edge), edge, step)

    def open_edges(self, step: Step) -> list[Edge]:
        return [edge for edge in self.points[step.point].edges if edge.test is None or edge.test(step.state)]

    def breadth_first(self, bits: int) -> Iterator[Step]:
        """Every step, the nearest first. States that agree in these bits count as one."""
        queue, seen = [self.start], {(self.start.point, self.start.state & bits)}
        for step in queue:
            yield step
            for edge in self.open_edges(step):
                state = self.after(step.state, edge)
                if (key := (edge.target, state & bits)) not in seen:
                    seen.add(key)
                    queue.append(Step(edge.target, state, edge, step))

    def edges_into(self, key: str) -> list[Edge]:
        sources = (self.points[source] for source in self.order.sources[key] if source in self.points)
        return [edge for point in sources for edge in point.edges if edge.target == key]

    def closed(self, mask: int) -> int:
        """The slots of a mask, and all that are needed to follow those."""
        while True:
            wider = mask
            for flag, needs in self.latch_needs.items():
                wider |= needs if flag & mask else 0
            if wider == mask:
                return mask
            mask = wider

    def gate_mask(self) -> int:
        """The slots that can make a difference to where a player may go."""
        mask = 0
        for point in self.points.values():
            for edge in point.edges:
                mask |= edge.guard_mask
        return self.closed(mask)

    def value(self, field: str, code: int) -> Scalar:
        names = self.lower.names.get(field)
        return names[code] if names else self.layout.slots[field].domain.value(code)
