"""Answers about walking, worked out on a thread and laid over the map."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from storyproof.kinds.world.ground import Ground
from storyproof.kinds.world.paths import FAR, Ints
from storyproof.kinds.world.places import describe_place
from storyproof.kinds.world.schema import PLACEMENTS
from storyproof.kinds.world.survey import Survey, ZoneLink
from storyproof.model.content import Content
from storyproof_studio.kinds.world.map.terrain import tint

_BANDS = ("#fde725", "#7ad151", "#22a884", "#2a788e", "#414487", "#440154")
_REACHED, _CUT_OFF, _BLOCKED = "#d8ffe4", "#e0342f", "#14161c"
_NO_START = "Place a spawn, or select an object."
_THREAD = ThreadPoolExecutor(1, "overlays")


@dataclass(frozen=True, eq=False)
class OverlayData:
    title: str
    # A colour or an icon's name, and what it means.
    legend: tuple[tuple[str, str], ...] = ()
    wash: Ints | None = None
    links: tuple[ZoneLink, ...] = ()
    ticks: Ints | None = None


def _links(content: Content, survey: Survey, start: str | None) -> OverlayData:
    if not (links := tuple(survey.zone_links())):
        return OverlayData("No zone leads to another.")
    legend = ("minus-thick", "They meet"), ("dots-horizontal", "Across ground in no zone")
    return OverlayData("Which zone leads to which", legend, links=links)


def _walks(content: Content, survey: Survey, start: str | None) -> tuple[str, Ints] | None:
    if start in survey.shapes:
        return describe_place(content, PLACEMENTS.place(start)), survey.distances_from([start])
    if players := [
        key for key, blueprint in survey.blueprints.items() if blueprint.actor and blueprint.actor.player
    ]:
        return "the player", survey.distances_from(players)
    return ("the spawns", survey.distances_from(survey.spawns)) if survey.spawns else None


def _reach(content: Content, survey: Survey, start: str | None) -> OverlayData:
    if (walks := _walks(content, survey, start)) is None:
        return OverlayData(_NO_START)
    inks = np.array([tint(_BLOCKED, 0.62), tint(_CUT_OFF, 0.55), tint(_REACHED, 0.4)], np.uint32)
    legend = (_REACHED, "Can be walked to"), (_CUT_OFF, "Cut off"), (_BLOCKED, "Nobody can walk here")
    return OverlayData(
        f"On foot from {walks[0]}", legend, inks[(survey.cost > 0).astype(int) + (walks[1] < FAR)]
    )


def _distance(content: Content, survey: Survey, start: str | None) -> OverlayData:
    if (walks := _walks(content, survey, start)) is None:
        return OverlayData(_NO_START)
    origin, ticks = walks
    furthest = int(ticks.max(initial=0, where=ticks < FAR))
    width = next(
        factor * ten
        for ten in (1, 10, 100, 1000, 10_000)
        for factor in (1, 2, 3, 5)
        if factor * ten * len(_BANDS) > furthest
    )
    bands = _BANDS[: furthest // width + 1]
    inks = np.array([*(tint(band, 0.88) for band in bands), tint(_BLOCKED, 0.8)], np.uint32)
    legend = [(color, f"Under {(number + 1) * width:,}") for number, color in enumerate(bands)]
    wash = inks[np.where(ticks < FAR, ticks // width, len(bands))]
    return OverlayData(
        f"Ticks on foot from {origin}", (*legend, (_BLOCKED, "No way there")), wash, ticks=ticks
    )


class Question(NamedTuple):
    title: str
    key: str
    icon: str
    answer: Callable[[Content, Survey, str | None], OverlayData]


QUESTIONS = {
    "links": Question("Which zone leads to which", "Z", "graph-outline", _links),
    "reach": Question("Where one can walk", "W", "walk", _reach),
    "distance": Question("How far it is to walk", "D", "map-marker-distance", _distance),
}


class Overlay(QObject):
    """Only the newest query is computed. The last result stays on show until then."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.answer: OverlayData | None = None
        self._asked: str | None = None
        self._work: Future[OverlayData] | None = None
        self._poll = QTimer(self, interval=20)
        self._poll.timeout.connect(self._collect)

    @property
    def is_busy(self) -> bool:
        return self._work is not None

    def ask(self, name: str | None, content: Content, ground: Ground, start: str | None) -> None:
        if self._work:
            self._work.cancel()
        self._work = None
        if self.answer and (name != self._asked or not _fits(self.answer, ground)):
            self.answer = None
            self.changed.emit()
        self._asked = name
        if name:
            self._work = _THREAD.submit(
                lambda: QUESTIONS[name].answer(content, Survey(content, ground), start)
            )
            self._poll.start()

    def _collect(self) -> None:
        work = self._work
        if work is None or work.done():
            self._poll.stop()
            self._work = None
            if work:
                self.answer = work.result()
                self.changed.emit()


def _fits(answer: OverlayData, ground: Ground) -> bool:
    return answer.wash is None or answer.wash.shape == ground.terrain.shape
