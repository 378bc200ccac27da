"""What the last check found that still holds, so that an edit costs what it touches."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from storyproof.kinds.story.mentions import fields_in
from storyproof.kinds.story.schema import CAST, NODES, STORY, VARIABLES, EndingNode, Node, ways
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.editor_state import NOTES
from storyproof.model.findings import Finding


@dataclass(slots=True)
class RecordResult:
    """What reading one entry gave."""

    findings: list[Finding] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)
    variables: set[str] = field(default_factory=set)
    missing_keys: list[tuple[Place, str]] = field(default_factory=list)
    is_partly_unread: bool = False
    # Whether braces look like a placeholder depends on the names of all the variables.
    has_braces: bool = False

    @property
    def is_settled(self) -> bool:
        """An error's advice depends on the whole story, so it is never kept."""
        return not self.missing_keys and all(each.severity != "error" for each in self.findings)


class CheckCache:
    def __init__(self) -> None:
        self._content = Content({})
        self.nodes: dict[str, RecordResult] = {}
        # The findings of the graph, or None if they must be found again.
        self.links: list[Finding] | None = None

    def follow(self, content: Content) -> None:
        old, self._content = self._content, content
        before, after = old[NODES], content[NODES]
        edited = _changed(before, after)
        keys, variables = (
            _changed(old[STRINGS], content[STRINGS]),
            _changed(old[VARIABLES], content[VARIABLES]),
        )
        is_story_changed = bool(_changed(old[STORY], content[STORY]))
        if (
            is_story_changed
            or _changed(old[NOTES], content[NOTES])
            or any(_outline(before.get(key)) != _outline(after.get(key)) for key in edited)
        ):
            self.links = None
        are_names_changed = bool(variables) and old[VARIABLES].keys() != content[VARIABLES].keys()
        self.nodes = {
            key: read
            for key, read in self.nodes.items()
            if key not in edited
            and read.keys.isdisjoint(keys)
            and read.variables.isdisjoint(variables)
            and not (are_names_changed and read.has_braces)
        }
        gone, gone_cast = edited - after.keys(), old[CAST].keys() - content[CAST].keys()
        fields = {f"visited.{key}" for key in gone}
        if is_story_changed and old[STORY]:
            fields |= {f"achieved.{each.id}" for each in old.one(STORY).achievements}
        if any(type(before.get(key)) is EndingNode for key in edited):
            fields.add("ending")
        if fields or gone_cast:
            self.nodes = {
                key: read
                for key, read in self.nodes.items()
                if not _names(after[key], gone, fields, gone_cast)
            }


def _changed(before: Mapping[str, Any], after: Mapping[str, Any]) -> set[str]:
    if before is after:
        return set()
    return {key for key, value in after.items() if before.get(key) is not value} | (
        before.keys() - after.keys()
    )


def _outline(node: Node | None) -> object:
    """All that the graph's checks see of it."""
    return node and (type(node), node.flaws, [way.goto for way in ways(node)])


def _names(node: Node, nodes: set[str], fields: set[str], cast: set[str]) -> bool:
    return not (
        nodes.isdisjoint([way.goto for way in ways(node)])
        and fields.isdisjoint(fields_in(node))
        and (not cast or cast.isdisjoint(each.speaker for each in node.passages or ()))
    )
