"""Commands that make projects and move them in and out."""

from dataclasses import asdict
from pathlib import Path

import click

from storyproof.authoring.compile import check_content
from storyproof.authoring.simulation.starter import starter_simulation
from storyproof.authoring.story.starter import starter_story
from storyproof.authoring.world.starter import starter_world
from storyproof.cli.console import PATH, json_option, opened, pack_option, print_json, progress_bar, say, warn
from storyproof.core.content import Content
from storyproof.core.envelope import campaign_title
from storyproof.core.wording import counted, humanized, quoted
from storyproof.formats import FileError, Loss, SeveralStories
from storyproof.kinds import KINDS, is_simulation, is_world
from storyproof.kinds.simulation.kind import SimulationKind
from storyproof.kinds.simulation.schema import SETTINGS
from storyproof.kinds.story.schema import NODES
from storyproof.kinds.world.kind import WorldKind
from storyproof.kinds.world.schema import WORLD
from storyproof.project.exchange import export_file, import_file, require_foreign
from storyproof.project.folder import create_project, open_project, require_vacant
from storyproof.project.samples import find_sample, list_samples

_STARTERS = {WorldKind.id: starter_world, SimulationKind.id: starter_simulation}


@click.command()
@json_option
def samples(as_json: bool) -> None:
    """List the sample projects."""
    found = list_samples()
    if as_json:
        print_json([{"name": each.name, "kind": each.kind, "title": each.title} for each in found])
        return
    width = max((len(each.name) for each in found), default=0)
    for each in found:
        say(f"{each.name:{width}}  {each.kind:11}  {each.title}")


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--kind", type=click.Choice(list(KINDS)), help="The kind of game. The default is story-graph.")
@click.option("--sample", metavar="NAME", help="Copy this sample instead.")
def new(folder: Path, kind: str | None, sample: str | None) -> None:
    """Start a small playable project, or a copy of a sample."""
    if kind and sample:
        raise click.UsageError("Give --kind or --sample, not both.")
    if sample is None:
        content = _STARTERS.get(kind or "", starter_story)(humanized(folder.resolve().name.replace("-", " ")))
    else:
        content = open_project(find_sample(sample).folder).content
    create_project(folder, content)
    say(f"Made {quoted(campaign_title(content))} in {folder}.")


@click.command("import")
@click.argument("file", type=PATH)
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--story", metavar="NAME", help="Which story to take from a file that holds several.")
@json_option
def import_(file: Path, folder: Path, story: str | None, as_json: bool) -> None:
    """Make a new project from a file in any readable format."""
    require_vacant(folder)
    with progress_bar() as progress:
        try:
            content, losses = import_file(file, story, progress)
        except SeveralStories as several:
            raise FileError(f"{several} Pick one with --story NAME.") from None
        create_project(folder, content, progress)
        progress("Checking", 0.9)
        errors = check_content(content, tier=1)
    if as_json:
        print_json({"nodes": len(content[NODES]), "losses": [asdict(loss) for loss in losses]})
    else:
        say(f"Imported {_extent(content)} into {folder}.")
        _report(losses)
    if errors:
        first = f"{errors[0].where}: {errors[0].message}"
        warn(f"It has {counted(len(errors), 'error')} to mend, which `storyproof check` lists. {first}")


@click.command()
@click.argument("path", type=PATH)
@click.argument("out", type=PATH)
@click.option(
    "--format", "format_name", metavar="F", help="The format, if not the one that OUT's extension names."
)
@pack_option
def export(path: Path, out: Path, format_name: str | None, packs: tuple[str, ...]) -> None:
    """Write a project as one file."""
    with progress_bar() as progress:
        project = opened(path, progress)
        require_foreign(project, out)
        losses = export_file(project.content, str(path), out, format_name, progress, packs)
    say(f"Wrote {out}.")
    _report(losses)


def _extent(content: Content) -> str:
    if is_simulation(content):
        return f"a simulation of {counted(content.one(SETTINGS).weeks, 'week')}"
    if is_world(content):
        return f"a world of {content.one(WORLD).width} × {content.one(WORLD).height} tiles"
    return counted(len(content[NODES]), "node")


def _report(losses: tuple[Loss, ...]) -> None:
    for loss in losses:
        say(f"Not carried over, at {loss.where}: {loss.message}")


COMMANDS = (samples, new, import_, export)
