"""Access to a world during a tick: `Now` reads a state, and `Draft` builds the next one."""

from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np

from storyproof.expressions.compiling import holds
from storyproof.expressions.conditions import Condition
from storyproof.expressions.tree import Ref
from storyproof.kinds.world.kernel.acts import EVERY, NOBODY, Act
from storyproof.kinds.world.kernel.plan import BEAT_MINUTES, Plan
from storyproof.kinds.world.kernel.rng import draw, draws
from storyproof.kinds.world.kernel.state import (
    ALIVE,
    LOG_LENGTH,
    Event,
    Notice,
    Pending,
    WorldState,
    digest_of,
    hash_of,
)
from storyproof.kinds.world.paths import Ints

FIRST_SLOTS = 64


class Now:
    """A read-only view of the world at one tick. Conditions are evaluated against it."""

    def __init__(self, plan: Plan, tick: int, seed: int, arrays: Mapping[str, Ints]) -> None:
        self.plan, self.tick, self.seed, self.arrays = plan, tick, seed, arrays

    @staticmethod
    def of(plan: Plan, state: WorldState) -> "Now":
        return Now(plan, state.tick, state.seed, state.arrays)

    def __getitem__(self, name: str) -> Ints:
        return self.arrays[name]

    @property
    def is_new_minute(self) -> bool:
        return (self.tick - 1) % self.plan.minute == 0

    @property
    def is_beat(self) -> bool:
        return (self.tick - 1) % (BEAT_MINUTES * self.plan.minute) == 0

    @property
    def is_on_the_hour(self) -> bool:
        return self.tick % (60 * self.plan.minute) == 0

    def living(self, by_blueprint: Ints) -> Ints:
        """Returns the slots of the living entities whose blueprint is set in the mask."""
        slots: Ints = ((self["life"] == ALIVE) & by_blueprint.take(self["blueprint"])).nonzero()[0]
        return slots

    def draw(self, purpose: str, key: int, bound: int) -> int:
        return draw(self.seed, self.tick, purpose, key, bound)

    def draws(self, purpose: str, keys: Ints, bound: Any) -> Ints:
        return draws(self.seed, self.tick, purpose, keys, bound)

    def formula(self, name: str, value: Any, *about: Any) -> Any:
        """Passes the value through each module's formula of this name, in module order."""
        for formula in self.plan.formulas.get(name, ()):
            value = formula(self, value, *about)
        return value

    def holds(self, condition: Condition | None) -> bool:
        return condition is None or holds(condition, self._value)

    def read(self, field: str) -> int | bool:
        name, _, key = field.partition(".")
        return self.plan.readers[name](self, name, key)

    def _value(self, ref: Ref) -> int | bool:
        return self.plan.readers[ref.scope](self, ref.scope, ref.name)


class Draft(Now):
    """The next state. An array is copied when it is first written, so the last state never changes."""

    arrays: dict[str, Ints]

    def __init__(self, plan: Plan, last: WorldState, tick: int) -> None:
        super().__init__(plan, tick, last.seed, dict(last.arrays))
        self.pending, self.log, self.outcome = last.pending, last.log, last.outcome
        self.events: list[Event] = []
        self._last, self._copied = last, set[str]()

    def write(self, name: str) -> Ints:
        if name not in self._copied:
            self._copied.add(name)
            self.arrays[name] = self.arrays[name].copy()
        return self.arrays[name]

    def notify(self, code: str, table: str = "", number: int | str = "", details: Any = ()) -> None:
        key = self.plan.ids[table][int(number)] if table else str(number)
        self.log = (*self.log[1 - LOG_LENGTH :], Notice(self.tick, code, table, key, details))

    def schedule(self, ticks: int, verb: str, subject: int) -> None:
        self.pending = tuple(sorted((*self.pending, Pending(self.tick + ticks, verb, subject))))

    def spawn(self, blueprints: Ints, cells: Ints, turns: Any = 0) -> Ints:
        """Creates entities and returns their slots. The calling verb must emit the event "spawned"."""
        while len(free := (self["life"] == 0).nonzero()[0]) < len(blueprints):
            # The columns grow slowly, because every column that a tick writes is copied and hashed whole.
            more = len(blueprints) - len(free) + max(FIRST_SLOTS, len(self["life"]) // 8)
            for name in self.plan.columns:
                self.arrays[name] = np.pad(self.arrays[name], (0, more))
                self._copied.add(name)
        slots: Ints = free[: len(blueprints)]
        values = {"life": ALIVE, "blueprint": blueprints, "cell": cells, "turns": turns}
        for name, value in (
            values | {name: array[blueprints] for name, array in self.plan.initial.items()}
        ).items():
            self.write(name)[slots] = value
        return slots

    def submit(self, first: Act) -> str | None:
        """Runs an act and every act that its events trigger. Returns a code if the first is refused."""
        plan, waiting = self.plan, deque([first])
        while waiting:
            checked = self._validated(declared := waiting.popleft())
            if isinstance(checked, str):
                if declared is first:
                    return checked
                continue
            for event in list(plan.verbs[checked.verb](self, checked)):
                self.events.append(event)
                for listener in plan.listeners.get(event.kind) or plan.listeners[EVERY]:
                    waiting += listener(self, event)
        return None

    def _validated(self, declared: Act) -> Act | str:
        if declared.who is not NOBODY and not len(declared.who):
            return "not_allowed"
        for validator in self.plan.validators.get(declared.verb) or self.plan.validators[EVERY]:
            if refusal := validator(self, declared):
                if refusal.which is None or refusal.which.all():
                    return refusal.code
                declared = declared.only(~refusal.which)
        return declared

    def freeze(self) -> Now:
        """Returns a snapshot that later writes do not change."""
        for name in self._copied:
            self.arrays[name].flags.writeable = False
        self._copied = set()
        return Now(self.plan, self.tick, self.seed, dict(self.arrays))

    def commit(self) -> WorldState:
        arrays, last = self.freeze().arrays, self._last
        digests = {
            name: last.digests[name] if array is last.arrays[name] and last.digests else digest_of(array)
            for name, array in arrays.items()
        }
        state_hash = hash_of(self.tick, self.seed, digests, self.pending, self.outcome)
        events = tuple(self.events)
        return WorldState(
            self.tick, self.seed, arrays, self.pending, self.log, self.outcome, state_hash, digests, events
        )
