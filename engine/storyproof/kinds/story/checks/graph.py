"""Tier 2's findings that follow from the links alone, with every condition taken to hold."""

from collections.abc import Iterator
from typing import NamedTuple

from storyproof.base.graphs import loops, reach, reversed_links
from storyproof.base.wording import listed, quoted
from storyproof.kinds.story.checks.flow import flow_of
from storyproof.kinds.story.schema import NODES, STORY, ChoiceNode, EndingNode, Node, PassThrough, ways
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import NOTES, node_title
from storyproof.model.findings import Finding, Fix, note, warning


class GraphResult(NamedTuple):
    findings: list[Finding]
    # The nodes that no player enters, and whose choices are offered elsewhere.
    lenders: set[str]


def check_graph(content: Content) -> GraphResult:
    graph = _Graph(content)
    findings = [*_loop_findings(content, graph)]
    if graph.start in graph.nodes:
        findings += [*_call_findings(content, graph), *_reach_findings(graph)]
    return GraphResult(findings, graph.lenders)


class _Graph:
    def __init__(self, content: Content) -> None:
        nodes = self.nodes = content[NODES]
        self.start = content.one(STORY).start_node_id
        self.flows = {key: flow for key, node in nodes.items() if (flow := flow_of(node))}
        self.jumps = {key: [way.goto for way in ways(node)] for key, node in nodes.items()}
        # A broken link has its error already, and may lead anywhere once it is mended.
        self.broken = {
            key for key, node in nodes.items() if (node.flaws or not self.jumps[key]) and _is_damaged(node)
        }
        self.calls: dict[str, list[str]] = {}
        for key in self.flows:
            self._add_flow(key)
        self._drop_missing(self.jumps)
        self._drop_missing(self.calls)
        self.links = self.jumps | {key: self.jumps[key] + callees for key, callees in self.calls.items()}
        self.backward = reversed_links(self.links)
        self.jumps_backward = reversed_links(self.jumps) if self.calls else self.backward
        self.endings = {key for key, node in nodes.items() if type(node) is EndingNode}
        self.returners = {key for key, flow in self.flows.items() if flow.returns}
        self.choosers = {key for key, node in nodes.items() if type(node) is ChoiceNode}
        self.choosers |= {key for key, flow in self.flows.items() if flow.has_inner_choices}
        entries = {key for key, flow in self.flows.items() if flow.is_entry}
        self.roots = entries | (nodes.keys() & {self.start})
        self.reached = set(reach(self.links, self.roots))
        offering = (flow for key, flow in self.flows.items() if key in self.reached)
        self.lenders = {key for flow in offering for key in flow.offers} - self.reached

    def _add_flow(self, key: str) -> None:
        flow = self.flows[key]
        jumps, callees = [*flow.jumps], [callee for _, callee in flow.calls]
        for lender in map(self.nodes.get, flow.offers):
            if type(lender) is not ChoiceNode or _is_damaged(lender):
                self.broken.add(key)
            for choice in lender.choices if type(lender) is ChoiceNode else ():
                (callees if choice.call else jumps).append(choice.goto)
        self.jumps[key] = jumps
        if callees:
            self.calls[key] = callees
        if flow.is_damaged:
            self.broken.add(key)

    def _drop_missing(self, links: dict[str, list[str]]) -> None:
        if missing := set[str]().union(*links.values()) - self.nodes.keys():
            for key, targets in links.items():
                if not missing.isdisjoint(targets):
                    self.broken.add(key)
                    targets[:] = [target for target in targets if target not in missing]

    def inside_calls(self) -> set[str]:
        """The nodes that a player can be at while a call is waiting for its return."""
        callees = {callee for key in self.reached & self.calls.keys() for callee in self.calls[key]}
        return set(reach(self.jumps, callees))

    def can_end(self) -> set[str]:
        """A return leads to an ending if one of the nodes that it may go back to does."""
        # A return that nothing calls has a finding of its own.
        uncalled = self.returners - self.inside_calls()
        found = set(reach(self.backward, self.endings | self.broken | uncalled))
        callers, called = list(found & self.calls.keys()), set[str]()
        for caller in callers:
            inside = reach(self.jumps, set(self.calls[caller]), called)
            returners = self.returners.intersection(inside)
            returning = reach(self.jumps_backward, returners, found)
            callers += [key for key in returning if key in self.calls]
        return found


def _is_damaged(node: Node) -> bool:
    return node.is_damaged or (isinstance(node, PassThrough) and not ways(node))


def _reach_findings(graph: _Graph) -> Iterator[Finding]:
    start, reached = NODES.place(graph.start), graph.reached
    offered = {key for flow in graph.flows.values() for key in flow.offers}
    for key in graph.nodes.keys() - reached - graph.lenders:
        is_linked = key in offered or set(graph.backward[key]) - {key}
        cause = "Only nodes that cannot be reached lead" if is_linked else "Nothing leads"
        yield warning("unreachable_node", NODES.place(key), f"{cause} here, so no player will see it.")
    is_unsure = not graph.broken.isdisjoint(reached)
    if not is_unsure and graph.choosers.isdisjoint(reached):
        yield warning("no_reachable_choice", start, "From the start, the player never gets a choice.")
    if not is_unsure and graph.endings.isdisjoint(reached):
        message = "No ending can be reached from the start. Make a node an ending, and link to it."
        yield warning("no_reachable_ending", start, message)
        return
    for key in reached - graph.can_end():
        if graph.links[key] or key in graph.returners:
            yield warning("no_path_to_ending", NODES.place(key), "No path from here leads to an ending.")
        else:
            message = "The story stops here without ending. Add a choice, or make this an ending."
            yield warning(
                "no_path_to_ending", NODES.place(key), message, Fix("Make it an ending", "make_ending")
            )


def _call_findings(content: Content, graph: _Graph) -> Iterator[Finding]:
    if not graph.returners and not graph.calls:
        return
    # A broken link may be the call that is missing.
    is_sure, inside_calls = graph.broken.isdisjoint(graph.reached), graph.inside_calls()
    for key in graph.returners.intersection(reach(graph.jumps, graph.roots)):
        for path in graph.flows[key].returns:
            if key not in inside_calls and is_sure:
                message = "Nothing calls this node, so its return has nowhere to go back to."
            elif not path:
                # A return among the steps may be behind a condition that holds only in a call.
                message = (
                    "A player can get here without a call, and then its return has nowhere to go back to."
                )
            else:
                continue
            sources = sorted(graph.reached.intersection(graph.jumps_backward[key]) - {key})
            links = tuple(place for source in sources for place in _plain_choices(graph.nodes[source], key))
            yield warning(
                "return_without_caller",
                NODES.place(key, *path),
                f"{message}{_ways_in(content, sources)}",
                Fix("Make the choices that lead here come back", "choices_to_calls", links)
                if links and {place.key for place in links} == {*sources} and key not in graph.roots
                else None,
            )
    can_return = set(reach(graph.jumps_backward, graph.returners | graph.broken))
    for key, flow in graph.flows.items():
        for path, callee in flow.calls:
            if callee in graph.nodes and callee not in can_return:
                message = (
                    f"The story never comes back from {quoted(node_title(content, callee))}, "
                    "because no path from there leads to a return."
                )
                jump = Fix("Go there instead of calling it", "call_to_jump")
                yield warning("call_never_returns", NODES.place(key, *path), message, jump)


def _plain_choices(node: Node, target: str) -> Iterator[Place]:
    for index, choice in enumerate(node.choices if type(node) is ChoiceNode else ()):
        if choice.goto == target and not choice.call:
            yield NODES.place(node.id, "choices", index)


def _ways_in(content: Content, sources: list[str]) -> str:
    titles = listed((quoted(node_title(content, source)) for source in sources), "and", most=3)
    return f" It is entered from {titles} by a plain link." if titles else ""


def _loop_findings(content: Content, graph: _Graph) -> Iterator[Finding]:
    notes, backward = content[NOTES], graph.backward
    stops = graph.endings | graph.choosers | {key for key, flow in graph.flows.items() if flow.has_questions}
    free = {*reach(backward, stops | graph.broken), *reach(graph.jumps_backward, graph.returners)}
    for loop in loops(graph.links, backward):
        entrances = [key for key in loop if key == graph.start or not loop.issuperset(backward[key])]
        first = min(entrances, default=min(loop))
        others = listed((quoted(node_title(content, key)) for key in sorted(loop - {first})), "and", most=4)
        through = f" through {others}" if others else ""
        if first not in free:
            message = f"The story goes round from here{through} for ever, with no choice and no way out."
            yield warning("unreachable_cycle", NODES.place(first), message)
        elif not any(key in notes and notes[key].intended_loop for key in loop):
            message = f"A player can come back here{through}. If that is meant, mark the loop."
            yield note("unmarked_loop", NODES.place(first), message, Fix("Mark as intended", "mark_loop"))
