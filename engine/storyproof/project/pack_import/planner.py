"""Finding the lines that a file's rows stand for, and what each row would do to them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from storyproof.base.progress import Progress
from storyproof.base.wording import listed
from storyproof.formats import Strings, Unit
from storyproof.model.content import Content
from storyproof.model.patch import WorkingCopy
from storyproof.packs.damage import Cell, find_damage
from storyproof.packs.engine_lines import CURRENCY
from storyproof.packs.line_checks import LineChecks
from storyproof.packs.schema import PACKS, Entry, entries_of
from storyproof.packs.stamps import BLANK, Stamp, read_stamp, receipts
from storyproof.packs.string_table import StringTable
from storyproof.project.pack_import.merge import RowMerge
from storyproof.project.pack_import.plan import Change, Outcome
from storyproof.project.pack_import.rounds import Trace, find_rounds


class _Match(NamedTuple):
    # Which of the file's units, and which of the table's rows.
    position: int
    row: int
    unit: Unit


class ImportPlanner:
    """A planner makes one plan, and cannot be reused."""

    def __init__(self, content: Content, pack_id: str, read: Strings, path: str) -> None:
        self._content, self._pack_id, self._read, self._path = content, pack_id, read, path
        self._table = StringTable(content)
        self._statuses = self._table.statuses[pack_id]
        self._rivals: defaultdict[object, list[Unit]] = defaultdict(list)
        for unit in read.units:
            if unit.state != "obsolete":
                self._rivals[_name(unit)].append(unit)
        # Of rows for one line that do not disagree, the one that speaks for them all.
        self._speakers = {
            name: max(units, key=lambda unit: (bool(unit.target), bool(unit.note)))
            for name, units in self._rivals.items()
            if len({unit.target for unit in units} - {""}) < 2
        }

    def changes(self, progress: Progress) -> list[Change]:
        units = self._read.units
        matches = [
            _Match(position, row, unit)
            for position, unit in enumerate(units)
            if self._speakers.get(_name(unit)) is unit
            for row in self._rows(unit)
        ]
        merged: defaultdict[int, list[Change]] = defaultdict(list)
        for match, change in zip(
            matches, self._checked(matches, self._merged(matches, progress)), strict=True
        ):
            merged[match.position].append(change)
        return [
            change for position, unit in enumerate(units) for change in self._told(unit, merged[position])
        ]

    def _rows(self, unit: Unit) -> list[int]:
        """A line with no key, as in most PO files, is known by its source."""
        table = self._table
        row = table.row_of.get(key := (unit.key or ""), table.row_of.get(key.strip()))
        twins = table.rows_by_source.get(unit.source, []) if unit.source and not unit.key else []
        rows = (
            [row]
            if row is not None
            else [twin for twin in twins if table.lines[twin].key not in self._rivals]
        )
        return [row for row in rows if self._statuses[row] not in (None, "obsolete")]

    def _merged(self, matches: Sequence[_Match], progress: Progress) -> list[Change]:
        table = self._table
        olds = [
            table.entry(self._pack_id, row) or Entry("", table.sources[row], "draft") for _, row, _ in matches
        ]
        # A pack with nothing in it is being filled from a file, and has not taken the file's lines out.
        is_empty = not any(entry.text for entry in self._content[entries_of(self._pack_id)].values())
        traces = [self._trace(match, is_empty) for match in matches]
        rounds = find_rounds(self._path, traces)
        progress("Comparing", 0.2)
        cells = {
            index: Cell(unit.target, table.sources[row], old.text, unit.is_unterminated)
            for index, ((_, row, unit), old) in enumerate(zip(matches, olds, strict=True))
            if unit.target.strip() and table.lines[row].key != CURRENCY
        }
        locale = self._content[PACKS][self._pack_id].locale
        damage = dict(zip(cells, find_damage([*cells.values()], locale, self._read.encoding), strict=True))
        changes = []
        for index, (_, row, unit) in enumerate(matches):
            if not index % 1000:
                progress("Comparing", 0.5 + 0.4 * index / len(matches))
            merge = RowMerge(
                unit, table.lines[row].key, table.sources[row], olds[index], traces[index], rounds
            )
            changes.append(merge.change(damage.get(index)))
        return changes

    def _trace(self, match: _Match, is_pack_empty: bool) -> Trace:
        unit, key = match.unit, self._table.lines[match.row].key
        exported = read_stamp(self._pack_id, key, unit.stamp)
        return Trace(
            Stamp.of(unit.target if unit.target.strip() else "", unit.state, unit.note or ""),
            None if is_pack_empty and exported and exported.text != BLANK.text else exported,
            receipts(self._content, self._pack_id, key),
        )

    def _checked(self, matches: Sequence[_Match], changes: list[Change]) -> list[Change]:
        """Puts the file's words into the table, so that the pack's own checks say which cannot be played."""
        table, work, suspects = self._table, WorkingCopy(self._content), []
        for index, ((_, row, unit), change) in enumerate(zip(matches, changes, strict=True)):
            key = table.lines[row].key
            has_syntax = "{" in unit.target or "}" in unit.target or (key == CURRENCY and unit.target)
            if has_syntax and change.outcome not in ("kept", "damaged"):
                work.put(entries_of(self._pack_id), key, Entry(unit.target, table.sources[row]))
                suspects.append(index)
        table.follow(work, work.patch())
        checks = LineChecks(table, self._pack_id)
        for index in suspects:
            errors = (problem.message for problem in checks.alone(matches[index].row) if problem.is_error)
            if error := next(errors, None):
                changes[index] = _broken(changes[index], error)
        return changes

    def _told(self, unit: Unit, merged: Sequence[Change]) -> list[Change]:
        """One change for the row, or one for each way in which the lines that it stands for fare."""
        if unit.state == "obsolete":
            return [Change("obsolete", unit)]
        if not merged and not self._rows(unit):
            return [
                Change(
                    "unknown", unit, f"No line has this {'key' if unit.key else 'source'}, so it is left out."
                )
            ]
        groups: defaultdict[tuple[Outcome, bool], list[Change]] = defaultdict(list)
        for change in merged:
            groups[change.outcome, change.is_held].append(change)
        changes = [
            replace(group[0], lines=tuple(line for change in group for line in change.lines))
            if len(group) > 1
            else group[0]
            for group in groups.values()
        ]
        if len(rivals := self._rivals[_name(unit)]) == 1:
            return changes
        places = listed((rival.where for rival in rivals[:6] if rival is not unit), "and")
        if _name(unit) not in self._speakers:
            return [Change("repeated", unit, f"It is also at {places}, with other words, so none is taken.")]
        remark = f"It is also at {places}. They do not disagree, so they count as one."
        return [
            change
            if change.is_held or change.outcome in ("broken", "sourceChanged")
            else replace(change, outcome="repeated", remark=remark)
            for change in changes or [Change("repeated", unit)]
        ]


def _name(unit: Unit) -> object:
    return (unit.key or "").strip() or (unit.source,)


def _broken(change: Change, error: str) -> Change:
    """It may fill an empty line, where it waits to be mended, but it replaces nothing unasked."""
    replaces = any(line.old.text not in ("", line.taken.text) for line in change.lines)
    remark = f"It must be mended. {error} {change.remark}".strip()
    return replace(change, outcome="broken", remark=remark, is_held=change.is_held or replaces)
