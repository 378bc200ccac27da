"""Days and hours."""

from collections.abc import Iterator
from typing import ClassVar

from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.module import Module
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import Event
from storyproof.kinds.world.schema import Day


class DayCycle(Module):
    name, title, purpose = "day", "The day", "A clock of days and hours, for conditions to read."
    readings: ClassVar = {
        "day": Reading("The day, from 1"),
        "hour": Reading("0 to 23"),
        "minute": Reading("0 to 59"),
    }

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._start = 60 * (plan.world.day or Day()).start_hour
        self.verbs = {"turn_day": self._turn_day}
        self.systems = (self._watch,)

    def clock(self, tick: int) -> tuple[int, int, int]:
        days, minutes = divmod(self._start + tick // self.plan.minute, 24 * 60)
        return days + 1, minutes // 60, minutes % 60

    def read(self, now: Now, field: str, key: str) -> int:
        return self.clock(now.tick)[("day", "hour", "minute").index(field)]

    def _watch(self, now: Now) -> Iterator[Act]:
        if now.is_on_the_hour and now.read("hour") == 0:
            yield act("turn_day")

    def _turn_day(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.notify("new_day", number=draft.read("day"))
        yield request.event("new_day")
