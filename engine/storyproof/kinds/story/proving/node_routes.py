"""A route to one node, on request, or the reason that there is none."""

import contextlib

from oxidd.util import DDMemoryError

from storyproof.base.wording import quoted
from storyproof.expressions.compiling import compile_term
from storyproof.expressions.conditions import Condition
from storyproof.expressions.tree import Chain, Expr
from storyproof.kinds.story.compiler.story import compile_story
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.proving.causes import Causes
from storyproof.kinds.story.proving.routes import playthrough_to
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Content
from storyproof.model.editor_state import node_title
from storyproof.prover.fewest_actions import fewest_actions
from storyproof.prover.fixpoint import Clock, OutOfTime
from storyproof.prover.lowering import Lowering
from storyproof.prover.model import Question
from storyproof.prover.points import PROBE, Probe
from storyproof.prover.search import Unbounded
from storyproof.prover.solver import Solver
from storyproof.validation.report import RouteResult


def find_route(
    content: Content,
    node_id: str,
    condition: Condition | None,
    clock: Clock,
    seconds_for_shortest: float,
    last_resort: Expr | None = None,
) -> RouteResult:
    """The condition must hold on entering the node, and so must the gate of a last resort if one is given."""
    tests = (*([compile_term(condition)] if condition else []), *([last_resort] if last_resort else []))
    probe = Probe(node_id, Chain(True, tests)) if tests else None
    solver = Solver(Lowering().model(compile_story(content), probe))
    title = quoted(node_title(content, node_id))
    if node_id not in solver.model.points:
        return RouteResult(reason=f"No chain of links leads from the start to {title}.", is_proved=True)
    question = Question("line", node_id, PROBE) if probe else Question("enter", node_id)
    step = solver.settle(question, clock)
    if question in solver.never:
        if probe and solver.settle(Question("enter", node_id), clock):
            otherwise = "another choice can always be taken" if last_resort else None
            why = Causes(solver).of(content, question, [condition], clock, otherwise)
            return RouteResult(reason=f"Players reach {title}, but not like that: {why}.", is_proved=True)
        return RouteResult(reason=_why_unreached(content, solver, node_id, clock), is_proved=True)
    if step is None:
        return RouteResult(
            reason=f"No route was found, nor a proof that there is none. {solver.obstacle(question)}"
        )
    shortest = None
    with contextlib.suppress(OutOfTime, Unbounded, DDMemoryError):
        shortest = fewest_actions(solver.search, solver.goal_of(question), clock.part(seconds_for_shortest))
    return RouteResult(playthrough_to(content, shortest or step, seeds=20_000), shortest is not None)


def _why_unreached(content: Content, solver: Solver, node_id: str, clock: Clock) -> str:
    causes, title, behind = Causes(solver), quoted(node_title(content, node_id)), [node_id]
    for key in behind:
        for edge in solver.model.edges_into(key):
            way = Question("way", edge.source, edge.way)
            if edge.source in behind:
                continue
            if not solver.settle(Question("enter", edge.source), clock):
                behind.append(edge.source)
                continue
            if way in solver.asked or way in solver.model.latched:
                solver.settle(way, clock)
            link = solver.model.program.blocks[edge.source].exit.links[edge.way]
            where = describe_place(content, NODES.place(edge.source, *link.path))
            if way in solver.never:
                why = causes.of_way(content, edge.source, edge.way, clock)
                return f"No player reaches {title}. The way is shut at {where}: {why}."
            if solver.always_trips(edge):
                return f"No player reaches {title}. The settle guard refuses every step through {where}."
    if Question("enter", solver.model.start.point) in solver.never:
        return f"No player reaches {title}. The settle guard stops every game at its start."
    return f"No player reaches {title}."
