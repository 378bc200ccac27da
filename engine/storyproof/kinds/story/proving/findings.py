"""Verdicts as findings: one for each cause, with what it cuts off."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from storyproof.base.wording import counted, humanized, listed, quoted
from storyproof.expressions.tokens import spell_value
from storyproof.kinds.story.compiler.story import compile_story
from storyproof.kinds.story.places import achievement_name, describe_place, located
from storyproof.kinds.story.proving.causes import Causes
from storyproof.kinds.story.proving.routes import playthrough_to, playthrough_to_stuck
from storyproof.kinds.story.proving.unconverted import hedged_report
from storyproof.kinds.story.proving.verdicts import Verdicts
from storyproof.kinds.story.schema import NODES, STORY
from storyproof.kinds.story.syntax import DIALECT
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import Trap, is_intended, node_title
from storyproof.model.findings import Finding
from storyproof.narrative.program import VARIABLE, Choose
from storyproof.prover.fixpoint import Clock
from storyproof.prover.logic import RELATION, mask_of
from storyproof.prover.model import Edge, Question, Step
from storyproof.prover.short_routes import ShortRoutes
from storyproof.prover.solver import Solver
from storyproof.runtime.playthrough import playthrough_json
from storyproof.validation.report import Report
from storyproof.validation.traps import with_mark

# Past this many, a story is locked all over, and the rest share one finding.
_MOST_TRAPS = 40
_MOST_SPELT_OUT = 4
_STUCK = (
    "A player can be stuck here for good: the dice can trip the settle guard on every choice, "
    "and a refused choice rolls the same again."
)


def proved(code: str, place: Place, message: str, **more: Any) -> Finding:
    return Finding(3, "warning", code, message, place, **more)


class Reporter:
    """Keeps what it had to search for, so that wording a report again costs no search."""

    def __init__(self, solver: Solver) -> None:
        self.solver = solver
        self.causes = Causes(solver)
        self.shortcuts = ShortRoutes(solver)
        self._routes: dict[Step, dict[str, Any]] = {}
        self._stuck_routes: dict[str, dict[str, Any]] = {}
        self._no_returns: dict[Step, tuple[Step, bool]] = {}

    def report(self, content: Content, clock: Clock | None) -> Report:
        """With no clock, it searches for no causes."""
        verdicts = Verdicts(compile_story(content), self.solver)
        findings = [
            located(content, finding) for finding in _Wording(self, content, verdicts, clock).findings()
        ]
        dead_ways = frozenset(
            (question.subject, question.part) for question in verdicts.never if question.kind == "way"
        )
        model = self.solver.model
        refused = frozenset(
            (edge.source, edge.way)
            for key in model.risky
            for edge in model.edges_into(key)
            if self.solver.always_trips(edge)
        )
        report = Report(
            findings, verdicts.proof(), dead_ways, len(verdicts.endings), len(self.solver.questions), refused
        )
        return hedged_report(content, report)

    def route(self, content: Content, step: Step) -> dict[str, Any]:
        if step not in self._routes:
            self._routes[step] = playthrough_json(playthrough_to(content, step))
        return self._routes[step]

    def stuck_route(self, content: Content, key: str) -> dict[str, Any]:
        if key not in self._stuck_routes:
            step, draws = self.solver.yes[Question("stuck", key)], self.solver.fatal_draws[key]
            self._stuck_routes[key] = playthrough_json(playthrough_to_stuck(content, step, draws))
        return self._stuck_routes[key]

    def no_return(self, step: Step) -> tuple[Step, bool]:
        if step not in self._no_returns:
            self._no_returns[step] = self.solver.locks.no_return(step)
        return self._no_returns[step]


class _Wording:
    def __init__(self, reporter: Reporter, content: Content, verdicts: Verdicts, clock: Clock | None) -> None:
        self._reporter, self._content, self._verdicts, self._clock = reporter, content, verdicts, clock
        self._solver, self._model = reporter.solver, reporter.solver.model
        self._blocks = self._model.program.blocks
        # For each unreached node that reached ones link to: those links, and the nodes that it cuts off.
        self._closed: defaultdict[str, list[Edge]] = defaultdict(list)
        self._behind: dict[str, list[str]] = {}
        self._entrance_of: dict[str, str] = {}
        self._find_what_is_cut_off()

    def findings(self) -> Iterator[Finding]:
        """Causes come before what follows from them."""
        yield from self._traps()
        dead = [
            finding
            for question in sorted(
                self._verdicts.never, key=lambda question: self._model.order.place[question.subject]
            )
            for finding in (self._dead_way if question.kind == "way" else self._dead_passage)(question)
        ]
        yield from (finding for finding in dead if not finding.cause)
        yield from self._shut_nodes()
        yield from (finding for finding in dead if finding.cause)
        yield from self._endings()
        yield from self._achievements()
        yield from self._undecided()

    def _titles(self, keys: Iterable[str]) -> str:
        return listed((quoted(node_title(self._content, key)) for key in keys), "and", most=4)

    def _way_place(self, edge: Edge) -> Place:
        return NODES.place(edge.source, *self._blocks[edge.source].exit.links[edge.way].path)

    def _line_place(self, question: Question) -> Place:
        return NODES.place(question.subject, *self._blocks[question.subject].lines[question.part].path)

    def _setter(self, question: Question) -> Place | None:
        return next(iter(self._reporter.causes.setters(self._content, question)), None)

    def _find_what_is_cut_off(self) -> None:
        unreached = self._verdicts.unreached - self._verdicts.unlinked
        for key in sorted(unreached, key=lambda node: (self._model.order.loop_of[node], node)):
            if edges := [
                edge for edge in self._model.edges_into(key) if edge.source in self._verdicts.entered
            ]:
                self._closed[key] = edges
        for entrance in self._closed:
            behind = self._behind[entrance] = [entrance]
            self._entrance_of[entrance] = entrance
            for key in behind:
                for edge in self._model.points[key].edges:
                    if (
                        edge.target in unreached
                        and edge.target not in self._entrance_of
                        and edge.target not in self._closed
                    ):
                        self._entrance_of[edge.target] = entrance
                        behind.append(edge.target)

    def _sole_gate(self, entrance: str) -> Edge | None:
        edges = self._closed.get(entrance, ())
        return (
            edges[0]
            if len(edges) == 1 and Question("way", edges[0].source, edges[0].way) in self._solver.never
            else None
        )

    def _cut_off(self, entrance: str) -> str:
        behind = self._behind[entrance]
        more = f" and {counted(len(behind) - 1, 'more node')} behind it" if len(behind) > 1 else ""
        return f"{self._titles([entrance])}{more}"

    def _dead_way(self, question: Question) -> Iterator[Finding]:
        edge = self._model.points[question.subject].edges[question.part]
        exit, cuts_off = self._blocks[edge.source].exit, self._sole_gate(edge.target) is edge
        # A branch must have its last way even when the cases cover everything.
        if not edge.is_action and edge.way == len(exit.links) - 1 and edge.target not in self._closed:
            return
        why = self._reporter.causes.of_way(self._content, question.subject, edge.way, self._clock)
        loss = f" That cuts off {self._cut_off(edge.target)}." if cuts_off else ""
        if isinstance(exit, Choose):
            roles = {gate.role for gate in exit.choices[edge.way].gates}
            gate = next((role for role in ("requirements", "show_when") if role in roles), "label_key")
            yield proved(
                "choice_never_available",
                self._way_place(edge).at(gate),
                f"No player can take this choice: {why}.{loss}",
                cause=self._setter(question),
            )
        else:
            yield proved(
                "case_never_taken",
                self._way_place(edge),
                f"The story never goes this way: {why}.{loss}",
                cause=self._setter(question),
            )

    def _dead_passage(self, question: Question) -> Iterator[Finding]:
        place = self._line_place(question).at("when")
        why = self._reporter.causes.of(self._content, question, [self._content.at(place)], self._clock)
        yield proved(
            "passage_never_shown",
            place,
            f"No player reads this passage: {why}.",
            cause=self._setter(question),
        )

    def _shut_nodes(self) -> Iterator[Finding]:
        for entrance, edges in self._closed.items():
            if not self._sole_gate(entrance):
                sources = self._titles(dict.fromkeys(edge.source for edge in edges))
                trips = [self._solver.always_trips(edge) for edge in edges]
                fault = (
                    "trips the settle guard"
                    if all(trips)
                    else "is shut or trips the settle guard"
                    if any(trips)
                    else "is shut"
                )
                message = (
                    f"No player reaches {self._cut_off(entrance)}: every way in, from {sources}, {fault}."
                )
                yield proved("never_reached", NODES.place(entrance), message, cause=self._way_place(edges[0]))

    def _endings(self) -> Iterator[Finding]:
        verdicts = self._verdicts
        for name in verdicts.lost_endings:
            key = min(verdicts.endings[name], key=lambda node: node not in self._entrance_of)
            edges = self._closed.get(self._entrance_of.get(key, ""))
            cause = self._way_place(edges[0]) if edges else None
            if edges and cause:
                fault = "trips the settle guard" if self._solver.always_trips(edges[0]) else "is shut"
                why = f"the way there {fault} at {describe_place(self._content, cause)}"
            elif self._model.start.point in verdicts.unreached:
                why = "the settle guard stops every game at its start"
            else:
                why = "no way leads to it"
            yield proved(
                "ending_unattainable",
                NODES.place(key),
                f"No player gets the ending {quoted(humanized(name))}: {why}.",
                cause=cause,
            )
        if (
            wins := [key for keys in verdicts.endings.values() for key in keys if key in verdicts.wins]
        ) and verdicts.unreached.issuperset(wins):
            message = f"The story cannot be won: no player reaches {self._titles(wins)}."
            finding = proved("unwinnable", NODES.place(wins[0]), message)
            yield with_mark(self._content, finding, "unwinnable", wins)

    def _achievements(self) -> Iterator[Finding]:
        for index, achievement in enumerate(self._content.one(STORY).achievements):
            if achievement.id in self._verdicts.lost_achievements:
                why = self._reporter.causes.of(
                    self._content,
                    Question("achievement", achievement.id),
                    [achievement.condition],
                    self._clock,
                )
                yield proved(
                    "achievement_unattainable",
                    STORY.place("", "achievements", index, "condition"),
                    f"No player earns this: {why}.",
                )

    def _traps(self) -> Iterator[Finding]:
        yes, verdicts, shortened = self._solver.yes, self._verdicts, self._reporter.shortcuts.to_trap
        if tripped := yes.get(Question("trip")):
            assert tripped.edge
            message = (
                "A player can be sent through 64 nodes in a row with no choice. The engine refuses that step."
            )
            yield proved(
                "settle_guard_tripped",
                NODES.place(tripped.edge.source),
                message,
                route=self._reporter.route(self._content, tripped),
            )
        for key in verdicts.dead_ends:
            step = shortened(yes[Question("dead_end", key)])
            message = f"A player can stand here with no choice to take{self._example(step)}."
            yield with_mark(self._content, self._trap("dead_end", step, message), "dead_end", [key])
        for key in verdicts.stuck:
            route = self._reporter.stuck_route(self._content, key)
            finding = proved("soft_lock", NODES.place(key), _STUCK, route=route)
            yield with_mark(self._content, finding, "soft_lock", [key])
        groups: dict[object, list[Step]] = {}
        locks = [yes[Question("soft_lock", key)] for key in verdicts.locks if key not in verdicts.dead_ends]
        loop_of = self._model.order.loop_of
        by_loop: dict[int, object] = {}
        for step in sorted(locks, key=lambda step: self._model.order.place[step.point]):
            # One loop is one trap, and so is all that follows one point of no return.
            if loop_of[step.point] not in by_loop:
                by_loop[loop_of[step.point]] = (
                    self._reporter.no_return(shortened(step))[0].edge
                    if len(by_loop) < _MOST_TRAPS
                    else "the rest"
                )
            # Marked nodes are kept apart, so that a mark never hides a lock that came later.
            is_marked = is_intended(self._content, step.point, "soft_lock")
            groups.setdefault((by_loop[loop_of[step.point]], is_marked), []).append(step)
        for first, *others in groups.values():
            also = f" The same holds at {self._titles(other.point for other in others)}." if others else ""
            finding = self._trap(
                "soft_lock", shortened(first), "A player can be here with no ending left in reach."
            )
            nodes = [step.point for step in (first, *others)]
            yield with_mark(
                self._content, replace(finding, message=finding.message + also), "soft_lock", nodes
            )

    def _trap(self, code: Trap, step: Step, message: str) -> Finding:
        fatal, is_first = self._reporter.no_return(step)
        cause = self._way_place(fatal.edge) if fatal.edge else None
        if fatal.edge and cause:
            hedge, where = "" if is_first else ", at the latest,", describe_place(self._content, cause)
            if fatal.edge.weights:
                dice, result = self._titles([fatal.edge.source]), self._titles([fatal.point])
                where = f"the roll at {dice} that leads to {result}"
            message += f" The point of no return{hedge} is {where}."
        else:
            message += " No ending is in reach from the very start."
        return proved(
            code,
            NODES.place(step.point),
            message,
            route=self._reporter.route(self._content, step),
            cause=cause,
        )

    def _example(self, step: Step) -> str:
        mask = 0
        for edge in self._model.points[step.point].edges:
            mask |= mask_of(edge.guard)
        values = []
        for slot in self._model.layout.within(self._with_operands(mask)):
            domain = slot.domain
            if slot.ref.scope == VARIABLE and (domain.is_fuzzy or domain.is_exact(slot.code(step.state))):
                values.append(
                    f"{DIALECT.spell(slot.ref.field)} is {spell_value(domain.scalar(slot.value(step.state)))}"
                )
        return f", as when {listed(values, 'and', most=5)}" if values else ""

    def _with_operands(self, mask: int) -> int:
        """A test of more than a constant is a flag to the prover, and its operands say more to a writer."""
        for slot in self._model.layout.within(mask):
            mask |= self._model.needs.get(slot.mask, 0) if slot.ref.scope == RELATION else 0
        return mask

    def _undecided(self) -> Iterator[Finding]:
        verdicts = self._verdicts
        # A question comes with an ending's name where it stands for that ending.
        by_reason: defaultdict[str, list[tuple[str | None, Question]]] = defaultdict(list)
        for ending, question in (
            *((None, question) for question in verdicts.undecided),
            *verdicts.open_endings.items(),
        ):
            by_reason[verdicts.reason(question)].append((ending, question))
        for reason, questions in by_reason.items():
            keys = dict.fromkeys(
                question.subject for _, question in questions if question.kind not in ("achievement", "trip")
            )
            place, count = (
                NODES.place(next(iter(keys), self._model.start.point)),
                counted(len(questions), "question"),
            )
            if len(questions) <= _MOST_SPELT_OUT:
                asked = " ".join(self._as_asked(question, ending) for ending, question in questions)
                yield proved("undecided", place, f"{count} could not be settled. {asked} {reason}")
            else:
                about = f", about {self._titles(keys)}," if 0 < len(keys) <= 200 else ""
                yield proved("undecided", place, f"{count}{about} could not be settled. {reason}")

    def _as_asked(self, question: Question, ending: str | None) -> str:
        kind, subject, part = question
        if ending is not None:
            return f"Can a player get the ending {quoted(humanized(ending))}?"
        if kind == "trip":
            return "Can the settle guard trip?"
        if kind == "achievement":
            badge = next(
                achievement
                for achievement in self._content.one(STORY).achievements
                if achievement.id == subject
            )
            return f"Can a player earn {quoted(achievement_name(self._content, badge))}?"
        if kind == "way":
            place = self._way_place(self._model.points[subject].edges[part])
            return f"Can {describe_place(self._content, place)} be taken?"
        if kind == "line":
            return f"Is {describe_place(self._content, self._line_place(question))} ever shown?"
        title = self._titles([subject])
        if kind == "stuck":
            return f"Can the dice leave a player stuck at {title}?"
        return (
            f"Can a player reach {title}?"
            if kind == "enter"
            else f"Is there a {kind.replace('_', ' ')} at {title}?"
        )
