"""A worker process that a thread feeds with the newest request, so that the window never waits."""

import queue
import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from storyproof.base.errors import StoryproofError
from storyproof.workers.client import Stopped, Worker

# Takes the worker, a function that sends progress, and one that says whether the request was dropped.
Work = Callable[[Worker, Callable[[Any], None], Callable[[], bool]], Any]


class BackgroundWorker(QObject):
    """A request that was dropped or replaced emits no more signals."""

    news = Signal(object)
    # Carries the result, or the `StoryproofError` that the work raised.
    done = Signal(object)
    _heard = Signal(object, bool, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker()
        self._current: Work | None = None
        self._requests: queue.SimpleQueue[Work | None] = queue.SimpleQueue()
        self._heard.connect(self._pass_on)
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    @property
    def is_busy(self) -> bool:
        return self._current is not None

    def request(self, work: Work) -> None:
        self._current = work
        self._requests.put(work)

    def drop(self) -> None:
        self._current = None

    def close(self) -> None:
        self.drop()
        self.worker.close()
        self._requests.put(None)
        self._thread.join()

    def _pass_on(self, work: Work, is_done: bool, value: object) -> None:
        if work is self._current:
            self._current = None if is_done else work
            (self.done if is_done else self.news).emit(value)

    def _serve(self) -> None:
        while work := self._requests.get():
            if work is self._current:
                self._run(work)

    def _run(self, work: Work) -> None:
        try:
            result = work(
                self.worker,
                lambda news: self._heard.emit(work, False, news),
                lambda: work is not self._current,
            )
        except Stopped:
            return
        except StoryproofError as error:
            result = error
        self._heard.emit(work, True, result)
