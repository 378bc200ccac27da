"""Modules add verbs, systems and state to the kernel. A campaign lists the modules that it uses."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, Self

import numpy as np

from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import EVERY, Act, Refusal
from storyproof.kinds.world.kernel.params import Params
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import Event
from storyproof.kinds.world.paths import Ints
from storyproof.model.content import Content

# A verb carries out an act. It is the only kind of function that may write to the state.
Verb = Callable[[Draft, Act], Iterable[Event]]
Validator = Callable[[Now, Act], Refusal | None]
Listener = Callable[[Now, Event], Iterable[Act]]
# A system runs once a tick, and reads the state as it was before any system ran.
System = Callable[[Now], Iterable[Act]]
# A formula takes the state, the value so far and any arguments of its own, and returns the next value.
Formula = Callable[..., Any]
# A command turns a player's action into an act. It returns None to defer to another module's command.
Command = Callable[[Now, Params], Act | None]


class Module:
    """A plan has one instance of each module. Game state lives in the world's arrays, not in a module."""

    name: ClassVar[str]
    title: ClassVar[str]
    purpose: ClassVar[str]
    needs: ClassVar[tuple[str, ...]] = ()
    # The field of the world record that holds the module's settings, if they are required.
    settings: ClassVar[str] = ""
    # The tables and the parts of a blueprint that have no effect without this module.
    reads: ClassVar[tuple[str, ...]] = ()
    readings: ClassVar[Mapping[str, Reading]] = {}
    # For each command, the params that may follow its id, as in "take:key".
    shorthands: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    # These modules are added along with this one. A campaign does not list them.
    helpers: ClassVar[tuple[type["Module"], ...]] = ()

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        # `columns` gives the type of each per-entity array, and `state` the initial value of other arrays.
        self.columns: Mapping[str, type[np.integer[Any]]] = {}
        self.state: Mapping[str, Ints] = {}
        self.verbs: Mapping[str, Verb] = {}
        self.validators: Mapping[str, Validator] = {}
        self.listeners: Mapping[str, Listener] = {}
        self.formulas: Mapping[str, Formula] = {}
        self.systems: tuple[System, ...] = ()
        # A review runs at the end of setup and of each tick. Unlike a system, it sees its acts' results.
        self.reviews: tuple[Callable[[Draft], Iterable[Act]], ...] = ()
        self.commands: Mapping[str, Command] = {}

    @classmethod
    def of(cls, plan: Plan) -> Self:
        """The plan's instance of this module, which the campaign must use."""
        module = plan.modules[cls.name]
        assert isinstance(module, cls)
        return module

    def read(self, now: Now, field: str, key: str) -> int | bool:
        raise NotImplementedError


def make_plan(content: Content, module_types: Iterable[type[Module]]) -> Plan:
    """Prepares a campaign to run with these modules, in this order. The content must pass Tier 1."""
    plan = Plan(content)
    modules = [module_type(plan) for module_type in module_types]
    for module in modules:
        plan.modules[module.name] = module
        plan.columns.update(module.columns)
        plan.state.update(module.state)
        plan.verbs.update(module.verbs)
        plan.systems.extend(module.systems)
        plan.reviews.extend(module.reviews)
        plan.shorthands.update(module.shorthands)
        plan.readings.update(module.readings)
        plan.readers.update(dict.fromkeys(module.readings, module.read))
    plan.validators = _by_name(module.validators for module in modules)
    plan.listeners = _by_name(module.listeners for module in modules)
    plan.formulas = _by_name(module.formulas for module in modules)
    plan.commands = _by_name(module.commands for module in modules)
    return plan


def _by_name(tables: Iterable[Mapping[str, Any]]) -> dict[str, list[Any]]:
    """Lists each name's functions in module order, followed by the functions registered for `EVERY`."""
    gathered = defaultdict(list)
    for table in tables:
        for name, function in table.items():
            gathered[name].append(function)
    every = gathered.pop(EVERY, [])
    return {name: [*functions, *every] for name, functions in gathered.items()} | {EVERY: every}


def zeros(count: int = 1) -> Ints:
    return np.zeros(count, np.int64)


def ranks(groups: Ints) -> Ints:
    """For each item, counts the earlier items in the same group."""
    order = groups.argsort(kind="stable")
    ordered, found = groups[order], np.empty(len(groups), np.intp)
    found[order] = np.arange(len(groups)) - ordered.searchsorted(ordered)
    return found
