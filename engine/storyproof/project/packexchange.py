"""A pack's lines out to a translator's file and back. Nothing is dropped or applied in silence."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from storyproof.authoring.packs.schema import PACKS, STATES, Entry, entries_of
from storyproof.authoring.packs.stack import require_pack
from storyproof.authoring.packs.table import StringTable
from storyproof.authoring.patch import Patch, WorkingCopy
from storyproof.core.content import Content
from storyproof.core.envelope import campaign_locale, campaign_title
from storyproof.core.languages import language_name, language_of
from storyproof.core.progress import Progress, silently
from storyproof.core.wording import counted, differing, listed, quoted
from storyproof.formats import Loss, Source, Strings, Unit
from storyproof.formats.discovery import find_format
from storyproof.project.exchange import blaming
from storyproof.project.files import read_bytes, write_atomically

Outcome = Literal[
    "added", "changed", "broken", "sourceChanged", "repeated", "unknown", "unchanged", "blank", "obsolete"
]
OUTCOME_WORDS: dict[Outcome, str] = {
    "added": "new",
    "changed": "changed",
    "sourceChanged": "with a source that has changed",
    "broken": "that cannot be played",
    "repeated": "repeated",
    "unknown": "not in this story",
    "unchanged": "as before",
    "blank": "left blank",
    "obsolete": "obsolete",
}
LISTED: tuple[Outcome, ...] = ("broken", "sourceChanged", "repeated", "unknown")


def export_strings(
    content: Content, pack_id: str, file: Path, format_name: str | None = None, progress: Progress = silently
) -> tuple[int, tuple[Loss, ...]]:
    """Gives the number of lines too."""
    require_pack(content, pack_id)
    plugin, table, units = find_format(file, "write_strings", format_name), StringTable(content), []
    for row, status in enumerate(table.statuses[pack_id]):
        if not row % 500:
            progress("Gathering lines", row / len(table.lines) / 2)
        if status:
            units.append(_unit(table, pack_id, row))
    strings = Strings(
        units=units,
        title=campaign_title(content),
        source_locale=campaign_locale(content),
        target_locale=content[PACKS][pack_id].locale,
    )
    progress("Writing", 0.5)
    with blaming(plugin, file):
        assert plugin.write_strings
        data, losses = plugin.write_strings(strings)
    progress("Writing", 1)
    write_atomically(file, data)
    return sum(unit.state != "obsolete" for unit in units), tuple(losses)


def _unit(table: StringTable, pack_id: str, row: int) -> Unit:
    key, status = table.lines[row].key, table.statuses[pack_id][row]
    entry = table.entry(pack_id, row) or Entry("", "")
    # A stale line is played once it is imported, and a draft must not be.
    status = "draft" if status == "stale" and entry.state == "draft" else status
    below = table.inherited(pack_id, key)
    inherited = (
        f"\nIf left blank, from {table.content[PACKS][below[0]].name}: {below[1].text}" if below else ""
    )
    return Unit(
        key=key,
        source=entry.source if status == "obsolete" else table.sources[row],
        target=entry.text,
        state=None if status in ("missing", "inherited") else status,
        note=entry.note or None,
        previous_source=entry.source if status == "stale" else None,
        context=f"{table.context(row)}{inherited}",
        max_length=table.max_length(row),
    )


@dataclass(frozen=True)
class Change:
    outcome: Outcome
    unit: Unit
    before: str = ""
    # For one that is listed: what was done about it.
    remark: str = ""


@dataclass(frozen=True)
class ImportPlan:
    read: Strings
    patch: Patch = field(default_factory=Patch)
    changes: list[Change] = field(default_factory=list)
    losses: tuple[Loss, ...] = ()

    @property
    def summary(self) -> str:
        counts = Counter(each.outcome for each in self.changes)
        parts = [
            f"{counts[outcome]:,} {words}" for outcome, words in OUTCOME_WORDS.items() if counts[outcome]
        ]
        return f"{counted(len(self.read.units), 'line')} read{': ' if parts else ''}{listed(parts, 'and')}."

    def as_json(self) -> dict[str, Any]:
        units, counts = self.read.units, Counter(each.outcome for each in self.changes)
        states = Counter(each.state or ("translated" if each.target else "untranslated") for each in units)
        return {
            "entries": len(units) - states["obsolete"],
            "states": dict(states),
            "applied": len(self.patch.entries),
            **{outcome: counts[outcome] for outcome in OUTCOME_WORDS if outcome not in LISTED},
            **{
                outcome: [
                    {
                        "key": each.unit.key,
                        "source": each.unit.source,
                        "where": each.unit.where,
                        "message": each.remark,
                    }
                    for each in self.changes
                    if each.outcome == outcome
                ]
                for outcome in LISTED
            },
            "encoding": self.read.encoding,
            "encodingGuessed": self.read.is_encoding_guessed,
            "column": self.read.column,
            "columns": list(self.read.columns),
            "losses": [{"where": each.where, "message": each.message} for each in self.losses],
        }


def plan_import(
    content: Content,
    pack_id: str,
    file: Path,
    encoding: str | None = None,
    column: str | None = None,
    progress: Progress = silently,
) -> ImportPlan:
    require_pack(content, pack_id)
    data, plugin, locale = read_bytes(file), find_format(file, "read_strings"), content[PACKS][pack_id].locale
    progress("Reading the file", 0)
    with blaming(plugin, file):
        assert plugin.read_strings
        read, losses = plugin.read_strings(
            Source(data, str(file), None, encoding, campaign_locale(content), locale, column)
        )
    if read.target_locale and language_of(read.target_locale) != language_of(locale):
        languages = f"{language_name(read.target_locale)}, and the pack is in {language_name(locale)}"
        losses = (Loss("the whole file", f"It says that it is in {languages}."), *losses)
    if len(read.columns) > 1 and read.units and not any(each.target for each in read.units):
        others = listed(quoted(each) for each in read.columns if each != read.column)
        losses = (
            Loss(f"the column {quoted(read.column or '')}", f"It is empty. Did you mean {others}?"),
            *losses,
        )
    progress("Comparing", 0.6)
    planner = _Planner(content, pack_id, read)
    changes = [planner.take(unit) for unit in read.units]
    progress("Comparing", 1)
    return ImportPlan(read, planner.work.patch(), changes, tuple(losses))


class _Planner:
    def __init__(self, content: Content, pack_id: str, read: Strings) -> None:
        self.work = WorkingCopy(content)
        self._table, self._pack_id = StringTable(content), pack_id
        self._statuses = self._table.statuses[pack_id]
        self._rivals: defaultdict[object, list[Unit]] = defaultdict(list)
        for unit in read.units:
            if unit.state != "obsolete":
                self._rivals[unit.key or (unit.source,)].append(unit)
        self._targets = {name: {each.target for each in units} - {""} for name, units in self._rivals.items()}

    def take(self, unit: Unit) -> Change:
        if unit.state == "obsolete":
            return Change("obsolete", unit)
        if not (rows := self._rows(unit)):
            what = "key" if unit.key else "source"
            return Change("unknown", unit, remark=f"No line has this {what}, so it is left out.")
        name = unit.key or (unit.source,)
        if len(rivals := self._rivals[name]) == 1:
            changes = [self._apply(unit, row) for row in rows]
            return next((each for each in changes if each.outcome != "unchanged"), changes[0])
        places = listed((each.where for each in rivals[:6] if each is not unit), "and")
        if len(self._targets[name]) > 1:
            return Change(
                "repeated", unit, remark=f"It is also at {places}, with other words, so none is taken."
            )
        for row in rows:
            self._apply(unit, row)
        return Change(
            "repeated", unit, remark=f"It is also at {places}. They do not disagree, so it is taken."
        )

    def _rows(self, unit: Unit) -> list[int]:
        """A line with no key, as in most PO files, is known by its source."""
        table = self._table
        row = table.row_of.get(key := (unit.key or ""), table.row_of.get(key.strip()))
        twins = table.rows_by_source.get(unit.source, []) if unit.source and not unit.key else []
        rows = (
            [row]
            if row is not None
            else [each for each in twins if table.lines[each].key not in self._rivals]
        )
        return [each for each in rows if self._statuses[each] not in (None, "obsolete")]

    def _apply(self, unit: Unit, row: int) -> Change:
        key, source = self._table.lines[row].key, self._table.sources[row]
        old = self._table.entry(self._pack_id, row) or Entry("", source, "draft")
        note = old.note if unit.note is None else unit.note
        if not unit.target.strip() and source.strip():
            if note != old.note:
                self.work.put(
                    entries_of(self._pack_id), key, old._replace(note=note) if note or old.text else None
                )
            return Change("blank", unit, old.text)
        text = (
            old.text if unit.target.replace("\r\n", "\n") == old.text.replace("\r\n", "\n") else unit.target
        )
        new = Entry(text, source, unit.state if unit.state in STATES else "translated", note, old.dismissed)
        if text == old.text and (unit.state in (None, "stale") or new[:3] == old[:3]):
            new = old._replace(note=note)
        elif unit.state == "stale" and not old.text and unit.previous_source:
            new = new._replace(source=unit.previous_source)
        elif text != old.text and new.state == old.state == "reviewed":
            # The file's state column was only left as it was exported.
            new = new._replace(state="translated")
        remark = ""
        if unit.source and _plain(unit.source) != _plain(source):
            remark = " It was made from {}, and the line now says {}.".format(*differing(unit.source, source))
            if old.text and old.source == source and old.state != "draft":
                return Change(
                    "sourceChanged", unit, old.text, f"The pack's newer translation is kept.{remark}"
                )
            new, remark = new._replace(source=unit.source), f"It is taken, and marked stale.{remark}"
        self.work.put(entries_of(self._pack_id), key, new)
        outcome: Outcome = "unchanged" if new == old else "changed" if old.text else "added"
        line, texts = self._table.lines[row], self._table.texts_in[self._pack_id]
        if not remark and line.place and line.has_placeholders and "{" in text and new.state != "draft":
            for error in texts.errors(text, line.place):
                return Change("broken", unit, old.text, f"It is taken, and must be mended. {error.message}")
        was_reviewed = "The text that it replaces was reviewed." * (
            old.state == "reviewed" and text != old.text
        )
        return Change("sourceChanged" if remark else outcome, unit, old.text, remark or was_reviewed)


def _plain(text: str) -> str:
    """Without what a spreadsheet or an editor may change unasked."""
    return " ".join(unicodedata.normalize("NFC", text).split())
