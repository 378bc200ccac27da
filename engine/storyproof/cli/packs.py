"""Commands for translators."""

from pathlib import Path
from typing import Any

import click

from storyproof.authoring.packs.edits import add_pack
from storyproof.authoring.packs.findings import structure_findings
from storyproof.authoring.packs.schema import PACKS, record_groups
from storyproof.authoring.packs.table import DONE, STATUSES, TO_DO, StringTable
from storyproof.cli.console import FAILED, PATH, json_option, opened, print_json, progress_bar, say, warn
from storyproof.core.errors import FileError
from storyproof.core.progress import silently
from storyproof.core.wording import counted, differing, listed, quoted
from storyproof.project.exchange import require_foreign
from storyproof.project.folder import save_project
from storyproof.project.packexchange import LISTED, ImportPlan, export_strings, plan_import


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
    save_project(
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
    for each in () if as_json else packs:
        rest = ", ".join(f"{each[name]:,} {name}" for name in STATUSES if each[name])
        words = f"{each['words']['done']:,} of {counted(each['words']['total'], 'word')}"
        lines = f"{each['done']:,} of {each['total']:,} lines"
        say(f"{each['id']} ({each['name']}, {each['locale']}): {lines}, {words}; {rest}.")
    if not packs and not as_json:
        say("There are no packs yet. `storyproof pack new` makes one.")
    for finding in (errors := structure_findings(content)):
        warn(finding.message)
    return FAILED if errors else 0


def _status_json(table: StringTable, pack_id: str) -> dict[str, Any]:
    header, (lines, words) = table.content[PACKS][pack_id], table.progress(pack_id)

    def counts(of: Any) -> dict[str, int]:
        done = sum(of[each] for each in DONE)
        return {"total": done + sum(of[each] for each in TO_DO), "done": done} | {
            each: of[each] for each in STATUSES
        }

    return {
        "id": pack_id,
        "name": header.name,
        "version": header.version,
        "locale": header.locale,
        "dependsOn": [each.id for each in header.depends_on or ()],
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
def export(path: Path, pack_id: str, out: Path, format_name: str | None) -> None:
    """Write a pack's lines as .po, .xlf, .csv, .tsv or .xlsx."""
    with progress_bar() as progress:
        project = opened(path, progress)
        require_foreign(project, out)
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
@click.option("--dry-run", is_flag=True, help="Only say what would change.")
@json_option
def import_(
    path: Path,
    pack_id: str,
    file: Path,
    encoding: str | None,
    column: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Take translations from a file into a pack."""
    with progress_bar() as progress:
        project = opened(path, progress)
        plan = plan_import(project.content, pack_id, file, encoding, column, progress)
        if plan.read.columns and plan.read.column is None:
            columns = listed(map(quoted, plan.read.columns), most=12)
            raise FileError(f"{file}: no column is for this pack's language; name {columns} with --column.")
        if not dry_run:
            save_project(project, plan.patch.apply(project.content), progress)
    if plan.read.is_encoding_guessed:
        sample = next((each.target for each in plan.read.units if not each.target.isascii()), "")
        warn(f"{file} was read as {plan.read.encoding}: {quoted(sample)}. If not, give --encoding.")
    if as_json:
        print_json(plan.as_json())
    else:
        _say_plan(plan, dry_run)


def _say_plan(plan: ImportPlan, is_dry: bool) -> None:
    for each in plan.changes:
        name = each.unit.key or quoted(each.unit.source or each.unit.target)
        if each.outcome in LISTED:
            say(f"{each.unit.where}, {name}: {each.remark}")
        elif (is_dry or each.remark) and each.outcome in ("added", "changed"):
            was, now = differing(each.before, each.unit.target)
            verb = "would become" if is_dry else "became"
            say(f"{each.unit.where}, {name}: {was} {verb} {now}. {each.remark}".strip())
    for loss in plan.losses:
        say(f"At {loss.where}: {loss.message}")
    say(plan.summary + (" Nothing was saved." if is_dry else ""))


COMMANDS = (pack,)
