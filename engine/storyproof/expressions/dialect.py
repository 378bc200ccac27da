"""How a kind's names are spelt in what a writer types."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from storyproof.expressions.conditions import Comparison
from storyproof.expressions.tokens import Tokens, is_plain_word, spell_string
from storyproof.expressions.value_types import ValueType

DICE = re.compile(r"([0-9]{0,6})[dD]([0-9]{1,9})")


@dataclass(frozen=True)
class Dialect:
    """How a kind's fields are spelt. Any other name that stands alone is a variable."""

    bare_fields: frozenset[str] = frozenset()
    # Standing alone, a field with one of these prefixes means "more than 0".
    counters: tuple[str, ...] = ()
    # The type of a field in one campaign. It tells a variable from a value of the same spelling.
    type_of: Callable[[str], ValueType | None] = lambda _: None

    def spell(self, field: str) -> str:
        prefix, dot, rest = field.partition(".")
        if field in self.bare_fields:
            return field
        if prefix == "var" and is_plain_word(rest) and rest not in self.bare_fields:
            return field if DICE.fullmatch(rest) and not self.type_of(field) else rest
        if dot and is_plain_word(prefix):
            return field if re.fullmatch(r"\w+(\.\w+)*", rest) else f"{prefix}.{spell_string(rest)}"
        return f"@{spell_string(field)}"

    def alone(self, field: str) -> Comparison:
        if field.startswith(self.counters):
            return Comparison(field=field, operator="greater_than", value=0)
        return Comparison(field=field, operator="equals", value=True)

    def is_value(self, word: str, subject: str) -> bool:
        """Whether a bare word that is set against the field `subject` is a value, and no variable."""
        subject_type = self.type_of(subject)
        if subject_type and subject_type.name == "int":
            # No word is a value of a number, so it is a variable, though it may not be declared yet.
            return False
        is_listed = subject_type is not None and word in subject_type.values
        return is_listed or not self.type_of(word if word in self.bare_fields else f"var.{word}")


def every_name_is_a_number(field: str) -> ValueType | None:
    """A `type_of` for printing the conditions of a kind that has no enums, where no bare word is a value."""
    return None if field.partition(".")[2][:1].isdigit() else ValueType("int")


def read_field(tokens: Tokens, dialect: Dialect, wanted: str) -> str:
    if tokens.accept("@"):
        if tokens.next.kind != "string":
            tokens.fail("a name in quotation marks")
        return tokens.unquote(tokens.take().text)
    if tokens.next.kind != "name":
        tokens.fail(wanted)
    parts = tokens.dotted_name()
    return ".".join(parts if len(parts) > 1 or parts[0] in dialect.bare_fields else ["var", *parts])
