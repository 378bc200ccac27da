"""Parses PO text into entries.

polib and Babel both accept a file that is cut off inside a string, and Babel drops previous msgids and
merges repeated entries. This parser keeps them, and names the line and the cause of an error.
"""

import re
from collections import defaultdict

from storyproof.formats import FileError
from storyproof_plugins.gettext.entries import ESCAPES, PoEntry

_STATEMENT = re.compile(
    r'(#~\s*\||#~|#\||)\s*(msgctxt|msgid_plural|msgid|msgstr(?:\[[0-9]\])?|)\s*"([^"\\]*(?:\\.[^"\\]*)*)"'
)
_BROKEN_STATEMENT = re.compile(r'(#~\s*\||#~|#\||)\s*(msg|")')
_ESCAPE = re.compile(r"((?:\\[0-3]?[0-7]{1,2}|\\x[0-9a-fA-F]{2}|\\a)+)|\\(.)")
# The keywords that must follow each of these. An entry can end after any other keyword.
_NEXT_KEYWORDS = {
    "msgctxt": ("msgid",),
    "msgid": ("msgstr", "msgid_plural"),
    "msgid_plural": ("msgstr[0]",),
}
_CUT_OFF = "the file is cut off in the middle of an entry"
_MISSPELLED = "a keyword or a quotation mark is wrong"


def parse(text: str, name: str, encoding: str) -> list[PoEntry]:
    """The header is one of the entries. `encoding` is used for octal and hexadecimal escapes."""
    # Encoding the text replaces lone surrogates, which a charset such as UTF-7 can produce.
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text.encode(errors="replace").decode())]
    last = max((number for number, line in enumerate(lines, 1) if line), default=1)
    parser = _Parser(name, encoding)
    for number, line in enumerate(lines, 1):
        if not line:
            continue
        if statement := _STATEMENT.fullmatch(line):
            parser.add_statement(number, *statement.groups())
        elif _BROKEN_STATEMENT.match(line):
            raise parser.error(number, _CUT_OFF if number == last else _MISSPELLED)
        elif line.startswith("#"):
            parser.add_comment(number, line)
        else:
            raise parser.error(number, "this is not a line of a PO file, or the file is cut off")
    return parser.finish(last, ends_in_newline=not lines[-1])


class _Parser:
    def __init__(self, name: str, encoding: str) -> None:
        self._name, self._encoding = name, encoding
        self._entries: list[PoEntry] = []
        self._start_entry()

    def error(self, number: int, cause: str) -> FileError:
        return FileError(f"{self._name}, line {number}: {cause}.")

    def add_comment(self, number: int, line: str) -> None:
        self._end_entry(number)
        marker = line[:2] if line[:2] in ("#.", "#,", "#:") or line == "#~" else "#"
        self._comments[marker].append(line[len(marker) :].removeprefix(" "))
        self._open = ""

    def add_statement(self, number: int, prefix: str, keyword: str, string: str) -> None:
        if "\\" in string:
            string = _ESCAPE.sub(self._unescape, string)
        if is_previous := prefix.endswith("|"):
            self._end_entry(number)
        if not keyword:
            if not self._open or self._open.startswith("|") != is_previous:
                raise self.error(number, "this text belongs to no msgid or msgstr")
            self._strings[self._open].append(string)
            return
        if not is_previous:
            self._advance_to(number, keyword)
            if keyword == "msgid":
                self._line, self._is_obsolete = number, bool(prefix)
        elif keyword not in _NEXT_KEYWORDS:
            raise self.error(number, _MISSPELLED)
        self._open = f"|{keyword}" if is_previous else keyword
        self._strings[self._open] = [string]

    def finish(self, last: int, ends_in_newline: bool) -> list[PoEntry]:
        # A file may end in a complete translator's comment. Any other comment begins an entry.
        has_comment = bool(self._comments.keys() - {"#"} or (self._comments and not ends_in_newline))
        if self._keyword in _NEXT_KEYWORDS or (not self._keyword and (self._strings or has_comment)):
            raise self.error(last, _CUT_OFF)
        self._end_entry(last)
        if not self._entries:
            raise self.error(last, "the file has no entries")
        return self._entries

    def _start_entry(self) -> None:
        # The pieces of each keyword's string. The keyword of a previous string has "|" before it.
        self._strings: dict[str, list[str]] = {}
        self._comments: dict[str, list[str]] = defaultdict(list)
        # The entry's last keyword, and the key of the string that the next line may continue.
        self._keyword = self._open = ""
        self._line, self._is_obsolete = 0, False

    def _advance_to(self, number: int, keyword: str) -> None:
        last = self._keyword
        next_form = (f"msgstr[{int(last[-2]) + 1}]",) if last.endswith("]") else ()
        expected = _NEXT_KEYWORDS.get(last) or ("msgid", "msgctxt", *next_form)
        if keyword not in expected:
            raise self.error(number, f"{keyword} stands where {expected[0]} should")
        if last not in _NEXT_KEYWORDS and keyword not in next_form:
            self._end_entry(number)
        self._keyword = keyword

    def _end_entry(self, number: int) -> None:
        """Stores the entry, unless it has only comments so far."""
        if self._keyword in _NEXT_KEYWORDS:
            raise self.error(number, f"{_NEXT_KEYWORDS[self._keyword][0]} is missing here")
        if not self._keyword:
            return
        strings, comments = {key: "".join(pieces) for key, pieces in self._strings.items()}, self._comments
        entry = PoEntry(
            msgctxt=strings.get("msgctxt"),
            msgid=strings["msgid"],
            msgid_plural=strings.get("msgid_plural"),
            msgstr=strings.get("msgstr", ""),
            msgstr_plural=[text for key, text in strings.items() if key.endswith("]")],
            previous_msgid=strings.get("|msgid"),
            previous_msgid_plural=strings.get("|msgid_plural"),
            translator_comment="\n".join(comments["#"]).lstrip("\n"),
            extracted_comment="\n".join(filter(None, comments["#."])),
            references=" ".join(comments["#:"]).split(),
            flags=[flag.strip() for line in comments["#,"] for flag in line.split(",")],
            is_obsolete=self._is_obsolete,
            line=self._line,
        )
        self._entries.append(entry)
        self._start_entry()

    def _unescape(self, escape: re.Match[str]) -> str:
        if not escape[1]:
            return ESCAPES.get(escape[2], escape[0])
        return escape[1].encode().decode("unicode_escape").encode("latin-1").decode(self._encoding, "replace")
