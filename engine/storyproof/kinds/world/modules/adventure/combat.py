"""Attacks, damage and defeat."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.module import zeros
from storyproof.kinds.world.kernel.params import Params
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import ALIVE, Event, Outcome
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

# `PROVOKED` marks the actors that the player has attacked.
PROVOKED, _DEFEATED = "combat.provoked", "combat:defeated"
FELL = "fell"


class Combat(AdventureModule):
    """The formulas `hit_chance` and `damage` take the attacker and the target as arguments."""

    name, title, purpose = "combat", "Combat", "Attacks and damage. The game is lost if the player falls."
    settings = "combat"
    readings: ClassVar = {"defeated": Reading("How many of them have fallen", "blueprints", having="actor")}
    shorthands: ClassVar = {"attack": ("thing",)}

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        assert plan.world.combat
        self.numbers = plan.world.combat
        self.columns = {PROVOKED: np.int8}
        self.state = {_DEFEATED: zeros(len(plan.blueprints))}
        self.verbs = {
            "attack": self._attack,
            "hurt": self._hurt,
            "provoke": self._provoke,
            "fall": self._fall,
        }
        self.listeners = {
            "attacked": self._on_attacked,
            "affected": self._on_affected,
            "wounded": self._on_wounded,
            "adjusted": self._on_adjusted,
            FELL: self._on_fell,
        }
        self.formulas = {"hindrance": self._hindrance, "is_foe": self._is_foe, "moves": self._moves}
        self.commands = {"attack": self._command}

    def read(self, now: Now, field: str, key: str) -> int:
        return int(now[_DEFEATED][self.plan.numbers["blueprints"][key]])

    def _command(self, now: Now, params: Params) -> Act:
        return self.intend(
            now, *(Deed("attack", thing) for thing in self.named(now, params, self.in_view(now)))
        )

    def _hindrance(self, now: Now, why: Reason | None, who: int, deed: Deed) -> Reason | None:
        is_wrong = deed.verb == "attack" and (
            deed.target == who or not self.blueprint(now, deed.target).actor
        )
        return why or (Reason("not_allowed") if is_wrong else None)

    def _is_foe(self, now: Now, is_foe: bool, who: int, other: int) -> bool:
        return is_foe or (other == self.player and bool(now[PROVOKED][who]))

    def _moves(self, now: Now, moves: list[Move]) -> list[Move]:
        return moves + [
            Move(
                Rank.ATTACK if self.is_foe(now, thing, self.player) else Rank.OFFEND,
                f"attack:{self.id_of(now, thing)}",
                "attack",
                (self.detail(now, thing),),
            )
            for thing in self.in_view(now)
            if self.blueprint(now, thing).actor
        ]

    def _damage(self, now: Now, force: int, who: int, target: int) -> int:
        defence = self.stat(now, target, self.numbers.defence) if self.numbers.defence else 0
        return int(now.formula("damage", max(force - defence, self.numbers.least_damage), who, target))

    def _attack(self, draft: Draft, request: Act) -> Iterator[Event]:
        who, target, numbers = int(request.who[0]), request.args["deed"].target, self.numbers
        amount = None
        if draft.draw("hit", who, 100) < draft.formula("hit_chance", numbers.hit_chance, who, target):
            percent = 100 - numbers.spread + draft.draw("blow", who, 2 * numbers.spread + 1)
            attack = self.stat(draft, who, numbers.attack) if numbers.attack else 1
            amount = self._damage(draft, (attack * percent + 50) // 100, who, target)
        yield Event("attacked", request.who, {"target": target, "amount": amount})

    def _hurt(self, draft: Draft, request: Act) -> Iterator[Event]:
        amount = self._damage(draft, request.args["force"], request.args["by"], int(request.who[0]))
        yield Event("wounded", request.who, {"amount": amount})

    def _provoke_acts(self, now: Now, by: int, target: int) -> Iterator[Act]:
        if by == self.player != target and not now[PROVOKED][target]:
            yield act("provoke", one(target))

    def _provoke(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(PROVOKED)[request.who] = 1
        yield request.event("provoked")

    def _health_loss_acts(self, who: int, amount: int | None) -> Iterator[Act]:
        if amount:
            yield act("change", one(who), stat=self.numbers.health, by=-amount, is_told=True)

    def _on_attacked(self, now: Now, event: Event) -> Iterator[Act]:
        yield from self._provoke_acts(now, int(event.who[0]), event.args["target"])
        yield from self._health_loss_acts(event.args["target"], event.args["amount"])

    def _on_wounded(self, now: Now, event: Event) -> Iterator[Act]:
        return self._health_loss_acts(int(event.who[0]), event.args["amount"])

    def _on_affected(self, now: Now, event: Event) -> Iterator[Act]:
        if force := event.args["effects"].damage:
            for who in event.args["victims"]:
                yield from self._provoke_acts(now, event.args["by"], who)
                yield act("hurt", one(who), force=force, by=event.args["by"])

    def _on_adjusted(self, now: Now, event: Event) -> Iterator[Act]:
        if event.args["stat"] == self.numbers.health:
            health = now[f"stat.{self.numbers.health}"][event.who]
            fallen = event.who[(health <= 0) & self.is_actor[now["blueprint"][event.who]]]
            yield from (act("fall", one(who)) for who in fallen.tolist())

    def _fall(self, draft: Draft, request: Act) -> Iterator[Event]:
        who = int(request.who[0])
        if who == self.player:
            if not draft.outcome:
                draft.outcome = Outcome("loss", FELL)
                yield request.event(FELL)
        elif draft["life"][who] == ALIVE:
            draft.write(_DEFEATED)[draft["blueprint"][who]] += 1
            yield request.event(FELL)
            yield from self.plan.verbs["remove"](draft, act("remove", request.who))

    def _on_fell(self, now: Now, event: Event) -> Iterator[Act]:
        who = int(event.who[0])
        actor = self.blueprint(now, who).actor
        return effect_acts(actor.on_defeat if actor else None, self.player, NONE, cell=int(now["cell"][who]))
