"""Each passage as Twine puts it together: with its header and footer, and what it includes."""

from functools import partial

from storyproof_plugins.twine.expressions import (
    HERE,
    NOTHING,
    PREVIOUS,
    TURNS,
    UNKNOWN,
    Expr,
    Lit,
    Op,
    Var,
    Visits,
    folded,
    is_op,
    parts,
    printed,
    rewritten,
)
from storyproof_plugins.twine.lowering.dice import with_rolls
from storyproof_plugins.twine.lowering.memory import changed
from storyproof_plugins.twine.parsing.story import Parsed
from storyproof_plugins.twine.statements import (
    BREAK,
    Arm,
    Body,
    Chance,
    Goto,
    If,
    Include,
    Link,
    Mark,
    Set,
    Snippet,
    Statement,
    Text,
    Unconverted,
    Widget,
    expressions,
    is_blank,
    kept_of,
    mapped,
    silenced,
    walk,
    with_bodies,
    with_expressions,
)

_MOST_INCLUDED = 20_000
_MOST_LEVELS = 80
_PLAIN: Body = [Mark("italic", False), Mark("bold", False)]


class Pages:
    def __init__(self, parsed: Parsed, start: str) -> None:
        self._parsed, self._start = parsed, start
        self._trimmed = {name.strip(): name for name in parsed.passages}
        self._bodies = {name: with_rolls(body) for name, body in parsed.bodies.items()}
        self._headers, self._footers = parsed.playing("header"), parsed.playing("footer")
        self._startup = parsed.playing("startup")
        self._room = 0
        self._gone_on_to: set[str | None] = set()
        everything = [*parsed.bodies.values(), *parsed.widgets.values()]
        used = {
            part
            for body in everything
            for statement in walk(body)
            for expr in expressions(statement)
            for part in parts(expr)
        }
        # Going to a passage is the same as including it, unless something can tell that it was visited.
        self._can_go_on = not (self._headers or self._footers or used & {HERE, PREVIOUS, TURNS})
        self._can_go_on &= not any(is_op(included, "visits") for included in used)
        self._asks_where = HERE in used or any(is_op(included, "tags") for included in used)
        self._counted = {None} | {self.find(visits.passage) for visits in used if isinstance(visits, Visits)}

    @property
    def first(self) -> str:
        return self._startup[0] if self._startup else self._start

    def find(self, name: str) -> str | None:
        if name in self._bodies:
            return name
        name = name.strip()
        is_quoted = len(name) > 1 and name[0] == name[-1] and name[0] in "\"'"
        return self._trimmed.get(name) or (self._trimmed.get(name[1:-1].strip()) if is_quoted else None)

    def only_included(self) -> set[str | None]:
        """The passages that are pieces of others, and so no endings. It is known once every page is made."""
        found: dict[type, set[str | None]] = {Goto: set(), Include: set()}
        for body in (*self._bodies.values(), *self._parsed.widgets.values()):
            for statement in walk(body):
                if isinstance(statement, Goto | Include) and isinstance(statement.target, Lit):
                    found[type(statement)].add(self.find(printed(statement.target.value)))
        return found[Include] - found[Goto] - self._gone_on_to - {self._start}

    def page(self, name: str) -> Body:
        self._room, role = _MOST_INCLUDED, self._parsed.role(name)
        own = self._bodies[name]
        own = self._inlined(self._going_on(own) if role == "scene" and self._can_go_on else own, (name,), 0)
        if role == "startup" and name != self._start:
            later = [*self._startup, self._start][self._startup.index(name) + 1]
            shown = own if self._parsed.story_format == "Harlowe" else silenced(own)
            own = [*shown, Goto(Lit(later), Snippet(""), "include")]
        elif role == "scene":
            header, footer = self._framing(self._headers, name), self._framing(self._footers, name)
            if any(isinstance(statement, Goto) and statement.manner != "include" for statement in own):
                header, footer = silenced(header), silenced(footer)
            own = [*header, *own, *_PLAIN, *footer]
        if self._parsed.story_format in ("SugarCube", "Snowman"):
            own = _finishing_first(own, [])
        return self._placed(own, self._start if role == "startup" else name)

    def _placed(self, body: Body, here: str) -> Body:
        if not self._asks_where:
            return body
        return changed(body, lambda part: Lit(here) if part == HERE else self._with_tags(part))

    def _with_tags(self, part: Expr) -> Expr:
        match part:
            case Op("tags", (Lit(str(name)),)) if found := self.find(name):
                return Op("list", tuple(map(Lit, self._parsed.passages[found].tags)))
        return part

    def _framing(self, names: list[str], here: str) -> Body:
        body: Body = []
        for name in names:
            inner = self._placed(self._inlined(self._bodies[name], (name,), 0), here)
            # What this page can never show stays on the header's own node alone.
            inner = mapped(inner, _possible)
            body += [
                BREAK,
                *(silenced(inner) if name in ("PassageReady", "PassageDone") else inner),
                *_PLAIN,
                BREAK,
            ]
        return body

    def _going_on(self, body: Body) -> Body:
        """An include that ends a page with no links of its own becomes a move, and is not copied."""
        last = next((at for at in range(len(body) - 1, -1, -1) if not is_blank([body[at]])), None)
        if last is None or any(self._offers(statement) for statement in walk(body[:last])):
            return body
        before = next(
            (text.text for text in reversed(body[:last]) if isinstance(text, Text) and text.text.strip(" ")),
            "\n",
        )
        match body[last]:
            case _ if not before.rstrip(" ").endswith("\n"):
                return body
            case Include(Lit(str(name)), snippet, None) if self.find(name) not in self._counted:
                self._gone_on_to.add(self.find(name))
                return [*body[:last], Goto(Lit(name), snippet, "include")]
            case If() | Chance():
                return [*body[:last], with_bodies(body[last], self._going_on)]
        return body

    def _offers(self, statement: Statement) -> bool:
        if (
            isinstance(statement, Include)
            and statement.arguments is not None
            and isinstance(statement.target, Lit)
        ):
            inner = self._parsed.widgets.get(printed(statement.target.value), [])
            return any(isinstance(statement, Link | Include) for statement in walk(inner))
        return isinstance(statement, Link | Include)

    def _inlined(self, body: Body, within: tuple[str, ...], level: int) -> Body:
        done: Body = []
        for statement in body:
            if isinstance(statement, Include):
                done += self._included(statement, within, level + 1)
            else:
                done.append(with_bodies(statement, lambda inner: self._inlined(inner, within, level + 1)))
        return done

    def _included(self, include: Include, within: tuple[str, ...], level: int) -> Body:
        if not isinstance(include.target, Lit):
            return [Unconverted(include.snippet, "Only a passage that is named outright can be included")]
        name = printed(include.target.value)
        if include.arguments is None:
            body = self._bodies.get(name := self.find(name) or name)
        else:
            body, name = self._parsed.widgets.get(name), f"<<{name}>>"
        if body is None:
            return [Unconverted(include.snippet, "There is no such passage to include")]
        self._room -= sum(1 for _ in walk(body)) + 1 if self._room > 0 else 0
        if name in within or self._room <= 0 or level > _MOST_LEVELS:
            reason = "It includes itself" if name in within else "It includes more than one page can hold"
            return [Unconverted(include.snippet, reason)]
        if include.arguments is None:
            return self._inlined(body, (*within, name), level)
        body = with_rolls(_with_arguments(body, include.arguments))
        return [Widget(include.snippet, self._inlined(body, (*within, name), level))]


def _possible(statement: Statement) -> Body:
    if not isinstance(statement, If):
        return [statement]
    arms: list[Arm] = []
    for arm in statement.arms:
        if (answer := _answer(arm.test)) is not False:
            arms.append(arm)
        if answer:
            break
    return [If(tuple(arms))] if arms else []


def _answer(test: Expr) -> bool | None:
    """None if it depends on the game."""
    if isinstance(test, Op) and test.name in ("and", "or"):
        deciding = test.name == "or"
        return deciding if deciding in map(_answer, test.args) else None
    return bool(test.value) if isinstance(test, Lit) else None


def _with_arguments(body: Body, arguments: tuple[Expr, ...]) -> Body:
    def argument(part: Expr) -> Expr:
        if not isinstance(part, Var) or part.name.partition(".")[0] != "_args":
            return part
        key = part.name.partition(".")[2]
        if key.isdecimal() and len(key) < 4:
            return arguments[int(key)] if int(key) < len(arguments) else NOTHING
        return Lit(len(arguments)) if key == "length" else UNKNOWN

    return mapped(
        body, lambda statement: [with_expressions(statement, lambda expr: folded(rewritten(expr, argument)))]
    )


def _finishing_first(body: Body, after: Body) -> Body:
    """SugarCube leaves a passage only when all of it has run, so what is set after a goto still counts."""
    if not any(isinstance(statement, Goto) for statement in walk(body)):
        return body
    done: Body = []
    for statement in reversed(body):
        if isinstance(statement, Text | Mark):
            done.append(statement)
            continue
        later = [] if isinstance(statement, Link) else after
        if isinstance(statement, Goto):
            done += [statement, *reversed(after)]
        else:
            done.append(with_bodies(statement, partial(_finishing_first, after=later)))
        sets = kept_of([statement], Set)
        if any(isinstance(inner, Set) for inner in walk(sets)):
            after = [*sets, *after]
    return done[::-1]
