"""A map maker at the real window. Positions are tiles."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from storyproof.kinds.world.ground import Ground
from storyproof.kinds.world.schema import PLACEMENTS
from tests.support.writer import LEFT, PLAIN


class Mapper:
    """It starts a new world: 40 × 28 of grass, a path along row 14, and a kiosk at 10, 12."""

    def __init__(self, writer, is_open=False):
        self.writer, self.notices = writer, []
        if not is_open:
            writer.will_answer("Start painting", "Fair")
            writer.menu("File", "New world…")
        self.editor, self.document = writer.workspace.map, writer.document
        self.canvas, self.world = self.editor.canvas, self.document.playtest
        self.document.notified.connect(self.notices.append)

    def point(self, tile):
        return self.canvas.camera.to_view(QPointF(*tile) + QPointF(0.5, 0.5))

    def _spot(self, point):
        return self.canvas.mapTo(self.writer.window, point.toPoint())

    def hover(self, where):
        """Gives the sentence beside the pointer."""
        point = self.point(where) if isinstance(where, tuple) else where
        QTest.mouseMove(self.writer.window.windowHandle(), self._spot(point))
        self.canvas.repaint()
        return self.canvas.remark

    def drag(self, start, *rest, button=LEFT, midway=lambda: None):
        handle, end = self.writer.window.windowHandle(), self._spot(self.point((start, *rest)[-1]))
        spots = [self.point(each) for each in rest]
        self.hover(start)
        QTest.mousePress(handle, button, PLAIN, self._spot(self.point(start)))
        for spot in spots:
            self.hover(spot)
        midway()
        QTest.mouseRelease(handle, button, PLAIN, end)
        QTest.qWait(1)

    click = drag

    def palette(self):
        shelf = self.editor.palette_panel.list
        return [shelf.item(number).text() for number in range(shelf.count())]

    def take(self, layer, name):
        self.writer.click(f"The {layer} layer")
        shelf = self.editor.palette_panel.list
        (item,) = shelf.findItems(name, Qt.MatchFlag.MatchExactly)
        self.writer.click(shelf.viewport(), shelf.visualItemRect(item).center())

    def tiles(self, key):
        """Those of a terrain or a zone."""
        ground = Ground(self.document.content)
        grid, names = (
            (ground.zone, ground.zones) if key in ground.zones[1:] else (ground.terrain, ground.terrains)
        )
        return {(x, y) for y, x in zip(*(grid == names.index(key)).nonzero(), strict=True)}

    def objects(self):
        return {key: (each.x, each.y, each.turns) for key, each in self.document.content[PLACEMENTS].items()}

    def color_at(self, tile):
        return self.canvas.grab().toImage().pixelColor(self.point(tile).toPoint()).name()

    def wait_for(self, condition):
        self.writer.qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)

    def overlay(self):
        """What its legend says."""
        self.wait_for(lambda: not self.canvas.overlay.is_busy)
        QTest.qWait(5)
        return self.writer.words_in(self.editor.legend)

    def run_until(self, condition):
        self.writer.press("F5")
        self.wait_for(lambda: self.world.frame)
        self.world.set_speed(64)
        self.wait_for(lambda: condition(self.world.frame))
        self.world.set_running(False)
        self.wait_for(lambda: not (self.world.is_busy or self.canvas.live.is_moving))


def box(left, top, right, bottom):
    return {(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)}
