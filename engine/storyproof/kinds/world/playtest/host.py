"""Keeps a run in a worker, carries out a view's orders and describes the result."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from storyproof.base.errors import StoryproofError
from storyproof.kinds.world.ground import Tile
from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.state import POINT, Event, WorldState, handles, slot_of
from storyproof.kinds.world.modules import buildings
from storyproof.kinds.world.modules.utility import INSIDE, PHASE, QUEUEING, TARGET
from storyproof.kinds.world.modules.zones import CLOSED, OUT_OF_HOURS
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.playtest.adventure_status import lying_about, sheet_of
from storyproof.kinds.world.playtest.building_status import hitch_of
from storyproof.kinds.world.playtest.farm_status import farm_of
from storyproof.kinds.world.playtest.frames import Frame, Order, People, Signal, Site
from storyproof.kinds.world.playtest.person_status import GuestWatcher, placement_of
from storyproof.kinds.world.playtest.run import WorldRun
from storyproof.kinds.world.playtest.scripts.live_script import ScriptedRun
from storyproof.kinds.world.playtest.scripts.recorder import Recorder
from storyproof.model.content import Content
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import Playthrough

_MOST_SIGNALS = 60
_CHARTED = ("money", "guests", "visitors", "satisfaction", "harvest", "temperature")


class Host:
    def __init__(self, pulse: Callable[[], None]) -> None:
        self._pulse = pulse
        self._run: WorldRun | None = None
        self._watcher = GuestWatcher()
        self._scripted: ScriptedRun | None = None
        self._recorder: Recorder | None = None
        self._begun_as: Playthrough | None = None

    @property
    def run(self) -> WorldRun:
        if self._run is None:
            raise StoryproofError("The run was lost. Start it again.")
        return self._run

    def carry_out(self, content: Content, order: Order) -> Frame:
        """The content must pass Tier 1. It is read only on a restart."""
        if order.restart:
            self._run, self._watcher = (
                WorldRun(content, order.restart.seed, order.restart.start_at),
                GuestWatcher(),
            )
            self._run.go_to(self._run.follow(order.restart), self._pulse)
            self._scripted = ScriptedRun(self._run, order.restart.script) if order.restart.script else None
            self._begun_as, self._recorder = replace(order.restart, expect=None), None
        run, signals, scripted = self.run, list[Signal](), self._scripted
        if scripted and order.restart and order.go_to is not None:
            scripted.go_to(order.go_to, self._pulse)
        if scripted and order.stops_script:
            scripted.stop()
        self._keep_recorder(order)
        if order.go_to is not None:
            run.go_to(
                min(max(order.go_to, self._recorder.since if self._recorder else 0), run.newest), self._pulse
            )
        refusal, walked = self._command(order.command) if order.command else (None, ())
        signals += _signals(run, run.state) if order.command and not refusal else ()
        deadline = time.monotonic() + order.seconds
        step = scripted.step if scripted and scripted.is_running else run.step
        for _ in range(order.ticks):
            before = run.state
            if not step():
                break
            self._watcher.note(run, before, order.watched)
            signals += _signals(run, run.state) if len(signals) < _MOST_SIGNALS else ()
            if time.monotonic() > deadline:
                break
        self._keep_recorder(order)
        return self._picture(order, tuple(signals[:_MOST_SIGNALS]), refusal, walked)

    def _keep_recorder(self, order: Order) -> None:
        if not order.records:
            self._recorder = None
        elif not self._recorder and (not self._scripted or self._scripted.standing.status == "passed"):
            self._recorder = Recorder(self.run)

    def _command(self, action: Action) -> tuple[str | None, tuple[Tile, ...]]:
        """Carries it out to its end. Gives its refusal, and the tiles that a player went over."""
        run, player = self.run, getattr(self.run.plan.modules.get("adventure"), "player", None)
        if self._scripted:
            self._scripted.stop()
        run.finish()
        before = run.state
        if refusal := run.command(action):
            return refusal, ()
        cells, events = [], list[Event]()
        while True:
            cells += [] if player is None else [int(run.state.arrays["cell"][player])]
            events += run.state.events if self._recorder else ()
            if not (run.rules.is_busy(run.state) and run.step()):
                break
            self._pulse()
        if self._recorder:
            self._recorder.note(before, action, events)
        return None, tuple(map(run.plan.cells.tile, cells))

    def _picture(
        self, order: Order, signals: tuple[Signal, ...], refusal: str | None, walked: tuple[Tile, ...]
    ) -> Frame:
        run = self.run
        plan, state, now = run.plan, run.state, Now.of(run.plan, run.state)
        walks = plan.per_blueprint(lambda blueprint: blueprint.walks, bool)
        people, samples = now.living(walks), run.samples
        x, y = plan.cells.tile(now["cell"][people])

        def those(table: str, field: str) -> list[str]:
            return [key for key in plan.ids[table] if field in plan.readers and now.read(f"{field}.{key}")]

        def zones(array: str) -> frozenset[str]:
            return frozenset(
                key
                for key, is_so in zip(plan.ids["zones"], state.arrays.get(array, ()), strict=False)
                if is_so
            )

        guests = people[_column(now, PHASE)[people] > 0]
        crowds = np.bincount(plan.zone_at[now["cell"][guests]], minlength=len(plan.ids["zones"]))
        slot = None if order.watched is None else slot_of(state.arrays, order.watched)
        return Frame(
            state.tick,
            run.newest,
            run.seed,
            state.hash,
            state.outcome,
            run.rules.figures(state),
            People(
                handles(state.arrays, people), x, y, now["blueprint"][people], _column(now, PHASE)[people]
            ),
            tuple(_sites(now, lying_about(now, now.living(~walks)))),
            state.log,
            {
                name: np.array([sample[name] for sample in samples.values()])
                for name in ("tick", *_CHARTED)
                if name in samples[0]
            },
            frozenset(those("objectives", "done")),
            tuple(those("incidents", "during")),
            zones(CLOSED),
            zones(OUT_OF_HOURS),
            dict(zip(plan.ids["zones"][1:], crowds[1:].tolist(), strict=True)),
            signals,
            self._watcher.describe(run, slot) if slot is not None and walks[now["blueprint"][slot]] else None,
            plan.cells.as_grid(run.heat) if order.wants_heat else None,
            refusal,
            # A script may give a command at every tick, which is too much to send with each picture.
            self._begun_as if self._scripted and self._scripted.is_running else run.as_playthrough(),
            run.refused.args[1] if refusal and run.refused and run.refused.args[1:] else None,
            sheet_of(run, walked, order.watched),
            farm_of(now, order.tile),
            self._scripted.standing if self._scripted else None,
            self._recorder.steps() if self._recorder else None,
        )


def _column(now: Now, name: str) -> Ints:
    """Gives zeros if the column's module is not in use."""
    return now.arrays.get(name, np.zeros(len(now["life"]), np.int32))


def _sites(now: Now, slots: Ints) -> Iterator[Site]:
    plan, phases, targets = now.plan, _column(now, PHASE), _column(now, TARGET)
    inside, queue = (
        np.bincount(targets[phases == phase], minlength=len(phases)) for phase in (INSIDE, QUEUEING)
    )
    price, closed, room, dirt, served = (
        _column(now, name)
        for name in (buildings.PRICE, buildings.CLOSED, buildings.ROOM, buildings.DIRT, buildings.SERVED)
    )
    columns = now["blueprint"], now["turns"], price, closed, room, inside, queue, dirt // POINT, served
    rows = np.array(
        [
            handles(now.arrays, slots),
            *plan.cells.tile(now["cell"][slots]),
            *(column[slots] for column in columns),
        ]
    )
    for slot, row in zip(slots.tolist(), rows.T.tolist(), strict=True):
        handle, x, y, blueprint, turns, asked, is_closed, *rest = row
        site = Site(
            handle,
            plan.ids["blueprints"][blueprint],
            x,
            y,
            turns,
            placement_of(plan, handle),
            asked,
            bool(is_closed),
            *rest,
        )
        yield site if site.room or is_closed else site._replace(hitch=hitch_of(now, slot))


def _signals(run: WorldRun, state: WorldState) -> Iterator[Signal]:
    for event in state.events:
        if event.kind in ("paid", "gave_up", "built"):
            x, y = run.plan.cells.tile(state.arrays["cell"][event.who])
            amounts = event.args["amount"].tolist() if event.kind == "paid" else [0] * len(x)
            yield from (
                Signal(event.kind, *tile) for tile in zip(x.tolist(), y.tolist(), amounts, strict=True)
            )
