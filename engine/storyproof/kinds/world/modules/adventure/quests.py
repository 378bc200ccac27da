"""Quests, stage by stage, and the player's standing with factions."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from storyproof.kinds.world.adventure.schema import FACTIONS, QUESTS
from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.module import zeros
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import Event, Outcome
from storyproof.kinds.world.modules.adventure.deeds import AdventureModule, effect_acts

# A quest's stage is 0 before it starts, and one past its last stage when it is complete.
STAGE, FAILED, STANDING = "quests:stage", "quests:failed", "factions:standing"


class Quests(AdventureModule):
    name, title, purpose = "quests", "Quests", "Tasks in stages. A main quest wins or loses the game."
    reads = ("quests",)
    readings: ClassVar = {
        "stage": Reading("A quest's stage, from 1; 0 before it starts", "quests"),
        "completed": Reading("Whether a quest is complete", "quests", is_flag=True),
        "failed": Reading("Whether a quest has failed", "quests", is_flag=True),
    }

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._quests = plan.records(QUESTS)
        self.state = {name: zeros(len(self._quests)) for name in (STAGE, FAILED)}
        self.verbs = {"next_stage": self._next_stage, "fail_quest": self._fail}
        self.reviews = (self._review,)

    def read(self, now: Now, field: str, key: str) -> int | bool:
        number = self.plan.numbers["quests"][key]
        if field == "stage":
            return int(now[STAGE][number])
        return bool(now[FAILED][number]) if field == "failed" else self._is_complete(now, number)

    def _is_complete(self, now: Now, number: int) -> bool:
        return bool(now[STAGE][number] > len(self._quests[number].stages or ()))

    def _review(self, now: Draft) -> Iterator[Act]:
        """Repeats until no quest advances, as one stage can trigger another. Quests never go back."""
        is_moving = True
        while is_moving:
            is_moving = False
            for number, quest in enumerate(self._quests):
                stage, stages = int(now[STAGE][number]), quest.stages or ()
                if now.outcome or now[FAILED][number] or self._is_complete(now, number):
                    continue
                if now.holds(stages[stage - 1].done_when if stage else quest.starts_when):
                    yield from effect_acts(stages[stage - 1].effects if stage else None, self.player)
                    yield act("next_stage", quest=number)
                elif stage and quest.fails_when and now.holds(quest.fails_when):
                    yield act("fail_quest", quest=number)
                else:
                    continue
                is_moving = True

    def _next_stage(self, draft: Draft, request: Act) -> Iterator[Event]:
        number = request.args["quest"]
        draft.write(STAGE)[number] += 1
        if self._is_complete(draft, number) and self._quests[number].main:
            draft.outcome = draft.outcome or Outcome("win", self.plan.ids["quests"][number])
        yield Event("quest_moved", request.who, {"quest": number, "stage": int(draft[STAGE][number])})

    def _fail(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(FAILED)[number := request.args["quest"]] = 1
        if self._quests[number].main:
            draft.outcome = Outcome("loss", self.plan.ids["quests"][number])
        yield request.event("quest_failed")


class Factions(AdventureModule):
    name, title, purpose = "factions", "Factions", "The player's standing with each, and who fights whom."
    reads = ("factions",)
    readings: ClassVar = {"standing": Reading("The player's standing, from -100 to 100", "factions")}

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._factions = plan.content[FACTIONS]
        self.state = {
            STANDING: np.array([faction.standing for _, faction in sorted(self._factions.items())], np.int64)
        }
        self.verbs = {"sway": self._sway}
        self.listeners = {"affected": self._on_affected, "provoked": self._on_provoked}
        self.formulas = {"is_foe": self._is_foe}

    def read(self, now: Now, field: str, key: str) -> int:
        return int(now[STANDING][self.plan.numbers["factions"][key]])

    def _faction(self, now: Now, who: int) -> str | None:
        actor = self.blueprint(now, who).actor
        return actor.faction if actor else None

    def _is_foe(self, now: Now, is_foe: bool, who: int, other: int) -> bool:
        if is_foe or not (key := self._faction(now, who)):
            return is_foe
        if other == self.player:
            return self.read(now, "standing", key) < self._factions[key].hostile_below
        return self._faction(now, other) in (self._factions[key].enemies or ())

    def _on_affected(self, now: Now, event: Event) -> Iterator[Act]:
        changes = sorted((event.args["effects"].standing or {}).items())
        return (act("sway", faction=key, by=by) for key, by in changes)

    def _on_provoked(self, now: Now, event: Event) -> Iterator[Act]:
        if key := self._faction(now, int(event.who[0])):
            yield act("sway", faction=key, by=-self._factions[key].offence)

    def _sway(self, draft: Draft, request: Act) -> Iterator[Event]:
        before = self.read(draft, "standing", key := request.args["faction"])
        if (after := min(max(before + request.args["by"], -100), 100)) != before:
            draft.write(STANDING)[self.plan.numbers["factions"][key]] = after
            yield request.event("swayed")
