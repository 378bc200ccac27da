"""Commands that say what is wrong."""

import shlex
import textwrap
from pathlib import Path

import click

from storyproof.api import check_json
from storyproof.base.wording import did_you_mean, nearest
from storyproof.cli.console import (
    FAILED,
    PATH,
    budget_option,
    json_option,
    opened,
    pack_option,
    plain,
    print_json,
    progress_bar,
    say,
)
from storyproof.cli.output import save_with_version
from storyproof.cli.stories import with_traps_marked
from storyproof.model.findings import tally
from storyproof.validation.catalogue import catalogue
from storyproof.validation.traps import is_trap
from storyproof.workers.project_check import check_project

_COLOURS = {"error": "red", "warning": "yellow", "note": "blue"}


@click.command()
@click.argument("path", type=PATH)
@click.option("--tier", type=click.IntRange(1, 3), default=3, help="Check the tiers up to this one.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--intend", multiple=True, metavar="NODE", help="Mark the traps at this node as intended.")
@pack_option
@budget_option
@json_option
def check(
    path: Path,
    tier: int,
    strict: bool,
    intend: tuple[str, ...],
    packs: tuple[str, ...],
    budget: float,
    as_json: bool,
) -> int:
    """List a project's errors, warnings and notes, and prove what a player can reach."""
    with progress_bar() as progress:
        project = opened(path, progress)
        findings, report = check_project(project.content, tier, budget, progress, packs)
        if intend:
            project = save_with_version(project, with_traps_marked(project.content, findings, intend))
            findings, report = check_project(project.content, tier, budget, progress, packs)
    result = check_json(project, findings, report, strict)
    if as_json:
        print_json(result)
    else:
        for finding in findings:
            severity = click.style(finding.severity, fg=_COLOURS[finding.severity])
            click.echo(f"{severity} {plain(f'{finding.where}: {finding.message}')} [{finding.code}]")
        proved = (
            f" {report.summary}."
            if report
            else " Nothing is proved until the errors are mended."
            if tier == 3
            else ""
        )
        say(f"{project.campaign_file}: {tally(findings)}.{proved}")
        if trap := next(filter(is_trap, findings), None):
            say(
                "The check fails, because a player can be trapped or cannot win. If that is meant, mark "
                f"it as intended in the studio, or add --intend {shlex.quote(trap.node or '')}."
            )
    return 0 if result["ok"] else FAILED


@click.command()
@click.argument("code", required=False)
def explain(code: str | None) -> None:
    """Say what a finding's code means, or list the codes."""
    entries = catalogue()
    if code is None:
        for entry in entries.values():
            say(f"{entry.code:30} Tier {entry.tier} {entry.severity:8} {entry.title}")
    elif code in entries:
        entry = entries[code]
        say(f"{entry.title} (Tier {entry.tier} {entry.severity})\n\n{textwrap.fill(entry.explanation, 90)}")
        say(f"\nFor example:\n\n{textwrap.indent(entry.example.strip(), '    ')}")
    else:
        raise click.UsageError(
            f"There is no finding with the code “{code}”.{did_you_mean(nearest(code, entries))}"
        )


COMMANDS = (check, explain)
