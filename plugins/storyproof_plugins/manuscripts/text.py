"""The words of a draft: reading a text file within the limits, and keeping prose from being markup."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from storyproof.formats import FileError, Manuscript, Paragraph, Source
from storyproof.text.emphasis import emphasis_runs
from storyproof_plugins.decoding import Decoded, decode_plain
from storyproof_plugins.markup import WORD_JOINER, Run, marked_up

MOST_BYTES = 50_000_000
MOST_PARAGRAPHS = 100_000

_SPACE = re.compile(r"[ \t\x00-\x09\x0b-\x1f\x7f\ufeff]+")
_UNDERLINED = re.compile(r"(?<![^\W_])_(?=[^\s_])([^_]++)(?<=\S)_(?![^\W_])")
# Unicode keeps these four for a program's own use.
_STAR, _UNDERSCORE, _OPEN, _CLOSE = "\ufdd0\ufdd1\ufdd2\ufdd3"
_UNESCAPED = str.maketrans({_STAR: "*", _UNDERSCORE: "_"})


def require_size(source: Source, size: int) -> None:
    if size > MOST_BYTES:
        raise FileError(
            f"{source.name}: its text is larger than the limit of {MOST_BYTES // 1_000_000} MB for a draft. "
            "Bring it in as several files."
        )


def require_count(source: Source, count: int, noun: str) -> None:
    if count > MOST_PARAGRAPHS:
        raise FileError(
            f"{source.name}: it has more than the limit of {MOST_PARAGRAPHS:,} {noun} for a draft. "
            "Bring it in as several files."
        )


def draft_text(source: Source) -> Decoded:
    require_size(source, len(source.data))
    decoded = decode_plain(source)
    require_count(source, decoded.text.count("\n"), "lines")
    return decoded


def manuscript_of(decoded: Decoded, paragraphs: Iterable[Paragraph], title: str = "") -> Manuscript:
    return Manuscript(
        paragraphs=list(paragraphs),
        title=title,
        encoding=decoded.encoding,
        is_encoding_guessed=decoded.is_guessed,
    )


def has_underlining(row: str) -> bool:
    return bool(_UNDERLINED.search(row.replace("\\_", "")))


def typed_runs(row: str) -> list[Run]:
    """Reads `*italic*` and `**bold**`. Words between underscores are italic too."""
    row = _UNDERLINED.sub(rf"{_OPEN}\1{_CLOSE}", row.replace("\\*", _STAR).replace("\\_", _UNDERSCORE))
    runs, is_underlined = [], False
    for run in emphasis_runs(row):
        for piece in re.split(f"([{_OPEN}{_CLOSE}])", row[run.start : run.end]):
            if piece in (_OPEN, _CLOSE):
                is_underlined = piece == _OPEN
            elif piece:
                runs.append(Run(piece.translate(_UNESCAPED), run.italic or is_underlined, run.bold))
    return runs


def plain(runs: Iterable[Run]) -> str:
    return "".join(run.text for run in runs)


def one_line(text: str) -> str:
    return " ".join(_SPACE.sub(" ", text).split())


def after(runs: Iterable[Run], count: int) -> list[Run]:
    """The runs without their first `count` characters."""
    rest = []
    for run in runs:
        if count < len(run.text):
            rest.append(Run(run.text[max(count, 0) :], run.italic, run.bold))
        count -= len(run.text)
    return rest


def inert_braces(text: str) -> str:
    return re.sub(f"{{(?!{WORD_JOINER})", f"{{{WORD_JOINER}", text)


def story_text(runs: Sequence[Run]) -> str:
    """A text that shows just these words, with their emphasis."""
    pieces = []
    for (italic, bold), alike in groupby(runs, lambda run: (run.italic, run.bold)):
        for piece in re.split("(\n)", inert_braces(_SPACE.sub(" ", plain(alike)))):
            start, words = len(piece) - len(piece.lstrip()), piece.strip()
            parts = piece[:start], words, piece[start + len(words) :]
            pieces += [Run(part, italic, bold) for part in parts if part]
    return re.sub(" ?\n ?", "\n", re.sub(" +", " ", marked_up(pieces))).strip()
