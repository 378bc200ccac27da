"""Whether a random node can be rolled."""

from collections.abc import Iterator

from storyproof.base.rng import DRAW_LIMIT
from storyproof.kinds.story.schema import RandomNode
from storyproof.model.content import Place
from storyproof.model.findings import Finding, Fix, error

_CODE = "invalid_transition_weight"


def weight_findings(node: RandomNode, place: Place) -> Iterator[Finding]:
    place = place.at("transitions")
    if not node.transitions and not node.lacks("transitions"):
        yield error(_CODE, place, "A random node needs at least one outcome.")
    if sum(transition.weight for transition in node.transitions) > DRAW_LIMIT:
        yield error(_CODE, place, f"The weights add up to more than {DRAW_LIMIT:,}. Use smaller ones.")
    for index, transition in enumerate(node.transitions):
        if transition.weight < 1 and not transition.lacks("weight"):
            message = f"A weight must be a whole number of 1 or more, not {transition.weight}."
            yield error(_CODE, place.at(index, "weight"), message, Fix("Make it 1", "set", 1))
