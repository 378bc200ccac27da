"""Runs a script a tick at a time, so that whoever drives it can stop at any moment."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count

from storyproof.base.wording import counted, listed, quoted
from storyproof.expressions.conditions import fields_in
from storyproof.kinds.world.kernel.params import Refused
from storyproof.kinds.world.kernel.state import WorldState
from storyproof.kinds.world.kernel.tick import next_tick
from storyproof.kinds.world.modules.routes import DIRECTIONS
from storyproof.kinds.world.modules.steering import STEER, Steering
from storyproof.kinds.world.notices import notice_text, refusal_text
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.playtest.scripts.actor_steps import errand
from storyproof.kinds.world.playtest.scripts.status import ScriptStatus
from storyproof.kinds.world.playtest.scripts.step_actions import (
    Stage,
    StepFailed,
    Ticks,
    drive,
    manage,
    visit,
    waiting,
    walk,
)
from storyproof.kinds.world.playtest.scripts.verbs import GROUPS
from storyproof.kinds.world.playtest.scripts.wording import field_text, problems_in, step_text
from storyproof.kinds.world.rules import WorldRules
from storyproof.runtime.game import Campaign, GameState, Step
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import SCRIPT_FAILED, TRAIL_DIGITS
from storyproof.runtime.rejections import Rejection
from storyproof.runtime.tester_script import BLOCKS, Script, ScriptStep, Trail, numbered, steps_in

# So many steps may pass with no tick between them. Each tick gives some of them back.
MOST_IDLE_STEPS, STEPS_A_TICK = 10_000, 50


class Tester:
    def __init__(self, rules: WorldRules, script: Script, state: WorldState) -> None:
        """The rules must have the module `Steering`."""
        self._stage, self._script, self._began = Stage(rules, state), script, state.tick
        self._spare = MOST_IDLE_STEPS
        self._ticks = self._run_all()
        self.standing = ScriptStatus("running")

    @property
    def is_running(self) -> bool:
        return self.standing.status == "running"

    @property
    def failure(self) -> str | None:
        if self.standing.status != "failed":
            return None
        _, trail, reason = self.standing
        step = dict(steps_in(self._script)).get(trail)
        words = step and quoted(step_text(self._stage.plan.content, step), 90)
        where = f"step {numbered(trail)}, {words}" if step else "its start"
        return f"The script fails at {where}, on tick {self._stage.state.tick:,}. {reason}"

    def tick(self, take: Callable[[Action | None], WorldState]) -> bool:
        """`take` makes the next state, or raises `Refused`. False if the script is over instead."""
        stage = self._stage
        try:
            if not self.is_running:
                return False
            if stage.state.outcome:
                self._wind_up()
                raise StopIteration
            action = next(self._ticks)
            if stage.state.tick - self._began >= self._script.limit:
                raise StepFailed(
                    f"It is still going after {counted(self._script.limit, 'tick')}, the script's limit."
                )
            while True:
                try:
                    stage.state = take(action)
                    break
                except Refused as refused:
                    action = self._ticks.throw(refused)
        except StopIteration:
            self.standing = ScriptStatus("passed")
        except StepFailed as failed:
            self.standing = ScriptStatus("failed", self.standing.trail, failed.args[0])
        except Refused as refused:
            why = refusal_text(stage.plan.content, refused)
            self.standing = ScriptStatus("failed", self.standing.trail, f"It is refused: {why}")
        else:
            self._spare = min(self._spare + STEPS_A_TICK, MOST_IDLE_STEPS)
        return self.is_running

    def _at(self, trail: Trail) -> None:
        self.standing, self._spare = ScriptStatus("running", trail), self._spare - 1
        if self._spare < 0:
            raise StepFailed("It goes round and round with hardly any time passing. Put a wait in the loop.")

    def _run_all(self) -> Ticks:
        for trail, problem in problems_in(self._stage.plan.content, self._script).items():
            self._at(trail)
            raise StepFailed(problem)
        for index, step in enumerate(self._script.steps):
            yield from self._run(step, (index,))

    def _wind_up(self) -> None:
        """The game is over. Of the steps that are left, the outermost expectations are still looked at."""
        state, first = self._stage.state, self.standing.trail[0] + 1 if self.standing.trail else 0
        left = [
            step
            for step in enumerate(self._script.steps)
            if step[0] >= first and step[1].do in GROUPS["Expecting"]
        ]
        if state.status == "lost" and all(step.do != "expect_loss" for _, step in left):
            raise StepFailed(self._ending())
        for index, step in left:
            self._at((index,))
            self._expect(step)

    def _ending(self) -> str:
        state = self._stage.state
        with suppress(StopIteration):
            lost = next(notice for notice in reversed(state.log) if notice.code == "lost")
            return f"{notice_text(self._stage.plan.content, lost).rstrip('.')}."
        return f"The game is {state.status}." if state.outcome else "The game is still going on."

    def _run(self, step: ScriptStep, trail: Trail) -> Ticks:
        self._at(trail)
        if step.do in BLOCKS:
            yield from self._block(step, trail)
        elif step.do in GROUPS["Expecting"]:
            self._expect(step)
        else:
            yield from self._act(step)

    def _block(self, step: ScriptStep, trail: Trail) -> Ticks:
        for _ in range(1) if step.do == "if" else range(step.times) if step.times else count():
            self._at(trail)
            if step.do != "repeat" and self._stage.now.holds(step.condition) == (step.do == "until"):
                return
            if step.do == "until" and not step.steps:
                yield None
            for index, inner in enumerate(step.steps or ()):
                yield from self._run(inner, (*trail, index))

    def _expect(self, step: ScriptStep) -> None:
        stage, now = self._stage, self._stage.now
        if step.do == "expect_in":
            who = stage.subject(step)
            cell = stage.of((stage.player or 0) if who is None else who, "cell")
            if (zone := stage.plan.ids["zones"][stage.plan.zone_at[cell]]) != step.zone:
                name = (
                    quoted(name_of(stage.plan.content, "zones", zone))
                    if stage.plan.zone_at[cell]
                    else "no zone"
                )
                raise StepFailed("It is at {}, {}, in {}.".format(*stage.plan.cells.tile(cell), name))
        elif step.do != "expect":
            if stage.state.status != ("won" if step.do == "expect_win" else "lost"):
                raise StepFailed(self._ending())
        elif step.condition and not now.holds(step.condition):
            values = (
                f"{field_text(stage.plan.content, field)} is {str(now.read(field)).lower()}"
                for field in fields_in(step.condition)
            )
            raise StepFailed(f"It does not hold: {listed(values, 'and', most=4) or 'it never can'}.")

    def _act(self, step: ScriptStep) -> Ticks:
        stage, who = self._stage, self._stage.subject(step)
        if step.do == "wait":
            yield from waiting(stage, step, who)
        elif step.do in GROUPS["Managing"]:
            yield from manage(stage, step, who)
        elif step.do in GROUPS["Farming"]:
            yield from drive(stage, step, who)
        else:
            who = (stage.player or 0) if who is None else who
            if stage.blueprint(who).vehicle:
                if "vehicles" not in stage.plan.modules:
                    raise Refused("unknown_action")
                yield from drive(stage, step, who)
            elif step.do == "turn":
                yield Action(STEER, {"entity": who, "face": DIRECTIONS[stage.face(who, step.direction)]})
            elif stage.blueprint(who).actor and stage.player is not None:
                yield from errand(stage, step, who)
            else:
                yield from (visit if step.do == "use" else walk)(stage, step, who)
        # An order to someone else takes no turn from a player who is still on the way.
        while stage.rules.is_busy(stage.state):
            yield None


def for_testers(campaign: Campaign) -> Campaign:
    """The same game, in which any entity can be steered."""
    assert isinstance(campaign.rules, WorldRules)
    return replace(campaign, rules=WorldRules(campaign.rules.plan.content, Steering))


def run_script(game: GameState, script: Script, pulse: Callable[[], None]) -> Step:
    """The whole script as one step of a playthrough. Unlike a refused action, a failure leaves its ticks."""
    rules, trail = game.campaign.rules, []
    state: WorldState = game.inner
    assert isinstance(rules, WorldRules)

    def take(action: Action | None) -> WorldState:
        nonlocal state
        state = next_tick(rules.plan, state, action)
        trail.append(state.hash[:TRAIL_DIGITS])
        return state

    tester = Tester(rules, script, state)
    while tester.tick(take):
        pulse()
    after = replace(game, inner=replace(state, trail="".join(trail)))
    return Step(after, Rejection(SCRIPT_FAILED, tester.failure) if tester.failure else None)
