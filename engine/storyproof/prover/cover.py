"""A small set of playthroughs that, between them, take every choice a player can take."""

from collections import Counter
from collections.abc import Callable

from storyproof.base.progress import Progress
from storyproof.prover.model import Edge, Model, Question, Step
from storyproof.prover.solver import Solver
from storyproof.prover.stations import TRIPPED

_LOOKAHEAD = 400


def covering_steps(solver: Solver, progress: Progress) -> list[Step]:
    """The last step of each playthrough. A choice that is undecided, or always rejected, is left out."""
    model = solver.model
    before: dict[Edge, Step] = {}
    for key in model.order.points:
        for edge in model.points[key].edges if model.points[key].is_choice else ():
            if edge.arc.role == "choice" and (step := _step_before(solver, edge)):
                before[edge] = step
    wanted, runs = dict.fromkeys(before), []

    def takes_wanted(step: Step) -> bool:
        return step.edge in wanted

    def strike_off(step: Step | None, until: Step | None) -> None:
        while step and step is not until:
            wanted.pop(step.edge, None)  # type: ignore[arg-type]
            step = step.parent

    while wanted:
        progress("Choosing playtests", 1 - len(wanted) / len(before))
        edge = next(iter(wanted))
        del wanted[edge]
        step = _settled(model, model.take(before[edge], edge))
        if step is None:
            continue
        strike_off(step, None)
        while onward := _settled(model, _nearest(model, step, takes_wanted)):
            strike_off(onward, step)
            step = onward
        ending = _nearest(model, step, lambda step: model.points[step.point].ending is not None)
        strike_off(ending, step)
        runs.append(ending or step)
    return _without_spare(runs)


def _step_before(solver: Solver, edge: Edge) -> Step | None:
    if (way := Question("way", edge.source, edge.way)) in solver.asked:
        return solver.yes.get(way)
    step = solver.yes.get(Question("enter", edge.source))
    if step and edge.test and not edge.test(step.state):
        # It has no gate but `once`, so it was open on the first visit.
        return next(other for other in step.path() if other.point == edge.source)
    return step


def _nearest(model: Model, start: Step, is_it: Callable[[Step], bool]) -> Step | None:
    """Looks only a little way ahead, and at each node in only a few states."""
    queue, seen = [start], Counter[str]()
    for step in queue:
        for edge in model.players_edges(step) if len(queue) < _LOOKAHEAD else ():
            if is_it(after := model.take(step, edge)):
                return after
            seen[after.point] += 1
            if seen[after.point] <= 3:
                queue.append(after)
    return None


def _settled(model: Model, step: Step | None) -> Step | None:
    if step is None or step.point == TRIPPED:
        return None
    return (
        step
        if model.points[step.point].is_stop
        else _nearest(model, step, lambda step: model.points[step.point].is_stop)
    )


def _without_spare(runs: list[Step]) -> list[Step]:
    choices = [{step.edge for step in run.path() if step.edge and step.edge.is_action} for run in runs]
    uses, kept = Counter(edge for taken in choices for edge in taken), []
    for run, taken in zip(runs, choices, strict=True):
        if all(uses[edge] > 1 for edge in taken):
            uses.subtract(taken)
        else:
            kept.append(run)
    return kept
