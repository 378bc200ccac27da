"""Finding the row of headings, and what each column holds."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from storyproof.formats import Source
from storyproof_plugins.sheets.languages import Languages, distance

# The roles in the order that they are written, each with its headings from most to least certain.
_HEADINGS = {
    "key": "key, keys, string key, string id, msgctxt, resname, identifier, line id, text id, term, id, ids",
    "source": "source, source text, source string, original, original text, msgid, src",
    "target": "target, target text, target string, translation, translations, translated text, msgstr",
    "state": "state, status",
    "note": "note, notes, comment, comments, translator note, translator notes, translator comments, remarks",
    "context": "context, description, developer comment, developer comments, shared comments",
    "previous source": "previous source, old source, previous",
    "max length": "max length, maximum length, max len, max width, max chars, character limit, limit",
    "export stamp": "export stamp",
}
ROLES = tuple(_HEADINGS)
MOST_TITLE_ROWS = 50

_ROLE_OF = {
    heading.replace(" ", ""): (role, rank)
    for role, headings in _HEADINGS.items()
    for rank, heading in enumerate(headings.split(", "))
}
_BETWEEN_PARTS = re.compile(r"[()\[\]:,/]| [-–—] ")
_FIRST_OR_LAST_WORD = (
    re.compile(r"(?P<word>\w+?)[ _-](?P<rest>.+)"),
    re.compile(r"(?P<rest>.+)[ _-](?P<word>\w+)"),
)
_LONGEST_HEADING = 80


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    # The cells that are not empty, by column index.
    cells: Mapping[int, str]


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    role: str | None = None
    rank: int = 0
    locale: str | None = None


@dataclass(frozen=True)
class Header:
    row: int
    columns: Sequence[Column]
    # A score for how much the row looks like headings, used only to compare rows.
    likeness: int

    def with_role(self, role: str) -> list[Column]:
        return sorted(
            (column for column in self.columns if column.role == role), key=lambda column: column.rank
        )

    @property
    def choices(self) -> list[Column]:
        """The columns that could hold the translations."""
        return [column for column in self.columns if column.role in ("target", None)]


def letter(index: int) -> str:
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def find_header(rows: Sequence[Row], source: Source) -> Header | None:
    languages = Languages((source.source_locale, source.target_locale))
    headers = (_as_header(row, languages) for row in rows[: MOST_TITLE_ROWS + 1] if len(row.cells) > 1)
    return max(
        (header for header in headers if header.likeness), key=lambda header: header.likeness, default=None
    )


def _as_header(row: Row, languages: Languages) -> Header:
    headings = {index: " ".join(text.split()) for index, text in row.cells.items() if text.strip()}
    columns = [_column(index, heading, languages) for index, heading in headings.items()]
    key = min(
        (column for column in columns if column.role == "key"), key=lambda column: column.rank, default=None
    )
    texts = [column for column in columns if column.role in ("source", "target") or column.locale]
    has_roles = {"source", "target"} <= {column.role for column in texts}
    likeness = (4 if texts else 1) if key else 3 if has_roles else 2 if len(texts) > 1 else 0
    repeats = Counter(headings.values())
    for position, column in enumerate(columns):
        if column.role == "key" and column is not key:
            # After the key column, `id` is the code for Indonesian.
            column = Column(column.index, column.heading, locale=languages.locale([column.heading]))
        if repeats[column.heading] > 1:
            column = replace(column, heading=f"{column.heading} (column {letter(column.index)})")
        columns[position] = column
    if likeness == 2 and texts[0].index == 1 and not (columns[0].index == 0 and columns[0].role):
        # Game engines take the column before the languages for the keys, whatever its heading.
        columns = [Column(0, "", "key"), *(column for column in columns if column.index)]
    return Header(row.number, columns, likeness if len(headings) > 1 else 0)


def _column(index: int, heading: str, languages: Languages) -> Column:
    if len(heading) > _LONGEST_HEADING:
        return Column(index, heading)
    parts = [part.strip() for part in _BETWEEN_PARTS.split(heading.casefold()) if part.strip()]
    if parts and (role := _role(parts[0])):
        return Column(index, heading, *role, _locale_for(role[0], parts[1:], languages))
    if len(parts) > 1 and (role := _role(parts[-1])) and role[0] != "key":
        return Column(index, heading, *role, _locale_for(role[0], parts[:-1], languages))
    if locale := languages.locale(parts):
        return Column(index, heading, locale=locale)
    for pattern in _FIRST_OR_LAST_WORD:
        if (words := pattern.fullmatch(heading.casefold())) and (locale := languages.locale([words["rest"]])):
            if words["word"] == "text":
                return Column(index, heading, locale=locale)
            if (role := _role(words["word"])) and role[0] in ("source", "target"):
                return Column(index, heading, *role, locale)
    return Column(index, heading)


def _role(text: str) -> tuple[str, int] | None:
    return _ROLE_OF.get(re.sub(r"[\W_]", "", text))


def _locale_for(role: str, parts: list[str], languages: Languages) -> str | None:
    return languages.locale(parts) if role in ("source", "target") else None


def choose_texts(header: Header, source: Source) -> tuple[Column | None, Column | None]:
    """Returns the source column and the target column. If two columns fit equally, neither is chosen."""
    original = next(iter(header.with_role("source")), None)
    others = [column for column in header.choices if not column.role]
    original = original or _nearest(others, source.source_locale, farthest=0)
    others = [column for column in others if column is not original]
    targets = header.with_role("target")
    if source.column is not None:
        exact = (column for column in header.choices if column.heading == source.column)
        wanted = " ".join(source.column.casefold().split())
        alike = (column for column in header.choices if column.heading.casefold() == wanted)
        target = next(exact, None) or next(alike, None)
    elif targets:
        target = targets[0] if len(targets) == 1 else _nearest(targets, source.target_locale)
    else:
        target = _nearest(others, source.target_locale, farthest=0)
    original = original or _nearest(
        [column for column in others if column is not target], source.source_locale
    )
    if source.column is None and not targets:
        target = target or _nearest(
            [column for column in others if column is not original], source.target_locale
        )
    return original, target


def _nearest(columns: Sequence[Column], locale: str | None, farthest: int = 3) -> Column | None:
    for far in range(farthest + 1):
        if found := [column for column in columns if distance(column.locale, locale) == far]:
            return found[0] if len(found) == 1 else None
    return None
