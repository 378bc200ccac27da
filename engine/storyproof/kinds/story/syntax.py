"""How a story's conditions and effects are typed: `coins -= 3, lamp = true`."""

from typing import assert_never

from storyproof.expressions.condition_syntax import Dialect, Spot, read_field
from storyproof.expressions.tokens import Tokens, TypingError, spell_value
from storyproof.expressions.tree import Ref
from storyproof.kinds.story.schema import Adjust, Assign, Effect

DIALECT = Dialect(bare_fields=frozenset({"turn", "ending"}), counters=("visited.",))


def print_effects(effects: tuple[Effect, ...]) -> str:
    return ", ".join(map(_print_effect, effects))


def _print_effect(effect: Effect) -> str:
    if effect.raw_text:
        return effect.raw_text
    match effect:
        case Assign():
            return f"{_spell(effect.var)} = {spell_value(effect.value)}"
        case Adjust():
            return f"{_spell(effect.var)} {'+=' if effect.op == 'increment' else '-='} {effect.by}"
        case _:
            assert_never(effect)


def _spell(variable: str) -> str:
    return DIALECT.spell(f"var.{variable}")


def parse_effects(text: str) -> list[tuple[Effect, Spot]]:
    """Gives each effect with the spot where it was typed. Raises `TypingError`."""
    tokens = Tokens(text)
    effects = []
    while tokens.next.kind != "end":
        effects.append(_parse_effect(tokens))
        if not tokens.accept(",", ";", "and") and tokens.next.kind not in ("name", "end"):
            tokens.fail("a comma before the next effect")
    return effects


def _parse_effect(tokens: Tokens) -> tuple[Effect, Spot]:
    name_span = tokens.next.span
    name = _parse_variable(tokens)
    sign = tokens.next
    if not tokens.accept("=", "+=", "-=", "++", "--"):
        tokens.fail("“=”, “+=” or “-=”")
    value = 1 if sign.text in ("++", "--") else tokens.scalar()
    spot = Spot(name_span, sign.span, tokens.last.span)
    if sign.text == "=":
        return Assign(op="set", var=name, value=value), spot
    if type(value) is not int:
        raise TypingError(f"“{sign.text}” needs a whole number.", spot.value)
    return Adjust(op="increment" if sign.text[0] == "+" else "decrement", var=name, by=value), spot


def _parse_variable(tokens: Tokens) -> str:
    span = tokens.next.span
    ref = Ref.of(read_field(tokens, DIALECT, "the name of a variable"))
    if ref.scope != "var":
        raise TypingError("The game keeps track of this itself. Only variables can be changed.", span)
    return ref.name
