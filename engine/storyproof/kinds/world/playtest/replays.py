"""Replaying a world: its scripts, and the tick at which it differs from its recording."""

from collections.abc import Callable
from typing import Any

from storyproof.kinds.world.messages import REFUSALS
from storyproof.kinds.world.playtest.scripts.runner import for_testers, run_script
from storyproof.model.content import Content
from storyproof.play.kind import Replays, StepDifference
from storyproof.play.replay import first_tick_apart
from storyproof.runtime.game import Campaign, GameState, Step
from storyproof.runtime.playthrough import Playthrough


class WorldReplays(Replays):
    def prepare(self, campaign: Campaign, playthrough: Playthrough) -> Campaign:
        return for_testers(campaign)

    def last_steps(self, state: GameState, playthrough: Playthrough, pulse: Callable[[], None]) -> list[Step]:
        return [run_script(state, playthrough.script, pulse)] if playthrough.script else []

    def step_difference(
        self, content: Content, number: int, wanted: Any, found: dict[str, Any]
    ) -> StepDifference | None:
        wanted = wanted if isinstance(wanted, dict) else {}
        tick = first_tick_apart(wanted, found)
        is_refused = "rejected" in found and not wanted.get("rejected")
        if tick is None and not is_refused:
            return None
        tick = found["tick"] + 1 if tick is None else tick
        why = f" The command is refused. {REFUSALS[found['rejected']]}" if is_refused else ""
        return StepDifference(tick, f"It first differs at tick {tick:,}.{why}")


PART = WorldReplays()
