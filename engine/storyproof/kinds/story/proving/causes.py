"""Why a condition never holds: the clause that cannot, and what is possible instead."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from oxidd.util import DDMemoryError

from storyproof.base.wording import listed, quoted
from storyproof.expressions.compiling import compile_term
from storyproof.expressions.conditions import AllOf, Comparison, Condition, Not
from storyproof.expressions.evaluation import ORDERINGS
from storyproof.expressions.printing import print_condition
from storyproof.expressions.tokens import spell_value
from storyproof.expressions.tree import Ref, refs_in
from storyproof.kinds.story.compiler.story import compile_story
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.schema import NODES
from storyproof.kinds.story.syntax import DIALECT
from storyproof.model.content import Content, Place
from storyproof.narrative.analysis import net_ops
from storyproof.narrative.program import ACHIEVED, ENDING, VARIABLE, Choose, op_lists
from storyproof.prover.fixpoint import Clock, OutOfTime
from storyproof.prover.logic import Formula, encoded, within
from storyproof.prover.model import Question, Step
from storyproof.prover.search import Unbounded
from storyproof.prover.slots import Slot
from storyproof.prover.solver import Solver

_SECONDS_EACH = 2
_ONLY_IN_REFUSED_STEPS = "that happens only in steps that the settle guard refuses"


def clauses_of(*conditions: Condition | None) -> Iterator[Condition]:
    for condition in conditions:
        if isinstance(condition, AllOf):
            yield from clauses_of(*condition.all)
        elif condition:
            yield condition


class Causes:
    """Its sentences read like `it needs coins >= 9; the most a player can have here is 6`."""

    def __init__(self, solver: Solver) -> None:
        self._solver, self._model = solver, solver.model
        self._known: dict[Question, str] = {}
        # For a question that fails because nothing within reach changes a variable: that variable.
        self.starved: dict[Question, Slot] = {}
        self._setters: tuple[Content, dict[Ref, list[Place]]] | None = None

    def of_way(self, content: Content, node_id: str, index: int, clock: Clock | None) -> str:
        question, exit = Question("way", node_id, index), self._model.program.blocks[node_id].exit
        place = NODES.place(node_id, *exit.links[index].path)
        if isinstance(exit, Choose):
            roles = [gate.role for gate in exit.choices[index].gates]
            written = [content.at(place.at(role)) for role in roles if role in ("show_when", "requirements")]
            last_resort = "it is a last resort, and another choice can always be taken"
            return self.of(content, question, written, clock, last_resort if "fallback" in roles else None)
        if index < len(exit.links) - 1:
            earlier = "an earlier case always comes first" if index else None
            return self.of(content, question, [content.at(place.at("when"))], clock, earlier)
        unless = ", but for steps that the settle guard refuses" if node_id in self._model.risky else ""
        return f"one of the cases always holds{unless}"

    def of(
        self,
        content: Content,
        question: Question,
        conditions: Sequence[Condition | None],
        clock: Clock | None,
        otherwise: str | None = None,
    ) -> str:
        """With no clock, it does not search. `otherwise` is the cause if the conditions can hold."""
        clauses = list(clauses_of(*conditions))
        whole = print_condition(AllOf(all=tuple(clauses)), DIALECT)
        if question not in self._known and clock:
            try:
                inquiry = _Inquiry(self._solver, question, clock.part(_SECONDS_EACH), self)
                self._known[question] = inquiry.explain(clauses, otherwise)
            except (OutOfTime, Unbounded, DDMemoryError):
                pass
        unless = f", or else {otherwise}" if otherwise else ""
        why = self._known.get(question, f"it needs {whole}, which never holds when it is asked{unless}")
        if question not in self.starved:
            return why
        places = self.setters(content, question)
        if not places:
            return f"{why}, because nothing changes it"
        is_linked = any(place.key in self._model.points for place in places)
        cause = "nothing that a player can reach" if is_linked else "only a node that nothing leads to"
        where = listed((describe_place(content, place) for place in places), "and", most=3)
        return f"{why}, because {cause} changes it. It is changed only at {where}"

    def setters(self, content: Content, question: Question) -> list[Place]:
        """The places, all out of reach, that change the variable that a question is starved of."""
        if (slot := self.starved.get(question)) is None:
            return []
        # The whole program is read, because the model has only the nodes that the start leads to.
        if self._setters is None or self._setters[0] is not content:
            self._setters = content, _setters_by_ref(content, self._model.order.place)
        return self._setters[1].get(slot.ref, [])

    @cached_property
    def changed(self) -> int:
        """The slots that are changed by what a player may reach."""
        live, never = 0, self._solver.never
        for key, point in self._model.points.items():
            if Question("enter", key) not in never:
                live |= point.ops_mask
                for edge in point.edges:
                    if edge.ops_mask & ~live and Question("way", key, edge.way) not in never:
                        live |= edge.ops_mask
        return live


def _setters_by_ref(content: Content, order: Mapping[str, int]) -> dict[Ref, list[Place]]:
    program, setters = compile_story(content), dict[Ref, list[Place]]()
    for key in sorted(program.blocks, key=lambda key: (order.get(key, len(order)), key)):
        for path, ops in op_lists(program.blocks[key]):
            for op in net_ops(ops, program):
                if op.ref.scope == VARIABLE:
                    setters.setdefault(op.ref, []).append(NODES.place(key, *path))
    return setters


def _refs_in(clauses: list[Condition]) -> list[Ref]:
    return refs_in(compile_term(AllOf(all=tuple(clauses))))


def _reads_achievements(clauses: list[Condition]) -> bool:
    return any(ref.scope == ACHIEVED for ref in _refs_in(clauses))


class _Inquiry:
    def __init__(self, solver: Solver, question: Question, clock: Clock, causes: Causes) -> None:
        self._solver, self._model, self._clock, self._causes = solver, solver.model, clock, causes
        self._question = question
        self._is_achievement = question.kind == "achievement"
        stops = (key for key, point in self._model.points.items() if point.is_stop)
        self._points = list(stops) if self._is_achievement else [question.subject]
        self._name = "stops" if self._is_achievement else question.subject
        self._here = "" if self._is_achievement else " here"

    def explain(self, clauses: list[Condition], otherwise: str | None) -> str:
        if self._is_achievement and any(map(_depends_on_order, clauses)):
            raise Unbounded(0)
        if self._name in self._model.risky and self._question.kind == "way":
            edge = self._model.points[self._name].edges[self._question.part]
            if self._ask({None: edge.guard}):
                return _ONLY_IN_REFUSED_STEPS
        if (otherwise or self._is_achievement or self._name in self._model.risky) and self._can_hold(clauses):
            return otherwise or (_too_soon(clauses) if self._is_achievement else _ONLY_IN_REFUSED_STEPS)
        for clause in clauses:
            if len(clauses) == 1 or not self._can_hold([clause]):
                return f"it needs {print_condition(clause, DIALECT)}{self._instead(clause)}"
        for clause in list(clauses):
            fewer = [condition for condition in clauses if condition is not clause]
            if len(fewer) > 1 and not self._can_hold(fewer):
                clauses = fewer
        # In a long list, the comparisons say more than the flags.
        texts = sorted(
            (print_condition(condition, DIALECT) for condition in clauses), key=lambda text: " " not in text
        )
        words = listed((f"“{text}”" for text in texts), "and", most=5)
        return f"it needs {words}, which never hold together{self._here}{self._scarce(clauses)}"

    def _scarce(self, clauses: list[Condition]) -> str:
        """The numbers that the proof had to follow, though the clauses do not name them."""
        proof, named = self._solver.search.proofs.get(self._question), _refs_in(clauses)
        numbers = [
            slot.ref.field
            for slot in self._model.layout.within(proof.mask if proof else 0)
            if slot.ref.scope == VARIABLE and slot.ref not in named and not slot.domain.names
        ]
        return (
            f", because of the conditions on {quoted(DIALECT.spell(numbers[0]))} earlier in the story"
            if len(numbers) == 1
            else ""
        )

    def _can_hold(self, clauses: list[Condition]) -> bool:
        endings = {self._model.points[key].ending for key in self._points}
        test = compile_term(AllOf(all=tuple(clauses)))
        return (
            self._ask({ending: encoded(test, self._model.layout, ending) for ending in endings}) is not None
        )

    def _ask(self, by_ending: dict[str | None, Formula]) -> Step | None:
        points = self._model.points
        goal = self._solver.goal(
            {key: by_ending.get(points[key].ending, by_ending.get(None, False)) for key in self._points}
        )
        return self._solver.ask((self._name, *by_ending.items()), goal, self._clock)

    def _find_accepted(self, slot: Slot, low: int, high: int) -> Step | None:
        """A step here with a code in this range. A player never has the values of a refused step."""
        expr = within(slot, [(low, high)])
        goal = self._solver.refusals.accepted(
            self._solver.goal(dict.fromkeys(self._points, expr)), self._clock
        )
        return self._solver.ask((self._name, "accepted", expr), goal, self._clock)

    def _instead(self, clause: Condition) -> str:
        inner, is_negated = (clause.not_, True) if isinstance(clause, Not) else (clause, False)
        if not isinstance(inner, Comparison):
            return f", which never holds{self._here}"
        if inner.ref == ENDING:
            return ", which no player reaches" if self._is_achievement else ", which is never so here"
        slot, name = self._model.layout.slots[inner.ref], DIALECT.spell(inner.field)
        if inner.ref.scope == VARIABLE and not slot.mask & self._causes.changed:
            self._causes.starved[self._question] = slot
            return f"; {name} stays {self._spell(slot, slot.code(self._model.start.state))}"
        if slot.domain.names:
            codes = [code for code in range(slot.domain.top + 1) if self._find_accepted(slot, code, code)]
            return f"; {name} is always {listed(self._spell(slot, code) for code in codes)}{self._here}"
        if (
            slot.domain.step > 1
            and inner.operator in ("equals", "in")
            and encoded(compile_term(clause), self._model.layout) is False
            and not slot.domain.is_exact(slot.domain.top)
        ):
            return f"; {name} only ever moves in steps of {slot.domain.step}, and never comes to that"
        signs = (
            [1 if inner.operator.startswith("greater") != is_negated else -1]
            if inner.operator in ORDERINGS
            else [-1, 1]
        )
        codes = [self._extreme(slot, sign) for sign in signs]
        if not all(map(slot.domain.is_exact, codes)):
            return f", which never holds{self._here}"
        least, most = self._spell(slot, codes[0]), self._spell(slot, codes[-1])
        if len(signs) == 1:
            return f"; the {'most' if signs[0] > 0 else 'least'} a player can have{self._here} is {most}"
        return (
            f"; {name} is always {most}{self._here}"
            if least == most
            else f"; {name} runs from {least} to {most}{self._here} but is never that"
        )

    def _extreme(self, slot: Slot, sign: int) -> int:
        """The highest code that is possible, or with a sign of -1 the lowest."""
        seen = [
            sign * slot.code(step.state)
            for key in self._points
            if key not in self._model.risky
            for step in self._solver.played.at.get(key, ())
        ]
        limit = slot.domain.top if sign > 0 else 0
        best, tries = max(seen, default=limit - slot.domain.top - 1), 0
        while best < limit:
            # The best seen is usually the best there is, or near it. If not, halve what is left.
            wanted = best + 1 if tries < 3 else (best + limit + 1) // 2
            tries += 1
            found = self._find_accepted(slot, *((wanted, slot.domain.top) if sign > 0 else (0, -wanted)))
            best, limit = (sign * slot.code(found.state), limit) if found else (best, wanted - 1)
        return sign * best

    def _spell(self, slot: Slot, code: int) -> str:
        return spell_value(slot.domain.scalar(slot.domain.value(code)))


def _too_soon(clauses: list[Condition]) -> str:
    """Why an achievement is never earned, though a player can stand where its condition holds."""
    if _reads_achievements(clauses):
        return "it needs an achievement that is listed after it, which it sees one choice too late"
    return "what it needs holds only at the very start, and achievements are first checked after a choice"


def _depends_on_order(clause: Condition) -> bool:
    """An achievement sees the later ones as they were a step ago, which no state at a stop shows."""
    is_plain = isinstance(clause, Comparison) and clause == DIALECT.alone(clause.field)
    return not is_plain and _reads_achievements([clause])
