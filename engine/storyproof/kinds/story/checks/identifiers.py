"""Whether names are well formed and distinct."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from storyproof.base.identifiers import slug, unique
from storyproof.base.wording import quoted
from storyproof.kinds.story.schema import (
    Achievement,
    AskStep,
    CallStep,
    Choice,
    ChoiceNode,
    ChoicesStep,
    EndingNode,
    InnerChoice,
    NodeBase,
    PoolEntry,
    PoolStep,
)
from storyproof.model.content import Place
from storyproof.model.findings import Finding, Fix, error, use_near
from storyproof.model.records import Path, walk
from storyproof.runtime.kind import HOST_ENTER, HOST_SET

_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_STEP_NOUNS: dict[type, str] = {
    ChoicesStep: "group of choices",
    InnerChoice: "choice",
    CallStep: "call",
    AskStep: "question",
    PoolStep: "pool",
    PoolEntry: "pool entry",
}


def name_findings(name: str, noun: str, place: Place, free: str | None = None) -> Iterator[Finding]:
    """`free` is the name to offer instead, for one that nothing refers to."""
    edit = "set" if free else "mend_name"
    if not name.strip():
        yield error("invalid_identifier", place, f"This {noun} has no name.", Fix("Give it one", edit, free))
    elif _CONTROL.search(name):
        message = f"The name of the {noun} {quoted(name)} has a line break or a control character in it."
        yield error("invalid_identifier", place, message, Fix("Tidy the name", edit, free))


def list_findings(records: Sequence[Choice | Achievement], noun: str, place: Place) -> Iterator[Finding]:
    seen = set()
    for index, record in enumerate(records):
        if record.lacks("id"):
            continue
        if record.id in seen:
            free = unique(record.id, {record.id for record in records})
            message = f"An earlier {noun} has the same id, {quoted(record.id)}."
            yield error(
                "duplicate_id", place.at(index, "id"), message, Fix("Give this one its own", "set", free)
            )
        elif not record.id.isidentifier():
            yield from name_findings(record.id, noun, place.at(index, "id"))
        seen.add(record.id)


def node_findings(node: NodeBase, place: Place) -> Iterator[Finding]:
    if node.id != place.key and not node.lacks("id"):
        message = f"This node is filed as {quoted(place.key)} but calls itself {quoted(node.id)}."
        yield error("invalid_identifier", place.at("id"), message, use_near(place.key))
    if isinstance(node, ChoiceNode):
        yield from list_findings(node.choices, "choice", place.at("choices"))
    elif isinstance(node, EndingNode) and not node.lacks("ending_id"):
        yield from name_findings(node.ending_id, "ending", place.at("ending_id"))
    if node.steps:
        yield from _step_findings(node, place)


def _step_findings(node: NodeBase, place: Place) -> Iterator[Finding]:
    """Saves and playtests name these by their node and their id, so all of one node's must differ."""
    own = node.choices if isinstance(node, ChoiceNode) else ()
    nouns = {choice.id: "choice" for choice in own}
    parts: list[tuple[Path, Any]] = [(path, part) for path, part in walk(node) if type(part) in _STEP_NOUNS]
    taken = {*nouns, *(part.id for _, part in parts)}
    for path, part in parts:
        if part.lacks("id"):
            continue
        noun, spot = _STEP_NOUNS[type(part)], place.at(*path, "id")
        if part.id in nouns:
            message = f"A {nouns[part.id]} of this node has the same id, {quoted(part.id)}."
            own_id = Fix("Give this one its own", "set", unique(slug(part.id, "step"), taken))
            yield error("duplicate_id", spot, message, own_id)
        elif type(part) is AskStep and part.id in (HOST_SET, HOST_ENTER):
            message = f"The id {quoted(part.id)} is kept for the game around the story."
            yield error("invalid_identifier", spot, message, use_near(unique(part.id[1:], taken)))
        elif not part.id.isidentifier():
            yield from name_findings(part.id, noun, spot, unique(slug(part.id, "step"), taken))
        nouns.setdefault(part.id, noun)
