"""Automatic layout of a graph of cards, left to right in layers."""

import itertools
import math
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from storyproof.base.progress import Progress, silently

COLUMN_GAP = 110
ROW_GAP = 36
_LANE_HEIGHT = 6
# A lane is the space kept free for a link that crosses columns. Longer links are drawn as stubs.
LONGEST_LANE = 3
_SWEEPS = 4
# A graph with more columns is wrapped into rows, so that it has about the shape of a screen.
_MOST_COLUMNS = 7
SCREEN_SHAPE = 1.5
BAND_GAP = 160

Links = Mapping[str, Sequence[str]]
Points = dict[str, tuple[float, float]]


@dataclass(eq=False, slots=True)
class _Slot:
    """A card in a layer, or a stretch of the lane that long links to one card share."""

    name: str | None
    height: float
    centre: float = 0
    # Each neighbour comes with the height at which the link leaves its card, from -0.5 to 0.5.
    before: list[tuple["_Slot", float]] = field(default_factory=list)
    after: list[tuple["_Slot", float]] = field(default_factory=list)


def layered_layout(
    links: Links, heights: Mapping[str, int], width: int, start: str, progress: Progress = silently
) -> dict[str, tuple[int, int]]:
    """Gives the top left corner of each card. Unlinked parts are packed below the first."""
    import networkx as nx

    progress("Arranging the graph", 0)
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(links)
    graph.add_edges_from((source, target) for source, targets in links.items() for target in targets)
    order = discovery_order(links, start)
    loop_of = {
        name: number for number, loop in enumerate(nx.strongly_connected_components(graph)) for name in loop
    }
    forward = {
        source: [
            target
            for target in targets
            if loop_of[source] != loop_of[target] or order[source] < order[target]
        ]
        for source, targets in links.items()
    }
    parts = [sorted(part, key=order.__getitem__) for part in nx.weakly_connected_components(graph)]
    parts.sort(key=lambda part: order[part[0]])

    placed: dict[str, tuple[int, int]] = {}
    pitch = width + COLUMN_GAP
    left = top = bottom = 0.0
    for part in parts:
        points = _wrapped(_lay_out_part(part, forward, heights, pitch, progress), forward, heights, pitch)
        part_width = max(x for x, _ in points.values()) + pitch
        if left and left + part_width > 6 * pitch:
            left, top = 0, bottom + 2 * ROW_GAP
        highest = min(y for _, y in points.values())
        for name, (x, y) in points.items():
            placed[name] = round(x + left), round(y - highest + top)
            bottom = max(bottom, placed[name][1] + heights[name])
        left += part_width if part is not parts[0] else 6 * pitch
    return placed


def discovery_order(links: Links, start: str) -> dict[str, int]:
    """Numbers the nodes breadth first: from the start, then from unlinked roots, then from any left."""
    targeted = {target for targets in links.values() for target in targets}
    order: dict[str, int] = {}
    for root in sorted(links, key=lambda name: (name != start, name in targeted, name)):
        queue = deque([root])
        while queue:
            if (name := queue.popleft()) not in order:
                order[name] = len(order)
                queue.extend(links[name])
    return order


def _lay_out_part(
    part: list[str], forward: Links, heights: Mapping[str, int], pitch: int, progress: Progress
) -> Points:
    layers = _layers(part, forward, heights)
    for layer in layers:
        _stack(layer, [0.0] * len(layer))
    for sweep in range(2 * _SWEEPS + 1):
        progress("Arranging the graph", (sweep + 1) / (2 * _SWEEPS + 2))
        rightward = sweep % 2 == 0
        for layer in layers[1:] if rightward else layers[-2::-1]:
            wanted = {slot: _barycentre(slot, slot.before if rightward else slot.after) for slot in layer}
            layer.sort(key=wanted.__getitem__)
            _stack(layer, [wanted[slot] for slot in layer])
    return {
        slot.name: (column * pitch, slot.centre - slot.height / 2)
        for column, layer in enumerate(layers)
        for slot in layer
        if slot.name is not None
    }


def _wrapped(points: Points, forward: Links, heights: Mapping[str, int], pitch: int) -> Points:
    """Wraps a wide graph into rows, like lines of text. Each row ends where it cuts few links."""
    column_of = {name: round(x / pitch) for name, (x, _) in points.items()}
    count = max(column_of.values()) + 1
    if count <= _MOST_COLUMNS:
        return points
    columns: list[list[str]] = [[] for _ in range(count)]
    # Summed from the left, these give the number of links that cross into each column.
    steps = [0] * (count + 1)
    for name, column in column_of.items():
        columns[column].append(name)
        for target in forward[name]:
            steps[column + 1] += 1
            steps[column_of[target] + 1] -= 1
    cut_links = list(itertools.accumulate(steps))

    def extent(names: list[str]) -> tuple[float, float]:
        return min(points[name][1] for name in names), max(points[name][1] + heights[name] for name in names)

    spans = sorted(bottom - top for top, bottom in map(extent, columns))
    # A row is as tall as its tallest column, so the estimate uses the 90th percentile.
    band = spans[count * 9 // 10] + BAND_GAP
    rows = max(round(math.sqrt(count * pitch / (SCREEN_SHAPE * band))), 1)
    rows = min(rows, math.ceil(count / _MOST_COLUMNS))
    length = count / rows
    slack = int(length / 6)
    cuts = [
        min(range(even - slack, even + slack + 1), key=lambda cut: (cut_links[cut], abs(cut - even)))
        for even in (round(row * length) for row in range(1, rows))
    ]
    wrapped: Points = {}
    below = 0.0
    for first, end in itertools.pairwise([0, *cuts, count]):
        names = [name for column in columns[first:end] for name in column]
        top, bottom = extent(names)
        wrapped |= {name: (points[name][0] - first * pitch, points[name][1] - top + below) for name in names}
        below += bottom - top + BAND_GAP
    return wrapped


def pack_in_rows(sizes: Sequence[tuple[float, float]], gap: float) -> list[tuple[float, float]]:
    """Gives the blocks' top left corners, set in order in rows that have about the shape of a screen."""
    longest = math.sqrt(SCREEN_SHAPE * sum((width + gap) * (height + gap) for width, height in sizes))
    corners = []
    left = top = bottom = 0.0
    for width, height in sizes:
        if left and left + width / 2 > longest:
            left, top = 0, bottom + gap
        corners.append((left, top))
        left, bottom = left + width + gap, max(bottom, top + height)
    return corners


def _depths(part: list[str], forward: Links) -> dict[str, int]:
    """Gives the length of each node's longest path from a root."""
    waiting = dict.fromkeys(part, 0)
    for name in part:
        for target in forward[name]:
            waiting[target] += 1
    depths = dict.fromkeys(part, 0)
    ready = [name for name in part if not waiting[name]]
    roots = ready[1:]
    for name in ready:
        for target in forward[name]:
            depths[target] = max(depths[target], depths[name] + 1)
            waiting[target] -= 1
            if not waiting[target]:
                ready.append(target)
    # A node that nothing leads to stands next to what it leads to.
    for name in roots:
        depths[name] = min((depths[target] for target in forward[name]), default=1) - 1
    return depths


def _layers(part: list[str], forward: Links, heights: Mapping[str, int]) -> list[list[_Slot]]:
    depths = _depths(part, forward)
    slots = {(name, depths[name]): _Slot(name, heights[name]) for name in part}
    for name in part:
        targets = forward[name]
        for index, target in enumerate(targets):
            if depths[target] - depths[name] > LONGEST_LANE:
                continue
            source, port = slots[name, depths[name]], (index + 0.5) / len(targets) - 0.5
            for depth in range(depths[name] + 1, depths[target] + 1):
                is_new = (target, depth) not in slots
                slot = slots.setdefault((target, depth), _Slot(None, _LANE_HEIGHT))
                source.after.append((slot, -port))
                slot.before.append((source, port))
                if not is_new:
                    break
                source, port = slot, 0.0
    layers = defaultdict(list)
    for (_, depth), slot in slots.items():
        layers[depth].append(slot)
    return [layers[depth] for depth in sorted(layers)]


def _barycentre(slot: _Slot, neighbours: list[tuple[_Slot, float]]) -> float:
    if not neighbours:
        return slot.centre
    # The slight pull toward the middle keeps a long story from drifting down the page.
    return 0.85 * sum(other.centre + port * 40 for other, port in neighbours) / len(neighbours)


def _stack(layer: list[_Slot], wanted: list[float]) -> None:
    """Puts the slots, in order and without overlap, as near as can be to the centres they want."""
    offsets, offset = [], 0.0
    for slot in layer:
        offsets.append(offset + slot.height / 2)
        offset += slot.height + ROW_GAP
    # Neighbours that would collide are pooled, and move as one block to the mean of their wanted centres.
    blocks: list[tuple[float, int]] = []
    for centre, offset in zip(wanted, offsets, strict=True):
        total, count = centre - offset, 1
        while blocks and blocks[-1][0] / blocks[-1][1] > total / count:
            earlier = blocks.pop()
            total, count = total + earlier[0], count + earlier[1]
        blocks.append((total, count))
    shifts = (total / count for total, count in blocks for _ in range(count))
    for slot, offset, shift in zip(layer, offsets, shifts, strict=True):
        slot.centre = offset + shift
