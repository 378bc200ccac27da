"""The games of a world in which a line is looked for."""

from collections.abc import Iterator, Sequence

from storyproof.kinds.world.messages import NOTICES
from storyproof.kinds.world.playtest.explorer_bot import curious_moves
from storyproof.kinds.world.playtest.run import WorldRun
from storyproof.kinds.world.rules import ADVANCE
from storyproof.kinds.world.schema import is_adventure
from storyproof.model.content import Content, Place
from storyproof.play.line_search import SEEDS, LineSearch, Moment
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import Playthrough
from storyproof.text.messages import keyed

_CURIOUS_MOVES = 200
_UNATTENDED_TICKS = 3000
# In a world to manage, all other records are on the map and in the panels from the start.
_IN_THE_NEWS = ("incidents", "failures", "achievements")


class WorldLineSearch(LineSearch):
    shown_by_name = ("incidents", "failures")

    def needs_play(self, content: Content, key: str, places: list[Place]) -> bool:
        if is_adventure(content):
            return super().needs_play(content, key, places)
        return key in keyed(NOTICES) or any(place.table in _IN_THE_NEWS for place in places)

    def moments(self, content: Content, saved: Sequence[Playthrough]) -> Iterator[Moment]:
        is_narrated = is_adventure(content)
        unattended = Playthrough("1", (Action(ADVANCE, {"ticks": _UNATTENDED_TICKS}),))
        for game in (*saved, *([] if is_narrated else [unattended])):
            run = WorldRun(content, game.seed)
            end, news = run.follow(game), None
            while True:
                is_new = not run.rules.is_busy(run.state) if is_narrated else run.state.log[-1:] != news
                news = run.state.log[-1:]
                yield is_new and run.rules.view(run.state, ""), run.as_playthrough
                if run.state.tick >= end or not run.step():
                    break
        for seed in range(1, SEEDS + 1) if is_narrated else ():
            run = WorldRun(content, str(seed))
            yield run.rules.view(run.state, ""), run.as_playthrough
            for _ in curious_moves(run, _CURIOUS_MOVES):
                yield run.rules.view(run.state, ""), run.as_playthrough


PART = WorldLineSearch()
