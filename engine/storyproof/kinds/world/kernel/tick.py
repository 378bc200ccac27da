"""One tick: upkeep, commands, systems and clean-up."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from storyproof.expressions.conditions import Condition, Scope, holds
from storyproof.kinds.world.kernel.chance import draw, draws
from storyproof.kinds.world.kernel.module import EVERY, NOBODY, Act, act
from storyproof.kinds.world.kernel.params import Params, Refused
from storyproof.kinds.world.kernel.plan import BEAT_MINUTES, Plan
from storyproof.kinds.world.kernel.state import (
    ALIVE,
    DYING,
    LOG_LENGTH,
    Event,
    Notice,
    Pending,
    WorldState,
    digest_of,
    hash_of,
)
from storyproof.kinds.world.paths import Ints
from storyproof.runtime.kind import Action

_FIRST_SLOTS = 64


class Now:
    """A world to read. It is also what conditions are asked about."""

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
        """The slots of the entities whose blueprint is marked."""
        slots: Ints = ((self["life"] == ALIVE) & by_blueprint.take(self["blueprint"])).nonzero()[0]
        return slots

    def draw(self, purpose: str, key: int, bound: int) -> int:
        return draw(self.seed, self.tick, purpose, key, bound)

    def draws(self, purpose: str, keys: Ints, bound: Any) -> Ints:
        return draws(self.seed, self.tick, purpose, keys, bound)

    def formula(self, name: str, value: Any, *about: Any) -> Any:
        """The value, as each module that has a say in it changes it in turn."""
        for formula in self.plan.formulas.get(name, ()):
            value = formula(self, value, *about)
        return value

    def holds(self, condition: Condition | None) -> bool:
        return condition is None or holds(condition, self)

    def read(self, field: str) -> int | bool:
        name, _, key = field.partition(".")
        return self.plan.readers[name].read(self, name, key)

    def members(self, collection: str) -> Iterable[Scope]:
        return ()


class Draft(Now):
    """The next state. An array is copied when it is first written, so the last state is never touched."""

    arrays: dict[str, Ints]

    def __init__(self, plan: Plan, last: WorldState, tick: int) -> None:
        super().__init__(plan, tick, last.seed, dict(last.arrays))
        self.pending, self.log, self.outcome = last.pending, last.log, last.outcome
        self.events: list[Event] = []
        self._last, self._own = last, set[str]()

    def write(self, name: str) -> Ints:
        if name not in self._own:
            self._own.add(name)
            self.arrays[name] = self.arrays[name].copy()
        return self.arrays[name]

    def tell(self, code: str, table: str = "", number: int | str = "", details: Any = ()) -> None:
        key = self.plan.ids[table][int(number)] if table else str(number)
        self.log = (*self.log[1 - LOG_LENGTH :], Notice(self.tick, code, table, key, details))

    def later(self, ticks: int, verb: str, subject: int) -> None:
        self.pending = tuple(sorted((*self.pending, Pending(self.tick + ticks, verb, subject))))

    def spawn(self, blueprints: Ints, cells: Ints, turns: Any = 0) -> Ints:
        """Gives their slots. The verb that calls this tells of them with the event "spawned"."""
        while len(free := (self["life"] == 0).nonzero()[0]) < len(blueprints):
            # Few spare slots, since every column that a tick writes is copied and hashed whole.
            more = len(blueprints) - len(free) + max(_FIRST_SLOTS, len(self["life"]) // 8)
            for name in self.plan.columns:
                self.arrays[name] = np.pad(self.arrays[name], (0, more))
                self._own.add(name)
        slots: Ints = free[: len(blueprints)]
        values = {"life": ALIVE, "blueprint": blueprints, "cell": cells, "turns": turns}
        for name, value in (
            values | {name: each[blueprints] for name, each in self.plan.initial.items()}
        ).items():
            self.write(name)[slots] = value
        return slots

    def submit(self, first: Act) -> str | None:
        """Resolves an act, and those that its events call for. Gives the reason if it is refused whole."""
        plan, waiting = self.plan, deque([first])
        while waiting:
            checked = self._checked(declared := waiting.popleft())
            if isinstance(checked, str):
                if declared is first:
                    return checked
                continue
            for event in list(plan.verbs[checked.verb](self, checked)):
                self.events.append(event)
                for listener in plan.listeners.get(event.kind) or plan.listeners[EVERY]:
                    waiting += listener(self, event)
        return None

    def _checked(self, declared: Act) -> Act | str:
        if declared.who is not NOBODY and not len(declared.who):
            return "not_allowed"
        for validator in self.plan.validators.get(declared.verb) or self.plan.validators[EVERY]:
            if refusal := validator(self, declared):
                if refusal.which is None or refusal.which.all():
                    return refusal.code
                declared = declared.only(~refusal.which)
        return declared

    def so_far(self) -> Now:
        """Nothing that is written afterwards shows in it."""
        for name in self._own:
            self.arrays[name].flags.writeable = False
        self._own = set()
        return Now(self.plan, self.tick, self.seed, dict(self.arrays))

    def commit(self) -> WorldState:
        arrays, last = self.so_far().arrays, self._last
        digests = {
            name: last.digests[name] if array is last.arrays[name] and last.digests else digest_of(array)
            for name, array in arrays.items()
        }
        state_hash = hash_of(self.tick, self.seed, digests, self.pending, self.outcome)
        events = tuple(self.events)
        return WorldState(
            self.tick, self.seed, arrays, self.pending, self.log, self.outcome, state_hash, digests, events
        )


def empty_arrays(plan: Plan) -> dict[str, Ints]:
    arrays = {name: np.zeros(_FIRST_SLOTS, dtype) for name, dtype in plan.columns.items()}
    arrays |= {name: array.copy() for module in plan.modules.values() for name, array in module.state.items()}
    for array in arrays.values():
        array.flags.writeable = False
    return dict(sorted(arrays.items()))


def begin(plan: Plan, seed: int, at: str | None = None) -> WorldState:
    """`at` is for the verb "start_at", which some module must then have."""
    draft = Draft(plan, WorldState(0, seed, empty_arrays(plan)), 0)
    draft.submit(act("place_all"))
    if at is not None:
        draft.submit(act("start_at", spot=at))
    _clean_up(draft)
    return draft.commit()


def next_tick(plan: Plan, last: WorldState, command: Action | None = None) -> WorldState:
    """Raises `Refused` if the command is, and then no time passes."""
    draft = Draft(plan, last, last.tick + 1)
    _keep_up(draft)
    if command and (reason := draft.submit(_declared(draft, command))):
        raise Refused(reason)
    now = draft.so_far()
    for system in plan.systems:
        for declared in system(now):
            draft.submit(declared)
    _clean_up(draft)
    return draft.commit()


def refusals(plan: Plan, last: WorldState, commands: Iterable[Action]) -> Iterator[Refused | None]:
    """Why each would be refused as it is read, if it came next."""
    draft = Draft(plan, last, last.tick + 1)
    _keep_up(draft)
    for command in commands:
        try:
            _declared(draft, command)
        except Refused as refused:
            yield refused
        else:
            yield None


def _keep_up(draft: Draft) -> None:
    if np.count_nonzero(cooling := draft["cooldown"] > 0):
        draft.write("cooldown")[:] -= cooling
    for name in draft.plan.ids["statuses"]:
        if len(over := (draft[f"status.{name}"] == draft.tick).nonzero()[0]):
            draft.submit(act("relieve", over, status=name))


def _declared(now: Now, command: Action) -> Act:
    name, *words = command.id.split(":")
    names = now.plan.shorthands.get(name, ())
    if name == EVERY or name not in now.plan.commands or len(words) > len(names):
        raise Refused("unknown_action")
    params = Params(now, {**command.params, **dict(zip(names, words, strict=False))})
    for read in now.plan.commands[name]:
        if declared := read(now, params):
            return declared
    raise Refused("invalid_params")


def _clean_up(draft: Draft) -> None:
    while draft.pending and draft.pending[0].due <= draft.tick:
        due, draft.pending = draft.pending[0], draft.pending[1:]
        draft.submit(act(due.verb, subject=due.subject))
    for review in draft.plan.reviews:
        for declared in review(draft):
            draft.submit(declared)
    if len(dead := (draft["life"] == DYING).nonzero()[0]):
        for name in draft.plan.columns:
            if name == "generation":
                draft.write(name)[dead] += 1
            elif np.count_nonzero(draft[name][dead]):
                draft.write(name)[dead] = 0
