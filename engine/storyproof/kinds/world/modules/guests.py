"""Guests: they arrive, feel needs, choose, queue, lose patience and leave."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.basics import PER_BEAT
from storyproof.kinds.world.kernel.module import Module, ranks, zeros
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import POINT, Event
from storyproof.kinds.world.modules.arrivals import Arrivals
from storyproof.kinds.world.modules.buildings import DIRT, FILTHY, PRICE, ROOM
from storyproof.kinds.world.modules.economy import purse_of
from storyproof.kinds.world.modules.terrain import GOAL, Walking
from storyproof.kinds.world.modules.utility import (
    IDLE,
    INSIDE,
    LEAVING,
    PHASE,
    QUEUEING,
    SHUNNED,
    TARGET,
    WALKING,
    Utility,
)
from storyproof.kinds.world.paths import FAR, Ints
from storyproof.kinds.world.schema import STATS

# The ticks at which a guest's phase times out, the guest joined a queue, and the guest's stay ends.
DUE, SINCE, LEAVES = "guests.due", "guests.since", "guests.leaves"
_TOTALS = "guests:totals"
_ARRIVED, _GAVE_UP, _REPUTATION = range(3)
_DESPERATE = 90 * POINT
_THINKING_MINUTES = 10
_GIVE_UP_PENALTY = 5 * POINT
# A visit raises the mood by one point for this many points of need that it meets.
_NEED_PER_MOOD = 5
# The reputation is a moving average of the moods of about this many departing guests.
_WINDOW = 30


class Guests(Module):
    name, title, purpose = "guests", "Guests", "They arrive, choose by their needs, queue, pay and leave."
    needs, settings, reads = ("buildings",), "guests", ("guest", "spawn", "exit")
    readings: ClassVar = {
        "guests": Reading("How many are here"),
        "visitors": Reading("How many have come in all"),
        "gave_up": Reading("Times that one gave up on a queue or a walk"),
        "satisfaction": Reading("The average mood of those here; with none, the reputation"),
        "reputation": Reading("The mood of those who left lately"),
    }

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        assert plan.world.guests
        self._purse = purse_of(plan)
        self._rules, self._mood = plan.world.guests, f"stat.{plan.world.guests.mood}"
        self.utility, self._arrivals = Utility(plan), Arrivals(plan)
        self.is_guest = plan.per_blueprint(lambda blueprint: blueprint.guest is not None, bool)
        self._is_exit = plan.per_blueprint(lambda blueprint: blueprint.exit, bool)
        self._patience = (
            plan.per_blueprint(lambda blueprint: blueprint.guest and blueprint.guest.patience) * plan.minute
        )
        self._rises = {name: _rises(plan, name) for name in plan.ids["needs"]}
        self._gifts = [
            (number, blueprint.building.gives)
            for number, blueprint in enumerate(plan.blueprints)
            if blueprint.building and blueprint.building.gives
        ]
        self.columns = {
            PHASE: np.int8,
            TARGET: np.int32,
            SHUNNED: np.int32,
            DUE: np.int64,
            SINCE: np.int64,
            LEAVES: np.int64,
        }
        self.state = {
            _TOTALS: np.array([0, 0, plan.content[STATS][self._rules.mood].initial * POINT], np.int64)
        }
        self.verbs = {
            "arrive": self._arrive,
            "settle_in": self._settle_in,
            "rest": self._rest,
            "set_out": self._set_out,
            "queue": self._queue,
            "enter": self._enter,
            "end_visit": self._end_visit,
            "give_up": self._give_up,
            "depart": self._depart,
        }
        self.listeners = {
            "spawned": self._on_spawned,
            "reached": self._on_reached,
            "lost_way": self._on_lost,
            "removed": self._on_removed,
            "resting": self._on_resting,
            "set_out": self._on_set_out,
            "visit_ended": self._on_visit_ended,
            "gave_up": self._on_gave_up,
            "departed": lambda _, event: [act("remove", event.who)],
        }
        self.systems = (self._each_minute,)

    def read(self, now: Now, field: str, key: str) -> int:
        totals, here = now[_TOTALS], now[PHASE] > 0
        if field == "guests":
            return int(np.count_nonzero(here))
        if field == "satisfaction" and here.any():
            return int(now[self._mood][here].sum(dtype=np.int64)) // int(np.count_nonzero(here)) // POINT
        if field in ("visitors", "gave_up"):
            return int(totals[_ARRIVED if field == "visitors" else _GAVE_UP])
        return int(totals[_REPUTATION]) // POINT

    def stuck(self, now: Now) -> Ints:
        """Returns the guests who have been leaving for far longer than the walk should take."""
        return np.flatnonzero((now[PHASE] == LEAVING) & (now[SINCE] < now.tick - 120 * self.plan.minute))

    # Systems

    def _each_minute(self, now: Now) -> Iterator[Act]:
        """Guests act once a minute. Only their walking happens at every tick."""
        if now.is_new_minute:
            for system in (self._admit_arrivals, self._raise_needs, self._admit_queues, self._act_when_due):
                yield from system(now)

    def _admit_arrivals(self, now: Now) -> Iterator[Act]:
        low, high = self.plan.stat_ranges[self._rules.mood]
        liking = 200 * (int(now[_TOTALS][_REPUTATION]) - low) // max(high - low, 1) - 100
        appeal = now.formula("arrivals", 100 + liking * self._rules.word_of_mouth // 100)
        return self._arrivals.due(now, appeal, self._rules.most - int(np.count_nonzero(now[PHASE])))

    def _raise_needs(self, now: Now) -> Iterator[Act]:
        if now.is_beat and len(guests := now[PHASE].nonzero()[0]):
            kinds, misery = now["blueprint"][guests], zeros(len(guests))
            for name, need in self.utility.needs:
                yield act("adjust", guests, stat=name, by=self._rises[name][kinds])
                misery += (now[f"stat.{name}"][guests] >= _DESPERATE) * need.misery
            yield act("adjust", guests, stat=self._rules.mood, by=-misery * PER_BEAT)

    def _admit_queues(self, now: Now) -> Iterator[Act]:
        if len(queue := ((now[PHASE] == QUEUEING) & (now[DUE] > now.tick)).nonzero()[0]):
            # A guest who cannot afford a new price is skipped, and so does not block the queue.
            queue = queue[now[self._purse][queue] >= now[PRICE][now[TARGET][queue]]]
            queue = queue[now[SINCE][queue].argsort(kind="stable")]
            wanted = now[TARGET][queue]
            stays = (now[PHASE] == INSIDE) & (now[DUE] > now.tick)
            inside = np.bincount(now[TARGET][stays], minlength=len(stays))
            gets_in = ranks(wanted) < (now[ROOM] - inside)[wanted]
            yield act("enter", queue[gets_in], price=now[PRICE][wanted[gets_in]])

    def _act_when_due(self, now: Now) -> Iterator[Act]:
        if not len(due := ((now[DUE] <= now.tick) & (now[PHASE] > 0)).nonzero()[0]):
            return
        phases = now[PHASE][due]
        done = due[phases == INSIDE]
        yield act("end_visit", done, building=now[TARGET][done])
        yield act("give_up", due[(phases == QUEUEING) | (phases == WALKING)])
        idle = due[phases == IDLE]
        is_closing = self._rules.leave_when is not None and now.holds(self._rules.leave_when)
        leaves = (
            (now[LEAVES][idle] <= now.tick)
            | (now[self._mood][idle] < self._rules.leave_below * POINT)
            | is_closing
        )
        if len(staying := idle[~leaves]):
            targets, ticks = self.utility.best(now, staying)
            goes = targets >= 0
            yield act("set_out", staying[goes], phase=WALKING, target=targets[goes], ticks=ticks[goes])
            yield act("rest", staying[~goes], ticks=_THINKING_MINUTES * self.plan.minute, forgives=True)
        lost = due[(phases == LEAVING) & (now[GOAL][due] == 0)]
        if len(leaving := np.concatenate([idle[leaves], lost])):
            yield self._way_out(now, leaving)

    def _way_out(self, now: Now, who: Ints) -> Act:
        exits = Walking.of(self.plan).layout(now).sites_of(self._is_exit)
        if not len(exits):
            return act("set_out", who, phase=LEAVING, target=np.full(len(who), -1), ticks=zeros(len(who)))
        ticks = Walking.of(self.plan).distances(now, who, exits, even_if_barred=True)
        nearest = ticks.min(axis=1)
        targets = np.where(nearest < FAR, exits[ticks.argmin(axis=1)], -1)
        return act("set_out", who, phase=LEAVING, target=targets, ticks=nearest * (nearest < FAR))

    # Verbs

    def _arrive(self, draft: Draft, request: Act) -> Iterator[Event]:
        slots = draft.spawn(request.args["blueprint"], request.args["cell"])
        self._arrivals.vary(draft, slots)
        yield Event("spawned", slots, {})

    def _settle_in(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(LEAVES)[request.who] = draft.tick + self._arrivals.stay(draft, request.who)
        draft.write(_TOTALS)[_ARRIVED] += len(request.who)
        yield from self._rest(draft, act("rest", request.who, ticks=1))

    def _begin(self, draft: Draft, who: Ints, phase: int, ticks: Any) -> None:
        draft.write(PHASE)[who] = phase
        draft.write(DUE)[who] = draft.tick + ticks

    def _rest(self, draft: Draft, request: Act) -> Iterator[Event]:
        self._begin(draft, request.who, IDLE, request.args["ticks"])
        if request.args.get("forgives"):
            draft.write(SHUNNED)[request.who] = 0
        yield request.event("resting")

    def _set_out(self, draft: Draft, request: Act) -> Iterator[Event]:
        who, phase, ticks = request.who, request.args["phase"], request.args["ticks"]
        if phase == LEAVING:
            first = draft[PHASE][who] != LEAVING
            draft.write(SINCE)[who[first]] = draft.tick + 2 * ticks[first]
        self._begin(draft, who, phase, 2 * ticks + self._patience[draft["blueprint"][who]])
        draft.write(TARGET)[who] = np.maximum(request.args["target"], 0)
        yield request.event("set_out")

    def _queue(self, draft: Draft, request: Act) -> Iterator[Event]:
        self._begin(draft, request.who, QUEUEING, self._patience[draft["blueprint"][request.who]])
        draft.write(SINCE)[request.who] = draft.tick
        yield request.event("queued")

    def _enter(self, draft: Draft, request: Act) -> Iterator[Event]:
        kinds = draft["blueprint"][draft[TARGET][request.who]]
        self._begin(draft, request.who, INSIDE, self.utility.minutes[kinds] * self.plan.minute)
        yield request.event("entered")

    def _end_visit(self, draft: Draft, request: Act) -> Iterator[Event]:
        yield request.event("visit_ended")
        yield from self._rest(draft, act("rest", request.who, ticks=1))

    def _give_up(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(SHUNNED)[request.who] = draft[TARGET][request.who] + 1
        draft.write(_TOTALS)[_GAVE_UP] += len(request.who)
        yield request.event("gave_up")
        yield from self._rest(draft, act("rest", request.who, ticks=1))

    def _depart(self, draft: Draft, request: Act) -> Iterator[Event]:
        totals, count = draft.write(_TOTALS), len(request.who)
        moods = int(draft[self._mood][request.who].sum(dtype=np.int64))
        totals[_REPUTATION] = (int(totals[_REPUTATION]) * _WINDOW + moods) // (_WINDOW + count)
        draft.write(PHASE)[request.who] = 0
        yield request.event("departed")

    # Listeners

    def _on_spawned(self, now: Now, event: Event) -> Iterator[Act]:
        yield act("settle_in", event.who[self.is_guest[now["blueprint"][event.who]]])

    def _on_resting(self, now: Now, event: Event) -> Iterator[Act]:
        yield act("head_for", event.who, goal=0, roams=1)

    def _on_set_out(self, now: Now, event: Event) -> Iterator[Act]:
        yield act("head_for", event.who, goal=event.args["target"] + 1)

    def _on_reached(self, now: Now, event: Event) -> Iterator[Act]:
        phases = now[PHASE][event.who]
        yield act("queue", event.who[phases == WALKING])
        yield act("depart", event.who[phases == LEAVING])

    def _on_lost(self, now: Now, event: Event) -> Iterator[Act]:
        yield act("give_up", event.who[now[PHASE][event.who] == WALKING])

    def _on_removed(self, now: Now, event: Event) -> Iterator[Act]:
        if not self.is_guest[now["blueprint"][event.who]].all():
            yield act("rest", ((now[PHASE] > IDLE) & np.isin(now[TARGET], event.who)).nonzero()[0], ticks=1)

    def _on_gave_up(self, now: Now, event: Event) -> Iterator[Act]:
        yield act("adjust", event.who, stat=self._rules.mood, by=-_GIVE_UP_PENALTY)

    def _on_visit_ended(self, now: Now, event: Event) -> Iterator[Act]:
        who, buildings = event.who, event.args["building"]
        kinds, met = now["blueprint"][buildings], zeros(len(who))
        for name, amounts in self.utility.meets.items():
            if (taken := amounts[kinds]).any():
                met += np.minimum(now[f"stat.{name}"][who], np.maximum(taken, 0))
                yield act("adjust", who, stat=name, by=-taken)
        yield act(
            "adjust",
            who,
            stat=self._rules.mood,
            by=met * (FILTHY - now[DIRT][buildings]) // (FILTHY * _NEED_PER_MOOD),
        )
        for number, status in self._gifts:
            yield act("afflict", who[kinds == number], status=status)


def _rises(plan: Plan, need: str) -> Ints:
    return (
        plan.per_blueprint(lambda blueprint: blueprint.guest and (blueprint.guest.needs or {}).get(need))
        * PER_BEAT
    )
