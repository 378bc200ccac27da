"""The window's end of the checker process."""

import contextlib
import pickle
import queue
import subprocess
import sys
import threading

from PySide6.QtCore import QObject, QTimer, Signal

from storyproof.authoring.patch import Patch
from storyproof.core.content import Content
from storyproof.core.editorstate import POSITIONS
from storyproof.core.findings import Finding

QUIET_MS = 150
_TRIES = 3


class Checker(QObject):
    """`findings` are those of the newest content while `is_current`, and else the last that were."""

    changed = Signal()
    _answered = Signal(object, object)

    def __init__(self, content: Content, parent: QObject) -> None:
        super().__init__(parent)
        self.findings: list[Finding] = []
        self.is_current = False
        # Why the newest content could not be checked, if it could not.
        self.failure: str | None = None
        self._content = content
        self._revision = 0
        self._process: subprocess.Popen[bytes] | None = None
        self._is_closed = False
        self._starting = threading.Lock()
        self._requests: queue.SimpleQueue[tuple[int, Content] | None] = queue.SimpleQueue()
        self._quiet = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._quiet.timeout.connect(self._ask)
        self._answered.connect(self._receive)
        self._thread = threading.Thread(target=self._serve, name="checker", daemon=True)
        self._thread.start()
        self._ask()

    @property
    def is_busy(self) -> bool:
        return not self.is_current and self.failure is None

    @property
    def process_id(self) -> int | None:
        return self._process.pid if self._process else None

    def submit(self, content: Content) -> None:
        was_busy = self.is_busy
        self._content, self.is_current, self.failure = content, False, None
        self._revision += 1
        self._quiet.start()
        if not was_busy:
            self.changed.emit()

    def close(self) -> None:
        self._quiet.stop()
        with self._starting:
            self._is_closed = True
            if process := self._process:
                process.kill()
        self._requests.put(None)
        self._thread.join()

    def _ask(self) -> None:
        tables = {name: table for name, table in self._content.tables.items() if name != POSITIONS.name}
        self._requests.put((self._revision, Content(tables)))

    def _receive(self, revision: int, answer: list[Finding] | str) -> None:
        if revision != self._revision or self._is_closed:
            return
        if isinstance(answer, str):
            self.failure = answer
        else:
            self.findings, self.is_current = answer, True
        self.changed.emit()

    # What follows runs on the thread, which alone talks to the process.

    def _serve(self) -> None:
        known = Content({})
        while request := self._requests.get():
            if not self._requests.empty():
                continue
            revision, content = request
            answer: object = "The checker keeps stopping."
            for _ in range(_TRIES):
                try:
                    answer = self._exchange(Patch.between(known, content))
                    known = content
                    break
                except (OSError, EOFError, pickle.UnpicklingError):
                    self._end_process()
                    known = Content({})
            self._answered.emit(revision, answer)
        self._end_process()

    def _exchange(self, patch: Patch) -> object:
        with self._starting:
            if self._is_closed:
                return None
            # -P keeps the working folder, which may hold anything, off the import path.
            command = [sys.executable, "-P", "-m", "storyproof.authoring.checkerprocess"]
            self._process = self._process or subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
        assert self._process.stdin and self._process.stdout
        pickle.dump(patch, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    def _end_process(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with contextlib.suppress(OSError):
                process.communicate()
