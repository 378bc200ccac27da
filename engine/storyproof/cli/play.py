"""Commands that play."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from storyproof.base.errors import StoryproofError
from storyproof.base.wording import counted
from storyproof.cli.console import (
    FAILED,
    PATH,
    json_option,
    opened,
    pack_option,
    print_json,
    progress_bar,
    say,
    warn,
)
from storyproof.play.editions import Editions
from storyproof.play.replay import first_difference, replay
from storyproof.project.files import read_bytes
from storyproof.runtime.playthrough import Playthrough, read_playthroughs


@click.command("replay")
@click.argument("path", type=PATH)
@click.argument("file", type=PATH)
@pack_option
@json_option
def replay_(path: Path, file: Path, packs: tuple[str, ...], as_json: bool) -> int:
    """Replay the playthroughs in FILE, and compare each with its `expect`."""
    outcomes, differences = [], []
    with progress_bar() as progress:
        project = opened(path, progress)
        playthroughs = read_playthroughs(read_bytes(file), str(file))
        editions = Editions(project.content, str(path))
        editions.under(packs)
        for done, (where, playthrough) in enumerate(playthroughs):
            progress("Replaying", done / len(playthroughs))
            try:
                pulse = partial(progress, "Replaying", done / len(playthroughs))
                outcomes.append(replay(editions.for_replaying(playthrough, packs), playthrough, pulse))
                differences.append(_difference(editions, playthrough, outcomes[-1], packs))
            except StoryproofError as error:
                raise type(error)(f"{where}: {error}") from error
    differing = 0
    for (where, playthrough), outcome, difference in zip(playthroughs, outcomes, differences, strict=True):
        differing += difference is not None or "failure" in outcome
        if as_json:
            print_json(outcome)
        if "failure" in outcome:
            (warn if as_json else say)(f"{where}: {outcome['failure']}")
        elif difference:
            (warn if as_json else say)(f"{where}: differs at {difference}.")
        elif not as_json:
            position = (outcome["steps"] or [outcome["start"]])[-1]
            last = position.get("node") or next(
                f"{unit} {position[unit]:,}" for unit in ("tick", "week") if unit in position
            )
            rejected = sum("rejected" in step for step in outcome["steps"])
            steps = counted(len(outcome["steps"]), "action") + (f", {rejected} rejected" if rejected else "")
            steps = "its script" if playthrough.script else steps
            verdict = "; as expected" if playthrough.expect else ""
            say(f"{where}: {outcome['status']} at {last} after {steps}{verdict}.")
    if not as_json:
        say(f"{counted(len(playthroughs), 'playthrough')} replayed, {differing or 'none'} differing.")
    return FAILED if differing else 0


def _difference(
    editions: Editions, playthrough: Playthrough, outcome: dict[str, Any], packs: tuple[str, ...]
) -> str | None:
    """What was recorded in the source's words is still right in a pack's."""
    expect = playthrough.expect or {}
    if packs and expect.get("text", outcome["text"]) != outcome["text"]:
        untranslated = editions.under(playthrough.packs)[1]
        if untranslated.reskins == editions.under(packs)[1].reskins:
            outcome = outcome | {"text": replay(untranslated, playthrough)["text"]}
    return first_difference(expect, outcome)


COMMANDS = (replay_,)
