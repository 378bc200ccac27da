"""Looking inside a run: what changed when, why a choice is shut, and where to stop."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import assert_never

from storyproof.base.rng import stream
from storyproof.base.wording import quoted
from storyproof.expressions.compiling import compile_term, holds
from storyproof.expressions.conditions import AllOf, AnyOf, Condition
from storyproof.expressions.evaluation import evaluate
from storyproof.expressions.printing import print_condition
from storyproof.expressions.tokens import spell_value
from storyproof.expressions.tree import refs_in
from storyproof.kinds.story.compiler.story import compile_story
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.schema import NODES
from storyproof.kinds.story.syntax import DIALECT
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import node_title
from storyproof.model.records import Scalar
from storyproof.narrative.interpreter import Availability, availability, open_choices
from storyproof.narrative.program import VARIABLE, Choose, Gate
from storyproof.narrative.state import StoryState
from storyproof.play.timeline import Run, SetByHand

MOST_FREE_STEPS = 500


@dataclass(frozen=True)
class LastChange:
    position: int
    was: Scalar
    where: str


def last_changes(content: Content, run: Run) -> dict[str, LastChange]:
    changes: dict[str, LastChange] = {}
    blocks = compile_story(content).blocks
    for position in range(run.position, -1, -1):
        state = run.states[position].inner
        if position and isinstance(event := run.events[position - 1], SetByHand):
            was = run.states[position - 1].inner.variables[event.name]
            changes.setdefault(event.name, LastChange(position, was, "set by hand"))
        for move in reversed(state.moves):
            entered = blocks[state.node]
            places = {op.ref: NODES.place(state.node, *entered.path) for op in entered.ops}
            places |= {op.ref: NODES.place(move.before.node, *move.link.path) for op in move.link.ops}
            for (scope, name, _), place in places.items():
                if scope != VARIABLE or name in changes:
                    continue
                if (was := move.before.variables[name]) != state.variables[name]:
                    changes[name] = LastChange(position, was, describe_place(content, place))
            state = move.before
    return changes


@dataclass(frozen=True)
class Clause:
    words: str
    holds: bool
    # The values that it looked at.
    values: str = ""
    parts: tuple["Clause", ...] = ()


@dataclass(frozen=True)
class ChoiceStatus:
    """A choice as the tester sees it, with the reasons clause by clause."""

    label_key: str
    state: Availability
    clauses: tuple[Clause, ...]


def choice_statuses(content: Content, state: StoryState) -> list[ChoiceStatus]:
    exit = compile_story(content).blocks[state.node].exit
    if not isinstance(exit, Choose):
        return []
    statuses = []
    for choice, link in zip(exit.choices, exit.links, strict=True):
        place = NODES.place(state.node, *link.path)
        clauses = (clause for gate in choice.gates for clause in _gate_clauses(content, place, gate, state))
        statuses.append(ChoiceStatus(choice.label_key, availability(choice, state), tuple(clauses)))
    return statuses


def _gate_clauses(content: Content, choice: Place, gate: Gate, state: StoryState) -> Iterator[Clause]:
    passes = evaluate(gate.test, state.read)
    match gate.role:
        case "show_when" | "requirements":
            lead = "Show if " if gate.role == "show_when" else "Needs "
            yield from _clauses(content.at(choice.at(gate.role)), state, lead)
        case "once":
            yield Clause("Only once", passes, "not taken yet" if passes else "already taken")
        case "fallback":
            why = "nothing else can be taken" if passes else "another choice can be taken"
            yield Clause("Last resort", passes, why)
        case _:
            assert_never(gate.role)


def _clauses(condition: Condition, state: StoryState, lead: str = "") -> Iterator[Clause]:
    if isinstance(condition, AllOf) and condition.all and lead:
        for part in condition.all:
            yield from _clauses(part, state, lead)
        return
    words, is_true = lead + print_condition(condition, DIALECT), holds(condition, state.read)
    parts = (
        condition.all
        if isinstance(condition, AllOf)
        else condition.any
        if isinstance(condition, AnyOf)
        else ()
    )
    refs = refs_in(compile_term(condition))
    values = ", ".join(f"{DIALECT.spell(ref.field)} is {spell_value(state.read(ref))}" for ref in refs)
    yield Clause(
        words,
        is_true,
        "" if parts else values,
        tuple(clause for part in parts for clause in _clauses(part, state)),
    )


@dataclass(frozen=True)
class Breakpoints:
    nodes: frozenset[str] = frozenset()
    conditions: tuple[Condition, ...] = ()

    def hit(self, content: Content, run: Run, position: int) -> str | None:
        """What a step did that the tester wanted to stop for. A condition counts when it turns true."""
        state = run.states[position].inner
        entered = [*(move.before for move in state.moves), state]
        is_hand_set = position > 0 and isinstance(run.events[position - 1], SetByHand)
        before = [run.states[position - 1].inner] if is_hand_set else entered[:1] if position else []
        for moment in entered[1:] if position and not is_hand_set else entered:
            title = quoted(node_title(content, moment.node))
            if moment.node in self.nodes and not is_hand_set:
                return f"the story entered {title}"
            for condition in self.conditions:
                if _holds_if_known(condition, moment) and not any(
                    _holds_if_known(condition, earlier) for earlier in before
                ):
                    return f"{print_condition(condition, DIALECT)} came true at {title}"
            before = [moment]
        return None

    def first_hit(self, content: Content, run: Run, start: int, end: int) -> int | None:
        positions = range(start, end + 1) if self.nodes or self.conditions else ()
        return next((position for position in positions if self.hit(content, run, position)), None)


def _holds_if_known(condition: Condition, state: StoryState) -> bool:
    try:
        return holds(condition, state.read)
    except KeyError:
        # Its variable has been renamed or deleted since.
        return False


def run_on(content: Content, run: Run, breakpoints: Breakpoints) -> Run:
    """To the next breakpoint: along the timeline while there is more of it, and then choosing at random."""
    last = len(run.states) - 1
    if (hit := breakpoints.first_hit(content, run, run.position + 1, last)) is not None:
        return run.go_to(hit)
    run, chooser = run.go_to(last), stream(run.seed, f"run on:{last}")
    program = compile_story(content)
    for _ in range(MOST_FREE_STEPS):
        if not (choices := open_choices(program, run.state.inner)):
            break
        run = run.take(choices[chooser.below(len(choices))])
        if run.blocked or breakpoints.hit(content, run, run.position):
            break
    return run
