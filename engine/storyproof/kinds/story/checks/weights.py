"""Whether a random node or a pool can be rolled."""

from collections.abc import Iterator, Sequence

from storyproof.base.rng import DRAW_LIMIT
from storyproof.kinds.story.schema import PoolEntry, PoolStep, RandomNode, Transition
from storyproof.model.content import Place
from storyproof.model.findings import Finding, Fix, error

_CODE = "invalid_transition_weight"


def random_findings(node: RandomNode, place: Place) -> Iterator[Finding]:
    if not node.transitions and not node.lacks("transitions"):
        yield error(_CODE, place.at("transitions"), "A random node needs at least one outcome.")
    yield from _weight_findings(node.transitions, place.at("transitions"))


def pool_findings(pool: PoolStep, place: Place) -> Iterator[Finding]:
    return _weight_findings(pool.entries, place.at("entries"))


def _weight_findings(outcomes: Sequence[Transition | PoolEntry], place: Place) -> Iterator[Finding]:
    weights = [1 if outcome.weight is None else outcome.weight for outcome in outcomes]
    if sum(weights) > DRAW_LIMIT:
        yield error(_CODE, place, f"The weights add up to more than {DRAW_LIMIT:,}. Use smaller ones.")
    for index, weight in enumerate(weights):
        if weight < 1 and not outcomes[index].lacks("weight"):
            message = f"A weight must be a whole number of 1 or more, not {weight}."
            yield error(_CODE, place.at(index, "weight"), message, Fix("Make it 1", "set", 1))
