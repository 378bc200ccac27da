"""Where a dragged card settles: in line with a card nearby, or else on the grid."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF

GRID = 20
# In pixels of the view.
_REACH = 8


def snapped(
    corner: QPointF, xs: NDArray[np.float64], ys: NDArray[np.float64], zoom: float
) -> tuple[QPointF, list[QLineF]]:
    """Snaps to the corners of the other cards in view. Also returns guide lines to the aligned cards."""
    beside, level = _nearest(corner.x(), xs, zoom), _nearest(corner.y(), ys, zoom)
    settled = QPointF(
        round(corner.x() / GRID) * GRID if beside is None else xs[beside],
        round(corner.y() / GRID) * GRID if level is None else ys[level],
    )
    return settled, [
        QLineF(settled, QPointF(xs[guide], ys[guide])) for guide in (beside, level) if guide is not None
    ]


def _nearest(value: float, others: NDArray[np.float64], zoom: float) -> int | None:
    gaps = np.abs(others - value)
    return int(gaps.argmin()) if len(gaps) and gaps.min() * zoom <= _REACH else None
