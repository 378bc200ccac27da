"""How a story's conditions and effects are typed: `coins -= 3, lamp = true`."""

from typing import assert_never

from storyproof.expressions.conditions import Term, Value
from storyproof.expressions.dialect import Dialect, read_field
from storyproof.expressions.parsing import Parser, Spot
from storyproof.expressions.printing import ATOM, NEGATION, print_against, print_condition, print_operand
from storyproof.expressions.tokens import Tokens, TypingError
from storyproof.expressions.tree import Ref
from storyproof.kinds.story.schema import Adjust, Assign, Compute, Effect

DIALECT = Dialect(bare_fields=frozenset({"turn", "ending"}), counters=("visited.",))
# After these signs, a bare word may be a value of an enum or a member of a set.
_TAKE_VALUES = ("=", "+=", "-=")


def print_effects(effects: tuple[Effect, ...], dialect: Dialect = DIALECT) -> str:
    return ", ".join(_print_effect(effect, dialect) for effect in effects)


def _print_effect(effect: Effect, dialect: Dialect) -> str:
    if effect.raw_text:
        return effect.raw_text
    field = f"var.{effect.var}"
    name = dialect.spell(field)
    match effect:
        case Assign():
            return f"{name} = {print_operand(effect.value, field, dialect)}"
        case Adjust():
            return f"{name} {'+=' if effect.op == 'increment' else '-='} {effect.by}"
        case Compute() if effect.percent:
            unit = "% fair" if effect.percent == "fair" else "%"
            return f"{name} {effect.sign} {print_condition(effect.term, dialect, ATOM)}{unit}"
        case Compute() if effect.sign in _TAKE_VALUES:
            return f"{name} {effect.sign} {print_against(effect.term, field, dialect, NEGATION)}"
        case Compute():
            return f"{name} {effect.sign} {print_condition(effect.term, dialect, NEGATION)}"
        case _:
            assert_never(effect)


def parse_effects(text: str, dialect: Dialect = DIALECT) -> list[tuple[Effect, Spot]]:
    """Gives each effect with the spot where it was typed. Raises `TypingError`."""
    return parse_effects_with_terms(text, dialect)[0]


def parse_effects_with_terms(
    text: str, dialect: Dialect
) -> tuple[list[tuple[Effect, Spot]], list[tuple[Term, Spot]]]:
    """Also gives the spots of the terms inside the effects."""
    tokens = Tokens(text)
    parser, effects = Parser(tokens, dialect, ends_at_percent=True), []
    while tokens.next.kind != "end":
        effects.append(_parse_effect(tokens, parser))
        if not tokens.accept(",", ";", "and") and tokens.next.kind not in ("name", "end"):
            tokens.fail("a comma before the next effect")
    return effects, parser.spots


def _parse_effect(tokens: Tokens, parser: Parser) -> tuple[Effect, Spot]:
    name_span = tokens.next.span
    name = _parse_variable(tokens)
    sign = tokens.next
    if tokens.accept("++", "--"):
        step = Adjust(op="increment" if sign.text == "++" else "decrement", var=name, by=1)
        return step, Spot(name_span, sign.span, sign.span)
    if not tokens.accept("=", "+=", "-=", "*=", "/="):
        tokens.fail("“=”, “+=” or “-=”")
    if tokens.next.kind == "end":
        tokens.fail("a value")
    typed = parser.single()
    percent = ("fair" if tokens.accept("fair") else "plain") if tokens.accept("%") else None
    if sign.text in _TAKE_VALUES and not percent:
        typed = parser.against(typed, f"var.{name}")
    term = parser.checked(parser.as_term(typed), typed.span)
    spot = Spot(name_span, sign.span, (typed.span[0], tokens.last.span[1]))
    if isinstance(term, Value) and not percent and not isinstance(term.value, tuple):
        if sign.text == "=":
            return Assign(op="set", var=name, value=term.value), spot
        if sign.text in ("+=", "-=") and type(term.value) is int:
            return Adjust(op="increment" if sign.text == "+=" else "decrement", var=name, by=term.value), spot
    fields = {"op": "compute", "var": name, "sign": sign.text, "term": term, "percent": percent}
    return Compute.model_validate(fields), spot


def _parse_variable(tokens: Tokens) -> str:
    span = tokens.next.span
    ref = Ref.of(read_field(tokens, DIALECT, "the name of a variable"))
    if ref.scope != "var":
        raise TypingError("The game keeps track of this itself. Only variables can be changed.", span)
    return ref.name
