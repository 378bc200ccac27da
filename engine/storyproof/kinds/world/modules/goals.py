"""Objectives, failures and achievements: conditions that are tested at each beat."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.module import Module, zeros
from storyproof.kinds.world.kernel.plan import BEAT_MINUTES, Plan, Reading
from storyproof.kinds.world.kernel.state import Event, Outcome, WorldState
from storyproof.kinds.world.messages import MESSAGES
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.schema import ACHIEVEMENTS, FAILURES, OBJECTIVES, Failure, Objective
from storyproof.model.content import STRINGS
from storyproof.runtime.view import Stat, View
from storyproof.text.messages import message

# `_HELD` counts the beats in a row for which each objective, and then each failure, has held.
_HELD, _DONE, UNLOCKED = "objectives:held", "objectives:done", "achievements:unlocked"


class Objectives(Module):
    name, title, purpose = "objectives", "Objectives and failures", "The game can be won and lost."
    reads = ("objectives", "failures")
    readings: ClassVar = {"done": Reading("Whether an objective is met", "objectives", is_flag=True)}

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._objectives = plan.records(OBJECTIVES)
        self._watched: list[Objective | Failure] = [*self._objectives, *plan.records(FAILURES)]
        self.state = {_HELD: zeros(len(self._watched)), _DONE: zeros(len(self._objectives))}
        self.verbs = {"hold": self._hold, "meet": self._meet, "fail": self._fail}
        self.formulas = {"view": self._view}
        self.systems = (self._watch,)

    def read(self, now: Now, field: str, key: str) -> bool:
        return bool(now[_DONE][self.plan.numbers["objectives"][key]])

    def _view(self, now: Now, view: View, state: WorldState) -> View:
        content, stats = self.plan.content, []
        for key, objective in sorted(
            content[OBJECTIVES].items(), key=lambda pair: (pair[1].optional, pair[0])
        ):
            is_done = self.read(now, "done", key)
            code = (
                "objective_done"
                if is_done
                else "objective_optional"
                if objective.optional
                else "objective_open"
            )
            text = message(content[STRINGS], code, MESSAGES)
            stats.append(Stat(f"done.{key}", name_of(content, OBJECTIVES.name, key), is_done, text))
        return replace(view, stats=(*view.stats, *stats))

    def _watch(self, now: Now) -> Iterator[Act]:
        for number, objective in enumerate(self._watched if now.is_beat else ()):
            if isinstance(objective, Objective) and now[_DONE][number]:
                continue
            before = int(now[_HELD][number])
            beats = before + 1 if now.holds(objective.condition) else 0
            if beats and before * BEAT_MINUTES >= objective.minutes:
                if isinstance(objective, Objective):
                    yield act("meet", subject=number, earns=objective.reward, account="rewards")
                else:
                    yield act("fail", subject=number)
            elif beats != before:
                yield act("hold", subject=number, beats=beats)

    def _hold(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(_HELD)[request.args["subject"]] = request.args["beats"]
        yield request.event("held")

    def _meet(self, draft: Draft, request: Act) -> Iterator[Event]:
        done = draft.write(_DONE)
        done[request.args["subject"]] = 1
        draft.notify("objective_met", "objectives", request.args["subject"])
        needed = [
            is_done
            for is_done, objective in zip(done, self._objectives, strict=True)
            if not objective.optional
        ]
        if needed and all(needed) and not draft.outcome:
            draft.outcome = Outcome("win", "won")
            draft.notify("won")
        yield request.event("objective_met")

    def _fail(self, draft: Draft, request: Act) -> Iterator[Event]:
        """A win in the same beat takes precedence."""
        if not draft.outcome:
            number = request.args["subject"] - len(self._objectives)
            draft.outcome = Outcome("loss", self.plan.ids["failures"][number])
            draft.notify("lost", "failures", number)
            yield request.event("failed")


class Achievements(Module):
    name, title, purpose = "achievements", "Achievements", "Feats that unlock once."
    reads = ("achievements",)
    readings: ClassVar = {
        "achieved": Reading("Whether an achievement is unlocked", "achievements", is_flag=True)
    }

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._conditions = [achievement.condition for achievement in plan.records(ACHIEVEMENTS)]
        # The tick at which each achievement was unlocked, or 0.
        self.state = {UNLOCKED: zeros(len(self._conditions))}
        self.verbs = {"unlock": self._unlock}
        self.systems = (self._watch,)

    def read(self, now: Now, field: str, key: str) -> bool:
        return bool(now[UNLOCKED][self.plan.numbers["achievements"][key]])

    def _watch(self, now: Now) -> Iterator[Act]:
        for number, condition in enumerate(self._conditions if now.is_beat else ()):
            if not now[UNLOCKED][number] and now.holds(condition):
                yield act("unlock", subject=number)

    def _unlock(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(UNLOCKED)[request.args["subject"]] = draft.tick
        draft.notify("unlocked", "achievements", request.args["subject"])
        yield request.event("unlocked")
