"""Non-players: what they notice, and the deeds that they choose."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

import numpy as np

from storyproof.kinds.world.adventure.schema import Goal, Mind
from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import ALIVE, Event
from storyproof.kinds.world.modules.adventure.abilities import Abilities
from storyproof.kinds.world.modules.adventure.deeds import (
    HOLDER,
    NONE,
    TRAVEL,
    AdventureModule,
    Deed,
    from_reference,
    one,
    to_reference,
)
from storyproof.kinds.world.modules.adventure.errands import UNTIL, Errands
from storyproof.kinds.world.modules.adventure.gates import Gates
from storyproof.kinds.world.modules.adventure.navigation import navigation_of

# The entity that an actor has noticed, the cell where it was last seen, and the tick of forgetting it.
NOTICED, NOTICED_AT, FORGETS = "minds.noticed", "minds.noticed_at", "minds.forgets"
_HOME, _FLEEING = "minds.home", "minds.fleeing"
# A wandering actor draws one of this many outcomes. Up to four are steps, and the rest stand still.
_WANDER_OUTCOMES = 10


class Intent(NamedTuple):
    """`name` is a goal's `wants`, or "flee", "fight", "search" or "rest". `about` is an entity's slot."""

    name: str
    deed: Deed | None = None
    about: int = NONE


class Minds(AdventureModule):
    name, title, purpose = (
        "minds",
        "Minds",
        "People and creatures act on their goals, fears and what they notice.",
    )
    reads = ("mind",)
    readings: ClassVar = {
        "alerted": Reading("How many of them have the player in mind", "blueprints", having="mind")
    }

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._thinks = plan.per_blueprint(lambda blueprint: bool(blueprint.mind and blueprint.actor), bool)
        self.columns = {**dict.fromkeys((NOTICED, NOTICED_AT, FORGETS, _HOME), np.int64), _FLEEING: np.int8}
        self.verbs = {
            "settle": self._settle,
            "notice": self._notice,
            "forget": self._forget,
            "panic": self._panic,
        }
        self.listeners = {
            "spawned": lambda now, event: [
                act("settle", event.who[self._thinks[now["blueprint"][event.who]]])
            ],
            "attacked": lambda now, event: self._startle(now, event.args["target"], int(event.who[0])),
            "provoked": lambda now, event: self._startle(now, int(event.who[0]), self.player),
        }
        self.formulas = {"is_foe": self._is_foe}
        self.systems = (self._act,)
        self.reviews = (self._update_awareness,)

    def read(self, now: Now, field: str, key: str) -> int:
        return int((now[NOTICED][self.entities_of(now, key)] == to_reference(now, self.player)).sum())

    def mind(self, now: Now, who: int) -> Mind:
        return self.blueprint(now, who).mind or Mind()

    def _thinkers(self, now: Now) -> list[int]:
        return [thinker for thinker in now.living(self._thinks).tolist() if thinker != self.player]

    def _is_foe(self, now: Now, is_foe: bool, who: int, other: int) -> bool:
        if is_foe or not (mind := self.blueprint(now, who).mind):
            return is_foe
        hunts = (goal for goal in mind.goals or () if goal.wants == "hunt")
        return (mind.hostile and other == self.player) or any(
            goal.thing == self.id_of(now, other) and now.holds(goal.when) for goal in hunts
        )

    def _fears(self, now: Now, who: int, other: int) -> bool:
        fears = self.mind(now, who).fears
        return bool(fears) and any(
            self.id_of(now, thing) in (fears or ()) for thing in (other, *self.held(now, other))
        )

    def _in_sight(self, now: Now, who: int, shut: frozenset[int]) -> list[int]:
        """Returns the slots of the entities that the actor can see, nearest first."""
        here, cells = int(now["cell"][who]), now["cell"]
        seen = navigation_of(now).seen_from(here, self.mind(now, who).sight, shut)
        near = navigation_of(now).mask(list(seen))[cells] & (now["life"] == ALIVE) & (now[HOLDER] == 0)
        return sorted(
            set(near.nonzero()[0].tolist()) - {who}, key=lambda cell: (self.steps(here, cells[cell]), cell)
        )

    def _urgency(self, now: Now, who: int, other: int) -> int:
        if self._fears(now, who, other):
            return 3
        is_actor = self.is_actor[now["blueprint"][other]]
        return 2 if is_actor and self.is_foe(now, who, other) else int(other == self.player)

    def _update_awareness(self, now: Now) -> Iterator[Act]:
        shut, stealth = frozenset(Gates.of(self.plan).shut(now)), self.rules.stealth
        for who in self._thinkers(now):
            known, around = from_reference(now, now[NOTICED][who]), self._in_sight(now, who, shut)
            urgency = {neighbor: self._urgency(now, who, neighbor) for neighbor in around}
            best = max(around, key=lambda cell: (urgency[cell], cell == known), default=NONE)
            if best not in (NONE, known) and urgency[best] > (
                0 if known == NONE else self._urgency(now, who, known)
            ):
                chance = self.mind(now, who).alertness - (
                    self.stat(now, best, stealth) if stealth and self.is_actor[now["blueprint"][best]] else 0
                )
                known = best if now.draw("notice", who, 100) < chance else known
            if known in around:
                yield act("notice", one(who), other=known)
            elif now[NOTICED][who] and (known == NONE or now.tick >= now[FORGETS][who]):
                yield act("forget", one(who), other=known)

    def _startle(self, now: Now, who: int, by: int) -> Iterator[Act]:
        if who != self.player and self._thinks[now["blueprint"][who]]:
            yield act("notice", one(who), other=by, is_startled=True)

    def _act(self, now: Now) -> Iterator[Act]:
        errands = Errands.of(self.plan)
        for who in self._thinkers(now):
            if now["cooldown"][who] or now[UNTIL][who]:
                continue
            intent = self.intent(now, who)
            if (intent.name == "flee") != now[_FLEEING][who]:
                yield act("panic", one(who), is_fleeing=intent.name == "flee")
            if (
                intent.deed
                and not errands.hindrance(now, who, intent.deed)
                and (step := errands.pursue(now, who, intent.deed))
            ):
                yield step

    def intent(self, now: Now, who: int) -> Intent:
        other, spot = from_reference(now, now[NOTICED][who]), int(now[NOTICED_AT][who])
        if other != NONE:
            is_foe, is_seen = self._urgency(now, who, other) > 1, now["cell"][other] == spot
            may_fight = "attack" in self.plan.verbs and self.is_foe(now, who, other)
            if self._fears(now, who, other) or (
                is_foe and self._health(now, who) < self.mind(now, who).flees_below
            ):
                if away := self._away_from(now, who, spot):
                    return Intent("flee", Deed(TRAVEL, cell=away), other)
                is_cornered = may_fight and self.steps(now["cell"][who], now["cell"][other]) <= 1
                return Intent("flee", Deed("attack", other) if is_cornered else None, other)
            if may_fight:
                deed = self._attack_deed(now, who, other) if is_seen else Deed(TRAVEL, cell=spot)
                return Intent("fight" if is_seen else "search", deed, other)
        wants = (
            self._intent_for(now, who, goal)
            for goal in self.mind(now, who).goals or ()
            if now.holds(goal.when)
        )
        return next(filter(None, wants), Intent("rest"))

    def _health(self, now: Now, who: int) -> int:
        """Returns the actor's health as a percentage."""
        if not (combat := self.plan.world.combat):
            return 100
        return 100 * int(now[f"stat.{combat.health}"][who]) // max(self.ceiling(now, who, combat.health), 1)

    def _attack_deed(self, now: Now, who: int, foe: int) -> Deed:
        """Picks the first ability usable from here, or an attack. A self-cast needs half health or less."""
        abilities, errands = self.plan.modules.get(Abilities.name), Errands.of(self.plan)
        for number in abilities.known(now, who) if isinstance(abilities, Abilities) else ():
            assert isinstance(abilities, Abilities)
            is_aimed = abilities.abilities[number][1].range
            deed = Deed("cast", foe if is_aimed else NONE, number)
            is_wanted = is_aimed or self._health(now, who) <= 50
            if (
                is_wanted
                and not errands.hindrance(now, who, deed)
                and errands.is_within_reach(now, who, deed)
            ):
                return deed
        return Deed("attack", foe)

    def _neighbours(self, now: Now, who: int) -> list[int]:
        cost = navigation_of(now).cost(Gates.of(self.plan).barriers(now, who))
        return [
            neighbor
            for neighbor in (now["cell"][who] + self.plan.cells.offsets[:4]).tolist()
            if cost[neighbor]
        ]

    def _away_from(self, now: Now, who: int, spot: int) -> int | None:
        steps = self.steps(now["cell"][who], spot)
        further = [
            neighbour for neighbour in self._neighbours(now, who) if self.steps(neighbour, spot) > steps
        ]
        is_near = steps < self.mind(now, who).sight
        return further[now.draw("flee", who, len(further))] if further and is_near else None

    def _intent_for(self, now: Now, who: int, goal: Goal) -> Intent | None:
        """Returns None if the actor can do nothing for the goal now."""
        here, zone_at = int(now["cell"][who]), self.plan.zone_at
        if goal.wants == "guard":
            return Intent("guard", Deed(TRAVEL, cell=int(now[_HOME][who])))
        if goal.wants == "wander":
            steps = [
                neighbour for neighbour in self._neighbours(now, who) if zone_at[neighbour] == zone_at[here]
            ]
            drawn = now.draw("wander", who, _WANDER_OUTCOMES)
            return Intent("wander", Deed(TRAVEL, cell=steps[drawn]) if drawn < len(steps) else None)
        if goal.wants == "go":
            deed = Deed(TRAVEL, zone=self.plan.numbers["zones"][goal.zone or ""])
            return None if Errands.of(self.plan).is_within_reach(now, who, deed) else Intent("go", deed)
        if goal.wants == "hunt":
            return None
        around = self._in_sight(now, who, frozenset(Gates.of(self.plan).shut(now)))
        if goal.wants == "follow":
            around = around + self.entities_of(now, goal.thing or "")
        for other in (
            neighbor for neighbor in around if self.id_of(now, neighbor) == goal.thing and neighbor != who
        ):
            deed = Deed("take" if goal.wants == "fetch" else TRAVEL, other)
            if not Errands.of(self.plan).hindrance(now, who, deed):
                return Intent(goal.wants, deed, other)
        return None

    def _settle(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(_HOME)[request.who] = draft["cell"][request.who]
        yield request.event("settled")

    def _notice(self, draft: Draft, request: Act) -> Iterator[Event]:
        who, other = int(request.who[0]), request.args["other"]
        is_new = draft[NOTICED][who] != to_reference(draft, other)
        draft.write(NOTICED)[who], draft.write(NOTICED_AT)[who] = (
            to_reference(draft, other),
            draft["cell"][other],
        )
        draft.write(FORGETS)[who] = draft.tick + self.mind(draft, who).memory * self.plan.minute
        if is_new:
            yield request.event("noticed")

    def _forget(self, draft: Draft, request: Act) -> Iterator[Event]:
        for name in (NOTICED, NOTICED_AT, FORGETS):
            draft.write(name)[request.who] = 0
        yield request.event("forgot")

    def _panic(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(_FLEEING)[request.who] = request.args["is_fleeing"]
        if request.args["is_fleeing"]:
            yield request.event("fled")
