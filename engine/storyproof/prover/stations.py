"""A block as plain stations and arcs, which is all that the rest of the prover knows.

Calls, questions and the host game become ordinary tests and ops here. Whatever a player can type, or the host
can set, becomes a choice among enough values to stand for them all.
"""

from collections.abc import Hashable, Iterator, Mapping
from typing import Literal, NamedTuple, assert_never

from storyproof.base.limits import MAX_CALL_DEPTH
from storyproof.expressions.tree import TRUE, Binary, Chain, Constant, Expr, Negation, Ref
from storyproof.model.records import Path, Scalar
from storyproof.narrative.interpreter import answer_for, pushed
from storyproof.narrative.program import (
    INSIDE,
    VARIABLE,
    Add,
    Block,
    Branch,
    Call,
    Choose,
    End,
    Input,
    Link,
    Op,
    Program,
    Random,
    Return,
    Set,
)
from storyproof.narrative.state import Frame
from storyproof.prover.call_stacks import CallStacks, Stack
from storyproof.runtime.kind import HOST_ENTER, HOST_SET

# The station that a step comes to when it trips the settle guard. No node's id is empty.
TRIPPED = ""
# From this station the host game starts any conversation.
ENTRIES = f"{INSIDE}entries"
STACK = Ref("stack")
# The `way` of an arc that is the second half of a move.
UNSEEN = -1
# A station that is no block has its block's key, this, and a label.
_EXTRA = INSIDE * 3
# A number with more values than this is picked bit by bit.
_FEW_VALUES = 32


class Probe(NamedTuple):
    """One more question at a block: can this test hold there? The label says what it stands for."""

    test: Expr
    label: Hashable


class Arc(NamedTuple):
    target: str
    test: Expr = TRUE
    ops: tuple[Op, ...] = ()
    # The index of the block's link that it follows, if the interpreter makes such a move.
    way: int | None = None
    path: Path = ()
    # The id of the action that takes it, if one does.
    action: str | None = None
    # The variable whose new value that action gives.
    answer: Ref | None = None
    # Whether it needs a question of its own. For any other, entering its station answers.
    is_asked: bool = False
    role: Literal["", "choice", "return", "host", "restart"] = ""

    @property
    def counts(self) -> bool:
        """Whether it counts toward the settle guard."""
        return self.way is not None and self.target != TRIPPED and INSIDE not in self.target


class Station(NamedTuple):
    arcs: tuple[Arc, ...]
    # "wait" is part of no step: it is inside an answer, or between the host's actions.
    role: Literal["through", "choice", "ending", "wait"]
    ops: tuple[Op, ...] = ()
    # The test of each line.
    lines: tuple[Expr, ...] = ()
    probes: tuple[Probe, ...] = ()
    # Whether a step ends here, so that the achievements are tried.
    ends_step: bool = False
    ending: str | None = None
    # Whether an arc is taken only if those before it are not.
    is_ordered: bool = False
    # If chance picks an arc, the weight of each.
    weights: tuple[int, ...] = ()
    # For a call, the station that it comes back to.
    resume: str | None = None
    # For a call, whether its node has always been called already, so that the node only starts again.
    starts_again: bool = False


def block_of(station: str) -> str:
    at = station.rfind(_EXTRA)
    return station if at < 0 else station[:at]


class StationMaker:
    def __init__(
        self, program: Program, stacks: CallStacks, texts: tuple[str, ...], entries: list[str]
    ) -> None:
        """`texts` stand for every value that a text variable can have."""
        self._program, self._stacks, self._texts, self._entries = program, stacks, texts, entries
        self._hosted = [name for name, variable in sorted(program.stored.items()) if variable.is_set_by_game]
        self.has_host = bool(entries or self._hosted)

    def entry_stations(self) -> dict[str, Station]:
        reset = (Set(STACK, Constant(0)),)
        arcs = tuple(Arc(entry, ops=reset, action=HOST_ENTER, role="restart") for entry in self._entries)
        return {ENTRIES: Station(arcs, "wait")} if arcs else {}

    def stations(self, key: str, block: Block, probes: tuple[Probe, ...]) -> Mapping[str, Station]:
        extra: dict[str, Station] = {}
        lines = tuple([line.test for line in block.lines])
        own = self._station(key, block, extra)._replace(
            ops=block.ops, lines=lines, probes=probes, ends_step=block.is_stop
        )
        if block.is_stop and self._entries:
            own = own._replace(arcs=(*own.arcs, Arc(ENTRIES, role="restart")))
        if block.is_stop and self._hosted:
            # The host's changes lead back to where the player waits, and must not run the block's ops again.
            waits = f"{key}{_EXTRA}waits"
            extra[waits] = own._replace(arcs=(*own.arcs, *self._host_arcs(waits)), ops=(), ends_step=False)
            own = Station((Arc(waits),), "wait", block.ops, ends_step=True, ending=own.ending)
        return {key: own, **extra}

    def _station(self, key: str, block: Block, extra: dict[str, Station]) -> Station:
        match exit := block.exit:
            case Choose():
                arcs = []
                for way, (link, choice) in enumerate(zip(exit.links, exit.choices, strict=True)):
                    test = Chain(True, tuple([gate.test for gate in choice.gates])) if choice.gates else TRUE
                    # A choice that can be taken only once is still open on the first visit.
                    is_asked = bool(choice.gates) and (
                        any(gate.role != "once" for gate in choice.gates) or "offers" in link.path
                    )
                    arcs.append(
                        Arc(link.target, test, link.ops, way, link.path, choice.id, None, is_asked, "choice")
                    )
                return Station(tuple(arcs), "choice")
            case Branch():
                arcs = _arcs(exit.links, exit.tests, is_asked=bool(exit.tests))
                return Station(_evened(key, arcs, extra), "through", is_ordered=True)
            case Random():
                tests = (*exit.tests, Negation(Chain(False, exit.tests))) if exit.tests else ()
                arcs = _arcs(exit.links, tests, is_asked=bool(tests))
                return Station(_evened(key, arcs, extra), "through", weights=exit.weights)
            case Input():
                return Station(tuple(self._answer_arcs(key, exit, extra)), "choice")
            case Call():
                callee, calls = exit.links[0].target, tuple(self._call_arcs(key, exit))
                again = all(any(frame.callee == callee for frame in stack) for stack in self._stacks.at(key))
                return Station(calls, "through", resume=exit.resume, starts_again=again)
            case Return():
                return Station(tuple(self._return_arcs(key, exit)), "through")
            case End():
                return Station((), "ending", ending=exit.ending)
            case _:
                assert_never(exit)

    def _has_stack(self, stack: Stack) -> Expr:
        return Binary("equals", STACK, Constant(self._stacks.numbers[stack]))

    def _with_stack(self, stack: Stack) -> Op:
        return Set(STACK, Constant(self._stacks.numbers[stack]))

    def _call_arcs(self, key: str, call: Call) -> Iterator[Arc]:
        (link,) = call.links
        for stack in self._stacks.at(key):
            after = pushed(stack, Frame(link.target, call.resume))
            if len(after) > MAX_CALL_DEPTH:
                yield Arc(TRIPPED, self._has_stack(stack), path=link.path)
            else:
                yield Arc(
                    link.target, self._has_stack(stack), (*link.ops, self._with_stack(after)), 0, link.path
                )

    def _return_arcs(self, key: str, exit: Return) -> Iterator[Arc]:
        for stack in self._stacks.at(key):
            if stack:
                yield Arc(
                    stack[-1].resume,
                    self._has_stack(stack),
                    (self._with_stack(stack[:-1]),),
                    0,
                    role="return",
                )
            else:
                yield Arc(exit.links[0].target, self._has_stack(stack), (), 0, exit.links[0].path)

    def _answer_arcs(self, key: str, question: Input, extra: dict[str, Station]) -> Iterator[Arc]:
        (link,), ref = question.links, question.ref
        variable = self._program.variables[ref.name]

        def answer(*ops: Op) -> Arc:
            return Arc(link.target, TRUE, (*ops, *link.ops), 0, link.path, question.id, ref)

        low, high = variable.bounds
        if isinstance(variable.initial, str):
            yield from (
                answer(Set(ref, Constant(text))) for text in self._texts if answer_for(variable, text) == text
            )
        elif high - low < _FEW_VALUES:
            yield from (answer(Set(ref, Constant(value))) for value in range(low, high + 1))
        else:
            bits = (high - low).bit_length()
            yield Arc(f"{key}{_EXTRA}{bits - 1}", ops=(Set(ref, Constant(low)),), path=link.path)
            for bit in range(bits):
                onward = Arc(f"{key}{_EXTRA}{bit - 1}", path=link.path) if bit else answer()
                added = onward._replace(ops=(Add(ref, 1 << bit), *onward.ops))
                extra[f"{key}{_EXTRA}{bit}"] = Station((onward, added), "wait")

    def _host_arcs(self, target: str) -> Iterator[Arc]:
        for name in self._hosted:
            ref = Ref(VARIABLE, name)
            yield from (
                Arc(target, TRUE, (op,), action=HOST_SET, answer=ref, role="host")
                for op in self._any_value(ref)
            )

    def _any_value(self, ref: Ref) -> Iterator[Op]:
        """Ops of which a few in a row can give the variable any value."""
        variable = self._program.variables[ref.name]
        if isinstance(variable.initial, tuple):
            yield from (
                Set(ref._replace(part=member), Constant(held))
                for member in variable.values
                for held in (False, True)
            )
        elif type(variable.initial) is int:
            low, high = variable.bounds
            yield Set(ref, Constant(low))
            yield from (Add(ref, 1 << bit) for bit in range((high - low).bit_length()))
        else:
            values: tuple[Scalar, ...] = (
                (variable.values or self._texts) if isinstance(variable.initial, str) else (False, True)
            )
            yield from (Set(ref, Constant(value)) for value in values)


def _arcs(links: tuple[Link, ...], tests: tuple[Expr, ...], is_asked: bool) -> list[Arc]:
    return [
        Arc(
            link.target, tests[way] if way < len(tests) else TRUE, link.ops, way, link.path, is_asked=is_asked
        )
        for way, link in enumerate(links)
    ]


def _evened(key: str, arcs: list[Arc], extra: dict[str, Station]) -> tuple[Arc, ...]:
    """All of a station's arcs count toward the settle guard, or none, so chance has no say in a trip."""
    if len(arcs) > 1 and len({arc.counts for arc in arcs}) > 1:
        for index, arc in enumerate(arcs):
            if arc.counts:
                extra[name := f"{key}{_EXTRA}{index}"] = Station(
                    (Arc(arc.target, way=UNSEEN, path=arc.path),), "through"
                )
                arcs[index] = arc._replace(target=name)
    return tuple(arcs)
