"""What a worker does with a simulation. The bots are imported when they are first used."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from storyproof.kinds.simulation.schema import SETTINGS
from storyproof.play.editions import Editions
from storyproof.runtime.playthrough import PLAYTESTS
from storyproof.validation.report import Report
from storyproof.workers.task import THE_GAME, TaskContext, task
from storyproof.workers.testing import LastRuns, SampledTesting

if TYPE_CHECKING:
    from storyproof.kinds.simulation.playtest.balance import Balance


class SimulationTesting(SampledTesting):
    rules_place = SETTINGS.place()

    def tier_3(self, context: TaskContext, budget: float, again: bool) -> Report:
        from storyproof.kinds.simulation.playtest.balance import Balance
        from storyproof.kinds.simulation.playtest.bot_pool import TIER_3_RUNS, play_bots

        def play() -> Balance:
            return play_bots(
                context.content, TIER_3_RUNS, progress=lambda *_: context.pulse(), seconds=budget
            )

        balance = context.kept(LastRuns[Balance], PLAYTESTS.name).get(context.content, again, play)
        return Report(balance.findings(context.content), observed=balance.summary)


PART = SimulationTesting()


@task
def measure_balance(context: TaskContext, runs: int, seed: str, packs: Sequence[str] = ()) -> "Balance":
    """The bots' results under these packs."""
    from storyproof.kinds.simulation.playtest.bot_pool import play_bots

    played = Editions(context.content, THE_GAME).under(packs)[0]
    return play_bots(played, runs, seed, progress=context.progress)
