"""The words of a text, apart from its placeholders: to count, to search and to spell."""

import re
from dataclasses import dataclass
from functools import cached_property

from storyproof.expressions.tokens import Span
from storyproof.text.placeholders import respell, sketch, syntax_spans

# Letters and their marks, with apostrophes inside.
_LETTERS = r"(?:[^\W\d_]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963])+"
_WORD = re.compile(rf"(?<!\w){_LETTERS}(?:['’]{_LETTERS})*(?!\w)")


@dataclass(frozen=True)
class Search:
    words: str
    match_case: bool = False
    whole_words: bool = False

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """A keyboard's straight quotation marks find curly ones too."""
        words = re.escape(self.words).replace("'", "['‘’]").replace('"', '["“”]') or "(?!)"
        return re.compile(
            rf"(?<!\w){words}(?!\w)" if self.whole_words else words, 0 if self.match_case else re.IGNORECASE
        )

    def spans(self, text: str) -> list[Span]:
        return _outside_syntax(self.pattern, text)

    def replaced(self, text: str, new: str) -> str:
        return respell(text, self.spans(text), new)


def word_spans(text: str) -> list[Span]:
    return _outside_syntax(_WORD, text)


def word_count(text: str) -> int:
    """Where no spaces part the words, each letter counts, as translators bill it. Every option counts."""
    words = sketch(text, " ").split()
    if text.isascii():
        return len(words)
    return (
        sum(max(sum("\u3040" <= letter <= "\u9fff" for letter in word), 1) for word in words)
        if max(text) >= "\u3040"
        else len(words)
    )


def _outside_syntax(pattern: re.Pattern[str], text: str) -> list[Span]:
    found = [match.span() for match in pattern.finditer(text)]
    if not found or "{" not in text:
        return found
    syntax = syntax_spans(text)
    return [match for match in found if not any(start < match[1] and match[0] < end for start, end in syntax)]
