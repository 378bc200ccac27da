"""The words of the little language in which conditions and effects are typed."""

import json
import re
from dataclasses import dataclass
from typing import NoReturn

from storyproof.base.errors import StoryproofError
from storyproof.base.limits import INT_LIMIT_TEXT, MAX_INT
from storyproof.base.wording import quoted
from storyproof.expressions.tree import Operator
from storyproof.model.records import Scalar

WORD = r"[^\W\d]\w*"
KEYWORDS = frozenset(
    {"and", "or", "not", "in", "contains", "has_tag", "has_flag", "true", "false", "none", "where"}
)

SIGNS: dict[Operator, str] = {
    "equals": "==",
    "not_equals": "!=",
    "less_than": "<",
    "less_or_equal": "<=",
    "greater_than": ">",
    "greater_or_equal": ">=",
    "in": "in",
    "not_in": "not in",
    "contains": "contains",
    "has_tag": "has_tag",
    "has_flag": "has_flag",
}
Span = tuple[int, int]

_STRING = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(
    rf"""(?P<name>{WORD}(?:\.(?:\w+|{_STRING}))*)
       | (?P<number>[-+]?[0-9][\w.]*)
       | (?P<string>{_STRING}|'[^']*'|“[^”]*”)
       | (?P<symbol>[-+*/<>=!]=|&&|\|\||\+\+|--|\S)""",
    re.VERBOSE,
)
_SPELLINGS = {
    "&&": "and",
    "||": "or",
    "!": "not",
    "≥": ">=",
    "≤": "<=",
    "≠": "!=",
    "×": "*",
    "÷": "/",
    "−": "-",
}


class TypingError(StoryproofError):
    """What was typed cannot be read. `span` is the spot."""

    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message)
        self.span = span


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    span: Span


def tokenize(text: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text):
        word = _SPELLINGS.get(match[0], match[0])
        if word.lower() in KEYWORDS:
            tokens.append(Token("keyword", word.lower(), match.span()))
        else:
            tokens.append(Token(match.lastgroup or "", word, match.span()))
    return tokens


def is_plain_word(text: str) -> bool:
    return re.fullmatch(WORD, text) is not None and text.lower() not in KEYWORDS


def spell_string(text: str) -> str:
    # A text box would turn these separators into line breaks.
    return json.dumps(text, ensure_ascii=False).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def spell_value(value: Scalar | tuple[Scalar, ...] | None) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(spell_value, value))}]"
    if isinstance(value, str):
        return value if is_plain_word(value) else spell_string(value)
    return str(value).lower()


class Tokens:
    """A cursor over what was typed."""

    def __init__(self, text: str) -> None:
        tokens, end = tokenize(text), len(text.rstrip())
        # What is missing at the end is shown on the sign before it, or else on the last character.
        spot = tokens[-1].span if tokens and tokens[-1].kind == "symbol" else (max(end - 1, 0), end)
        self._tokens = [*tokens, Token("end", "", spot)]
        self._index = 0

    @property
    def next(self) -> Token:
        return self._tokens[self._index]

    @property
    def last(self) -> Token:
        return self._tokens[self._index - 1]

    def ahead_is(self, text: str) -> bool:
        return self.next.kind != "end" and self._tokens[self._index + 1].text == text

    def peek(self, distance: int) -> Token:
        return self._tokens[min(self._index + distance, len(self._tokens) - 1)]

    def split_sign(self) -> None:
        """Reads `-1` as `-` and `1`, as it must be read in `coins -1`."""
        token = self.next
        if token.kind == "number" and token.text[0] in "+-":
            start, end = token.span
            sign, digits = (
                Token("symbol", token.text[0], (start, start + 1)),
                Token("number", token.text[1:], (start + 1, end)),
            )
            self._tokens[self._index : self._index + 1] = sign, digits

    def take(self) -> Token:
        self._index += 1
        return self.last

    def accept(self, *texts: str) -> bool:
        if self.next.text not in texts:
            return False
        self._index += 1
        return True

    def expect(self, text: str) -> None:
        if not self.accept(text):
            self.fail(quoted(text))

    def fail(self, wanted: str) -> NoReturn:
        token = self.next
        if token.kind == "end":
            raise TypingError(f"Expected {wanted} after this.", token.span)
        if token.text in ('"', "'", "“"):
            raise TypingError("This quotation mark is never closed.", token.span)
        raise TypingError(f"Expected {wanted} here, not {quoted(token.text)}.", token.span)

    def scalar(self) -> Scalar:
        token = self.next
        if token.text in ("true", "false"):
            return self.take().text == "true"
        if token.kind == "string":
            return self.unquote(self.take().text)
        if token.kind == "name" and "." not in token.text:
            return self.take().text
        if token.kind != "number":
            self.fail("a value")
        if not re.fullmatch(r"[-+]?[0-9]+", token.text):
            raise TypingError("Only whole numbers can be used.", token.span)
        if len(token.text) > 18 or abs(int(token.text)) > MAX_INT:
            raise TypingError(f"This number is past {INT_LIMIT_TEXT}.", token.span)
        return int(self.take().text)

    def dotted_name(self) -> list[str]:
        """The parts of the next name, such as `visited."Old mill"`."""
        parts = re.findall(rf"\w+|{_STRING}", self.take().text)
        return [self.unquote(part) if part.startswith('"') else part for part in parts]

    def unquote(self, text: str) -> str:
        if not text.startswith('"'):
            return text[1:-1]
        try:
            return str(json.loads(text, strict=False))
        except ValueError:
            raise TypingError("Write a backslash twice inside quotation marks.", self.last.span) from None
