"""What chance decided in a step, in a writer's words."""

from typing import NamedTuple

from storyproof.base.wording import humanized, quoted
from storyproof.expressions.compiling import compile_term
from storyproof.expressions.conditions import Operation, Roll, is_dice
from storyproof.expressions.tree import Constant
from storyproof.kinds.story.compiler.scope import StoryScope
from storyproof.kinds.story.compiler.story import place_of
from storyproof.kinds.story.places import text_preview
from storyproof.kinds.story.playtest.conditions import spelt
from storyproof.kinds.story.schema import NODES, CallStep, GoStep, LineStep, PoolEntry
from storyproof.model.content import Content
from storyproof.model.editor_state import node_title
from storyproof.model.records import walk
from storyproof.narrative.program import ROLLED, Link, Random, Set
from storyproof.narrative.state import Move


class Outcome(NamedTuple):
    words: str
    # It is 0 for an entry of a pool that could not be picked.
    weight: int


class RollReport(NamedTuple):
    words: str
    taken: int
    # For a random node or a pool.
    outcomes: tuple[Outcome, ...] = ()
    # For dice: the total that each outcome stands for.
    totals: range = range(0)


def describe_roll(content: Content, move: Move) -> RollReport:
    exit, title = move.exit, node_title(content, move.before.node)
    assert isinstance(exit, Random)
    if (low := _total(exit.links[0])) is not None:
        totals = range(low, low + len(exit.weights))
        words = f"{_dice_name(content, move, low, exit.weights)} rolled {totals[move.way]} at {title}"
        return RollReport(words, move.way, totals=totals)
    ways = (content.at(place_of(content, move.before.block, link.path)) for link in exit.links)
    outcomes = tuple(
        Outcome(_entry_name(content, way) if exit.tests else node_title(content, way.goto), weight)
        for weight, way in zip(exit.weights, ways, strict=False)
    )
    return RollReport(f"{'A pool picked' if exit.tests else 'Rolled'} at {title}", move.way, outcomes)


def _total(link: Link) -> int | None:
    match link.ops:
        case (Set(ref, Constant(int(total))),) if ref.scope == ROLLED:
            return total
    return None


def _dice_name(content: Content, move: Move, low: int, weights: tuple[int, ...]) -> str:
    """The program keeps only the odds, so this looks for dice with those odds where the roll was written."""
    place, scope = place_of(content, move.before.block, move.link.path), StoryScope(content)
    for path, part in walk(content[NODES][place.key]):
        if isinstance(part, Roll | Operation) and is_dice(part) and path[: len(place.path)] == place.path:
            compile_term(part, scope)
            if scope.take_draws()[-1][1:] == (low, weights):
                return spelt(content, part)
    return "The dice"


def _entry_name(content: Content, entry: PoolEntry) -> str:
    for _, part in walk(entry):
        if isinstance(part, LineStep) and (words := text_preview(content, part.text_key)):
            return quoted(words, 50)
        if isinstance(part, CallStep | GoStep):
            return node_title(content, part.goto)
    return humanized(entry.id)
