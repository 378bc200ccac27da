"""Lining cards up, and spacing them evenly."""

from collections.abc import Collection
from typing import Literal

from storyproof.base.errors import EditError
from storyproof.kinds.story.edits.layout import ROW_GAP
from storyproof.kinds.story.edits.positions import CARD_WIDTH, card_height, corner_of, move_cards
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Content
from storyproof.model.patch import Patch

Axis = Literal["row", "column"]


def align(content: Content, node_ids: Collection[str], axis: Axis) -> Patch:
    """Lines cards up with the highest or the leftmost. Cards that would then overlap move along the axis."""
    if len(node_ids) < 2:
        raise EditError("Select two or more nodes to line them up.")
    cards = _along(content, node_ids, axis)
    level, free = min(across for _, across, _, _ in cards), cards[0][0]
    corners = {}
    for start, _, length, key in cards:
        corners[key] = _corner(axis, max(start, free), level)
        free = max(start, free) + length + ROW_GAP
    return move_cards(content, corners)


def distribute(content: Content, node_ids: Collection[str], axis: Axis) -> Patch:
    """Makes the gaps equal. The first card stays, and so does the last if there is room."""
    if len(node_ids) < 3:
        raise EditError("Select three or more nodes to space them evenly.")
    cards = _along(content, node_ids, axis)
    spare = cards[-1][0] - cards[0][0] - sum(length for _, _, length, _ in cards[:-1])
    gap, start = max(spare / (len(cards) - 1), ROW_GAP), cards[0][0]
    corners = {}
    for _, across, length, key in cards:
        corners[key] = _corner(axis, start, across)
        start += length + gap
    return move_cards(content, corners)


def _along(content: Content, node_ids: Collection[str], axis: Axis) -> list[tuple[float, float, int, str]]:
    """Lists the cards in order, each as its start along the axis and across it, its length and its id."""
    corners = {key: corner_of(content, key) for key in node_ids}
    if axis == "row":
        return sorted((position.x, position.y, CARD_WIDTH, key) for key, position in corners.items())
    return sorted(
        (position.y, position.x, card_height(content[NODES][key]), key) for key, position in corners.items()
    )


def _corner(axis: Axis, along: float, across: float) -> tuple[float, float]:
    return (along, across) if axis == "row" else (across, along)
