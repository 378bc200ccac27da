"""How the lines of a script stand in a file: their indents, their line breaks and their marks."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote, unquote

from storyproof.kinds.story.script.notation import COMMENT, EFFECTS, HEADING, Mark, ScriptLine

VERSION = 1
# All that is no node follows this line, as JSON.
DATA = "=== Data"
_INDENT = 4
# It begins each further line of a text that has line breaks.
_MORE = "|"
_MARK = re.compile(r"[ \t]\^\[([^\s\]]*)\]\s*\Z")
# A writer who types at the end of a row leaves its mark in the middle. Any key has a dot, and any id a bar.
_INNER_MARK = re.compile(r"[ \t]\^\[([^\s\].|]*+[.|][^\s\]]*+)\]")


def _find_mark(text: str) -> re.Match[str] | None:
    return _MARK.search(text) or (None if text.lstrip().startswith(COMMENT) else _INNER_MARK.search(text))


def folded(line: ScriptLine) -> str:
    mark = "|".join(quote(part, safe="/", errors="surrogatepass") for part in line.mark).rstrip("|")
    first, *more = (
        f"{line.text} ^[{mark}]".split("\n") if mark or _find_mark(line.text) else line.text.split("\n")
    )
    indent = " " * _INDENT * line.depth
    gap = "\n" if first.startswith(HEADING) else ""
    return "\n".join(
        [gap + indent + first, *(f"{indent}{_MORE} {part}" if part else indent + _MORE for part in more)]
    )


def unfolded(rows: Sequence[str]) -> Iterator[tuple[int, ScriptLine]]:
    """Each line of the script, after its number in the file."""
    groups: list[tuple[int, list[str]]] = []
    for number, row in enumerate(rows, 1):
        if groups and (words := row.lstrip())[:2] in (_MORE, f"{_MORE} "):
            groups[-1][1].append(words[len(_MORE) + 1 :])
        elif row.strip():
            groups.append((number, [row]))
    indents = [0]
    for number, parts in groups:
        text = "\n".join(parts)
        indent = len(text[: len(text) - len(text.lstrip())].expandtabs(_INDENT))
        indents = [*(outer for outer in indents if outer < indent), indent]
        found = _find_mark(text)
        fields = [unquote(part, errors="replace") for part in found[1].split("|")] if found else []
        words = (text[: found.start()] + text[found.end() :] if found else text).strip()
        if not (found or words.startswith((COMMENT, EFFECTS, "@"))):
            # Prose with no mark was typed in the file, where a space at the end of a row cannot be seen.
            words = "\n".join(part.rstrip() for part in words.split("\n"))
        yield number, ScriptLine(len(indents) - 1, words, Mark(*fields[: len(Mark._fields)]))
