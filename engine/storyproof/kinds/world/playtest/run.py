"""A tester's run of a world: it can be scrubbed back, and its history stays bounded."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from storyproof.base.rng import Dice
from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.params import Refused
from storyproof.kinds.world.kernel.state import WorldState
from storyproof.kinds.world.kernel.tick import next_tick
from storyproof.kinds.world.modules.steering import Steering
from storyproof.kinds.world.offers import in_ticks
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.rules import ADVANCE, MOST_TICKS, WorldRules
from storyproof.model.content import Content
from storyproof.model.envelope import RESKINS
from storyproof.runtime.game import START_STREAM
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import Playthrough

MOST_KEYFRAMES = 48
MOST_SAMPLES = 400
_HEAT_EVERY = 4


class Keyframe(NamedTuple):
    state: WorldState
    heat: Ints


class WorldRun:
    """Any tick is made again from the keyframe before it. When there are too many, every other one goes."""

    def __init__(self, content: Content, seed: str, start_at: str | None = None) -> None:
        self.content, self.seed, self.start_at, self.rules = (
            content,
            seed,
            start_at,
            WorldRules(content, Steering),
        )
        self.plan, self.state = self.rules.plan, self.rules.start(Dice(seed, START_STREAM), start_at)
        # The ticks that went on with the command before them.
        self._carried_on = set[int]()
        self.refused: Refused | None = None
        # By the tick that each was carried out in.
        self.commands: dict[int, Action] = {}
        self.newest = 0
        # How often a guest has been seen on each cell.
        self.heat = np.zeros(self.plan.cells.count, np.int32)
        self.keyframes = {0: Keyframe(self.state, self.heat.copy())}
        self.samples = {0: self.rules.figures(self.state)}
        self._keyframe_gap, self._sample_gap = 64, 5
        self._is_guest = self.plan.per_blueprint(lambda blueprint: blueprint.guest is not None, bool)

    def step(self) -> bool:
        """One tick, along the recorded commands where there are any. False at the end of the game."""
        if self.state.outcome:
            return False
        if self.rules.is_busy(self.state):
            self._carried_on.add(self.state.tick + 1)
        try:
            self._become(next_tick(self.plan, self.state, self.commands.get(self.state.tick + 1)))
        except Refused:
            # It was recorded on another version of the world.
            del self.commands[self.state.tick + 1]
            return self.step()
        return True

    def command(self, action: Action) -> str | None:
        """Gives the code of the reason, if it is refused. What lay ahead of a scrubbed run is given up."""
        self.finish()
        self.refused = None
        if self.state.outcome:
            return "session_ended"
        try:
            after = next_tick(self.plan, self.state, action)
        except Refused as refused:
            self.refused = refused
            return str(refused.args[0])
        if self.state.tick < self.newest:
            self._forget_what_lies_ahead()
        self.commands[after.tick] = action
        self._become(after)
        return None

    def _forget_what_lies_ahead(self) -> None:
        self.newest = now = self.state.tick
        self.commands = {tick: action for tick, action in self.commands.items() if tick <= now}
        self.keyframes = {tick: keyframe for tick, keyframe in self.keyframes.items() if tick <= now}
        self.samples = {tick: sample for tick, sample in self.samples.items() if tick <= now}
        self._carried_on = {tick for tick in self._carried_on if tick <= now}

    def finish(self) -> None:
        """Goes on until the last command has been carried out."""
        while self.rules.is_busy(self.state):
            self.step()

    def go_to(self, tick: int, pulse: Callable[[], None] = lambda: None) -> None:
        nearest = max(keyframe for keyframe in self.keyframes if keyframe <= max(tick, 0))
        if not nearest <= self.state.tick <= tick:
            self.state, self.heat = self.keyframes[nearest].state, self.keyframes[nearest].heat.copy()
        while self.state.tick < tick and self.step():
            pulse()

    def follow(self, playthrough: Playthrough) -> int:
        """Takes its commands as this new run's own, and gives its last tick."""
        if "busy" in self.plan.formulas:
            return self._follow_by_playing(playthrough)
        tick = 0
        expected = (playthrough.expect or {}).get("steps")
        for number, action in enumerate(in_ticks(self.plan, action) for action in playthrough.actions):
            step = expected[number] if isinstance(expected, list) and number < len(expected) else None
            if isinstance(step, dict) and "rejected" in step:
                continue
            ticks = action.params.get("ticks", 1) if action.id == ADVANCE else 1
            tick += ticks if type(ticks) is int and 0 < ticks <= MOST_TICKS else 0
            self.commands |= {} if action.id == ADVANCE else {tick: action}
        return tick

    def _follow_by_playing(self, playthrough: Playthrough) -> int:
        """There is no other way to know how long each command lasts."""
        state = self.state
        for action in playthrough.actions:
            began = state.tick + 1
            with suppress(Refused):
                for state in () if state.outcome else self.rules.ticks(state, action):  # noqa: B020
                    self.commands |= {} if action.id == ADVANCE or state.tick > began else {began: action}
        return state.tick

    def as_playthrough(self) -> Playthrough:
        """The playthrough ends at the tester's current tick."""
        actions, done = [], 0
        for tick in [
            *sorted(command for command in self.commands if command <= self.state.tick),
            self.state.tick + 1,
        ]:
            actions += [
                Action(ADVANCE, {"ticks": min(MOST_TICKS, tick - 1 - start)})
                for start in range(done, tick - 1, MOST_TICKS)
            ]
            actions += [self.commands[tick]] if tick <= self.state.tick else []
            done = tick
            while done + 1 in self._carried_on:
                done += 1
        return Playthrough(
            self.seed, tuple(actions), start_at=self.start_at, packs=tuple(self.content[RESKINS])
        )

    def _become(self, state: WorldState) -> None:
        self.state, tick = state, state.tick
        if not tick % _HEAT_EVERY:
            np.add.at(self.heat, state.arrays["cell"][Now.of(self.plan, state).living(self._is_guest)], 1)
        if tick <= self.newest:
            return
        self.newest = tick
        if not tick % self._keyframe_gap:
            self.keyframes[tick] = Keyframe(state, self.heat.copy())
            if len(self.keyframes) > MOST_KEYFRAMES:
                self._keyframe_gap *= 2
                self.keyframes = {
                    at: keyframe for at, keyframe in self.keyframes.items() if not at % self._keyframe_gap
                }
        if not tick % self._sample_gap:
            self.samples[tick] = self.rules.figures(state)
            if len(self.samples) > MOST_SAMPLES:
                self._sample_gap *= 2
                self.samples = {
                    at: sample for at, sample in self.samples.items() if not at % self._sample_gap
                }
