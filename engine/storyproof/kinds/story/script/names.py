"""What a script calls a story's nodes and characters."""

import heapq
from collections import defaultdict
from functools import cached_property

from storyproof.kinds.story.places import character_name
from storyproof.kinds.story.schema import CAST, NODES
from storyproof.model.content import Content
from storyproof.model.editor_state import node_title


class ScriptNames:
    """A name that would be read as another's is written as the id."""

    def __init__(self, content: Content) -> None:
        self._content = content

    def carried_to(self, content: Content) -> "ScriptNames":
        """For content with the same nodes and titles, which are slow to index in a long story."""
        names = ScriptNames(content)
        if "_nodes" in vars(self):
            names._nodes = self._nodes
        return names

    @cached_property
    def _nodes(self) -> dict[str, list[str]]:
        by_title = defaultdict(list)
        for key in sorted(self._content[NODES]):
            by_title[node_title(self._content, key).casefold()].append(key)
        return dict(by_title)

    @cached_property
    def _cast(self) -> dict[str, str]:
        content = self._content
        return {character_name(content, key).casefold(): key for key in sorted(content[CAST], reverse=True)}

    def node(self, name: str) -> str:
        """A name that no node has is kept as it is, so that the link is a finding."""
        return name if name in self._content[NODES] else self._nodes.get(name.casefold(), [name])[0]

    def of_node(self, node_id: str) -> str:
        title = node_title(self._content, node_id)
        return title if self._nodes.get(title.casefold()) == [node_id] == [self.node(title)] else node_id

    def nodes_like(self, typed: str, most: int) -> list[str]:
        """Those that start with the typed words come first."""
        wanted = typed.casefold()
        titles = [title for title in self._nodes if wanted in title]
        first = heapq.nsmallest(most, titles, key=lambda title: (not title.startswith(wanted), title))
        return [self.of_node(node_id) for title in first for node_id in self._nodes[title]]

    def speakers(self) -> dict[str, str]:
        """Each character's name, by their id."""
        return {key: character_name(self._content, key) for key in self._cast.values()}

    def speaker(self, name: str) -> str | None:
        return self._cast.get(name.casefold())

    def is_speaker(self, name: str) -> bool:
        return name.casefold() in self._cast

    def of_speaker(self, character_id: str) -> str | None:
        name = character_name(self._content, character_id)
        return name if self.speaker(name) == character_id else None
