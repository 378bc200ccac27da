"""Braces that look like a placeholder and are not read as one, so that a player would see them.

Other braces are prose. `names` are those that the game could print. `fills` is None for a line that takes
any placeholder, and otherwise the only names that are filled in it, which for most lines are none.
"""

import re
from collections.abc import Collection, Iterator, Mapping

from storyproof.base.wording import listed, nearest, quoted
from storyproof.expressions.tokens import WORD, Span
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.findings import Finding, warning
from storyproof.text.lines import SourceLine, Texts
from storyproof.text.placeholders import VARIATIONS, Template, template

UNREADABLE_CODE = "unreadable_placeholder"

# An input method for Chinese or Japanese types full-width braces and commas.
_BRACE = re.compile("[{}｛｝]")
_OPENERS, _CLOSERS = "{｛", "}｝"
_COMMA = re.compile("[,;，、；،]")
_STYLE = re.compile(r"\b(plural|select|selectordinal)\b", re.IGNORECASE)
# What stands before the brace of the first form, as in `coins, plural, one`.
_HEAD = re.compile(r'([^{}｛｝"]{1,120}?[^\s{}｛｝",])\s*[{｛]')
# A name with no further word straight after it, as in `{ coins }` or `{coins: a|b}`.
_NAME_ALONE = re.compile(rf"[\s$@%]*({WORD})\s*(?:$|[^\w\s'’-])")
_FIRST_WORD = re.compile(rf"[\s$@%]*({WORD})")
_LAST_WORD = re.compile(rf"{WORD}$")
_CODE = re.compile(rf"\s*(\${WORD}|{WORD}(\.{WORD})+|\{{{WORD}\}})\s*")
_LONGEST = 160
# A variation with a misspelt keyword, or conditional words with no colon.
_LIKE_ALTERNATIVES = re.compile(r"\s*(?:(\w+)\s*[:：]|(?i:if)\s)[^|]*\|")


def has_braces(text: str) -> bool:
    return "{" in text or "}" in text or "｛" in text or "｝" in text


def fills_of(line: SourceLine, messages: Mapping[str, str]) -> set[str] | None:
    return None if line.has_placeholders else _names_in(messages.get(line.key, ""))


def source_findings(
    text: str, place: Place, names: Collection[str], fills: set[str] | None
) -> Iterator[Finding]:
    """Only a warning, as the braces may be meant. A plural or select that is not closed is Tier 1's."""
    if not (fills is None and template(text).problem) and (problem := _problem(text, names, fills)):
        yield warning(UNREADABLE_CODE, place, f"{problem} Players see the braces.")


def line_brace_findings(content: Content, texts: Texts, messages: Mapping[str, str]) -> Iterator[Finding]:
    """Those of all a campaign's lines, and of the engine's lines that it rewords."""
    braced = {key: text for key, text in content[STRINGS].items() if has_braces(text)}
    lines = [line for line in texts.lines() if line.key in braced] if braced else []
    reworded = (braced.keys() & messages.keys()) - {line.key for line in lines}
    for line in (*lines, *map(SourceLine, sorted(reworded))):
        usual, fills = messages.get(line.key, ""), fills_of(line, messages)
        if fills is None and (found := template(braced[line.key]).alternatives):
            message = f"Only a story has {{{found[0].style}…}}. Players see just its first part."
            yield warning(UNREADABLE_CODE, line.place or STRINGS.place(line.key), message)
        # A line with forms is left over from rules that are not in use, so nobody meets it.
        if fills is None or not any(placeholder.style for placeholder in template(usual).placeholders):
            place, names = line.place or STRINGS.place(line.key), {*texts.printable, *_names_in(usual)}
            yield from source_findings(braced[line.key], place, names, fills)


def translation_problem(text: str, source: str, names: Collection[str], fills: set[str] | None) -> str:
    """Why players do not get this translation, or nothing if they do."""
    if text == source or not has_braces(text):
        return ""
    parsed, wanted = template(text), _names_in(source)
    names = {*names, *wanted} if fills is None or fills else names
    is_unplayable = fills is None and parsed.problem
    if not is_unplayable and _problem(source, names, fills):
        # Falling back would show braces too, and the source has the finding.
        return ""
    problem = _problem(text, names, fills)
    lost = (wanted if fills is None else wanted & fills) - _names_in(text)
    if not problem and fills is None and len(parsed.alternatives) < len(template(source).alternatives):
        problem = "" if _plain_braces(template(source)) else _translated_keyword(parsed)
    if not problem and lost and not _plain_braces(template(source)):
        problem = next((_not_read(text, span) for span in _brace_spans(parsed)), "")
    return problem and f"{problem} Until it is mended, players read the line that it falls back to."


def translation_findings(text: str, source: str, place: Place, names: Collection[str]) -> list[Finding]:
    """Checks the translation of a line that takes placeholders."""
    problem = translation_problem(text, source, names, None)
    return [warning(UNREADABLE_CODE, place, problem)] if problem else []


def _problem(text: str, names: Collection[str], fills: set[str] | None) -> str:
    parsed = template(text)
    if parsed.problem:
        return str(parsed.problem) if fills is None else _not_filled(parsed.text, fills)
    if parsed.alternatives and fills is not None:
        return _not_filled(f"{{{parsed.alternatives[0].style}…}}", fills)
    if spans := _brace_spans(parsed):
        folded = {name.casefold() for name in names}
        for span in spans:
            if fills is None and any(start == span[0] for start, _ in parsed.escaped):
                continue
            if fills is None and _looks_like_alternatives(text[slice(*span)]):
                return (
                    f"{quoted(text[slice(*span)], 40)} cannot be read. A variation is written like "
                    "{cycle: once|twice}, and conditional words like {if lamp: lit|dark}."
                )
            if _looks_like_placeholder(parsed, span, folded):
                return _not_read(text, span) if fills is None else _not_filled(text[slice(*span)], fills)
    if fills is not None:
        is_any_lost = not fills <= _names_in(text)
        for placeholder in parsed.placeholders:
            name = placeholder.name
            if placeholder.style or (name not in fills and (is_any_lost or name in names)):
                return _not_filled(
                    f"{{{name}, {placeholder.style}, …}}" if placeholder.style else f"{{{name}}}", fills
                )
    return ""


def _translated_keyword(parsed: Template) -> str:
    escaped = {start for start, _ in parsed.escaped}
    for start, end in _brace_spans(parsed):
        if start not in escaped and re.search("[:：|]", words := parsed.text[start:end]):
            return (
                f"{quoted(words, 40)} cannot be read as a variation or as conditional words. "
                "All up to the colon stays as the source has it, and only the options are translated."
            )
    return ""


def _not_read(text: str, span: Span) -> str:
    return (
        f"{quoted(text[slice(*span)], 40)} cannot be read as a placeholder. One is written like {{name}} or "
        "{name, plural, one {…} other {…}}, and the name and the keywords are never translated."
    )


def _not_filled(words: str, fills: set[str]) -> str:
    takes = f"only {listed((f'{{{name}}}' for name in sorted(fills)), 'and')}" if fills else "no placeholders"
    return f"{quoted(words, 40)} is not filled in, because this line takes {takes}."


def _names_in(text: str) -> set[str]:
    return {placeholder.name for placeholder in template(text).placeholders} if "{" in text else set()


def _plain_braces(parsed: Template) -> list[int]:
    return [
        found.start() for found in _BRACE.finditer(parsed.text) if found.start() not in parsed.syntax_braces
    ]


def _brace_spans(parsed: Template) -> list[Span]:
    """Each pair of plain braces. One with no partner comes with the words on its inner side."""
    text, spans, opened = parsed.text, [], []
    for index in _plain_braces(parsed):
        if text[index] in _OPENERS:
            opened.append(index)
        elif opened:
            spans.append((opened.pop(), index + 1))
        else:
            word = _LAST_WORD.search(text, max(index - _LONGEST, 0), index)
            spans.append((word.start() if word else index, index + 1))
    for index in opened:
        words = text[index : index + _LONGEST]
        spans.append((index, index + len(words.rstrip(_CLOSERS) if len(words) > 1 else words)))
    return sorted(spans)


def _looks_like_alternatives(braced: str) -> bool:
    found = _LIKE_ALTERNATIVES.match(braced, 1, _LONGEST) if braced[0] in _OPENERS else None
    return bool(found and (not found[1] or nearest(found[1], VARIATIONS)))


def _looks_like_placeholder(parsed: Template, span: Span, names: set[str]) -> bool:
    text, (start, end) = parsed.text, span
    if text[start] not in _OPENERS:
        return text[start : end - 1].casefold() in names or end - 2 in parsed.syntax_braces
    is_closed = text[end - 1] in _CLOSERS
    inner = text[start + 1 : min(end - is_closed, start + _LONGEST)]
    # An import puts this unseen character after a brace that is prose.
    if inner.startswith("\u2060"):
        return False
    ends_like_forms = not is_closed or text[max(start, end - 9) : end - 1].rstrip().endswith(tuple(_CLOSERS))
    if ends_like_forms and (head := _HEAD.match(inner)):
        pieces = _COMMA.split(head[1])
        is_list_of_words = len(pieces) > 2 and all(len(piece.split()) in (1, 2) for piece in pieces)
        if is_list_of_words or (_STYLE.search(head[1]) and len(head[1].split()) <= 5):
            return True
    name = (_NAME_ALONE if is_closed else _FIRST_WORD).match(inner)
    return bool(
        (name and name[1].casefold() in names)
        or re.sub(r"[\s-]+", "_", inner.strip()).casefold() in names
        or (is_closed and _CODE.fullmatch(inner))
    )
