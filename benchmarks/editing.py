"""The engine and the studio on a small and a large story: .venv/bin/python -m benchmarks.editing"""

import json
import os
import statistics
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import storyproof
from benchmarks.stories import long_story
from storyproof.authoring.compile import check_content
from storyproof.core.progress import silently
from storyproof.project.exchange import import_file
from storyproof.project.folder import create_project, save_project
from storyproof_studio.app import wait_until_idle
from storyproof_studio.shell.files import load
from storyproof_studio.shell.settings import Settings
from storyproof_studio.shell.window import Window
from storyproof_studio.widgets import theme

SIZES = (100, 1_000, 10_000)


def median_ms(work, runs=3):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def late_step(folder):
    state = storyproof.new_game(storyproof.load_campaign(folder), "1")
    while not (after := storyproof.advance(state, "c0").state).ended:
        state = after
    return median_ms(lambda: storyproof.advance(state, "c0"), 2001)


def measure(size, scratch):
    file, folder = scratch / f"{size}.json", scratch / str(size)
    file.write_text(json.dumps(long_story(size), indent=2))
    content = create_project(folder, import_file(file)[0]).content
    figures = {
        "Baseline: `json.loads` of the file": median_ms(lambda: json.loads(file.read_bytes())),
        "Read a laid-out project": median_ms(lambda: load(folder, silently)),
        "Tiers 1 and 2": median_ms(lambda: check_content(content)),
        "The last step of a game": late_step(folder),
    }
    window = Window(Settings(scratch / "studio.ini"))
    window.resize(1600, 1000)
    window.show()
    window.files.show(load(folder, silently))
    wait_until_idle(window)
    document, canvas = window.workspace.document, window.workspace.canvas

    def pan():
        canvas.look(canvas.camera.panned(QPointF(12, 0)))
        canvas.repaint()

    def keystroke():
        QTest.keyClicks(window.workspace.inspector.form.root.prose.box, "a")
        QApplication.processEvents()

    figures["A keystroke, painted"] = median_ms(keystroke, 51)
    wait_until_idle(window)
    figures["A frame while panning"] = median_ms(pan, 201)
    figures["Save"] = median_ms(lambda: save_project(document.project, document.content))
    document.history.setClean()
    window.close()
    return figures


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    theme.set_up_look()
    theme.apply_theme("light")
    with tempfile.TemporaryDirectory() as scratch:
        columns = [measure(size, Path(scratch)) for size in SIZES]
    print("| Median, ms |", " | ".join(f"{size:,} nodes" for size in SIZES), "|")
    print("|---" * (len(SIZES) + 1) + "|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(f"{float(f'{each[name]:.2g}'):,g}" for each in columns), "|")
