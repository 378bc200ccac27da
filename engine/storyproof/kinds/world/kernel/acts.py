"""Acts: requests to change the world, which validators may refuse and verbs carry out."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from storyproof.kinds.world.kernel.state import Event
from storyproof.kinds.world.paths import Ints

NOBODY: Ints = np.zeros(0, np.intp)
# A validator or listener registered under this name is called for every verb or event.
EVERY = "*"


class Act(NamedTuple):
    """One action for each entity in `who`, or one action by the world if `who` is `NOBODY`.

    An argument that is an array has one item for each entity.
    """

    verb: str
    who: Ints
    args: Mapping[str, Any]

    def only(self, mask: Ints) -> "Act":
        args = {name: arg[mask] if isinstance(arg, np.ndarray) else arg for name, arg in self.args.items()}
        return Act(self.verb, self.who[mask], args)

    def event(self, kind: str) -> Event:
        return Event(kind, self.who, self.args)


def act(verb: str, who: Ints = NOBODY, **args: Any) -> Act:
    return Act(verb, who, args)


class Refusal(NamedTuple):
    code: str
    # A mask of the act's entities that are refused, or None if the whole act is.
    which: Ints | None = None
