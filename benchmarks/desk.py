"""One project in the whole window, driven by real events. `benchmarks.editing` runs this."""

import json
import sys
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path

import psutil
from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from storyproof.editing.find_replace import find_everywhere
from storyproof.editing.references import referenced_keys
from storyproof.kinds.story.edits import links
from storyproof.kinds.story.edits.renames import rename_variable
from storyproof.kinds.story.schema import NODES, ways
from storyproof.text.words import Search
from storyproof_studio.app import unless_about_the_screen, wait_until_idle
from storyproof_studio.files.settings import Settings
from storyproof_studio.shell.window import Window
from storyproof_studio.widgets import theme

ZOOMS = (1, 0.5, 0.25, 0.1, 0.03, None)
LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier
figures = defaultdict(list)


@contextmanager
def timed(name):
    """Until what it did has been painted."""
    began = time.perf_counter()
    yield
    QApplication.processEvents()
    figures[name].append(1000 * (time.perf_counter() - began))


def pause(ms):
    """`qWait` would keep the other threads from running."""
    QTimer.singleShot(ms, (loop := QEventLoop()).quit)
    loop.exec()


def new_window(folder, writes_script=False):
    settings = Settings(folder.with_name("studio.ini"))
    settings.writes_script = writes_script
    window = Window(settings)
    window.resize(1600, 1000)
    window.show()
    window.activateWindow()
    pause(100)
    return window


def set_up():
    qInstallMessageHandler(unless_about_the_screen)
    app = QApplication([])
    theme.set_up_look()
    theme.apply_theme("light")
    return app


def opening(window, folder):
    with timed("Baseline: `json.loads` of the file"):
        json.loads((folder / "campaign.json").read_bytes())
    for _ in range(3):
        window.files.close()
        pause(300)
        with timed("Open, to an editable window"):
            window.files.open(folder)
    wait_until_idle(window, proved=True)


def drag(canvas, name, button, start, step):
    QTest.mousePress(canvas, button, PLAIN, start)
    QApplication.processEvents()
    for number in range(1, 41):
        with timed(name):
            QTest.mouseMove(canvas, start + step * number)
    with timed("Dropping a card" if button == LEFT else name):
        QTest.mouseRelease(canvas, button, PLAIN, start + step * 40)


def frames(workspace):
    canvas, scene = workspace.canvas, workspace.canvas.drawing.scene
    node_id = scene.ids[int(scene.x.argsort()[len(scene.ids) // 2])]
    for zoom in ZOOMS:
        scene = canvas.drawing.scene
        title = scene.rect(scene.index[node_id]).topLeft() + QPointF(100, 16)
        canvas.fit()
        canvas.look(canvas.camera.pinning(title, canvas.middle, zoom or canvas.camera.zoom))
        pause(400)
        drag(canvas, "A frame while dragging a card", LEFT, canvas.middle.toPoint(), QPoint(4, 2))
        workspace.document.undo()
        pause(400)
        drag(canvas, "A frame while panning", RIGHT, QPoint(canvas.width() - 20, 40), QPoint(-20, 5))
        for notch in (*[120] * 6, *[-120] * 6):
            turn = QWheelEvent(
                canvas.middle,
                canvas.middle,
                QPoint(),
                QPoint(0, notch),
                Qt.MouseButton.NoButton,
                PLAIN,
                Qt.ScrollPhase.NoScrollPhase,
                False,
            )
            with timed("A frame while zooming"):
                QApplication.sendEvent(canvas, turn)
        # The picture sharpens after the wheel has stopped.
        for _ in range(100):
            time.sleep(0.005)
            with timed(None):
                pass
        figures["A frame while zooming"] += [each for each in figures.pop(None) if each > 1]
    return node_id


def until_checked(document):
    loop = QEventLoop()
    document.checker.changed.connect(loop.quit)
    while document.checker.is_busy:
        loop.exec()


def edits(window, node_id):
    workspace, document = window.workspace, window.workspace.document
    wait_until_idle(window, proved=True)
    workspace.selection.reveal(NODES.place(node_id, "text_key"))
    pause(300)
    box = workspace.inspector.form.root.prose.box
    others = sorted(key for key, node in document.content[NODES].items() if ways(node))
    for number in range(10):
        with timed("Typing, to its findings"):
            QTest.keyClicks(box, "a")
            until_checked(document)
        with timed("A new link, to its findings"):
            document.edit("Link", links.link, others[number], None, node_id)
            until_checked(document)
        document.undo()
        until_checked(document)
    workspace.selection.reveal(NODES.place(node_id, "text_key"))
    # At the start of the text, where the card shows it too.
    box.place_cursor(0)
    for number, letter in enumerate("The night train waits for nobody. " * 4):
        if not document.proving.is_running:
            document.proving.try_harder()
        with timed("A keystroke, with the checker and the prover at work"):
            QTest.keyClicks(box, letter)
        # After a word, the checker starts and is still at it when the next key comes.
        pause(160 if letter == " " else 20 + number % 30)
    document.proving.cancel()
    wait_until_idle(window)


def whole_story(window):
    workspace, document = window.workspace, window.workspace.document
    nodes = document.content[NODES].values()
    uses = Counter(name for node in nodes for name in set(referenced_keys(node, "variables", ["var"])))
    name, count = uses.most_common(1)[0]
    figures["Nodes that use the renamed variable"] = [count]
    for words in ("e", "the", "nothing has this", "n1", "lamp"):
        workspace.canvas.setFocus()
        with timed("Select all"):
            window.menus.do("select_all")
        workspace.selection.select([])
        with timed("Search the outline"):
            workspace.outline.search.setText(words)
        workspace.outline.search.clear()
        with timed("Search, to replace"):
            find_everywhere(document.content, Search(words))
        with timed("Rename the most used variable"):
            document.edit("Rename", rename_variable, name, "renamed")
        wait_until_idle(window, proved=True)
        with timed("Save"):
            window.files.save()
        with timed("Undo the rename"):
            document.undo()
        wait_until_idle(window)
        with timed("Save, with the prover at work"):
            window.files.save()
        wait_until_idle(window, proved=True)


if __name__ == "__main__":
    app, folder = set_up(), Path(sys.argv[1])
    window = new_window(folder)
    opening(window, folder)
    edits(window, frames(window.workspace))
    whole_story(window)
    figures["Memory of the window's process, MB"] = [psutil.Process().memory_info().rss / 1e6]
    window.close()
    print(json.dumps(figures))
