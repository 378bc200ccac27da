"""What Twine remembers by itself, made into variables: the turn, the way back, and what has been set."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from storyproof_plugins.twine.expressions import (
    NOTHING,
    PREVIOUS,
    TRUE,
    TURNS,
    Expr,
    Lit,
    Op,
    Var,
    Visits,
    folded,
    given,
    is_op,
    op,
    parts,
    rewritten,
)
from storyproof_plugins.twine.statements import (
    Arm,
    Body,
    Goto,
    If,
    Link,
    Print,
    Set,
    Snippet,
    Statement,
    expressions,
    mapped,
    walk,
    with_expressions,
)

Pages = dict[str, Body]
_OURS = Snippet("")
_TURNS = Var("passages seen")


def used_in(body: Body) -> Iterator[Expr]:
    return (part for statement in walk(body) for expr in expressions(statement) for part in parts(expr))


def sets_in(pages: Pages) -> list[Set]:
    return [statement for body in pages.values() for statement in walk(body) if isinstance(statement, Set)]


def changed(body: Body, change: Callable[[Expr], Expr]) -> Body:
    return mapped(
        body, lambda statement: [with_expressions(statement, lambda expr: folded(rewritten(expr, change)))]
    )


def starting_values(pages: Pages, opening: list[str]) -> dict[str, Lit]:
    """What the opening passages set outright, before anything looks at it. The last of them is the start."""
    values: dict[str, Lit] = {}
    touched: set[str] = set()
    for name in opening:
        rest: Body = []
        for statement in pages[name]:
            is_first = (
                isinstance(statement, Set) and statement.name not in touched and statement.name[0] != "_"
            )
            if (
                isinstance(statement, Set)
                and is_first
                and isinstance(statement.value, Lit)
                and statement.value.kind is not float
            ):
                values[statement.name] = statement.value
                if name != opening[-1]:
                    continue
            rest.append(statement)
            touched |= {part.name for part in used_in([statement]) if isinstance(part, Var)}
            touched |= {inner.name for inner in walk([statement]) if isinstance(inner, Set)}
        pages[name] = rest
    return {name: value for name, value in values.items() if value != NOTHING}


def count_turns(pages: Pages, scenes: set[str]) -> None:
    if any(TURNS in used_in(body) for body in pages.values()):
        for name, body in pages.items():
            count = [Set(_TURNS.name, op("+", _TURNS, Lit(1)), _OURS)] if name in scenes else []
            pages[name] = [*count, *changed(body, lambda part: _TURNS if part == TURNS else part)]


def count_printed_visits(pages: Pages, find: Callable[[str], str | None]) -> None:
    """A condition can read the engine's count, but a text can only show a variable."""
    counts: dict[str, Var] = {}

    def counted(statement: Statement) -> Body:
        if (
            isinstance(statement, Print)
            and isinstance(statement.value, Visits)
            and (name := find(statement.value.passage))
        ):
            return [replace(statement, value=counts.setdefault(name, Var(f"visits to {name}")))]
        return [statement]

    for name, body in pages.items():
        if any(
            isinstance(statement, Print) and isinstance(statement.value, Visits) for statement in walk(body)
        ):
            pages[name] = mapped(body, counted)
    for name, count in counts.items():
        pages[name] = [Set(count.name, op("+", count, Lit(1)), _OURS), *pages[name]]


def spell_out_limits(pages: Pages, starting: dict[str, Lit]) -> None:
    """A limit that never changes, as in `Math.min($health + 5, $most)`, is as good as a number."""
    sets = sets_in(pages)
    changing = {assignment.name for assignment in sets if assignment.value != starting.get(assignment.name)}
    fixed: dict[Expr, Expr] = {Var(name): lit for name, lit in starting.items() if name not in changing}

    def spelled(part: Expr) -> Expr:
        if isinstance(part, Op) and part.name in ("min", "max"):
            return Op(part.name, tuple(fixed.get(expr, expr) for expr in part.args))
        return part

    if any(is_op(assignment.value, "min", "max") for assignment in sets):
        pages |= {name: changed(body, spelled) for name, body in pages.items()}


def forget_temporaries(pages: Pages) -> None:
    known = {assignment.name for assignment in sets_in(pages)}
    for name, body in pages.items() if any(variable[0] == "_" for variable in known) else ():
        stale: dict[str, None] = {}
        fresh: set[str] = set()
        for statement in body:
            reads = (
                part.name for part in used_in([statement]) if isinstance(part, Var) and part.name[0] == "_"
            )
            stale |= {read: None for read in reads if read in known and read not in fresh}
            fresh |= {statement.name} if isinstance(statement, Set) else set()
        pages[name] = [
            *(Set(variable, NOTHING, _OURS) for variable in stale if not variable.startswith("_rolled")),
            *body,
        ]


def track_what_is_set(pages: Pages, starting: dict[str, Lit], is_unset_zero: bool) -> None:
    kinds: defaultdict[str, set[type]] = defaultdict(set)
    for assignment in sets_in(pages):
        kinds[assignment.name].add(assignment.value.kind if isinstance(assignment.value, Lit) else Op)
    asked: set[str] = set()

    def flag(part: Expr) -> Expr:
        match part:
            case Op("==" | "!=", (Var(name), zero)) if (
                is_unset_zero and zero == Lit(0) and kinds[name] == {bool}
            ):
                is_set = flag(op("defined", Var(name)))
                return is_set if part.name == "!=" else op("not", is_set)
            case Op("defined", (Var(name),)) if name in starting and type(None) not in kinds[name]:
                return TRUE
            case Op("defined", (Var(name),)):
                asked.add(name)
                return Var(f"{name} is set")
            case Op("defined", (Lit(value),)):
                return Lit(value is not None)
        return part

    def flagged(statement: Statement) -> Body:
        if isinstance(statement, Set) and statement.name in asked:
            return [statement, Set(f"{statement.name} is set", Lit(statement.value != NOTHING), _OURS)]
        return [statement]

    for name, body in pages.items():
        if any(is_op(part, "defined") or (is_unset_zero and part == Lit(0)) for part in used_in(body)):
            pages[name] = changed(body, flag)
    if asked:
        pages |= {name: mapped(body, flagged) for name, body in pages.items()}
        starting |= {f"{name} is set": Lit(name in starting) for name in sorted(asked)}


class WayBack:
    """A passage that asks where the player came from has a variable, which the links to it set."""

    def __init__(self, pages: Pages, start: str, find: Callable[[str], str | None]) -> None:
        self._pages, self._start, self._find = pages, start, find
        self._askers = {name for name, body in pages.items() if PREVIOUS in used_in(body)}
        self._sources: defaultdict[str, set[str]] = defaultdict(set)
        self._assigned: defaultdict[Expr, list[Expr]] = defaultdict(list)
        for assignment in sets_in(pages):
            self._assigned[Var(assignment.name)].append(assignment.value)

    def track(self) -> None:
        if not self._askers:
            return
        self._sources[self._start].add("")
        for name, body in self._pages.items():
            for target in (target for statement in walk(body) for target in self._targets(statement, name)):
                self._sources[target].add(name)
        for name, body in self._pages.items():
            self._pages[name] = mapped(body, partial(self._tracked, name))

    def _targets(self, statement: Statement, here: str) -> list[str]:
        if not isinstance(statement, Goto) or not statement.snippet.text:
            return []
        values = (
            value for part in parts(statement.target) for value in (part, *self._assigned.get(part, ()))
        )
        names = (lit.value for value in values for lit in parts(value) if isinstance(lit, Lit))
        found = {self._find(name) for name in names if isinstance(name, str)}
        return sorted(
            found_name
            for found_name in found
            if found_name and found_name in self._askers and found_name != here
        )

    def _came_from(self, name: str) -> Expr:
        sources = self._sources[name]
        return Var(f"before {name}") if len(sources) > 1 else Lit(next(iter(sources), ""))

    def _tracked(self, here: str, statement: Statement) -> Body:
        before: Body = []
        for target in self._targets(statement, here):
            if isinstance(variable := self._came_from(target), Var) and isinstance(statement, Goto):
                mark: Body = [Set(variable.name, Lit(here), _OURS)]
                test = op("==", statement.target, Lit(target))
                before += mark if isinstance(statement.target, Lit) else [If((Arm(test, mark, _OURS),))]
        back = self._came_from(here)
        if isinstance(statement, Link) and here == self._start and isinstance(back, Var):
            goes_back = any(isinstance(other, Goto) and other.target == back for other in statement.body)
            statement = replace(statement, when=op("and", statement.when, back)) if goes_back else statement
        return [*before, with_expressions(statement, lambda expr: given(expr, PREVIOUS, back))]
