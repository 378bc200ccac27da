"""Makes `.venv` ready: pinned dependencies, Storyproof itself and, on Debian and Ubuntu, Qt's libraries.

Usage: bootstrap.py studio|test. It does nothing when all is in place.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

QT_PACKAGES = """
    libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 fonts-dejavu-core
    libxkbcommon-x11-0 libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-image0
    libxcb-randr0 libxcb-render0 libxcb-render-util0 libxcb-shape0 libxcb-shm0 libxcb-sync1
    libxcb-util1 libxcb-xfixes0 libxcb-xkb1
"""
# The tests open a real window on a virtual screen, and have other programs read what is exported.
TEST_PACKAGES = "xvfb xauth gettext hunspell-en-us chromium tiled"


def say(text):
    print(text, file=sys.stderr, flush=True)


def run(*command, **options):
    # Standard output belongs to the program that is being set up.
    return subprocess.run(command, stdout=sys.stderr, cwd=ROOT, check=False, **options).returncode == 0


def missing_packages(wanted):
    if not (shutil.which("dpkg-query") and shutil.which("apt-get")):
        return []
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Abbrev} ${Package}\n"]
    rows = [
        line.split() for line in subprocess.run(query, capture_output=True, text=True).stdout.splitlines()
    ]
    # Newer releases add t64 to some names.
    present = {row[-1].removesuffix("t64") for row in rows if row and row[0][1:2] == "i"}
    return [name for name in wanted if name not in present]


def install_packages(wanted):
    missing = missing_packages(wanted)
    if not missing:
        return
    install = ["apt-get", "install", "-y", "--no-install-recommends", *missing]
    if os.geteuid() == 0:
        say("Installing system packages: " + " ".join(missing))
        run("apt-get", "update", "-qq")
        if not run(*install, "-qq", env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"}):
            sys.exit("The system packages could not be installed; see apt's message above.")
        return
    say("Some system packages are missing. This installs them:\n")
    say(f"    sudo apt-get update && sudo {' '.join(install)}\n")
    if sys.stdin.isatty() and shutil.which("sudo") and input("Run it now? [y/N] ").lower().startswith("y"):
        run("sudo", "apt-get", "update")
        run("sudo", *install)


def make_venv():
    if (
        PYTHON.exists()
        and subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode == 0
    ):
        return
    say("Making a virtual environment in .venv")
    if subprocess.run([sys.executable, "-c", "import ensurepip"], capture_output=True).returncode:
        install_packages([f"python3.{sys.version_info.minor}-venv"])
    if not run(sys.executable, "-m", "venv", "--clear", VENV):
        sys.exit("The virtual environment could not be made; see the message above.")


def install_dependencies(purpose):
    inputs = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    wanted = hashlib.sha256(inputs + os.fsencode(ROOT)).hexdigest()
    stamps = [VENV / f"ready-for-{each}" for each in (purpose, "test")]
    if PYTHON.exists() and any(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    make_venv()
    say("Installing Storyproof and its dependencies. The first time, this takes a minute or two.")
    target = ".[dev]" if purpose == "test" else "."
    if not run(
        PYTHON, "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "--editable", target
    ):
        sys.exit("The dependencies could not be installed; see pip's message above.")
    # pip compiles what it copies, and an editable install copies nothing.
    run(PYTHON, "-m", "compileall", "-q", "engine", "studio", "plugins")
    stamps[0].write_text(wanted)


if __name__ == "__main__":
    purpose = sys.argv[1]
    install_packages((QT_PACKAGES + (TEST_PACKAGES if purpose == "test" else "")).split())
    install_dependencies(purpose)
