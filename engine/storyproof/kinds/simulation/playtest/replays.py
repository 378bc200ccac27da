"""How a replay of a simulation differs from its recording."""

from typing import Any

from storyproof.kinds.simulation.messages import REFUSALS
from storyproof.model.content import Content
from storyproof.play.kind import Replays, StepDifference, at_step
from storyproof.play.replay import first_difference


class SimulationReplays(Replays):
    def step_difference(
        self, content: Content, number: int, wanted: Any, found: dict[str, Any]
    ) -> StepDifference | None:
        return at_step(number, _difference(wanted, found)) if isinstance(wanted, dict) else None


PART = SimulationReplays()


def _difference(wanted: dict[str, Any], found: dict[str, Any]) -> str | None:
    if found.get("rejected") and found["rejected"] != wanted.get("rejected"):
        return f"in week {found['week']}, the action is refused. {REFUSALS[found['rejected']]}"
    other = first_difference({"step": wanted}, {"step": found})
    return other and f"in week {found['week']}, {other.removeprefix('step.')}."
