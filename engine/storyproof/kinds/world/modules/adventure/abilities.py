"""Abilities: what they cost, when they are ready again, and how long they last."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from storyproof.kinds.world.adventure.schema import ABILITIES
from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.params import Params, Refused
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import POINT, Event
from storyproof.kinds.world.modules.adventure.deeds import (
    NONE,
    AdventureModule,
    Deed,
    Move,
    Rank,
    Reason,
    effect_acts,
    one,
)

# Each ability has three columns: whether it is learnt, when it is ready, and when its modifiers end.
_LEARNT, READY, _UNTIL = "abilities.learnt.{}", "abilities.ready.{}", "abilities.until.{}"


class Abilities(AdventureModule):
    name, title, purpose = "abilities", "Abilities", "Spells and skills, with costs and cooldowns."
    reads = ("abilities",)
    readings: ClassVar = {"knows": Reading("Whether the player has an ability", "abilities", is_flag=True)}
    shorthands: ClassVar = {"cast": ("ability", "thing")}

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.abilities = sorted(plan.content[ABILITIES].items())
        self.columns = {
            name.format(key): np.int64 for key, _ in self.abilities for name in (_LEARNT, READY, _UNTIL)
        }
        self.verbs = {"cast": self._cast, "learn": self._learn}
        self.listeners = {"cast": self._on_cast, "affected": self._on_affected}
        self.formulas = {
            "hindrance": self._hindrance,
            "reach": self._reach,
            "modifier": self._modifier,
            "moves": self._moves,
        }
        self.commands = {"cast": self._command}

    def read(self, now: Now, field: str, key: str) -> bool:
        return self.plan.numbers["abilities"][key] in self.known(now, self.player)

    def known(self, now: Now, who: int) -> list[int]:
        actor = self.blueprint(now, who).actor
        items = (self.blueprint(now, source).item for source in self.in_effect(now, who))
        keys = {
            *((actor and actor.abilities) or ()),
            *(key for item in items if item for key in item.grants or ()),
        }
        return [
            number
            for number, (key, _) in enumerate(self.abilities)
            if key in keys or now[_LEARNT.format(key)][who]
        ]

    def is_active(self, now: Now, who: int, key: str) -> bool:
        return bool(now[_UNTIL.format(key)][who] > now.tick)

    def _command(self, now: Now, params: Params) -> Act:
        number = self.plan.numbers["abilities"].get(params.word("ability"), NONE)
        if number not in self.known(now, self.player):
            raise Refused("not_known")
        targets = self.named(now, params, self.in_view(now)) if self.abilities[number][1].range else [NONE]
        return self.intend(now, *(Deed("cast", target, number) for target in targets))

    def _reach(self, now: Now, reach: int | None, deed: Deed) -> int | None:
        return self.abilities[deed.number][1].range if deed.verb == "cast" else reach

    def _hindrance(self, now: Now, why: Reason | None, who: int, deed: Deed) -> Reason | None:
        if why or deed.verb != "cast":
            return why
        key, ability = self.abilities[deed.number]
        is_at_actor = deed.target == NONE or self.blueprint(now, deed.target).actor
        if deed.number not in self.known(now, who) or not is_at_actor:
            return Reason("not_allowed")
        if now[READY.format(key)][who] > now.tick:
            return Reason("not_ready")
        if any(
            now[f"stat.{name}"][who] < cost * POINT for name, cost in (ability.costs or {}).items()
        ) or any(now[f"resource.{name}"][who] < cost for name, cost in (ability.spends or {}).items()):
            return Reason("too_costly")
        return None if now.holds(ability.when) else Reason("not_now")

    def _modifier(self, now: Now, total: int, who: int, stat: str) -> int:
        lasting = (
            ability for key, ability in self.abilities if ability.modifiers and self.is_active(now, who, key)
        )
        return total + sum((ability.modifiers or {}).get(stat, 0) for ability in lasting)

    def _moves(self, now: Now, moves: list[Move]) -> list[Move]:
        moves, actors = (
            list(moves),
            [thing for thing in self.in_view(now) if self.blueprint(now, thing).actor],
        )
        for key, ability in (self.abilities[number] for number in self.known(now, self.player)):
            about = ("ability", "abilities", key)
            if not ability.range:
                moves.append(Move(Rank.USE, f"cast:{key}", "cast", (about,)))
            for actor in actors if ability.range else ():
                rank = Rank.AIM if self.is_foe(now, actor, self.player) else Rank.OFFEND
                moves.append(
                    Move(
                        rank,
                        f"cast:{key}:{self.id_of(now, actor)}",
                        "cast_at",
                        (about, self.detail(now, actor)),
                    )
                )
        return moves

    def _cast(self, draft: Draft, request: Act) -> Iterator[Event]:
        deed, who, minute = request.args["deed"], int(request.who[0]), self.plan.minute
        (key, ability), target = self.abilities[deed.number], who if deed.target == NONE else deed.target
        draft.write(READY.format(key))[who] = draft.tick + ability.cooldown * minute + 1
        if ability.modifiers:
            draft.write(_UNTIL.format(key))[target] = draft.tick + ability.minutes * minute + 1
        yield Event("cast", request.who, {"ability": key, "target": target})

    def _on_cast(self, now: Now, event: Event) -> Iterator[Act]:
        ability = self.plan.content[ABILITIES][event.args["ability"]]
        for name, cost in sorted((ability.costs or {}).items()):
            yield act("change", event.who, stat=name, by=-cost, is_told=True)
        for name, cost in sorted((ability.spends or {}).items()):
            yield act("fill_purse", event.who, name=name, by=-cost)
        yield from effect_acts(ability.effects, event.args["target"], int(event.who[0]))

    def _on_affected(self, now: Now, event: Event) -> Iterator[Act]:
        for key in event.args["effects"].teaches or ():
            pupils = (who for who in event.args["victims"] if not now[_LEARNT.format(key)][who])
            yield from (act("learn", one(who), ability=key) for who in pupils)

    def _learn(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(_LEARNT.format(request.args["ability"]))[request.who] = 1
        yield request.event("learnt")
