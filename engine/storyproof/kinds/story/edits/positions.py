"""Where a story's cards stand."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from storyproof.base.progress import Progress, silently
from storyproof.kinds.story.edits.card_rows import linked_nodes, row_count
from storyproof.kinds.story.edits.layout import (
    BAND_GAP,
    COLUMN_GAP,
    ROW_GAP,
    discovery_order,
    layered_layout,
    pack_in_rows,
)
from storyproof.kinds.story.schema import NODES, STORY, Node
from storyproof.model.content import Content
from storyproof.model.editor_state import CHAPTERS, POSITIONS, Position, chapter_of, position
from storyproof.model.patch import Patch, WorkingCopy

CARD_WIDTH = 240
# A card's head has its title and some text. Its `card_rows` follow, and the foot adds one.
CARD_HEAD = 92
CARD_ROW = 22
CARD_FOOT = 22


def card_height(node: Node) -> int:
    return CARD_HEAD + CARD_ROW * row_count(node) + CARD_FOOT


def move_cards(content: Content, corners: Mapping[str, tuple[float, float]]) -> Patch:
    work = WorkingCopy(content)
    work.put_all(POSITIONS, {key: position(x, y) for key, (x, y) in corners.items() if key in content[NODES]})
    return work.patch()


def arrange(content: Content, progress: Progress = silently) -> Patch:
    return move_cards(content, _layout(content, content[NODES], progress))


def shift_cards(content: Content, node_ids: Collection[str], across: float, down: float) -> Patch:
    corners = {key: corner_of(content, key) for key in node_ids}
    return move_cards(content, {key: (corner.x + across, corner.y + down) for key, corner in corners.items()})


def corner_of(content: Content, node_id: str) -> Position:
    return content[POSITIONS].get(node_id) or position(0, 0)


def arrange_some(content: Content, node_ids: Collection[str], progress: Progress = silently) -> Patch:
    """Arranges nodes as a block at their top left corner, or below it if they would cover another card."""
    if not node_ids:
        return Patch()
    corners = _layout(content, {key: content[NODES][key] for key in node_ids}, progress)
    left = min(corner_of(content, key).x for key in node_ids)
    top = min(corner_of(content, key).y for key in node_ids)
    spot = free_area(content, left, top, block_size(content, corners), corners)
    return move_cards(content, {key: (x + spot.x, y + spot.y) for key, (x, y) in corners.items()})


def block_size(content: Content, corners: Mapping[str, tuple[float, float]]) -> tuple[float, float]:
    """Gives the size of a block of cards. `corners` are relative to the block's top left corner."""
    return (
        max(x for x, _ in corners.values()) + CARD_WIDTH,
        max(y + card_height(content[NODES][key]) for key, (_, y) in corners.items()),
    )


def free_area(
    content: Content, x: float, y: float, size: tuple[float, float], ignored: Collection[str] = ()
) -> Position:
    """Finds the first place at or below the point where a block of that size covers no card."""
    nodes = content[NODES]
    in_the_way = sorted(
        (corner.y, card_height(nodes[key]))
        for key, corner in content[POSITIONS].items()
        if x - CARD_WIDTH < corner.x < x + size[0] and key in nodes and key not in ignored
    )
    for top, height in in_the_way:
        if top < y + size[1] and y < top + height:
            y = top + height + BAND_GAP
    return position(x, y)


def clear_of_chapters(content: Content, node_ids: Collection[str]) -> Patch:
    """Moves a block of new cards down until no chapter's frame is over it, and its own are over no card."""
    block, groups = set(node_ids), defaultdict[tuple[str | None, str], list[str]](list)
    if not (block and content[CHAPTERS]):
        return Patch()
    for key in content[NODES].keys() - block:
        chapter = chapter_of(content, key)
        groups[chapter, "" if chapter else key].append(key)
    top, bottom, left, right = _bounds(content, block)
    gap, down = 1.5 * BAND_GAP, 0.0
    for other_top, other_bottom, other_left, other_right in sorted(
        _bounds(content, group) for group in groups.values()
    ):
        is_in_column = other_left - gap < right and left < other_right + gap
        if is_in_column and other_top - gap < bottom + down and top + down < other_bottom + gap:
            down = other_bottom + gap - top
    return shift_cards(content, block, 0, down)


def _bounds(content: Content, node_ids: Collection[str]) -> tuple[float, float, float, float]:
    """The top, the bottom, the left and the right of some cards."""
    corners = {key: corner_of(content, key) for key in node_ids}
    right, bottom = block_size(content, {key: (corner.x, corner.y) for key, corner in corners.items()})
    top, left = min(corner.y for corner in corners.values()), min(corner.x for corner in corners.values())
    return top, bottom, left, right


def place_unplaced(content: Content, progress: Progress = silently) -> Patch:
    """Lays out the nodes that have no position, below those that have one."""
    nodes, positions = content[NODES], content[POSITIONS]
    unplaced = {key: node for key, node in nodes.items() if key not in positions}
    if not unplaced:
        return Patch()
    placed = [(positions[key], node) for key, node in nodes.items() if key in positions]
    left = min((corner.x for corner, _ in placed), default=0)
    top = max((corner.y + card_height(node) + 2 * ROW_GAP for corner, node in placed), default=0)
    corners = _layout(content, unplaced, progress)
    return move_cards(content, {key: (x + left, y + top) for key, (x, y) in corners.items()})


def _layout(
    content: Content, nodes: Mapping[str, Node], progress: Progress
) -> dict[str, tuple[float, float]]:
    """Each chapter is a block of its own, so that no frame covers another's cards."""
    start, groups = content.one(STORY).start_node_id, defaultdict[str | None, dict[str, Node]](dict)
    for key in discovery_order(links_among(nodes), start) if content[CHAPTERS] else nodes:
        groups[chapter_of(content, key)][key] = nodes[key]
    blocks = []
    for group in groups.values():
        heights = {key: card_height(node) for key, node in group.items()}
        first = next(iter(group)) if content[CHAPTERS] else start
        blocks.append(layered_layout(links_among(group), heights, CARD_WIDTH, first, progress))
    spots = pack_in_rows([block_size(content, block) for block in blocks], 1.5 * BAND_GAP)
    return {
        key: (x + left, y + top)
        for block, (left, top) in zip(blocks, spots, strict=True)
        for key, (x, y) in block.items()
    }


def links_among(nodes: Mapping[str, Node]) -> dict[str, list[str]]:
    return {
        key: list(dict.fromkeys(target for target in linked_nodes(nodes[key]) if target in nodes))
        for key in sorted(nodes)
    }


def free_spot(content: Content, x: float, y: float) -> Position:
    """Finds the first place at or below the point with room for a new card to grow a little."""
    nodes, room = content[NODES], CARD_HEAD + 2 * CARD_ROW + CARD_FOOT + ROW_GAP
    column = sorted(
        (corner.y, card_height(nodes[key]))
        for key, corner in content[POSITIONS].items()
        if abs(corner.x - x) < CARD_WIDTH + ROW_GAP and key in nodes
    )
    for top, height in column:
        if top < y + room and y < top + height + ROW_GAP:
            y = top + max(height + ROW_GAP, room)
    return position(x, y)


def spot_after(content: Content, node_id: str) -> Position:
    corner = content[POSITIONS].get(node_id) or position(0, 0)
    return free_spot(content, corner.x + CARD_WIDTH + COLUMN_GAP, corner.y)


def clear_below(work: WorkingCopy, node_id: str) -> None:
    """Nudges down the cards that this card has grown into, and those below them in turn."""
    nodes, corners = work[NODES], work[POSITIONS]
    if (top := corners.get(node_id)) is None:
        return
    column = [
        key
        for key, corner in corners.items()
        if abs(corner.x - top.x) < CARD_WIDTH and corner.y > top.y and key in nodes
    ]
    bottom = top.y + card_height(nodes[node_id])
    for key in sorted(column, key=lambda node: (corners[node].y, node)):
        if corners[key].y >= bottom + ROW_GAP // 2:
            return
        work.put(POSITIONS, key, position(corners[key].x, bottom + ROW_GAP))
        bottom += ROW_GAP + card_height(nodes[key])
