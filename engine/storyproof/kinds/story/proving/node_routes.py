"""A route to one node, on request, or the reason that there is none."""

import contextlib
from functools import partial

from oxidd.util import DDMemoryError

from storyproof.base.wording import quoted
from storyproof.expressions.compiling import compile_term
from storyproof.expressions.conditions import Condition
from storyproof.expressions.tree import Chain, Expr
from storyproof.kinds.story.compiler.scope import StoryScope
from storyproof.kinds.story.compiler.story import compile_story, place_of
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.proving.causes import Causes
from storyproof.kinds.story.proving.routes import playthrough_to
from storyproof.kinds.story.proving.unproved import TOO_MANY_STACKS
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import node_title
from storyproof.model.records import Path
from storyproof.narrative.program import INSIDE, Program, node_of
from storyproof.prover.call_stacks import TooManyStacks
from storyproof.prover.computed import TooWide
from storyproof.prover.fewest_actions import fewest_actions
from storyproof.prover.fixpoint import Clock, OutOfTime
from storyproof.prover.lowering import Lowering
from storyproof.prover.model import Question
from storyproof.prover.search import Unbounded
from storyproof.prover.solver import Solver
from storyproof.prover.stations import Probe, block_of
from storyproof.validation.report import RouteResult

_NO_ANSWER = "No route was found, nor a proof that there is none."


def find_place(
    content: Content, place: Place, condition: Condition | None, clock: Clock, seconds_for_shortest: float
) -> RouteResult:
    """A route to where a step runs, an inner choice is offered, or else the place's node is entered."""
    block = _block_with(compile_story(content), place)
    return find_route(content, block, condition, clock, seconds_for_shortest)


def _block_with(program: Program, place: Place) -> str:
    blocks = {key: block for key, block in program.blocks.items() if node_of(key) == place.key}
    spots: list[tuple[Path, str]] = []
    for key, block in blocks.items():
        spots += [(line.path, key) for line in block.lines]
        spots += [(command.path, key) for line in block.lines for command in line.commands]
    spots += [(link.path, key) for key, block in blocks.items() for link in block.exit.links]
    for length in range(len(place.path), 1, -1) if place.path[:1] == ("steps",) else ():
        if inside := [spot for spot in spots if spot[0][:length] == place.path[:length]]:
            return min(inside, key=lambda spot: len(spot[0]))[1]
    return place.key


def find_route(
    content: Content,
    block: str,
    condition: Condition | None,
    clock: Clock,
    seconds_for_shortest: float,
    last_resort: Expr | None = None,
) -> RouteResult:
    """The condition must hold on entering the block, and so must the gate of a last resort if one is given.

    A node's id is the key of its first block. The host game takes part only if no player gets there alone.
    """
    program = compile_story(content)
    search = partial(_search, content, block, condition, seconds_for_shortest, last_resort)
    if program.entries or any(variable.is_set_by_game for variable in program.variables.values()):
        variables = {
            name: variable._replace(is_set_by_game=False) for name, variable in program.variables.items()
        }
        alone = search(program._replace(entries=(), variables=variables), clock.part(clock.left / 2))
        if alone.route:
            return alone
    return search(program, clock)


def _search(
    content: Content,
    block: str,
    condition: Condition | None,
    seconds_for_shortest: float,
    last_resort: Expr | None,
    program: Program,
    clock: Clock,
) -> RouteResult:
    tests = [compile_term(condition, StoryScope(content))] if condition else []
    tests += [last_resort] if last_resort else []
    try:
        probes = {block: (Probe(Chain(True, tuple(tests)), None),)} if tests else {}
        solver = Solver(model := Lowering().model(program, probes))
    except TooManyStacks:
        return RouteResult(reason=f"{_NO_ANSWER} {TOO_MANY_STACKS}")
    title = _title(content, block)
    if block not in model.points:
        return RouteResult(reason=f"No chain of links leads from the start to {title}.", is_proved=True)
    asked = (key for key, station in model.stations.items() if station.probes)
    question = Question("probe", next(asked)) if tests else Question("enter", block)
    step = solver.settle(question, clock)
    if question in solver.never:
        if tests and solver.settle(Question("enter", block), clock):
            otherwise = "another choice can always be taken" if last_resort else None
            why = Causes(solver).of(content, question, [condition], clock, otherwise)
            return RouteResult(reason=f"Players reach {title}, but not like that: {why}.", is_proved=True)
        return RouteResult(reason=_why_unreached(content, solver, block, clock), is_proved=True)
    if step is None:
        return RouteResult(reason=f"{_NO_ANSWER} {solver.obstacle(question)}")
    shortest = None
    with contextlib.suppress(OutOfTime, Unbounded, DDMemoryError, TooWide):
        shortest = fewest_actions(solver.search, solver.goal_of(question), clock.part(seconds_for_shortest))
    route = playthrough_to(content, model, shortest or step, seeds=20_000)
    return RouteResult(route, shortest is not None and not _sets_in_parts(model.program))


def _sets_in_parts(program: Program) -> bool:
    """The model takes several actions to set a host's number or set, so it counts those routes too long."""
    hosted = (variable for variable in program.stored.values() if variable.is_set_by_game)
    return any(type(variable.initial) in (int, tuple) for variable in hosted)


def _title(content: Content, block: str) -> str:
    title = quoted(node_title(content, node_of(block)))
    return f"this part of {title}" if INSIDE in block else title


def _why_unreached(content: Content, solver: Solver, block: str, clock: Clock) -> str:
    causes, title, behind = Causes(solver), _title(content, block), [block]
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
            if edge.arc.role in ("return", "restart"):
                continue
            where = describe_place(content, place := place_of(content, block_of(edge.source), edge.arc.path))
            if way in solver.never and edge.arc.path:
                why = causes.of_way(content, edge, place, clock)
                return f"No player reaches {title}. The way is shut at {where}: {why}."
            if solver.always_trips(edge):
                return f"No player reaches {title}. The settle guard refuses every step through {where}."
    if Question("enter", solver.model.start.point) in solver.never:
        return f"No player reaches {title}. The settle guard stops every game at its start."
    return f"No player reaches {title}."
