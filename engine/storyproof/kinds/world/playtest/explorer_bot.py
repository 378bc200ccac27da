"""A made-up player for Tier 3, who fights what attacks and otherwise does what it has done least."""

from collections import Counter
from collections.abc import Iterator

from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.modules.adventure.deeds import Rank
from storyproof.kinds.world.playtest.run import WorldRun
from storyproof.runtime.kind import Action


def curious_moves(run: WorldRun, most: int) -> Iterator[None]:
    """Plays on, and yields after each move."""
    tried = Counter[str]()
    for _ in range(most):
        now = Now.of(run.plan, run.state)
        moves = [each for each in now.formula("moves", []) if each.rank < Rank.BELONGINGS]
        moves.sort(key=lambda each: (each.rank > Rank.AIM, tried[each.id], now.draw(each.id, 0, 1000)))
        if (done := next((each for each in moves if not run.command(Action(each.id))), None)) is None:
            return
        tried[done.id] += 1
        run.finish()
        yield
