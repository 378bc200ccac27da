"""What switching on an adventure's rules adds to a world."""

import numpy as np

from storyproof.base.identifiers import unique
from storyproof.kinds.world.ground import Ground, lots_of, placed_shapes
from storyproof.kinds.world.schema import PLACEMENTS, Placement
from storyproof.model.patch import WorkingCopy


def place_near_middle(work: WorkingCopy, blueprint: str) -> None:
    lots = lots_of(ground := Ground(work), placed_shapes(work))
    down, across = ((lots.cost > 0) & (lots.kept_clear < 0)).nonzero()
    x, y = ground.width // 2, ground.height // 2
    if len(across):
        nearest = np.argmin(abs(across - x) + abs(down - y))
        x, y = int(across[nearest]), int(down[nearest])
    work.put(PLACEMENTS, unique(blueprint, work[PLACEMENTS]), Placement(blueprint=blueprint, x=x, y=y))
