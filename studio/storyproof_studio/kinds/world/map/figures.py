"""Which of the map's pictures stands for each entity of a run."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from storyproof.kinds.world.edits.art import standing, usual_figures
from storyproof.kinds.world.paths import Ints
from storyproof.kinds.world.playtest.frames import Site
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS
from storyproof.model.art import FIGURES, Figure
from storyproof.model.content import Content
from storyproof_studio.kinds.world.map.art_painter import Pose, art_painter_for, pose_of
from storyproof_studio.widgets.camera import Camera


class Figures:
    """A placed object keeps its own picture. A spawned one borrows that of another of its sort."""

    def __init__(self, content: Content) -> None:
        self._content, self._artist, self._usual = content, art_painter_for(content), usual_figures(content)
        figures, placements = content[FIGURES] if self._artist else {}, sorted(content[PLACEMENTS].items())
        # A placed object's handle is its index here.
        self._own = [
            self._pose(standing(content, figures[key], placed.blueprint)) if key in figures else None
            for key, placed in placements
        ]
        self._by_sort = [self._pose(self._usual.get(key)) for key in sorted(content[BLUEPRINTS])]

    def _pose(self, figure: Figure | None) -> Pose | None:
        is_drawn = figure and self._artist and self._artist.has(figure.tile)
        return pose_of(self._content, figure, 0, 0) if figure and is_drawn else None

    def of_site(self, site: Site) -> Figure | None:
        if site.placement is None:
            return self._usual.get(site.blueprint)
        placed = self._content[PLACEMENTS].get(site.placement)
        figure = self._content[FIGURES].get(site.placement)
        has_moved = placed and (placed.x, placed.y) != (site.x, site.y)
        return standing(self._content, figure, site.blueprint) if figure and has_moved else figure

    def of_walker(self, handle: int, blueprint: int) -> Pose | None:
        """Its pose as it would stand on the map's first tile."""
        return self._own[handle] if handle < len(self._own) else self._by_sort[blueprint]

    def paint(self, painter: QPainter, camera: Camera, pose: Pose, middle: complex) -> None:
        """`middle` is that of the tile that it stands on, as x + yj."""
        assert self._artist
        self._artist.draw_figure(painter, camera, pose, QPointF(middle.real - 0.5, middle.imag - 0.5))

    def paint_crowd(
        self, painter: QPainter, camera: Camera, handles: Ints, blueprints: Ints, at: Ints
    ) -> list[int]:
        """Draws them from the back to the front, and gives the indexes of those that have a picture."""
        drawn = []
        for index in at.imag.argsort(kind="stable").tolist() if self._usual else ():
            if pose := self.of_walker(int(handles[index]), int(blueprints[index])):
                self.paint(painter, camera, pose, at[index])
                drawn.append(index)
        return drawn
