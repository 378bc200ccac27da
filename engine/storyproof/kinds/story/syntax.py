"""How a story's conditions and effects are typed: `coins -= 3, lamp = true`."""

from storyproof.expressions.condition_syntax import Dialect, Spot, read_field
from storyproof.expressions.tokens import Tokens, TypingError, spell_value
from storyproof.kinds.story.schema import Adjust, Assign, Effect

DIALECT = Dialect(bare_fields=frozenset({"turn", "ending"}), counters=("visited.",))


def print_effects(effects: tuple[Effect, ...]) -> str:
    return ", ".join(map(_print_effect, effects))


def _print_effect(effect: Effect) -> str:
    if effect.raw_text:
        return effect.raw_text
    name = DIALECT.spell(f"var.{effect.var}")
    if isinstance(effect, Assign):
        return f"{name} = {spell_value(effect.value)}"
    return f"{name} {'+=' if effect.op == 'increment' else '-='} {effect.by}"


def parse_effects(text: str) -> list[tuple[Effect, Spot]]:
    """Each effect, and where it was typed. Raises `TypingError`."""
    tokens = Tokens(text)
    effects = []
    while tokens.next.kind != "end":
        effects.append(_parse_effect(tokens))
        if not tokens.accept(",", ";", "and") and tokens.next.kind not in ("name", "end"):
            tokens.fail("a comma before the next effect")
    return effects


def _parse_effect(tokens: Tokens) -> tuple[Effect, Spot]:
    name_span = tokens.next.span
    prefix, _, name = read_field(tokens, DIALECT, "the name of a variable").partition(".")
    if prefix != "var":
        raise TypingError("The game keeps track of this itself. Only variables can be changed.", name_span)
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
