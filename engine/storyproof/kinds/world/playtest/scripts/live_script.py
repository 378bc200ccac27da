"""A script on a tester's run, which may be scrubbed back while it goes."""

from bisect import bisect_right
from collections.abc import Callable

from storyproof.kinds.world.kernel.params import Refused
from storyproof.kinds.world.kernel.state import WorldState
from storyproof.kinds.world.playtest.run import WorldRun
from storyproof.kinds.world.playtest.scripts.runner import Tester
from storyproof.kinds.world.playtest.scripts.status import ScriptStatus
from storyproof.runtime.kind import Action
from storyproof.runtime.tester_script import Script, Trail


class ScriptedRun:
    def __init__(self, run: WorldRun, script: Script) -> None:
        self._run, self.tester = run, Tester(run.rules, script, run.state)
        # The tick that the script has come to, and the first tick of each step that took any.
        self._reached = run.state.tick
        self._trails: list[tuple[int, Trail]] = []

    @property
    def standing(self) -> ScriptStatus:
        """Gives the script's status as it was at the run's current tick."""
        tick = self._run.state.tick
        if tick >= self._reached or self.tester.standing.status == "stopped":
            return self.tester.standing
        index = bisect_right(self._trails, tick, key=lambda pair: pair[0])
        return ScriptStatus("running", self._trails[index - 1][1] if index else ())

    @property
    def is_running(self) -> bool:
        return self.standing.status == "running"

    def stop(self) -> None:
        """Also one that is over, if the run has been scrubbed back into it."""
        if self.is_running:
            self.tester.standing = self.standing._replace(status="stopped")

    def go_to(self, tick: int, pulse: Callable[[], None]) -> None:
        while self._run.state.tick < tick and self.step():
            pulse()

    def step(self) -> bool:
        """Runs one tick, or gives False if the script is over."""
        if self._run.state.tick < self._reached:
            return self._run.step()
        has_ticked = self.tester.tick(self._take)
        if has_ticked and self._run.state.outcome:
            # No tick can follow, so nobody would ask for one.
            self.tester.tick(self._take)
        return has_ticked

    def _take(self, action: Action | None) -> WorldState:
        run, trail = self._run, self.tester.standing.trail
        if action is None:
            run.step()
        elif code := run.command(action):
            raise run.refused or Refused(code)
        self._reached = run.state.tick
        if not self._trails or self._trails[-1][1] != trail:
            self._trails.append((self._reached, trail))
        return run.state
