"""Cuts a page into nodes: one if it can, and more wherever the order of things needs it."""

from dataclasses import dataclass, field, replace

from storyproof_plugins.twine.lowering.conditions import ALWAYS, NEVER, Condition, all_of
from storyproof_plugins.twine.lowering.graph import Graph, Kind, Node, Way
from storyproof_plugins.twine.lowering.ordering import Ordering
from storyproof_plugins.twine.lowering.prose import paragraphs
from storyproof_plugins.twine.lowering.report import ImportReport
from storyproof_plugins.twine.lowering.resolving import GAP
from storyproof_plugins.twine.lowering.steps import (
    Effect,
    Fork,
    Jump,
    Offer,
    Roll,
    Step,
    Steps,
    always_leaves,
    every,
    has,
    has_words,
    reads,
    writes,
)
from storyproof_plugins.twine.statements import Snippet

CONTINUE, THE_END = "Continue", "The end"


@dataclass
class _Flow:
    """How far a page has got: to a node that is still open, or to ways that lead nowhere yet."""

    node: Node | None = None
    loose: list[Way] = field(default_factory=list)
    # Not yet given to a node, and the fields that it reads.
    prose: Steps = field(default_factory=list)
    read: set[str] = field(default_factory=set)

    @property
    def has_left(self) -> bool:
        return self.node is None and not self.loose


class Weaver:
    """Of one page."""

    def __init__(self, graph: Graph, report: ImportReport, passage: str) -> None:
        self._graph, self._report, self._passage = graph, report, passage
        self.offered: set[Snippet] = set()
        self.targets: dict[str, None] = {}

    def weave(self, page: Ordering, may_end: bool) -> None:
        flow = _Flow(self._graph.entry(self._passage))
        self._run(page.steps, flow)
        if flow.has_left:
            return
        staying = [
            step
            for offer in page.offers
            if not always_leaves(offer.body) and offer.needs != NEVER
            for step in offer.body
        ]
        if staying and (has_words(staying) or not flow.read.isdisjoint(writes(staying))):
            self._move_on(flow)
        elif staying and flow.node:
            # A click comes back to the choices, and must not count a visit or repeat an effect.
            self._move_on(flow, keeps_prose=True)
        hub = self._close(flow, "choice")
        for offer in page.offers:
            hub.ways += self._choices(offer, hub)
        if may_end and not hub.ways:
            hub.kind = "ending"
        elif may_end and not any(has(offer.body, Jump) for offer in page.offers):
            (end := self._graph.further(self._passage)).kind = "ending"
            hub.ways.append(Way(end.id, label=THE_END))

    def _choices(self, offer: Offer, hub: Node) -> list[Way]:
        self.offered.add(offer.snippet)
        first = Way(needs=offer.needs, once=offer.once == "a game")
        flow = _Flow(loose=[first])
        self._run(offer.body, flow)
        self._lead(flow, hub.id)
        fallback = next((jump.passage for jump in every(offer.body) if isinstance(jump, Jump)), CONTINUE)
        wordings: list[tuple[Condition, str, str]] = [
            (all_of(offer.when, labelled, explained), fallback if label in ("", GAP) else label, reason)
            for labelled, label in paragraphs(offer.label, is_label=True) or [(ALWAYS, "")]
            for explained, reason in paragraphs(offer.reason, is_label=True) or [(ALWAYS, "")]
        ]
        possible = [wording for wording in wordings if wording[0] != NEVER] or wordings[:1]
        return [
            replace(first, when=when, label=label, reason=reason, effects=list(first.effects))
            for when, label, reason in possible
        ]

    def _run(self, steps: Steps, flow: _Flow) -> None:
        for at, step in enumerate(steps):
            if flow.has_left:
                if has_words(steps[at:]):
                    unseen = " ".join(text for _, text in paragraphs(steps[at:]))
                    self._report.say("No player sees the words after a goto, so they are left out", unseen)
                return
            self._step(step, flow)

    def _step(self, step: Step, flow: _Flow) -> None:
        if isinstance(step, Effect):
            self._effect(step, flow)
        elif isinstance(step, Jump):
            if not step.keeps_page and has_words(flow.prose):
                self._report.say(
                    "Twine leaves before these words can be read, and here they are shown on the way"
                )
            self.targets[step.passage] = None
            self._lead(flow, self._graph.entry(step.passage).id)
        elif isinstance(step, Fork | Roll) and has([step], Effect, Jump, Roll):
            self._branch(step, flow)
        else:
            flow.prose.append(step)
            flow.read |= reads([step])

    def _effect(self, effect: Effect, flow: _Flow) -> None:
        if effect.variable.field in flow.read:
            self._move_on(flow)
        effects = flow.loose[0].effects if len(flow.loose) == 1 else self._open(flow).effects
        # A list of effects is clamped once, and Twine clamps each.
        if effect.variable.bounds != (None, None) and any(
            other.variable is effect.variable for other in effects
        ):
            if flow.node:
                self._move_on(flow, keeps_prose=True)
            effects = (
                flow.loose[0].effects if effects is not flow.loose[0].effects else self._open(flow).effects
            )
        effects.append(effect)

    def _branch(self, step: Fork | Roll, flow: _Flow) -> None:
        stays_in_sight = any(isinstance(other, Jump) and other.keeps_page for other in every([step]))
        waits = not (has_words([step]) or stays_in_sight or always_leaves([step])) and flow.read.isdisjoint(
            writes([step])
        )
        node = self._close(flow, "branch" if isinstance(step, Fork) else "random", keeps_prose=waits)
        for test, body in step.arms:
            node.ways.append(Way(weight=test) if isinstance(test, int) else Way(when=test))
            self._run(body, arm := _Flow(loose=[node.ways[-1]]))
            self._move_on(arm)
            flow.loose += arm.loose

    def _open(self, flow: _Flow) -> Node:
        if flow.node is None:
            flow.node = self._graph.further(self._passage)
            for way in flow.loose:
                way.goto = flow.node.id
            flow.loose = []
        return flow.node

    def _close(self, flow: _Flow, kind: Kind, keeps_prose: bool = False) -> Node:
        node = self._open(flow)
        node.kind, flow.node = kind, None
        if not keeps_prose:
            node.prose, flow.prose, flow.read = paragraphs(flow.prose), [], set()
        return node

    def _move_on(self, flow: _Flow, keeps_prose: bool = False) -> None:
        """Leaves the open node, or makes one for the prose that is waiting."""
        if flow.node or (flow.loose and not keeps_prose and paragraphs(flow.prose)):
            node = self._close(flow, "auto", keeps_prose)
            node.ways = [Way()]
            flow.loose = list(node.ways)
        elif not keeps_prose:
            flow.prose, flow.read = [], set()

    def _lead(self, flow: _Flow, node_id: str) -> None:
        self._move_on(flow)
        for way in flow.loose:
            way.goto = node_id
        flow.loose = []
