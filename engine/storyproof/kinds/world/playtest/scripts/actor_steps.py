"""The steps of an adventure's actors. The player's are the player's own actions."""

from typing import Any

from storyproof.kinds.world.kernel.params import Refused
from storyproof.kinds.world.modules.adventure.deeds import HOLDER, TRAVEL, Deed
from storyproof.kinds.world.modules.adventure.errands import UNTIL, Errands
from storyproof.kinds.world.modules.adventure.gates import Gates
from storyproof.kinds.world.modules.adventure.navigation import navigation_of
from storyproof.kinds.world.modules.routes import DIRECTIONS
from storyproof.kinds.world.modules.steering import STEER
from storyproof.kinds.world.playtest.scripts.step_actions import Stage, StepFailed, Ticks, given
from storyproof.runtime.kind import Action
from storyproof.runtime.tester_script import ScriptStep

_MOST_TRIES = 50
_OF_HELD = ("drop", "equip", "unequip")


def errand(stage: Stage, step: ScriptStep, who: int) -> Ticks:
    if step.do != "move":
        yield from _persist(stage, step, who)
        return
    direction = stage.face(who, step.direction)
    for _ in range(step.tiles or 1):
        x, y = stage.plan.cells.tile(stage.of(who, "cell") + int(stage.plan.cells.offsets[direction]))
        if not stage.plan.ground.has(x, y):
            raise Refused("no_way")
        yield from _persist(
            stage, ScriptStep(do="go_to", x=x, y=y, once=step.once), who, DIRECTIONS[direction]
        )


def _persist(stage: Stage, step: ScriptStep, who: int, direction: str | None = None) -> Ticks:
    """One that is interrupted, as by the sight of a foe, is taken up again."""
    tries, slot = 0, stage.slot(who)
    while tries < _MOST_TRIES:
        is_searching = False
        try:
            yield _action(stage, step, who, direction)
        except Refused as refused:
            if refused.args[0] == "already_there":
                return
            if refused.args[0] != "not_known" or not (way := _way_towards(stage, step, who)):
                raise
            is_searching = True
            yield Action(f"move:{way}")
        is_halted = False
        while True:
            is_halted |= any(event.args["is_halted"] for event in stage.events(slot, "errand_ended"))
            if not (stage.of(who, UNTIL) or stage.of(who, "cooldown") > 1):
                break
            yield None
        if not is_searching and (step.once or not is_halted or step.do == "explore"):
            return
        tries += is_halted
    raise StepFailed(f"It is stuck: it was interrupted {_MOST_TRIES} times.")


def _action(stage: Stage, step: ScriptStep, who: int, direction: str | None) -> Action:
    verb = "go" if step.do == "go_to" else step.do
    params: dict[str, Any] = given(step, "zone", "x", "y", "ability", "topic")
    if verb == "go":
        stage.goal(step)
    if who != stage.player:
        target = {"target": _targets(stage, step, who)[0]} if step.thing else {}
        return Action(STEER, {"entity": who, "deed": verb, **params, **target})
    if direction:
        return Action(f"move:{direction}")
    if step.thing:
        params |= {"entity": stage.those(step.thing, step.which)[0]} if step.which else {"thing": step.thing}
    return Action("wait" if verb == "rest" else verb, params)


def _targets(stage: Stage, step: ScriptStep, who: int) -> list[int]:
    """Less what others carry, and for taking, what it carries itself."""
    own = stage.slot(who) + 1
    holders = (own,) if step.do in _OF_HELD else (0,) if step.do in ("take", "approach") else (0, own)
    those = stage.those(step.thing or "", step.which)
    if not (found := [thing for thing in those if thing != who and stage.of(thing, HOLDER) in holders]):
        raise StepFailed(
            "It does not carry one." if step.do in _OF_HELD else "There is none to be had on the map."
        )
    return sorted(stage.nearest_first(who, found), key=lambda thing: not stage.of(thing, HOLDER))


def _way_towards(stage: Stage, step: ScriptStep, who: int) -> str | None:
    """A tester knows where things are. The player walks towards what it has not seen, until it has."""
    plan, now = stage.plan, stage.now
    if step.thing:
        deeds = [Deed(TRAVEL, stage.slot(target)) for target in _targets(stage, step, who)]
    elif step.zone:
        deeds = [Deed(TRAVEL, zone=plan.numbers["zones"][step.zone])]
    elif step.do == "go_to":
        deeds = [Deed(TRAVEL, cell=int(stage.goal(step)[0]))]
    else:
        return None
    reasons = []
    for deed in deeds:
        if not (why := now.formula("obstacle", None, who, deed)):
            here = stage.of(who, "cell")
            to = navigation_of(now).step(
                here, Errands.of(plan).goal(now, deed), Gates.of(plan).barriers(now, who)
            )
            return None if to is None else DIRECTIONS[plan.cells.offsets.tolist().index(to - here)]
        if why.code == "already_there":
            return None
        reasons.append(why)
    raise Refused(*reasons[0])
