"""How a player can leave one node, with every condition taken to go either way."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import assert_never

from storyproof.base.identity_cache import cached_by_identity
from storyproof.kinds.story.schema import (
    Arm,
    AskStep,
    AutoNode,
    CallStep,
    ChoiceNode,
    ChoicesStep,
    CommandStep,
    EffectsStep,
    EndingNode,
    GoStep,
    IfStep,
    InnerChoice,
    LineStep,
    Node,
    PoolEntry,
    PoolStep,
    ReturnNode,
    ReturnStep,
    Step,
    way_path,
    ways,
)
from storyproof.model.content import Place
from storyproof.model.findings import Finding, warning
from storyproof.model.records import Path

_EXITS = {"choice": "choices", "random": "outcomes", "branch": "cases", "ending": "ending"}


@dataclass(slots=True)
class Flow:
    # The nodes that it goes on to for good.
    jumps: list[str] = field(default_factory=list)
    # Where each call stands, and the node that it calls.
    calls: list[tuple[Path, str]] = field(default_factory=list)
    returns: list[Path] = field(default_factory=list)
    offers: tuple[str, ...] = ()
    is_entry: bool = False
    has_inner_choices: bool = False
    has_questions: bool = False
    # Whether its steps can run to their end, so that the node's own way out is taken.
    finishes: bool = True
    # The first step of each run that comes after a jump or a return.
    skipped: list[Path] = field(default_factory=list)
    # A step that could not be read may be a link to anywhere.
    is_damaged: bool = False


def flow_of(node: Node) -> Flow | None:
    """Gives None for a node that only goes on by its own ways out, as most do."""
    if node.steps or node.entry or type(node) is ReturnNode:
        return _flow(node)
    if type(node) is ChoiceNode and (node.offers or any(choice.call for choice in node.choices)):
        return _flow(node)
    return None


@cached_by_identity
def _flow(node: Node) -> Flow:
    flow = Flow(is_entry=bool(node.entry), offers=node.offers or () if type(node) is ChoiceNode else ())
    flow.finishes = _follow(flow, node.steps, ("steps",))
    for index, way in enumerate(ways(node)):
        if getattr(way, "call", None):
            flow.calls.append((way_path(node, index), way.goto))
        else:
            flow.jumps.append(way.goto)
    if type(node) is ReturnNode and flow.finishes:
        flow.returns.append(())
    return flow


def _follow(flow: Flow, steps: tuple[Step, ...] | None, path: Path) -> bool:
    """Notes what the steps do, and says whether they can run to their end.

    The links of skipped steps are noted too, so that the nodes behind them get no finding of their own.
    """
    finishes = True
    for index, step in enumerate(steps or ()):
        flow.is_damaged |= step.is_damaged
        if not _follow_step(flow, step, (*path, index)) and finishes:
            finishes = False
            flow.skipped += [(*path, index + 1)] if index + 1 < len(steps or ()) else []
    return finishes


def _follow_step(flow: Flow, step: Step, path: Path) -> bool:
    match step:
        case GoStep():
            flow.jumps.append(step.goto)
            return False
        case ReturnStep():
            flow.returns.append(path)
            return False
        case CallStep():
            flow.calls.append((path, step.goto))
            return True
        case AskStep():
            flow.has_questions = True
            return True
        case IfStep():
            arms = [_branch(flow, arm, (*path, "arms", index)) for index, arm in enumerate(step.arms)]
            return _follow(flow, step.otherwise, (*path, "otherwise")) or any(arms)
        case ChoicesStep():
            flow.has_inner_choices |= bool(step.choices)
            rejoins = [
                _branch(flow, choice, (*path, "choices", index)) and not choice.stay
                for index, choice in enumerate(step.choices)
            ]
            gated = (choice.show_when or choice.requirements or choice.once for choice in step.choices)
            return any(rejoins) or all(gated)
        case PoolStep():
            picks = [
                _branch(flow, entry, (*path, "entries", index)) for index, entry in enumerate(step.entries)
            ]
            can_run_dry = all(entry.when or entry.once for entry in step.entries)
            return (_follow(flow, step.otherwise, (*path, "otherwise")) and can_run_dry) or any(picks)
        case LineStep() | EffectsStep() | CommandStep():
            return True
        case _:
            assert_never(step)


def _branch(flow: Flow, branch: Arm | InnerChoice | PoolEntry, path: Path) -> bool:
    flow.is_damaged |= branch.is_damaged
    return _follow(flow, branch.steps, (*path, "steps"))


def skipped_step_findings(node: Node, place: Place) -> Iterator[Finding]:
    flow = _flow(node)
    if flow.is_damaged:
        return
    for path in flow.skipped:
        message = "No player gets this far, because the story has jumped or returned by now."
        yield warning("unreachable_step", place.at(*path), message)
    # A node must be of some kind, so one that only goes on or returns may well end in a jump instead.
    if (
        not flow.finishes
        and type(node) is not AutoNode
        and (ways(node) or flow.offers or type(node) is EndingNode)
    ):
        message = f"These steps never run to their end, so no player gets to the node's {_EXITS[node.kind]}."
        yield warning("unreachable_step", place.at("steps", len(node.steps or ()) - 1), message)
