"""Tier 2 for any world: whether there is anything that wins it."""

from collections.abc import Iterator

from storyproof.kinds.world.adventure.schema import QUESTS
from storyproof.kinds.world.schema import OBJECTIVES, WORLD
from storyproof.model.content import Content
from storyproof.model.findings import Finding, Fix, note, warning

# A world with none of these rules is only a map so far.
_OF_A_GAME = {"adventure", "guests", "fields", "objectives"}


def main_quests(content: Content) -> set[str]:
    """Completing any one of these quests wins the game."""
    return {key for key, quest in content[QUESTS].items() if quest.main}


def needed_objectives(content: Content) -> set[str]:
    """Meeting all of these objectives wins the game, if there are any."""
    return {key for key, objective in content[OBJECTIVES].items() if not objective.optional}


def win_findings(content: Content) -> Iterator[Finding]:
    """A quest or an objective whose rules are not in use has a finding of its own."""
    if main_quests(content) or needed_objectives(content):
        return
    if quests := sorted(content[QUESTS]):
        # Of several quests, only the writer knows which should win.
        fix = Fix("Make it win the game", "set", True) if len(quests) == 1 else None
        message = "Nothing wins this game: no quest has “It wins the game” ticked."
        yield warning("nothing_wins", QUESTS.place(quests[0], "main"), message, fix)
    elif objectives := sorted(content[OBJECTIVES]):
        fix = Fix("Need it to win", "set", False) if len(objectives) == 1 else None
        message = "Nothing wins this game: every objective has “The game can be won without it” ticked."
        yield warning("nothing_wins", OBJECTIVES.place(objectives[0], "optional"), message, fix)
    elif _OF_A_GAME & set(modules := content.one(WORLD).modules):
        lacking = "quest" if "adventure" in modules else "objective"
        yield note("open_ended", WORLD.place(), f"Nothing wins this game: it has no {lacking}.")
