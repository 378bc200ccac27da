"""Immediate and delayed effects, and the effects of statuses on actors."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from storyproof.kinds.world.adventure.schema import DELAYS, MOST_ACTORS, MOST_DELAYS, MOST_THINGS, Effects
from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.basics import PER_BEAT
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import ALIVE, POINT, Event
from storyproof.kinds.world.modules.adventure.deeds import (
    NONE,
    AdventureModule,
    Deed,
    Reason,
    from_reference,
    one,
    to_reference,
)
from storyproof.kinds.world.modules.adventure.gates import Gates
from storyproof.kinds.world.modules.adventure.navigation import navigation_of
from storyproof.kinds.world.schema import STATUSES

_MOST_PENDING = 1000
_MOST_IN_PURSE = 2**53


class EffectRunner(AdventureModule):
    """The event `affected` carries the `effects`, their `victims`, their cause (`by`) and the `cell`.

    Other modules listen for it to apply their own fields of the effects.
    """

    name = "effects"
    readings: ClassVar = {
        "stat": Reading("One of the player's stats, as modified", "stats"),
        "purse": Reading("How much the player has", "resources"),
        "status": Reading("Whether the player has a status", "statuses", is_flag=True),
    }

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._statuses = sorted(plan.content[STATUSES].items())
        self.verbs = {
            "affect": self._affect,
            "change": self._change,
            "fill_purse": self._fill_purse,
            "summon": self._summon,
            "set_going": self._start_delay,
            "go_off": self._fire_delay,
        }
        self.listeners = {"affected": self._on_event}
        self.formulas = {"modifier": self._modifier, "hindrance": self._hindrance}
        self.reviews = (self._tick_statuses, self._recover)

    def read(self, now: Now, field: str, key: str) -> int | bool:
        if field == "stat":
            return self.stat(now, self.player, key)
        if field == "purse":
            return int(now[f"resource.{key}"][self.player])
        return bool(now[f"status.{key}"][self.player])

    def _modifier(self, now: Now, total: int, who: int, stat: str) -> int:
        borne = (status for key, status in self._statuses if status.modifiers and now[f"status.{key}"][who])
        return total + sum((status.modifiers or {}).get(stat, 0) for status in borne)

    def _hindrance(self, now: Now, why: Reason | None, who: int, deed: Deed) -> Reason | None:
        is_stunned = any(status.stuns and now[f"status.{key}"][who] for key, status in self._statuses)
        return Reason("stunned") if is_stunned and deed.verb != "wait" else why

    def _affect(self, draft: Draft, request: Act) -> Iterator[Event]:
        victims = request.args["victims"]
        cell = request.args.get("cell") or int(draft["cell"][victims[0]])
        living = tuple(victim for victim in victims if draft["life"][victim] == ALIVE)
        yield Event("affected", request.who, {**request.args, "victims": living, "cell": cell})

    def _on_event(self, now: Now, event: Event) -> Iterator[Act]:
        effects: Effects = event.args["effects"]
        for who in map(one, event.args["victims"]):
            for verb, items in (("take_away", effects.takes), ("give", effects.gives)):
                yield from (act(verb, who, item=key, count=count) for key, count in _sorted_items(items))
            yield from (
                act("fill_purse", who, name=key, by=by) for key, by in _sorted_items(effects.resources)
            )
            yield from (act("change", who, stat=key, by=by) for key, by in _sorted_items(effects.stats))
            cured = (key for key in effects.cures or () if now[f"status.{key}"][who[0]])
            yield from (act("relieve", who, status=key) for key in cured)
            yield from (act("afflict", who, status=key) for key in effects.statuses or ())
        yield from (act("count", name=key, by=by) for key, by in _sorted_items(effects.globals))
        yield from (act("swing_open", door=key) for key in effects.opens or ())
        for key, count in _sorted_items(effects.summons):
            yield act("summon", name=key, count=count, cell=event.args["cell"])
        if effects.later:
            yield act("set_going", **event.args)

    def _change(self, draft: Draft, request: Act) -> Iterator[Event]:
        """Changes a stat by whole points, up to its ceiling."""
        who, name = int(request.who[0]), request.args["stat"]
        before, shown = int(draft[f"stat.{name}"][who]), self.stat(draft, who, name)
        by = min(request.args["by"] * POINT, max(self.ceiling(draft, who, name) - before, 0))
        adjusted = list(self.plan.verbs["adjust"](draft, act("adjust", request.who, stat=name, by=by)))
        yield Event("changed", request.who, {**request.args, "amount": self.stat(draft, who, name) - shown})
        yield from adjusted

    def _fill_purse(self, draft: Draft, request: Act) -> Iterator[Event]:
        purses, who = draft.write(f"resource.{request.args['name']}"), request.who[0]
        before = int(purses[who])
        purses[who] = min(max(before + request.args["by"], 0), _MOST_IN_PURSE)
        yield Event("purse_changed", request.who, {**request.args, "amount": int(purses[who]) - before})

    def _summon(self, draft: Draft, request: Act) -> Iterator[Event]:
        room = min(
            MOST_ACTORS - len(draft.living(self.is_actor)), MOST_THINGS - int(np.count_nonzero(draft["life"]))
        )
        if (count := min(request.args["count"], room)) > 0:
            number = self.plan.numbers["blueprints"][request.args["name"]]
            slots = draft.spawn(np.full(count, number), np.full(count, request.args["cell"]))
            yield Event("spawned", slots, {})
            yield Event("summoned", slots, {})

    def _start_delay(self, draft: Draft, request: Act) -> Iterator[Event]:
        key, victims = request.args["effects"].later, request.args["victims"]
        delay = self.plan.content[DELAYS][key]
        if len(draft.pending) < _MOST_PENDING and (victims or delay.radius is not None):
            spot = to_reference(draft, victims[0]) if delay.radius is None else request.args["cell"]
            # A pending act holds one number, which packs the spot, whether it was the player, and the delay.
            subject = (spot * 2 + (request.args["by"] == self.player)) * MOST_DELAYS
            draft.schedule(
                delay.minutes * self.plan.minute, "go_off", subject + self.plan.numbers["delays"][key]
            )
            yield request.event("set_going")

    def _fire_delay(self, draft: Draft, request: Act) -> Iterator[Event]:
        rest, number = divmod(request.args["subject"], MOST_DELAYS)
        spot, is_players = divmod(rest, 2)
        delay = self.plan.content[DELAYS][self.plan.ids["delays"][number]]
        if delay.radius is None:
            victims, cell = [slot for slot in [from_reference(draft, spot)] if slot != NONE], 0
        else:
            shut, cell = frozenset(Gates.of(self.plan).shut(draft)), spot
            exposed = navigation_of(draft).seen_from(cell, max(delay.radius, 1), shut)
            victims = [
                actor
                for actor in draft.living(self.is_actor).tolist()
                if int(draft["cell"][actor]) in exposed
                and self.steps(draft["cell"][actor], cell) <= delay.radius
            ]
        if delay.effects and (victims or cell):
            by = self.player if is_players else NONE
            yield from self._affect(
                draft, act("affect", effects=delay.effects, victims=victims, by=by, cell=cell)
            )

    def _tick_statuses(self, now: Now) -> Iterator[Act]:
        for key, status in self._statuses:
            ends = now[f"status.{key}"]
            for who in ends.nonzero()[0].tolist() if status.each_minute else ():
                if not (ends[who] - now.tick) % self.plan.minute:
                    yield from (
                        act("change", one(who), stat=name, by=by)
                        for name, by in _sorted_items(status.each_minute)
                    )

    def _recover(self, now: Now) -> Iterator[Act]:
        for name, rate in _sorted_items(self.rules.recovery) if now.tick and now.is_beat else ():
            actors, column = now.living(self.is_actor), f"stat.{name}"
            lack = self.plan.initial[column][now["blueprint"][actors]] - now[column][actors]
            yield act("adjust", actors[lack > 0], stat=name, by=np.minimum(lack[lack > 0], rate * PER_BEAT))


def _sorted_items(amounts: dict[str, int] | None) -> list[tuple[str, int]]:
    return sorted((amounts or {}).items())
