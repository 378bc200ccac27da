#!/usr/bin/env python3
"""Runs a command beside a real llama.cpp server with a very small model.

Usage: model_server.py COMMAND...

The command gets STORYPROOF_TEST_MODEL_URL and STORYPROOF_TEST_MODEL. Where the server or the model
cannot be had it is run all the same, and STORYPROOF_TEST_MODEL_MISSING says why.
What is downloaded is kept in the user's cache folder.
"""

import hashlib
import http.client
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ALIAS = "smollm2-135m"
CONVERTER = Path(__file__).with_name("to_gguf.py")
CONVERTER_NEEDS = [
    "gguf==0.19.0",
    "huggingface_hub==2.8.0",
    "ml_dtypes==0.7.0",
    "numpy==2.4.6",
    "safetensors==0.8.0",
]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "storyproof" / "test-model"
PREFIX = "STORYPROOF_TEST_MODEL"
STEP_SECONDS = 900
START_SECONDS = 120


class Missing(Exception):
    """Why there is no server."""


def say(text):
    print(text, file=sys.stderr, flush=True)


def last_line(output):
    return (output.decode(errors="replace").strip().splitlines() or ["it did not say why"])[-1]


def step(doing, *command):
    say(f"{doing}…")
    try:
        subprocess.run(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=STEP_SECONDS, check=True
        )
    except subprocess.TimeoutExpired:
        raise Missing(f"{doing} took too long") from None
    except subprocess.CalledProcessError as error:
        say(error.output.decode(errors="replace")[-2000:])
        raise Missing(f"{doing} failed: {last_line(error.output)}") from None


@contextmanager
def cache_to_ourselves():
    """Two runs may start at once."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        with suppress(ImportError):
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def find_program():
    if program := shutil.which("llama-server"):
        return program
    folder = CACHE / "llama.cpp"
    if not (folder / "ready").exists():
        if not shutil.which("micromamba"):
            raise Missing("neither llama-server nor micromamba is on the PATH")
        shutil.rmtree(folder, ignore_errors=True)
        create = ["micromamba", "create", "-y", "-p", folder, "-c", "conda-forge", "llama.cpp=*=cpu*"]
        step("Installing llama.cpp", *create)
        (folder / "ready").touch()
    return folder / "bin" / "llama-server"


def find_model():
    recipe = CONVERTER.read_bytes() + repr((MODEL, CONVERTER_NEEDS)).encode()
    model = CACHE / f"{ALIAS}-{hashlib.sha256(recipe).hexdigest()[:12]}.gguf"
    if not model.exists():
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            python = Path(scratch, "Scripts/python.exe" if os.name == "nt" else "bin/python")
            made = Path(scratch, "model.gguf")
            step("Making a place for the converter", sys.executable, "-m", "venv", scratch)
            step("Installing the converter", python, "-m", "pip", "install", *CONVERTER_NEEDS)
            step(f"Downloading and converting {MODEL}", python, CONVERTER, MODEL, made)
            made.replace(model)
    return model


def is_ready(port):
    with (
        suppress(OSError, http.client.HTTPException),
        closing(http.client.HTTPConnection("127.0.0.1", port, timeout=5)) as connection,
    ):
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    return False


@contextmanager
def serving(program, model):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [program, "-m", model, "--alias", ALIAS, "--host", "127.0.0.1", "--port", str(port)]
    # Left alone, the server keeps up to 8 GB of old prompts.
    # Its threads wait for each other by spinning, so with no core to spare it all but stops.
    threads = max((os.cpu_count() or 2) // 2, 1)
    command += ["-c", "8192", "--cache-ram", "0", "--threads", str(threads)]
    # On a processor it is several times slower than the plain way.
    command += ["--flash-attn", "off"]
    with tempfile.TemporaryFile() as log:
        server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + START_SECONDS
            while not is_ready(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise Missing(f"llama-server did not start: {last_line(log.read())}")
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            # It has nothing to save, and when asked to stop it first finishes what it is writing.
            server.kill()
            server.wait()


def main(command):
    # So that the server is stopped then too.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    environment = {name: value for name, value in os.environ.items() if not name.startswith(PREFIX)}
    with ExitStack() as stack:
        try:
            with cache_to_ourselves():
                program, model = find_program(), find_model()
            environment[f"{PREFIX}_URL"] = stack.enter_context(serving(program, model))
            environment[PREFIX] = ALIAS
        except (Missing, OSError) as reason:
            say(f"Going on without a real model: {reason}")
            environment[f"{PREFIX}_MISSING"] = str(reason)
        return subprocess.call(command, env=environment)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
