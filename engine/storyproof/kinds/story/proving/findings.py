"""A solver's verdicts as a report."""

from storyproof.kinds.story.places import located
from storyproof.kinds.story.proving.causes import Causes
from storyproof.kinds.story.proving.dead_findings import DeadWording
from storyproof.kinds.story.proving.open_findings import OpenWording
from storyproof.kinds.story.proving.trap_findings import TrapRoutes, TrapWording
from storyproof.kinds.story.proving.unconverted import hedged_report
from storyproof.kinds.story.proving.verdicts import Verdicts
from storyproof.kinds.story.schema import NODES, way_path, ways
from storyproof.model.content import Content, Place
from storyproof.narrative.program import Program
from storyproof.prover.fixpoint import Clock
from storyproof.prover.solver import Solver
from storyproof.validation.report import Report


class Reporter:
    """Keeps what it had to search for, so that wording a report again costs no search."""

    def __init__(self, solver: Solver) -> None:
        self.solver = solver
        self._causes, self._routes = Causes(solver), TrapRoutes(solver)

    def report(self, content: Content, program: Program, clock: Clock | None) -> Report:
        """With no clock, it searches for no causes."""
        solver, model = self.solver, self.solver.model
        verdicts = Verdicts(content, program, solver)
        findings = [
            *TrapWording(content, solver, verdicts, self._routes).findings(clock),
            *DeadWording(content, solver, verdicts, self._causes, clock).findings(),
            *OpenWording(content, solver, verdicts).findings(),
        ]
        edges = (edge for key in model.risky for edge in model.edges_into(key))
        refused = frozenset(verdicts.place_of(edge) for edge in edges if solver.always_trips(edge))
        report = Report(
            [located(content, finding) for finding in findings],
            verdicts.proof(),
            dead_ways=_own_ways(content, frozenset(verdicts.dead_ways)),
            endings=len(verdicts.endings),
            questions=len(solver.questions),
            dead_places=frozenset(verdicts.dead_ways),
            refused_places=refused,
        )
        return hedged_report(content, report)


def _own_ways(content: Content, places: frozenset[Place]) -> frozenset[tuple[str, int]]:
    """Those of the places that are a node's own ways out, by their index."""
    nodes = {place.key: content[NODES][place.key] for place in places}
    return frozenset(
        (key, index)
        for key, node in nodes.items()
        for index in range(len(ways(node)))
        if NODES.place(key, *way_path(node, index)) in places
    )
