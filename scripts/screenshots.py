"""Makes the pictures in the docs from the real window: .venv/bin/python scripts/screenshots.py"""

import os
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from storyproof.core.content import STRINGS
from storyproof.project.samples import find_sample
from storyproof_studio.app import wait_until_idle
from storyproof_studio.shell.settings import Settings
from storyproof_studio.shell.window import Window
from storyproof_studio.widgets import theme

IMAGES = Path(__file__).resolve().parents[1] / "docs/images"


def writing(window):
    window.workspace.selection.go_to("engine")


def playing(window):
    playtest, playing = window.workspace.playtest, window.workspace.document.playing
    playing.reseed("1207")
    window.workspace.selection.select([])
    window.workspace.show_panel("Debugger")
    playing.start()
    for _ in range(2):
        wait_until_idle(window)
        playtest.stage.choices[0].click()


def translating(window):
    window.workspace.show_view("strings")
    sheet = window.workspace.strings.sheet
    sheet.reveal("bg", next(key for key, text in sheet.content[STRINGS].items() if "{coins, plural" in text))


def photograph(name, look, pose):
    with tempfile.TemporaryDirectory() as scratch:
        theme.apply_theme(look)
        window = Window(Settings(Path(scratch, "studio.ini")))
        window.resize(1500, 900)
        window.show()
        window.files.open_sample(find_sample("keep-warm"))
        wait_until_idle(window)
        pose(window)
        for _ in range(3):
            wait_until_idle(window, proved=True)
        window.grab().save(str(IMAGES / f"{name}.png"))
        window.close()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    theme.set_up_look()
    IMAGES.mkdir(exist_ok=True)
    photograph("writing", "light", writing)
    photograph("playing", "dark", playing)
    photograph("translating", "light", translating)
