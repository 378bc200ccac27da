"""A solver's answers in the story's own terms: the complete lists, before any grouping."""

from typing import Any

from storyproof.narrative.program import Choose, End, Program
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
    def __init__(self, program: Program, solver: Solver) -> None:
        self._blocks = blocks = program.blocks
        self._solver = solver
        self.entered = {question.subject for question in solver.yes if question.kind == "enter"}
        self.unlinked = blocks.keys() - solver.model.points.keys()
        self.unreached = self.unlinked | {
            question.subject for question in solver.never if question.kind == "enter"
        }
        # What never happens at a node that is reached.
        self.never = sorted(
            question
            for question in solver.never
            if question.kind in ("way", "line") and question.subject in self.entered
        )
        self.endings: dict[str, list[str]] = {}
        self.wins: list[str] = []
        for key, exit in sorted(
            (key, block.exit) for key, block in blocks.items() if isinstance(block.exit, End)
        ):
            self.endings.setdefault(exit.ending, []).append(key)
            self.wins += [key] if exit.outcome == "win" else []
        self.lost_endings = sorted(
            name for name, keys in self.endings.items() if self.unreached.issuperset(keys)
        )
        self.lost_achievements = sorted(
            question.subject for question in solver.never if question.kind == "achievement"
        )
        self.dead_ends = sorted(question.subject for question in solver.yes if question.kind == "dead_end")
        self.locks = sorted(
            {*self.dead_ends, *(question.subject for question in solver.yes if question.kind == "soft_lock")}
        )
        # Where the same dice refuse every choice, and nothing else traps a player.
        self.stuck = sorted(solver.fatal_draws.keys() - set(self.locks))
        # A choice that is never offered is dead only if its node is reached, so it waits for that verdict.
        waiting = (
            question
            for question in solver.never
            if question.kind == "way" and question.subject not in self.entered
        )
        self.undecided = [
            question
            for question in (*solver.open_questions(), *sorted(waiting))
            if question.kind == "achievement" or question.subject not in self.unreached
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
        undecided = [
            {**self._subject(question), "reason": self.reason(question)} for question in self.undecided
        ]
        undecided += [
            {"question": "unattainableEndings", "id": name, "reason": self.reason(question)}
            for name, question in self.open_endings.items()
        ]
        subjects = map(self._subject, self.never)
        return {
            "unreachableNodes": sorted(self.unreached),
            "deadChoices": sorted(
                subject["id"] for subject in subjects if subject["question"] == "deadChoices"
            ),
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
        block = self._blocks[subject]
        if kind == "line":
            return {"question": "passages", "id": f"{subject}/{block.lines[index].path[-1]}"}
        if isinstance(block.exit, Choose):
            return {"question": "deadChoices", "id": f"{subject}/{block.exit.choices[index].id}"}
        return {"question": "cases", "id": f"{subject}/{index}"}
