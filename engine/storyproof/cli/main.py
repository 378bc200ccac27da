import click

from storyproof.cli import check, drafts, formats, games, packs, play, projects, stories, testers, worlds
from storyproof.cli.console import run_command


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="storyproof", message="storyproof %(version)s")
def storyproof() -> None:
    """Make, check and replay story games.

    PATH is a project folder or a bare campaign file. The exit status is 0 when all is well, 1 when the
    content has errors or a check failed, and 2 when the call or a file could not be used.
    """


for command in (
    *projects.COMMANDS,
    *check.COMMANDS,
    *games.COMMANDS,
    *play.COMMANDS,
    *formats.COMMANDS,
    *stories.COMMANDS,
    *testers.COMMANDS,
    *packs.COMMANDS,
    *worlds.COMMANDS,
    *drafts.COMMANDS,
):
    storyproof.add_command(command)


def main() -> None:
    run_command(storyproof, "storyproof")
