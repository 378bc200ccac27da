"""Starts commands and workers by forking a process that has already imported the engine.

Importing is most of what a short command costs. Each child is still a real process, with its own working
folder, environment, standard streams and exit status. `--all` does without this server.
"""

import contextlib
import gc
import importlib
import json
import os
import pkgutil
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from types import SimpleNamespace

# On macOS, the system's libraries may crash in a forked child.
IS_SUPPORTED = sys.platform == "linux"

_COMMAND = "storyproof.cli.main", "main"
_WORKER = "storyproof.workers.process", "serve"
_LIBRARIES = "jsonschema", "networkx", "openai", "openpyxl", "PIL.Image"

# The server's socket, and the settings that it started with.
_address = _settings = None


def _start_up_settings(environment):
    """The interpreter reads these only as it starts, so a forked child cannot be given others."""
    prefixes = "PYTHON", "LANG", "LC_"
    return sys.executable, {name: value for name, value in environment.items() if name.startswith(prefixes)}


def can_fork(environment):
    return _address is not None and _start_up_settings(environment) == _settings


class _Child:
    """The part of `subprocess.Popen` that a worker's client uses."""

    def __init__(self, entry_point, arguments, streams, cwd, environment):
        self.returncode = None
        self._waiting = threading.Lock()
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._socket.connect(_address)
        request = [entry_point, arguments, str(cwd), dict(environment)]
        socket.send_fds(self._socket, [json.dumps(request).encode()], streams)
        self.pid = int(self._socket.recv(32))

    def poll(self):
        with self._waiting:
            has_ended = self.returncode is not None or select.select([self._socket], [], [], 0)[0]
        return self.wait() if has_ended else None

    def wait(self):
        with self._waiting:
            if self.returncode is None:
                self.returncode = int(self._socket.recv(32))
                self._socket.close()
        return self.returncode

    def kill(self):
        if self.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)


def run_command(command, input=None, cwd=None, env=None):
    """As `subprocess.run` with captured text, for the `storyproof` command."""
    with contextlib.ExitStack() as stack:
        files = [stack.enter_context(tempfile.TemporaryFile("w+")) for _ in range(3)]
        files[0].write(input or "")
        files[0].seek(0)
        streams = [file.fileno() for file in files]
        child = _Child(_COMMAND, command, streams, Path(cwd or ".").absolute(), env or os.environ)
        stack.callback(child.kill)
        status = child.wait()
        for file in files:
            file.seek(0)
        return subprocess.CompletedProcess(command, status, files[1].read(), files[2].read())


def _start_worker(command, env, **options):
    if not can_fork(env):
        return subprocess.Popen(command, env=env, **options)
    (its_input, requests), (replies, its_output) = os.pipe(), os.pipe()
    child = _Child(_WORKER, command[-1:], [its_input, its_output, 2], Path.cwd(), env)
    os.close(its_input)
    os.close(its_output)
    child.stdin, child.stdout = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
    return child


def _use_server(address):
    from storyproof.workers import client

    global _address, _settings
    _address, _settings = address, _start_up_settings(os.environ)
    client.subprocess = SimpleNamespace(Popen=_start_worker, PIPE=subprocess.PIPE) if address else subprocess


@contextlib.contextmanager
def running():
    """While this lasts, workers are forked, and `can_fork` allows commands to be."""
    with tempfile.TemporaryDirectory() as folder:
        address = f"{folder}/socket"
        # It listens before the server starts, so the first request simply waits for the imports.
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
            listener.bind(address)
            listener.listen()
            server = subprocess.Popen(
                [sys.executable, "-P", __file__, str(listener.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[listener.fileno()],
                start_new_session=True,
                # A process that forks must have no threads, and NumPy would start some.
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            )
        _use_server(address)
        with server:
            yield
            _use_server(None)


def _preload():
    from storyproof.model.records import Record

    for name in ("storyproof", "storyproof_plugins"):
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
            if not module.name.endswith("__main__"):
                importlib.import_module(module.name)
    for name in _LIBRARIES:
        importlib.import_module(name)
    # Each record's validator is otherwise built when it is first used.
    classes = [Record]
    for cls in classes:
        cls.model_rebuild()
        classes += cls.__subclasses__()


def _serve(listener):
    """Returns in each child, with the function for it to run. The server ends when its input does."""
    children = {}
    while True:
        ready = select.select([0, listener, *children], [], [])[0]
        if 0 in ready:
            os._exit(0)
        for handle in children.keys() & ready:
            pid, connection = children.pop(handle)
            os.close(handle)
            with connection, contextlib.suppress(OSError):
                connection.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        if listener not in ready:
            continue
        connection, _ = listener.accept()
        request, streams, *_ = socket.recv_fds(connection, 1 << 20, 3)
        if not request:
            continue
        if (pid := os.fork()) == 0:
            for held in (listener, connection, *(other for _, other in children.values())):
                held.close()
            return _become(streams, *json.loads(request))
        children[os.pidfd_open(pid)] = pid, connection
        for stream in streams:
            os.close(stream)
        with contextlib.suppress(OSError):
            connection.send(b"%d" % pid)


def _become(streams, entry_point, arguments, cwd, environment):
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = arguments
    gc.enable()
    module, function = entry_point
    return getattr(sys.modules[module], function)


def _run(main):
    """Ends the process as the interpreter would, but without taking its many modules apart."""
    try:
        status = main()
    except SystemExit as ending:
        status = ending.code
    for thread in threading.enumerate():
        if not thread.daemon and thread is not threading.current_thread():
            thread.join()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status or 0)


if __name__ == "__main__":
    gc.disable()
    listener = socket.socket(fileno=int(sys.argv[1]))
    _preload()
    _use_server(listener.getsockname())
    gc.freeze()
    _run(_serve(listener))
