"""The checker: a process that keeps its own copy of the content, and checks it after each patch.

It reads pickled patches on standard input and answers each with findings, until its parent goes away.
"""

import gc
import pickle
import signal
import sys
import traceback

from storyproof.authoring.compile import check_content
from storyproof.authoring.patch import Patch
from storyproof.core.content import Content


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    content = Content({})
    while True:
        gc.disable()
        try:
            patch: Patch = pickle.load(sys.stdin.buffer)
        except (EOFError, pickle.UnpicklingError):
            return
        content = patch.apply(content)
        try:
            answer: object = check_content(content)
        except Exception:
            answer = traceback.format_exc()
        gc.enable()
        try:
            sys.stdout.buffer.write(pickle.dumps(answer))
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            return


if __name__ == "__main__":
    serve()
