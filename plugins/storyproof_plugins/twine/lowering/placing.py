"""Twine's map, stretched to fit our cards. A card that would lie on another is moved down."""

from collections import defaultdict

from storyproof.kinds.story.edits.layout import ROW_GAP
from storyproof.kinds.story.edits.positions import CARD_FOOT, CARD_HEAD, CARD_ROW, CARD_WIDTH
from storyproof.model.editor_state import CANVAS_EDGE
from storyproof_plugins.twine.lowering.graph import Graph
from storyproof_plugins.twine.story_file import MAP_SCALE, Passage

_CELL = 256


def positions(graph: Graph, passages: dict[str, Passage]) -> dict[str, dict[str, int]]:
    """A passage with no position gets none, and is laid out later. Its further nodes go below its first."""
    corners = {
        name: tuple(round(min(max(axis * MAP_SCALE, -CANVAS_EDGE), CANVAS_EDGE)) for axis in passage.position)
        for name, passage in passages.items()
        if passage.position
    }
    nodes = [node for node in graph.nodes.values() if node.passage in corners]
    nodes.sort(key=lambda node: (graph.entries[node.passage] is not node, corners[node.passage][1]))
    cells: defaultdict[tuple[int, int], list[tuple[int, int, int]]] = defaultdict(list)
    lowest: dict[tuple[int, ...], int] = {}
    placed = {}
    for node in nodes:
        corner, height = corners[node.passage], CARD_HEAD + CARD_ROW * len(node.ways) + CARD_FOOT
        x, y = corner[0], lowest.get(corner, corner[1])
        while in_the_way := [
            bottom
            for cell in _cells(x, y, height)
            for left, top, bottom in cells[cell]
            if abs(left - x) < CARD_WIDTH and top < y + height and y < bottom
        ]:
            y = max(in_the_way) + ROW_GAP
        for cell in _cells(x, y, height):
            cells[cell].append((x, y, y + height))
        lowest[corner], placed[node.id] = y, {"x": x, "y": y}
    return placed


def _cells(x: int, y: int, height: int) -> list[tuple[int, int]]:
    columns, rows = {x // _CELL, (x + CARD_WIDTH) // _CELL}, range(y // _CELL, (y + height) // _CELL + 1)
    return [(column, row) for column in columns for row in rows]
