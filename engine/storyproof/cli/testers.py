"""Commands for testers: routes, playtests and autoplay."""

from contextlib import closing
from pathlib import Path

import click

from storyproof.base.errors import StoryproofError
from storyproof.base.wording import counted, did_you_mean, nearest, quoted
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
    require_story,
    say,
    warn,
)
from storyproof.cli.output import save_with_version
from storyproof.cli.simulations import autoplay_simulation
from storyproof.editing.completion import read_condition
from storyproof.editing.playtests import replace_coverage
from storyproof.kinds import is_simulation, is_story
from storyproof.kinds.simulation.playtest.bots import STYLES
from storyproof.kinds.story.edits.links import find_node
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.playtest.autoplay import MOST_RUNS, autoplay
from storyproof.kinds.story.playtest.run import run_of
from storyproof.kinds.story.proving.coverage_gaps import Gaps
from storyproof.kinds.story.schema import NODES, ChoiceNode
from storyproof.kinds.story.tasks import cover_choices, node_route
from storyproof.model.content import Content
from storyproof.model.editor_state import node_title
from storyproof.play.editions import Editions
from storyproof.play.suite import Suite, run_playtests
from storyproof.runtime.playthrough import PLAYTESTS, Playthrough, playthrough_json
from storyproof.validation.validator import playable_campaign
from storyproof.workers import proving
from storyproof.workers.client import Worker

_SECONDS_FOR_SHORTEST = 10
_MOST_GAPS = 12


@click.command()
@click.argument("path", type=PATH)
@click.argument("node")
@click.option(
    "--when", metavar="CONDITION", default="", help="What must hold on entering, as in 'trust < 0'."
)
@pack_option
@budget_option
@json_option
def route(path: Path, node: str, when: str, packs: tuple[str, ...], budget: float, as_json: bool) -> int:
    """Find a playthrough that enters NODE, with the fewest actions where that is known."""
    with progress_bar() as progress, closing(Worker()) as worker:
        content, _ = Editions(opened(path, progress).content, str(path)).under(packs)
        require_story(content, path, "route")
        if (node_id := find_node(content, node)) is None:
            raise StoryproofError(
                f"{path} has no node called {quoted(node)}.{did_you_mean(nearest(node, content[NODES]))}"
            )
        if (typed := read_condition(content, when)).problem:
            raise StoryproofError(f"--when, at letter {typed.span[0] + 1}: {typed.problem}")
        found = node_route(worker, content, node_id, typed.value, budget, _SECONDS_FOR_SHORTEST, progress)
    if as_json and found.route:
        print_json(playthrough_json(found.route) | {"shortest": found.is_shortest})
    elif as_json:
        print_json({"reason": found.reason, "proved": found.is_proved})
    elif found.route:
        _say_route(content, found.route)
        least = "the fewest there can be" if found.is_shortest else "there may be a shorter way"
        made = counted(len(found.route.actions), "choice")
        say(f"{quoted(node_title(content, node_id))} is entered after {made}; {least}.")
    else:
        say(found.reason)
    return 0 if found.route else FAILED


def _say_route(content: Content, playthrough: Playthrough) -> None:
    rolls = f", with the rolls forced to {list(playthrough.rolls)}" if playthrough.rolls else ""
    say(f"Seed {playthrough.seed}{rolls}.")
    for number, state in enumerate(run_of(content, playthrough).states[1:], 1):
        move = state.inner.moves[0]
        place = describe_place(content, NODES.place(move.before.node, "choices", move.way))
        say(f"{number:4}. {place} ({playthrough.actions[number - 1].id})")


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
            playthroughs, undecided = worker.watch(content, cover_choices(budget), progress)
            # The worker has just proved it, so this only fetches the verdicts.
            report = proving.prove(worker, content, budget)
            content = save_with_version(
                project, replace_coverage(content, playthroughs).apply(content), progress
            ).content
            if undecided:
                warn(f"With {counted(undecided, 'question')} undecided, some choices may be left out.")
        suite = run_playtests(content, campaign, progress)
    if as_json:
        print_json(_suite_json(content, suite))
    else:
        _say_suite(content, suite, Gaps(content, suite, report), cover)
    for each in suite.failures:
        if each.is_unreadable:
            warn(str(each.difference))
    if any(each.is_unreadable for each in suite.failures):
        return UNUSABLE
    return 0 if _passes(suite) else FAILED


def _passes(suite: Suite) -> bool:
    return bool(suite.results) and not suite.failures


def _suite_json(content: Content, suite: Suite) -> dict[str, object]:
    nodes = content[NODES]
    choices = (
        (key, index, choice.id)
        for key, node in nodes.items()
        if isinstance(node, ChoiceNode)
        for index, choice in enumerate(node.choices)
    )
    missed = sorted(f"{key}/{name}" for key, index, name in choices if (key, index) not in suite.choices)
    return {
        "ok": _passes(suite),
        "playtests": [
            {"file": each.file, "ok": not each.difference, "step": each.step, "difference": each.difference}
            for each in suite.results
        ],
        "coverage": {
            "nodes": {
                "covered": len(suite.nodes),
                "total": suite.all_nodes,
                "missed": sorted(nodes.keys() - suite.nodes),
            },
            "choices": {"covered": len(suite.choices), "total": suite.all_choices, "missed": missed},
        },
    }


def _say_suite(content: Content, suite: Suite, gaps: Gaps, is_covering: bool) -> None:
    if not suite.results:
        cover = ", or add --cover to have a set written" if is_story(content) and not is_covering else ""
        say(f"There are no playtests yet, so nothing was tested. Save a run in the studio{cover}.")
        return
    for each in suite.results:
        name = each.file + (
            f" #{each.number + 1}" if len(content[PLAYTESTS][each.file].playthroughs) > 1 else ""
        )
        say(
            f"{'UNREAD ' if each.is_unreadable else 'DIFFERS'} {name}: {each.difference}"
            if each.difference
            else f"ok      {name}"
        )
    if lines := gaps.lines(_MOST_GAPS):
        say("Not covered:")
        for line in lines:
            say(f"        {line}")
    say(f"{suite.summary} {gaps.verdict}".strip())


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
    type=click.Choice(list(STYLES)),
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
    if is_simulation(content):
        stacks = (packs, against) if against else (packs,)
        games = [(" + ".join(each) or "No pack", editions.under(each)[0]) for each in stacks]
        autoplay_simulation(games, runs, seed, styles, as_json)
        return
    require_story(content, path, "autoplay")
    if styles or against:
        raise click.UsageError("--style and --against are for simulations.")
    with progress_bar() as progress:
        result = autoplay(content, campaign, runs, seed, progress)
    if as_json:
        print_json(result.as_json())
        return
    for name, count, _ in result.rows(content):
        say(f"{count:9,} {count / runs:6.1%} {'#' * round(30 * count / runs):30} {name}")
    if length := result.length:
        say("The games that ended took {min} to {max} choices; their median is {median}.".format(**length))
    entered = f"{len(result.visits):,} of {len(content[NODES]):,} nodes"
    say(f"{counted(runs, 'game')} entered {entered}. This is what was seen, not a proof.")


COMMANDS = (route, test, autoplay_)
