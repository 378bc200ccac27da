"""Editing the steps of a script. `script` is its place in a playtest, and a trail is a step's place in it."""

from collections.abc import Sequence

from storyproof.base.errors import EditError
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.runtime.playthrough import PLAYTESTS
from storyproof.runtime.tester_script import BLOCKS, DEEPEST, MOST_STEPS, ScriptStep, Trail, steps_in


def script_place(file: str, number: int = 0) -> Place:
    return PLAYTESTS.place(file, "playthroughs", number, "script")


def scripts_in(content: Content) -> list[Place]:
    return [
        script_place(file, number)
        for file, playtest in sorted(content[PLAYTESTS].items())
        for number, playthrough in enumerate(playtest.playthroughs)
        if playthrough.script
    ]


def step_place(script: Place, trail: Trail) -> Place:
    return script.at(*(part for index in trail for part in ("steps", index)))


def _insert(work: WorkingCopy, script: Place, trail: Trail, steps: Sequence[ScriptStep]) -> Patch:
    parent = step_place(script, trail[:-1])
    if trail[:-1] and work.at(parent).do not in BLOCKS:
        raise EditError("Only Repeat, Until and If have steps inside them.")
    others = work.at(parent).steps or ()
    work.set(parent.at("steps"), (*others[: trail[-1]], *steps, *others[trail[-1] :]))
    depths = [len(trail) for trail, _ in steps_in(work.at(script))]
    if len(depths) > MOST_STEPS or max(depths, default=0) > DEEPEST:
        raise EditError(f"A script has {MOST_STEPS:,} steps at most, nested {DEEPEST} deep at most.")
    return work.patch()


def insert_steps(content: Content, script: Place, trail: Trail, steps: Sequence[ScriptStep]) -> Patch:
    """The first new step goes at the position that the trail gives."""
    return _insert(WorkingCopy(content), script, trail, steps) if steps else Patch()


def after_removing(removed: Trail, trail: Trail) -> Trail:
    """Gives where a trail points once a step has been removed."""
    depth = len(removed) - 1
    is_later = trail[:depth] == removed[:depth] and len(trail) > depth and trail[depth] > removed[depth]
    return (*trail[:depth], trail[depth] - 1, *trail[depth + 1 :]) if is_later else trail


def move_step(content: Content, script: Place, trail: Trail, before: Trail) -> Patch:
    """`before` is a trail in the script as it is now."""
    if before[: len(trail)] == trail and before != trail:
        raise EditError("A step cannot go inside itself.")
    work = WorkingCopy(content)
    work.set(step_place(script, trail), None)
    return _insert(work, script, after_removing(trail, before), [content.at(step_place(script, trail))])


def wrap_step(content: Content, script: Place, trail: Trail) -> Patch:
    work, place = WorkingCopy(content), step_place(script, trail)
    work.set(place, None)
    return _insert(work, script, trail, [ScriptStep(do="repeat", times=2, steps=(content.at(place),))])
