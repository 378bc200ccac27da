"""Where a story's cards stand."""

from collections.abc import Mapping

from storyproof.authoring.layout import COLUMN_GAP, ROW_GAP, layered_layout
from storyproof.authoring.patch import Patch, WorkingCopy
from storyproof.core.content import Content
from storyproof.core.editorstate import POSITIONS, Position
from storyproof.core.progress import Progress, silently
from storyproof.kinds.story.schema import NODES, STORY, Node, ways

CARD_WIDTH = 240
# The title and the start of the text, then a row for each way out, then a row to add one.
CARD_HEAD = 92
CARD_ROW = 22
CARD_FOOT = 22
# Far past any real story, and well within what a screen's coordinates can hold.
WORLD_EDGE = 100_000_000


def card_height(node: Node) -> int:
    return CARD_HEAD + CARD_ROW * len(ways(node)) + CARD_FOOT


def position(x: float, y: float) -> Position:
    return Position(
        x=round(min(max(x, -WORLD_EDGE), WORLD_EDGE)), y=round(min(max(y, -WORLD_EDGE), WORLD_EDGE))
    )


def move_cards(content: Content, corners: Mapping[str, tuple[float, float]]) -> Patch:
    work = WorkingCopy(content)
    work.put_all(POSITIONS, {key: position(x, y) for key, (x, y) in corners.items() if key in content[NODES]})
    return work.patch()


def arrange(content: Content, progress: Progress = silently) -> Patch:
    return move_cards(content, _layout(content, content[NODES], progress))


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


def _layout(content: Content, nodes: Mapping[str, Node], progress: Progress) -> dict[str, tuple[int, int]]:
    links = {
        key: list(dict.fromkeys(way.goto for way in ways(nodes[key]) if way.goto in nodes))
        for key in sorted(nodes)
    }
    heights = {key: card_height(node) for key, node in nodes.items()}
    return layered_layout(links, heights, CARD_WIDTH, content.one(STORY).start_node_id, progress)


def free_spot(content: Content, x: float, y: float) -> Position:
    """The first place at or below the point with room for a new card to grow a little."""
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
    """Nudges down the cards that one has grown into, and those below them in turn."""
    nodes, corners = work[NODES], work[POSITIONS]
    if (top := corners.get(node_id)) is None:
        return
    column = [
        key
        for key, corner in corners.items()
        if abs(corner.x - top.x) < CARD_WIDTH and corner.y > top.y and key in nodes
    ]
    bottom = top.y + card_height(nodes[node_id])
    for key in sorted(column, key=lambda each: (corners[each].y, each)):
        if corners[key].y >= bottom + ROW_GAP // 2:
            return
        work.put(POSITIONS, key, position(corners[key].x, bottom + ROW_GAP))
        bottom += ROW_GAP + card_height(nodes[key])
