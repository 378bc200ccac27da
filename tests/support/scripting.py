"""A tester of a world, at the real window."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from storyproof.kinds.world.playtest.frames import Order
from tests.support.mapping import Mapper


class Scripter(Mapper):
    def __init__(self, writer, source, script=None):
        """With a name, it starts a script."""
        writer.open(source)
        self.writer, self.document, self.editor = writer, writer.document, writer.workspace.map
        self.canvas, self.world = self.editor.canvas, self.document.playtest
        if script:
            writer.will_answer("Add script", script)
            writer.menu("Play", "New script…")

    panel = property(lambda self: self.writer.workspace.script_panel())

    def from_menu(self, button, *words):
        """Its menu holds the window until something is chosen."""

        def choose():
            if not QApplication.activePopupWidget():
                QTimer.singleShot(5, choose)
                return
            for each in words:
                menu = QApplication.activePopupWidget()
                self.writer.choose(each)
                self.wait_for(lambda menu=menu: QApplication.activePopupWidget() is not menu)

        QTimer.singleShot(0, choose)
        self.writer.click(button)
        self.writer._activate(self.writer.window)

    def add(self, *words):
        self.from_menu("Add step", *words)

    def steps(self):
        return [" ".join(each.split()) for each in self.writer.rows("Steps")]

    def pick(self, words):
        steps = self.panel.steps
        item = next(each for each in steps.items_by_trail.values() if words in each.text(0))
        self.writer.click(steps.viewport(), steps.visualItemRect(item).center())

    def says(self, words):
        self.wait_for(lambda: words in self.panel.status.text())

    def run_to(self, tick):
        if not self.world.frame:
            self.world.start(running=False)
            self.wait_for(lambda: self.world.frame)
        self.world._order(Order(ticks=tick - self.world.frame.tick, seconds=60))
        self.wait_for(lambda: self.world.frame.tick == tick and not self.canvas.live.is_moving)
