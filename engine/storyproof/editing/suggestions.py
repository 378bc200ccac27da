"""The words that could come next in a condition, a term or a list of effects."""

from functools import cached_property
from itertools import islice

from storyproof.expressions.dialect import read_field
from storyproof.expressions.term_types import Words
from storyproof.expressions.tokens import Token, Tokens, TypingError, spell_value
from storyproof.expressions.value_types import ValueType

MOST_SUGGESTIONS = 200
_BEFORE_A_NUMBER = {"<", "<=", ">", ">=", "+", "-", "*", "/", "%", "*=", "/="}
# What follows one of these depends on the type of what stands before it.
_BEFORE_A_VALUE = {"==", "!=", "=", "+=", "-=", "contains"}
_ON_NUMBERS = ("min", "max", "abs", "random")


class Suggester:
    """Its methods take the tokens before the word at the cursor. `typed` is that word, in lower case."""

    def __init__(self, words: Words, typed: str, has_dice: bool) -> None:
        self._typed = typed
        self._words, self._has_dice, self._spell = words, has_dice, words.dialect.spell

    def in_effects(self, tokens: list[Token]) -> list[str]:
        last, is_nested = tokens[-1].text if tokens else ",", _open_bracket(tokens) is not None
        if last in (",", ";", "and") and not is_nested:
            return [self._spell(field) for field in self._types if self._words.can_change(field)]
        if last == "%" and not is_nested:
            return ["fair", *self._numbers()] if len(tokens) > 1 else []
        return [word for word in self.in_term(tokens) if is_nested or word not in ("and", "or")]

    def in_term(self, tokens: list[Token]) -> list[str]:
        last, bracket = tokens[-1].text if tokens else "(", _open_bracket(tokens)
        if bracket is not None and tokens[bracket].text == "[":
            return _values(self._subject(tokens[: max(bracket - 1, 0)])[1])
        function = tokens[bracket - 1].text if bracket else ""
        if last in ("(", ",") and function == "count":
            return list(map(self._spell, self._sets))
        if last in _BEFORE_A_NUMBER or (last in ("(", ",") and function in (*_ON_NUMBERS, *_BEFORE_A_NUMBER)):
            return self._numbers()
        if last in _BEFORE_A_VALUE:
            return self._after_sign(last, *self._subject(tokens[:-1]))
        if last == "in":
            return self._sets_holding(tokens[:-1])
        if last == "not" and len(tokens) > 1 and tokens[-2].kind in ("name", "string"):
            return ["in"]
        if last in ("and", "or", "not", "(", ","):
            return self._openings()
        is_first = len(tokens) < 2 or tokens[-2].text in ("and", "or", "not", "(")
        return ["in", "not in"] if is_first and self._sets_holding(tokens) else ["and", "or"]

    @cached_property
    def _types(self) -> dict[str, ValueType]:
        """Every variable, and only as many other fields as could be shown, since each node has one."""
        fields = self._words.fields()
        others = (
            field for field in fields if not field.startswith("var.") and self._typed in field.casefold()
        )
        wanted = {*islice(others, MOST_SUGGESTIONS)}
        shortlist = (field for field in fields if field in wanted or field.startswith("var."))
        return {field: found for field in shortlist if (found := self._words.type_of(field))}

    @cached_property
    def _sets(self) -> dict[str, ValueType]:
        return {field: found for field, found in self._types.items() if found.name == "set"}

    def _with_functions(self, fields: list[str], more: list[str]) -> list[str]:
        """A story has a `visited.` field for each node, so those would bury whatever came after them."""
        names = ("min", "max", "abs", *["count"] * bool(self._sets), *["random"] * self._has_dice)
        spelt = list(map(self._spell, fields))
        return [
            *(word for word in spelt if "." not in word),
            *more,
            *(f"{name}(" for name in names),
            *(word for word in spelt if "." in word),
        ]

    def _openings(self) -> list[str]:
        tests = [
            f"{member} in {self._spell(field)}"
            for field, found in self._sets.items()
            for member in _values(found)
        ]
        return self._with_functions([field for field in self._types if field not in self._sets], tests)

    def _numbers(self) -> list[str]:
        return self._with_functions(
            [field for field, found in self._types.items() if found.name == "int"], []
        )

    def _after_sign(self, sign: str, subject: str, wanted: ValueType | None) -> list[str]:
        if wanted is None or wanted.name == "int":
            return self._numbers() if wanted or not subject else []
        if sign == "contains" or (wanted.name == "text" and sign != "="):
            return _values(wanted)
        is_member = wanted.name == "set" and sign != "="
        alike = [
            self._spell(field)
            for field, found in self._types.items()
            if field.startswith("var.")
            and field != subject
            and (found.name == wanted.name or (is_member and found.name == "enum"))
            and set(found.values) <= set(wanted.values)
        ]
        return [*(["[]"] if wanted.name == "set" and not is_member else _values(wanted)), *alike]

    def _sets_holding(self, tokens: list[Token]) -> list[str]:
        """The sets that may hold the member, or the variable's value, that the tokens end with."""
        field, found = self._subject(tokens)
        members = {*(found.values if found else ()), field.removeprefix("var.")}
        return [self._spell(name) for name, held in self._sets.items() if not members.isdisjoint(held.values)]

    def _subject(self, tokens: list[Token]) -> tuple[str, ValueType | None]:
        """The field that the tokens end with, if they do, and its type."""
        last = next((token for token in reversed(tokens) if token.text != "not"), None)
        if last is None or last.kind not in ("name", "string"):
            return "", None
        try:
            if last.kind == "string":
                return Tokens(last.text).unquote(last.text), None
            field = read_field(Tokens(last.text), self._words.dialect, "")
        except TypingError:
            return last.text, None
        return field, self._words.type_of(field)


def _open_bracket(tokens: list[Token]) -> int | None:
    """The index of the innermost bracket that is still open."""
    opened: list[int] = []
    for index, token in enumerate(tokens):
        if token.text in ("(", "["):
            opened.append(index)
        elif token.text in (")", "]") and opened:
            opened.pop()
    return opened[-1] if opened else None


def _values(value_type: ValueType | None) -> list[str]:
    if value_type and value_type.name == "bool":
        return ["true", "false"]
    return [spell_value(value) for value in sorted(value_type.values)] if value_type else []
