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
        moves = [move for move in now.formula("moves", []) if move.rank < Rank.BELONGINGS]
        moves.sort(key=lambda move: (move.rank > Rank.AIM, tried[move.id], now.draw(move.id, 0, 1000)))
        if (done := next((move for move in moves if not run.command(Action(move.id))), None)) is None:
            return
        tried[done.id] += 1
        run.finish()
        yield
