"""Commands that make projects and move them in and out."""

from dataclasses import asdict
from pathlib import Path

import click

from storyproof.base.wording import counted, humanized, listed, quoted
from storyproof.cli.console import (
    PATH,
    budget_option_with,
    json_option,
    opened,
    pack_option,
    print_json,
    progress_bar,
    say,
    warn,
)
from storyproof.cli.output import confirm_replacing, force_option
from storyproof.formats import FileError, Loss, SeveralStories
from storyproof.kinds import is_simulation, is_world
from storyproof.kinds.simulation.edits.starter import starter_simulation
from storyproof.kinds.simulation.kind import SimulationKind
from storyproof.kinds.simulation.schema import SETTINGS
from storyproof.kinds.story.edits.starter import starter_story
from storyproof.kinds.story.schema import NODES
from storyproof.kinds.world.edits.adventure_starter import starter_adventure
from storyproof.kinds.world.edits.starter import starter_world
from storyproof.kinds.world.kind import WorldKind
from storyproof.kinds.world.schema import TABLES, WORLD
from storyproof.model.content import Content
from storyproof.model.envelope import campaign_title
from storyproof.project.exchange import (
    Imported,
    prepare_export,
    read_foreign,
    read_mapping,
    require_destination,
)
from storyproof.project.folder import create_project, open_project, require_vacant
from storyproof.project.samples import find_sample, list_samples
from storyproof.registry import KINDS
from storyproof.validation.validator import check_content
from storyproof.workers.export_notices import EXPORT_BUDGET, shipping_notices

_STARTERS = {WorldKind.id: starter_world, SimulationKind.id: starter_simulation}
_ON_THE_MAP = [TABLES[each] for each in ("terrains", "zones", "placements")]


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
@click.option("--adventure", is_flag=True, help="A world to walk about in, with a quest.")
@click.option("--sample", metavar="NAME", help="Copy this sample instead.")
def new(folder: Path, kind: str | None, adventure: bool, sample: str | None) -> None:
    """Start a small playable project, or a copy of a sample."""
    if kind and sample:
        raise click.UsageError("Give --kind or --sample, not both.")
    if adventure and (sample or kind not in (None, WorldKind.id)):
        raise click.UsageError(
            f"--adventure makes a new {WorldKind.id}, so it goes with no other kind or sample."
        )
    if sample is None:
        starter = starter_adventure if adventure else _STARTERS.get(kind or "", starter_story)
        content = starter(humanized(folder.resolve().name.replace("-", " ")))
    else:
        content = open_project(find_sample(sample).folder).content
    create_project(folder, content)
    say(f"Made {quoted(campaign_title(content))} in {folder}.")


@click.command("import")
@click.argument("file", type=PATH)
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--story", metavar="NAME", help="Which story to take from a file that holds several.")
@click.option("--mapping", metavar="FILE", type=PATH, help="For a Tiled map: JSON with the terrain of tiles.")
@click.option("--encoding", metavar="E", help="How a text file is encoded, such as cp1254.")
@json_option
def import_(
    file: Path, folder: Path, story: str | None, mapping: Path | None, encoding: str | None, as_json: bool
) -> None:
    """Make a new project from a file in any readable format."""
    require_vacant(folder)
    with progress_bar() as progress:
        try:
            imported = read_foreign(
                file, story, progress, read_mapping(mapping) if mapping else None, encoding
            )
        except SeveralStories as several:
            raise FileError(f"{several} Pick one with --story NAME.") from None
        content, losses = imported.content, imported.losses
        create_project(folder, content, progress)
        progress("Checking", 0.9)
        errors = check_content(content, tier=1)
    if as_json:
        print_json(
            {"nodes": len(content[NODES]), **_details(imported), "losses": [asdict(loss) for loss in losses]}
        )
    else:
        say(f"Imported {_extent(content)} into {folder}.")
        if imported.mapping:
            held = listed((counted(len(content[each.table]), each.noun) for each in _ON_THE_MAP), "and")
            say(f"It has {held}. --json shows what each tile became, and --mapping changes that.")
        _report(losses)
    if imported.guess:
        warn(f"{imported.guess} If they are wrong, import it again with --encoding.")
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
@force_option
@budget_option_with(EXPORT_BUDGET)
def export(
    path: Path, out: Path, format_name: str | None, packs: tuple[str, ...], force: bool, budget: float
) -> None:
    """Write a project as one file, and say what it ships with."""
    with progress_bar() as progress:
        project = opened(path, progress)
        require_destination(out, project)
        prepared = prepare_export(project.content, str(path), out, format_name, progress, packs)
    confirm_replacing(prepared.would_replace(), force)
    prepared.write()
    say(f"Wrote {out}.")
    _report(prepared.losses)
    with progress_bar() as progress:
        notices = shipping_notices(project.content, prepared, budget, progress)
    for notice in notices:
        say(f"It ships with this, at {notice.where}: {notice.message}")


def _details(imported: Imported) -> dict[str, object]:
    content, details = imported.content, dict[str, object]()
    if is_world(content):
        size = {"width": content.one(WORLD).width, "height": content.one(WORLD).height}
        details["world"] = size | {each.table.name: len(content[each.table]) for each in _ON_THE_MAP}
    if imported.counts:
        details["counts"] = dict(imported.counts)
    if imported.mapping:
        details["mapping"] = {each.key: each.value for each in imported.mapping}
    return details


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
