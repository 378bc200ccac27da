"""Unlocking achievements, at a cost that depends on what a step changed and not on how many there are."""

import heapq
from collections import defaultdict
from collections.abc import Iterable

from storyproof.expressions.conditions import Comparison, holds
from storyproof.kinds.story.schema import Achievement
from storyproof.kinds.story.state import StoryState
from storyproof.model.records import walk


class Achievements:
    def __init__(self, achievements: tuple[Achievement, ...]) -> None:
        self.in_order = achievements
        self.by_id = {achievement.id: achievement for achievement in achievements}
        self._readers: defaultdict[str, list[int]] = defaultdict(list)
        for index, achievement in enumerate(achievements):
            for _, part in walk(achievement.condition):
                if isinstance(part, Comparison):
                    self._readers[part.field].append(index)

    def unlock(self, state: StoryState, changed: Iterable[str] | None) -> tuple[str, ...]:
        """Checks those that read a changed field, or all. Gives the fields that this changed in turn."""
        if changed is None:
            due = list(range(len(self.in_order)))
        else:
            due = sorted({index for field in changed for index in self._readers.get(field, ())})
        unlocked: tuple[str, ...] = ()
        while due:
            index = heapq.heappop(due)
            achievement = self.in_order[index]
            if achievement.id not in state.unlocked and holds(achievement.condition, state):
                state.unlocked = state.unlocked.insert(achievement.id, len(state.unlocked))
                unlocked += (field := f"achieved.{achievement.id}",)
                for reader in self._readers.get(field, ()):
                    if reader > index:
                        heapq.heappush(due, reader)
        return unlocked
