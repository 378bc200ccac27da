"""Doors, and the conditions of zones. Only the player opens doors or is kept out of a zone."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, Refusal, act
from storyproof.kinds.world.kernel.module import zeros
from storyproof.kinds.world.kernel.params import Params
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import Event
from storyproof.kinds.world.modules.adventure.deeds import (
    NONE,
    OPEN,
    VISITED,
    AdventureModule,
    Deed,
    Move,
    Rank,
    Reason,
    effect_acts,
    one,
)
from storyproof.kinds.world.modules.adventure.navigation import Barriers
from storyproof.kinds.world.schema import ZONES

# The zone that the player was last known to be in.
_ZONE = "gates:zone"


class Gates(AdventureModule):
    name = "gates"
    readings: ClassVar = {
        "at": Reading("Whether the player is in a zone", "zones", is_flag=True),
        "visited": Reading("Whether the player has been in a zone", "zones", is_flag=True),
        "opened": Reading("How many such doors are open", "blueprints", having="door"),
    }

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._is_door = plan.per_blueprint(lambda blueprint: blueprint.door is not None, bool)
        zones = ((plan.numbers["zones"][key], zone.entry) for key, zone in plan.content[ZONES].items())
        self._entries = {number: entry for number, entry in zones if entry}
        self.columns = {OPEN: np.int8}
        self.state = {VISITED: zeros(len(plan.ids["zones"])), _ZONE: zeros()}
        self.verbs = {"open_door": self._open, "swing_open": self._swing_open, "enter_zone": self._enter}
        self.validators = {"move": self._check_move}
        self.listeners = {"door_opened": self._on_opened, "entered_zone": self._on_entered}
        self.formulas = {"hindrance": self._hindrance, "moves": self._moves}
        self.reviews = (self._follow_player,)
        self.commands = {"use": self._command}

    def read(self, now: Now, field: str, key: str) -> int | bool:
        if field == "opened":
            return int(now[OPEN][self.entities_of(now, key)].sum())
        zone = self.plan.numbers["zones"][key]
        return bool(now[VISITED][zone]) if field == "visited" else self.zone_of(now, self.player) == zone

    def zone_of(self, now: Now, slot: int) -> int:
        return int(self.plan.zone_at[now["cell"][slot]])

    def shut(self, now: Now) -> dict[int, int]:
        """Maps the cell of each shut door to the door's slot."""
        doors = now.living(self._is_door)
        doors = doors[now[OPEN][doors] == 0]
        return dict(zip(now["cell"][doors].tolist(), doors.tolist(), strict=True))

    def barriers(self, now: Now, who: int) -> Barriers:
        here, shut = int(now["cell"][who]), self.shut(now)
        if who != self.player:
            return Barriers(frozenset(shut) - {here})
        return Barriers(
            frozenset(cell for cell, door in shut.items() if cell != here and self.locked(now, who, door)),
            frozenset(zone for zone in self._entries if self.barred(now, who, zone)),
        )

    def locked(self, now: Now, who: int, slot: int) -> Reason | None:
        door = self.blueprint(now, slot).door
        assert door
        has_key = not door.key or self.held(now, who, door.key)
        may = who == self.player and has_key and now.holds(door.when)
        return None if may else Reason("locked", door.refusal_key)

    def barred(self, now: Now, who: int, zone: int) -> Reason | None:
        entry = self._entries.get(zone)
        if entry and who == self.player and zone != self.zone_of(now, who) and not now.holds(entry.when):
            return Reason("barred", entry.refusal_key)
        return None

    def _check_move(self, now: Now, request: Act) -> Refusal | None:
        shut, is_stopped = self.shut(now), np.zeros(len(request.who), bool)
        for index in self.is_actor[now["blueprint"][request.who]].nonzero()[0].tolist():
            who, to = int(request.who[index]), int(request.args["to"][index])
            is_stopped[index] = to in shut or bool(self.barred(now, who, int(self.plan.zone_at[to])))
        return Refusal("barred", is_stopped) if is_stopped.any() else None

    def _hindrance(self, now: Now, why: Reason | None, who: int, deed: Deed) -> Reason | None:
        if why or deed.verb != "open_door":
            return why
        return Reason("not_allowed") if now[OPEN][deed.target] else self.locked(now, who, deed.target)

    def _command(self, now: Now, params: Params) -> Act | None:
        things = self.named(now, params, [*self.held(now, self.player), *self.in_view(now)])
        doors = [thing for thing in things if thing in self.shut(now).values()]
        return self.intend(now, *(Deed("open_door", door) for door in doors)) if doors else None

    def _moves(self, now: Now, moves: list[Move]) -> list[Move]:
        doors = [thing for thing in self.in_view(now) if thing in self.shut(now).values()]
        return moves + [
            Move(Rank.OPEN, f"use:{self.id_of(now, door)}", "open", (self.detail(now, door),))
            for door in doors
        ]

    def _open(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(OPEN)[request.args["deed"].target] = 1
        yield request.event("door_opened")

    def _swing_open(self, draft: Draft, request: Act) -> Iterator[Event]:
        for door in self.entities_of(draft, request.args["door"]):
            if not draft[OPEN][door]:
                draft.write(OPEN)[door] = 1
                yield Event("swung_open", one(door), {})

    def _on_opened(self, now: Now, event: Event) -> Iterator[Act]:
        door = self.blueprint(now, event.args["deed"].target).door
        return effect_acts(door.on_open if door else None, self.player, self.player)

    def _follow_player(self, now: Now) -> Iterator[Act]:
        if (zone := self.zone_of(now, self.player)) != now[_ZONE][0]:
            yield act("enter_zone", zone=zone, is_first=not now[VISITED][zone])

    def _enter(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(_ZONE)[0] = zone = request.args["zone"]
        if zone:
            draft.write(VISITED)[zone] = 1
            yield request.event("entered_zone")

    def _on_entered(self, now: Now, event: Event) -> Iterator[Act]:
        entry = self._entries.get(event.args["zone"])
        return effect_acts(entry.first if entry and event.args["is_first"] else None, self.player, NONE)
