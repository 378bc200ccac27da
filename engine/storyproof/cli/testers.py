"""Commands for testers: playtests and autoplay."""

from contextlib import closing
from pathlib import Path

import click

from storyproof.base.limits import MOST_RUNS
from storyproof.cli.console import (
    FAILED,
    PATH,
    UNUSABLE,
    budget_option,
    json_option,
    opened,
    pack_option,
    print_json,
    progress_bar,
    say,
    warn,
)
from storyproof.cli.simulations import BOT_STYLES, autoplay_simulation
from storyproof.cli.stories import (
    autoplay_story,
    coverage_json,
    require_story,
    say_coverage,
    write_covering_playtests,
)
from storyproof.model.content import Content
from storyproof.play.editions import Editions
from storyproof.play.suite import Suite, run_playtests
from storyproof.registry import kind_noun
from storyproof.runtime.playthrough import PLAYTESTS
from storyproof.validation.report import Report
from storyproof.validation.validator import playable_campaign
from storyproof.workers.client import Worker
from storyproof.workers.testing import testing_of


@click.command()
@click.argument("path", type=PATH)
@click.option("--cover", is_flag=True, help="First write playtests that take every reachable choice.")
@budget_option
@json_option
def test(path: Path, cover: bool, budget: float, as_json: bool) -> int:
    """Replay the project's playtests, and say what they cover."""
    with progress_bar() as progress, closing(Worker()) as worker:
        project = opened(path, progress)
        content = project.content
        campaign = playable_campaign(content, str(path))
        report = None
        if cover:
            require_story(content, path, "--cover")
            content, report = write_covering_playtests(worker, project, budget, progress)
        suite = run_playtests(content, campaign, progress)
    if as_json:
        print_json(_suite_json(content, suite))
    else:
        _say_suite(content, suite, report, cover)
    for result in suite.failures:
        if result.is_unreadable:
            warn(str(result.difference))
    if any(result.is_unreadable for result in suite.failures):
        return UNUSABLE
    return 0 if _passes(suite) else FAILED


def _passes(suite: Suite) -> bool:
    return bool(suite.results) and not suite.failures


def _suite_json(content: Content, suite: Suite) -> dict[str, object]:
    return {
        "ok": _passes(suite),
        "playtests": [
            {
                "file": result.file,
                "ok": not result.difference,
                "step": result.step,
                "difference": result.difference,
            }
            for result in suite.results
        ],
        "coverage": coverage_json(content, suite),
    }


def _say_suite(content: Content, suite: Suite, report: Report | None, is_covering: bool) -> None:
    if not suite.results:
        cover = (
            ", or add --cover to have a set written"
            if testing_of(content).is_proved and not is_covering
            else ""
        )
        say(f"There are no playtests yet, so nothing was tested. Save a run in the studio{cover}.")
        return
    for result in suite.results:
        name = result.file + (
            f" #{result.number + 1}" if len(content[PLAYTESTS][result.file].playthroughs) > 1 else ""
        )
        say(
            f"{'UNREAD ' if result.is_unreadable else 'DIFFERS'} {name}: {result.difference}"
            if result.difference
            else f"ok      {name}"
        )
    say_coverage(content, suite, report)


@click.command("autoplay")
@click.argument("path", type=PATH)
@click.option(
    "--runs", type=click.IntRange(1, MOST_RUNS), default=1000, show_default=True, help="How many games."
)
@click.option("--seed", default="1", show_default=True, help="The same seed gives the same games.")
@click.option(
    "--style",
    "styles",
    multiple=True,
    type=click.Choice(BOT_STYLES),
    help="Only these bots of a simulation.",
)
@click.option(
    "--against", multiple=True, metavar="ID", help="Compare a simulation with itself under this pack."
)
@pack_option
@json_option
def autoplay_(
    path: Path,
    runs: int,
    seed: str,
    styles: tuple[str, ...],
    against: tuple[str, ...],
    packs: tuple[str, ...],
    as_json: bool,
) -> None:
    """Play many games, a story's at random and a simulation's with bots, and count how they end."""
    with progress_bar() as progress:
        editions = Editions(opened(path, progress).content, str(path))
        content, campaign = editions.under(packs)
    if kind_noun(content) == "simulation":
        stacks = (packs, against) if against else (packs,)
        games = [(" + ".join(stack) or "No pack", editions.under(stack)[0]) for stack in stacks]
        autoplay_simulation(games, runs, seed, styles, as_json)
        return
    require_story(content, path, "autoplay")
    if styles or against:
        raise click.UsageError("--style and --against are for simulations.")
    autoplay_story(content, campaign, runs, seed, as_json)


COMMANDS = (test, autoplay_)
