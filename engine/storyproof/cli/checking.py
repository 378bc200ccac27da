"""Commands that say what is wrong."""

import textwrap
from pathlib import Path

import click

from storyproof.api import check_json, check_project
from storyproof.authoring.catalogue import catalogue
from storyproof.authoring.packs.schema import PACKS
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
from storyproof.core.findings import tally
from storyproof.core.wording import did_you_mean, listed, nearest

_COLOURS = {"error": "red", "warning": "yellow", "note": "blue"}


@click.command()
@click.argument("path", type=PATH)
@click.option("--tier", type=click.IntRange(1, 3), default=3, help="Check the tiers up to this one.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@pack_option
@budget_option
@json_option
def check(path: Path, tier: int, strict: bool, packs: tuple[str, ...], budget: float, as_json: bool) -> int:
    """List a project's errors, warnings and notes, and prove what a player can reach."""
    with progress_bar() as progress:
        project = opened(path, progress)
        findings, report = check_project(project, tier, budget, progress, packs)
    result = check_json(project, findings, report, strict)
    if as_json:
        print_json(result)
    else:
        for each in findings:
            severity = click.style(each.severity, fg=_COLOURS[each.severity])
            click.echo(f"{severity} {plain(f'{each.where}: {each.message}')} [{each.code}]")
        proved = (
            f" {report.summary}."
            if report
            else " Nothing is proved until the errors are mended."
            if tier == 3
            else ""
        )
        say(f"{project.campaign_file}: {tally(findings)}.{proved}")
        if project.content[PACKS] and not packs:
            say(f"To check a pack's lines too, add --pack with {listed(sorted(project.content[PACKS]))}.")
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
