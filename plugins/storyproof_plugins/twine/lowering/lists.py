"""A list of fixed things, such as an inventory, becomes a flag for each thing and a count."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from storyproof_plugins.twine.expressions import (
    FALSE,
    TRUE,
    UNKNOWN,
    Expr,
    Lit,
    Op,
    Var,
    is_op,
    op,
    parts,
    printed,
)
from storyproof_plugins.twine.lowering.memory import Pages, changed, sets_in, used_in
from storyproof_plugins.twine.statements import (
    Arm,
    Body,
    If,
    Set,
    Statement,
    Unconverted,
    expressions,
    mapped,
    walk,
)

_MOST_MEMBERS = 200
_CHANGING = re.compile(
    r"""\b(\w++)(?:\.(?:push|pop|shift|unshift|splice|pluck|delete)|(?:\[[^\]]{0,80}\])?\s*+(?:\+?=(?!=)|to\b))
    |\(move:[^$)]{0,80}\$(\w+)""",
    re.VERBOSE,
)

# How a list is changed, and by which members. "list" and "dataset" start it afresh.
Change = tuple[str, list[str]]


@dataclass
class _List:
    name: str
    changes: list[Change]
    members: dict[str, None] = field(init=False)
    is_counted: bool = False
    is_asked_for: bool = False

    def __post_init__(self) -> None:
        self.members = {member: None for _, members in self.changes for member in members}
        verbs = {verb for verb, _ in self.changes}
        self._is_a_set = "dataset" in verbs
        self.length, self.made = Var(f"{self.name}.length"), Var(f"{self.name}.is made")
        repeats = "push" in verbs or any(len(set(change)) < len(change) for _, change in self.changes)
        # Taking a thing out takes all its copies, and a flag does not say how many those are.
        self.can_count = self._is_a_set or not (repeats and "delete" in verbs)

    def _flag(self, member: str) -> Var:
        return Var(f"{self.name}.has {member}")

    def holds(self, thing: Expr) -> Expr:
        if isinstance(thing, Lit):
            return self._flag(printed(thing.value)) if printed(thing.value) in self.members else FALSE
        return op(
            "or",
            FALSE,
            *(op("and", op("==", thing, Lit(member)), self._flag(member)) for member in self.members),
        )

    def effects(self, statement: Set, verb: str, members: list[str]) -> Body:
        def put(variable: Var, value: Expr) -> Set:
            return Set(variable.name, value, statement.snippet)

        if verb in ("list", "dataset"):
            count = len(set(members) if self._is_a_set else members)
            return [
                *(put(self._flag(member), Lit(member in members)) for member in self.members),
                *([put(self.length, Lit(count))] if self.is_counted else []),
                *([put(self.made, TRUE)] if self.is_asked_for else []),
            ]
        body: Body = []
        for flag in map(self._flag, members):
            if self.is_counted:
                step = put(self.length, op("-" if verb == "delete" else "+", self.length, Lit(1)))
                test = flag if verb == "delete" else op("not", flag)
                always = verb == "push" and not self._is_a_set
                body.append(step if always else If((Arm(test, [step], statement.snippet),)))
            body.append(put(flag, Lit(verb != "delete")))
        return body


def _change(statement: Set) -> Change | None:
    own = Var(statement.name)
    match statement.value:
        case Op("list" | "dataset" as verb, members):
            pass
        case Op("push" | "unique" | "delete" as verb, (owner, *rest)) if owner == own:
            members = tuple(rest)
        case Op("+" | "-" as sign, (owner, Op("list" | "dataset", members))) if owner == own:
            verb = "push" if sign == "+" else "delete"
        case Op("or", (owner, Op("list", ()))) if owner == own:
            verb, members = "unique", ()
        case _:
            return None
    texts = [lit.value for lit in members if isinstance(lit, Lit) and isinstance(lit.value, str)]
    return (verb, texts) if len(texts) == len(members) else None


def _changed_by_code(pages: Pages, scripts: list[str]) -> set[str]:
    code = set(scripts)
    for statement in (statement for body in pages.values() for statement in walk(body)):
        if isinstance(statement, Unconverted):
            code.add(statement.snippet.text)
        elif any(UNKNOWN in parts(expr) for expr in expressions(statement)):
            pieces = statement.arms if isinstance(statement, If) else [statement]
            code |= {piece.snippet.text for piece in pieces}  # type: ignore[union-attr]
    return {"".join(found) for text in code for found in _CHANGING.findall(text)}


def _convertible(pages: Pages, scripts: list[str]) -> dict[str, _List]:
    """Only those that something looks into, and whose every change is known."""
    changes: defaultdict[str, list[Change | None]] = defaultdict(list)
    for assignment in sets_in(pages):
        changes[assignment.name].append(_change(assignment))
    lists = [_List(name, list(filter(None, found))) for name, found in changes.items() if all(found)]
    if not lists:
        return {}
    used = {part for body in pages.values() for part in used_in(body)}
    searched = {part.args[0] for part in used if isinstance(part, Op) and part.name == "contains"}
    unsure = _changed_by_code(pages, scripts)
    unsure |= {name.rpartition(".")[0].rpartition(".")[2] for name in changes}
    for one in lists:
        one.is_counted = one.can_count and one.length in used
        one.is_asked_for = op("defined", Var(one.name)) in used
    return {
        one.name: one
        for one in lists
        if (one.is_counted or Var(one.name) in searched)
        and one.name.rpartition(".")[2] not in unsure
        and len(one.members) <= _MOST_MEMBERS
    }


def as_flags(pages: Pages, scripts: list[str]) -> None:
    lists = _convertible(pages, scripts)

    def question(part: Expr) -> Expr:
        match part:
            case Op("contains", (Var(name), thing)) if name in lists:
                return UNKNOWN if is_op(thing, "list") else lists[name].holds(thing)
            case Op("defined", (Var(name),)) if name in lists:
                return lists[name].made
        return part

    def effects(statement: Statement) -> Body:
        if isinstance(statement, Set) and statement.name in lists and (change := _change(statement)):
            return lists[statement.name].effects(statement, *change)
        return [statement]

    for name, body in pages.items() if lists else ():
        pages[name] = changed(mapped(body, effects), question)
