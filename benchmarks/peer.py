"""The same graph in Storyproof and in NodeGraphQt (pip install ".[benchmarks]"), for `benchmarks.editing`."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

from benchmarks.desk import figures, new_window, pause, set_up, timed
from storyproof.kinds.story.schema import NODES, ways
from storyproof.model.editor_state import POSITIONS
from storyproof_studio.app import wait_until_idle
from storyproof_studio.kinds.story.graph.editor import GraphEditor

OPEN, BUILD = "Open: files and every panel against the graph alone", "Build and show the graph alone"
NEAR, WHOLE = "Repaint at 100%", "Repaint with everything in view"


def repaints(name, shift, widget):
    pause(300)
    for _ in range(20):
        with timed(name):
            shift()
            widget.repaint()


def ours(folder):
    window = new_window(folder)
    for _ in range(3):
        window.files.close()
        pause(300)
        with timed(OPEN):
            window.files.open(folder)
    wait_until_idle(window, proved=True)
    for _ in range(3):
        with timed(BUILD):
            editor = GraphEditor(window.workspace.document)
            editor.resize(window.workspace.canvas.size())
            editor.show()
        editor.close()
    content, canvas = window.workspace.document.content, window.workspace.canvas
    size, middle = canvas.size(), canvas.drawing.scene.bounds().center()
    canvas.look(canvas.camera.pinning(middle, canvas.middle, 1))
    for name in (NEAR, WHOLE):
        repaints(name, lambda: canvas.look(canvas.camera.panned(QPointF(4, 0))), canvas)
        canvas.fit()
    window.close()
    return content, size, middle


def theirs(content, size, middle):
    """It is handed the graph, so it is spared reading the files."""
    from NodeGraphQt import BaseNode, NodeGraph

    class Card(BaseNode):
        __identifier__ = "story"

    with timed(OPEN), timed(BUILD):
        graph, cards = NodeGraph(), {}
        graph.set_acyclic(False)
        graph.register_node(Card)
        for key, node in content[NODES].items():
            card = cards[key] = Card()
            card.NODE_NAME = key
            card.add_input("in", multi_input=True)
            for index in range(len(ways(node))):
                card.add_output(f"way {index}")
            corner = content[POSITIONS][key]
            graph.add_node(card, pos=[corner.x, corner.y], selected=False, push_undo=False)
        for key, node in content[NODES].items():
            for index, way in enumerate(ways(node)):
                cards[key].output(index).connect_to(
                    cards[way.goto].input(0), push_undo=False, emit_signal=False
                )
        viewer = graph.viewer()
        graph.widget.resize(size)
        graph.widget.show()
        QApplication.processEvents()
    near = QRectF(0, 0, size.width(), size.height())
    near.moveCenter(middle)
    for name, area in ((NEAR, near), (WHOLE, viewer.scene().itemsBoundingRect())):
        viewer.set_scene_rect(list(area.getRect()))
        repaints(name, lambda: viewer._set_viewer_pan(4, 0), viewer.viewport())


class Copy(QWidget):
    """The least that a repaint can cost: one finished picture, copied."""

    def __init__(self, size):
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.picture = QPixmap(size)
        self.picture.fill(Qt.GlobalColor.gray)
        self.resize(size)
        self.show()

    def paintEvent(self, event):
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self.picture)


if __name__ == "__main__":
    app = set_up()
    drawn = ours(Path(sys.argv[1]))
    columns = {"Storyproof": dict(figures)}
    if find_spec("NodeGraphQt"):
        figures.clear()
        theirs(*drawn)
        columns["NodeGraphQt"] = dict(figures)
    else:
        print('NodeGraphQt is not installed: pip install ".[benchmarks]"', file=sys.stderr)
    figures.clear()
    for name in (NEAR, WHOLE):
        repaints(name, lambda: None, Copy(drawn[1]))
    print(json.dumps(columns | {"Baseline: copying one picture": figures}))
