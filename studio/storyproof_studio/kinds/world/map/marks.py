"""Findings, marked where they are on the map."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from storyproof.kinds.world.schema import PLACEMENTS, TERRAIN_ROWS, ZONE_ROWS, ZONES
from storyproof.model.content import Place
from storyproof.model.findings import Finding
from storyproof_studio.kinds.world.map.badges import box_of, paint_badge, paint_outline, square
from storyproof_studio.kinds.world.map.scene import MapScene
from storyproof_studio.widgets.camera import Camera

ROW_TABLES = (TERRAIN_ROWS.name, ZONE_ROWS.name)
# These colours ignore the theme, because the ground looks much the same in both themes.
RED, AMBER, BLUE = QColor("#d92d2d"), QColor("#ffc233"), QColor("#2f55e0")
_LOOKS = {
    "error": ("close-thick", RED),
    "warning": ("exclamation-thick", AMBER),
    "note": ("information-variant", BLUE),
}
_BADGE = 18


class Marks:
    def __init__(self, findings: Iterable[Finding] = ()) -> None:
        """The findings come worst first."""
        self.found: dict[Place, list[Finding]] = {}
        for finding in findings:
            if finding.place.table in (PLACEMENTS.name, ZONES.name, *ROW_TABLES) and not finding.pack:
                self.found.setdefault(finding.place.entry, []).append(finding)
        self._boxes: dict[Place, QRectF] = {}

    def paint(self, painter: QPainter, scene: MapScene, camera: Camera, labels: Mapping[str, QRectF]) -> None:
        self._boxes, view = {}, QRectF(painter.viewport())
        for place, findings in self.found.items():
            box = labels.get(place.key) if place.table == ZONES.name else _box(place, scene, camera)
            if box is not None and box.intersects(view):
                icon, color = _LOOKS[findings[0].severity]
                if place.table != ZONES.name:
                    paint_outline(painter, box, color)
                badge = square(
                    box.intersected(view.adjusted(0, 12, -14, 0)).topRight() + QPointF(3, -2), _BADGE
                )
                paint_badge(painter, badge, icon, color, is_round=True)
                self._boxes[place] = box.united(badge)

    def words_at(self, point: QPointF) -> str:
        found = [
            finding
            for place, box in self._boxes.items()
            if box.contains(point)
            for finding in self.found[place]
        ]
        return "\n".join(f"{finding.where}: {finding.message}" for finding in found[:4])


def row_rect(place: Place, scene: MapScene) -> QRectF | None:
    is_row = place.table in ROW_TABLES and place.key.isdigit()
    return QRectF(0, int(place.key), scene.ground.width, 1) if is_row else None


def _box(place: Place, scene: MapScene, camera: Camera) -> QRectF | None:
    if place.table == PLACEMENTS.name:
        return box_of(scene.things[place.key], camera) if place.key in scene.things else None
    row = row_rect(place, scene)
    return None if row is None else camera.transform.mapRect(row)
