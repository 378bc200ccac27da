"""Doors, and the conditions of zones. Only the player opens doors or is kept out of a zone."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from storyproof.kinds.world.kernel.module import Act, Reading, Refusal, act, zeros
from storyproof.kinds.world.kernel.params import Params
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import Event
from storyproof.kinds.world.kernel.tick import Draft, Now
from storyproof.kinds.world.modules.adventure.deeds import (
    NONE,
    OPEN,
    VISITED,
    AdventureModule,
    Deed,
    Move,
    Rank,
    Why,
    affecting,
    one,
)
from storyproof.kinds.world.modules.adventure.places import Bars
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
        self._is_door = plan.per_blueprint(lambda each: each.door is not None, bool)
        zones = ((plan.numbers["zones"][key], each.entry) for key, each in plan.content[ZONES].items())
        self._entries = {number: entry for number, entry in zones if entry}
        self.columns = {OPEN: np.int8}
        self.state = {VISITED: zeros(len(plan.ids["zones"])), _ZONE: zeros()}
        self.verbs = {"open_door": self._open, "swing_open": self._swing, "enter_zone": self._enter}
        self.validators = {"move": self._check_move}
        self.listeners = {"door_opened": self._hear_opened, "entered_zone": self._hear_entered}
        self.formulas = {"hindrance": self._hindrance, "moves": self._moves}
        self.reviews = (self._follow_player,)
        self.commands = {"use": self._command}

    def read(self, now: Now, field: str, key: str) -> int | bool:
        if field == "opened":
            return int(now[OPEN][self.those(now, key)].sum())
        zone = self.plan.numbers["zones"][key]
        return bool(now[VISITED][zone]) if field == "visited" else self.zone_of(now, self.player) == zone

    def zone_of(self, now: Now, slot: int) -> int:
        return int(self.plan.zone_at[now["cell"][slot]])

    def shut(self, now: Now) -> dict[int, int]:
        """The slot of each shut door, by its cell."""
        doors = now.living(self._is_door)
        doors = doors[now[OPEN][doors] == 0]
        return dict(zip(now["cell"][doors].tolist(), doors.tolist(), strict=True))

    def bars(self, now: Now, who: int) -> Bars:
        here, shut = int(now["cell"][who]), self.shut(now)
        if who != self.player:
            return Bars(frozenset(shut) - {here})
        return Bars(
            frozenset(cell for cell, door in shut.items() if cell != here and self.locked(now, who, door)),
            frozenset(zone for zone in self._entries if self.barred(now, who, zone)),
        )

    def locked(self, now: Now, who: int, slot: int) -> Why | None:
        door = self.blueprint(now, slot).door
        assert door
        has_key = not door.key or self.held(now, who, door.key)
        may = who == self.player and has_key and now.holds(door.when)
        return None if may else Why("locked", door.refusal_key)

    def barred(self, now: Now, who: int, zone: int) -> Why | None:
        entry = self._entries.get(zone)
        if entry and who == self.player and zone != self.zone_of(now, who) and not now.holds(entry.when):
            return Why("barred", entry.refusal_key)
        return None

    def _check_move(self, now: Now, asked: Act) -> Refusal | None:
        shut, is_stopped = self.shut(now), np.zeros(len(asked.who), bool)
        for index in self.is_actor[now["blueprint"][asked.who]].nonzero()[0].tolist():
            who, to = int(asked.who[index]), int(asked.args["to"][index])
            is_stopped[index] = to in shut or bool(self.barred(now, who, int(self.plan.zone_at[to])))
        return Refusal("barred", is_stopped) if is_stopped.any() else None

    def _hindrance(self, now: Now, why: Why | None, who: int, deed: Deed) -> Why | None:
        if why or deed.verb != "open_door":
            return why
        return Why("not_allowed") if now[OPEN][deed.target] else self.locked(now, who, deed.target)

    def _command(self, now: Now, params: Params) -> Act | None:
        things = self.named(now, params, [*self.held(now, self.player), *self.in_view(now)])
        doors = [each for each in things if each in self.shut(now).values()]
        return self.intend(now, *(Deed("open_door", each) for each in doors)) if doors else None

    def _moves(self, now: Now, moves: list[Move]) -> list[Move]:
        doors = [each for each in self.in_view(now) if each in self.shut(now).values()]
        return moves + [
            Move(Rank.OPEN, f"use:{self.id_of(now, each)}", "open", (self.detail(now, each),))
            for each in doors
        ]

    def _open(self, draft: Draft, asked: Act) -> Iterator[Event]:
        draft.write(OPEN)[asked.args["deed"].target] = 1
        yield asked.happened("door_opened")

    def _swing(self, draft: Draft, asked: Act) -> Iterator[Event]:
        for door in self.those(draft, asked.args["door"]):
            if not draft[OPEN][door]:
                draft.write(OPEN)[door] = 1
                yield Event("swung_open", one(door), {})

    def _hear_opened(self, now: Now, event: Event) -> Iterator[Act]:
        door = self.blueprint(now, event.args["deed"].target).door
        return affecting(door.on_open if door else None, self.player, self.player)

    def _follow_player(self, now: Now) -> Iterator[Act]:
        if (zone := self.zone_of(now, self.player)) != now[_ZONE][0]:
            yield act("enter_zone", zone=zone, is_first=not now[VISITED][zone])

    def _enter(self, draft: Draft, asked: Act) -> Iterator[Event]:
        draft.write(_ZONE)[0] = zone = asked.args["zone"]
        if zone:
            draft.write(VISITED)[zone] = 1
            yield asked.happened("entered_zone")

    def _hear_entered(self, now: Now, event: Event) -> Iterator[Act]:
        entry = self._entries.get(event.args["zone"])
        return affecting(entry.first if entry and event.args["is_first"] else None, self.player, NONE)


def gates_of(plan: Plan) -> Gates:
    module = plan.modules[Gates.name]
    assert isinstance(module, Gates)
    return module
