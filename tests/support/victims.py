"""Runs the studio again and again, has it edit and save, and kills it at a seeded moment each time.

    python -P tests/support/victims.py FOLDER FIRST_SEED STEP END

Each is forked from this process, which has done the importing. Every edit puts its number in three files,
so that a mixture of saves would show, and notes the time in `edits`. The time of the kill goes in `killed`.
"""

import itertools
import os
import random
import shutil
import signal
import sys
import time
import traceback
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest

from storyproof.editing.fields import set_field
from storyproof.kinds.story.edits.positions import move_cards
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import STRINGS
from storyproof.packs.edits import translate
from storyproof_studio import app
from storyproof_studio.files.settings import Settings
from storyproof_studio.shell.window import Window

START = Path(__file__).parents[1] / "fixtures/formats/packs-1"
# The chance of a save after each edit. The first is a project that is never saved.
SAVING = (0, 0.01, 0.5)


def _work(window, folder, seed, killer):
    rng, log = random.Random(seed), os.open(folder / "edits", os.O_WRONLY | os.O_CREAT)
    chance = SAVING[seed % 3]
    if not chance:
        window.files.open(folder / "story", as_copy=True)
    document, numbers = window.files.document, itertools.count(1)
    document.selection.reveal(NODES.place("end", "text_key"))

    def edit():
        if os.getppid() != killer:
            # The test was stopped, and nobody else will end this.
            os._exit(1)
        number, content = next(numbers), document.content
        patch = set_field(content, STRINGS.place("start"), str(number))
        patch = patch.then(move_cards(content, {"start": (number, -1)}))
        document.apply("Count", patch.then(translate(content, "bg", "start", str(number))))
        QTest.keyClicks(window.workspace.inspector.form.root.prose.box, "~")
        os.write(log, f"{number} {time.monotonic()}\n".encode())
        if rng.random() < chance:
            window.menus.do("save")
        QTimer.singleShot(rng.randrange(40), window, edit)

    QTimer.singleShot(20, window, edit)


def _be_the_studio(folder, seed):
    killer = os.getppid()

    def window(settings):
        settings.writes_script = False
        made = Window(settings)
        made.crashes.report = lambda *raised: (folder / "raised").write_text(
            "".join(traceback.format_exception(*raised))
        )
        start = made.files.start
        made.files.start = lambda path: (start(path), _work(made, folder, seed, killer))
        return made

    app.Window, app.Settings = window, lambda: Settings(folder / "studio.ini")
    app.studio.callback(folder / "story" if SAVING[seed % 3] else None, None, None, None)


def _wait_for(test):
    give_up = time.monotonic() + 60
    while not test():
        assert time.monotonic() < give_up, "The studio never got that far"
        time.sleep(0.0005)


def _kill_one(folder, seed):
    shutil.copytree(START, folder / "story")
    if not (pid := os.fork()):
        try:
            # A group of its own, so that its workers end with it.
            os.setpgid(0, 0)
            _be_the_studio(folder, seed)
        finally:
            os._exit(1)
    rng, log = random.Random(seed), folder / "edits"
    try:
        _wait_for(lambda: log.exists() and log.stat().st_size)
        if seed % 3 == 2:
            time.sleep(rng.uniform(0, 0.5))
            _wait_for(lambda: any((folder / "story").glob(".*.sav*")))
            time.sleep(rng.uniform(0, 0.004))
        else:
            time.sleep(rng.uniform(0.8, 2))
    finally:
        killed = time.monotonic()
        os.killpg(pid, signal.SIGKILL)
    assert os.waitpid(pid, 0)[1] == signal.SIGKILL
    (folder / "killed").write_text(str(killed))


if __name__ == "__main__":
    first, step, end = map(int, sys.argv[2:])
    for each in range(first, end, step):
        _kill_one(Path(sys.argv[1], str(each)), each)
