import os
import sys

import click

from storyproof.cli import checking, playing, projects
from storyproof.cli.console import FAILED, UNUSABLE, warn
from storyproof.core.errors import ContentError, StoryproofError

_INTERRUPTED = 130


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="storyproof", message="storyproof %(version)s")
def storyproof() -> None:
    """Make, check and replay story games.

    PATH is a project folder or a bare campaign file. The exit status is 0 when all is well, 1 when the
    content has errors or a check failed, and 2 when the call or a file could not be used.
    """


for command in (*projects.COMMANDS, *checking.COMMANDS, *playing.COMMANDS):
    storyproof.add_command(command)


def run(arguments: list[str] | None = None) -> int:
    try:
        return storyproof.main(arguments, "storyproof", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        warn(error.format_message())
    except click.Abort:
        return _INTERRUPTED
    except StoryproofError as error:
        warn(str(error))
        return FAILED if isinstance(error, ContentError) else UNUSABLE
    except Exception as error:
        if os.environ.get("STORYPROOF_DEBUG"):
            raise
        warn(f"Storyproof failed unexpectedly ({error!r}); STORYPROOF_DEBUG=1 shows where.")
    return UNUSABLE


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A console that cannot show a letter must not stop the command.
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    sys.exit(run())
