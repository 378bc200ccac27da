"""Looking inside a run: what changed when, why a choice is shut, and where to stop."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, assert_never

from storyproof.base.rng import stream
from storyproof.base.wording import quoted
from storyproof.expressions.compiling import compile_term
from storyproof.expressions.conditions import (
    FIELD_READERS,
    AllOf,
    AnyOf,
    Condition,
    Operation,
    Read,
    Relation,
    Term,
    parts_of,
)
from storyproof.expressions.evaluation import evaluate
from storyproof.expressions.tokens import spell_value
from storyproof.expressions.value_types import Held
from storyproof.kinds.story.compiler.scope import StoryScope
from storyproof.kinds.story.compiler.story import compile_story, place_of
from storyproof.kinds.story.places import describe_place, text_preview
from storyproof.kinds.story.playtest.conditions import compiled_test, spelt, terms_in
from storyproof.kinds.story.playtest.player_actions import PlayerActions
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import node_title
from storyproof.narrative.interpreter import Availability, availability
from storyproof.narrative.program import VARIABLE, Choose, Gate, Input
from storyproof.narrative.state import StoryState
from storyproof.play.timeline import Run, SetByHand, variable_set_by

MOST_FREE_STEPS = 500


@dataclass(frozen=True)
class LastChange:
    position: int
    was: Held
    where: str


def last_changes(content: Content, run: Run) -> dict[str, LastChange]:
    changes: dict[str, LastChange] = {}
    blocks = compile_story(content).blocks
    for position in range(run.position, -1, -1):
        state = run.states[position].inner
        earlier = run.states[position - 1].inner if position else None
        if earlier and (name := variable_set_by(event := run.events[position - 1])):
            how = "set by hand" if isinstance(event, SetByHand) else "set by the game"
            changes.setdefault(name, LastChange(position, earlier.variables[name], how))
            continue
        arrivals = [(move.before, move.link) for move in reversed(state.moves)]
        # The host game enters a node by no link.
        for before, link in [*arrivals, (earlier, None)] if earlier else arrivals:
            entered = blocks[state.block]
            places = {op.ref[:2]: place_of(content, state.block, entered.path) for op in entered.ops}
            if link:
                places |= {op.ref[:2]: place_of(content, before.block, link.path) for op in link.ops}
            for (scope, name), place in places.items():
                if scope != VARIABLE or name in changes:
                    continue
                if (was := before.variables[name]) != state.variables[name]:
                    changes[name] = LastChange(position, was, describe_place(content, place))
            state = before
    return changes


def describe_event(content: Content, run: Run, position: int) -> str:
    """What the tester did to come to a position after the start."""
    event, state = run.events[position - 1], run.states[position].inner
    if name := variable_set_by(event):
        how = "by hand" if isinstance(event, SetByHand) else "by the game"
        return f"{name} = {spell_value(state.variables[name])}, {how}"
    assert not isinstance(event, SetByHand)
    first = state.moves[0] if state.moves else None
    if first is None or event.as_action.is_hosts:
        return f"The game enters {node_title(content, event.params['node'])}"
    if isinstance(first.exit, Choose):
        return text_preview(content, first.exit.choices[first.way].label_key)
    return f"Answered {quoted(str(event.params['answer']))}"


class CallReport(NamedTuple):
    words: str
    # Where the call was made.
    place: Place


def call_stack(content: Content, state: StoryState) -> list[CallReport]:
    """The innermost call first."""
    blocks, reports = compile_story(content).blocks, []
    for callee, resume in reversed(state.calls):
        place = place_of(content, resume, blocks[resume].path)
        words = f"{node_title(content, callee)}, called from {node_title(content, place.key)}"
        reports.append(CallReport(words, place))
    return reports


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
    exit = compile_story(content).blocks[state.block].exit
    if not isinstance(exit, Choose):
        return []
    statuses = []
    for choice, link in zip(exit.choices, exit.links, strict=True):
        place = place_of(content, state.block, link.path)
        clauses = (clause for gate in choice.gates for clause in _gate_clauses(content, place, gate, state))
        statuses.append(ChoiceStatus(choice.label_key, availability(choice, state), tuple(clauses)))
    return statuses


def _gate_clauses(content: Content, choice: Place, gate: Gate, state: StoryState) -> Iterator[Clause]:
    passes = evaluate(gate.test, state.read)
    match gate.role:
        case "show_when" | "requirements":
            lead = "Show if " if gate.role == "show_when" else "Needs "
            yield from _clauses(content, content.at(choice.at(gate.role)), state, lead)
        case "once":
            yield Clause("Only once", passes, "not taken yet" if passes else "already taken")
        case "fallback":
            why = "nothing else can be taken" if passes else "another choice can be taken"
            yield Clause("Last resort", passes, why)
        case _:
            assert_never(gate.role)


def _clauses(content: Content, condition: Term, state: StoryState, lead: str = "") -> Iterator[Clause]:
    parts = parts_of(condition) if isinstance(condition, AllOf | AnyOf) else ()
    if isinstance(condition, AllOf) and parts and lead:
        for part in parts:
            yield from _clauses(content, part, state, lead)
        return
    yield Clause(
        lead + spelt(content, condition),
        bool(_value(content, condition, state)),
        "" if parts else _values_read(content, condition, state),
        tuple(clause for part in parts for clause in _clauses(content, part, state)),
    )


def _values_read(content: Content, condition: Term, state: StoryState) -> str:
    """The value of each side that is worked out, and then of each name."""
    terms = terms_in(condition)
    sides = (side for term in terms if isinstance(term, Relation) for side in parts_of(term))
    shown: list[Term] = [side for side in sides if isinstance(side, Operation)]
    shown += [Read(field=term.field) for term in terms if isinstance(term, FIELD_READERS)]
    values = {spelt(content, term): _value(content, term, state) for term in shown}
    return ", ".join(f"{words} is {spell_value(value)}" for words, value in values.items())


def _value(content: Content, term: Term, state: StoryState) -> Any:
    return evaluate(compile_term(term, StoryScope(content)), state.read)


@dataclass(frozen=True)
class Breakpoints:
    nodes: frozenset[str] = frozenset()
    conditions: tuple[Condition, ...] = ()

    def hit(self, content: Content, run: Run, position: int) -> str | None:
        """What a step did that the tester wanted to stop for. A condition counts when it turns true."""
        state = run.states[position].inner
        before = run.states[position - 1].inner if position else None
        has_moved = not (position and variable_set_by(run.events[position - 1]))
        tests = [(condition, compiled_test(content, condition)) for condition in self.conditions]
        passed = (move.before for move in state.moves if not isinstance(move.exit, Choose | Input))
        for moment in (*passed, state):
            title = quoted(node_title(content, moment.node))
            # Only a node's first block has the node's id for its key.
            if has_moved and moment.block in self.nodes:
                return f"the story entered {title}"
            for condition, test in tests:
                if test and evaluate(test, moment.read) and not (before and evaluate(test, before.read)):
                    return f"{spelt(content, condition)} came true at {title}"
            before = moment
        return None

    def first_hit(self, content: Content, run: Run, start: int, end: int) -> int | None:
        positions = range(start, end + 1) if self.nodes or self.conditions else ()
        return next((position for position in positions if self.hit(content, run, position)), None)


def run_on(content: Content, run: Run, breakpoints: Breakpoints) -> Run:
    """To the next breakpoint: along the timeline while there is more of it, and then choosing at random."""
    last = len(run.states) - 1
    if (hit := breakpoints.first_hit(content, run, run.position + 1, last)) is not None:
        return run.go_to(hit)
    run, chooser = run.go_to(last), stream(run.seed, f"run on:{last}")
    actions = PlayerActions(compile_story(content))
    for _ in range(MOST_FREE_STEPS):
        if not (choices := actions.at(run.state.inner)):
            break
        run = run.take(choices[chooser.below(len(choices))])
        if run.blocked or breakpoints.hit(content, run, run.position):
            break
    return run
