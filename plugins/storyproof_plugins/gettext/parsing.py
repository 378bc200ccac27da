"""PO text into polib's entries. polib takes a broken file without a word, so each line is checked first."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polib

from storyproof.formats import FileError

_STATEMENT = re.compile(
    r'(#~\s*\||#~|#\||)\s*(msgctxt|msgid_plural|msgid|msgstr(?:\[[0-9]\])?|)\s*("[^"\\]*(?:\\.[^"\\]*)*")'
)
_BEGUN_STATEMENT = re.compile(r'(#~\s*\||#~|#\||)\s*(msg|")')
_ESCAPE = re.compile(r"((?:\\[0-3]?[0-7]{1,2}|\\x[0-9a-fA-F]{2}|\\a)+)|\\.")
# Between entries, any keyword that is not listed here has just ended one.
_NEXT_KEYWORDS = {
    "msgctxt": ("msgid",),
    "msgid": ("msgstr", "msgid_plural"),
    "msgid_plural": ("msgstr[0]",),
}


class _EntryList(polib.POFile):
    def find(self, *args: Any, **kwargs: Any) -> None:
        """Leaves the header among the entries; polib would take any entry with an empty msgid for it."""


def parse(text: str, name: str, encoding: str) -> list[tuple[int, polib.POEntry]]:
    """Each entry with the line of its msgid."""
    lines, starts = _checked_lines(text, name, encoding)
    with TemporaryDirectory() as folder:
        # Handed text, polib also breaks lines at U+2028 and U+0085.
        file = Path(folder, "strings.po")
        file.write_text("\n".join(lines), "utf-8", errors="replace")
        try:
            entries = polib.pofile(str(file), encoding="utf-8", klass=_EntryList)
        except OSError as error:
            line = re.search(r"\((line \d+)\)", str(error))
            raise FileError(f"{name}, {line[1] if line else 'line 1'}: this is not valid PO.") from None
    # polib takes the first comment for the file's own, even where there is no header.
    entries[0].tcomment = "\n".join(filter(None, (entries.header, entries[0].tcomment)))
    return list(zip(starts, entries, strict=True))


def _checked_lines(text: str, name: str, encoding: str) -> tuple[list[str], list[int]]:
    """The lines up to the end of the last entry, spelled as polib understands them."""

    def refusal(number: int, cause: str) -> FileError:
        return FileError(f"{name}, line {number}: {cause}.")

    lines = [line.strip() for line in re.split(r"\r\n?|\n", text)]
    last = max((number for number, line in enumerate(lines, 1) if line), default=1)
    starts, keyword, end = [], "", 0
    for number, line in enumerate(lines, 1):
        if statement := _STATEMENT.fullmatch(line):
            prefix, word, string = statement.groups()
            if "\\" in string:
                string = _ESCAPE.sub(lambda match: _spelled_out(match, encoding), string)
            if prefix.endswith("|"):
                if keyword in _NEXT_KEYWORDS:
                    raise refusal(number, f"{_NEXT_KEYWORDS[keyword][0]} is missing here")
                lines[number - 1] = f"#| {word} {string}"
                continue
            if word and word not in (expected := _expected_after(keyword)):
                raise refusal(number, f"{word} stands where {expected[0]} should")
            if not word and (not keyword or any(lines[end : number - 1])):
                raise refusal(number, "this text belongs to no msgid or msgstr")
            if word == "msgid":
                starts.append(number)
            lines[number - 1], keyword, end = f"{prefix} {word} {string}", word or keyword, number
        elif _BEGUN_STATEMENT.match(line):
            cut_off = "the file is cut off in the middle of an entry"
            raise refusal(number, cut_off if number == last else "a keyword or a quotation mark is wrong")
        elif line.startswith("#"):
            if keyword in _NEXT_KEYWORDS:
                raise refusal(number, f"{_NEXT_KEYWORDS[keyword][0]} is missing here")
            kind = line[1:2] if line[1:2] in (".", ",", ":") else ""
            comment = line[1 + len(kind) :].removeprefix(" ")
            lines[number - 1] = "#." if line == "#~" else f"#{kind} {comment}"
        elif line:
            raise refusal(number, "this is not a line of a PO file, or the file is cut off")
    has_begun_entry = any(line.startswith(("#.", "#,", "#:", "#|")) for line in lines[end:])
    if keyword in _NEXT_KEYWORDS or has_begun_entry or (end < last and lines[-1]):
        raise refusal(last, "the file is cut off in the middle of an entry")
    if not starts:
        raise refusal(last, "the file has no entries")
    return lines[:end], starts


def _expected_after(keyword: str) -> tuple[str, ...]:
    next_form = (f"msgstr[{int(keyword[-2]) + 1}]",) if keyword.endswith("]") else ()
    return _NEXT_KEYWORDS.get(keyword) or ("msgid", "msgctxt", *next_form)


def _spelled_out(escape: re.Match[str], encoding: str) -> str:
    """polib knows no octal or hexadecimal escapes."""
    if not escape[1]:
        return escape[0]
    data = escape[1].encode().decode("unicode_escape").encode("latin-1")
    return polib.escape(data.decode(encoding, "replace"))
