"""Commands for translators."""

from pathlib import Path
from typing import Any

import click

from storyproof.base.errors import FileError
from storyproof.base.progress import silently
from storyproof.base.wording import counted, did_you_mean, differing, listed, nearest, quoted
from storyproof.cli.console import FAILED, PATH, json_option, opened, print_json, progress_bar, say, warn
from storyproof.cli.output import confirm_replacing, force_option, save_with_version
from storyproof.packs.edits import add_pack
from storyproof.packs.findings import structure_findings
from storyproof.packs.schema import PACKS, record_groups
from storyproof.packs.stack import require_pack
from storyproof.packs.string_table import DONE, STATUSES, TO_DO, StringTable
from storyproof.project.exchange import require_destination
from storyproof.project.pack_exchange import export_strings, plan_import
from storyproof.project.pack_import.plan import LISTED, Change, Decision, ImportPlan


@click.group()
def pack() -> None:
    """Make culture packs, and send their lines to translators and back."""


@pack.command()
@click.argument("path", type=PATH)
@click.argument("pack_id", metavar="ID")
@click.option("--locale", required=True, metavar="L", help="Its language, such as bg or pt-BR.")
@click.option("--name", default="", help="What players call it. The default is the language's name.")
@click.option("--depends-on", multiple=True, metavar="ID", help="A pack that it builds on.")
@click.option("--reskin", is_flag=True, help="It says other things, and is no translation.")
def new(path: Path, pack_id: str, locale: str, name: str, depends_on: tuple[str, ...], reskin: bool) -> None:
    """Add an empty pack."""
    project = opened(path, silently)
    save_with_version(
        project, add_pack(project.content, pack_id, locale, name, depends_on, reskin).apply(project.content)
    )
    say(f"Made {project.packs_folder / pack_id}.json.")


@pack.command()
@click.argument("path", type=PATH)
@json_option
def status(path: Path, as_json: bool) -> int:
    """Say how far each pack has come."""
    with progress_bar() as progress:
        content = opened(path, progress).content
    table = StringTable(content)
    packs = [_status_json(table, pack_id) for pack_id in table.stacks]
    if as_json:
        print_json(packs)
    for other in () if as_json else packs:
        rest = ", ".join(f"{other[name]:,} {name}" for name in STATUSES if other[name])
        words = f"{other['words']['done']:,} of {counted(other['words']['total'], 'word')}"
        lines = f"{other['done']:,} of {other['total']:,} lines"
        say(f"{other['id']} ({other['name']}, {other['locale']}): {lines}, {words}; {rest}.")
    if not packs and not as_json:
        say("There are no packs yet. `storyproof pack new` makes one.")
    for finding in (errors := structure_findings(content)):
        warn(finding.message)
    return FAILED if errors else 0


def _status_json(table: StringTable, pack_id: str) -> dict[str, Any]:
    header, (lines, words) = table.content[PACKS][pack_id], table.progress(pack_id)

    def counts(of: Any) -> dict[str, int]:
        done = sum(of[status] for status in DONE)
        return {"total": done + sum(of[status] for status in TO_DO), "done": done} | {
            status: of[status] for status in STATUSES
        }

    return {
        "id": pack_id,
        "name": header.name,
        "version": header.version,
        "locale": header.locale,
        "dependsOn": [dependency.id for dependency in header.depends_on or ()],
        "changesRecords": bool(record_groups(table.content, pack_id)),
        **counts(lines),
        "words": counts(words),
    }


@pack.command()
@click.argument("path", type=PATH)
@click.argument("pack_id", metavar="ID")
@click.argument("out", type=PATH)
@click.option(
    "--format", "format_name", metavar="F", help="If not the one that OUT's extension names: xliff2."
)
@force_option
def export(path: Path, pack_id: str, out: Path, format_name: str | None, force: bool) -> None:
    """Write a pack's lines as .po, .xlf, .csv, .tsv or .xlsx."""
    with progress_bar() as progress:
        project = opened(path, progress)
    require_destination(out, project)
    require_pack(project.content, pack_id)
    confirm_replacing([out] if out.exists() else [], force)
    with progress_bar() as progress:
        lines, losses = export_strings(project.content, pack_id, out, format_name, progress)
    say(f"Wrote {counted(lines, 'line')} to {out}.")
    for loss in losses:
        say(f"Not carried over, at {loss.where}: {loss.message}")


@pack.command("import")
@click.argument("path", type=PATH)
@click.argument("pack_id", metavar="ID")
@click.argument("file", type=PATH)
@click.option("--encoding", metavar="E", help="How a text file is encoded, such as cp1251.")
@click.option("--column", metavar="HEADING", help="The column of a sheet that has the translations.")
@click.option("--take", multiple=True, metavar="KEY", help="Take the file's line, though it is held back.")
@click.option("--keep", multiple=True, metavar="KEY", help="Keep the pack's line, whatever the file has.")
@click.option(
    "--clashes",
    type=click.Choice(["take", "keep"]),
    help="Decide every other clash: take the file's lines, or keep the pack's.",
)
@click.option(
    "--take-all", is_flag=True, help="Take every line but those named with --keep, even damaged ones."
)
@click.option("--dry-run", is_flag=True, help="Only say what would change.")
@json_option
def import_(
    path: Path,
    pack_id: str,
    file: Path,
    encoding: str | None,
    column: str | None,
    take: tuple[str, ...],
    keep: tuple[str, ...],
    clashes: Decision | None,
    take_all: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Take translations from a file into a pack.

    A line that the pack has changed since the file went out is kept until you decide.
    """
    with progress_bar() as progress:
        project = opened(path, progress)
        plan = plan_import(project.content, pack_id, file, encoding, column, progress)
        if plan.read.columns and plan.read.column is None:
            columns = listed(map(quoted, plan.read.columns), most=12)
            raise FileError(f"{file}: no column is for this pack's language; name {columns} with --column.")
        if take_all:
            plan = plan.decided(lambda _: "take")
        plan = _decided(plan, take, keep, clashes)
        if not dry_run:
            save_with_version(project, plan.patch.apply(project.content), progress)
    if plan.read.is_encoding_guessed:
        texts = (text for unit in plan.read.units for text in (unit.target, unit.source or ""))
        sample = next((f": {quoted(text)}" for text in texts if not text.isascii()), "")
        warn(f"{file} was read as {plan.read.encoding}{sample}. If not, give --encoding.")
    if as_json:
        print_json(plan.as_json())
    else:
        _say_plan(plan, dry_run)


def _decided(
    plan: ImportPlan, take: tuple[str, ...], keep: tuple[str, ...], clashes: Decision | None
) -> ImportPlan:
    named: dict[str, Decision] = dict.fromkeys(take, "take")
    known = {key for change in plan.changes for key in _keys(change)}
    for key in (*take, *keep):
        if key in take and key in keep:
            raise click.UsageError(f"{quoted(key)} is given to both --take and --keep.")
        if key not in known:
            raise click.UsageError(f"The file has no line {quoted(key)}.{did_you_mean(nearest(key, known))}")
    named |= dict.fromkeys(keep, "keep")

    def decide(change: Change) -> Decision | None:
        usual = clashes if change.outcome == "clash" else None
        return next((named[key] for key in _keys(change) if key in named), usual)

    return plan.decided(decide)


def _keys(change: Change) -> list[str]:
    return [line.key for line in change.lines] or [*filter(None, [change.unit.key])]


def _say_plan(plan: ImportPlan, is_dry: bool) -> None:
    for change in plan.changes:
        is_edit = change.is_optional and (is_dry or change.remark or change.decision)
        if is_edit or change.outcome in LISTED:
            unit = change.unit
            name = next(iter(_keys(change)), None) or quoted(unit.source or unit.target)
            say(" ".join(filter(None, (f"{unit.where}, {name}:", change.remark, _fate(change, is_dry)))))
    for loss in plan.losses:
        say(f"At {loss.where}: {loss.message}")
    if any(change.is_waiting for change in plan.changes):
        say(
            "To decide, import again with --take KEY for the file's line or --keep KEY for the pack's, "
            "or with --clashes take or --clashes keep for them all."
        )
    elif any(change.outcome in ("damaged", "broken") and not change.is_taken for change in plan.changes):
        say("If a line that was held back is right as it is, import again with --take KEY.")
    say(plan.summary + (" Nothing was saved." if is_dry else ""))


def _fate(change: Change, is_dry: bool) -> str:
    if not change.is_optional:
        return ""
    if change.lines[0].taken.text == change.before:
        return "" if change.is_taken else "The pack's line stays as it is."
    was, now = differing(change.before, change.unit.target)
    if not change.is_taken:
        return f"The pack keeps {was}, not {now}." if change.before else f"{now} is held back."
    if not change.before:
        return f"{now} {'would be' if is_dry else 'was'} taken."
    return f"{was} {'would become' if is_dry else 'became'} {now}."


COMMANDS = (pack,)
