"""What a worker does with a world. What needs NumPy is imported when it is first used."""

from dataclasses import replace
from typing import TYPE_CHECKING

from storyproof.kinds.world.schema import WORLD
from storyproof.runtime.playthrough import Playthrough
from storyproof.validation.report import Report
from storyproof.workers.task import TaskContext, task
from storyproof.workers.testing import LastRuns, SampledTesting

if TYPE_CHECKING:
    from storyproof.kinds.world.playtest.frames import Frame, Order
    from storyproof.kinds.world.playtest.host import Host


class WorldTesting(SampledTesting):
    rules_place = WORLD.place()

    def tier_3(self, context: TaskContext, budget: float, again: bool) -> Report:
        """After an edit to names alone, it words the last observations again."""
        from storyproof.kinds.world.playtest.observation import Observations, observe

        content, last = context.content, context.kept(LastRuns[Observations])
        seen = last.get(content, again, lambda: observe(content, budget, context.pulse))
        return Report(replace(seen, content=content).findings(), observed=seen.summary)


PART = WorldTesting()


@task
def run_world(context: TaskContext, order: "Order") -> "Frame":
    return _host(context).carry_out(context.content, order)


@task
def run_so_far(context: TaskContext) -> Playthrough:
    return _host(context).run.as_playthrough()


def _host(context: TaskContext) -> "Host":
    from storyproof.kinds.world.playtest.host import Host

    return context.kept(Host, context.pulse)
