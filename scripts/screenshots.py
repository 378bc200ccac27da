"""Makes the pictures in the docs from the real window: .venv/bin/python scripts/screenshots.py"""

import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from storyproof.model.content import STRINGS
from storyproof.project.samples import find_sample
from storyproof.runtime.playthrough import PLAYTESTS
from storyproof_studio.app import wait_until_idle
from storyproof_studio.files.settings import Settings
from storyproof_studio.shell.window import Window
from storyproof_studio.widgets import theme

ROOT = Path(__file__).resolve().parents[1]
IMAGES = ROOT / "docs/images"


def writing(window):
    window.workspace.enter_script()
    window.workspace.script.beside.click()
    window.docks["Inspector"].hide()
    window.docks["Playtest"].hide()
    window.docks["Draft"].hide()
    window.workspace.document.speller.switch(False)
    wait_until_idle(window)
    window.workspace.selection.go_to("lock_up")


def playing(window):
    playtest, playing = window.workspace.playtest, window.workspace.document.playtest
    playing.reseed("1207")
    window.workspace.selection.select([])
    window.workspace.show_panel("Debugger")
    playing.start()
    for _ in range(2):
        wait_until_idle(window)
        playtest.stage.choices[0].click()


def translating(window):
    window.workspace.show_view("strings")
    view_state = window.workspace.strings.view_state
    view_state.reveal(
        "bg", next(key for key, text in view_state.content[STRINGS].items() if "{coins, plural" in text)
    )


def drafting(window):
    """The answer is staged, so that the picture is the same each time."""

    def way(label):
        return {"label": label, "effects": []}

    answer = {
        "entry": way("Follow the footprints along the tender"),
        "new_scene_a": {
            "title": "Footprints",
            "text": "They are small, and they go only one way. Snow has not yet filled them. "
            "Behind the coal, something stops moving when you do.",
            "onward": way("Hold up the lamp"),
            "others": [],
        },
        "new_scene_b": {
            "title": "The stowaway",
            "text": "A boy in a man's coat blinks at the light. He has no ticket, but he can shovel.",
            "onward": way("Bring him in to the warm"),
            "others": [],
        },
    }
    workspace = window.workspace
    with runpy.run_path(str(ROOT / "tests/support/modelserver.py"))["ModelServer"]() as server:
        server.will_answer(answer)
        window.connection.use(server.provider)
        workspace.selection.go_to("engine")
        window.menus.do("draft_expand")
        workspace.drafts.request_form.count.setValue(2)
        workspace.drafts.request_form.go.click()
        while workspace.document.drafting.is_asking:
            wait_until_idle(window)


def simulating(window):
    """The sample's winning year, part of the way through planning a week."""
    session = window.workspace.session
    session.load(session.content[PLAYTESTS]["a_good_year.json"].playthroughs[0])
    session.go_to_week(15)
    session.act("plan.repeat")


def photograph(name, look, pose, sample="keep-warm"):
    with tempfile.TemporaryDirectory() as scratch:
        theme.apply_theme(look)
        window = Window(Settings(Path(scratch, "studio.ini")))
        window.resize(1500, 900)
        window.show()
        window.files.open_sample(find_sample(sample))
        wait_until_idle(window)
        pose(window)
        for _ in range(3):
            wait_until_idle(window, proved=True)
        window.grab().save(str(IMAGES / f"{name}.png"))
        window.workspace.document.drafting.discard()
        window.close()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    theme.set_up_look()
    IMAGES.mkdir(exist_ok=True)
    photograph("writing", "light", writing, "short-measure")
    photograph("playing", "dark", playing)
    photograph("translating", "light", translating)
    photograph("drafting", "light", drafting)
    photograph("simulating", "light", simulating, "rent-is-due")
    # Each tutorial is a test that takes its own pictures.
    tutorials = sorted(ROOT.glob("tests/journeys/test_tutorial_*.py"))
    command = [sys.executable, "-m", "pytest", "-q", "--all", *tutorials]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"STORYPROOF_PICTURES": str(IMAGES)}, check=True)
