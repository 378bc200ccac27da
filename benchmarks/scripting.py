"""Typing in the script of a long story: .venv/bin/python -m benchmarks.scripting [NODES]"""

import json
import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from benchmarks.desk import figures, new_window, pause, set_up, timed, until_checked
from benchmarks.editing import print_table
from benchmarks.stories import long_story
from storyproof.kinds.story.schema import NODES
from storyproof_studio.app import wait_until_idle


def type_in(editor, name, text):
    for letter in text:
        with timed(name):
            QTest.keyClicks(editor, letter)
        # After a word, the checker starts and is still at it when the next key comes.
        pause(160 if letter == " " else 20)


def enter(editor):
    with timed("Enter"):
        QTest.keyClick(editor, Qt.Key.Key_Return)


def measure(window, size):
    workspace, document = window.workspace, window.workspace.document
    wait_until_idle(window)
    with timed("Open the Script view"):
        workspace.enter_script()
    with timed("Go to a distant node"):
        workspace.selection.reveal(NODES.place(f"n{size // 2}", "text_key"))
    editor = workspace.script.editor
    pause(300)
    type_in(editor, "A keystroke in a line's words", " The night train waits for nobody.")
    for _ in range(5):
        with timed("Typing, to its findings"):
            QTest.keyClicks(editor, "a")
            until_checked(document)
    enter(editor)
    type_in(editor, "A keystroke in logic", "~ s1 += 1, s2 -= 10")
    enter(editor)
    type_in(editor, "A keystroke in a link's target", "@call N12")


def main(scratch, size):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.update(dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"), str(scratch)))
    (file := scratch / "story.json").write_text(json.dumps(long_story(size)))
    _app, window = set_up(), new_window(file, writes_script=True)
    window.files.open(file)
    measure(window, size)
    print_table({f"{size:,} nodes": figures})
    window.workspace.document.history.setClean()
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 10_000)
