"""The words of a text, apart from its placeholders: to count, to search and to spell."""

import re
from dataclasses import dataclass
from functools import cached_property

from storyproof.expressions.tokens import Span
from storyproof.text.placeholders import respell, sketch, syntax_spans, template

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
    """Where no spaces part the words, each letter counts, as translators bill it."""
    words = sketch(text).split()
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
    syntax = _untouchable(text)
    return [match for match in found if not any(start < match[1] and match[0] < end for start, end in syntax)]


def _untouchable(text: str) -> list[tuple[int, int]]:
    """The words of its syntax, with their braces and each # that stands for a number."""
    options = [option for part in template(text).alternatives for option in part.options]
    signs = {option.span for option in options}
    spans = [(start - 1, end + 1) for start, end in syntax_spans(text) if (start, end) not in signs]
    # The letters on each side of a | are prose.
    spans += [*signs, *((option.body[1], option.body[1] + 1) for option in options)]
    spans += [part.span for option in options for part in option.parts if not isinstance(part, str)]
    for placeholder in template(text).placeholders if spans else ():
        for case in placeholder.cases:
            spans.append((case.span[1], case.body[0]))
            spans += [part.span for part in case.parts if not isinstance(part, str)]
            is_last = case is placeholder.cases[-1]
            spans.append((case.body[1], (text.find("}", case.body[1] + 1) if is_last else case.body[1]) + 1))
    return spans
