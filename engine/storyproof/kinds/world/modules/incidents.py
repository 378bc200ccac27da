"""Incidents: storms, inspections, coach parties."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.basics import adjust_acts
from storyproof.kinds.world.kernel.module import Module, zeros
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import POINT, Event
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.schema import INCIDENTS, Incident

_ACTIVE, _NOT_BEFORE = "incidents:active", "incidents:not_before"


class Incidents(Module):
    name, title, purpose = "incidents", "Incidents", "Things that happen by chance, and last a while."
    reads = ("incidents",)
    readings: ClassVar = {"during": Reading("Whether an incident is going on", "incidents", is_flag=True)}

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._incidents = plan.records(INCIDENTS)
        self._is_guest = plan.per_blueprint(lambda blueprint: blueprint.guest is not None, bool)
        self.state = {_ACTIVE: zeros(len(self._incidents)), _NOT_BEFORE: zeros(len(self._incidents))}
        self.verbs = {"begin_incident": self._begin, "end_incident": self._end}
        self.listeners = {"incident_began": self._on_incident_began}
        self.formulas = {"arrivals": self._arrivals, "room": self._room}
        self.systems = (self._roll,)

    def read(self, now: Now, field: str, key: str) -> bool:
        return bool(now[_ACTIVE][self.plan.numbers["incidents"][key]])

    def active(self, now: Now) -> list[Incident]:
        return [
            incident for incident, is_on in zip(self._incidents, now[_ACTIVE].tolist(), strict=True) if is_on
        ]

    def _roll(self, now: Now) -> Iterator[Act]:
        for number, incident in enumerate(self._incidents if now.is_on_the_hour else ()):
            # The draw is keyed by id, so that adding an incident does not change when the others happen.
            is_drawn = now.draw(f"incident {self.plan.ids['incidents'][number]}", 0, 100) < incident.chance
            if is_drawn and now.tick > now[_NOT_BEFORE][number] and now.holds(incident.when):
                yield act("begin_incident", subject=number, earns=incident.money, account="incidents")

    def _begin(self, draft: Draft, request: Act) -> Iterator[Event]:
        number, minute = request.args["subject"], self.plan.minute
        incident = self._incidents[number]
        draft.write(_ACTIVE)[number] = 1
        draft.write(_NOT_BEFORE)[number] = draft.tick + (incident.minutes + incident.rest) * minute
        draft.schedule(incident.minutes * minute, "end_incident", number)
        draft.notify("incident_began", "incidents", number)
        yield request.event("incident_began")

    def _end(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(_ACTIVE)[request.args["subject"]] = 0
        draft.notify("incident_ended", "incidents", request.args["subject"])
        yield request.event("incident_ended")

    def _on_incident_began(self, now: Now, event: Event) -> Iterator[Act]:
        incident, hit = self._incidents[event.args["subject"]], now.living(self._is_guest)
        if incident.zone:
            hit = hit[self.plan.zone_at[now["cell"][hit]] == self.plan.numbers["zones"][incident.zone]]
        yield from adjust_acts(hit, incident.effects, POINT)
        yield from [act("afflict", hit, status=incident.gives)] if incident.gives else []
        yield from (act("count", name=name, by=by) for name, by in sorted((incident.globals or {}).items()))

    def _arrivals(self, now: Now, percent: int) -> int:
        for incident in self.active(now):
            percent = percent * incident.arrivals // 100
        return percent

    def _room(self, now: Now, room: Ints, buildings: Ints) -> Ints:
        shut = [
            self.plan.numbers["blueprints"][name]
            for incident in self.active(now)
            for name in incident.closes or ()
        ]
        return np.where(np.isin(now["blueprint"][buildings], shut), 0, room) if shut else room
