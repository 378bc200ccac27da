"""What the three sorts of Tier 3 finding share: dead content, traps and open questions."""

from collections.abc import Iterable
from typing import Any

from storyproof.base.wording import listed, quoted
from storyproof.kinds.story.proving.verdicts import Verdicts
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import node_title
from storyproof.model.findings import Finding
from storyproof.narrative.program import INSIDE, node_of
from storyproof.prover.solver import Solver
from storyproof.prover.stations import block_of


def proved(code: str, place: Place, message: str, **more: Any) -> Finding:
    return Finding(3, "warning", code, message, place, **more)


class Wording:
    def __init__(self, content: Content, solver: Solver, verdicts: Verdicts) -> None:
        self._content, self._solver, self._verdicts = content, solver, verdicts
        self._model, self._blocks = solver.model, solver.model.program.blocks

    def _titles(self, stations: Iterable[str]) -> str:
        nodes = dict.fromkeys(map(node_of, stations))
        return listed((quoted(node_title(self._content, node)) for node in nodes), "and", most=4)

    def _place(self, station: str) -> Place:
        """The step that a station is at, or else its node."""
        block = block_of(station)
        path = self._blocks[block].path if INSIDE in block else ()
        return NODES.place(node_of(block), *path)
