"""A pack's lines out to a translator's file and back."""

from pathlib import Path

from storyproof.base.gc_pause import paused_collector
from storyproof.base.progress import Progress, silently, within
from storyproof.base.wording import listed, quoted
from storyproof.formats import Loss, Source, Strings, Unit
from storyproof.formats.discovery import find_format
from storyproof.model.content import Content
from storyproof.model.envelope import campaign_locale, campaign_title
from storyproof.packs.schema import PACKS, Entry
from storyproof.packs.stack import require_pack
from storyproof.packs.stamps import Stamp, write_stamp
from storyproof.packs.string_table import StringTable
from storyproof.project.exchange import blaming
from storyproof.project.files import read_bytes, write_atomically
from storyproof.project.pack_import.merge import exported_state
from storyproof.project.pack_import.plan import ImportPlan
from storyproof.project.pack_import.planner import ImportPlanner
from storyproof.text.languages import language_name, language_of


def export_strings(
    content: Content, pack_id: str, file: Path, format_name: str | None = None, progress: Progress = silently
) -> tuple[int, tuple[Loss, ...]]:
    """Also gives the number of lines that were exported."""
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
    state = exported_state(entry, table.sources[row])
    stamp = write_stamp(pack_id, key, Stamp.of(entry.text, state, entry.note))
    below = table.inherited(pack_id, key)
    inherited = (
        f"\nIf left blank, from {table.content[PACKS][below[0]].name}: {below[1].text}" if below else ""
    )
    return Unit(
        key=key,
        source=entry.source if status == "obsolete" else table.sources[row],
        target=entry.text,
        state="obsolete" if status == "obsolete" else state,
        note=entry.note or None,
        previous_source=entry.source if state == "stale" and status != "obsolete" else None,
        context=f"{table.context(row)}{inherited}",
        max_length=table.max_length(row),
        stamp=None if status == "obsolete" else stamp,
    )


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
    if len(read.columns) > 1 and read.units and not any(unit.target for unit in read.units):
        others = listed(quoted(column) for column in read.columns if column != read.column)
        losses = (
            Loss(f"the column {quoted(read.column or '')}", f"It is empty. Did you mean {others}?"),
            *losses,
        )
    progress("Comparing", 0.4)
    with paused_collector():
        changes = ImportPlanner(content, pack_id, read, str(file.resolve())).changes(within(progress, 0.4, 1))
    progress("Comparing", 1)
    return ImportPlan(content, pack_id, read, changes, tuple(losses))
