"""A story as a graph of guarded moves over packed states. It must play exactly as the engine does."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from storyproof.expressions.tree import Ref
from storyproof.expressions.value_types import Held
from storyproof.narrative.program import VARIABLE, Program
from storyproof.prover.computed import Compute
from storyproof.prover.logic import Formula, Latch, Test
from storyproof.prover.order import Order
from storyproof.prover.slots import Change, Layout, Put, Shift, State
from storyproof.prover.stations import Arc, Station

SlotOp = Put | Shift | Latch | Compute


class Question(NamedTuple):
    """`subject` is a station's key, or an achievement's id. `part` is the index of an arc, line or probe."""

    kind: Literal["enter", "way", "line", "probe", "dead_end", "soft_lock", "stuck", "achievement", "trip"]
    subject: str = ""
    part: int = 0


@dataclass(frozen=True, eq=False, slots=True)
class Edge:
    source: str
    way: int
    target: str
    arc: Arc
    guard: Formula
    # None where the guard always holds.
    test: Test | None
    ops: tuple[SlotOp, ...]
    changes: tuple[Change, ...]
    guard_mask: int
    ops_mask: int

    @property
    def is_action(self) -> bool:
        return self.arc.action is not None


@dataclass(frozen=True, eq=False, slots=True)
class Point:
    """A station, just entered: its `ops` have been applied, and at a stop the achievements checked."""

    edges: tuple[Edge, ...]
    ops: tuple[SlotOp, ...] = ()
    changes: tuple[Change, ...] = ()
    ops_mask: int = 0
    # What must hold here for each of the node's questions to be answered yes.
    questions: tuple[tuple[Question, Formula, Test], ...] = ()
    ending: str | None = None
    is_choice: bool = False
    # Whether a step ends here.
    is_stop: bool = False
    # If chance decides where it leads, the weight of each link.
    weights: tuple[int, ...] = ()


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
    program: Program
    stations: Mapping[str, Station]
    layout: Layout
    points: Mapping[str, Point]
    order: Order
    start: Step
    # The questions that a flag answers: yes if it is set at any stop.
    latched: Mapping[Question, int]
    # For each slot that is worked out from others, those others.
    needs: Mapping[int, int]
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

    def players_edges(self, step: Step) -> list[Edge]:
        """The open edges, without the host game's."""
        return [edge for edge in self.open_edges(step) if edge.arc.role not in ("host", "restart")]

    def weights_at(self, step: Step) -> tuple[int, ...]:
        """The weights that chance is given here. Empty if it has no say."""
        point = self.points[step.point]
        pairs = zip(point.weights, point.edges, strict=False)
        weights = tuple(weight * (edge.test is None or edge.test(step.state)) for weight, edge in pairs)
        return weights if any(weights) else ()

    def value_of(self, name: str, state: State) -> Held:
        """A value of the variable that this state stands for."""
        variable, slots = self.program.variables[name], self.layout.slots
        if isinstance(variable.initial, tuple):
            return tuple(
                member for member in variable.values if slots[Ref(VARIABLE, name, member)].value(state)
            )
        slot = slots[Ref(VARIABLE, name)]
        return slot.domain.scalar(slot.value(state))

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
            for slot, needs in self.needs.items():
                wider |= needs if slot & mask else 0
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
