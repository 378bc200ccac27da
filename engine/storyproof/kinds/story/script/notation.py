"""One line of a script, and its parts. Nothing here knows a story, and any line reads as something."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from storyproof.model.content import Place


class Mark(NamedTuple):
    """What a line keeps through edits, so that its translations, saves and playtests follow it."""

    key: str = ""
    id: str = ""
    reason_key: str = ""
    # On a choice inside a scene: the id of its group.
    group: str = ""


class ScriptLine(NamedTuple):
    depth: int
    text: str
    mark: Mark = Mark()
    # Where a printed line was written.
    place: Place | None = None


class Statement(NamedTuple):
    # Empty for prose.
    sign: str
    words: str = ""
    # The speaker's name before prose, or the variable before a question.
    cue: str | None = None
    # Each option's words, by its name. An arrow's target is under "=>".
    options: Mapping[str, str] = {}
    tags: tuple[str, ...] = ()


class Part(NamedTuple):
    """Where one part of a line stands. An option goes by its name, and includes its brackets or its arrow."""

    name: str
    start: int
    end: int


SIGN, CUE, WORDS, TAG = "sign", "cue", "words", "#"
HEADING, CHOICE, EFFECTS, RUNS_ON, COMMENT, TARGET = "==", "->", "~", "<>", "//", "=>"
_PROSE_OPTIONS = ("if", "speaker", "#")
# The options that may follow each sign. "#" stands for tags.
OPTIONS: dict[str, tuple[str, ...]] = {
    "": _PROSE_OPTIONS,
    RUNS_ON: _PROSE_OPTIONS,
    HEADING: ("entry", "takes", EFFECTS),
    CHOICE: ("if", "needs", "once", "last resort", "back", EFFECTS, TARGET),
    EFFECTS: (),
    COMMENT: ("resolved",),
    "@if": (),
    "@else if": (),
    "@else": (),
    "@choices": (),
    "@offer": (),
    "@call": (EFFECTS,),
    "@go": (EFFECTS,),
    "@return": (),
    "@ask": (),
    "@do": (),
    "@pool": ("no repeat",),
    "@entry": ("if", "once", "priority", "weight"),
    "@end": ("win", "loss", "neutral"),
    "@chance": (EFFECTS, TARGET),
    "@when": (EFFECTS, TARGET),
    "@otherwise": (EFFECTS, TARGET),
}
WITH_WORDS = ("if", "needs", "speaker", "takes", "priority", "weight", EFFECTS)
# The signs of the lines that hold steps, that have a text, and whose words name a node.
HOLDERS = (CHOICE, "@if", "@else if", "@else", "@pool", "@entry")
WITH_TEXT = ("", RUNS_ON, CHOICE, "@ask")
LINKS = ("@go", "@call", "@offer")
_SIGN = re.compile(r"==(?!=)|->|~|<>|//|@else\s+if\b|@\w*")
_CUE = re.compile(r"([^:\n]{1,60}?)[ \t]*:(?:[ \t]+|$)")
_STRING = r'"(?:[^"\\]|\\.)*+"'
_EXACT = re.compile(rf"\\({_STRING})")
_OPTION_START = re.compile(r"(?<!\S)(?:\[|=>|#(?=[^\W\d]))")
_TAG = re.compile(r"#([^\W\d][^\s#]*)")
_PIECE = re.compile(rf"{_STRING}|.", re.DOTALL)
_SPACE = re.compile(r"\s*")
_UNFIT_FOR_A_FILE = re.compile(r"\A(?:\||===)|[\x00-\x08\x0b-\x1f\ud800-\udfff\ufeff]")
# A line with more brackets than this before its options is all prose, so that reading stays quick.
_MOST_STARTS = 50


def read_statement(text: str, is_speaker: Callable[[str], bool]) -> Statement:
    """A sign that begins with "@" may be one that does not exist."""
    return read_line(text, is_speaker)[0]


def sign_of(text: str) -> str:
    return " ".join(found[0].split()) if (found := _SIGN.match(text.lstrip())) else ""


def read_line(line: str, is_speaker: Callable[[str], bool]) -> tuple[Statement, list[Part]]:
    """Also gives its parts, from left to right. There is always one for the words."""
    text, end = line.strip(), len(line.rstrip())
    sign = " ".join(found[0].split()) if (found := _SIGN.match(text)) else ""
    rest, cue = text[found.end() :] if found else text, None
    parts = [Part(SIGN, end - len(text), end - len(rest))] if found else []
    # The space that joins a line to the one before is part of its words.
    rest = rest if sign == RUNS_ON else rest.lstrip()
    if (named := _CUE.match(rest)) and (sign == "@ask" or (not sign and is_speaker(named[1]))):
        parts.append(Part(CUE, end - len(rest), end - len(rest) + len(named[0].rstrip())))
        cue, rest = named[1], rest[named.end() :]
    shift = end - len(rest)
    allowed, exact = OPTIONS.get(sign, ()), _EXACT.match(rest)
    starts = _OPTION_START.finditer(rest, exact.end() if exact else 0) if allowed else ()
    for _, start in zip(range(_MOST_STARTS), starts, strict=False):
        if ending := _ending(rest, start.start(), allowed):
            words, (options, tags, later) = rest[: start.start()].rstrip(), ending
            parts.append(Part(WORDS, shift, shift + len(words)))
            parts += (Part(name, shift + first, shift + last) for name, first, last in later)
            return Statement(sign, read_words(words), cue, options, tags), parts
    return Statement(sign, read_words(rest), cue), [*parts, Part(WORDS, shift, end)]


def _ending(
    text: str, at: int, allowed: tuple[str, ...]
) -> tuple[dict[str, str], tuple[str, ...], list[Part]] | None:
    """The options and tags from here on, or None if anything else stands among them."""
    options, tags, parts = dict[str, str](), list[str](), list[Part]()
    while (at := _after_space(text, at)) < len(text):
        first = at
        if "#" in allowed and (tag := _TAG.match(text, at)):
            tags.append(tag[1])
            parts.append(Part(TAG, first, at := tag.end()))
            continue
        if TARGET in allowed and text.startswith(TARGET, at):
            name, start = TARGET, _after_space(text, at + len(TARGET))
            exact = _EXACT.match(text, start)
            at = exact.end() if exact else bracket if (bracket := text.find("[", start)) >= 0 else len(text)
            words = read_words(text[start:at].strip())
        elif text[at] == "[":
            # A bracket that is still being typed runs to the end of the line.
            end = next(outside_brackets(text, "]", at + 1), len(text))
            name, words = _option(text[at + 1 : end].strip(), allowed)
            at = end + 1
        else:
            return None
        if not name or name in options:
            return None
        options[name] = words
        parts.append(Part(name, first, min(at, len(text))))
    return options, tuple(tags), parts


def _after_space(text: str, at: int) -> int:
    return found.end() if (found := _SPACE.match(text, at)) else at


def _option(text: str, allowed: tuple[str, ...]) -> tuple[str, str]:
    for name in allowed:
        words = text.removeprefix(name)
        if text == name or (name in WITH_WORDS and words != text and (words[0].isspace() or name == EFFECTS)):
            return ("", "") if name in ("#", TARGET) else (name, words.strip())
    return "", ""


def outside_brackets(text: str, wanted: str, start: int = 0) -> Iterator[int]:
    """Where a character stands that is in no quotes, and in no brackets that opened after the start."""
    depth = 0
    for piece in _PIECE.finditer(text, start):
        if piece[0] == wanted and not depth:
            yield piece.start()
        elif piece[0] in "[]" or (wanted != "]" and piece[0] in "()"):
            depth = max(depth + (1 if piece[0] in "[(" else -1), 0)


def read_words(text: str) -> str:
    """Words in quotes after a backslash are taken exactly."""
    if exact := _EXACT.fullmatch(text):
        try:
            return str(json.loads(exact[1], strict=False))
        except ValueError:
            pass
    return text


def exact_words(words: str) -> str:
    return f"\\{json.dumps(words, ensure_ascii=False)}"


def write_statement(statement: Statement, is_speaker: Callable[[str], bool]) -> str:
    """Its words are put in quotes only where they would otherwise be read as something else."""
    plain = _written(statement, str)
    if plain and not _UNFIT_FOR_A_FILE.search(plain) and read_statement(plain, is_speaker) == statement:
        return plain
    return _written(statement, exact_words)


def _written(statement: Statement, spell: Callable[[str], str]) -> str:
    sign, words, cue, options, tags = statement
    is_prose = sign in ("", RUNS_ON)
    said = spell(words) if words or is_prose else ""
    parts = [sign + said] if sign == RUNS_ON else [sign, "" if cue is None else f"{cue}:", said]
    parts += [f"[{f'{name} {value}'.strip()}]" for name, value in options.items() if name != TARGET]
    parts += [f"#{tag}" for tag in tags]
    parts += [TARGET, spell(options[TARGET]) if options[TARGET] else ""] if TARGET in options else []
    return " ".join(filter(None, parts))


def possible_speaker(text: str) -> str | None:
    """The name that a line of prose starts with, if it looks like a speaker's."""
    named = None if _SIGN.match(text := text.strip()) else _CUE.match(text)
    if not named or named.end() == len(text) or len(words := named[1].split()) > 3:
        return None
    is_name = all(re.fullmatch(r"[^\W\d_][\w.'’-]*|[0-9]+", word) for word in words)
    return (
        named[1] if is_name and not any(word[0].islower() for word in words) and text[0].isalpha() else None
    )
