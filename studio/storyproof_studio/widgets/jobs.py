"""Work that may take a while runs beside the window, shows its progress and can be cancelled."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from storyproof.base.errors import StoryproofError
from storyproof.base.progress import Progress
from storyproof_studio.widgets.controls import label
from storyproof_studio.widgets.dialogs import Dialog, tell

T = TypeVar("T")

# Most work finishes within this time, and then a dialog would only flash.
_DIALOG_DELAY_SECONDS = 0.12


class Cancelled(Exception):
    """The person stopped the work, and nothing came of it."""


def run_job(parent: QWidget, title: str, work: Callable[[Progress], T]) -> T:
    """Gives the work's result or raises what it raised. Work is cancelled at its next report of progress."""
    outcome: Future[T] = Future()
    cancelled = threading.Event()
    latest = title, 0.0

    def progress(doing: str, share: float) -> None:
        nonlocal latest
        if cancelled.is_set():
            raise Cancelled
        latest = doing, share

    def run() -> None:
        try:
            outcome.set_result(work(progress))
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, name=title)
    thread.start()
    thread.join(_DIALOG_DELAY_SECONDS)
    if thread.is_alive():
        _ProgressDialog(parent, title, outcome.done, lambda: latest, cancelled.set).ask()
    return outcome.result()


def attempt(
    parent: QWidget,
    title: str,
    failure: str,
    work: Callable[[Progress], T],
    advice: str = "",
    is_unasked: bool = False,
) -> T | None:
    """None if the work was cancelled, or failed and has said why under the heading `failure`."""
    try:
        return run_job(parent, title, work)
    except StoryproofError as error:
        tell(parent, failure, f"{error}{advice}", is_unasked)
    except Cancelled:
        pass
    return None


class _ProgressDialog(Dialog):
    """Stays open until the work has stopped, so that a save that finishes despite Cancel is noticed."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        is_done: Callable[[], bool],
        latest: Callable[[], tuple[str, float]],
        cancel: Callable[[], None],
    ) -> None:
        doing, bar = label(role="muted"), QProgressBar(textVisible=False)
        super().__init__(parent, title, doing, bar, answers=("Cancel",))
        self.setObjectName("progress")
        self.ignore_typing()
        self._cancel = cancel

        def look() -> None:
            words, share = latest()
            doing.setText(f"{words}…" if self.buttons["Cancel"].isEnabled() else "Stopping…")
            bar.setValue(round(share * 100))
            if is_done():
                timer.stop()
                self.done(0)

        timer = QTimer(self, interval=30)
        timer.timeout.connect(look)
        timer.start()

    def accept(self) -> None:
        self.reject()

    def reject(self) -> None:
        self.buttons["Cancel"].setEnabled(False)
        self._cancel()
