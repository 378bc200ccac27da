"""Unlocking achievements, at a cost that depends on what a step changed and not on how many there are."""

import heapq
from collections import defaultdict
from collections.abc import Iterable

from storyproof.expressions.evaluation import evaluate
from storyproof.expressions.tree import Ref, refs_in
from storyproof.narrative.program import ACHIEVED, AchievementRule
from storyproof.narrative.state import StoryState


class Achievements:
    def __init__(self, rules: tuple[AchievementRule, ...]) -> None:
        self._rules = rules
        self._readers: defaultdict[Ref, list[int]] = defaultdict(list)
        for index, rule in enumerate(rules):
            for ref in refs_in(rule.test):
                self._readers[ref].append(index)

    def unlock(self, state: StoryState, changed: Iterable[Ref] | None) -> tuple[Ref, ...]:
        """Tries the rules that read something changed, or all. Gives what this has changed in turn."""
        if changed is None:
            due = list(range(len(self._rules)))
        else:
            due = sorted({index for ref in changed for index in self._readers.get(ref, ())})
        unlocked: tuple[Ref, ...] = ()
        while due:
            rule = self._rules[index := heapq.heappop(due)]
            if rule.id not in state.unlocked and evaluate(rule.test, state.read):
                state.unlocked = state.unlocked.insert(rule.id, len(state.unlocked))
                unlocked += (earned := Ref(ACHIEVED, rule.id),)
                for reader in self._readers.get(earned, ()):
                    if reader > index:
                        heapq.heappush(due, reader)
        return unlocked
