"""Non-players: what they notice, and the deeds that they choose."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

import numpy as np

from storyproof.kinds.world.adventure.schema import Goal, Mind
from storyproof.kinds.world.kernel.module import Act, Reading, act
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import ALIVE, Event
from storyproof.kinds.world.kernel.tick import Draft, Now
from storyproof.kinds.world.modules.adventure.abilities import Abilities
from storyproof.kinds.world.modules.adventure.deeds import (
    HOLDER,
    NONE,
    TRAVEL,
    AdventureModule,
    Deed,
    kept,
    one,
    recalled,
)
from storyproof.kinds.world.modules.adventure.errands import UNTIL, errands_of
from storyproof.kinds.world.modules.adventure.gates import gates_of
from storyproof.kinds.world.modules.adventure.places import places_of

# Whom it has in mind, where they were last seen, and the tick at which it forgets.
NOTICED, NOTICED_AT, FORGETS = "minds.noticed", "minds.noticed_at", "minds.forgets"
_HOME, _FLEEING = "minds.home", "minds.fleeing"
# One who wanders picks among so many, of which four are steps.
_WANDER = 10


class Want(NamedTuple):
    """`name` is a goal's word, or "flee", "fight", "search" or "rest". `about` is a slot."""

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
        self._thinks = plan.per_blueprint(lambda each: bool(each.mind and each.actor), bool)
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
        self.reviews = (self._look_out,)

    def read(self, now: Now, field: str, key: str) -> int:
        return int((now[NOTICED][self.those(now, key)] == kept(now, self.player)).sum())

    def mind(self, now: Now, who: int) -> Mind:
        return self.blueprint(now, who).mind or Mind()

    def _thinkers(self, now: Now) -> list[int]:
        return [each for each in now.living(self._thinks).tolist() if each != self.player]

    def _is_foe(self, now: Now, is_foe: bool, who: int, other: int) -> bool:
        if is_foe or not (mind := self.blueprint(now, who).mind):
            return is_foe
        hunts = (each for each in mind.goals or () if each.wants == "hunt")
        return (mind.hostile and other == self.player) or any(
            each.thing == self.id_of(now, other) and now.holds(each.when) for each in hunts
        )

    def _fears(self, now: Now, who: int, other: int) -> bool:
        fears = self.mind(now, who).fears
        return bool(fears) and any(
            self.id_of(now, each) in (fears or ()) for each in (other, *self.held(now, other))
        )

    def _in_sight(self, now: Now, who: int, shut: frozenset[int]) -> list[int]:
        """Nearest first."""
        here, cells = int(now["cell"][who]), now["cell"]
        seen = places_of(now).seen_from(here, self.mind(now, who).sight, shut)
        near = places_of(now).mask(list(seen))[cells] & (now["life"] == ALIVE) & (now[HOLDER] == 0)
        return sorted(
            set(near.nonzero()[0].tolist()) - {who}, key=lambda each: (self.steps(here, cells[each]), each)
        )

    def _urgency(self, now: Now, who: int, other: int) -> int:
        if self._fears(now, who, other):
            return 3
        is_actor = self.is_actor[now["blueprint"][other]]
        return 2 if is_actor and self.is_foe(now, who, other) else int(other == self.player)

    def _look_out(self, now: Now) -> Iterator[Act]:
        shut, stealth = frozenset(gates_of(self.plan).shut(now)), self.rules.stealth
        for who in self._thinkers(now):
            known, around = recalled(now, now[NOTICED][who]), self._in_sight(now, who, shut)
            urgency = {each: self._urgency(now, who, each) for each in around}
            best = max(around, key=lambda each: (urgency[each], each == known), default=NONE)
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
        errands = errands_of(self.plan)
        for who in self._thinkers(now):
            if now["cooldown"][who] or now[UNTIL][who]:
                continue
            want = self.want(now, who)
            if (want.name == "flee") != now[_FLEEING][who]:
                yield act("panic", one(who), is_fleeing=want.name == "flee")
            if (
                want.deed
                and not errands.hindrance(now, who, want.deed)
                and (step := errands.pursue(now, who, want.deed))
            ):
                yield step

    def want(self, now: Now, who: int) -> Want:
        other, spot = recalled(now, now[NOTICED][who]), int(now[NOTICED_AT][who])
        if other != NONE:
            is_foe, is_seen = self._urgency(now, who, other) > 1, now["cell"][other] == spot
            may_fight = "attack" in self.plan.verbs and self.is_foe(now, who, other)
            if self._fears(now, who, other) or (
                is_foe and self._health(now, who) < self.mind(now, who).flees_below
            ):
                if away := self._away_from(now, who, spot):
                    return Want("flee", Deed(TRAVEL, cell=away), other)
                is_cornered = may_fight and self.steps(now["cell"][who], now["cell"][other]) <= 1
                return Want("flee", Deed("attack", other) if is_cornered else None, other)
            if may_fight:
                deed = self._blow(now, who, other) if is_seen else Deed(TRAVEL, cell=spot)
                return Want("fight" if is_seen else "search", deed, other)
        wants = (
            self._pursuing(now, who, each) for each in self.mind(now, who).goals or () if now.holds(each.when)
        )
        return next(filter(None, wants), Want("rest"))

    def _health(self, now: Now, who: int) -> int:
        """In percent."""
        if not (combat := self.plan.world.combat):
            return 100
        return 100 * int(now[f"stat.{combat.health}"][who]) // max(self.ceiling(now, who, combat.health), 1)

    def _blow(self, now: Now, who: int, foe: int) -> Deed:
        """The first ability that it can use from here, or an attack. It sees to itself only when hurt."""
        abilities, errands = self.plan.modules.get(Abilities.name), errands_of(self.plan)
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
        cost = places_of(now).cost(gates_of(self.plan).bars(now, who))
        return [each for each in (now["cell"][who] + self.plan.cells.offsets[:4]).tolist() if cost[each]]

    def _away_from(self, now: Now, who: int, spot: int) -> int | None:
        steps = self.steps(now["cell"][who], spot)
        further = [each for each in self._neighbours(now, who) if self.steps(each, spot) > steps]
        is_near = steps < self.mind(now, who).sight
        return further[now.draw("flee", who, len(further))] if further and is_near else None

    def _pursuing(self, now: Now, who: int, goal: Goal) -> Want | None:
        """None if there is nothing to be done for it now."""
        here, zone_at = int(now["cell"][who]), self.plan.zone_at
        if goal.wants == "guard":
            return Want("guard", Deed(TRAVEL, cell=int(now[_HOME][who])))
        if goal.wants == "wander":
            steps = [each for each in self._neighbours(now, who) if zone_at[each] == zone_at[here]]
            drawn = now.draw("wander", who, _WANDER)
            return Want("wander", Deed(TRAVEL, cell=steps[drawn]) if drawn < len(steps) else None)
        if goal.wants == "go":
            deed = Deed(TRAVEL, zone=self.plan.numbers["zones"][goal.zone or ""])
            return None if errands_of(self.plan).is_within_reach(now, who, deed) else Want("go", deed)
        if goal.wants == "hunt":
            return None
        around = self._in_sight(now, who, frozenset(gates_of(self.plan).shut(now)))
        if goal.wants == "follow":
            around = around + self.those(now, goal.thing or "")
        for other in (each for each in around if self.id_of(now, each) == goal.thing and each != who):
            deed = Deed("take" if goal.wants == "fetch" else TRAVEL, other)
            if not errands_of(self.plan).hindrance(now, who, deed):
                return Want(goal.wants, deed, other)
        return None

    def _settle(self, draft: Draft, asked: Act) -> Iterator[Event]:
        draft.write(_HOME)[asked.who] = draft["cell"][asked.who]
        yield asked.happened("settled")

    def _notice(self, draft: Draft, asked: Act) -> Iterator[Event]:
        who, other = int(asked.who[0]), asked.args["other"]
        is_new = draft[NOTICED][who] != kept(draft, other)
        draft.write(NOTICED)[who], draft.write(NOTICED_AT)[who] = kept(draft, other), draft["cell"][other]
        draft.write(FORGETS)[who] = draft.tick + self.mind(draft, who).memory * self.plan.minute
        if is_new:
            yield asked.happened("noticed")

    def _forget(self, draft: Draft, asked: Act) -> Iterator[Event]:
        for name in (NOTICED, NOTICED_AT, FORGETS):
            draft.write(name)[asked.who] = 0
        yield asked.happened("forgot")

    def _panic(self, draft: Draft, asked: Act) -> Iterator[Event]:
        draft.write(_FLEEING)[asked.who] = asked.args["is_fleeing"]
        if asked.args["is_fleeing"]:
            yield asked.happened("fled")
