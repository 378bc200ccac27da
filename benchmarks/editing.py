"""The studio on a long story, against its targets: .venv/bin/python -m benchmarks.editing [CAMPAIGN.json ...]

With no file it makes stories of 1,000 and 10,000 nodes. Each is measured in a process of its own.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.stories import long_story

SIZES = (1_000, 10_000)
_START = """
import os
from PySide6.QtWidgets import QApplication
from storyproof_studio import launch
def shown(*_):
    QApplication.processEvents()
    os._exit(0)
QApplication.exec = shown
launch.main()
"""


def part(module, *arguments):
    done = subprocess.run([sys.executable, "-m", module, *arguments], stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def start_times(code):
    times = []
    for _ in range(6):
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", code], check=True, stderr=subprocess.DEVNULL)
        times.append(1000 * (time.perf_counter() - began))
    # The first may have had to compile the source.
    return times[1:]


def spelt(times):
    def round_off(value):
        return f"{float(f'{value:.2g}'):,g}"

    worst = f" ({round_off(max(times))})" if len(times) > 1 else ""
    return round_off(statistics.median(times)) + worst


def print_table(columns):
    print("| Median (worst), ms |", " | ".join(columns), "|")
    print("|---" * (len(columns) + 1) + "|")
    for name in next(iter(columns.values())):
        print(
            f"| {name} |",
            " | ".join(spelt(each[name]) if name in each else "" for each in columns.values()),
            "|",
        )
    print(flush=True)


def main(scratch, files):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.update(dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"), str(scratch)))
    bare = "from PySide6.QtWidgets import QApplication, QWidget; QApplication([]); QWidget().show()"
    print_table(
        {"": {"Baseline: an empty Qt window": start_times(bare), "To the welcome page": start_times(_START)}}
    )
    for size in () if files else SIZES:
        files.append(scratch / f"{size:,} nodes.json")
        files[-1].write_text(json.dumps(long_story(size), indent=2))
    folders = [scratch / file.stem for file in files]
    for file, folder in zip(files, folders, strict=True):
        subprocess.run(
            [sys.executable, "-m", "storyproof", "import", file, folder], capture_output=True, check=True
        )
    print_table({folder.name: part("benchmarks.desk", folder) for folder in folders})
    print(f"On {folders[0].name}:")
    print_table(part("benchmarks.peer", folders[0]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), [Path(each) for each in sys.argv[1:]])
