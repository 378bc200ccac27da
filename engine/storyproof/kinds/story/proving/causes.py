"""Why a condition never holds: the clause that cannot, and what is possible instead."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from oxidd.util import DDMemoryError

from storyproof.base.wording import listed, quoted
from storyproof.expressions.compiling import compile_term
from storyproof.expressions.conditions import AllOf, Comparison, Condition, Not, Read, Relation, Value
from storyproof.expressions.dialect import Dialect
from storyproof.expressions.evaluation import ORDERINGS, compare, evaluate
from storyproof.expressions.printing import print_condition
from storyproof.expressions.tokens import spell_value
from storyproof.expressions.tree import Chain, Constant, Expr, Ref, refs_in
from storyproof.kinds.story.compiler.scope import StoryScope
from storyproof.kinds.story.compiler.story import compile_story, place_of
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.schema import Arm, Case, ChoiceBase, LineStep, PoolEntry
from storyproof.kinds.story.syntax import DIALECT
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Content, Place
from storyproof.narrative.analysis import net_ops
from storyproof.narrative.interpreter import answer_for
from storyproof.narrative.program import ACHIEVED, ENDING, VARIABLE, op_lists
from storyproof.prover.computed import TooWide
from storyproof.prover.fixpoint import Clock, OutOfTime
from storyproof.prover.intervals import Between
from storyproof.prover.logic import Formula, encoded, within
from storyproof.prover.model import Edge, Question, Step
from storyproof.prover.search import Goal, Unbounded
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

    def of_way(self, content: Content, edge: Edge, place: Place, clock: Clock | None) -> str:
        """`place` is where the way was written."""
        question, record = Question("way", edge.source, edge.way), content.at(place)
        if isinstance(record, ChoiceBase):
            last_resort = (
                "it is a last resort, and another choice can always be taken" if record.fallback else None
            )
            spent = "it is always spent by then" if record.once and "offers" in edge.arc.path else None
            return self.of(
                content, question, [record.show_when, record.requirements], clock, last_resort or spent
            )
        if isinstance(record, PoolEntry):
            return self.of(content, question, [record.when], clock, "it is never both due and new")
        if isinstance(record, Case | Arm | LineStep):
            earlier = "an earlier case always comes first" if edge.way else None
            return self.of(content, question, [record.when], clock, earlier)
        unless = ", but for steps that the settle guard refuses" if edge.source in self._model.risky else ""
        if self._model.points[edge.source].weights:
            return f"an entry can always be picked{unless}"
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
        dialect = Vocabulary(content).dialect
        whole = print_condition(AllOf(all=tuple(clauses)), dialect)
        if question not in self._known and clock:
            try:
                inquiry = _Inquiry(self._solver, question, clock.part(_SECONDS_EACH), self, dialect)
                self._known[question] = inquiry.explain(_compiled(content, clauses), otherwise)
            except (OutOfTime, Unbounded, DDMemoryError, TooWide):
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
                    places = setters.setdefault(op.ref, [])
                    places += [place] if (place := place_of(content, key, path)) not in places else []
    return setters


class _Clause(NamedTuple):
    written: Condition
    test: Expr
    # For a comparison, its two sides as they are compiled.
    sides: tuple[Expr, ...] = ()


def _compiled(content: Content, clauses: list[Condition]) -> list[_Clause]:
    """In order and in one scope, so that their dice are numbered as the compiler numbered them."""
    scope, of_sides, compiled = StoryScope(content), StoryScope(content), []
    for clause in clauses:
        inner = clause.not_ if isinstance(clause, Not) else clause
        if isinstance(inner, Relation):
            sides = tuple(compile_term(side, of_sides) for side in (inner.left, inner.right))
        elif isinstance(inner, Comparison):
            sides = of_sides.read(inner.ref), Constant(inner.value)
        else:
            sides = ()
            compile_term(clause, of_sides)
        compiled.append(_Clause(clause, compile_term(clause, scope), sides))
    return compiled


def _refs_in(clauses: list[_Clause]) -> list[Ref]:
    return refs_in(Chain(True, tuple(clause.test for clause in clauses)))


def _reads_achievements(clauses: list[_Clause]) -> bool:
    return any(ref.scope == ACHIEVED for ref in _refs_in(clauses))


class _Inquiry:
    def __init__(
        self, solver: Solver, question: Question, clock: Clock, causes: Causes, dialect: Dialect
    ) -> None:
        self._solver, self._model, self._clock, self._causes = solver, solver.model, clock, causes
        self._question, self._dialect = question, dialect
        self._is_achievement = question.kind == "achievement"
        stops = (key for key, point in self._model.points.items() if point.is_stop)
        self._points = list(stops) if self._is_achievement else [question.subject]
        self._name = "stops" if self._is_achievement else question.subject
        self._here = "" if self._is_achievement else " here"

    def explain(self, clauses: list[_Clause], otherwise: str | None) -> str:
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
                return f"it needs {print_condition(clause.written, self._dialect)}{self._instead(clause)}"
        for clause in list(clauses):
            fewer = [condition for condition in clauses if condition is not clause]
            if len(fewer) > 1 and not self._can_hold(fewer):
                clauses = fewer
        # In a long list, the comparisons say more than the flags.
        texts = sorted(
            (print_condition(condition.written, self._dialect) for condition in clauses),
            key=lambda text: " " not in text,
        )
        words = listed((f"“{text}”" for text in texts), "and", most=5)
        return f"it needs {words}, which never hold together{self._here}{self._scarce(clauses)}"

    def _scarce(self, clauses: list[_Clause]) -> str:
        """The numbers that the proof had to follow, though the clauses do not name them."""
        proof, named = self._solver.search.proofs.get(self._question), _refs_in(clauses)
        # A number that only feeds the named ones has no conditions to blame.
        slots = self._model.layout.slots
        operands = self._model.closed(sum({slots[ref].mask for ref in named if ref in slots}))
        numbers = [
            slot.ref.field
            for slot in self._model.layout.within(proof.mask & ~operands if proof else 0)
            if slot.ref.scope == VARIABLE and not slot.domain.names
        ]
        return (
            f", because of the conditions on {quoted(DIALECT.spell(numbers[0]))} earlier in the story"
            if len(numbers) == 1
            else ""
        )

    def _can_hold(self, clauses: list[_Clause]) -> bool:
        endings = {self._model.points[key].ending for key in self._points}
        test = Chain(True, tuple(clause.test for clause in clauses))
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

    def _instead(self, clause: _Clause) -> str:
        written = clause.written
        inner, is_negated = (written.not_, True) if isinstance(written, Not) else (written, False)
        is_worked_out = isinstance(inner, Comparison) and clause.sides[0] != inner.ref
        if isinstance(inner, Relation) or (is_worked_out and isinstance(inner, Comparison)):
            return self._range_of_sides(inner, clause.sides, is_negated)
        if not isinstance(inner, Comparison):
            return f", which never holds{self._here}"
        if inner.operator == "has_flag":
            member = self._model.layout.slots[inner.ref._replace(part=str(inner.value))]
            if not member.mask & self._causes.changed:
                self._causes.starved[self._question] = member
            holder = DIALECT.spell(inner.field)
            return f"; {holder} {'always' if is_negated else 'never'} holds {inner.value}{self._here}"
        if inner.ref == ENDING:
            return ", which no player reaches" if self._is_achievement else ", which is never so here"
        slot, name = self._model.layout.slots[inner.ref], DIALECT.spell(inner.field)
        if inner.ref.scope == VARIABLE and not slot.mask & self._causes.changed:
            self._causes.starved[self._question] = slot
            return f"; {name} stays {self._spell(slot, slot.code(self._model.start.state))}"
        variable = self._model.program.variables[inner.ref.name] if inner.ref.scope == VARIABLE else None
        if variable and variable.value_type.name == "text":
            if inner.operator == "equals" and answer_for(variable, inner.value) != inner.value:
                return ", and no player can type that"
            return f", which is never so{self._here}"
        if slot.domain.names:
            codes = [code for code in range(slot.domain.top + 1) if self._find_accepted(slot, code, code)]
            return f"; {name} is always {listed(self._spell(slot, code) for code in codes)}{self._here}"
        if (
            slot.domain.step > 1
            and inner.operator in ("equals", "in")
            and encoded(clause.test, self._model.layout) is False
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

    def _range_of_sides(self, inner: Relation | Comparison, sides: tuple[Expr, ...], is_negated: bool) -> str:
        """As in `; logic + 2 is at most 7 here`."""
        never = f", which never holds{self._here}"
        if inner.operator not in ORDERINGS:
            return never
        sign = 1 if inner.operator.startswith("greater") != is_negated else -1
        terms = (inner.left, inner.right) if isinstance(inner, Relation) else (Read(field=inner.field), None)
        limits = [
            self._extreme_value(side, direction) for side, direction in zip(sides, (sign, -sign), strict=True)
        ]
        # Where the ranges overlap, it is only together that the two sides never fit.
        if compare(limits[0], inner.operator, limits[1]) != is_negated:
            return never
        bounds = ("at most ", "at least ")[::sign]
        told = [
            f"{print_condition(term, self._dialect)} is {bound if refs_in(side) else ''}{limit}"
            for term, side, bound, limit in zip(terms, sides, bounds, limits, strict=True)
            if term is not None and not isinstance(term, Value)
        ]
        return f"; {', and '.join(told)}{self._here}" if told else never

    def _extreme_value(self, expr: Expr, sign: int) -> int:
        """The highest value that it can have here, or with a sign of -1 the lowest."""
        if not (refs := refs_in(expr)):
            return int(evaluate(expr, lambda _: None))
        space, slots = self._solver.search.space, self._model.layout.slots
        cases, mask = space.cases(expr), sum(slots[ref].mask for ref in refs)

        def can_have(values: Iterable[object]) -> bool:
            states = reduce(or_, (cases[value] for value in values), space.none)
            goal = self._solver.refusals.accepted(
                Goal(dict.fromkeys(self._points, states), mask), self._clock
            )
            return self._solver.ask((self._name, "value", states), goal, self._clock) is not None

        if (loose := [value for value in cases if isinstance(value, Between)]) and can_have(loose):
            raise Unbounded(mask)
        values = sorted((value for value in cases if not isinstance(value, Between)), reverse=sign > 0)
        index = bisect_left(range(len(values)), True, key=lambda last: can_have(values[: last + 1]))
        if index == len(values):
            raise Unbounded(mask)
        return int(values[index])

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


def _too_soon(clauses: list[_Clause]) -> str:
    """Why an achievement is never earned, though a player can stand where its condition holds."""
    if _reads_achievements(clauses):
        return "it needs an achievement that is listed after it, which it sees one choice too late"
    return "what it needs holds only at the very start, and achievements are first checked after a choice"


def _depends_on_order(clause: _Clause) -> bool:
    """An achievement sees the later ones as they were a step ago, which no state at a stop shows."""
    is_plain = isinstance(written := clause.written, Comparison) and written == DIALECT.alone(written.field)
    return not is_plain and _reads_achievements([clause])
