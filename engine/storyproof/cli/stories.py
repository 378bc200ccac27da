"""The command that finds a route, and the parts of other commands that are for stories alone."""

from contextlib import closing
from pathlib import Path

import click

from storyproof.base.errors import StoryproofError
from storyproof.base.progress import Progress
from storyproof.base.wording import counted, did_you_mean, nearest, quoted
from storyproof.cli.console import (
    FAILED,
    PATH,
    budget_option,
    json_option,
    opened,
    pack_option,
    print_json,
    progress_bar,
    say,
    warn,
)
from storyproof.cli.output import save_with_version
from storyproof.editing.completion import read_condition
from storyproof.editing.fixes import apply_fix
from storyproof.editing.playtests import replace_coverage
from storyproof.kinds.story.compiler.story import place_of
from storyproof.kinds.story.edits.links import find_node
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.playtest.autoplay import autoplay
from storyproof.kinds.story.playtest.choices import choices_in
from storyproof.kinds.story.playtest.debugger import describe_event
from storyproof.kinds.story.playtest.run import run_of
from storyproof.kinds.story.proving.coverage_gaps import Gaps
from storyproof.kinds.story.schema import NODES
from storyproof.kinds.story.tasks import cover_choices, place_route
from storyproof.model.content import Content
from storyproof.model.editor_state import node_title
from storyproof.model.findings import Finding
from storyproof.play.editions import Editions
from storyproof.play.suite import Suite
from storyproof.project.folder import Project
from storyproof.registry import kind_noun
from storyproof.runtime.game import Campaign
from storyproof.runtime.playthrough import Playthrough, playthrough_json
from storyproof.validation.report import Report
from storyproof.validation.traps import is_trap
from storyproof.workers import proving
from storyproof.workers.client import Worker

_SECONDS_FOR_SHORTEST = 10
_MOST_GAPS = 12


def require_story(content: Content, path: Path, command: str) -> None:
    if (noun := kind_noun(content)) != "story":
        other = "simulate" if noun == "world" else "autoplay"
        raise StoryproofError(f"{path} is a {noun}, and {command} is for stories. Try {other}.")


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
        found = place_route(
            worker, content, NODES.place(node_id), typed.value, budget, _SECONDS_FOR_SHORTEST, progress
        )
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
    run = run_of(content, playthrough)
    for number, (action, state) in enumerate(zip(playthrough.actions, run.states[1:], strict=False), 1):
        if action.params:
            words = describe_event(content, run, number)
        else:
            move = state.inner.moves[0]
            words = describe_place(content, place_of(content, move.before.block, move.link.path))
        say(f"{number:4}. {words} ({action.id})")


def node_called(content: Content, name: str | None) -> str | None:
    if name is not None and (found := find_node(content, name)) is None:
        raise StoryproofError(
            f"There is no node called {quoted(name)}.{did_you_mean(nearest(name, content[NODES]))}"
        )
    return name and found


def with_traps_marked(content: Content, findings: list[Finding], names: tuple[str, ...]) -> Content:
    for name in names:
        node_id = find_node(content, name)
        traps = [finding for finding in findings if is_trap(finding) and finding.node == node_id]
        if not traps:
            raise StoryproofError(f"No trap is reported at {quoted(name)}, so nothing was marked.")
        for trap in traps:
            content = apply_fix(content, trap.place, trap.fixes[0]).apply(content)
    return content


def write_covering_playtests(
    worker: Worker, project: Project, budget: float, progress: Progress
) -> tuple[Content, Report]:
    content = project.content
    playthroughs, undecided = worker.watch(content, cover_choices(budget), progress)
    # The worker has just proved it, so this only fetches the verdicts.
    report = proving.prove(worker, content, budget)
    saved = save_with_version(project, replace_coverage(content, playthroughs).apply(content), progress)
    if undecided:
        warn(f"With {counted(undecided, 'question')} undecided, some choices may be left out.")
    return saved.content, report


def coverage_json(content: Content, suite: Suite) -> dict[str, object]:
    nodes = content[NODES]
    choices = (found for node in nodes.values() for found in choices_in(node))
    missed = sorted(f"{place.key}/{choice.id}" for place, choice in choices if place not in suite.choices)
    return {
        "nodes": {
            "covered": len(suite.nodes),
            "total": suite.all_nodes,
            "missed": sorted(nodes.keys() - suite.nodes),
        },
        "choices": {"covered": len(suite.choices), "total": suite.all_choices, "missed": missed},
    }


def say_coverage(content: Content, suite: Suite, report: Report | None) -> None:
    gaps = Gaps(content, suite, report)
    if lines := gaps.lines(_MOST_GAPS):
        say("Not covered:")
        for line in lines:
            say(f"        {line}")
    say(f"{suite.summary} {gaps.verdict}".strip())


def autoplay_story(content: Content, campaign: Campaign, runs: int, seed: str, as_json: bool) -> None:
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


COMMANDS = (route,)
