"""Whether names are well formed and distinct."""

import re
from collections.abc import Iterator, Sequence

from storyproof.base.identifiers import unique
from storyproof.base.wording import quoted
from storyproof.kinds.story.schema import Achievement, Choice, ChoiceNode, EndingNode, NodeBase
from storyproof.model.content import Place
from storyproof.model.findings import Finding, Fix, error, use_near

_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


def name_findings(name: str, noun: str, place: Place) -> Iterator[Finding]:
    if not name.strip():
        yield error("invalid_identifier", place, f"This {noun} has no name.", Fix("Give it one", "mend_name"))
    elif _CONTROL.search(name):
        message = f"The name of the {noun} {quoted(name)} has a line break or a control character in it."
        yield error("invalid_identifier", place, message, Fix("Tidy the name", "mend_name"))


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
