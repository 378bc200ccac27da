"""Looking inside a run: what changed when, why a choice is shut, and where to stop."""

from collections.abc import Iterator
from dataclasses import dataclass

from storyproof.base.rng import stream
from storyproof.base.wording import quoted
from storyproof.expressions.condition_syntax import print_condition
from storyproof.expressions.conditions import AllOf, AnyOf, Comparison, Condition, holds
from storyproof.expressions.tokens import spell_value
from storyproof.kinds.story.gates import is_enabled, is_shown
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.playtest.loop_detection import open_choices
from storyproof.kinds.story.schema import NODES, ChoiceNode, way_path, ways
from storyproof.kinds.story.state import StoryState
from storyproof.kinds.story.syntax import DIALECT
from storyproof.model.content import Content
from storyproof.model.editor_state import node_title
from storyproof.model.records import Scalar, walk
from storyproof.play.timeline import Run, SetByHand

MOST_FREE_STEPS = 500


@dataclass(frozen=True)
class LastChange:
    position: int
    was: Scalar
    where: str


def last_changes(content: Content, run: Run) -> dict[str, LastChange]:
    changes: dict[str, LastChange] = {}
    for position in range(run.position, -1, -1):
        state = run.states[position].inner
        if position and isinstance(event := run.events[position - 1], SetByHand):
            was = run.states[position - 1].inner.variables[event.name]
            changes.setdefault(event.name, LastChange(position, was, "set by hand"))
        for move in reversed(state.moves):
            node = content[NODES][move.before.node]
            by_way = {effect.var for effect in ways(node)[move.way].effects or ()}
            for name in by_way | {effect.var for effect in content[NODES][state.node].on_enter or ()}:
                if name not in changes and (was := move.before.variables[name]) != state.variables[name]:
                    place = (
                        NODES.place(move.before.node, *way_path(node, move.way))
                        if name in by_way
                        else NODES.place(state.node, "on_enter")
                    )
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
    """A choice as the tester sees it: "open", "locked" or "hidden", and clause by clause why."""

    label_key: str
    state: str
    clauses: tuple[Clause, ...]


def choice_statuses(content: Content, state: StoryState) -> list[ChoiceStatus]:
    node, found = content[NODES][state.node], []
    for choice in node.choices if isinstance(node, ChoiceNode) else ():
        assert isinstance(node, ChoiceNode)
        gates = ("Show if", choice.show_when), ("Needs", choice.requirements)
        clauses = [clause for lead, gate in gates if gate for clause in _clauses(gate, state, f"{lead} ")]
        if choice.once:
            is_fresh = (state.node, choice.id) not in state.spent
            clauses.append(Clause("Only once", is_fresh, "not taken yet" if is_fresh else "already taken"))
        if choice.fallback:
            is_last = not any(
                not each.fallback and is_shown(node, each, state) and is_enabled(each, state)
                for each in node.choices
            )
            clauses.append(
                Clause(
                    "Last resort",
                    is_last,
                    "nothing else can be taken" if is_last else "another choice can be taken",
                )
            )
        word = (
            "hidden"
            if not is_shown(node, choice, state)
            else "open"
            if is_enabled(choice, state)
            else "locked"
        )
        found.append(ChoiceStatus(choice.label_key, word, tuple(clauses)))
    return found


def _clauses(condition: Condition, state: StoryState, lead: str = "") -> Iterator[Clause]:
    if isinstance(condition, AllOf) and condition.all and lead:
        for part in condition.all:
            yield from _clauses(part, state, lead)
        return
    words, is_true = lead + print_condition(condition, DIALECT), holds(condition, state)
    parts = (
        condition.all
        if isinstance(condition, AllOf)
        else condition.any
        if isinstance(condition, AnyOf)
        else ()
    )
    fields = dict.fromkeys(part.field for _, part in walk(condition) if isinstance(part, Comparison))
    values = ", ".join(f"{DIALECT.spell(field)} is {spell_value(state.read(field))}" for field in fields)
    yield Clause(
        words,
        is_true,
        "" if parts else values,
        tuple(each for part in parts for each in _clauses(part, state)),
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
                    _holds_if_known(condition, each) for each in before
                ):
                    return f"{print_condition(condition, DIALECT)} came true at {title}"
            before = [moment]
        return None

    def first_hit(self, content: Content, run: Run, start: int, end: int) -> int | None:
        positions = range(start, end + 1) if self.nodes or self.conditions else ()
        return next((position for position in positions if self.hit(content, run, position)), None)


def _holds_if_known(condition: Condition, state: StoryState) -> bool:
    try:
        return holds(condition, state)
    except KeyError:
        # Its variable has been renamed or deleted since.
        return False


def run_on(content: Content, run: Run, breakpoints: Breakpoints) -> Run:
    """To the next breakpoint: along the timeline while there is more of it, and then choosing at random."""
    last = len(run.states) - 1
    if (hit := breakpoints.first_hit(content, run, run.position + 1, last)) is not None:
        return run.go_to(hit)
    run, whim = run.go_to(last), stream(run.seed, f"run on:{last}")
    for _ in range(MOST_FREE_STEPS):
        if not (choices := open_choices(content, run.state)):
            break
        run = run.take(choices[whim.below(len(choices))])
        if run.blocked or breakpoints.hit(content, run, run.position):
            break
    return run
