"""Takes chance out of expressions, so that each roll is a statement with weighted arms."""

from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise

from storyproof_plugins.twine.expressions import (
    COMPARISONS,
    RANDOM,
    UNKNOWN,
    Expr,
    Lit,
    Op,
    Var,
    folded,
    given,
    is_op,
    parts,
)
from storyproof_plugins.twine.statements import (
    Body,
    Chance,
    If,
    Link,
    Set,
    Statement,
    expressions,
    held,
    walk,
    with_bodies,
    with_expressions,
)

_MOST_OUTCOMES = 400
_MOST_WEIGHT = 2**32


def with_rolls(body: Body) -> Body:
    if not any(_first_roll(expr) for statement in walk(body) for expr in expressions(statement)):
        return body
    return _rolled(body, Counter(part for statement in walk(body) for part in _reads(statement)))


def _reads(statement: Statement) -> list[Expr]:
    return [part for expr in expressions(statement) for part in parts(expr) if isinstance(part, Var)]


def _rolled(body: Body, reads: Counter[Expr]) -> Body:
    held_body = [new for old in body for new in _hold(with_bodies(old, lambda inner: _rolled(inner, reads)))]
    done: Body = []
    for other in held_body:
        before = done[-1] if done else None
        if isinstance(other, If) and isinstance(before, Set) and (chance := _as_chance(before, other, reads)):
            done[-1] = chance
        else:
            done.append(other)
    return [_spread(statement, _MOST_OUTCOMES) for statement in done]


def _hold(statement: Statement) -> Body:
    if not isinstance(statement, If):
        return [statement]
    first: Body = []
    arms = []
    for arm in statement.arms:
        test = arm.test
        while roll := _first_roll(test):
            sets, name = held(roll, arm.snippet, f"_rolled{len(first) + 1 if first else ''}")
            first, test = [*first, *sets], _once(test, roll, name)
        arms.append(replace(arm, test=test))
    return [*first, If(tuple(arms))]


def _first_roll(expr: Expr) -> Op | None:
    return next((op for op in parts(expr) if isinstance(op, Op) and op.name in RANDOM), None)


def _once(expr: Expr, roll: Op, value: Expr) -> Expr:
    """Two rolls may be spelled alike, so only the first is replaced."""
    if expr == roll:
        return value
    if not isinstance(expr, Op):
        return expr
    at = next(at for at, arg in enumerate(expr.args) if roll in parts(arg))
    return Op(expr.name, (*expr.args[:at], _once(expr.args[at], roll, value), *expr.args[at + 1 :]))


def _outcomes(roll: Expr, tests: list[Expr] | None = None) -> list[tuple[int, Expr]]:
    """If `tests` only compare a large roll with numbers, one outcome stands for each stretch between."""
    match roll:
        case Op("pick", options):
            return [(1, expr) for expr in options]
        case Op("range", (Lit(int(one)), Lit(int(other)))):
            low, end = min(one, other), max(one, other) + 1
            if end - low <= _MOST_OUTCOMES:
                return [(1, Lit(number)) for number in range(low, end)]
            pieces = [expr for test in tests or () for expr in parts(test)]
            is_plain = all(is_op(op, *COMPARISONS, "and", "or", "not") for op in pieces if isinstance(op, Op))
            if tests and is_plain and end - low <= _MOST_WEIGHT:
                marks = (
                    int(lit.value)
                    for lit in pieces
                    if isinstance(lit, Lit) and isinstance(lit.value, int | float)
                )
                cuts = {low, end, *(cut for mark in marks for cut in (mark, mark + 1) if low < cut < end)}
                return [(stop - start, Lit(start)) for start, stop in pairwise(sorted(cuts))]
    return []


def _as_chance(roll: Set, choice: If, reads: Counter[Expr]) -> Chance | None:
    """A temporary roll that one `if` alone looks at needs no variable."""
    name, tests = Var(roll.name), [arm.test for arm in choice.arms]
    is_private = roll.name.startswith("_rolled") or (
        roll.name[0] == "_" and reads[name] == _reads(choice).count(name)
    )
    if not is_private or not (outcomes := _outcomes(roll.value, tests)):
        return None
    taken = []
    for weight, value in outcomes:
        answers = [given(test, name, value) for test in tests]
        if not all(isinstance(answer, Lit) for answer in answers):
            return None
        taken.append(
            (
                weight,
                next((at for at, lit in enumerate(answers) if isinstance(lit, Lit) and lit.value), None),
            )
        )
    runs = [(sum(weight for weight, _ in run), at) for at, run in groupby(taken, key=lambda pair: pair[1])]
    if not {at for _, at in runs} >= set(range(len(tests))):
        return None
    return Chance(tuple((weight, [] if at is None else choice.arms[at].body) for weight, at in runs))


def _spread(statement: Statement, room: int) -> Statement:
    exprs = [] if isinstance(statement, If | Link) else expressions(statement)
    if not exprs or (roll := _first_roll(exprs[0])) is None:
        return statement

    def as_if(value: Expr) -> Statement:
        return with_expressions(
            statement, lambda expr: folded(_once(expr, roll, value)) if expr is exprs[0] else expr
        )

    if not 0 < len(outcomes := _outcomes(roll)) <= room:
        return with_expressions(statement, lambda _: UNKNOWN)
    if len(outcomes) == 1:
        return _spread(as_if(outcomes[0][1]), room)
    return Chance(
        tuple((weight, [_spread(as_if(value), room // len(outcomes))]) for weight, value in outcomes)
    )
