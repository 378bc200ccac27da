"""What the map shows, as a value: of the document, of an edit under way, or of a run."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from storyproof.kinds.world.edits.art import Piles, art_grid
from storyproof.kinds.world.edits.regions import Board
from storyproof.kinds.world.edits.shapes import Region
from storyproof.kinds.world.ground import Ground, Shape, Tile, shape_of
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.rows import Grid
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, TERRAINS, ZONES, Placement
from storyproof.model.art import FIGURES, Figure
from storyproof.model.content import Content
from storyproof_studio.kinds.world.map.art_painter import ArtPainter, Pose, art_painter_for, pose_of
from storyproof_studio.kinds.world.map.patterns import VOID
from storyproof_studio.kinds.world.map.terrain import Look
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.icons import known_icon

_UNKNOWN = "#8a8f9a"
# Qt cannot draw at any distance, and an object's position may be any number.
_FURTHEST = 10_000


class MapObject(NamedTuple):
    shape: Shape
    name: str
    icon: str
    color: str
    walks: bool
    pose: Pose | None = None

    @property
    def rect(self) -> QRectF:
        return QRectF(*self.shape[:4])


def known_color(color: str) -> str:
    return QColor(color).name() if QColor.isValidColorName(color) else _UNKNOWN


def thing_of(content: Content, placed: Placement, figure: Figure | None = None) -> MapObject:
    name = name_of(content, BLUEPRINTS.name, placed.blueprint)
    x, y = (min(max(axis, -_FURTHEST), _FURTHEST) for axis in (placed.x, placed.y))
    if (blueprint := content[BLUEPRINTS].get(placed.blueprint)) is None:
        return MapObject(Shape(x, y, 1, 1, (), is_solid=False), name, "help", _UNKNOWN, walks=False)
    shape = shape_of(blueprint, x, y, placed.turns)
    icon, pose = known_icon(blueprint.icon), pose_of(content, figure, x, y) if figure else None
    return MapObject(shape, name, icon, known_color(blueprint.color), blueprint.walks, pose)


@dataclass(frozen=True, eq=False)
class MapScene:
    content: Content
    # The content's own ground, even while an edit is being previewed.
    ground: Ground
    terrain: Grid
    zone: Grid
    things: Mapping[str, MapObject]
    # By the numbers in the grids.
    looks: tuple[Look, ...]
    zone_colors: tuple[str, ...]
    art: Piles | None
    artist: ArtPainter | None

    @staticmethod
    def of(content: Content, ground: Ground, things: Mapping[str, MapObject] | None = None) -> "MapScene":
        terrains = (content[TERRAINS][key] for key in ground.terrains[1:])
        looks = (Look(terrain.pattern, known_color(terrain.color)) for terrain in terrains)
        placed, figures = content[PLACEMENTS], content[FIGURES]
        return MapScene(
            content,
            ground,
            ground.terrain,
            ground.zone,
            things or {key: thing_of(content, placed[key], figures.get(key)) for key in sorted(placed)},
            (Look(VOID, theme.HOVER.name()), *looks),
            (_UNKNOWN, *(known_color(content[ZONES][key].color) for key in ground.zones[1:])),
            art_grid(content),
            art_painter_for(content),
        )

    @property
    def whole(self) -> Region:
        return Region(0, 0, self.ground.width, self.ground.height)

    def trying(self, board: Board) -> "MapScene":
        placed = self.content[PLACEMENTS]
        things = {
            key: self.things[key]
            if placed.get(key) is placement
            else thing_of(self.content, placement, board.figures.get(key))
            for key, placement in board.objects.items()
        }
        art = self.art if board.art is None else board.art
        return replace(
            self, terrain=board.grids["terrain"], zone=board.grids["zones"], things=things, art=art
        )

    def thing_at(self, point: QPointF, slack: float = 0) -> str | None:
        """A badge is on top of a roof, and may be drawn `slack` tiles larger than its own tile."""
        x, y, found = point.x(), point.y(), None
        for key, thing in self.things.items():
            left, top, width, height, _, is_solid = thing.shape
            more = 0 if is_solid else slack
            if -more <= x - left < width + more and -more <= y - top < height + more:
                if not is_solid:
                    return key
                found = key
        return found

    def terrain_at(self, tile: Tile) -> str | None:
        return self._named(self.terrain, self.ground.terrains, tile)

    def zone_at(self, tile: Tile) -> str | None:
        return self._named(self.zone, self.ground.zones, tile)

    def _named(self, grid: Grid, names: list[str], tile: Tile) -> str | None:
        number = int(grid[tile[1], tile[0]]) if self.ground.has(*tile) else 0
        return names[number] if number else None
