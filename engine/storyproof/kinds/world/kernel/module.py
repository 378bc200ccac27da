"""What a module is: engine code that adds verbs and systems to the kernel. A campaign lists those it uses."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from storyproof.kinds.world.kernel.state import Event
from storyproof.kinds.world.paths import Ints

if TYPE_CHECKING:
    from storyproof.kinds.world.kernel.params import Params
    from storyproof.kinds.world.kernel.plan import Plan
    from storyproof.kinds.world.kernel.tick import Draft, Now

NOBODY: Ints = np.zeros(0, np.intp)
# Stands for every verb or every event.
EVERY = "*"


class Act(NamedTuple):
    """One action for each entity in `who`, or one of the world's if that is `NOBODY`.

    An argument that is an array has an item for each of them.
    """

    verb: str
    who: Ints
    args: Mapping[str, Any]

    def only(self, kept: Ints) -> "Act":
        args = {
            name: each[kept] if isinstance(each, np.ndarray) else each for name, each in self.args.items()
        }
        return Act(self.verb, self.who[kept], args)

    def happened(self, kind: str) -> Event:
        return Event(kind, self.who, self.args)


def act(verb: str, who: Ints = NOBODY, **args: Any) -> Act:
    return Act(verb, who, args)


class Refusal(NamedTuple):
    code: str
    # Which of the act's entities. None for the whole act.
    which: Ints | None = None


class Reading(NamedTuple):
    """A field that conditions may ask about. With a table it is written FIELD.ID."""

    meaning: str
    table: str = ""
    is_flag: bool = False
    # The record that it names must have this field set.
    having: str = ""


Verb = Callable[["Draft", Act], Iterable[Event]]
Validator = Callable[["Now", Act], Refusal | None]
Listener = Callable[["Now", Event], Iterable[Act]]
System = Callable[["Now"], Iterable[Act]]
# Given the value so far, and whatever the formula is asked about.
Formula = Callable[..., Any]
# A player's action as an act. None leaves it to another module's command of the same name.
Command = Callable[["Now", "Params"], Act | None]


class Module:
    """One is made for each campaign, and holds nothing that changes. Only its verbs may write."""

    name: ClassVar[str]
    title: ClassVar[str]
    purpose: ClassVar[str]
    needs: ClassVar[tuple[str, ...]] = ()
    # The world's field that has its settings, if it cannot do without them.
    settings: ClassVar[str] = ""
    # The table, or the part of a blueprint, that does nothing without it.
    reads: ClassVar[tuple[str, ...]] = ()
    readings: ClassVar[Mapping[str, Reading]] = {}
    # By command, the params that its id may be followed by, as in "take:key".
    shorthands: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    # The modules that come with it, and that no campaign lists.
    helpers: ClassVar[tuple[type["Module"], ...]] = ()

    def __init__(self, plan: "Plan") -> None:
        self.plan = plan
        # Its columns of the entities with their types, and the rest of its state as it starts.
        self.columns: Mapping[str, type[np.integer[Any]]] = {}
        self.state: Mapping[str, Ints] = {}
        self.verbs: Mapping[str, Verb] = {}
        self.validators: Mapping[str, Validator] = {}
        self.listeners: Mapping[str, Listener] = {}
        self.formulas: Mapping[str, Formula] = {}
        self.systems: tuple[System, ...] = ()
        # Like systems, but at the end of a tick and of the start, and each act shows in what they read next.
        self.reviews: tuple[Callable[[Draft], Iterable[Act]], ...] = ()
        self.commands: Mapping[str, Command] = {}

    def read(self, now: "Now", field: str, key: str) -> int | bool:
        raise NotImplementedError


def zeros(count: int = 1) -> Ints:
    return np.zeros(count, np.int64)


def ranks(groups: Ints) -> Ints:
    """For each item, how many before it are of its group."""
    order = groups.argsort(kind="stable")
    ordered, found = groups[order], np.empty(len(groups), np.intp)
    found[order] = np.arange(len(groups)) - ordered.searchsorted(ordered)
    return found
