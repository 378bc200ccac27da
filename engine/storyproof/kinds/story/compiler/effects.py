"""Effects as ops."""

from typing import assert_never

from storyproof.expressions.compiling import ZERO, binary, compile_term, members_of
from storyproof.expressions.conditions import Read, Value
from storyproof.expressions.tree import Arithmetic, Chain, Constant, Expr, Negation, Ref
from storyproof.kinds.story.compiler.scope import StoryScope
from storyproof.kinds.story.schema import Adjust, Assign, Compute, Effect
from storyproof.narrative.program import VARIABLE, Add, Op, Set

_OPERATORS: dict[str, Arithmetic] = {"+=": "add", "-=": "subtract", "*=": "multiply", "/=": "divide"}


def effect_ops(effects: tuple[Effect, ...] | None, scope: StoryScope) -> tuple[Op, ...]:
    return tuple([op for effect in effects for op in _ops(effect, scope)]) if effects else ()


def _ops(effect: Effect, scope: StoryScope) -> list[Op]:
    ref = Ref(VARIABLE, effect.var)
    match effect:
        case Adjust():
            return [Add(ref, effect.amount)]
        case Assign():
            return [Set(ref, Constant(effect.value))]
        case Compute() if scope.variable(effect.var).value_type.name == "set":
            return _set_ops(ref, effect, scope)
        case Compute():
            return [_computed(ref, effect, scope)]
        case _:
            assert_never(effect)


def _computed(ref: Ref, effect: Compute, scope: StoryScope) -> Op:
    amount = compile_term(effect.term, scope)
    if effect.sign == "=":
        return Set(ref, amount)
    if effect.percent:
        variable = scope.variable(effect.var)
        limit = Constant(variable.high if effect.sign == "+=" else variable.low)
        whole = binary("distance", ref, limit if effect.percent == "fair" else ZERO)
        amount = binary("divide", binary("multiply", whole, amount), Constant(100))
    if isinstance(amount, Constant) and type(amount.value) is int and effect.sign in ("+=", "-="):
        return Add(ref, amount.value if effect.sign == "+=" else -amount.value)
    return Set(ref, binary(_OPERATORS[effect.sign], ref, amount))


def _set_ops(ref: Ref, effect: Compute, scope: StoryScope) -> list[Op]:
    members, named = members_of(ref, scope), _named_members(effect, scope)
    if effect.sign == "=":
        return [Set(held, named.get(member, Constant(False))) for member, held in members.items()]
    is_added, ops = effect.sign == "+=", list[Op]()
    for member, is_named in named.items():
        held = members[member]
        changed = Chain(False, (held, is_named)) if is_added else Chain(True, (held, Negation(is_named)))
        ops.append(Set(held, Constant(is_added) if isinstance(is_named, Constant) else changed))
    return ops


def _named_members(effect: Compute, scope: StoryScope) -> dict[str, Expr]:
    """Each member that the effect's term may name, with the test for when it does."""
    term = effect.term
    if isinstance(term, Value):
        names = term.value if isinstance(term.value, tuple) else (term.value,)
        return {str(name): Constant(True) for name in names}
    assert isinstance(term, Read)
    value_type = scope.type_of(term.ref)
    if value_type and value_type.name == "set":
        return dict(members_of(term.ref, scope))
    subject, members = scope.read(term.ref), scope.variable(effect.var).value_type.values
    tests = {name: binary("equals", subject, Constant(name)) for name in members}
    return {name: test for name, test in tests.items() if test != Constant(False)}
