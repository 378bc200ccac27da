"""The map on the screen: what is drawn, and where the camera is. `Canvas` adds the input."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from storyproof.kinds.world.edits.regions import OBJECTS
from storyproof.kinds.world.edits.shapes import Region
from storyproof.kinds.world.ground import Ground, Tile
from storyproof.kinds.world.schema import PLACEMENTS, TERRAINS, WORLD, ZONES
from storyproof.model.art import ART_ROWS
from storyproof.model.content import Place
from storyproof_studio.document.document import Change
from storyproof_studio.kinds.world.document import WorldDocument
from storyproof_studio.kinds.world.map.adventure_painter import AdventurePainter
from storyproof_studio.kinds.world.map.badges import LEAST_BADGE, box_of, paint_outline
from storyproof_studio.kinds.world.map.labels import label_spots, paint_labels, paint_links
from storyproof_studio.kinds.world.map.marks import BLUE, ROW_TABLES, Marks
from storyproof_studio.kinds.world.map.overlays import Overlay
from storyproof_studio.kinds.world.map.run_painter import RunPainter
from storyproof_studio.kinds.world.map.scene import MapScene
from storyproof_studio.kinds.world.map.static_layers import StaticLayers, Style
from storyproof_studio.kinds.world.map.terrain import PATTERNED_FROM
from storyproof_studio.kinds.world.map.tool_state import ToolState
from storyproof_studio.widgets.camera import Camera

# In pixels a tile.
_CLOSEST, _CLOSEST_FIT = 96, 40
_MARGIN = 10
_SHARPENING_SECONDS = 0.008
_GROUND_TABLES = (*ROW_TABLES, WORLD.name, TERRAINS.name, ZONES.name)


class MapView(QWidget):
    camera_moved = Signal()
    # `scene` was replaced, or a run began or ended.
    scene_changed = Signal()

    def __init__(self, document: WorldDocument) -> None:
        super().__init__()
        self.document, self.tool_state = document, ToolState(document, self)
        self._edited = self.scene = MapScene.of(document.content, Ground(document.content))
        self.still, self.overlay, self.marks = StaticLayers(self.scene), Overlay(self), Marks()
        self.spots = label_spots(self.scene)
        self.live: RunPainter | None = None
        self.camera = Camera(16, most_zoom=_CLOSEST)
        # The selected tiles, and where the pointer is in the view.
        self.region: Region | None = None
        self.pointer: QPointF | None = None
        self.is_sharp = True
        self._trial: MapScene | None = None
        self._question: object = None
        # The zoom before it was rounded. None while the whole map is kept in view.
        self._exact_zoom: float | None = None
        self._zooming, self._frame = (
            QTimer(self, singleShot=True, interval=90),
            QTimer(self, singleShot=True, interval=16),
        )
        self._frame.setTimerType(Qt.TimerType.PreciseTimer)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(280, 180)
        for timer in (self._zooming, self._frame):
            timer.timeout.connect(self.update)
        document.changed.connect(self._document_changed)
        for signal in (self.tool_state.changed, self.overlay.changed, document.selection.record_changed):
            signal.connect(self._refresh)
        for signal in (document.playtest.frame_changed, document.playtest.changed):
            signal.connect(self._follow_run)
        for signal in (document.checker.changed, document.proving.changed):
            signal.connect(self._findings_changed)

    @property
    def middle(self) -> QPointF:
        return QPointF(self.width() / 2, self.height() / 2)

    @property
    def picked_object(self) -> str | None:
        picked = self.document.selection.record
        return (
            picked.key
            if picked and picked.table == PLACEMENTS.name and picked.key in self._edited.things
            else None
        )

    def tile_at(self, point: QPointF) -> Tile:
        spot = self.camera.to_scene(point)
        return math.floor(spot.x()), math.floor(spot.y())

    def object_at(self, point: QPointF) -> str | None:
        slack = max(LEAST_BADGE / self.camera.zoom - 1, 0) / 2
        return (
            None
            if OBJECTS in self.still.style.hidden
            else self.scene.thing_at(self.camera.to_scene(point), slack)
        )

    def look(self, camera: Camera) -> None:
        self.camera, self._exact_zoom = camera, self._exact_zoom or camera.zoom
        self.camera_moved.emit()
        self.update()

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        around, least = (
            self.middle if around is None else around,
            min(self._zoom_to_fit(QRectF(*self.scene.whole)) / 2, 4),
        )
        self._exact_zoom = min(max((self._exact_zoom or self.camera.zoom) * factor, least), _CLOSEST)
        self._zooming.start()
        self.look(self.camera.pinning(self.camera.to_scene(around), around, _whole(self._exact_zoom + 1e-6)))

    def fit(self) -> None:
        whole = QRectF(*self.scene.whole)
        self.look(self.camera.pinning(whole.center(), self.middle, self._zoom_to_fit(whole)))
        self._exact_zoom = None

    def bring_into_view(self, rect: QRectF) -> None:
        if not self.camera.visible(self.size()).contains(rect):
            self._exact_zoom = min(self.camera.zoom, self._zoom_to_fit(rect))
            self.look(self.camera.pinning(rect.center(), self.middle, self._exact_zoom))

    def _zoom_to_fit(self, rect: QRectF) -> float:
        across, down = (
            (self.width() - 2 * _MARGIN) / rect.width(),
            (self.height() - 2 * _MARGIN) / rect.height(),
        )
        return _whole(min(across, down, _CLOSEST_FIT))

    def preview_edit(self, scene: MapScene | None) -> None:
        """Previews an edit that has not been made yet."""
        self._trial = scene
        self.update()

    def _document_changed(self, change: Change) -> None:
        content, old = self.document.content, self._edited
        is_repainted = any(entry.table in _GROUND_TABLES for entry in change.patch.entries)
        ground = Ground(content) if is_repainted else old.ground
        things = old.things if change.patch.touches_only((*ROW_TABLES, ART_ROWS.name)) else None
        self._edited, self._trial = MapScene.of(content, ground, things), None
        self.region = self.region if self._edited.whole == old.whole else None
        self._refresh()

    def _follow_run(self) -> None:
        world = self.document.playtest
        if world.frame:
            self.live = self.live or (AdventurePainter if world.frame.adventure else RunPainter)(
                world, world.frame
            )
            has_moved = world.frame is not self.live.frame
            self.live.show(world.frame)
            if world.frame.adventure and (has_moved or not world.frame.tick):
                self._keep_in_view(*world.frame.adventure.tile)
        elif self.live:
            self.live = None
        else:
            return
        self._refresh()

    def _keep_in_view(self, x: int, y: int) -> None:
        around = QRectF(x - 2, y - 2, 5, 5).intersected(QRectF(*self.scene.whole))
        self.bring_into_view(around)

    def _findings_changed(self) -> None:
        self.marks = Marks(self.document.proving.findings())
        self.update()

    def _refresh(self) -> None:
        old, self.scene = self.scene, self.live.scene if self.live else self._edited
        scene, start = self.scene, None if self.live else self.picked_object
        if scene is not old:
            if (old.things, old.ground.zones) != (scene.things, scene.ground.zones) or not (
                old.whole == scene.whole and (old.zone == scene.zone).all()
            ):
                # A run's scene has no people in it, and many of them stay where they were placed.
                self.spots = label_spots(scene, self._edited.things.values() if self.live else ())
            if old.whole != scene.whole:
                self.fit()
            self.scene_changed.emit()
        if (question := (self.tool_state.overlay, scene, start)) != self._question:
            self._question = question
            self.overlay.ask(self.tool_state.overlay, scene.content, scene.ground, start)
        self.update()

    def _style(self) -> Style:
        zones, picked, tool_state = self.scene.ground.zones, self.document.selection.record, self.tool_state
        if self.live:
            shut = frozenset(map(zones.index, self.live.shut_zones))
            return Style(tool_state.hidden, tool_state.has_grid, 0, shut, tool_state.has_art, has_pins=False)
        number = next((number for number, key in enumerate(zones) if picked == Place(ZONES.name, key)), 0)
        return Style(tool_state.hidden, tool_state.has_grid, number, has_art=tool_state.has_art)

    def paintEvent(self, event: QPaintEvent) -> None:
        scene, camera, answer, live = self._trial or self.scene, self.camera, self.overlay.answer, self.live
        self.still.show(scene, self._style(), answer.wash if answer else None)
        with QPainter(self) as painter:
            self.is_sharp = self.still.tiles.paint(
                painter, camera, self.size(), self._zooming.isActive(), _SHARPENING_SECONDS
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if live:
                live.has_art = self.tool_state.has_art
                live.paint(painter, camera, self.size())
            picked = scene.ground.zones[self.still.style.picked]
            paint_links(painter, answer.links if answer else (), self.spots, camera, picked)
            spots = {} if "zones" in self.tool_state.hidden else self.spots
            if isinstance(live, AdventurePainter):
                spots = live.labelled(spots)
            labels = paint_labels(painter, scene, spots, camera, live.shut_zones if live else ())
            if live:
                live.paint_over_labels(painter, camera)
            else:
                self.marks.paint(painter, scene, camera, labels)
                if thing := scene.things.get(self.picked_object or ""):
                    paint_outline(painter, box_of(thing, camera).adjusted(-2, -2, 2, 2), BLUE)
            self.paint_tool(painter)
        if not self.is_sharp or (live and live.is_moving):
            self._frame.start()

    def paint_tool(self, painter: QPainter) -> None:
        """Paints what the tool is about to do."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._exact_zoom is None:
            self.fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._edited = MapScene.of(self._edited.content, self._edited.ground)
            self.still.tiles.forget()
            self._refresh()


def _whole(zoom: float) -> float:
    """Patterns are sharp only at a whole number of pixels a tile."""
    return math.floor(zoom) if zoom >= PATTERNED_FROM - 1 else zoom
