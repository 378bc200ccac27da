"""What the commands share: printing, progress and opening a project."""

import contextlib
import io
import json
import math
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import click

from storyproof.base.errors import ContentError, StoryproofError
from storyproof.base.progress import Progress, silently
from storyproof.formats.discovery import failures_met
from storyproof.project.folder import Project, open_project
from storyproof.workers.proving import DEFAULT_BUDGET

FAILED = 1
UNUSABLE = 2
_INTERRUPTED = 130
_Command = TypeVar("_Command", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, readable=False)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone, for scripts.")

pack_option = click.option(
    "--pack", "packs", multiple=True, metavar="ID", help="Apply this culture pack. Several stack in order."
)


def _refuse_nan(_context: click.Context, _option: click.Parameter, seconds: float) -> float:
    if math.isnan(seconds):
        raise click.BadParameter("nan is not a number of seconds.")
    return seconds


def budget_option_with(default: float) -> Callable[[_Command], _Command]:
    return click.option(
        "--budget",
        type=click.FloatRange(0, 1e6),
        callback=_refuse_nan,
        default=default,
        show_default=True,
        metavar="SECONDS",
        help="How long the prover may take.",
    )


budget_option = budget_option_with(DEFAULT_BUDGET)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """A campaign's words must not be able to steer the terminal."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def say(text: str = "") -> None:
    click.echo(plain(text))


def warn(text: str) -> None:
    click.echo(plain(text).replace("\n", " "), err=True)


def print_json(value: Any) -> None:
    click.echo(json.dumps(value))


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silently
        return
    from rich import console, progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(
        *columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=1)
        yield lambda doing, share: bar.update(task, description=doing, completed=share)


def opened(path: Path, progress: Progress) -> Project:
    project = open_project(path, progress)
    if project.interruption:
        warn(project.interruption)
    if project.editor_problem:
        warn(f"{project.editor_problem} Going on without its positions and notes.")
    return project


def run_command(command: click.Command, name: str) -> NoReturn:
    """Whatever goes wrong ends as one sentence on standard error, and an exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A console that cannot show a letter must not stop the command.
            stream.reconfigure(errors="backslashreplace")
    try:
        status = command.main(None, name, standalone_mode=False)
        for failure in failures_met():
            warn(failure)
        sys.exit(status)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        warn(error.format_message())
    except click.Abort:
        sys.exit(_INTERRUPTED)
    except StoryproofError as error:
        warn(str(error))
        sys.exit(FAILED if isinstance(error, ContentError) else UNUSABLE)
    except Exception as error:
        if os.environ.get("STORYPROOF_DEBUG"):
            raise
        warn(f"Storyproof failed unexpectedly ({error!r}); STORYPROOF_DEBUG=1 shows where.")
    sys.exit(UNUSABLE)
