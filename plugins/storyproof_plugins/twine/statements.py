"""The statements that every story format is parsed into. A passage is a list of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from storyproof_plugins.twine.expressions import RANDOM, TRUE, Expr, Var, is_op, parts

Style = Literal["italic", "bold"]


@dataclass(frozen=True, eq=False)
class Snippet:
    """One link or one piece of logic, as the author wrote it."""

    text: str
    kind: Literal["logic", "link"] = "logic"


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Mark:
    style: Style
    is_on: bool


@dataclass(frozen=True)
class Print:
    value: Expr
    snippet: Snippet


@dataclass(frozen=True)
class Set:
    name: str
    value: Expr
    snippet: Snippet


@dataclass(frozen=True)
class Arm:
    test: Expr
    body: "Body"
    snippet: Snippet


@dataclass(frozen=True)
class If:
    arms: tuple[Arm, ...]


@dataclass(frozen=True)
class Chance:
    arms: tuple[tuple[int, "Body"], ...]


@dataclass(frozen=True)
class Goto:
    target: Expr
    snippet: Snippet
    # "undo" steps back through the history. "include" goes on with the target on the same page.
    manner: Literal["go", "undo", "include"] = "go"


@dataclass(frozen=True)
class Link:
    """Anything that can be clicked. The player stays on the page unless the body goes to a passage."""

    label: "Body"
    body: "Body"
    snippet: Snippet
    once: Literal["a visit", "a game"] | None = None
    # These two conditions are tested again after each click.
    when: Expr = TRUE
    needs: Expr = TRUE
    reason: "Body" = field(default_factory=list)
    # Whether its label is part of the prose around it.
    is_inline: bool = True


@dataclass(frozen=True)
class Include:
    target: Expr
    snippet: Snippet
    # Only a widget has arguments.
    arguments: tuple[Expr, ...] | None = None


@dataclass(frozen=True)
class Unconverted:
    snippet: Snippet
    reason: str
    # The statements that are used in place of the unconverted code.
    kept: "Body" = field(default_factory=list)


@dataclass(frozen=True)
class Widget:
    """A call of the author's own macro, with that macro's body. It is converted only if all of that is."""

    snippet: Snippet
    kept: "Body"


@dataclass(frozen=True)
class Remark:
    """A line for the report about something that has no bearing on the logic."""

    source: str
    message: str


Statement = Text | Mark | Print | Set | If | Chance | Goto | Link | Include | Unconverted | Widget | Remark
Body = list[Statement]
BREAK = Text("\n\n")
# Most statements are plain text. Passes skip them by these sets, which is much faster than a `match`.
_HOLDERS = frozenset((If, Chance, Link, Unconverted, Widget))
_PROSE = frozenset((Text, Mark))


def bodies(statement: Statement) -> list[Body]:
    match statement:
        case If():
            return [arm.body for arm in statement.arms]
        case Chance():
            return [body for _, body in statement.arms]
        case Link():
            return [statement.label, statement.body, statement.reason]
        case Unconverted() | Widget():
            return [statement.kept]
    return []


def with_bodies(statement: Statement, change: Callable[[Body], Body]) -> Statement:
    if type(statement) not in _HOLDERS:
        return statement
    match statement:
        case If():
            return If(tuple(replace(arm, body=change(arm.body)) for arm in statement.arms))
        case Chance():
            return Chance(tuple((weight, change(body)) for weight, body in statement.arms))
        case Link(label=label, body=body, reason=reason):
            return replace(statement, label=change(label), body=change(body), reason=change(reason))
        case Unconverted() | Widget():
            return replace(statement, kept=change(statement.kept))
    return statement


def expressions(statement: Statement) -> list[Expr]:
    if type(statement) in _PROSE:
        return []
    match statement:
        case Print() | Set():
            return [statement.value]
        case If():
            return [arm.test for arm in statement.arms]
        case Goto():
            return [statement.target]
        case Include():
            return [statement.target, *(statement.arguments or ())]
        case Link():
            return [statement.when, statement.needs]
    return []


def with_expressions(statement: Statement, change: Callable[[Expr], Expr]) -> Statement:
    match statement:
        case Print() | Set():
            return replace(statement, value=change(statement.value))
        case If():
            return If(tuple(replace(arm, test=change(arm.test)) for arm in statement.arms))
        case Goto():
            return replace(statement, target=change(statement.target))
        case Include(target=target, arguments=arguments):
            return Include(change(target), statement.snippet, arguments and tuple(map(change, arguments)))
        case Link():
            return replace(statement, when=change(statement.when), needs=change(statement.needs))
    return statement


def walk(body: Body) -> Iterator[Statement]:
    waiting = body[::-1]
    while waiting:
        yield (statement := waiting.pop())
        if type(statement) in _HOLDERS:
            for inner in reversed(bodies(statement)):
                waiting.extend(reversed(inner))


def mapped(body: Body, change: Callable[[Statement], Body]) -> Body:
    """Replaces each statement, the innermost first."""
    return [new for old in body for new in change(with_bodies(old, lambda inner: mapped(inner, change)))]


def kept_of(body: Body, *kinds: type) -> Body:
    """Keeps only the statements of these kinds, with their conditions, and those that are reported."""
    kept: Body = []
    for statement in body:
        if isinstance(statement, If | Chance | Unconverted | Widget):
            kept.append(with_bodies(statement, lambda inner: kept_of(inner, *kinds)))
        elif isinstance(statement, (*kinds, Remark)):
            kept.append(statement)
    return kept


def silenced(body: Body) -> Body:
    """Removes the visible output. Links outside the prose stay, as they stand for delays or controls."""
    kept = kept_of(body, Set, Goto, Include, Link)
    return mapped(
        kept, lambda statement: [] if isinstance(statement, Link) and statement.is_inline else [statement]
    )


def is_blank(body: Body) -> bool:
    return all(
        isinstance(statement, Mark) or (isinstance(statement, Text) and not statement.text.strip())
        for statement in body
    )


def ways_out(body: Body) -> Body:
    """Keeps the exits of unconverted code: its links, and a link for each goto, with no conditions."""
    links: Body = []
    for statement in body:
        if isinstance(statement, Link):
            links.append(replace(statement, is_inline=False))
        elif isinstance(statement, Goto):
            links.append(Link([], [statement], statement.snippet, is_inline=False))
        else:
            links += [link for inner in bodies(statement) for link in ways_out(inner)]
    return links


def held(value: Expr, snippet: Snippet, name: str = "_rolled") -> tuple[Body, Expr]:
    """Stores a random value that is read more than once, so that it is rolled only once."""
    if any(is_op(expr, *RANDOM) for expr in parts(value)):
        return [Set(name, value, snippet)], Var(name)
    return [], value
