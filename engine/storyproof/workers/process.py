"""A worker: pickled requests come on standard input and answers go on standard output."""

import contextlib
import gc
import os
import pickle
import queue
import signal
import threading
import traceback
from typing import IO, Any

from storyproof.base.errors import StoryproofError
from storyproof.model.content import Content, Place
from storyproof.model.patch import WorkingCopy
from storyproof.model.records import same
from storyproof.workers.task import TaskContext


class _Stop(Exception):
    pass


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    stop = threading.Event()
    incoming, outgoing = _private_pipes()

    def reply(kind: str, value: Any) -> None:
        try:
            outgoing.write(pickle.dumps((kind, value)))
            outgoing.flush()
        except OSError:
            os._exit(0)

    def listen() -> None:
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                if (request := pickle.load(incoming)) is None:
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
    content, context = Content({}), TaskContext(lambda *news: reply("news", news), pulse)
    while True:
        changes, task = requests.get()
        content = _changed(content, changes)
        reply("began", os.getpid())
        try:
            reply("done", task.run(context, content))
        except _Stop:
            reply("stopped", None)
        except StoryproofError as error:
            reply("raised", error)
        except Exception as error:
            if os.environ.get("STORYPROOF_DEBUG"):
                traceback.print_exc()
            reply("lost", f" ({error!r})")
        gc.collect()
        gc.freeze()


def _changed(content: Content, changes: list[tuple[str, str, Any]]) -> Content:
    """An equal value leaves the old one in place, so that what was worked out from it is kept."""
    work = WorkingCopy(content)
    for table, key, value in changes:
        if not same(content.at(place := Place(table, key)), value):
            work.set(place, value)
    return Content(work.tables)


def _private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Moves the pipes off standard input and output, where a library might touch them.

    On Windows a library that is being loaded asks about standard input, and hangs while a thread reads it.
    """
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 0)
        os.dup2(nowhere.fileno(), 1)
    return pipes


if __name__ == "__main__":
    serve()
