"""The nodes of the story that is being made."""

from dataclasses import dataclass, field
from typing import Literal

from storyproof.base.identifiers import slug
from storyproof_plugins.twine.lowering.conditions import ALWAYS, Condition, fields_of
from storyproof_plugins.twine.lowering.prose import Paragraph
from storyproof_plugins.twine.lowering.steps import Effect
from storyproof_plugins.twine.names import Names

Kind = Literal["choice", "auto", "random", "branch", "ending"]


@dataclass(eq=False)
class Way:
    goto: str = ""
    effects: list[Effect] = field(default_factory=list)
    when: Condition = ALWAYS
    weight: int = 1
    label: str = ""
    needs: Condition = ALWAYS
    reason: str = ""
    once: bool = False


@dataclass(eq=False)
class Node:
    id: str
    passage: str
    kind: Kind = "choice"
    effects: list[Effect] = field(default_factory=list)
    prose: list[Paragraph] = field(default_factory=list)
    ways: list[Way] = field(default_factory=list)

    @property
    def stops(self) -> bool:
        return self.kind in ("choice", "ending")

    def fields(self) -> set[str]:
        """Those that it tests or changes."""
        effects = [*self.effects, *(effect for way in self.ways for effect in way.effects)]
        tests = [
            *(when for when, _ in self.prose),
            *(gate for way in self.ways for gate in (way.when, way.needs)),
        ]
        return {effect.variable.field for effect in effects}.union(*map(fields_of, tests))


class Graph:
    def __init__(self) -> None:
        self._ids = Names()
        self.nodes: dict[str, Node] = {}
        # The node at which each passage is entered, and which so counts its visits.
        self.entries: dict[str, Node] = {}

    def entry(self, passage: str) -> Node:
        if passage not in self.entries:
            self.entries[passage] = self._add(slug(passage, "passage"), passage)
        return self.entries[passage]

    def further(self, passage: str) -> Node:
        return self._add(self.entries[passage].id, passage)

    def _add(self, wanted: str, passage: str) -> Node:
        node = Node(self._ids.new(wanted), passage)
        self.nodes[node.id] = node
        return node
