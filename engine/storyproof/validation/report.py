"""What Tier 3 has to say of a story. It is plain data, so that it can come from another process."""

from dataclasses import dataclass, field
from typing import Any

from storyproof.base.wording import counted
from storyproof.model.content import Place
from storyproof.model.findings import Finding
from storyproof.runtime.playthrough import Playthrough

PROOF_KEYS = (
    "unreachableNodes",
    "deadChoices",
    "unattainableEndings",
    "unattainableAchievements",
    "deadEndNodes",
    "softLockNodes",
    "undecided",
)
_TRIPS = "the settle guard can trip"


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    # The `proof` of `check --json`.
    proof: dict[str, list[Any]] = field(default_factory=lambda: {key: [] for key in PROOF_KEYS})
    # Each (node, index of a way out) that can never be taken.
    dead_ways: frozenset[tuple[str, int]] = frozenset()
    endings: int = 0
    questions: int = 1
    # A world is observed and not proved. It has this for a summary, and no proof.
    observed: str = ""
    # Where each choice was written that can never be taken, and each that the settle guard always refuses.
    dead_places: frozenset[Place] = frozenset()
    refused_places: frozenset[Place] = frozenset()

    @property
    def share_settled(self) -> float:
        return max(1 - len(self.proof["undecided"]) / self.questions, 0)

    @property
    def summary(self) -> str:
        if self.proof.get("unconvertedNodes"):
            return f"Leaving out unconverted logic: {self._verdicts[0].lower()}{self._verdicts[1:]}"
        return self._verdicts

    @property
    def _verdicts(self) -> str:
        proof = self.proof
        if self.observed:
            return self.observed
        if any(question["question"] == "all" for question in proof["undecided"]):
            return "Not proved"
        if proof["undecided"] and (faults := self._faults()):
            return " · ".join([f"{counted(len(proof['undecided']), 'question')} undecided", *faults])
        if proof["undecided"]:
            return f"{counted(len(proof['undecided']), 'question')} undecided"
        reachable = self.endings - len(proof["unattainableEndings"])
        if reachable < self.endings:
            endings = f"{reachable} of {counted(self.endings, 'ending')} reachable"
        else:
            endings = {0: "No endings", 1: "The ending is reachable", 2: "Both endings reachable"}.get(
                reachable, f"All {reachable} endings reachable"
            )
        proof = proof | {"softLockNodes": [*proof["deadEndNodes"], *self._found("soft_lock")]}
        dead_ends = len(proof["deadEndNodes"])
        parts = [endings, counted(dead_ends, "dead end") if dead_ends else "no dead ends"]
        parts += [_TRIPS] if self._found("settle_guard_tripped") else []
        others = (
            (len(proof["softLockNodes"]) - dead_ends, "soft lock"),
            (len(proof["deadChoices"]), "dead choice"),
        )
        return " · ".join([*parts, *(counted(count, noun) for count, noun in others if count)])

    def _found(self, code: str) -> list[Finding]:
        """A soft lock is one finding, however many nodes it holds."""
        return [finding for finding in self.findings if finding.code == code]

    def _faults(self) -> list[str]:
        counts = (
            (len(self.proof["unattainableEndings"]), "unreachable ending"),
            (len(self.proof["deadEndNodes"]), "dead end"),
            (len(self._found("soft_lock")), "soft lock"),
            (len(self.proof["deadChoices"]), "dead choice"),
        )
        trips = [_TRIPS] if self._found("settle_guard_tripped") else []
        return [*(counted(count, noun) for count, noun in counts if count), *trips]


@dataclass(frozen=True)
class RouteResult:
    route: Playthrough | None = None
    is_shortest: bool = False
    # With no route: why, and whether it is proved that there is none.
    reason: str = ""
    is_proved: bool = False
