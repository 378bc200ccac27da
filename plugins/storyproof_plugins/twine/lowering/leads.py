"""Two scores that are compared, as in `$kind > $rude`, get a variable for the lead of one over the other."""

from collections import defaultdict
from dataclasses import dataclass

from storyproof_plugins.twine.expressions import COMPARISONS, Expr, Lit, Op, Var, op
from storyproof_plugins.twine.lowering.memory import Pages, changed, sets_in, used_in
from storyproof_plugins.twine.statements import Body, Set, Text, with_bodies

_MOST_PAIRS = 100


class _Unknown(Exception):
    """One score is set outright and the other is not, so the lead cannot follow."""


def _number(value: Expr) -> int | None:
    return value.value if isinstance(value, Lit) and type(value.value) is int else None


def _step(change: Set) -> int | None:
    match change.value:
        case Op("+" | "-" as sign, (Var(change.name), amount)) if (size := _number(amount)) is not None:
            return size if sign == "+" else -size
    return None


@dataclass(frozen=True)
class _Lead:
    first: str
    second: str

    @property
    def own(self) -> Var:
        return Var(f"{self.first} minus {self.second}")

    def followed(self, body: Body) -> Body:
        done: Body = []
        outright: dict[str, int] = {}
        for statement in body:
            number = _number(statement.value) if isinstance(statement, Set) else None
            is_plain = isinstance(statement, Text) or (
                isinstance(statement, Set) and isinstance(statement.value, Lit)
            )
            if outright and not is_plain:
                raise _Unknown
            done.append(with_bodies(statement, self.followed))
            if not isinstance(statement, Set) or statement.name not in (self.first, self.second):
                continue
            if number is None:
                step = (_step(statement) or 0) * (1 if statement.name == self.first else -1)
                done.append(Set(self.own.name, op("+", self.own, Lit(step)), statement.snippet))
                continue
            outright[statement.name] = number
            if len(outright) == 2:
                lead = outright.pop(self.first) - outright.pop(self.second)
                done.append(Set(self.own.name, Lit(lead), statement.snippet))
        if outright:
            raise _Unknown
        return done


def _scores(pages: Pages, starting: dict[str, Lit]) -> set[str]:
    """The numbers that are counted up or down, and only ever by fixed amounts."""
    changes: defaultdict[str, list[Set]] = defaultdict(list)
    for assignment in sets_in(pages):
        changes[assignment.name].append(assignment)
    return {
        name
        for name, sets in changes.items()
        if name[0] != "_"
        and _number(starting.get(name, Lit(0))) is not None
        and any(map(_step, sets))
        and all(_step(assignment) is not None or _number(assignment.value) is not None for assignment in sets)
    }


def track_leads(pages: Pages, starting: dict[str, Lit]) -> None:
    scores = _scores(pages, starting)

    def lead_in(part: Expr) -> _Lead | None:
        match part:
            case Op(sign, (Var(one), Var(other))) if sign in COMPARISONS and len({one, other} & scores) == 2:
                return _Lead(*sorted((one, other)))
        return None

    asked = (lead_in(part) for body in pages.values() for part in used_in(body)) if scores else ()
    kept = set()
    for lead in list(dict.fromkeys(filter(None, asked)))[:_MOST_PAIRS]:
        try:
            pages |= {name: lead.followed(body) for name, body in pages.items()}
        except _Unknown:
            continue
        one, other = (_number(starting.get(variable, Lit(0))) or 0 for variable in (lead.first, lead.second))
        starting[lead.own.name] = Lit(one - other)
        kept.add(lead)

    def compared(part: Expr) -> Expr:
        if isinstance(part, Op) and (lead := lead_in(part)) and lead in kept:
            return op(
                part.name, *((lead.own, Lit(0)) if part.args[0] == Var(lead.first) else (Lit(0), lead.own))
            )
        return part

    if kept:
        pages |= {name: changed(body, compared) for name, body in pages.items()}
