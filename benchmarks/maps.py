"""Frames of the map editor on a large world: .venv/bin/python -m benchmarks.maps

A frame is an event and its painting, on a canvas of 1600 × 1000. Nothing else runs meanwhile.
"""

import math
import os
import statistics
import time
from dataclasses import replace

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.parks import park
from benchmarks.tiled import with_art
from storyproof.kinds.world.playtest.frames import Order
from storyproof.kinds.world.playtest.host import Host
from storyproof.kinds.world.schema import TERRAINS
from storyproof.model.patch import WorkingCopy
from storyproof.runtime.playthrough import Playthrough
from storyproof_studio.document.document import open_document
from storyproof_studio.kinds.world.map.editor import MapEditor
from storyproof_studio.kinds.world.map.static_layers import region_of
from storyproof_studio.kinds.world.map.terrain import swatch
from storyproof_studio.widgets import theme

FRAMES, CLOSE = 120, 24
LEFT = Qt.MouseButton.LeftButton
GROUNDS = {
    "grass": ("grass", "#9ccb72"),
    "path": ("paving", "#d9cfb8"),
    "sand": ("sand", "#ecd9a0"),
    "water": ("water", "#62aee0"),
}


def patterned(content):
    work = WorkingCopy(content)
    for key, (pattern, color) in GROUNDS.items():
        work.put(TERRAINS, key, content[TERRAINS][key].edited(pattern=pattern, color=color))
    return work.patch().apply(content)


def timed(step, frames=FRAMES, before=lambda number: None):
    times = []
    for number in range(frames):
        before(number)
        start = time.perf_counter()
        step(number)
        QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times), max(times)


def circling(number):
    return QPoint(800 + round(420 * math.cos(number / 9)), 500 + round(420 * math.sin(number / 7)))


def baseline(canvas):
    """Each tile in view from a ready picture, with no zones, objects or people."""
    scene, camera, screen = canvas.scene, canvas.camera, QPixmap(canvas.size())
    side = math.ceil(camera.zoom)
    pictures = [QPixmap(swatch(look, CLOSE, 1, 1).scaled(side, side)) for look in scene.looks]
    part = region_of(camera.visible(canvas.size())).within(scene.terrain.shape)

    def paint(_):
        with QPainter(screen) as painter:
            for y, row in enumerate(scene.terrain[part.area].tolist()):
                for x, number in enumerate(row):
                    painter.drawPixmap(int(x * camera.zoom), int(y * camera.zoom), pictures[number])

    return timed(paint, 9)


def editing(canvas):
    tool_state, figures = canvas.tool_state, {"Baseline: paint every tile in view": baseline(canvas)}

    def move(number):
        QTest.mouseMove(canvas, circling(number))

    def dragging(tool, layer, key):
        tool_state.take(layer, key)
        tool_state.set(tool=tool, size=5)
        QTest.mousePress(canvas, LEFT, pos=circling(0))
        QApplication.processEvents()
        result = timed(move)
        QTest.keyClick(canvas, Qt.Key.Key_Escape)
        QTest.mouseRelease(canvas, LEFT)
        return result

    def begin_stroke(number):
        QTest.mousePress(canvas, LEFT, pos=circling(number * 3))
        move(number * 3 + 2)
        QApplication.processEvents()

    def zoom(number):
        if number % 10 == 0:
            canvas.look(
                camera.pinning(QPointF(150, 150), canvas.middle, camera.zoom + (number // 10 + 1) % 2)
            )
        canvas.update()

    def forget(_):
        canvas.look(camera)
        canvas.still.tiles.forget()

    camera = canvas.camera
    figures["Brush, terrain"] = dragging("brush", "terrain", "water")
    figures["Brush, zone"] = dragging("brush", "zones", "zone_03")
    figures["Filled rectangle"] = dragging("rectangle", "terrain", "sand")
    tool_state.set(overlay="links")
    figures["Brush, while an overlay is worked out"] = dragging("brush", "terrain", "water")
    while canvas.overlay.is_busy:
        QTest.qWait(20)
    tool_state.set(overlay=None)
    figures["Ending a stroke"] = timed(
        lambda number: QTest.mouseRelease(canvas, LEFT, pos=circling(number * 3 + 2)), 20, begin_stroke
    )
    tool_state.take("objects", "hunger_shop")
    figures["Carrying a building"] = timed(move)
    tool_state.use("select")
    figures["Panning"] = timed(
        lambda number: canvas.look(canvas.camera.panned(QPointF(12 if number < FRAMES / 2 else -12, 0)))
    )
    figures["Zooming, and sharpening after it"] = timed(zoom)
    figures["All drawn afresh, as for a new overlay"] = timed(lambda _: canvas.update(), 9, forget)
    return figures


def pictures_of(content, guests):
    host = Host(lambda: None)
    frame = host.carry_out(content, Order(restart=Playthrough("1", ())))
    while frame.figures["guests"] < guests * 0.98:
        frame = host.carry_out(content, Order(ticks=50, seconds=9))
    order = Order(ticks=1, wants_heat=True, watched=int(frame.people.handle[-1]))
    return [host.carry_out(content, order) for _ in range(FRAMES + 1)]


def running(canvas, pictures, has_heat=False):
    """The worst case: a new picture for every frame."""
    world = canvas.document.playtest
    pictures = [replace(each, heat=each.heat if has_heat else None) for each in pictures]

    def show(number):
        world.previous, world.frame, world.frame_time = world.frame, pictures[number], time.monotonic()
        world.watched = world.frame.watched and world.frame.watched.handle
        world.frame_changed.emit()

    show(-1)
    QApplication.processEvents()
    result = timed(show)
    world.stop()
    return result


def measure(content, zoom, runs):
    document = open_document(content)
    document.close()
    editor = MapEditor(document, lambda _: None)
    canvas = editor.canvas
    canvas.setFixedSize(1600, 1000)
    editor.show()
    QApplication.processEvents()
    if zoom:
        canvas.look(canvas.camera.pinning(QPointF(150, 150), canvas.middle, zoom))
    QTest.qWait(300)
    figures = editing(canvas)
    figures["Running, 1,000 guests"] = running(canvas, runs[1000])
    figures["Running, 1,000 guests, heat map"] = running(canvas, runs[1000], has_heat=True)
    figures["Running, 10,000 guests"] = running(canvas, runs[10_000])
    editor.close()
    return figures


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    theme.set_up_look()
    theme.apply_theme("light")
    runs = {guests: pictures_of(park(guests), guests) for guests in (1000, 10_000)}
    plain = patterned(park(1000))
    columns = [measure(each, zoom, runs) for each in (plain, with_art(plain)) for zoom in (CLOSE, None)]
    print(f"| Median (worst), ms | Close: {CLOSE} px a tile | The whole map | With art: close | Whole |")
    print("|---|---|---|---|---|")
    for name in columns[0]:
        print(
            f"| {name} |", " | ".join(f"{each[name][0]:.1f} ({each[name][1]:.1f})" for each in columns), "|"
        )
