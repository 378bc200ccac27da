"""The commands that hand a game to a player: in the terminal, and over MCP."""

from pathlib import Path

import click

from storyproof.cli.console import PATH, pack_option, progress_bar
from storyproof.games.service import Games

_store_option = click.option(
    "--store", type=PATH, metavar="FILE", help="Keep games and saves here, and not in your data folder."
)


@click.command()
@click.argument("path", type=PATH)
@pack_option
@click.option("--seed", metavar="S", help="The same seed and choices give the same game.")
@click.option("--resume", is_flag=True, help="Go on with the last unfinished game.")
@click.option("--load", "save", metavar="NAME", help="Go on from this save.")
@_store_option
def play(
    path: Path, packs: tuple[str, ...], seed: str | None, resume: bool, save: str | None, store: Path | None
) -> None:
    """Play in the terminal. Every move is kept, so it is safe to stop at any time."""
    from storyproof.cli.terminal.player import Player

    if resume + (save is not None) + (seed is not None) > 1:
        raise click.UsageError("Give only one of --seed, --resume and --load.")
    with progress_bar() as progress:
        progress("Opening", 0)
        games = Games(path, store=store)
    Player(games, packs, seed).play(resume, save)


@click.command()
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@_store_option
def mcp(paths: tuple[Path, ...], store: Path | None) -> None:
    """Serve these campaigns to an MCP client, on standard input and output."""
    games = Games(paths, store=store)
    from storyproof.cli.mcp.server import server_for

    server_for(games).run()


COMMANDS = (play, mcp)
