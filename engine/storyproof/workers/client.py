"""The parent's end of a worker."""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import IO, Any, TypeVar, cast

import psutil

from storyproof.base.errors import StoryproofError
from storyproof.base.progress import Progress
from storyproof.model.content import Content
from storyproof.model.editor_state import POSITIONS
from storyproof.model.patch import replaced_entries
from storyproof.workers.task import Task

T = TypeVar("T")
MEMORY_CAP = 2_000_000_000
# NumPy would start a thread for each core, for algebra that nothing here uses.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
_LOOK_SECONDS = 0.05
# How long a worker has to stop by itself, and so keep what it has learnt.
_GRACE_SECONDS = 1


class Stopped(Exception):
    """The task was stopped because its caller asked."""


class WorkerLost(StoryproofError):
    """The process died, failed, or had to be ended."""


class WorkerDied(WorkerLost):
    """The process went without a word, as when it is killed. The same call may well succeed."""


class Worker:
    """The process keeps its own copy of the content, and is sent only what changed. One call at a time."""

    def __init__(self, memory_cap: int = MEMORY_CAP) -> None:
        self._memory_cap = memory_cap
        self._process: subprocess.Popen[bytes] | None = None
        # The process that does the work. In a virtual environment on Windows, `_process` only launches it.
        self._working: psutil.Process | None = None
        self._replies: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self._known = Content({})
        self._starting = threading.Lock()
        self._is_closed = False

    @property
    def process_id(self) -> int | None:
        process = self._working or self._process
        return process.pid if process else None

    def call(
        self,
        content: Content,
        task: Task[T],
        *,
        news: Callable[..., None] = lambda *_: None,
        should_stop: Callable[[], bool] = lambda: False,
        seconds: float | None = None,
        idle: Callable[[], None] = lambda: None,
    ) -> T:
        """Runs the task on this content. It is ended by force so many `seconds` after it began."""
        process = self._running()
        content = Content({name: table for name, table in content.tables.items() if name != POSITIONS.name})
        try:
            changes = [
                (entry.table, entry.key, entry.after) for entry in replaced_entries(self._known, content)
            ]
            _send(process, (changes, task))
            self._known = content
            kind, value = self._wait(process, news, should_stop, seconds, idle)
        except BaseException:
            self._end()
            raise
        if kind == "stopped":
            raise Stopped
        if kind == "raised":
            raise value
        return cast(T, value)

    def call_with_retry(self, content: Content, task: Task[T], **options: Any) -> T:
        """As `call`, and once more if the process dies. For tasks that need nothing from earlier ones."""
        with contextlib.suppress(WorkerDied):
            return self.call(content, task, **options)
        return self.call(content, task, **options)

    def watch(self, content: Content, task: Task[T], progress: Progress, seconds: float | None = None) -> T:
        """For a task whose news is progress. That is repeated while it is quiet, so that it can cancel."""
        latest = "Starting", 0.0

        def hear(doing: str, share: float) -> None:
            nonlocal latest
            progress(*(latest := (doing, share)))

        return self.call(content, task, news=hear, seconds=seconds, idle=lambda: progress(*latest))

    def close(self) -> None:
        """May be called from any thread. A call that is under way ends with `Stopped`."""
        with self._starting:
            self._is_closed = True
        self._end()

    def _running(self) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._is_closed:
                raise Stopped
            if self._process is None or self._process.poll() is not None:
                self._end()
                # -P keeps the working folder, which may hold anything, off the import path. In a session
                # of its own it does not hear Ctrl+C, and it ends when its input does.
                command = [sys.executable, "-P", "-m", "storyproof.workers.process"]
                self._process = subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    start_new_session=True,
                    env=os.environ | _ONE_THREAD,
                )
                self._known, self._replies = Content({}), queue.SimpleQueue()
                threading.Thread(
                    target=_listen, args=(self._process.stdout, self._replies), daemon=True
                ).start()
            return self._process

    def _wait(
        self,
        process: subprocess.Popen[bytes],
        news: Callable[..., None],
        should_stop: Callable[[], bool],
        seconds: float | None,
        idle: Callable[[], None],
    ) -> tuple[str, Any]:
        deadline = stop_by = float("inf")
        while True:
            try:
                kind, value = self._replies.get(timeout=_LOOK_SECONDS)
            except queue.Empty:
                kind, value = "", None
            now = time.monotonic()
            if self._is_closed or now > stop_by:
                raise Stopped
            if kind in ("done", "stopped", "raised"):
                return kind, value
            if kind == "lost":
                raise (WorkerLost if value else WorkerDied)(f"The work stopped unexpectedly{value}.")
            if kind == "began":
                deadline = deadline if seconds is None else now + seconds
                with contextlib.suppress(psutil.Error):
                    self._working = self._working or psutil.Process(value)
            elif kind == "news":
                news(*value)
            elif not kind:
                idle()
            if now > deadline:
                raise WorkerLost("The time ran out.")
            if _memory(self._working) > self._memory_cap:
                raise WorkerLost(
                    f"It needed more than the {self._memory_cap / 1e9:g} GB of memory that it may use."
                )
            if stop_by == float("inf") and should_stop():
                _send(process, None)
                stop_by = now + _GRACE_SECONDS

    def _end(self) -> None:
        process, working, self._process, self._working = self._process, self._working, None, None
        if process and working and working.pid != process.pid:
            with contextlib.suppress(psutil.Error):
                working.kill()
        if process and process.stdin:
            process.kill()
            process.wait()
            with contextlib.suppress(OSError):
                process.stdin.close()


def _send(process: subprocess.Popen[bytes], message: Any) -> None:
    assert process.stdin
    # If it has died, the listener says so.
    with contextlib.suppress(OSError, ValueError):
        pickle.dump(message, process.stdin)
        process.stdin.flush()


def _listen(pipe: IO[bytes], replies: "queue.SimpleQueue[tuple[str, Any]]") -> None:
    with pipe, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            replies.put(pickle.load(pipe))
    replies.put(("lost", ""))


def _memory(process: psutil.Process | None) -> int:
    try:
        return process.memory_info().rss if process else 0
    except psutil.Error:
        return 0
