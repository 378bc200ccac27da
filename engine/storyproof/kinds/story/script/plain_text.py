"""Lines of a script as the text that the clipboard holds."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from storyproof.kinds.story.script.notation import ScriptLine, possible_speaker

# It breaks a line without ending it.
LINE_SEPARATOR = "\u2028"
_INDENT = "    "
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\ufeff\ufffc\ufdd0\ufdd1]")


def text_of(lines: Sequence[ScriptLine]) -> str:
    least = min((line.depth for line in lines if line.text), default=0)
    return "\n".join(
        _INDENT * (line.depth - least) * bool(line.text) + line.text.replace("\n", LINE_SEPARATOR)
        for line in lines
    )


def lines_of(text: str) -> list[ScriptLine]:
    """Each wider indent is one level deeper, whatever its width. Empty lines between others are left out."""
    rows = re.split("\r\n|[\n\r\x0c\u2029]", _UNPRINTABLE.sub("", text))
    rows = [re.sub(f"[\x0b{LINE_SEPARATOR}]", "\n", row) for row in rows]
    if len(rows) == 1:
        return [ScriptLine(0, rows[0])]
    rows = [rows[0], *filter(str.strip, rows[1:-1]), rows[-1]]
    widths = [len(wide := row.expandtabs(len(_INDENT))) - len(wide.lstrip()) for row in rows]
    levels = sorted(set(widths))
    return [ScriptLine(levels.index(width), row.lstrip()) for row, width in zip(rows, widths, strict=True)]


def starred(runs: Iterable[tuple[str, bool, bool]]) -> str:
    """One paragraph, from each stretch of its words and whether that is italic and bold."""
    letters = [(letter, italic + 2 * bold) for words, italic, bold in runs for letter in words]
    plain = "".join(letter for letter, _ in letters)
    # A speaker's name in bold would no longer be read as one.
    start = plain.index(":") + 1 if possible_speaker(plain) else 0
    pieces = [plain[:start]]
    for count, stretch in groupby(letters[start:], key=lambda pair: pair[1]):
        words = "".join(letter for letter, _ in stretch)
        stars, core = "*" * count, words.strip()
        pieces.append(words.replace(core, f"{stars}{core}{stars}", 1) if core else words)
    return "".join(pieces)
