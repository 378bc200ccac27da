"""What a tester does by playing, as steps that do exactly the same."""

from typing import Any, NamedTuple

from storyproof.base.limits import LONGEST_SIDE
from storyproof.kinds.world.kernel.state import Event, WorldState
from storyproof.kinds.world.playtest.run import WorldRun
from storyproof.kinds.world.playtest.scripts.step_actions import Stage
from storyproof.kinds.world.playtest.scripts.verbs import GROUPS, VERBS
from storyproof.runtime.kind import Action
from storyproof.runtime.tester_script import HIGHEST_LIMIT, ScriptStep


class _Taken(NamedTuple):
    step: ScriptStep
    # Its last tick.
    until: int


class Recorder:
    def __init__(self, run: WorldRun) -> None:
        self._run, self.since = run, run.state.tick
        self._was_over = run.state.outcome is not None
        # By the tick of each command.
        self._taken: dict[int, _Taken] = {}

    def note(self, before: WorldState, action: Action, events: list[Event]) -> None:
        """For a command that has just been carried out, with all that happened meanwhile."""
        stage = Stage(self._run.rules, before)
        is_halted = any(
            event.kind == "errand_ended" and stage.player in event.who and event.args["is_halted"]
            for event in events
        )
        self._taken = {tick: taken for tick, taken in self._taken.items() if tick <= before.tick}
        self._taken[before.tick + 1] = _Taken(_step_of(stage, action, is_halted), self._run.state.tick)

    def steps(self) -> tuple[ScriptStep, ...]:
        """As far as the run stands, so that a move which is taken back is left out."""
        state, steps, done = self._run.state, list[ScriptStep](), self.since
        for tick, (step, until) in self._taken.items():
            if tick <= state.tick:
                steps += _waits(tick - 1 - done)
                is_straight_on = (
                    step.do == "move"
                    and not step.once
                    and steps
                    and steps[-1].edited(tiles=None) == step.edited(tiles=None)
                )
                if is_straight_on and (tiles := (steps[-1].tiles or 1) + 1) <= LONGEST_SIDE:
                    step = steps.pop().edited(tiles=tiles)
                steps.append(step)
                done = until
        steps += _waits(state.tick - done)
        if state.outcome and not self._was_over:
            steps.append(ScriptStep(do="expect_win" if state.status == "won" else "expect_loss"))
        return tuple(steps)


def _waits(ticks: int) -> list[ScriptStep]:
    return [
        ScriptStep(do="wait", ticks=min(ticks - start, HIGHEST_LIMIT))
        for start in range(0, ticks, HIGHEST_LIMIT)
    ]


def _step_of(stage: Stage, action: Action, is_halted: bool) -> ScriptStep:
    plan, (verb, *words) = stage.plan, action.id.split(":")
    fields: dict[str, Any] = {
        **action.params,
        **dict(zip(plan.shorthands.get(verb, ()), words, strict=False)),
    }
    # The player did not wait for a vehicle to finish, nor take up again what was interrupted.
    is_order = is_halted or verb in ("drive", "sow", "harvest")
    if verb in ("go", "drive"):
        verb = "move" if "direction" in fields else "go" if "zone" in fields else "go_to"
    elif verb in ("open", "close") and "zone" in fields:
        verb += "_zone"
    verb = "rest" if verb == "wait" else verb
    if "blueprint" in fields:
        fields["thing"] = fields.pop("blueprint")
    if (entity := fields.pop("entity", None)) is not None:
        placed = plan.ids["placements"]
        handle = plan.numbers["placements"][entity] if isinstance(entity, str) else entity
        blueprint = plan.ids["blueprints"][stage.of(handle, "blueprint")]
        alike = stage.those(blueprint)
        number = alike.index(handle) + 1 if len(alike) > 1 else None
        if verb in GROUPS["Doing"]:
            fields |= {"thing": blueprint, "which": number}
        else:
            fields |= (
                {"who": placed[handle]} if handle < len(placed) else {"any": blueprint, "number": number}
            )
    taken = (*VERBS[verb].names, "who", "any", "number")
    fields |= {"once": is_order or None}
    return ScriptStep(do=verb, **{name: value for name, value in fields.items() if name in taken})  # type: ignore[arg-type]
