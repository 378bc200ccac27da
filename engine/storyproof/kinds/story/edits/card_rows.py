"""The rows of a node's card: what happens in its steps, its own ways out, and the choices that it borrows."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from storyproof.base.identity_cache import cached_by_identity
from storyproof.kinds.story.compiler.story import place_of
from storyproof.kinds.story.schema import (
    NODES,
    AskStep,
    CallStep,
    Choice,
    ChoiceNode,
    GoStep,
    InnerChoice,
    Node,
    PoolStep,
    ReturnStep,
    way_path,
    ways,
)
from storyproof.model.content import Content
from storyproof.model.records import Path, walk
from storyproof.narrative.program import Return
from storyproof.narrative.state import Move

# A card has a row for every link, and at most this many others for its steps.
_MOST_UNLINKED = 8
_UNLINKED = (InnerChoice, AskStep, PoolStep, ReturnStep)
# In a trail, this stands for the row of a node that was left by a return.
NO_ROW = -1


class CardRow(NamedTuple):
    # The path from the node to what the row shows.
    path: Path
    # The node that its link leads to, or None if it has no link.
    target: str | None = None
    is_call: bool = False
    # Its index among the node's own ways out, if it is one.
    way: int | None = None
    # How many steps it stands for, if it is the row for those that did not fit.
    left_out: int = 0


@cached_by_identity
def _step_rows(node: Node) -> list[CardRow]:
    rows, unlinked = [], 0
    for index, step in enumerate(node.steps or ()):
        for path, part in walk(step, ("steps", index)):
            if type(part) is CallStep or type(part) is GoStep:
                rows.append(CardRow(path, part.goto, type(part) is CallStep))
            elif type(part) in _UNLINKED and (unlinked := unlinked + 1) <= _MOST_UNLINKED:
                rows.append(CardRow(path))
    return rows + [CardRow(("steps",), left_out=unlinked - _MOST_UNLINKED)] * (unlinked > _MOST_UNLINKED)


def offers_of(node: Node) -> tuple[str, ...]:
    return (node.offers or ()) if type(node) is ChoiceNode else ()


def card_rows(node: Node) -> list[CardRow]:
    own = (
        CardRow(way_path(node, index), way.goto, type(way) is Choice and bool(way.call), index)
        for index, way in enumerate(ways(node))
    )
    offers = (CardRow(("offers", index)) for index in range(len(offers_of(node))))
    return [*(_step_rows(node) if node.steps else ()), *own, *offers]


def row_count(node: Node) -> int:
    return len(ways(node)) + len(offers_of(node)) + (len(_step_rows(node)) if node.steps else 0)


def row_links(node: Node) -> list[tuple[str | None, bool]]:
    """Gives each row's `target` and `is_call`. It is quick for a node with no steps."""
    if node.steps or offers_of(node):
        return [(row.target, row.is_call) for row in card_rows(node)]
    return [(way.goto, type(way) is Choice and way.call is True) for way in ways(node)]


def linked_nodes(node: Node) -> list[str]:
    """Lists what the node calls, jumps to and leads to, and then the nodes whose choices it offers."""
    in_steps = [row.target for row in _step_rows(node) if row.target is not None] if node.steps else ()
    return [*in_steps, *[way.goto for way in ways(node)], *offers_of(node)]


def rows_taken(content: Content, moves: Iterable[Move]) -> Iterator[tuple[str, int]]:
    """Gives the node and the row of each link on the graph that the moves followed."""
    nodes, known = content[NODES], dict[str, dict[tuple[Path, str | None], int]]()

    def row_of(node_id: str, path: Path, target: str | None) -> Iterator[tuple[str, int]]:
        if node_id not in known:
            rows = card_rows(nodes[node_id]) if node_id in nodes else ()
            known[node_id] = {(row.path, row.target): number for number, row in enumerate(rows)}
        if (number := known[node_id].get((path, target))) is not None:
            yield node_id, number

    for move in moves:
        node_id, link = move.before.node, move.link
        if isinstance(move.exit, Return):
            yield node_id, NO_ROW
        elif link.target in nodes:
            place = place_of(content, node_id, link.path)
            yield from row_of(place.key, place.path, link.target)
            yield from row_of(node_id, link.path[:2], None) if place.key != node_id else ()
