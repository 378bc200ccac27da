"""Playing a recorded game again, and finding where it differs from what was expected."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from storyproof.base.canonical_json import canonical_json
from storyproof.base.errors import StoryproofError
from storyproof.base.json_text import describe_json
from storyproof.base.rng import Dice
from storyproof.play.kind import replays_of
from storyproof.runtime.game import (
    START_STREAM,
    Campaign,
    Step,
    advance_with,
    player_view,
    start_with,
    with_value,
)
from storyproof.runtime.playthrough import SCRIPT_FAILED, TRAIL_DIGITS, Playthrough


class LoadedDice(Dice):
    """Dice that fall as they are told, for testing. The player's API has no way to these."""

    def __init__(self, seed: str, name: str, rolls: Sequence[int], used: int = 0) -> None:
        super().__init__(seed, name)
        self._rolls = rolls
        self.used = used

    def pick(self, weights: Sequence[int]) -> int:
        if self.used == len(self._rolls):
            return super().pick(weights)
        roll = self._rolls[self.used]
        self.used += 1
        if roll >= len(weights):
            raise StoryproofError(
                f"Roll {self.used} is {roll}, but its outcomes go from 0 to {len(weights) - 1}."
            )
        if not weights[roll]:
            raise StoryproofError(f"Roll {self.used} is {roll}, but that outcome cannot come up there.")
        return roll


def play(
    campaign: Campaign, playthrough: Playthrough, pulse: Callable[[], None] = lambda: None
) -> Iterator[Step]:
    """The start, then a step for each action, and one for a script. A rejected action uses no rolls."""
    replays = replays_of(campaign.kind)
    campaign = replays.prepare(campaign, playthrough)

    def edited(step: Step, count: int) -> Step:
        for edit in playthrough.edits:
            if edit.after == count:
                step = Step(with_value(step.state, edit.name, edit.value), step.rejection)
        return step

    seed, rolls = playthrough.seed, playthrough.rolls
    dice = LoadedDice(seed, START_STREAM, rolls)
    step, used = edited(Step(start_with(campaign, seed, dice, playthrough.start_at)), 0), dice.used
    yield step
    for count, action in enumerate(playthrough.actions, 1):
        dice = LoadedDice(seed, step.state.next_stream, rolls, used)
        step = edited(advance_with(step.state, action, dice), count)
        used = used if step.rejection else dice.used
        yield step
    yield from replays.last_steps(step.state, playthrough, pulse)


def replay(
    campaign: Campaign, playthrough: Playthrough, pulse: Callable[[], None] = lambda: None
) -> dict[str, Any]:
    return outcome_of(play(campaign, playthrough, pulse))


def outcome_of(steps: Iterable[Step]) -> dict[str, Any]:
    """What happened, in the shape of a playthrough's `expect`."""
    positions = []
    for step in steps:
        rules = step.state.campaign.rules
        positions.append(
            ({"rejected": step.rejection.code} if step.rejection else {}) | rules.position(step.state.inner)
        )
    return {
        "start": positions[0],
        "steps": positions[1:],
        "status": "ended" if step.state.ended else "active",
        "text": player_view(step.state).scene.text,
        "state": rules.summary(step.state.inner),
        **(
            {"failure": step.rejection.message}
            if step.rejection and step.rejection.code == SCRIPT_FAILED
            else {}
        ),
    }


def first_difference(expect: dict[str, Any], outcome: dict[str, Any]) -> str | None:
    """`expect` may leave out any of its five parts."""
    differences = (_difference(name, expect[name], outcome[name]) for name in outcome if name in expect)
    return next(filter(None, differences), None)


def first_tick_apart(expected: dict[str, Any], found: dict[str, Any]) -> int | None:
    """For two positions of a world, each with the start of the hash of every tick of its step."""
    was, now = expected.get("trail"), found.get("trail")
    if not isinstance(was, str) or not isinstance(now, str) or expected == found:
        return None
    if "rejected" in found:
        return int(found["tick"]) + 1
    same = next(
        (count for count, pair in enumerate(zip(was, now, strict=False)) if pair[0] != pair[1]),
        min(len(was), len(now)),
    )
    return int(found["tick"]) - (0 if was == now else len(now) // TRAIL_DIGITS - same // TRAIL_DIGITS - 1)


def _difference(where: str, expected: Any, found: Any) -> str | None:
    if (
        isinstance(expected, dict)
        and isinstance(found, dict)
        and (tick := first_tick_apart(expected, found)) is not None
    ):
        return f"tick {tick:,}" + (
            ""
            if expected.get("rejected") == found.get("rejected")
            else f", where the action is {found.get('rejected', 'accepted')}"
        )
    if isinstance(expected, dict) and isinstance(found, dict):
        inner = [(f"{where}.{key}", expected.get(key), found.get(key)) for key in {**found, **expected}]
    elif where == "steps" and isinstance(expected, list):
        inner = [
            (f"step {number}", *pair) for number, pair in enumerate(zip(expected, found, strict=False), 1)
        ]
        inner.append(("the number of steps", len(expected), len(found)))
    elif type(expected) is type(found) and expected == found:
        return None
    else:
        return f"{where}: expected {_spell(expected)}, found {_spell(found)}"
    return next(filter(None, (_difference(*item) for item in inner)), None)


def _spell(value: Any) -> str:
    if value is None:
        return "nothing"
    try:
        return canonical_json(value)
    except TypeError:
        return describe_json(value)
