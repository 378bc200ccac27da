"""A world's playtest. The world runs in a worker, which takes orders and answers with frames."""

import time
from collections import deque
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from storyproof.base.errors import StoryproofError
from storyproof.base.wording import counted
from storyproof.kinds.world.edits.scripts import script_place
from storyproof.kinds.world.ground import Tile
from storyproof.kinds.world.kernel.params import Refused
from storyproof.kinds.world.messages import MESSAGES
from storyproof.kinds.world.notices import refusal_text
from storyproof.kinds.world.playtest.frames import Frame, Order
from storyproof.kinds.world.schema import is_adventure
from storyproof.kinds.world.tasks import run_world
from storyproof.model.content import STRINGS, Content
from storyproof.model.envelope import RESKINS
from storyproof.packs.stack import apply_packs
from storyproof.play.suite import PlaytestResult
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import Playthrough
from storyproof.runtime.tester_script import Script, steps_in
from storyproof.validation.validator import errors_in
from storyproof_studio.document.background_worker import BackgroundWorker
from storyproof_studio.document.live_checks import Checker
from storyproof_studio.document.playtest_session import PlaytestSession

TICKS_A_SECOND = 5
# A speed of None is as fast as possible.
SPEEDS = (1, 2, 4, 16, 64, None)
_FRAME_MS = 16
_AS_MANY_AS_FIT = 100_000


class WorldSession(PlaytestSession):
    """The worker has one order at a time. A restart drops that order, so no frame of an old run is shown."""

    frame_changed = Signal()
    # The Place of a script to open in its editor.
    script_requested = Signal(object)
    # A sentence on why a command was refused.
    refused = Signal(str)

    def __init__(self, checker: Checker, parent: QObject) -> None:
        super().__init__(checker, parent)
        self.frame: Frame | None = None
        # The previous frame and the timing of frames let the map move people smoothly.
        self.previous: Frame | None = None
        self.frame_time, self.interval = 0.0, 1.0
        self.is_wanted = self.is_running = self.is_outdated = self.shows_heat = False
        self.speed: int | None = SPEEDS[0]
        self.refusal = ""
        self.hides_unseen = False
        # The handle of the entity that was clicked, and the blueprint that the tester is about to build.
        self.watched: int | None = None
        self.building: str | None = None
        # The tile of a farm that was clicked.
        self.tile: Tile | None = None
        # The script that this run began with, and whether the tester's later commands are recorded as steps.
        self.script: Script | None = None
        self.records = False
        self._beginning: Order | None = None
        self._orders: deque[Order] = deque()
        self.played_on, self._owed, self._paced_at = checker.content, 0.0, 0.0
        self._background: BackgroundWorker | None = None
        self._pace = QTimer(self, interval=_FRAME_MS)
        self._pace.timeout.connect(self._send)
        checker.changed.connect(self._catch_up)

    @property
    def is_busy(self) -> bool:
        return bool(self._orders or (self._background and self._background.is_busy))

    @property
    def is_behind(self) -> bool:
        """Whether orders are piling up, as they do under a key that is held down."""
        return len(self._orders) > 1

    @property
    def is_over(self) -> bool:
        return bool(self.frame and self.frame.outcome)

    @property
    def is_adventure(self) -> bool:
        """In an adventure, time passes only with the player's moves."""
        return is_adventure(self.content if self.frame else self._checker.content)

    @property
    def is_scripted(self) -> bool:
        """Whether a script is playing, or about to."""
        if self.frame:
            return self.frame.script is not None and self.frame.script.status == "running"
        return self.script is not None and not self.failure

    def stop_script(self) -> None:
        """The world stays as the script has left it."""
        if self.is_scripted and self.frame:
            self.set_running(False)
            self._order(Order(stops_script=True))
        elif self.is_scripted:
            self.stop()

    def start(self, running: bool = True, at: str | None = None) -> None:
        self.load(Playthrough(self.seed, (), start_at=at, packs=self._reskins()), running=running)

    def restart(self, running: bool = True) -> None:
        """Starts again from where this run began."""
        playthrough = self.frame and self.frame.playthrough
        self.start(running, playthrough.start_at if playthrough else None)

    def load(
        self,
        playthrough: Playthrough,
        remark: str = "",
        tick: int | None = None,
        running: bool = False,
        draft: Content | None = None,
        pack_id: str = "",
    ) -> None:
        """Plays up to `tick`, or to the end of the playthrough."""
        self.stop()
        self.packs = (pack_id,) if pack_id else self.packs
        self.packs = self.packs if self._reskins() == playthrough.packs else playthrough.packs
        self.seed, self.remark, self.is_wanted, self.is_running = playthrough.seed, remark, True, running
        self.draft, self.script = draft, playthrough.script
        self._beginning = Order(restart=playthrough, go_to=tick)
        self.began.emit()
        self._catch_up()

    def show_line(self, route: Playthrough, line: str, advice: str, pack_id: str) -> None:
        self.load(route, f"A real route to {line}.{advice}", pack_id=pack_id)

    def describe(self, playthrough: Playthrough) -> str:
        if playthrough.script:
            return f"A script of {counted(len(list(steps_in(playthrough.script))), 'step')}"
        return counted(sum(action.id != "advance" for action in playthrough.actions), "command")

    def open_result(self, playthrough: Playthrough, result: PlaytestResult, remark: str) -> None:
        if not playthrough.script:
            self.load(playthrough, remark, result.tick)
            return
        self.script_requested.emit(script_place(result.file, result.number))
        if result.difference and result.tick is not None:
            # One more tick reaches the step that fails.
            self.load(playthrough, remark, result.tick + (result.now is None))

    def stop(self) -> None:
        if self._background:
            self._background.drop()
        self._orders.clear()
        self._pace.stop()
        self.frame = self.previous = self._beginning = self.watched = self.building = self.draft = None
        self.tile = self.script = None
        self.is_wanted = self.is_running = self.is_outdated = self.records = False
        self.failure = self.remark = self.refusal = ""
        self.changed.emit()
        self.frame_changed.emit()

    def close(self) -> None:
        self._pace.stop()
        if self._background:
            self._background.close()

    def set_running(self, is_running: bool) -> None:
        has_clock = self.is_scripted or not self.is_adventure
        self.is_running = is_running and not self.is_over and has_clock
        self._owed, self._paced_at = 1, time.monotonic()
        self.changed.emit()

    def set_speed(self, speed: int | None) -> None:
        self.speed = speed
        self.set_running(True)

    def step(self) -> None:
        self.set_running(False)
        self._order(Order(ticks=1))

    def scrub(self, tick: int) -> None:
        """Goes to a tick. Of several requests in a row, only the last is carried out."""
        self.set_running(False)
        if self._orders and self._orders[-1].go_to is not None:
            self._orders.pop()
        self._order(Order(go_to=tick))

    def command(self, name: str, **params: Any) -> None:
        self._order(Order(command=Action(name, params)))

    def watch(self, handle: int | None, tile: Tile | None = None) -> None:
        self.watched, self.tile = handle, tile
        self._order(Order())
        self.changed.emit()

    def hold(self, blueprint: str | None) -> None:
        self.building = blueprint
        self.changed.emit()

    def show_heat(self, is_shown: bool) -> None:
        self.shows_heat = is_shown
        self._order(Order())

    def hide_unseen(self, is_hidden: bool) -> None:
        self.hides_unseen = is_hidden
        self.changed.emit()

    def switch_pack(self, pack_id: str) -> None:
        """The run continues unless the pack changes records, which makes it a different game."""
        reskins, self.packs = self._reskins(), (pack_id,) if pack_id else ()
        if self._reskins() != reskins or not self.frame:
            self.restart(self.is_running)
        else:
            self._reword()

    def mechanics_changed(self) -> None:
        if self.frame and not self.is_outdated:
            self.is_outdated = True
            self.changed.emit()

    def _reskins(self) -> tuple[str, ...]:
        try:
            return tuple(apply_packs(self._checker.content, self.packs)[RESKINS])
        except StoryproofError:
            self.packs = ()
            return ()

    def _reword(self) -> None:
        self._reskins()
        strings = {**self.content[STRINGS], **apply_packs(self._checker.content, self.packs)[STRINGS]}
        own = {
            key: text
            for key, text in strings.items()
            if self.packs or key not in MESSAGES or key in self._checker.content[STRINGS]
        }
        self.content = Content({**self.content.tables, STRINGS.name: own})
        self.changed.emit()

    def _catch_up(self) -> None:
        checker = self._checker
        if self.frame and checker.is_current:
            self._reword()
        if self._beginning is None or not checker.is_current:
            return
        errors = [*errors_in(checker.findings), *filter(None, map(checker.packs.obstacles.get, self.packs))]
        errors = [] if self.draft else errors
        self.failure = (
            f"There is an error to mend first. {errors[0].where}: {errors[0].message}" if errors else ""
        )
        if not errors:
            try:
                self.content = self.played_on = apply_packs(self.draft or checker.content, self.packs)
            except StoryproofError as error:
                self.failure = str(error)
            else:
                self._orders.append(self._beginning)
                self._beginning = None
                self._pace.start()
        self.changed.emit()

    def _order(self, order: Order) -> None:
        if self.frame:
            self._orders.append(order)
            self._send()

    def _due(self) -> Order | None:
        if not (self.is_running and self.frame):
            return None
        if self.speed is None:
            return Order(ticks=_AS_MANY_AS_FIT)
        now, rate = time.monotonic(), self.speed * TICKS_A_SECOND
        # Ticks that a slow machine missed are dropped, so that the world never races to catch up.
        self._owed, self._paced_at = min(self._owed + (now - self._paced_at) * rate, 1 + rate / 10), now
        ticks, self._owed = int(self._owed), self._owed % 1
        return Order(ticks=ticks) if ticks else None

    def _send(self) -> None:
        if self._background is None:
            self._background = BackgroundWorker(self)
            self._background.done.connect(self._receive)
        if not self._background.is_busy and (
            order := self._orders.popleft() if self._orders else self._due()
        ):
            order, content = (
                replace(
                    order,
                    watched=self.watched,
                    wants_heat=self.shows_heat,
                    tile=self.tile,
                    records=self.records,
                ),
                self.played_on,
            )
            self._background.request(
                lambda worker, _, is_dropped: worker.call(content, run_world(order), should_stop=is_dropped)
            )

    def _receive(self, answer: Frame | Exception) -> None:
        if isinstance(answer, Exception):
            self.stop()
            self.is_wanted, self.failure = True, str(answer)
            self.changed.emit()
            return
        was_scripted, was_over = self.is_scripted, self.is_over
        last, self.frame = self.frame, answer
        if last is None or last.tick != answer.tick:
            ticks = answer.tick - last.tick if last else 0
            self.previous, self.frame_time = last if ticks > 0 else None, time.monotonic()
            self.interval = (
                min(ticks / (self.speed * TICKS_A_SECOND), 0.3) if self.speed and ticks > 0 else 0.03
            )
        self.refusal = (
            refusal_text(self.content, Refused(answer.refusal, answer.refusal_key)) if answer.refusal else ""
        )
        if self.refusal:
            self.refused.emit(self.refusal)
        if was_scripted and not self.is_scripted:
            self.set_running(False)
        elif last is None or self.is_over != was_over or (self.is_over and self.is_running):
            self.set_running(self.is_running)
        self.frame_changed.emit()
        self._send()
