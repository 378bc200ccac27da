"""A worker: pickled requests come on standard input and answers go on standard output."""

import contextlib
import gc
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from typing import Any

from storyproof.authoring.patch import WorkingCopy
from storyproof.core.content import Content, Place
from storyproof.core.errors import StoryproofError
from storyproof.core.records import same
from storyproof.workers.tasks import Tasks


class _Stop(Exception):
    pass


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    stop = threading.Event()

    def listen() -> None:
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                if (request := pickle.load(sys.stdin.buffer)) is None:
                    stop.set()
                else:
                    stop.clear()
                    requests.put(request)
        os._exit(0)

    def pulse() -> None:
        if stop.is_set():
            raise _Stop

    # Millions of records and steps live here, and hardly any cycles. They are collected between tasks.
    gc.disable()
    threading.Thread(target=listen, daemon=True).start()
    content, tasks = Content({}), Tasks(lambda *news: _reply("news", news), pulse)
    while True:
        changes, task, arguments = requests.get()
        content = _changed(content, changes)
        _reply("began", None)
        try:
            _reply("done", getattr(tasks, task)(content, *arguments))
        except _Stop:
            _reply("stopped", None)
        except StoryproofError as error:
            _reply("raised", error)
        except Exception as error:
            if os.environ.get("STORYPROOF_DEBUG"):
                traceback.print_exc()
            _reply("lost", f" ({error!r})")
        gc.collect()
        gc.freeze()


def _changed(content: Content, changes: list[tuple[str, str, Any]]) -> Content:
    """An equal value leaves the old one in place, so that what was worked out from it is kept."""
    work = WorkingCopy(content)
    for table, key, value in changes:
        if not same(content.at(place := Place(table, key)), value):
            work.set(place, value)
    return Content(work.tables)


def _reply(kind: str, value: Any) -> None:
    try:
        sys.stdout.buffer.write(pickle.dumps((kind, value)))
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        os._exit(0)


if __name__ == "__main__":
    serve()
