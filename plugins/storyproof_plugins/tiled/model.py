"""A Tiled map once it is read: groups flattened, templates filled in, and every layer the map's size."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from storyproof.base.wording import quoted
from storyproof_plugins.tiled.cells import Cells
from storyproof_plugins.tiled.tilesets import Tile

Points = NDArray[np.float64]
Form = Literal["rectangle", "ellipse", "capsule", "polygon", "polyline", "point", "text", "tile"]


@dataclass(eq=False)
class MapObject:
    """A Tiled object. Lengths are in pixels, and `x` and `y` are the pivot of its rotation."""

    number: int
    name: str
    type_name: str
    form: Form
    x: float
    y: float
    width: float
    height: float
    rotation: float
    is_visible: bool
    properties: dict[str, Any]
    points: Points
    template: str = ""
    tile: Tile | None = None
    flips: int = 0
    # The offset from `x` and `y` to the top left corner, before rotation.
    corner: tuple[float, float] = (0, 0)

    @property
    def title(self) -> str:
        return f"object {self.number}" + (f" {quoted(self.name, 30)}" if self.name.strip() else "")

    @property
    def is_placed(self) -> bool:
        return self.form in ("point", "tile")

    def on_map(self, points: Any) -> Points:
        """Converts points from the object's own axes, with 0 at its top left corner, to the map's."""
        cos, sin = (round(wave(math.radians(self.rotation)), 12) for wave in (math.cos, math.sin))
        turned = (np.asarray(points, float) + self.corner) @ np.array([[cos, sin], [-sin, cos]])
        return np.asarray(turned + np.array([self.x, self.y]))

    @property
    def outline(self) -> Points:
        box = [(0, 0), (self.width, 0), (self.width, self.height), (0, self.height)]
        return self.on_map(self.points if len(self.points) else box)


@dataclass(eq=False)
class Layer:
    # The name includes the names of the layer's groups.
    name: str
    type_name: str = "group"
    is_visible: bool = True
    opacity: float = 1
    x: float = 0
    y: float = 0
    properties: dict[str, Any] = field(default_factory=dict)
    cells: Cells | None = None
    items: list[MapObject] = field(default_factory=list)
    is_drawn_by_y: bool = True
    image: str = ""
    transparent: str = ""
    repeats: tuple[bool, bool] = (False, False)

    @property
    def title(self) -> str:
        return f"the layer {quoted(self.name)}"

    @property
    def key(self) -> str:
        return f"layer/{self.name}"


@dataclass
class Map:
    width: int
    height: int
    tile_width: int
    tile_height: int
    properties: dict[str, Any]
    layers: list[Layer]
    # The keys are the numbers in the cells, without their flip bits.
    tiles: dict[int, Tile]

    @property
    def items(self) -> list[MapObject]:
        return [item for layer in self.layers for item in layer.items]

    @property
    def tile_size(self) -> Points:
        return np.array([self.tile_width, self.tile_height], float)

    def spot_of(self, item: MapObject) -> tuple[int, int]:
        """Returns the tile that an object stands on. For a tall image, that is the tile under its base."""
        down = max(item.height - self.tile_height / 2, item.height / 2)
        x, y = np.floor(item.on_map([(item.width / 2, down)])[0] / self.tile_size)
        return int(x), int(y)
