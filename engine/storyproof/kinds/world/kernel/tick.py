"""Runs one tick: timers, the player's command, systems, and then reviews and clean-up."""

from collections.abc import Iterable, Iterator

import numpy as np

from storyproof.kinds.world.kernel.access import FIRST_SLOTS, Draft, Now
from storyproof.kinds.world.kernel.acts import EVERY, Act, act
from storyproof.kinds.world.kernel.params import Params, Refused
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import (
    DYING,
    WorldState,
)
from storyproof.kinds.world.paths import Ints
from storyproof.runtime.kind import Action


def empty_arrays(plan: Plan) -> dict[str, Ints]:
    arrays = {name: np.zeros(FIRST_SLOTS, dtype) for name, dtype in plan.columns.items()}
    arrays |= {name: array.copy() for name, array in plan.state.items()}
    for array in arrays.values():
        array.flags.writeable = False
    return dict(sorted(arrays.items()))


def begin(plan: Plan, seed: int, at: str | None = None) -> WorldState:
    """Returns the first state. If `at` is given, a module must provide the verb "start_at"."""
    draft = Draft(plan, WorldState(0, seed, empty_arrays(plan)), 0)
    draft.submit(act("place_all"))
    if at is not None:
        draft.submit(act("start_at", spot=at))
    _end_tick(draft)
    return draft.commit()


def next_tick(plan: Plan, last: WorldState, command: Action | None = None) -> WorldState:
    """Raises `Refused` if the command is refused, in which case no time passes."""
    draft = Draft(plan, last, last.tick + 1)
    _start_tick(draft)
    if command and (reason := draft.submit(_read_command(draft, command))):
        raise Refused(reason)
    now = draft.freeze()
    for system in plan.systems:
        for declared in system(now):
            draft.submit(declared)
    _end_tick(draft)
    return draft.commit()


def refusals(plan: Plan, last: WorldState, commands: Iterable[Action]) -> Iterator[Refused | None]:
    """Yields each command's refusal, or None, as if it came next. Validators are not run."""
    draft = Draft(plan, last, last.tick + 1)
    _start_tick(draft)
    for command in commands:
        try:
            _read_command(draft, command)
        except Refused as refused:
            yield refused
        else:
            yield None


def _start_tick(draft: Draft) -> None:
    if np.count_nonzero(cooling := draft["cooldown"] > 0):
        draft.write("cooldown")[:] -= cooling
    for name in draft.plan.ids["statuses"]:
        if len(over := (draft[f"status.{name}"] == draft.tick).nonzero()[0]):
            draft.submit(act("relieve", over, status=name))


def _read_command(now: Now, command: Action) -> Act:
    name, *words = command.id.split(":")
    names = now.plan.shorthands.get(name, ())
    if name == EVERY or name not in now.plan.commands or len(words) > len(names):
        raise Refused("unknown_action")
    params = Params(now, {**command.params, **dict(zip(names, words, strict=False))})
    for read in now.plan.commands[name]:
        if declared := read(now, params):
            return declared
    raise Refused("invalid_params")


def _end_tick(draft: Draft) -> None:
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
