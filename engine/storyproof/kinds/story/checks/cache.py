"""Keeps the results of the last check, so that after an edit only the nodes it affects are checked again."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from storyproof.kinds.story.checks.flow import flow_of
from storyproof.kinds.story.checks.graph import GraphResult
from storyproof.kinds.story.schema import (
    ACHIEVEMENTS,
    CAST,
    COMMANDS,
    NODES,
    PHRASES,
    SCOPES,
    STORY,
    TAGS,
    VARIABLES,
    EndingNode,
    Node,
    ways,
)
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.editor_state import NOTES
from storyproof.model.findings import Finding
from storyproof.validation.mentions import mentions, spellings


@dataclass(slots=True)
class RecordResult:
    """The findings of one entry, and what it uses."""

    findings: list[Finding] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)
    # The variables and phrases that it names, and of those the variables that it asks about and changes.
    names: set[str] = field(default_factory=set)
    tested: set[str] = field(default_factory=set)
    changed: set[str] = field(default_factory=set)
    # The tags, commands and other nodes whose fields its findings depend on.
    records: list[Place] = field(default_factory=list)
    missing_keys: list[tuple[Place, str]] = field(default_factory=list)
    is_partly_unread: bool = False
    # Whether braces look like a placeholder depends on the names of all the variables and phrases.
    has_braces: bool = False
    # A condition inside a text may name any node, achievement or ending.
    has_text_tests: bool = False
    uses_language: bool = False

    @property
    def is_cacheable(self) -> bool:
        """A result with an error is never kept, because the error's advice depends on the whole story."""
        return not self.missing_keys and all(finding.severity != "error" for finding in self.findings)


class CheckCache:
    def __init__(self) -> None:
        self._content = Content({})
        self.nodes: dict[str, RecordResult] = {}
        # The findings of the graph, or None if they must be found again.
        self.graph: GraphResult | None = None

    def invalidate(self, content: Content) -> None:
        """Drops the results that may differ between the content last seen and this one."""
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
            or any(_graph_inputs(before.get(key)) != _graph_inputs(after.get(key)) for key in edited)
        ):
            self.graph = None
        formulas = {name for side in (old, content) for name in _named_values(side)} if variables else set()
        # A named value's size and its number follow from the others'.
        names = variables | formulas if variables & formulas else variables
        are_names_changed = (
            (bool(variables) and old[VARIABLES].keys() != content[VARIABLES].keys())
            or bool(_changed(old[PHRASES], content[PHRASES]))
            or any(phrase.text_key in keys for phrase in content[PHRASES].values())
        )
        records = {NODES.place(key) for key in edited}
        for table in (TAGS, COMMANDS):
            records |= {table.place(key) for key in _changed(old[table], content[table])}
        self.nodes = {
            key: result
            for key, result in self.nodes.items()
            if key not in edited
            and result.keys.isdisjoint(keys)
            and result.names.isdisjoint(names)
            and not (result.records and not records.isdisjoint(result.records))
            and not (are_names_changed and result.has_braces)
        }
        gone = spellings(edited - after.keys(), SCOPES[NODES.name]) | (
            old[CAST].keys() - content[CAST].keys()
        )
        if is_story_changed and old[STORY]:
            gone |= spellings(
                (achievement.id for achievement in old.one(STORY).achievements), SCOPES[ACHIEVEMENTS]
            )
        if any(type(side.get(key)) is EndingNode for key in edited for side in (before, after)):
            gone.add("ending")
        if gone:
            self.nodes = {
                key: result
                for key, result in self.nodes.items()
                if not result.has_text_tests and not mentions(after[key], gone)
            }


def _named_values(content: Content) -> list[str]:
    return [name for name, variable in content[VARIABLES].items() if variable.formula]


def _changed(before: Mapping[str, Any], after: Mapping[str, Any]) -> set[str]:
    if before is after:
        return set()
    return {key for key, value in after.items() if before.get(key) is not value} | (
        before.keys() - after.keys()
    )


def _graph_inputs(node: Node | None) -> object:
    """Gives the parts of a node that the graph's checks depend on."""
    return node and (type(node), node.flaws, [way.goto for way in ways(node)], flow_of(node))
