"""Commands that make projects and move them in and out."""

from dataclasses import asdict
from pathlib import Path

import click

from storyproof.base.wording import counted, humanized, quoted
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
from storyproof.editing.kind import editing_by_id, editing_of
from storyproof.formats import FileError, Loss, SeveralStories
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

_USUAL_KIND, _ADVENTURE_KIND = "story-graph", "world-graph"


@click.command()
@json_option
def samples(as_json: bool) -> None:
    """List the sample projects."""
    found = list_samples()
    if as_json:
        print_json([{"name": sample.name, "kind": sample.kind, "title": sample.title} for sample in found])
        return
    width = max((len(sample.name) for sample in found), default=0)
    for sample in found:
        say(f"{sample.name:{width}}  {sample.kind:11}  {sample.title}")


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--kind", type=click.Choice(list(KINDS)), help="The kind of game. The default is story-graph.")
@click.option("--adventure", is_flag=True, help="A world to walk about in, with a quest.")
@click.option("--sample", metavar="NAME", help="Copy this sample instead.")
def new(folder: Path, kind: str | None, adventure: bool, sample: str | None) -> None:
    """Start a small playable project, or a copy of a sample."""
    if kind and sample:
        raise click.UsageError("Give --kind or --sample, not both.")
    if adventure and (sample or kind not in (None, _ADVENTURE_KIND)):
        raise click.UsageError(
            f"--adventure makes a new {_ADVENTURE_KIND}, so it goes with no other kind or sample."
        )
    if sample is None:
        starters = editing_by_id(_ADVENTURE_KIND if adventure else kind or _USUAL_KIND).starters
        starter = starters["adventure" if adventure else ""]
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
    editing = editing_of(content)
    if as_json:
        print_json(
            {
                "nodes": len(editing.node_ids(content)),
                **_details(imported),
                "losses": [asdict(loss) for loss in losses],
            }
        )
    else:
        say(f"Imported {editing.extent(content)} into {folder}.")
        if imported.mapping:
            held = editing.map_inventory(content)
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
@click.option("--comments", is_flag=True, help="Put the open comments in a script for proofreading.")
@pack_option
@force_option
@budget_option_with(EXPORT_BUDGET)
def export(
    path: Path,
    out: Path,
    format_name: str | None,
    comments: bool,
    packs: tuple[str, ...],
    force: bool,
    budget: float,
) -> None:
    """Write a project as one file, and say what it ships with."""
    with progress_bar() as progress:
        project = opened(path, progress)
        require_destination(out, project)
        prepared = prepare_export(project.content, str(path), out, format_name, progress, packs, comments)
    confirm_replacing(prepared.would_replace(), force)
    prepared.write()
    say(f"Wrote {out}.")
    _report(prepared.losses)
    with progress_bar() as progress:
        notices = shipping_notices(project.content, prepared, budget, progress)
    for notice in notices:
        say(f"It ships with this, at {notice.where}: {notice.message}")


def _details(imported: Imported) -> dict[str, object]:
    details = editing_of(imported.content).extent_json(imported.content)
    if imported.counts:
        details["counts"] = dict(imported.counts)
    if imported.mapping:
        details["mapping"] = {pairing.key: pairing.value for pairing in imported.mapping}
    return details


def _report(losses: tuple[Loss, ...]) -> None:
    for loss in losses:
        say(f"Not carried over, at {loss.where}: {loss.message}")


COMMANDS = (samples, new, import_, export)
