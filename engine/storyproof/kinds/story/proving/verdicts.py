"""A solver's answers in the story's own terms: the complete lists, before any grouping."""

from typing import Any

from storyproof.kinds.story.schema import NODES, ChoiceNode, EndingNode
from storyproof.model.content import Content
from storyproof.prover.model import Question
from storyproof.prover.solver import Solver

_KEYS = {
    "enter": "unreachableNodes",
    "achievement": "unattainableAchievements",
    "dead_end": "deadEndNodes",
    "soft_lock": "softLockNodes",
    "stuck": "softLockNodes",
}


class Verdicts:
    def __init__(self, content: Content, solver: Solver) -> None:
        self._nodes = nodes = content[NODES]
        self._solver = solver
        self.entered = {each.subject for each in solver.yes if each.kind == "enter"}
        self.unlinked = nodes.keys() - solver.model.points.keys()
        self.unreached = self.unlinked | {each.subject for each in solver.never if each.kind == "enter"}
        # What never happens at a node that is reached.
        self.never = sorted(
            each for each in solver.never if each.kind in ("way", "passage") and each.subject in self.entered
        )
        self.endings: dict[str, list[str]] = {}
        for key in sorted(key for key, node in nodes.items() if type(node) is EndingNode):
            self.endings.setdefault(nodes[key].ending_id, []).append(key)  # type: ignore[union-attr]
        self.lost_endings = sorted(
            name for name, keys in self.endings.items() if self.unreached.issuperset(keys)
        )
        self.lost_achievements = sorted(each.subject for each in solver.never if each.kind == "achievement")
        self.dead_ends = sorted(each.subject for each in solver.yes if each.kind == "dead_end")
        self.locks = sorted(
            {*self.dead_ends, *(each.subject for each in solver.yes if each.kind == "soft_lock")}
        )
        # Where the same dice refuse every choice, and nothing else traps a player.
        self.stuck = sorted(solver.fatal_draws.keys() - set(self.locks))
        # A choice that is never offered is dead only if its node is reached, so it waits for that verdict.
        waiting = (each for each in solver.never if each.kind == "way" and each.subject not in self.entered)
        self.undecided = [
            each
            for each in (*solver.open_questions(), *sorted(waiting))
            if each.kind == "achievement" or each.subject not in self.unreached
        ]
        # Each ending that is undecided, with the question about one of its nodes that it waits for.
        self.open_endings = {
            name: Question("enter", next(key for key in keys if key not in self.unreached))
            for name, keys in self.endings.items()
            if name not in self.lost_endings and self.entered.isdisjoint(keys)
        }

    def reason(self, question: Question) -> str:
        is_waiting = question in self._solver.never
        return self._solver.obstacle(Question("enter", question.subject) if is_waiting else question)

    def proof(self) -> dict[str, list[Any]]:
        undecided = [{**self._subject(each), "reason": self.reason(each)} for each in self.undecided]
        undecided += [
            {"question": "unattainableEndings", "id": name, "reason": self.reason(question)}
            for name, question in self.open_endings.items()
        ]
        subjects = map(self._subject, self.never)
        return {
            "unreachableNodes": sorted(self.unreached),
            "deadChoices": sorted(each["id"] for each in subjects if each["question"] == "deadChoices"),
            "unattainableEndings": self.lost_endings,
            "unattainableAchievements": self.lost_achievements,
            "deadEndNodes": self.dead_ends,
            "softLockNodes": sorted([*self.locks, *self.stuck]),
            "undecided": undecided,
        }

    def _subject(self, question: Question) -> dict[str, str]:
        kind, subject, index = question
        if kind in _KEYS or kind == "trip":
            return {"question": _KEYS.get(kind, "settleGuard"), "id": subject}
        if kind == "way" and isinstance(node := self._nodes[subject], ChoiceNode):
            return {"question": "deadChoices", "id": f"{subject}/{node.choices[index].id}"}
        return {"question": "cases" if kind == "way" else "passages", "id": f"{subject}/{index}"}
