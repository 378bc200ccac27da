"""A cursor over the tokens of code, and the literals that every format spells alike."""

import re
from dataclasses import dataclass

from storyproof.base.limits import MAX_INT
from storyproof_plugins.twine.expressions import UNKNOWN, Expr, Lit, Op
from storyproof_plugins.twine.statements import Body

STRING = r""""(?:\\[\s\S]|[^"\\])*+"|'(?:\\[\s\S]|[^'\\])*+'"""
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[\s\S])")
_MOST_LEVELS = 50


class Unreadable(Exception):
    """The code is invalid, or uses syntax that is not supported."""


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    start: int = 0
    end: int = 0
    # The markup that a template has between two pieces of code.
    markup: Body | None = None


END = Token("end", "")


def tokenize(pattern: re.Pattern[str], text: str, start: int = 0, end: int | None = None) -> list[Token]:
    found = pattern.finditer(text, start, len(text) if end is None else end)
    return [
        Token(str(match.lastgroup), match[0], *match.span())
        for match in found
        if match.lastgroup != "comment"
    ]


class Cursor:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.index = tokens, 0

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[self.index + ahead] if self.index + ahead < len(self.tokens) else END

    def take(self) -> Token:
        if (token := self.peek()) is END:
            raise Unreadable
        self.index += 1
        return token

    def accept(self, *texts: str) -> bool:
        """Takes these tokens if they come next, in this order."""
        if self.peek().text != texts[0] or any(
            self.peek(ahead).text != text for ahead, text in enumerate(texts)
        ):
            return False
        self.index += len(texts)
        return True

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise Unreadable


def unquoted(literal: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else {"n": "\n", "t": "\t", "r": ""}.get(code, code)

    # A pair of escapes may spell one character, and half of one cannot be saved.
    return _ESCAPE.sub(character, literal[1:-1]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def number(text: str) -> Expr:
    value = int(text) if text.isdigit() and len(text) < 20 else float(text)
    return Lit(value) if abs(value) <= MAX_INT else UNKNOWN


def shallow(expr: Expr) -> Expr:
    """Rejects a very deep expression, because later steps recurse over it."""
    level = [expr]
    for _ in range(_MOST_LEVELS):
        if not (level := [part for expr in level if isinstance(expr, Op) for part in expr.args]):
            return expr
    return UNKNOWN
