"""Commands that play."""

from pathlib import Path

import click

from storyproof.authoring.compile import playable_campaign
from storyproof.cli.console import FAILED, PATH, json_option, opened, print_json, progress_bar, say, warn
from storyproof.core.errors import StoryproofError
from storyproof.core.playthrough import read_playthroughs
from storyproof.core.wording import counted
from storyproof.project.files import read_bytes
from storyproof.sessions.replay import first_difference, replay


@click.command("replay")
@click.argument("path", type=PATH)
@click.argument("file", type=PATH)
@json_option
def replay_(path: Path, file: Path, as_json: bool) -> int:
    """Replay the playthroughs in FILE, and compare each with its `expect`."""
    outcomes = []
    with progress_bar() as progress:
        project = opened(path, progress)
        playthroughs = read_playthroughs(read_bytes(file), str(file))
        campaign = playable_campaign(project.content, str(path))
        for done, (where, playthrough) in enumerate(playthroughs):
            progress("Replaying", done / len(playthroughs))
            try:
                outcomes.append(replay(campaign, playthrough))
            except StoryproofError as error:
                raise type(error)(f"{where}: {error}") from error
    differing = 0
    for (where, playthrough), outcome in zip(playthroughs, outcomes, strict=True):
        difference = first_difference(playthrough.expect or {}, outcome)
        differing += difference is not None
        if as_json:
            print_json(outcome)
        if difference:
            (warn if as_json else say)(f"{where}: differs at {difference}.")
        elif not as_json:
            last = (outcome["steps"] or [outcome["start"]])[-1]["node"]
            rejected = sum("rejected" in step for step in outcome["steps"])
            steps = counted(len(outcome["steps"]), "action") + (f", {rejected} rejected" if rejected else "")
            verdict = "; as expected" if playthrough.expect else ""
            say(f"{where}: {outcome['status']} at {last} after {steps}{verdict}.")
    if not as_json:
        say(f"{counted(len(playthroughs), 'playthrough')} replayed, {differing or 'none'} differing.")
    return FAILED if differing else 0


COMMANDS = (replay_,)
