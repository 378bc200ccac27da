"""Lining cards up, and spacing them evenly."""

from collections.abc import Collection
from typing import Literal

from storyproof.base.errors import EditError
from storyproof.kinds.story.edits.layout import ROW_GAP
from storyproof.kinds.story.edits.positions import CARD_WIDTH, card_height, corner_of, move_cards
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Content
from storyproof.model.patch import Patch

Line = Literal["row", "column"]


def align(content: Content, node_ids: Collection[str], line: Line) -> Patch:
    """Level with the highest, or with the leftmost. Cards that would then overlap move along."""
    if len(node_ids) < 2:
        raise EditError("Select two or more nodes to line them up.")
    cards = _along(content, node_ids, line)
    level, free = min(aside for _, aside, _, _ in cards), cards[0][0]
    corners = {}
    for start, _, length, key in cards:
        corners[key] = _corner(line, max(start, free), level)
        free = max(start, free) + length + ROW_GAP
    return move_cards(content, corners)


def distribute(content: Content, node_ids: Collection[str], line: Line) -> Patch:
    """Equal gaps. The first stays, and so does the last if there is room."""
    if len(node_ids) < 3:
        raise EditError("Select three or more nodes to space them evenly.")
    cards = _along(content, node_ids, line)
    spare = cards[-1][0] - cards[0][0] - sum(length for _, _, length, _ in cards[:-1])
    gap, start = max(spare / (len(cards) - 1), ROW_GAP), cards[0][0]
    corners = {}
    for _, aside, length, key in cards:
        corners[key] = _corner(line, start, aside)
        start += length + gap
    return move_cards(content, corners)


def _along(content: Content, node_ids: Collection[str], line: Line) -> list[tuple[float, float, int, str]]:
    """For each card in order: where it starts along the line and across it, its length, and its id."""
    corners = {key: corner_of(content, key) for key in node_ids}
    if line == "row":
        return sorted((each.x, each.y, CARD_WIDTH, key) for key, each in corners.items())
    return sorted((each.y, each.x, card_height(content[NODES][key]), key) for key, each in corners.items())


def _corner(line: Line, along: float, aside: float) -> tuple[float, float]:
    return (along, aside) if line == "row" else (aside, along)
