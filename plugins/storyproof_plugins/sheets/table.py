"""Converts between units and rows, for every sheet format."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from storyproof.base.wording import counted, listed, quoted
from storyproof.formats import FileError, Loss, Source, Strings, Unit
from storyproof_plugins.escapes import refuse_half_characters
from storyproof_plugins.sheets.columns import ROLES, Header, Row, choose_texts, letter

State = Literal["draft", "translated", "reviewed", "stale", "obsolete"] | None

_STATE_WORDS: dict[State, str] = {
    "draft": "draft, fuzzy, needs review, needs work, needs editing, in progress",
    "translated": "translated, done, complete, completed",
    "reviewed": "reviewed, approved, final, signed off, proofread",
    "stale": "stale, outdated, out of date",
    "obsolete": "obsolete",
    None: ", untranslated, not translated, missing, new, todo, to do",
}
_STATE_OF = {word: state for state, words in _STATE_WORDS.items() for word in words.split(", ")}
_LENGTH = re.compile(r"([0-9]{1,18}|[0-9]{1,3}(?:[,. \xa0\u202f][0-9]{3}){1,5})(?:[.,]0{1,2})?")


def written_rows(strings: Strings) -> Iterator[tuple[Unit, list[str]]]:
    """Each unit with its cells, in the order of `ROLES`."""
    for unit in strings.units:
        if unit.state != "obsolete":
            refuse_half_characters(unit)
            length = None if unit.max_length is None else str(unit.max_length)
            state = unit.state if unit.target else None
            cells = (unit.key, unit.source, unit.target, state, unit.note, unit.context, unit.previous_source)
            yield unit, [cell or "" for cell in (*cells, length, unit.stamp)]


def no_table(source: Source) -> FileError:
    return FileError(
        f"{source.name}, row 1: there is no row of headings here or below, such as key, source and target."
    )


def read_table(header: Header, rows: Sequence[Row], source: Source) -> tuple[Strings, list[Loss]]:
    original, target = choose_texts(header, source)
    headings = tuple(column.heading for column in header.choices)
    if target is None:
        if source.column is not None:
            known = f"; there is {listed(map(quoted, headings), 'and')}" if headings else ""
            raise FileError(
                f"{source.name}, row {header.row}: no column of translations is headed "
                f"{quoted(source.column)}{known}."
            )
        return Strings(units=[], columns=headings), []

    rows = [row for row in rows if row.number > header.row and any(map(str.strip, row.cells.values()))]
    indexes = {role: [column.index for column in header.with_role(role)] for role in ROLES}
    indexes |= {"source": [original.index] if original else [], "target": [target.index]}
    losses = _unheaded_columns(header, rows)
    strings = Strings(
        units=[_unit(row, indexes, losses) for row in rows],
        source_locale=original.locale if original else None,
        target_locale=target.locale,
        columns=headings,
        column=target.heading,
    )
    return strings, losses


def _unheaded_columns(header: Header, rows: Sequence[Row]) -> list[Loss]:
    headed = {column.index for column in header.columns}
    filled: dict[int, list[int]] = {}
    for row in rows:
        for index in row.cells.keys() - headed:
            if row.cells[index].strip():
                filled.setdefault(index, []).append(row.number)
    return [
        Loss(
            f"row {numbers[0]}",
            f"Column {letter(index)} has no heading, so it was left out of {counted(len(numbers), 'row')}.",
        )
        for index, numbers in sorted(filled.items())
    ]


def _unit(row: Row, indexes: dict[str, list[int]], losses: list[Loss]) -> Unit:
    def cell(role: str) -> str:
        return row.cells.get(indexes[role][0], "") if indexes[role] else ""

    def all_cells(role: str) -> str | None:
        return "\n".join([row.cells[index] for index in indexes[role] if index in row.cells]) or None

    where = f"row {row.number}"
    word = " ".join(cell("state").casefold().replace("-", " ").replace("_", " ").split())
    if word not in _STATE_OF:
        losses.append(Loss(where, f"The state {quoted(cell('state'))} is not known and was left out."))
    typed_length = cell("max length").strip()
    length = _LENGTH.fullmatch(typed_length)
    if typed_length and not length:
        losses.append(Loss(where, f"The length {quoted(typed_length)} is no whole number and was left out."))
    key, target = cell("key"), cell("target")
    return Unit(
        key=key if key.strip() else None,
        source=cell("source") if indexes["source"] else None,
        target=target,
        state=_STATE_OF.get(word) if target else None,
        note=all_cells("note"),
        previous_source=cell("previous source") or None,
        context=all_cells("context"),
        max_length=int(re.sub(r"\D", "", length[1])) if length else None,
        stamp=cell("export stamp").strip() or None,
        where=where,
    )
