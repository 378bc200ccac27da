"""The command that runs a world."""

from pathlib import Path

import click

from storyproof.base.errors import StoryproofError
from storyproof.base.wording import counted
from storyproof.cli.console import PATH, json_option, opened, pack_option, print_json, progress_bar, say
from storyproof.play.editions import Editions
from storyproof.registry import kind_noun
from storyproof.runtime.game import advance, new_game, player_view
from storyproof.runtime.kind import Action


@click.command()
@click.argument("path", type=PATH)
@click.option(
    "--ticks", type=click.IntRange(0, 10**9), required=True, help="How long, unless the game ends first."
)
@click.option(
    "--batch", type=click.IntRange(1), default=200, help="Ticks in each action. It changes nothing."
)
@click.option("--seed", default="1", show_default=True, help="The same seed gives the same run.")
@pack_option
@json_option
def simulate(path: Path, ticks: int, batch: int, seed: str, packs: tuple[str, ...], as_json: bool) -> None:
    """Run a world with nobody playing it."""
    from storyproof.kinds.world.rules import ADVANCE, MOST_TICKS

    with progress_bar() as progress:
        content = opened(path, progress).content
        if kind_noun(content) != "world":
            raise StoryproofError(
                f"{path} is a {kind_noun(content)}, and only a world can be simulated. Try autoplay."
            )
        game = new_game(Editions(content, str(path)).under(packs)[1], seed)
        while (done := game.inner.tick) < ticks and not game.ended:
            progress("Simulating", done / ticks)
            game = advance(game, Action(ADVANCE, {"ticks": min(batch, ticks - done, MOST_TICKS)})).state
    result = game.campaign.rules.summary(game.inner)
    agents = result.get("guests", 0) + result.get("staff", 0)
    if as_json:
        print_json(
            {
                **result,
                "agents": agents,
                "status": "ended" if game.ended else "active",
                "result": game.inner.status,
                "seed": seed,
            }
        )
        return
    view = player_view(game)
    say("\n".join(paragraph.text for paragraph in view.scene.paragraphs))
    say(", ".join(f"{stat.label} {stat.value:,}" for stat in view.stats))
    say(f"After {counted(done, 'tick')} the game is {game.inner.status}, with {counted(agents, 'agent')}.")
    say(f"Hash: {result['hash']}")


COMMANDS = (simulate,)
