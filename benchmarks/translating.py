"""The string table on 50,000 strings with three packs: .venv/bin/python -m benchmarks.translating"""

import json
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.stories import WORDS, long_story
from storyproof.base.progress import silently
from storyproof.packs.schema import without_packs
from storyproof.packs.search import Filter
from storyproof.packs.string_table import TO_DO
from storyproof.project.exchange import import_file
from storyproof.project.folder import create_project
from storyproof.project.pack_files import with_packs
from storyproof_studio.app import wait_until_idle
from storyproof_studio.files.project_files import load
from storyproof_studio.files.settings import Settings
from storyproof_studio.shell.window import Window
from storyproof_studio.widgets import theme

NODES = 14_300
# The first letter of each script, and how many it has.
SCRIPTS = {"ar": (0x628, 18), "bg": (0x430, 30), "ja": (0x3042, 80)}


def median_ms(work, runs=3):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def make_project(scratch):
    raw, rng = long_story(NODES), random.Random(1)
    (file := scratch / "story.json").write_text(json.dumps(raw))
    folder = create_project(scratch / "project", import_file(file)[0]).packs_folder
    folder.mkdir()
    for locale, (first, count) in SCRIPTS.items():
        words = {each: "".join(chr(first + rng.randrange(count)) for _ in each) for each in WORDS}
        strings = {
            key: {
                "text": " ".join(words.get(word, "") for word in text.lower().strip(".").split()) + ".",
                "source": text if rng.random() < 0.98 else "Earlier words.",
                "state": rng.choice(["draft", "translated", "translated", "reviewed"]),
            }
            for key, text in raw["strings"].items()
        }
        pack = {"formatVersion": 1, "id": locale, "name": locale, "version": "1", "locale": locale}
        (folder / f"{locale}.json").write_text(
            json.dumps(pack | {"strings": strings}, ensure_ascii=False, indent=2), "utf-8"
        )
    return folder.parent, len(raw["strings"])


def measure(scratch):
    folder, count = make_project(scratch)
    packs = sorted(folder.glob("packs/*.json"))
    figures = {
        "Baseline: `json.loads` of the three packs": median_ms(
            lambda: [json.loads(each.read_bytes()) for each in packs]
        )
    }
    figures["Read the whole project, 14,300 nodes and the packs"] = median_ms(lambda: load(folder, silently))
    loaded = load(folder, silently)
    figures["Read the three packs alone"] = median_ms(
        lambda: with_packs(without_packs(loaded.content), packs, silently)
    )
    window = Window(Settings(scratch / "studio.ini"))
    window.resize(1600, 1000)
    window.show()
    window.files.show(loaded)
    window.workspace.document.proving.background.request = lambda _: None
    wait_until_idle(window)
    editor, start = window.workspace.strings, time.perf_counter()
    window.workspace.show_view("strings")
    window.repaint()
    figures["Open the table, painted"] = 1000 * (time.perf_counter() - start)
    QTest.qWait(2000)
    view_state, grid = editor.view_state, editor.grid
    entries = [view_state.table.content.tables[f"packs:{each}"] for each in SCRIPTS]

    def plain_search():
        rows = zip(view_state.table.lines, view_state.table.sources, strict=True)
        texts = (
            [source, *(each[line.key].text for each in entries if line.key in each)] for line, source in rows
        )
        return [any("bell bell" in text.casefold() for text in row) for row in texts]

    def filtered(wanted):
        def work():
            view_state.set_filter(wanted)
            grid.viewport().repaint()

        return median_ms(work, 7)

    figures["Baseline: a plain search for words"] = median_ms(plain_search)
    for name, wanted in {
        "words": Filter(text="bell bell"),
        "state": Filter(TO_DO),
        "problem": Filter(check="any"),
        "scene": Filter(scene="n77"),
    }.items():
        figures[f"Filter by {name}, painted"] = filtered(wanted)
    view_state.set_filter(Filter())
    bar = grid.verticalScrollBar()

    def scrolled(by):
        bar.setValue(bar.value() + by)
        QApplication.processEvents()

    def keystroke():
        QTest.keyClicks(editor.line.target.boxes[0], "a")
        QApplication.processEvents()

    figures["A frame while scrolling by the wheel"] = median_ms(lambda: scrolled(120), 201)
    figures["A frame while dragging the scroll bar"] = median_ms(lambda: scrolled(9000), 201)
    figures["A keystroke, with its checks, painted"] = median_ms(keystroke, 51)
    window.workspace.document.history.setClean()
    window.close()
    return count, figures


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    theme.set_up_look()
    theme.apply_theme("light")
    with tempfile.TemporaryDirectory() as scratch:
        strings, measured = measure(Path(scratch))
    print(f"| {strings:,} strings, three packs | Median, ms |\n|---|---|")
    for title, figure in measured.items():
        print(f"| {title} | {float(f'{figure:.2g}'):,g} |")
